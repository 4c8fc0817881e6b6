//! One query's way down the tree.
//!
//! A minimum lies inside a cell, on a sharp side, or at a sharp corner. These nine *strata* are closed one by one: by
//! the sign of the gradient, by a Hessian that bends down, or by Newton's method once it is definite. What stays open
//! is handed to the children, and at last to [`signs`](super::signs).

use super::minima::Candidate;
use super::signs::{Finding, Isolated, isolate};
use super::tree::Tree;
use crate::spline::{Break, Grid};
use crate::thresholds::{MAX_CELL_DEPTH, MAX_OPEN, NEARLY_LEVEL};
use feeler_convex::Vertices;
use feeler_geom::{DVec2, DVec3, Pose};
use feeler_nurbs::enclosure::{Interval, Vectors};
use feeler_nurbs::{Landing, Stop, bounded_step};

/// A set of strata. Bit `3 i + j` has place `i` in u and `j` in v: 0 is the low side, 1 inside, and 2 the high side.
type Strata = u32;
const INSIDE: Strata = 1 << 4;
/// For each axis and place, the strata that have it.
const AT: [[Strata; 3]; 2] = [[0o007, 0o070, 0o700], [0o111, 0o222, 0o444]];

fn each(strata: Strata) -> impl Iterator<Item = (Strata, [usize; 2])> {
    let rest = std::iter::successors(Some(strata), |rest| Some(rest & rest.wrapping_sub(1)));
    rest.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize).map(|k| (1 << k, [k / 3, k % 3]))
}

fn stratum_range([mut low, mut high]: [DVec2; 2], places: [usize; 2]) -> [DVec2; 2] {
    for (axis, place) in places.into_iter().enumerate() {
        match place {
            0 => high[axis] = low[axis],
            2 => low[axis] = high[axis],
            _ => {}
        }
    }
    [low, high]
}

/// The strata that a slope between `low` and `high` along `axis` leaves open.
#[inline(always)]
fn allowed_by(axis: usize, low: f64, high: f64) -> Strata {
    if low > 0.0 {
        AT[axis][0]
    } else if high < 0.0 {
        AT[axis][2]
    } else {
        0o777
    }
}

pub(super) struct FootSearch<'a> {
    pub grid: &'a Grid,
    pub tree: &'a mut Tree,
    pub point: DVec3,
    pub round_off: f64,
    /// Nothing farther than this is of interest.
    pub limit: f64,
    /// Where all minima are wanted, they go here. Otherwise the limit shrinks to the nearest point so far.
    pub all: Option<&'a mut Vec<Candidate>>,
    /// The nearest landing, by a distance that is raised by rounding unless it is a minimum.
    pub nearest: Option<(f64, Landing)>,
    pub converged: bool,
}

