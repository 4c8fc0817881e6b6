//! The checked topology and geometry of a solid. Indices refer to the lists of the [`Model`].

use crate::carrier::{Curve, Surface};
use crate::trim::Trim;
use feeler_geom::{DVec2, DVec3};

#[derive(Debug)]
pub struct Model {
    pub id: u64,
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    pub faces: Vec<Face>,
    pub shells: Vec<Shell>,
    /// What the file declares, or 0. Nothing is built on it.
    pub uncertainty: f64,
    /// Roughly the diagonal of the solid's box.
    pub size: f64,
    /// The least width of a face's border: 1e-9 of the size, or more where coordinates are large.
    pub resolution: f64,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Vertex {
    /// A vertex made at a kink has the id of its edge.
    pub id: u64,
    pub point: DVec3,
    /// How far the ends of its edges lie from it, as measured. It may be 0.
    pub tolerance: f64,
    /// The faces of which it is a vertex loop or an inner apex, so that no edge of theirs ends here.
    pub lone_in: Vec<usize>,
}

/// A smooth part of a curve. The parts of an edge that was split share its id.
#[derive(Clone, Debug)]
pub struct Edge {
    pub id: u64,
    pub curve: Curve,
    /// Increasing. A spline's lies in its domain, and a circle's starts from -π to π and is at most 2π long.
    pub range: [f64; 2],
    /// The vertex at each end of the range.
    pub vertices: [usize; 2],
    /// How far it lies off its faces, as measured. It may be 0.
    pub tolerance: f64,
    /// Two in a closed shell, of one face if the edge is a seam; one on the rim of a sheet.
    pub uses: Vec<EdgeUse>,
}

/// A face as its edge sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeUse {
    pub face: usize,
    /// The place of this use in the face's `uses`.
    pub slot: usize,
    /// Whether the face lies to the left of the edge's increasing direction, as seen from outside.
    pub face_on_left: bool,
}

/// An edge as its face sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaceUse {
    pub edge: usize,
    /// As in [`EdgeUse`].
    pub face_on_left: bool,
}

#[derive(Debug)]
pub struct Face {
    pub id: u64,
    pub surface: Surface,
    /// Whether the outward normal is against `du × dv`.
    pub reversed: bool,
    pub shell: usize,
    pub uses: Vec<FaceUse>,
    pub trim: Trim,
}

impl Face {
    /// The outward unit normal.
    pub fn normal(&self, uv: DVec2) -> DVec3 {
        let normal = self.surface.normal(uv);
        if self.reversed { -normal } else { normal }
    }
}

#[derive(Clone, Debug)]
pub struct Shell {
    pub id: u64,
    /// Whether it bounds material, with normals that point out of that. If not, it is a two-sided sheet.
    pub closed: bool,
    /// Whether it is closed round a cavity.
    pub void: bool,
}
