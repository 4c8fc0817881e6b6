//! Contacts at the end of a face or an edge where another wall rises, as in the corner of a hole that a peg fits exactly.
//!
//! With any clearance the peg's edge crosses the rim just short of the corner, and there is a contact with each wall.
//! Without it the point is in the corner, where no direction is normal. If the other body touches there, the next wall
//! cannot lead nearer, so the contact is judged by its own face or edge alone, as it would be with a clearance.

use super::minima::{Candidate, Collector};
use crate::shape::element::Element;
use feeler_contact::ContactKind;

impl Collector<'_> {
    /// Tries a candidate whose point on mesh `k` is within the tolerance of `borders[k]`, on the border of its element.
    #[cold]
    pub(super) fn flush(&mut self, candidate: Candidate, borders: [Option<Element>; 2]) -> Option<ContactKind> {
        let scene = self.scene;
        if self.itself {
            return None;
        }
        [1.0, -1.0].into_iter().find_map(|sign| {
            let (normal, gap) = (candidate.normal * sign, candidate.gap * sign);
            let normals = [normal, -scene.turned_for(1, normal)];
            let is_cornered = |k: usize| {
                let other = scene.seen_by(k, candidate.points[1 - k]);
                borders[k].is_some_and(|border| self.leans(k, border, normals[k]))
                    && scene.meshes[k].mesh.nearest(other, 2.0 * scene.tolerance).is_some()
            };
            let wanted = (self.gaps[0]..=self.gaps[1]).contains(&gap) && (is_cornered(0) || is_cornered(1));
            wanted.then(|| self.verify(&Candidate { least: candidate.elements, normal, gap, ..candidate }))?
        })
    }
}
