//! Eight or sixteen vectors at a time, in `f32`, laid out by coordinate.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;
use std::ops::{Add, Mul, Sub};

/// Eight numbers in memory.
pub(crate) type Row = [f32; 8];
/// Eight vectors in memory.
pub(crate) type Rows = [Row; 3];

/// Keeps divisions and square roots away from zero, far below any length that counts in units near 1.
pub(crate) const TINY: f32 = 1e-30;

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, row: &Row) -> f32x8<S> {
    f32x8::load_array_ref(simd, row)
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

#[inline(always)]
pub(crate) fn lane<const N: usize>(rows: &[[f32; N]; 3], lane: usize) -> Vec3 {
    Vec3::new(rows[0][lane], rows[1][lane], rows[2][lane])
}

#[inline(always)]
pub(crate) fn set_lane<const N: usize>(rows: &mut [[f32; N]; 3], lane: usize, value: Vec3) {
    (rows[0][lane], rows[1][lane], rows[2][lane]) = (value.x, value.y, value.z);
}

/// The indices of the set bits among the lowest eight, lowest first.
#[inline(always)]
pub(crate) fn bits(mask: u32) -> impl Iterator<Item = usize> {
    bits_below::<8>(mask)
}

/// The same for another power of two. Knowing the range of an index spares the checks of its use.
#[inline(always)]
pub(crate) fn bits_below<const N: usize>(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then(|| mask.trailing_zeros() as usize % N);
        mask &= mask.wrapping_sub(1);
        index
    })
}

/// Eight vectors in registers.
pub(crate) type Wide<S> = Vectors<f32x8<S>>;

/// A register of `f32`.
pub(crate) trait Lanes<S: Simd>: SimdFloat<S, Element = f32> {}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Lanes<S> for V {}

/// As many vectors as `V` has lanes.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<V> {
    pub x: V,
    pub y: V,
    pub z: V,
}

impl<V: Copy> Vectors<V> {
    #[inline(always)]
    pub fn load<S: Simd>(simd: S, rows: &[V::Array; 3]) -> Self
    where
        V: Lanes<S>,
    {
        Self {
            x: V::load_array_ref(simd, &rows[0]),
            y: V::load_array_ref(simd, &rows[1]),
            z: V::load_array_ref(simd, &rows[2]),
        }
    }

    #[inline(always)]
    pub fn load_three<S: Simd>(simd: S, rows: &[[V::Array; 3]; 3]) -> [Self; 3]
    where
        V: Lanes<S>,
    {
        [Self::load(simd, &rows[0]), Self::load(simd, &rows[1]), Self::load(simd, &rows[2])]
    }

    #[inline(always)]
    pub fn splat<S: Simd>(simd: S, vector: Vec3) -> Self
    where
        V: Lanes<S>,
    {
        Self { x: V::splat(simd, vector.x), y: V::splat(simd, vector.y), z: V::splat(simd, vector.z) }
    }

    #[inline(always)]
    pub fn splat_three<S: Simd>(simd: S, vectors: &[Vec3; 3]) -> [Self; 3]
    where
        V: Lanes<S>,
    {
        [Self::splat(simd, vectors[0]), Self::splat(simd, vectors[1]), Self::splat(simd, vectors[2])]
    }

    #[inline(always)]
    pub fn rows<S: Simd>(self) -> [V::Array; 3]
    where
        V: Lanes<S>,
    {
        [self.x.to_array(), self.y.to_array(), self.z.to_array()]
    }

