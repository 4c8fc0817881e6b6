//! The stretches of a line that lie in the material of one body. Everything is in the body's frame.

use crate::Work;
use crate::boundary::{Boundary, Scratch};
use crate::ray::nearest;
use feeler_bvh::internal::Mask;
use feeler_geom::roots::bracketed_newton;
use feeler_geom::{DVec3, Frame, Line};
use feeler_lmd::pieces::{Critical, FLAT_SLOPE, Geometry, Meeting, Sink, Task, solve};
use smallvec::SmallVec;

/// A line that meets a face at less than this sine only grazes it.
const GRAZING: f64 = 1e-6;
/// Neighbouring faces both report a crossing at their seam, within this many tolerances of each other.
const SAME_CROSSING: f64 = 4.0;
/// The least step through a rounded body, as a share of its rounding. A shorter chord cuts off a 500th of the radius.
const LEAST_STEP: f64 = 0.125;
/// No line takes more steps than this through a rounded body.
const MAX_STEPS: f64 = 4096.0;
/// What one projection onto a rounded body's core counts as.
const PROJECTION_COST: u64 = 16;

/// Where a line passes through a skin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    /// The line's parameter.
    pub t: f64,
    /// The outward unit normal.
    pub normal: DVec3,
    pub tolerance: f64,
}

/// A stretch of a line within material: where it enters, and where it leaves.
pub(crate) type Stretch = [Crossing; 2];
pub(crate) type Stretches = SmallVec<[Stretch; 8]>;

/// The stretches in order. There is no answer if the line does not leave as often as it enters, as happens at a corner or
/// a crack, or if a solver gave up.
pub(super) fn through_skin(boundary: &dyn Boundary, line: &Line, noise: f64, work: &mut Work) -> Option<Stretches> {
    let mut walk = Walk { boundary, line, noise, leaf: 0, crossings: SmallVec::new(), complete: true, work };
    walk.visit(boundary.root());
    walk.crossings.sort_unstable_by(|a, b| a.t.total_cmp(&b.t));

    // Shells may overlap, so the material is where more of them have been entered than left.
    let (mut stretches, mut winding, mut entry) = (Stretches::new(), 0, None);
    for &crossing in &walk.crossings {
        winding += if crossing.normal.dot(line.direction) < 0.0 { 1 } else { -1 };
        if winding > 0 {
            entry.get_or_insert(crossing);
        } else if let Some(entry) = entry.take() {
            stretches.push([entry, crossing]);
        }
    }
    (winding == 0 && walk.complete).then_some(stretches)
}

struct Walk<'a> {
    boundary: &'a dyn Boundary,
    line: &'a Line,
    noise: f64,
    leaf: u32,
    crossings: SmallVec<[Crossing; 16]>,
    complete: bool,
    work: &'a mut Work,
}

impl Walk<'_> {
    fn visit(&mut self, id: u32) {
        const WHOLE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
        let (boundary, mut scratch) = (self.boundary, Scratch::default());
        let node = boundary.node(id, &mut scratch);
        let tolerance = node.bounds.tolerance + self.noise;
        self.work.tests += 1;
        if !node.bounds.mask.has(Mask::FACE) || node.bounds.obb.clip(self.line, tolerance, WHOLE).is_none() {
            return;
        }
        let Some(piece) = node.piece else {
            return boundary.children(id).iter().for_each(|&child| self.visit(child));
        };

        // An end of the segment within tolerance of the face would pass for a crossing, so the ends keep well clear.
        let pad = 0.05 * node.bounds.radius() + 8.0 * tolerance;
        let Some(range) = node.bounds.obb.clip(self.line, pad, WHOLE).filter(|_| !piece.sheet) else { return };
        self.leaf = id;
        let segment = Geometry::Segment(*self.line, range);
        let outcome = solve(&piece.geometry, &segment, &[Frame::IDENTITY; 2], &crossing_task(tolerance, 1.0), self);
        self.complete &= outcome.complete;
        self.work.solves += 1;
        self.work.evaluations += u64::from(outcome.evaluations);
    }
}

/// Asks a solver only where two pieces meet. No two of their points are farther apart than `reach`.
pub(super) fn crossing_task(tolerance: f64, reach: f64) -> Task {
    Task {
        minima: false,
        crossings: true,
        gaps: [-tolerance, tolerance],
        tolerance,
        flat_slope: FLAT_SLOPE,
        quasi_slope: 0.0,
        samples: 4,
        reach,
    }
}

impl Sink for Walk<'_> {
    fn critical(&mut self, _: &Critical) {}

    fn meeting(&mut self, found: &Meeting) {
        let slope = found.normal.dot(self.line.direction);
        let located = self.boundary.locate(self.leaf, found.point, found.parameters[0]);
        let Some(located) = located.filter(|_| slope.abs() > GRAZING) else { return };
        let (t, tolerance) = (self.line.parameter(found.point), located.tolerance + self.noise);

        let seam = SAME_CROSSING * (self.boundary.overlap_tolerance(self.leaf, &located) + self.noise);
        let is_same = |other: &Crossing| {
            let other_slope = other.normal.dot(self.line.direction);
            slope * other_slope > 0.0 && (other.t - t).abs() * slope.abs().min(other_slope.abs()) <= seam
        };
        if !self.crossings.iter().any(is_same) {
            self.crossings.push(Crossing { t, normal: found.normal, tolerance });
        }
    }
}

/// The same for a rounded body, whose skin is no piece of its boundary: its signed distance is traced over `range`. A
/// stretch that runs past an end of the range is cut off there.
pub(super) fn through_rounded(
    boundary: &dyn Boundary,
    line: &Line,
    [start, end]: [f64; 2],
    noise: f64,
    work: &mut Work,
) -> Option<Stretches> {
    let mut skin = |t: f64| {
        work.tests += PROJECTION_COST;
        nearest(boundary, line.point(t)).ok().map(|spot| (spot.distance, spot.normal))
    };
    let crossing = |t: f64, normal: DVec3| Crossing { t, normal, tolerance: noise };
    let least_step = (LEAST_STEP * boundary.skin_radius()).max((end - start) / MAX_STEPS).max(noise);
    let (mut t, mut distance) = (start, skin(start)?.0);
    let (mut stretches, mut entry) = (Stretches::new(), (distance < 0.0).then(|| crossing(start, -line.direction)));
    while t < end {
        // The distance is a safe step, on either side of the skin.
        let next = (t + distance.abs().max(least_step)).min(end);
        let there = skin(next)?.0;
        if (there < 0.0) != (distance < 0.0) {
            let (inside, outside) = if there < 0.0 { (next, t) } else { (t, next) };
            let guess = t + (next - t) * distance / (distance - there);
            let root = bracketed_newton(inside, outside, guess, 1e-9 * (next - t), |t| {
                skin(t).map_or((0.0, 0.0), |(distance, normal)| (distance, normal.dot(line.direction)))
            });
            let found = crossing(root, skin(root)?.1);
            match entry.take() {
                Some(entry) => stretches.push([entry, found]),
                None => entry = Some(found),
            }
        }
        (t, distance) = (next, there);
    }
    stretches.extend(entry.map(|entry| [entry, crossing(end, line.direction)]));
    Some(stretches)
}
