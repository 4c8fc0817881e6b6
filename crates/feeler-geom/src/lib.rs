//! Poses, boxes and the vector types that every Feeler crate shares.
//!
//! ```
//! use feeler_geom::{DQuat, DVec3, Pose};
//!
//! // A pose rotates, then translates.
//! let pose = Pose::new(DVec3::new(0.0, 0.0, 5.0), DQuat::from_rotation_z(90f64.to_radians()))?;
//! assert!(pose.transform_point(DVec3::X).abs_diff_eq(DVec3::new(0.0, 1.0, 5.0), 1e-15));
//! # Ok::<(), feeler_geom::PoseError>(())
//! ```

mod aabb;
#[allow(missing_docs)]
mod curves;
#[allow(missing_docs)]
mod frame;
#[allow(missing_docs)]
mod obb;
mod pose;
#[allow(missing_docs)]
mod pyramid;
#[allow(missing_docs)]
mod random;
#[allow(missing_docs)]
mod ring;
#[allow(missing_docs)]
mod roots;
#[allow(missing_docs)]
mod surfaces;
#[allow(missing_docs)]
mod symmetric;
#[allow(missing_docs)]
mod zone;

pub use aabb::Aabb;
pub use glam::{DMat3, DQuat, DVec2, DVec3};
pub use pose::{Pose, PoseError};

/// Plumbing for the sister crates. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::curves::{Circle, Jet1, Line};
    pub use crate::frame::Frame;
    pub use crate::obb::Obb;
    pub use crate::pyramid::{Pyramid, normal_cones};
    pub use crate::random::Rng;
    pub use crate::ring::Ring;
    pub use crate::roots::{bracketed_newton, quadratic_roots};
    pub use crate::surfaces::{Canonical, Form, Jet2};
    pub use crate::zone::{Zone, angle};
    pub use glam::{DMat2, DVec4};

    /// Symmetric 2 × 2 matrices.
    pub mod symmetric {
        pub use crate::symmetric::*;
    }

    /// A pose from parts known to be finite, with a rotation known to be of unit length.
    pub fn trusted_pose(translation: crate::DVec3, rotation: crate::DQuat) -> crate::Pose {
        crate::Pose { translation, rotation }
    }
}
