//! Rational B-spline curves and surfaces of any degree.
//!
//! A [`NurbsCurve`] or a [`NurbsSurface`] is checked once, and from then on gives points and two derivatives without
//! allocating, with the same bits on every processor. The crate `feeler-lmd` projects points onto them and measures the
//! distance between them.
//!
//! ```
//! use feeler_nurbs::{DVec3, NurbsCurve};
//!
//! // A quarter of the unit circle.
//! let points = vec![DVec3::X, DVec3::X + DVec3::Y, DVec3::Y];
//! let weights = vec![1.0, 0.5f64.sqrt(), 1.0];
//! let arc = NurbsCurve::rational(2, vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0], points, weights)?;
//! assert!((arc.point(0.3).length() - 1.0).abs() < 1e-15);
//! # Ok::<(), feeler_nurbs::NurbsError>(())
//! ```

mod bernstein;
#[allow(missing_docs)]
mod bezier;
mod curve;
#[allow(missing_docs)]
mod enclosure;
mod error;
mod knots;
mod recipes;
mod surface;

pub use curve::NurbsCurve;
pub use error::{Direction, NurbsError};
pub use feeler_geom::{DVec2, DVec3};
pub use surface::NurbsSurface;

/// Plumbing for the sister crates. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::bezier::{BezierCurve, BezierPatch};
    pub use crate::curve::CurveSpans;
    pub use crate::enclosure::{Concavity, Interval, Net, Normals, Vectors};
    pub use crate::surface::SurfacePatches;
}
