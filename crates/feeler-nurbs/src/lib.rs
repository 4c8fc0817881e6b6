//! Rational B-spline curves and surfaces of any degree.
//!
//! A [`NurbsCurve`] or a [`NurbsSurface`] is checked once, and from then on gives points and two derivatives without
//! allocating, with the same bits on every processor.
//!
//! | to | use |
//! |---|---|
//! | evaluate | `point`, `jet`, and [`NurbsSurface::normal`] |
//! | insert a knot, split, or take a part | [`NurbsCurve::with_knot`], [`NurbsCurve::split`], [`NurbsCurve::part`], and the same of a surface |
//! | take it apart, and put it together | [`NurbsCurve::bezier`], [`NurbsSurface::bezier`], [`NurbsCurve::from_beziers`] |
//! | bound the points, derivatives, normals or curvatures of a piece | [`enclosure`] |
//! | fit points | [`NurbsCurve::interpolate`], [`NurbsCurve::least_squares`], [`NurbsSurface::interpolate`] |
//! | fit a function | [`NurbsCurve::fit`], [`NurbsSurface::fit`] |
//! | project a point, from a guess | [`Descent`] |
//!
//! The crate `feeler-lmd` projects points without a guess, and measures the distance between two splines.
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
mod bezier;
mod curve;
mod descent;
pub mod enclosure;
mod error;
mod fit;
mod insertion;
mod knots;
mod recipes;
mod surface;
mod thresholds;

pub use bezier::{BezierCurve, BezierPatch, cubic_jet};
pub use curve::NurbsCurve;
pub use descent::{Descent, Landing, Stop, bounded_step};
pub use error::{Direction, NurbsError};
pub use feeler_geom::{DVec2, DVec3, DVec4, Frame, Jet1, Jet2};
pub use fit::Fit;
pub use surface::NurbsSurface;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
