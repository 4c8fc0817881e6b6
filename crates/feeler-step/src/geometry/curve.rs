//! Any curve of a file as a chain of segments that keeps the file's parameter.

use super::conic::{Conic, ConicKind};
use super::{Similarity, bspline};
use crate::thresholds::{CLOSED_GAP, MAX_CONIC_SPANS, PER_PART, SAME_PARAMETER};
use feeler_geom::{Aabb, DVec3, Jet1, Line};
use feeler_nurbs::{Descent, NurbsCurve, NurbsError};
use std::f64::consts::{FRAC_PI_4, PI, TAU};

#[derive(Clone, Debug)]
pub(crate) enum Basis {
    Line(Line),
    Conic(Conic),
    Spline(NurbsCurve),
}

/// The points `basis(offset + rate s)` for `s` in `range`, which increases and may be infinite.
#[derive(Clone, Debug)]
pub(crate) struct Segment {
    pub basis: Basis,
    pub range: [f64; 2],
    pub offset: f64,
    pub rate: f64,
}

impl Segment {
    fn inner(&self, s: f64) -> f64 {
        self.offset + self.rate * s
    }

    pub fn point(&self, s: f64) -> DVec3 {
        match &self.basis {
            Basis::Line(line) => line.point(self.inner(s)),
            Basis::Conic(conic) => conic.point(self.inner(s)),
            Basis::Spline(spline) => spline.point(self.inner(s)),
        }
    }

    pub fn tangent(&self, s: f64) -> DVec3 {
        self.rate
            * match &self.basis {
                Basis::Line(line) => line.direction,
                Basis::Conic(conic) => conic.tangent(self.inner(s)),
                Basis::Spline(spline) => spline.jet(self.inner(s)).dt,
            }
    }

    /// The point at a fraction of the range.
    pub fn along(&self, fraction: f64) -> DVec3 {
        self.point(self.range[0] + fraction * (self.range[1] - self.range[0]))
    }

    /// The ends of a bounded range, and parameters between them that cut it into smooth and fairly short parts.
    pub fn breaks(&self) -> Vec<f64> {
        let [start, end] = self.range;
        let mut breaks = vec![start];
        match &self.basis {
            Basis::Line(_) => {}
            Basis::Conic(_) => {
                let parts = ((end - start) * self.rate.abs() / FRAC_PI_4).ceil().min(MAX_CONIC_SPANS) as usize;
                breaks.extend((1..parts).map(|i| start + (end - start) * i as f64 / parts as f64));
            }
            Basis::Spline(spline) => {
                let slack = SAME_PARAMETER * (end - start);
                let own = spline.breaks().iter().map(|knot| (knot - self.offset) / self.rate);
                breaks.extend(own.filter(|&s| start + slack < s && s < end - slack));
                breaks.sort_by(f64::total_cmp);
            }
        }
        breaks.push(end);
        breaks
    }

    /// Parameters spread over a bounded range, with both its ends.
    pub fn samples(&self) -> Vec<f64> {
        let spread = |pair: &[f64]| {
            let (start, step) = (pair[0], (pair[1] - pair[0]) / PER_PART as f64);
            (0..PER_PART).map(move |i| start + step * i as f64)
        };
        self.breaks().windows(2).flat_map(spread).chain([self.range[1]]).collect()
    }

    /// The parameter of the point nearest to one that lies near the segment.
    pub fn parameter(&self, point: DVec3) -> f64 {
        let [start, end] = self.range;
        let inner = match &self.basis {
            Basis::Line(line) => line.parameter(point),
            Basis::Conic(conic) if conic.kind == ConicKind::Ellipse => {
                let middle = self.inner(0.5 * (start + end));
                middle + (conic.parameter(point) - middle + PI).rem_euclid(TAU) - PI
            }
            Basis::Conic(conic) => conic.parameter(point),
            Basis::Spline(spline) => return self.search(spline, point),
        };
        ((inner - self.offset) / self.rate).max(start).min(end)
    }

