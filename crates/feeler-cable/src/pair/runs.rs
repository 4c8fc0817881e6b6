//! Both hierarchies of runs, down to pairs of spans.

use super::cones::dot_range;
use super::parts;
use super::setting::Setting;
use crate::hierarchy::{Hierarchy, Item, halves};
use crate::thresholds::{FORGIVEN, STEEPEST_LEVEL};
use feeler_bvh::{PairStep, Side, Visitor, box_gap, descend_pair};
use feeler_contact::backend::{Collector, Known};
use feeler_geom::{Aabb, Frame, Obb};

/// The first span of a run, and the one after its last.
type Run = [usize; 2];

impl feeler_bvh::Hierarchy for Hierarchy {
    type Node = Run;

    #[inline]
    fn children(&self, run: Run) -> impl IntoIterator<Item = Run> {
        halves(run).into_iter().take(if run[1] - run[0] > 1 { 2 } else { 0 })
    }
}

/// If any minima are `known`, only their spans and the ones beside those are searched.
pub(super) fn search(setting: &Setting<'_>, known: Option<&[Known]>, found: &mut Collector) {
    let (trees, roots) =
        (setting.cables.map(|cable| &cable.hierarchy), setting.cables.map(|cable| [0, cable.span_count()]));
    descend_pair(trees, roots, &mut RunSearch { setting, known, found });
}

struct RunSearch<'a> {
    setting: &'a Setting<'a>,
    known: Option<&'a [Known]>,
    found: &'a mut Collector,
}

/// The span that answers for a leaf.
fn span_of(item: Item, count: usize) -> usize {
    let (Item::Run(index) | Item::Whole(index) | Item::Part(index, _) | Item::Joint(index)) = item;
    index.min(count - 1)
}

impl RunSearch<'_> {
    fn is_near_known(&self, runs: [Run; 2]) -> bool {
        let beside = |known: &Known, k: usize, leaf: usize| {
            let count = self.setting.cables[k].span_count();
            let span = span_of(Item::from_id(known.leaves[leaf]), count);
            [span + count - 1, span, span + 1].iter().any(|near| (runs[k][0]..runs[k][1]).contains(&(near % count)))
        };
        let both = |known: &Known, first: usize| beside(known, 0, first) && beside(known, 1, 1 - first);
        self.known.is_none_or(|all| all.iter().any(|known| both(known, 0) || (self.setting.itself && both(known, 1))))
    }

    /// Whether every point of run `k` gets nearer to all of the other by moving the same way along its cable.
    ///
    /// Without this, a cable whose spans are shorter than the reach would have each tried against all within it.
    fn slopes_one_way(&self, runs: [Run; 2], k: usize) -> bool {
        let Setting { cables, itself, ref b_in_a, ref setup, tolerance, .. } = *self.setting;

        // Bound the lines from this run to the other, in this one's frame.
        let (own, other) = (cables[k].hierarchy.aabb(runs[k]), cables[1 - k].hierarchy.aabb(runs[1 - k]));
        let other = match (itself, k) {
            (true, _) => *other,
            (_, 0) => Obb::from_local(&Frame::IDENTITY, other).placed(b_in_a).seen_from(&Frame::IDENTITY),
            _ => Obb::from_local(&Frame::IDENTITY, other).seen_from(b_in_a),
        };
        let lines = Aabb::from_points([other.min - own.max, other.max - own.min]);

        // What is forgiven at a corner counts too.
        let tangents = cables[k].hierarchy.tangents(runs[k]);
        let [line, tangent] = [&lines, tangents].map(|all| all.max.max(-all.min).length());
        let slope = FORGIVEN * setup.tolerances.flat_slope + setup.tolerances.quasi_slope + STEEPEST_LEVEL;
        let margin = tangent * (line * slope + FORGIVEN * tolerance);

        // An end can only be left one way.
        let ([least, most], closed) = (dot_range(tangents, &lines), cables[k].is_closed());
        (least > margin && (closed || runs[k][1] < cables[k].span_count()))
            || (most < -margin && (closed || runs[k][0] > 0))
    }
}

impl Visitor<[Run; 2], PairStep> for RunSearch<'_> {
    #[inline]
    fn lower_bound(&mut self, runs: [Run; 2]) -> Option<f64> {
        let Setting { cables, itself, b_in_a, .. } = self.setting;
        let [a, b] = [0, 1].map(|k| cables[k].hierarchy.aabb(runs[k]));
        self.found.work.tests += 1;
        let gap = match itself {
            true => a.distance(b),
            false => box_gap(&Obb::from_local(&Frame::IDENTITY, a), &Obb::from_local(&Frame::IDENTITY, b), b_in_a),
        };
        self.setting.is_open(self.found, gap).then_some(gap)
    }

    fn visit(&mut self, runs: [Run; 2], lower_bound: f64) -> PairStep {
        let (setting, counts) = (self.setting, runs.map(|[first, end]| end - first));
        if !setting.is_open(self.found, lower_bound) || !self.is_near_known(runs) {
            return PairStep::Skip;
        }

        // Two spans of one cable in a row are neighbours, and have no contact.
        if setting.itself && runs[0] == runs[1] {
            return if counts[0] > 2 { PairStep::OpenItself } else { PairStep::Skip };
        }

        let size =
            |k: usize| (counts[k] > 1).then(|| setting.cables[k].hierarchy.aabb(runs[k]).size().length_squared());
        let Some(side) = Side::larger([size(0), size(1)]) else {
            parts::search(setting, runs.map(|run| run[0]), self.found);
            return PairStep::Skip;
        };
        let is_culled =
            setting.setup.request.culling.cones && lower_bound > 0.0 && (0..2).any(|k| self.slopes_one_way(runs, k));
        if is_culled { PairStep::Skip } else { PairStep::Open(side) }
    }
}
