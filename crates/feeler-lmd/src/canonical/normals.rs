//! The common normals of two cores.

use super::circle::{self, Objective, Wanted};
use super::{Carrier, Cone, Core};
use crate::field::read_canonical;
use crate::pair::common_normal;
use crate::task::Task;
use crate::thresholds::PARALLEL_SIN_SQ;
use feeler_geom::{Circle, DVec2, DVec3, Frame, Line};
use std::f64::consts::{PI, TAU};

/// A line that is normal to both cores.
#[derive(Clone, Copy, Debug)]
pub(super) struct Normal {
    /// Where it meets the cores.
    pub probe: DVec3,
    pub target: DVec3,
    /// The outward normal of a cone or plane that is the target. Otherwise it leads from the target to the probe, and
    /// is zero where edges or vertices meet without one.
    pub direction: DVec3,
    pub sample: u32,
}

struct Finder<'a> {
    probe: &'a Carrier,
    target: &'a Carrier,
    task: &'a Task,
    /// Whether every common normal is wanted, or only those that can hold a minimum.
    all: bool,
    found: &'a mut dyn FnMut(Normal),
}

/// Calls `found` with the common normals that can hold a minimum, or with `all` of them, and gives a lower bound of the
/// distance between the carriers. The probe's rank is not above the target's.
#[inline]
pub(super) fn common_normals(
    probe: &Carrier,
    target: &Carrier,
    task: &Task,
    all: bool,
    found: &mut dyn FnMut(Normal),
) -> f64 {
    // A convex tube is nearest where its core is. The inner part of a spindle torus lies across the axis from its core.
    let hollow = probe.radius < 0.0 || matches!(probe.core, Core::Circle(Circle { radius, .. }, _) if radius < 0.0);
    let mut finder = Finder { probe, target, task, all: all || hollow, found };

    match (&probe.core, &target.core) {
        (Core::Point(point), _) => {
            finder.point(*point, DVec3::ZERO, 0, true);
            if finder.all {
                finder.far_side(*point, DVec3::ZERO, 0);
            }
            return read_canonical(target, *point).gap.abs() - probe.radius.abs();
        }
        (Core::Circle(circle, range), _) => return finder.circle(circle, *range),
        (Core::Line(line), Core::Line(other)) => {
            if let Some([probe_point, target_point]) = closest(line, other, task.flat_slope) {
                finder.between(probe_point, target_point, [line.direction, other.direction], 0);
                return probe_point.distance(target_point) - probe.radius.abs() - target.radius.abs();
            }
        }
        // A line has a common normal with those rulings of a cone whose normal is across it.
        (Core::Line(line), Core::Cone(cone)) => {
            rulings(cone, line.direction, 0.0).into_iter().flatten().for_each(|out| finder.ruled(line, cone, out));
        }
        // The normals of two cones run round two circles of the sphere, and common ones are where those cross.
        (Core::Cone(first), Core::Cone(cone)) => {
            // The first cone's outward normal is `facing` times the target's. Only opposed ones can hold a minimum.
            let facings: &[f64] = if all { &[-1.0, 1.0] } else { &[-1.0] };
            for facing in facings {
                let height = -first.sin * first.side * facing;
                for out in rulings(cone, first.frame.z, height).into_iter().flatten() {
                    let own = first.frame.local_vector(cone.normal(out) * (facing * first.side)).truncate();
                    finder.ruled(&first.ruling(own.normalize_or(DVec2::X)), cone, out);
                }
            }
        }
        // A ruled piece and a plane have no isolated common normal.
        _ => {}
    }
    0.0
}

/// The closest points of two lines, unless they are parallel.
#[inline]
fn closest(a: &Line, b: &Line, flat_slope: f64) -> Option<[DVec3; 2]> {
    let across = a.direction.cross(b.direction);
    let sin_sq = across.length_squared();
    // Half the slope that a vertex forgives, so that no angle is left to neither.
    (sin_sq > 0.25 * flat_slope * flat_slope).then(|| {
        let on_a = a.point((b.origin - a.origin).cross(b.direction).dot(across) / sin_sq);
        [on_a, b.point(b.parameter(on_a))]
    })
}

