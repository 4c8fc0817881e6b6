//! The triangles round a point, for searches that choose among them by rules of their own.

use crate::Mesh;
use crate::nearest::on_triangle;
use feeler_geom::DVec3;

/// The point of one triangle that is nearest to a given point.
#[derive(Clone, Copy, Debug)]
pub struct TriangleFoot {
    /// The index of the triangle.
    pub triangle: usize,
    /// The nearest point.
    pub point: DVec3,
    /// A bit for each corner that has a share in it: one at a vertex, two on a side.
    pub corners: u8,
    /// How far away it is.
    pub distance: f64,
}

/// The foot of a point on one triangle.
#[inline]
pub fn foot_on(mesh: &Mesh, triangle: usize, point: DVec3) -> TriangleFoot {
    let foot = on_triangle(&mesh.surface.corners(triangle as u32), point);
    TriangleFoot { triangle, point: foot.point, corners: foot.corners, distance: foot.point.distance(point) }
}

/// Visits the feet that are within `reach` of a point, near ones first, but for those on inner walls. Each visit returns
/// the new reach.
pub fn feet_within(mesh: &Mesh, point: DVec3, mut reach: f64, mut visit: impl FnMut(TriangleFoot) -> f64) {
    mesh.tree.near_point(point, reach, &mut |triangle| {
        let foot = foot_on(mesh, triangle as usize, point);
        if foot.distance <= reach && !mesh.surface.is_buried(triangle) {
            reach = visit(foot);
        }
        reach
    });
}
