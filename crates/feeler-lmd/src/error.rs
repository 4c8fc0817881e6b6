//! Why a query on splines has no answer.

use crate::thresholds::MAX_COORDINATE;
use feeler_geom::DVec3;

/// Why a query on splines has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SplineError {
    /// A coordinate of the point, or of a control point, is NaN, infinite or beyond 1e40.
    #[error("a coordinate is not finite, or is beyond {MAX_COORDINATE:e}")]
    BadPoint,
    /// An option or an argument is out of its range.
    #[error("{option} is {value}, but must be {expected}")]
    BadOption {
        /// Which one.
        option: &'static str,
        /// Its value.
        value: f64,
        /// What it may be.
        expected: &'static str,
    },
    /// Safe seeds need a curve that lies in a plane.
    #[error("the curve is not planar: control point {index} is {offset} from the plane of the others")]
    NotPlanar {
        /// The control point that is farthest from the plane.
        index: usize,
        /// How far it is.
        offset: f64,
    },
    /// The search ran out of steps, so a minimum may be missing.
    #[error("the search ran out of steps; the distance is at most {upper_bound}")]
    #[non_exhaustive]
    Incomplete {
        /// The least distance that it found.
        upper_bound: f64,
    },
    /// The surfaces cross, but have no pair of deepest points: they cut through each other's borders, or face away.
    #[error("the surfaces cross, but nowhere face each other along a common normal")]
    NoExtremum,
}

#[inline]
pub(crate) fn check_point(point: DVec3) -> Result<(), SplineError> {
    if point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() { Ok(()) } else { Err(SplineError::BadPoint) }
}

/// Checks a distance, which may be infinite.
#[inline]
pub(crate) fn check_reach(value: f64) -> Result<(), SplineError> {
    let bad = SplineError::BadOption { option: "the maximum distance", value, expected: "zero or more" };
    if value >= 0.0 { Ok(()) } else { Err(bad) }
}
