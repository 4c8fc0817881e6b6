//! From parry's shapes to ours.

use super::parry::math::{Real, Vector};
use super::parry::shape::{Cone, Cuboid, Cylinder, Shape as ParryShape, TriMesh, TriMeshFlags, TypedShape};
use super::real::{wide, wide_vector};
use super::{ExactShape, pose_from_parry};
use crate::ConvertError;
use crate::search::{Core, Primitive};
use feeler_contact::{Pose, Shape};
use feeler_mesh::MeshBuilder;

/// The description of an exact shape, or of one of parry's that is convex and bounded.
pub(super) fn primitive(shape: &dyn ParryShape) -> Result<Primitive, ConvertError> {
    // The type that an exact shape claims is that of its stand-in.
    if let Some(exact) = shape.as_shape::<ExactShape>() {
        return Ok(Primitive { core: Core::Exact(exact.shape().clone()), radius: 0.0 });
    }
    let hull = |points: &[Vector]| Core::Hull(points.iter().copied().map(wide_vector).collect());
    let cuboid = |it: &Cuboid| Core::Cuboid(wide_vector(it.half_extents));
    let cylinder = |it: &Cylinder| Core::Cylinder(wide(it.half_height), wide(it.radius));
    let cone = |it: &Cone| Core::Cone(wide(it.half_height), wide(it.radius));
    let (core, radius): (Core, Real) = match shape.as_typed_shape() {
        TypedShape::Ball(it) => (Core::Ball(wide(it.radius)), 0.0),
        TypedShape::Capsule(it) => (hull(&[it.segment.a, it.segment.b]), it.radius),
        TypedShape::Segment(it) => (hull(&[it.a, it.b]), 0.0),
        TypedShape::Cuboid(it) => (cuboid(it), 0.0),
        TypedShape::RoundCuboid(it) => (cuboid(&it.inner_shape), it.border_radius),
        TypedShape::Cylinder(it) => (cylinder(it), 0.0),
        TypedShape::RoundCylinder(it) => (cylinder(&it.inner_shape), it.border_radius),
        TypedShape::Cone(it) => (cone(it), 0.0),
        TypedShape::RoundCone(it) => (cone(&it.inner_shape), it.border_radius),
        TypedShape::Triangle(it) => (hull(it.vertices()), 0.0),
        TypedShape::RoundTriangle(it) => (hull(it.inner_shape.vertices()), it.border_radius),
        TypedShape::ConvexPolyhedron(it) => (hull(it.points()), 0.0),
        TypedShape::RoundConvexPolyhedron(it) => (hull(it.inner_shape.points()), it.border_radius),
        TypedShape::HalfSpace(_) => return Err(ConvertError::Unsupported("a half-space")),
        TypedShape::Custom(_) => return Err(ConvertError::Unsupported("a custom shape")),
        TypedShape::TriMesh(_)
        | TypedShape::HeightField(_)
        | TypedShape::Voxels(_)
        | TypedShape::Polyline(_)
        | TypedShape::Compound(_) => return Err(ConvertError::Unsupported("a composite shape within a compound")),
    };
    Ok(Primitive { core, radius: wide(radius) })
}

/// Whether parry takes what a mesh encloses for material. One that is oriented inwards is a room.
pub(super) fn is_filled(mesh: &TriMesh) -> bool {
    let volume = || {
        let origin = wide_vector(mesh.local_aabb().center());
        let corners = mesh.triangles().map(|it| it.vertices().map(|corner| wide_vector(corner) - origin));
        corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>()
    };
    mesh.flags().contains(TriMeshFlags::ORIENTED) && volume() > 0.0
}

fn mesh(vertices: &[Vector], triangles: &[[u32; 3]], filled: bool) -> Result<Shape, ConvertError> {
    let builder = MeshBuilder::new(vertices.iter().copied().map(wide_vector).collect());
    let mut builder = if filled { builder } else { builder.hollow() };
    triangles.iter().try_for_each(|triangle| builder.facet(triangle))?;
    Ok(builder.build()?.into())
}

/// One of parry's shapes as ours, in the same frame. Round shapes stay exact, and an [`ExactShape`] gives its own back.
///
/// A triangle mesh has an inside only if it is closed, faces outwards and has the flag `ORIENTED`. Any other is a sheet,
/// and so is a height field. Half-spaces and other custom shapes have no counterpart.
pub fn shape_from_parry(shape: &dyn ParryShape) -> Result<Shape, ConvertError> {
    if let Some(it) = shape.as_trimesh() {
        mesh(it.vertices(), it.indices(), is_filled(it))
    } else if let Some((vertices, triangles)) = shape.as_heightfield().map(|it| it.to_trimesh()) {
        mesh(&vertices, &triangles, false)
    } else if let Some((vertices, triangles)) = shape.as_voxels().map(|it| it.to_trimesh()) {
        mesh(&vertices, &triangles, true)
    } else if let Some(it) = shape.as_polyline() {
        let parts = it.segments().map(|segment| Ok((shape_from_parry(&segment)?, Pose::IDENTITY, "")));
        Ok(Shape::compound(parts.collect::<Result<Vec<_>, ConvertError>>()?)?)
    } else if let Some(it) = shape.as_compound() {
        let parts = it.shapes().iter().map(|(pose, part)| Ok((shape_from_parry(&**part)?, pose_from_parry(pose)?, "")));
        Ok(Shape::compound(parts.collect::<Result<Vec<_>, ConvertError>>()?)?)
    } else {
        primitive(shape)?.build()
    }
}
