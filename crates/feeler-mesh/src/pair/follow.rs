//! Moves known minima to a new pose without a global search.
//!
//! Most stay on their pair of elements. One that has left it is followed downhill; and if that fails, as it does for a
//! quasi-minimum or in penetration, it is looked for on the triangles round about.

use super::descent::{Closest, descend};
use super::minima::ElementSolver;
use crate::shape::element::Element;
use crate::thresholds::FOLLOW_STEPS;
use feeler_contact::ContactKind;
use feeler_contact::backend::Known;

/// The tracker makes room for this many minima for each contact.
const ROOM: usize = 8;
/// The most triangles at one vertex that are searched.
const NEARBY: usize = 16;

impl ElementSolver<'_> {
    pub fn follow(&mut self, known: &Known, steps: &mut u64) {
        let pair = self.pair;
        if (0..2).any(|k| !pair.meshes[k].mesh.has_triangle(known.leaves[k] / 8)) {
            return;
        }

        // Most stay on their pair of elements.
        let (elements, before) = (known.leaves.map(Element::of_leaf), self.minima.len());
        self.room = before + ROOM;
        *steps += 1;
        let stayed = self.elements(elements);
        if stayed.is_some_and(|kind| kind != ContactKind::Quasi) {
            return;
        }

        // Otherwise walk downhill, and let go of what has left the range.
        let lowest = descend(pair, Closest::new(pair, elements.map(Element::triangle)), FOLLOW_STEPS, steps);
        let apart = lowest.distance() > pair.tolerance;
        if apart && lowest.distance() > self.gaps[1].max(-self.gaps[0]) {
            return;
        }

        // A walk from inside the other body leads to its wall, and not to the deepest point.
        let settled = apart && self.elements(lowest.elements()).is_some();
        if stayed.is_some() || (settled && self.tolerances.quasi_slope == 0.0) {
            return;
        }

        // A vertex that has slid far is still over its nearest point.
        for own in 0..2 {
            if let Element::Vertex(corner) = elements[own] {
                let point = pair.seen_by(1 - own, pair.point(own, corner));
                let reach = self.gaps[1].max(-self.gaps[0]) + pair.round_off;
                let mut slid = elements;
                if let Some((triangle, foot, _)) = pair.meshes[1 - own].mesh.nearest(point, reach) {
                    slid[1 - own] = Element::of_foot(triangle, foot);
                    if self.elements(slid).is_some() {
                        return;
                    }
                }
            }
        }

        // At last, try every pair of the triangles round about.
        let around = |mesh: usize| {
            let surface = &pair.meshes[mesh].mesh.surface;
            elements[mesh]
                .corners()
                .flat_map(move |corner| surface.star(surface.at(corner)).iter().take(NEARBY))
                .map(|corner| corner / 3)
        };
        let distinct = |mesh: usize| {
            around(mesh).enumerate().filter(move |&(at, triangle)| around(mesh).take(at).all(|other| other != triangle))
        };
        let mut others = [0; 3 * NEARBY];
        let count = others.iter_mut().zip(distinct(1)).map(|(slot, (_, triangle))| *slot = triangle).count();
        for (_, a) in distinct(0) {
            *steps += count as u64;
            others[..count].iter().for_each(|&b| self.triangles([a, b]));
        }
    }
}
