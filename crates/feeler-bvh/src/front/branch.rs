//! The tree of tested node pairs, kept between frames (Crozet 4.5.1), in which a pair sleeps until motion has spent
//! its slack (Montanari 3.3).
//!
//! A pair remembers where the centre of B's node stood in A's frame, and the reading of an odometer of B's turning. The
//! node's points have since moved by no more than the centre's displacement plus the turn times the node's radius. That
//! is far less than a bound for the whole body where it rolls or spins. An inner pair holds the least slack of those
//! below it, so a sleeping subtree is not entered.

use crate::tree::Children;
use feeler_geom::internal::Frame;
use feeler_geom::{DQuat, DVec3, Pose};

/// How long a proof lasts: until the points of B's node have shifted this far, or B has turned by this angle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slack {
    pub shift: f64,
    pub turn: f64,
}

/// One instruction, where `f64::min` takes several to look for NaN.
#[inline(always)]
fn least(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

impl Slack {
    pub const NONE: Self = Self { shift: 0.0, turn: 0.0 };
    pub const FOREVER: Self = Self { shift: f64::INFINITY, turn: f64::INFINITY };

    #[inline]
    pub fn of_shift(shift: f64) -> Self {
        Self { shift, ..Self::FOREVER }
    }

    #[inline]
    pub fn of_turn(turn: f64) -> Self {
        Self { turn, ..Self::FOREVER }
    }

    /// Whether anything is proved at all.
    #[inline]
    pub fn holds(self) -> bool {
        self.shift > 0.0 && self.turn > 0.0
    }

    /// While both last.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self { shift: least(self.shift, other.shift), turn: least(self.turn, other.turn) }
    }

    /// The first that holds.
    #[inline]
    pub fn or(self, other: Self) -> Self {
        if self.holds() { self } else { other }
    }

    /// For a slack that was proved for the shift of A's points as B sees them, which lie up to `span` from B's: a turn
    /// shifts them further, so a share is set aside for that.
    #[inline]
    pub fn seen_from_b(self, span: f64) -> Self {
        Self { shift: 0.8 * self.shift, turn: self.turn.min(0.2 * self.shift / span) }
    }
}

/// What a test has proved of a pair of nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// A lower bound of the distance between the pieces, beyond their tolerance. Zero where they may meet.
    pub far: f64,
    /// While this lasts the pair holds nothing of interest, however near they are.
    pub idle: Slack,
    /// A lower bound of the distance between the parts of the pieces that `idle` does not speak for.
    pub rest: f64,
}

impl Verdict {
    /// Nothing is proved.
    pub const OPEN: Self = Self { far: 0.0, idle: Slack::NONE, rest: f64::INFINITY };

    #[inline]
    pub fn is_open(&self, threshold: f64) -> bool {
        self.far <= threshold && !(self.idle.holds() && self.rest > threshold)
    }

    /// The proof that lasts longer.
    #[inline]
    fn proof(&self, threshold: f64) -> Proof {
        if self.idle.holds() && self.idle.shift.min(self.rest - threshold) > (self.far - threshold).max(0.0) {
            Proof { far: self.rest, idle: self.idle }
        } else {
            Proof { far: self.far, idle: Slack::FOREVER }
        }
    }
}

/// A pair sleeps while `far` exceeds the threshold and `idle` holds.
#[derive(Clone, Copy, Debug)]
struct Proof {
    far: f64,
    idle: Slack,
}

impl Proof {
    const NONE: Self = Self { far: f64::NEG_INFINITY, idle: Slack::NONE };

    #[inline]
    fn holds(&self, threshold: f64) -> bool {
        self.far > threshold && self.idle.holds()
    }

