//! The distance between two [`Shape`]s, their state, and every local minimum of the distance.
//!
//! Shapes come from the crates for solids, meshes and cables. A [`Query`] asks once; a [`Tracker`] asks frame after
//! frame, much faster, and gives each contact an id that lasts. [`backend`] is for those who bring a new kind of body.
//!
//! ```
//! use feeler_contact::{DVec3, Pose, Query, Shape, State, Tracker};
//!
//! let tip = Shape::point(DVec3::ZERO)?;
//! let mut tracker = Tracker::new(&tip, &tip, Query::within(0.5));
//! let report = tracker.update(Pose::IDENTITY, Pose::from_translation(DVec3::Z * 0.25)?)?;
//! assert_eq!((report.gap.state, report.gap.distance), (State::Separated, 0.25));
//! assert_eq!(report.contacts[0].normal, DVec3::Z);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod backend;
mod batch;
mod body;
mod boundary;
mod certificate;
mod clearance;
mod contact;
mod crossings;
mod feature;
mod inside;
mod kinematics;
mod manifold;
mod motion;
mod overlap;
mod projection;
mod query;
mod ray;
mod report;
mod setup;
mod shape;
mod star;
mod threaded;
mod thresholds;
mod tolerances;
mod tracker;
mod traversal;
mod wire;

pub use batch::{BatchError, are_within, distances};
pub use certificate::{Certificate, Objection};
pub use contact::{Contact, ContactKind, Curvature};
pub use feature::{Feature, FeatureKind};
pub use feeler_geom::{Aabb, DQuat, DVec2, DVec3, Pose};
pub use kinematics::{FootVelocities, GapGradient, Twist};
pub use motion::{Impact, Motion, first_contact};
pub use overlap::{Overlap, Penetration, overlap, penetration};
pub use query::{Query, QueryError, contacts, distance};
pub use ray::SurfacePoint;
pub use report::{Gap, Report, State, Work};
pub use shape::{Shape, ShapeError};
pub use tracker::Tracker;
pub use tracker::within::{is_within, touches};
