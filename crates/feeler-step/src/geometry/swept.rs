//! Surfaces of extrusion and of revolution, as a canonical surface where they are one and else as an exact spline.

use super::conic::{Conic, ConicKind};
use super::curve::{bisect, nearest};
use super::surface::regular;
use super::{Basis, Border, Carrier, Curve, Segment, Surface};
use crate::thresholds::{ALIGNED, MARGIN, NEARLY_ALIGNED, SAME_PARAMETER};
use feeler_brep as brep;
use feeler_geom::{Aabb, Canonical, DVec2, DVec3, Form, Frame, Line};
use feeler_nurbs::{NurbsError, NurbsSurface};
use std::f64::consts::TAU;

const NO_AREA: &str = "it has no area";
const NO_BORDER: &str = "it is infinite, and the face has no border";

type Outcome = Result<Carrier, String>;

fn spline(made: Result<NurbsSurface, NurbsError>) -> Outcome {
    Ok(Carrier { surface: brep::Surface::Spline(made.map_err(|error| error.to_string())?), flipped: false })
}

/// The carrier of a canonical surface on which the file's surface has this normal at this point.
fn oriented(canonical: Canonical, point: DVec3, normal: DVec3) -> Outcome {
    let mut carrier = regular(canonical)?;
    if let brep::Surface::Canonical(canonical) = &carrier.surface {
        carrier.flipped = canonical.normal(canonical.parameters(point)).dot(normal) < 0.0;
    }
    Ok(carrier)
}

/// A bounded part of a curve that holds all of it that lies within `reach` of `center`.
fn bounded(curve: &Curve, center: DVec3, reach: f64) -> Result<Curve, String> {
    if curve.is_bounded() {
        return Ok(curve.clone());
    }
    let segment = &curve.segments[0];
    let (middle, half) = match &segment.basis {
        Basis::Line(line) => (line.parameter(center), reach),
        Basis::Conic(conic) => (0.0, conic.parameter_at_reach(reach + center.distance(conic.frame.origin))),
        Basis::Spline(_) => return Ok(curve.clone()),
    };
    let [a, b] = [middle - half, middle + half].map(|t| (t - segment.offset) / segment.rate);
    Curve::chain(curve.clipped(a.min(b), a.max(b))).ok_or_else(|| NO_BORDER.into())
}

fn reach(points: impl Iterator<Item = DVec3>, center: DVec3) -> f64 {
    (1.0 + MARGIN) * points.map(|point| point.distance(center)).fold(0.0, f64::max)
}

pub(super) fn extrusion(curve: &Curve, direction: DVec3, border: &Border) -> Outcome {
    let (slack, border) = (border.slack, &border.points);
    let mut section = curve.clone();
    if let [segment] = curve.segments.as_slice() {
        let (point, normal) = (segment.point(0.0), segment.tangent(0.0).normalize().cross(direction));
        match &segment.basis {
            Basis::Line(_) if normal.length() <= ALIGNED => return Err(NO_AREA.into()),
            Basis::Line(_) => {
                return Ok(Carrier::canonical(
                    Frame::from_z_and_x(point, normal.normalize(), direction),
                    Form::Plane,
                    false,
                ));
            }
            Basis::Conic(conic) => {
                let Frame { origin, x, z, .. } = conic.frame;
                if let Some(circle) = conic.circle().filter(|_| z.cross(direction).length() <= ALIGNED) {
                    let frame = Frame::from_z_and_x(origin, direction, x);
                    return oriented(
                        Canonical { frame, form: Form::Cylinder { radius: circle.radius } },
                        point,
                        normal,
                    );
                }
                if z.dot(direction).abs() <= ALIGNED {
                    return Err("its curve is swept within its own plane".into());
                }
                let in_plane = border.iter().map(|&at| at - direction * ((at - origin).dot(z) / direction.dot(z)));
                section = bounded(curve, origin, reach(in_plane, origin) + slack / z.dot(direction).abs())?;
            }
            Basis::Spline(_) => {}
        }
    }
    if border.is_empty() {
        return Err(NO_BORDER.into());
    }
    // Sliding each control point along the direction leaves the surface as it is, and makes its sides square.
    let section = section.spline().map_err(|error| error.to_string())?;
    let heights = border.iter().map(|point| point.dot(direction));
    let (low, high) = (heights.clone().fold(f64::INFINITY, f64::min), heights.fold(f64::NEG_INFINITY, f64::max));
    let margin = MARGIN * Aabb::from_points(border.iter().copied()).size().length();
    let [low, high] = [low - margin, high + margin];
    let ends = |point: &DVec3| [low, high].map(|height| *point + direction * (height - point.dot(direction)));
    let points = section.control_points().iter().flat_map(ends).collect();
    let weights = section.weights().iter().flat_map(|&weight| [weight; 2]).collect();
    let knots = [section.knots().to_vec(), vec![0.0, 0.0, high - low, high - low]];
    spline(NurbsSurface::rational([section.degree(), 1], knots, points, weights))
}

