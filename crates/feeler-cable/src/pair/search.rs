//! Both hierarchies down to pairs of spans, and on from there by halving, until the parts are culled or flat.

use super::collect::Collector;
use super::cones::{dot_range, hull_gap, is_beyond_focus, polyhedral_cones_exclude, round_cones_exclude};
use crate::cubic::Cubic;
use crate::hierarchy::{Item, halves, is_leaf, range_of};
use feeler_bvh::box_gap;
use feeler_contact::backend::{Geometry, Known};
use feeler_geom::{Aabb, Frame, Obb};
use feeler_lmd::pieces::{Solutions, Task, solve};

/// A slope beyond any that is taken for level, even between samples of a line of contact.
const LEVEL: f64 = 2e-3;

/// A part of a span, or a joint, in A's frame.
#[derive(Clone, Copy)]
struct Part {
    cubic: Cubic,
    item: Item,
    /// The square of its chord if it is not flat yet, else negative.
    roughness: f64,
}

impl Part {
    #[inline(always)]
    fn of_span(cubic: Cubic, span: usize, code: u32) -> Self {
        let roughness = if is_leaf(&cubic, code) { -1.0 } else { cubic.chord().length_squared() };
        Self { cubic, item: Item::Part(span, code), roughness }
    }
}

pub(super) struct Search<'a> {
    pub found: Collector<'a>,
    /// If any are given, only their spans and the ones beside those are searched.
    pub near: Option<&'a [Known]>,
    /// The two spans that are being searched, in A's frame.
    pub spans: [Cubic; 2],
}

/// The span that answers for a leaf.
fn span_of(item: Item, count: usize) -> usize {
    let (Item::Run(index) | Item::Whole(index) | Item::Part(index, _) | Item::Joint(index)) = item;
    index.min(count - 1)
}

