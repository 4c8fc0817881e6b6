//! Rational B-spline curves.

use crate::bernstein::span_jet;
use crate::bezier::BezierCurve;
use crate::knots::{Knots, homogeneous};
use crate::{Direction, NurbsError};
use feeler_geom::DVec3;
use feeler_geom::internal::{DVec4, Jet1};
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
}

/// A curve as its Bézier spans.
pub trait CurveSpans {
    /// The distinct knots of the domain: span `i` runs from break `i` to break `i + 1`.
    fn breaks(&self) -> &[f64];
    /// The span that holds `t`.
    fn span_at(&self, t: f64) -> usize;
    /// The span over the unit interval.
    fn bezier(&self, span: usize) -> BezierCurve;
    /// The part of a span between two of the curve's parameters.
    fn bezier_over(&self, span: usize, range: [f64; 2]) -> BezierCurve {
        let (start, end) = (self.breaks()[span], self.breaks()[span + 1]);
        self.bezier(span).part(range.map(|t| (t - start) / (end - start)))
    }
    /// The jet at `t`, which is clamped to the domain.
    fn jet(&self, t: f64) -> Jet1;
    /// The jet of one span's own polynomial at the curve's parameter `t`, also at and beyond its ends.
    fn span_jet(&self, span: usize, t: f64) -> Jet1;
}

impl CurveSpans for NurbsCurve {
    #[inline]
    fn breaks(&self) -> &[f64] {
        &self.0.knots.breaks
    }

    #[inline]
    fn span_at(&self, t: f64) -> usize {
        self.0.knots.span(t)
    }

    fn bezier(&self, span: usize) -> BezierCurve {
        BezierCurve { points: self.span_points(span).into() }
    }

    #[inline]
    fn jet(&self, t: f64) -> Jet1 {
        let [start, end] = self.domain();
        self.span_jet(self.span_at(t), t.clamp(start, end))
    }

    #[inline]
    fn span_jet(&self, span: usize, t: f64) -> Jet1 {
        span_jet(self.span_points(span), self.0.knots.fraction(span, t))
    }
}
