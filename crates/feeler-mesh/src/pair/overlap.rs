//! Tells overlapping from touching.
//!
//! Bodies that overlap either have surfaces that meet, or a whole part of one lies inside the other. Where a triangle
//! meets a solid one, points behind that are tried: one that is deeper than the tolerance is the proof, and the witness.
//! Two sheets have no depth, and are left to [`super::sheets`].

use super::descent::Closest;
use super::{MeshPair, sheets};
use crate::nearest::{NEXT, sound_normal};
use crate::shape::element::Element;
use crate::thresholds::{MAX_PROBES, PROBE_SHRINK, SHARED_DEPTH};
use crate::topology::Role;
use crate::tree::Item;
use feeler_bvh::{Step, descend};
use feeler_contact::State;
use feeler_contact::backend::Nearest;
use feeler_geom::DVec3;
use smallvec::SmallVec;

/// A triangle clipped by up to four planes.
type Polygon = SmallVec<[DVec3; 8]>;

fn overlapping(pair: &MeshPair<'_>, point: DVec3, elements: [Element; 2], feet: [DVec3; 2]) -> Nearest {
    let sites = [0, 1].map(|k| pair.site(k, elements[k], feet[k]));
    Nearest { distance: 0.0, state: State::Overlapping, points: [point; 2], sites, depth: None }
}

/// Whether a point is deeper than the tolerance in one of the meshes.
fn is_deep(pair: &MeshPair<'_>, host: usize, point: DVec3) -> bool {
    let (mesh, point) = (pair.meshes[host].mesh, pair.seen_by(host, point));
    mesh.nearest(point, pair.tolerance).is_none() && mesh.contains(point)
}

/// Looks for a part of one mesh inside the other. One point speaks for a part, unless the surfaces meet.
pub(super) fn contained(pair: &MeshPair<'_>) -> Option<Nearest> {
    for (guest, host) in [(1, 0), (0, 1)].into_iter().filter(|&(_, host)| pair.meshes[host].mesh.has_solid) {
        let mesh = pair.meshes[host].mesh;
        let mut parts = pair.meshes[guest].mesh.patches.iter().map(|patch| patch.samples[0]);
        let mut buried = |triangle: u32| {
            let corner = 3 * triangle;
            let point = pair.point(guest, corner);
            let own = pair.seen_by(host, point);
            if mesh.contains(own)
                && let Some((triangle, foot, depth)) = mesh.nearest(own, f64::INFINITY)
                && depth > pair.tolerance
            {
                let (mut elements, mut feet) = ([Element::Vertex(corner); 2], [point; 2]);
                (elements[host], feet[host]) = (Element::of_foot(triangle, foot), pair.meshes[host].place(foot.point));
                return Some(overlapping(pair, point, elements, feet));
            }
            None
        };
        let cloud = pair.meshes[guest].mesh;
        let found = if cloud.is_cloud { among_points(pair, guest, &mut buried) } else { parts.find_map(buried) };
        if found.is_some() {
            return found;
        }
    }
    None
}

/// Tries the points of a cloud. Where the other's surface keeps clear of a subtree, one point speaks for all.
fn among_points(pair: &MeshPair<'_>, guest: usize, buried: &mut impl FnMut(u32) -> Option<Nearest>) -> Option<Nearest> {
    let (cloud, host) = (pair.meshes[guest].mesh, pair.meshes[1 - guest].mesh);
    let mut found = None;
    descend(&cloud.tree, cloud.tree.root(), &mut |item: Item| {
        let (obb, points) = (cloud.item_box(item), &cloud.tree.order[cloud.tree.slots_of(item)]);
        let center = pair.seen_by(1 - guest, pair.meshes[guest].place(obb.frame.origin));
        let is_clear = host.nearest(center, obb.half.length() + 2.0 * pair.tolerance).is_none();
        if !is_clear && item.level() > 0 {
            return Step::Open;
        }
        found = points[..if is_clear { 1 } else { points.len() }].iter().copied().find_map(&mut *buried);
        if found.is_some() { Step::Stop } else { Step::Skip }
    });
    found
}

