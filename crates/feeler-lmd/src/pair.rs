//! One pair of pieces: which of them probes the other, which solver takes them, and how findings are handed on.
//!
//! The solvers work in the frame of the *target*, whose distance field they read along the *probe*.

use crate::geometry::Geometry;
use crate::task::{Critical, FLAT_SLOPE, Meeting, Outcome, Solutions, Task};
use crate::thresholds::{
    LEVEL_SAMPLES, MAX_FLAT_SLOPE, NO_DIRECTION_SQ, PARALLEL_SIN_SQ, SIZE_OF_TOLERANCE_SQ, SLOPE_OF_TOLERANCE,
};
use crate::{canonical, freeform};
use feeler_bvh::Separation;
use feeler_geom::{DVec2, DVec3, Form, Frame};

/// A point of a piece. Only free-form pieces need fill in the parameters.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Foot {
    pub point: DVec3,
    pub parameters: DVec2,
}

impl From<DVec3> for Foot {
    #[inline]
    fn from(point: DVec3) -> Self {
        Self { point, parameters: DVec2::ZERO }
    }
}

pub(crate) struct Pair<'a> {
    pub probe: &'a Geometry,
    pub target: &'a Geometry,
    /// Where the probe's body stands in the target's.
    pub place: &'a Frame,
    pub task: &'a Task,
    /// Whether the probe is B's piece.
    pub probe_is_b: bool,
    b_in_a: &'a Frame,
    found: &'a mut Solutions,
}

/// The lower of two canonical pieces probes the other: see [`canonical::Core`]. Among like cores an arc comes first, since
/// its samples are true points, and a concave face last.
fn canonical_rank(geometry: &Geometry) -> Option<(u8, u8)> {
    Some(match geometry {
        Geometry::Point(_) => (0, 1),
        Geometry::Arc(..) => (1, 0),
        Geometry::Segment(..) => (2, 1),
        Geometry::Face(face) => {
            let rank = match face.surface.form {
                Form::Sphere { .. } => 0,
                Form::Torus { .. } => 1,
                Form::Cylinder { .. } => 2,
                Form::Cone { .. } => 3,
                Form::Plane => 4,
            };
            (rank, 1 + u8::from(face.side < 0.0))
        }
        Geometry::Span(_) | Geometry::Patch(_) => return None,
    })
}

/// Whether `first` is the better probe of a pair with a free-form piece. A curve probes a surface, because that is a
/// problem in one variable; otherwise a closed-form field is the target; otherwise the narrower piece probes.
fn probes_freeform(first: &Geometry, second: &Geometry) -> bool {
    match (first, second) {
        (Geometry::Span(a), Geometry::Span(b)) => a.obb.half.x <= b.obb.half.x,
        (Geometry::Patch(a), Geometry::Patch(b)) => {
            a.obb.half.truncate().min_element() <= b.obb.half.truncate().min_element()
        }
        (Geometry::Patch(_), _) => second.dimension() != 1,
        (_, Geometry::Patch(_)) => first.dimension() == 1,
        _ => matches!(first, Geometry::Span(_)),
    }
}

impl Task {
    /// The task for geometry of this size that belongs to no model, so that its `tolerance` is only round-off.
    pub(crate) fn bare(gaps: [f64; 2], tolerance: f64, size: f64) -> Self {
        let flat_slope = (SLOPE_OF_TOLERANCE * tolerance / size).clamp(FLAT_SLOPE, MAX_FLAT_SLOPE);
        let (minima, crossings, samples) = (true, true, LEVEL_SAMPLES);
        let (pace, window) = (f64::INFINITY, None);
        Self { minima, crossings, gaps, tolerance, flat_slope, quasi_slope: 0.0, samples, reach: 1.0, pace, window }
    }
}

/// Searches a piece of A and a piece of B. `frames` holds where B stands in A, and the inverse of that.
///
/// What it finds replaces the contents of `found`.
#[inline]
pub fn solve(a: &Geometry, b: &Geometry, frames: &[Frame; 2], task: &Task, found: &mut Solutions) -> Outcome {
    found.criticals.clear();
    found.meetings.clear();
    append_solutions(a, b, frames, task, found)
}

fn append_solutions(a: &Geometry, b: &Geometry, frames: &[Frame; 2], task: &Task, found: &mut Solutions) -> Outcome {
    let ranks = canonical_rank(a).zip(canonical_rank(b));
    let probe_is_b = ranks.map_or_else(|| probes_freeform(b, a), |(a, b)| b <= a);
    let (probe, target, place) = if probe_is_b { (b, a, &frames[0]) } else { (a, b, &frames[1]) };
    let mut pair = Pair { probe, target, place, task, probe_is_b, b_in_a: &frames[0], found };
    if ranks.is_none() {
        return freeform::solve(&mut pair);
    }

    // Minima first. Their lower bound mostly shows that nothing can cross.
    let mut lower_bound = canonical::solve(&mut pair);
    if task.crossings && lower_bound <= task.tolerance {
        // For crossings it is always the edge that probes.
        if pair.target.dimension() < pair.probe.dimension() {
            let place = &frames[usize::from(probe_is_b)];
            pair = Pair { probe: target, target: probe, place, probe_is_b: !probe_is_b, ..pair };
        }
        lower_bound = lower_bound.max(canonical::crossings(&mut pair));
    }
    Outcome {
        separation: Separation { lower_bound: (lower_bound - task.tolerance).max(0.0), ..Separation::OPEN },
        evaluations: 0,
        complete: true,
    }
}

