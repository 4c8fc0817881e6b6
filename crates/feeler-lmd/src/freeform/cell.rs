//! What five samples of the gap, at the corners and the centre of a cell, show of its shape.
//!
//! The cell is the unit square here. The Hessian is taken to stay within the hull of the sampled ones, spread by
//! [`WIDENING`] about their mean and padded by what they fail to explain of the sampled gradients and values. From that
//! enclosure follow a bound of the values, the proof that no critical point or no minimum is there, and the proof that
//! there is at most one.

use crate::geometry::PLACES;
use feeler_geom::DVec2;
use feeler_geom::internal::symmetric::{apply, eigenvalues, is_positive_definite, least_direction, solve};

/// The pieces are nearly quadratic, so the Hessian is nearly linear over a cell, and its extremes are at the corners.
const WIDENING: f64 = 1.5;

/// The value, gradient and Hessian (`[uu, uv, vv]`) at a point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shape {
    pub value: f64,
    pub gradient: DVec2,
    pub hessian: [f64; 3],
}

impl Shape {
    /// In parameters that are `size` times as large.
    #[inline]
    pub fn scaled(&self, size: DVec2) -> Self {
        let [uu, uv, vv] = self.hessian;
        Self {
            value: self.value,
            gradient: self.gradient * size,
            hessian: [uu * size.x * size.x, uv * size.x * size.y, vv * size.y * size.y],
        }
    }
}

pub(super) struct Cell {
    pub samples: [Shape; 5],
    mean: [f64; 3],
    hull: [[f64; 3]; 5],
    /// Along each half-diagonal, the change of the gradient that the Hessians at its ends do not explain.
    surprises: [DVec2; 4],
    /// The same for the values, as a slope.
    value_surprise: f64,
    /// What is added to the hull, in u and in v.
    pad: DVec2,
}

impl Cell {
    #[inline]
    pub fn new(samples: [Shape; 5]) -> Self {
        let mean = [0, 1, 2].map(|k| 0.2 * samples.iter().map(|sample| sample.hessian[k]).sum::<f64>());
        let hull = samples.map(|sample| [0, 1, 2].map(|k| mean[k] + WIDENING * (sample.hessian[k] - mean[k])));
        let (center, mut value_surprise) = (&samples[4], 0.0f64);
        let surprises = [0, 1, 2, 3].map(|k| {
            let (corner, step) = (&samples[k], PLACES[k] - PLACES[4]);
            let (first, last) = (apply(center.hessian, step), apply(corner.hessian, step));
            let rise = 0.5 * (center.gradient + corner.gradient).dot(step) + (first - last).dot(step) / 12.0;
            value_surprise = value_surprise
                .max((corner.value - center.value - rise).abs() - 64.0 * f64::EPSILON * center.value.abs());
            corner.gradient - center.gradient - 0.5 * (first + last)
        });
        let pad = 2.0 * surprises.iter().fold(DVec2::ZERO, |most, surprise| most.max(surprise.abs()));
        Self { samples, mean, hull, surprises, value_surprise: 4.0 * value_surprise, pad }
    }

    /// How far the slope along `direction` strays from the bilinear blend of its values at the corners.
    #[inline]
    pub fn bulge(&self, direction: DVec2) -> f64 {
        let center = apply(self.samples[4].hessian, direction);
        let change = self.samples[..4]
            .iter()
            .fold(DVec2::ZERO, |most, corner| most.max((apply(corner.hessian, direction) - center).abs()));
        let surprise = self.surprises.iter().fold(0.0, |most, surprise| surprise.dot(direction).abs().max(most));
        // An eighth of the second derivatives, which are at most twice the change over half the cell.
        0.25 * WIDENING * change.element_sum() + surprise + self.value_surprise * direction.abs().max_element()
    }

