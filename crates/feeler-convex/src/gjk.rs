//! The distance between two cores by GJK (Montanari 3.2), which stops on a proven gap between two bounds.
//!
//! The upper bound is the length of a weighted mean of differences, and the lower bound comes from a support plane.
//! Both hold whatever the sub-algorithm did. So the search runs in plain arithmetic first, and is taken up with exact
//! signs only if its bounds did not meet. It never stops for want of progress: near contact a step can gain less than
//! rounding and still lead on to a large gain.

use crate::body::Core;
use crate::differences::{Boxes, Differences, General, Turned};
use crate::hull::Hull;
use crate::hull::Lookup::{Scan8, Scan32};
use crate::lanes::Lanes;
use crate::newton::{self, Outcome};
use crate::pair::{Pair, Source, largest};
use crate::simplex::Simplex;
use crate::thresholds::{BETWEEN_ATTEMPTS, FIRST_ATTEMPT, MAX_EXACT_STEPS, MAX_PLAIN_STEPS, STOP_SHARE};
use fearless_simd::Simd;
use feeler_geom::DVec3;

/// Points of the two cores, in A's frame, and what is proven about them.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub on_a: DVec3,
    /// From there to the point of B.
    pub offset: DVec3,
    /// The unit direction that proves `lower`, or zero.
    pub axis: DVec3,
    /// The cores are at least this far apart along `axis`. It may be negative.
    pub lower: f64,
    /// The length of `offset`.
    pub upper: f64,
    /// The features of A and of B that the points are weighted means of.
    pub features: [[u32; 4]; 2],
    pub weights: [f64; 4],
}

/// The features and the axis of an earlier answer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seed {
    pub axis: DVec3,
    pub features: [[u32; 4]; 2],
    pub count: usize,
}

/// When the search may end before it knows the distance.
#[derive(Clone, Copy)]
pub(crate) struct Cutoff {
    /// Once the cores are proven farther apart than this, which is not negative.
    pub beyond: f64,
    /// Once they are proven no farther apart than this.
    pub within: f64,
}

impl Cutoff {
    pub const NONE: Self = Self { beyond: f64::INFINITY, within: 0.0 };
}

/// How the steps in plain arithmetic end.
enum End {
    /// A plane proves the cores beyond the cut-off.
    Beyond,
    /// No difference has a lower product with the last direction than this. Whether that suffices is yet to be seen.
    Level(f64),
    Found(Nearest),
}

/// The state of GJK on one pair.
pub(crate) struct Gjk<S: Simd> {
    pub simplex: Simplex<S>,
    /// By the simplex's slots.
    pub sources: [Source<S>; 4],
    /// The last search direction, of any length.
    pub direction: Lanes<S>,
    pub steps: u32,
}

