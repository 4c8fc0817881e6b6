//! A tree over boxes that is built once and never changed. Each node halves its range of items, so it needs no links.

use crate::internal::bytes;
use feeler_geom::Aabb;

/// The most items in a leaf.
const LEAF: usize = 6;

#[derive(Default)]
pub(crate) struct Tree {
    pub items: Vec<(Aabb, u32)>,
    /// The children of node `i` are `2i + 1` and `2i + 2`.
    nodes: Vec<Aabb>,
}

/// A node, and the range of items below it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Branch {
    node: usize,
    start: usize,
    end: usize,
}

impl Branch {
    #[inline]
    pub fn children(self) -> Option<[Self; 2]> {
        let Self { node, start, end } = self;
        let middle = start + (end - start) / 2;
        (end - start > LEAF).then_some([
            Self { node: 2 * node + 1, start, end: middle },
            Self { node: 2 * node + 2, start: middle, end },
        ])
    }
}

#[inline]
pub(crate) fn meet(a: &Aabb, b: &Aabb) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}

impl Tree {
    pub fn rebuild(&mut self, items: impl Iterator<Item = (Aabb, u32)>) {
        self.items.clear();
        self.items.extend(items);
        self.nodes.clear();
        self.nodes.resize(2 * self.items.len().div_ceil(LEAF).next_power_of_two(), Aabb::EMPTY);
        if let Some(root) = self.root() {
            self.build(root);
        }
    }

    fn build(&mut self, branch: Branch) -> Aabb {
        let items = &mut self.items[branch.start..branch.end];
        let bounds = match branch.children() {
            None => items.iter().fold(Aabb::EMPTY, |all, (one, _)| all.union(one)),
            Some([low, high]) => {
                let axis = Aabb::from_points(items.iter().map(|(one, _)| one.center())).size().max_position();
                let place = |one: &Aabb| one.min[axis] + one.max[axis];
                items.select_nth_unstable_by(low.end - low.start, |(a, _), (b, _)| place(a).total_cmp(&place(b)));
                self.build(low).union(&self.build(high))
            }
        };
        self.nodes[branch.node] = bounds;
        bounds
    }

    pub fn root(&self) -> Option<Branch> {
        (!self.items.is_empty()).then_some(Branch { node: 0, start: 0, end: self.items.len() })
    }

    pub fn bounds(&self, branch: Branch) -> &Aabb {
        &self.nodes[branch.node]
    }

    pub fn items_of(&self, branch: Branch) -> &[(Aabb, u32)] {
        &self.items[branch.start..branch.end]
    }

    /// Visits every item whose box meets `probe`.
    pub fn visit(&self, probe: &Aabb, found: &mut impl FnMut(u32)) {
        if let Some(root) = self.root() {
            self.visit_below(root, probe, found);
        }
    }

    fn visit_below(&self, branch: Branch, probe: &Aabb, found: &mut impl FnMut(u32)) {
        match branch.children() {
            None => self.items_of(branch).iter().filter(|(one, _)| meet(one, probe)).for_each(|&(_, item)| found(item)),
            Some(children) => {
                for child in children.into_iter().filter(|&child| meet(self.bounds(child), probe)) {
                    self.visit_below(child, probe, found);
                }
            }
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.items) + bytes(&self.nodes)
    }
}
