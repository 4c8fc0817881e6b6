//! The model of a solid: from a description to checked topology, trimmed faces and triangles.
//!
//! Use it through `feeler-brep`, which offers what is meant for users. It is a crate of its own so that `feeler-shape`
//! can read a model and `feeler-brep` can call both. It knows nothing of shapes or queries.
//!
//! [`Model::build`] takes a [`raw::RawSolid`] through the steps in `build/`, which end with a [`model::Trim`] for each face.

mod build;
mod carrier;
mod edge;
mod error;
mod extent;
pub mod model;
mod moved;
pub mod raw;
mod recipes;
mod tessellate;
mod thresholds;
mod trim;

pub use carrier::{Curve, Surface, lerp};
pub use error::{Entity, SolidError};
pub use model::Model;
pub use tessellate::{Tessellation, TessellationError};
