//! A circle against a plane, line, cone or circle, in one variable.
//!
//! In the target's frame the circle's height is `z = z0 + ζ` with `ζ = z1·w`, for `w = (cos t, sin t)`, and its squared
//! distance from the axis is `q = ρ² = q0 + q1·w - ζ²`. Every objective is `a q + b ρ + c z + d z²`. No term cancels
//! when the axes nearly agree, so bounds on the derivatives shrink with the offset and the tilt. Mostly they prove at
//! once that the first harmonic rules, with one minimum and one maximum; otherwise intervals are discarded or proved to
//! hold one root by a bound on the third derivative, and at last by the objective's Taylor series.

mod series;

use super::{Carrier, Core};
use crate::thresholds::{
    AMPLITUDE_DEPTH, FIRST_WIDTH, LAST_ROOT_TURN, LAST_TURN, LEVEL_SHARE, MAX_INTERVAL_DEPTH, MAX_POLISH_STEPS,
    OVERLAP, SLOPE_ROUND_OFF, WHOLE_INTERVAL, WHOLE_SAMPLE,
};
use feeler_geom::roots::bracketed_newton;
use feeler_geom::{Circle, DVec2, DVec3, Frame};
use series::Slope;
use std::f64::consts::TAU;

/// A function of the angle that rises with the gap, in the symbols above.
pub(super) struct Objective {
    radius: f64,
    z0: f64,
    z1: DVec2,
    /// The circle's centre and its two spokes, across the target's axis.
    across: [DVec2; 3],
    q0: f64,
    q1: DVec2,
    /// `[a, b, c, d]`.
    weights: [f64; 4],
    /// For a line or a circle, which have a squared distance: the radius of the core, and the signed one of the tube.
    tube: Option<(f64, f64)>,
}

/// What to find.
pub(super) struct Wanted {
    pub range: [f64; 2],
    pub maxima: bool,
    pub flat_slope: f64,
    pub quasi_slope: f64,
    pub samples: u32,
}

/// Bounds on what the objective's three derivatives hold beyond the harmonic `first·w`.
struct Remainder {
    first: DVec2,
    bounds: [f64; 3],
}

impl Objective {
    /// The gap from `target` along `circle`, or a function that rises with it.
    #[inline]
    pub fn new(circle: &Circle, target: &Carrier, far_side: bool) -> Self {
        // The weights of q, ρ, z and z² in the objective.
        let (branch, side) = (if far_side { -1.0 } else { 1.0 }, 1f64.copysign(target.radius));
        let (origin, axis, weights, tube) = match &target.core {
            Core::Plane(Frame { origin, z, .. }) => (origin, z, [0.0, 0.0, 1.0, 0.0], None),
            Core::Cone(cone) => (
                &cone.frame.origin,
                &cone.frame.z,
                [0.0, cone.side * branch * cone.cos, -cone.side * cone.sin, 0.0],
                None,
            ),
            Core::Line(line) => (&line.origin, &line.direction, [side, 0.0, 0.0, 0.0], Some((0.0, target.radius))),
            Core::Circle(Circle { frame, radius }, _) => (
                &frame.origin,
                &frame.z,
                [side, -2.0 * side * branch * radius, 0.0, side],
                Some((branch * radius, target.radius)),
            ),
            Core::Point(_) => unreachable!("a point probes a circle"),
        };

        // The circle in the frame of that axis: its heights, and its squared distances from it.
        debug_assert!(axis.is_normalized());
        let (x, y) = axis.any_orthonormal_pair();
        let spokes: [DVec3; 3] =
            [circle.frame.origin - origin, circle.frame.x * circle.radius, circle.frame.y * circle.radius];
        let across = spokes.map(|spoke| DVec2::new(spoke.dot(x), spoke.dot(y)));
        Self {
            radius: circle.radius.abs(),
            z0: spokes[0].dot(*axis),
            z1: DVec2::new(spokes[1].dot(*axis), spokes[2].dot(*axis)),
            across,
            q0: across[0].length_squared() + circle.radius * circle.radius,
            q1: 2.0 * DVec2::new(across[0].dot(across[1]), across[0].dot(across[2])),
            weights,
            tube,
        }
    }