impl<S: Simd> Gjk<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Lanes::new(simd, DVec3::ZERO);
        Self {
            simplex: Simplex::new(simd),
            sources: [Source { on_a: zero, features: [0; 2] }; 4],
            direction: zero,
            steps: 0,
        }
    }

    #[inline(always)]
    fn push(&mut self, difference: Lanes<S>, source: Source<S>) {
        self.sources[self.simplex.push(difference)] = source;
    }

    /// The nearest points, or `None` beyond the cut-off.
    #[inline(always)]
    pub fn run(&mut self, pair: &Pair<S>, seed: Option<&Seed>, cutoff: Cutoff) -> Option<Nearest> {
        let mut direction = pair.placed(pair.b.center) - Lanes::new(pair.simd, pair.a.center);
        if let Some(seed) = seed {
            direction = self.resume(pair, seed).unwrap_or(direction);
            if pair.smooth && seed.count > 0 {
                let features = [&seed.features[0][..seed.count], &seed.features[1][..seed.count]];
                if let Outcome::Proven(nearest) = self.attempt(pair, features, direction) {
                    return Some(nearest);
                }
            }
        }
        // Each step waits for the one before, so the commonest pairs get loops with the shortest wait.
        let end = match (&pair.a.core, &pair.b.core) {
            (Core::Cuboid(a), Core::Cuboid(b)) => self.descend(pair, Boxes::new(pair, **a, **b), direction, cutoff),
            (Core::Hull(a), Core::Hull(Hull { lookup: Scan8(b), .. })) => {
                self.descend(pair, Turned::new(pair, a, b), direction, cutoff)
            }
            (Core::Hull(a), Core::Hull(Hull { lookup: Scan32(b), .. })) => {
                self.descend(pair, Turned::new(pair, a, b), direction, cutoff)
            }
            _ => self.descend(pair, General, direction, cutoff),
        };
        let height = match end {
            End::Beyond => return None,
            End::Found(nearest) => return Some(nearest),
            End::Level(height) => height,
        };
        let nearest = self.nearest(self.simplex.weights(), self.direction, height);
        let askew = largest(nearest.offset - nearest.axis * nearest.upper);
        if nearest.upper <= pair.round_off || (pair.settled(nearest.lower, nearest.upper) && askew <= pair.accuracy) {
            return Some(nearest);
        }
        Some(self.run_exactly(pair))
    }

    /// The same, out of line, for callers with more to do.
    #[inline(never)]
    pub fn call(&mut self, pair: &Pair<S>, seed: Option<&Seed>, cutoff: Cutoff) -> Option<Nearest> {
        pair.simd.vectorize(
            #[inline(always)]
            || self.run(pair, seed, cutoff),
        )
    }

    /// The steps in plain arithmetic.
    #[inline(always)]
    fn descend<D: Differences<S>>(&mut self, pair: &Pair<S>, set: D, mut direction: Lanes<S>, cutoff: Cutoff) -> End {
        let mut next_attempt = if pair.smooth { FIRST_ATTEMPT } else { u32::MAX };
        let mut newest = self.simplex.point(0);
        let stop = STOP_SHARE * pair.accuracy;
        let end = loop {
            if self.simplex.count() == 4 || self.steps >= MAX_PLAIN_STEPS {
                break End::Level(f64::NEG_INFINITY);
            }
            let (difference, source) = set.lowest(pair, direction);
            self.steps += 1;
            if cutoff.beyond < f64::INFINITY
                && direction.dot(difference) > cutoff.beyond * direction.dot(direction).sqrt()
            {
                break End::Beyond;
            }
            // The sum of the direction's magnitudes stands in for its length, which it overstates by √3 at most.
            if self.simplex.count() > 0 && (direction * (newest - difference) - direction.abs() * stop).sum() <= 0.0 {
                break End::Level(direction.dot(difference));
            }
            newest = difference;
            self.push(difference, source);
            direction = self.simplex.reduce(difference);
            if D::MAY_CURVE && self.steps >= next_attempt && self.simplex.count() < 4 {
                let count = self.simplex.count();
                let of = |side: usize| [0, 1, 2].map(|k| self.sources[self.simplex.slot(k)].features[side]);
                next_attempt = match self.attempt(pair, [&of(0)[..count], &of(1)[..count]], direction) {
                    Outcome::Proven(nearest) => break End::Found(nearest),
                    Outcome::Crossing => self.steps + 4 * BETWEEN_ATTEMPTS,
                    Outcome::Failed => self.steps + BETWEEN_ATTEMPTS,
                };
            }
            if cutoff.within > 0.0 && direction.dot(newest) <= cutoff.within * direction.dot(direction).sqrt() {
                let nearest = self.mean(self.simplex.weights());
                if nearest.upper <= cutoff.within {
                    break End::Found(nearest);
                }
            }
        };
        self.direction = direction;
        end
    }

    /// The weighted mean of the simplex, with no lower bound.
    #[inline(never)]
    fn mean(&self, weights: [f64; 4]) -> Nearest {
        self.nearest(weights, Lanes::new(self.direction.0.simd, DVec3::ZERO), f64::NEG_INFINITY)
    }

    /// Out of line, to keep the loop small for polytopes.
    #[inline(never)]
    fn attempt(&mut self, pair: &Pair<S>, features: [&[u32]; 2], direction: Lanes<S>) -> Outcome {
        pair.simd.vectorize(
            #[inline(always)]
            || newton::finish(pair, features, direction.xyz(), &mut self.steps),
        )
    }

    /// Puts back the seed's vertices where the cores have them, and returns the direction to search first.
    #[inline(always)]
    fn resume(&mut self, pair: &Pair<S>, seed: &Seed) -> Option<Lanes<S>> {
        let mut direction = (seed.axis != DVec3::ZERO).then_some(Lanes::new(pair.simd, seed.axis));
        for k in 0..seed.count.min(4) {
            let features = [seed.features[0][k], seed.features[1][k]];
            let (Some(on_a), Some(in_b)) = (pair.a.core.vertex(features[0]), pair.b.core.vertex(features[1])) else {
                break;
            };
            let (difference, source) = pair.difference(on_a, in_b, features);
            // Only a vertex that leads nearer is added, as in any step, so the nearest face holds the newest vertex.
            if k == 0 || direction.is_some_and(|d| d.dot(self.simplex.point(0) - difference) > 0.0) {
                self.push(difference, source);
                direction = Some(self.simplex.reduce(difference));
            }
        }
        direction
    }

    /// The weighted mean of the simplex. `height` is the least product of `direction` with any difference.
    #[inline(always)]
    fn nearest(&self, weights: [f64; 4], direction: Lanes<S>, height: f64) -> Nearest {
        let (mut on_a, mut offset, mut features) = (direction, direction, [[0; 4]; 2]);
        for (k, weight) in weights.into_iter().enumerate() {
            let source = &self.sources[self.simplex.slot(k)];
            let parts = (source.on_a * weight, self.simplex.point(k) * weight);
            (on_a, offset) = if k == 0 { parts } else { (on_a + parts.0, offset + parts.1) };
            [features[0][k], features[1][k]] = source.features;
        }
        let length_sq = direction.dot(direction);
        let (axis, lower) = if length_sq >= f64::MIN_POSITIVE {
            let scale = 1.0 / length_sq.sqrt();
            ((direction * scale).xyz(), height * scale)
        } else {
            (DVec3::ZERO, f64::NEG_INFINITY)
        };
        let upper = offset.dot(offset).sqrt();
        Nearest { on_a: on_a.xyz(), offset: offset.xyz(), axis, lower, upper, features, weights }
    }

    /// Goes on with exact signs. Each step then gets strictly nearer, so no simplex comes back.
    #[cold]
    #[inline(never)]
    pub fn run_exactly(&mut self, pair: &Pair<S>) -> Nearest {
        if self.simplex.count() == 0 {
            let (difference, source) = pair.probe(self.direction.xyz());
            self.push(Lanes::new(pair.simd, difference), source);
        }
        let mut best: Option<Nearest> = None;
        loop {
            let (direction, weights) = self.simplex.reduce_exactly();
            let upper = direction.length();
            if upper <= pair.round_off || self.simplex.count() == 4 {
                return Nearest { upper, ..self.mean(weights) };
            }
            let (difference, source) = pair.probe(direction);
            self.steps += 1;
            let nearest =
                Nearest { upper, ..self.nearest(weights, Lanes::new(pair.simd, direction), direction.dot(difference)) };
            if pair.settled(nearest.lower, upper) {
                return nearest;
            }
            let closest = best.filter(|best| best.upper - best.lower < upper - nearest.lower).unwrap_or(nearest);
            if self.steps >= MAX_EXACT_STEPS {
                return closest;
            }
            best = Some(closest);
            self.push(Lanes::new(pair.simd, difference), source);
        }
    }
}
