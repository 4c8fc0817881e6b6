//! The nearest point, and every local minimum of the distance, for rational B-spline curves and surfaces.
//!
//! | from | to | use |
//! |---|---|---|
//! | a point | a curve or a surface | [`Projector`] |
//! | a point | a planar curve, by plain Newton steps that are proved to converge | [`SafeSeeds`] |
//! | a curve or a surface | a curve or a surface | [`SplinePair`] |
//! | a surface | a surface, on through contact into penetration | [`ExtremalDistance`] |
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
mod crossing;
mod cut;
mod enclosure;
mod error;
mod extremal;
mod field;
mod freeform;
mod geometry;
#[allow(missing_docs)]
mod pair;
mod projection;
mod seeds;
mod spline;
mod spline_pair;
#[allow(missing_docs)]
mod task;
mod thresholds;
mod view;

pub use error::SplineError;
pub use extremal::{ExtremalDistance, Extremum};
pub use feeler_geom::{DQuat, DVec2, DVec3, Pose};
pub use feeler_nurbs::{Direction, NurbsCurve, NurbsError, NurbsSurface};
pub use projection::{Foot, LocalMinimum, Projector};
pub use seeds::{SafeRegion, SafeSeeds};
pub use spline::Spline;
pub use spline_pair::{PairMinimum, SplinePair};

/// The solvers for one pair of pieces: points, and parts of curves and surfaces.
pub mod pieces {
    pub use crate::cut::{Cell, cut_curve, cut_surface};
    pub use crate::geometry::{Face, Geometry, Patch, Span, SpanCurve};
    pub use crate::pair::solve;
    pub use crate::task::{Critical, FLAT_SLOPE, Meeting, Outcome, Solutions, Task};
    pub use crate::view::View;
}
