//! One pair of the broad phase on its way through the hull level and the narrow search (Montanari, Algorithm 6).

use crate::body::Body;
use crate::diagnostics::{Levels, bytes};
use crate::narrow::{Narrow, Searcher, UNNUMBERED, is_buried, true_bound};
use crate::thresholds::pair::{CLEAR_BODIES, CLEAR_SPHERES, MAX_REST, STALE_FRONT};
use crate::{BodyId, Counters, Event, EventKind};
use feeler_contact::{Contact, Query};
use feeler_geom::DVec3;

/// Two bodies whose boxes meet.
pub(crate) struct Pair {
    /// The lower comes first, and is A.
    pub slots: [u32; 2],
    /// The boundaries are no nearer than this. Where it is positive, neither body lies within the other.
    pub bound: f64,
    /// Only pairs whose whole hulls have come within reach have more.
    close: Option<Box<Close>>,
}

/// A node of each body's hulls, and a lower bound of their distance when the front was last looked at.
#[derive(Clone, Copy)]
struct Entry {
    nodes: [u8; 2],
    bound: f64,
}

const ROOTS: Entry = Entry { nodes: [0; 2], bound: f64::NEG_INFINITY };

struct Close {
    narrow: Narrow,
    /// Each pair of parts is below one entry. If there is none, the roots are meant.
    front: Vec<Entry>,
    /// The motion since the front was last looked at, and since it started from the roots.
    spent: f64,
    age: f64,
    /// The steps that are left without GJK, and how many there were.
    rest: u8,
    last_rest: u8,
}

/// The buffers of one thread.
#[derive(Default)]
pub(crate) struct Workspace {
    pub searcher: Searcher,
    points: [Vec<DVec3>; 2],
    front: Vec<Entry>,
}

/// What a run of pairs has to report.
#[derive(Default)]
pub(crate) struct Tally {
    pub counters: Counters,
    pub events: Vec<Event>,
    pub incomplete: Vec<[BodyId; 2]>,
}

/// The two bodies of a pair, and what is asked of them.
pub(crate) struct Task<'a> {
    pub bodies: [&'a Body; 2],
    pub ids: [BodyId; 2],
    pub query: &'a Query,
    /// Boundaries that are farther apart have no contact.
    pub span: f64,
    /// The most that they closed in by in this step, and whether both stood still.
    pub approach: f64,
    pub is_still: bool,
    pub levels: Levels,
}

impl Pair {
    pub fn new(slots: [u32; 2]) -> Self {
        Self { slots, bound: f64::NEG_INFINITY, close: None }
    }

    /// Its bodies and its contacts, if it has any.
    #[inline]
    pub fn touching(&self) -> Option<([BodyId; 2], &[Contact])> {
        let Narrow { bodies, contacts, .. } = &self.close.as_ref()?.narrow;
        (!contacts.is_empty()).then_some((*bodies, contacts))
    }

    /// Gives an id to the first contact that has none.
    pub fn number(&mut self, id: u64) {
        let mut contacts = self.close.iter_mut().flat_map(|close| &mut close.narrow.contacts);
        if let Some(contact) = contacts.find(|contact| contact.id == UNNUMBERED) {
            contact.id = id;
        }
    }

    /// Ends all its contacts.
    pub fn end(&mut self, events: &mut Vec<Event>) {
        if let Some((bodies, contacts)) = self.touching() {
            events.extend(contacts.iter().map(|contact| Event { kind: EventKind::Ended, bodies, contact: contact.id }));
        }
        self.close = None;
    }

    /// The query has changed. A pair in contact must be looked at again, even if its bound is beyond the new reach.
    pub fn forget(&mut self) {
        if let Some(close) = &mut self.close {
            self.bound = f64::NEG_INFINITY;
            close.narrow.forget();
        }
    }

    /// Takes a step's motion off the bound, and says whether that still rules out a contact.
    #[inline]
    pub fn stays_apart(&mut self, approach: f64, strain: f64, span: f64) -> bool {
        if approach > 0.0 {
            self.bound = (self.bound - approach).next_down();
            if let Some(close) = &mut self.close {
                close.spent = (close.spent + approach).next_up();
                close.narrow.advance(approach, strain);
            }
        }
        self.bound > span
    }

