//! What can go wrong.

use crate::BodyId;
use crate::thresholds::bodies::MAX_LENGTH;
use feeler_contact::QueryError;
use feeler_geom::PoseError;
use feeler_mesh::MeshError;

/// Why a call on a [`Scene`](crate::Scene) failed. A call that is refused leaves the scene as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The handle is stale.
    #[error("{0} is not in this scene: it was removed, or belongs to another")]
    NoSuchBody(BodyId),
    /// Vertices were given for a body that has none.
    #[error("{0} is not a single mesh, so it has no vertices to move")]
    NotAMesh(BodyId),
    /// The query asks for no contacts.
    #[error("a scene needs a query with a cut-off, from Query::within")]
    NoCutoff,
    /// Numbers do not make a pose or a point.
    #[error(transparent)]
    Pose(#[from] PoseError),
    /// A mesh refused its new vertices.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// An option is out of its range, or a search for the nearest body ran out of its budget.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// The search of some pairs ran out of the query's budget. After a step, [`Scene::incomplete`] lists them, and
    /// all other pairs have their contacts.
    ///
    /// [`Scene::incomplete`]: crate::Scene::incomplete
    #[error("the search ran out of its budget on {count} pairs, the first of them {} and {}", first[0], first[1])]
    #[non_exhaustive]
    Incomplete {
        /// The first such pair.
        first: [BodyId; 2],
        /// How many there are.
        count: usize,
    },
}

/// Checks a number that may be zero.
pub(crate) fn check_size(option: &'static str, value: f64) -> Result<(), QueryError> {
    let expected = "a finite number that is not negative";
    if (0.0..MAX_LENGTH).contains(&value) { Ok(()) } else { Err(QueryError::BadOption { option, value, expected }) }
}
