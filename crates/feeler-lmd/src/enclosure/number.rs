//! The kinds of number that one formula is evaluated in: plain, in SIMD lanes, and as balls that enclose it.

use fearless_simd::{f64x8, prelude::*};
use feeler_geom::{DVec3, Frame};
use std::ops::{Add, Index, IndexMut, Mul, Sub};

pub(crate) trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Add<f64, Output = Self> + Mul<f64, Output = Self>
{
    fn reciprocal(self) -> Self;
    fn square_root(self) -> Self;
}

/// A number that can be the radius of a [`Ball`].
pub(crate) trait Radius: Number {
    /// Zero where it is negative.
    fn positive_part(self) -> Self;
}

impl Number for f64 {
    #[inline(always)]
    fn reciprocal(self) -> Self {
        1.0 / self
    }

    #[inline(always)]
    fn square_root(self) -> Self {
        self.sqrt()
    }
}

impl Radius for f64 {
    #[inline(always)]
    fn positive_part(self) -> Self {
        if self > 0.0 { self } else { 0.0 }
    }
}

impl<S: Simd> Number for f64x8<S> {
    #[inline(always)]
    fn reciprocal(self) -> Self {
        Self::splat(self.simd, 1.0) / self
    }

    #[inline(always)]
    fn square_root(self) -> Self {
        self.sqrt()
    }
}

impl<S: Simd> Radius for f64x8<S> {
    #[inline(always)]
    fn positive_part(self) -> Self {
        (self + self.abs()) * 0.5
    }
}

/// The numbers within `radius` of `mid`, real or complex. Where a formula has no bound, the radius becomes infinite or
/// NaN, so every test on a ball is written to fail on NaN.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ball<R = f64> {
    pub mid: f64,
    pub radius: R,
}

impl Ball {
    /// The largest size of a member.
    #[inline(always)]
    pub fn most(self) -> f64 {
        self.mid.abs() + self.radius
    }

    /// The least size of a member, which is not positive if zero is one.
    #[inline(always)]
    pub fn least(self) -> f64 {
        self.mid.abs() - self.radius
    }

    #[inline(always)]
    pub fn ends(self) -> [f64; 2] {
        [self.mid - self.radius, self.mid + self.radius]
    }
}

impl<R: Radius> Add for Ball<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { mid: self.mid + other.mid, radius: self.radius + other.radius }
    }
}

impl<R: Radius> Sub for Ball<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { mid: self.mid - other.mid, radius: self.radius + other.radius }
    }
}

impl<R: Radius> Mul for Ball<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let radius = self.radius * (other.radius + other.mid.abs()) + other.radius * self.mid.abs();
        Self { mid: self.mid * other.mid, radius }
    }
}

impl<R: Radius> Add<f64> for Ball<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, term: f64) -> Self {
        Self { mid: self.mid + term, radius: self.radius }
    }
}

impl<R: Radius> Mul<f64> for Ball<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self { mid: self.mid * factor, radius: self.radius * factor.abs() }
    }
}

impl<R: Radius> Number for Ball<R> {
    #[inline(always)]
    fn reciprocal(self) -> Self {
        let (mid, least) = (1.0 / self.mid, (self.radius * -1.0 + self.mid.abs()).positive_part());
        Self { mid, radius: self.radius * least.reciprocal() * mid.abs() }
    }

    #[inline(always)]
    fn square_root(self) -> Self {
        let mid = self.mid.sqrt();
        Self { mid, radius: (self.radius * -1.0 + self.mid).square_root() * -1.0 + mid }
    }
}

/// A vector of any kind of number.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vector<N> {
    pub x: N,
    pub y: N,
    pub z: N,
}

impl<N: Number> Vector<N> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> N {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }

    #[inline(always)]
    pub fn times<F: Copy>(self, factor: F) -> Self
    where
        N: Mul<F, Output = N>,
    {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }

    /// This direction of `frame`, as seen from outside.
    #[inline(always)]
    pub fn turned(self, frame: &Frame) -> Self {
        let Frame { x, y, z, .. } = frame;
        Self {
            x: self.x * x.x + self.y * y.x + self.z * z.x,
            y: self.x * x.y + self.y * y.y + self.z * z.y,
            z: self.x * x.z + self.y * y.z + self.z * z.z,
        }
    }

    /// This point of `frame`, as seen from outside.
    #[inline(always)]
    pub fn placed(self, frame: &Frame) -> Self {
        let (Self { x, y, z }, origin) = (self.turned(frame), frame.origin);
        Self { x: x + origin.x, y: y + origin.y, z: z + origin.z }
    }
}

impl Vector<Ball> {
    #[inline(always)]
    pub fn new(mid: DVec3, radius: DVec3) -> Self {
        let ball = |mid, radius| Ball { mid, radius };
        Self { x: ball(mid.x, radius.x), y: ball(mid.y, radius.y), z: ball(mid.z, radius.z) }
    }

    #[inline(always)]
    pub fn mid(&self) -> DVec3 {
        DVec3::new(self.x.mid, self.y.mid, self.z.mid)
    }

    #[inline(always)]
    pub fn radius(&self) -> DVec3 {
        DVec3::new(self.x.radius, self.y.radius, self.z.radius)
    }

    /// A bound of the length of every member.
    #[inline(always)]
    pub fn longest(&self) -> f64 {
        (self.mid().abs() + self.radius()).length()
    }

    /// No member is shorter than this.
    #[inline(always)]
    pub fn shortest(&self) -> f64 {
        DVec3::new(self.x.least().positive_part(), self.y.least().positive_part(), self.z.least().positive_part())
            .length()
    }
}

/// Several quantities that go through the same linear steps together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Values<const N: usize>(pub [f64; N]);

impl<const N: usize> Values<N> {
    pub const ZERO: Self = Self([0.0; N]);

    #[inline(always)]
    pub fn abs(mut self) -> Self {
        for value in &mut self.0 {
            *value = value.abs();
        }
        self
    }
}

impl Values<4> {
    #[inline(always)]
    pub fn xyz(self) -> DVec3 {
        DVec3::from_slice(&self.0)
    }
}

impl<const N: usize> Add for Values<N> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for lane in 0..N {
            self.0[lane] += other.0[lane];
        }
        self
    }
}

impl<const N: usize> Sub for Values<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for lane in 0..N {
            self.0[lane] -= other.0[lane];
        }
        self
    }
}

impl<const N: usize> Mul<f64> for Values<N> {
    type Output = Self;

    #[inline(always)]
    fn mul(mut self, factor: f64) -> Self {
        for value in &mut self.0 {
            *value *= factor;
        }
        self
    }
}

impl<const N: usize> Index<usize> for Values<N> {
    type Output = f64;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f64 {
        &self.0[lane]
    }
}

impl<const N: usize> IndexMut<usize> for Values<N> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f64 {
        &mut self.0[lane]
    }
}
