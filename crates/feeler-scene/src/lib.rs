//! All contacts among many moving and deforming bodies, step after step.
//!
//! ```
//! use feeler_scene::{DVec3, EventKind, Pose, Query, Scene, Shape};
//! use feeler_mesh::Mesh;
//!
//! let corners = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
//! let grain = Shape::from(Mesh::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?);
//!
//! let mut scene = Scene::new(Query::within(0.1))?;
//! let lower = scene.insert(&grain, Pose::IDENTITY);
//! let upper = scene.insert(&grain, Pose::from_translation(DVec3::Z * 3.0)?);
//! scene.step()?;
//! assert_eq!(scene.contacts().count(), 0);
//!
//! scene.set_pose(upper, Pose::from_translation(DVec3::new(-0.2, -0.2, 1.05))?)?;
//! scene.step()?;
//! let (bodies, contact) = scene.contacts().next().expect("the tip is under the base");
//! assert!(bodies == [lower, upper] && (contact.gap - 0.05).abs() < 1e-12);
//! assert_eq!((scene.events()[0].kind, scene.events()[0].contact), (EventKind::Began, contact.id));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A step has three levels, after Montanari (3.3). Boxes with a skin give the pairs of bodies that may be near. For each
//! such pair, the distance between the hulls of their nearly convex parts is remembered, lowered by the motion, and
//! measured by GJK only when it runs out. The narrow search runs on what is left. No level changes an answer, and
//! neither does the number of threads.

mod body;
mod broad;
pub mod diagnostics;
mod error;
mod handle;
mod hulls;
mod narrow;
mod outcome;
mod pair;
mod scene;
mod search;
mod shared_tracker;
mod step;
mod thresholds;

pub use broad::near_pairs_up_to;
pub use error::SceneError;
pub use feeler_contact::{Contact, Gap, Query, Shape};
pub use feeler_geom::{DQuat, DVec3, Pose};
pub use feeler_mesh::VariantSet;
pub use handle::{BodyId, Groups};
pub use outcome::{Counters, Event, EventKind};
pub use scene::Scene;
pub use search::FacetPair;
