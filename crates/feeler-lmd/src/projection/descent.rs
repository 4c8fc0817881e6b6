//! Newton's method for the distance from a point, within a box of one patch's parameters.
//!
//! Near a centre of principal curvature the Hessian is singular, and beyond it Newton's step leads uphill (Johnson 7).
//! So the Hessian is made definite, the step stays in the box, and one that fails to come nearer is shortened.

use crate::geometry::carried2;
use crate::spline::Grid;
use feeler_geom::{DVec2, DVec3};

/// Only a minimum that is flat to a high order converges slowly, by a fixed share in each step.
const MAX_STEPS: usize = 120;
/// Newton doubles the digits, so a last step of this share of the box leaves only rounding.
const LAST_STEP: f64 = 1e-6;
/// A minimum this share of the box beyond a side counts as on it, so that no two neighbours both disown it.
const ON_SIDE: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    pub uv: DVec2,
    pub point: DVec3,
    /// On each axis, whether the distance goes on falling beyond the side of the box that it is on.
    pub pressing: [bool; 2],
    pub converged: bool,
}

/// The step to the lowest point of a quadratic model, from `below` (not positive) to `above` (not negative). An axis
/// without room is fixed. `floor` is the least curvature that is believed on each axis.
#[inline(always)]
pub(super) fn bounded_step(gradient: DVec2, hessian: [f64; 3], floor: DVec2, [below, above]: [DVec2; 2]) -> DVec2 {
    let [uu, mut uv, vv] = hessian;
    let diagonal = DVec2::new(uu, vv).abs().max(floor);
    let product = diagonal.x * diagonal.y;
    let along = |axis: usize, other: f64, uv: f64| {
        let mut step = DVec2::splat(other);
        step[axis] = (-(gradient[axis] + uv * other) / diagonal[axis]).max(below[axis]).min(above[axis]);
        step
    };
    let definite = uu > 0.0 && vv > 0.0 && uv * uv < product;
    for axis in 0..2 {
        let blocked = (below[axis] == 0.0 && gradient[axis] > 0.0) || (above[axis] == 0.0 && gradient[axis] < 0.0);
        if below[axis] == above[axis] || (blocked && !definite) {
            return along(1 - axis, 0.0, 0.0);
        }
    }
    if !definite {
        uv = uv.abs().min(0.999 * product.sqrt()).copysign(uv);
    }
    let free = DVec2::new(uv * gradient.y - diagonal.y * gradient.x, uv * gradient.x - diagonal.x * gradient.y)
        / (product - uv * uv);
    let clamped = free.max(below).min(above);
    let height = |step: DVec2| (gradient + 0.5 * diagonal * step).dot(step) + uv * step.x * step.y;
    match (clamped.x == free.x, clamped.y == free.y) {
        (true, true) => free,
        (true, false) => along(0, clamped.y, uv),
        (false, true) => along(1, clamped.x, uv),
        (false, false) => {
            let (first, second) = (along(0, clamped.y, uv), along(1, clamped.x, uv));
            if height(first) <= height(second) { first } else { second }
        }
    }
}

/// Descends from `start`. The box may have no width on an axis.
pub(super) fn descend(grid: &Grid, spans: [usize; 2], [low, high]: [DVec2; 2], start: DVec2, from: DVec3) -> Landing {
    let ([first, last], size, rounding) = (grid.patch_corners(spans), high - low, grid.rounding(from));
    let rates = (last - first).recip();
    let (mut uv, mut before) = (start.max(low).min(high), None::<(DVec2, f64)>);
    for _ in 0..MAX_STEPS {
        let jet = grid.patch_jet(spans, uv);
        let line = jet.point - from;
        let distance = line.length();
        if let Some((earlier, _)) = before.filter(|&(_, lowest)| distance > lowest + rounding) {
            uv = earlier + 0.3 * (uv - earlier);
            continue;
        }
        before = Some((uv, distance));
        let metric = DVec2::new(jet.du.length_squared(), jet.dv.length_squared());
        let hessian =
            [metric.x + jet.duu.dot(line), jet.du.dot(jet.dv) + jet.duv.dot(line), metric.y + jet.dvv.dot(line)];
        let gradient = DVec2::new(jet.du.dot(line), jet.dv.dot(line));
        let noise = rounding * (metric.map(f64::sqrt) + distance * rates);
        let floor = 1e-12 * metric + noise * rates + f64::MIN_POSITIVE.sqrt();
        let step = bounded_step(gradient, hessian, floor, [low - uv, high - uv]);
        // Sides are reached to the bit.
        let next = DVec2::select(step.cmple(low - uv), low, DVec2::select(step.cmpge(high - uv), high, uv + step));
        let next = next.max(low).min(high);
        let small = step.abs().cmple(LAST_STEP * size).all();
        let level = (gradient.abs().cmple(noise) | step.cmpeq(DVec2::ZERO)).all();
        if small || level {
            let (end, step) = if small { (next, step) } else { (uv, DVec2::ZERO) };
            let left = gradient
                + DVec2::new(hessian[0] * step.x + hessian[1] * step.y, hessian[1] * step.x + hessian[2] * step.y);
            let forgiven = noise + ON_SIDE * size * DVec2::new(hessian[0], hessian[2]).abs();
            let pressing = (end.cmple(low) & left.cmpgt(forgiven)) | (end.cmpge(high) & left.cmplt(-forgiven));
            return Landing { uv: end, point: carried2(&jet, step).point, pressing: pressing.into(), converged: true };
        }
        uv = next;
    }
    let uv = before.map_or(uv, |(uv, _)| uv);
    Landing { uv, point: grid.patch_jet(spans, uv).point, pressing: [false; 2], converged: false }
}