    #[inline(always)]
    fn rho(&self, w: DVec2) -> f64 {
        (self.across[0] + self.across[1] * w.x + self.across[2] * w.y).length()
    }

    #[inline(always)]
    fn gap_at(&self, rho: f64, z: f64) -> f64 {
        let [_, b, c, d] = self.weights;
        self.tube.map_or(b * rho + c * z, |(major, minor)| {
            ((rho - major).powi(2) + d.abs() * z * z).sqrt().copysign(minor) - minor
        })
    }

    /// The signed distance of the circle's point from the target.
    #[inline]
    pub fn gap(&self, w: DVec2) -> f64 {
        self.gap_at(self.rho(w), self.z0 + self.z1.dot(w))
    }

    /// Bounds of ρ over the whole circle.
    #[inline]
    fn rho_range(&self) -> [f64; 2] {
        let sway = self.q1.length();
        [(self.q0 - sway - self.z1.length_squared()).max(0.0).sqrt(), (self.q0 + sway).sqrt()]
    }

    /// Bounds of the gap over the whole circle.
    #[inline]
    pub fn gap_range(&self) -> [f64; 2] {
        let ([near, far], lift) = (self.rho_range(), self.z1.length());
        let Some((major, _)) = self.tube else {
            let [_, b, c, _] = self.weights;
            let (middle, sway) =
                (self.gap_at(0.5 * (near + far), self.z0), 0.5 * (far - near) * b.abs() + lift * c.abs());
            return [middle - sway, middle + sway];
        };

        // In the meridian plane the circle lies in a rectangle, whose nearest and farthest points from the core give them.
        let inner = self.gap_at(major.max(near).min(far), (self.z0.abs() - lift).max(0.0));
        let outer = self.gap_at(if near + far > 2.0 * major { far } else { near }, self.z0.abs() + lift);
        [inner.min(outer), inner.max(outer)]
    }

    /// The slope of the objective that a unit slope of the gap makes, per radian.
    #[inline]
    fn steepness(&self, w: DVec2) -> f64 {
        self.radius * self.tube.map_or(1.0, |(_, minor)| 2.0 * (self.gap(w) + minor).abs())
    }

    /// The first and second derivative.
    #[inline(always)]
    fn derivatives(&self, w: DVec2) -> (f64, f64) {
        let [a, b, c, d] = self.weights;
        let (zeta, zeta_t) = (self.z1.dot(w), self.z1.dot(w.perp()));
        let q_t = self.q1.dot(w.perp()) - 2.0 * zeta * zeta_t;
        let q_tt = 2.0 * (zeta * zeta - zeta_t * zeta_t) - self.q1.dot(w);

        // The chain rule, through q and z.
        let inverse = if b == 0.0 { 0.0 } else { 1.0 / self.rho(w).max(f64::EPSILON * self.radius) };
        let (by_q, by_z) = (a + 0.5 * b * inverse, c + 2.0 * d * (self.z0 + zeta));
        let second = q_tt * by_q - 0.25 * b * q_t * q_t * inverse.powi(3) - zeta * by_z + 2.0 * d * zeta_t * zeta_t;
        (q_t * by_q + zeta_t * by_z, second)
    }

