//! The chain of spans, its checks, and its deformation.

use crate::cubic::Cubic;
use crate::error::CableError;
use crate::hierarchy::Hierarchy;
use crate::thresholds::{MAX_COORDINATE, MAX_SPANS};
use feeler_contact::Shape;
use feeler_contact::backend::{body, body_mut, shape_of};
use feeler_geom::{Aabb, DVec3, Pose};
use std::sync::Arc;

/// All that lies within a radius of a chain of cubic spans. Its ends are round, and its joints may be corners. A chain
/// that ends where it starts is a closed loop.
///
/// The *parameter* runs from 0 to the number of spans, and span `i` has those from `i` to `i + 1`. A contact gives it
/// as `feature.parameters.x`. The feature is an edge with the index of the span as its id, or at an end or a corner a
/// vertex with the index of the joint.
#[derive(Clone, Debug)]
pub struct Cable {
    points: Vec<DVec3>,
    radius: f64,
    pub(crate) hierarchy: Hierarchy,
}

fn first_bad(points: &[DVec3]) -> Option<usize> {
    points.iter().position(|point| !point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all())
}

/// Checked input: the number of spans, and each span on demand.
struct Spans<F>(usize, F);

fn bezier_spans(points: &[DVec3]) -> Result<Spans<impl Fn(usize) -> Cubic>, CableError> {
    if points.len() < 4 || points.len() % 3 != 1 {
        return Err(CableError::PointCount { found: points.len() });
    }
    first_bad(points).map_or(Ok(()), |index| Err(CableError::BadPoint { index }))?;
    Spans(points.len() / 3, |span: usize| Cubic([0, 1, 2, 3].map(|k| points[3 * span + k]))).checked()
}

fn hermite_spans(
    points: &[DVec3],
    tangent: impl Fn(usize) -> DVec3,
) -> Result<Spans<impl Fn(usize) -> Cubic>, CableError> {
    if points.len() < 2 {
        return Err(CableError::TooFewPoints { found: points.len() });
    }
    first_bad(points).map_or(Ok(()), |index| Err(CableError::BadPoint { index }))?;
    let span = move |i: usize| {
        Cubic([points[i], points[i] + tangent(i) / 3.0, points[i + 1] - tangent(i + 1) / 3.0, points[i + 1]])
    };
    Spans(points.len() - 1, span).checked()
}

fn given_tangents<'a>(
    points: &[DVec3],
    tangents: &'a [DVec3],
) -> Result<impl Fn(usize) -> DVec3 + use<'a>, CableError> {
    if tangents.len() != points.len() {
        return Err(CableError::TangentCount { expected: points.len(), found: tangents.len() });
    }
    first_bad(tangents).map_or(Ok(|i: usize| tangents[i]), |index| Err(CableError::BadTangent { index }))
}

/// Each tangent is parallel to the line through the neighbouring points, and no longer than twice the shorter of the
/// two spans, so that unevenly spaced points make no loop. An open end has no curvature.
fn smooth_tangents(points: &[DVec3]) -> impl Fn(usize) -> DVec3 {
    move |i| {
        let last = points.len() - 1;
        let between = |before: usize, here: usize, after: usize| {
            let shorter = points[here].distance(points[before]).min(points[here].distance(points[after]));
            (0.5 * (points[after] - points[before])).clamp_length_max(2.0 * shorter)
        };
        match i {
            _ if last == 1 => points[1] - points[0],
            _ if 0 < i && i < last => between(i - 1, i, i + 1),
            _ if last > 2 && points[0] == points[last] => between(last - 1, 0, 1),
            0 => 1.5 * (points[1] - points[0]) - 0.5 * between(0, 1, 2),
            _ => 1.5 * (points[last] - points[last - 1]) - 0.5 * between(last - 2, last - 1, last),
        }
    }
}

impl<F: Fn(usize) -> Cubic> Spans<F> {
    fn checked(self) -> Result<Self, CableError> {
        if self.0 > MAX_SPANS {
            return Err(CableError::TooManySpans { found: self.0 });
        }
        let empty = (0..self.0).find(|&span| self.1(span).sides().iter().all(|side| side.length_squared() == 0.0));
        empty.map_or(Ok(self), |index| Err(CableError::EmptySpan { index }))
    }

    fn build(self, radius: f64) -> Result<Cable, CableError> {
        if !(0.0..=MAX_COORDINATE).contains(&radius) {
            return Err(CableError::BadRadius { value: radius });
        }
        let mut cable = Cable { points: vec![DVec3::ZERO; 3 * self.0 + 1], radius, hierarchy: Hierarchy::new(self.0) };
        self.assign(&mut cable).map(|()| cable)
    }

