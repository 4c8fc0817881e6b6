//! The part of its surface that a face covers.

use feeler_geom::{DVec2, DVec3};

/// Where a point of the surface lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Inside,
    Outside,
    /// Within the tolerance of an edge. A seam is no border.
    Border,
}

/// Where a rectangle of parameters lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    Inside,
    Outside,
    Partial,
}

#[derive(Debug)]
pub struct Trim {}

impl Trim {
    /// A rectangle of parameters that holds the face. Angles are unwrapped; a spline's lie in its domain.
    pub fn bounds(&self) -> [DVec2; 2] {
        unimplemented!()
    }

    /// Where `point`, which is the surface's point at `uv`, lies. Angles may be in any period.
    pub fn classify(&self, _uv: DVec2, _point: DVec3) -> Place {
        unimplemented!()
    }

    /// Where the rectangle lies. `Partial` is always allowed.
    pub fn classify_rect(&self, _low: DVec2, _high: DVec2) -> Cover {
        unimplemented!()
    }

    /// A few parameters well inside the face.
    pub fn interior_points(&self) -> &[DVec2] {
        unimplemented!()
    }

    /// The parameters on the face of the edge in `slot` of the face's uses, at the edge's parameter `t`.
    pub fn edge_uv(&self, _slot: usize, _t: f64) -> DVec2 {
        unimplemented!()
    }
}
