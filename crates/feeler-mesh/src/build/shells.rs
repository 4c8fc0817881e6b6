//! Finds the closed parts of a surface, tells material from cavity, and winds everything alike.
//!
//! A patch is what hangs together across edges of exactly two triangles. It is closed if its own sides cancel on every
//! edge. The patches that are not, and that have no open edge, may still close together, as the walls of two boxes
//! that share a face do.

use crate::inside::crossings;
use crate::topology::{Role, Surface, next_corner};
use crate::tree::Tree;
use feeler_geom::{Aabb, DVec3};

/// Triangles that are wound alike.
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    /// Some of its triangles, far from each other.
    pub samples: [u32; 4],
    pub closed: bool,
}

/// The triangles of each patch, and what is known of it.
#[derive(Default)]
struct Found {
    /// Each triangle's patch.
    labels: Vec<u32>,
    members: Vec<Vec<u32>>,
    /// Whether a triangle must be turned over to agree with its patch.
    flipped: Vec<bool>,
    orientable: Vec<bool>,
}

fn flood(surface: &Surface) -> Found {
    let count = surface.triangles.len();
    let mut found = Found { labels: vec![u32::MAX; count], flipped: vec![false; count], ..Found::default() };
    for seed in 0..count as u32 {
        if found.labels[seed as usize] != u32::MAX || surface.role(seed) == Role::Spare {
            continue;
        }
        let (label, mut members, mut orientable, mut done) = (found.members.len() as u32, vec![seed], true, 0);
        found.labels[seed as usize] = label;
        while let Some(&triangle) = members.get(done) {
            done += 1;
            for side in 3 * triangle..3 * triangle + 3 {
                let Some(twin) = surface.twin(side) else { continue };
                let other = (twin / 3) as usize;
                let flipped = found.flipped[triangle as usize] ^ (surface.at(side) == surface.at(twin));
                if found.labels[other] == u32::MAX {
                    (found.labels[other], found.flipped[other]) = (label, flipped);
                    members.push(twin / 3);
                }
                orientable &= found.flipped[other] == flipped;
            }
        }
        // The winding of most triangles wins.
        if 2 * members.iter().filter(|&&triangle| found.flipped[triangle as usize]).count() > members.len() {
            members.iter().for_each(|&triangle| found.flipped[triangle as usize] ^= true);
        }
        found.members.push(members);
        found.orientable.push(orientable);
    }
    found
}

/// For each edge that is not a plain joint, the patches on it, with how often each runs along it less how often against.
fn joints(surface: &Surface, found: &Found) -> Vec<Vec<(u32, i32)>> {
    let mut seen = vec![false; surface.mates.len()];
    let mut joints = Vec::new();
    for side in 0..surface.mates.len() as u32 {
        if seen[side as usize] || surface.twin(side).is_some() || surface.role(side / 3) == Role::Spare {
            continue;
        }
        let mut uses = Vec::new();
        for mate in surface.fan(side) {
            seen[mate as usize] = true;
            let along = (surface.at(mate) < surface.at(next_corner(mate))) ^ found.flipped[(mate / 3) as usize];
            uses.push((found.labels[(mate / 3) as usize], if along { 1 } else { -1 }));
        }
        uses.sort_unstable();
        let net = uses.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|one| one.1).sum()));
        joints.push(net.filter(|one| one.1 != 0).collect());
    }
    joints
}

fn root(parents: &mut [u32], mut patch: u32) -> u32 {
    while parents[patch as usize] != patch {
        parents[patch as usize] = parents[parents[patch as usize] as usize];
        patch = parents[patch as usize];
    }
    patch
}

/// Groups the patches into closed shells. Returns each patch's shell, named by one of its patches, if it has one.
fn close(found: &Found, joints: &[Vec<(u32, i32)>]) -> Vec<Option<u32>> {
    let mut alive = found.orientable.clone();
    let mut joints_of = vec![Vec::new(); alive.len()];
    for (index, joint) in joints.iter().enumerate() {
        joint.iter().for_each(|&(patch, _)| joints_of[patch as usize].push(index));
    }
    // Peel off the patches that end alone on an edge, which may leave others alone.
    let mut living: Vec<usize> =
        joints.iter().map(|joint| joint.iter().filter(|one| alive[one.0 as usize]).count()).collect();
    let mut lonely: Vec<usize> = (0..joints.len()).filter(|&joint| living[joint] == 1).collect();
    while let Some(joint) = lonely.pop() {
        if let Some(&(patch, _)) = joints[joint].iter().find(|one| alive[one.0 as usize]) {
            alive[patch as usize] = false;
            for &other in &joints_of[patch as usize] {
                living[other] -= 1;
                if living[other] == 1 {
                    lonely.push(other);
                }
            }
        }
    }
    let mut parents: Vec<u32> = (0..alive.len() as u32).collect();
    let mut unbalanced = Vec::new();
    for joint in joints {
        let mut left = joint.iter().filter(|one| alive[one.0 as usize]);
        let Some(&(first, mut net)) = left.next() else { continue };
        for &(patch, more) in left {
            let (kept, merged) = (root(&mut parents, first), root(&mut parents, patch));
            parents[merged as usize] = kept;
            net += more;
        }
        if net != 0 {
            unbalanced.push(first);
        }
    }
    unbalanced.into_iter().for_each(|patch| alive[root(&mut parents, patch) as usize] = false);
    (0..alive.len() as u32)
        .map(|patch| Some(root(&mut parents, patch)).filter(|&shell| alive[shell as usize]))
        .collect()
}

