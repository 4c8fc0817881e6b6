//! How far apart two bodies are, and where they are about to touch.

mod path;

pub use feeler_geom::{Aabb, DQuat, DVec3, Pose, PoseError};
pub use path::{PathError, PosePath};