impl FootSearch<'_> {
    pub fn run(&mut self) {
        let grid = self.grid;
        let mut open = if grid.dimension() == 1 { AT[1][0] } else { 0o777 };
        for (axis, uv) in grid.poles() {
            let [low, high] = grid.domain();
            open &= !(if uv[axis] == low[axis] { AT[axis][0] } else { 0 });
            open &= !(if uv[axis] == high[axis] { AT[axis][2] } else { 0 });
            let landing = Landing::at(uv, &grid.jet(uv));
            self.offer(grid.spans_at(uv), landing, [uv; 2], None);
        }
        self.visit(0, self.tree.nodes[0].cell.frame.local_point(self.point), open);
        self.tree.prune();
    }

    #[inline(always)]
    fn tighten(&mut self, distance: f64) {
        if self.all.is_none() {
            self.limit = self.limit.min(distance + 4.0 * self.round_off);
        }
    }

    fn visit(&mut self, index: usize, local: DVec3, mut open: Strata) {
        let cell = &self.tree.nodes[index].cell;
        let lines = cell.lines_from(local, self.round_off);
        for axis in 0..2 {
            let slope = cell.tangents[axis].dot(&lines);
            open &= allowed_by(axis, slope.low(), slope.high());
        }
        if open != 0 && cell.second.is_some() {
            open = self.settle(index, local, &lines, open);
        }
        if open == 0 || (self.tree.nodes[index].children == 0 && !self.grow(index, local, open)) {
            return;
        }
        let node = &mut self.tree.nodes[index];
        node.used = self.tree.clock;
        let (first, [low, inner, high]) = (node.children as usize, AT[usize::from(node.axis)]);
        let (cut, shift) = (if node.sharp_cut { open & inner } else { 0 }, if node.axis == 0 { 3 } else { 1 });
        let strata = [open & !high | cut << shift, open & !low | cut >> shift];
        let measure = |child: usize| {
            let cell = &self.tree.nodes[child].cell;
            let local = cell.frame.local_point(self.point);
            (((cell.points.mid - local).abs() - cell.points.radius).max(DVec3::ZERO).length_squared(), local)
        };
        let children = [measure(first), measure(first + 1)];
        let nearer = usize::from(children[1].0 < children[0].0);
        // The origin of a cell's frame is a point of the spline.
        self.tighten(children[nearer].1.length());
        for k in [nearer, 1 - nearer] {
            if children[k].0 <= self.limit * self.limit && strata[k] != 0 {
                self.visit(first + k, children[k].1, strata[k]);
            }
        }
    }

    /// Closes what the enclosure of the Hessian decides in a part of one patch, and gives the rest.
    #[inline(always)]
    fn settle(&mut self, index: usize, local: DVec3, lines: &Vectors, mut open: Strata) -> Strata {
        let node = &self.tree.nodes[index];
        let Some(second) = &node.cell.second else { return open };
        let (hessian @ [uu, uv, vv], gradient) = (second.hessian(lines), second.middle_gradient(local));
        let noise = self.round_off * (lines.most() + node.cell.points.radius).element_sum();
        let rows = [[uu, uv], [uv, vv]];
        for (bit, places) in each(open) {
            for (axis, row) in rows.iter().enumerate() {
                // From the middle, by the mean value theorem.
                let mut slope = Interval { mid: gradient[axis], radius: noise };
                for (entry, place) in row.iter().zip(places) {
                    let inside = Interval { mid: 0.0, radius: 0.5 * entry.most() };
                    slope = slope + if place == 1 { inside } else { *entry * (0.5 * place as f64 - 0.5) };
                }
                let bends_down = places[axis] == 1 && row[axis].high() < 0.0;
                if bends_down || allowed_by(axis, slope.low(), slope.high()) & bit == 0 {
                    open &= !bit;
                }
            }
        }
        if open & INSIDE != 0 && has_no_inner_minimum(gradient, hessian, noise) {
            open &= !INSIDE;
        }
        if open == 0 {
            return 0;
        }
        let (range, spans, model) = (node.cell.range, node.spans[0], second.middle_hessian(local));
        let convex = [uu.low() > 0.0, vv.low() > 0.0];
        if open & INSIDE != 0 && convex[0] && convex[1] && uu.low() * vv.low() > uv.most() * uv.most() {
            self.newton(spans, range, [1, 1], gradient, model);
            return 0;
        }
        for (bit, places) in each(open & !INSIDE) {
            if (0..2).all(|axis| places[axis] != 1 || convex[axis]) && open & bit != 0 {
                self.newton(spans, range, places, gradient, model);
                open &= !bit;
            }
        }
        open
    }

    /// Solves a stratum on which the distance is convex, starting from the model in the middle of the cell.
    fn newton(&mut self, spans: [usize; 2], range: [DVec2; 2], places: [usize; 2], slope: DVec2, model: [f64; 3]) {
        let offset = DVec2::from(places.map(|place| 0.5 * place as f64 - 0.5));
        let room = 0.5 - offset.abs();
        let slope = slope + DVec2::new(model[1] * offset.y, model[1] * offset.x);
        let step = bounded_step(slope, model, DVec2::splat(f64::MIN_POSITIVE), [-room, room]);
        let (start, range) = (range[0] + (0.5 + step) * (range[1] - range[0]), stratum_range(range, places));
        self.offer(spans, self.grid.descend(spans, range, start, self.point), range, None);
    }

    /// Makes the children of an open node, unless it can or must be decided without them.
    #[inline(never)]
    fn grow(&mut self, index: usize, local: DVec3, open: Strata) -> bool {
        let (grid, node) = (self.grid, &self.tree.nodes[index]);
        if let Some(second) = &node.cell.second {
            let (spans, range) = (node.spans[0], node.cell.range);
            let (gradient, [uu, _, vv]) = (second.middle_gradient(local), second.middle_hessian(local));
            let level = |k: usize| {
                gradient[k].abs().max([uu, vv][k].abs()) <= NEARLY_LEVEL * second.tangents[k].length_squared()
            };
            let last = node.depth >= MAX_CELL_DEPTH[grid.dimension() - 1]
                || self.tree.is_full()
                || (0..grid.dimension()).any(level);
            // A node that queries keep reaching repays its children.
            let first_visit = !std::mem::replace(&mut self.tree.nodes[index].hull_tried, true);
            if (last || first_visit) && self.hull_is_beyond(spans, range) {
                return false;
            }
            if last {
                self.read_signs(spans, range, open);
                return false;
            }
        }
        self.tree.split(grid, index);
        true
    }

    /// Whether GJK shows the control hull to be beyond the limit. The first hull also gives the first guess: descent
    /// starts where the control point that is nearest to the hull's nearest point has most weight (Montanari 4.7).
    fn hull_is_beyond(&mut self, spans: [usize; 2], [low, high]: [DVec2; 2]) -> bool {
        if self.limit == f64::INFINITY && self.all.is_some() {
            return false;
        }
        let part = self.grid.part(spans, [low, high], self.point);
        let points: Vec<_> = part.hull().collect();
        let (Ok(hull), Ok(origin)) = (Vertices::new(&points), Vertices::new(&[DVec3::ZERO])) else { return false };
        let nearest = feeler_convex::distance(&hull, Pose::IDENTITY, &origin, Pose::IDENTITY);
        if self.all.is_none() && self.nearest.is_none() {
            let gap = |&k: &usize| points[k].distance_squared(nearest.point_a);
            let best = (0..points.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default();
            let [rows, columns] = part.orders();
            let share = DVec2::new((best / columns) as f64, (best % columns) as f64)
                / DVec2::new(rows as f64 - 1.0, columns as f64 - 1.0).max(DVec2::ONE);
            let range = stratum_range([low, high], [1, self.grid.dimension() - 1]);
            let guess = self.grid.descend(spans, range, low + share * (high - low), self.point);
            self.tighten(guess.point.distance(self.point));
            self.nearest = Some((guess.point.distance(self.point) + 2.0 * self.round_off, guess));
        }
        nearest.lower_bound > self.limit + self.round_off
    }

    fn read_signs(&mut self, spans: [usize; 2], range: [DVec2; 2], open: Strata) {
        let grid = self.grid;
        let part = grid.part(spans, range, self.point);
        let sharp = [0, 1].map(|k| range.map(|end| grid.kind_at(k, spans[k], end[k]) != Break::Smooth));
        for (_, places) in each(open) {
            let mut patch = part.clone();
            for axis in (0..2).filter(|&axis| places[axis] != 1) {
                patch = patch.line(axis, 0.5 * places[axis] as f64);
            }
            let solve = |max_open: usize| -> Vec<_> {
                let found = isolate(&patch, sharp, self.round_off, max_open).into_iter();
                found.map(|isolated| self.land(spans, stratum_range(range, places), isolated)).collect()
            };
            let mut landings = solve(MAX_OPEN[0]);
            if !self.thin_level_valley(&mut landings) {
                landings = solve(MAX_OPEN[1]);
            }
            for (landing, isolated) in landings {
                self.offer(spans, landing, isolated.range, Some(isolated));
            }
        }
    }

    /// Descends in a box of the unit square, which stands for `low` to `high`. Gives the box in those parameters.
    fn land(&self, spans: [usize; 2], [low, high]: [DVec2; 2], mut isolated: Isolated) -> (Landing, Isolated) {
        let place = |share: DVec2| DVec2::select(share.cmpeq(DVec2::ONE), high, (low + share * (high - low)).min(high));
        isolated.range = isolated.range.map(place);
        let (mut room, middle) = (isolated.range, isolated.range[0].midpoint(isolated.range[1]));
        for axis in 0..2 {
            isolated.constant[axis] &= low[axis] < high[axis];
            if isolated.constant[axis] {
                (room[0][axis], room[1][axis]) = (middle[axis], middle[axis]);
            }
        }
        (self.grid.descend(spans, room, middle, self.point), isolated)
    }

    /// Whether the landings leave nothing open: they have no valley, or its floor is level. Then the two ends of the
    /// floor are left to stand for it.
    fn thin_level_valley(&self, landings: &mut Vec<(Landing, Isolated)>) -> bool {
        let in_valley = |(_, isolated): &(Landing, Isolated)| isolated.finding == Finding::Valley;
        let Some(mut range) = landings.iter().find(|one| in_valley(one)).map(|one| one.1.range) else { return true };
        let distance = |one: &(Landing, Isolated)| one.0.point.distance(self.point);
        let lowest = landings.iter().filter(|one| in_valley(one)).map(distance).fold(f64::MAX, f64::min);
        let (mut floor, mut count) = (Vec::new(), 0);
        for one in landings.iter().filter(|one| in_valley(one)) {
            (range, count) = ([range[0].min(one.1.range[0]), range[1].max(one.1.range[1])], count + 1);
            floor.extend((distance(one) <= lowest + self.round_off && one.0.pressing == [false; 2]).then_some(*one));
        }
        let [first, .., last] = floor[..] else { return false };
        landings.retain(|one| !in_valley(one));
        landings.extend([first, last].map(|(landing, isolated)| (landing, Isolated { range, ..isolated })));
        3 * floor.len() >= count
    }

    /// Takes the lowest point of a box.
    fn offer(&mut self, spans: [usize; 2], landing: Landing, range: [DVec2; 2], isolated: Option<Isolated>) {
        let distance = landing.point.distance(self.point);
        if distance > self.limit {
            return;
        }
        let constant = isolated.map_or([false; 2], |isolated| isolated.constant);
        let sharp = |k: usize| self.grid.kind_at(k, spans[k], landing.uv[k]) != Break::Smooth;
        let falls_on = (0..2).any(|k| landing.pressing[k] && !constant[k] && !sharp(k));
        let finding = isolated.map_or(Finding::Unique, |isolated| isolated.finding);
        self.converged &= landing.stop == Stop::Converged || finding != Finding::Unique;
        if let Some(all) = &mut self.all {
            let inner = |k: usize| range[0][k] < landing.uv[k] && landing.uv[k] < range[1][k];
            let proved = finding == Finding::Unique && constant == [false; 2] && (0..self.grid.dimension()).all(inner);
            let vague = finding != Finding::Unique || constant != [false; 2];
            let Landing { uv, point, .. } = landing;
            all.extend((!falls_on).then_some(Candidate { uv, point, distance, range, proved, vague, constant }));
            return;
        }
        let rank = distance + if falls_on { 2.0 * self.round_off } else { 0.0 };
        if self.nearest.is_none_or(|(best, _)| rank < best) {
            self.nearest = Some((rank, landing));
            self.tighten(distance);
        }
    }
}

/// Whether the gradient keeps its sign along a row of the inverse Hessian (Krawczyk's test), or the Hessian is that of
/// a saddle throughout.
#[inline(always)]
fn has_no_inner_minimum(gradient: DVec2, [uu, uv, vv]: [Interval; 3], noise: f64) -> bool {
    let signed = |a: f64, b: f64| {
        let change = 0.5 * ((uu * a + uv * b).most() + (uv * a + vv * b).most());
        (a * gradient.x + b * gradient.y).abs() > change + noise * (a.abs() + b.abs())
    };
    let twist = uv.least().max(0.0);
    signed(vv.mid, -uv.mid) || signed(-uv.mid, uu.mid) || twist * twist > uu.high().max(0.0) * vv.high().max(0.0)
}
