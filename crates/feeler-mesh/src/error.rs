//! Why numbers do not make a mesh.

use crate::thresholds::{MAX_COORDINATE, MAX_CORNERS, MAX_TRIANGLES, MIN_SIZE};

/// Why a mesh cannot be built or changed. A mesh that refuses a change stays as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// There is no triangle.
    #[error("the mesh has no triangles")]
    Empty,
    /// There are more than 100 million triangles, or three times as many vertices.
    #[error("the mesh has more than {MAX_TRIANGLES} triangles, or three times as many vertices")]
    TooLarge,
    /// The whole mesh is smaller than 1e-30, but is not a point.
    #[error("the whole mesh is smaller than {MIN_SIZE:e}")]
    TooSmall,
    /// A coordinate is NaN, infinite or beyond 1e30.
    #[error("vertex {vertex} has a coordinate that is not a finite number within {MAX_COORDINATE:e}")]
    BadVertex {
        /// The index of the vertex.
        vertex: usize,
    },
    /// A facet names a vertex that does not exist.
    #[error("facet {facet} uses vertex {vertex}, but there are only {count} vertices")]
    BadIndex {
        /// The index of the facet.
        facet: usize,
        /// The vertex that it names.
        vertex: usize,
        /// How many vertices there are.
        count: usize,
    },
    /// A polygon has fewer than 3 corners, or more than 20,000.
    #[error("facet {facet} has {corners} corners, but a facet needs from 3 to {MAX_CORNERS}")]
    BadPolygon {
        /// The index of the facet.
        facet: usize,
        /// How many corners it has.
        corners: usize,
    },
    /// A change names a vertex or a triangle that does not exist.
    #[error("there is no {what} {index}: the mesh has {count}")]
    NoSuchElement {
        /// `"vertex"` or `"triangle"`.
        what: &'static str,
        /// The index that was given.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// New positions were given for another number of vertices.
    #[error("{found} positions were given for {expected} vertices")]
    VertexCount {
        /// How many vertices there are.
        expected: usize,
        /// How many positions were given.
        found: usize,
    },
    /// The tolerance is negative or not finite.
    #[error("the tolerance is {0}, but it must be finite and not negative")]
    BadTolerance(f64),
    /// A scale factor is zero or not finite.
    #[error("a scale factor is {0}, but it must be finite and not zero")]
    BadScale(f64),
    /// A point given to a query is NaN, infinite or beyond 1e100.
    #[error("the point is not finite, or is beyond 1e100")]
    BadPoint,
    /// A distance given to a query is negative or NaN.
    #[error("the distance is {0}, but it must not be negative or NaN")]
    BadDistance(f64),
    /// A shape was not made from one mesh.
    #[error("the shape is not a mesh")]
    NotAMesh,
    /// A query has a bad option, or ran out of its budget.
    #[error(transparent)]
    Query(#[from] feeler_contact::QueryError),
}