    /// Descends wherever the distance stops falling between two samples. However a descent ends, the nearest wins.
    fn search(&self, spline: &NurbsCurve, point: DVec3) -> f64 {
        let falls = |s: f64| (self.point(s) - point).dot(self.tangent(s)) < 0.0;
        let samples: Vec<_> = self.samples().into_iter().map(|s| (s, falls(s))).collect();
        let jet = |s: f64| {
            let Jet1 { point, dt, dtt } = spline.jet(self.inner(s));
            Jet1 { point, dt: dt * self.rate, dtt: dtt * (self.rate * self.rate) }
        };
        let foot = |pair: &[(f64, bool)]| {
            Descent::along(jet, [pair[0].0, pair[1].0], point, pair[0].0.midpoint(pair[1].0)).uv.x
        };
        let feet = samples.windows(2).filter(|pair| pair[0].1 && !pair[1].1).map(foot);
        nearest(self.range.into_iter().chain(feet), |s| self.point(s).distance_squared(point)).unwrap_or(self.range[0])
    }

    /// A bounded segment exactly, running the way of its parameter.
    pub fn spline(&self) -> Result<NurbsCurve, NurbsError> {
        let [from, to] = self.range.map(|s| self.inner(s));
        match &self.basis {
            Basis::Line(line) => NurbsCurve::new(1, vec![0.0, 0.0, 1.0, 1.0], vec![line.point(from), line.point(to)]),
            Basis::Conic(conic) => conic.spline(from, to),
            Basis::Spline(spline) if spline.domain() == [from, to] => Ok(spline.clone()),
            Basis::Spline(spline) => NurbsCurve::from_beziers(&bspline::spans_between(spline, from, to)),
        }
    }
}

/// Where `holds` stops holding, between a parameter where it does and one where it does not.
pub(super) fn bisect(mut yes: f64, mut no: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = 0.5 * (yes + no);
        *(if holds(middle) { &mut yes } else { &mut no }) = middle;
    }
    no
}

