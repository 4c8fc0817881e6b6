//! Checks of curves and surfaces, and the choice among the ways to describe one surface of that which suits its face.

use super::draft::{Draft, DraftFace};
use super::recognise;
use crate::carrier::{Curve, Surface};
use crate::model::Edge;
use crate::raw::RawFace;
use crate::trim::{Chart, Slack};
use crate::{Entity, SolidError};
use feeler_geom::{Aabb, Canonical, DVec2, DVec3, DVec4, Form, Frame};
use feeler_nurbs::{NurbsCurve, NurbsSurface};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The fourth powers of lengths must not overflow.
const MAX_COORDINATE: f64 = 1e40;

fn require(holds: bool, entity: Entity, reason: &'static str) -> Result<(), SolidError> {
    if holds { Ok(()) } else { Err(SolidError::Geometry { entity, reason }) }
}

pub(super) fn check_point(point: DVec3, entity: Entity) -> Result<(), SolidError> {
    let sound = point.is_finite() && point.abs().max_element() <= MAX_COORDINATE;
    require(sound, entity, "a coordinate is not finite, or is beyond 1e40")
}

fn check_frame(frame: &Frame, entity: Entity) -> Result<(), SolidError> {
    check_point(frame.origin, entity)?;
    let sound = frame.x.is_normalized() && frame.y.is_normalized() && frame.x.cross(frame.y).abs_diff_eq(frame.z, 1e-6);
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
            let angle = cos > 1e-12 && (sin.hypot(cos) - 1.0).abs() < 1e-6;
            require(angle, entity, "the half-angle of its cone is not between -90 and 90 degrees")?;
            bounded(radius) && (sin.abs() > LEAST_TAPER || positive(radius))
        }
        Form::Torus { major, minor } => bounded(major) && positive(minor),
    };
    require(sound, entity, "a radius is not a positive finite number")
}

/// A cone with a smaller half-angle is a cylinder to rounding.
const LEAST_TAPER: f64 = 1e-14;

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

/// The curve along one side of the domain, where parameter `axis` is at its low or high end.
pub(super) fn side_of(spline: &NurbsSurface, axis: usize, side: usize) -> Option<NurbsCurve> {
    let (breaks, degree) = (spline.breaks(), spline.degrees()[1 - axis]);
    let (mut knots, mut net) = (vec![breaks[1 - axis][0]], Vec::<DVec4>::new());
    for span in 0..breaks[1 - axis].len() - 1 {
        let mut spans = [span; 2];
        spans[axis] = side * (breaks[axis].len() - 2);
        let patch = spline.bezier(spans);
        let [rows, columns] = patch.orders();
        let index =
            |k: usize| if axis == 0 { side * (rows - 1) * columns + k } else { k * columns + side * (columns - 1) };
        net.extend((usize::from(span > 0)..=degree).map(|k| patch.points()[index(k)]));
        knots.extend(std::iter::repeat_n(breaks[1 - axis][span], degree));
    }
    knots.extend(std::iter::repeat_n(spline.domain()[1][1 - axis], degree + 1));
    let (points, weights) = net.iter().map(|point| (point.truncate() / point.w, point.w)).unzip();
    NurbsCurve::rational(degree, knots, points, weights).ok()
}

impl Draft {
    /// Puts each face on the sheet of its surface where its edges lie, and the poles of spheres away from edges.
    pub fn fit_surfaces(&mut self) {
        let (edges, resolution) = (&self.edges, self.resolution);
        let tolerance = resolution.max(self.uncertainty.min(MAX_UNCERTAINTY * self.size));
        self.faces.par_iter_mut().with_min_len(16).for_each(|face| match &face.surface {
            Surface::Canonical(canonical) => fit_canonical(*canonical, face, edges, tolerance),
            Surface::Spline(spline) => {
                if let Some(plane) = recognise::plane(spline, resolution) {
                    face.surface = Surface::Canonical(plane);
                }
            }
        });
    }

    /// Puts a vertex wherever an edge passes through a pole of its face, so that poles are only ever at ends.
    pub fn split_at_poles(&mut self) {
        let edges = &self.edges;
        let passages = |face: &DraftFace| {
            let mut found = Vec::new();
            if !matches!(
                face.surface,
                Surface::Canonical(Canonical { form: Form::Sphere { .. } | Form::Cone { .. }, .. })
            ) {
                let own = face.loops.iter().flatten().map(|used| &edges[used.edge]);
                for pole in Chart::for_edges(&face.surface, Slack::USUAL, own).poles {
                    for used in face.loops.iter().flatten() {
                        let edge = &edges[used.edge];
                        let ((t, miss), length) = (edge.nearest(pole.point), edge.rough_length());
                        let inner = [0.0, 1.0]
                            .iter()
                            .all(|&end| edge.at(end).distance(pole.point) > 1e-3 * length + 4.0 * pole.spread);
                        found.extend((inner && miss <= 1e-6 * length + 2.0 * pole.spread).then_some((used.edge, t)));
                    }
                }
            }
            found
        };
        let passages: Vec<(usize, f64)> = self.faces.par_iter().with_min_len(16).flat_map_iter(passages).collect();
        let mut cuts = BTreeMap::<usize, Vec<_>>::new();
        for (edge, t) in passages {
            let vertex = self.add_vertex(self.edges[edge].id, self.edges[edge].curve.point(t));
            cuts.entry(edge).or_default().push((t, vertex));
        }
        self.split(cuts);
    }
}

