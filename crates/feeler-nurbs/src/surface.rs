//! Rational B-spline surfaces.

use crate::bernstein::patch_jet;
use crate::bezier::BezierPatch;
use crate::enclosure::Net;
use crate::knots::{Knots, homogeneous};
use crate::thresholds::{COLLAPSED, JUST_INSIDE};
use crate::{Direction, NurbsError};
use feeler_geom::{DVec2, DVec3, DVec4, Frame, Jet2};
use std::sync::Arc;

/// A rational B-spline surface. It is a cheap shared handle. Pairs of values hold u first, then v.
#[derive(Clone, Debug, PartialEq)]
pub struct NurbsSurface(Arc<Data>);

#[derive(Debug, PartialEq)]
struct Data {
    knots: [Knots; 2],
    points: Vec<DVec3>,
    weights: Vec<f64>,
    /// The Bézier net of each patch in turn, with v varying fastest.
    patches: Vec<DVec4>,
}

impl NurbsSurface {
    /// A surface whose weights are all 1. The knots are as for a curve. `points` holds one row for each step in u,
    /// so v varies fastest.
    pub fn new(degrees: [usize; 2], knots: [Vec<f64>; 2], points: Vec<DVec3>) -> Result<Self, NurbsError> {
        let weights = vec![1.0; points.len()];
        Self::rational(degrees, knots, points, weights)
    }

    /// As [`Self::new`], with a positive weight for each control point.
    pub fn rational(
        degrees: [usize; 2],
        knots: [Vec<f64>; 2],
        points: Vec<DVec3>,
        weights: Vec<f64>,
    ) -> Result<Self, NurbsError> {
        let [in_u, in_v] = knots;
        let (in_u, in_v) = (Knots::new(Direction::U, degrees[0], in_u)?, Knots::new(Direction::V, degrees[1], in_v)?);
        let width = in_v.point_count();
        let net = homogeneous(in_u.point_count() * width, &points, &weights)?;
        let [rows, columns] = degrees.map(|degree| degree + 1);

        // Each span in u is turned into Bézier points first, column by column, and then each row of that.
        let mut patches = Vec::with_capacity(in_u.span_count() * in_v.span_count() * rows * columns);
        let mut strip = vec![DVec4::ZERO; width * rows];
        for span_u in 0..in_u.span_count() {
            let first_row = in_u.first_point(span_u);
            for (j, column) in strip.chunks_exact_mut(rows).enumerate() {
                column.iter_mut().enumerate().for_each(|(i, point)| *point = net[(first_row + i) * width + j]);
                in_u.to_bezier(span_u, column);
            }
            for span_v in 0..in_v.span_count() {
                let first_column = in_v.first_point(span_v);
                for i in 0..rows {
                    let start = patches.len();
                    patches.extend((0..columns).map(|j| strip[(first_column + j) * rows + i]));
                    in_v.to_bezier(span_v, &mut patches[start..]);
                }
            }
        }
        Ok(Self(Arc::new(Data { knots: [in_u, in_v], points, weights, patches })))
    }

    /// The degrees.
    pub fn degrees(&self) -> [usize; 2] {
        self.0.knots.each_ref().map(|knots| knots.degree)
    }

    /// The knots, as given.
    pub fn knots(&self) -> [&[f64]; 2] {
        self.0.knots.each_ref().map(|knots| knots.values.as_slice())
    }

    /// The control points, as given.
    pub fn control_points(&self) -> &[DVec3] {
        &self.0.points
    }

    /// The weights, as given.
    pub fn weights(&self) -> &[f64] {
        &self.0.weights
    }

    /// The lowest and the highest parameters.
    #[inline]
    pub fn domain(&self) -> [DVec2; 2] {
        let [u, v] = self.0.knots.each_ref().map(Knots::domain);
        [DVec2::new(u[0], v[0]), DVec2::new(u[1], v[1])]
    }

    /// The point at `uv`, which is clamped to the domain. It must not be NaN.
    pub fn point(&self, uv: DVec2) -> DVec3 {
        self.jet(uv).point
    }

    /// The point at `uv`, which is clamped to the domain, and its derivatives by u, v, uu, uv and vv. At a knot they
    /// are those of the patch after it.
    pub fn derivatives(&self, uv: DVec2) -> [DVec3; 6] {
        let jet = self.jet(uv);
        [jet.point, jet.du, jet.dv, jet.duu, jet.duv, jet.dvv]
    }

