//! Vertices, triangles, and which of them meet.
//!
//! Corner `3t + k` is vertex `k` of triangle `t`. The same number names the side from that corner to the next.

use crate::shape::bytes;
use crate::shape::thinned::Origin;
use feeler_geom::{Aabb, DVec3};
use std::sync::Arc;

/// What a triangle stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It has no inside, and can be touched from either side.
    Sheet,
    /// It bounds material, and its normal points out.
    Solid,
    /// It repeats a vertex or another triangle, so it takes no part in adjacency.
    Spare,
    /// It is an inner wall, or lies on top of the skin. It is in no star, and queries pass over it.
    Buried,
}

#[derive(Clone, Default)]
pub(crate) struct Surface {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub roles: Vec<Role>,
    /// For each side, the next of the sides on the same edge. They form a cycle.
    pub mates: Vec<u32>,
    /// Whether each vertex ends an edge that is not a plain joint of two triangles wound alike.
    pub on_rim: Vec<bool>,
    /// The most corners at one vertex.
    pub largest_star: usize,
    /// Set where these triangles stand in for a larger mesh.
    pub origin: Option<Arc<Origin>>,
    /// The ends of each edge of a spare triangle, in order, with its lowest side: of a proper triangle if it has one.
    pub spare_edges: Vec<([u32; 2], u32)>,
    star_starts: Vec<u32>,
    stars: Vec<u32>,
}

