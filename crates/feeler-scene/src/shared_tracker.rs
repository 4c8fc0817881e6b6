//! One tracker that serves many pairs in turn, so that a pair need keep no more than its contacts.

use feeler_contact::backend::{
    Culling, GivenSearch, PairMemory, Past, culling, latest, resume, revision, with_culling,
};
use feeler_contact::{Contact, Query, QueryError, Shape, Tracker, Work};
use feeler_geom::Pose;

/// How many handles are kept for each side.
const HELD: usize = 16;

/// Where the minima of a pair come from.
pub(crate) enum Source<'a> {
    /// The thread's engine, from scratch.
    Shared,
    Own(&'a mut PairMemory),
    /// The caller finds them, between two shapes that are each one unmoved body.
    Given(GivenSearch<'a>),
}

/// The buffers of one thread.
#[derive(Default)]
pub(crate) struct SharedTracker {
    tracker: Option<Tracker>,
    /// Handles of recent shapes. Threads would contend for the reference count of a common shape if each search cloned it.
    held: [[Option<Shape>; HELD]; 2],
}

impl SharedTracker {
    /// The contacts of a pair, as [`Tracker::contacts`] finds them. One that carries on from `past` has its id, and
    /// any other has an id above all of those. The rest does not depend on which pairs came before.
    pub fn contacts(
        &mut self,
        shapes: [&Shape; 2],
        poses: [Pose; 2],
        query: Query,
        source: Source<'_>,
        past: Past<'_>,
        work: &mut Work,
    ) -> Result<&[Contact], QueryError> {
        let tracker = self.tracker.get_or_insert_with(|| Tracker::new(shapes[0], shapes[1], query));
        for ((current, held), wanted) in tracker.shapes_mut().iter_mut().zip(&mut self.held).zip(shapes) {
            if revision(current) != revision(wanted) {
                let kept = held[revision(wanted) as usize % HELD].take_if(|kept| revision(kept) == revision(wanted));
                let before = std::mem::replace(current, kept.unwrap_or_else(|| wanted.clone()));
                let place = revision(&before) as usize % HELD;
                held[place] = Some(before);
            }
        }

        // What the thread's engine remembers is of another pair.
        let (mut memory, given) = match source {
            Source::Shared => (None, None),
            Source::Own(memory) => (Some(memory), None),
            Source::Given(find) => (None, Some(find)),
        };
        let coherence = culling(&query).coherence && memory.is_some();
        tracker.set_query(with_culling(query, Culling { coherence, ..culling(&query) }));

        memory.iter_mut().for_each(|memory| memory.exchange(tracker));
        let outcome = resume(tracker, poses, past, given);
        *work += tracker.work();
        memory.iter_mut().for_each(|memory| memory.exchange(tracker));
        outcome.map(|()| latest(tracker))
    }

    /// Lets go of every shape, so that its owner can deform it in place. `idle` is any shape that is never deformed.
    pub fn release(&mut self, idle: &Shape) {
        self.held = Default::default();
        if let Some(tracker) = &mut self.tracker {
            *tracker.shapes_mut() = [idle.clone(), idle.clone()];
        }
    }
}
