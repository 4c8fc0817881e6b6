//! The nearest point, and every local minimum of the distance, for rational B-splines and canonical geometry.
//!
//! | from | to | use |
//! |---|---|---|
//! | a point | a curve or a surface | [`Projector`] |
//! | a point | a planar curve, by plain Newton steps that are proved to converge | [`SafeSeeds`] |
//! | a curve or a surface | a curve or a surface | [`SplinePair`] |
//! | a surface | a surface, on through contact into penetration | [`ExtremalDistance`] |
//! | a point, segment, arc, or part of a plane, cylinder, cone, sphere or torus | any of those | [`CanonicalPiece`] |
//! | a piece of either kind | another, inside a search of your own | [`pieces::solve`] |
//!
//! ```
//! use feeler_lmd::{DVec3, NurbsCurve, NurbsSurface, Pose, Projector, SplinePair};
//! use std::f64::consts::TAU;
//!
//! let torus = NurbsSurface::revolved(&NurbsCurve::arc(DVec3::X * 3.0, DVec3::X, DVec3::Z, TAU)?, TAU)?;
//! let foot = Projector::new(&torus).nearest(DVec3::new(0.0, 6.0, 4.0))?;
//! assert!((foot.distance - 4.0).abs() < 1e-12);
//!
//! // A rod that lies across the torus comes near it twice.
//! let rod = NurbsCurve::clamped(1, vec![DVec3::new(-5.0, 1.0, 1.5), DVec3::new(5.0, 1.0, 1.5)])?;
//! let minima = SplinePair::new(&torus, &rod)?.minima(Pose::IDENTITY, Pose::IDENTITY, 1.0)?;
//! assert_eq!(minima.len(), 2);
//! assert!((minima[0].distance - 0.5).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canonical;
mod canonical_piece;
mod crossing;
mod cut;
mod enclosure;
mod error;
mod extremal;
mod field;
mod freeform;
mod geometry;
mod pair;
mod projection;
pub mod screw;
mod seeds;
mod spline;
mod spline_pair;
mod task;
mod thresholds;
mod view;

pub use canonical_piece::{CanonicalPiece, ClosestPoints, PieceError};
pub use error::SplineError;
pub use extremal::{ExtremalDistance, Extremum};
pub use feeler_geom::{Canonical, Circle, DQuat, DVec2, DVec3, Form, Frame, Pose};
pub use feeler_nurbs::{Direction, NurbsCurve, NurbsError, NurbsSurface};
pub use projection::{Foot, LocalMinimum, Projector};
pub use seeds::{SafeRegion, SafeSeeds};
pub use spline::Spline;
pub use spline_pair::{PairMinimum, SplinePair};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// The solvers for one pair of pieces, on which every query of this crate and of `feeler-contact` rests.
///
/// A [`Geometry`](pieces::Geometry) is a point, or a part of a curve or of one side of a surface. Splines are first cut up by
/// [`cut_curve`](pieces::cut_curve) or [`cut_surface`](pieces::cut_surface). [`solve`](pieces::solve) finds the pairs of
/// points that have a common normal and may be a local minimum of the distance (an LMD), and the places where the pieces
/// meet. It knows no trims or neighbours, and leaves the border of a piece to the pieces that lie there.
///
/// These types are plain data, and nothing here checks them.
pub mod pieces {
    pub use crate::cut::{Cell, cut_curve, cut_surface};
    pub use crate::geometry::{Face, Geometry, Patch, Span, SpanCurve};
    pub use crate::pair::solve;
    pub use crate::task::{Critical, FLAT_SLOPE, Meeting, Outcome, Solutions, Task, Window};
    pub use crate::view::View;
}