impl Search<'_> {
    pub fn run(&mut self) {
        let runs = self.found.cables.map(|cable| [0, cable.span_count()]);
        self.runs(runs, 0.0);
    }

    fn are_neighbours(&self, a: usize, b: usize) -> bool {
        let cable = self.found.cables[0];
        self.found.itself && (a.abs_diff(b) <= 1 || (cable.is_closed() && a.abs_diff(b) + 1 == cable.span_count()))
    }

    fn is_near_known(&self, runs: [[usize; 2]; 2]) -> bool {
        let beside = |known: &Known, k: usize, leaf: usize| {
            let count = self.found.cables[k].span_count();
            let span = span_of(Item::from_id(known.leaves[leaf]), count);
            [span + count - 1, span, span + 1].iter().any(|near| (runs[k][0]..runs[k][1]).contains(&(near % count)))
        };
        let both = |known: &Known, first: usize| beside(known, 0, first) && beside(known, 1, 1 - first);
        self.near.is_none_or(|all| all.iter().any(|known| both(known, 0) || (self.found.itself && both(known, 1))))
    }

    #[inline]
    fn gap(&mut self, runs: [[usize; 2]; 2]) -> f64 {
        self.found.findings.work.tests += 1;
        let [a, b] = [0, 1].map(|k| self.found.cables[k].hierarchy.aabb(runs[k]));
        if self.found.itself {
            return a.distance(b);
        }
        box_gap(&Obb::from_local(&Frame::IDENTITY, a), &Obb::from_local(&Frame::IDENTITY, b), &self.found.b_in_a)
    }

    /// Whether every point of run `k` gets nearer to all of the other by moving the same way along its cable.
    ///
    /// Without this, a cable whose spans are shorter than the reach would have each tried against all within it.
    fn slopes_one_way(&self, runs: [[usize; 2]; 2], k: usize) -> bool {
        let Collector { cables, itself, b_in_a, tolerances, tolerance, .. } = self.found;
        let (own, other) = (cables[k].hierarchy.aabb(runs[k]), cables[1 - k].hierarchy.aabb(runs[1 - k]));
        let other = match (itself, k) {
            (true, _) => *other,
            (_, 0) => Obb::from_local(&Frame::IDENTITY, other).placed(&b_in_a).seen_from(&Frame::IDENTITY),
            _ => Obb::from_local(&Frame::IDENTITY, other).seen_from(&b_in_a),
        };
        let lines = Aabb::from_points([other.min - own.max, other.max - own.min]);
        let tangents = cables[k].hierarchy.tangents(runs[k]);

        // What is forgiven at a corner counts too, and an end can only be left one way.
        let [line, tangent] = [&lines, tangents].map(|all| all.max.max(-all.min).length());
        let margin =
            tangent * (line * (4.0 * tolerances.flat_slope + tolerances.quasi_slope + LEVEL) + 4.0 * tolerance);
        let ([least, most], closed) = (dot_range(tangents, &lines), cables[k].is_closed());
        (least > margin && (closed || runs[k][1] < cables[k].span_count()))
            || (most < -margin && (closed || runs[k][0] > 0))
    }

    fn runs(&mut self, runs: [[usize; 2]; 2], far: f64) {
        let counts = runs.map(|[first, end]| end - first);
        if !self.found.is_open(far) || !self.is_near_known(runs) {
            return;
        }
        if self.found.itself && runs[0] == runs[1] {
            if counts[0] > 2 {
                let [first, second] = halves(runs[0]);
                [[first, first], [second, second], [first, second]].into_iter().for_each(|pair| self.runs(pair, 0.0));
            }
            return;
        }
        if counts == [1, 1] {
            return self.spans(runs.map(|run| run[0]));
        }
        if self.found.request.culling.cones && far > 0.0 && (0..2).any(|k| self.slopes_one_way(runs, k)) {
            return;
        }
        let size = |k: usize| match counts[k] {
            1 => -1.0,
            _ => self.found.cables[k].hierarchy.aabb(runs[k]).size().length_squared(),
        };
        let side = usize::from(size(1) > size(0));
        let pairs = halves(runs[side]).map(|half| if side == 0 { [half, runs[1]] } else { [runs[0], half] });
        let gaps = pairs.map(|pair| self.gap(pair));
        let nearer = usize::from(gaps[1] < gaps[0]);
        self.runs(pairs[nearer], gaps[nearer]);
        self.runs(pairs[1 - nearer], gaps[1 - nearer]);
    }

    fn spans(&mut self, spans: [usize; 2]) {
        if self.are_neighbours(spans[0], spans[1]) {
            return;
        }
        let cables = self.found.cables;
        let wholes = [cables[0].span(spans[0]), Cubic(cables[1].span(spans[1]).0.map(|p| self.found.b_in_a.point(p)))];
        self.spans = wholes;
        let [first, second] = [0, 1].map(|k| {
            let joints = cables[k].hierarchy.corners_of(spans[k]).map(move |joint| {
                let cubic = Cubic([wholes[k].0[3 * (joint - spans[k])]; 4]);
                Part { cubic, item: Item::Joint(joint), roughness: -1.0 }
            });
            joints.chain([Part::of_span(wholes[k], spans[k], 1)])
        });
        for (a, b) in first.flat_map(|a| second.clone().map(move |b| (a, b))) {
            // A corner also belongs to the span before it.
            let [i, j] = [(0, a), (1, b)].map(|(k, part)| match part.item {
                Item::Joint(0) if cables[k].is_closed() => cables[k].span_count() - 1,
                Item::Joint(joint) => joint.saturating_sub(1),
                _ => spans[k],
            });
            if ![(i, j), (i, spans[1]), (spans[0], j)].iter().any(|&(i, j)| self.are_neighbours(i, j)) {
                self.parts([&a, &b]);
            }
        }
    }

    fn parts(&mut self, [a, b]: [&Part; 2]) {
        self.found.findings.work.tests += 1;
        let (culling, apart) = (self.found.request.culling, b.cubic.0[0] - a.cubic.0[0]);
        let longest = apart.abs().element_sum() + (a.cubic.chord().abs() + b.cubic.chord().abs()).element_sum();
        let slack = 4.0 * self.found.tolerances.flat_slope * longest + self.found.tolerance;
        let excludes = |own: &Part, other: &Part| match own.item {
            Item::Part(..) if culling.pyramids => polyhedral_cones_exclude(&own.cubic, &other.cubic, slack),
            Item::Part(..) if culling.cones => round_cones_exclude(&own.cubic, &other.cubic, slack),
            _ => false,
        };
        if excludes(a, b) || excludes(b, a) {
            return;
        }
        let far = hull_gap(&a.cubic, &b.cubic);
        if !self.found.is_open(far) {
            return;
        }
        if culling.masks && (is_beyond_focus(&a.cubic, &b.cubic) || is_beyond_focus(&b.cubic, &a.cubic)) {
            return;
        }
        let side = usize::from(b.roughness > a.roughness);
        match [a, b][side] {
            &Part { cubic, item: Item::Part(span, code), roughness } if roughness >= 0.0 => {
                for (half, code) in cubic.halves().into_iter().zip(2 * code..) {
                    let half = Part::of_span(half, span, code);
                    self.parts(if side == 0 { [&half, b] } else { [a, &half] });
                }
            }
            _ => self.solve([a, b], far),
        }
    }

    fn solve(&mut self, parts: [&Part; 2], far: f64) {
        let [a, b] = [0, 1].map(|k| match parts[k].item {
            Item::Part(_, code) => Geometry::Span(parts[k].cubic.as_span(&self.spans[k], range_of(code))),
            _ => Geometry::Point(parts[k].cubic.0[0]),
        });
        let found = &mut self.found;
        let (tolerance, reach) = (found.tolerance, found.threshold());
        let task = Task {
            minima: true,
            crossings: false,
            gaps: [-tolerance, reach],
            tolerance,
            flat_slope: found.tolerances.flat_slope,
            quasi_slope: found.tolerances.quasi_slope,
            samples: found.request.samples,
            reach: found.tolerances.size,
        };
        found.leaves = parts.map(|part| part.item.id());
        let mut solutions = Solutions::default();
        let outcome = solve(&a, &b, &[Frame::IDENTITY; 2], &task, &mut solutions);
        solutions.criticals.iter().for_each(|critical| found.critical(critical));
        found.findings.work.solves += 1;
        found.findings.work.evaluations += u64::from(outcome.evaluations);
        if !outcome.complete {
            found.give_up(far);
        }
    }
}
