//! Triangles that a closed shell shuts in, however thin its walls are. No grid takes part.

use crate::grid::{corners, middle};
use crate::thresholds::{MAX_HOSTS, MAX_WALLS, WALL_SHARE};
use feeler_geom::{Aabb, Pose};
use feeler_mesh::{Mesh, MeshBuilder};
use rayon::prelude::*;
use std::collections::HashMap;

type Shell = (Vec<usize>, Aabb);

/// Some triangles of a mesh, as a mesh of their own.
fn part(mesh: &Mesh, triangles: &[usize]) -> Option<Mesh> {
    let (mut numbers, mut vertices) = (HashMap::new(), Vec::new());
    let mut renumber = |vertex: u32| {
        *numbers.entry(vertex).or_insert_with(|| {
            vertices.push(mesh.vertices()[vertex as usize]);
            vertices.len() as u32 - 1
        })
    };
    let facets: Vec<_> = triangles.iter().map(|&triangle| mesh.triangles()[triangle].map(&mut renumber)).collect();
    let mut builder = MeshBuilder::new(vertices).weld(false);
    facets.iter().try_for_each(|facet| builder.facet(facet)).ok()?;
    builder.build().ok()
}

/// The sets of triangles that hang together across edges, each with its box. Each is all solid, or not at all.
/// The largest come first.
pub(crate) fn shells(mesh: &Mesh) -> Vec<Shell> {
    let (mut seen, mut shells) = (vec![false; mesh.triangles().len()], Vec::new());
    for seed in 0..seen.len() {
        if std::mem::replace(&mut seen[seed], true) {
            continue;
        }
        let (mut members, mut done) = (vec![seed], 0);
        while let Some(&triangle) = members.get(done) {
            done += 1;
            let others = (0..3).flat_map(|side| mesh.neighbors(triangle, side));
            let alike = others.filter(|&other| mesh.bounds_material(other) == mesh.bounds_material(seed));
            members.extend(alike.filter(|&other| !std::mem::replace(&mut seen[other], true)));
        }
        let bounds = Aabb::from_points(members.iter().flat_map(|&triangle| corners(mesh, triangle)));
        shells.push((members, bounds));
    }
    shells.sort_by(|a: &Shell, b: &Shell| b.1.size().length().total_cmp(&a.1.size().length()));
    shells
}

/// The closed shells that are large enough to be walls, unless the mesh is only one shell.
pub(crate) fn large_parts<'a>(mesh: &'a Mesh, shells: &'a [Shell]) -> impl Iterator<Item = Mesh> + 'a {
    let least = WALL_SHARE * mesh.bounding_box(Pose::IDENTITY).size().length();
    let large = shells.iter().take_while(move |shell| shells.len() > 1 && shell.1.size().length() > least);
    large.filter(|shell| mesh.bounds_material(shell.0[0])).take(MAX_WALLS).filter_map(|shell| part(mesh, &shell.0))
}

/// Whether each triangle lies inside a closed shell of the mesh, and farther than `clearance` from it.
pub(crate) fn shut_in(mesh: &Mesh, shells: &[Shell], clearance: f64) -> Vec<bool> {
    let mut shut = vec![false; mesh.triangles().len()];
    let hosts = shells.iter().enumerate().filter(|(_, shell)| mesh.bounds_material(shell.0[0]));
    for (index, (members, bounds)) in hosts.take(MAX_HOSTS) {
        let is_within = |corner: &feeler_geom::DVec3| corner.cmpgt(bounds.min).all() && corner.cmplt(bounds.max).all();
        let others =
            shells.iter().enumerate().filter(|(other, shell)| *other != index && shell.1.distance(bounds) == 0.0);
        let guests: Vec<usize> = (others.flat_map(|(_, shell)| shell.0.iter().copied()))
            .filter(|&triangle| !shut[triangle] && corners(mesh, triangle).iter().all(is_within))
            .collect();
        if !guests.is_empty()
            && let Some(host) = part(mesh, members)
        {
            inside(mesh, &guests, &host, clearance).into_iter().for_each(|triangle| shut[triangle] = true);
        }
    }
    shut
}

/// Those of the `guests` that lie inside the host, and clear of it.
fn inside(mesh: &Mesh, guests: &[usize], host: &Mesh, clearance: f64) -> Vec<usize> {
    // Each triangle whose middle is inside and clear, and whether that speaks for all of it.
    let judge = |&triangle: &usize| {
        let corners = corners(mesh, triangle);
        let middle = Some(middle(corners)).filter(|&middle| host.contains(middle))?;
        let room = host.project(middle).ok()?.distance - clearance;
        (room > 0.0).then(|| (triangle, corners.iter().all(|corner| corner.distance(middle) < room)))
    };
    let judged: Vec<(usize, bool)> = guests.par_iter().filter_map(judge).collect();
    let [mut clear, doubtful] =
        [true, false].map(|sure| judged.iter().filter(|one| one.1 == sure).map(|one| one.0).collect::<Vec<_>>());
    let near = |part: Mesh| part.near_pairs(Pose::IDENTITY, host, Pose::IDENTITY, clearance).ok();
    if let Some(pairs) = part(mesh, &doubtful).and_then(near) {
        let is_clear = |index: &usize| pairs.binary_search_by_key(index, |pair| pair.a).is_err();
        clear.extend((0..doubtful.len()).filter(is_clear).map(|index| doubtful[index]));
    }
    clear
}
