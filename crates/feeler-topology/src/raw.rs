//! A solid as a file describes it, before any check. Indices refer to the lists of the [`RawSolid`].

use crate::carrier::{Curve, Surface};
use feeler_geom::DVec3;

/// One body. Vertices and edges that no face uses are left out of the result.
#[derive(Clone, Debug, Default)]
pub struct RawSolid {
    /// Any number that names it in errors and warnings, such as that of its entity in a file.
    pub id: u64,
    /// The ends of the edges.
    pub vertices: Vec<RawVertex>,
    /// Two faces that meet should use the same edge; edges that only coincide are sewn.
    pub edges: Vec<RawEdge>,
    /// At least one.
    pub shells: Vec<RawShell>,
    /// The distance that the file declares to be negligible, or 0.
    pub uncertainty: f64,
}

/// An end of edges.
#[derive(Clone, Copy, Debug)]
pub struct RawVertex {
    /// Names it in errors, warnings and contacts.
    pub id: u64,
    /// Where it is.
    pub point: DVec3,
}

/// The part of a curve between two vertices. With the same vertex twice it is the whole of a closed curve.
#[derive(Clone, Debug)]
pub struct RawEdge {
    /// Names it in errors, warnings and contacts.
    pub id: u64,
    /// The carrier.
    pub curve: Curve,
    /// The start and the end.
    pub vertices: [usize; 2],
    /// Whether the curve's parameter increases from the start to the end.
    pub same_sense: bool,
}

/// An edge as a loop runs through it.
#[derive(Clone, Copy, Debug)]
pub struct RawUse {
    /// The index of the edge.
    pub edge: usize,
    /// Whether the loop runs from the edge's start to its end.
    pub forward: bool,
}

/// One bound of a face.
#[derive(Clone, Debug)]
pub enum RawLoop {
    /// Edges in order, which should have the face on their left as seen from the side of the face's normal.
    Edges(Vec<RawUse>),
    /// The index of a vertex that is an apex or a pole.
    Vertex(usize),
}

/// A face without loops of edges is the whole of a bounded surface.
#[derive(Clone, Debug)]
pub struct RawFace {
    /// Names it in errors, warnings and contacts.
    pub id: u64,
    /// The carrier.
    pub surface: Surface,
    /// Whether the face's normal is along `du × dv`.
    pub same_sense: bool,
    /// In any order.
    pub loops: Vec<RawLoop>,
}

/// What the file says that a shell is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShellKind {
    /// It encloses material, and its faces' normals should point outwards.
    Closed,
    /// It encloses a cavity, and its faces' normals should point into that.
    Void,
    /// A two-sided sheet.
    Open,
}

/// Faces that belong together.
#[derive(Clone, Debug)]
pub struct RawShell {
    /// Names it in errors and warnings.
    pub id: u64,
    /// What it bounds.
    pub kind: ShellKind,
    /// In any order.
    pub faces: Vec<RawFace>,
}

/// How to build a solid.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuildOptions {
    /// Leaves out a face that cannot be built, with a warning. Its shell becomes a sheet.
    pub skip_bad_faces: bool,
}
