//! A vector in the first three lanes of one register, with zero in the fourth.
//!
//! A query is a few hundred operations on vectors, so this halves its instructions. No operation is fused and sums keep
//! one order, so every instruction set gives the same bits.

use fearless_simd::{f64x4, prelude::*};
use feeler_geom::{DMat3, DQuat, DVec3};
use std::ops::{Add, Mul, Sub};

/// A vector for the instruction set `S`.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>(pub(crate) f64x4<S>);

impl<S: Simd> Lanes<S> {
    /// Loads a vector.
    #[inline(always)]
    pub fn new(simd: S, v: DVec3) -> Self {
        Self(f64x4::load_array(simd, [v.x, v.y, v.z, 0.0]))
    }

    /// The vector.
    #[inline(always)]
    pub fn xyz(self) -> DVec3 {
        let [x, y, z, _] = self.0.to_array();
        DVec3::new(x, y, z)
    }

    #[inline(always)]
    fn pick(self, [i, j, k, l]: [usize; 4]) -> Self {
        let all = self.0.to_array();
        self.with([all[i], all[j], all[k], all[l]])
    }

    #[inline(always)]
    fn with(self, values: [f64; 4]) -> Self {
        Self(f64x4::load_array(self.0.simd, values))
    }

    /// One coordinate in every lane.
    #[inline(always)]
    pub(crate) fn spread(self, axis: usize) -> Self {
        self.pick([axis; 4])
    }

    #[inline(always)]
    pub(crate) fn yzx(self) -> Self {
        self.pick([1, 2, 0, 3])
    }

    /// The cross product in the order z, x, y, which is cheaper and does as well for dotting with another such.
    #[inline(always)]
    pub(crate) fn cross_zxy(self, other: Self) -> Self {
        self * other.yzx() - self.yzx() * other
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        self.yzx() * other.yzx().yzx() - self.yzx().yzx() * other.yzx()
    }

    /// The sum of all four lanes.
    #[inline(always)]
    pub(crate) fn sum(self) -> f64 {
        let (low, high) = self.0.split();
        let [even, odd] = (low + high).to_array();
        even + odd
    }

    /// The same in every lane.
    #[inline(always)]
    pub(crate) fn spread_sum(self) -> Self {
        let pairs = self + self.pick([1, 0, 3, 2]);
        pairs + pairs.pick([2, 3, 0, 1])
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f64 {
        (self * other).sum()
    }

    /// The sums of four vectors, one in each lane: four dot products for little more than the cost of two.
    #[inline(always)]
    pub(crate) fn sums([a, b, c, d]: [Self; 4]) -> Self {
        let halves = |p: Self, q: Self| (p.0.to_array(), q.0.to_array());
        let ((a_, b_), (c_, d_)) = (halves(a, b), halves(c, d));
        let ab = a.with([a_[0], b_[0], a_[2], b_[2]]) + a.with([a_[1], b_[1], a_[3], b_[3]]);
        let cd = a.with([c_[0], d_[0], c_[2], d_[2]]) + a.with([c_[1], d_[1], c_[3], d_[3]]);
        let (ab, cd) = halves(ab, cd);
        a.with([ab[0], ab[1], cd[2], cd[3]]) + a.with([ab[2], ab[3], cd[0], cd[1]])
    }

    /// A bit for each lane that is below zero.
    #[inline(always)]
    pub(crate) fn negative(self) -> u32 {
        self.0.simd_lt(0.0).to_bitmask() as u32
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Negates the lanes in which `signs` has its sign bit set.
    #[inline(always)]
    pub(crate) fn flipped(self, signs: Self) -> Self {
        Self(f64x4::from_bits(self.0.to_bits() ^ (signs.0.to_bits() & (1 << 63))))
    }

    /// A bit for each of the three coordinates whose sign bit is set.
    #[inline(always)]
    pub(crate) fn sign_bits(self) -> u32 {
        self.0.is_sign_negative().to_bitmask() as u32 & 7
    }
}

macro_rules! lane_by_lane {
    ($($Trait:ident $method:ident),*) => {$(
        impl<S: Simd> $Trait for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul);

impl<S: Simd> Mul<f64> for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f64) -> Self {
        Self(self.0 * scale)
    }
}

/// A matrix by its columns.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<S: Simd>(pub [Lanes<S>; 3]);

impl<S: Simd> Matrix<S> {
    #[inline(always)]
    pub fn identity(simd: S) -> Self {
        Self([Lanes::new(simd, DVec3::X), Lanes::new(simd, DVec3::Y), Lanes::new(simd, DVec3::Z)])
    }

    #[inline(always)]
    pub fn from_rotation(simd: S, rotation: DQuat) -> Self {
        Self::of_quaternion(Lanes(f64x4::load_array(simd, rotation.to_array())))
    }

    /// The rotation `to` as seen from `from`.
    #[inline(always)]
    pub fn between(simd: S, from: DQuat, to: DQuat) -> Self {
        let q = Lanes(f64x4::load_array(simd, to.to_array()));
        // The product of `from`'s conjugate with q: each of its coordinates takes q in another order and signs.
        let by_x = q.pick([3, 2, 1, 0]) * (q.with([-1.0, 1.0, -1.0, 1.0]) * from.x);
        let by_y = q.pick([2, 3, 0, 1]) * (q.with([-1.0, -1.0, 1.0, 1.0]) * from.y);
        let by_z = q.pick([1, 0, 3, 2]) * (q.with([1.0, -1.0, -1.0, 1.0]) * from.z);
        Self::of_quaternion((q * from.w + by_x) + (by_y + by_z))
    }

    /// For q = (v, w) the matrix is 2 v vᵀ + 2 w (w I + v ×) - I.
    #[inline(always)]
    fn of_quaternion(q: Lanes<S>) -> Self {
        let (v, w) = (q * q.with([2.0, 2.0, 2.0, 0.0]), q.spread(3));
        let x = q.pick([3, 2, 1, 3]) * q.with([2.0, 2.0, -2.0, 0.0]) * w;
        let y = q.pick([2, 3, 0, 3]) * q.with([-2.0, 2.0, 2.0, 0.0]) * w;
        let z = q.pick([1, 0, 3, 3]) * q.with([2.0, -2.0, 2.0, 0.0]) * w;
        Self([
            v * q.spread(0) - q.with([1.0, 0.0, 0.0, 0.0]) + x,
            v * q.spread(1) - q.with([0.0, 1.0, 0.0, 0.0]) + y,
            v * q.spread(2) - q.with([0.0, 0.0, 1.0, 0.0]) + z,
        ])
    }

    #[inline(always)]
    pub fn times(&self, v: DVec3) -> Lanes<S> {
        self.0[0] * v.x + self.0[1] * v.y + self.0[2] * v.z
    }

    #[inline(always)]
    pub fn transpose_times(&self, v: Lanes<S>) -> Lanes<S> {
        Lanes::sums([self.0[0] * v, self.0[1] * v, self.0[2] * v, v.with([0.0; 4])])
    }

    #[inline(always)]
    pub fn plain(&self) -> DMat3 {
        DMat3::from_cols(self.0[0].xyz(), self.0[1].xyz(), self.0[2].xyz())
    }
}
