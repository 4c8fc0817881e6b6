//! The curves that carry edges and the surfaces that carry faces.

use feeler_geom::internal::{Canonical, Circle, Jet1, Jet2, Line};
use feeler_geom::{DVec2, DVec3};
use feeler_nurbs::internal::{CurveSpans, SurfacePatches};
use feeler_nurbs::{NurbsCurve, NurbsSurface};

/// The carrier of an edge.
#[derive(Clone, Debug, PartialEq)]
pub enum Curve {
    Line(Line),
    Circle(Circle),
    Spline(NurbsCurve),
}

impl Curve {
    #[inline]
    pub fn point(&self, t: f64) -> DVec3 {
        self.jet(t).point
    }

    #[inline]
    pub fn jet(&self, t: f64) -> Jet1 {
        match self {
            Self::Line(line) => line.jet(t),
            Self::Circle(circle) => circle.jet(t),
            Self::Spline(spline) => spline.jet(t),
        }
    }
}

/// The carrier of a face.
#[derive(Clone, Debug, PartialEq)]
pub enum Surface {
    Canonical(Canonical),
    Spline(NurbsSurface),
}

impl Surface {
    #[inline]
    pub fn point(&self, uv: DVec2) -> DVec3 {
        self.jet(uv).point
    }

    /// A spline's parameters are clamped to its domain.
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
