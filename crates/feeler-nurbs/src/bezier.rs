//! Rational Bézier spans and patches over the unit interval, and their subdivision.

use crate::bernstein::{patch_jet, span_jet};
use crate::enclosure::{Net, narrow};
use feeler_geom::internal::{DVec4, Jet1, Jet2};
use feeler_geom::{DVec2, DVec3};
use smallvec::SmallVec;

/// Control points are homogeneous: `(w x, w y, w z, w)`.
#[derive(Clone, Debug, PartialEq)]
pub struct BezierCurve {
    pub points: SmallVec<[DVec4; 4]>,
}

/// `points` holds `orders[0]` rows, one for each step in u, of `orders[1]` homogeneous points.
#[derive(Clone, Debug, PartialEq)]
pub struct BezierPatch {
    pub orders: [usize; 2],
    pub points: Vec<DVec4>,
}

fn cartesian(points: &[DVec4]) -> impl ExactSizeIterator<Item = DVec3> + Clone + '_ {
    points.iter().map(|point| point.truncate() / point.w)
}

impl BezierCurve {
    pub fn jet(&self, t: f64) -> Jet1 {
        span_jet(&self.points, (t, 1.0))
    }

    /// The part over `range`, which lies within 0 to 1.
    pub fn part(&self, range: [f64; 2]) -> Self {
        let mut part = self.clone();
        narrow(&mut part.points, self.points.len(), 1, range);
        part
    }

    /// Points whose convex hull holds the span.
    pub fn hull(&self) -> impl ExactSizeIterator<Item = DVec3> + Clone + '_ {
        cartesian(&self.points)
    }

    /// Vectors of which every tangent is a sum with weights that are not negative.
    pub fn tangent_net(&self) -> impl Iterator<Item = DVec3> + Clone + '_ {
        self.hull().zip(self.hull().skip(1)).map(|(from, to)| to - from)
    }
}

impl BezierPatch {
    pub fn jet(&self, uv: DVec2) -> Jet2 {
        patch_jet(&self.points, self.orders, [(uv.x, 1.0), (uv.y, 1.0)])
    }

    /// The part from `low` to `high`, which lie within the unit square.
    pub fn part(&self, low: DVec2, high: DVec2) -> Self {
        let part = Net { orders: self.orders, values: self.points.clone() }.into_part(low, high);
        Self { orders: self.orders, points: part.values }
    }

    /// The curve on which the parameter `fixed` is `share`, as a patch of order 1 in that parameter.
    pub fn line(&self, fixed: usize, share: f64) -> Self {
        let mut high = DVec2::ONE;
        high[fixed] = share;
        let (part, mut orders) = (self.part(DVec2::ZERO, high), self.orders);
        let [rows, columns] = orders;
        let (first, stride) = if fixed == 0 { ((rows - 1) * columns, 1) } else { (columns - 1, columns) };
        orders[fixed] = 1;
        Self { orders, points: part.points[first..].iter().step_by(stride).copied().collect() }
    }

    /// Points whose convex hull holds the patch, in the order of the net.
    pub fn hull(&self) -> impl ExactSizeIterator<Item = DVec3> + Clone + '_ {
        cartesian(&self.points)
    }
}
