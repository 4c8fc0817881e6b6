//! Bounds that hold for every point of a Bézier span or patch.
//!
//! A polynomial is a sum of its Bernstein coefficients with weights that are not negative, so whatever convex set holds
//! them holds it. Points, derivatives, normals and curvatures of rational splines are such polynomials, or positive
//! multiples of them. Each bound allows for the rounding of the control points.

mod boxes;
mod curvature;
mod interval;
mod net;
mod normals;

pub use curvature::Concavity;
pub use interval::{Interval, Vectors};
pub use net::Net;
pub use normals::Normals;

pub(crate) use net::narrow;
