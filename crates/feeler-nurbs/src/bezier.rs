//! Rational Bézier spans and patches over the unit interval, and their subdivision.

use crate::bernstein::{patch_jet, span_jet};
use crate::enclosure::{Net, narrow};
use crate::thresholds::MAX_DEGREE;
use crate::{Direction, NurbsError};
use feeler_geom::{DVec2, DVec3, DVec4, Jet1, Jet2};
use smallvec::SmallVec;

/// A rational Bézier curve over the unit interval. Its control points are homogeneous: `(w x, w y, w z, w)`.
#[derive(Clone, Debug, PartialEq)]
pub struct BezierCurve {
    pub(crate) points: SmallVec<[DVec4; 4]>,
}

/// A rational Bézier patch over the unit square. Its control points are homogeneous: `(w x, w y, w z, w)`. With order 1
/// in a parameter it does not depend on that, and is a curve.
#[derive(Clone, Debug, PartialEq)]
pub struct BezierPatch {
    pub(crate) net: Net<DVec4>,
}

fn cartesian(points: &[DVec4]) -> impl ExactSizeIterator<Item = DVec3> + Clone + '_ {
    points.iter().map(|point| point.truncate() / point.w)
}

fn check(points: &[DVec4]) -> Result<(), NurbsError> {
    points.iter().enumerate().try_for_each(|(index, point)| match point {
        _ if !(point.w > 0.0 && point.w.is_finite()) => Err(NurbsError::BadWeight { index, value: point.w }),
        _ if !point.is_finite() => Err(NurbsError::BadPoint { index }),
        _ => Ok(()),
    })
}

/// The jet at `t` of the cubic Bézier curve with these control points and no weights. It is for curves that change in
/// every frame, and so are never made into a [`BezierCurve`].
#[inline]
pub fn cubic_jet([a, b, c, d]: &[DVec3; 4], t: f64) -> Jet1 {
    let sides = [b - a, c - b, d - c];
    let (first, second) = (sides[0].lerp(sides[1], t), sides[1].lerp(sides[2], t));
    let tangent = first.lerp(second, t);
    Jet1 { point: a + (sides[0] + first + tangent) * t, dt: 3.0 * tangent, dtt: 6.0 * (second - first) }
}

impl BezierCurve {
    /// A curve of 2 to 65 homogeneous control points, with positive weights.
    pub fn new(points: impl IntoIterator<Item = DVec4>) -> Result<Self, NurbsError> {
        let points: SmallVec<_> = points.into_iter().collect();
        let degree = points.len().saturating_sub(1);
        if !(1..=MAX_DEGREE).contains(&degree) {
            return Err(NurbsError::BadDegree { direction: Direction::T, degree });
        }
        check(&points).map(|()| Self { points })
    }

    /// The degree.
    pub fn degree(&self) -> usize {
        self.points.len() - 1
    }

    /// The homogeneous control points.
    #[inline]
    pub fn points(&self) -> &[DVec4] {
        &self.points
    }

    /// The point at `t`, with two derivatives.
    pub fn jet(&self, t: f64) -> Jet1 {
        span_jet(&self.points, (t, 1.0))
    }

    /// The part over `range`, which increases and lies within 0 to 1.
    pub fn part(&self, range: [f64; 2]) -> Self {
        let mut part = self.clone();
        narrow(&mut part.points, 1, range);
        part
    }

    /// The same points, from the end to the start.
    pub fn reversed(&self) -> Self {
        Self { points: self.points.iter().rev().copied().collect() }
    }

    /// The same curve in a degree that is at least `degree`.
    pub(crate) fn elevated(&self, degree: usize) -> Self {
        let mut points = self.points.clone();
        for last in points.len()..=degree {
            points.push(points[last - 1]);
            (1..last).rev().for_each(|i| points[i] = points[i].lerp(points[i - 1], i as f64 / last as f64));
        }
        Self { points }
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

/// The curve along u, with order 1 in v.
impl From<BezierCurve> for BezierPatch {
    fn from(curve: BezierCurve) -> Self {
        Self { net: Net { orders: [curve.points.len(), 1], values: curve.points.into_vec() } }
    }
}

impl BezierPatch {
    /// A patch of `orders[0]` rows, one for each step in u, of `orders[1]` homogeneous points with positive weights. An
    /// order is a degree plus one, from 1 to 65.
    pub fn new(orders: [usize; 2], points: Vec<DVec4>) -> Result<Self, NurbsError> {
        for (direction, order) in [Direction::U, Direction::V].into_iter().zip(orders) {
            if !(1..=MAX_DEGREE + 1).contains(&order) {
                return Err(NurbsError::BadDegree { direction, degree: order.saturating_sub(1) });
            }
        }
        if points.len() != orders[0] * orders[1] {
            return Err(NurbsError::PointCount { expected: orders[0] * orders[1], found: points.len() });
        }
        check(&points).map(|()| Self { net: Net { orders, values: points } })
    }

    /// The number of rows, and of points in each.
    #[inline]
    pub fn orders(&self) -> [usize; 2] {
        self.net.orders
    }

    /// The homogeneous control points, row by row.
    #[inline]
    pub fn points(&self) -> &[DVec4] {
        &self.net.values
    }

    /// The homogeneous point as a polynomial.
    pub fn net(&self) -> &Net<DVec4> {
        &self.net
    }

    /// The point at `uv`, with two derivatives.
    pub fn jet(&self, uv: DVec2) -> Jet2 {
        match self.orders() {
            [1, 1] => Jet2 { point: self.points()[0].truncate() / self.points()[0].w, ..Jet2::default() },
            [_, 1] => span_jet(self.points(), (uv.x, 1.0)).into(),
            [1, _] => {
                let jet = span_jet(self.points(), (uv.y, 1.0));
                Jet2 { point: jet.point, dv: jet.dt, dvv: jet.dtt, ..Jet2::default() }
            }
            orders => patch_jet(self.points(), orders, [(uv.x, 1.0), (uv.y, 1.0)]),
        }
    }

    /// The part from `low` to `high`, which lie within the unit square.
    pub fn part(&self, low: DVec2, high: DVec2) -> Self {
        Self { net: self.net.clone().into_part(low, high) }
    }

    /// The patch moved so that `origin` is at zero.
    pub fn relative_to(mut self, origin: DVec3) -> Self {
        self.net.values.iter_mut().for_each(|point| *point -= (origin * point.w).extend(0.0));
        self
    }

    /// The curve on which the parameter `fixed`, 0 for u and 1 for v, is `share`, as a patch of order 1 in that.
    pub fn line(&self, fixed: usize, share: f64) -> Self {
        let mut high = DVec2::ONE;
        high[fixed] = share;
        Self { net: self.part(DVec2::ZERO, high).net.line(fixed, self.orders()[fixed] - 1) }
    }

    /// Points whose convex hull holds the patch, in the order of the net.
    pub fn hull(&self) -> impl ExactSizeIterator<Item = DVec3> + Clone + '_ {
        cartesian(self.points())
    }
}