/// The two rulings of a cone whose outward normal has the component `height` along the unit vector `axis`.
#[inline]
fn rulings(cone: &Cone, axis: DVec3, height: f64) -> Option<[DVec2; 2]> {
    // The rulings lie where a line cuts the unit circle: `flat · out = wanted`.
    let local = cone.frame.local_vector(axis);
    let (flat, wanted) = (local.truncate(), (height * cone.side + cone.sin * local.z) / cone.cos);
    let spare = flat.length_squared() - wanted * wanted;
    (spare > 0.0)
        .then(|| [1.0, -1.0].map(|sign| (flat * wanted + flat.perp() * (sign * spare.sqrt())) / flat.length_squared()))
}

/// `count` unit vectors evenly round a circle, numbered from 1.
fn round(count: u32) -> impl Iterator<Item = (DVec2, u32)> {
    (0..count).map(move |k| (DVec2::from_angle(TAU * f64::from(k) / f64::from(count)), k + 1))
}

/// The `k`th of `count` directions, from 1, which the golden spiral spreads evenly over the sphere.
fn spiral(k: u32, count: u32) -> DVec3 {
    let height = 1.0 - (2.0 * f64::from(k) - 1.0) / f64::from(count);
    (DVec2::from_angle(f64::from(k) * PI * (3.0 - 5f64.sqrt())) * (1.0 - height * height).sqrt()).extend(height)
}

