//! A subtree of the front in one array, which one thread walks.

use super::entry::{Entry, Motion};
use super::proof::{Proof, Separation};
use super::{FrontVisitor, Side};
use crate::thresholds::VISITS_PER_SOLVE;
use crate::tree::Children;

#[derive(Clone, Debug, Default)]
pub(super) struct Branch {
    /// The top pair comes first, and the children of a pair lie together.
    entries: Vec<Entry>,
    /// For each count of children, the first free run of that length. Each links to the next by `first_child`; 0,
    /// the top's place, ends the list.
    free: [u32; Children::MAX + 1],
    /// The pairs of leaves that were put off in this frame, in order.
    put_off: Vec<u32>,
    /// What the latest walk cost, in visits.
    pub spent: u32,
    /// The most that recent frames cost.
    pub load: u32,
    /// The top's new proof, if the branch was walked ahead of the trunk.
    pub ahead: Option<Proof>,
}

impl Branch {
    pub fn top(&self) -> Option<&Entry> {
        self.entries.first()
    }

    /// Forgets every pair, and starts again from `top` if there is one.
    pub fn reset(&mut self, top: Option<Entry>) {
        self.entries.clear();
        self.entries.extend(top);
        self.free.fill(0);
        self.put_off.clear();
    }

    /// Visits the top, which is awake, and gives its new proof.
    #[inline]
    pub fn walk(&mut self, motion: &Motion, visitor: &mut impl FrontVisitor) -> Proof {
        self.put_off.clear();
        self.spent = 0;
        self.visit(motion, visitor, 0)
    }

    /// Takes one separation for each pair that was put off.
    pub fn settle(&mut self, motion: &Motion, separations: &mut impl Iterator<Item = Separation>, threshold: f64) {
        for (index, separation) in self.put_off.drain(..).zip(separations) {
            self.entries[index as usize].store(motion, separation.proof(threshold));
        }
    }

    /// A branch for each child of the top.
    pub fn split(&self) -> Vec<Self> {
        let Entry { first_child, children, .. } = self.entries[0];
        let part = |child: u32| {
            let entries = vec![self.entries[child as usize]];
            let mut part = Self { entries, load: self.load / u32::from(children), ..Self::default() };
            part.copy_children(0, self);
            part
        };
        (first_child..first_child + u32::from(children)).map(part).collect()
    }

    /// The inverse of [`Self::split`].
    pub fn join(mut top: Entry, parts: &[&Self]) -> Self {
        top.first_child = 1;
        let entries = [top].into_iter().chain(parts.iter().map(|part| part.entries[0]));
        let load = parts.iter().map(|part| part.load).sum();
        let mut whole = Self { entries: entries.collect(), load, ..Self::default() };
        parts.iter().enumerate().for_each(|(k, part)| whole.copy_children(1 + k, part));
        whole
    }

    /// Fetches all that is below a pair which was copied from `source`.
    fn copy_children(&mut self, index: usize, source: &Self) {
        let (Entry { first_child, children, .. }, first) = (self.entries[index], self.entries.len());
        if children > 0 {
            self.entries[index].first_child = first as u32;
            self.entries.extend_from_slice(&source.entries[first_child as usize..][..children as usize]);
            (first..self.entries.len()).for_each(|child| self.copy_children(child, source));
        }
    }

    /// Gives the pair's new proof.
    #[inline]
    fn visit(&mut self, motion: &Motion, visitor: &mut impl FrontVisitor, index: usize) -> Proof {
        self.spent = self.spent.wrapping_add(1);
        let Entry { a, b, children, .. } = self.entries[index];
        let proof = if children > 0 {
            self.visit_children(motion, visitor, index)
        } else {
            let separation = visitor.test(a, b);
            if separation.is_open(visitor.threshold()) {
                self.descend(motion, visitor, index, separation, true)
            } else {
                separation.proof(visitor.threshold())
            }
        };
        self.entries[index].store(motion, proof)
    }

