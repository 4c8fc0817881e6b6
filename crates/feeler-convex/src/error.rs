//! Why numbers do not make a convex shape.

use crate::thresholds::{MAX_LENGTH, MAX_POINTS};
use feeler_geom::DVec3;

/// Why numbers do not make a convex shape.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ConvexError {
    /// There are no points.
    #[error("a convex shape needs at least one point")]
    Empty,
    /// There are more points than the shape or the query takes.
    #[error("{count} points were given, and the limit is {limit}")]
    TooManyPoints {
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// A coordinate is NaN, infinite or beyond 1e40.
    #[error("point {index} is {point:?}: coordinates must be finite and within {MAX_LENGTH:e}")]
    BadPoint {
        /// Its place among the points, from 0.
        index: usize,
        /// The point.
        point: [f64; 3],
    },
    /// A dimension is negative, NaN, infinite or beyond 1e40.
    #[error("the {name} is {value:?}: it must be finite, not negative and within {MAX_LENGTH:e}")]
    BadDimension {
        /// Which dimension, such as "radius".
        name: &'static str,
        /// Its value.
        value: f64,
    },
}

pub(crate) fn check_dimension(name: &'static str, value: f64) -> Result<f64, ConvexError> {
    if (0.0..=MAX_LENGTH).contains(&value) { Ok(value.abs()) } else { Err(ConvexError::BadDimension { name, value }) }
}

#[inline]
pub(crate) fn in_range(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(MAX_LENGTH)).all()
}

pub(crate) fn check_coordinates(points: &[DVec3]) -> Result<(), ConvexError> {
    match points.iter().position(|&point| !in_range(point)) {
        Some(index) => Err(ConvexError::BadPoint { index, point: points[index].to_array() }),
        None => Ok(()),
    }
}

pub(crate) fn check_points(points: &[DVec3]) -> Result<(), ConvexError> {
    match points.len() {
        0 => Err(ConvexError::Empty),
        count if count > MAX_POINTS => Err(ConvexError::TooManyPoints { count, limit: MAX_POINTS }),
        _ => check_coordinates(points),
    }
}
