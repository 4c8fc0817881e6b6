//! Feeler's shapes as parry shapes, and a query dispatcher that hands rapier Feeler's contacts.
//!
//! **This crate follows parry's versions.** It is for parry 0.31 and so for rapier 0.36. Their types are part of its
//! API, and it moves on when they do.
//!
//! | for | feature | the items are in |
//! |---|---|---|
//! | `parry3d-f64` and `rapier3d-f64` | `f64`, the default | the crate's root |
//! | `parry3d` and `rapier3d` | `f32` | the module `f32` |
//!
//! Feeler computes in `f64` either way.
//!
//! ```
//! use feeler_brep::Solid;
//! use feeler_parry::{Dispatcher, ExactShape};
//! use rapier3d_f64::prelude::*;
//!
//! let mut world = PhysicsWorld::new();
//! world.narrow_phase.set_query_dispatcher(Dispatcher::new());
//!
//! world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(5.0, 0.5, 5.0));
//! let ring = ExactShape::from_solid(&Solid::torus(1.0, 0.25)?)?;
//! let flat = RigidBodyBuilder::dynamic().translation(Vector::Y).rotation(Vector::X * 90f64.to_radians());
//! let (ring, _) = world.insert(flat, ColliderBuilder::new(ring.into()));
//! (0..120).for_each(|_| world.step());
//! assert!((world.bodies[ring].translation().y - 0.75).abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(not(any(feature = "f32", feature = "f64")))]
compile_error!("feeler-parry needs the feature `f64`, `f32` or both");

// `binding` is all that names parry's types, and is compiled once for each precision. The rest works in `f64`.
#[cfg(feature = "f64")]
mod binding;
mod bulk;
mod error;
#[cfg(feature = "f32")]
pub mod f32;
mod likeness;
mod search;
mod thresholds;

#[cfg(feature = "f64")]
pub use binding::*;
pub use error::ConvertError;
pub use feeler_mesh::VariantSet;
#[cfg(feature = "f64")]
pub use parry3d_f64 as parry;
