//! Contact for deformable bodies, node by node: the node-to-surface search of a finite-element code.
//!
//! For each node of a mesh that is near or inside another body, a [`NodeTracker`] gives the signed gap, the normal, and
//! the facet with barycentric coordinates or the face with its parameters. The other body may be any shape, or the mesh
//! itself, and both may deform.
//!
//! ```
//! use feeler_nodal::{DVec3, Mesh, NodeTracker, Pose, Shape, Support};
//!
//! let corners = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
//! let mut tip = Mesh::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
//! let (roof, above) = (Shape::from(tip.clone()), Pose::from_translation(DVec3::new(-0.25, -0.25, 1.5))?);
//!
//! let mut tracker = NodeTracker::new(0.1)?;
//! assert!(tracker.contacts(&tip, Pose::IDENTITY, &roof, above)?.is_empty());
//!
//! // The top node is pushed into the roof's underside.
//! tip.move_vertices(&[(3, DVec3::Z * 1.5625)])?;
//! let [contact] = tracker.contacts(&tip, Pose::IDENTITY, &roof, above)? else { panic!("one node is inside") };
//! assert_eq!((contact.node, contact.gap, contact.normal), (3, -0.0625, DVec3::NEG_Z));
//! assert!(matches!(contact.support, Support::Facet { triangle: 0, weights: [0.5, 0.25, 0.25], .. }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contact;
mod facet;
mod node;
mod node_mesh;
mod node_self;
mod node_shape;
mod node_sheet;
mod thresholds;
mod tracker;

pub use contact::{NodeContact, Support};
pub use feeler_contact::{Feature, QueryError, Shape};
pub use feeler_geom::{DVec3, Pose};
pub use feeler_mesh::Mesh;
pub use tracker::NodeTracker;
