//! A rigid motion in matrix form, which is cheaper than a pose to apply many times.

use crate::Pose;
use crate::error::{GeometryError, checked_direction, checked_point};
use crate::thresholds::{AXIS_SLACK, PARALLEL_SIN_SQ};
use glam::{DMat3, DQuat, DVec3};

/// An origin with right-handed orthonormal axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Where the local point zero is.
    pub origin: DVec3,
    /// The first axis.
    pub x: DVec3,
    /// The second axis.
    pub y: DVec3,
    /// The third axis, `x × y`.
    pub z: DVec3,
}

impl Frame {
    /// The frame that moves nothing.
    pub const IDENTITY: Self = Self { origin: DVec3::ZERO, x: DVec3::X, y: DVec3::Y, z: DVec3::Z };

    /// A frame with its z axis along `z`, and its x axis as near to `towards` as it can be. Neither need be of unit
    /// length, and if they are parallel, x is any direction across z.
    pub fn new(origin: DVec3, z: DVec3, towards: DVec3) -> Result<Self, GeometryError> {
        Ok(Self::from_z_and_x(checked_point(origin)?, checked_direction(z)?, checked_direction(towards)?))
    }

    pub(crate) fn checked(self) -> Result<Self, GeometryError> {
        checked_point(self.origin)?;
        let errors =
            [self.x.length() - 1.0, self.y.length() - 1.0, self.x.dot(self.y), self.x.cross(self.y).distance(self.z)];
        errors.iter().all(|error| error.abs() <= AXIS_SLACK).then_some(self).ok_or(GeometryError::BadAxes)
    }

    /// A frame with the given unit `z`, and `x` as near to `towards` as it can be.
    pub fn from_z_and_x(origin: DVec3, z: DVec3, towards: DVec3) -> Self {
        let across = z.cross(towards);
        let y = if across.length_squared() > PARALLEL_SIN_SQ * towards.length_squared() {
            (across - z * z.dot(across)).normalize()
        } else {
            z.any_orthonormal_vector()
        };
        Self { origin, x: y.cross(z), y, z }
    }

    /// The point with these local coordinates.
    #[inline(always)]
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.origin + self.vector(local)
    }

    /// The vector with these local coordinates.
    #[inline(always)]
    pub fn vector(&self, local: DVec3) -> DVec3 {
        self.x * local.x + self.y * local.y + self.z * local.z
    }

    /// The local coordinates of a point.
    #[inline(always)]
    pub fn local_point(&self, point: DVec3) -> DVec3 {
        self.local_vector(point - self.origin)
    }

    /// The local coordinates of a vector.
    #[inline(always)]
    pub fn local_vector(&self, vector: DVec3) -> DVec3 {
        DVec3::new(self.x.dot(vector), self.y.dot(vector), self.z.dot(vector))
    }

    /// `inner`, given in this frame, as seen from outside.
    #[inline(always)]
    pub fn frame(&self, inner: &Self) -> Self {
        Self {
            origin: self.point(inner.origin),
            x: self.vector(inner.x),
            y: self.vector(inner.y),
            z: self.vector(inner.z),
        }
    }

    /// The frame that undoes this one.
    #[inline]
    pub fn inverse(&self) -> Self {
        let [x, y, z] = [DVec3::X, DVec3::Y, DVec3::Z].map(|axis| self.local_vector(axis));
        Self { origin: self.local_point(DVec3::ZERO), x, y, z }
    }

    /// The same motion as a pose.
    pub fn pose(&self) -> Pose {
        Pose {
            translation: self.origin,
            rotation: DQuat::from_mat3(&DMat3::from_cols(self.x, self.y, self.z)).normalize(),
        }
    }
}

impl From<Pose> for Frame {
    #[inline]
    fn from(pose: Pose) -> Self {
        let axes = DMat3::from_quat(pose.rotation());
        Self { origin: pose.translation(), x: axes.x_axis, y: axes.y_axis, z: axes.z_axis }
    }
}
