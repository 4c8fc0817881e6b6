//! One pair of spans, halved until the parts are culled or flat enough for a solver.

use super::cones::{hull_gap, is_beyond_focus, polyhedral_cones_exclude, round_cones_exclude};
use super::setting::Setting;
use crate::cubic::Cubic;
use crate::hierarchy::{Item, is_leaf, range_of};
use crate::thresholds::FORGIVEN;
use feeler_bvh::{Hierarchy, PairStep, Side, Visitor, descend_pair};
use feeler_contact::backend::{Collector, Geometry, Pieces};
use feeler_geom::Frame;

/// A part of a span, or a joint, in A's frame.
#[derive(Clone, Copy)]
struct Part {
    cubic: Cubic,
    item: Item,
    /// The square of its chord, if it is not flat yet.
    roughness: Option<f64>,
}

impl Part {
    #[inline(always)]
    fn of_span(cubic: Cubic, span: usize, code: u32) -> Self {
        let roughness = (!is_leaf(&cubic, code)).then(|| cubic.chord().length_squared());
        Self { cubic, item: Item::Part(span, code), roughness }
    }
}

/// The tree of the halves of any part, which is made on the way down.
struct Halving;

impl Hierarchy for Halving {
    type Node = Part;

    #[inline(always)]
    fn children(&self, part: Part) -> impl IntoIterator<Item = Part> {
        let (Item::Part(span, code), Some(_)) = (part.item, part.roughness) else {
            unreachable!("only a rough part is opened")
        };
        let [first, second] = part.cubic.halves();
        [Part::of_span(first, span, 2 * code), Part::of_span(second, span, 2 * code + 1)]
    }
}

/// Searches two spans, with the corners that they answer for.
pub(super) fn search(setting: &Setting<'_>, spans: [usize; 2], found: &mut Collector) {
    let cables = setting.cables;
    let are_neighbours = |[a, b]: [usize; 2]| {
        setting.itself && (a.abs_diff(b) <= 1 || (cables[0].is_closed() && a.abs_diff(b) + 1 == cables[0].span_count()))
    };
    if are_neighbours(spans) {
        return;
    }

    let wholes = [cables[0].span(spans[0]), Cubic(cables[1].span(spans[1]).0.map(|point| setting.b_in_a.point(point)))];
    let [first, second] = [0, 1].map(|k| {
        let joints = cables[k].hierarchy.corners_of(spans[k]).map(move |joint| {
            let cubic = Cubic([wholes[k].0[3 * (joint - spans[k])]; 4]);
            Part { cubic, item: Item::Joint(joint), roughness: None }
        });
        joints.chain([Part::of_span(wholes[k], spans[k], 1)])
    });

    let mut search = PartSearch { setting, wholes, found };
    for parts in first.flat_map(|a| second.clone().map(move |b| [a, b])) {
        // A corner also belongs to the span before it.
        let [i, j] = [0, 1].map(|k| match parts[k].item {
            Item::Joint(0) if cables[k].is_closed() => cables[k].span_count() - 1,
            Item::Joint(joint) => joint.saturating_sub(1),
            _ => spans[k],
        });
        if ![[i, j], [i, spans[1]], [spans[0], j]].into_iter().any(are_neighbours)
            && search.lower_bound(parts).is_some()
        {
            descend_pair([&Halving; 2], parts, &mut search);
        }
    }
}

struct PartSearch<'a> {
    setting: &'a Setting<'a>,
    /// The two spans, in A's frame.
    wholes: [Cubic; 2],
    found: &'a mut Collector,
}

impl Visitor<[Part; 2], PairStep> for PartSearch<'_> {
    #[inline]
    fn lower_bound(&mut self, [a, b]: [Part; 2]) -> Option<f64> {
        let (setup, culling) = (&self.setting.setup, self.setting.setup.request.culling);
        self.found.work.tests += 1;

        // At a minimum, the line between the points is square to both tangents.
        let longest =
            ((b.cubic.0[0] - a.cubic.0[0]).abs() + a.cubic.chord().abs() + b.cubic.chord().abs()).element_sum();
        let slack = FORGIVEN * setup.tolerances.flat_slope * longest + self.setting.tolerance;
        let excludes = |own: &Part, other: &Part| match own.item {
            Item::Part(..) if culling.pyramids => polyhedral_cones_exclude(&own.cubic, &other.cubic, slack),
            Item::Part(..) if culling.cones => round_cones_exclude(&own.cubic, &other.cubic, slack),
            _ => false,
        };
        if excludes(&a, &b) || excludes(&b, &a) {
            return None;
        }

        // It is also within reach, and short of both centres of curvature.
        let gap = hull_gap(&a.cubic, &b.cubic);
        let is_saddle =
            || culling.masks && (is_beyond_focus(&a.cubic, &b.cubic) || is_beyond_focus(&b.cubic, &a.cubic));
        (self.setting.is_open(self.found, gap) && !is_saddle()).then_some(gap)
    }

    #[inline]
    fn visit(&mut self, parts: [Part; 2], lower_bound: f64) -> PairStep {
        if self.setting.is_open(self.found, lower_bound) {
            match Side::larger([parts[0].roughness, parts[1].roughness]) {
                Some(side) => return PairStep::Open(side),
                None => self.solve(&parts, lower_bound),
            }
        }
        PairStep::Skip
    }
}

impl PartSearch<'_> {
    fn solve(&mut self, parts: &[Part; 2], lower_bound: f64) {
        let Setting { ref setup, tolerance, reach, .. } = *self.setting;
        let [a, b] = [0, 1].map(|k| match parts[k].item {
            Item::Part(_, code) => Geometry::Span(parts[k].cubic.as_span(&self.wholes[k], range_of(code))),
            _ => Geometry::Point(parts[k].cubic.0[0]),
        });

        // Against itself there may be no nearest pair yet to bound the gaps.
        let mut task = self.found.task(setup, tolerance, setup.tolerances.size);
        task.gaps = [-tolerance, task.gaps[1].min(reach + tolerance)];

        let leaves = [parts[0].item.id(), parts[1].item.id()];
        let pieces = Pieces { leaves, geometries: [&a, &b], sheets: [false; 2], lower_bound };
        let _ = self.found.solve_pieces(setup, &pieces, &[Frame::IDENTITY; 2], &task);
    }
}
