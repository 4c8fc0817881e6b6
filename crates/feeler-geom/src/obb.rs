//! Oriented boxes.

use crate::Aabb;
use crate::curves::Line;
use crate::frame::Frame;
use glam::DVec3;

/// An oriented box, centred on the origin of its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb {
    /// At the centre, along the sides.
    pub frame: Frame,
    /// Half the length of each side.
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

    /// The distance from a point, which is 0 inside.
    #[inline]
    pub fn distance_to_point(&self, point: DVec3) -> f64 {
        (self.frame.local_point(point).abs() - self.half).max(DVec3::ZERO).length()
    }

    /// The part of `range` in which the line is within `pad` of the box along each of its axes.
    #[inline]
    pub fn clip(&self, line: &Line, pad: f64, mut range: [f64; 2]) -> Option<[f64; 2]> {
        let (origin, direction) = (self.frame.local_point(line.origin), self.frame.local_vector(line.direction));
        for axis in 0..3 {
            let half = (self.half[axis] + pad).copysign(direction[axis]);
            // Along a side the quotients are infinite, or NaN, which `max` and `min` pass over.
            let [near, far] = [-half, half].map(|side| (side - origin[axis]) / direction[axis]);
            range = [range[0].max(near), range[1].min(far)];
        }
        (range[0] <= range[1] && range[0].is_finite()).then_some(range)
    }

    /// An eighth of the surface area.
    pub fn area(&self) -> f64 {
        self.half.x * self.half.y + self.half.y * self.half.z + self.half.z * self.half.x
    }

    /// The same, given in `frame`, as seen from outside.
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { frame: frame.frame(&self.frame), half: self.half }
    }
}
