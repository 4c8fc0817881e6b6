//! Puts triangles in spatial order, and finds the packs that border on each other.

use super::{Item, Tree};
use crate::thresholds::HUB;
use crate::topology::Surface;
use glam::{Vec3A, Vec4};

#[derive(Clone, Copy)]
struct Entry {
    center: [f32; 3],
    triangle: u32,
}

impl Tree {
    /// Sorts the triangles of each subtree anew, and fits every bound.
    pub(super) fn rebuild(&mut self, surface: &Surface, subtrees: &[Item]) {
        for &item in subtrees {
            let slots = self.slots_of(item);
            let entry = |&triangle: &u32| {
                let [a, b, c] = surface.corners(triangle);
                Entry { center: self.local(0.5 * (a.min(b).min(c) + a.max(b).max(c))).to_array(), triangle }
            };
            let mut entries: Vec<Entry> = self.order[slots.clone()].iter().map(entry).collect();
            split(&mut entries);
            for (slot, entry) in slots.zip(entries) {
                self.order[slot] = entry.triangle;
                self.slots[entry.triangle as usize] = slot as u32;
            }
        }
        let last = self.order[self.slots.len() - 1];
        self.order[self.slots.len()..].fill(last);
        self.rewind(surface);
        for &item in subtrees {
            for level in 1..=item.level() {
                for index in self.items_below(item, level) {
                    self.levels[level].built_crowding[index] = self.crowding(Item::new(level, index));
                }
            }
        }
    }

    /// Follows a change in the order or the winding of the triangles.
    pub fn rewind(&mut self, surface: &Surface) {
        self.link_rings(surface);
        self.fit_all(surface);
    }

    fn link_rings(&mut self, surface: &Surface) {
        self.rings.clear();
        self.ring_starts.clear();
        self.unbounded.clear();
        let mut seen_by = vec![u32::MAX; surface.vertices.len()];
        // Where each pack was last listed in `rings`.
        let mut listed_at = vec![usize::MAX; self.packs.len()];
        for (pack, triangles) in self.order.chunks_exact(8).enumerate() {
            let start = self.rings.len();
            self.ring_starts.push(start as u32);
            let mut unbounded = false;
            for &vertex in triangles.iter().flat_map(|&triangle| &surface.triangles[triangle as usize]) {
                if std::mem::replace(&mut seen_by[vertex as usize], pack as u32) == pack as u32 {
                    continue;
                }
                let star = surface.star(vertex);
                if star.len() > HUB || surface.on_rim[vertex as usize] {
                    unbounded = true;
                    continue;
                }
                for corner in star {
                    let slot = self.slots[(corner / 3) as usize];
                    let at = &mut listed_at[(slot / 8) as usize];
                    if !(start..self.rings.len()).contains(at) {
                        *at = self.rings.len();
                        self.rings.push((slot / 8) << 8);
                    }
                    self.rings[*at] |= 1 << (slot % 8);
                }
            }
            self.unbounded.push(unbounded);
        }
        self.ring_starts.push(self.rings.len() as u32);
        self.rings.shrink_to_fit();
    }

    #[inline(always)]
    pub(super) fn ring(&self, pack: usize) -> &[u32] {
        &self.rings[self.ring_starts[pack] as usize..self.ring_starts[pack + 1] as usize]
    }
}

/// Where to halve more leaves than a node holds: at a border between whole subtrees.
pub(crate) fn halving_point(count: usize, fan_out: usize) -> usize {
    let mut child = fan_out;
    while fan_out * child < count {
        child *= fan_out;
    }
    count.div_ceil(child) / 2 * child
}

/// Halves the range along the axis of greatest spread, down to packs.
fn split(entries: &mut [Entry]) {
    if entries.len() <= 8 {
        return;
    }
    let middle = halving_point(entries.len(), 8);
    let first = Vec3A::from_array(entries[0].center);
    let (mut sum, mut sum_sq, mut count) = (Vec3A::ZERO, Vec3A::ZERO, 0.0);
    for entry in entries.iter().step_by(1 + entries.len() / 128) {
        let offset = Vec3A::from_array(entry.center) - first;
        (sum, sum_sq, count) = (sum + offset, sum_sq + offset * offset, count + 1.0);
    }
    let axis = Vec4::from((sum_sq * count - sum * sum, f32::MIN)).max_position().min(2);
    entries.select_nth_unstable_by(middle, |a, b| a.center[axis].total_cmp(&b.center[axis]));
    let (low, high) = entries.split_at_mut(middle);
    split(low);
    split(high);
}
