//! Cables: chains of cubic spans with a radius, whose control points may move in every frame.
//!
//! A [`Cable`] becomes a [`Shape`], and then meets other cables, solids, meshes and convex shapes through the same
//! [`Tracker`] as they do. [`self_tracker`] and [`self_contacts`] find where it meets itself.
//!
//! ```
//! use feeler_cable::{Cable, DVec3, Pose, Query, Shape, Tracker};
//!
//! let sagging = |sag: f64| [DVec3::new(-1.0, 0.0, 1.0), DVec3::Z * (1.0 - sag), DVec3::new(1.0, 0.0, 1.0)];
//! let wire = Shape::from(Cable::through(&sagging(0.5), 0.1)?);
//! let rail = Shape::from(Cable::through(&[-DVec3::Y, DVec3::Y], 0.1)?);
//! let mut tracker = Tracker::new(&wire, &rail, Query::within(0.5));
//! let first = tracker.contacts(Pose::IDENTITY, Pose::IDENTITY)?[0].clone();
//! assert!((first.gap - 0.3).abs() < 1e-12 && (first.feature_b.parameters.x - 0.5).abs() < 1e-12);
//!
//! // The wire sags further, and its contact keeps its id.
//! Cable::of_mut(&mut tracker.shapes_mut()[0]).expect("a cable").set_through(&sagging(0.75))?;
//! let second = &tracker.contacts(Pose::IDENTITY, Pose::IDENTITY)?[0];
//! assert!((second.gap - 0.05).abs() < 1e-12 && second.id == first.id);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boundary;
mod cable;
mod cubic;
mod error;
mod hierarchy;
mod itself;
mod pair;
mod thresholds;
mod validate;

pub use cable::Cable;
pub use error::CableError;
pub use feeler_contact::{Contact, DQuat, DVec3, Pose, Query, Shape, Tracker};
pub use itself::{self_contacts, self_tracker};
