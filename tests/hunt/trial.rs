//! One pair of bodies under a tracker, with the verifier's judgement of every answer.

use crate::recipe::{Form, Recipe};
use feeler::{Contact, ContactKind, Gap, Query, Report, Shape, State, Tracker};
use feeler_geom::{DQuat, DVec3, Pose, Rng};
use feeler_tests::{Fault, Oracle, require};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Contacts are asked for up to this gap.
const CUTOFF: f64 = 0.5;
/// The distance is proved to this, and held against every pair of points that comes up on the way.
const WIDTH: f64 = 1e-5;
/// The budgets, which only curved faces that keep one gap along a line or over an area use up.
const VERIFIER_TESTS: u64 = 3000;
const QUERY_STEPS: u64 = 1_000_000;
/// A thread has so many times as many places that are nearly the nearest.
const THREAD_FACTOR: u64 = 10;
/// The depth and the angle of the queries that have them.
const DEPTH: f64 = 0.15;
const ANGLE: f64 = 0.05;
/// An overlap must be seen if it is this many tolerances deep.
const PLAIN_DEPTH: f64 = 20.0;
/// How many random points are tried for an overlap beside a touch, and poses beside a tie.
const PROBES: usize = 24;
/// How far those poses are from the tie, as a length and as an angle.
const HAIR: f64 = 3e-3;

/// What makes a failure happen again.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub recipes: [Recipe; 2],
    /// Where B's design stands in A's, frame by frame, as x, y, z and a quaternion.
    pub poses: Vec<[f64; 7]>,
    /// Whether the bodies were made to fit at each pose, without clearance.
    pub is_seated: bool,
    pub ask: Ask,
}

/// The options of the query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ask {
    Plain,
    /// Each overlap is also asked for its way out.
    Depth,
    DepthAndAngle,
}

/// What was checked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Separated, touching and overlapping.
    pub states: [u64; 3],
    /// Separated poses where the verifier ran out of its budget, and so vouches only for a wider bracket.
    pub unproved: u64,
    /// Poses where the fast path said that it had given up.
    pub incomplete: u64,
}

impl Tally {
    pub fn poses(&self) -> u64 {
        self.states.iter().sum::<u64>() + self.incomplete
    }

    pub fn plus(self, more: Self) -> Self {
        let states = [0, 1, 2].map(|state| self.states[state] + more.states[state]);
        Self { states, unproved: self.unproved + more.unproved, incomplete: self.incomplete + more.incomplete }
    }
}

pub struct Trial<'a> {
    tracker: Tracker,
    oracle: Oracle<'a>,
    /// From each design to the coordinates of its shape.
    axes: [Pose; 2],
    /// The last pose of the shape B, and its gap.
    last: Option<(Pose, Gap)>,
    case: &'a mut Case,
    tally: &'a mut Tally,
}

pub fn pose(translation: DVec3, rotation: DQuat) -> Pose {
    Pose::new(translation, rotation).expect("the hunt makes valid poses")
}

impl Case {
    /// Builds the bodies, and lets `drive` move them. The poses that it tries replace the case's own.
    pub fn run(&mut self, tally: &mut Tally, drive: impl FnOnce(&mut Trial) -> Result<(), Fault>) -> Result<(), Fault> {
        self.poses.clear();
        let attempt = AssertUnwindSafe(|| {
            let refused = |error| Fault { kind: "a body cannot be built", evidence: format!("{error}") };
            let [a, b] = self.recipes.map(|recipe| recipe.shape().map_err(refused));
            let (a, b) = (a?, b?);
            let query = Query::within(CUTOFF).parallel(false).budget(QUERY_STEPS);
            let query = match self.ask {
                Ask::Plain => query,
                Ask::Depth => query.max_depth(DEPTH),
                Ask::DepthAndAngle => query.max_depth(DEPTH).angle(ANGLE),
            };
            let tracker = Tracker::new(&a, &b, query);
            let axes = self.recipes.map(|recipe| pose(DVec3::ZERO, DQuat::from_array(recipe.axes)));
            drive(&mut Trial { tracker, oracle: Oracle::new(&a, &b), axes, last: None, case: self, tally })
        });
        catch_unwind(attempt).unwrap_or_else(|_| Err(Fault { kind: "a panic", evidence: String::new() }))
    }

