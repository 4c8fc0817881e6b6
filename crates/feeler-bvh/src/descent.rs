//! The one descent of a hierarchy, or of two at once.
//!
//! A [`Hierarchy`] says which nodes lie below a node. A [`Visitor`] says what a node or a pair of nodes is worth, and
//! does the work at the leaves. The order is depth first, with the nearest sibling first, or [best first](BestFirst).

use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

/// A tree, which may be stored or made up on the way down.
pub trait Hierarchy {
    /// The name of a node.
    type Node: Copy;

    /// The nodes right below one. A leaf has none. With up to eight, a descent does not allocate.
    fn children(&self, node: Self::Node) -> impl IntoIterator<Item = Self::Node>;
}

/// What a descent does with the nodes or the pairs of nodes `N` that it comes to. `S` is [`Step`] or [`PairStep`].
///
/// A closure from `N` to `S` is a visitor that takes siblings in the order in which they are listed.
pub trait Visitor<N, S> {
    /// A lower bound of the distance of all that lies below, or `None` if that holds nothing of interest. All siblings
    /// are asked before the first is visited, and the least goes first. Roots are not asked, and count as 0.
    #[inline]
    fn lower_bound(&mut self, _node: N) -> Option<f64> {
        Some(0.0)
    }

    /// Says where to go from here, and does the work if it is a leaf. What earlier siblings have found may since have
    /// put `lower_bound` out of reach.
    fn visit(&mut self, node: N, lower_bound: f64) -> S;
}

impl<N, S, F: FnMut(N) -> S> Visitor<N, S> for F {
    #[inline]
    fn visit(&mut self, node: N, _: f64) -> S {
        self(node)
    }
}

/// Where the descent of one hierarchy goes from a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// On to the next node that is waiting.
    Skip,
    /// Down to its children, if it has any.
    Open,
    /// Nowhere: the descent ends.
    Stop,
}

/// Where the descent of two hierarchies goes from a pair of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairStep {
    /// On to the next pair that is waiting.
    Skip,
    /// Down to the children of one node, each with the other node.
    Open(Side),
    /// Both are the same node of one hierarchy: down to each child with itself, and to each pair of children once.
    OpenItself,
    /// Nowhere: the descent ends.
    Stop,
}

/// One of two hierarchies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first.
    A,
    /// The second.
    B,
}

impl Side {
    /// The usual node to open: the larger one, and A's in a tie. A leaf has no size, and of two leaves neither opens.
    #[inline]
    pub fn larger(sizes: [Option<f64>; 2]) -> Option<Self> {
        match sizes {
            [None, None] => None,
            [Some(a), Some(b)] => Some(if b > a { Self::B } else { Self::A }),
            [Some(_), None] => Some(Self::A),
            [None, Some(_)] => Some(Self::B),
        }
    }
}

/// Descends a hierarchy from `root`, depth first.
///
/// ```
/// use feeler_bvh::{Aabb, BoxTree, Branch, DVec3, Step, descend};
///
/// let tree = BoxTree::new((0..100).map(|x| Aabb::from_points([DVec3::X * f64::from(x)])));
/// let mut beyond = 0;
/// descend(&tree, tree.root().ok_or("no boxes")?, &mut |branch: Branch| {
///     if branch.is_leaf() {
///         beyond += tree.items(branch).iter().filter(|(aabb, _)| aabb.max.x > 89.5).count();
///     }
///     if tree.bounds(branch).max.x > 89.5 { Step::Open } else { Step::Skip }
/// });
/// assert_eq!(beyond, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[inline]
pub fn descend<H: Hierarchy + ?Sized>(tree: &H, root: H::Node, visitor: &mut impl Visitor<H::Node, Step>) {
    _ = depth_first(&One(tree), root, 0.0, visitor);
}

/// Descends two hierarchies from a pair of nodes, depth first. Both may be the same one.
#[inline]
pub fn descend_pair<H: Hierarchy + ?Sized>(
    trees: [&H; 2],
    roots: [H::Node; 2],
    visitor: &mut impl Visitor<[H::Node; 2], PairStep>,
) {
    _ = depth_first(&Two(trees), roots, 0.0, visitor);
}

/// The queue of a descent that always visits the least lower bound of all that wait, so that the first bound out of
/// reach can stop it. That pays where leaves are dear. A node's bound counts as no less than its parent's, and ties go
/// by the order of `N`. Kept from one descent to the next, the queue soon stops allocating.
#[derive(Clone, Debug)]
pub struct BestFirst<N> {
    /// By the bits of their bounds, which order as numbers do unless those are negative.
    waiting: BinaryHeap<Reverse<(u64, N)>>,
}

