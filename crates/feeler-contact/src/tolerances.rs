//! What one query forgives.
//!
//! Round-off grows with the coordinates, and is kept apart from the tolerance of a model, which each of its pieces carries.

use crate::thresholds::round_off::{DIRECTION_ERROR, MAX_FLAT_SLOPE, ROUND_OFF};
use feeler_lmd::pieces::{FLAT_SLOPE, Task};

/// The tolerances of one query on one pair of bodies. The tests, the solvers and the verification all read these.
#[derive(Clone, Copy, Debug)]
pub struct Tolerances {
    /// The error of a computed length. It is added to the tolerances of the pieces.
    pub round_off: f64,
    /// The slope that round-off alone can make. A gap that changes by less is level.
    pub flat_slope: f64,
    /// The sine of the query's angle.
    pub quasi_slope: f64,
    /// The size of the smaller body, which gives flat things a scale of curvature.
    pub size: f64,
}

impl Tolerances {
    /// From the error of a computed length, the size of the smaller body, and the query's angle in radians.
    #[inline]
    pub fn new(round_off: f64, size: f64, angle: f64) -> Self {
        // A direction is off by the round-off of the coordinates over the size of a small feature.
        Self { round_off, flat_slope: FLAT_SLOPE, quasi_slope: angle.sin(), size }
            .with_slope_error(DIRECTION_ERROR * round_off / size)
    }

    /// The same for a body that knows by how much round-off can turn its directions.
    #[inline]
    pub fn with_slope_error(self, error: f64) -> Self {
        Self { flat_slope: error.clamp(FLAT_SLOPE, MAX_FLAT_SLOPE), ..self }
    }
}

/// The error of a length that is computed from coordinates whose sizes add up to `extent`.
#[inline]
pub(crate) fn round_off(extent: f64) -> f64 {
    ROUND_OFF * extent
}

/// Asks a solver only where two pieces meet. Searches that keep no front and judge no contact start from this.
#[inline]
pub(crate) fn crossing_task(tolerance: f64) -> Task {
    Task {
        minima: false,
        crossings: true,
        gaps: [-tolerance, tolerance],
        tolerance,
        flat_slope: FLAT_SLOPE,
        quasi_slope: 0.0,
        samples: 4,
        reach: 1.0,
        pace: f64::INFINITY,
        window: None,
    }
}
