//! Why a shape cannot be converted, or a query answered.

use feeler_brep::{SolidError, TessellationError};
use feeler_contact::{QueryError, ShapeError};
use feeler_convex::ConvexError;
use feeler_geom::PoseError;
use feeler_mesh::MeshError;

/// Why a shape cannot be converted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConvertError {
    /// Feeler has nothing like it.
    #[error("{0} has no counterpart in Feeler")]
    Unsupported(&'static str),
    /// A radius is negative or not finite.
    #[error("the radius is {0}, but must be a finite number that is not negative")]
    BadRadius(f64),
    /// A point or a pose is not valid.
    #[error(transparent)]
    Pose(#[from] PoseError),
    /// A primitive's dimensions are not valid.
    #[error(transparent)]
    Solid(#[from] SolidError),
    /// The corners of a convex shape are not valid.
    #[error(transparent)]
    Convex(#[from] ConvexError),
    /// Triangles do not make a mesh.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A compound is empty.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A solid cannot be tessellated for its mass.
    #[error("cannot work out the mass: {0}")]
    Mass(#[from] TessellationError),
}

/// A query has no answer. Parry has no way to pass on why.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failure;

impl From<ConvertError> for Failure {
    fn from(_: ConvertError) -> Self {
        Self
    }
}

impl From<QueryError> for Failure {
    fn from(_: QueryError) -> Self {
        Self
    }
}

impl From<PoseError> for Failure {
    fn from(_: PoseError) -> Self {
        Self
    }
}