impl<N: Ord> Default for BestFirst<N> {
    fn default() -> Self {
        Self { waiting: BinaryHeap::new() }
    }
}

impl<N: Copy + Ord> BestFirst<N> {
    /// Descends a hierarchy from `root`.
    #[inline]
    pub fn descend<H: Hierarchy<Node = N> + ?Sized>(&mut self, tree: &H, root: N, visitor: &mut impl Visitor<N, Step>) {
        self.run(&One(tree), root, visitor);
    }

    fn run<T: Branching<Item = N>>(&mut self, trees: &T, root: N, visitor: &mut impl Visitor<N, T::Step>) {
        self.waiting.clear();
        self.waiting.push(Reverse((0, root)));
        while let Some(Reverse((bits, item))) = self.waiting.pop() {
            let known = f64::from_bits(bits);
            let flow = trees.open(item, visitor.visit(item, known), |child| {
                if let Some(bound) = visitor.lower_bound(child) {
                    self.waiting.push(Reverse((if bound > known { bound.to_bits() } else { bits }, child)));
                }
            });
            if flow.is_break() {
                return;
            }
        }
    }
}

impl<N: Copy + Ord> BestFirst<[N; 2]> {
    /// Descends two hierarchies from a pair of nodes.
    #[inline]
    pub fn descend_pair<H: Hierarchy<Node = N> + ?Sized>(
        &mut self,
        trees: [&H; 2],
        roots: [N; 2],
        visitor: &mut impl Visitor<[N; 2], PairStep>,
    ) {
        self.run(&Two(trees), roots, visitor);
    }
}

/// The pairs of nodes of two trees form a tree too, so one descent serves both cases.
trait Branching {
    type Item: Copy;
    type Step;

    /// Hands on the items that a step leads to.
    fn open(&self, item: Self::Item, step: Self::Step, each: impl FnMut(Self::Item)) -> ControlFlow<()>;
}

struct One<'a, H: ?Sized>(&'a H);
struct Two<'a, H: ?Sized>([&'a H; 2]);

impl<H: Hierarchy + ?Sized> Branching for One<'_, H> {
    type Item = H::Node;
    type Step = Step;

    #[inline(always)]
    fn open(&self, node: H::Node, step: Step, each: impl FnMut(H::Node)) -> ControlFlow<()> {
        match step {
            Step::Skip => {}
            Step::Open => self.0.children(node).into_iter().for_each(each),
            Step::Stop => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }
}

impl<H: Hierarchy + ?Sized> Branching for Two<'_, H> {
    type Item = [H::Node; 2];
    type Step = PairStep;

    #[inline(always)]
    fn open(&self, [a, b]: Self::Item, step: PairStep, mut each: impl FnMut(Self::Item)) -> ControlFlow<()> {
        match step {
            PairStep::Skip => {}
            PairStep::Open(side) => {
                let (tree, node) = if side == Side::A { (self.0[0], a) } else { (self.0[1], b) };
                for child in tree.children(node) {
                    each(if side == Side::A { [child, b] } else { [a, child] });
                }
            }
            PairStep::OpenItself => {
                let children = || self.0[0].children(a).into_iter();
                children().for_each(|child| each([child; 2]));
                for (index, first) in children().enumerate() {
                    children().skip(index + 1).for_each(|second| each([first, second]));
                }
            }
            PairStep::Stop => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }
}

fn depth_first<T: Branching>(
    trees: &T,
    item: T::Item,
    lower_bound: f64,
    visitor: &mut impl Visitor<T::Item, T::Step>,
) -> ControlFlow<()> {
    // Each child is put in its place as it comes, behind those with the same bound.
    let mut below = SmallVec::<[(f64, T::Item); crate::Children::MAX]>::new();
    trees.open(item, visitor.visit(item, lower_bound), |child| {
        let Some(bound) = visitor.lower_bound(child) else { return };
        below.push((bound, child));
        let below = below.as_mut_slice();
        let mut place = below.len() - 1;
        while place > 0 && below[place - 1].0 > bound {
            below.swap(place - 1, place);
            place -= 1;
        }
    })?;

    // The nearest goes first, since what it finds prunes the others.
    below.iter().try_for_each(|&(bound, child)| depth_first(trees, child, bound, visitor))
}
