//! Judges what the pair solvers find between the centre lines, and moves it out to the skins.

use crate::Cable;
use crate::hierarchy::Item;
use feeler_contact::backend::{Boundary, Findings, Minimum, Nearest, Request, Site, Star, Tolerances, judge};
use feeler_contact::{Curvature, State};
use feeler_geom::{DVec2, DVec3, Frame};
use feeler_lmd::pieces::Critical;

/// A point of each centre line, in A's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Closest {
    pub distance: f64,
    pub points: [DVec3; 2],
    pub sites: [Site; 2],
}

pub(super) struct Collector<'a> {
    pub cables: [&'a Cable; 2],
    /// Whether they are one cable, where only minima count: its nearest points are always neighbours.
    pub itself: bool,
    pub b_in_a: Frame,
    pub request: &'a Request,
    pub findings: &'a mut Findings,
    pub stars: &'a mut [Star; 2],
    pub tolerance: f64,
    pub tolerances: Tolerances,
    /// The leaves that are being solved.
    pub leaves: [u32; 2],
    pub closest: Option<Closest>,
    /// The sum of the radii.
    rounding: f64,
    /// Centre lines farther apart than these hold no contact, and not the nearest pair.
    contact_range: f64,
    nearest_range: f64,
}

impl<'a> Collector<'a> {
    /// Without `b_in_a`, the first cable meets itself.
    pub fn new(
        cables: [&'a Cable; 2],
        b_in_a: Option<Frame>,
        request: &'a Request,
        findings: &'a mut Findings,
        stars: &'a mut [Star; 2],
    ) -> Self {
        let (itself, b_in_a) = (b_in_a.is_none(), b_in_a.unwrap_or(Frame::IDENTITY));
        let [a, b] = cables;
        let [size, other] = cables.map(|cable| 2.0 * (cable.core_box().half.length() + cable.radius()));
        let farthest = b_in_a.point(b.point(0.0)).distance(a.point(0.0)) + size + other;
        let (size, rounding) = (size.min(other), a.radius() + b.radius());
        let tolerance = a.hierarchy.tolerance + b.hierarchy.tolerance + 16.0 * f64::EPSILON * b_in_a.origin.length();
        // A direction is off by the rounding of the coordinates over the size of a span.
        let spans = a.span_count().max(b.span_count()) as f64;
        let slope_error = 10.0 * tolerance * spans.max(4.0) / size;
        Self {
            cables,
            itself,
            b_in_a,
            request,
            findings,
            stars,
            tolerance,
            tolerances: Tolerances::new(tolerance, size, request.angle).with_slope_error(slope_error),
            leaves: [0; 2],
            closest: None,
            rounding,
            contact_range: request.cutoff.map_or(f64::MIN, |cutoff| (cutoff + rounding).max(request.depth - rounding)),
            nearest_range: request.range.map_or(f64::MIN, |range| (range + rounding).min(farthest)),
        }
    }

    #[inline(always)]
    pub fn threshold(&self) -> f64 {
        self.contact_range.max(self.nearest_range) + self.tolerance
    }

    /// Whether to search parts that are at least `far` apart.
    #[inline(always)]
    pub fn is_open(&mut self, far: f64) -> bool {
        let open = far <= self.threshold();
        if open && self.findings.work.steps() > self.request.budget {
            self.give_up(far);
            return false;
        }
        open
    }

    pub fn give_up(&mut self, far: f64) {
        let far = (far - self.rounding).max(0.0);
        self.findings.unsearched = Some(self.findings.unsearched.map_or(far, |other| other.min(far)));
    }

    /// The pair at two parameters.
    pub fn pair_at(&self, parameters: [f64; 2]) -> Option<Closest> {
        let [a, b] = [0, 1].map(|k| {
            let (cable, span) = (self.cables[k], (parameters[k] as usize).min(self.cables[k].span_count() - 1));
            let (point, t) = (cable.point(parameters[k]), DVec2::new(parameters[k] - span as f64, 0.0));
            cable.locate(Item::Part(span, 1).id(), point, t).map(|located| (point, located.site))
        });
        let (points, sites) = ([a?.0, self.b_in_a.point(b?.0)], [a?.1, b?.1]);
        Some(Closest { distance: points[0].distance(points[1]), points, sites })
    }

    pub fn offer(&mut self, pair: Closest) {
        if self.request.range.is_some() && self.closest.is_none_or(|closest| pair.distance <= closest.distance) {
            self.closest = Some(pair);
            // Nothing changes an overlap, and the state is exact whatever the accuracy.
            let overlap = pair.distance < self.rounding - self.tolerance;
            let enough = (pair.distance - self.request.accuracy).max(self.rounding.min(pair.distance));
            self.nearest_range = if overlap { f64::MIN } else { self.nearest_range.min(enough) };
        }
    }

    /// A pair of the centre lines as one of the skins.
    pub fn nearest(&self, Closest { distance, points: [a, b], sites }: Closest) -> Nearest {
        let (radii, gap) = (self.cables.map(Cable::radius), distance - self.rounding);
        if gap < -self.tolerance {
            let points = [a.lerp(b, radii[0] / self.rounding); 2];
            return Nearest { distance: 0.0, state: State::Overlapping, points, sites, depth: None };
        }
        let (distance, state) = if gap > self.tolerance { (gap, State::Separated) } else { (0.0, State::Touching) };
        let way = (b - a).normalize_or_zero();
        Nearest { distance, state, points: [a + way * radii[0], b - way * radii[1]], sites, depth: None }
    }

    /// Verifies what a solver has found between the current leaves.
    pub fn critical(&mut self, found: &Critical) {
        let own = [found.points[0], self.b_in_a.local_point(found.points[1])];
        let [Some(a), Some(b)] = [0, 1].map(|k| self.cables[k].locate(self.leaves[k], own[k], found.parameters[k]))
        else {
            return;
        };
        let (points, sites) = (found.points, [a.site, b.site]);
        let pair = Closest { distance: points[0].distance(points[1]), points, sites };
        if !self.itself || pair.distance <= self.tolerance {
            self.offer(pair);
        }
        if found.normal == DVec3::ZERO || (self.request.cutoff.is_none() && !self.itself) {
            return;
        }
        for (k, located) in [a, b].iter().enumerate() {
            self.stars[k].clear();
            self.cables[k].star(self.leaves[k], own[k], located, DVec3::ZERO, &mut self.stars[k]);
        }
        // Samples of a level gap are level by the solver's measure, which for a short part is looser than the judge's.
        let looser = if found.sample > 0 && self.request.angle == 0.0 { 100.0 } else { 1.0 };
        let tolerances = Tolerances { flat_slope: looser * self.tolerances.flat_slope, ..self.tolerances };
        // A cable cannot be lifted off itself, so it keeps its contacts for as long as its centre lines are apart.
        let radii = self.cables.map(Cable::radius);
        let deepest = -self.request.depth.max(if self.itself { radii[0] + radii[1] } else { 0.0 }) - self.tolerance;
        for sign in &[1.0, -1.0][..1 + usize::from(found.reversible)] {
            let (normal, gap) = (found.normal * sign, found.gap * sign - self.rounding);
            let wanted = gap >= deepest && self.request.cutoff.is_some_and(|cutoff| gap <= cutoff.max(self.tolerance));
            if !(wanted || (self.itself && *sign > 0.0)) {
                continue;
            }
            let stars = [&self.stars[0], &self.stars[1]];
            let Some(judgement) = judge(stars, &self.b_in_a, normal, found.gap * sign, &tolerances) else { continue };
            if self.itself {
                self.offer(pair);
            }
            let curvatures = [0, 1].map(|k| {
                let Curvature { direction, along, across, .. } = judgement.curvatures[k];
                let [along, across] = [along, across].map(|curvature| (curvature.recip() + radii[k]).recip());
                feeler_contact::backend::curvature(direction, along, across)
            });
            self.findings.minima.extend(wanted.then_some(Minimum {
                gap,
                kind: judgement.kind,
                normal,
                points: [points[0] + normal * radii[0], points[1] - normal * radii[1]],
                sites,
                curvatures,
                slop: judgement.slide + 2.0 * self.tolerance,
                region: judgement.region,
                sample: found.sample,
                leaves: self.leaves,
            }));
        }
    }
}
