//! The queries on one pair: they move B into A's frame, run the searches on the cores, and put the margins back.

use crate::answer::{Distance, Proximity, State};
use crate::body::Body;
use crate::depth::{Deepest, deepest};
use crate::gjk::{Cutoff, Gjk, Nearest, Seed};
use crate::lanes::Lanes;
use crate::pair::Pair;
use crate::support::SupportMap;
use crate::thresholds::{BOUND_ROUND_OFFS, RING_ACCURACY};
use fearless_simd::{Level, Simd, dispatch};
use feeler_geom::{DVec3, Pose};
use std::cell::Cell;

/// The distance between two shapes, with the nearest points. It does not allocate.
#[inline]
#[doc(alias = "GJK", alias = "closest points")]
pub fn distance(a: &impl SupportMap, pose_a: Pose, b: &impl SupportMap, pose_b: Pose) -> Distance {
    ask(a, &pose_a, b, &pose_b, |q| q.distance(None))
}

/// The same, or `None` as soon as the shapes are proven farther apart than `cutoff`. NaN cuts nothing off.
#[inline]
pub fn distance_within(
    a: &impl SupportMap,
    pose_a: Pose,
    b: &impl SupportMap,
    pose_b: Pose,
    cutoff: f64,
) -> Option<Distance> {
    ask(a, &pose_a, b, &pose_b, |q| q.distance_within(None, cutoff))
}

/// Whether two shapes are no farther apart than `cutoff`; with 0, whether they meet. It stops as soon as either answer
/// is proven, and says `true` where neither can be.
#[inline]
pub fn is_within(a: &impl SupportMap, pose_a: Pose, b: &impl SupportMap, pose_b: Pose, cutoff: f64) -> bool {
    ask(a, &pose_a, b, &pose_b, |q| q.is_within(None, cutoff))
}

/// Whether two shapes are separated, touch or overlap, with the distance or the depth, the normal and the points.
#[inline]
#[doc(alias = "EPA", alias = "signed distance")]
pub fn proximity(a: &impl SupportMap, pose_a: Pose, b: &impl SupportMap, pose_b: Pose) -> Proximity {
    ask(a, &pose_a, b, &pose_b, |q| q.proximity(None, f64::INFINITY)).expect(NO_CUTOFF)
}

/// The same for shapes that touch or overlap, and `None` as soon as they are proven separated.
#[inline]
#[doc(alias = "EPA", alias = "penetration depth", alias = "MTV")]
pub fn penetration(a: &impl SupportMap, pose_a: Pose, b: &impl SupportMap, pose_b: Pose) -> Option<Proximity> {
    ask(a, &pose_a, b, &pose_b, |q| q.proximity(None, 0.0))
}

const NO_CUTOFF: &str = "nothing is beyond an infinite cut-off";

/// The last simplex and separating axis of one pair, from which its next query starts. Each method answers as the
/// function of the same name does. A stale value, or one from other shapes, costs steps and never correctness.
///
/// ```
/// use feeler_convex::{Convex, DQuat, DVec3, Pose, WarmStart};
///
/// let cube = Convex::cuboid(DVec3::ONE)?;
/// let mut warm = WarmStart::new();
/// for frame in 0..100 {
///     let pose = Pose::new(DVec3::new(4.0, 0.3, 0.2), DQuat::from_rotation_z(0.01 * f64::from(frame)))?;
///     assert!(warm.distance(&cube, Pose::IDENTITY, &cube, pose).distance > 1.5);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct WarmStart(Seed);

impl WarmStart {
    /// One that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// See [`distance`].
    #[inline]
    pub fn distance(&mut self, a: &impl SupportMap, pose_a: Pose, b: &impl SupportMap, pose_b: Pose) -> Distance {
        ask(a, &pose_a, b, &pose_b, |q| q.distance(Some(&mut self.0)))
    }

    /// See [`distance_within`].
    #[inline]
    pub fn distance_within(
        &mut self,
        a: &impl SupportMap,
        pose_a: Pose,
        b: &impl SupportMap,
        pose_b: Pose,
        cutoff: f64,
    ) -> Option<Distance> {
        ask(a, &pose_a, b, &pose_b, |q| q.distance_within(Some(&mut self.0), cutoff))
    }

    /// See [`is_within`].
    #[inline]
    pub fn is_within(
        &mut self,
        a: &impl SupportMap,
        pose_a: Pose,
        b: &impl SupportMap,
        pose_b: Pose,
        cutoff: f64,
    ) -> bool {
        ask(a, &pose_a, b, &pose_b, |q| q.is_within(Some(&mut self.0), cutoff))
    }

    /// See [`proximity`].
    #[inline]
    pub fn proximity(&mut self, a: &impl SupportMap, pose_a: Pose, b: &impl SupportMap, pose_b: Pose) -> Proximity {
        ask(a, &pose_a, b, &pose_b, |q| q.proximity(Some(&mut self.0), f64::INFINITY)).expect(NO_CUTOFF)
    }

