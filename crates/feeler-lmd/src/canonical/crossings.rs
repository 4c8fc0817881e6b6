//! Where a canonical edge or face meets a canonical face.
//!
//! Two faces can also meet along a loop that no edge crosses. A loop that goes round a cylinder, cone or torus crosses
//! one of the cuts that every such face is given as extra edges. Any other bounds a disc of the probe, in which the
//! distance from the target has a critical point; so it crosses the probe's circle through a common normal.

use super::circle::{self, Objective, Wanted};
use super::normals::common_normals;
use super::{Carrier, Core};
use crate::crossing::Walk;
use crate::field::{Field, read_canonical};
use crate::geometry::{Geometry, angle_within};
use crate::pair::Pair;
use crate::task::Task;
use crate::thresholds::STATION_ACCURACY;
use feeler_geom::roots::{bracketed_newton, quadratic_roots};
use feeler_geom::{Circle, DVec2, DVec3, Frame, Line};
use smallvec::{SmallVec, smallvec};
use std::f64::consts::TAU;

type Stations = SmallVec<[f64; 24]>;

/// Hands on the meetings, and gives a lower bound of the distance. The probe's dimension is not above the target's.
pub(crate) fn crossings(pair: &mut Pair<'_>) -> f64 {
    debug_assert!(pair.probe.dimension() <= pair.target.dimension());
    let Geometry::Face(target_face) = pair.target else { return 0.0 };
    let target = Carrier::new(pair.target);
    match pair.probe {
        Geometry::Segment(line, range) => segment(pair, &line.placed(pair.place), *range, &target),
        Geometry::Arc(circle, range) => arc(pair, &circle.placed(pair.place), *range, &target),
        Geometry::Face(probe_face) => {
            let (probe, place) = (Carrier::new(pair.probe).placed(pair.place), pair.place);

            // A circle is cut through each common normal that meets both faces. Of a whole ring of them, two will do, but
            // only if it is truly level, and not just within the query's angle.
            let task = &Task { quasi_slope: 0.0, ..*pair.task };
            let mut cuts: SmallVec<[Circle; 8]> = SmallVec::new();
            common_normals(&probe, &target, task, true, &mut |line| {
                let on_probe = |sign: f64| line.probe + line.direction * (sign * probe.radius);
                // Within the disc the probe is before or behind the target, which the rest of the circle is not.
                let inside = |point: DVec3| probe_face.holds(place.local_point(point), task.tolerance).is_some();
                let on_target = |sign: f64| {
                    target_face.holds(line.target + line.direction * (sign * target.radius), task.tolerance)
                };
                if (inside(on_probe(1.0)) || inside(on_probe(-1.0)))
                    && (on_target(1.0).is_some() || on_target(-1.0).is_some())
                {
                    cuts.extend(section(&probe, line.probe, line.direction).filter(|_| line.sample <= 2));
                }
            });

            for cut in &cuts {
                arc(pair, cut, [0.0, TAU], &target);
            }
            0.0
        }
        _ => 0.0,
    }
}

/// The probe's circle through the common normal that meets its core at `core`.
fn section(probe: &Carrier, core: DVec3, direction: DVec3) -> Option<Circle> {
    let (center, axis, radius) = match &probe.core {
        Core::Point(_) => (core, direction.try_normalize()?.any_orthonormal_vector(), probe.radius.abs()),
        Core::Circle(circle, _) => {
            (core, circle.frame.z.cross(core - circle.frame.origin).try_normalize()?, probe.radius.abs())
        }
        Core::Line(line) => (core, line.direction, probe.radius.abs()),
        Core::Cone(cone) => {
            let center = cone.frame.origin + cone.frame.z * cone.frame.z.dot(core - cone.frame.origin);
            (center, cone.frame.z, center.distance(core))
        }
        Core::Plane(_) => return None,
    };
    (radius > 0.0).then(|| Circle { frame: Frame::from_z_and_x(center, axis, direction), radius })
}

