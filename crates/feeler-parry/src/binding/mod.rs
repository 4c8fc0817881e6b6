//! All that names parry's types. It is compiled once for each precision, with the `parry` of the module that holds it.

mod convert;
mod dispatcher;
mod manifolds;
mod real;
mod shape;
mod source;
mod stand_in;

use super::parry;

pub use convert::shape_from_parry;
pub use dispatcher::Dispatcher;
pub use manifolds::contact_id;
pub use real::{pose_from_parry, pose_to_parry};
pub use shape::ExactShape;
