//! Checks of the curves and surfaces of a description.

use crate::carrier::{Curve, Surface};
use crate::raw::RawFace;
use crate::thresholds::{AXIS_SLACK, LEAST_CONE_COS, LEAST_TAPER, MAX_COORDINATE};
use crate::{Entity, SolidError};
use feeler_geom::{Aabb, Canonical, DVec3, Form, Frame};

fn require(holds: bool, entity: Entity, reason: &'static str) -> Result<(), SolidError> {
    if holds { Ok(()) } else { Err(SolidError::Geometry { entity, reason }) }
}

pub(super) fn check_point(point: DVec3, entity: Entity) -> Result<(), SolidError> {
    let sound = point.is_finite() && point.abs().max_element() <= MAX_COORDINATE;
    require(sound, entity, "a coordinate is not finite, or is beyond 1e40")
}

fn check_frame(frame: &Frame, entity: Entity) -> Result<(), SolidError> {
    check_point(frame.origin, entity)?;
    let sound =
        frame.x.is_normalized() && frame.y.is_normalized() && frame.x.cross(frame.y).abs_diff_eq(frame.z, AXIS_SLACK);
    require(sound, entity, "its axes are not orthonormal")
}

pub(super) fn check_curve(curve: &Curve, entity: Entity) -> Result<(), SolidError> {
    match curve {
        Curve::Line(line) => {
            check_point(line.origin, entity)?;
            require(line.direction.is_normalized(), entity, "its direction is not of unit length")
        }
        Curve::Circle(circle) => {
            check_frame(&circle.frame, entity)?;
            require((0.0..=MAX_COORDINATE).contains(&circle.radius), entity, "its radius is negative or not finite")
        }
        Curve::Spline(spline) => spline.control_points().iter().try_for_each(|&point| check_point(point, entity)),
    }
}

pub(super) fn check_surface(face: &RawFace) -> Result<(), SolidError> {
    let entity = Entity::Face(face.id);
    let canonical = match &face.surface {
        Surface::Canonical(canonical) => canonical,
        Surface::Spline(spline) => {
            return spline.control_points().iter().try_for_each(|&point| check_point(point, entity));
        }
    };
    check_frame(&canonical.frame, entity)?;
    let positive = |length: f64| (1.0 / MAX_COORDINATE..=MAX_COORDINATE).contains(&length);
    let bounded = |length: f64| length.abs() <= MAX_COORDINATE;
    let sound = match canonical.form {
        Form::Plane => true,
        Form::Cylinder { radius } | Form::Sphere { radius } => positive(radius),
        Form::Cone { radius, sin, cos } => {
            let angle = cos > LEAST_CONE_COS && (sin.hypot(cos) - 1.0).abs() < AXIS_SLACK;
            require(angle, entity, "the half-angle of its cone is not between -90 and 90 degrees")?;
            bounded(radius) && (sin.abs() > LEAST_TAPER || positive(radius))
        }
        Form::Torus { major, minor } => bounded(major) && positive(minor),
    };
    require(sound, entity, "a radius is not a positive finite number")
}

/// The box of a bounded surface, where the solid has so few faces that its edges may say nothing of its size.
pub(super) fn box_if_alone(surface: &Surface, alone: bool) -> Aabb {
    let ball = |center: DVec3, radius: f64| Aabb::from_points([center]).grown(radius);
    match *surface {
        Surface::Spline(ref spline) if alone => Aabb::from_points(spline.control_points().iter().copied()),
        Surface::Canonical(Canonical { frame, form }) if alone => match form {
            Form::Sphere { radius } => ball(frame.origin, radius),
            Form::Torus { major, minor } => ball(frame.origin, major.abs() + minor),
            _ => Aabb::EMPTY,
        },
        _ => Aabb::EMPTY,
    }
}