    /// The rest of the step for a pair whose bound has run out.
    pub fn examine(&mut self, task: &Task<'_>, workspace: &mut Workspace, tally: &mut Tally) {
        if let Some(close) = self.close.as_mut().filter(|close| !close.narrow.contacts.is_empty() || close.rest > 0) {
            tally.counters.held += 1;
            if !close.narrow.stands(task) {
                close.rest = close.rest.saturating_sub(1);
                self.search(task, workspace, tally);
            }
            return;
        }
        tally.counters.measured += 1;
        let size = task.bodies[0].extent.radius.min(task.bodies[1].extent.radius);
        workspace.front.clear();
        if let Some(close) = &mut self.close {
            let spent = std::mem::take(&mut close.spent);
            close.age += spent;
            // New hulls come as an infinite motion, so no entry outlives its nodes.
            if close.age <= STALE_FRONT * size {
                workspace.front.extend(close.front.iter().map(|&entry| Entry { bound: entry.bound - spent, ..entry }));
            } else {
                close.age = 0.0;
            }
        }
        if workspace.front.is_empty() {
            workspace.front.push(ROOTS);
        }
        let was_outside = self.bound > 0.0 || self.close.as_ref().is_some_and(|close| close.narrow.gap > 0.0);
        self.bound = measure(task, workspace, &mut tally.counters);

        // The hulls of the parts cover only the boundary, so where the whole hulls meet, one body may hold the other.
        let may_hold = !was_outside && (workspace.front.len() > 1 || self.bound <= task.span);
        if may_hold && self.bound > 0.0 && (self.bound <= task.span || is_buried(task, tally)) {
            self.bound = 0.0;
        }
        if self.bound <= task.span && !task.bodies.iter().all(|body| body.is_mesh) {
            let bound =
                true_bound(task, task.span + size, tally).filter(|&bound| bound > task.span + CLEAR_BODIES * size);
            self.bound = bound.unwrap_or(self.bound);
        }
        if self.bound > task.span + CLEAR_SPHERES * size || (self.bound > task.span && workspace.front.len() == 1) {
            self.close = None;
            return;
        }
        let close = self.close.get_or_insert_with(|| Close::new(task.ids));
        close.front.clear();
        close.front.reserve_exact(workspace.front.len());
        close.front.extend_from_slice(&workspace.front);
        if self.bound > task.span {
            close.last_rest = 0;
        } else {
            (close.rest, close.last_rest) = (close.last_rest, (2 * close.last_rest).clamp(1, MAX_REST));
            self.search(task, workspace, tally);
        }
    }

    /// The narrow search, which need not look for an overlap that the hulls rule out.
    fn search(&mut self, task: &Task<'_>, workspace: &mut Workspace, tally: &mut Tally) {
        let narrow = &mut self.close.get_or_insert_with(|| Close::new(task.ids)).narrow;
        if self.bound > 0.0 {
            narrow.gap = narrow.gap.max(self.bound);
        }
        narrow.search(task, &mut workspace.searcher, tally);
    }

    /// A step without the hull level.
    pub fn examine_by_boxes(&mut self, task: &Task<'_>, workspace: &mut Workspace, tally: &mut Tally) {
        if task.bodies[0].bounds().distance(&task.bodies[1].bounds()) > task.span {
            return self.end(&mut tally.events);
        }
        self.search(task, workspace, tally);
    }

    pub fn memory(&self) -> usize {
        self.close.as_ref().map_or(0, |close| size_of::<Close>() + close.narrow.memory() + bytes(&close.front))
    }
}

/// Measures the entries of the front that have run out, and refines those within reach, until two parts are within
/// reach or none is. Returns the least bound.
fn measure(task: &Task<'_>, Workspace { front, points, .. }: &mut Workspace, counters: &mut Counters) -> f64 {
    let [a, b] = task.bodies;
    let b_in_a = b.pose.relative_to(a.pose);
    let mut at = 0;
    while let Some(entry) = front.get_mut(at) {
        if entry.bound > task.span {
            at += 1;
            continue;
        }
        let (Some(first), Some(second)) = (a.part(entry.nodes[0]), b.part(entry.nodes[1])) else { break };
        let centers = first.node.center.distance(b_in_a.transform_point(second.node.center));
        entry.bound = centers - first.reach() - second.reach();
        if entry.bound <= task.span + CLEAR_SPHERES * first.reach().min(second.reach()) {
            entry.bound = first.distance(&second, b_in_a, points);
            counters.gjk_calls += 1;
        }
        if entry.bound > task.span {
            continue;
        }
        let nodes = [first.node, second.node];
        let larger = nodes[0].children.is_none() || (nodes[1].children.is_some() && nodes[1].radius > nodes[0].radius);
        let side = usize::from(larger);
        let Some(children) = nodes[side].children else {
            // These two are the likeliest to end the next search too.
            front.swap(0, at);
            break;
        };
        let [low, high] = children.map(|child| {
            let mut below = *entry;
            below.nodes[side] = child;
            below
        });
        *entry = low;
        front.push(high);
    }
    front.iter().fold(f64::INFINITY, |least, entry| least.min(entry.bound))
}

impl Close {
    fn new(bodies: [BodyId; 2]) -> Box<Self> {
        Box::new(Self { narrow: Narrow::new(bodies), front: Vec::new(), spent: 0.0, age: 0.0, rest: 0, last_rest: 0 })
    }
}
