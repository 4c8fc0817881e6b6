//! Boxes of a patch and of its derivatives.

use super::interval::{Interval, Vectors};
use crate::bezier::BezierPatch;
use feeler_geom::{Aabb, DVec4, Frame};

impl BezierPatch {
    /// Boxes of the point and of its derivatives by u, v, uu, uv and vv, along the axes of `frame`. The quotient rule is
    /// only tight for a patch that lies about zero. `round_off` is what the control points may be off by.
    pub fn derivative_boxes(mut self, frame: &Frame, round_off: f64) -> [Vectors; 6] {
        self.net.values.iter_mut().for_each(|point| *point = frame.local_vector(point.truncate()).extend(point.w));
        let ([rows, columns], net) = (self.orders(), self.points());
        let (n, m) = ((rows - 1) as f64, (columns - 1) as f64);

        // The derivatives of the homogeneous point (x, w) lie among the differences of its net.
        #[inline(always)]
        fn range([rows, columns]: [usize; 2], less: [usize; 2], value: impl Fn(usize) -> DVec4) -> [DVec4; 2] {
            if rows <= less[0] || columns <= less[1] {
                return [DVec4::ZERO; 2];
            }
            let mut all = [DVec4::INFINITY, DVec4::NEG_INFINITY];
            for i in 0..rows - less[0] {
                for value in (i * columns..(i + 1) * columns - less[1]).map(&value) {
                    all = [all[0].min(value), all[1].max(value)];
                }
            }
            all
        }
        let split = |[low, high]: [DVec4; 2], factor: f64| {
            let vectors = Vectors::between(low.truncate() * factor, high.truncate() * factor);
            (vectors, Interval::between(low.w * factor, high.w * factor))
        };
        let (orders, row) = (self.orders(), columns);
        let (xu, wu) = split(range(orders, [1, 0], |k| net[k + row] - net[k]), n);
        let (xv, wv) = split(range(orders, [0, 1], |k| net[k + 1] - net[k]), m);
        let (xuu, wuu) =
            split(range(orders, [2, 0], |k| net[k + 2 * row] - 2.0 * net[k + row] + net[k]), n * (n - 1.0));
        let (xuv, wuv) = split(range(orders, [1, 1], |k| net[k + row + 1] - net[k + row] - net[k + 1] + net[k]), n * m);
        let (xvv, wvv) = split(range(orders, [0, 2], |k| net[k + 2] - 2.0 * net[k + 1] + net[k]), m * (m - 1.0).abs());

        // The quotient rule, in intervals.
        let [lightest, heaviest] = range(orders, [0, 0], |k| net[k]).map(|end| end.w);
        let inverse = Interval::between(1.0 / heaviest, 1.0 / lightest);
        let hull = Aabb::from_points(self.hull());
        let point = Vectors::between(hull.min, hull.max);
        let du = xu.minus(point.times(wu)).times(inverse);
        let dv = xv.minus(point.times(wv)).times(inverse);
        let duu = xuu.minus(du.times(wu * 2.0)).minus(point.times(wuu)).times(inverse);
        let duv = xuv.minus(du.times(wv)).minus(dv.times(wu)).minus(point.times(wuv)).times(inverse);
        let dvv = xvv.minus(dv.times(wv * 2.0)).minus(point.times(wvv)).times(inverse);
        [(point, 1.0), (du, n), (dv, m), (duu, n * n), (duv, n * m), (dvv, m * m)]
            .map(|(vectors, factor)| vectors.grown(factor * round_off))
    }
}
