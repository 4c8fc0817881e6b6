//! The parameters of points that lie on a surface, or nearly so.

use super::chart::Chart;
use crate::carrier::Surface;
use crate::thresholds::{
    BACKTRACK, LEAST_SINE, LONGEST_STEP, MAX_FEET, MAX_INVERSION_STEPS, MAX_PATCHES, OFF_CENTER, SINGULAR_METRIC,
    WHOLE_STEP,
};
use feeler_geom::{Aabb, DVec2, DVec3};
use feeler_lmd::Projector;
use feeler_nurbs::NurbsSurface;
use std::cell::RefCell;

/// The point of a surface nearest to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Foot {
    pub uv: DVec2,
    /// The distance between the two.
    pub off: f64,
    pub du: DVec3,
    pub dv: DVec3,
}

impl Foot {
    /// The most that each parameter changes over a unit of length. It is infinite along a collapsed side.
    pub fn reach(&self) -> DVec2 {
        let speeds = DVec2::new(self.du.length(), self.dv.length());
        let sine = self.du.cross(self.dv).length() / (speeds.x * speeds.y);
        (speeds * if sine.is_nan() { 1.0 } else { sine.max(LEAST_SINE) }).recip()
    }

    /// The step in parameters that comes nearest to `vector`.
    pub fn resolve(&self, vector: DVec3) -> DVec2 {
        let (e, f, g) = (self.du.length_squared(), self.du.dot(self.dv), self.dv.length_squared());
        let (p, q) = (vector.dot(self.du), vector.dot(self.dv));
        let det = e * g - f * f;
        let step = if det > SINGULAR_METRIC * e * g {
            DVec2::new(g * p - f * q, e * q - f * p) / det
        } else if e > g {
            DVec2::new(p / e, 0.0)
        } else {
            DVec2::new(0.0, q / g)
        };
        if step.is_finite() { step } else { DVec2::ZERO }
    }

    pub fn vector(&self, step: DVec2) -> DVec3 {
        self.du * step.x + self.dv * step.y
    }
}

impl Chart {
    /// The foot of `point` that is found from `guess`, in the period nearest to that. On a spline the search ends
    /// with a step shorter than `last_step`, so the error is far smaller still.
    pub fn project(&self, point: DVec3, guess: DVec2, last_step: f64) -> Foot {
        let Surface::Canonical(canonical) = &self.surface else { return self.descend(point, guess, last_step) };
        let uv = self.near(self.clamped(canonical.parameters(point)), guess);
        self.foot_at(uv, point)
    }

    pub fn foot_at(&self, uv: DVec2, point: DVec3) -> Foot {
        let jet = self.jet(uv);
        Foot { uv, off: jet.point.distance(point), du: jet.du, dv: jet.dv }
    }

    /// The Gauss-Newton method, which converges as fast as Newton's for a point on the surface.
    ///
    /// It stays apart from `feeler_nurbs::Descent`, which took 1.1 to 1.8 times the instructions in its place (callgrind,
    /// reading a turbine blade and a wing). Tracing a face is mostly this, and a frame calls it for each contact on an edge.
    /// It needs no status: the foot holds the distance that was reached, and that becomes a tolerance or an error.
    fn descend(&self, point: DVec3, guess: DVec2, last_step: f64) -> Foot {
        let mut uv = self.clamped(guess);
        let mut jet = self.jet(uv);
        let mut shrink = 1.0;
        for _ in 0..MAX_INVERSION_STEPS {
            let offset = point - jet.point;
            let foot = Foot { uv, off: 0.0, du: jet.du, dv: jet.dv };
            let next = self.clamped(uv + shrink * self.step_within(&foot, offset));
            let moved = foot.vector(next - uv);
            if moved.length_squared() <= last_step * last_step {
                return Foot { uv: next, off: offset.distance(moved), ..foot };
            }

            // A step that comes no nearer is shortened.
            let trial = self.jet(next);
            if trial.point.distance_squared(point) < offset.length_squared() {
                (uv, jet, shrink) = (next, trial, (shrink / BACKTRACK).min(1.0));
            } else {
                shrink *= BACKTRACK;
            }
        }
        self.foot_at(uv, point)
    }

    /// The step that best takes up `offset` without leaving the domain or leaping across it.
    fn step_within(&self, foot: &Foot, offset: DVec3) -> DVec2 {
        let longest = LONGEST_STEP * (self.domain[1] - self.domain[0]);
        let free = foot.resolve(offset);
        let allowed = self.clamped(foot.uv + free.clamp(-longest, longest)) - foot.uv;
        // With one parameter held at its limit, the other takes up what it can of the rest.
        let kept = (allowed / free).abs().map(|part| if part.is_nan() { 1.0 } else { part });
        if kept.min_element() > WHOLE_STEP {
            return free;
        }
        let (held, other) = if kept.x < kept.y { (0, 1) } else { (1, 0) };
        let tangents = [foot.du, foot.dv];
        let along = (offset - tangents[held] * allowed[held]).dot(tangents[other]) / tangents[other].length_squared();
        let mut step = allowed;
        step[other] = if along.is_finite() { along.clamp(-longest[other], longest[other]) } else { 0.0 };
        step
    }
}

