//! Takes what a solver has found between two pieces, and keeps what passes the trims, the normal cones and the curvatures.

use super::collector::{Closest, Collector};
use super::judge::{Judgement, judge};
use crate::body::Minimum;
use crate::boundary::Located;
use crate::setup::Setup;
use crate::thresholds::verification::{LEVEL_SAMPLES, NEARLY_NEAREST, PATCH_SLIDE};
use crate::tolerances::Tolerances;
use feeler_geom::{DMat3, DVec2, DVec3};
use feeler_lmd::pieces::{Critical, Geometry};

/// A piece of each body, to be solved together.
#[derive(Clone, Copy, Debug)]
pub struct Pieces<'a> {
    /// The leaves on which the bodies will be asked to [locate](crate::boundary::Boundary::locate) what is found.
    pub leaves: [u32; 2],
    /// What is solved.
    pub geometries: [&'a Geometry; 2],
    /// Whether each belongs to a two-sided sheet.
    pub sheets: [bool; 2],
    /// What is known of their distance, should the solver give up.
    pub lower_bound: f64,
}

/// The verification of what was found between two pieces.
pub(super) struct Verification<'a> {
    pub setup: &'a Setup<'a>,
    pub found: &'a mut Collector,
    pub leaves: [u32; 2],
    pub sheets: [bool; 2],
    pub dimensions: [usize; 2],
    least_slide: f64,
}

impl Collector {
    /// Goes through the buffer that a solver has filled for these pieces.
    #[inline]
    pub(crate) fn verify(&mut self, setup: &Setup<'_>, pieces: &Pieces<'_>) {
        // Most pairs that reach a solver hold nothing.
        let counts = [self.solutions.criticals.len(), self.solutions.meetings.len()];
        if counts == [0; 2] {
            return;
        }

        let Pieces { leaves, geometries, sheets, .. } = *pieces;
        let free_form = geometries.iter().any(|geometry| matches!(geometry, Geometry::Patch(_)));
        let least_slide = if free_form { PATCH_SLIDE * setup.tolerances.size } else { 0.0 };
        let dimensions = geometries.map(Geometry::dimension);
        let mut verification = Verification { setup, found: self, leaves, sheets, dimensions, least_slide };
        for index in 0..counts[0] {
            verification.critical(&{ verification.found.solutions.criticals[index] });
        }
        for index in 0..counts[1] {
            verification.meeting(&{ verification.found.solutions.meetings[index] });
        }
    }
}

impl Verification<'_> {
    /// Takes a pair of points with a common normal. It may be the nearest pair, a contact, or both.
    #[inline]
    fn critical(&mut self, found: &Critical) {
        let setup = self.setup;
        let distance = found.gap.abs().min(found.points[0].distance(found.points[1]));
        let nearer = distance <= self.found.range * (1.0 + NEARLY_NEAREST);
        let wanted = setup.request.cutoff.is_some() && found.normal != DVec3::ZERO;
        if !(nearer || wanted && (found.gap <= setup.gaps[1] || found.reversible)) {
            return;
        }

        // Within both trims, they are points of the bodies, and bound the distance.
        let Some((own, located)) = self.locate(found.points, found.parameters) else { return self.under_crease(found) };
        let pair = Closest::new(found.points, located, self.leaves, setup);
        if nearer && (!setup.is_itself || self.is_approach(found, &pair, own, &located)) {
            self.found.offer(pair);
        }
        if !wanted {
            return;
        }

        // Two edges have a common normal either way round, so try both.
        let signs: &[f64] = if found.reversible { &[1.0, -1.0] } else { &[1.0] };
        for sign in signs {
            let (normal, gap) = (found.normal * sign, found.gap * sign);
            if gap < setup.gaps[0] - pair.tolerance || gap > setup.gaps[1].max(pair.tolerance) {
                continue;
            }

            // Flush in a corner, a point that was taken for one of a border may still pass as one of its own face.
            let tolerances = self.tolerances_for(found);
            let mut judged = self.judge(own, &located, normal, gap, &tolerances);
            if judged.is_none() && gap.abs() <= pair.tolerance {
                let unsnapped = [0, 1].map(|k| setup.bodies[k].unsnapped(self.leaves[k], &located[k]));
                if unsnapped.iter().any(Option::is_some) {
                    judged =
                        self.judge(own, &[0, 1].map(|k| unsnapped[k].unwrap_or(located[k])), normal, gap, &tolerances);
                }
            }
            if found.sample > 0 && setup.request.angle > 0.0 {
                judged = self.rocked_ring(judged, &located, normal, gap);
            }

            let Some(Judgement { kind, region, curvatures, slide }) = judged else { continue };
            let (Closest { points, sites, leaves, .. }, sample) = (pair, found.sample);
            let slop = slide.max(self.least_slide) + 2.0 * pair.tolerance;
            self.found.minima.push(Minimum {
                gap,
                kind,
                normal,
                points,
                sites,
                curvatures,
                slop,
                region,
                sample,
                leaves,
            });
        }
    }

    /// Whether a body comes near itself there, and the points are not just neighbours.
    #[cold]
    fn is_approach(&mut self, found: &Critical, pair: &Closest, own: [DVec3; 2], located: &[Located; 2]) -> bool {
        let tolerances = self.tolerances_for(found);
        pair.distance <= pair.tolerance
            || (found.normal != DVec3::ZERO && self.judge(own, located, found.normal, found.gap, &tolerances).is_some())
    }

    #[inline]
    fn tolerances_for(&self, found: &Critical) -> Tolerances {
        let (tolerances, is_level) = (self.setup.tolerances, found.sample > 0 && self.setup.request.angle == 0.0);
        Tolerances { flat_slope: tolerances.flat_slope * if is_level { LEVEL_SAMPLES } else { 1.0 }, ..tolerances }
    }

    /// Each body's point in its own frame, and its place there, if both are within their trims.
    #[inline]
    pub fn locate(&self, points: [DVec3; 2], parameters: [DVec2; 2]) -> Option<([DVec3; 2], [Located; 2])> {
        let own = [points[0], self.setup.seen_by(1, points[1])];
        let locate = |k: usize| self.setup.bodies[k].locate(self.leaves[k], own[k], parameters[k]);
        Some((own, [locate(0)?, locate(1)?]))
    }

    /// Asks both bodies for their stars, and judges the pair by them.
    #[inline]
    fn judge(
        &mut self,
        own: [DVec3; 2],
        located: &[Located; 2],
        normal: DVec3,
        gap: f64,
        tolerances: &Tolerances,
    ) -> Option<Judgement> {
        let (setup, stars) = (self.setup, &mut self.found.stars);
        let normals = setup.outward_normals(normal);

        // The sharper piece goes first: it is the one whose cone can fail, which spares the other star.
        let first = usize::from(self.dimensions[1] < self.dimensions[0]);
        for k in [first, 1 - first] {
            stars[k].clear();
            setup.bodies[k].star(self.leaves[k], own[k], &located[k], normals[k], &mut stars[k]);
            // An edge or a vertex inside a flat region adds nothing to its faces, and its normal need not be theirs.
            if self.dimensions[k] < 2 && stars[k].is_smooth() && stars[k].fans[0].curvature == DMat3::ZERO {
                return None;
            }
            if k == first && stars[k].clearly_misses(normals[k], tolerances) {
                return None;
            }
        }
        judge([&stars[0], &stars[1]], &setup.frames[0], normal, gap, tolerances)
    }
}
