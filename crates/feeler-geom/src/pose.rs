//! A rigid motion that is known to be valid.

use crate::thresholds::{MAX_COORDINATE, UNIT_SLACK};
use glam::{DQuat, DVec3};
use std::ops::Mul;

/// A rigid motion: it rotates, then translates. Every value is finite, with a unit rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub(crate) translation: DVec3,
    pub(crate) rotation: DQuat,
}

/// Why numbers do not make a [`Pose`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PoseError {
    /// A coordinate is NaN or infinite.
    #[error("the pose holds a number that is not finite")]
    NotFinite,
    /// A coordinate of the translation is beyond 1e100.
    #[error("the translation is beyond {MAX_COORDINATE:e}")]
    TooFar,
    /// The quaternion's length is not within 1e-3 of 1.
    #[error("the rotation quaternion has length {length}, which is not within {UNIT_SLACK} of 1")]
    NotUnit {
        /// The length that it has.
        length: f64,
    },
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY };

    /// Checks the numbers. A quaternion within 1e-3 of unit length is normalised.
    pub fn new(translation: DVec3, rotation: DQuat) -> Result<Self, PoseError> {
        if !(translation.is_finite() && rotation.is_finite()) {
            return Err(PoseError::NotFinite);
        }
        if translation.abs().max_element() > MAX_COORDINATE {
            return Err(PoseError::TooFar);
        }
        let length = rotation.length();
        if (length - 1.0).abs() > UNIT_SLACK {
            return Err(PoseError::NotUnit { length });
        }
        // A quaternion that is already unit to rounding keeps its bits, so that poses round-trip.
        let unit = (length - 1.0).abs() <= f64::EPSILON;
        Ok(Self { translation, rotation: if unit { rotation } else { rotation / length } })
    }

    /// A pose from parts that are known to be finite, with a rotation known to be of unit length. With any others,
    /// whatever is computed from the pose is wrong.
    #[inline]
    pub const fn new_unchecked(translation: DVec3, rotation: DQuat) -> Self {
        Self { translation, rotation }
    }

    /// A pose without rotation.
    pub fn from_translation(translation: DVec3) -> Result<Self, PoseError> {
        Self::new(translation, DQuat::IDENTITY)
    }

    /// Where the origin goes.
    #[inline]
    pub fn translation(&self) -> DVec3 {
        self.translation
    }

    /// The rotation, of unit length.
    #[inline]
    pub fn rotation(&self) -> DQuat {
        self.rotation
    }

    /// The pose that undoes this one.
    #[inline]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { translation: -(rotation * self.translation), rotation }
    }

    /// This pose as seen from `base`: `base.inverse() * self`, without losing digits far from the origin.
    #[inline]
    pub fn relative_to(&self, base: Self) -> Self {
        let back = base.rotation.conjugate();
        Self { translation: back * (self.translation - base.translation), rotation: renormalised(back * self.rotation) }
    }

    /// Rotates, then translates a point.
    #[inline]
    pub fn transform_point(&self, point: DVec3) -> DVec3 {
        self.rotation * point + self.translation
    }

    /// Rotates a direction.
    #[inline]
    pub fn transform_vector(&self, vector: DVec3) -> DVec3 {
        self.rotation * vector
    }
}

/// One Newton step towards unit length, so that long products of poses do not drift.
#[inline]
fn renormalised(rotation: DQuat) -> DQuat {
    rotation * (1.5 - 0.5 * rotation.length_squared())
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `a * b` applies `b` first.
impl Mul for Pose {
    type Output = Self;

    #[inline]
    fn mul(self, first: Self) -> Self {
        Self {
            translation: self.transform_point(first.translation),
            rotation: renormalised(self.rotation * first.rotation),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;

    #[test]
    fn bad_numbers_are_refused() {
        assert_eq!(Pose::from_translation(DVec3::NAN), Err(PoseError::NotFinite));
        assert_eq!(Pose::from_translation(DVec3::splat(1e200)), Err(PoseError::TooFar));
        let zero = DQuat::from_xyzw(0.0, 0.0, 0.0, 0.0);
        assert_eq!(Pose::new(DVec3::ZERO, zero), Err(PoseError::NotUnit { length: 0.0 }));
        let nearly = Pose::new(DVec3::ZERO, DQuat::from_xyzw(0.0, 0.0, 0.0, 1.0005)).unwrap();
        assert_eq!(nearly, Pose::IDENTITY);
    }

    #[test]
    fn products_and_inverses_move_points_alike() {
        let mut rng = Rng::new(1);
        for _ in 0..100 {
            let (a, b, point) = (rng.pose(5.0), rng.pose(5.0), rng.in_cube(3.0));
            assert!((a * b).transform_point(point).abs_diff_eq(a.transform_point(b.transform_point(point)), 1e-13));
            assert!(a.inverse().transform_point(a.transform_point(point)).abs_diff_eq(point, 1e-13));
            assert!((a * b.relative_to(a)).transform_point(point).abs_diff_eq(b.transform_point(point), 1e-13));
        }
    }
}