    /// Holds where ρ is within `[near, far]`. The bounds are infinite or NaN if ρ matters and may be zero.
    #[inline]
    fn remainder(&self, [near, far]: [f64; 2]) -> Remainder {
        let [a, b, c, d] = self.weights;
        let (sway, lift_sq) = (self.q1.length(), self.z1.length_squared());
        let [inverse, inverse_far] = if b == 0.0 { [0.0; 2] } else { [1.0 / near, 1.0 / far] };

        // The derivative by q is its middle value, which goes into the first harmonic, give or take a wobble.
        let (by_q, wobble) = (a + 0.25 * b * (inverse + inverse_far), 0.25 * b.abs() * (inverse - inverse_far));
        let (uneven, second) = (wobble * sway, (by_q.abs() + wobble + d.abs()) * lift_sq);
        let (q_t, q_tt, root) = (sway + lift_sq, sway + 2.0 * lift_sq, b.abs() * inverse.powi(3));
        Remainder {
            first: self.q1 * by_q + self.z1 * (c + 2.0 * d * self.z0),
            bounds: [
                uneven + second,
                uneven + 2.0 * second + 0.25 * root * q_t * q_t,
                uneven + 4.0 * second + root * q_t * (0.75 * q_tt + 0.375 * (q_t * inverse).powi(2)),
            ],
        }
    }

    /// Newton's method, turning the unit vector itself, from where the first harmonic is critical.
    #[inline]
    fn polish(&self, mut w: DVec2) -> DVec2 {
        for _ in 0..MAX_POLISH_STEPS {
            let (slope, second) = self.derivatives(w);
            let step = -slope / second;
            w = (w + w.perp() * step).normalize();
            if step.abs() < LAST_TURN {
                break;
            }
        }
        w
    }

    /// What round-off leaves uncertain of the objective's slope.
    #[inline]
    fn round_off(&self) -> f64 {
        SLOPE_ROUND_OFF * self.q0 * self.weights[0].abs()
    }

    /// The slope of the objective below which the gap's is under `flat_slope`, or is lost in rounding.
    fn noise(&self, w: DVec2, flat_slope: f64) -> f64 {
        flat_slope * self.steepness(w) + self.round_off()
    }

    /// Whether the gap has less than this slope all round. Cleared of its root, the objective's slope is a trigonometric
    /// polynomial of degree four, which is fixed by its values and derivatives at five places.
    fn is_level(&self, flat_slope: f64) -> bool {
        [0.3, 1.9, 3.1, 4.4, 5.3].map(DVec2::from_angle).into_iter().all(|w| {
            let (slope, second) = self.derivatives(w);
            slope.abs().max(0.25 * second.abs()) <= self.noise(w, flat_slope)
        })
    }
}

/// Calls `found` with the unit vector of each minimum, and of each maximum if wanted, and with its number if it is one
/// of the samples of a constant gap. Says whether it covered the whole circle, or the range alone.
#[inline]
pub(super) fn critical_points(objective: &Objective, wanted: &Wanted, found: &mut dyn FnMut(DVec2, u32)) -> bool {
    // Where the slope vanishes the harmonic's sine is small, so it rules if its cosine outweighs the rest of the second
    // derivative.
    let Remainder { first, bounds } = objective.remainder(objective.rho_range());
    let strength = first.length();
    let ruled = 4.0 * (bounds[0] * bounds[0] + bounds[1] * bounds[1]) < strength * strength;
    let highest = || ruled.then(|| first / strength);

    // A gap that is level, or nearly so, is sampled.
    let level = |slope: f64| {
        if ruled {
            strength + bounds[0] <= 0.5 * slope * objective.steepness(DVec2::X)
        } else {
            objective.is_level(0.5 * slope)
        }
    };
    let flat = level(wanted.flat_slope) || (ruled && strength <= objective.round_off());
    if !(flat || (wanted.quasi_slope > 0.0 && level(2.0 * wanted.quasi_slope))) {
        isolated(objective, wanted, highest(), found);
        return ruled;
    }
    let [start, end] = wanted.range;
    let count = ((end - start) / TAU * f64::from(wanted.samples) - WHOLE_SAMPLE).ceil().max(1.0);
    let step = (end - start) / count;

    // A true minimum takes the place of the sample nearest to it, so that the samples keep their numbers.
    let mut taken = 0u64;
    if !flat {
        isolated(objective, wanted, highest(), &mut |w, _| {
            let index = ((w.to_angle() - start).rem_euclid(TAU) / step) as u32;
            let replaces = index < (count as u32).min(u64::BITS) && taken & 1 << index == 0;
            if replaces {
                taken |= 1 << index;
            }
            found(w, if replaces { index + 1 } else { 0 });
        });
    }
    for index in (0..count as u32).filter(|&index| index >= u64::BITS || taken & 1 << index == 0) {
        found(DVec2::from_angle(start + step * (f64::from(index) + 0.5)), index + 1);
    }
    flat
}

