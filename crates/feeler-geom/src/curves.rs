//! Lines and circles. The other conics are exact rational splines.

use crate::error::{GeometryError, checked_direction, checked_point, checked_radius};
use crate::frame::Frame;
use glam::DVec3;

/// A point of a curve with its first two derivatives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jet1 {
    /// The point.
    pub point: DVec3,
    /// The first derivative.
    pub dt: DVec3,
    /// The second derivative.
    pub dtt: DVec3,
}

impl Jet1 {
    /// The jet of the osculating parabola, `step` further on.
    #[inline]
    pub fn carried(&self, step: f64) -> Self {
        let Self { point, dt, dtt } = *self;
        Self { point: point + (dt + dtt * (0.5 * step)) * step, dt: dt + dtt * step, dtt }
    }

    /// The same, given in `frame`, as seen from outside.
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { point: frame.point(self.point), dt: frame.vector(self.dt), dtt: frame.vector(self.dtt) }
    }
}

/// `origin + t direction`, with a unit direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// The point at `t = 0`.
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

impl Line {
    /// The line through `origin` along `direction`, which need not be of unit length.
    pub fn new(origin: DVec3, direction: DVec3) -> Result<Self, GeometryError> {
        Ok(Self { origin: checked_point(origin)?, direction: checked_direction(direction)? })
    }

    /// The point of the line that is nearest to `point`.
    #[inline]
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        self.point(self.parameter(point))
    }

    /// The point at `t`.
    #[inline]
    pub fn point(&self, t: f64) -> DVec3 {
        self.origin + t * self.direction
    }

    /// The point at `t`, with two derivatives.
    #[inline]
    pub fn jet(&self, t: f64) -> Jet1 {
        Jet1 { point: self.point(t), dt: self.direction, dtt: DVec3::ZERO }
    }

    /// The parameter of the nearest point.
    #[inline]
    pub fn parameter(&self, point: DVec3) -> f64 {
        (point - self.origin).dot(self.direction)
    }

    /// The same, given in `frame`, as seen from outside.
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { origin: frame.point(self.origin), direction: frame.vector(self.direction) }
    }
}

/// `origin + radius (x cos t + y sin t)` in its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    /// At the centre, with z along the axis.
    pub frame: Frame,
    /// The radius.
    pub radius: f64,
}

impl Circle {
    /// The circle of a positive radius about the frame's z axis.
    pub fn new(frame: Frame, radius: f64) -> Result<Self, GeometryError> {
        Ok(Self { frame: frame.checked()?, radius: checked_radius(radius, 0.0)? })
    }

    /// The point of the circle that is nearest to `point`. From the axis, all are equally near, and it is one of them.
    #[inline]
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        self.point(self.parameter(point))
    }

    /// The point at `t`.
    #[inline]
    pub fn point(&self, t: f64) -> DVec3 {
        self.jet(t).point
    }

    /// The point at `t`, with two derivatives.
    #[inline]
    pub fn jet(&self, t: f64) -> Jet1 {
        let (sin, cos) = t.sin_cos();
        self.jet_at(cos, sin)
    }

    /// The jet at the angle with this cosine and sine.
    #[inline(always)]
    pub fn jet_at(&self, cos: f64, sin: f64) -> Jet1 {
        let Frame { origin, x, y, .. } = self.frame;
        let (cos, sin) = (cos * self.radius, sin * self.radius);
        let spoke = x * cos + y * sin;
        Jet1 { point: origin + spoke, dt: y * cos - x * sin, dtt: -spoke }
    }

    /// The parameter of the nearest point, from -π to π.
    #[inline]
    pub fn parameter(&self, point: DVec3) -> f64 {
        let local = self.frame.local_point(point);
        local.y.atan2(local.x)
    }

    /// The same, given in `frame`, as seen from outside.
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { frame: frame.frame(&self.frame), radius: self.radius }
    }
}
