//! Keeps the tree true, and good, while vertices move.
//!
//! When a few vertices move, the bounds above them only grow, which costs the same however large the subtrees are. Each
//! subtree counts its wear, and is made to measure again once that has paid for the work. A subtree whose children have
//! come to overlap much more than when it was built is sorted anew.

use super::fit::chosen;
use super::{BoxNode, Item, Tree};
use crate::lanes::{Wide, lane, set_lane, splat};
use crate::thresholds::{BOUND_SLACK, CANCELLED_SQ, CORNER_ERROR, CROWDING_LIMIT, TREE_ROOM, WEAR_LIMIT};
use crate::topology::Surface;
use fearless_simd::{Level, dispatch, mask32x8, prelude::*};
use feeler_geom::Aabb;
use glam::Vec3;

impl BoxNode {
    /// Grows one box to hold a point. Working on all lanes is cheaper than picking one out.
    #[inline(always)]
    fn grow<S: Simd>(&mut self, simd: S, at: usize, point: Wide<S>) {
        let (center, half) = (Wide::load(simd, &self.center), Wide::load(simd, &self.half));
        let axes = Wide::load_three(simd, &self.axes);
        let along = (point - center).onto(&axes);
        let outside = along - along.clamped(half);
        let excess = outside.abs();
        let grows = mask32x8::from_bitmask(simd, 1 << at) & (excess.x + excess.y + excess.z).simd_gt(0.0);
        let share = grows.select(splat(simd, 0.5), splat(simd, 0.0));
        self.center = (outside * share).placed(center, &axes).rows();
        // The new centre is rounded, and over many steps that must not eat into the slack.
        self.half = half.along(excess + Wide::splat(simd, Vec3::splat(CORNER_ERROR)), share).rows();
    }
}

impl Tree {
    /// Follows a move of all vertices, which now fill `bounds`. Returns how many subtrees were sorted anew.
    pub fn refit(&mut self, surface: &Surface, bounds: &Aabb) -> usize {
        self.frame(bounds);
        self.fit_all(surface);
        self.mend(surface, &[self.root()])
    }

    /// The squared girths of the children against that of the subtree: from 1 to 2 if they tile a surface, and 8 if
    /// each is as large as the whole.
    pub(super) fn crowding(&self, item: Item) -> f32 {
        let (node, _) = self.node_below(item);
        let girth_sq = |at| lane(&node.half, at).element_sum().powi(2);
        (0..self.child_count(item)).map(girth_sq).sum::<f32>() / (self.girth(item).powi(2) + CANCELLED_SQ)
    }

    /// Sorts anew the largest poor subtrees within these.
    fn mend(&mut self, surface: &Surface, subtrees: &[Item]) -> usize {
        let (mut poor, mut open) = (Vec::new(), subtrees.to_vec());
        while let Some(item) = open.pop() {
            if item.level() == 0 {
                continue;
            }
            if self.crowding(item) > CROWDING_LIMIT * self.levels[item.level()].built_crowding[item.index()] + 1.0 {
                poor.push(item);
            } else if item.level() > 1 {
                open.extend(self.children(item));
            }
        }
        if !poor.is_empty() {
            self.rebuild(surface, &poor);
        }
        poor.len()
    }

    /// False if the triangles clearly enclose a positive volume. It is far cheaper than the volume in `f64`.
    pub fn may_be_inside_out(&self) -> bool {
        self.six_volumes <= f64::from(BOUND_SLACK)
    }

    /// Follows a move of some vertices. Returns how many subtrees were sorted anew; or nothing, and does nothing, if so
    /// many have moved, or so far, that everything should be refitted.
    pub fn refit_some(&mut self, surface: &Surface, vertices: &[u32]) -> Option<usize> {
        let outside = |&vertex: &u32| self.local(surface.vertex(vertex)).length_squared() > TREE_ROOM * TREE_ROOM;
        if 8 * vertices.len() > surface.vertices.len() || vertices.iter().any(outside) {
            return None;
        }
        let (packs, mut worn) = dispatch!(Level::new(), simd => self.grow_boxes(simd, surface, vertices));
        dispatch!(Level::new(), simd => self.grow_cones(simd, &packs));
        // A worn subtree covers those within it.
        worn.sort_unstable_by_key(|&item| (self.packs_of(item).start, std::cmp::Reverse(item.level())));
        worn.dedup_by(|later, kept| self.packs_of(*kept).contains(&self.packs_of(*later).start));
        for &item in &worn {
            self.fit(item);
            dispatch!(Level::new(), simd => self.tighten(simd, item));
        }
        Some(self.mend(surface, &worn))
    }