/// Whether each shell lies within an odd number of the others. Shells that cross do not nest: both are material.
fn cavities(surface: &Surface, tree: &Tree, shells: &[Vec<u32>]) -> Vec<bool> {
    if shells.len() < 2 {
        return vec![false; shells.len()];
    }
    let mut shell_of = vec![u32::MAX; surface.triangles.len()];
    for (shell, triangles) in shells.iter().enumerate() {
        triangles.iter().for_each(|&triangle| shell_of[triangle as usize] = shell as u32);
    }
    let bounds = |shell: &Vec<u32>| Aabb::from_points(shell.iter().flat_map(|&triangle| surface.corners(triangle)));
    let boxes: Vec<Aabb> = shells.iter().map(bounds).collect();
    let whole = surface.bounding_box();
    let around = |point: DVec3| {
        let mut hits = Vec::new();
        crossings(surface, tree, &whole, point, 1.0, &mut |triangle, _| hits.push(shell_of[triangle as usize]));
        hits.sort_unstable();
        hits.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect::<Vec<u32>>()
    };
    let is_cavity = |(shell, triangles): (usize, &Vec<u32>)| {
        let own = &boxes[shell];
        // Just within each triangle, so that a shell that touches the wall round it still counts as inside.
        let depth = 1e-9 * own.size().length();
        let inward = -depth * surface.six_volumes(triangles).signum();
        let mut probes = triangles.iter().step_by(1 + triangles.len() / 512).filter_map(|&triangle| {
            let [a, b, c] = surface.corners(triangle);
            Some((a + b + c) / 3.0 + inward * surface.area_vector(triangle).try_normalize()?)
        });
        let mut outer = probes.next().map(around).unwrap_or_default();
        outer.retain(|&other| {
            let other = &boxes[other as usize];
            other != own && other.union(own) == *other
        });
        for probe in probes {
            if outer.is_empty() {
                break;
            }
            let here = around(probe);
            outer.retain(|other| here.binary_search(other).is_ok());
        }
        outer.len() % 2 == 1
    };
    shells.iter().enumerate().map(is_cavity).collect()
}

/// Sets the role of each triangle and turns over those that face the wrong way. Returns the patches, and how many
/// triangles were turned.
pub(crate) fn classify(surface: &mut Surface, tree: &Tree) -> (Vec<Patch>, usize) {
    let mut found = flood(surface);
    let shell_of_patch = close(&found, &joints(surface, &found));
    let mut shells = vec![Vec::new(); found.members.len()];
    let mut patches = Vec::new();
    for (members, shell) in found.members.iter().zip(&shell_of_patch) {
        patches.push(Patch { samples: [0, 1, 2, 3].map(|k| members[k * (members.len() - 1) / 3]), closed: false });
        if let Some(shell) = shell {
            shells[*shell as usize].extend_from_slice(members);
        }
    }
    turn_over(surface, &found.flipped);
    // A sheet with a triangle for each face closes, but holds nothing.
    shells.retain(|shell| {
        let area: f64 = shell.iter().map(|&triangle| surface.area_vector(triangle).length()).sum();
        surface.six_volumes(shell).abs() > crate::limits::FLAT_TRIANGLE * area * area.sqrt()
    });
    shells.iter().flatten().for_each(|&triangle| surface.roles[triangle as usize] = Role::Solid);
    // The tree has the corners in their first order, which does not matter to a ray.
    for (shell, cavity) in shells.iter().zip(cavities(surface, tree, &shells)) {
        if (surface.six_volumes(shell) < 0.0) != cavity {
            for &triangle in shell {
                surface.triangles[triangle as usize].swap(1, 2);
                found.flipped[triangle as usize] ^= true;
            }
        }
    }
    patches.iter_mut().for_each(|patch| patch.closed = surface.role(patch.samples[0]) == Role::Solid);
    (patches, found.flipped.iter().filter(|&&flipped| flipped).count())
}

fn turn_over(surface: &mut Surface, which: &[bool]) {
    surface.triangles.iter_mut().zip(which).filter(|(_, flip)| **flip).for_each(|(triangle, _)| triangle.swap(1, 2));
}
