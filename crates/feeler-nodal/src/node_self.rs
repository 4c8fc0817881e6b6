//! A node against its own mesh.
//!
//! The nearest point is the node itself, and the next nearest lie round it. So in the open a foot must be another local
//! minimum of the distance, and be seen across empty space. A node is behind the far side of its own wall just as it is
//! behind a face that it has sunk into, so the winding number beside the node tells the two apart.

use crate::facet::{bearing, bearing_along_line, corners, face_normal, is_local_minimum, nearest, pseudo_normal};
use crate::node::{Bearing, Node};
use crate::node_sheet::{side_hint, through_sheet};
use crate::thresholds::{PROBE_LIFT, PROBE_ROUNDING, PROBE_SHARE};
use feeler_geom::DVec3;
use feeler_mesh::{Mesh, TriangleFoot};

/// The bearing of vertex `index`, if it is within reach of another part of the mesh or inside one.
pub(crate) fn against_itself(mesh: &Mesh, index: usize, node: &Node) -> Option<Bearing> {
    let is_foreign = |foot: &TriangleFoot| !mesh.triangles()[foot.triangle].contains(&(index as u32));
    if let Some(through) = through_sheet(mesh, node, is_foreign) {
        return Some(through);
    }

    // Nearer than the probe, the winding number cannot tell the sides apart, and the foot's normal does.
    let to_corners = mesh.triangles_at(index).flat_map(|triangle| corners(mesh, triangle));
    let size = to_corners.map(|corner| corner.distance(node.point)).fold(0.0, f64::max);
    let probe_distance = (PROBE_SHARE * size).max(PROBE_ROUNDING * node.point.abs().max_element());
    let touch = 2.0 * probe_distance;
    let is_behind = |foot: &TriangleFoot| {
        mesh.bounds_material(foot.triangle) && pseudo_normal(mesh, foot).dot(node.point - foot.point) < 0.0
    };

    // A node that lies on a flush flank does not bear on it.
    let is_across_space = |foot: &TriangleFoot| {
        if foot.distance <= touch {
            let has_sides = node.outward.is_some() && mesh.bounds_material(foot.triangle);
            return !has_sides || node.is_faced_by(face_normal(mesh, foot.triangle));
        }
        let is_ahead = node.outward.is_none_or(|outward| outward.dot(foot.point - node.point) > 0.0);
        is_ahead && !is_behind(foot)
    };
    let is_in_sight =
        |foot: &TriangleFoot| is_foreign(foot) && is_local_minimum(mesh, foot, node.point) && is_across_space(foot);
    let ahead = nearest(mesh, node.point, node.reach.max(touch), is_in_sight);

    if ahead.is_none_or(|foot| foot.distance > touch)
        && let Some(sunk) = way_out(mesh, index, node, probe_distance, is_foreign)
        && (sunk.is_sure || ahead.is_none_or(|foot| foot.distance > -sunk.bearing.gap))
    {
        return Some(sunk.bearing);
    }
    ahead.map(|foot| {
        bearing_along_line(mesh, &foot, node.point, if is_behind(&foot) { -1.0 } else { 1.0 }, side_hint(node))
    })
}

/// A node that is behind a triangle which faces it.
struct Sunk {
    bearing: Bearing,
    /// Whether the node itself is inside. Otherwise it overhangs, and only the skin next to it is.
    is_sure: bool,
}

/// If the node is inside its own mesh, the nearest foot on the triangles that face it and that it is behind.
fn way_out(
    mesh: &Mesh,
    index: usize,
    node: &Node,
    probe_distance: f64,
    is_foreign: impl Fn(&TriangleFoot) -> bool,
) -> Option<Sunk> {
    let outward = node.outward?;
    let leads_out = |foot: &TriangleFoot| {
        let normal = face_normal(mesh, foot.triangle);
        let is_behind = (foot.point - node.point).dot(normal) > 0.0;
        mesh.bounds_material(foot.triangle) && is_foreign(foot) && node.is_faced_by(normal) && is_behind
    };
    let near = nearest(mesh, node.point, node.reach, leads_out);

    // The probe is just off the node's own triangle that is most opposed to that foot. A flank may be flush, and outside.
    let pressing = near.map_or(outward, |foot| -face_normal(mesh, foot.triangle));
    let own = mesh.triangles_at(index).filter(|&triangle| mesh.bounds_material(triangle));
    let normals = own.map(|triangle| (triangle, face_normal(mesh, triangle))).filter(|own| own.1 != DVec3::ZERO);
    let (triangle, normal) = normals.max_by(|a, b| a.1.dot(pressing).total_cmp(&b.1.dot(pressing)))?;
    let to_middle = corners(mesh, triangle).iter().sum::<DVec3>() / 3.0 - node.point;
    let is_buried_at = |distance: f64| {
        mesh.contains(node.point + to_middle.clamp_length_max(distance) + normal * (PROBE_LIFT * probe_distance))
    };

    if is_buried_at(probe_distance) {
        let foot = near.or_else(|| nearest(mesh, node.point, f64::INFINITY, leads_out))?;
        return Some(Sunk { bearing: bearing_along_line(mesh, &foot, node.point, -1.0, DVec3::ZERO), is_sure: true });
    }

    // For a node that overhangs, the probe goes to the middle of that triangle.
    let foot = near.filter(|_| node.overhang > 0.0)?;
    let normal = face_normal(mesh, foot.triangle);
    let depth = node.depth_under(foot.point, normal, mesh.tolerance())?;
    is_buried_at(f64::INFINITY).then(|| Sunk { bearing: bearing(mesh, &foot, -depth, normal), is_sure: false })
}
