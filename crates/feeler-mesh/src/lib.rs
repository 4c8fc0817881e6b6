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

pub use around::TriangleFoot;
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
