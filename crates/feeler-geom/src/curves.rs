//! Lines and circles. The other conics are exact rational splines.

use crate::frame::Frame;
use glam::DVec3;

/// A point of a curve with its first two derivatives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jet1 {
    pub point: DVec3,
    pub dt: DVec3,
    pub dtt: DVec3,
}

impl Jet1 {
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { point: frame.point(self.point), dt: frame.vector(self.dt), dtt: frame.vector(self.dtt) }
    }
}

/// `origin + t direction`, with a unit direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Line {
    #[inline]
    pub fn point(&self, t: f64) -> DVec3 {
        self.origin + t * self.direction
    }

    #[inline]
    pub fn jet(&self, t: f64) -> Jet1 {
        Jet1 { point: self.point(t), dt: self.direction, dtt: DVec3::ZERO }
    }

    /// The parameter of the nearest point.
    #[inline]
    pub fn parameter(&self, point: DVec3) -> f64 {
        (point - self.origin).dot(self.direction)
    }

    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { origin: frame.point(self.origin), direction: frame.vector(self.direction) }
    }
}

/// `origin + radius (x cos t + y sin t)` in its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub frame: Frame,
    pub radius: f64,
}

impl Circle {
    #[inline]
    pub fn point(&self, t: f64) -> DVec3 {
        self.jet(t).point
    }

    #[inline]
    pub fn jet(&self, t: f64) -> Jet1 {
        let (sin, cos) = t.sin_cos();
        self.jet_at(cos, sin)
    }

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

    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { frame: frame.frame(&self.frame), radius: self.radius }
    }
}
