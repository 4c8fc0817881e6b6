//! Newton's method for the nearest point of a curve or a surface, within a box of parameters.
//!
//! Near a centre of principal curvature the Hessian is singular, and beyond it Newton's step leads uphill (Johnson 7).
//! So the Hessian is made definite, the step stays in the box, and one that fails to come nearer is shortened.

use crate::thresholds::{
    BACKTRACK, FINE_STEP, LAST_STEP, LEAST_CURVATURE, MAX_STEPS, NEARLY_SINGULAR, NUDGE, ON_SIDE, ROUND_OFF,
};
use feeler_geom::symmetric::apply;
use feeler_geom::{DVec2, DVec3, Jet1, Jet2};

/// A search for the local minimum of the distance from a point that lies downhill of a guess. It is the nearest point
/// only if the guess is good; `feeler_lmd::Projector` proves which that is.
///
/// ```
/// use feeler_nurbs::{DVec2, DVec3, Descent, NurbsCurve, NurbsSurface, Stop};
///
/// let dome = NurbsSurface::revolved(&NurbsCurve::arc(DVec3::ZERO, DVec3::X, DVec3::Z, 1.5)?, 2.0)?;
/// let from = DVec3::new(1.0, 2.0, 2.0);
/// let foot = Descent::across(dome.domain(), from).run(|uv| dome.jet(uv), DVec2::splat(0.5));
/// assert!(foot.stop == Stop::Converged && foot.point.abs_diff_eq(from / 3.0, 1e-14));
/// # Ok::<(), feeler_nurbs::NurbsError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "point inversion", alias = "projection")]
pub struct Descent {
    range: [DVec2; 2],
    from: DVec3,
    /// A step within this, on each axis, is the last.
    last_step: DVec2,
    /// The inverse of the ranges over which the derivatives change by about their own size.
    rates: DVec2,
    /// What a distance is uncertain by.
    round_off: f64,
}

/// Why a [`Descent`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// No direction within the box leads downhill, to first order.
    Converged,
    /// No step, however short, came nearer: the minimum is on a crease.
    Stalled,
    /// The steps ran out, or a number was not finite. The point is only the nearest that was seen.
    OutOfSteps,
}

/// Where a [`Descent`] ended.
#[derive(Clone, Copy, Debug)]
#[must_use = "a descent may stop short of a minimum"]
#[non_exhaustive]
pub struct Landing {
    /// The parameters. A curve's is the first.
    pub uv: DVec2,
    /// The point there.
    pub point: DVec3,
    /// The derivatives there, by u and by v.
    pub tangents: [DVec3; 2],
    /// On each axis, whether the distance goes on falling beyond the side of the box that it is on.
    pub pressing: [bool; 2],
    /// Why it ended.
    pub stop: Stop,
}

impl Landing {
    /// A landing at parameters that are known to be a minimum, with the jet there.
    #[inline]
    pub fn at(uv: DVec2, jet: &Jet2) -> Self {
        Self { uv, point: jet.point, tangents: [jet.du, jet.dv], pressing: [false; 2], stop: Stop::Converged }
    }
}

impl Descent {
    /// A search from a point over a box, from its lowest to its highest parameters, that may hold any number of spans.
    #[inline]
    pub fn across(range: [DVec2; 2], from: DVec3) -> Self {
        let size = range[1] - range[0];
        let rates = DVec2::select(size.cmpgt(DVec2::ZERO), size.recip(), DVec2::ZERO);
        Self { range, from, last_step: FINE_STEP * size, rates, round_off: ROUND_OFF * from.abs().max_element() }
    }

    /// A search over a box within one polynomial piece, whose ranges of parameters have the lengths `piece`. The box may
    /// have no width on an axis. `round_off` is what a distance is uncertain by.
    #[inline]
    pub fn in_piece(range: [DVec2; 2], piece: DVec2, from: DVec3, round_off: f64) -> Self {
        Self { range, from, last_step: LAST_STEP * (range[1] - range[0]), rates: piece.recip(), round_off }
    }

    /// Ends with a step that is within this on each axis. The error that is left is about its square.
    #[inline]
    #[must_use]
    pub fn last_step(self, last_step: DVec2) -> Self {
        Self { last_step, ..self }
    }

