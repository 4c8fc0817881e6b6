//! Quasi-minima round a torus. A ring that lies on a table has no edge whose cone an angle could widen, and its one true
//! minimum races round it as it rocks. So its core is sampled as a circular edge would be.

use super::judge::{Judgement, judge};
use super::verify::Verification;
use crate::ContactKind;
use crate::boundary::{Located, Scratch};
use crate::thresholds::verification::{BORDER_ANGLES, WHOLE_TURN_ERROR};
use feeler_geom::{DVec3, Form};
use feeler_lmd::pieces::{Face, Geometry};
use std::f64::consts::TAU;

impl Verification<'_> {
    /// Judges a sample again if it is on a torus. The first judgement has left the stars.
    pub(super) fn rocked_ring(
        &mut self,
        judged: Option<Judgement>,
        located: &[Located; 2],
        normal: DVec3,
        gap: f64,
    ) -> Option<Judgement> {
        let (setup, stars) = (self.setup, &mut self.found.stars);
        let torus = |k: usize| match setup.bodies[k].node(self.leaves[k], &mut Scratch::default()).piece?.geometry {
            Geometry::Face(Face { surface, low, high, .. }) if matches!(surface.form, Form::Torus { .. }) => {
                Some((k, low, high))
            }
            _ => None,
        };

        // Against an edge or a vertex, a torus counts only with its own normal.
        let (normals, level) = (setup.outward_normals(normal), 2.0 * setup.tolerances.flat_slope);
        if self.dimensions != [2; 2] {
            return judged.filter(|_| (0..2).all(|k| torus(k).is_none() || stars[k].miss(normals[k]) <= level));
        }

        // A sample whose normal is that of both faces is a true minimum.
        let misses = [0, 1].map(|k| stars[k].miss(normals[k]));
        if judged.is_some() && misses[0].max(misses[1]) <= level {
            return judged;
        }

        // Otherwise the normal is forgiven on a torus, and first on the one that it misses more.
        let first = usize::from(misses[1] > misses[0]);
        let Some((ring, low, high)) = torus(first).or_else(|| torus(1 - first)) else { return judged };

        // Beside the border of a fillet, the samples of that edge stand for these.
        let (along, margin) =
            ((located[ring].site.parameters.y - low.y).rem_euclid(TAU), BORDER_ANGLES * setup.request.angle);
        let inside = high.y - low.y >= TAU - WHOLE_TURN_ERROR || (margin < along && along < high.y - low.y - margin);
        if !inside || misses[ring] > setup.tolerances.quasi_slope || !stars.iter().all(|star| star.is_smooth()) {
            return None;
        }
        stars[ring].slack += setup.tolerances.quasi_slope;
        let judged = judge([&stars[0], &stars[1]], &setup.frames[0], normal, gap, &setup.tolerances)?;
        Some(Judgement { kind: ContactKind::Quasi, slide: 0.0, ..judged })
    }
}
