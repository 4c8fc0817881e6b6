//! What needs every kind of body at once: convex shapes as [`Shape`](feeler_contact::Shape)s, whose boundaries are solids
//! or meshes; and the way back from any shape to its bodies, for those who draw or store it.
//!
//! ```
//! use feeler_bodies::{BodyRef, Outline, convex_shape, placed_bodies};
//!
//! let ball = convex_shape(feeler_convex::Convex::sphere(1.0)?);
//! let Some(BodyRef::Convex(convex)) = placed_bodies(&ball).next().map(|placed| placed.body) else { unreachable!() };
//! assert!(Outline::of_convex(convex, 0.01).deflection <= 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod convex;
mod kernel;
mod outline;
mod placed;
mod thresholds;

pub use convex::convex_shape;
pub use outline::Outline;
pub use placed::{BodyRef, Placed, placed_bodies};