impl Finder<'_> {
    /// The normal between a line and one ruling of a cone.
    #[inline]
    fn ruled(&mut self, line: &Line, cone: &Cone, out: DVec2) {
        if let Some([probe, target]) = closest(line, &cone.ruling(out), self.task.flat_slope) {
            (self.found)(Normal { probe, target, direction: cone.normal(out), sample: 0 });
        }
    }

    /// Two critical points of points, lines or circles. Where they coincide, every direction across the tangents is
    /// a common normal.
    #[inline]
    fn between(&mut self, probe: DVec3, target: DVec3, tangents: [DVec3; 2], sample: u32) {
        let girth = self.probe.radius.abs().max(self.target.radius.abs());
        let apart = probe.distance(target);
        let parallel = tangents[0].cross(tangents[1]).length_squared()
            <= PARALLEL_SIN_SQ * tangents[0].length_squared() * tangents[1].length_squared();

        // Mostly there is one line through the two, or one across both tangents. Only the first will do for a sample
        // that is no critical point along the probe.
        if !(parallel && apart < self.task.flat_slope * girth) {
            let is_aslant = || (probe - target).dot(tangents[0]).abs() > self.task.tolerance * tangents[0].length();
            let tangents = if sample > 0 && is_aslant() { [DVec3::ZERO; 2] } else { tangents };
            let direction = common_normal(target, probe, tangents, self.task.tolerance);
            let direction = if direction == DVec3::ZERO && girth > 0.0 { (probe - target) / apart } else { direction };
            return (self.found)(Normal { probe, target, direction, sample });
        }

        // The cores coincide, so the tubes are equally far apart all round, and that is sampled.
        let count = self.task.samples;
        let tangent = tangents[1].try_normalize().or(tangents[0].try_normalize());
        for (out, k) in round(count) {
            let direction = match tangent {
                Some(tangent) => Frame::from_z_and_x(DVec3::ZERO, tangent, DVec3::X).vector(out.extend(0.0)),
                None => spiral(k, count),
            };
            (self.found)(Normal { probe, target, direction, sample: sample * count + k });
        }
    }

    /// The normal from a point of the probe's core in the target's meridian half-plane towards `out`.
    #[inline]
    fn meridian(&mut self, point: DVec3, tangent: DVec3, out: DVec2, sample: u32) {
        match &self.target.core {
            Core::Circle(circle, _) => {
                let jet = circle.jet_at(out.x, out.y);
                self.between(point, jet.point, [tangent, jet.dt], sample);
            }
            Core::Cone(cone) => {
                let direction = cone.normal(out);
                let target = point - direction * direction.dot(point - cone.frame.origin);
                (self.found)(Normal { probe: point, target, direction, sample });
            }
            _ => {}
        }
    }

    /// The direction of a point from the axis of a circle or cone, unless it is on the axis.
    #[inline]
    fn outward(&self, point: DVec3) -> Option<DVec2> {
        let (frame, size) = match &self.target.core {
            Core::Circle(circle, _) => (&circle.frame, circle.radius.abs()),
            Core::Cone(cone) => (&cone.frame, (cone.sin * cone.cos).abs() * cone.frame.origin.distance(point)),
            _ => return None,
        };
        let flat = frame.local_point(point).truncate();
        (flat.length() > self.task.flat_slope * size).then(|| flat.normalize())
    }

    /// The normal from a point of the probe's core to the near side of the target. On the axis, the point has a ring
    /// of them, which is sampled if `rings` is set.
    #[inline]
    fn point(&mut self, point: DVec3, tangent: DVec3, sample: u32, rings: bool) {
        match &self.target.core {
            Core::Point(other) => self.between(point, *other, [tangent, DVec3::ZERO], sample),
            Core::Line(line) => {
                self.between(point, line.point(line.parameter(point)), [tangent, line.direction], sample)
            }
            Core::Plane(plane) => {
                let target = point - plane.z * plane.z.dot(point - plane.origin);
                (self.found)(Normal { probe: point, target, direction: plane.z, sample });
            }
            Core::Circle(..) | Core::Cone(_) => match self.outward(point) {
                Some(out) => self.meridian(point, tangent, out, sample),
                None if rings => round(self.task.samples).for_each(|(out, k)| self.meridian(point, tangent, out, k)),
                None => {}
            },
        }
    }

    /// The normal from a point to the meridian of the target that lies across the axis from it.
    fn far_side(&mut self, point: DVec3, tangent: DVec3, sample: u32) {
        if let Some(out) = self.outward(point) {
            self.meridian(point, tangent, -out, sample);
        }
    }

    /// Gives a lower bound of the gap along the range.
    fn circle(&mut self, circle: &Circle, range: [f64; 2]) -> f64 {
        let (target, all) = (self.target, self.all);
        let mut least = f64::INFINITY;
        let has_far_side = matches!(target.core, Core::Circle(..) | Core::Cone(_));

        // A circle or a cone has a second foot across its axis, which is never a minimum for a convex probe.
        let sides: &[bool] = if all && has_far_side { &[false, true] } else { &[false] };
        for far_side in sides {
            let objective = Objective::new(circle, target, *far_side);
            let quasi_slope = if self.probe.radius >= 0.0 { self.task.quasi_slope } else { 0.0 };
            let wanted = Wanted {
                range,
                maxima: all,
                flat_slope: self.task.flat_slope,
                quasi_slope,
                samples: self.task.samples,
            };

            // Each critical point of the gap along the circle is then a point against the target.
            let whole = circle::critical_points(&objective, &wanted, &mut |at, sample| {
                let jet = circle.jet_at(at.x, at.y);
                let gap = objective.gap(at) - self.probe.radius;
                least = least.min(gap);
                if *far_side {
                    self.far_side(jet.point, jet.dt, sample);
                } else if all || gap <= self.task.gaps[1] + self.task.tolerance {
                    self.point(jet.point, jet.dt, sample, false);
                }
            });

            // Over a part of the circle, the gap may be least at an end.
            if !whole {
                least = range
                    .iter()
                    .fold(least, |least, &t| least.min(objective.gap(DVec2::from_angle(t)) - self.probe.radius));
            }
        }
        if all { 0.0 } else { least }
    }
}
