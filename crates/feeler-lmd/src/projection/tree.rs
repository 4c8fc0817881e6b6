//! The subdivision tree, grown where queries need it and kept for the next (Johnson 8).
//!
//! Its upper nodes are groups of patches and stay for good. Those that halve a patch count against a capacity, and
//! beyond it the ones that have rested longest are cut off.

use super::cell::Cell;
use crate::spline::{Break, Grid};
use crate::thresholds::HEADROOM;

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct CellNode {
    /// The first of two, or 0 before they are made.
    pub children: u32,
    /// The axis on which the children are split, and whether the spline may have a crease between them.
    pub axis: u8,
    pub sharp_cut: bool,
    /// How often its patch has been halved.
    pub depth: u8,
    /// Whether a query has tried its control hull, to save making the children.
    pub hull_tried: bool,
    /// The last query that entered the children.
    pub used: u64,
    pub cell: Cell,
    /// The first spans, and the spans after the last.
    pub spans: [[usize; 2]; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The root is first.
    pub nodes: Vec<CellNode>,
    /// The parts of patches that have children.
    halved: Vec<u32>,
    /// Pairs of slots that are free again.
    free: Vec<u32>,
    /// How many parts of patches are kept between queries.
    pub capacity: usize,
    pub clock: u64,
}

impl CellNode {
    fn new(cell: Cell, spans: [[usize; 2]; 2], depth: u8) -> Self {
        Self { children: 0, axis: 0, sharp_cut: false, depth, hull_tried: false, used: 0, cell, spans }
    }

    fn of_spans(grid: &Grid, spans: [[usize; 2]; 2]) -> Self {
        let single = spans[1] == spans[0].map(|span| span + 1);
        let cell =
            if single { Cell::of_patch(grid, spans[0], grid.corners(spans)) } else { Cell::of_group(grid, spans) };
        Self::new(cell, spans, 0)
    }
}

impl Tree {
    pub fn new(grid: &Grid, capacity: usize) -> Self {
        let root = CellNode::of_spans(grid, [[0, 0], [grid.span_count(0), grid.span_count(1)]]);
        Self { nodes: vec![root], halved: Vec::new(), free: Vec::new(), capacity, clock: 0 }
    }

    /// How many parts of patches it holds.
    pub fn kept(&self) -> usize {
        2 * self.halved.len()
    }

    pub fn is_full(&self) -> bool {
        self.kept() >= self.capacity.saturating_add(HEADROOM)
    }

    /// Makes the children of a node.
    pub fn split(&mut self, grid: &Grid, index: usize) {
        let CellNode { cell, spans, depth, .. } = &self.nodes[index];
        let ([first, end], [low, high]) = (*spans, cell.range);
        let (axis, sharp_cut, children);
        if cell.second.is_some() {
            axis = if grid.dimension() == 1 { 0 } else { cell.roughest_axis() };
            let mut ranges = [[low, high]; 2];
            let middle = 0.5 * (low[axis] + high[axis]);
            (ranges[0][1][axis], ranges[1][0][axis]) = (middle, middle);
            children = ranges.map(|range| CellNode::new(Cell::of_patch(grid, first, range), *spans, depth + 1));
            sharp_cut = false;
            self.halved.push(index as u32);
        } else {
            let length = |k: usize| {
                let at = |share: f64| {
                    let mut uv = 0.5 * (low + high);
                    uv[k] = low[k] + share * (high[k] - low[k]);
                    grid.jet(uv).point
                };
                if end[k] - first[k] > 1 { at(0.0).distance(at(0.5)) + at(0.5).distance(at(1.0)) } else { -1.0 }
            };
            axis = usize::from(length(1) > length(0));
            let (mut halves, middle) = ([[first, end]; 2], (first[axis] + end[axis]) / 2);
            (halves[0][1][axis], halves[1][0][axis]) = (middle, middle);
            children = halves.map(|spans| CellNode::of_spans(grid, spans));
            sharp_cut = grid.kinds[axis][middle] == Break::Sharp;
        }
        let slot = self.free.pop().map_or(self.nodes.len(), |slot| slot as usize);
        if slot == self.nodes.len() {
            self.nodes.extend(children);
        } else {
            self.nodes[slot..slot + 2].clone_from_slice(&children);
        }
        let node = &mut self.nodes[index];
        (node.children, node.axis, node.sharp_cut) = (slot as u32, axis as u8, sharp_cut);
    }

    /// Ends a query. Over its capacity the tree is cut back to three quarters of it.
    #[inline]
    pub fn prune(&mut self) {
        self.clock += 1;
        if self.kept() <= self.capacity {
            return;
        }
        let (nodes, keep) = (&mut self.nodes, self.capacity / 8 * 3);
        // No node has been used later than its parent, so whole branches go.
        let age = |&index: &u32| (std::cmp::Reverse(nodes[index as usize].used), nodes[index as usize].depth);
        self.halved.select_nth_unstable_by_key(keep, age);
        for index in self.halved.drain(keep..) {
            let node = &mut nodes[index as usize];
            node.hull_tried = false;
            self.free.push(std::mem::take(&mut node.children));
        }
    }
}
