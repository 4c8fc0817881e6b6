//! Normals that agree from face to face, and that point out of the material.

use crate::carrier::lerp;
use crate::extent::{Extent, Site};
use crate::model::{Edge, EdgeUse, Model, Shell};
use crate::raw::ShellKind;
use crate::tessellate::Tessellation;
use crate::thresholds::{BOX_ACCURACY, CAVITY_DEFLECTION, FOLDED_SHARE, INTO_EDGE, SURE_OUTWARD, TANGENT, UNSURE_VOTE};
use crate::trim::{Outline, Parts, Place};
use feeler_geom::{Aabb, DQuat, DVec3, DisjointSets, Pose};
use std::cell::LazyCell;
use std::collections::BTreeMap;

impl Model {
    fn normal_along(&self, used: &EdgeUse, t: f64) -> DVec3 {
        let face = &self.faces[used.face];
        face.normal(face.trim.edge_uv(used.slot, t))
    }

    /// Turns the face's normal, or takes the other part of its surface, or both.
    fn alter(&mut self, index: usize, turn: bool, other_part: Option<&Outline>) {
        let face = &mut self.faces[index];
        face.reversed ^= turn;
        if let Some(outline) = other_part {
            let parts = Parts { vertices: &self.vertices, edges: &self.edges, resolution: self.resolution };
            face.trim = face.trim.complement(outline, face.reversed, parts);
        }
        for (slot, used) in face.uses.iter_mut().enumerate() {
            used.face_on_left = face.trim.rims[slot].face_on_left != face.reversed;
            let same = self.edges[used.edge].uses.iter_mut().filter(|other| other.face == index && other.slot == slot);
            same.for_each(|other| other.face_on_left = used.face_on_left);
        }
    }
}

/// Whether a face holds its own seams, which lie within it by definition. Nothing if it has none that tell.
fn holds_its_seams(model: &Model, index: usize) -> Option<bool> {
    let face = &model.faces[index];
    let seams = (0..face.uses.len()).filter(|&slot| face.trim.rims[slot].is_seam);
    let mut told = seams.filter_map(|slot| {
        let uv = face.trim.edge_uv(slot, lerp(model.edges[face.uses[slot].edge].range, 0.5));
        Some(face.trim.classify(uv, face.surface.point(uv))).filter(|&place| place != Place::Border)
    });
    let first = told.next()?;
    told.all(|other| other == first).then_some(first == Place::Inside)
}

/// Two faces agree if they lie on opposite sides of their edge. Where some do not, the fewer are changed.
///
/// A face on a sphere or a torus may be wrong in its normal or in the part of the surface that its bounds chose. A seam
/// tells the part. Without one, its normal is right unless it folds back flat on most of its neighbours; the rest follows from that.
pub(super) fn agree_with_neighbours(model: &mut Model, outlines: &[Outline]) {
    let mut may_swap: Vec<bool> = model.faces.iter().map(|face| face.trim.has_complement()).collect();
    for (index, outline) in outlines.iter().enumerate() {
        if let Some(holds) = may_swap[index].then(|| holds_its_seams(model, index)).flatten() {
            model.alter(index, false, (!holds).then_some(outline));
            may_swap[index] = false;
        }
    }

    // The edges between two faces of one shell carry the vote.
    let shell = |used: EdgeUse| model.faces[used.face].shell;
    let shared = |edge: &&Edge| matches!(edge.uses[..], [a, b] if a.face != b.face && shell(a) == shell(b));
    let mut links: Vec<&Edge> = model.edges.iter().filter(shared).collect();
    if links.iter().any(|edge| differ(edge)) {
        // Where the edges of a sliver contradict each other, the longer ones decide.
        links.sort_by_cached_key(|edge| std::cmp::Reverse(edge.rough_length().to_bits()));
    }
    let wrong = outvoted(model, &links);

    // A face that has no choice of part can only be wrong in its normal.
    let closed = |model: &Model, index: usize| model.shells[model.faces[index].shell].closed;
    let (free, bound): (Vec<usize>, Vec<usize>) =
        (0..model.faces.len()).partition(|&index| may_swap[index] && closed(model, index));
    for index in bound.into_iter().filter(|&index| wrong[index]) {
        model.alter(index, true, None);
    }

    // The face that folds back most is turned first, which may clear its neighbours.
    let mut folded: Vec<(f64, usize)> =
        free.iter().map(|&index| (folding(model, index), index)).filter(|fold| fold.0 > 0.0).collect();
    folded.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut other_part = wrong;
    for (_, index) in folded {
        if folding(model, index) > 0.0 {
            model.alter(index, true, None);
            other_part[index] ^= true;
        }
    }

    for index in free.into_iter().filter(|&index| other_part[index]) {
        model.alter(index, false, Some(&outlines[index]));
    }
}