    /// The unit normal along `du × dv`. On a collapsed side it is the limit from inside. There is none where the
    /// surface has no area.
    pub fn normal(&self, uv: DVec2) -> Option<DVec3> {
        let [low, high] = self.domain();
        let (jet, range) = (self.jet(uv), high - low);
        let inward = (0.5 * (low + high) - uv).signum();
        let (along_u, along_v) = (jet.du.length() * range.x, jet.dv.length() * range.y);
        let du = if along_u <= COLLAPSED * along_v { jet.duv * inward.y } else { jet.du };
        let dv = if along_v <= COLLAPSED * along_u { jet.duv * inward.x } else { jet.dv };
        let normal = du.cross(dv);
        if normal.length() > COLLAPSED * du.length() * dv.length() {
            return normal.try_normalize();
        }
        // At a corner whose sides run on in one line, the normal is that of a point just inside.
        let inside = self.jet(uv + inward * range * JUST_INSIDE);
        inside.du.cross(inside.dv).try_normalize()
    }

    #[inline]
    fn patch_points(&self, spans: [usize; 2]) -> ([usize; 2], &[DVec4]) {
        let orders = self.degrees().map(|degree| degree + 1);
        let (index, size) = (spans[0] * self.0.knots[1].span_count() + spans[1], orders[0] * orders[1]);
        (orders, &self.0.patches[index * size..][..size])
    }

    /// The same as [`Self::derivatives`], by name.
    #[inline]
    pub fn jet(&self, uv: DVec2) -> Jet2 {
        let [low, high] = self.domain();
        self.patch_jet(self.spans_at(uv), uv.clamp(low, high))
    }

    /// The distinct knots of the domain: span `i` runs from break `i` to break `i + 1`. A span in u and one in v make a
    /// patch. The methods that take them panic if there is no such.
    #[inline]
    pub fn breaks(&self) -> [&[f64]; 2] {
        self.0.knots.each_ref().map(|knots| knots.breaks.as_slice())
    }

    /// The spans that hold `uv`. A break belongs to the span after it, and what is outside to the nearest span.
    #[inline]
    pub fn spans_at(&self, uv: DVec2) -> [usize; 2] {
        [self.0.knots[0].span(uv.x), self.0.knots[1].span(uv.y)]
    }

    /// The spans of every patch, with v varying fastest.
    pub fn patches(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [rows, columns] = self.0.knots.each_ref().map(Knots::span_count);
        (0..rows).flat_map(move |i| (0..columns).map(move |j| [i, j]))
    }

    /// The lowest and the highest parameters of a patch.
    #[inline]
    pub fn patch_domain(&self, spans: [usize; 2]) -> [DVec2; 2] {
        let [in_u, in_v] = self.breaks();
        [0, 1].map(|end| DVec2::new(in_u[spans[0] + end], in_v[spans[1] + end]))
    }

    /// The jet of one patch's own polynomial at the surface's parameters `uv`, also at and beyond its sides.
    #[inline]
    pub fn patch_jet(&self, spans: [usize; 2], uv: DVec2) -> Jet2 {
        let (orders, points) = self.patch_points(spans);
        let [in_u, in_v] = &self.0.knots;
        patch_jet(points, orders, [in_u.fraction(spans[0], uv.x), in_v.fraction(spans[1], uv.y)])
    }

    /// One patch, over the unit square.
    pub fn bezier(&self, spans: [usize; 2]) -> BezierPatch {
        assert!(spans[1] < self.0.knots[1].span_count(), "there is no span {} in v", spans[1]);
        let (orders, points) = self.patch_points(spans);
        BezierPatch { net: Net { orders, values: points.to_vec() } }
    }

    /// Whether one patch of this surface, standing at `place`, is within `tolerance` of the same patch of another, at all
    /// equal parameters. It only says yes if their nets agree, as those of a part and of its cavity do.
    pub fn shares_patch(&self, place: &Frame, other: &Self, spans: [usize; 2], tolerance: f64) -> bool {
        let is_common = |axis: usize| {
            let [own, others] = [self, other].map(|surface| surface.breaks()[axis].get(spans[axis]..spans[axis] + 2));
            own.is_some() && own == others
        };
        if !(self.degrees() == other.degrees() && is_common(0) && is_common(1)) {
            return false;
        }

        // With equal weights, the difference of the two is a convex combination of those of their control points.
        let is_near = |(own, other): (&DVec4, &DVec4)| {
            own.w == other.w && place.point(own.truncate() / own.w).distance(other.truncate() / other.w) <= tolerance
        };
        self.patch_points(spans).1.iter().zip(other.patch_points(spans).1).all(is_near)
    }

    /// The place of `uv` in the unit square of a patch, to which it is clamped.
    pub fn share_of(&self, spans: [usize; 2], uv: DVec2) -> DVec2 {
        let [start, end] = self.patch_domain(spans);
        ((uv - start) / (end - start)).clamp(DVec2::ZERO, DVec2::ONE)
    }

    /// The part of a patch between two of the surface's parameters.
    pub fn bezier_over(&self, spans: [usize; 2], [low, high]: [DVec2; 2]) -> BezierPatch {
        let net = self.bezier(spans).net;
        BezierPatch { net: net.into_part(self.share_of(spans, low), self.share_of(spans, high)) }
    }
}