    fn assign(self, cable: &mut Cable) -> Result<(), CableError> {
        if self.0 != cable.span_count() {
            return Err(CableError::SpanCount { expected: cable.span_count(), found: self.0 });
        }
        (0..self.0).for_each(|span| cable.points[3 * span..][..4].copy_from_slice(&self.1(span).0));
        cable.hierarchy.refit(&cable.points, cable.radius);
        Ok(())
    }
}

impl Cable {
    /// Bézier spans that share their ends: 3n + 1 control points for n spans. The radius may be zero.
    pub fn bezier(control_points: &[DVec3], radius: f64) -> Result<Self, CableError> {
        bezier_spans(control_points)?.build(radius)
    }

    /// Hermite spans between the points, as beam elements have them. Each tangent is the derivative by the parameter,
    /// so it is about as long as a span.
    pub fn hermite(points: &[DVec3], tangents: &[DVec3], radius: f64) -> Result<Self, CableError> {
        hermite_spans(points, given_tangents(points, tangents)?)?.build(radius)
    }

    /// A smooth cable through the points, such as the particles of a rope, with one span between each two.
    pub fn through(points: &[DVec3], radius: f64) -> Result<Self, CableError> {
        hermite_spans(points, smooth_tangents(points))?.build(radius)
    }

    /// Moves it to where [`Self::bezier`] would put it. The number of spans must stay. It takes time in proportion to
    /// that number and does not allocate. After an error the cable is as it was.
    pub fn set_bezier(&mut self, control_points: &[DVec3]) -> Result<(), CableError> {
        bezier_spans(control_points)?.assign(self)
    }

    /// As [`Self::set_bezier`], with the arguments of [`Self::hermite`].
    pub fn set_hermite(&mut self, points: &[DVec3], tangents: &[DVec3]) -> Result<(), CableError> {
        hermite_spans(points, given_tangents(points, tangents)?)?.assign(self)
    }

    /// As [`Self::set_bezier`], with the arguments of [`Self::through`].
    pub fn set_through(&mut self, points: &[DVec3]) -> Result<(), CableError> {
        hermite_spans(points, smooth_tangents(points))?.assign(self)
    }

    /// The cable that a shape was made from, if it was made from one.
    pub fn of(shape: &Shape) -> Option<&Cable> {
        body(shape)
    }

    /// The same, to deform. It changes in place if no other handle shares the shape; otherwise this handle gets a copy.
    pub fn of_mut(shape: &mut Shape) -> Option<&mut Cable> {
        body_mut(shape)
    }

    /// The Bézier control points, however it was made.
    pub fn control_points(&self) -> &[DVec3] {
        &self.points
    }

    /// The radius.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The number of spans.
    #[inline]
    pub fn span_count(&self) -> usize {
        self.points.len() / 3
    }

    /// Whether it ends where it starts, within rounding.
    pub fn is_closed(&self) -> bool {
        self.hierarchy.closed
    }

    /// The point of the centre line at a parameter, which is clamped to the cable. It must not be NaN.
    pub fn point(&self, parameter: f64) -> DVec3 {
        self.derivatives(parameter)[0]
    }

    /// The point of the centre line, and its first and second derivative by the parameter. At a joint they are those
    /// of the span after it.
    pub fn derivatives(&self, parameter: f64) -> [DVec3; 3] {
        let (span, t) = self.place(parameter);
        let jet = self.span(span).jet(t);
        [jet.point, jet.dt, jet.dtt]
    }

    /// The index of the first of the four control points that shape the centre line at a parameter, and the weight of
    /// each. A force there acts on them in these shares.
    pub fn weights(&self, parameter: f64) -> (usize, [f64; 4]) {
        let (span, t) = self.place(parameter);
        let s = 1.0 - t;
        (3 * span, [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t])
    }

    /// The smallest box that holds it in that pose.
    pub fn bounding_box(&self, pose: Pose) -> Aabb {
        let placed = |span| Cubic(self.span(span).0.map(|point| pose.transform_point(point))).tight_box();
        (0..self.span_count()).fold(Aabb::EMPTY, |all, span| all.union(&placed(span))).grown(self.radius)
    }

    fn place(&self, parameter: f64) -> (usize, f64) {
        let span = (parameter as usize).min(self.span_count() - 1);
        (span, (parameter - span as f64).clamp(0.0, 1.0))
    }

    #[inline(always)]
    pub(crate) fn span(&self, span: usize) -> Cubic {
        let points = &self.points[3 * span..][..4];
        Cubic([points[0], points[1], points[2], points[3]])
    }
}

impl From<Cable> for Shape {
    fn from(cable: Cable) -> Self {
        shape_of(Arc::new(cable))
    }
}
