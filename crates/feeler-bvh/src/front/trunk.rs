//! The top of the front, down to where it is cut into branches.

use super::FrontVisitor;
use super::branch::Branch;
use super::entry::{Entry, Motion};
use super::proof::Proof;
use crate::thresholds::JOIN_BELOW;

#[derive(Clone, Debug)]
pub(super) enum Trunk {
    Branch(Branch),
    /// An open pair, and its children.
    Fork(Entry, Vec<Self>),
}

impl Default for Trunk {
    fn default() -> Self {
        Self::Branch(Branch::default())
    }
}

impl Trunk {
    fn top(&self) -> Option<&Entry> {
        match self {
            Self::Branch(branch) => branch.top(),
            Self::Fork(entry, _) => Some(entry),
        }
    }

    /// What is left of the top's proof, if it sleeps.
    fn asleep(&self, motion: &Motion, threshold: f64) -> Option<Proof> {
        self.top().map(|top| top.left(motion)).filter(|left| left.holds(threshold))
    }

    /// Visits the top if it is awake, as [`Branch`] does, and gives its proof.
    pub fn update(&mut self, motion: &Motion, visitor: &mut impl FrontVisitor) -> Proof {
        if let Self::Branch(branch) = self
            && let Some(proof) = branch.ahead.take()
        {
            return proof;
        }
        if let Some(left) = self.asleep(motion, visitor.threshold()) {
            return left;
        }
        let (entry, parts) = match self {
            Self::Branch(branch) => return branch.walk(motion, visitor),
            Self::Fork(entry, parts) => (entry, parts),
        };
        let all = parts.iter_mut().fold(Proof::FOREVER, |all, part| all.and(part.update(motion, visitor)));
        let shallow = parts.iter().filter_map(Self::top).all(|top| top.children == 0);
        let closed = if shallow && all.holds(visitor.threshold()) { entry.close(motion, visitor) } else { None };
        let proof = entry.store(motion, closed.unwrap_or(all));
        if closed.is_some() {
            let mut branch = Branch::default();
            entry.children = 0;
            branch.reset(Some(*entry));
            *self = Self::Branch(branch);
        }
        proof
    }

    /// Hands on the branches that [`Self::update`] would walk.
    pub fn mark<'a>(&'a mut self, motion: &Motion, threshold: f64, awake: &mut impl FnMut(&'a mut Branch)) {
        if self.asleep(motion, threshold).is_none() {
            match self {
                Self::Branch(branch) => awake(branch),
                Self::Fork(_, parts) => parts.iter_mut().for_each(|part| part.mark(motion, threshold, awake)),
            }
        }
    }

    pub fn for_each_branch(&mut self, visit: &mut impl FnMut(&mut Branch)) {
        match self {
            Self::Branch(branch) => visit(branch),
            Self::Fork(_, parts) => parts.iter_mut().for_each(|part| part.for_each_branch(visit)),
        }
    }

    /// Splits the branches whose load is above the limit, and joins those that are together far below it.
    pub fn recut(&mut self, limit: u32) {
        match self {
            Self::Branch(branch) => {
                if let Some(&top) = branch.top().filter(|top| top.children > 0 && branch.load > limit) {
                    *self = Self::Fork(top, branch.split().into_iter().map(Self::Branch).collect());
                }
            }
            Self::Fork(top, parts) => {
                let load = parts.iter().map(|part| part.as_branch().map_or(u32::MAX, |branch| branch.load));
                if load.fold(0, u32::saturating_add) > limit / JOIN_BELOW {
                    return parts.iter_mut().for_each(|part| part.recut(limit));
                }
                *self = Self::Branch(Branch::join(*top, &parts.iter().filter_map(Self::as_branch).collect::<Vec<_>>()));
            }
        }
    }

    fn as_branch(&self) -> Option<&Branch> {
        if let Self::Branch(branch) = self { Some(branch) } else { None }
    }
}
