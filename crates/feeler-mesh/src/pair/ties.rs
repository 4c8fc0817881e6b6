//! Drops the pairs of triangles that only tie with the nearest pair, once there have been many.

use super::MeshPair;
use super::descent::Closest;
use crate::Mesh;
use crate::nearest::sound_normal;
use crate::thresholds::{TIE_FACING_COS, TIE_PATIENCE, TIE_ROUND_OFFS, TIE_SIN};
use crate::topology::Role;
use crate::tree::Supports;
use feeler_geom::DVec3;

/// After so many pairs of triangles, one pass over both meshes costs no more than they did.
pub(super) fn patience(pair: &MeshPair<'_>) -> usize {
    TIE_PATIENCE + pair.meshes.iter().map(|placed| placed.mesh.facets.len()).sum::<usize>() / 8
}

/// The unit normal of the flat region that a triangle lies in, which rounding has harmed less than its own.
fn flat_normal(mesh: &Mesh, triangle: u32) -> DVec3 {
    let Some(flat) = mesh.flats.get(triangle as usize) else {
        return sound_normal(&mesh.surface.corners(triangle)).normalize_or_zero();
    };
    let members = (0..).zip(&mesh.flats).filter(|(_, own)| *own == flat);
    members.map(|(member, _)| mesh.surface.area_vector(member)).sum::<DVec3>().normalize_or_zero()
}

/// Measures the supports across the pair `here`, if its triangles are parallel. Returns whether they are.
pub(super) fn level_out(pair: &MeshPair<'_>, here: &Closest, nearest: f64, supports: &mut Supports) -> bool {
    let [a, b] = [0, 1].map(|k| sound_normal(&pair.corners(k, here.triangles[k])).normalize_or_zero());
    if a.dot(b).abs() < 1.0 - 0.5 * TIE_SIN * TIE_SIN {
        return false;
    }

    // The axis leads from A to B. Where they touch, that is out of a solid face; a sheet has no say.
    let touching = nearest <= pair.tolerance;
    let is_solid = pair.meshes[0].mesh.surface.role(here.triangles[0]) == Role::Solid;
    let towards = match (here.distance() > pair.tolerance, is_solid) {
        (true, _) => here.direction(),
        (false, true) => a,
        (false, false) => -b,
    };
    let normal = flat_normal(pair.meshes[0].mesh, here.triangles[0]);
    let Some(axis) = (normal * normal.dot(towards).signum()).try_normalize() else { return false };

    let origin = here.points()[0];
    for (side, axis) in [(0, axis), (1, -axis)] {
        let (mesh, from, axis) = (pair.meshes[side].mesh, pair.seen_by(side, origin), pair.turned_for(side, axis));
        supports.measure(side, &mesh.tree, |triangle| {
            // Any other triangle may hold the proof of an overlap, even if it only reaches the plane.
            let corners = mesh.surface.corners(triangle);
            let is_facing = || {
                let cos = sound_normal(&corners).normalize_or_zero().dot(axis);
                cos > TIE_FACING_COS || (cos < -TIE_FACING_COS && mesh.surface.role(triangle) == Role::Sheet)
            };
            if touching && !is_facing() {
                return f64::INFINITY;
            }
            corners.iter().fold(f64::MIN, |most, &corner| most.max((corner - from).dot(axis)))
        });
    }
    supports.enough =
        Some(if touching { pair.tolerance } else { -(nearest - TIE_ROUND_OFFS * pair.round_off).max(pair.tolerance) });
    true
}