    /// A lower bound of the size of the slope along `direction`, if it keeps its sign.
    #[inline]
    pub fn least_slope(&self, direction: DVec2) -> f64 {
        let slopes = self.samples.iter().map(|sample| sample.gradient.dot(direction));
        let (low, high) = slopes.fold((f64::MAX, f64::MIN), |(low, high), slope| (low.min(slope), high.max(slope)));
        if low.max(-high) > 0.0 { low.max(-high) - self.bulge(direction) } else { 0.0 }
    }

    /// Directions along which the slope is likely to keep its sign: the axes, the gradient, and the rows of the inverse
    /// Hessian, which make this Krawczyk's test.
    #[inline]
    pub fn trial_directions(&self) -> [DVec2; 5] {
        let [uu, uv, vv] = self.mean;
        [DVec2::X, DVec2::Y, DVec2::new(vv, -uv), DVec2::new(-uv, uu), self.samples[4].gradient]
    }

    /// Bounds of the second derivative along `direction`.
    #[inline]
    pub fn bend(&self, direction: DVec2) -> [f64; 2] {
        let pad = self.pad.dot(direction.abs()) * direction.abs().max_element();
        let bends = self.hull.iter().map(|hessian| apply(*hessian, direction).dot(direction));
        bends.fold([f64::MAX, f64::MIN], |[low, high], bend| [low.min(bend - pad), high.max(bend + pad)])
    }

    /// Whether the gap bends down along some direction everywhere, so that there is no minimum.
    pub fn is_concave_somehow(&self) -> bool {
        eigenvalues(self.mean)[0] < 0.0 && self.bend(least_direction(self.mean))[1] < 0.0
    }

    /// Whether the Hessian is positive definite everywhere, so that there is at most one critical point.
    pub fn is_convex(&self) -> bool {
        let padded = |&[uu, uv, vv]: &[f64; 3]| [uu - 2.0 * self.pad.x, uv, vv - 2.0 * self.pad.y];
        self.hull.iter().map(padded).all(is_positive_definite)
    }

    /// Newton's step from the centre.
    pub fn newton_guess(&self) -> DVec2 {
        PLACES[4] - solve(self.samples[4].hessian, self.samples[4].gradient)
    }

    /// Bounds of the values: each corner answers for its quarter, by Taylor's formula.
    #[inline]
    pub fn values(&self) -> [f64; 2] {
        let (in_u, in_v) = (self.bend(DVec2::X), self.bend(DVec2::Y));
        let twist = self.hull.iter().fold([f64::MAX, f64::MIN], |[low, high], h| [low.min(h[1]), high.max(h[1])]);
        let least = |slope: f64, bend: f64| {
            let at = if bend > 0.0 { (-slope / bend).clamp(0.0, 0.5) } else { 0.5 };
            (at * (slope + 0.5 * bend * at)).min(0.0)
        };
        let bound = |sign: f64, side: usize| {
            let quarters = (0..4).map(|k| {
                let (corner, inward) = (&self.samples[k], 1.0 - 2.0 * PLACES[k]);
                let mixed = (sign * inward.x * inward.y * twist[0]).min(sign * inward.x * inward.y * twist[1]).min(0.0);
                let slope = sign * corner.gradient * inward;
                sign * corner.value
                    + least(slope.x, sign * in_u[side] + mixed)
                    + least(slope.y, sign * in_v[side] + mixed)
            });
            sign * (quarters.fold(f64::MAX, f64::min) - self.value_surprise)
        };
        [bound(1.0, 0), bound(-1.0, 1)]
    }

    /// The axis along which the Hessian changes most.
    pub fn roughest_axis(&self) -> usize {
        let change = |a: usize, b: usize| {
            (0..3).map(|k| (self.samples[a].hessian[k] - self.samples[b].hessian[k]).abs()).sum::<f64>()
        };
        usize::from(change(0, 2) + change(1, 3) + self.pad.y > change(0, 1) + change(2, 3) + self.pad.x)
    }
}
