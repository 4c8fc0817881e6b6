//! Takes what the pair solvers find, and keeps what passes the trims, the normal cones and the curvatures.

use super::Scene;
use super::creases::widened;
use super::cull::Tested;
use crate::body::Minimum;
use crate::boundary::{Located, Scratch, Site};
use crate::star::Star;
use crate::verdict::{Judgement, Leeway, judge};
use crate::{ContactKind, Curvature, Work};
use feeler_bvh::internal::Verdict;
use feeler_geom::{DMat3, DVec2, DVec3};
use feeler_lmd::pieces::{Critical, Geometry, Meeting, Sink, Task, solve};

/// Beside a pole, a minimum on a patch is only placed to this share of the size; its gap is still right to rounding.
const PATCH_SLIDE: f64 = 1e-5;

/// A pair of boundary points, in A's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Closest {
    pub distance: f64,
    pub points: [DVec3; 2],
    pub sites: [Site; 2],
    pub leaves: [u32; 2],
    pub tolerance: f64,
}

impl Closest {
    #[inline]
    pub fn new(points: [DVec3; 2], located: [Located; 2], leaves: [u32; 2], scene: &Scene<'_>) -> Self {
        let tolerance = located[0].tolerance + located[1].tolerance + scene.noise;
        Self {
            distance: points[0].distance(points[1]),
            points,
            sites: located.map(|located| located.site),
            leaves,
            tolerance,
        }
    }
}

/// What a frame has found so far.
#[derive(Default)]
pub(super) struct Collector {
    /// Pairs farther apart than this cannot be the nearest.
    range: f64,
    pub closest: Option<Closest>,
    /// A point where the boundaries meet, with the tolerance there.
    pub touch: Option<(DVec3, [Site; 2], f64)>,
    /// A point of both bodies.
    pub overlap: Option<(DVec3, [Site; 2])>,
    /// A point of a shell that is inside the other body, but not beyond doubt. Unless the bodies touch, it is.
    pub buried: Option<(DVec3, [Site; 2])>,
    /// Whether a test for overlap gave up. That only matters unless another proves one.
    pub undecided: bool,
    pub minima: Vec<Minimum>,
    /// A lower bound of the distance of the pairs that were given up on.
    pub unfinished: Option<f64>,
    pub work: Work,
    /// The steps after which it gives up.
    pub budget: u64,
    pub stars: [Star; 2],
}

pub(super) struct Receiver<'a> {
    pub scene: &'a Scene<'a>,
    pub found: &'a mut Collector,
    pub leaves: [u32; 2],
    pub sheets: [bool; 2],
    pub dimensions: [usize; 2],
    least_slide: f64,
}

impl Collector {
    pub fn begin(&mut self, range: f64, budget: u64) {
        self.minima.clear();
        (self.range, self.closest, self.touch, self.overlap, self.unfinished) = (range, None, None, None, None);
        (self.buried, self.undecided, self.work, self.budget) = (None, false, Work::default(), budget);
    }

    /// Starts a share of the work of `main`, with this fraction of the budget that it has left.
    pub fn branch_from(&mut self, main: &Self, divisor: usize) {
        self.begin(main.range, main.steps_left() / divisor as u64);
        self.closest = main.closest;
    }

    pub fn steps_left(&self) -> u64 {
        self.budget.saturating_sub(self.work.steps())
    }

    /// Takes back a share of the work, in which the boundaries did not meet.
    pub fn join(&mut self, share: &mut Self) {
        share.closest.into_iter().for_each(|closest| self.offer(closest));
        self.minima.append(&mut share.minima);
        self.unfinished = self.unfinished.into_iter().chain(share.unfinished).reduce(f64::min);
        self.work += share.work;
    }

    #[inline]
    pub fn offer(&mut self, pair: Closest) {
        if self.closest.is_none_or(|closest| pair.distance < closest.distance) {
            self.closest = Some(pair);
            self.range = self.range.min(pair.distance);
        }
    }

    /// Nodes farther apart than this hold nothing of interest.
    #[inline]
    pub fn threshold(&self, scene: &Scene<'_>) -> f64 {
        let range = match (&self.overlap, &self.touch) {
            _ if scene.request.yes_or_no && self.has_pair_in_range(scene) => f64::NEG_INFINITY,
            (None, None) if self.range >= 0.0 => {
                (self.range - scene.request.accuracy).max(scene.rounding.min(self.range))
            }
            (None, Some(_)) => 0.0,
            _ => f64::NEG_INFINITY,
        };
        if scene.request.cutoff.is_some() { range.max(scene.gaps[1]).max(-scene.gaps[0]) } else { range }
    }

