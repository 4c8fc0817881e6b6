//! Every curve and surface as rational Bézier nets, whose control points hold it in their convex hull.

use crate::sketch::{Curve, Face, Surface};
use crate::thresholds::MAX_ARC;
use feeler_geom::{Canonical, DVec2, DVec3, DVec4, Form};
use feeler_nurbs::{BezierCurve, BezierPatch};

const SOUND: &str = "the geometry of a sketch is finite, and an arc of less than a half turn has positive weights";

fn homogeneous(point: DVec3, weight: f64) -> DVec4 {
    (point * weight).extend(weight)
}

/// The control points and weights of an arc of the unit circle, of less than a half turn.
fn unit_arc([start, end]: [f64; 2]) -> [(DVec2, f64); 3] {
    let (middle, weight) = (DVec2::from_angle(start.midpoint(end)), (0.5 * (end - start)).cos());
    [(DVec2::from_angle(start), 1.0), (middle / weight, weight), (DVec2::from_angle(end), 1.0)]
}

/// A range of angles, cut into equal parts that each fit one net.
fn arcs([start, end]: [f64; 2]) -> Vec<[f64; 2]> {
    let count = ((end - start) / MAX_ARC).ceil().max(1.0) as u32;
    let at = |step: u32| if step == count { end } else { start + (end - start) * f64::from(step) / f64::from(count) };
    (0..count).map(|step| [at(step), at(step + 1)]).collect()
}

/// A range of a spline's parameter, cut at its knots.
fn knot_spans(breaks: &[f64], [start, end]: [f64; 2]) -> Vec<[f64; 2]> {
    let inner = breaks.iter().copied().filter(|&knot| start < knot && knot < end);
    let stops: Vec<f64> = [start].into_iter().chain(inner).chain([end]).collect();
    stops.windows(2).map(|ends| [ends[0], ends[1]]).collect()
}

/// The knot span that holds a range, and the shares of that span at which the range starts and ends.
fn within_span(breaks: &[f64], range: [f64; 2]) -> (usize, [f64; 2]) {
    let span = breaks[1..breaks.len() - 1].partition_point(|&knot| knot <= range[0]);
    (span, range.map(|t| ((t - breaks[span]) / (breaks[span + 1] - breaks[span])).clamp(0.0, 1.0)))
}

/// The nets of a curve, from its start to its end.
pub(crate) fn spans(curve: &Curve) -> Vec<BezierCurve> {
    let polynomial = |points: &[DVec3]| BezierCurve::new(points.iter().map(|point| point.extend(1.0))).expect(SOUND);
    match curve {
        Curve::Segment(ends) => vec![polynomial(ends)],
        Curve::Cubic(points) => vec![polynomial(points)],
        Curve::Arc(circle, range) => {
            let placed =
                |(at, weight): (DVec2, f64)| homogeneous(circle.frame.point(at.extend(0.0) * circle.radius), weight);
            let net = |arc| BezierCurve::new(unit_arc(arc).into_iter().map(placed)).expect(SOUND);
            arcs(*range).into_iter().map(net).collect()
        }
        Curve::Spline(spline, range) => {
            let net = |part| {
                let (span, shares) = within_span(spline.breaks(), part);
                spline.bezier(span).part(shares)
            };
            knot_spans(spline.breaks(), *range).into_iter().map(net).collect()
        }
    }
}

/// Rectangles of parameters that cover a face, and that each fit one net.
pub(crate) fn tiles(face: &Face) -> Vec<[DVec2; 2]> {
    let [in_u, in_v] = [0, 1].map(|axis| {
        let range = face.bounds.map(|corner| corner[axis]);
        match &face.surface {
            Surface::Spline(spline) => knot_spans(spline.breaks()[axis], range),
            Surface::Canonical(Canonical { form, .. }) => match (form, axis) {
                (Form::Plane, _) | (Form::Cylinder { .. } | Form::Cone { .. }, 1) => vec![range],
                _ => arcs(range),
            },
        }
    });
    let row = |u: [f64; 2]| in_v.iter().map(move |v| [DVec2::new(u[0], v[0]), DVec2::new(u[1], v[1])]);
    in_u.into_iter().flat_map(row).collect()
}

/// The net of a tile, or of a part of one.
pub(crate) fn patch(surface: &Surface, [low, high]: [DVec2; 2]) -> BezierPatch {
    match surface {
        Surface::Canonical(canonical) => canonical_patch(canonical, [low.x, high.x], [low.y, high.y]),
        Surface::Spline(spline) => {
            let [(span_u, u), (span_v, v)] =
                [0, 1].map(|axis| within_span(spline.breaks()[axis], [low[axis], high[axis]]));
            spline.bezier([span_u, span_v]).part(DVec2::new(u[0], v[0]), DVec2::new(u[1], v[1]))
        }
    }
}