    /// Opens or solves a pair without children. `latest` says that no other was tested since.
    fn descend(
        &mut self,
        motion: &Motion,
        visitor: &mut impl FrontVisitor,
        index: usize,
        separation: Separation,
        latest: bool,
    ) -> Proof {
        let Entry { a, b, children, .. } = self.entries[index];
        debug_assert_eq!(children, 0, "a pair is opened once");
        if visitor.gives_up(separation.lower_bound) {
            return Proof::NONE;
        }
        if let Some((side, nodes)) = visitor.split(a, b) {
            return self.open(motion, visitor, index, side, &nodes);
        }

        // Both are leaves. The visitor solves the pair that it has tested last.
        if !latest {
            visitor.test(a, b);
        }
        self.spent = self.spent.wrapping_add(VISITS_PER_SOLVE);
        let solved = visitor.solve(a, b).unwrap_or_else(|| {
            self.put_off.push(index as u32);
            Separation::OPEN
        });
        Separation { lower_bound: separation.lower_bound.max(solved.lower_bound), ..solved }.proof(visitor.threshold())
    }

    /// Grows the front below a pair, nearest child first, so that the threshold falls early.
    fn open(
        &mut self,
        motion: &Motion,
        visitor: &mut impl FrontVisitor,
        index: usize,
        side: Side,
        nodes: &[u32],
    ) -> Proof {
        // All children are tested first, to learn their order.
        let parent = self.entries[index];
        let first = self.allocate(nodes.len(), parent);
        let mut order = smallvec::SmallVec::<[(Separation, usize); Children::MAX]>::new();
        for (k, &node) in nodes.iter().enumerate() {
            let child = match side {
                Side::A => Entry::new(node, parent.b, parent.ball()),
                Side::B => Entry::new(parent.a, node, visitor.ball(node)),
            };
            self.entries[first + k] = child;
            order.push((visitor.test(child.a, child.b), first + k));
        }
        order.sort_unstable_by(|p, q| p.0.lower_bound.total_cmp(&q.0.lower_bound).then(q.1.cmp(&p.1)));

        // Each is then opened in turn, unless those before it have put it out of reach.
        let (mut all, mut latest) = (Proof::FOREVER, Some(first + nodes.len() - 1));
        for &(separation, child) in &order {
            let proof = if separation.is_open(visitor.threshold()) {
                self.descend(motion, visitor, child, separation, latest.take() == Some(child))
            } else {
                separation.proof(visitor.threshold())
            };
            all = all.and(self.entries[child].store(motion, proof));
        }
        (self.entries[index].first_child, self.entries[index].children) = (first as u32, nodes.len() as u16);
        all
    }

    /// A node holds the pieces of its children, so their slack is safe against its own motion.
    fn visit_children(&mut self, motion: &Motion, visitor: &mut impl FrontVisitor, index: usize) -> Proof {
        let Entry { first_child, children, .. } = self.entries[index];
        let (mut all, mut shallow, first) = (Proof::FOREVER, true, first_child as usize);

        // Only children that are awake are visited. The first two are asked at once, so that their square roots overlap.
        let pair = [self.entries[first].left(motion), self.entries[first + usize::from(children > 1)].left(motion)];
        for child in first..first + children as usize {
            let left = pair.get(child - first).copied().unwrap_or_else(|| self.entries[child].left(motion));
            all = all.and(if left.holds(visitor.threshold()) { left } else { self.visit(motion, visitor, child) });
            shallow &= self.entries[child].children == 0;
        }

        // Where all of them sleep and none has children, the pair's own proof may stand for theirs, and the front shrinks.
        if !(shallow && all.holds(visitor.threshold())) {
            return all;
        }
        let Some(proof) = self.entries[index].close(motion, visitor) else { return all };
        self.entries[first].first_child = std::mem::replace(&mut self.free[children as usize], first_child);
        self.entries[index].children = 0;
        proof
    }

    fn allocate(&mut self, count: usize, filler: Entry) -> usize {
        let first = self.free[count] as usize;
        if first == 0 {
            self.entries.resize(self.entries.len() + count, filler);
            return self.entries.len() - count;
        }
        self.free[count] = self.entries[first].first_child;
        first
    }
}
