//! Pairs with a free-form piece: the target's field is searched along a curve or over a patch.
//!
//! The probe is first cut down to where it faces the target, and until it is small enough for a few samples to show
//! the field's shape. Near-conformal pairs cost no more than others, because it is the gap itself that is sampled, in
//! which the two shapes have cancelled.

mod cell;
mod curve;
mod descent;
mod surface;

use crate::field::{Field, Reading};
use crate::geometry::Geometry;
use crate::pair::{Foot, Pair};
use crate::task::Outcome;
use feeler_bvh::internal::{Slack, Verdict};
use feeler_geom::internal::Frame;
use feeler_geom::{Aabb, DVec3};

/// No pair of nearly quadratic pieces has needed a hundredth of this.
const MAX_EVALUATIONS: u32 = 400_000;

struct Search<'a, 'p> {
    pair: &'a mut Pair<'p>,
    field: Field<'p>,
    evaluations: u32,
    /// What holds for all parts of the probe so far.
    verdict: Verdict,
    /// How far the probe may move before the samples of the field say nothing more.
    trust: f64,
    complete: bool,
}

/// What to do with a part of the probe.
enum Fit {
    /// Nothing: it is too far, or does not face the target.
    Out,
    /// Halve it. It is too long along this direction, or along any if that is zero.
    Split(DVec3),
    Sample,
}

pub(crate) fn solve(pair: &mut Pair<'_>) -> Outcome {
    let verdict = Verdict { far: f64::INFINITY, idle: Slack::FOREVER, rest: f64::INFINITY };
    let trust = match pair.target {
        Geometry::Span(span) => span.obb.half.x,
        Geometry::Patch(patch) => patch.obb.half.truncate().min_element(),
        _ => f64::INFINITY,
    };
    let mut search = Search { field: Field::new(pair.target), pair, evaluations: 0, verdict, trust, complete: true };
    match search.pair.probe {
        Geometry::Patch(patch) => surface::search(&mut search, patch),
        _ => curve::search(&mut search),
    }
    let tolerance = search.pair.task.tolerance;
    let Verdict { far, idle, rest } = search.verdict;
    let idle = if search.pair.probe_is_b { idle } else { idle.seen_from_b(search.pair.task.reach) };
    let verdict = Verdict { far: (far - tolerance).max(0.0), idle, rest: rest - tolerance };
    Outcome {
        verdict: if search.complete { verdict } else { Verdict::OPEN },
        evaluations: search.evaluations,
        complete: search.complete,
    }
}

impl Search<'_, '_> {
    /// The largest distance that is of interest.
    fn reach(&self) -> f64 {
        let task = self.pair.task;
        if task.minima { task.gaps[1].max(-task.gaps[0]).max(task.tolerance) } else { task.tolerance }
    }

    fn reads_roughly(&self) -> bool {
        !matches!(self.field, Field::Canonical(_))
    }

    fn out_of_steps(&mut self) -> bool {
        self.complete &= self.evaluations <= MAX_EVALUATIONS;
        !self.complete
    }

    /// Records a part that is `far` away, and holds no minimum while `idle` lasts.
    fn record(&mut self, far: f64, idle: Slack) {
        let task = self.pair.task;
        let shift = if task.minima { self.trust } else { 0.0 };
        let idle = idle.and(Slack::of_shift(if task.crossings { shift.min(far - task.tolerance) } else { shift }));
        self.verdict.far = self.verdict.far.min(far);
        if idle.holds() && idle.shift > far - self.reach() {
            self.verdict.idle = self.verdict.idle.and(idle);
        } else {
            self.verdict.rest = self.verdict.rest.min(far);
        }
    }

    /// The motion that can change the field's slope along a unit tangent by `slope`, given bounds of the size of its
    /// gradient and Hessian at the samples. The Hessian may grow by half on the way.
    fn motion_for(&self, slope: f64, steepness: f64, stiffness: f64) -> Slack {
        if slope > 0.0 {
            Slack { shift: 0.7 * slope / (1.5 * stiffness), turn: 0.3 * slope / steepness }
        } else {
            Slack::NONE
        }
    }

    /// The axes in which [`Self::fit`] wants the part's box.
    fn axes(&self) -> &Frame {
        match self.pair.target {
            Geometry::Span(span) => &span.obb.frame,
            Geometry::Patch(patch) => &patch.obb.frame,
            _ => &Frame::IDENTITY,
        }
    }

    /// Judges a part of the probe by its box.
    fn fit(&mut self, part: &Aabb) -> Fit {
        let (obb, spread, tangential) = match self.pair.target {
            Geometry::Span(span) => (&span.obb, span.spread, DVec3::X),
            Geometry::Patch(patch) => (&patch.obb, patch.spread, DVec3::new(1.0, 1.0, 0.0)),
            _ => return self.fit_canonical(part),
        };
        let outside = (part.min - obb.half).max(-obb.half - part.max);
        let far = outside.max(DVec3::ZERO).length();
        let height = ((part.max.max(-part.min) + obb.half) * (1.0 - tangential)).length();
        // The target's normals sweep this far beyond its box.
        let sweep = spread * height.min(self.reach()) + self.pair.task.tolerance;
        let beside = (outside * tangential).max_element();
        if far > self.reach() || beside > sweep {
            let idle = (beside - spread * height - self.pair.task.tolerance) / (1.0 + spread);
            self.record(far, Slack::of_shift(idle));
            return Fit::Out;
        }
        let excess = part.size() * tangential / (2.0 * obb.half + sweep);
        match excess.max_element() > 2.5 {
            true if excess.x > excess.y => Fit::Split(obb.frame.x),
            true => Fit::Split(obb.frame.y),
            false => Fit::Sample,
        }
    }

    /// A closed-form field is smooth but on an axis, and changes no faster than the point moves.
    fn fit_canonical(&mut self, part: &Aabb) -> Fit {
        let (center, radius) = (part.center(), 0.5 * part.size().length());
        if radius <= 0.6 * self.field.smooth_within(center) {
            self.trust = self.trust.min(0.2 * self.field.smooth_within(center));
            return Fit::Sample;
        }
        let far = self.field.at(center, &mut 0).map_or(0.0, |reading| reading.gap.abs()) - radius;
        if far > self.reach() {
            self.record(far, Slack::NONE);
            return Fit::Out;
        }
        Fit::Split(DVec3::ZERO)
    }

    /// Hands on a minimum of the field along a probe that is a curve.
    fn curve_minimum(&mut self, probe: Foot, tangent: DVec3, reading: &Reading, sample: u32) {
        let normal = match self.pair.target.dimension() {
            2 => reading.normal,
            _ => crate::pair::common_normal(
                reading.foot.point,
                probe.point,
                [tangent, reading.tangent()],
                self.pair.task.tolerance,
            ),
        };
        self.pair.critical(probe, reading.foot, normal, sample);
    }
}
