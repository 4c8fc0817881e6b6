//! Solids as exact boundary representations.

mod build;
#[allow(missing_docs)]
mod carrier;
mod error;
mod extent;
#[allow(missing_docs)]
mod model;
mod primitives;
#[allow(missing_docs)]
mod raw;
mod recipes;
mod shape;
mod solid;
#[allow(missing_docs)]
mod trim;

pub use error::{Entity, SolidError};
pub use solid::Solid;

/// Plumbing for the sister crates. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::carrier::{Curve, Surface};
    pub use crate::model::{Edge, EdgeUse, Face, FaceUse, Model, Shell, Vertex};
    pub use crate::raw::{BuildOptions, RawEdge, RawFace, RawLoop, RawShell, RawSolid, RawUse, RawVertex, ShellKind};
    pub use crate::recipes::{describe_polyhedron, describe_revolution, polyhedron, revolution};
    pub use crate::solid::{build, model};
    pub use crate::trim::{Cover, Place, Trim};
}
