//! The first contact along a motion, by conservative advancement.
//!
//! No point closes in faster than a bound of the relative speed, so the distance over that bound is always a safe step.
//! Where the bodies slide past each other such steps are tiny, and [`advancement`] proves longer ones.

mod advancement;
mod sliding;

use crate::query::check_length;
use crate::shape::smaller_radius;
use crate::thresholds::motion::{POSE_ROUND_OFF, RESOLUTION, SHORT_OF_AIM, STEP_COST, WORTH_A_PROOF};
use crate::thresholds::query::MAX_LENGTH;
use crate::{Gap, Query, QueryError, Shape, State, Tracker, Twist};
use feeler_geom::{DQuat, DVec3, Pose, PoseError};

/// A rigid motion over the time from 0 to 1: a pivot moves along a straight line, and the body turns steadily about it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    start: Pose,
    /// In the body's frame.
    pivot: DVec3,
    /// Its `linear` is that of the pivot.
    twist: Twist,
}

impl Motion {
    /// From one pose to the other, turning the shorter way about the origin of the body's frame.
    pub fn between(from: Pose, to: Pose) -> Self {
        Self { start: from, pivot: DVec3::ZERO, twist: Twist::between(from, to) }
    }

    /// No motion.
    pub fn at_rest(pose: Pose) -> Self {
        Self { start: pose, pivot: DVec3::ZERO, twist: Twist::ZERO }
    }

    /// A free flight: `pivot`, a point in the body's frame, moves by `shift`, while the body turns about it by the
    /// rotation vector `turn`, which may be longer than a half turn. Both are along the world's axes.
    pub fn about(start: Pose, pivot: DVec3, shift: DVec3, turn: DVec3) -> Result<Self, PoseError> {
        [pivot, shift, turn].into_iter().try_for_each(|vector| Pose::from_translation(vector).map(drop))?;
        Ok(Self { start, pivot, twist: Twist { linear: shift, angular: turn } })
    }

    /// The pose at a time, which is clamped to the range from 0 to 1.
    pub fn pose_at(&self, time: f64) -> Pose {
        let time = if time > 0.0 { time.min(1.0) } else { 0.0 };
        let rotation = DQuat::from_scaled_axis(self.twist.angular * time) * self.start.rotation();
        let swing = self.start.transform_vector(self.pivot) - rotation * self.pivot;
        Pose::new_unchecked(self.start.translation() + (self.twist.linear * time + swing), rotation)
    }

    fn pivot_at(&self, time: f64) -> DVec3 {
        self.start.transform_point(self.pivot) + self.twist.linear * time
    }

    /// A bound of the distance of a shape's points from the pivot.
    fn reach(&self, shape: &Shape) -> f64 {
        let obb = shape.obb();
        (obb.frame.local_point(self.pivot).abs() + obb.half).length()
    }
}

/// Where two moving shapes first come within the clearance, or first overlap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "time of impact")]
pub struct Impact {
    /// From 0 to 1. Before it the shapes are farther apart than the clearance, or do not overlap.
    pub time: f64,
    /// The distance, the state and the witnesses at that time.
    pub gap: Gap,
    /// The unit normal from A to B. There is none if the shapes were not apart just before.
    pub normal: Option<DVec3>,
}

/// Two motions, with bounds that hold all through them.
struct Flight {
    motions: [Motion; 2],
    /// The body in whose frame the other's points move least.
    host: usize,
    /// How fast they can move there.
    speed: f64,
    /// For each body, a bound of the second derivative of the relative velocity at a point fixed in it.
    jerks: [f64; 2],
    /// The size of the smaller shape, unless that is a speck beside the other.
    size: f64,
}

impl Flight {
    fn new(shapes: &[Shape; 2], motions: [Motion; 2]) -> Self {
        let (reaches, turns) = ([0, 1].map(|k| motions[k].reach(&shapes[k])), motions.map(|it| it.twist.angular));
        let drift = motions[1].twist.linear - motions[0].twist.linear;
        let [first, last] = [0.0, 1.0].map(|time| motions[1].pivot_at(time) - motions[0].pivot_at(time));
        let speeds = [0, 1].map(|host| {
            let carried = |apart: DVec3| (drift - turns[host].cross(apart)).length();
            carried(first).max(carried(last)) + turns[0].distance(turns[1]) * reaches[1 - host]
        });
        let (rates, apart) = (turns.map(DVec3::length), first.length().max(last.length()));
        // The first derivative is (ω_a + ω_b) × Δv + (ω_b × ω_a) × arm - ω_a × (ω_b × Δpivot).
        let change = (turns[0] + turns[1]).cross(drift).length()
            + turns[0].cross(turns[1]).length() * (apart + reaches[0].max(reaches[1]))
            + rates[0] * rates[1] * apart;
        let jerks = rates.map(|rate| 2.0 * rate * change + rates[0] * rates[1] * drift.length());
        let host = usize::from(speeds[1] < speeds[0]);
        Self { motions, host, speed: speeds[host], jerks, size: 2.0 * smaller_radius(shapes) }
    }