/// Walks along an arc, and gives a lower bound of its distance.
fn arc(pair: &mut Pair<'_>, circle: &Circle, range: [f64; 2], target: &Carrier) -> f64 {
    let tolerance = pair.task.tolerance;
    let mut stations: Stations = smallvec![range[0], range[1]];
    let mut add = |w: DVec2, _| stations.extend(angle_within(w.to_angle(), range, 0.0));

    // The gap is monotone between its critical points, which are only needed if it can come near zero.
    if let Core::Point(center) = target.core {
        let towards = circle.frame.local_point(center).truncate().normalize_or(DVec2::X);
        let [near, far] = [towards, -towards].map(|w| read_canonical(target, circle.jet_at(w.x, w.y).point).gap);
        if near.min(far).max(-near.max(far)) > tolerance {
            return near.abs().min(far.abs());
        }
        add(towards, 0);
        add(-towards, 0);
    } else {
        let objective = Objective::new(circle, target, false);
        let [low, high] = objective.gap_range();
        if low.max(-high) > tolerance {
            return low.max(-high);
        }
        let wanted = Wanted { range, maxima: true, flat_slope: pair.task.flat_slope, quasi_slope: 0.0, samples: 2 };
        circle::critical_points(&objective, &wanted, &mut add);
    }

    stations.sort_unstable_by(f64::total_cmp);
    let mut walk = Walk { curve: |t| circle.jet(t), field: &mut Field::Canonical(*target), evaluations: &mut 0 };
    walk.meetings(pair, &stations).unwrap_or(0.0)
}

/// Walks along a segment, and gives a lower bound of its distance.
fn segment(pair: &mut Pair<'_>, line: &Line, [start, end]: [f64; 2], target: &Carrier) -> f64 {
    let mut stations: Stations = smallvec![start];
    // The line's point nearest to an axis, its distance from it there, and how fast it moves across it.
    let pass = |origin: DVec3, axis: DVec3| {
        let (offset, speed) =
            ((line.origin - origin).reject_from_normalized(axis), line.direction.reject_from_normalized(axis));
        let t = -offset.dot(speed) / speed.length_squared();
        (t, (offset + speed * t).length(), speed.length())
    };

    // The gap turns once at most, except on a torus, where the stations only part its zeros.
    let mut exact = true;
    match &target.core {
        Core::Plane(_) => {}
        Core::Point(center) => stations.push(line.parameter(*center)),
        Core::Line(axis) => stations.push(pass(axis.origin, axis.direction).0),
        Core::Cone(cone) => {
            // The gap is convex, and least where ρ grows as fast as the cone does.
            let (t, miss, speed) = pass(cone.frame.origin, cone.frame.z);
            let growth = line.direction.dot(cone.frame.z) * cone.sin / cone.cos;
            stations.push(t + miss * growth / (speed * (speed * speed - growth * growth).sqrt()));
        }
        Core::Circle(circle, _) => {
            let middle = line.point(0.5 * (start + end));
            let clear = read_canonical(target, middle).gap.abs() - 0.5 * (end - start);
            if clear > pair.task.tolerance {
                return clear;
            }
            exact = false;
            torus_stations(line, circle, target.radius, [start, end], &mut stations);
        }
    }

    stations.retain(|t| start <= *t && *t < end); // False for NaN, where the gap is monotone.
    stations.push(end);
    let mut walk = Walk { curve: |t| line.jet(t), field: &mut Field::Canonical(*target), evaluations: &mut 0 };
    walk.meetings(pair, &stations).filter(|_| exact).unwrap_or(0.0)
}

/// The critical points, in increasing order, of the quartic `(|p|² + R² - r²)² - 4 R² ρ²` along the line. The torus is
/// among its zeros, so between two of them the line crosses the torus at most once.
fn torus_stations(line: &Line, core: &Circle, minor: f64, range: [f64; 2], stations: &mut Stations) {
    // From the point nearest to the centre, |p|² has no linear term.
    let shift = line.parameter(core.frame.origin);
    let (origin, direction) = (core.frame.local_point(line.point(shift)), core.frame.local_vector(line.direction));
    let major_sq = core.radius * core.radius;
    let linear =
        origin.length_squared() + major_sq - minor * minor - 2.0 * major_sq * direction.truncate().length_squared();
    let constant = -2.0 * major_sq * origin.truncate().dot(direction.truncate());
    let cubic = |s: f64| ((s * s + linear) * s + constant, 3.0 * s * s + linear);

    // Its derivative is this cubic, which has at most one root between two of its own turning points.
    let [start, end] = range.map(|t| t - shift);
    let inner = quadratic_roots(3.0, 0.0, linear).into_iter().flatten().filter(|s| start < *s && *s < end);
    let mut left = start;
    for right in inner.chain([end]) {
        if (cubic(left).0 < 0.0) != (cubic(right).0 < 0.0) {
            let (below, above) = if cubic(left).0 < 0.0 { (left, right) } else { (right, left) };
            stations.push(
                shift + bracketed_newton(below, above, 0.5 * (left + right), STATION_ACCURACY * (end - start), cubic),
            );
        }
        left = right;
    }
}
