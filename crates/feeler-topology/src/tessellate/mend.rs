//! What keeps a mesh watertight where a face's border crosses itself within its tolerance.

use super::border::Key;
use super::{Patch, Tessellation};
use crate::thresholds::MENDING_PASSES;
use feeler_geom::DVec3;
use std::collections::BTreeMap;

/// Adds triangles whose outer sides are the `owed` ones. Opposite sides cancel, and in a sound face all do.
/// `places` gives the point and the normal of each key.
pub(super) fn fill(patch: &mut Patch, mut owed: Vec<[Key; 2]>, places: impl FnOnce() -> BTreeMap<Key, [DVec3; 2]>) {
    let name = |&[a, b]: &[Key; 2]| [a.min(b), a.max(b)];
    owed.sort_unstable_by_key(name);
    let mut onward = BTreeMap::<Key, Vec<Key>>::new();
    for run in owed.chunk_by(|a, b| name(a) == name(b)) {
        let ([low, high], rising) = (name(&run[0]), run.iter().map(|[a, b]| b.cmp(a) as i32).sum::<i32>());
        let (from, to) = if rising > 0 { (low, high) } else { (high, low) };
        (0..rising.abs()).for_each(|_| onward.entry(from).or_default().push(to));
    }
    if onward.is_empty() {
        return;
    }
    let places = places();
    for start in onward.keys().copied().collect::<Vec<_>>() {
        // Each time that the walk comes back to a key, it has closed a simple ring.
        let mut walk = vec![start];
        while let Some(next) = onward.get_mut(&walk[walk.len() - 1]).and_then(Vec::pop) {
            if let Some(first) = walk.iter().position(|&key| key == next) {
                fill_ring(patch, walk.split_off(first), &places);
            }
            walk.push(next);
        }
    }
}

/// Cuts off the corner with the shortest diagonal until none is left, which follows a thin strip round its bends.
fn fill_ring(patch: &mut Patch, keys: Vec<Key>, places: &BTreeMap<Key, [DVec3; 2]>) {
    let mut ring: Vec<(Key, [DVec3; 2])> = keys.into_iter().map(|key| (key, places[&key])).collect();
    while ring.len() >= 3 {
        let corner = |at: usize| [at + ring.len() - 1, at, at + 1].map(|index| ring[index % ring.len()]);
        let diagonal = |at: usize| corner(at)[0].1[0].distance_squared(corner(at)[2].1[0]);
        let at =
            (0..ring.len()).map(|at| (diagonal(at), at)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1);
        patch.triangles.push(corner(at).map(|(key, _)| key));
        patch.normals.push(corner(at).map(|(_, [_, normal])| normal));
        ring.remove(at);
    }
}

/// Where two faces have both drawn a side between the same two `shared` points, gives one of them a point in its
/// middle, so that each side has two triangles.
pub(super) fn part_doubled_edges(mesh: &mut Tessellation, shared: &[bool]) {
    for _ in 0..MENDING_PASSES {
        let is_shared = |point: u32| shared.get(point as usize) == Some(&true);
        let mut sides = Vec::new();
        for (index, triangle) in mesh.triangles.iter().enumerate() {
            let ends = (0..3)
                .map(|k| (k, triangle[k], triangle[(k + 1) % 3]))
                .filter(|&(_, a, b)| is_shared(a) && is_shared(b));
            sides.extend(ends.map(|(k, a, b)| ([a.min(b), a.max(b)], mesh.faces[index], a < b, index, k)));
        }
        sides.sort_unstable();
        let (count, mut split) = (mesh.triangles.len(), vec![false; mesh.triangles.len()]);
        for run in sides.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 2) {
            let mut left = run.len();
            for pair in run.windows(2).filter(|pair| pair[0].1 == pair[1].1 && pair[0].2 != pair[1].2) {
                if left > 2 && !split[pair[0].3] && !split[pair[1].3] {
                    let [a, b] = pair[0].0.map(|point| mesh.vertices[point as usize]);
                    mesh.vertices.push(a.midpoint(b));
                    for &(.., index, k) in pair {
                        split_side(mesh, index, k);
                        split[index] = true;
                    }
                    left -= 2;
                }
            }
        }
        if mesh.triangles.len() == count {
            break;
        }
    }
}

/// Splits the side after corner `k` of a triangle at the last vertex of the mesh.
fn split_side(mesh: &mut Tessellation, index: usize, k: usize) {
    let (point, next) = (mesh.vertices.len() as u32 - 1, (k + 1) % 3);
    let (mut triangle, mut normals) = (mesh.triangles[index], mesh.normals[index]);
    let normal = (normals[k] + normals[next]).normalize_or(normals[k]);
    (mesh.triangles[index][next], mesh.normals[index][next]) = (point, normal);
    (triangle[k], normals[k]) = (point, normal);
    mesh.triangles.push(triangle);
    mesh.normals.push(normals);
    mesh.faces.push(mesh.faces[index]);
}