/// The unit normal of a surface of revolution on its curve. On the axis it is that of a point just beside.
pub(super) fn revolved_normal(curve: &Curve, axis: &Line, s: f64) -> DVec3 {
    let at = |s: f64| axis.direction.cross(curve.point(s) - axis.origin).cross(curve.tangent(s));
    let [start, end] = curve.range();
    let beside = s + SAME_PARAMETER * (0.5 * (start + end) - s);
    (if beside.is_finite() { at(beside) } else { at(s) }).normalize()
}

pub(super) fn revolution(curve: &Curve, axis: &Line, border: &Border) -> Outcome {
    // Distances from a point of the axis are the same before and after turning.
    let center = axis.point(border.points.first().map_or(0.0, |&point| axis.parameter(point)));
    let on_profile =
        border.parameters.map(|uv| Surface::Revolution { curve: curve.clone(), axis: *axis, rate: 0.0 }.point(uv));
    let curve = bounded(curve, center, reach(border.points.iter().copied(), center) + border.slack)?;
    let points: Vec<DVec3> = curve.samples().into_iter().map(|s| curve.point(s)).collect();
    let radial = |point: DVec3| point - axis.point(axis.parameter(point));
    let widest =
        nearest(points.iter().map(|&point| radial(point)), |spoke| -spoke.length_squared()).unwrap_or_default();
    let frame = Frame::from_z_and_x(center, axis.direction, widest);
    let size = widest.length() + Aabb::from_points(points.iter().copied()).size().length();
    if widest.length() <= ALIGNED * size {
        return Err(NO_AREA.into());
    }
    let off_plane = points.iter().map(|&point| frame.local_point(point).y.abs()).fold(0.0, f64::max);
    // A curve that misses the axis by little more than rounding still has to be cut there.
    let curve = if off_plane <= NEARLY_ALIGNED * size {
        side_of_face(curve, &frame, size, &border.points, on_profile)
    } else {
        curve
    };
    if let ([segment], true) = (curve.segments.as_slice(), off_plane <= ALIGNED * size)
        && let Some(canonical) = canonical_revolution(segment, &frame)
    {
        let middle = 0.5 * (segment.range[0] + segment.range[1]);
        return oriented(canonical, segment.point(middle), revolved_normal(&curve, axis, middle));
    }
    let profile = curve.spline().map_err(|error| error.to_string())?;
    let unit = Conic { frame: Frame::IDENTITY, kind: ConicKind::Ellipse, axes: DVec2::ONE };
    let turn = unit.spline(0.0, TAU).map_err(|error| error.to_string())?;
    let (mut points, mut weights) = (Vec::new(), Vec::new());
    for (row, turn_weight) in turn.weights().iter().enumerate() {
        let spoke = turn.control_points()[row % (turn.weights().len() - 1)]; // The last row is the first, bit for bit.
        for (&point, weight) in profile.control_points().iter().zip(profile.weights()) {
            let out = radial(point);
            points.push(point + out * (spoke.x - 1.0) + axis.direction.cross(out) * spoke.y);
            weights.push(weight * turn_weight);
        }
    }
    spline(NurbsSurface::rational(
        [2, profile.degree()],
        [turn.knots().to_vec(), profile.knots().to_vec()],
        points,
        weights,
    ))
}

