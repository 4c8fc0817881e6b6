//! Rational B-spline curves.

use crate::bernstein::span_jet;
use crate::bezier::BezierCurve;
use crate::knots::{Knots, cartesian, chain_knots, homogeneous};
use crate::{Direction, NurbsError};
use feeler_geom::{DVec3, DVec4, Jet1};
use std::sync::Arc;

/// A rational B-spline curve. It is a cheap shared handle.
#[derive(Clone, Debug, PartialEq)]
pub struct NurbsCurve(Arc<Data>);

#[derive(Debug, PartialEq)]
struct Data {
    knots: Knots,
    points: Vec<DVec3>,
    weights: Vec<f64>,
    /// The Bézier points of each span in turn.
    spans: Vec<DVec4>,
}

impl NurbsCurve {
    /// A curve whose weights are all 1. `knots` lists repeated knots in full, so it has `degree + 1` more entries
    /// than `points`. The knots need not be clamped.
    pub fn new(degree: usize, knots: Vec<f64>, points: Vec<DVec3>) -> Result<Self, NurbsError> {
        let weights = vec![1.0; points.len()];
        Self::rational(degree, knots, points, weights)
    }

    /// As [`Self::new`], with a positive weight for each control point.
    pub fn rational(degree: usize, knots: Vec<f64>, points: Vec<DVec3>, weights: Vec<f64>) -> Result<Self, NurbsError> {
        let knots = Knots::new(Direction::T, degree, knots)?;
        let net = homogeneous(knots.point_count(), &points, &weights)?;
        let mut spans = Vec::with_capacity(knots.span_count() * (degree + 1));
        for span in 0..knots.span_count() {
            spans.extend_from_slice(&net[knots.first_point(span)..][..=degree]);
            knots.to_bezier(span, &mut spans[span * (degree + 1)..]);
        }
        Ok(Self(Arc::new(Data { knots, points, weights, spans })))
    }

    /// The degree.
    pub fn degree(&self) -> usize {
        self.0.knots.degree
    }

    /// The knots, as given.
    pub fn knots(&self) -> &[f64] {
        &self.0.knots.values
    }

    /// The control points, as given.
    pub fn control_points(&self) -> &[DVec3] {
        &self.0.points
    }

    /// The weights, as given.
    pub fn weights(&self) -> &[f64] {
        &self.0.weights
    }

    /// The first and the last parameter.
    pub fn domain(&self) -> [f64; 2] {
        self.0.knots.domain()
    }

    /// The point at `t`, which is clamped to the domain. It must not be NaN.
    pub fn point(&self, t: f64) -> DVec3 {
        self.jet(t).point
    }

    /// The point at `t`, which is clamped to the domain, and the first and second derivative there. At a knot they
    /// are those of the span after it.
    pub fn derivatives(&self, t: f64) -> [DVec3; 3] {
        let jet = self.jet(t);
        [jet.point, jet.dt, jet.dtt]
    }

    #[inline]
    fn span_points(&self, span: usize) -> &[DVec4] {
        let order = self.degree() + 1;
        &self.0.spans[span * order..][..order]
    }

    /// The same as [`Self::derivatives`], by name.
    #[inline]
    pub fn jet(&self, t: f64) -> Jet1 {
        let [start, end] = self.domain();
        self.span_jet(self.span_at(t), t.clamp(start, end))
    }

    /// The distinct knots of the domain: span `i` runs from break `i` to break `i + 1`. The methods that take a span
    /// panic if there is no such.
    #[inline]
    pub fn breaks(&self) -> &[f64] {
        &self.0.knots.breaks
    }

    /// The span that holds `t`. A break belongs to the span after it, and what is outside to the nearest span.
    #[inline]
    pub fn span_at(&self, t: f64) -> usize {
        self.0.knots.span(t)
    }

    /// The jet of one span's own polynomial at the curve's parameter `t`, also at and beyond its ends.
    #[inline]
    pub fn span_jet(&self, span: usize, t: f64) -> Jet1 {
        span_jet(self.span_points(span), self.0.knots.fraction(span, t))
    }

    /// One span, over the unit interval.
    pub fn bezier(&self, span: usize) -> BezierCurve {
        BezierCurve { points: self.span_points(span).into() }
    }

    /// The part of a span between two of the curve's parameters.
    pub fn bezier_over(&self, span: usize, range: [f64; 2]) -> BezierCurve {
        let (start, end) = (self.breaks()[span], self.breaks()[span + 1]);
        self.bezier(span).part(range.map(|t| (t - start) / (end - start)))
    }

    /// Every span in turn.
    pub fn beziers(&self) -> impl ExactSizeIterator<Item = BezierCurve> + '_ {
        (0..self.0.knots.span_count()).map(|span| self.bezier(span))
    }

    /// One curve through spans, each of which starts where the last ends, in the highest of their degrees. Each gets a
    /// range as long as its control polygon, which keeps the speed nearly even, and one that is a point is left out.
    pub fn from_beziers(spans: &[BezierCurve]) -> Result<Self, NurbsError> {
        let degree = spans.iter().map(BezierCurve::degree).max().unwrap_or(1);
        let (mut breaks, mut net) = (vec![0.0], Vec::<DVec4>::new());
        for span in spans {
            let start = breaks[breaks.len() - 1];
            let end = start + span.tangent_net().map(DVec3::length).sum::<f64>();
            if end <= start {
                continue;
            }

            // The weights of a span may all be scaled alike, so the two at the joint are made equal.
            let points = span.elevated(degree).points;
            let factor = net.pop().map_or(1.0, |joint| joint.w / points[0].w);
            net.extend(points.iter().map(|&point| point * factor));
            breaks.push(end);
        }
        if net.is_empty() {
            return Err(NurbsError::EmptyDomain { direction: Direction::T });
        }
        let (points, weights) = cartesian(net);
        Self::rational(degree, chain_knots(degree, &breaks), points, weights)
    }
}
