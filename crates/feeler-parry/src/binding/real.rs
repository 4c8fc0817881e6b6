//! Between parry's numbers, which may be `f32`, and ours.

#![allow(clippy::unnecessary_cast, reason = "the casts do nothing in one of the two precisions")]

use super::parry::bounding_volume::Aabb as ParryAabb;
use super::parry::math::{Matrix, Pose as ParryPose, Real, Rotation, Vector};
use feeler_geom::{Aabb, DMat3, DQuat, DVec3, Pose, PoseError};

pub(super) fn wide(number: Real) -> f64 {
    number as f64
}

pub(super) fn narrow(number: f64) -> Real {
    number as Real
}

pub(super) fn wide_vector(vector: Vector) -> DVec3 {
    vector.to_array().map(wide).into()
}

pub(super) fn narrow_vector(vector: DVec3) -> Vector {
    vector.to_array().map(narrow).into()
}

pub(super) fn narrow_matrix(matrix: DMat3) -> Matrix {
    Matrix::from_cols_array(&matrix.to_cols_array().map(narrow))
}

pub(super) fn wide_aabb(aabb: &ParryAabb) -> Aabb {
    // Parry's empty box is inside out.
    if aabb.mins.x > aabb.maxs.x { Aabb::EMPTY } else { Aabb::from_points([aabb.mins, aabb.maxs].map(wide_vector)) }
}

/// It is rounded outwards.
pub(super) fn narrow_aabb(min: DVec3, max: DVec3) -> ParryAabb {
    let up = |number: f64| if wide(narrow(number)) < number { narrow(number).next_up() } else { narrow(number) };
    ParryAabb::new(-Vector::from((-min).to_array().map(up)), max.to_array().map(up).into())
}

/// One of parry's poses as ours.
pub fn pose_from_parry(pose: &ParryPose) -> Result<Pose, PoseError> {
    Pose::new(wide_vector(pose.translation), DQuat::from_array(pose.rotation.to_array().map(wide)))
}

/// One of our poses as parry's.
pub fn pose_to_parry(pose: Pose) -> ParryPose {
    let rotation = Rotation::from_array(pose.rotation().to_array().map(narrow));
    ParryPose::from_parts(narrow_vector(pose.translation()), rotation)
}
