//! The faces that may yet be the nearest. Usually they are few, and one pass without a branch beats a heap.

use crate::thresholds::MAX_RECENT;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

/// Heights are kept as integers of the same order.
#[derive(Default)]
pub(super) struct Queue {
    recent: Vec<(i64, u32)>,
    older: BinaryHeap<Reverse<(i64, u32)>>,
}

#[inline(always)]
fn ordered(height: f64) -> i64 {
    let bits = height.to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

impl Queue {
    pub fn clear(&mut self) {
        self.recent.clear();
        self.older.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, height: f64, face: u32) {
        self.recent.push((ordered(height), face));
    }

    /// The lowest live face, which stays in the queue. Faces above `limit` are dropped.
    #[inline(always)]
    pub fn lowest(&mut self, limit: f64, live: impl Fn(u32) -> bool) -> Option<u32> {
        let limit = ordered(limit);
        let (mut kept, mut low, mut found) = (0, i64::MAX, 0);
        let recent = &mut self.recent[..];
        for k in 0..recent.len() {
            let (height, face) = recent[k];
            let keep = live(face) & (height <= limit);
            recent[kept] = (height, face);
            kept += usize::from(keep);
            let height = select_unpredictable(keep, height, i64::MAX);
            (low, found) = (low.min(height), select_unpredictable(height < low, face, found));
        }
        self.recent.truncate(kept);
        if kept > MAX_RECENT {
            self.older.extend(self.recent.drain(..).map(Reverse));
        }
        while let Some(&Reverse((height, face))) = self.older.peek() {
            if live(face) {
                return Some(if height < low { face } else { found });
            }
            self.older.pop();
        }
        (kept > 0).then_some(found)
    }
}
