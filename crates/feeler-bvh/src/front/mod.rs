//! The tree of tested node pairs, kept between frames (Crozet 4.5.1), in which a pair sleeps until motion has spent
//! its slack (Montanari 3.3). An inner pair holds the least slack of those below it, so a sleeping subtree is not
//! entered.
//!
//! For threads (Crozet 4.6) the tree is cut into a trunk and branches of like load, each with its own memory. The cut
//! is only a way of storing the tree: the same pairs are tested, opened and closed wherever it runs.

mod branch;
mod entry;
mod proof;
#[cfg(test)]
mod tests;
mod trunk;

pub use proof::{Separation, Slack};

use crate::descent::Side;
use crate::thresholds::LOAD_DECAY;
use crate::tree::Children;
use branch::Branch;
use entry::{Entry, Motion};
use feeler_geom::{DVec3, Pose};
use trunk::Trunk;

/// The tests and the leaf solver that a front drives.
pub trait FrontVisitor {
    /// Pairs farther apart than this hold nothing of interest. It may only fall during a frame.
    fn threshold(&self) -> f64;
    /// The centre and radius of a ball that holds B's node, in B's frame.
    fn ball(&mut self, b: u32) -> (DVec3, f64);
    /// What can be proved of a pair from its bounds.
    fn test(&mut self, a: u32, b: u32) -> Separation;
    /// The children of one of the nodes, or none if both are leaves.
    fn split(&mut self, a: u32, b: u32) -> Option<(Side, Children)>;
    /// Searches the pair of leaves that was tested last, or gives nothing and leaves its separation to [`Front::settle`].
    fn solve(&mut self, a: u32, b: u32) -> Option<Separation>;
    /// Whether to give up on an open pair that is at least `lower_bound` apart.
    fn gives_up(&mut self, _lower_bound: f64) -> bool {
        false
    }
}

/// The pairs of nodes of two hierarchies that the last frame tested. Each sleeps until motion has spent its
/// [`Separation`], and a sleeping subtree costs nothing.
///
/// A frame calls [`Self::advance`], then [`Self::traverse`], then [`Self::settle`] if any leaves were put off. The front
/// must be [cleared](Self::clear) when a hierarchy changes, or when more is wanted than its proofs were made for.
/// [`NearPairs`](crate::NearPairs) is a whole user of it.
#[doc(alias = "BVTT front", alias = "temporal coherence")]
#[derive(Clone, Debug, Default)]
pub struct Front {
    trunk: Trunk,
    motion: Motion,
}

/// A part of the front that any thread may walk ahead of [`Front::traverse`].
#[derive(Debug)]
pub struct Share<'a> {
    branch: &'a mut Branch,
    motion: &'a Motion,
}

impl Share<'_> {
    /// Visits every pair that is awake. The visitor must keep the threshold that the share was made for.
    pub fn traverse(&mut self, visitor: &mut impl FrontVisitor) {
        self.branch.ahead = Some(self.branch.walk(self.motion, visitor));
    }
}

impl Front {
    /// Forgets every pair.
    pub fn clear(&mut self) {
        match &mut self.trunk {
            Trunk::Branch(branch) => branch.reset(None),
            fork => *fork = Trunk::default(),
        }
        self.motion.turned = 0.0;
    }

    /// Starts a frame.
    pub fn advance(&mut self, b_in_a: Pose) {
        self.motion.advance(b_in_a);
    }

    /// The most that the last frame moved a point of a ball in B.
    #[inline]
    pub fn last_shift(&self, center: DVec3, radius: f64) -> f64 {
        self.motion.last_shift(center, radius)
    }

    /// Visits every pair under the roots that is awake, unless its share was walked.
    pub fn traverse(&mut self, visitor: &mut impl FrontVisitor, a: u32, b: u32) {
        if let Trunk::Branch(branch) = &mut self.trunk
            && branch.top().is_none()
        {
            branch.reset(Some(Entry::new(a, b, visitor.ball(b))));
        }
        self.trunk.update(&self.motion, visitor);
    }

    /// Stores what the solvers that were put off have proved, in the order of the traversal.
    pub fn settle(&mut self, mut separations: impl Iterator<Item = Separation>, threshold: f64) {
        self.trunk.for_each_branch(&mut |branch| branch.settle(&self.motion, &mut separations, threshold));
    }

    /// The branches that are awake under this threshold, in the order of the traversal. There are none until the front
    /// has been cut.
    pub fn shares(&mut self, threshold: f64) -> Vec<Share<'_>> {
        let (mut shares, motion) = (Vec::new(), &self.motion);
        if matches!(self.trunk, Trunk::Fork(..)) {
            self.trunk.mark(motion, threshold, &mut |branch| shares.push(Share { branch, motion }));
        }
        shares
    }

    /// After a frame, moves the cut by a level towards branches of which none has more than `1 / parts` of the load.
    pub fn recut(&mut self, parts: u32) {
        let mut total = 0u32;
        self.trunk.for_each_branch(&mut |branch| {
            branch.load = std::mem::take(&mut branch.spent).max(branch.load - branch.load.div_ceil(LOAD_DECAY));
            total = total.saturating_add(branch.load);
        });
        self.trunk.recut(total / parts);
    }
}
