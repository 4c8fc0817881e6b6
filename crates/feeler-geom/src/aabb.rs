//! Boxes along the coordinate axes.

use crate::Pose;
use glam::{DMat3, DVec3};

/// A box along the coordinate axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aabb {
    /// The lowest coordinates.
    pub min: DVec3,
    /// The highest coordinates.
    pub max: DVec3,
}

impl Aabb {
    /// The box that holds nothing: its union with another is that other.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The smallest box that holds the points, or [`Self::EMPTY`] if there are none.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(&Self { min: point, max: point }))
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with every side moved outwards by `margin`.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The middle, which is NaN for an empty box.
    #[inline]
    pub fn center(&self) -> DVec3 {
        0.5 * (self.min + self.max)
    }

    /// The lengths of the sides, which are negative for an empty box.
    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The distance between two boxes, which is 0 where they meet, and infinite if one is [`Self::EMPTY`].
    #[inline]
    pub fn distance(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length()
    }

    /// The smallest box that holds this one after the motion.
    #[inline]
    pub fn transformed(&self, pose: Pose) -> Self {
        if self.min.x > self.max.x {
            return *self;
        }
        let center = pose.transform_point(self.center());
        let half = DMat3::from_quat(pose.rotation()).abs() * (0.5 * self.size());
        Self { min: center - half, max: center + half }
    }
}
