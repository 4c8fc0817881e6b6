//! Which parts of an assembly clash, touch or are too close. Start from [`Clearance`].
//!
//! `rule` holds the options. `check` takes the pairs that `scope` allows, examines each at rest or through its `passage`
//! along a `travel`, has `measure` size the clashes, and lets `order` rank and group the findings. `accepted` compares
//! those with the failures of an earlier run.

mod accepted;
mod check;
mod face;
mod finding;
mod measure;
mod order;
mod part;
mod passage;
mod pattern;
mod rule;
mod scope;
mod thresholds;
mod travel;

pub use accepted::{Accepted, AcceptedError, AcceptedPair, Review, Standing};
pub use face::FaceError;
pub use feeler_contact::{QueryError, Shape, State};
pub use feeler_geom::{DVec3, Pose};
pub use finding::{Finding, Moment};
pub use part::Part;
pub use rule::Clearance;
pub use travel::Travel;
