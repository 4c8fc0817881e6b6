//! Union-find.

/// Disjoint sets of the indices below a count, each named by its least member.
///
/// Faces, edges and vertices are numbered by those names, so they must not depend on the order of the joins, as they
/// do under union by rank. Path halving alone keeps an operation logarithmic on average. `I` is `u32` or `usize`.
///
/// ```
/// let mut sets = feeler_geom::DisjointSets::<u32>::new(4);
/// assert!(sets.join(3, 2) && sets.join(3, 1) && !sets.join(1, 2));
/// assert_eq!([0, 1, 2, 3].map(|member| sets.root(member)), [0, 1, 1, 1]);
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "UnionFind")]
pub struct DisjointSets<I = u32> {
    parents: Vec<I>,
}

impl<I: Copy + Ord + TryFrom<usize> + TryInto<usize>> DisjointSets<I> {
    /// Each index below `count` in a set of its own.
    ///
    /// # Panics
    /// If `I` cannot hold them.
    pub fn new(count: usize) -> Self {
        let index = |member| I::try_from(member).unwrap_or_else(|_| panic!("{count} members are too many"));
        Self { parents: (0..count).map(index).collect() }
    }

    #[inline]
    fn parent(&mut self, member: I) -> &mut I {
        &mut self.parents[member.try_into().unwrap_or(usize::MAX)]
    }

    /// The least member of the set that holds `member`.
    ///
    /// # Panics
    /// If `member` is not below the count.
    #[inline]
    pub fn root(&mut self, mut member: I) -> I {
        loop {
            let parent = *self.parent(member);
            if parent == member {
                return member;
            }
            let grandparent = *self.parent(parent);
            *self.parent(member) = grandparent;
            member = grandparent;
        }
    }

    /// Makes one set of the two that hold `a` and `b`, and says whether they were apart.
    #[inline]
    pub fn join(&mut self, a: I, b: I) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        *self.parent(a.max(b)) = a.min(b);
        a != b
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn roots_are_the_least_members_whatever_the_order() {
        let (mut rng, mut sets) = (Rng::new(4), DisjointSets::<usize>::new(60));
        let mut labels: Vec<usize> = (0..60).collect();
        for _ in 0..80 {
            let (a, b) = (rng.below(60), rng.below(60));
            let (low, high) = (labels[a].min(labels[b]), labels[a].max(labels[b]));
            labels.iter_mut().filter(|label| **label == high).for_each(|label| *label = low);
            assert_eq!(sets.join(a, b), low != high);
            let member = rng.below(60);
            assert_eq!(sets.root(member), labels[member]);
        }
    }
}