impl Pair<'_> {
    /// The same pieces with their roles exchanged. `place` is the inverse of this pair's.
    pub fn exchanged<'b>(&'b mut self, place: &'b Frame, task: &'b Task) -> Pair<'b> {
        let Self { probe, target, probe_is_b, b_in_a, .. } = *self;
        Pair { probe: target, target: probe, place, task, probe_is_b: !probe_is_b, b_in_a, found: self.found }
    }

    /// Hands on the minima between the point at `t` of a curve, which is the probe or the target, and the other piece.
    pub fn solve_end(&mut self, of_probe: bool, t: f64) -> Outcome {
        let (own, other) = if of_probe { (self.probe, self.target) } else { (self.target, self.probe) };
        let (end, is_b) = (Geometry::Point(own.curve_jet(t).point), of_probe == self.probe_is_b);
        let (a, b) = if is_b { (other, &end) } else { (&end, other) };
        let (frames, task) =
            ([*self.b_in_a, self.b_in_a.inverse()], Task { crossings: false, window: None, ..*self.task });
        let first = self.found.criticals.len();
        let outcome = append_solutions(a, b, &frames, &task, self.found);

        // What is found on the end of a span takes that span's parameter.
        self.found.criticals[first..].iter_mut().for_each(|found| found.parameters[usize::from(is_b)].x = t);
        outcome
    }

    /// Whether a minimum with this gap is of interest.
    #[inline]
    pub fn wants(&self, gap: f64) -> bool {
        self.task.gaps[0] <= gap && gap <= self.task.gaps[1]
    }

    /// The parameters of both points, A's first, if they belong to their pieces.
    #[inline]
    fn parameters(&self, probe: Foot, target: Foot) -> Option<[DVec2; 2]> {
        let tolerance = self.task.tolerance;
        let on_target = self.target.holds(target.point, target.parameters, tolerance)?;
        let on_probe = self.probe.holds(self.place.local_point(probe.point), probe.parameters, tolerance)?;
        Some(if self.probe_is_b { [on_target, on_probe] } else { [on_probe, on_target] })
    }

    /// Hands on a pair of points. `normal` leads from the target to the probe.
    #[inline]
    pub fn critical(&mut self, probe: Foot, target: Foot, normal: DVec3, sample: u32) {
        let apart = probe.point - target.point;
        let gap = if normal == DVec3::ZERO { apart.length() } else { normal.dot(apart) };
        let reversible = self.probe.dimension() == 1 && self.target.dimension() == 1;
        if !(self.wants(gap) || (reversible && self.wants(-gap))) {
            return;
        }
        let Some(parameters) = self.parameters(probe, target) else { return };
        let (points, normal) = if self.probe_is_b {
            ([target.point, probe.point], normal)
        } else {
            ([self.b_in_a.point(probe.point), self.b_in_a.point(target.point)], -self.b_in_a.vector(normal))
        };
        self.found.criticals.push(Critical { points, parameters, normal, gap, reversible, sample });
    }

    /// Hands on a place where the probe meets the target, which is a face. `found` is in the target's frame.
    pub fn meeting(&mut self, probe: Foot, target: Foot, found: Meeting) {
        let Some(parameters) = self.parameters(probe, target) else { return };
        let to_a = if self.probe_is_b { &Frame::IDENTITY } else { self.b_in_a };
        self.found.meetings.push(Meeting {
            point: to_a.point(found.point),
            parameters,
            face: usize::from(!self.probe_is_b),
            normal: to_a.vector(found.normal),
            tangent: to_a.vector(found.tangent),
            through: found.through,
            behind: found.behind.map(|point| to_a.point(point)),
        });
    }
}

/// The unit vector from a point of one curve or vertex to a point of another, where they are critical. Short
/// differences are mostly rounding, so there it comes from the tangents, and if these are parallel there is none.
#[inline]
pub(crate) fn common_normal(from: DVec3, to: DVec3, tangents: [DVec3; 2], tolerance: f64) -> DVec3 {
    let (apart, across) = (to - from, tangents[0].cross(tangents[1]));
    let sin_sq = across.length_squared() / (tangents[0].length_squared() * tangents[1].length_squared());
    // The difference is off by rounding times the coordinates, and the cross product by rounding over the sine.
    let size_sq = from.length_squared().max(to.length_squared()).max(SIZE_OF_TOLERANCE_SQ * tolerance * tolerance);
    if sin_sq > PARALLEL_SIN_SQ && sin_sq * size_sq > apart.length_squared() {
        across.normalize() * 1f64.copysign(across.dot(apart))
    } else if apart.length_squared() > NO_DIRECTION_SQ * tolerance * tolerance {
        apart.normalize()
    } else {
        DVec3::ZERO
    }
}
