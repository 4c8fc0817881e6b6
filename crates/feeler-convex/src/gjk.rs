//! The distance between two cores by GJK (Montanari 3.2), which stops on a proven gap between two bounds.
//!
//! The upper bound is the length of a weighted mean of differences, and the lower bound comes from a support plane.
//! Both hold whatever the sub-algorithm did. So the search runs in plain arithmetic first, and is taken up with exact
//! signs only if its bounds did not meet. It never stops for want of progress: near contact a step can gain less than
//! rounding and still lead on to a large gain.

use crate::newton::{self, Outcome};
use crate::pair::{Pair, Source, largest};
use crate::simplex::Simplex;
use crate::thresholds::{MAX_EXACT_STEPS, MAX_PLAIN_STEPS};
use fearless_simd::Simd;
use feeler_geom::DVec3;

/// Steps before Newton's method is first tried on curved shapes, and between further attempts.
const FIRST_ATTEMPT: u32 = 3;
const BETWEEN_ATTEMPTS: u32 = 2;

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

pub(crate) struct Search {
    pub simplex: Simplex,
    /// By the simplex's slots.
    pub sources: [Source; 4],
    /// The last search direction, of any length.
    pub direction: DVec3,
    pub steps: u32,
}

impl Search {
    #[inline(always)]
    pub fn new() -> Self {
        Self { simplex: Simplex::EMPTY, sources: [Source::default(); 4], direction: DVec3::ZERO, steps: 0 }
    }

    #[inline(always)]
    fn push(&mut self, difference: DVec3, source: Source) {
        self.sources[self.simplex.push(difference)] = source;
    }

