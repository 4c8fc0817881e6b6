//! Solids as exact boundary representations: checked topology, trimmed faces, the primitives, and tessellation.
//!
//! ```
//! use feeler_brep::{Pose, Solid};
//!
//! let pin = Solid::cylinder(10.0, 2.0)?;
//! assert_eq!(pin.bounding_box(Pose::IDENTITY).max.z, 10.0);
//!
//! // No triangle is farther than 0.001 from the exact faces.
//! let mesh = pin.tessellate(0.001)?;
//! assert!((mesh.volume() - 80.0 * std::f64::consts::PI).abs() < 0.001 * mesh.area());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
#[allow(missing_docs)]
mod carrier;
mod error;
mod extent;
#[allow(missing_docs)]
mod model;
mod moved;
mod primitives;
#[allow(missing_docs)]
mod raw;
mod recipes;
mod shape;
mod sketch;
mod solid;
mod tessellate;
#[allow(missing_docs)]
mod trim;

pub use error::{Entity, SolidError};
pub use feeler_contact::{DQuat, DVec3, Pose, Shape};
pub use feeler_nurbs::NurbsSurface;
pub use solid::Solid;
pub use tessellate::{Tessellation, TessellationError};

/// Plumbing for the sister crates. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::carrier::{Curve, Surface};
    pub use crate::model::Face;
    pub use crate::raw::{BuildOptions, RawEdge, RawFace, RawLoop, RawShell, RawSolid, RawUse, RawVertex, ShellKind};
    pub use crate::recipes::{describe_polyhedron, describe_revolution, polyhedron, revolution};
    pub use crate::shape::{shape_without_groups, solid_of, validate_shape};
    pub use crate::solid::{build, description, model};
    pub use crate::trim::{Cover, Place};
}
