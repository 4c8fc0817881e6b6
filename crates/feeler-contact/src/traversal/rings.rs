//! Quasi-minima round a torus. A ring that lies on a table has no edge whose cone an angle could widen, and its one true
//! minimum races round it as it rocks. So its core is sampled as a circular edge would be.

use super::collect::Receiver;
use crate::ContactKind;
use crate::boundary::{Located, Scratch};
use crate::verdict::{Judgement, judge};
use feeler_geom::{DVec3, Form};
use feeler_lmd::pieces::{Face, Geometry};
use std::f64::consts::TAU;

impl Receiver<'_> {
    /// Judges a sample again if it is between two faces, whose stars the first judgement has left.
    pub(super) fn rocked_ring(
        &mut self,
        judged: Option<Judgement>,
        located: &[Located; 2],
        normal: DVec3,
        gap: f64,
    ) -> Option<Judgement> {
        let (scene, stars) = (self.scene, &mut self.found.stars);
        if self.dimensions != [2; 2] {
            return judged;
        }
        let normals = [normal, -scene.frames[1].vector(normal)];
        let misses = [0, 1].map(|k| stars[k].miss(normals[k]));
        if judged.is_some() && misses[0].max(misses[1]) <= 2.0 * scene.leeway.flat_slope {
            return judged;
        }
        let torus = |k: usize| match scene.bodies[k].node(self.leaves[k], &mut Scratch::default()).piece?.geometry {
            Geometry::Face(Face { surface, low, high, .. }) if matches!(surface.form, Form::Torus { .. }) => {
                Some((k, low, high))
            }
            _ => None,
        };
        let first = usize::from(misses[1] > misses[0]);
        let Some((ring, low, high)) = torus(first).or_else(|| torus(1 - first)) else { return judged };
        // Beside the border of a fillet, the samples of that edge stand for these.
        let (along, margin) = ((located[ring].site.parameters.y - low.y).rem_euclid(TAU), 3.0 * scene.request.angle);
        let inside = high.y - low.y >= TAU - 1e-9 || (margin < along && along < high.y - low.y - margin);
        if !inside || misses[ring] > scene.leeway.quasi_slope || !stars.iter().all(|star| star.is_smooth()) {
            return None;
        }
        stars[ring].slack += scene.leeway.quasi_slope;
        let judged = judge([&stars[0], &stars[1]], &scene.frames[0], normal, gap, &scene.leeway)?;
        Some(Judgement { kind: ContactKind::Quasi, slide: 0.0, ..judged })
    }
}