/// Finds the critical points of a gap that is not level. `highest` is where the first harmonic peaks, if it rules.
#[inline]
fn isolated(objective: &Objective, wanted: &Wanted, highest: Option<DVec2>, found: &mut dyn FnMut(DVec2, u32)) {
    // A harmonic that rules has one minimum and one maximum, and the objective has its own near them.
    if let Some(highest) = highest {
        found(objective.polish(-highest), 0);
        if wanted.maxima {
            found(objective.polish(highest), 0);
        }
        return;
    }

    // Otherwise the range is searched in intervals, which share the slopes at their ends.
    let (start, end) = (wanted.range[0] - OVERLAP, wanted.range[1] + OVERLAP);
    let count = ((end - start) / FIRST_WIDTH - WHOLE_INTERVAL).ceil().max(1.0);
    let at = |k: f64| {
        let t = start + (end - start) * k / count;
        (t, objective.derivatives(DVec2::from_angle(t)).0)
    };
    let mut left = at(0.0);
    for k in 1..=count as u32 {
        let right = at(f64::from(k));
        interval(objective, wanted, [left, right], 0, found);
        left = right;
    }
}

/// `ends` hold a parameter and the slope there.
fn interval(
    objective: &Objective,
    wanted: &Wanted,
    ends: [(f64, f64); 2],
    depth: u32,
    found: &mut dyn FnMut(DVec2, u32),
) {
    let [(start, first_slope), (end, last_slope)] = ends;
    let (middle, half) = (0.5 * (start + end), 0.5 * (end - start));
    let w = DVec2::from_angle(middle);
    let (slope, second) = objective.derivatives(w);
    debug_assert!(start <= end && depth <= MAX_INTERVAL_DEPTH);

    // The slope keeps its sign if it is larger in the middle than the next two derivatives can make up.
    let ([near, far], rho, travel) = (objective.rho_range(), objective.rho(w), objective.radius * half);
    let rest = objective.remainder([near.max(rho - travel), far.min(rho + travel)]);
    let third = rest.first.length() + rest.bounds[2];
    if slope.abs() > half * (second.abs() + 0.5 * third * half) {
        return;
    }

    // Halve the interval until the slope is proved to pass through zero at most once.
    let changes = (first_slope < 0.0) != (last_slope < 0.0);
    let decided = second.abs() > third * half
        || depth == MAX_INTERVAL_DEPTH
        || (depth >= AMPLITUDE_DEPTH
            && objective.slope_over(w, half, objective.noise(w, LEVEL_SHARE * wanted.flat_slope)) != Slope::Undecided);
    if !decided {
        interval(objective, wanted, [ends[0], (middle, slope)], depth + 1, found);
        return interval(objective, wanted, [(middle, slope), ends[1]], depth + 1, found);
    }

    // Neighbours share their ends, so rounding cannot hide a root from both.
    if changes && (first_slope < 0.0 || wanted.maxima) {
        let (below, above) = if first_slope < 0.0 { (start, end) } else { (end, start) };
        let guess = Some(middle - slope / second).filter(|guess| guess.is_finite()).unwrap_or(middle).clamp(start, end);
        let root =
            bracketed_newton(below, above, guess, LAST_ROOT_TURN, |t| objective.derivatives(DVec2::from_angle(t)));
        found(DVec2::from_angle(root), 0);
    }
}
