//! The same items for `parry3d` and `rapier3d`, whose numbers are `f32`. Bevy's plug-in uses those.
//!
//! ```
//! use feeler_brep::Solid;
//! use feeler_parry::f32::{Dispatcher, ExactShape};
//! use rapier3d::prelude::*;
//!
//! let mut world = PhysicsWorld::new();
//! world.narrow_phase.set_query_dispatcher(Dispatcher::new());
//!
//! world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(5.0, 0.5, 5.0));
//! let ball = ExactShape::from_solid(&Solid::sphere(0.25)?)?;
//! let (ball, _) = world.insert(RigidBodyBuilder::dynamic().translation(Vector::Y), ColliderBuilder::new(ball.into()));
//! (0..120).for_each(|_| world.step());
//! assert!((world.bodies[ball].translation().y - 0.75).abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[allow(clippy::duplicate_mod, reason = "it takes its types from the `parry` beside it")]
#[path = "binding/mod.rs"]
mod binding;

pub use binding::*;
pub use parry3d as parry;
