//! Triangle meshes: topology, point queries, deformation, self-collision and interpenetration.
//!
//! `Shape::from(mesh)` makes a [`Mesh`] ready for the distances, contacts and trackers of [`feeler_contact`].
//!
//! ```
//! use feeler_mesh::{DVec3, Mesh};
//!
//! let corners = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
//! let mut mesh = Mesh::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
//! assert!(mesh.is_closed() && mesh.contains(DVec3::splat(0.1)));
//! assert_eq!(mesh.project(DVec3::new(0.0, 0.0, 3.0))?.distance, 2.0);
//!
//! mesh.move_vertices(&[(3, DVec3::new(0.0, 0.0, 2.0))])?;
//! assert_eq!(mesh.project(DVec3::new(0.0, 0.0, 3.0))?.distance, 1.0);
//! # Ok::<(), feeler_mesh::MeshError>(())
//! ```

mod around;
mod beams;
mod build;
mod crossing;
mod deform;
mod description;
mod error;
mod exact;
mod folds;
mod inside;
mod interpenetration;
mod lanes;

mod mesh;
mod nearest;
mod pair;
mod parts;
mod shape;
mod thresholds;
mod topology;
mod tree;
mod validate;
mod variants;

pub use build::{MeshBuilder, Precision, share_vertices};
pub use crossing::SelfCrossings;
pub use description::Description;
pub use error::MeshError;
pub use feeler_contact::{Contact, DQuat, DVec3, Pose, Query, Shape, Tracker};
pub use interpenetration::{Contour, Interpenetration};
pub use mesh::{Closure, Mesh, NearPair, Projection};
pub use pair::{near_list, self_contacts, self_tracker};
pub use parts::MeshPart;
pub use variants::VariantSet;

/// Plumbing for the sister crates and the tests. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    use crate::Mesh;
    pub use crate::around::{TriangleFoot, feet_within, foot_on};
    pub use crate::description::Description;
    pub use crate::pair::listed::{ListSearch, NearList, Outlook};
    pub use crate::shape::thinned::{build_hierarchy, is_crossed, thinned};
    pub use crate::variants::variant_sets;
    use feeler_geom::DVec3;

    pub const MAX_COORDINATE: f64 = crate::limits::MAX_COORDINATE;

    /// For each point, the first that has the same coordinates.
    pub fn first_copies(points: &[DVec3]) -> Vec<u32> {
        crate::build::weld::first_copies(points)
    }

    /// Checks that every bound holds what it stands for.
    pub fn validate(mesh: &Mesh) -> Result<(), String> {
        mesh.validate()
    }

    /// The crossing pairs, with or without the contour test, and how many pairs were put to the exact test.
    pub fn self_crossings(mesh: &Mesh, by_contours: bool) -> (Vec<[usize; 2]>, u64) {
        let limits = crate::crossing::Limits { tests: u64::MAX, by_contours, solid_only: false };
        let (found, tested) = crate::crossing::list(mesh, limits, usize::MAX);
        (found.pairs, tested)
    }

    /// Whether two different triangles cross, by the exact test alone.
    pub fn cross(mesh: &Mesh, a: usize, b: usize) -> bool {
        crate::crossing::cross(mesh, a, b)
    }

    /// How many subtrees deformation has made poor enough to rebuild.
    pub fn rebuilt_subtrees(mesh: &Mesh) -> usize {
        mesh.repairs.rebuilt
    }
}
