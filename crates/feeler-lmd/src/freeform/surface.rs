//! A patch as the probe: its cells are halved until [`Cell`] decides them.
//!
//! Along a line of near contact, as between gear teeth, the gap has a valley whose floor is almost level, and no
//! enclosure of the Hessian is definite until the cells are tiny. So where the gap is convex along one axis, that axis
//! is minimised out, and the floor is scanned as a function of the other.

use super::cell::{Cell, Shape};
use super::{Fit, Search, descent};
use crate::field::{ROUGH_ERROR, Reading};
use crate::geometry::{PLACES, Patch};
use crate::pair::Foot;
use crate::sampled::{self, Sample, Turn};
use crate::task::Meeting;
use feeler_bvh::internal::Slack;
use feeler_geom::internal::symmetric::{apply, is_positive_definite, solve};
use feeler_geom::internal::{Jet2, bracketed_newton};
use feeler_geom::{Aabb, DVec2, DVec3};

/// A side is then a few millionths of the piece's, and the gap varies less than rounding across it.
const MAX_HALVINGS: u32 = 18;
/// Where the target has no unique foot, the cell is halved this often before descent takes over.
const MAX_FAILURES: u32 = 4;

/// A cell that is halved so often each way is too small to reach over a piece of the target from feet that are all outside it.
const STRAY_HALVINGS: u32 = 5;

#[derive(Clone, Copy)]
struct Node {
    uv: DVec2,
    jet: Jet2,
    /// Filled when first needed.
    read: Option<Read>,
}

#[derive(Clone, Copy)]
struct Read {
    shape: Shape,
    gap: f64,
    steepness: f64,
    stiffness: f64,
    strays: u32,
}

/// What is still to be found in a cell.
#[derive(Clone, Copy)]
struct Open {
    minima: bool,
    crossings: bool,
    halvings: [u32; 2],
    failures: u32,
}

struct Probe<'s, 'a, 'p> {
    search: &'s mut Search<'a, 'p>,
    patch: &'p Patch,
}

pub(super) fn search<'p>(search: &mut Search<'_, 'p>, patch: &'p Patch) {
    let task = search.pair.task;
    let crossings = task.crossings && search.pair.target.dimension() == 2;
    let mut nodes = [Node { uv: DVec2::ZERO, jet: Jet2::default(), read: None }; 5];
    for (k, node) in nodes.iter_mut().enumerate() {
        (node.uv, node.jet) = (patch.place(k), patch.nodes.jets[k].placed(search.pair.place));
    }
    let [a, b, c, d, center] = &mut nodes;
    let open = Open { minima: task.minima, crossings, halvings: [0; 2], failures: 0 };
    Probe { search, patch }.cell([a, b, c, d], center, open);
}

#[inline]
fn shape(jet: &Jet2, reading: &Reading) -> Shape {
    let slope = |along: DVec3| reading.gradient.dot(along);
    Shape {
        value: reading.value,
        gradient: DVec2::new(slope(jet.du), slope(jet.dv)),
        hessian: [
            reading.hessian(jet.du, jet.du) + slope(jet.duu),
            reading.hessian(jet.du, jet.dv) + slope(jet.duv),
            reading.hessian(jet.dv, jet.dv) + slope(jet.dvv),
        ],
    }
}

/// Whether a side of the cell along the axis is as good as a point.
fn is_collapsed(corners: &[&mut Node; 4], center: &Node, axis: usize) -> bool {
    let speed_sq = |node: &Node| [node.jet.du, node.jet.dv][axis].length_squared();
    corners.iter().any(|corner| speed_sq(corner) < 1e-4 * speed_sq(center))
}