    /// See [`penetration`].
    #[inline]
    pub fn penetration(
        &mut self,
        a: &impl SupportMap,
        pose_a: Pose,
        b: &impl SupportMap,
        pose_b: Pose,
    ) -> Option<Proximity> {
        ask(a, &pose_a, b, &pose_b, |q| q.proximity(Some(&mut self.0), 0.0))
    }
}

/// A query with the types of its shapes erased.
struct Question<'a> {
    a: Body<'a>,
    pose_a: &'a Pose,
    b: Body<'a>,
    pose_b: &'a Pose,
    faulty: &'a Cell<bool>,
    level: Level,
}

#[inline(always)]
fn ask<T>(
    a: &impl SupportMap,
    pose_a: &Pose,
    b: &impl SupportMap,
    pose_b: &Pose,
    answer: impl FnOnce(&Question) -> T,
) -> T {
    let faulty = &Cell::new(false);
    answer(&Question { a: Body::of(a, faulty), pose_a, b: Body::of(b, faulty), pose_b, faulty, level: Level::new() })
}

impl Question<'_> {
    #[inline(always)]
    fn distance_within(&self, seed: Option<&mut Seed>, cutoff: f64) -> Option<Distance> {
        let mut answer = Distance::BLANK;
        self.measure(seed, cutoff, false, &mut answer).then_some(answer)
    }

    #[inline(always)]
    fn distance(&self, seed: Option<&mut Seed>) -> Distance {
        let mut answer = Distance::BLANK;
        self.measure(seed, f64::INFINITY, false, &mut answer);
        answer
    }

    #[inline(always)]
    fn is_within(&self, seed: Option<&mut Seed>, cutoff: f64) -> bool {
        let mut unused = Distance::BLANK;
        self.measure(seed, cutoff, true, &mut unused)
    }

    /// Whether the shapes are within the cut-off. If so it writes the answer, in place because copying it would take a
    /// twentieth of the query. With `any`, the first points found within the cut-off will do.
    fn measure(&self, seed: Option<&mut Seed>, cutoff: f64, any: bool, answer: &mut Distance) -> bool {
        dispatch!(self.level, simd => {
            let pair = Pair::new(simd, &self.a, self.pose_a, &self.b, self.pose_b);
            let mut search = Gjk::new(simd);
            let Some(nearest) = self.nearest::<_, true>(&pair, &mut search, seed, cutoff, any) else { return false };
            *answer = self.distance_answer(&pair, &nearest, search.steps);
            true
        })
    }

    fn proximity(&self, seed: Option<&mut Seed>, cutoff: f64) -> Option<Proximity> {
        dispatch!(self.level, simd => {
            let pair = Pair::new(simd, &self.a, self.pose_a, &self.b, self.pose_b);
            let mut search = Gjk::new(pair.simd);
            let nearest = self.nearest::<_, false>(&pair, &mut search, seed, cutoff, false)?;
            let inside = nearest.upper <= pair.round_off && nearest.lower < -pair.round_off;
            let deepest = if inside { Some(deepest(&pair, &mut search)) } else { None };
            Some(self.proximity_answer(&pair, &nearest, deepest, search.steps))
        })
    }

    /// One `INLINE` copy of the search, for plain distances, is all that repays its size.
    #[inline(always)]
    fn nearest<S: Simd, const INLINE: bool>(
        &self,
        pair: &Pair<S>,
        search: &mut Gjk<S>,
        seed: Option<&mut Seed>,
        cutoff: f64,
        any: bool,
    ) -> Option<Nearest> {
        if cutoff < 0.0 {
            return None;
        }
        let reach = cutoff + pair.margin;
        let limits = Cutoff { beyond: reach + pair.touch, within: if any { reach } else { 0.0 } };
        let start = seed.as_deref();
        let found = if INLINE { search.run(pair, start, limits) } else { search.call(pair, start, limits) };
        let found = match found {
            // A plane from a faulty support map proves nothing.
            None if self.faulty.get() => Some(search.run_exactly(pair)),
            found => found,
        };
        if let Some(seed) = seed {
            *seed = match &found {
                Some(nearest) => {
                    let count = nearest.weights.iter().rposition(|&weight| weight > 0.0).map_or(0, |last| last + 1);
                    Seed { axis: nearest.axis, features: nearest.features, count }
                }
                None => Seed { axis: search.direction.xyz().normalize_or_zero(), ..Seed::default() },
            };
        }
        let nearest = found?;
        if cutoff == f64::INFINITY {
            return Some(nearest);
        }
        let proven = if pair.settled(nearest.lower, nearest.upper) { nearest.upper } else { nearest.lower };
        let beyond = proven - pair.margin > if cutoff < pair.touch { pair.touch } else { cutoff };
        (!beyond || self.faulty.get()).then_some(nearest)
    }

    /// A point of both shapes, given points of the cores no farther apart than the margins.
    #[inline(always)]
    fn common_point<S: Simd>(&self, pair: &Pair<S>, nearest: &Nearest) -> DVec3 {
        nearest.on_a + nearest.offset * if pair.margin > 0.0 { self.a.margin / pair.margin } else { 0.5 }
    }

    #[inline(always)]
    fn distance_answer<S: Simd>(&self, pair: &Pair<S>, nearest: &Nearest, steps: u32) -> Distance {
        let origin = Lanes::new(pair.simd, self.pose_a.translation());
        let gap = nearest.upper - pair.margin;
        let (apart, sound) = (gap > pair.touch, !self.faulty.get());
        let (on_a, on_b) = if apart {
            (nearest.on_a + nearest.axis * self.a.margin, nearest.on_a + nearest.offset - nearest.axis * self.b.margin)
        } else {
            let common = self.common_point(pair, nearest);
            (common, common)
        };
        let lower = nearest.lower - pair.margin;
        let proven = apart & sound & (lower > 0.0);
        Distance {
            distance: if apart { gap } else { 0.0 },
            lower_bound: if !proven {
                0.0
            } else if lower < gap {
                lower
            } else {
                gap
            },
            point_a: (pair.to_world.times(on_a) + origin).xyz(),
            point_b: (pair.to_world.times(on_b) + origin).xyz(),
            axis: proven.then_some(pair.to_world.times(nearest.axis).xyz()),
            complete: sound & (!apart | (nearest.upper - nearest.lower <= pair.accuracy + pair.round_off)),
            steps,
            indices: [self.a.core.indices(nearest.features[0]), self.b.core.indices(nearest.features[1])],
            weights: nearest.weights,
        }
    }

    #[inline(always)]
    fn proximity_answer<S: Simd>(
        &self,
        pair: &Pair<S>,
        nearest: &Nearest,
        deepest: Option<Deepest>,
        steps: u32,
    ) -> Proximity {
        // Bounds on the signed distance of the cores, and the points between which it is measured.
        let (normal, low, high, (on_a, offset)) = match deepest {
            Some(found) => {
                (found.normal, -found.upper, -found.lower, found.witness.unwrap_or((nearest.on_a, nearest.offset)))
            }
            None => (nearest.axis, nearest.lower, nearest.upper, (nearest.on_a, nearest.offset)),
        };
        let slack = if pair.curved && deepest.is_some() { RING_ACCURACY * pair.scale } else { pair.accuracy };
        let sound = !self.faulty.get();
        let complete = sound && high - low <= slack + BOUND_ROUND_OFFS * pair.round_off;
        let (low, high) = (low - pair.margin, high - pair.margin);
        let (state, distance, depth, lower_bound) = if high > pair.touch {
            (State::Separated, high, 0.0, low.max(0.0).min(high))
        } else if low < -pair.touch {
            (State::Overlapping, 0.0, -low, (-high).max(0.0).min(-low))
        } else {
            (State::Touching, 0.0, 0.0, 0.0)
        };
        let origin = Lanes::new(pair.simd, self.pose_a.translation());
        Proximity {
            state,
            distance,
            depth,
            point_a: (pair.to_world.times(on_a + normal * self.a.margin) + origin).xyz(),
            point_b: (pair.to_world.times(on_a + offset - normal * self.b.margin) + origin).xyz(),
            normal: pair.to_world.times(normal).xyz(),
            common_point: (state != State::Separated)
                .then(|| (pair.to_world.times(self.common_point(pair, nearest)) + origin).xyz()),
            lower_bound: if sound { lower_bound } else { 0.0 },
            complete,
            steps,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Convex;
    use feeler_geom::Rng;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let mut rng = Rng::new(3);
        let mut hull = |count| Convex::hull(&(0..count).map(|_| rng.direction()).collect::<Vec<_>>());
        let size = DVec3::new(0.4, 0.7, 0.9);
        let others =
            [Convex::cuboid(size), Convex::ellipsoid(size), Convex::cylinder(0.5, 0.6), Convex::cone(0.7, 0.5)];
        let shapes: Vec<_> = [7, 13, 30, 200].map(&mut hull).into_iter().chain(others).map(Result::unwrap).collect();
        for _ in 0..1000 {
            let (a, b) = (&shapes[rng.below(8)], &shapes[rng.below(8)]);
            let (pose_a, pose_b) = (rng.pose(1.0), rng.pose(1.0));
            ask(a, &pose_a, b, &pose_b, |best| {
                let plain = Question { level: Level::baseline(), ..*best };
                assert_eq!(plain.distance(None), best.distance(None));
                assert_eq!(plain.proximity(None, f64::INFINITY), best.proximity(None, f64::INFINITY));
            });
        }
    }
}