    /// Descends from `start`, on the surface whose jets `jet_at` gives.
    #[inline]
    pub fn run(&self, jet_at: impl Fn(DVec2) -> Jet2, start: DVec2) -> Landing {
        let Self { range: [low, high], from, last_step, rates, round_off } = *self;
        let (mut uv, mut before, mut stop) = (start.max(low).min(high), None::<(DVec2, f64)>, Stop::OutOfSteps);
        for _ in 0..MAX_STEPS {
            let jet = jet_at(uv);
            let line = jet.point - from;
            let distance = line.length();
            if !distance.is_finite() {
                break;
            }

            // A step that led uphill is shortened.
            let uncertain = round_off.max(0.25 * ROUND_OFF * distance);
            if let Some((earlier, _)) = before.filter(|&(_, lowest)| distance > lowest + uncertain) {
                if (uv - earlier).abs().cmple(FINE_STEP * (high - low)).all() {
                    stop = Stop::Stalled;
                    break;
                }
                uv = earlier + BACKTRACK * (uv - earlier);
                continue;
            }
            before = Some((uv, distance));

            // The quadratic model of half the squared distance, and what round-off leaves uncertain of it.
            let metric = DVec2::new(jet.du.length_squared(), jet.dv.length_squared());
            let hessian =
                [metric.x + jet.duu.dot(line), jet.du.dot(jet.dv) + jet.duv.dot(line), metric.y + jet.dvv.dot(line)];
            let gradient = DVec2::new(jet.du.dot(line), jet.dv.dot(line));
            let noise = round_off * (metric.map(f64::sqrt) + distance * rates);
            let floor = LEAST_CURVATURE * metric + noise * rates + f64::MIN_POSITIVE.sqrt();

            // The step to its lowest point in the box. Sides are reached to the bit.
            let step = bounded_step(gradient, hessian, floor, [low - uv, high - uv]);
            let next = DVec2::select(step.cmple(low - uv), low, DVec2::select(step.cmpge(high - uv), high, uv + step));
            let next = next.max(low).min(high);

            // A small step is taken on the osculating paraboloid, and where the slope is only noise, none is.
            let small = step.abs().cmple(last_step).all();
            let level = (gradient.abs().cmple(noise) | step.cmpeq(DVec2::ZERO)).all();
            if small || level {
                let (end, step) = if small { (next, step) } else { (uv, DVec2::ZERO) };
                let left = gradient + apply(hessian, step);
                let forgiven = noise + ON_SIDE * (high - low) * DVec2::new(hessian[0], hessian[2]).abs();
                let pressing = (end.cmple(low) & left.cmpgt(forgiven)) | (end.cmpge(high) & left.cmplt(-forgiven));
                return Landing { pressing: pressing.into(), ..Landing::at(end, &jet.carried(step)) };
            }
            uv = next;
        }
        let uv = before.map_or(uv, |(uv, _)| uv);
        Landing { stop, ..Landing::at(uv, &jet_at(uv)) }
    }

    /// Descends from `start` on the curve whose jets `jet_at` gives, within an increasing range.
    #[inline]
    pub fn along(jet_at: impl Fn(f64) -> Jet1, range: [f64; 2], from: DVec3, start: f64) -> Landing {
        let descent = Self::across(range.map(|t| DVec2::new(t, 0.0)), from);
        let run = |start: f64| descent.run(|uv| jet_at(uv.x).into(), DVec2::new(start, 0.0));
        let first = run(start);

        // Where control points coincide the curve stands still, so the distance is level there whether it is least or not.
        let distance = first.point.distance(from);
        if first.tangents[0].length() * (range[1] - range[0]) > LAST_STEP * distance {
            return first;
        }
        let second = run(first.uv.x + NUDGE * (range[0].midpoint(range[1]) - first.uv.x));
        if second.point.distance(from) < distance { second } else { first }
    }
}

/// The step to the lowest point of the quadratic with this gradient and Hessian (uu, uv, vv), from `below` (not
/// positive) to `above` (not negative). An axis without room is fixed.
///
/// `floor` is the least curvature that is believed on each axis.
#[inline(always)]
pub fn bounded_step(gradient: DVec2, hessian: [f64; 3], floor: DVec2, [below, above]: [DVec2; 2]) -> DVec2 {
    let [uu, mut uv, vv] = hessian;
    let diagonal = DVec2::new(uu, vv).abs().max(floor);
    let product = diagonal.x * diagonal.y;
    let along = |axis: usize, other: f64, uv: f64| {
        let mut step = DVec2::splat(other);
        step[axis] = (-(gradient[axis] + uv * other) / diagonal[axis]).max(below[axis]).min(above[axis]);
        step
    };

    // With one axis held, the problem is in the other alone.
    let definite = uu > 0.0 && vv > 0.0 && uv * uv < product;
    for axis in 0..2 {
        let blocked = (below[axis] == 0.0 && gradient[axis] > 0.0) || (above[axis] == 0.0 && gradient[axis] < 0.0);
        if below[axis] == above[axis] || (blocked && !definite) {
            return along(1 - axis, 0.0, 0.0);
        }
    }

    // The step of a definite model leads downhill.
    if !definite {
        uv = uv.abs().min(NEARLY_SINGULAR * product.sqrt()).copysign(uv);
    }
    let free = DVec2::new(uv * gradient.y - diagonal.y * gradient.x, uv * gradient.x - diagonal.x * gradient.y)
        / (product - uv * uv);

    // If it leaves the box, the lowest point is on a side that it crosses.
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
