//! The formulas that are modelled: the slopes of the gap along a probe, for each kind of target.
//!
//! A slope is the probe's tangent times the gradient of the target's [field](crate::field), or a positive multiple of
//! that which needs no square root. Each formula is written once, for nodes and for balls.

use super::number::{Ball, Number, Vector};
use super::part::{Jet, Tangents};
use crate::canonical::{Carrier, Core};
use crate::thresholds::AXIS_CLEARANCE;
use feeler_geom::{DVec3, Frame};

/// A canonical target in a frame at its core, with z along its axis or normal, and x towards the probe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Closed {
    pub form: Form,
    /// -1 inside a concave tube or cone.
    side: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Plane,
    Point,
    Line,
    Circle { radius: f64 },
    Cone { sin: f64, cos: f64 },
}

impl Closed {
    /// The target as seen from a point, and its frame.
    pub fn new(carrier: &Carrier, towards: DVec3) -> (Self, Frame) {
        let (side, about) =
            (1f64.copysign(carrier.radius), |origin, z| Frame::from_z_and_x(origin, z, towards - origin));
        let (form, side, frame) = match &carrier.core {
            Core::Plane(frame) => (Form::Plane, 1.0, *frame),
            Core::Point(origin) => (Form::Point, side, about(*origin, (towards - origin).normalize_or(DVec3::Z))),
            Core::Line(line) => (Form::Line, side, about(line.origin, line.direction)),
            Core::Circle(circle, _) => {
                (Form::Circle { radius: circle.radius }, side, about(circle.frame.origin, circle.frame.z))
            }
            Core::Cone(cone) => {
                (Form::Cone { sin: cone.sin, cos: cone.cos }, cone.side, about(cone.frame.origin, cone.frame.z))
            }
        };
        (Self { form, side }, frame)
    }

    /// Whether the field has a crease along the axis, and these points come near it.
    #[inline]
    pub fn is_near_crease(&self, points: &Vector<Ball>) -> bool {
        let clear = points.x.radius.max(points.y.radius) < AXIS_CLEARANCE * points.x.least();
        matches!(self.form, Form::Circle { .. } | Form::Cone { .. }) && !clear
    }

    /// The field's value and gradient at a point that is not near a crease.
    #[inline(always)]
    pub fn field<N: Number>(&self, point: Vector<N>) -> (N, Vector<N>) {
        let zero = point.x * 0.0;
        if !matches!(self.form, Form::Circle { .. } | Form::Cone { .. }) {
            return self.along(point, zero, [zero; 2]);
        }
        // Through the tangent of the angle round the axis, the balls stay as small as the angle.
        let tangent = point.y * point.x.reciprocal();
        let secant = (tangent * tangent + 1.0).square_root();
        let cos = secant.reciprocal();
        self.along(point, point.x * secant, [cos, tangent * cos])
    }

    /// The same, given the point's distance from the axis and the unit vector that leads out from there.
    #[inline(always)]
    pub fn along<N: Number>(&self, point: Vector<N>, rho: N, [x, y]: [N; 2]) -> (N, Vector<N>) {
        let (zero, z) = (point.x * 0.0, point.z);
        let (value, gradient) = match self.form {
            Form::Plane => (z, Vector { x: zero, y: zero, z: zero + 1.0 }),
            Form::Point => (point.dot(point) * 0.5, point),
            Form::Line => ((point.x * point.x + point.y * point.y) * 0.5, Vector { z: zero, ..point }),
            Form::Circle { radius } => {
                let out = rho + -radius;
                ((out * out + z * z) * 0.5, Vector { x: x * out, y: y * out, z })
            }
            Form::Cone { sin, cos } => (rho * cos - z * sin, Vector { x: x * cos, y: y * cos, z: zero + -sin }),
        };
        (value * self.side, gradient.times(self.side))
    }

    /// A bound of the field's Hessian about these points, and how far they may move before it fails.
    pub fn stiffness(&self, points: &Vector<Ball>) -> (f64, f64) {
        let trust = points.x.least() / 3.0;
        match self.form {
            Form::Plane => (0.0, f64::INFINITY),
            Form::Point | Form::Line => (1.0, f64::INFINITY),
            Form::Circle { radius } => ((1.0 - radius / (2.0 * trust)).abs().max(1.0), trust),
            Form::Cone { cos, .. } => (cos / (2.0 * trust), trust),
        }
    }

    /// The slopes by the probe's two parameters, and the value.
    #[inline(always)]
    pub fn slopes<N: Number>(&self, probe: &Tangents<N>) -> [N; 3] {
        let (value, gradient) = self.field(probe.point);
        [probe.first[0].dot(gradient), probe.first[1].dot(gradient), value]
    }
}

/// A free-form target, read at a guess of the foot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guessed {
    pub surface: bool,
    /// Makes `du × dv`, or a curve's tangent, a unit vector at the middle.
    pub scale: f64,
    /// -1 where a surface's outward normal is against `du × dv`.
    pub side: f64,
}

impl Guessed {
    /// The two slopes, the value, and the [misalignment](super::graph) of the guess times the graph's `direction`.
    ///
    /// The value is that of the offset alone, which the distance exceeds by at most the graph's secant.
    #[inline(always)]
    pub fn slopes<N: Number>(&self, probe: &Tangents<N>, target: &Jet<N>) -> [N; 5] {
        let (apart, [u, v]) = (probe.point.minus(target.point), probe.first);
        if self.surface {
            let normal = target.first[0].cross(target.first[1]).times(self.scale);
            let (x, y) = (apart.x * normal.z - normal.x * apart.z, apart.y * normal.z - normal.y * apart.z);
            return [u.dot(normal) * self.side, v.dot(normal) * self.side, apart.z * self.side, x, y];
        }

        // Only what is across the curve counts, so that a guess which is off along it changes little.
        let tangent = target.first[0].times(self.scale);
        let across = tangent.cross(apart.cross(tangent));
        let value = (apart.y * apart.y + apart.z * apart.z) * 0.5;
        [u.dot(across), v.dot(across), value, apart.dot(tangent), value * 0.0]
    }

    /// Newton's step from the guess towards the foot of `point`.
    #[inline(always)]
    pub fn step<N: Number>(&self, point: Vector<N>, target: &Jet<N>) -> [N; 2] {
        let (apart, [du, dv], [duu, duv, dvv]) = (point.minus(target.point), target.first, target.second);
        let (pull_u, uu) = (apart.dot(du), du.dot(du) - apart.dot(duu));
        if !self.surface {
            return [pull_u * uu.reciprocal(), uu * 0.0];
        }
        let (pull_v, uv, vv) = (apart.dot(dv), du.dot(dv) - apart.dot(duv), dv.dot(dv) - apart.dot(dvv));
        let scale = (uu * vv - uv * uv).reciprocal();
        [(vv * pull_u - uv * pull_v) * scale, (uu * pull_v - uv * pull_u) * scale]
    }
}
