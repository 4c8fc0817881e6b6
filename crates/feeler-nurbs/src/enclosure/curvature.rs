//! Bounds on which way a Bézier span or patch curves.
//!
//! The product of a patch's tangent plane with a second derivative of its homogeneous points is a positive multiple of
//! that entry of the second fundamental form, and the multiple is the same for all three. The forms that are positive
//! along one direction make a convex cone, and so do the definite ones, so it is enough to test the coefficients.

use super::net::Net;
use super::normals::{Centered, longest};
use crate::bezier::{BezierCurve, BezierPatch};
use crate::thresholds::{CURVED_OF_LARGEST, CURVED_OF_SIZE};
use feeler_geom::symmetric::{apply, eigenvalues, least_direction};
use feeler_geom::{DMat3, DVec2, DVec3};

/// In how many directions a patch is proved to curve towards its normal, at every point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concavity {
    /// In none.
    Unproved,
    /// In one at least, as a bore or a saddle does.
    OneWay,
    /// In all, as a bowl does.
    EveryWay,
}

impl BezierPatch {
    /// In how many directions the patch curves towards its normal. `side` is 1 for the normal along `du × dv`,
    /// and -1 for the other.
    pub fn concavity(&self, side: f64) -> Concavity {
        // Forms are taken along tangents that have unit length in the middle. Mostly the middle alone says no.
        let jet = self.jet(DVec2::splat(0.5));
        let speeds = DVec2::new(jet.du.length(), jet.dv.length());
        let scales = DVec3::new(speeds.x * speeds.x, speeds.x * speeds.y, speeds.y * speeds.y).recip() * side;
        let normal = jet.du.cross(jet.dv).normalize_or_zero();
        let middle = DVec3::new(normal.dot(jet.duu), normal.dot(jet.duv), normal.dot(jet.dvv)) * scales;
        let least = CURVED_OF_SIZE / speeds.length();
        let promising = eigenvalues(middle.into())[1] > least + CURVED_OF_LARGEST * middle.abs().max_element(); // False for NaN.
        if !promising {
            return Concavity::Unproved;
        }

        let centered = Centered::new(self.orders(), self.points());
        let ((planes, _), [du, dv]) = (centered.tangent_planes(), [0, 1].map(|axis| centered.points.derivative(axis)));
        let [uu, uv, vv] = [du.derivative(0), du.derivative(1), dv.derivative(1)].map(|second| second.values);

        // All three entries come from one product. Its last term is the offset of the plane times the derivative of the
        // weight, which is zero where all weights are equal.
        let of = |lane: usize, k: usize| DVec3::new(uu[k][lane], uv[k][lane], vv[k][lane]);
        let (orders, indices) = (self.orders(), 0..uu.len());
        let seconds =
            Net { orders, values: indices.clone().map(|k| DMat3::from_cols(of(0, k), of(1, k), of(2, k))).collect() };
        let mut forms = planes.product(&seconds, |plane, second| second * plane.truncate()).values;
        if planes.values.iter().any(|plane| plane.w != 0.0) {
            let weights = Net { orders, values: indices.map(|k| of(3, k)).collect() };
            let offsets = planes.product(&weights, |plane, weight| weight * plane.w);
            forms.iter_mut().zip(offsets.values).for_each(|(form, offset)| *form += offset);
        }
        let forms = || forms.iter().map(|form| form * scales);

        // A second derivative is off by the rounding of four points, times the square of the degree.
        let order = self.orders()[0].max(self.orders()[1]) as f64;
        let noise = 4.0 * order * order * centered.round_off * scales.abs().max_element();
        let area = longest(planes.values.iter().map(|plane| plane.truncate()));
        let margin = CURVED_OF_LARGEST * longest(forms()) + area * (least + noise);

        let way = least_direction((-middle).into());
        if forms().all(|form| eigenvalues(form.into())[0] > margin) {
            Concavity::EveryWay
        } else if forms().all(|form| way.dot(apply(form.into(), way)) > margin) {
            Concavity::OneWay
        } else {
            Concavity::Unproved
        }
    }
}

impl BezierCurve {
    /// Vectors of which every second derivative is a sum with weights that are not negative, plus a multiple of the
    /// tangent there. So the span curves towards any of its normals that leans towards all of them.
    pub fn second_derivative_net(&self) -> Vec<DVec3> {
        let points = Centered::new([self.points.len(), 1], &self.points).points;
        let first = points.derivative(0);
        let [tangents, seconds] = [first.clone(), first.derivative(0)].map(|derivative| {
            derivative.product(&points, |of, point| of.truncate() * point.w - point.truncate() * of.w).values
        });

        // Taking off the mean change of speed leaves them nearly across the curve.
        let [tangent, second] = [&tangents, &seconds].map(|net| net.iter().sum::<DVec3>());
        let along = second.dot(tangent) / tangent.length_squared();
        seconds.iter().zip(&tangents).map(|(second, tangent)| second - tangent * along).collect()
    }
}