    #[inline(always)]
    pub fn dot<S: Simd>(self, other: Self) -> V
    where
        V: Lanes<S>,
    {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross<S: Simd>(self, other: Self) -> Self
    where
        V: Lanes<S>,
    {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    /// Never zero, so that it can be divided by.
    #[inline(always)]
    pub fn length<S: Simd>(self) -> V
    where
        V: Lanes<S>,
    {
        (self.dot(self) + TINY).sqrt()
    }

    #[inline(always)]
    pub fn normalized<S: Simd>(self) -> Self
    where
        V: Lanes<S>,
    {
        self * self.length().recip()
    }

    #[inline(always)]
    pub fn abs<S: Simd>(self) -> Self
    where
        V: Lanes<S>,
    {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline(always)]
    pub fn min<S: Simd>(self, other: Self) -> Self
    where
        V: Lanes<S>,
    {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[inline(always)]
    pub fn max<S: Simd>(self, other: Self) -> Self
    where
        V: Lanes<S>,
    {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    #[inline(always)]
    pub fn positive_part<S: Simd>(self) -> Self
    where
        V: Lanes<S>,
    {
        Self { x: self.x.max(0.0), y: self.y.max(0.0), z: self.z.max(0.0) }
    }

    /// The nearest point of the box from `-half` to `half`.
    #[inline(always)]
    pub fn clamped<S: Simd>(self, half: Self) -> Self
    where
        V: Lanes<S>,
    {
        self.min(half).max(Self { x: -half.x, y: -half.y, z: -half.z })
    }

    /// `self + direction * amount`.
    #[inline(always)]
    pub fn along<S: Simd>(self, direction: Self, amount: V) -> Self
    where
        V: Lanes<S>,
    {
        Self {
            x: direction.x.mul_add(amount, self.x),
            y: direction.y.mul_add(amount, self.y),
            z: direction.z.mul_add(amount, self.z),
        }
    }

    /// The dot products with three axes.
    #[inline(always)]
    pub fn onto<S: Simd>(self, axes: &[Self; 3]) -> Self
    where
        V: Lanes<S>,
    {
        Self { x: self.dot(axes[0]), y: self.dot(axes[1]), z: self.dot(axes[2]) }
    }

    /// `origin` plus the axes, weighted by the coordinates.
    #[inline(always)]
    pub fn placed<S: Simd>(self, origin: Self, axes: &[Self; 3]) -> Self
    where
        V: Lanes<S>,
    {
        origin.along(axes[0], self.x).along(axes[1], self.y).along(axes[2], self.z)
    }

    #[inline(always)]
    pub fn choose<S: Simd>(mask: V::Mask, yes: Self, no: Self) -> Self
    where
        V: Lanes<S>,
    {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y), z: mask.select(yes.z, no.z) }
    }

    #[inline(always)]
    pub fn sum<S: Simd>(self) -> Vec3
    where
        V: Lanes<S>,
    {
        Vec3::new(self.x.reduce_sum(), self.y.reduce_sum(), self.z.reduce_sum())
    }

    #[inline(always)]
    pub fn lowest<S: Simd>(self) -> Vec3
    where
        V: Lanes<S>,
    {
        Vec3::new(self.x.reduce_min(), self.y.reduce_min(), self.z.reduce_min())
    }

    #[inline(always)]
    pub fn highest<S: Simd>(self) -> Vec3
    where
        V: Lanes<S>,
    {
        Vec3::new(self.x.reduce_max(), self.y.reduce_max(), self.z.reduce_max())
    }
}

impl<V: Add<Output = V>> Add for Vectors<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<V: Sub<Output = V>> Sub for Vectors<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<V: Copy + Mul<Output = V>> Mul<V> for Vectors<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: V) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

/// The sine of an angle between 0 and π.
#[inline(always)]
pub(crate) fn sine<S: Simd>(cosine: f32x8<S>) -> f32x8<S> {
    (-cosine).mul_add(cosine, 1.0).max(0.0).sqrt()
}

/// The least and the greatest dot product of a direction with the corners of each triangle.
#[inline(always)]
pub(crate) fn span<S: Simd>(corners: &[Wide<S>; 3], direction: Wide<S>) -> (f32x8<S>, f32x8<S>) {
    let Wide { x, y, z } = direction.onto(corners);
    (x.min(y).min(z), x.max(y).max(z))
}

/// Eight triangles, prepared for estimates of nearest points.
pub(crate) struct Triangles<S: Simd> {
    pub corners: [Wide<S>; 3],
    pub normal: Wide<S>,
    sides: [Wide<S>; 3],
    inverse_length_sq: [f32x8<S>; 3],
}

impl<S: Simd> Triangles<S> {
    /// `normal` is of unit length, or shorter where the triangle has no area.
    #[inline(always)]
    pub fn new(corners: [Wide<S>; 3], normal: Wide<S>) -> Self {
        let sides = [corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]];
        let inverse_length_sq = [
            (sides[0].dot(sides[0]) + TINY).approximate_recip(),
            (sides[1].dot(sides[1]) + TINY).approximate_recip(),
            (sides[2].dot(sides[2]) + TINY).approximate_recip(),
        ];
        Self { corners, normal, sides, inverse_length_sq }
    }

    /// Roughly the way from the nearest point of each triangle to `point`. It only ever serves as a direction to
    /// separate along, so its errors cost time and never an answer.
    #[inline(always)]
    pub fn offset(&self, point: Wide<S>) -> Wide<S> {
        let (first, turn_0) = self.offset_from_side(0, point);
        let (second, turn_1) = self.offset_from_side(1, point);
        let (third, turn_2) = self.offset_from_side(2, point);
        let (first_sq, second_sq) = (first.dot(first), second.dot(second));
        let best = Wide::choose(first_sq.simd_lt(second_sq), first, second);
        let best = Wide::choose(first_sq.min(second_sq).simd_lt(third.dot(third)), best, third);
        Wide::choose(turn_0.min(turn_1).min(turn_2).simd_gt(0.0), self.normal * self.normal.dot(best), best)
    }

    #[inline(always)]
    fn offset_from_side(&self, side: usize, point: Wide<S>) -> (Wide<S>, f32x8<S>) {
        let (from_corner, along) = (point - self.corners[side], self.sides[side]);
        let share = (from_corner.dot(along) * self.inverse_length_sq[side]).max(0.0).min(1.0);
        (from_corner.along(along, -share), self.normal.cross(along).dot(from_corner))
    }
}
