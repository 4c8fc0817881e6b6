//! From raw minima to contacts: each is kept once, and each line or area of them is spanned by a few points.

use super::Placed;
use super::span::Span;
use crate::thresholds::merging::{ABSORBED_ANGLES, ABSORBED_ARCS, SAME_NORMAL, TIED_GAPS};
use crate::{ContactKind, Query};
use feeler_geom::DVec3;
use std::cmp::Ordering;

/// A unit direction that no model is likely to be flat across.
const SWEEP: DVec3 = DVec3::new(0.48, 0.6, 0.64);

#[derive(Default)]
pub(super) struct Merging {
    order: Vec<u32>,
    dropped: Vec<bool>,
    span: Span,
}

/// Nearest first, and then by what no thread can reorder.
fn by_gap(a: &Placed, b: &Placed) -> Ordering {
    let key = |placed: &Placed| {
        let minimum = &placed.minimum;
        (placed.parts, minimum.leaves, minimum.sample, minimum.points[0].to_array().map(f64::to_bits))
    };
    a.minimum.gap.total_cmp(&b.minimum.gap).then_with(|| key(a).cmp(&key(b)))
}

impl Merging {
    pub fn reserve(&mut self, minima: usize) {
        self.order.reserve(minima);
        self.dropped.reserve(minima);
        self.span.reserve(minima);
    }

    /// The indices of the minima to report, nearest first.
    pub fn run(&mut self, minima: &mut [Placed], query: &Query) -> &[u32] {
        self.order.clear();
        self.order.extend(0..minima.len() as u32);
        if minima.len() > 1 {
            self.dropped.clear();
            self.dropped.resize(minima.len(), false);
            self.merge(minima);
            self.order.retain(|&index| !self.dropped[index as usize]);
            if query.angle > 0.0 {
                self.absorb(minima, query.angle);
                self.order.retain(|&index| !self.dropped[index as usize]);
            }
            if minima.iter().any(|placed| placed.minimum.region.is_some()) {
                self.thin(minima, query.conformal_points);
                self.order.retain(|&index| !self.dropped[index as usize]);
            }
            self.order.sort_unstable_by(|&a, &b| by_gap(&minima[a as usize], &minima[b as usize]));
        }
        &self.order
    }

    /// Drops duplicates. This is the one place where that is done, for every engine.
    fn merge(&mut self, minima: &mut [Placed]) {
        // Sorted along one direction, each minimum need only be compared with those that its slop reaches.
        let start = |placed: &Placed| placed.minimum.points[0].dot(SWEEP) - placed.minimum.slop;
        self.order.sort_unstable_by(|&a, &b| {
            let (a, b) = (&minima[a as usize], &minima[b as usize]);
            start(a).total_cmp(&start(b)).then_with(|| by_gap(a, b))
        });
        for (position, &first) in self.order.iter().enumerate() {
            let first = first as usize;
            let end = start(&minima[first]) + 2.0 * minima[first].minimum.slop;
            for second in self.order[position + 1..].iter().map(|&second| second as usize) {
                if self.dropped[first] || start(&minima[second]) > end {
                    break;
                }
                let (a, b) = (&minima[first].minimum, &minima[second].minimum);
                let near = |k: usize| a.points[k].distance(b.points[k]) <= a.slop + b.slop;
                if self.dropped[second] || !(near(0) && near(1) && a.normal.dot(b.normal) > SAME_NORMAL) {
                    continue;
                }

                // A true minimum outranks a quasi one. Gaps that differ by round-off alone must not pick the features,
                // or ids would flicker: there the smoother pair wins.
                let rank = |placed: &Placed| {
                    (
                        placed.minimum.kind == ContactKind::Quasi,
                        std::cmp::Reverse(placed.minimum.sites.map(|site| site.kind as u8).iter().sum::<u8>()),
                        placed.parts,
                        placed.minimum.leaves,
                    )
                };
                let tied = (a.gap - b.gap).abs() <= TIED_GAPS * a.points[0].length().max(a.gap.abs());
                let first_wins = if tied { rank(&minima[first]) <= rank(&minima[second]) } else { a.gap < b.gap };
                let (kept, lost) = if first_wins { (first, second) } else { (second, first) };

                // What the lost one knew of its region lives on.
                let other = minima[lost].minimum;
                let kept = &mut minima[kept].minimum;
                kept.region = kept.region.or(other.region);
                if other.kind == ContactKind::Conformal {
                    kept.kind = other.kind;
                }
                self.dropped[lost] = true;
            }
        }
    }

    /// Where a fillet or a ball's end has the true minimum, the tangent edge beside it has a quasi one. They are one contact.
    fn absorb(&mut self, minima: &mut [Placed], angle: f64) {
        for &rolling in &self.order {
            let Placed { minimum: true_one, parts } = minima[rolling as usize];
            let sharpest = true_one.curvatures.iter().map(|curvature| curvature.across).fold(0.0, f64::max);
            if true_one.kind != ContactKind::Isolated || !sharpest.is_normal() {
                continue;
            }
            for &index in &self.order {
                let Placed { minimum: other, parts: other_parts } = minima[index as usize];
                let near = |k: usize| other.points[k].distance(true_one.points[k]) <= ABSORBED_ARCS * angle / sharpest;
                let alike = other.normal.distance(true_one.normal) <= ABSORBED_ANGLES * angle;
                if other.kind == ContactKind::Quasi && other_parts == parts && near(0) && near(1) && alike {
                    self.dropped[index as usize] = true;
                    let region = &mut minima[rolling as usize].minimum.region;
                    *region = other.region.or(*region);
                }
            }
        }
    }

    /// Keeps a few points of each region.
    fn thin(&mut self, minima: &[Placed], points: usize) {
        let region = |index: u32| (minima[index as usize].minimum.region, minima[index as usize].parts);
        self.order.sort_unstable_by(|&a, &b| {
            region(a).cmp(&region(b)).then_with(|| by_gap(&minima[a as usize], &minima[b as usize]))
        });
        let regions = self.order.chunk_by(|&a, &b| region(a) == region(b));
        for members in regions.filter(|run| run.len() > 2 && region(run[0]).0.is_some()) {
            members.iter().for_each(|&index| self.dropped[index as usize] = true);
            for &slot in self.span.choose(minima, members, points) {
                self.dropped[members[slot] as usize] = false;
            }
        }
    }
}