    #[inline]
    fn after(&self, shift: f64, turn: f64) -> Self {
        Self { far: self.far - shift, idle: Slack { shift: self.idle.shift - shift, turn: self.idle.turn - turn } }
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        Self { far: least(self.far, other.far), idle: self.idle.and(other.idle) }
    }
}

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
    /// Searches the pair of leaves that was tested last, or puts that off until after the traversal and then calls
    /// [`Front::settle`] with `ticket`.
    fn solve(&mut self, a: u32, b: u32, ticket: u32) -> Verdict;
    /// Whether to give up on an open pair that is at least `far` apart.
    fn gives_up(&mut self, far: f64) -> bool;
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    a: u32,
    b: u32,
    first_child: u32,
    children: u16,
    /// How many more chances to close the pair are let pass.
    patience: u16,
    center: DVec3,
    radius: f64,
    /// Where the centre stood, and the odometer, when the proof was made.
    anchor: DVec3,
    turned: f64,
    proof: Proof,
}

/// A closed pair is only worth its test if it then sleeps for this many frames.
const FRAMES_TO_CLOSE: f64 = 1.5;
/// A pair that could not be closed seldom can be at the next chance.
const PATIENCE: u16 = 5;

/// The pairs that the last frame tested.
#[derive(Clone, Debug)]
pub struct Front {
    entries: Vec<Entry>,
    /// For each count of children, the first free run of that length. Each links to the next by `first_child`; 0,
    /// the root's place, ends the list.
    free: [u32; Children::MAX + 1],
    /// Where B stands, and where it stood a frame ago.
    frames: [Frame; 2],
    rotation: Option<DQuat>,
    /// How far B has turned in all, and in the last frame.
    turned: f64,
    last_turn: f64,
}

impl Default for Front {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            free: [0; _],
            frames: [Frame::IDENTITY; 2],
            rotation: None,
            turned: 0.0,
            last_turn: 0.0,
        }
    }
}

