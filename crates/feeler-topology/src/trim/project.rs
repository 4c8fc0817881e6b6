//! The parameters of points that lie on a surface, or nearly so.

use super::chart::Chart;
use crate::carrier::Surface;
use feeler_geom::{Aabb, DVec2, DVec3};
use feeler_nurbs::NurbsSurface;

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
        /// Parameter lines that cross at a smaller angle do so only at a singular point.
        const LEAST_SINE: f64 = 1e-3;
        let speeds = DVec2::new(self.du.length(), self.dv.length());
        let sine = self.du.cross(self.dv).length() / (speeds.x * speeds.y);
        (speeds * if sine.is_nan() { 1.0 } else { sine.max(LEAST_SINE) }).recip()
    }

    /// The step in parameters that comes nearest to `vector`.
    pub fn resolve(&self, vector: DVec3) -> DVec2 {
        let (e, f, g) = (self.du.length_squared(), self.du.dot(self.dv), self.dv.length_squared());
        let (p, q) = (vector.dot(self.du), vector.dot(self.dv));
        let det = e * g - f * f;
        // Below this the determinant is rounding.
        let step = if det > 1e-14 * e * g {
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
    fn descend(&self, point: DVec3, guess: DVec2, last_step: f64) -> Foot {
        const MAX_STEPS: usize = 60;
        let mut uv = self.clamped(guess);
        let mut jet = self.jet(uv);
        let mut shrink = 1.0;
        for _ in 0..MAX_STEPS {
            let offset = point - jet.point;
            let foot = Foot { uv, off: 0.0, du: jet.du, dv: jet.dv };
            let next = self.clamped(uv + shrink * self.step_within(&foot, offset));
            let moved = foot.vector(next - uv);
            if moved.length_squared() <= last_step * last_step {
                return Foot { uv: next, off: offset.distance(moved), ..foot };
            }
            let trial = self.jet(next);
            if trial.point.distance_squared(point) < offset.length_squared() {
                (uv, jet, shrink) = (next, trial, (4.0 * shrink).min(1.0));
            } else {
                shrink *= 0.25;
            }
        }
        self.foot_at(uv, point)
    }

    /// The step that best takes up `offset` without leaving the domain or leaping across it.
    fn step_within(&self, foot: &Foot, offset: DVec3) -> DVec2 {
        let longest = 0.25 * (self.domain[1] - self.domain[0]);
        let free = foot.resolve(offset);
        let allowed = self.clamped(foot.uv + free.clamp(-longest, longest)) - foot.uv;
        // With one parameter held at its limit, the other takes up what it can of the rest.
        let kept = (allowed / free).abs().map(|part| if part.is_nan() { 1.0 } else { part });
        if kept.min_element() > 0.999 {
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
}

impl<'a> Finder<'a> {
    pub fn new(chart: &'a Chart, last_step: f64) -> Self {
        let mut boxes = Vec::new();
        if let Surface::Spline(spline) = &chart.surface {
            let [rows, columns] = spline.breaks().map(|breaks| breaks.len() - 1);
            let spans = (0..rows).flat_map(|i| (0..columns).map(move |j| [i, j]));
            boxes.extend(spans.map(|spans| (Aabb::from_points(spline.bezier(spans).hull()), spans)));
        }
        Self { chart, boxes, last_step }
    }

    /// The nearest foot, then those elsewhere that are within `slack` of being as near: a spline may overlap itself.
    pub fn feet(&self, point: DVec3, slack: f64) -> Vec<Foot> {
        /// Only where a great many patches meet in a pole, or the point is far off, are more boxes as near.
        const MAX_PATCHES: usize = 64;
        const MAX_FEET: usize = 4;
        let Surface::Spline(spline) = &self.chart.surface else {
            return vec![self.chart.project(point, DVec2::ZERO, self.last_step)];
        };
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
        // try from the sides of each patch that can be much nearer.
        for &(distance, spans) in &order {
            if least <= slack || 2.0 * distance >= least {
                break;
            }
            let [low, high] = corners(spline, spans);
            for side in [[0.0, 0.5], [1.0, 0.5], [0.5, 0.0], [0.5, 1.0]] {
                let foot = self.chart.project(point, low + (high - low) * DVec2::from(side), self.last_step);
                if 2.0 * foot.off < least {
                    least = foot.off;
                    feet.push(foot);
                }
            }
        }

        feet.sort_by(|a, b| a.off.total_cmp(&b.off));
        let mut distinct: Vec<Foot> = Vec::new();
        for foot in feet.into_iter().take_while(|foot| foot.off <= 2.0 * least + slack) {
            // Two feet are one if the surface between them stays at the point.
            let same = |other: &Foot| {
                let between = other.uv.lerp(self.chart.near(foot.uv, other.uv), 0.43);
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
        let (breaks, [low, high]) = (spline.breaks(), corners(spline, spans));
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

/// The lowest and the highest parameters of a patch.
fn corners(spline: &NurbsSurface, spans: [usize; 2]) -> [DVec2; 2] {
    let breaks = spline.breaks();
    [0, 1].map(|end| DVec2::new(breaks[0][spans[0] + end], breaks[1][spans[1] + end]))
}
