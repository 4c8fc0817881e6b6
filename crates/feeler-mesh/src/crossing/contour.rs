//! Proves that a subtree does not cross itself, by the test of Volino and Thalmann (Rodriguez 3.4.1).
//!
//! If every triangle faces a viewer, each point of the view is covered as often as the contour winds round it. So if
//! the contour does not cross itself, and winds round nothing twice, no two triangles overlap in that view. The normal
//! cone alone is not enough: a flat spiral overlaps itself.

use crate::Mesh;
use crate::lanes::lane;
use crate::thresholds::{CHEAP_CONTOUR, CONTOUR_CLEARANCE, LEAST_VIEW, VIEW_COS};
use crate::topology::next_corner;
use crate::tree::Item;
use feeler_geom::DVec2;

/// A side that no other triangle of the subtree cancels.
struct Piece {
    vertices: [u32; 2],
    ends: [DVec2; 2],
    low: DVec2,
    high: DVec2,
}

impl Piece {
    fn height(&self, point: DVec2) -> f64 {
        (self.ends[1] - self.ends[0]).perp_dot(point - self.ends[0])
    }

    /// Whether an end of `other` that is not one of its own lies on it.
    fn is_touched_by(&self, other: &Self, clearance: f64) -> bool {
        let along = self.ends[1] - self.ends[0];
        other.vertices.iter().zip(other.ends).any(|(vertex, point)| {
            let offset = point - self.ends[0];
            let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
            !self.vertices.contains(vertex) && offset.distance_squared(share * along) <= clearance * clearance
        })
    }

    fn meets(&self, other: &Self, clearance: f64) -> bool {
        let straddles = |a: &Self, b: &Self| a.height(b.ends[0]) * a.height(b.ends[1]) < 0.0;
        match self.vertices.iter().filter(|vertex| other.vertices.contains(vertex)).count() {
            2 => true,
            0 if straddles(self, other) && straddles(other, self) => true,
            _ => self.is_touched_by(other, clearance) || other.is_touched_by(self, clearance),
        }
    }
}

/// How often the contour winds round the points just to the right of one of its pieces.
fn winding_beside(pieces: &[Piece], index: usize) -> i32 {
    let [from, to] = pieces[index].ends;
    // Along the ray from its middle, square to it.
    let (middle, along) = (0.5 * (from + to), to - from);
    let crossing = |piece: &Piece| {
        let ahead = piece.ends.map(|end| (end - middle).dot(along) > 0.0);
        let sense = i32::from(ahead[1]) - i32::from(ahead[0]);
        if f64::from(sense) * piece.height(middle) > 0.0 { sense } else { 0 }
    };
    pieces.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, piece)| crossing(piece)).sum()
}

/// True only if no two triangles of the subtree cross.
pub(super) fn is_clear(mesh: &Mesh, item: Item) -> bool {
    let (surface, tree) = (&mesh.surface, &mesh.tree);
    let (bound, slots) = (tree.bound(item), tree.slots_of(item));
    let faces_viewer = |slot: usize| {
        let pack = &tree.packs[slot / 8];
        lane(&pack.normal, slot % 8).dot(bound.cone_axis) - pack.normal_error[slot % 8] > VIEW_COS
            && surface.is_proper(tree.order[slot])
    };
    if !slots.clone().all(faces_viewer) {
        return false;
    }
    let up = bound.cone_axis.as_dvec3().normalize();
    let (right, origin) = (up.any_orthonormal_vector(), surface.point(3 * tree.order[slots.start]));
    let ahead = up.cross(right);
    let mut pieces = Vec::new();
    for side in tree.order[slots.clone()].iter().flat_map(|&triangle| 3 * triangle..3 * triangle + 3) {
        let cancels = |twin: u32| slots.contains(&tree.slot(twin / 3)) && surface.at(twin) != surface.at(side);
        if !surface.twin(side).is_some_and(cancels) {
            let vertices = [surface.at(side), surface.at(next_corner(side))];
            let ends = vertices
                .map(|vertex| surface.vertex(vertex) - origin)
                .map(|at| DVec2::new(at.dot(right), at.dot(ahead)));
            pieces.push(Piece { vertices, ends, low: ends[0].min(ends[1]), high: ends[0].max(ends[1]) });
        }
    }
    // Where the contour is most of the subtree, the test costs more than it saves.
    if pieces.len() > CHEAP_CONTOUR + slots.len() / 2 {
        return false;
    }
    let clearance = CONTOUR_CLEARANCE * (f64::from(bound.half.length()) + LEAST_VIEW) * tree.unit;
    pieces.sort_unstable_by(|a, b| a.low.x.total_cmp(&b.low.x));
    for (index, piece) in pieces.iter().enumerate() {
        let (low, high) = (piece.low - clearance, piece.high + clearance);
        let beside = pieces[index + 1..].iter().take_while(|other| other.low.x <= high.x);
        if beside
            .filter(|other| other.low.y <= high.y && other.high.y >= low.y)
            .any(|other| piece.meets(other, clearance))
        {
            return false;
        }
    }
    // The winding beside the contour can only change where it branches, so one piece speaks for each plain run.
    pieces.sort_unstable_by_key(|piece| piece.vertices[0]);
    let (mut done, mut runs) = (vec![false; pieces.len()], 0);
    for first in 0..pieces.len() {
        if done[first] {
            continue;
        }
        runs += 1;
        if runs > 256 || winding_beside(&pieces, first) != 0 {
            return false;
        }
        let mut at = first;
        while !std::mem::replace(&mut done[at], true) {
            let vertex = pieces[at].vertices[1];
            let next = pieces.partition_point(|piece| piece.vertices[0] < vertex);
            let leaves = |index: usize| pieces.get(index).is_some_and(|piece| piece.vertices[0] == vertex);
            if leaves(next) && !leaves(next + 1) {
                at = next;
            }
        }
    }
    true
}