/// Finds feet without a guess.
pub(crate) struct Finder<'a> {
    chart: &'a Chart,
    /// The box of each patch of a spline.
    boxes: Vec<(Aabb, [usize; 2])>,
    last_step: f64,
    /// Made when it is first needed, which on most faces is never.
    projector: RefCell<Option<Projector<NurbsSurface>>>,
}

impl<'a> Finder<'a> {
    pub fn new(chart: &'a Chart, last_step: f64) -> Self {
        let mut boxes = Vec::new();
        if let Surface::Spline(spline) = &chart.surface {
            boxes.extend(spline.patches().map(|spans| (Aabb::from_points(spline.bezier(spans).hull()), spans)));
        }
        Self { chart, boxes, last_step, projector: RefCell::default() }
    }

    /// The nearest foot, then those elsewhere that are within `slack` of being as near: a spline may overlap itself.
    pub fn feet(&self, point: DVec3, slack: f64) -> Vec<Foot> {
        let Surface::Spline(spline) = &self.chart.surface else {
            return vec![self.chart.project(point, DVec2::ZERO, self.last_step)];
        };

        // The patches whose boxes are nearest are tried first, each from the low points of a lattice.
        let here = Aabb::from_points([point]);
        let mut order: Vec<_> = self.boxes.iter().map(|(bound, spans)| (bound.distance(&here), *spans)).collect();
        if order.len() > MAX_PATCHES {
            order.select_nth_unstable_by(MAX_PATCHES, |a, b| a.0.total_cmp(&b.0));
            order.truncate(MAX_PATCHES);
        }
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut feet, mut least) = (Vec::<Foot>::new(), f64::INFINITY);
        for &(distance, spans) in &order {
            if distance > 2.0 * least + slack {
                break;
            }
            for start in self.starts(spline, spans, point) {
                let foot = self.chart.project(point, start, self.last_step);
                least = least.min(foot.off);
                feet.push(foot);
            }
        }

        // On a sheared net, every descent may end at a pole or on the wrong side. The points asked for lie on edges, so
        // where none has come near, the complete search is asked. If that gives up, the distance stands as it is measured.
        if least > slack {
            let mut projector = self.projector.borrow_mut();
            let minima = projector.get_or_insert_with(|| Projector::new(spline)).minima_within(point, 0.5 * least);
            for minimum in minima.unwrap_or_default() {
                let foot = self.chart.foot_at(minimum.foot.parameter, point);
                least = least.min(foot.off);
                feet.push(foot);
            }
        }

        feet.sort_by(|a, b| a.off.total_cmp(&b.off));
        let mut distinct: Vec<Foot> = Vec::new();
        for foot in feet.into_iter().take_while(|foot| foot.off <= 2.0 * least + slack) {
            // Two feet are one if the surface between them stays at the point.
            let same = |other: &Foot| {
                let between = other.uv.lerp(self.chart.near(foot.uv, other.uv), OFF_CENTER);
                self.chart.jet(between).point.distance(point) <= 4.0 * least + 2.0 * slack
            };
            if distinct.len() < MAX_FEET && !distinct.iter().any(same) {
                distinct.push(foot);
            }
        }
        distinct
    }

    /// The points of a lattice in the patch that are nearer to `point` than their neighbours.
    fn starts(&self, spline: &NurbsSurface, spans: [usize; 2], point: DVec3) -> Vec<DVec2> {
        let (breaks, [low, high]) = (spline.breaks(), spline.patch_domain(spans));
        // A spline of few patches can bend much in each.
        let [rows, columns] = [0, 1].map(|axis| {
            let degree = spline.degrees()[axis];
            if breaks[axis].len() > 4 { degree.div_ceil(2) } else { (2 * degree - 1).min(16) }
        });
        let uv = |k: usize| {
            let cell = DVec2::new((k / columns) as f64, (k % columns) as f64) + 0.5;
            low + (high - low) * cell / DVec2::new(rows as f64, columns as f64)
        };
        let distances: Vec<f64> =
            (0..rows * columns).map(|k| spline.patch_jet(spans, uv(k)).point.distance_squared(point)).collect();
        let lowest = |&k: &usize| {
            let around = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
            around(k / columns, rows)
                .all(|i| around(k % columns, columns).all(|j| distances[k] <= distances[i * columns + j]))
        };
        (0..rows * columns).filter(lowest).map(uv).collect()
    }
}
