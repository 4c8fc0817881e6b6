//! Feeler's shapes as parry shapes, and a query dispatcher that hands rapier Feeler's contacts.
//!
//! **This crate follows parry's versions.** It is for `parry3d-f64` 0.31 and so for `rapier3d-f64` 0.36. Their types are
//! part of its API, and it moves on when they do.
//!
//! ```
//! use feeler_brep::Solid;
//! use feeler_parry::{Dispatcher, ExactShape};
//! use rapier3d_f64::prelude::*;
//!
//! let mut world = PhysicsWorld::new();
//! world.narrow_phase.set_query_dispatcher(Dispatcher::new());
//! // These two would blur the exact normals.
//! world.integration_parameters.contact_clustering = false;
//! world.integration_parameters.contact_recycling = false;
//!
//! world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(5.0, 0.5, 5.0));
//! let ring = ExactShape::from_solid(&Solid::torus(1.0, 0.25)?)?;
//! let flat = RigidBodyBuilder::dynamic().translation(Vector::Y).rotation(Vector::X * 90f64.to_radians());
//! let (ring, _) = world.insert(flat, ColliderBuilder::new(ring.into()));
//! (0..120).for_each(|_| world.step());
//! assert!((world.bodies[ring].translation().y - 0.75).abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cast;
mod convert;
mod dispatcher;
mod manifolds;
mod rounded;
mod shape;

pub use convert::{ConvertError, pose_from_parry, pose_to_parry, shape_from_parry};
pub use dispatcher::Dispatcher;
pub use manifolds::contact_id;
pub use parry3d_f64 as parry;
pub use shape::ExactShape;