    /// What the poses along it may be off by.
    fn round_off(&self) -> f64 {
        let ends = [0.0, 1.0].iter().flat_map(|&time| self.motions.map(|it| it.pivot_at(time).length()));
        POSE_ROUND_OFF * ends.fold(0.0, f64::max)
    }
}

impl Tracker {
    /// The first time at which the shapes come within `clearance` of each other as they move, if they do. No contact is
    /// missed, however thin the shapes or fast the motion. The distance then is within a billionth of the smaller shape's
    /// size of the clearance, or within twice the query's [accuracy](Query::accuracy) or the shapes' tolerance.
    ///
    /// The query's [budget](Query::budget) is for the whole motion. Contacts and their ids are left as they were.
    #[doc(alias = "time of impact", alias = "TOI", alias = "CCD", alias = "shape cast")]
    pub fn first_contact(&mut self, a: Motion, b: Motion, clearance: f64) -> Result<Option<Impact>, QueryError> {
        check_length("the clearance", clearance)?;
        let (flight, Query { accuracy, budget, .. }) = (Flight::new(self.shapes(), [a, b]), self.query());
        let round_off = flight.round_off() + POSE_ROUND_OFF * clearance;
        let resolution = (RESOLUTION * flight.size).max(2.0 * accuracy).max(round_off);
        let (mut time, mut spent, mut normal, mut last_step) = (0.0, 0, None, 1.0);
        let mut patience = advancement::Patience::default();
        loop {
            let left = 1.0 - time;
            let range = clearance + resolution + flight.speed * left;
            // Shapes that are farther apart than the rest of the motion can close never meet.
            let Some(gap) = self.gap_in_flight(&flight, time, range)? else { return Ok(None) };
            if gap.state == State::Separated {
                normal = (gap.point_b - gap.point_a).try_normalize().or(normal);
            }
            if gap.state != State::Separated || gap.distance <= clearance + resolution {
                return Ok(Some(Impact { time, gap, normal }));
            }

            // The distance over the greatest speed is always safe. Where that is short, a longer step may be proved.
            let room = gap.distance - accuracy - clearance - SHORT_OF_AIM * resolution;
            let mut step = room / flight.speed;
            spent += self.work().steps() + STEP_COST;
            if step * WORTH_A_PROOF < left && patience.is_due() {
                let aim = advancement::Aim {
                    time,
                    steps: advancement::worthwhile(step, last_step, left),
                    level: gap.distance - accuracy - 0.5 * room,
                    room: 0.5 * room,
                    normal: normal.unwrap_or(DVec3::Z),
                    cost_per_time: (self.work().steps() + STEP_COST) as f64 / step,
                    in_touch: false,
                };
                let proved =
                    advancement::longest_step(self.shapes(), &flight, &aim, budget.saturating_sub(spent), &mut spent);
                patience.note(proved.is_some());
                step = proved.unwrap_or(step);
            }

            if left == 0.0 {
                return Ok(None);
            }
            let next = (time + step).min(1.0);
            if spent > budget || next <= time {
                return Err(QueryError::Unfinished { clear_until: time });
            }
            (time, last_step) = (next, step);
        }
    }

    /// The gap at a time before which the flight is clear, unless it is beyond `range`.
    fn gap_in_flight(&mut self, flight: &Flight, time: f64, range: f64) -> Result<Option<Gap>, QueryError> {
        let [a, b] = flight.motions.map(|motion| motion.pose_at(time));
        self.gap_within(a, b, range.min(0.1 * MAX_LENGTH)).map_err(|error| match error {
            QueryError::Incomplete { .. } => QueryError::Unfinished { clear_until: time },
            error => error,
        })
    }
}

/// The first time at which two moving shapes touch, if they do. [`Tracker::first_contact`] takes a clearance too.
#[doc(alias = "time of impact", alias = "TOI", alias = "CCD", alias = "conservative advancement")]
pub fn first_contact(a: &Shape, motion_a: Motion, b: &Shape, motion_b: Motion) -> Result<Option<Impact>, QueryError> {
    Tracker::new(a, b, Query::new()).first_contact(motion_a, motion_b, 0.0)
}
