//! Contacts at the end of a face or an edge where another wall rises, as in the corner of a hole that a peg fits exactly.
//!
//! With any clearance the peg's edge crosses the rim just short of the corner, and there is a contact with each wall.
//! Without it the point is in the corner, where no direction is normal. If the other body touches there, the next wall
//! cannot lead nearer, so the contact is judged by its own face or edge alone, as it would be with a clearance.

use super::minima::{Candidate, ElementSolver};
use crate::shape::element::Element;
use crate::thresholds::{CLEAR_SLOPE, CORNER_INSET};
use feeler_contact::ContactKind;
use feeler_geom::DVec3;

impl ElementSolver<'_> {
    /// Tries a candidate whose point on mesh `k` is within the tolerance of `borders[k]`, on the border of its element.
    #[cold]
    pub(super) fn flush(&mut self, candidate: Candidate, borders: [Option<Element>; 2]) -> Option<ContactKind> {
        let pair = self.pair;
        if self.itself {
            return None;
        }
        [1.0, -1.0].into_iter().find_map(|sign| {
            let (normal, gap) = (candidate.normal * sign, candidate.gap * sign);
            let normals = [normal, -pair.turned_for(1, normal)];
            let is_cornered = |k: usize| {
                let other = pair.seen_by(k, candidate.points[1 - k]);
                borders[k].is_some_and(|border| self.leans(k, border, normals[k]))
                    && pair.meshes[k].mesh.nearest(other, 2.0 * pair.tolerance).is_some()
            };
            let wanted = (self.gaps[0]..=self.gaps[1]).contains(&gap) && (is_cornered(0) || is_cornered(1));
            let (candidate, known) =
                (Candidate { least: candidate.elements, normal, gap, ..candidate }, self.minima.len());
            let kind = wanted.then(|| self.verify(&candidate))??;
            if kind == ContactKind::Conformal && gap.abs() <= pair.tolerance && self.minima.len() > known {
                self.inset(&candidate);
            }
            Some(kind)
        })
    }

    /// Moves the latest minimum a little into the area that its faces share, so that each wall has a point of its own.
    fn inset(&mut self, candidate: &Candidate) {
        let pair = self.pair;
        let towards = |own: usize, triangle: u32| {
            let (corners, other) = (pair.corners(own, triangle), pair.meshes[1 - own].mesh);
            let way = corners.iter().sum::<DVec3>() / 3.0 - candidate.points[own];
            let point = candidate.points[own] + way * CORNER_INSET;
            if way.dot(candidate.normal).abs() > CLEAR_SLOPE * way.length() {
                return None;
            }
            let (holder, foot, _) = other.nearest(pair.seen_by(1 - own, point), 2.0 * pair.tolerance)?;
            let mut elements = [Element::Face(triangle); 2];
            elements[1 - own] = Element::of_foot(holder, foot);
            Some((way * CORNER_INSET, elements))
        };

        let mut found = None;
        for (own, element) in candidate.elements.into_iter().enumerate() {
            found = found.or_else(|| towards(own, element.triangle()));
            pair.meshes[own].mesh.surface.all_around(element, |corner| {
                found = found.or_else(|| towards(own, corner / 3));
                found.is_none()
            });
        }
        if let (Some((shift, elements)), Some(minimum)) = (found, self.minima.last_mut()) {
            minimum.points = minimum.points.map(|point| point + shift);
            minimum.sites = [0, 1].map(|k| pair.site(k, elements[k], minimum.points[k]));
        }
    }
}