    /// Moves the corners in their packs. Returns those packs, and the subtrees that are worn out.
    #[inline(always)]
    fn grow_boxes<S: Simd>(&mut self, simd: S, surface: &Surface, vertices: &[u32]) -> (Vec<u32>, Vec<Item>) {
        let (mut packs, mut worn) = (Vec::with_capacity(3 * vertices.len()), Vec::new());
        for &vertex in vertices {
            let point = self.local(surface.vertex(vertex));
            let star = surface.star(vertex);
            // The item of each level that last took this point.
            let mut grown = [usize::MAX; super::MAX_LEVELS];
            for corner in star {
                let slot = self.slot(corner / 3);
                let pack = slot / 8;
                let copies = if slot + 1 == self.slots.len() { 7 } else { slot % 8 };
                for at in slot % 8..=copies {
                    set_lane(&mut self.packs[pack].corners[(corner % 3) as usize], at, point);
                }
                if self.moved[pack] == 0 {
                    packs.push(pack as u32);
                }
                self.moved[pack] |= 1 << (slot % 8);
                for (level, all) in self.levels.iter_mut().enumerate() {
                    let index = pack >> (3 * level);
                    if std::mem::replace(&mut grown[level], index) == index {
                        break;
                    }
                    all.nodes[index / 8].grow(simd, index % 8, Wide::splat(simd, point));
                    if level > 0 {
                        let (before, limit) = (all.wear[index] as usize, (8 * WEAR_LIMIT) << (3 * level));
                        all.wear[index] = all.wear[index].saturating_add(star.len() as u32);
                        if before < limit && before + star.len() >= limit {
                            worn.push(Item::new(level, index));
                        }
                    }
                }
            }
        }
        (packs, worn)
    }

    /// Widens the cones of the packs that border on moved triangles. Bordering is mutual, except at rims and hubs,
    /// where the cones hold every direction anyway.
    #[inline(always)]
    fn grow_cones<S: Simd>(&mut self, simd: S, packs: &[u32]) {
        let mut wider = Vec::new();
        for &pack in packs {
            let pack = pack as usize;
            self.packs[pack].update_normals(simd);
            let lanes = u32::from(std::mem::take(&mut self.moved[pack]));
            for at in self.ring_starts[pack]..self.ring_starts[pack + 1] {
                let other = (self.rings[at as usize] >> 8) as usize;
                let node = &mut self.levels[0].nodes[other / 8];
                let axis = Wide::splat(simd, lane(&node.cone_axis, other % 8));
                let (cosines, now) = (self.packs[pack].cosines(simd, axis), node.cone_cos[other % 8]);
                if now > 0.0 && cosines.simd_lt(now).to_bitmask() as u32 & lanes != 0 {
                    node.cone_cos[other % 8] = chosen(simd, cosines, lanes).reduce_min().max(-1.0);
                    if wider.last() != Some(&(other / 8)) {
                        wider.push(other / 8);
                    }
                }
            }
        }
        for index in wider {
            self.widen_upwards(simd, 1, index);
        }
    }

    #[inline(always)]
    fn widen_upwards<S: Simd>(&mut self, simd: S, mut level: usize, mut index: usize) {
        while level < self.levels.len() && self.fit_cone(simd, Item::new(level, index)) {
            (level, index) = (level + 1, index / 8);
        }
    }

    /// Shrinks the bounds of a subtree, on the axes that it has, after those within it were fitted.
    #[inline(always)]
    fn tighten<S: Simd>(&mut self, simd: S, item: Item) {
        let (packs, at) = (self.packs_of(item), item.index() % 8);
        let all = &mut self.levels[item.level()];
        let node = &mut all.nodes[item.index() / 8];
        let (low, high) = node.extent(simd, at, &self.packs[packs]);
        let middle = 0.5 * (low + high);
        let center = (0..3).map(|k| middle[k] * lane(&node.axes[k], at)).sum();
        set_lane(&mut node.center, at, center);
        set_lane(&mut node.half, at, 0.5 * (high - low));
        all.wear[item.index()] = 0;
        self.widen_upwards(simd, item.level(), item.index());
    }
}
