//! Parry's shape casts.
//!
//! Shapes that are apart fly to their first contact. Shapes that start in touch and may slide are stepped along, and the
//! hit is the first contact that closes.

use super::flight::{Flight, window};
use super::pair::{Near, Pair, Touch};
use crate::error::Failure;
use crate::thresholds::cast::{DEEPENING, LEAST_STEP, MAX_STEPS, MAX_STRETCHES, SAME_WALL};
use feeler_contact::{DVec3, Pose, Query, QueryError, State};

/// What becomes of shapes that are within the clearance from the start.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    /// That is the hit. Its depth and normal cost a search; without them it has a point of both shapes and no normal.
    Stop { with_geometry: bool },
    /// They go on, unless a wall that they touch would close by more than this length before the end.
    Slide { tolerated: f64 },
}

#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub clearance: f64,
    /// It may be infinite.
    pub duration: f64,
    pub start: Start,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Converged,
    /// The shapes were nearer than the clearance from the start.
    StartedWithin,
    /// The search gave up, and the flight is only known to be clear until then.
    GaveUp,
}

pub(crate) struct Hit {
    pub time: f64,
    pub touch: Touch,
    pub ending: Ending,
}

struct Cast<'a> {
    pair: &'a Pair<'a>,
    flights: [Flight; 2],
    aim: Aim,
    /// No point of the smaller shape moves faster, as the other sees it.
    speed: f64,
    /// The normals of the first shape at the contacts that were in touch at the start.
    first_walls: Vec<DVec3>,
    /// While the shapes slide, the time of the last step and the least gap then.
    sliding: Option<(f64, f64)>,
    steps: u32,
}

impl Pair<'_> {
    pub fn cast(&self, flights: [Flight; 2], aim: Aim) -> Result<Option<Hit>, Failure> {
        let vectors = flights.iter().flat_map(|flight| [flight.pivot, flight.linear, flight.angular]);
        if aim.duration.is_nan() || !(aim.clearance.is_finite() && vectors.sum::<DVec3>().is_finite()) {
            return Err(Failure);
        }
        let window = window(&flights, &self.extents, aim.clearance, self.least_slope());
        let Some([from, to]) = window.filter(|&[from, _]| from <= aim.duration) else { return Ok(None) };
        let to = to.min(aim.duration);

        let speed = self.speed(&flights, [from, to]);
        let mut cast = Cast { pair: self, flights, aim, speed, first_walls: Vec::new(), sliding: None, steps: 0 };
        let piecewise = self.sources.iter().any(|source| source.is_piecewise());
        let count = if piecewise { (speed * (to - from) / self.size()).ceil().clamp(1.0, MAX_STRETCHES) } else { 1.0 };
        let time = |index: u32| from + (to - from) * (f64::from(index) / count);
        for index in 0..count as u32 {
            if let Some(hit) = cast.stretch(time(index), time(index + 1), index == 0)? {
                return Ok(Some(hit));
            }
        }
        Ok(None)
    }

    fn speed(&self, flights: &[Flight; 2], times: [f64; 2]) -> f64 {
        let small = self.smaller();
        let (guest, host) = (&flights[small], &flights[1 - small]);
        let carried = times.map(|time| guest.linear.distance(host.velocity(guest.pivot_at(time), time)));
        carried[0].max(carried[1]) + guest.angular.distance(host.angular) * self.extents[small].reach_from(guest.pivot)
    }
}