    /// Whether the bodies are known to be within the range of the request.
    fn has_pair_in_range(&self, scene: &Scene<'_>) -> bool {
        let in_range = |(pair, range): (&Closest, f64)| pair.distance - scene.rounding <= range;
        self.touch.is_some() || self.closest.as_ref().zip(scene.request.range).is_some_and(in_range)
    }

    /// Whether the threshold has fallen to the cut-off or the depth, so that nothing more can move it.
    #[inline]
    pub fn is_at_cutoff(&self, scene: &Scene<'_>) -> bool {
        scene.request.cutoff.is_some() && self.threshold(scene) <= scene.gaps[1].max(-scene.gaps[0])
    }

    /// Whether the bodies have not been seen to meet. Once they have, what one pair of leaves finds spares the next its
    /// probes, so the order matters.
    #[inline]
    pub fn is_apart(&self) -> bool {
        self.touch.is_none() && self.overlap.is_none()
    }

    /// Searches a pair of leaves for what the tests have left.
    #[inline]
    pub fn solve(
        &mut self,
        scene: &Scene<'_>,
        leaves: [u32; 2],
        tested: Tested,
        scratch: &mut [Scratch; 2],
    ) -> Verdict {
        let [first, second] = scratch;
        let (a, b) = (scene.bodies[0].node(leaves[0], first), scene.bodies[1].node(leaves[1], second));
        let (Some(first), Some(second)) = (a.piece, b.piece) else { return Verdict::OPEN };
        let tolerance = a.bounds.tolerance + b.bounds.tolerance + scene.noise;
        let task = Task {
            // Once the bodies meet, minima only matter as contacts.
            minima: !tested.averted.holds() && (scene.request.cutoff.is_some() || self.touch.is_none()),
            crossings: !tested.uncrossed.holds() && tested.far <= 0.0 && self.overlap.is_none(),
            gaps: [scene.gaps[0] - tolerance, self.threshold(scene) + tolerance],
            tolerance,
            flat_slope: scene.leeway.flat_slope,
            quasi_slope: scene.leeway.quasi_slope,
            samples: scene.request.samples,
            reach: a.bounds.obb.frame.origin.distance(scene.placed(1, b.bounds.obb.frame.origin))
                + a.bounds.radius()
                + b.bounds.radius(),
        };
        if !(task.minima || task.crossings) {
            return tested.verdict();
        }
        if self.work.steps() > self.budget {
            self.leave(tested.far);
            return Verdict::OPEN;
        }
        let dimensions = [first.geometry.dimension(), second.geometry.dimension()];
        let free_form = [first, second].iter().any(|piece| matches!(piece.geometry, Geometry::Patch(_)));
        let least_slide = if free_form { PATCH_SLIDE * scene.leeway.size } else { 0.0 };
        let mut receiver =
            Receiver { scene, found: self, leaves, sheets: [first.sheet, second.sheet], dimensions, least_slide };
        let wide = [first, second].map(|piece| widened(&piece.geometry, -scene.gaps[0]));
        let geometries = [wide[0].as_ref().unwrap_or(&first.geometry), wide[1].as_ref().unwrap_or(&second.geometry)];
        let outcome = solve(geometries[0], geometries[1], &scene.frames, &task, &mut receiver);
        self.work.solves += 1;
        self.work.evaluations += u64::from(outcome.evaluations);
        if !outcome.complete {
            self.leave(tested.far);
        }
        let far = outcome.verdict.far.max(tested.far);
        if task.minima && task.crossings {
            return Verdict { far, ..outcome.verdict };
        }
        let (averted, rest) =
            if task.minima { (outcome.verdict.idle, outcome.verdict.rest) } else { (tested.averted, f64::INFINITY) };
        Verdict { rest, ..Tested { far, averted, ..tested }.verdict() }
    }

    /// Gives up on a pair that is at least `far` apart.
    pub fn leave(&mut self, far: f64) {
        self.unfinished = Some(self.unfinished.map_or(far, |other| other.min(far)));
    }

    /// The nearest pair is a minimum, whatever a sloppy model's normal cones say of it.
    pub fn include_closest(&mut self, scene: &Scene<'_>) {
        let apart = self.is_apart() && self.buried.is_none();
        let Some(pair) =
            self.closest.filter(|pair| apart && pair.tolerance < pair.distance && pair.distance <= scene.gaps[1])
        else {
            return;
        };
        if self
            .minima
            .iter()
            .any(|minimum| minimum.gap > 0.0 && minimum.gap <= pair.distance + 1e-9 * pair.distance + 1e3 * scene.noise)
        {
            return;
        }
        let normal = (pair.points[1] - pair.points[0]) / pair.distance;
        let sharp =
            Curvature { direction: normal.any_orthonormal_vector(), along: f64::INFINITY, across: f64::INFINITY };
        // A gap that is off by the tolerance puts the points off by about this much.
        let slop = 2.0 * (pair.tolerance * pair.distance).sqrt();
        let Closest { distance: gap, points, sites, leaves, .. } = pair;
        self.minima.push(Minimum {
            gap,
            kind: ContactKind::Isolated,
            normal,
            points,
            sites,
            curvatures: [sharp; 2],
            slop,
            region: None,
            sample: 0,
            leaves,
        });
    }
}

