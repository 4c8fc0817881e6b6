//! Intervals of numbers and of vectors, as a middle and a radius.

use feeler_geom::DVec3;
use std::ops::{Add, Mul};

/// An interval of numbers. Its arithmetic is not rounded outwards: the bounds that use it add their own round-off.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interval {
    /// The middle.
    pub mid: f64,
    /// Half the width.
    pub radius: f64,
}

impl Interval {
    /// The interval with these ends.
    #[inline(always)]
    pub fn between(low: f64, high: f64) -> Self {
        Self { mid: 0.5 * (low + high), radius: 0.5 * (high - low) }
    }

    /// The least interval that holds the values, of which there is at least one.
    #[inline]
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = values.into_iter().fold((f64::MAX, f64::MIN), |(low, high), value| {
            (if value < low { value } else { low }, if value > high { value } else { high })
        });
        Self::between(low, high)
    }

    /// The lower end.
    #[inline(always)]
    pub fn low(self) -> f64 {
        self.mid - self.radius
    }

    /// The upper end.
    #[inline(always)]
    pub fn high(self) -> f64 {
        self.mid + self.radius
    }

    /// The largest absolute value.
    #[inline(always)]
    pub fn most(self) -> f64 {
        self.mid.abs() + self.radius
    }

    /// The least absolute value, which is not positive if zero is in it.
    #[inline(always)]
    pub fn least(self) -> f64 {
        self.mid.abs() - self.radius
    }
}

impl Add for Interval {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { mid: self.mid + other.mid, radius: self.radius + other.radius }
    }
}

impl Mul<f64> for Interval {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self { mid: self.mid * factor, radius: self.radius * factor.abs() }
    }
}

/// A box of vectors.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vectors {
    /// The middle.
    pub mid: DVec3,
    /// Half the length of each side.
    pub radius: DVec3,
}

impl Vectors {
    /// The box with these corners.
    #[inline(always)]
    pub fn between(low: DVec3, high: DVec3) -> Self {
        Self { mid: 0.5 * (low + high), radius: 0.5 * (high - low) }
    }

    /// The largest absolute value of each coordinate.
    #[inline(always)]
    pub fn most(&self) -> DVec3 {
        self.mid.abs() + self.radius
    }

    /// Holds the dot product of any two vectors, one from each.
    #[inline(always)]
    pub fn dot(&self, other: &Self) -> Interval {
        Interval {
            mid: self.mid.dot(other.mid),
            radius: (self.mid.abs() * other.radius + self.radius * other.most()).element_sum(),
        }
    }

    /// Holds the squared length of each vector.
    #[inline]
    pub fn length_squared(&self) -> Interval {
        let least = (self.mid.abs() - self.radius).max(DVec3::ZERO);
        Interval::between(least.length_squared(), self.most().length_squared())
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let low = (self.mid - self.radius).min(other.mid - other.radius);
        Self::between(low, (self.mid + self.radius).max(other.mid + other.radius))
    }

    /// Holds each vector times any number of the interval.
    #[inline]
    pub fn times(&self, factor: Interval) -> Self {
        Self { mid: self.mid * factor.mid, radius: self.mid.abs() * factor.radius + self.radius * factor.most() }
    }

    /// Holds each vector less any of the other box.
    #[inline]
    pub fn minus(&self, other: Self) -> Self {
        Self { mid: self.mid - other.mid, radius: self.radius + other.radius }
    }

    /// The box with every side moved outwards.
    #[inline]
    pub fn grown(&self, by: f64) -> Self {
        Self { mid: self.mid, radius: self.radius + by }
    }
}
