//! Two bodies in A's frame, as the set of differences `b - a` between points of their cores.
//!
//! The point of that set nearest the origin is the shortest way from A to B, and the cores overlap where the set holds
//! the origin. A direction `n` from A to B proves a distance of at least `n · (b - a)` for the lowest difference.

use crate::body::{Body, Core};
use crate::lanes::{Lanes, Matrix};
use crate::thresholds::{CURVED_ACCURACY, MIN_LENGTH, ROUND_OFF};
use fearless_simd::Simd;
use feeler_geom::{DVec3, Pose};

/// Where a difference comes from.
#[derive(Clone, Copy)]
pub(crate) struct Source<S: Simd> {
    pub on_a: Lanes<S>,
    /// The features of A and of B.
    pub features: [u32; 2],
}

pub(crate) struct Pair<'a, S: Simd> {
    pub simd: S,
    pub a: &'a Body<'a>,
    pub b: &'a Body<'a>,
    /// B's pose in A's frame.
    pub rotation: Matrix<S>,
    pub translation: Lanes<S>,
    /// A's rotation in the world.
    pub to_world: Matrix<S>,
    /// Both margins together.
    pub margin: f64,
    pub scale: f64,
    /// What the arithmetic in A's frame cannot resolve.
    pub round_off: f64,
    /// What the poses cannot resolve either: a gap or depth within this is a touch.
    pub touch: f64,
    /// How far apart the bounds may stay.
    pub accuracy: f64,
    pub curved: bool,
    /// Whether a core is curved, and the curvature of both is known.
    pub smooth: bool,
}

impl<'a, S: Simd> Pair<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, a: &'a Body<'a>, pose_a: &Pose, b: &'a Body<'a>, pose_b: &Pose) -> Self {
        let to_world = Matrix::from_rotation(simd, pose_a.rotation());
        let translation = to_world.transpose_times(Lanes::new(simd, pose_b.translation() - pose_a.translation()));
        let margin = a.margin + b.margin;
        let scale = a.reach + b.reach + largest(translation.xyz());
        let round_off = ROUND_OFF * scale + MIN_LENGTH;
        let curved = a.core.is_curved() | b.core.is_curved();
        Self {
            a,
            b,
            rotation: Matrix::between(simd, pose_a.rotation(), pose_b.rotation()),
            to_world,
            simd,
            translation,
            margin,
            scale,
            round_off,
            touch: 2.0 * round_off + ROUND_OFF * (margin + largest(pose_a.translation())),
            accuracy: if curved { CURVED_ACCURACY * scale + MIN_LENGTH } else { round_off },
            curved,
            smooth: curved & !matches!(a.core, Core::Custom(..)) & !matches!(b.core, Core::Custom(..)),
        }
    }

    /// A direction of A's frame, reversed and in B's frame.
    #[inline(always)]
    pub fn against_in_b(&self, direction: DVec3) -> DVec3 {
        self.rotation.transpose_times(Lanes::new(self.simd, direction) * -1.0).xyz()
    }

    /// A point of B's frame in A's frame.
    #[inline(always)]
    pub fn placed(&self, in_b: DVec3) -> Lanes<S> {
        self.rotation.times(in_b) + self.translation
    }

    /// The difference between two points of the cores, each in its own frame.
    #[inline(always)]
    pub fn difference(&self, on_a: DVec3, in_b: DVec3, features: [u32; 2]) -> (Lanes<S>, Source<S>) {
        let on_a = Lanes::new(self.simd, on_a);
        (self.rotation.times(in_b) + (self.translation - on_a), Source { on_a, features })
    }

    /// The difference that is lowest in a direction of any length.
    #[inline(always)]
    pub fn lowest(&self, direction: DVec3) -> (Lanes<S>, Source<S>) {
        let (on_a, feature_a) = self.a.core.support(self.simd, direction);
        let (in_b, feature_b) = self.b.core.support(self.simd, self.against_in_b(direction));
        self.difference(on_a, in_b, [feature_a, feature_b])
    }

    /// The same in plain vectors and out of line, for callers that are not pressed.
    #[inline(never)]
    pub fn probe(&self, direction: DVec3) -> (DVec3, Source<S>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (difference, source) = self.lowest(direction);
                (difference.xyz(), source)
            },
        )
    }

    /// Whether bounds on the signed distance of the cores are close enough, and leave no doubt about the state.
    #[inline(always)]
    pub fn settled(&self, lower: f64, upper: f64) -> bool {
        let (low, high) = (lower - self.margin, upper - self.margin);
        let decided = || low > self.touch || high < -self.touch || (low >= -self.touch && high <= self.touch);
        upper - lower <= 2.0 * self.round_off || (upper - lower <= self.accuracy && decided())
    }
}

/// The largest magnitude of a coordinate.
#[inline(always)]
pub(crate) fn largest(v: DVec3) -> f64 {
    let max = |a: f64, b: f64| if a > b { a } else { b };
    max(max(v.x.abs(), v.y.abs()), v.z.abs())
}
