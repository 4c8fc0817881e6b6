//! Why numbers do not make a frame, a curve or a surface.

use crate::thresholds::MAX_COORDINATE;
use glam::DVec3;

/// Why numbers do not make a frame, a curve or a surface.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A coordinate is NaN, infinite or beyond 1e100.
    #[error("a coordinate is not finite, or is beyond {MAX_COORDINATE:e}")]
    BadPoint,
    /// A direction is zero or not finite.
    #[error("a direction is zero or not finite")]
    BadDirection,
    /// The axes of a frame are not of unit length, at right angles and right-handed.
    #[error("the axes are not orthonormal and right-handed")]
    BadAxes,
    /// A radius is out of its range.
    #[error("a radius cannot be {0}")]
    BadRadius(f64),
    /// The sine and cosine of a cone are not those of a half-angle between -90° and 90°, other than 0.
    #[error("the half-angle of a cone must be between -90 and 90 degrees, and not 0")]
    BadHalfAngle,
}

pub(crate) fn checked_point(point: DVec3) -> Result<DVec3, GeometryError> {
    point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all().then_some(point).ok_or(GeometryError::BadPoint)
}

pub(crate) fn checked_direction(direction: DVec3) -> Result<DVec3, GeometryError> {
    (direction / direction.abs().max_element()).try_normalize().ok_or(GeometryError::BadDirection)
}

/// Checks that a radius is above `floor`, and not too large.
pub(crate) fn checked_radius(radius: f64, floor: f64) -> Result<f64, GeometryError> {
    (floor < radius && radius <= MAX_COORDINATE).then_some(radius).ok_or(GeometryError::BadRadius(radius))
}
