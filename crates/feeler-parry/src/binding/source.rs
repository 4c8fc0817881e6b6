//! Every kind of parry shape, as a [`Source`] of pieces.

use super::convert::primitive;
use super::parry::partitioning::Bvh;
use super::parry::query::details::NormalConstraints;
use super::parry::shape::{
    AxisMask, Compound, HalfSpace, Shape as ParryShape, ShapeType, Triangle, TrianglePseudoNormals, Voxels,
};
use super::real::{narrow_aabb, narrow_vector, wide, wide_aabb, wide_vector};
use super::{ExactShape, pose_from_parry};
use crate::ConvertError;
use crate::bulk::thickness;
use crate::search::{Extent, Pieces, Plane, Region, Source};
use crate::thresholds::binding::ENDLESS;
use feeler_contact::{Aabb, DVec3, Pose, Shape};
use feeler_mesh::VariantSet;

pub(super) struct Lent<'a>(pub &'a dyn ParryShape);

/// Whether Feeler answers for a pair: one shape is exact or holds an exact one, and neither is another custom shape.
pub(super) fn is_ours(shapes: [&dyn ParryShape; 2]) -> bool {
    let holds = |wanted: fn(&dyn ParryShape) -> bool| {
        shapes.iter().any(|&shape| match shape.as_compound() {
            Some(compound) => compound.shapes().iter().any(|(_, part)| wanted(&**part)),
            None => wanted(shape),
        })
    };
    holds(|shape| shape.as_shape::<ExactShape>().is_some())
        && !holds(|shape| shape.shape_type() == ShapeType::Custom && shape.as_shape::<ExactShape>().is_none())
}

fn plane(half_space: &HalfSpace, pose: Pose) -> Plane {
    Plane { point: pose.translation(), normal: pose.transform_vector(wide_vector(half_space.normal).normalize()) }
}

fn corners(triangle: &Triangle) -> [DVec3; 3] {
    triangle.vertices().map(wide_vector)
}

fn leaves_in<'a>(bvh: &'a Bvh, region: &'a Region) -> impl Iterator<Item = u32> + 'a {
    bvh.leaves(|node| region.meets(&wide_aabb(&node.aabb())))
}

/// Adds a shape that has no parts.
fn gather_simple(
    shape: &dyn ParryShape,
    (subshape, pose): (u32, Pose),
    region: &Region,
    pieces: &mut Pieces,
) -> Result<(), ConvertError> {
    match shape.as_halfspace() {
        Some(half_space) => pieces.add_half_space(subshape, plane(half_space, pose), region)?,
        None => pieces.bodies.push((subshape, pose, primitive(shape)?)),
    }
    Ok(())
}

/// Adds the free faces of the voxels, so that a body slides over them as over one floor.
fn gather_voxels(voxels: &Voxels, within: &Aabb, region: &Region, pieces: &mut Pieces) {
    let size = wide_vector(voxels.voxel_size());
    let sides = [
        (AxisMask::X_POS, 0, 1.0),
        (AxisMask::X_NEG, 0, 0.0),
        (AxisMask::Y_POS, 1, 1.0),
        (AxisMask::Y_NEG, 1, 0.0),
        (AxisMask::Z_POS, 2, 1.0),
        (AxisMask::Z_NEG, 2, 0.0),
    ];
    for voxel in voxels.voxels_intersecting_local_aabb(&narrow_aabb(within.min, within.max)) {
        // Corners come from the grid, so that neighbours share them to the bit.
        let low = DVec3::from(voxel.grid_coords.to_array().map(|index| index as f64));
        if voxel.state.is_empty() || !region.meets(&Aabb::from_points([low * size, (low + 1.0) * size])) {
            continue;
        }
        for (_, axis, level) in sides.into_iter().filter(|side| voxel.state.free_faces().contains(side.0)) {
            let [normal, u, v] = [0, 1, 2].map(|k| DVec3::AXES[(axis + k) % 3]);
            let [a, b, c, d] = [DVec3::ZERO, u, u + v, v].map(|corner| (low + normal * level + corner) * size);
            pieces.triangles.extend([[a, b, c], [a, c, d]].map(|it| (voxel.linear_id.flat_id() as u32, it)));
        }
    }
}

fn extent_of_parts(compound: &Compound) -> Extent {
    let mut extent = Extent { aabb: Aabb::EMPTY, planes: Vec::new() };
    for ((pose, part), aabb) in compound.shapes().iter().zip(compound.aabbs()) {
        match (part.as_halfspace(), pose_from_parry(pose)) {
            (Some(half_space), Ok(pose)) => extent.planes.push(plane(half_space, pose)),
            _ => extent.aabb = extent.aabb.union(&wide_aabb(aabb)),
        }
    }
    extent
}

