//! Poses, bounding volumes, cones of directions, and canonical curves and surfaces with their projections.
//!
//! | subject | types |
//! |---|---|
//! | rigid motions | [`Pose`], and [`Frame`] to apply one many times |
//! | bounds of position | [`Aabb`], [`Obb`], and [`RevolvedBound`] for what goes round an axis |
//! | bounds of direction | [`NormalCone`], [`PolyhedralCone`], and [`normal_cones`] for both |
//! | curves | [`Line`], [`Circle`] |
//! | surfaces | [`Canonical`], whose [`Form`] is a plane, cylinder, cone, sphere or torus |
//! | small tools | [`roots`], [`symmetric`] matrices, [`DisjointSets`], a seeded [`Rng`] |
//!
//! A [`Pose`] is valid by construction. The other types are plain data, like the vectors that they are made of: their
//! constructors check the numbers, and their fields are open to code that already knows them to be right. With wrong
//! fields, answers are wrong, but nothing panics.
//!
//! ```
//! use feeler_geom::{Canonical, DQuat, DVec3, Form, Pose};
//!
//! // A pose rotates, then translates.
//! let pose = Pose::new(DVec3::new(0.0, 0.0, 5.0), DQuat::from_rotation_z(90f64.to_radians()))?;
//! assert!(pose.transform_point(DVec3::X).abs_diff_eq(DVec3::new(0.0, 1.0, 5.0), 1e-15));
//!
//! let torus = Canonical::new(pose.into(), Form::Torus { major: 3.0, minor: 1.0 })?;
//! assert!(torus.nearest(DVec3::new(3.0, 0.0, 9.0)).abs_diff_eq(DVec3::new(3.0, 0.0, 6.0), 1e-14));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aabb;
mod curves;
mod error;
mod frame;
mod normal_cone;
mod obb;
mod polyhedral_cone;
mod pose;
mod random;
mod revolved;
pub mod roots;
mod sets;
mod surfaces;
pub mod symmetric;
mod thresholds;

pub use aabb::Aabb;
pub use curves::{Circle, Jet1, Line};
pub use error::GeometryError;
pub use frame::Frame;
pub use glam::{DMat2, DMat3, DQuat, DVec2, DVec3, DVec4};
pub use normal_cone::{NormalCone, angle};
pub use obb::Obb;
pub use polyhedral_cone::{PolyhedralCone, normal_cones};
pub use pose::{Pose, PoseError};
pub use random::Rng;
pub use revolved::RevolvedBound;
pub use sets::DisjointSets;
pub use surfaces::{Canonical, Form, Jet2};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
