//! A node against a mesh.
//!
//! Outside, the foot is the nearest point. Inside, that may be on a flank which the node has not come through: two bars
//! of one section meet end to end, and the rim nodes of each lie on the flanks of the other. So there the foot is the
//! nearest point of the triangles that face the node, if one is within reach.

use crate::facet::{bearing, bearing_along_line, face_normal, nearest};
use crate::node::{Bearing, Node};
use crate::node_sheet::{side_hint, through_sheet};
use feeler_mesh::{Mesh, TriangleFoot};

/// The bearing at any distance. There is none only if the node is too far away to be measured.
pub(crate) fn against_mesh(mesh: &Mesh, node: &Node) -> Option<Bearing> {
    // A sheet within material is no way out of it.
    let is_inside = mesh.contains(node.point);
    if !is_inside && let Some(through) = through_sheet(mesh, node, |_| true) {
        return Some(through);
    }
    let foot = nearest(mesh, node.point, f64::INFINITY, |foot| !is_inside || mesh.bounds_material(foot.triangle))?;

    if (is_inside || foot.distance <= node.overhang + mesh.tolerance())
        && let Some(facing) = on_facing_triangle(mesh, node, &foot, is_inside)
    {
        return Some(facing);
    }
    Some(bearing_along_line(mesh, &foot, node.point, if is_inside { -1.0 } else { 1.0 }, side_hint(node)))
}

/// The bearing on the nearest triangle that faces the node, if the node is behind that.
fn on_facing_triangle(mesh: &Mesh, node: &Node, nearest_of_all: &TriangleFoot, is_inside: bool) -> Option<Bearing> {
    let faces =
        |foot: &TriangleFoot| mesh.bounds_material(foot.triangle) && node.is_faced_by(face_normal(mesh, foot.triangle));
    let foot = Some(*nearest_of_all).filter(faces).or_else(|| nearest(mesh, node.point, node.reach, faces))?;
    let normal = face_normal(mesh, foot.triangle);

    if is_inside && foot.distance > mesh.tolerance() {
        let is_behind = (foot.point - node.point).dot(normal) > 0.0;
        return is_behind.then(|| bearing_along_line(mesh, &foot, node.point, -1.0, normal));
    }
    node.depth_under(foot.point, normal, mesh.tolerance()).map(|depth| bearing(mesh, &foot, -depth, normal))
}