#[inline(always)]
pub(crate) fn next_corner(corner: u32) -> u32 {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

#[inline(always)]
pub(crate) fn previous_corner(corner: u32) -> u32 {
    if corner.is_multiple_of(3) { corner + 2 } else { corner - 1 }
}

impl Surface {
    pub fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        let mut surface = Self { vertices, roles: vec![Role::Sheet; triangles.len()], triangles, ..Self::default() };
        surface.link();
        surface
    }

    /// Works out the adjacency from the triangles.
    pub fn link(&mut self) {
        // Sort the corners by their vertices: count them, sum the counts, and fill each star from its end.
        let corners = self.triangles.as_flattened();
        self.star_starts = vec![0; self.vertices.len() + 1];
        let roles = &self.roles;
        let linked = || corners.iter().enumerate().filter(|(corner, _)| roles[corner / 3] != Role::Buried);
        for (_, &vertex) in linked() {
            self.star_starts[vertex as usize] += 1;
        }
        self.largest_star = self.star_starts.iter().fold(0, |most, &count| most.max(count as usize));
        let mut end = 0;
        for start in &mut self.star_starts {
            end += *start;
            *start = end;
        }
        self.stars.resize(end as usize, 0);
        for (corner, &vertex) in linked().rev() {
            self.star_starts[vertex as usize] -= 1;
            self.stars[self.star_starts[vertex as usize] as usize] = corner as u32;
        }

        // Spare triangles join nothing, and the first round may find more of them.
        for (role, &[a, b, c]) in self.roles.iter_mut().zip(&self.triangles) {
            if a == b || b == c || c == a {
                *role = Role::Spare;
            }
        }
        if self.link_sides() {
            self.link_sides();
        }
        self.list_spare_edges();
    }

    fn list_spare_edges(&mut self) {
        let sides = 0..self.mates.len() as u32;
        let spare = |side: &u32| self.role(side / 3) == Role::Spare;
        let mut edges: Vec<_> = sides.clone().filter(spare).map(|side| (self.ends(side), side)).collect();
        edges.sort_unstable();
        edges.dedup_by_key(|edge| edge.0);
        edges.shrink_to_fit();
        if !edges.is_empty() {
            for side in sides.rev().filter(|side| self.is_proper(side / 3) && self.on_rim[self.at(*side) as usize]) {
                if let Ok(at) = edges.binary_search_by_key(&self.ends(side), |edge| edge.0) {
                    edges[at].1 = side;
                }
            }
        }
        self.spare_edges = edges;
    }

    /// The vertices of a side, the lower first.
    pub fn ends(&self, side: u32) -> [u32; 2] {
        let (from, to) = (self.at(side), self.at(next_corner(side)));
        [from.min(to), from.max(to)]
    }

    /// Joins the sides on each edge. Returns whether it found repeated triangles, which it has then marked as spare.
    fn link_sides(&mut self) -> bool {
        let mut mates: Vec<u32> = (0..3 * self.triangles.len() as u32).collect();
        let mut on_rim = vec![false; self.vertices.len()];
        // For each higher neighbour of the vertex in hand, the first side that leads to it.
        let mut first_to = vec![u32::MAX; self.vertices.len()];
        let (mut neighbours, mut repeats, mut fan) = (Vec::new(), Vec::new(), Vec::new());
        for vertex in 0..self.vertices.len() as u32 {
            // Swapping the successors of two sides joins their cycles.
            for &corner in self.star(vertex) {
                if self.role(corner / 3) == Role::Spare {
                    on_rim[vertex as usize] = true;
                    continue;
                }
                let before = previous_corner(corner);
                for (side, other) in [(corner, self.at(next_corner(corner))), (before, self.at(before))] {
                    if other > vertex {
                        match first_to[other as usize] {
                            u32::MAX => {
                                first_to[other as usize] = side;
                                neighbours.push(other);
                            }
                            first => mates.swap(first as usize, side as usize),
                        }
                    }
                }
            }

            // Any edge but a plain joint makes a rim, and may have a triangle twice.
            for other in neighbours.drain(..) {
                let first = std::mem::replace(&mut first_to[other as usize], u32::MAX);
                let second = mates[first as usize];
                if mates[second as usize] == first && self.at(first) != self.at(second) {
                    continue;
                }
                (on_rim[vertex as usize], on_rim[other as usize]) = (true, true);
                fan.clear();
                fan.extend(cycle(&mates, first).map(|side| (self.at(side), self.at(previous_corner(side)), side / 3)));
                fan.sort_unstable();
                repeats.extend(
                    fan.windows(2).filter(|two| (two[0].0, two[0].1) == (two[1].0, two[1].1)).map(|two| two[1].2),
                );
            }
        }
        (self.mates, self.on_rim) = (mates, on_rim);
        repeats.iter().for_each(|&triangle| self.roles[triangle as usize] = Role::Spare);
        !repeats.is_empty()
    }

    pub fn memory(&self) -> usize {
        let adjacency = bytes(&self.mates) + bytes(&self.on_rim) + bytes(&self.star_starts) + bytes(&self.stars);
        bytes(&self.vertices) + bytes(&self.triangles) + bytes(&self.roles) + bytes(&self.spare_edges) + adjacency
    }

    /// The vertex at a corner.
    #[inline(always)]
    pub fn at(&self, corner: u32) -> u32 {
        self.triangles.as_flattened()[corner as usize]
    }

    #[inline(always)]
    pub fn vertex(&self, vertex: u32) -> DVec3 {
        self.vertices[vertex as usize]
    }

    /// The position of a corner.
    #[inline(always)]
    pub fn point(&self, corner: u32) -> DVec3 {
        self.vertex(self.at(corner))
    }

    #[inline(always)]
    pub fn role(&self, triangle: u32) -> Role {
        self.roles[triangle as usize]
    }

    /// Whether a triangle takes part in adjacency.
    #[inline(always)]
    pub fn is_proper(&self, triangle: u32) -> bool {
        matches!(self.role(triangle), Role::Sheet | Role::Solid)
    }

    #[inline(always)]
    pub fn is_buried(&self, triangle: u32) -> bool {
        self.role(triangle) == Role::Buried
    }

    /// From the start of a side to its end.
    #[inline(always)]
    pub fn along(&self, side: u32) -> DVec3 {
        self.point(next_corner(side)) - self.point(side)
    }

    #[inline(always)]
    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }

    /// The normal, as long as twice the area.
    #[inline]
    pub fn area_vector(&self, triangle: u32) -> DVec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a)
    }

    /// The corners at a vertex, in rising order.
    #[inline(always)]
    pub fn star(&self, vertex: u32) -> &[u32] {
        &self.stars[self.star_starts[vertex as usize] as usize..self.star_starts[vertex as usize + 1] as usize]
    }

    /// All sides on the same edge as this one, which comes first.
    #[inline]
    pub fn fan(&self, side: u32) -> impl Iterator<Item = u32> + '_ {
        cycle(&self.mates, side)
    }

    /// The other side on an edge of exactly two.
    #[inline]
    pub fn twin(&self, side: u32) -> Option<u32> {
        let mate = self.mates[side as usize];
        (mate != side && self.mates[mate as usize] == side).then_some(mate)
    }

    /// Whether a side is the only one on its edge.
    #[inline]
    pub fn is_open(&self, side: u32) -> bool {
        self.mates[side as usize] == side && self.is_proper(side / 3)
    }

    /// The box of the vertices that are in use.
    pub fn bounding_box(&self) -> Aabb {
        let used = self.vertices.iter().zip(self.star_starts.windows(2)).filter(|(_, star)| star[0] != star[1]);
        Aabb::from_points(used.map(|(&vertex, _)| vertex))
    }

    /// Six times the volume that triangles enclose, measured from a corner of the first.
    pub fn six_volumes(&self, triangles: &[u32]) -> f64 {
        let Some(apex) = triangles.first().map(|&first| self.point(3 * first)) else { return 0.0 };
        triangles.iter().map(|&triangle| (self.point(3 * triangle) - apex).dot(self.area_vector(triangle))).sum()
    }
}

#[inline]
fn cycle(next: &[u32], first: u32) -> impl Iterator<Item = u32> + '_ {
    std::iter::successors(Some(first), move |&side| Some(next[side as usize]).filter(|&mate| mate != first))
}