fn canonical_patch(surface: &Canonical, u: [f64; 2], v: [f64; 2]) -> BezierPatch {
    // All but the plane are a meridian, as (distance from the axis, height), turned about the axis.
    let turned = |meridian: &[(DVec2, f64)]| {
        let mut points = Vec::with_capacity(3 * meridian.len());
        for (out, turn_weight) in unit_arc(u) {
            points.extend(meridian.iter().map(|&(at, weight)| {
                homogeneous(surface.frame.point((out * at.x).extend(at.y)), weight * turn_weight)
            }));
        }
        BezierPatch::new([3, meridian.len()], points).expect(SOUND)
    };
    let round = |major: f64, minor: f64| unit_arc(v).map(|(at, weight)| (DVec2::X * major + at * minor, weight));
    match surface.form {
        Form::Plane => {
            let row = |u: f64| v.map(|v| surface.frame.point(DVec3::new(u, v, 0.0)).extend(1.0));
            BezierPatch::new([2, 2], u.into_iter().flat_map(row).collect()).expect(SOUND)
        }
        Form::Cylinder { .. } | Form::Cone { .. } => turned(&v.map(|v| (surface.profile(v)[0], 1.0))),
        Form::Sphere { radius } => turned(&round(0.0, radius)),
        Form::Torus { major, minor } => turned(&round(major, minor)),
    }
}

/// The control points, one order higher each way, of the patch less the bilinear patch through its corners. Their hull
/// holds that difference. `corners[a][b]` is at end `a` of u and end `b` of v.
pub(crate) fn deviation(patch: &BezierPatch, corners: [[DVec3; 2]; 2]) -> Vec<DVec3> {
    // With the patch N / w and the bilinear L, the difference is (N - w L) / w. A product with a linear polynomial
    // blends two neighbouring coefficients, as raising the degree does.
    let blend = |index: usize, order: usize| {
        let share = index as f64 / order as f64;
        [(index.min(order - 1), 1.0 - share), (index.saturating_sub(1), share)].into_iter().enumerate()
    };
    let [rows, columns] = patch.orders();
    let mut points = Vec::with_capacity((rows + 1) * (columns + 1));
    for i in 0..=rows {
        for j in 0..=columns {
            let (mut sum, mut weight) = (DVec3::ZERO, 0.0);
            for (a, (row, in_u)) in blend(i, rows) {
                for (b, (column, in_v)) in blend(j, columns) {
                    let point = patch.points()[row * columns + column] * (in_u * in_v);
                    sum += point.truncate() - corners[a][b] * point.w;
                    weight += point.w;
                }
            }
            points.push(sum / weight);
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;
    use feeler_geom::Rng;

    #[test]
    fn nets_lie_on_their_surfaces() {
        let mut rng = Rng::new(1);
        let forms = [
            Form::Plane,
            Form::Cylinder { radius: 2.0 },
            Form::Cone { radius: 2.0, sin: -0.6, cos: 0.8 },
            Form::Sphere { radius: 2.0 },
            Form::Torus { major: 3.0, minor: 1.0 },
            Form::Torus { major: -1.0, minor: 4.0 },
        ];
        for form in forms {
            let surface = Canonical { frame: rng.pose(3.0).into(), form };
            let net = canonical_patch(&surface, [2.5, 4.0], [-0.4, 1.1]);
            assert!(net.jet(DVec2::X).point.abs_diff_eq(surface.point(DVec2::new(4.0, -0.4)), 1e-14));
            for _ in 0..20 {
                let point = net.jet(rng.in_cube(0.5).truncate() + 0.5).point;
                assert!(surface.signed_distance(point).abs() < 1e-14, "{form:?}");
            }
        }
    }

    #[test]
    fn the_deviation_holds_every_point() {
        let mut rng = Rng::new(2);
        for _ in 0..200 {
            let orders = [2 + rng.below(4), 2 + rng.below(4)];
            let points = (0..orders[0] * orders[1]).map(|_| homogeneous(rng.in_cube(1.0), rng.range(0.2, 3.0)));
            let patch = BezierPatch::new(orders, points.collect()).unwrap();
            let corners = [0.0, 1.0].map(|u| [0.0, 1.0].map(|v| patch.jet(DVec2::new(u, v)).point));
            let (uv, direction) = (rng.in_cube(0.5).truncate() + 0.5, rng.direction());

            let [start, end] = corners.map(|row| row[0].lerp(row[1], uv.y));
            let actual = (patch.jet(uv).point - start.lerp(end, uv.x)).dot(direction);
            assert!(deviation(&patch, corners).iter().any(|point| point.dot(direction) >= actual - 1e-14));
        }
    }
}