impl Receiver<'_> {
    /// Each body's point in its own frame, and its place there, if both are within their trims.
    #[inline]
    pub fn locate(&self, points: [DVec3; 2], parameters: [DVec2; 2]) -> Option<([DVec3; 2], [Located; 2])> {
        let own = [points[0], self.scene.seen_by(1, points[1])];
        let locate = |k: usize| self.scene.bodies[k].locate(self.leaves[k], own[k], parameters[k]);
        Some((own, [locate(0)?, locate(1)?]))
    }

    #[inline]
    fn judge(
        &mut self,
        own: [DVec3; 2],
        located: &[Located; 2],
        normal: DVec3,
        gap: f64,
        leeway: &Leeway,
    ) -> Option<Judgement> {
        let (scene, stars) = (self.scene, &mut self.found.stars);
        let normals = [normal, -scene.frames[1].vector(normal)];
        // The sharper piece is the one whose cone can fail.
        let first = usize::from(self.dimensions[1] < self.dimensions[0]);
        for k in [first, 1 - first] {
            stars[k].clear();
            scene.bodies[k].star(self.leaves[k], own[k], &located[k], normals[k], &mut stars[k]);
            // An edge or a vertex inside a flat region adds nothing to its faces, and its normal need not be theirs.
            if self.dimensions[k] < 2 && stars[k].is_smooth() && stars[k].fans[0].curvature == DMat3::ZERO {
                return None;
            }
            // The other star's slack is yet to come, and is never this large.
            if k == first && stars[k].miss(normals[k]) > 0.02 + stars[k].slack + leeway.quasi_slope {
                return None;
            }
        }
        judge([&stars[0], &stars[1]], &scene.frames[0], normal, gap, leeway)
    }
}

impl Sink for Receiver<'_> {
    fn critical(&mut self, found: &Critical) {
        let scene = self.scene;
        // The gap and the distance of the points round differently, and the latter ranks the pairs.
        let nearer = found.gap.abs().min(found.points[0].distance(found.points[1])) <= self.found.range * (1.0 + 1e-12);
        let wanted = scene.request.cutoff.is_some() && found.normal != DVec3::ZERO;
        if !(nearer || wanted && (found.gap <= scene.gaps[1] || found.reversible)) {
            return;
        }
        let Some((own, located)) = self.locate(found.points, found.parameters) else { return self.under_crease(found) };
        let pair = Closest::new(found.points, located, self.leaves, scene);
        if nearer {
            self.found.offer(pair);
        }
        // Samples of a level gap are level by the solver's measure, which for a small cell is looser than the judge's.
        let level = found.sample > 0 && scene.request.angle == 0.0;
        let leeway = Leeway { flat_slope: scene.leeway.flat_slope * if level { 100.0 } else { 1.0 }, ..scene.leeway };
        for sign in &[1.0, -1.0][..usize::from(wanted) << usize::from(found.reversible)] {
            let (normal, gap) = (found.normal * sign, found.gap * sign);
            if gap < scene.gaps[0] - pair.tolerance || gap > scene.gaps[1].max(pair.tolerance) {
                continue;
            }
            let judged = self.judge(own, &located, normal, gap, &leeway).or_else(|| {
                let unsnapped = [0, 1].map(|k| scene.bodies[k].unsnapped(self.leaves[k], &located[k]));
                let is_flush = gap.abs() <= pair.tolerance && unsnapped.iter().any(Option::is_some);
                is_flush.then(|| {
                    self.judge(own, &[0, 1].map(|k| unsnapped[k].unwrap_or(located[k])), normal, gap, &leeway)
                })?
            });
            let judged =
                if found.sample > 0 && !level { self.rocked_ring(judged, &located, normal, gap) } else { judged };
            if let Some(Judgement { kind, region, curvatures, slide }) = judged {
                let (slop, Closest { points, sites, leaves, .. }) =
                    (slide.max(self.least_slide) + 2.0 * pair.tolerance, pair);
                self.found.minima.push(Minimum {
                    gap,
                    kind,
                    normal,
                    points,
                    sites,
                    curvatures,
                    slop,
                    region,
                    sample: found.sample,
                    leaves,
                });
            }
        }
    }

    fn meeting(&mut self, found: &Meeting) {
        self.examine(found);
    }
}
