//! Ways to find the lowest difference of a pair. B is turned into A's frame once, where that is cheap, rather than
//! turning a direction there and a point back at every step.

use crate::hull::{Columns, Hull};
use crate::lanes::{Lanes, Matrix};
use crate::pair::{Pair, Source};
use fearless_simd::Simd;
use feeler_geom::DVec3;

pub(crate) trait Differences<S: Simd> {
    const MAY_CURVE: bool = false;

    /// As [`Pair::lowest`].
    fn lowest(&self, pair: &Pair<S>, direction: Lanes<S>) -> (Lanes<S>, Source<S>);
}

/// Any two cores.
pub(crate) struct General;

impl<S: Simd> Differences<S> for General {
    const MAY_CURVE: bool = true;

    #[inline(always)]
    fn lowest(&self, pair: &Pair<S>, direction: Lanes<S>) -> (Lanes<S>, Source<S>) {
        pair.lowest(direction.xyz())
    }
}

pub(crate) struct Boxes<S: Simd> {
    half_a: Lanes<S>,
    /// From B's centre to three of its faces.
    arms: Matrix<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn new(pair: &Pair<S>, half_a: DVec3, half_b: DVec3) -> Self {
        let [x, y, z] = pair.rotation.0;
        Self { half_a: Lanes::new(pair.simd, half_a), arms: Matrix([x * half_b.x, y * half_b.y, z * half_b.z]) }
    }
}

impl<S: Simd> Differences<S> for Boxes<S> {
    #[inline(always)]
    fn lowest(&self, pair: &Pair<S>, direction: Lanes<S>) -> (Lanes<S>, Source<S>) {
        let ([x, y, z], along) = (self.arms.0, self.arms.transpose_times(direction));
        let on_a = self.half_a.flipped(direction);
        let two_arms = x.flipped(along.spread(0)) + y.flipped(along.spread(1));
        let difference = pair.translation - on_a - z.flipped(along.spread(2)) - two_arms;
        (difference, Source { on_a, features: [direction.sign_bits() ^ 7, along.sign_bits()] })
    }
}

/// Any hull against a small one.
pub(crate) struct Turned<'a, const N: usize> {
    a: &'a Hull,
    /// Negated too, so that the lowest vertex is the farthest of these.
    b: Columns<N>,
}

impl<'a, const N: usize> Turned<'a, N> {
    #[inline(always)]
    pub fn new<S: Simd>(pair: &Pair<S>, a: &'a Hull, b: &Columns<N>) -> Self {
        let [x, y, z] = pair.rotation.0;
        Self { a, b: b.mapped(pair.simd, Matrix([x * -1.0, y * -1.0, z * -1.0]).plain()) }
    }
}

impl<S: Simd, const N: usize> Differences<S> for Turned<'_, N> {
    #[inline(always)]
    fn lowest(&self, pair: &Pair<S>, direction: Lanes<S>) -> (Lanes<S>, Source<S>) {
        let (simd, direction) = (pair.simd, direction.xyz());
        let (of_a, of_b) = (self.a.farthest(simd, direction), self.b.farthest(simd, direction));
        let on_a = Lanes::new(simd, self.a.polytope.vertices[of_a]);
        let difference = pair.translation - on_a - Lanes::new(simd, self.b.vertex(of_b));
        (difference, Source { on_a, features: [of_a as u32, of_b as u32] })
    }
}
