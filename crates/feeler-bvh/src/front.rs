//! The tree of tested node pairs, kept between frames (Crozet 4.5.1), in which a pair sleeps until motion has spent
//! its slack (Montanari 3.3).
//!
//! Motion is summed on two odometers: how far a pivot of B has travelled relative to A, and how far B has turned. A
//! point within `reach` of the pivot has then moved by at most `travel + turn * reach`. A pair stores its slack plus
//! that reading, so sleeping pairs cost nothing to keep up, and an inner pair stores the least of those below it, so
//! a sleeping subtree is not entered.

use crate::tree::Children;
use feeler_geom::{DVec3, Pose};

/// What a test has proved of a pair of nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// A lower bound of the distance between the pieces, beyond their tolerance. Zero where they may meet.
    pub far: f64,
    /// If positive: the pair holds nothing of interest until B's node has moved this far, however near they are.
    pub idle: f64,
    /// A lower bound of the distance between the parts of the pieces that `idle` does not speak for.
    pub rest: f64,
}

impl Verdict {
    /// Nothing is proved.
    pub const OPEN: Self = Self { far: 0.0, idle: 0.0, rest: f64::INFINITY };

    #[inline]
    pub fn is_open(&self, threshold: f64) -> bool {
        self.far <= threshold && self.idle_slack(threshold) <= 0.0
    }

    #[inline]
    fn idle_slack(&self, threshold: f64) -> f64 {
        self.idle.min(self.rest - threshold)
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
    /// How far from `pivot` the points of B's node lie, at most.
    fn reach(&mut self, b: u32, pivot: DVec3) -> f64;
    /// Tests a pair. A turn of B by some angle counts as a motion of that angle times `reach`.
    fn test(&mut self, a: u32, b: u32, reach: f64) -> Verdict;
    /// The children of one of the nodes, or none if both are leaves.
    fn split(&mut self, a: u32, b: u32) -> Option<(Side, Children)>;
    /// Searches the pair of leaves that was tested last, or puts that off until after the traversal and then calls
    /// [`Front::settle`] with `ticket`.
    fn solve(&mut self, a: u32, b: u32, reach: f64, ticket: u32) -> Verdict;
    /// Whether to give up on an open pair that is at least `far` apart.
    fn gives_up(&mut self, far: f64) -> bool;
}

/// The odometers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// A point of B, in B's frame.
    pub pivot: DVec3,
    last: Option<Pose>,
    travel: f64,
    turn: f64,
    /// The last frame's travel and turn.
    step: (f64, f64),
}

impl Motion {
    pub fn about(pivot: DVec3) -> Self {
        Self { pivot, ..Self::default() }
    }

    /// Adds the motion since the last pose.
    pub fn advance(&mut self, b_in_a: Pose) {
        let last = self.last.replace(b_in_a).unwrap_or(b_in_a);
        let half_sin = (b_in_a.rotation() * last.rotation().conjugate()).xyz().length();
        // Up to a half turn, the angle is below 2 s (1 + s²), where s is the sine of half of it.
        let turn = 2.0 * half_sin * (1.0 + half_sin * half_sin);
        self.step = (b_in_a.transform_point(self.pivot).distance(last.transform_point(self.pivot)), turn);
        self.travel += self.step.0;
        self.turn += self.step.1;
    }

    /// The most that a point within `reach` of the pivot has moved in all.
    #[inline]
    pub fn reading(&self, reach: f64) -> f64 {
        self.travel + self.turn * reach
    }