/// Whether the faces of an edge lie on the same side of it.
fn differ(edge: &Edge) -> bool {
    edge.uses[0].face_on_left == edge.uses[1].face_on_left
}

/// For each face, whether it differs from most of those that the `links` join it to. An earlier link overrules a later.
fn outvoted(model: &Model, links: &[&Edge]) -> Vec<bool> {
    // Each face is a member twice: as it is, and turned. So a set holds what agrees, and its root says which first face.
    let mut sets = DisjointSets::<usize>::new(2 * model.faces.len());
    for edge in links {
        let (a, b) = (2 * edge.uses[0].face, 2 * edge.uses[1].face + usize::from(differ(edge)));
        if sets.root(a) / 2 != sets.root(b) / 2 {
            sets.join(a, b);
            sets.join(a ^ 1, b ^ 1);
        }
    }
    let roots: Vec<usize> = (0..model.faces.len()).map(|face| sets.root(2 * face)).collect();

    let mut balance = vec![0.0; model.faces.len()];
    for (face, root) in model.faces.iter().zip(&roots) {
        let weight = if face.trim.has_complement() { UNSURE_VOTE } else { 1.0 };
        balance[root / 2] += if root % 2 == 1 { weight } else { -weight };
    }
    roots.iter().map(|root| (root % 2 == 1) != (balance[root / 2] > 0.0)).collect()
}

/// Positive if the face's normal is opposite to its neighbour's along most of its border where the two are tangent,
/// and that is a fair part of the whole.
fn folding(model: &Model, index: usize) -> f64 {
    let (mut opposed, mut smooth, mut total) = (0.0, 0.0, 0.0);
    for edge in model.faces[index].uses.iter().map(|used| &model.edges[used.edge]) {
        if let [a, b] = edge.uses[..]
            && a.face != b.face
        {
            let cosine = |at: f64| {
                let t = lerp(edge.range, at);
                model.normal_along(&a, t).dot(model.normal_along(&b, t))
            };
            let (length, first) = (edge.rough_length(), cosine(0.3));
            total += length;
            smooth += if first > TANGENT { length } else { 0.0 };
            opposed += if first < -TANGENT && cosine(0.8) < -TANGENT { length } else { 0.0 };
        }
    }
    if opposed > smooth && opposed > FOLDED_SHARE * total { opposed / total } else { 0.0 }
}

/// Splits closed shells into their connected parts, finds which are cavities, and turns those that are inside out.
pub(super) fn point_outwards(model: &mut Model, kinds: &[ShellKind]) {
    let mut sets = DisjointSets::new(model.faces.len());
    for pair in model.edges.iter().flat_map(|edge| edge.uses.windows(2)) {
        if model.faces[pair[0].face].shell == model.faces[pair[1].face].shell {
            sets.join(pair[0].face, pair[1].face);
        }
    }
    let mut parts = BTreeMap::<(usize, usize), Vec<usize>>::new();
    for (index, face) in model.faces.iter().enumerate() {
        let root = if model.shells[face.shell].closed { sets.root(index) } else { 0 };
        parts.entry((face.shell, root)).or_default().push(index);
    }

    // Normals point away from what a part encloses, unless that is a cavity.
    let closed: Vec<(usize, &[usize])> = parts
        .iter()
        .filter(|(key, _)| model.shells[key.0].closed)
        .map(|(key, faces)| (key.0, faces.as_slice()))
        .collect();
    let mut voids = cavities(model, &closed, kinds).into_iter();
    let mut shells = Vec::new();
    for ((shell, _), faces) in &parts {
        let Shell { id, closed, .. } = model.shells[*shell];
        let void = closed && voids.next() == Some(true);
        let outwardness = if closed { outwardness(model, faces) } else { 0.0 };
        if outwardness != 0.0 && (outwardness > 0.0) == void {
            faces.iter().for_each(|&index| model.alter(index, true, None));
        }
        faces.iter().for_each(|&index| model.faces[index].shell = shells.len());
        shells.push(Shell { id, closed, void });
    }
    model.shells = shells;
}

