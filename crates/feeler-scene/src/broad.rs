//! The broad phase: an index of boxes that are larger than their bodies by a skin, and so seldom change.
//!
//! Boxes that have changed lately are in a small tree that is rebuilt at each change. When those rebuilds have cost as
//! much as one of everything, all boxes go back into the large tree. Neither tree ever wears.

use crate::diagnostics::bytes;
use crate::thresholds::broad::{BOX_ROUNDING, BOXES_PER_JOB};
use feeler_bvh::BoxTree;
use feeler_geom::Aabb;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

const SETTLED: u8 = 0;
const RECENT: u8 = 1;
const ABSENT: u8 = 2;

#[derive(Default)]
pub(crate) struct Broad {
    /// By slot.
    boxes: Vec<Aabb>,
    /// For each slot, the tree in which its entry counts.
    homes: Vec<u8>,
    pub trees: [BoxTree; 2],
    recent: Vec<u32>,
    /// How many boxes have gone into the small tree since the large one was built.
    debt: usize,
}

fn items(tree: &BoxTree) -> &[(Aabb, u32)] {
    tree.root().map_or(&[], |root| tree.items(root))
}

impl Broad {
    /// Whether the slot has a box that holds `bounds`.
    #[inline]
    pub fn holds(&self, slot: usize, bounds: &Aabb) -> bool {
        self.boxes.get(slot).is_some_and(|own| (own.min.cmple(bounds.min) & bounds.max.cmple(own.max)).all())
    }

    /// Gives a slot a new box, or none. The trees know of it after [`Self::commit`].
    pub fn set(&mut self, slot: u32, bounds: Option<Aabb>) {
        let at = slot as usize;
        if at >= self.boxes.len() {
            self.boxes.resize(at + 1, Aabb::EMPTY);
            self.homes.resize(at + 1, ABSENT);
        }
        if bounds.is_some() && self.homes[at] != RECENT {
            self.recent.push(slot);
        }
        (self.boxes[at], self.homes[at]) = bounds.map_or((Aabb::EMPTY, ABSENT), |bounds| (bounds, RECENT));
    }

    pub fn commit(&mut self) {
        self.recent.retain(|&slot| self.homes[slot as usize] == RECENT);
        self.debt += self.recent.len();
        let [settled, recent] = &mut self.trees;
        let entry = |slot: u32| (self.boxes[slot as usize], slot);
        if self.debt >= items(settled).len() {
            self.recent.drain(..).for_each(|slot| self.homes[slot as usize] = SETTLED);
            settled
                .rebuild((0..self.homes.len() as u32).filter(|&slot| self.homes[slot as usize] == SETTLED).map(entry));
            self.debt = 0;
        }
        recent.rebuild(self.recent.iter().copied().map(entry));
    }

    /// Whether a slot's entry in one of the trees is up to date.
    #[inline]
    pub fn counts(&self, tree: usize, slot: u32) -> bool {
        usize::from(self.homes[slot as usize]) == tree
    }

    /// Visits every other slot whose box meets that of `slot`.
    pub fn neighbors(&self, slot: u32, mut found: impl FnMut(u32)) {
        for (home, tree) in self.trees.iter().enumerate() {
            tree.meeting(&self.boxes[slot as usize], |other| {
                if other != slot && self.counts(home, other) {
                    found(other);
                }
            });
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.boxes)
            + bytes(&self.homes)
            + bytes(&self.recent)
            + self.trees.iter().map(BoxTree::memory).sum::<usize>()
    }
}

/// The broad phase alone: the pairs of boxes that are no farther apart than `reach` and that `keep` wants, the lower index
/// first, in order. It gives up, with `None`, as soon as there are more than `limit`.
pub fn near_pairs_up_to(
    boxes: &[Aabb],
    reach: f64,
    limit: usize,
    keep: impl Fn([usize; 2]) -> bool + Sync,
) -> Option<Vec<[usize; 2]>> {
    let mut tree = BoxTree::default();
    tree.rebuild(boxes.iter().copied().zip(0..));
    let count = AtomicUsize::new(0);
    let search = |mut pairs: Vec<[usize; 2]>, &(own, a): &(Aabb, u32)| {
        // Growing a box rounds, so the probe is a little large and the distance decides.
        let rounding = BOX_ROUNDING * (reach + own.min.abs().max(own.max.abs()).max_element());
        let before = pairs.len();
        tree.meeting(&own.grown(reach + rounding), |b| {
            if a < b && own.distance(&boxes[b as usize]) <= reach && keep([a as usize, b as usize]) {
                pairs.push([a as usize, b as usize]);
            }
        });

        // Threads would contend for the count, so it is only kept under a limit.
        let added = pairs.len() - before;
        (limit == usize::MAX || count.fetch_add(added, Ordering::Relaxed) + added <= limit).then_some(pairs)
    };
    let runs: Vec<_> =
        items(&tree).par_iter().with_min_len(BOXES_PER_JOB).try_fold(Vec::new, search).collect::<Option<_>>()?;
    let mut pairs = runs.concat();
    pairs.sort_unstable();
    Some(pairs)
}