/// The first of the candidates at the least distance.
pub(super) fn nearest<T: Clone>(candidates: impl Iterator<Item = T>, distance: impl Fn(T) -> f64) -> Option<T> {
    candidates.map(|one| (distance(one.clone()), one)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// Segments whose ranges follow one another. There is at least one, and only a lone one may be unbounded.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    pub segments: Vec<Segment>,
}

impl Curve {
    /// The whole of a basis, whose parameter is `rate` times the file's.
    pub fn whole(basis: Basis, rate: f64) -> Self {
        let range = match &basis {
            Basis::Conic(conic) if conic.kind == ConicKind::Ellipse => [0.0, TAU / rate],
            Basis::Spline(spline) => spline.domain().map(|t| t / rate),
            _ => [f64::NEG_INFINITY, f64::INFINITY],
        };
        Self { segments: vec![Segment { basis, range, offset: 0.0, rate }] }
    }

    /// The segments one after the other, with a parameter that starts from 0.
    pub fn chain(segments: impl IntoIterator<Item = Segment>) -> Option<Self> {
        let mut start = 0.0;
        let shifted = |segment: Segment| {
            let range = [start, start + (segment.range[1] - segment.range[0])];
            start = range[1];
            Segment { range, offset: segment.inner(segment.range[0] - range[0]), ..segment }
        };
        let segments: Vec<_> = segments.into_iter().map(shifted).collect();
        (start.is_finite() && start > 0.0).then_some(Self { segments })
    }

    pub fn range(&self) -> [f64; 2] {
        [self.segments[0].range[0], self.segments[self.segments.len() - 1].range[1]]
    }

    pub fn is_bounded(&self) -> bool {
        self.range().iter().all(|end| end.is_finite())
    }

    pub fn is_closed(&self) -> bool {
        if !self.is_bounded() {
            return false;
        }
        let size =
            Aabb::from_points(self.segments.iter().flat_map(|part| [0.0, 0.3, 0.6].map(|at| part.along(at)))).size();
        let [start, end] = self.range().map(|s| self.point(s));
        start.distance(end) <= CLOSED_GAP * size.length()
    }

    fn segment_at(&self, s: f64) -> &Segment {
        &self.segments[self.segments[1..].partition_point(|segment| segment.range[0] <= s)]
    }

    pub fn point(&self, s: f64) -> DVec3 {
        self.segment_at(s).point(s)
    }

    pub fn tangent(&self, s: f64) -> DVec3 {
        self.segment_at(s).tangent(s)
    }

    /// See [`Segment::samples`].
    pub fn samples(&self) -> Vec<f64> {
        self.segments.iter().flat_map(Segment::samples).collect()
    }

    /// The parameter of the point nearest to one that lies near the curve.
    pub fn parameter(&self, point: DVec3) -> f64 {
        let feet = self.segments.iter().map(|segment| (segment, segment.parameter(point)));
        nearest(feet, |(segment, s)| segment.point(s).distance_squared(point)).map_or(0.0, |foot| foot.1)
    }

    /// The same points the other way, with the parameter negated.
    pub fn reversed(mut self) -> Self {
        self.segments.reverse();
        for segment in &mut self.segments {
            (segment.range, segment.rate) = ([-segment.range[1], -segment.range[0]], -segment.rate);
        }
        self
    }

    /// The part that runs from one parameter to another, unless that is a point. On a closed curve it goes the way
    /// that `forward` says, and right round if the two are the same. On an open one there is only one way.
    pub fn between(&self, from: f64, to: f64, forward: bool) -> Option<Self> {
        let closed = self.is_closed();
        if if closed { !forward } else { to < from } {
            return Self::chain(self.between(to, from, true)?.reversed().segments);
        }
        if !closed {
            return Self::chain(self.clipped(from, to));
        }
        let [start, end] = self.range();
        let period = end - start;
        let length = (to - from).rem_euclid(period);
        let length = if length <= SAME_PARAMETER * period { period } else { length };
        let from = start + (from - start).rem_euclid(period);
        match self.segments.as_slice() {
            [only @ Segment { basis: Basis::Conic(_), .. }] => {
                Self::chain([Segment { range: [from, from + length], ..only.clone() }])
            }
            _ => {
                let parts = self.clipped(from, from + length).chain(self.clipped(start, from + length - period));
                Self::chain(parts.filter(|part| part.range[1] - part.range[0] > SAME_PARAMETER * length))
            }
        }
    }

    /// The parts within a range, which keep their parameter.
    pub fn clipped(&self, from: f64, to: f64) -> impl Iterator<Item = Segment> {
        self.segments.iter().filter_map(move |segment| {
            let range = [segment.range[0].max(from), segment.range[1].min(to)];
            let sliver = SAME_PARAMETER * (to - from).min(segment.range[1] - segment.range[0]);
            (range[1] - range[0] > sliver.max(0.0)).then(|| Segment { range, ..segment.clone() })
        })
    }

    /// A bounded curve exactly, running the way of its parameter.
    pub fn spline(&self) -> Result<NurbsCurve, NurbsError> {
        if let [only] = self.segments.as_slice() {
            return only.spline();
        }
        let mut spans = Vec::new();
        for segment in &self.segments {
            spans.extend(segment.spline()?.beziers());
        }
        NurbsCurve::from_beziers(&spans)
    }

    pub fn transformed(mut self, by: &Similarity) -> Result<Self, NurbsError> {
        let size = by.scale.abs();
        for segment in &mut self.segments {
            match &mut segment.basis {
                Basis::Line(line) => {
                    (*line, segment.offset, segment.rate) = (by.line(line), segment.offset * size, segment.rate * size);
                }
                Basis::Conic(conic) => (conic.frame, conic.axes) = (by.plane(&conic.frame), conic.axes * size),
                Basis::Spline(spline) => *spline = by.spline(spline)?,
            }
        }
        Ok(self)
    }
}
