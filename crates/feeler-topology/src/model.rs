//! The checked topology and geometry of a solid. Indices refer to the lists of the [`Model`].

use crate::carrier::Surface;
use crate::raw::{BuildOptions, RawSolid};
use feeler_geom::{DVec2, DVec3};

pub use crate::edge::{Edge, EdgeUse, Vertex};
pub use crate::trim::{Cover, Place, Trim};

/// The parts of a solid, after every check and repair. Lists may differ from those of the description, but ids are kept.
#[derive(Debug)]
#[non_exhaustive]
pub struct Model {
    /// The id of the description.
    pub id: u64,
    /// Every vertex that an edge or a face has.
    pub vertices: Vec<Vertex>,
    /// Every edge of a face.
    pub edges: Vec<Edge>,
    /// The faces of all shells.
    pub faces: Vec<Face>,
    /// At least one.
    pub shells: Vec<Shell>,
    /// What the file declares, or 0. Nothing is built on it.
    pub uncertainty: f64,
    /// Roughly the diagonal of the solid's box.
    pub size: f64,
    /// The least width of a face's border: 1e-9 of the size, or more where coordinates are large.
    pub resolution: f64,
    /// What was repaired or left out.
    pub warnings: Vec<String>,
    /// What it was built from. Building that again gives the same model, so it is the form in which one is stored. Its
    /// splines are shared with the model.
    pub description: (RawSolid, BuildOptions),
}

/// An edge as its face sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FaceUse {
    /// The index of the edge.
    pub edge: usize,
    /// As in [`EdgeUse`].
    pub face_on_left: bool,
}

/// The part of a surface within some edges.
#[derive(Debug)]
#[non_exhaustive]
pub struct Face {
    /// The id in the description.
    pub id: u64,
    /// The carrier.
    pub surface: Surface,
    /// Whether the outward normal is against `du × dv`.
    pub reversed: bool,
    /// The index of its shell.
    pub shell: usize,
    /// Its edges. A seam is there twice, and [`Trim::loops`] puts the others in order.
    pub uses: Vec<FaceUse>,
    /// Which parameters of the surface it covers.
    pub trim: Trim,
}

impl Face {
    /// The outward unit normal.
    pub fn normal(&self, uv: DVec2) -> DVec3 {
        let normal = self.surface.normal(uv);
        if self.reversed { -normal } else { normal }
    }
}

/// A closed shell is connected: the separate parts of one in the file share its id.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shell {
    /// The id in the description.
    pub id: u64,
    /// Whether it bounds material, with normals that point out of that. If not, it is a two-sided sheet.
    pub closed: bool,
    /// Whether it is closed round a cavity.
    pub void: bool,
}
