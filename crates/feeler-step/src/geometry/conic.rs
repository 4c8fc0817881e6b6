//! Ellipses, hyperbolas and parabolas with the parameters of ISO 10303-42, and their exact rational splines.

use crate::thresholds::{MAX_CONIC_SPANS, ROUND_ELLIPSE, SAME_PARAMETER};
use feeler_geom::{Circle, DVec2, DVec3, Frame};
use feeler_nurbs::{NurbsCurve, NurbsError};
use std::f64::consts::FRAC_PI_4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ConicKind {
    /// `(a cos t, b sin t)`.
    Ellipse,
    /// `(a cosh t, b sinh t)`.
    Hyperbola,
    /// `(a t², b t)`.
    Parabola,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Conic {
    pub frame: Frame,
    pub kind: ConicKind,
    /// `a` and `b`.
    pub axes: DVec2,
}

impl Conic {
    pub fn circle(&self) -> Option<Circle> {
        let round = self.kind == ConicKind::Ellipse && (self.axes.x - self.axes.y).abs() <= ROUND_ELLIPSE * self.axes.x;
        round.then_some(Circle { frame: self.frame, radius: self.axes.x })
    }

    /// The point and its two derivatives, in the conic's plane.
    fn planar(&self, t: f64) -> [DVec2; 3] {
        let unit = match self.kind {
            ConicKind::Ellipse => {
                let spoke = DVec2::from_angle(t);
                [spoke, spoke.perp(), -spoke]
            }
            ConicKind::Hyperbola => {
                let (cosh, sinh) = (t.cosh(), t.sinh());
                [DVec2::new(cosh, sinh), DVec2::new(sinh, cosh), DVec2::new(cosh, sinh)]
            }
            ConicKind::Parabola => [DVec2::new(t * t, t), DVec2::new(2.0 * t, 1.0), DVec2::new(2.0, 0.0)],
        };
        unit.map(|vector| vector * self.axes)
    }

    pub fn point(&self, t: f64) -> DVec3 {
        self.frame.point(self.planar(t)[0].extend(0.0))
    }

    pub fn tangent(&self, t: f64) -> DVec3 {
        self.frame.vector(self.planar(t)[1].extend(0.0))
    }

    /// The parameter of the foot of a point that lies near the conic.
    pub fn parameter(&self, point: DVec3) -> f64 {
        let target = self.frame.local_point(point).truncate();
        let unit = target / self.axes;
        let mut t = match self.kind {
            ConicKind::Ellipse => unit.to_angle(),
            ConicKind::Hyperbola => unit.y.asinh(),
            ConicKind::Parabola => unit.y,
        };
        // That is exact on the conic. Off a slender one it is not the foot, which Newton's steps then find.
        for _ in 0..8 {
            let [at, first, second] = self.planar(t);
            let next = t - (at - target).dot(first) / (first.length_squared() + (at - target).dot(second));
            let nearer = self.planar(next)[0].distance_squared(target) < at.distance_squared(target);
            if !nearer {
                break;
            }
            t = next;
        }
        t
    }

    /// A parameter beyond which, on either side, an open conic is farther than `reach` from its frame's origin.
    pub fn parameter_at_reach(&self, reach: f64) -> f64 {
        let unit = reach / self.axes.abs();
        match self.kind {
            ConicKind::Parabola => unit.x.sqrt().min(unit.y),
            _ => unit.x.asinh().min(unit.y.asinh()),
        }
    }

    /// The arc from one parameter to another, in either direction. Equal spans make the first derivative continuous,
    /// and short ones keep the weights near 1 and the speed nearly even.
    pub fn spline(&self, from: f64, to: f64) -> Result<NurbsCurve, NurbsError> {
        let spans = ((to - from).abs() / FRAC_PI_4 - SAME_PARAMETER).ceil().clamp(1.0, MAX_CONIC_SPANS) as usize;
        let half = 0.5 * (to - from) / spans as f64;
        let (mut knots, mut points, mut weights) = (vec![0.0; 3], vec![self.point(from)], vec![1.0]);
        for span in 0..spans {
            let middle = from + half * (2 * span + 1) as f64;
            let on_curve = self.planar(middle)[0];
            let (corner, weight) = match self.kind {
                ConicKind::Ellipse => (on_curve / half.cos(), half.cos()),
                ConicKind::Hyperbola => (on_curve / half.cosh(), half.cosh()),
                ConicKind::Parabola => (on_curve - DVec2::X * self.axes.x * half * half, 1.0),
            };
            points.extend([self.frame.point(corner.extend(0.0)), self.point(middle + half)]);
            weights.extend([weight, 1.0]);
            knots.extend([(span + 1) as f64; 2]);
        }
        knots.push(spans as f64);
        NurbsCurve::rational(2, knots, points, weights)
    }
}
