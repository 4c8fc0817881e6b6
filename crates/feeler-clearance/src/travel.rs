//! The motion of a mechanism.
//!
//! Within the crate a place on it is a *time*, which runs from 0 by 1 for each leg. Users see a *position*.

use crate::Part;
use crate::thresholds::{MAX_SIZE, SWEPT_BOXES};
use feeler_contact::{Motion, QueryError, Twist};
use feeler_geom::{Aabb, DVec3, Pose};
use std::f64::consts::TAU;
use std::sync::Arc;

/// How some parts of an assembly move as one, from where they stand. It is in the assembly's frame.
///
/// A *position* along it is the angle of a turn in radians, the length of a slide, or the index of a pose in a path,
/// with a fraction.
#[derive(Clone, Debug)]
pub struct Travel {
    /// At least one.
    legs: Arc<[Leg]>,
    /// The point that moves along straight lines, where it is while the parts are at rest.
    pivot: DVec3,
    /// The unit axis of a turn.
    axis: Option<DVec3>,
    first_position: f64,
    position_per_leg: f64,
}

#[derive(Clone, Copy, Debug)]
struct Leg {
    start: Pose,
    /// Of the pivot.
    twist: Twist,
    /// The sums of the shifts and of the angles of the legs before.
    shifted: f64,
    turned: f64,
}

impl Leg {
    fn new(start: Pose, twist: Twist) -> Self {
        Self { start, twist, shifted: 0.0, turned: 0.0 }
    }
}

fn check_size(option: &'static str, value: f64) -> Result<(), QueryError> {
    if value.abs() < MAX_SIZE {
        Ok(())
    } else {
        Err(QueryError::BadOption { option, value, expected: "finite and within 1e40" })
    }
}

fn check_direction(option: &'static str, vector: DVec3) -> Result<DVec3, QueryError> {
    check_size(option, vector.length())?;
    vector.try_normalize().ok_or(QueryError::BadOption { option, value: vector.length(), expected: "above zero" })
}

impl Travel {
    /// A turn about the axis through a point, by the right-hand rule. After a whole turn nothing is new, so it ends there.
    pub fn turn(point: DVec3, axis: DVec3, radians: f64) -> Result<Self, QueryError> {
        let axis = check_direction("the length of the axis", axis)?;
        check_size("the distance of the axis from the origin", point.length())?;
        check_size("the angle", radians)?;
        let radians = radians.clamp(-TAU, TAU);
        let legs = [Leg::new(Pose::IDENTITY, Twist { linear: DVec3::ZERO, angular: axis * radians })].into();
        Ok(Self { legs, pivot: point, axis: Some(axis), first_position: 0.0, position_per_leg: radians })
    }

    /// A straight slide.
    pub fn slide(shift: DVec3) -> Result<Self, QueryError> {
        check_direction("the length of the slide", shift)?;
        let legs = [Leg::new(Pose::IDENTITY, Twist { linear: shift, angular: DVec3::ZERO })].into();
        Ok(Self { legs, pivot: DVec3::ZERO, axis: None, first_position: 0.0, position_per_leg: shift.length() })
    }

    /// Through poses, each of which moves the parts from where they stand. Between two, the motion is that of
    /// [`Motion::between`]. If none of the poses leaves the parts where they stand, the way to the first is added, at
    /// positions from -1 to 0.
    pub fn path(poses: &[Pose]) -> Result<Self, QueryError> {
        if poses.is_empty() {
            return Err(QueryError::BadOption { option: "the count of poses", value: 0.0, expected: "at least 1" });
        }
        let is_home = |pose: &Pose| pose.translation() == DVec3::ZERO && pose.rotation().xyz() == DVec3::ZERO;
        let needs_lead = poses.len() == 1 || !poses.iter().any(is_home);
        let stops: Vec<_> = needs_lead.then_some(Pose::IDENTITY).into_iter().chain(poses.iter().copied()).collect();

        let (mut shifted, mut turned) = (0.0, 0.0);
        let legs = stops.windows(2).map(|ends| {
            let leg = Leg { start: ends[0], twist: Twist::between(ends[0], ends[1]), shifted, turned };
            shifted += leg.twist.linear.length();
            turned += leg.twist.angular.length();
            leg
        });
        let (legs, first_position) = (legs.collect(), if needs_lead { -1.0 } else { 0.0 });
        check_size("the length of the path", stops[0].translation().length() + shifted)?;
        Ok(Self { legs, pivot: DVec3::ZERO, axis: None, first_position, position_per_leg: 1.0 })
    }

