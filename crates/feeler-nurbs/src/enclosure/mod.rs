//! Bounds that hold for every point of a Bézier span or patch.
//!
//! A polynomial is a sum of its Bernstein coefficients with weights that are not negative, so whatever convex set holds
//! them holds it. Points, derivatives, normals and curvatures of rational splines are such polynomials, or positive
//! multiples of them. Each bound allows for the round-off of the control points.
//!
//! | to bound | use |
//! |---|---|
//! | the points | `hull` of a [`BezierCurve`](crate::BezierCurve) or a [`BezierPatch`](crate::BezierPatch) |
//! | the derivatives | [`tangent_net`](crate::BezierCurve::tangent_net), [`derivative_boxes`](crate::BezierPatch::derivative_boxes) |
//! | the normals | [`normals`](crate::BezierPatch::normals), and [`break_angle`](crate::BezierPatch::break_angle) between two patches |
//! | the curvature | [`second_derivative_net`](crate::BezierCurve::second_derivative_net), [`concavity`](crate::BezierPatch::concavity) |
//! | any polynomial in these | a [`Net`] |

mod boxes;
mod curvature;
mod interval;
mod net;
mod normals;

pub use curvature::Concavity;
pub use interval::{Interval, Vectors};
pub use net::{Coefficient, Net};
pub use normals::Normals;

pub(crate) use net::narrow;
