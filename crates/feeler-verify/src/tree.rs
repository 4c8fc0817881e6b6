//! A binary tree of boxes along the axes, split at medians.

use feeler_geom::{Aabb, DVec3};

pub(crate) struct Tree(Vec<(Aabb, Below)>);

/// What a node holds.
#[derive(Clone, Copy)]
pub(crate) enum Below {
    /// The index of one of the boxes.
    Item(u32),
    Nodes([u32; 2]),
}

impl Tree {
    pub const ROOT: u32 = 0;

    /// There must be a box.
    pub fn new(boxes: &[Aabb]) -> Self {
        assert!(!boxes.is_empty(), "a tree needs a box");
        let mut items: Vec<(DVec3, u32)> = boxes.iter().map(Aabb::center).zip(0..).collect();
        let mut tree = Self(Vec::with_capacity(2 * boxes.len() - 1));
        tree.grow(boxes, &mut items);
        tree
    }

    fn grow(&mut self, boxes: &[Aabb], items: &mut [(DVec3, u32)]) -> u32 {
        let (node, first) = (self.0.len(), items[0].1);
        self.0.push((boxes[first as usize], Below::Item(first)));
        if items.len() > 1 {
            let axis = Aabb::from_points(items.iter().map(|item| item.0)).size().max_position();
            let middle = items.len() / 2;
            items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            let (low, high) = items.split_at_mut(middle);
            let halves = [self.grow(boxes, low), self.grow(boxes, high)];
            self.0[node] = (self.aabb(halves[0]).union(self.aabb(halves[1])), Below::Nodes(halves));
        }
        node as u32
    }

    pub fn aabb(&self, node: u32) -> &Aabb {
        &self.0[node as usize].0
    }

    pub fn below(&self, node: u32) -> Below {
        self.0[node as usize].1
    }

    /// The items whose boxes pass a test, which must also pass every box that holds one that passes.
    pub fn items_where(&self, passes: impl Fn(&Aabb) -> bool) -> Vec<u32> {
        let (mut open, mut items) = (vec![Self::ROOT], Vec::new());
        while let Some(node) = open.pop() {
            match self.below(node) {
                _ if !passes(self.aabb(node)) => {}
                Below::Item(item) => items.push(item),
                Below::Nodes(halves) => open.extend(halves),
            }
        }
        items
    }
}