impl Source for Lent<'_> {
    fn exact(&self) -> Option<&Shape> {
        self.0.as_shape().map(ExactShape::shape)
    }

    fn variants(&self) -> Option<&VariantSet> {
        self.0.as_shape::<ExactShape>()?.variants()
    }

    fn extent(&self) -> Extent {
        if let Some(half_space) = self.0.as_halfspace() {
            return Extent { aabb: Aabb::EMPTY, planes: vec![plane(half_space, Pose::IDENTITY)] };
        }
        let aabb = wide_aabb(&self.0.compute_local_aabb());
        match self.0.as_compound() {
            Some(compound) if aabb.size().max_element() > ENDLESS => extent_of_parts(compound),
            _ => Extent { aabb, planes: Vec::new() },
        }
    }

    fn is_piecewise(&self) -> bool {
        use ShapeType::{Compound, HalfSpace, HeightField, Polyline, TriMesh, Voxels};
        matches!(self.0.shape_type(), Compound | HalfSpace | HeightField | Polyline | TriMesh | Voxels)
    }

    fn gather(&self, region: &Region, pieces: &mut Pieces) -> Result<(), ConvertError> {
        // Grids are asked by a box, which must not be so far out that its cells have no numbers.
        let within = || {
            let (own, wanted) = (self.extent().aabb, region.aabb.grown(region.reach));
            let own = own.grown(own.size().length());
            region.meets(&own).then(|| Aabb::from_points([own.min.max(wanted.min), own.max.min(wanted.max)]))
        };

        if let Some(mesh) = self.0.as_trimesh() {
            pieces.triangles.extend(leaves_in(mesh.bvh(), region).map(|id| (id, corners(&mesh.triangle(id)))));
        } else if let Some(field) = self.0.as_heightfield() {
            let Some(within) = within() else { return Ok(()) };
            field.map_elements_in_local_aabb(&narrow_aabb(within.min, within.max), &mut |id, triangle| {
                if region.meets(&Aabb::from_points(corners(triangle))) {
                    pieces.triangles.push((id, corners(triangle)));
                }
            });
        } else if let Some(voxels) = self.0.as_voxels() {
            within().into_iter().for_each(|within| gather_voxels(voxels, &within, region, pieces));
        } else if let Some(line) = self.0.as_polyline() {
            for id in leaves_in(line.bvh(), region) {
                gather_simple(&line.segment(id), (id, Pose::IDENTITY), region, pieces)?;
            }
        } else if let Some(compound) = self.0.as_compound() {
            for id in leaves_in(compound.bvh(), region) {
                let (pose, part) = &compound.shapes()[id as usize];
                gather_simple(&**part, (id, pose_from_parry(pose)?), region, pieces)?;
            }
        } else {
            gather_simple(self.0, (0, Pose::IDENTITY), region, pieces)?;
        }
        Ok(())
    }

    fn nearest(&self, point: DVec3) -> DVec3 {
        wide_vector(self.0.project_local_point(narrow_vector(point), false).point)
    }

    fn thickness(&self) -> f64 {
        if let Some(exact) = self.0.as_shape::<ExactShape>() {
            exact.thickness()
        } else if let Some(compound) = self.0.as_compound() {
            let thicknesses = compound.shapes().iter().map(|(_, part)| Lent(&**part).thickness());
            thicknesses.filter(|&thickness| thickness > 0.0).reduce(f64::min).unwrap_or(0.0)
        } else if self.is_piecewise() {
            0.0
        } else {
            // Parry leaves the border of a round shape out of its mass.
            let own = thickness(&self.extent().aabb, wide(self.0.mass_properties(1.0).mass()));
            own.max(primitive(self.0).map_or(0.0, |primitive| primitive.radius))
        }
    }

    fn is_convex(&self) -> bool {
        self.0.is_convex()
    }

    fn deforms(&self) -> bool {
        self.is_piecewise() && self.0.as_composite_shape().is_some_and(|it| it.is_deformable())
    }

    fn admitted(&self, subshape: u32, normal: DVec3) -> Option<DVec3> {
        // The patch has dealt with the inner edges of triangles, and has done so exactly. Their side is left.
        let front = |cones: Option<TrianglePseudoNormals>| {
            cones.is_none_or(|cones| cones.project_local_normal(narrow_vector(normal)).is_some()).then_some(normal)
        };
        if let Some(mesh) = self.0.as_trimesh() {
            return front(mesh.triangle_normal_constraints(subshape));
        }
        if let Some(field) = self.0.as_heightfield() {
            return front(field.triangle_normal_constraints(subshape));
        }

        let Some(compound) = self.0.as_compound() else { return Some(normal) };
        let Some(cones) = compound.part_normal_constraints(subshape) else { return Some(normal) };
        let rotation = compound.shapes()[subshape as usize].0.rotation;
        let admitted = cones.project_local_normal(rotation.inverse() * narrow_vector(normal))?;
        Some(wide_vector(rotation * admitted).normalize())
    }
}
