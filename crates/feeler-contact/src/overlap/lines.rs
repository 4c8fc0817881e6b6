//! The stretches of a line that lie in the material of one body. Everything is in the body's frame.

use crate::Work;
use crate::boundary::Boundary;
use crate::crossings::{LineWalk, Targets};
use crate::ray::nearest;
use crate::thresholds::lines::{GRAZING, LEAST_STEP, MAX_STEPS, PROJECTION_COST, ROOT_RESOLUTION, SAME_CROSSING};
use feeler_geom::roots::bracketed_newton;
use feeler_geom::{DVec3, Line};
use smallvec::SmallVec;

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
pub(super) fn through_skin(boundary: &dyn Boundary, line: &Line, round_off: f64, work: &mut Work) -> Option<Stretches> {
    let (range, max_tolerance) = ([f64::NEG_INFINITY, f64::INFINITY], f64::INFINITY);
    let walk = LineWalk { boundary, line: *line, range, targets: Targets::Material, round_off, max_tolerance };
    let mut crossings = SmallVec::<[Crossing; 16]>::new();
    let walked = walk.run(work, |hit| {
        let Some(normal) = hit.normal.filter(|normal| normal.dot(line.direction).abs() > GRAZING) else {
            return range[1];
        };

        // Neighbouring faces both report a crossing at their seam.
        let slope = normal.dot(line.direction);
        let seam = SAME_CROSSING * (boundary.overlap_tolerance(hit.leaf, &hit.located) + round_off);
        let is_same = |other: &Crossing| {
            let other_slope = other.normal.dot(line.direction);
            slope * other_slope > 0.0 && (other.t - hit.t).abs() * slope.abs().min(other_slope.abs()) <= seam
        };
        if !crossings.iter().any(is_same) {
            crossings.push(Crossing { t: hit.t, normal, tolerance: hit.located.tolerance + round_off });
        }
        range[1]
    });
    walked.ok()?;
    crossings.sort_unstable_by(|a, b| a.t.total_cmp(&b.t));

    // Shells may overlap, so the material is where more of them have been entered than left.
    let (mut stretches, mut winding, mut entry) = (Stretches::new(), 0, None);
    for &crossing in &crossings {
        winding += if crossing.normal.dot(line.direction) < 0.0 { 1 } else { -1 };
        if winding > 0 {
            entry.get_or_insert(crossing);
        } else if let Some(entry) = entry.take() {
            stretches.push([entry, crossing]);
        }
    }
    (winding == 0).then_some(stretches)
}

/// The same for a rounded body, whose skin is no piece of its boundary: its signed distance is traced over `range`. A
/// stretch that runs past an end of the range is cut off there.
pub(super) fn through_rounded(
    boundary: &dyn Boundary,
    line: &Line,
    [start, end]: [f64; 2],
    round_off: f64,
    work: &mut Work,
) -> Option<Stretches> {
    let mut skin = |t: f64| {
        work.tests += PROJECTION_COST;
        nearest(boundary, line.point(t)).ok().map(|spot| (spot.distance, spot.normal))
    };
    let crossing = |t: f64, normal: DVec3| Crossing { t, normal, tolerance: round_off };
    let least_step = (LEAST_STEP * boundary.skin_radius()).max((end - start) / MAX_STEPS).max(round_off);
    let (mut t, mut distance) = (start, skin(start)?.0);
    let (mut stretches, mut entry) = (Stretches::new(), (distance < 0.0).then(|| crossing(start, -line.direction)));
    while t < end {
        // The distance is a safe step, on either side of the skin.
        let next = (t + distance.abs().max(least_step)).min(end);
        let there = skin(next)?.0;
        if (there < 0.0) != (distance < 0.0) {
            let (inside, outside) = if there < 0.0 { (next, t) } else { (t, next) };
            let guess = t + (next - t) * distance / (distance - there);
            let root = bracketed_newton(inside, outside, guess, ROOT_RESOLUTION * (next - t), |t| {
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
