//! The curves that carry edges and the surfaces that carry faces.

use crate::thresholds::{SAME_PARAMETER, WHOLE_PART};
use feeler_geom::{Canonical, Circle, DVec2, DVec3, Jet1, Jet2, Line};
use feeler_nurbs::{Descent, NurbsCurve, NurbsSurface};
use std::f64::consts::{FRAC_PI_4, TAU};

/// The carrier of an edge.
#[derive(Clone, Debug, PartialEq)]
pub enum Curve {
    /// Its parameter is a length.
    Line(Line),
    /// Its parameter is an angle.
    Circle(Circle),
    /// Any other curve.
    Spline(NurbsCurve),
}

impl Curve {
    /// The point at `t`.
    #[inline]
    pub fn point(&self, t: f64) -> DVec3 {
        self.jet(t).point
    }

    /// The point at `t`, with two derivatives. A spline's parameter is clamped to its domain.
    #[inline]
    pub fn jet(&self, t: f64) -> Jet1 {
        match self {
            Self::Line(line) => line.jet(t),
            Self::Circle(circle) => circle.jet(t),
            Self::Spline(spline) => spline.jet(t),
        }
    }

    /// The parameter within `range` of the point nearest to `point`. On a spline it is the nearest that is reached
    /// from `guess`, however the descent ends: every caller measures how near that is.
    pub(crate) fn nearest(&self, point: DVec3, guess: f64, range: [f64; 2]) -> f64 {
        match self {
            Self::Line(line) => line.parameter(point).clamp(range[0], range[1]),
            Self::Circle(circle) => {
                let t = circle.parameter(point);
                (t + TAU * ((guess - t) / TAU).round()).clamp(range[0], range[1])
            }
            Self::Spline(spline) => Descent::along(|t| spline.jet(t), range, point, guess).uv.x,
        }
    }

    /// Parameters that cut `range` into `least` or more simple parts: spans, or at most eighths of a circle.
    pub(crate) fn stations(&self, [start, end]: [f64; 2], least: usize) -> Vec<f64> {
        let mut coarse = vec![start];
        let mut each = least;
        match self {
            Self::Line(_) => {}
            Self::Circle(_) => each = least.max(((end - start) / FRAC_PI_4 - WHOLE_PART).ceil() as usize),
            Self::Spline(spline) => {
                let slack = SAME_PARAMETER * (end - start);
                coarse.extend(spline.breaks().iter().filter(|&&t| start + slack < t && t < end - slack));
                each = least.max(spline.degree() / 2).div_ceil(coarse.len()).max(spline.degree() / 4);
            }
        }
        coarse.push(end);
        let parts =
            coarse.windows(2).flat_map(|ends| (0..each).map(|i| lerp([ends[0], ends[1]], i as f64 / each as f64)));
        parts.chain([end]).collect()
    }
}

/// The value at a fraction of a range.
#[inline]
pub fn lerp([start, end]: [f64; 2], fraction: f64) -> f64 {
    start + (end - start) * fraction
}

/// The distance from `point` to the segment between two others.
pub(crate) fn distance_to_chord(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let chord = to - from;
    let along = (point - from).dot(chord) / chord.length_squared();
    point.distance(from + chord * if along > 0.0 { along.min(1.0) } else { 0.0 })
}

/// The carrier of a face.
#[derive(Clone, Debug, PartialEq)]
pub enum Surface {
    /// A plane, cylinder, cone, sphere or torus.
    Canonical(Canonical),
    /// Any other surface.
    Spline(NurbsSurface),
}

impl Surface {
    /// The point at `uv`.
    #[inline]
    pub fn point(&self, uv: DVec2) -> DVec3 {
        self.jet(uv).point
    }

    /// The point at `uv`, with two derivatives. A spline's parameters are clamped to its domain.
    #[inline]
    pub fn jet(&self, uv: DVec2) -> Jet2 {
        match self {
            Self::Canonical(canonical) => canonical.jet(uv),
            Self::Spline(spline) => spline.jet(uv),
        }
    }

    /// The unit normal along `du × dv`, or zero where a spline has no area.
    pub fn normal(&self, uv: DVec2) -> DVec3 {
        match self {
            Self::Canonical(canonical) => canonical.normal(uv),
            Self::Spline(spline) => spline.normal(uv).unwrap_or(DVec3::ZERO),
        }
    }
}
