//! From parry's shapes and poses to ours.

use crate::ExactShape;
use crate::rounded::rounded;
use feeler_brep::{Solid, SolidError, TessellationError};
use feeler_contact::internal::{Wire, shape_of};
use feeler_contact::{DQuat, DVec3, Pose, Shape, ShapeError};
use feeler_geom::PoseError;
use feeler_mesh::{Mesh, MeshError};
use parry3d_f64::math::Pose as ParryPose;
use parry3d_f64::shape::{Shape as ParryShape, ShapeType, TypedShape};
use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

/// Why a shape cannot be converted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConvertError {
    /// Feeler has nothing like it.
    #[error("a shape of type {0:?} has no counterpart in Feeler")]
    Unsupported(ShapeType),
    /// A radius is negative or not finite.
    #[error("the radius is {0}, but must be a finite number that is not negative")]
    BadRadius(f64),
    /// A point or a pose is not valid.
    #[error(transparent)]
    Pose(#[from] PoseError),
    /// A primitive's dimensions are not valid.
    #[error(transparent)]
    Solid(#[from] SolidError),
    /// Triangles do not make a mesh.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A compound is empty.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A solid cannot be tessellated for its mass.
    #[error("cannot work out the mass: {0}")]
    Mass(#[from] TessellationError),
}

/// One of parry's poses as ours.
pub fn pose_from_parry(pose: &ParryPose) -> Result<Pose, PoseError> {
    Pose::new(pose.translation, pose.rotation)
}

/// One of our poses as parry's.
pub fn pose_to_parry(pose: Pose) -> ParryPose {
    ParryPose::from_parts(pose.translation(), pose.rotation())
}

fn radius(value: f64) -> Result<f64, ConvertError> {
    if (0.0..1e30).contains(&value) { Ok(value) } else { Err(ConvertError::BadRadius(value)) }
}

fn wire(ends: [DVec3; 2], girth: f64) -> Result<Shape, ConvertError> {
    ends.into_iter().try_for_each(|end| Pose::from_translation(end).map(drop))?;
    Ok(shape_of(Arc::new(Wire::new(ends, radius(girth)?))))
}

fn mesh((vertices, triangles): (Vec<DVec3>, Vec<[u32; 3]>)) -> Result<Shape, ConvertError> {
    Ok(Mesh::new(vertices, triangles)?.into())
}

fn solid(solid: Result<Solid, SolidError>, border: f64) -> Result<Shape, ConvertError> {
    Ok(rounded(solid?.shape(), radius(border)?))
}

/// Parry's axis is y, and ours is z.
fn upright(shape: Shape) -> Result<Shape, ConvertError> {
    Ok(Shape::compound([(shape, Pose::new(DVec3::ZERO, DQuat::from_rotation_x(-FRAC_PI_2))?, "")])?)
}

/// One of parry's shapes as ours, in the same frame. Round shapes stay exact, and an [`ExactShape`] gives its own back.
///
/// A closed triangle mesh has an inside, and a height field is a sheet. Half-spaces and other custom shapes have no
/// counterpart.
pub fn shape_from_parry(shape: &dyn ParryShape) -> Result<Shape, ConvertError> {
    let triangle = |it: &parry3d_f64::shape::Triangle| mesh((it.vertices().to_vec(), vec![[0, 1, 2]]));
    let cylinder = |it: &parry3d_f64::shape::Cylinder| Solid::cylinder(it.half_height, it.radius);
    let cone = |it: &parry3d_f64::shape::Cone| Solid::cone(it.half_height, it.radius);
    let unsupported = ConvertError::Unsupported(shape.shape_type());
    match shape.as_typed_shape() {
        // As a solid, it keeps its contact when its centre penetrates too.
        TypedShape::Ball(it) if it.radius > 0.0 => solid(Solid::sphere(it.radius), 0.0),
        TypedShape::Ball(it) => wire([DVec3::ZERO; 2], it.radius),
        TypedShape::Capsule(it) => wire([it.segment.a, it.segment.b], it.radius),
        TypedShape::Segment(it) => wire([it.a, it.b], 0.0),
        TypedShape::Cuboid(it) => solid(Solid::cuboid(it.half_extents), 0.0),
        TypedShape::RoundCuboid(it) => solid(Solid::cuboid(it.inner_shape.half_extents), it.border_radius),
        TypedShape::Cylinder(it) => upright(solid(cylinder(it), 0.0)?),
        TypedShape::RoundCylinder(it) => upright(solid(cylinder(&it.inner_shape), it.border_radius)?),
        TypedShape::Cone(it) => upright(solid(cone(it), 0.0)?),
        TypedShape::RoundCone(it) => upright(solid(cone(&it.inner_shape), it.border_radius)?),
        TypedShape::Triangle(it) => triangle(it),
        TypedShape::RoundTriangle(it) => Ok(rounded(triangle(&it.inner_shape)?, radius(it.border_radius)?)),
        TypedShape::ConvexPolyhedron(it) => mesh(it.to_trimesh()),
        TypedShape::RoundConvexPolyhedron(it) => {
            Ok(rounded(mesh(it.inner_shape.to_trimesh())?, radius(it.border_radius)?))
        }
        TypedShape::TriMesh(it) => mesh((it.vertices().to_vec(), it.indices().to_vec())),
        TypedShape::HeightField(it) => mesh(it.to_trimesh()),
        TypedShape::Voxels(it) => mesh(it.to_trimesh()),
        TypedShape::Polyline(it) => {
            let parts = it.segments().map(|segment| Ok((wire([segment.a, segment.b], 0.0)?, Pose::IDENTITY, "")));
            Ok(Shape::compound(parts.collect::<Result<Vec<_>, ConvertError>>()?)?)
        }
        TypedShape::Compound(it) => {
            let parts =
                it.shapes().iter().map(|(pose, part)| Ok((shape_from_parry(&**part)?, pose_from_parry(pose)?, "")));
            Ok(Shape::compound(parts.collect::<Result<Vec<_>, ConvertError>>()?)?)
        }
        TypedShape::Custom(it) => it.as_shape::<ExactShape>().map(|exact| exact.shape().clone()).ok_or(unsupported),
        TypedShape::HalfSpace(_) => Err(unsupported),
    }
}
