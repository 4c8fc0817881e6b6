//! The objective over a short arc as a Taylor series, with Cauchy's bound on the rest.
//!
//! The series is in `s`, which runs from -1 to 1 along the arc. All but ρ is a sum of two harmonics, whose terms fall
//! below rounding. ρ is the root of such a sum, and so is analytic on any complex disc in which that stays off zero.

use super::Objective;
use crate::thresholds::{RADII, TERMS};
use feeler_geom::DVec2;

type Series = [f64; TERMS];

/// What is proved of the objective's slope over an arc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slope {
    /// It keeps its sign.
    Signed,
    /// It rises throughout, or falls.
    Monotone,
    /// It is under the noise throughout.
    Level,
    Undecided,
}

/// The series of `first · w + second · w²`, with `w` as a complex number, over `half` to each side of `middle`.
fn harmonics(first: DVec2, second: DVec2, middle: DVec2, half: f64) -> Series {
    let (mut once, mut twice) = (middle, middle.rotate(middle));
    std::array::from_fn(|k| {
        let (term, step) = (first.dot(once) + second.dot(twice), half / (k + 1) as f64);
        (once, twice) = (once.perp() * step, twice.perp() * (2.0 * step));
        term
    })
}

impl Objective {
    /// The series of ρ, and a radius and a size such that each later term `k` is under the size over the radius to the
    /// power `k`. There is none near the target's axis.
    fn rho_series(&self, middle: DVec2, half: f64) -> Option<(Series, f64, f64)> {
        let second = -0.5 * self.z1.rotate(self.z1);
        let (q, rho) = (harmonics(self.q1, second, middle, half), self.rho(middle));

        // While q changes by less than its own size, its root changes by less than that over ρ.
        let beyond_square = |x: f64| x * x * x / 6.0 * x.exp();
        let change = |radius: f64| {
            let rest = self.q1.length() * beyond_square(half * radius);
            (q[1].abs() + q[2].abs() * radius) * radius + rest + second.length() * beyond_square(2.0 * half * radius)
        };
        let radius = RADII.into_iter().find(|&radius| change(radius) < rho * rho)?;

        // The square of the series is q, term by term.
        let mut root = [rho; TERMS];
        for k in 1..TERMS {
            root[k] = (q[k] - (1..k).map(|i| root[i] * root[k - i]).sum::<f64>()) / (2.0 * rho);
        }
        Some((root, radius, change(radius) / rho))
    }

    /// Judges the arc that reaches `half` to each side of `middle`. `noise` is a slope per radian.
    pub(super) fn slope_over(&self, middle: DVec2, half: f64, noise: f64) -> Slope {
        let [a, b, c, d] = self.weights;
        let first = self.q1 * a + self.z1 * (c + 2.0 * d * self.z0);
        let mut series = harmonics(first, self.z1.rotate(self.z1) * (0.5 * (d - a)), middle, half);

        // Bounds of the first and second derivative of what the series leaves out: sums of k and k² over 2 to the k.
        let (mut slope_rest, mut second_rest) = (0.0, 0.0);
        if b != 0.0 {
            let Some((root, radius, size)) = self.rho_series(middle, half) else { return Slope::Undecided };
            series.iter_mut().zip(root).for_each(|(term, root)| *term += b * root);
            let (next, k) = (b.abs() * size / radius.powi(TERMS as i32), TERMS as f64);
            (slope_rest, second_rest) = (next * (2.0 * k + 2.0), next * (2.0 * k * k + 4.0 * k + 6.0));
        }

        let slope_change = (2..TERMS).map(|k| k as f64 * series[k].abs()).sum::<f64>() + slope_rest;
        let second_change = (3..TERMS).map(|k| (k * (k - 1)) as f64 * series[k].abs()).sum::<f64>() + second_rest;
        if series[1].abs() > slope_change {
            Slope::Signed
        } else if 2.0 * series[2].abs() > second_change {
            Slope::Monotone
        } else if series[1].abs() + slope_change <= noise * half {
            Slope::Level
        } else {
            Slope::Undecided
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Wanted, critical_points};
    use super::*;
    use crate::canonical::{Carrier, Core};
    use feeler_geom::{Circle, DVec3, Frame, Rng};
    use std::f64::consts::TAU;

    /// A circle round a tube is equally far from its core everywhere, so a slight move leaves only cancelling terms.
    #[test]
    fn every_turn_is_found_round_a_tube_and_across_the_axis() {
        let mut rng = Rng::new(13);
        let core =
            Carrier { core: Core::Circle(Circle { frame: Frame::IDENTITY, radius: 3.0 }, [0.0, TAU]), radius: 0.0 };
        for round in 0..200 {
            let size = 10f64.powf(rng.range(-6.0, -1.0));
            let (center, radius) =
                if round % 4 == 0 { (DVec3::new(1.0, 0.0, 0.4), 1.0) } else { (DVec3::X * 3.0, 1.2) };
            let axis = (DVec3::Y + rng.in_cube(size)).normalize();
            let circle =
                Circle { frame: Frame::from_z_and_x(center + rng.in_cube(size), axis, rng.direction()), radius };
            let wanted = Wanted { range: [0.0, TAU], maxima: true, flat_slope: 1e-12, quasi_slope: 0.0, samples: 4 };
            let mut found = Vec::new();
            critical_points(&Objective::new(&circle, &core, false), &wanted, &mut |w, _| found.push(w));

            let step = TAU / 2000.0;
            let gap = |k: i32| {
                let point = circle.point(f64::from(k) * step);
                (point.truncate().length() - 3.0).hypot(point.z)
            };
            for k in (0..2000).filter(|&k| (gap(k) - gap(k - 1)) * (gap(k + 1) - gap(k)) < 0.0) {
                let turn = DVec2::from_angle(f64::from(k) * step);
                assert!(found.iter().any(|w| w.distance(turn) <= 2.0 * step), "{circle:?}: {turn} is not in {found:?}");
            }
        }
    }
}