    /// The most that a point within `reach` of the pivot moved in the last frame.
    #[inline]
    pub fn last_step(&self, reach: f64) -> f64 {
        self.step.0 + self.step.1 * reach
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    a: u32,
    b: u32,
    first_child: u32,
    children: u32,
    reach: f64,
    /// The pair sleeps while `far` exceeds the reading plus the threshold, and `idle` exceeds the reading.
    far: f64,
    idle: f64,
}

const AWAKE: f64 = f64::NEG_INFINITY;
/// A closed pair is only worth its test if it then sleeps for this many frames.
const FRAMES_TO_CLOSE: f64 = 1.5;
/// Room for the front of most scenes, so that it need not grow in a servo loop.
const FIRST_CAPACITY: usize = 256;

/// The pairs that the last frame tested.
#[derive(Clone, Debug, Default)]
pub struct Front {
    entries: Vec<Entry>,
    /// For each count of children, the first free run of that length. Each links to the next by `first_child`; 0,
    /// the root's place, ends the list.
    free: [u32; Children::MAX + 1],
    pub motion: Motion,
}

impl Front {
    /// Forgets everything but the memory, and measures motion about `pivot` from now on.
    pub fn reset(&mut self, pivot: DVec3) {
        self.entries.clear();
        self.free.fill(0);
        self.motion = Motion::about(pivot);
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The count of pairs that it has room for in use.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Visits every pair under the roots that is awake, after [`Motion::advance`].
    pub fn traverse(&mut self, search: &mut impl Search, a: u32, b: u32) {
        if self.entries.is_empty() {
            self.entries.reserve(FIRST_CAPACITY);
            let reach = search.reach(b, self.motion.pivot);
            self.entries.push(Entry { a, b, first_child: 0, children: 0, reach, far: AWAKE, idle: AWAKE });
        }
        if !self.sleeps(0, search.threshold()) {
            self.visit(search, 0);
        }
    }

    /// Stores what a solver that was put off has proved.
    pub fn settle(&mut self, ticket: u32, verdict: Verdict, threshold: f64) {
        self.store(ticket as usize, verdict, threshold);
    }

    #[inline]
    fn sleeps(&self, index: usize, threshold: f64) -> bool {
        let entry = &self.entries[index];
        let reading = self.motion.reading(entry.reach);
        entry.far - reading > threshold && entry.idle > reading
    }

    /// Keeps whichever proof lasts longer.
    #[inline]
    fn store(&mut self, index: usize, verdict: Verdict, threshold: f64) {
        let entry = &mut self.entries[index];
        let reading = self.motion.reading(entry.reach);
        (entry.far, entry.idle) = if verdict.idle_slack(threshold) > (verdict.far - threshold).max(0.0) {
            (verdict.rest + reading, verdict.idle + reading)
        } else {
            (verdict.far + reading, f64::INFINITY)
        };
    }

    fn visit(&mut self, search: &mut impl Search, index: usize) {
        let Entry { a, b, reach, children, .. } = self.entries[index];
        if children > 0 {
            self.visit_children(search, index);
        } else {
            let verdict = search.test(a, b, reach);
            self.act(search, index, verdict, true);
        }
    }

    /// Acts on the verdict of a pair without children. `latest` says that no other was tested since.
    fn act(&mut self, search: &mut impl Search, index: usize, mut verdict: Verdict, latest: bool) {
        let Entry { a, b, reach, .. } = self.entries[index];
        if verdict.is_open(search.threshold()) {
            if search.gives_up(verdict.far) {
                self.entries[index].far = AWAKE;
                return;
            }
            if let Some((side, nodes)) = search.split(a, b) {
                return self.open(search, index, side, &nodes);
            }
            if !latest {
                verdict = search.test(a, b, reach);
            }
            if verdict.is_open(search.threshold()) {
                let solved = search.solve(a, b, reach, index as u32);
                verdict = Verdict { far: verdict.far.max(solved.far), ..solved };
            }
        }
        self.store(index, verdict, search.threshold());
    }

    /// Grows the front below a pair, nearest child first, so that the threshold falls early.
    fn open(&mut self, search: &mut impl Search, index: usize, side: Side, nodes: &[u32]) {
        let parent = self.entries[index];
        let first = self.allocate(nodes.len(), parent);
        let mut order = [(Verdict::OPEN, 0); Children::MAX];
        for (k, &node) in nodes.iter().enumerate() {
            let child = match side {
                Side::A => Entry { a: node, ..parent },
                Side::B => Entry { b: node, reach: search.reach(node, self.motion.pivot).min(parent.reach), ..parent },
            };
            self.entries[first + k] = child;
            order[k] = (search.test(child.a, child.b, child.reach), first + k);
        }
        let order = &mut order[..nodes.len()];
        order.sort_unstable_by(|p, q| p.0.far.total_cmp(&q.0.far).then(q.1.cmp(&p.1)));
        for (turn, &(verdict, child)) in order.iter().enumerate() {
            self.act(search, child, verdict, turn == 0 && child + 1 == first + nodes.len());
        }
        (self.entries[index].first_child, self.entries[index].children) = (first as u32, nodes.len() as u32);
        self.summarise(index);
    }

    fn visit_children(&mut self, search: &mut impl Search, index: usize) {
        let Entry { a, b, reach, first_child, children, .. } = self.entries[index];
        let mut quiet = true;
        for child in first_child as usize..(first_child + children) as usize {
            if !self.sleeps(child, search.threshold()) {
                self.visit(search, child);
                quiet &= self.sleeps(child, search.threshold());
            }
            quiet &= self.entries[child].children == 0;
        }
        if quiet {
            let (verdict, threshold) = (search.test(a, b, reach), search.threshold());
            if verdict.idle_slack(threshold).max(verdict.far - threshold)
                > FRAMES_TO_CLOSE * self.motion.last_step(reach)
            {
                self.entries[first_child as usize].first_child =
                    std::mem::replace(&mut self.free[children as usize], first_child);
                self.entries[index].children = 0;
                return self.store(index, verdict, threshold);
            }
        }
        self.summarise(index);
    }

    /// A parent reaches at least as far as its children, so their slack is safe on its faster odometer.
    #[inline]
    fn summarise(&mut self, index: usize) {
        let Entry { reach, first_child, children, .. } = self.entries[index];
        let (mut far, mut idle) = (f64::INFINITY, f64::INFINITY);
        for child in &self.entries[first_child as usize..][..children as usize] {
            let ahead = self.motion.turn * (reach - child.reach);
            (far, idle) = (far.min(child.far + ahead), idle.min(child.idle + ahead));
        }
        (self.entries[index].far, self.entries[index].idle) = (far, idle);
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
