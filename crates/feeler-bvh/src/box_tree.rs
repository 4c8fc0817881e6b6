//! The hierarchy over plain boxes. Each node halves its range of items, so it needs no links, and is built in one pass.

use crate::bounds::box_gap;
use crate::descent::{Hierarchy, PairStep, Side, Step, descend, descend_pair};
use crate::thresholds::BOXES_IN_A_LEAF;
use feeler_geom::{Aabb, Frame, Obb, Pose};

/// A balanced hierarchy of axis-aligned boxes, each with a number. It is cheap enough to build again at every step.
#[derive(Clone, Debug, Default)]
#[doc(alias = "AABB tree", alias = "broad phase")]
pub struct BoxTree {
    items: Vec<(Aabb, u32)>,
    /// The children of node `i` are `2i + 1` and `2i + 2`.
    nodes: Vec<Aabb>,
}

/// A node of a [`BoxTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Branch {
    node: usize,
    /// The range of items below it.
    start: usize,
    end: usize,
}

impl Branch {
    /// Whether it holds its few items directly.
    #[inline]
    pub fn is_leaf(self) -> bool {
        self.end - self.start <= BOXES_IN_A_LEAF
    }

    /// Its halves, unless it is a leaf.
    #[inline]
    pub fn children(self) -> Option<[Self; 2]> {
        let Self { node, start, end } = self;
        let middle = start + (end - start) / 2;
        (!self.is_leaf()).then_some([
            Self { node: 2 * node + 1, start, end: middle },
            Self { node: 2 * node + 2, start: middle, end },
        ])
    }
}

#[inline]
fn meet(a: &Aabb, b: &Aabb) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}

fn is_real(aabb: &Aabb) -> bool {
    aabb.size().is_finite() && aabb.size().min_element() >= 0.0
}

impl BoxTree {
    /// Builds the hierarchy, numbering the boxes in turn. A box that is empty or not finite is near nothing.
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut tree = Self::default();
        tree.rebuild(boxes.into_iter().zip(0..).filter(|(aabb, _)| is_real(aabb)));
        tree
    }

    /// Builds it again in the same memory, over boxes with numbers of the caller's choice.
    pub fn rebuild(&mut self, items: impl IntoIterator<Item = (Aabb, u32)>) {
        self.items.clear();
        self.items.extend(items);
        self.nodes.clear();
        self.nodes.resize(2 * self.items.len().div_ceil(BOXES_IN_A_LEAF).next_power_of_two(), Aabb::EMPTY);
        if let Some(root) = self.root() {
            self.fit(root, true);
        }
    }

    /// Takes a new box for each number, and keeps the arrangement. Answers stay right, but grow dearer as neighbours part.
    pub fn refit(&mut self, mut box_of: impl FnMut(u32) -> Aabb) {
        self.items.iter_mut().for_each(|(aabb, number)| *aabb = box_of(*number));
        if let Some(root) = self.root() {
            self.fit(root, false);
        }
    }

    /// Gives a branch its box. If `sorting`, it first parts the items at their median along the longest axis.
    fn fit(&mut self, branch: Branch, sorting: bool) -> Aabb {
        let items = &mut self.items[branch.start..branch.end];
        let bounds = match branch.children() {
            None => items.iter().fold(Aabb::EMPTY, |all, (one, _)| all.union(one)),
            Some([low, high]) => {
                if sorting {
                    let axis = Aabb::from_points(items.iter().map(|(one, _)| one.center())).size().max_position();
                    let place = |one: &Aabb| one.min[axis] + one.max[axis];
                    items.select_nth_unstable_by(low.end - low.start, |(a, _), (b, _)| place(a).total_cmp(&place(b)));
                }
                self.fit(low, sorting).union(&self.fit(high, sorting))
            }
        };
        self.nodes[branch.node] = bounds;
        bounds
    }

    /// There is none without boxes.
    #[inline]
    pub fn root(&self) -> Option<Branch> {
        (!self.items.is_empty()).then_some(Branch { node: 0, start: 0, end: self.items.len() })
    }

    /// The box of a branch.
    #[inline]
    pub fn bounds(&self, branch: Branch) -> &Aabb {
        &self.nodes[branch.node]
    }

    /// The boxes below a branch, with their numbers. Neighbours in space tend to be neighbours here.
    #[inline]
    pub fn items(&self, branch: Branch) -> &[(Aabb, u32)] {
        &self.items[branch.start..branch.end]
    }

    /// Calls `found` with the number of every box that meets `probe`.
    #[inline]
    pub fn meeting(&self, probe: &Aabb, mut found: impl FnMut(u32)) {
        let Some(root) = self.root() else { return };
        descend(self, root, &mut |branch: Branch| {
            if !meet(self.bounds(branch), probe) {
                return Step::Skip;
            }
            if branch.is_leaf() {
                self.items(branch).iter().filter(|(one, _)| meet(one, probe)).for_each(|&(_, number)| found(number));
            }
            Step::Open
        });
    }

    /// Calls `found` with the numbers of every pair of boxes, one from each tree, that are within `distance` when
    /// `other` stands at `other_pose`. Where that pose rotates, it may also be called for pairs a little farther apart.
    pub fn pairs_within(&self, other: &Self, other_pose: Pose, distance: f64, mut found: impl FnMut(usize, usize)) {
        let (Some(root), Some(other_root)) = (self.root(), other.root()) else { return };
        let (trees, frame) = ([self, other], other_pose.into());
        let oriented = |aabb: &Aabb| Obb::from_local(&Frame::IDENTITY, aabb);
        let are_near = |a: &Aabb, b: &Aabb| box_gap(&oriented(a), &oriented(b), &frame) <= distance;
        descend_pair(trees, [root, other_root], &mut |pair: [Branch; 2]| {
            let boxes = [0, 1].map(|k| trees[k].bounds(pair[k]));
            if !are_near(boxes[0], boxes[1]) {
                return PairStep::Skip;
            }
            if let Some(side) = Side::larger([0, 1].map(|k| (!pair[k].is_leaf()).then(|| boxes[k].size().length()))) {
                return PairStep::Open(side);
            }

            for (first, a) in self.items(pair[0]).iter().filter(|(first, _)| are_near(first, boxes[1])) {
                let near = other.items(pair[1]).iter().filter(|(second, _)| are_near(first, second));
                near.for_each(|(_, b)| found(*a as usize, *b as usize));
            }
            PairStep::Skip
        });
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        self.items.capacity() * size_of::<(Aabb, u32)>() + self.nodes.capacity() * size_of::<Aabb>()
    }
}

impl Hierarchy for BoxTree {
    type Node = Branch;

    #[inline]
    fn children(&self, branch: Branch) -> impl IntoIterator<Item = Branch> {
        branch.children().into_iter().flatten()
    }
}