/// For each closed part, given with its shell, whether it lies inside an odd number of the others.
fn cavities(model: &Model, parts: &[(usize, &[usize])], kinds: &[ShellKind]) -> Vec<bool> {
    if parts.len() < 2 {
        return vec![false; parts.len()];
    }
    let boxes: Vec<Aabb> = parts.iter().map(|part| Extent::new(model, part.1).bounding_box(Pose::IDENTITY)).collect();
    let mesh = LazyCell::new(|| model.tessellate(CAVITY_DEFLECTION * model.size).unwrap_or_default());
    let is_void = |index: usize| {
        let within = |&other: &usize, slack: f64| {
            let (inner, outer) = (boxes[index], boxes[other].grown(slack * model.size));
            other != index && outer.min.cmple(inner.min).all() && inner.max.cmple(outer.max).all()
        };

        // What the file calls a void is one if any box holds it. Any other part has to prove it with points of its own.
        if kinds[parts[index].0] == ShellKind::Void {
            return (0..parts.len()).any(|other| within(&other, BOX_ACCURACY));
        }
        let faces = parts[index].1.iter().step_by(parts[index].1.len().div_ceil(8)).map(|&face| &model.faces[face]);
        let points =
            || faces.clone().flat_map(|face| face.trim.interior_points().first().map(|&uv| face.surface.point(uv)));
        let around = (0..parts.len()).filter(|other| within(other, -BOX_ACCURACY));
        around.filter(|&other| points().all(|point| encloses(&mesh, parts[other].1, point))).count() % 2 == 1
    };
    (0..parts.len()).map(is_void).collect()
}

/// Whether the triangles of the faces, which are sorted, wind round the point.
fn encloses(mesh: &Tessellation, faces: &[usize], point: DVec3) -> bool {
    let own =
        mesh.triangles.iter().zip(&mesh.faces).filter(|(_, face)| faces.binary_search(&(**face as usize)).is_ok());
    let half_angles = own.map(|(&triangle, _)| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| (corner - point).normalize_or_zero());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    });
    half_angles.sum::<f64>().abs() > std::f64::consts::PI
}

/// Positive if the normals of a closed part point away from what it encloses, as its signed volume would be.
///
/// At its farthest point in any direction a body is convex, so its normals there lean that way. Unlike a volume summed
/// from samples, that is as sure for a thin wall as for a block.
fn outwardness(model: &Model, faces: &[usize]) -> f64 {
    let extent = Extent::new(model, faces);
    let askew = DQuat::from_xyzw(0.183, 0.365, 0.548, 0.731).normalize();
    let mut sum = 0.0;
    for direction in DVec3::AXES.into_iter().flat_map(|axis| [askew * axis, -(askew * axis)]) {
        let lean = |edge: &Edge, t: f64| match &edge.uses[..] {
            [a, b] => 0.5 * (model.normal_along(a, t) + model.normal_along(b, t)).dot(direction),
            _ => 0.0,
        };
        sum += match extent.farthest(direction).1 {
            Site::Face(face, uv) => model.faces[face].normal(uv).dot(direction),
            Site::Edge(edge, t) => lean(&model.edges[edge], t),
            Site::Vertex(vertex) if !model.vertices[vertex].lone_in.is_empty() => 0.0,
            // Of the edges at that vertex, the one that falls away least is convex.
            Site::Vertex(vertex) => {
                let edges = extent.edges().iter().map(|&edge| &model.edges[edge]);
                let ends = edges
                    .flat_map(|edge| (0..2).filter(|&end| edge.vertices[end] == vertex).map(move |end| (edge, end)));
                let near_end = ends.map(|(edge, end)| (edge, lerp(edge.range, [INTO_EDGE, 1.0 - INTO_EDGE][end])));
                let fall = |&(edge, t): &(&Edge, f64)| edge.curve.jet(t).dt.normalize_or_zero().dot(direction).abs();
                near_end.min_by(|a, b| fall(a).total_cmp(&fall(b))).map_or(0.0, |(edge, t)| lean(edge, t))
            }
        };
        if sum.abs() > SURE_OUTWARD {
            break;
        }
    }
    sum
}