    /// The nearest points, or `None` beyond the cut-off.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, pair: &Pair, seed: Option<&Seed>, cutoff: Cutoff) -> Option<Nearest> {
        let mut direction = pair.placed(pair.b.center) - pair.a.center;
        if let Some(seed) = seed {
            direction = self.resume(pair, seed).unwrap_or(direction);
        }
        let mut next_attempt = if pair.smooth { FIRST_ATTEMPT } else { u32::MAX };
        if let Some(seed) = seed.filter(|seed| pair.smooth && seed.count > 0) {
            let features = [&seed.features[0][..seed.count], &seed.features[1][..seed.count]];
            if let Outcome::Proven(nearest) = self.attempt(simd, pair, features, direction) {
                return Some(nearest);
            }
        }
        let mut newest = self.simplex.point(0);
        let stop = 0.5 * pair.accuracy;
        let mut height = f64::NEG_INFINITY;
        while self.simplex.count() < 4 && self.steps < MAX_PLAIN_STEPS {
            let (difference, source) = pair.lowest(simd, direction);
            self.steps += 1;
            let lowest = direction.dot(difference);
            if cutoff.beyond < f64::INFINITY && lowest > cutoff.beyond * direction.length() {
                self.direction = direction;
                return None;
            }
            if self.simplex.count() > 0 && direction.dot(newest) - lowest <= stop * largest(direction) {
                height = lowest;
                break;
            }
            newest = difference;
            self.push(difference, source);
            direction = self.simplex.reduce(difference);
            if self.steps >= next_attempt && self.simplex.count() < 4 {
                let count = self.simplex.count();
                let of = |side: usize| [0, 1, 2].map(|k| self.sources[self.simplex.slot(k)].features[side]);
                next_attempt = match self.attempt(simd, pair, [&of(0)[..count], &of(1)[..count]], direction) {
                    Outcome::Proven(nearest) => return Some(nearest),
                    Outcome::Crossing => self.steps + 4 * BETWEEN_ATTEMPTS,
                    Outcome::Failed => self.steps + BETWEEN_ATTEMPTS,
                };
            }
            if cutoff.within > 0.0 && self.seems_within(direction, cutoff.within) {
                let nearest = self.nearest(self.simplex.weights(), DVec3::ZERO, f64::NEG_INFINITY);
                if nearest.upper <= cutoff.within {
                    return Some(nearest);
                }
            }
        }
        self.direction = direction;
        let nearest = self.nearest(self.simplex.weights(), direction, height);
        let askew = largest(nearest.offset - nearest.axis * nearest.upper);
        if nearest.upper <= pair.rounding || (pair.settled(nearest.lower, nearest.upper) && askew <= pair.accuracy) {
            return Some(nearest);
        }
        Some(self.run_exactly(simd, pair))
    }

    /// Out of line, to keep the loop small for polytopes.
    #[inline(never)]
    fn attempt<S: Simd>(&mut self, simd: S, pair: &Pair, features: [&[u32]; 2], direction: DVec3) -> Outcome {
        simd.vectorize(
            #[inline(always)]
            || newton::finish(simd, pair, features, direction, &mut self.steps),
        )
    }

    /// The nearest points of cores that are expected to be apart along `axis`, and the steps taken.
    #[inline(never)]
    pub fn apart<S: Simd>(simd: S, pair: &Pair, axis: DVec3) -> (Nearest, u32) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut search, seed) = (Self::new(), Seed { axis, ..Seed::default() });
                let nearest = search.run(simd, pair, Some(&seed), Cutoff { beyond: f64::INFINITY, within: 0.0 });
                (nearest.expect("nothing is beyond an infinite cut-off"), search.steps)
            },
        )
    }

    #[inline(always)]
    fn seems_within(&self, direction: DVec3, within: f64) -> bool {
        direction.dot(self.simplex.point(0)) <= within * direction.length()
    }

    /// Puts back the seed's vertices where the cores have them, and returns the direction to search first.
    #[inline(always)]
    fn resume(&mut self, pair: &Pair, seed: &Seed) -> Option<DVec3> {
        let mut direction = (seed.axis != DVec3::ZERO).then_some(seed.axis);
        for k in 0..seed.count.min(4) {
            let features = [seed.features[0][k], seed.features[1][k]];
            let (Some(on_a), Some(in_b)) = (pair.a.core.vertex(features[0]), pair.b.core.vertex(features[1])) else {
                break;
            };
            let difference = pair.placed(in_b) - on_a;
            // Only a vertex that leads nearer is added, as in any step, so the nearest face holds the newest vertex.
            if k == 0 || direction.is_some_and(|d| d.dot(self.simplex.point(0) - difference) > 0.0) {
                self.push(difference, Source { on_a, features });
                direction = Some(self.simplex.reduce(difference));
            }
        }
        direction
    }

    /// The weighted mean of the simplex. `height` is the least product of `direction` with any difference.
    #[inline(always)]
    fn nearest(&self, weights: [f64; 4], direction: DVec3, height: f64) -> Nearest {
        let (mut on_a, mut offset, mut features) = (DVec3::ZERO, DVec3::ZERO, [[0; 4]; 2]);
        for (k, weight) in weights.into_iter().enumerate() {
            let source = &self.sources[self.simplex.slot(k)];
            on_a += source.on_a * weight;
            offset += self.simplex.point(k) * weight;
            [features[0][k], features[1][k]] = source.features;
        }
        let length_sq = direction.length_squared();
        let (axis, lower) = if length_sq >= f64::MIN_POSITIVE {
            let scale = 1.0 / length_sq.sqrt();
            (direction * scale, height * scale)
        } else {
            (DVec3::ZERO, f64::NEG_INFINITY)
        };
        Nearest { on_a, offset, axis, lower, upper: offset.length(), features, weights }
    }

    /// Goes on with exact signs. Each step then gets strictly nearer, so no simplex comes back.
    #[cold]
    #[inline(never)]
    pub fn run_exactly<S: Simd>(&mut self, simd: S, pair: &Pair) -> Nearest {
        if self.simplex.count() == 0 {
            let (difference, source) = pair.lowest(simd, self.direction);
            self.push(difference, source);
        }
        let mut best: Option<Nearest> = None;
        loop {
            let (direction, weights) = self.simplex.reduce_exactly();
            let upper = direction.length();
            if upper <= pair.rounding || self.simplex.count() == 4 {
                return Nearest { upper, ..self.nearest(weights, DVec3::ZERO, f64::NEG_INFINITY) };
            }
            let (difference, source) = pair.lowest(simd, direction);
            self.steps += 1;
            let nearest = Nearest { upper, ..self.nearest(weights, direction, direction.dot(difference)) };
            if pair.settled(nearest.lower, upper) {
                return nearest;
            }
            let closest = best.filter(|best| best.upper - best.lower < upper - nearest.lower).unwrap_or(nearest);
            if self.steps >= MAX_EXACT_STEPS {
                return closest;
            }
            best = Some(closest);
            self.push(difference, source);
        }
    }
}