impl Cast<'_> {
    fn poses_at(&self, time: f64) -> Result<[Pose; 2], Failure> {
        Ok([self.flights[0].pose_at(time)?, self.flights[1].pose_at(time)?])
    }

    fn is_straight(&self) -> bool {
        self.flights.iter().all(|flight| flight.angular == DVec3::ZERO)
    }

    /// Gaps up to this are in touch.
    fn level(&self) -> f64 {
        self.aim.clearance + self.pair.resolution()
    }

    fn stretch(&mut self, from: f64, to: f64, is_first: bool) -> Result<Option<Hit>, Failure> {
        // A path that bends strays from its ends by at most half its length.
        let poses = [self.poses_at(from)?, self.poses_at(to)?];
        let bulge = if self.is_straight() { 0.0 } else { 0.5 * self.speed * (to - from) };
        let regions = self.pair.regions(&poses.map(|[a, b]| b.relative_to(a)), self.level() + bulge);
        let Some(mut near) = self.pair.near(regions)? else {
            self.sliding = None;
            return Ok(None);
        };

        if is_first && let Some(gap) = near.tracker.gap_within(poses[0][0], poses[0][1], self.level())? {
            if gap.state == State::Overlapping && matches!(self.aim.start, Start::Stop { with_geometry: false }) {
                let touch = near.witnesses(&gap, None, poses[0]);
                return Ok(Some(Hit { time: from, touch, ending: Ending::StartedWithin }));
            }
            let touch = self.pair.deepest(&mut near, poses[0], 2.0 * self.level())?;
            let Start::Slide { tolerated } = self.aim.start else { return Ok(Some(self.hit(from, touch))) };

            // Between convex shapes the gap is convex along a line, so one that does not close now never will.
            if self.is_straight() && self.pair.sources.iter().all(|source| source.is_convex()) {
                let closing = self.closing(&touch, poses[0], from);
                let closes = closing.is_some_and(|closing| closing * (self.aim.duration - from) >= tolerated);
                return Ok(closes.then(|| self.hit(from, touch)));
            }
            self.sliding = Some((from, touch.gap));
        }

        let mut time = from;
        loop {
            let progress =
                if self.sliding.is_some() { self.slide(&mut near, time, to)? } else { self.fly(&mut near, time, to)? };
            match progress {
                Progress::Hit(hit) => return Ok(Some(hit)),
                Progress::Clear => return Ok(None),
                Progress::Reached(later) => time = later,
            }
        }
    }

    fn hit(&self, time: f64, touch: Touch) -> Hit {
        let within = time == 0.0 && touch.gap < self.aim.clearance - self.pair.resolution();
        Hit { time, touch, ending: if within { Ending::StartedWithin } else { Ending::Converged } }
    }

    /// How fast a contact closes, unless it opens or only slides.
    fn closing(&self, touch: &Touch, poses: [Pose; 2], time: f64) -> Option<f64> {
        let [first, second] = [0, 1].map(|k| self.flights[k].velocity(poses[k].transform_point(touch.points[k]), time));
        let closing = poses[0].transform_vector(touch.normals[0]).dot(first - second);
        (closing > self.pair.least_slope() * self.speed).then_some(closing)
    }

    /// Follows shapes that are apart.
    fn fly(&mut self, near: &mut Near, from: f64, to: f64) -> Result<Progress, Failure> {
        let motions = [self.flights[0].between(from, to)?, self.flights[1].between(from, to)?];
        near.tracker.set_query(Query::new().parallel(false));
        let (share, gap, normal, ending) = match near.tracker.first_contact(motions[0], motions[1], self.aim.clearance)
        {
            Ok(None) => return Ok(Progress::Clear),
            Ok(Some(impact)) => (impact.time, impact.gap, impact.normal, Ending::Converged),
            Err(QueryError::Unfinished { clear_until, .. }) => {
                let [a, b] = motions.map(|motion| motion.pose_at(clear_until));
                let gap = near.tracker.gap_within(a, b, f64::INFINITY)?.ok_or(Failure)?;
                let normal = (gap.point_b - gap.point_a).try_normalize();
                (clear_until, gap, normal, Ending::GaveUp)
            }
            Err(error) => return Err(error.into()),
        };

        // Shapes with a coarse tolerance are still in touch where their contacts say that they have parted.
        if share == 0.0 && ending == Ending::Converged && !self.first_walls.is_empty() {
            self.sliding = Some((from, gap.distance));
            return Ok(Progress::Reached(from));
        }
        let poses = motions.map(|motion| motion.pose_at(share));
        let touch = match normal {
            Some(_) => near.witnesses(&gap, normal, poses),
            None => self.pair.deepest(near, poses, 2.0 * self.level())?,
        };
        Ok(Progress::Hit(Hit { time: from + share * (to - from), touch, ending }))
    }

    /// Takes one step with shapes that are in touch. It is too short for a new contact to pass the depth unseen.
    fn slide(&mut self, near: &mut Near, time: f64, end: f64) -> Result<Progress, Failure> {
        let (Aim { clearance, duration, start }, pair) = (self.aim, self.pair);
        let (last_time, last_gap) = self.sliding.expect("only shapes in touch slide");
        let depth = pair.depth();
        let length = (0.5 * (depth + clearance)).max(LEAST_STEP * pair.size());
        let (poses, mut touches) = (self.poses_at(time)?, Vec::new());
        pair.touches(near, poses, pair.query(self.level() + length, depth).angle(0.0), false, &mut touches)?;

        // A contact that is deeper than the last step can have made it leads out the long way, through a side.
        let closings: Vec<_> = touches.iter().map(|touch| self.closing(touch, poses, time)).collect();
        let possible = |(touch, closing): &(&Touch, &Option<f64>)| {
            let explained = (clearance - last_gap).max(0.0) + closing.unwrap_or(0.0) * (time - last_time);
            clearance - touch.gap <= DEEPENING * explained + pair.resolution()
        };
        let level = self.level();
        let contacts = || touches.iter().zip(&closings).filter(possible);
        let in_touch = || contacts().map(|(touch, _)| touch).filter(|touch| touch.gap <= level);
        if self.steps == 0 {
            self.first_walls.extend(in_touch().map(|touch| touch.normals[0]));
        }

        // A contact that closes either is the hit, or ends the step where it would reach the clearance.
        let tolerated = if let Start::Slide { tolerated } = start { tolerated } else { 0.0 };
        let (mut step, mut earliest) = (length / self.speed, None::<(f64, Touch)>);
        for (touch, closing) in contacts().filter_map(|(touch, closing)| Some((touch, (*closing)?))) {
            let from_start = self.first_walls.iter().any(|wall| wall.dot(touch.normals[0]) > SAME_WALL);
            if from_start && closing * (duration - time) < tolerated {
                continue;
            }
            let wait = (touch.gap - clearance) / closing;
            if touch.gap > level {
                step = step.min(wait);
            } else if earliest.is_none_or(|(least, _)| wait < least) {
                earliest = Some((wait, *touch));
            }
        }
        if let Some((wait, touch)) = earliest {
            return Ok(Progress::Hit(self.hit((time + wait.min(0.0)).max(last_time), touch)));
        }

        let nearest = in_touch().min_by(|a, b| a.gap.total_cmp(&b.gap));
        self.steps += 1;
        if self.steps > MAX_STEPS {
            let touch = *touches.first().ok_or(Failure)?;
            return Ok(Progress::Hit(Hit { time, touch, ending: Ending::GaveUp }));
        }
        if nearest.is_none() && time > last_time {
            self.sliding = None;
            return Ok(Progress::Reached(time));
        }
        self.sliding = Some((time, nearest.map_or(last_gap, |touch| touch.gap)));
        Ok(if time < end { Progress::Reached((time + step).min(end)) } else { Progress::Clear })
    }
}

enum Progress {
    Hit(Hit),
    /// Nothing is hit up to the end of the stretch.
    Clear,
    /// Nothing is hit before this time.
    Reached(f64),
}
