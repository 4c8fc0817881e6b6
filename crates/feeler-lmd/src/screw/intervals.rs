//! Eight intervals at once. Where a formula has no bound its radius is infinite or NaN, and no test on it passes.

use crate::enclosure::number::{Ball, Number, Radius};
use fearless_simd::{f64x8, prelude::*};
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub(super) struct Intervals<S: Simd> {
    pub mid: f64x8<S>,
    pub radius: f64x8<S>,
}

/// One bit for each lane in which `value` is above `limit`.
#[inline(always)]
pub(super) fn above<S: Simd>(value: f64x8<S>, limit: f64) -> u8 {
    value.simd_gt(limit).to_bitmask() as u8
}

impl<S: Simd> Intervals<S> {
    #[inline(always)]
    pub fn splat(simd: S, ball: Ball) -> Self {
        Self { mid: f64x8::splat(simd, ball.mid), radius: f64x8::splat(simd, ball.radius) }
    }

    #[inline(always)]
    pub fn between(low: f64x8<S>, high: f64x8<S>) -> Self {
        Self { mid: (low + high) * 0.5, radius: (high - low) * 0.5 }
    }

    #[inline(always)]
    pub fn low(self) -> f64x8<S> {
        self.mid - self.radius
    }

    #[inline(always)]
    pub fn high(self) -> f64x8<S> {
        self.mid + self.radius
    }

    /// The largest size of a member.
    #[inline(always)]
    pub fn most(self) -> f64x8<S> {
        self.mid.abs() + self.radius
    }

    /// The least size of a member, which is not positive if zero is one.
    #[inline(always)]
    pub fn least(self) -> f64x8<S> {
        self.mid.abs() - self.radius
    }

    #[inline(always)]
    pub fn grown(self, by: impl SimdInto<f64x8<S>, S>) -> Self {
        Self { mid: self.mid, radius: self.radius + by.simd_into(self.mid.simd) }
    }

    #[inline(always)]
    pub fn reciprocal(self) -> Self {
        let mid = self.mid.reciprocal();
        Self { mid, radius: self.radius * mid.abs() / self.least().positive_part() }
    }
}

impl<S: Simd> Add for Intervals<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { mid: self.mid + other.mid, radius: self.radius + other.radius }
    }
}

impl<S: Simd> Sub for Intervals<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { mid: self.mid - other.mid, radius: self.radius + other.radius }
    }
}

impl<S: Simd> Mul for Intervals<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { mid: self.mid * other.mid, radius: self.radius * other.most() + other.radius * self.mid.abs() }
    }
}

impl<S: Simd> Add<f64> for Intervals<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, term: f64) -> Self {
        Self { mid: self.mid + term, radius: self.radius }
    }
}

impl<S: Simd> Mul<f64> for Intervals<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self { mid: self.mid * factor, radius: self.radius * factor.abs() }
    }
}

impl<S: Simd> Mul<Ball> for Intervals<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Ball) -> Self {
        Self { mid: self.mid * factor.mid, radius: self.radius * factor.most() + self.mid.abs() * factor.radius }
    }
}