/// A curve in the frame's xz plane that crosses the axis sweeps a sheet on each side. This keeps the one that the face
/// is on. Where the two coincide their normals are opposed, and `on_profile` decides, or else a seam along the curve.
fn side_of_face(curve: Curve, frame: &Frame, size: f64, border: &[DVec3], on_profile: Option<DVec3>) -> Curve {
    let across = |s: f64| frame.local_point(curve.point(s)).x;
    let clear: Vec<f64> = curve.samples().into_iter().filter(|&s| across(s).abs() > NEARLY_ALIGNED * size).collect();
    let crossings = clear.windows(2).filter(|pair| across(pair[0]) * across(pair[1]) < 0.0);
    let mut cuts: Vec<f64> =
        crossings.map(|pair| bisect(pair[0], pair[1], |s| across(s) * across(pair[0]) > 0.0)).collect();
    let [start, end] = curve.range();
    match cuts.last() {
        None => return curve,
        Some(&last) if curve.is_closed() && cuts.len().is_multiple_of(2) => cuts.insert(0, last),
        Some(_) => cuts = [start].into_iter().chain(cuts).chain([end]).collect(),
    }
    let misfit = |side: &Curve| {
        let sign = frame.local_point(side.point(0.5 * side.range()[1])).x.signum();
        let gap = |point: &DVec3| {
            let local = frame.local_point(*point);
            let turned = frame.point(DVec3::new(sign * local.truncate().length(), 0.0, local.z));
            side.point(side.parameter(turned)).distance(turned)
        };
        let gaps = border.iter().step_by(border.len() / 16 + 1).map(gap);
        let touches = |point: &&DVec3| side.point(side.parameter(**point)).distance(**point) <= NEARLY_ALIGNED * size;
        let seen = match on_profile {
            Some(point) => usize::from(sign * frame.local_point(point).x > 0.0),
            None => border.iter().step_by(border.len() / 64 + 1).filter(touches).count(),
        };
        (gaps.fold(0.0, f64::max) / (NEARLY_ALIGNED * size)).round() + 0.5 / (1 + seen) as f64
    };
    let sides: Vec<Curve> = cuts.windows(2).filter_map(|pair| curve.between(pair[0], pair[1], true)).collect();
    nearest(sides.iter(), misfit).cloned().unwrap_or(curve)
}

/// What a line or a circle in the frame's xz plane sweeps, if it keeps to one side of the axis.
fn canonical_revolution(segment: &Segment, frame: &Frame) -> Option<Canonical> {
    let middle = frame.local_point(segment.along(0.5));
    let side = middle.x.signum();
    let at_height = |z: f64| Frame::from_z_and_x(frame.origin + z * frame.z, frame.z, side * frame.x);
    match &segment.basis {
        Basis::Line(line) => {
            let slope = frame.local_vector(line.direction);
            let (sin, cos) = (side * slope.x * slope.z.signum(), slope.z.abs());
            let form = match middle.x.abs() {
                _ if cos <= ALIGNED => Form::Plane,
                radius if sin.abs() <= ALIGNED => Form::Cylinder { radius },
                radius => Form::Cone { radius, sin, cos },
            };
            Some(Canonical { frame: at_height(middle.z), form })
        }
        Basis::Conic(conic) => {
            let (minor, core) = (conic.circle()?.radius, frame.local_point(conic.frame.origin));
            let on_axis = core.x.abs() <= ALIGNED * minor;
            let form =
                if on_axis { Form::Sphere { radius: minor } } else { Form::Torus { major: side * core.x, minor } };
            Some(Canonical { frame: at_height(core.z), form })
        }
        Basis::Spline(_) => None,
    }
}
