//! Finds the splines that are exactly a cylinder, a cone, a sphere or a torus, which are far quicker to query.
//! Splines that are lines, circles or planes are found when the solid is built.
//!
//! Three points suggest a candidate, and a dense check accepts it. An exact spline of a surface of revolution has the
//! circles round the axis as one family of its parameter lines, so the candidates come from those.

use super::Carrier;
use crate::thresholds::{EXACT, MAX_DEVIATION, MAX_RADIUS, SPREAD};
use feeler_geom::{Aabb, Canonical, Circle, DVec2, DVec3, Form, Frame};
use feeler_nurbs::NurbsSurface;
use std::f64::consts::PI;

/// The circle that runs through the points in their order.
fn circle_through([a, b, c]: [DVec3; 3], size: f64) -> Option<Circle> {
    let (ab, ac) = (b - a, c - a);
    let normal = ab.cross(ac);
    let spoke = (ab.length_squared() * ac - ac.length_squared() * ab).cross(normal) / (2.0 * normal.length_squared());
    let radius = spoke.length();
    let frame = Frame::from_z_and_x(a + spoke, normal.try_normalize()?, -spoke);
    (radius <= MAX_RADIUS * size).then_some(Circle { frame, radius })
}

/// Parameters strictly inside each span. A quadric's equation has twice the spline's degree, so it vanishes on a span
/// if it does at this many points.
fn samples(breaks: &[f64], degree: usize) -> impl Iterator<Item = f64> + Clone {
    let count = 2 * degree + 2;
    let fraction = move |i: usize| 0.5 - 0.5 * (PI * (i as f64 + 0.5) / count as f64).cos();
    breaks.windows(2).flat_map(move |ends| (0..count).map(move |i| ends[0] + fraction(i) * (ends[1] - ends[0])))
}

/// The canonical surface that the whole of a spline lies on.
pub(crate) fn recognise_surface(spline: &NurbsSurface) -> Option<Carrier> {
    let size = Aabb::from_points(spline.control_points().iter().copied()).size().length();
    let tolerance = (EXACT * size).min(MAX_DEVIATION);
    let [low, high] = spline.domain();
    let grid = SPREAD.map(|u| SPREAD.map(|v| spline.point(low + DVec2::new(u, v) * (high - low))));
    let transposed = [0, 1, 2].map(|j| grid.map(|row| row[j]));
    let middle = low + SPREAD[1] * (high - low);
    let normal = spline.normal(middle)?;

    let candidates =
        [grid, transposed].into_iter().flat_map(|grid| [cylinder(grid, size), revolved(grid, size, tolerance)]);
    let [us, vs] = [0, 1].map(|axis| samples(spline.breaks()[axis], spline.degrees()[axis]));
    candidates.flatten().find_map(|canonical| {
        let on = |point: DVec3| canonical.signed_distance(point).abs() <= tolerance;
        let own_normal = |point: DVec3| canonical.normal(canonical.parameters(point));
        let sense = own_normal(spline.point(middle)).dot(normal).signum();
        // The normals must agree as well, or the spline folds back over itself or passes through an apex.
        let holds = |uv: DVec2| {
            let jet = spline.jet(uv);
            on(jet.point) && sense * own_normal(jet.point).dot(jet.du.cross(jet.dv)) >= 0.0
        };
        let exact = grid.iter().flatten().all(|&point| on(point))
            && us.clone().all(|u| vs.clone().all(|v| holds(DVec2::new(u, v))));
        exact.then(|| Carrier::canonical(canonical.frame, canonical.form, sense < 0.0))
    })
}

/// The cylinder whose rulings are the rows. Its other parameter lines may be any curves on it.
fn cylinder(grid: [[DVec3; 3]; 3], size: f64) -> Option<Canonical> {
    let axis = (grid[1][2] - grid[1][0]).try_normalize()?;
    let level = grid.map(|row| row[1] - axis * (row[1] - grid[1][1]).dot(axis));
    let Circle { frame, radius } = circle_through(level, size)?;
    Some(Canonical { frame: Frame::from_z_and_x(frame.origin, axis, frame.x), form: Form::Cylinder { radius } })
}

/// The cone, sphere or torus whose parallels are the rows.
fn revolved(grid: [[DVec3; 3]; 3], size: f64, tolerance: f64) -> Option<Canonical> {
    let frame = circle_through(grid[1], size)?.frame;
    let meridian = grid.map(|row| {
        let local = frame.local_point(row[1]);
        DVec3::new(local.truncate().length(), local.z, 0.0)
    });
    let slope = (meridian[2] - meridian[0]).try_normalize()?;
    if (meridian[1] - meridian[0]).cross(slope).length() <= tolerance {
        let (sin, cos) = (slope.x * slope.y.signum(), slope.y.abs());
        let form = Form::Cone { radius: meridian[1].x, sin, cos };
        return (sin.abs().min(cos) > 1.0 / MAX_RADIUS).then_some(Canonical { frame, form });
    }
    let Circle { frame: Frame { origin: core, .. }, radius: minor } = circle_through(meridian, size)?;
    let form =
        if core.x.abs() <= tolerance { Form::Sphere { radius: minor } } else { Form::Torus { major: core.x, minor } };
    Some(Canonical { frame: Frame { origin: frame.origin + core.y * frame.z, ..frame }, form })
}

/// Whether each side of a spline meets the opposite one or shrinks to a point.
pub(crate) fn is_watertight(spline: &NurbsSurface) -> bool {
    let near = EXACT * Aabb::from_points(spline.control_points().iter().copied()).size().length();
    let [low, high] = spline.domain();
    [DVec2::X, DVec2::Y].into_iter().all(|across| {
        let side = |end: f64| SPREAD.map(|at| spline.point(low + (high - low) * (end * across + at * (1.0 - across))));
        let [first, last] = [0.0, 1.0].map(side);
        let same = |a: [DVec3; 3], b: [DVec3; 3]| a.iter().zip(b).all(|(a, b)| a.distance(b) <= near);
        same(first, last) || (same(first, [first[0]; 3]) && same(last, [last[0]; 3]))
    })
}
