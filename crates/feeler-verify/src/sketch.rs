//! A body as it is told to the verifier: plain lists of geometry, in the body's own frame.

use feeler_convex::Convex;
use feeler_geom::{Canonical, Circle, DVec2, DVec3, Jet2};
use feeler_nurbs::{NurbsCurve, NurbsSurface};

/// The body is its core, and all within `radius` of that. The core is all that is listed, and what that encloses.
#[derive(Default)]
pub struct Sketch {
    /// They may be degenerate, down to a point.
    pub triangles: Vec<Triangle>,
    /// A filled convex shape, without its margin.
    pub convex: Option<Convex>,
    /// The borders of the faces, and curves on their own.
    pub edges: Vec<Edge>,
    /// Trimmed surfaces.
    pub faces: Vec<Face>,
    /// At least one point of each connected part of what is listed.
    pub seeds: Vec<DVec3>,
    /// The radius of a cable, or the margin of a convex shape.
    pub radius: f64,
    /// The most by which any place of the body is uncertain.
    pub tolerance: f64,
}

/// A flat facet.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// Anticlockwise as seen from outside, if it bounds material.
    pub corners: [DVec3; 3],
    /// Whether it is a part of a closed shell.
    pub bounds_material: bool,
}

/// A bounded curve.
#[derive(Clone, Debug)]
pub enum Curve {
    /// Its ends.
    Segment([DVec3; 2]),
    /// Its Bézier points.
    Cubic([DVec3; 4]),
    /// A circle over a range of angles.
    Arc(Circle, [f64; 2]),
    /// A spline over a range of parameters.
    Spline(NurbsCurve, [f64; 2]),
}

/// A curve of the body.
#[derive(Clone, Debug)]
pub struct Edge {
    /// Where it runs.
    pub curve: Curve,
    /// How far the border of a face may be from this edge, which stands for it.
    pub reach: f64,
    /// Whether it lies on a face to rounding, and so needs no search of its own.
    pub covered: bool,
}

/// The carrier of a face.
#[derive(Clone, Debug)]
pub enum Surface {
    /// A plane, cylinder, cone, sphere or torus.
    Canonical(Canonical),
    /// Any other.
    Spline(NurbsSurface),
}

impl Surface {
    pub(crate) fn jet(&self, uv: DVec2) -> Jet2 {
        match self {
            Self::Canonical(canonical) => canonical.jet(uv),
            Self::Spline(spline) => spline.jet(uv),
        }
    }
}

/// Whether the point of a surface at some parameters is in a face. On the border there is no answer.
type Trim = dyn Fn(DVec2, DVec3) -> Option<bool> + Send + Sync;

/// A part of a surface.
pub struct Face {
    /// What carries it.
    pub surface: Surface,
    /// A rectangle of parameters that holds it.
    pub bounds: [DVec2; 2],
    /// The indices of the edges that make up its border.
    pub edges: Vec<usize>,
    /// 1 if `du × dv` points out of material, -1 if it points in, and 0 for a sheet.
    pub outward: i32,
    /// Which points it holds.
    pub trim: Box<Trim>,
}