    /// The first position and the last.
    pub fn ends(&self) -> [f64; 2] {
        [self.position(0.0), self.position(self.duration())]
    }

    /// What takes the parts from where they stand to a position, which is clamped to the ends.
    pub fn pose_at(&self, position: f64) -> Pose {
        let is_still = self.position_per_leg == 0.0;
        self.pose(if is_still { 0.0 } else { (position - self.first_position) / self.position_per_leg })
    }

    pub(super) fn duration(&self) -> f64 {
        self.legs.len() as f64
    }

    pub(super) fn position(&self, time: f64) -> f64 {
        self.first_position + self.position_per_leg * time
    }

    /// The leg of a time, and the share of it that is done.
    fn leg(&self, time: f64) -> (&Leg, f64) {
        let index = (time as usize).min(self.legs.len() - 1);
        (&self.legs[index], time - index as f64)
    }

    pub(super) fn pose(&self, time: f64) -> Pose {
        let (Leg { start, twist, .. }, share) = self.leg(time);
        finite(Motion::about(*start, self.pivot, twist.linear, twist.angular)).pose_at(share)
    }

    /// How a part moves between two times within one leg, or without them how it rests.
    pub(super) fn motion(&self, part: &Part, span: Option<[f64; 2]>) -> Motion {
        // The nearer a pivot is to its part, the tighter the bound of the speed, seen from either part.
        let centre = part.shape().rough_box(part.pose()).center();
        let pivot = match self.axis {
            Some(axis) => self.pivot + (centre - self.pivot).project_onto_normalized(axis),
            None if span.is_none() => centre,
            None => self.pivot,
        };
        let pivot = part.pose().inverse().transform_point(pivot);

        let Some([from, to]) = span else { return finite(Motion::about(part.pose(), pivot, DVec3::ZERO, DVec3::ZERO)) };
        let (Twist { linear, angular }, share) = (self.leg(from).0.twist, to - from);
        finite(Motion::about(self.pose(from) * part.pose(), pivot, linear * share, angular * share))
    }

    /// A bound of how far a part's points go for each radian.
    fn lever(&self, part: &Part) -> f64 {
        let Aabb { min, max, .. } = part.shape().rough_box(Pose::IDENTITY);
        let corners =
            (0..8).map(|k| DVec3::from_array([0, 1, 2].map(|i| if k >> i & 1 == 0 { min[i] } else { max[i] })));
        let arms = corners.map(|corner| part.pose().transform_point(corner) - self.pivot);
        arms.map(|arm| self.axis.map_or(arm, |axis| arm.cross(axis)).length()).fold(0.0, f64::max)
    }

    /// The same for the motion of two parts against each other. In a turn, either may be seen as the one that moves.
    pub(super) fn relative_lever(&self, moving: &Part, fixed: &Part) -> f64 {
        if self.axis.is_some() { self.lever(moving).min(self.lever(fixed)) } else { self.lever(moving) }
    }

    /// A bound of how far points within a lever go between two times.
    pub(super) fn length(&self, times: [f64; 2], lever: f64) -> f64 {
        let [from, to] = times.map(|time| {
            let (Leg { twist, shifted, turned, .. }, share) = self.leg(time);
            shifted + share * twist.linear.length() + lever * (turned + share * twist.angular.length())
        });
        (to - from).abs()
    }

    /// The start of the last leg that such points reach before they have gone a length from `time`, or else `time`.
    pub(super) fn skip(&self, time: f64, length: f64, lever: f64) -> f64 {
        let goal = self.length([0.0, time], lever) + length;
        let reached = self.legs.partition_point(|leg| leg.shifted + lever * leg.turned < goal);
        time.max(reached as f64 - 1.0)
    }

    /// Boxes that between them hold a part all along the way.
    pub(super) fn swept_boxes(&self, part: &Part) -> Vec<Aabb> {
        let (lever, step) = (self.lever(part), self.duration() / f64::from(SWEPT_BOXES));
        let at = |time: f64| part.shape().rough_box(self.pose(time) * part.pose());
        let spans = (0..SWEPT_BOXES).map(|k| [k, k + 1].map(|k| f64::from(k) * step));
        // Every moment of a span is within half of its length of one of its ends.
        spans.map(|span| at(span[0]).union(&at(span[1])).grown(0.5 * self.length(span, lever))).collect()
    }
}

fn finite(motion: Result<Motion, feeler_geom::PoseError>) -> Motion {
    motion.expect("a travel's lengths and angles were checked when it was made")
}
