//! Keeps the inside of a mesh that has lost triangles.
//!
//! A closed part goes whole or not at all. Where it stays, its walls that are out of reach are thinned by edge
//! collapses that move no point of the surface: those within a flat area, or along a straight crease.

use crate::thresholds::{LEAST_HEIGHT, MAX_VALENCE};
use feeler_geom::DVec3;
use feeler_mesh::{Mesh, MeshBuilder};

struct Walls<'a> {
    mesh: &'a Mesh,
    /// The corners of each triangle as they are now, or nothing if it is gone.
    corners: Vec<Option<[u32; 3]>>,
    /// The triangles at each vertex.
    stars: Vec<Vec<u32>>,
    is_kept: Vec<bool>,
}

/// The `kept` triangles in their order, and then the walls that close them.
pub(crate) fn closed(mesh: &Mesh, kept: &[u32]) -> Mesh {
    let mut is_kept = vec![false; mesh.triangles().len()];
    kept.iter().for_each(|&triangle| is_kept[triangle as usize] = true);
    let needed = needed(mesh, &is_kept);
    let corners: Vec<_> = mesh.triangles().iter().zip(needed).map(|(&own, needed)| needed.then_some(own)).collect();
    let star = |vertex| mesh.triangles_at(vertex).filter(|&one| corners[one].is_some()).map(|one| one as u32).collect();
    let mut walls = Walls { mesh, stars: (0..mesh.vertices().len()).map(star).collect(), corners, is_kept };

    // Each round that changes anything removes a vertex, and in practice most of those that are left.
    while (0..mesh.vertices().len() as u32).filter(|&vertex| walls.remove(vertex)).count() > 0 {}

    let mut builder = MeshBuilder::new(mesh.vertices().to_vec()).tolerance(mesh.tolerance());
    let others = (0..walls.corners.len()).filter(|&triangle| !walls.is_kept[triangle]);
    for triangle in kept.iter().map(|&triangle| triangle as usize).chain(others) {
        if let Some(corners) = walls.corners[triangle] {
            builder.object(mesh.object(triangle));
            builder.facet(&corners).expect("the corners are the mesh's own");
        }
    }
    builder.build().expect("the outermost triangle is always kept")
}

/// The triangles that stay, and the material ones that hang together with them. A piece with an open edge is closed
/// across a crack, by some other piece, and so is needed too.
fn needed(mesh: &Mesh, is_kept: &[bool]) -> Vec<bool> {
    let is_cracked =
        |triangle| mesh.bounds_material(triangle) && (0..3).any(|side| mesh.neighbors(triangle, side).next().is_none());
    let mut needed: Vec<bool> = (0..is_kept.len()).map(|triangle| is_kept[triangle] || is_cracked(triangle)).collect();
    let mut waiting: Vec<usize> =
        (0..needed.len()).filter(|&triangle| needed[triangle] && mesh.bounds_material(triangle)).collect();
    while let Some(triangle) = waiting.pop() {
        for other in (0..3).flat_map(|side| mesh.neighbors(triangle, side)) {
            if mesh.bounds_material(other) && !std::mem::replace(&mut needed[other], true) {
                waiting.push(other);
            }
        }
    }
    needed
}

impl Walls<'_> {
    fn point(&self, vertex: u32) -> DVec3 {
        self.mesh.vertices()[vertex as usize]
    }

    fn triangles_at(&self, vertex: u32) -> impl Iterator<Item = (usize, [u32; 3])> {
        self.stars[vertex as usize].iter().filter_map(|&one| Some((one as usize, self.corners[one as usize]?)))
    }

    /// Merges a vertex into a neighbour, if it is within the walls and one will do.
    fn remove(&mut self, vertex: u32) -> bool {
        let star = &self.stars[vertex as usize];
        if star.len() > MAX_VALENCE || star.iter().any(|&triangle| self.is_kept[triangle as usize]) {
            return false;
        }
        // On a manifold each neighbour is in exactly two of its triangles.
        let mut ring: Vec<u32> =
            self.triangles_at(vertex).flat_map(|(_, corners)| corners).filter(|&other| other != vertex).collect();
        ring.sort_unstable();
        if ring.len() < 6 || ring.chunk_by(|a, b| a == b).any(|same| same.len() != 2) {
            return false;
        }
        ring.dedup();
        ring.sort_by(|&a, &b| {
            self.point(a)
                .distance_squared(self.point(vertex))
                .total_cmp(&self.point(b).distance_squared(self.point(vertex)))
        });
        let Some(&target) = ring.iter().find(|&&target| self.may_merge(vertex, target, &ring)) else { return false };

        for triangle in std::mem::take(&mut self.stars[vertex as usize]) {
            let Some(corners) = self.corners[triangle as usize].take() else { continue };
            if corners.contains(&target) {
                corners.iter().for_each(|&corner| self.stars[corner as usize].retain(|&other| other != triangle));
            } else {
                self.corners[triangle as usize] =
                    Some(corners.map(|corner| if corner == vertex { target } else { corner }));
                self.stars[target as usize].push(triangle);
            }
        }
        true
    }

    fn may_merge(&self, vertex: u32, target: u32, ring: &[u32]) -> bool {
        if self.stars[target as usize].len() > MAX_VALENCE {
            return false;
        }
        // The surface stays a manifold if the two share only the neighbours across their edge.
        let is_shared =
            |other: &&u32| **other != target && self.triangles_at(target).any(|(_, own)| own.contains(other));
        if ring.iter().filter(is_shared).count() != 2 {
            return false;
        }

        // Each triangle must keep to the plane that it first had, so that errors do not add up, and must not turn over.
        self.triangles_at(vertex).filter(|(_, corners)| !corners.contains(&target)).all(|(triangle, corners)| {
            let [origin, b, c] = self.mesh.triangles()[triangle].map(|corner| self.point(corner));
            let normal = (b - origin).cross(c - origin).normalize_or_zero();
            let [a, b, c] = corners.map(|corner| self.point(if corner == vertex { target } else { corner }));
            let longest_sq = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
            (self.point(target) - origin).dot(normal).abs() <= self.mesh.tolerance()
                && (b - a).cross(c - a).dot(normal) > LEAST_HEIGHT * longest_sq
        })
    }
}
