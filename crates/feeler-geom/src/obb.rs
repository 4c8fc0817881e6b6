//! Oriented boxes.

use crate::Aabb;
use crate::frame::Frame;
use glam::DVec3;

/// A box centred on the origin of its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb {
    pub frame: Frame,
    pub half: DVec3,
}

impl Obb {
    /// The smallest box along the axes of `axes` that holds the points.
    #[inline]
    pub fn along(axes: &Frame, points: impl IntoIterator<Item = DVec3>) -> Self {
        Self::from_local(axes, &Aabb::from_points(points.into_iter().map(|point| axes.local_point(point))))
    }

    /// The box that `local` is in the coordinates of `axes`.
    #[inline]
    pub fn from_local(axes: &Frame, local: &Aabb) -> Self {
        Self { frame: Frame { origin: axes.point(local.center()), ..*axes }, half: 0.5 * local.size() }
    }

    /// How far the box reaches from its centre along a unit direction.
    #[inline]
    pub fn reach(&self, direction: DVec3) -> f64 {
        self.frame.local_vector(direction).abs().dot(self.half)
    }

    /// The box around this one in the coordinates of `axes`.
    #[inline]
    pub fn seen_from(&self, axes: &Frame) -> Aabb {
        let center = axes.local_point(self.frame.origin);
        let half = DVec3::new(self.reach(axes.x), self.reach(axes.y), self.reach(axes.z));
        Aabb { min: center - half, max: center + half }
    }

    #[inline]
    pub fn distance_to_point(&self, point: DVec3) -> f64 {
        (self.frame.local_point(point).abs() - self.half).max(DVec3::ZERO).length()
    }

    /// An eighth of the surface area.
    pub fn area(&self) -> f64 {
        self.half.x * self.half.y + self.half.y * self.half.z + self.half.z * self.half.x
    }

    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { frame: frame.frame(&self.frame), half: self.half }
    }
}
