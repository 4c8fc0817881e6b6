//! Knot vectors, checks of control nets, and the change from the B-spline basis to Bézier spans.

use crate::thresholds::{MAX_COORDINATE, MAX_DEGREE};
use crate::{Direction, NurbsError};
use feeler_geom::{DVec3, DVec4};

/// A valid knot vector, clamped or not.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Knots {
    pub degree: usize,
    pub values: Vec<f64>,
    /// The distinct knots of the domain, its ends included.
    pub breaks: Vec<f64>,
}

impl Knots {
    pub fn new(direction: Direction, degree: usize, values: Vec<f64>) -> Result<Self, NurbsError> {
        if !(1..=MAX_DEGREE).contains(&degree) {
            return Err(NurbsError::BadDegree { direction, degree });
        }
        if values.len() < 2 * degree + 2 {
            return Err(NurbsError::TooFewKnots { direction, degree, found: values.len() });
        }
        if let Some(index) = values.iter().position(|knot| !knot.is_finite()) {
            return Err(NurbsError::KnotNotFinite { direction, index });
        }
        if let Some(index) = (1..values.len()).find(|&i| values[i] < values[i - 1]) {
            return Err(NurbsError::KnotDecreasing { direction, index, value: values[index] });
        }
        let mut breaks = values[degree..values.len() - degree].to_vec();
        breaks.dedup();
        let &[start, .., end] = breaks.as_slice() else { return Err(NurbsError::EmptyDomain { direction }) };
        let torn = |&i: &usize| values[i] == values[i - degree] && start < values[i] && values[i] < end;
        if let Some(index) = (degree..values.len()).find(torn) {
            return Err(NurbsError::KnotRepeated { direction, index, value: values[index] });
        }
        Ok(Self { degree, values, breaks })
    }

    pub fn point_count(&self) -> usize {
        self.values.len() - self.degree - 1
    }

    pub fn span_count(&self) -> usize {
        self.breaks.len() - 1
    }

    pub fn domain(&self) -> [f64; 2] {
        [self.breaks[0], self.breaks[self.span_count()]]
    }

    /// The span that holds `t`. A break belongs to the span after it, and what is outside to the nearest span.
    #[inline]
    pub fn span(&self, t: f64) -> usize {
        self.breaks[1..self.span_count()].partition_point(|&knot| knot <= t)
    }

    /// `t` as a fraction of the span, and the derivative of that.
    #[inline]
    pub fn fraction(&self, span: usize, t: f64) -> (f64, f64) {
        let rate = 1.0 / (self.breaks[span + 1] - self.breaks[span]);
        ((t - self.breaks[span]) * rate, rate)
    }

    /// The first of the `degree + 1` control points that shape the span.
    pub fn first_point(&self, span: usize) -> usize {
        self.values.partition_point(|&knot| knot <= self.breaks[span]) - 1 - self.degree
    }

    /// Turns the control points that shape the span into its Bézier points, by inserting both its ends.
    pub fn to_bezier(&self, span: usize, points: &mut [DVec4]) {
        let degree = self.degree;
        let (left, right) = self.values[self.first_point(span) + 1..].split_at(degree);
        let (start, end) = (self.breaks[span], self.breaks[span + 1]);
        for round in 1..=degree {
            for i in 0..=degree - round {
                let knot = left[i + round - 1];
                points[i] = points[i].lerp(points[i + 1], (start - knot) / (right[i] - knot));
            }
        }
        for round in 1..=degree {
            for i in (round..=degree).rev() {
                points[i] = points[i - 1].lerp(points[i], (end - start) / (right[i - round] - start));
            }
        }
    }
}

/// The knots of Bézier spans that share their ends.
pub(crate) fn chain_knots(degree: usize, breaks: &[f64]) -> Vec<f64> {
    let inner = breaks.iter().flat_map(|&knot| std::iter::repeat_n(knot, degree));
    breaks[..1].iter().copied().chain(inner).chain(breaks.last().copied()).collect()
}

/// The points and the weights of a homogeneous net.
pub(crate) fn cartesian(net: impl IntoIterator<Item = DVec4>) -> (Vec<DVec3>, Vec<f64>) {
    net.into_iter().map(|point| (point.truncate() / point.w, point.w)).unzip()
}

pub(crate) fn check_points(points: &[DVec3]) -> Result<(), NurbsError> {
    let bad = points.iter().position(|point| !point.is_finite() || point.abs().max_element() > MAX_COORDINATE);
    bad.map_or(Ok(()), |index| Err(NurbsError::BadPoint { index }))
}

/// Checks a control net, and gives it as `(w x, w y, w z, w)` with the largest weight scaled to 1.
pub(crate) fn homogeneous(expected: usize, points: &[DVec3], weights: &[f64]) -> Result<Vec<DVec4>, NurbsError> {
    if points.len() != expected {
        return Err(NurbsError::PointCount { expected, found: points.len() });
    }
    if weights.len() != expected {
        return Err(NurbsError::WeightCount { expected, found: weights.len() });
    }
    check_points(points)?;
    if let Some(index) = weights.iter().position(|&w| !(w.is_normal() && w > 0.0)) {
        return Err(NurbsError::BadWeight { index, value: weights[index] });
    }
    let largest = weights.iter().copied().fold(0.0, f64::max);
    Ok(points.iter().zip(weights).map(|(point, weight)| point.extend(1.0) * (weight / largest)).collect())
}
