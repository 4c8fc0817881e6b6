//! Splines that are lines, circles or planes to within the resolution. Closed forms are faster, and exact.

use crate::carrier::{Curve, distance_to_chord, lerp};
use crate::thresholds::FLATTEST_ARC;
use feeler_geom::{Canonical, Circle, DVec3, Form, Frame, Line};
use feeler_nurbs::{NurbsCurve, NurbsSurface};
use std::f64::consts::TAU;

/// The same smooth part, in the same sense, as a line or a circle with its range.
pub(super) fn curve(spline: &NurbsCurve, range: [f64; 2], resolution: f64) -> Option<(Curve, [f64; 2])> {
    let [start, third, two_thirds, end] = [0.0, 0.33, 0.67, 1.0].map(|at| spline.point(lerp(range, at)));
    // A circle and a span that meet in more than twice its degree of points are the same.
    let samples = || {
        let breaks = spline.breaks();
        let count = 2 * spline.degree() + 1;
        (spline.span_at(range[0])..=spline.span_at(range[1])).flat_map(move |span| {
            let ends = [breaks[span].max(range[0]), breaks[span + 1].min(range[1])];
            (0..=count).map(move |i| spline.span_jet(span, lerp(ends, i as f64 / count as f64)).point)
        })
    };

    let straight = |point: DVec3| distance_to_chord(point, start, end) <= resolution;
    if straight(third) && samples().all(straight) {
        let direction = (end - start).try_normalize()?;
        return Some((Curve::Line(Line { origin: start, direction }), [0.0, start.distance(end)]));
    }

    let circle = circle_through([start, third, two_thirds])?;
    let round = |point: DVec3| {
        let local = circle.frame.local_point(point);
        (local.truncate().length() - circle.radius).hypot(local.z) <= resolution
    };
    if !(circle.radius <= FLATTEST_ARC * start.distance(third) && round(end) && samples().all(round)) {
        return None;
    }

    let whole = start.distance(end) <= resolution;
    let sweep = if whole { TAU } else { circle.parameter(end).rem_euclid(TAU) };
    // A curve that goes round more than once comes to its end before it has passed its other points.
    (sweep > circle.parameter(two_thirds).rem_euclid(TAU)).then_some((Curve::Circle(circle), [0.0, sweep]))
}

/// The circle that starts at the first point and passes the others in order.
fn circle_through([a, b, c]: [DVec3; 3]) -> Option<Circle> {
    let (p, q) = (b - a, c - a);
    let normal = p.cross(q);
    let to_center = (q * p.length_squared() - p * q.length_squared()).cross(normal) / (2.0 * normal.length_squared());
    let frame = Frame::from_z_and_x(a + to_center, normal.try_normalize()?, -to_center.try_normalize()?);
    Some(Circle { frame, radius: to_center.length() })
}

/// The plane of a flat spline, with the same normal.
pub(super) fn plane(spline: &NurbsSurface, resolution: f64) -> Option<Canonical> {
    let (points, [low, high]) = (spline.control_points(), spline.domain());
    let origin = points[0];
    let farthest = |measure: &dyn Fn(DVec3) -> f64| {
        points.iter().map(|&point| point - origin).max_by(|&a, &b| measure(a).total_cmp(&measure(b)))
    };

    // Three control points that are far apart give the plane, which then has to hold them all.
    let along = farthest(&|offset| offset.length_squared())?;
    let normal = along.cross(farthest(&|offset| along.cross(offset).length_squared())?).try_normalize()?;
    if !points.iter().all(|&point| (point - origin).dot(normal).abs() <= resolution) {
        return None;
    }
    let normal = normal * normal.dot(spline.normal(low.lerp(high, 0.47))?).signum();
    Some(Canonical { frame: Frame::from_z_and_x(origin, normal, along), form: Form::Plane })
}