impl Front {
    /// Forgets every pair.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.free.fill(0);
        self.turned = 0.0;
    }

    /// Starts a frame.
    pub fn advance(&mut self, b_in_a: Pose) {
        let before = self.rotation.replace(b_in_a.rotation());
        let half_sin = before.map_or(0.0, |before| (b_in_a.rotation() * before.conjugate()).xyz().length());
        // Up to a half turn, the angle is below 2 s (1 + s²), where s is the sine of half of it.
        self.last_turn = 2.0 * half_sin * (1.0 + half_sin * half_sin);
        self.turned += self.last_turn;
        self.frames = [b_in_a.into(), if before.is_some() { self.frames[0] } else { b_in_a.into() }];
    }

    /// The most that the last frame moved a point of a ball in B.
    #[inline]
    pub fn last_shift(&self, center: DVec3, radius: f64) -> f64 {
        self.frames[0].point(center).distance(self.frames[1].point(center)) + self.last_turn * radius
    }

    /// Visits every pair under the roots that is awake.
    pub fn traverse(&mut self, search: &mut impl Search, a: u32, b: u32) {
        if self.entries.is_empty() {
            let (center, radius) = search.ball(b);
            let (anchor, turned, proof) = (center, 0.0, Proof::NONE);
            self.entries.push(Entry {
                a,
                b,
                first_child: 0,
                children: 0,
                patience: 0,
                center,
                radius,
                anchor,
                turned,
                proof,
            });
        }
        if !self.left(0).holds(search.threshold()) {
            self.visit(search, 0);
        }
    }

    /// Stores what a solver that was put off has proved.
    pub fn settle(&mut self, ticket: u32, verdict: Verdict, threshold: f64) {
        self.store(ticket as usize, verdict.proof(threshold));
    }

    /// What motion has left of a pair's proof.
    #[inline]
    fn left(&self, index: usize) -> Proof {
        let entry = &self.entries[index];
        let turn = self.turned - entry.turned;
        entry.proof.after(self.frames[0].point(entry.center).distance(entry.anchor) + turn * entry.radius, turn)
    }

    #[inline]
    fn store(&mut self, index: usize, proof: Proof) -> Proof {
        let entry = &mut self.entries[index];
        (entry.anchor, entry.turned, entry.proof) = (self.frames[0].point(entry.center), self.turned, proof);
        proof
    }

    /// Gives the pair's new proof.
    #[inline]
    fn visit(&mut self, search: &mut impl Search, index: usize) -> Proof {
        let Entry { a, b, children, .. } = self.entries[index];
        let proof = if children > 0 {
            self.visit_children(search, index)
        } else {
            let verdict = search.test(a, b);
            if verdict.is_open(search.threshold()) {
                self.descend(search, index, verdict, true)
            } else {
                verdict.proof(search.threshold())
            }
        };
        self.store(index, proof)
    }

    /// Opens or solves a pair without children. `latest` says that no other was tested since.
    fn descend(&mut self, search: &mut impl Search, index: usize, verdict: Verdict, latest: bool) -> Proof {
        let Entry { a, b, .. } = self.entries[index];
        if search.gives_up(verdict.far) {
            return Proof::NONE;
        }
        if let Some((side, nodes)) = search.split(a, b) {
            return self.open(search, index, side, &nodes);
        }
        if !latest {
            search.test(a, b);
        }
        let solved = search.solve(a, b, index as u32);
        Verdict { far: verdict.far.max(solved.far), ..solved }.proof(search.threshold())
    }

    /// Grows the front below a pair, nearest child first, so that the threshold falls early.
    fn open(&mut self, search: &mut impl Search, index: usize, side: Side, nodes: &[u32]) -> Proof {
        let parent = Entry { patience: 0, ..self.entries[index] };
        let first = self.allocate(nodes.len(), parent);
        let mut order = smallvec::SmallVec::<[(Verdict, usize); Children::MAX]>::new();
        for (k, &node) in nodes.iter().enumerate() {
            let child = &mut self.entries[first + k];
            *child = parent;
            match side {
                Side::A => child.a = node,
                Side::B => (child.b, (child.center, child.radius)) = (node, search.ball(node)),
            }
            order.push((search.test(child.a, child.b), first + k));
        }
        order.sort_unstable_by(|p, q| p.0.far.total_cmp(&q.0.far).then(q.1.cmp(&p.1)));
        let (mut all, mut latest) = (Proof { far: f64::INFINITY, idle: Slack::FOREVER }, Some(first + nodes.len() - 1));
        for &(verdict, child) in &order {
            let open = verdict.is_open(search.threshold());
            let proof = if open {
                self.descend(search, child, verdict, latest.take() == Some(child))
            } else {
                verdict.proof(search.threshold())
            };
            all = all.and(self.store(child, proof));
        }
        (self.entries[index].first_child, self.entries[index].children) = (first as u32, nodes.len() as u16);
        all
    }

    /// A node holds the pieces of its children, so their slack is safe against its own motion.
    fn visit_children(&mut self, search: &mut impl Search, index: usize) -> Proof {
        let Entry { a, b, first_child, children, patience, center, radius, .. } = self.entries[index];
        let (mut all, mut shallow) = (Proof { far: f64::INFINITY, idle: Slack::FOREVER }, true);
        let first = first_child as usize;
        // Two at once, so that their square roots overlap.
        let pair = [self.left(first), self.left(first + usize::from(children > 1))];
        for child in first..first + children as usize {
            let left = pair.get(child - first).copied().unwrap_or_else(|| self.left(child));
            all = all.and(if left.holds(search.threshold()) { left } else { self.visit(search, child) });
            shallow &= self.entries[child].children == 0;
        }
        if !(shallow && all.holds(search.threshold())) {
            return all;
        }
        self.entries[index].patience = patience.checked_sub(1).unwrap_or(PATIENCE);
        if patience > 0 {
            return all;
        }
        let proof = search.test(a, b).proof(search.threshold());
        let soon = proof.after(FRAMES_TO_CLOSE * self.last_shift(center, radius), FRAMES_TO_CLOSE * self.last_turn);
        if !soon.holds(search.threshold()) {
            return all;
        }
        self.entries[first_child as usize].first_child =
            std::mem::replace(&mut self.free[children as usize], first_child);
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