/// Looks for an overlap where two triangles meet.
pub(super) fn examine(pair: &MeshPair<'_>, met: &Closest) -> Option<Nearest> {
    let corners = [0, 1].map(|k| pair.corners(k, met.triangles[k]));
    let normals = corners.each_ref().map(|corners| sound_normal(corners).normalize_or_zero());
    let solid = [0, 1].map(|k| pair.meshes[k].mesh.surface.role(met.triangles[k]) == Role::Solid);
    let is_folded = |k: usize| pair.meshes[k].mesh.is_folded(met.triangles[k]);

    // Behind a solid face, look on the other triangle, and then in the material that coincident faces share.
    let behind_face = |host: usize, face: (&[DVec3; 3], DVec3)| {
        let guest = 1 - host;
        probe(pair, host, face, &corners[guest], met.points()[guest]).or_else(|| {
            let alike = solid[guest] && (face.1.dot(normals[guest]) > 0.0 || is_folded(guest));
            alike.then(|| shared(pair, face, &corners[guest]))?
        })
    };

    // At a fold, the material may lie in front of a face.
    let behind = |host: usize| {
        let [a, b, c] = corners[host];
        behind_face(host, (&[a, b, c], normals[host]))
            .or_else(|| is_folded(host).then(|| behind_face(host, (&[a, c, b], -normals[host])))?)
    };

    let point = if solid == [false; 2] {
        sheets::crossing(pair, met, &corners, normals)
    } else {
        (0..2).filter(|&host| solid[host] && normals[host] != DVec3::ZERO).find_map(behind)
    };
    point.map(|point| overlapping(pair, point, met.elements(), met.points()))
}

/// The part of a polygon that is not ahead of a plane.
fn clip(polygon: &[DVec3], origin: DVec3, normal: DVec3) -> Polygon {
    let mut kept = Polygon::new();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let heights = [from, to].map(|point| normal.dot(point - origin));
        if heights[0] <= 0.0 {
            kept.push(from);
        }
        if heights[0] * heights[1] < 0.0 {
            kept.push(from.lerp(to, heights[0] / (heights[0] - heights[1])));
        }
    }
    kept
}

/// The part of a polygon that is over or under a triangle.
fn clip_to_prism(polygon: &[DVec3], (corners, normal): (&[DVec3; 3], DVec3)) -> Polygon {
    (0..3).fold(polygon.into(), |left, k| clip(&left, corners[k], (corners[NEXT[k]] - corners[k]).cross(normal)))
}

fn middle(polygon: &[DVec3]) -> Option<DVec3> {
    (!polygon.is_empty()).then(|| polygon.iter().sum::<DVec3>() / polygon.len() as f64)
}

/// A point of the guest's triangle that is deep in the host, whose face it meets at `meeting`.
fn probe(
    pair: &MeshPair<'_>,
    host: usize,
    face: (&[DVec3; 3], DVec3),
    guest: &[DVec3; 3],
    meeting: DVec3,
) -> Option<DVec3> {
    let (origin, normal) = (face.0[0], face.1);
    let depth = |point: DVec3| normal.dot(origin - point);

    // Only the part that is deeper than the tolerance behind the plane can hold such a point.
    let sunk = clip(guest, origin - normal * pair.tolerance, normal);
    let deepest = sunk.iter().copied().max_by(|a, b| depth(*a).total_cmp(&depth(*b)))?;
    let under = clip_to_prism(&sunk, face);

    // Going from where the triangles cross keeps clear of the face's sides, as their first common point may not.
    let start =
        middle(&clip_to_prism(&clip(&clip(guest, origin, normal), origin - normal * pair.tolerance, -normal), face));
    let towards = |from: DVec3, target: DVec3| {
        let points = std::iter::successors(Some(target), move |&point| Some(from.lerp(point, PROBE_SHRINK)));
        points.take(MAX_PROBES).take_while(|&point| depth(point) > pair.tolerance)
    };
    let paths = [(start.unwrap_or(meeting), middle(&under)), (meeting, middle(&sunk)), (meeting, Some(deepest))];
    paths
        .into_iter()
        .filter_map(|(from, to)| Some(towards(from, to?)))
        .flatten()
        .find(|&point| is_deep(pair, host, point))
}

/// A point of both bodies behind two solid faces that lie in one plane and face the same way.
fn shared(pair: &MeshPair<'_>, face: (&[DVec3; 3], DVec3), guest: &[DVec3; 3]) -> Option<DVec3> {
    let point = middle(&clip_to_prism(guest, face))?;
    let inner = point - face.1 * (SHARED_DEPTH * pair.tolerance);
    (face.1.dot(point - face.0[0]).abs() <= pair.tolerance && (0..2).all(|host| is_deep(pair, host, inner)))
        .then_some(inner)
}
