//! The largest ball within both shapes: the greatest value of the lesser of a point's two depths.
//!
//! The middles of the widest chords are tried, and the best of them climb. A press fit has a ridge and not a peak, and a
//! ball that is wedged touches up to four places, so the climb is a level method: it keeps the tangent planes of the
//! depths that it has seen, and steps to the nearest point where all of them promise a given gain.

use super::common::{Chord, Common};
use super::halfspaces::{HalfSpace, shortest};
use crate::thresholds::thickness::{
    CLIMBERS, FIRST_GAIN, KEPT_PROMISE, LEAST_GAIN, LESS_GAIN, MAX_FAILURES, MAX_STEPS, PLANES, TRIED,
};
use feeler_geom::DVec3;
use smallvec::SmallVec;

/// A point with its depths in A and in B, and the unit directions in which they grow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ball {
    pub center: DVec3,
    depths: [f64; 2],
    pub inward: [DVec3; 2],
}

impl Ball {
    fn at(common: &mut Common<'_>, center: DVec3) -> Option<Self> {
        let (a, b) = (common.depth(0, center)?, common.depth(1, center)?);
        Some(Self { center, depths: [a.0, b.0], inward: [a.1, b.1] })
    }

    pub fn radius(&self) -> f64 {
        self.depths[0].min(self.depths[1])
    }

    /// The steps from `from` after which the tangent plane of one depth promises `level`.
    fn promise(&self, side: usize, from: &Self, level: f64) -> HalfSpace {
        let there = self.depths[side] + self.inward[side].dot(from.center - self.center);

        // Round a hole a plane understates the depth elsewhere, and must not bar the way for that.
        let there = from.radius() + (there - from.radius()).abs();
        HalfSpace { normal: self.inward[side], offset: level - there }
    }
}

/// The largest ball that is reached from the chords, which it reorders.
pub(crate) fn largest_ball(common: &mut Common<'_>, chords: &mut [Chord]) -> Option<Ball> {
    chords.sort_unstable_by(|a, b| b.width.total_cmp(&a.width));
    let mut tried: Vec<Ball> = Vec::new();
    let mut largest = 0.0;
    for chord in chords.iter() {
        let is_covered = |ball: &Ball| ball.center.distance(chord.middle) < ball.radius();
        if tried.len() == TRIED || (common.is_spent() && !tried.is_empty()) {
            break;
        }
        if chord.length > largest && !tried.iter().any(is_covered) {
            tried.extend(Ball::at(common, chord.middle).inspect(|ball| largest = ball.radius().max(largest)));
        }
    }

    tried.retain(|ball| ball.radius() > 0.0);
    tried.sort_unstable_by(|a, b| b.radius().total_cmp(&a.radius()));
    let mut climbers: SmallVec<[Ball; CLIMBERS]> = SmallVec::new();
    for ball in tried {
        let is_apart = |other: &Ball| other.center.distance(ball.center) > 2.0 * other.radius();
        if climbers.len() < CLIMBERS && climbers.iter().all(is_apart) {
            climbers.push(ball);
        }
    }
    climbers.into_iter().map(|ball| climb(common, ball)).max_by(|a, b| a.radius().total_cmp(&b.radius()))
}

fn climb(common: &mut Common<'_>, mut best: Ball) -> Ball {
    let mut seen: SmallVec<[Ball; PLANES]> = SmallVec::new();
    let (mut gain, mut failures) = (FIRST_GAIN * best.radius(), 0);
    for _ in 0..MAX_STEPS {
        if gain < LEAST_GAIN * best.radius() || common.is_spent() {
            break;
        }

        // The step is the shortest after which every known plane promises the gain.
        let level = best.radius() + gain;
        let planes = seen.iter().chain([&best]).flat_map(|ball| [0, 1].map(|side| ball.promise(side, &best, level)));
        let step = shortest(&mut planes.collect::<SmallVec<[_; 2 * PLANES]>>());
        let step = step.filter(|step| step.length() <= common.size && failures < MAX_FAILURES);
        let Some(trial) = step.and_then(|step| Ball::at(common, best.center + step)) else {
            (gain, failures) = (LESS_GAIN * gain, 0);
            continue;
        };

        // A straight step leaves a curved ridge, so one that fails goes back to where the two depths are equal.
        let mut reached = trial;
        if trial.radius() <= best.radius() {
            let apart = trial.inward[0] - trial.inward[1];
            let back = apart * ((trial.depths[1] - trial.depths[0]) / apart.length_squared());
            if trial.depths[0] + trial.depths[1] > 2.0 * best.radius() && back.length() <= common.size {
                reached = Ball::at(common, trial.center + back).unwrap_or(trial);
            }
        }

        if seen.len() == PLANES / 2 {
            seen.remove(0);
        }
        if reached.radius() > best.radius() + KEPT_PROMISE[0] * gain {
            gain *= if reached.radius() > best.radius() + KEPT_PROMISE[1] * gain { 2.0 } else { 1.0 };
            seen.push(best);
            (best, failures) = (reached, 0);
        } else {
            seen.push(trial);
            failures += 1;
        }
    }
    best
}