/// No point of the surface moves by more than `tolerance`, unless the face's own edges show the file to be that far off.
fn fit_canonical(mut canonical: Canonical, face: &mut DraftFace, edges: &[Edge], tolerance: f64) {
    let frame = canonical.frame;
    let own = || face.loops.iter().flatten().map(|used| &edges[used.edge]);
    let misfit = |form: Form| {
        let chart = Chart::new(&Surface::Canonical(Canonical { frame, form }), Slack::USUAL);
        own().flat_map(|edge| [0.2, 0.7].map(|at| chart.project(edge.at(at), DVec2::ZERO, 0.0).off)).sum::<f64>()
    };
    let mut turned = false;
    canonical.form = match canonical.form {
        Form::Cone { radius, sin, .. } if sin.abs() <= LEAST_TAPER => Form::Cylinder { radius },
        // The other nappe has the same `du × dv`.
        Form::Cone { radius, sin, cos } => {
            let beyond_apex =
                own().map(|edge| radius * cos + frame.local_point(edge.at(0.4)).z * sin).sum::<f64>() < 0.0;
            if beyond_apex { Form::Cone { radius: -radius, sin: -sin, cos } } else { canonical.form }
        }
        Form::Torus { major, minor } if major.abs() <= 1e-12 * minor => Form::Sphere { radius: minor },
        // Where the radius of the parametrisation is negative, `du × dv` points at the core.
        Form::Torus { major, minor } => {
            let other = Form::Torus { major: -major, minor };
            let only_other = major <= tolerance - minor;
            turned = only_other
                || (major < minor - tolerance && misfit(other) < 0.25 * misfit(canonical.form) - 1e-9 * minor);
            let major = if turned { -major } else { major };

            // A torus whose radii differ misses its centre by that difference. If an edge gets there all the same, the
            // radii are rounded values of one.
            let miss = (major - minor).abs();
            let at_centre = |edge: &Edge| edge.nearest(frame.origin).1 <= 0.5 * miss;
            let horn = miss <= tolerance || (miss <= HORN * minor && own().any(at_centre));
            Form::Torus { major: if horn { minor } else { major }, minor }
        }
        form => form,
    };
    if let Form::Sphere { .. } = canonical.form {
        let mut counts = BTreeMap::<usize, usize>::new();
        face.loops.iter().flatten().for_each(|used| *counts.entry(used.edge).or_default() += 1);
        let borders: Vec<&Edge> =
            counts.iter().filter(|(_, count)| **count == 1).map(|(&edge, _)| &edges[edge]).collect();
        canonical.frame = clear_frame(frame, &borders);
    }
    face.reversed ^= turned;
    face.surface = Surface::Canonical(canonical);
}

/// Radii that differ by more than this part are not rounded values of one.
const HORN: f64 = 1e-5;
/// The uncertainty that a file declares counts up to this part of the solid's size, as it does in queries.
const MAX_UNCERTAINTY: f64 = 1e-6;

/// A frame for a sphere whose poles are well away from the edges.
fn clear_frame(frame: Frame, borders: &[&Edge]) -> Frame {
    /// The cosine of about 17 degrees, which is well above the spacing of the samples.
    const CLEAR: f64 = 0.955;
    const CANDIDATES: u32 = 40;
    let axis_of = |edge: &&Edge| if let Curve::Circle(circle) = &edge.curve { Some(circle.frame.z) } else { None };
    if borders.iter().all(|edge| axis_of(edge).is_some_and(|axis| axis.cross(frame.z).length() < 1e-9)) {
        return frame;
    }
    let samples =
        borders.iter().flat_map(|edge| edge.curve.stations(edge.range, 24).into_iter().map(|t| edge.curve.point(t)));
    let directions: Vec<DVec3> = samples.map(|point| (point - frame.origin).normalize_or_zero()).collect();
    let nearness = |axis: DVec3| directions.iter().map(|direction| direction.dot(axis).abs()).fold(0.0, f64::max);
    if nearness(frame.z) < CLEAR {
        return frame;
    }
    let spiral = (0..CANDIDATES).map(|k| {
        let height = (f64::from(k) + 0.5) / f64::from(CANDIDATES);
        frame.vector((DVec2::from_angle(2.4 * f64::from(k) + 0.3) * (1.0 - height * height).sqrt()).extend(height))
    });
    let candidates = borders.iter().take(4).filter_map(axis_of).chain(spiral).map(|axis| (nearness(axis), axis));
    let axis = candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(frame.z, |best| best.1);
    Frame::from_z_and_x(frame.origin, axis.normalize(), frame.x)
}
