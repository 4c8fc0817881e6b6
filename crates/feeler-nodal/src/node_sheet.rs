//! A node that has passed through a sheet.
//!
//! A sheet has no inside, so only the past tells its sides apart. The nearest point will not do for that: between two
//! layers it jumps from one to the other. So the last step's foot is followed over the sheet.

use crate::facet::{bearing, bearing_along_line, face_normal, is_on_rim, triangles_round};
use crate::node::{Bearing, Node};
use feeler_geom::DVec3;
use feeler_mesh::{Mesh, TriangleFoot};

/// The side that a node which lies on a sheet is taken to be on: where it was, or else where its own body is.
pub(crate) fn side_hint(node: &Node) -> DVec3 {
    node.last.map(|(_, normal)| normal).or(node.outward.map(|outward| -outward)).unwrap_or_default()
}

/// The bearing of a node that is behind the sheet which it bore on at the last step. `admit` may rule the foot out.
pub(crate) fn through_sheet(mesh: &Mesh, node: &Node, admit: impl Fn(&TriangleFoot) -> bool) -> Option<Bearing> {
    let (triangle, last_normal) = node.last.filter(|&(triangle, _)| !mesh.bounds_material(triangle))?;
    let foot = descend(mesh, triangle, node.point);
    if (node.point - foot.point).dot(last_normal) >= 0.0 || !admit(&foot) {
        return None;
    }

    // A node that is beyond the rim has gone round the sheet, not through it.
    if is_on_rim(mesh, &foot) {
        let face = face_normal(mesh, foot.triangle).try_normalize()?;
        let normal = if face.dot(last_normal) < 0.0 { -face } else { face };
        return node
            .depth_under(foot.point, normal, mesh.tolerance())
            .map(|depth| bearing(mesh, &foot, -depth, normal));
    }
    Some(bearing_along_line(mesh, &foot, node.point, -1.0, last_normal))
}

/// Walks from a triangle to a local minimum of the distance. It ends, since the distance falls at every step.
fn descend(mesh: &Mesh, start: usize, point: DVec3) -> TriangleFoot {
    let mut foot = mesh.foot_on(start, point);
    loop {
        let others = triangles_round(mesh, &foot).map(|triangle| mesh.foot_on(triangle, point));
        match others.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
            Some(next) if next.distance < foot.distance => foot = next,
            _ => return foot,
        }
    }
}