impl Probe<'_, '_, '_> {
    #[inline]
    fn node(&mut self, uv: DVec2) -> Node {
        self.search.evaluations += 1;
        Node { uv, jet: self.patch.jet(uv).placed(self.search.pair.place), read: None }
    }

    #[inline]
    fn at(&mut self, uv: DVec2) -> Option<(Jet2, Reading)> {
        let jet = self.node(uv).jet;
        Some((jet, self.search.field.at(jet.point, &mut self.search.evaluations)?))
    }

    #[inline]
    fn read(&mut self, node: &mut Node) -> Option<Read> {
        if node.read.is_none() {
            let reading =
                self.search.field.along(node.jet.point, [node.jet.du, node.jet.dv], &mut self.search.evaluations)?;
            let (gap, steepness, stiffness) = (reading.gap, reading.steepness, reading.stiffness());
            node.read = Some(Read {
                shape: shape(&node.jet, &reading),
                gap,
                steepness,
                stiffness,
                strays: self.search.field.strays(&reading),
            });
        }
        node.read
    }

    /// The slope per unit of length that counts as zero.
    fn noise(&self, steepness: f64, stiffness: f64) -> f64 {
        let task = self.search.pair.task;
        task.flat_slope * (steepness + 1e3 * task.tolerance * stiffness)
    }

    fn cell(&mut self, mut corners: [&mut Node; 4], center: &mut Node, mut open: Open) {
        let (low, size) = (corners[0].uv, corners[3].uv - corners[0].uv);

        let axes = self.search.axes();
        let all = [&*corners[0], corners[1], corners[2], corners[3], center];
        let nodes = || all.iter().copied();
        let bend = |node: &Node| {
            axes.local_vector(node.jet.duu).abs() * size.x * size.x
                + axes.local_vector(node.jet.dvv).abs() * size.y * size.y
        };
        let bulge = nodes().map(bend).fold(DVec3::ZERO, DVec3::max) / 6.0;
        let points = Aabb::from_points(nodes().map(|node| axes.local_point(node.jet.point)));
        let sides = [center.jet.du * size.x, center.jet.dv * size.y];
        let longer = usize::from(sides[1].length_squared() > sides[0].length_squared());
        let axis = match self.search.fit(&Aabb::from_points([points.min - bulge, points.max + bulge])) {
            Fit::Out => return,
            Fit::Split(DVec3::ZERO) => longer,
            Fit::Split(along) => usize::from(sides[1].dot(along).abs() > sides[0].dot(along).abs()),
            Fit::Sample => match self.decide(&mut corners, center, &mut open) {
                Some(None) => return,
                // At a pole every sector looks alike however narrow, so only the way out of the pole is halved.
                Some(Some(_)) if is_collapsed(&corners, center, 0) != is_collapsed(&corners, center, 1) => {
                    usize::from(is_collapsed(&corners, center, 0))
                }
                // The rougher axis, unless that makes a sliver.
                Some(Some(axis)) if open.halvings[axis] < open.halvings[1 - axis] + 3 => axis,
                Some(Some(_)) => longer,
                None => {
                    open.failures += 1;
                    longer
                }
            },
        };
        if open.failures > MAX_FAILURES || open.halvings[axis] == MAX_HALVINGS || self.search.out_of_steps() {
            return descent::descend(self.search, [low, low + size]);
        }
        open.halvings[axis] += 1;
        let (step, other) = (1 << axis, 2 >> axis);
        let mut near = self.node(0.5 * (corners[0].uv + corners[step].uv));
        let mut far = self.node(0.5 * (corners[other].uv + corners[other + step].uv));
        for replaced in [step, 0] {
            let [a, b, c, d] = &mut corners;
            let mut half = [&mut **a, &mut **b, &mut **c, &mut **d];
            (half[replaced], half[replaced + other]) = (&mut near, &mut far);
            let mut center = self.node(0.5 * (half[0].uv + half[3].uv));
            self.cell(half, &mut center, open);
        }
    }

    /// Settles what it can of a cell, and gives the axis to halve if something stays open. There is no answer if the
    /// field fails.
    fn decide(&mut self, corners: &mut [&mut Node; 4], center: &mut Node, open: &mut Open) -> Option<Option<usize>> {
        let (low, size, task) = (corners[0].uv, corners[3].uv - corners[0].uv, self.search.pair.task);
        let middle = self.read(center)?;
        let [first, second, third, fourth] = corners;
        let reads = [self.read(first)?, self.read(second)?, self.read(third)?, self.read(fourth)?, middle];
        // Outside its piece the target's foot may jump to another branch, along a line that no halving resolves.
        let (halved, beyond) =
            (open.halvings[0].min(open.halvings[1]), reads.iter().fold(!0, |all, read| all & read.strays) != 0);
        if (halved >= 2 && beyond) || (halved >= STRAY_HALVINGS && reads.iter().all(|read| read.strays != 0)) {
            self.search.record(0.0, Slack::NONE);
            return Some(None);
        }
        let cell = Cell::new(reads.map(|read| read.shape.scaled(size)));
        let [mut lowest, highest] = cell.values().map(|value| self.search.field.gap_of(value));
        let (steepness, stiffness) =
            reads.iter().fold((0.0, 0.0), |(a, b), read| (read.steepness.max(a), read.stiffness.max(b)));
        let all = [&*corners[0], corners[1], corners[2], corners[3], center];
        let nodes = || all.iter().copied();
        let length = |direction: DVec2| {
            nodes()
                .map(|node| {
                    (node.jet.du * (size.x * direction.x) + node.jet.dv * (size.y * direction.y)).length_squared()
                })
                .fold(0.0, f64::max)
                .sqrt()
        };
        let noise = self.noise(steepness, stiffness);
        let forgiven = noise * (1.0 + self.patch.kink / task.flat_slope);
        let steepest = |(node, read): (&Node, &Read)| {
            (read.shape.gradient * read.shape.gradient
                / DVec2::new(node.jet.du.length_squared(), node.jet.dv.length_squared()))
            .max_element()
        };
        let rough = if self.search.reads_roughly() {
            ROUGH_ERROR * nodes().zip(&reads).map(steepest).fold(0.0, f64::max).sqrt()
        } else {
            0.0
        };
        let directions = cell.trial_directions();
        let slopes = directions.iter().map(|&direction| (cell.least_slope(direction), direction));
        let least_slope =
            slopes.filter(|trial| trial.0 > 0.0).map(|trial| trial.0 / length(trial.1)).fold(0.0, f64::max)
                - forgiven
                - rough;
        open.minima &= least_slope <= 0.0 && lowest <= task.gaps[1] && highest >= task.gaps[0];
        let unsure = |lowest: f64| lowest <= task.tolerance && highest >= -task.tolerance;
        let gaps = reads.map(|read| read.gap);
        let meets = gaps.iter().any(|&gap| gap <= task.tolerance) && gaps.iter().any(|&gap| gap >= -task.tolerance);
        if open.crossings && meets {
            self.meetings(low, size, gaps)?;
            // A dip between samples that only graze the target has yet to show a point behind it.
            let grazing = gaps.iter().all(|&gap| gap >= -task.tolerance);
            open.crossings = grazing && lowest < -2.0 * task.tolerance;
        }
        if open.minima || (open.crossings && unsure(lowest)) {
            let lengths = DVec2::new(length(DVec2::X), length(DVec2::Y));
            let level = |shape: &Shape| {
                let bends = DVec2::new(shape.hessian[0], shape.hessian[2]);
                shape.gradient.abs().max(0.1 * bends.abs()).cmple(noise * lengths).all()
            };
            let least = if cell.samples.iter().all(level) {
                self.minimum(center.uv, 1, open.minima)
            } else if cell.is_concave_somehow() {
                open.minima = false;
                None
            } else if cell.is_convex() {
                self.convex(&cell, low, size, forgiven * lengths, open.minima)
            } else {
                self.valley(&cell, low, size, [forgiven * lengths, rough * lengths], open.minima)
            };
            if let Some(least) = least {
                (lowest, open.minima) = (lowest.max(self.search.field.gap_of(least)), false);
            }
        }
        open.crossings &= unsure(lowest);
        if open.minima || open.crossings {
            // What is still open in so small a cell is a jump of the foot, which counts as a failure of the field.
            return (halved < STRAY_HALVINGS || (open.crossings && meets) || !self.search.reads_roughly())
                .then(|| Some(cell.roughest_axis()));
        }
        let idle = self.search.motion_for(least_slope, steepness, stiffness);
        self.search.record(lowest.max(-highest).max(0.0), idle);
        Some(None)
    }

    /// Gives the value at a critical point, and hands the point on if it is `wanted`.
    fn minimum(&mut self, uv: DVec2, sample: u32, wanted: bool) -> Option<f64> {
        let (jet, reading) = self.at(uv)?;
        let outward = jet.du.cross(jet.dv).normalize_or_zero() * self.patch.side;
        let facing = self.search.pair.target.dimension() < 2 || reading.normal.dot(outward) < 0.0;
        // A collapsed side is critical in its parameters wherever the target is.
        let apart = jet.point - reading.foot.point;
        let aligned = apart.cross(outward).length() <= 1e-4 * apart.length() + self.search.pair.task.tolerance;
        if wanted && facing && aligned {
            self.search.pair.critical(Foot { point: jet.point, parameters: uv }, reading.foot, -outward, sample);
        }
        Some(reading.value)
    }

    /// Newton's method within a cell on which the gap is convex. Gives a lower bound of the values.
    fn convex(&mut self, cell: &Cell, low: DVec2, size: DVec2, forgiven: DVec2, wanted: bool) -> Option<f64> {
        let mut place = cell.newton_guess().clamp(DVec2::ZERO, DVec2::ONE);
        for _ in 0..16 {
            let (jet, reading) = self.at(low + place * size)?;
            let Shape { value, gradient, hessian } = shape(&jet, &reading).scaled(size);
            if !is_positive_definite(hessian) {
                return None;
            }
            let free = place - solve(hessian, gradient);
            let next = within_unit_square(place, free, gradient, hessian);
            let step = next - place;
            let moved = step.abs().max_element();
            let left = gradient + apply(hessian, step);
            // The minimum is beyond a side once it is much farther beyond than the last step could change.
            let beyond = (free - next).abs().max_element() > 4.0 * moved && !left.abs().cmple(forgiven).all();
            if beyond && moved < 0.05 {
                return Some(value + gradient.dot(step));
            }
            if moved <= 1e-6 {
                return self.minimum(low + next * size, 0, wanted);
            }
            place = next;
        }
        None
    }

    /// Scans the floor of a valley. Gives a lower bound of the values, unless the cell has no valley.
    fn valley(
        &mut self,
        cell: &Cell,
        low: DVec2,
        size: DVec2,
        [forgiven, rough]: [DVec2; 2],
        wanted: bool,
    ) -> Option<f64> {
        let bends = [cell.bend(DVec2::X), cell.bend(DVec2::Y)];
        let across = usize::from(bends[1][0] > bends[0][0]);
        if bends[across][0] <= 0.25 * bends[across][1].abs() {
            return None;
        }
        // The floor is in the cell only where the gap falls at one side and rises at the other.
        let (along, step) = (1 - across, 1 << across);
        let bulge = cell.bulge(DVec2::AXES[across]) + forgiven[across] + rough[across];
        let slope = |corner: usize| cell.samples[corner].gradient[across];
        let mut range = [0.0f64, 1.0f64];
        for (corner, sign) in [(0, 1.0), (step, -1.0)] {
            let (start, end) = (sign * slope(corner) - bulge, sign * slope(corner + 3 - step) - bulge);
            match (start > 0.0, end > 0.0) {
                (true, true) => return Some(f64::MIN),
                (true, false) => range[0] = range[0].max(start / (start - end)),
                (false, true) => range[1] = range[1].min(start / (start - end)),
                (false, false) => {}
            }
        }
        let range = [(range[0] - 0.02).max(0.0), (range[1] + 0.02).min(1.0)];
        let (center, ceiling) = (&cell.samples[4], self.search.field.value_of(self.search.reach()));
        // The floor's last point, and how it shifts across as it goes along.
        let mut last = (
            0.5,
            0.5 - center.gradient[across] / center.hessian[2 * across],
            -center.hessian[1] / center.hessian[2 * across],
        );
        let mut floor = |probe: &mut Self, t: f64| {
            let mut place = DVec2::splat(t);
            place[across] = (last.1 + last.2 * (t - last.0)).clamp(-0.25, 1.25);
            for _ in 0..8 {
                let (jet, reading) = probe.at(low + place * size)?;
                let Shape { value, gradient, hessian } = shape(&jet, &reading).scaled(size);
                let (shift, drift) = (-gradient[across] / hessian[2 * across], -hessian[1] / hessian[2 * across]);
                place[across] += shift;
                if !(hessian[2 * across] > 0.0 && (-0.5..=1.5).contains(&place[across])) {
                    return None;
                }
                if shift.abs() <= 1e-4 {
                    last = (t, place[across], drift);
                    let (slope, bend) = (gradient[along] + hessian[1] * shift, hessian[2 * along] + hessian[1] * drift);
                    return Some((
                        Sample {
                            t,
                            value: value + 0.5 * gradient[across] * shift,
                            slope,
                            bend,
                            noise: forgiven[along],
                        },
                        place,
                    ));
                }
            }
            None
        };
        let small = (size / (self.patch.high - self.patch.low)).max_element() < 0.02;
        let halvings = if self.search.reads_roughly() && !small { sampled::HASTY } else { sampled::PATIENT };
        let ends = [floor(self, range[0])?.0, floor(self, range[1])?.0];
        let scan = sampled::scan(&mut |t| floor(self, t).map(|found| found.0), ends, ceiling, false, halvings)?;
        let minima = scan.turns.iter().filter(|turn| turn.1 == Turn::Minimum).map(|turn| turn.0);
        let at_ends =
            ends.iter().filter(|end| end.slope.abs() <= end.noise && end.bend > 0.0 && !scan.flat).map(|end| end.t);
        for t in minima.chain(at_ends).chain(scan.flat.then_some(0.5 * (range[0] + range[1]))).filter(|_| wanted) {
            floor(self, t)?;
            let place = floor(self, t)?.1;
            if (-1e-6..=1.0 + 1e-6).contains(&place[across]) {
                self.minimum(low + place.clamp(DVec2::ZERO, DVec2::ONE) * size, u32::from(scan.flat), true)?;
            }
        }
        // Beyond its range the floor is outside the cell, which lies above it.
        let beyond = |end: &Sample, left: f64| end.value - left * (end.slope.abs() + left * end.bend.abs());
        Some(scan.lowest.min(beyond(&ends[0], range[0])).min(beyond(&ends[1], 1.0 - range[1])))
    }

    /// Hands on where the faces meet between the samples. A curve of such points that is inside both trims elsewhere,
    /// but not here, crosses an edge on the way.
    fn meetings(&mut self, low: DVec2, size: DVec2, gaps: [f64; 5]) -> Option<()> {
        let tolerance = self.search.pair.task.tolerance;
        let deepest = (0..5).fold(0, |best, k| if gaps[k] < gaps[best] { k } else { best });
        let behind = (gaps[deepest] < -tolerance).then(|| self.node(low + PLACES[deepest] * size).jet.point);
        for (from, to) in [(0, 4), (1, 4), (2, 4), (3, 4), (4, 4)] {
            let (start, step) = (low + PLACES[from] * size, (PLACES[to] - PLACES[from]) * size);
            let mut share = 0.0;
            if gaps[from].abs() > tolerance {
                if gaps[from] * gaps[to] >= 0.0 {
                    continue;
                }
                let (below, above) = if gaps[from] < 0.0 { (0.0, 1.0) } else { (1.0, 0.0) };
                share = bracketed_newton(below, above, gaps[from] / (gaps[from] - gaps[to]), 1e-6, |share| {
                    self.at(start + step * share)
                        .map_or((0.0, 0.0), |(jet, at)| (at.gap, at.normal.dot(jet.du * step.x + jet.dv * step.y)))
                });
            }
            let uv = start + step * share;
            let (jet, reading) = self.at(uv)?;
            let outward = jet.du.cross(jet.dv).normalize_or_zero();
            let tangent = reading.normal.reject_from_normalized(outward).normalize_or(jet.du.normalize_or_zero());
            let through = behind.is_some() && gaps.iter().any(|&gap| gap > tolerance);
            let found = Meeting {
                point: jet.point,
                parameters: [uv; 2],
                face: 0,
                normal: reading.normal,
                tangent,
                through,
                behind,
            };
            if reading.gap.abs() <= tolerance {
                self.search.pair.meeting(Foot { point: jet.point, parameters: uv }, reading.foot, found);
            }
        }
        Some(())
    }
}

/// The lowest point of a convex quadratic within the unit square, given its `free` lowest point.
fn within_unit_square(place: DVec2, free: DVec2, gradient: DVec2, hessian: [f64; 3]) -> DVec2 {
    let clamped = free.clamp(DVec2::ZERO, DVec2::ONE);
    let on_side = |axis: usize| {
        let mut point = clamped;
        let slope = gradient[1 - axis] + hessian[1] * (clamped[axis] - place[axis]);
        point[1 - axis] = (place[1 - axis] - slope / hessian[2 * (1 - axis)]).clamp(0.0, 1.0);
        point
    };
    let height = |point: &DVec2| {
        let step = *point - free;
        apply(hessian, step).dot(step)
    };
    let sides = (0..2).filter(|&axis| clamped[axis] != free[axis]).map(on_side);
    sides.min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(free)
}
