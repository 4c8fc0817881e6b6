//! Common splines, made without writing out knots and weights.

use crate::knots::{cartesian, chain_knots};
use crate::{Direction, NurbsCurve, NurbsError, NurbsSurface};
use feeler_geom::{DVec2, DVec3, DVec4};
use std::f64::consts::{FRAC_PI_2, TAU};

/// Evenly spaced knots from 0 to 1, with both ends repeated in full.
fn clamped_knots(direction: Direction, degree: usize, count: usize) -> Result<Vec<f64>, NurbsError> {
    if count <= degree {
        return Err(NurbsError::TooFewPoints { direction, degree, found: count });
    }
    let spans = count - degree;
    Ok((0..=count + degree).map(|i| i.saturating_sub(degree).min(spans) as f64 / spans as f64).collect())
}

/// The knots, and the control points with their weights, of an arc of the unit circle that starts at +x.
fn unit_arc(angle: f64) -> Result<(Vec<f64>, impl Iterator<Item = (DVec2, f64)>), NurbsError> {
    if !(angle > 0.0 && angle <= TAU) {
        return Err(NurbsError::BadAngle { value: angle });
    }
    let spans = (angle / FRAC_PI_2).ceil() as usize;
    let half = 0.5 * angle / spans as f64;
    let point = move |i: usize| {
        let weight = if i % 2 == 1 { half.cos() } else { 1.0 };
        // A whole circle closes to the bit.
        let turn = if angle == TAU && i == 2 * spans { 0.0 } else { half * i as f64 };
        (DVec2::from_angle(turn) / weight, weight)
    };
    let breaks: Vec<_> = (0..=spans).map(|i| i as f64 / spans as f64).collect();
    Ok((chain_knots(2, &breaks), (0..=2 * spans).map(point)))
}

impl NurbsCurve {
    /// A curve from its first control point to its last, with even knots from 0 to 1. With `degree + 1` points it is a
    /// Bézier curve, and with degree 1 a polyline.
    pub fn clamped(degree: usize, points: Vec<DVec3>) -> Result<Self, NurbsError> {
        Self::new(degree, clamped_knots(Direction::T, degree, points.len())?, points)
    }

    /// The arc `center + x cos a + y sin a` for `a` from 0 to `angle`, which is at most 2π. It is circular if `x` and
    /// `y` are at right angles and equally long. The parameter runs from 0 to 1.
    pub fn arc(center: DVec3, x: DVec3, y: DVec3, angle: f64) -> Result<Self, NurbsError> {
        let (knots, unit) = unit_arc(angle)?;
        let (points, weights) = unit.map(|(at, weight)| (center + x * at.x + y * at.y, weight)).unzip();
        Self::rational(2, knots, points, weights)
    }
}

impl NurbsSurface {
    /// A surface with even, clamped knots from 0 to 1. `points` holds `counts[0]` rows of `counts[1]`.
    pub fn clamped(degrees: [usize; 2], counts: [usize; 2], points: Vec<DVec3>) -> Result<Self, NurbsError> {
        let expected = counts[0].saturating_mul(counts[1]);
        if expected != points.len() {
            return Err(NurbsError::PointCount { expected, found: points.len() });
        }
        let [rows, columns] = counts.map(|count| count.min(expected));
        let knots = [clamped_knots(Direction::U, degrees[0], rows)?, clamped_knots(Direction::V, degrees[1], columns)?];
        Self::new(degrees, knots, points)
    }

    /// The surface that `profile` sweeps as it turns about the z axis by `angle`, which is at most 2π. The turn is u,
    /// from 0 to 1, and the profile's parameter is v.
    pub fn revolved(profile: &NurbsCurve, angle: f64) -> Result<Self, NurbsError> {
        let (knots, unit) = unit_arc(angle)?;
        let row = |(turn, weight): (DVec2, f64)| {
            let turned =
                move |(point, own): (&DVec3, &f64)| (turn.rotate(point.truncate()).extend(point.z), own * weight);
            profile.control_points().iter().zip(profile.weights()).map(turned)
        };
        let (points, weights) = unit.flat_map(row).unzip();
        Self::rational([2, profile.degree()], [knots, profile.knots().to_vec()], points, weights)
    }

    /// The curve along v at `u`, which is clamped to the domain. Its parameter is the surface's v.
    pub fn curve_at_u(&self, u: f64) -> Result<NurbsCurve, NurbsError> {
        self.curve_at(0, u)
    }

    /// The curve along u at `v`, which is clamped to the domain. Its parameter is the surface's u.
    pub fn curve_at_v(&self, v: f64) -> Result<NurbsCurve, NurbsError> {
        self.curve_at(1, v)
    }

    fn curve_at(&self, fixed: usize, value: f64) -> Result<NurbsCurve, NurbsError> {
        let (breaks, degree) = (self.breaks(), self.degrees()[1 - fixed]);
        let mut spans = self.spans_at(DVec2::splat(value));
        let (start, end) = (breaks[fixed][spans[fixed]], breaks[fixed][spans[fixed] + 1]);
        let share = ((value - start) / (end - start)).clamp(0.0, 1.0);
        let mut net: Vec<DVec4> = Vec::new();
        for span in 0..breaks[1 - fixed].len() - 1 {
            spans[1 - fixed] = span;
            net.pop();
            net.extend(self.bezier(spans).line(fixed, share).points());
        }
        let (points, weights) = cartesian(net);
        let curve = NurbsCurve::rational(degree, chain_knots(degree, breaks[1 - fixed]), points, weights)?;
        debug_assert_eq!(curve.breaks(), breaks[1 - fixed]);
        Ok(curve)
    }
}
