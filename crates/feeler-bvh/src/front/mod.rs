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

pub use proof::{Slack, Verdict};

use crate::tree::Children;
use branch::Branch;
use entry::{Entry, Motion};
use feeler_geom::{DVec3, Pose};
use trunk::Trunk;

/// Which node of a pair is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    A,
    B,
}

/// The tests and the leaf solver that a front drives.
pub trait Search {
    /// Pairs farther apart than this hold nothing of interest. It may only fall during a frame.
    fn threshold(&self) -> f64;
    /// The centre and radius of a ball that holds B's node, in B's frame.
    fn ball(&mut self, b: u32) -> (DVec3, f64);
    fn test(&mut self, a: u32, b: u32) -> Verdict;
    /// The children of one of the nodes, or none if both are leaves.
    fn split(&mut self, a: u32, b: u32) -> Option<(Side, Children)>;
    /// Searches the pair of leaves that was tested last, or gives nothing and leaves its verdict to [`Front::settle`].
    fn solve(&mut self, a: u32, b: u32) -> Option<Verdict>;
    /// Whether to give up on an open pair that is at least `far` apart.
    fn gives_up(&mut self, far: f64) -> bool;
}

/// The pairs that the last frame tested.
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
    /// Visits every pair that is awake. The search must keep the threshold that the share was made for.
    pub fn traverse(&mut self, search: &mut impl Search) {
        self.branch.ahead = Some(self.branch.walk(self.motion, search));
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
    pub fn traverse(&mut self, search: &mut impl Search, a: u32, b: u32) {
        if let Trunk::Branch(branch) = &mut self.trunk
            && branch.top().is_none()
        {
            branch.reset(Some(Entry::new(a, b, search.ball(b))));
        }
        self.trunk.update(&self.motion, search);
    }

    /// Stores what the solvers that were put off have proved, in the order of the traversal.
    pub fn settle(&mut self, mut verdicts: impl Iterator<Item = Verdict>, threshold: f64) {
        self.trunk.for_each_branch(&mut |branch| branch.settle(&self.motion, &mut verdicts, threshold));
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
            branch.load = std::mem::take(&mut branch.spent).max(branch.load - branch.load.div_ceil(8));
            total = total.saturating_add(branch.load);
        });
        self.trunk.recut(total / parts);
    }
}
