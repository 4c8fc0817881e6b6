//! The foot of a node on a mesh: finding it, its normals, its weights, and what lies round it.

use crate::Support;
use crate::node::Bearing;
use crate::thresholds::LEAN_SIN;
use feeler_geom::DVec3;
use feeler_mesh::{Mesh, TriangleFoot};

/// The bits of a foot that is within its triangle.
const ALL_CORNERS: u8 = 0b111;

pub(crate) fn corners(mesh: &Mesh, triangle: usize) -> [DVec3; 3] {
    mesh.triangles()[triangle].map(|vertex| mesh.vertices()[vertex as usize])
}

/// The unit normal, or zero for a triangle without area.
pub(crate) fn face_normal(mesh: &Mesh, triangle: usize) -> DVec3 {
    let [a, b, c] = corners(mesh, triangle);
    (b - a).cross(c - a).normalize_or_zero()
}

/// The outward normal at a vertex of a closed part: the mean of its triangles' normals, weighted by their angles. That
/// does not depend on how the faces round it were cut into triangles.
pub(crate) fn vertex_normal(mesh: &Mesh, vertex: usize) -> Option<DVec3> {
    let weighted = |triangle: usize| {
        let at = mesh.triangles()[triangle].iter().position(|&corner| corner as usize == vertex)?;
        let points = corners(mesh, triangle);
        let [u, v] = [1, 2].map(|step| points[(at + step) % 3] - points[at]);
        let area = u.cross(v);
        Some(area.try_normalize()? * area.length().atan2(u.dot(v)))
    };
    let solid = mesh.triangles_at(vertex).filter(|&triangle| mesh.bounds_material(triangle));
    solid.filter_map(weighted).sum::<DVec3>().try_normalize()
}

/// The nearest of the feet within `reach` that `admit` lets through. The lowest triangle wins a tie.
pub(crate) fn nearest(
    mesh: &Mesh,
    point: DVec3,
    reach: f64,
    admit: impl Fn(&TriangleFoot) -> bool,
) -> Option<TriangleFoot> {
    let mut best: Option<TriangleFoot> = None;
    mesh.feet_within(point, reach, |foot| {
        if best.is_none_or(|best| (foot.distance, foot.triangle) < (best.distance, best.triangle)) && admit(&foot) {
            best = Some(foot);
        }
        best.map_or(reach, |best| best.distance)
    });
    best
}

/// The vertices that have a share in a foot.
fn vertices_of(mesh: &Mesh, foot: &TriangleFoot) -> impl Iterator<Item = u32> + Clone + use<> {
    let (vertices, shared) = (mesh.triangles()[foot.triangle], foot.corners);
    (0..3).filter(move |corner| shared >> corner & 1 == 1).map(move |corner| vertices[corner])
}

/// The triangles that hold a foot.
pub(crate) fn triangles_round<'a>(mesh: &'a Mesh, foot: &TriangleFoot) -> impl Iterator<Item = usize> + use<'a> {
    let vertices = vertices_of(mesh, foot);
    let first = vertices.clone().next().expect("a foot has a corner");
    let holds = move |triangle: &usize| vertices.clone().all(|vertex| mesh.triangles()[*triangle].contains(&vertex));
    mesh.triangles_at(first as usize).filter(holds)
}

/// Whether a foot is on the open border of a sheet.
pub(crate) fn is_on_rim(mesh: &Mesh, foot: &TriangleFoot) -> bool {
    let has_open_side = |triangle: usize| {
        let own = mesh.triangles()[triangle];
        let holds =
            |side: usize| vertices_of(mesh, foot).all(|vertex| [own[side], own[(side + 1) % 3]].contains(&vertex));
        (0..3).any(|side| holds(side) && mesh.neighbors(triangle, side).next().is_none())
    };
    triangles_round(mesh, foot).any(has_open_side)
}

/// Whether no way over the surface leads from a foot towards its point.
pub(crate) fn is_local_minimum(mesh: &Mesh, foot: &TriangleFoot, point: DVec3) -> bool {
    let leads_nearer = |corner: DVec3| {
        let along = corner - foot.point;
        along.dot(point - foot.point) > along.length() * (LEAN_SIN * foot.distance + mesh.tolerance())
    };
    foot.corners == ALL_CORNERS || !triangles_round(mesh, foot).flat_map(|other| corners(mesh, other)).any(leads_nearer)
}

/// The pseudo-normal at a foot on a closed part. A point is in front of its nearest foot where it is on this side.
pub(crate) fn pseudo_normal(mesh: &Mesh, foot: &TriangleFoot) -> DVec3 {
    let at_feature = if foot.corners.count_ones() == 1 {
        vertices_of(mesh, foot).find_map(|vertex| vertex_normal(mesh, vertex as usize))
    } else {
        let solid = triangles_round(mesh, foot).filter(|&triangle| mesh.bounds_material(triangle));
        solid.map(|triangle| face_normal(mesh, triangle)).sum::<DVec3>().try_normalize()
    };
    at_feature.unwrap_or_else(|| face_normal(mesh, foot.triangle))
}

/// The barycentric coordinates of a foot. Corners that have no share in it get exactly zero.
fn weights(mesh: &Mesh, foot: &TriangleFoot) -> [f64; 3] {
    let offsets = corners(mesh, foot.triangle).map(|corner| corner - foot.point);
    let has_share = |corner: usize| foot.corners >> corner & 1 == 1;

    // A corner weighs as much as what lies opposite it: an area within the triangle, and a length on a side.
    let opposite = [0, 1, 2].map(|corner| {
        let [next, last] = [1, 2].map(|step| (corner + step) % 3);
        match (has_share(corner), has_share(next), has_share(last)) {
            (false, ..) => 0.0,
            (true, true, true) => offsets[next].cross(offsets[last]).length(),
            (true, true, false) => offsets[next].length(),
            (true, false, true) => offsets[last].length(),
            (true, false, false) => 1.0,
        }
    });
    let sum: f64 = opposite.iter().sum();
    if sum > 0.0 { opposite.map(|weight| weight / sum) } else { [1.0, 0.0, 0.0] }
}

/// The bearing on a foot, with a given gap and normal.
pub(crate) fn bearing(mesh: &Mesh, foot: &TriangleFoot, gap: f64, normal: DVec3) -> Bearing {
    let vertices = mesh.triangles()[foot.triangle].map(|vertex| vertex as usize);
    let support = Support::Facet { part: 0, triangle: foot.triangle, vertices, weights: weights(mesh, foot) };
    Bearing { gap, normal, point: foot.point, support }
}

/// The bearing along the line between a point and its foot. `sign` is that of the gap. Where the point lies on a sheet,
/// the normal is on the side of `hint`.
pub(crate) fn bearing_along_line(mesh: &Mesh, foot: &TriangleFoot, point: DVec3, sign: f64, hint: DVec3) -> Bearing {
    let (line, face) = ((point - foot.point) * sign, face_normal(mesh, foot.triangle));
    let turned_to = |side: DVec3| if face.dot(side) < 0.0 { -face } else { face };

    // On the surface the line is noise, and near a face it is less precise than the face's own normal.
    let normal = match (foot.distance > mesh.tolerance(), mesh.bounds_material(foot.triangle)) {
        (true, _) if foot.corners == ALL_CORNERS => turned_to(line),
        (true, _) => line / foot.distance,
        (false, true) => pseudo_normal(mesh, foot),
        (false, false) => turned_to(hint),
    };
    let normal = if normal == DVec3::ZERO { line.normalize_or(hint.normalize_or(DVec3::Z)) } else { normal };
    bearing(mesh, foot, sign * foot.distance, normal)
}