    /// Tries the case's own poses.
    pub fn replay(&self) -> Result<(), Fault> {
        let poses = self.poses.iter().map(|numbers| pose(DVec3::from_slice(numbers), DQuat::from_slice(&numbers[3..])));
        self.clone()
            .run(&mut Tally::default(), |trial| poses.into_iter().try_for_each(|pose| trial.step(pose).map(drop)))
    }
}

impl Trial<'_> {
    /// The corners of a box round each design.
    pub fn extents(&self) -> [[DVec3; 2]; 2] {
        let extent = |shape: &Shape, axes: Pose| shape.bounding_box(axes.inverse());
        [0, 1].map(|side| extent(&self.tracker.shapes()[side], self.axes[side])).map(|aabb| [aabb.min, aabb.max])
    }

    /// Checks the answer at one more pose. If the bodies are separated, it gives their witnesses in A's design.
    pub fn step(&mut self, design: Pose) -> Result<Option<[DVec3; 2]>, Fault> {
        let ([x, y, z], [qx, qy, qz, qw]) = (design.translation().to_array(), design.rotation().to_array());
        self.case.poses.push([x, y, z, qx, qy, qz, qw]);
        let pose = self.axes[0] * design * self.axes[1].inverse();
        let answer = self.tracker.update(Pose::IDENTITY, pose).ok().filter(|report| report.complete).cloned();
        let Some(report) = answer else {
            (self.last, self.tally.incomplete) = (None, self.tally.incomplete + 1);
            return Ok(None);
        };
        self.tally.states[report.gap.state as usize] += 1;

        self.oracle.move_to(pose);
        let with_answer =
            |fault: Fault| Fault { evidence: format!("{}; the answer is {:?}", fault.evidence, report.gap), ..fault };
        self.judge(pose, &report).map_err(with_answer)?;
        let Gap { state, point_a, point_b, .. } = self.last.insert((pose, report.gap)).1;
        Ok((state == State::Separated)
            .then(|| [point_a, point_b].map(|point| self.axes[0].inverse().transform_point(point))))
    }

    fn judge(&mut self, pose: Pose, report: &Report) -> Result<(), Fault> {
        // Bodies cannot overlap after a shift that is no longer than their distance was.
        let is_within_gap = |(last, gap): &(Pose, Gap)| {
            let shift = last.translation().distance(pose.translation());
            gap.state == State::Separated && last.rotation() == pose.rotation() && shift <= gap.distance + 1e-12
        };
        let is_clear = self.case.is_seated || self.last.as_ref().is_some_and(is_within_gap);

        self.oracle.check_witnesses(&report.gap)?;
        match report.gap.state {
            State::Separated => self.judge_separated(pose, report),
            State::Touching if is_clear => Ok(()),
            State::Touching => self.judge_touching(pose, &report.gap),
            State::Overlapping => {
                require(!is_clear, "a touch is called an overlap", String::new)?;
                self.judge_overlapping(pose, &report.contacts)
            }
        }
    }

    fn judge_separated(&mut self, pose: Pose, Report { gap, contacts, .. }: &Report) -> Result<(), Fault> {
        let factor = if matches!(self.case.recipes[0].form, Form::Bolt(_)) { THREAD_FACTOR } else { 1 };
        self.tally.unproved += u64::from(!self.oracle.check_apart(gap, WIDTH, factor * VERIFIER_TESTS)?);

        // The witnesses of one pose are points of the bodies at any other. That holds where the verifier gives up too.
        if let Some((last, before)) = self.last.as_ref().filter(|(_, before)| before.state == State::Separated) {
            let motion = pose * last.inverse();
            let is_least = |own: &Gap, other: &Gap, motion: Pose| {
                own.distance <= other.point_a.distance(motion.transform_point(other.point_b)) + self.oracle.tolerance()
            };
            let both = is_least(gap, before, motion) && is_least(before, gap, motion.inverse());
            require(both, "the witnesses of the next or the last pose are nearer", || format!("{before:?}"))?;
        }

        let (nearest, tolerance) = (contacts.first().map_or(CUTOFF, |contact| contact.gap), self.oracle.tolerance());
        let is_distance = (nearest - gap.distance.min(CUTOFF)).abs() <= tolerance;
        require(is_distance, "the nearest contact is not the distance", || format!("{:?}", contacts.first()))?;

        // Each pose checks one of its contacts, and the poses take them in turn.
        let Some(turn) = self.case.poses.len().checked_rem(contacts.len()) else { return Ok(()) };
        if contacts[turn].kind == ContactKind::Quasi {
            return self.oracle.check_points(&contacts[turn], 2);
        }
        let verdict = self.oracle.check_contact(&contacts[turn], gap.distance);
        verdict.or_else(|fault| if self.is_a_limit(pose, &contacts[turn]) { Ok(()) } else { Err(fault) })
    }

    /// Whether a contact is the limit of sound ones. Round numbers put contacts right on a concave edge, where a minimum
    /// of one face is about to end: it is one at poses a hair away on one side, so either answer is within tolerance.
    fn is_a_limit(&mut self, at: Pose, contact: &Contact) -> bool {
        let (mut rng, [a, b]) = (Rng::new(0), self.tracker.shapes());
        let is_like = |other: &&Contact| {
            other.point_a.distance(contact.point_a) < 100.0 * HAIR
                && other.normal.distance(contact.normal) < 10.0 * HAIR
        };
        (0..PROBES).any(|_| {
            let turn = DQuat::from_axis_angle(rng.direction(), HAIR);
            let near = pose(contact.point_b - turn * contact.point_b + rng.direction() * HAIR, turn) * at;
            self.oracle.move_to(near);
            let contacts = feeler::contacts(a, Pose::IDENTITY, b, near, 2.0 * CUTOFF).unwrap_or_default();
            contacts.iter().filter(is_like).any(|other| self.oracle.check_contact(other, contacts[0].gap).is_ok())
        })
    }

    /// An overlap has a contact that is sunk, and its way out leads to a free pose.
    fn judge_overlapping(&mut self, at: Pose, contacts: &[Contact]) -> Result<(), Fault> {
        let deepest = contacts.first().filter(|contact| contact.gap < 0.0);
        require(deepest.is_some(), "an overlap has no negative gap", || format!("{:?}", contacts.first()))?;
        self.oracle.check_points(&contacts[self.case.poses.len() % contacts.len()], 1)?;
        if self.case.ask != Ask::Depth {
            return Ok(());
        }

        let [a, b] = self.tracker.shapes();
        let mut fresh = Tracker::new(a, b, Query::new().parallel(false).budget(QUERY_STEPS));
        let Ok(way) = fresh.penetration(Pose::IDENTITY, at) else { return Ok(()) };
        let way = way.ok_or_else(|| Fault { kind: "an overlap has no depth", evidence: String::new() })?;
        let free = pose(at.translation() + way.direction * way.depth, at.rotation());
        let Ok(Report { gap, complete: true, .. }) = fresh.update(Pose::IDENTITY, free) else { return Ok(()) };
        self.oracle.move_to(free);
        require(gap.state != State::Overlapping, "a way out ends in an overlap", || format!("{way:?}"))?;
        match gap.state {
            State::Separated => self.oracle.check_apart(gap, WIDTH, VERIFIER_TESTS).map(drop),
            _ => self.judge_touching(free, gap),
        }
    }

    /// Looks for an overlap where the bodies were nearest at the last pose, and all round the touch.
    fn judge_touching(&mut self, pose: Pose, gap: &Gap) -> Result<(), Fault> {
        let mut places = vec![gap.point_a];
        if let Some((last, before)) = &self.last {
            let carried = (pose * last.inverse()).transform_point(before.point_b);
            places.extend([before.point_a, carried, carried.midpoint(before.point_a)]);
        }
        let mut rng = Rng::new(0);
        places.extend((0..PROBES).map(|_| gap.point_a + rng.direction() * 10f64.powf(rng.range(-4.0, 0.0))));

        let depth = PLAIN_DEPTH * self.oracle.tolerance();
        let shared = places.into_iter().find(|&point| self.oracle.is_shared(point, depth));
        require(shared.is_none(), "an overlap is called a touch", || format!("at {shared:?}"))
    }
}
