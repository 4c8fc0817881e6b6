//! One tracker that serves many pairs in turn, so that a pair need keep no more than its contacts.

use super::escape::Probes;
use super::parts::PartSearch;
use super::{Placed, Tracker};
use crate::body::{Findings, Request};
use crate::{Contact, Query, QueryError, Shape, Work};
use feeler_geom::Pose;
use std::mem::swap;

/// How many handles are kept for each side.
const HELD: usize = 16;

/// The engines of one pair, for pairs that gain by them from frame to frame.
#[derive(Default)]
pub struct PairMemory(Option<Box<(PartSearch, Option<Box<Probes>>)>>);

/// What a pair brings from its last frame.
pub struct Past<'a> {
    pub contacts: &'a [Contact],
    /// A lower bound of the least gap of the bare shapes as they stand now. The search renews it.
    pub gap: &'a mut f64,
}

/// Where the minima of a pair come from.
pub enum Source<'a> {
    /// The thread's engine, from scratch.
    Shared,
    Own(&'a mut PairMemory),
    /// The caller finds them, between two shapes that are each one unmoved body.
    Given(&'a mut dyn FnMut(&Request, &mut Findings)),
}

/// The buffers of one thread.
#[derive(Default)]
pub struct SharedTracker {
    tracker: Option<Tracker>,
    found: Findings,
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
        mut query: Query,
        source: Source<'_>,
        past: Past<'_>,
        work: &mut Work,
    ) -> Result<&[Contact], QueryError> {
        let tracker = self.tracker.get_or_insert_with(|| Tracker::new(shapes[0], shapes[1], query));
        for ((current, held), wanted) in tracker.shapes.iter_mut().zip(&mut self.held).zip(shapes) {
            if current.revision() != wanted.revision() {
                let kept = held[wanted.revision() as usize % HELD].take_if(|kept| kept.revision() == wanted.revision());
                let before = std::mem::replace(current, kept.unwrap_or_else(|| wanted.clone()));
                let place = before.revision() as usize % HELD;
                held[place] = Some(before);
            }
        }
        query.culling.coherence &= matches!(source, Source::Own(_));
        tracker.query = query;
        tracker.ids.adopt(past.contacts);
        let request = tracker.request(query.reach(), None)?;
        let exchange = |tracker: &mut Tracker, (search, probes): &mut (PartSearch, Option<Box<Probes>>)| {
            swap(search, &mut tracker.search);
            swap(probes, &mut tracker.probes);
        };
        let mut own = None;
        match source {
            Source::Shared => tracker.search.run(&tracker.shapes, poses, &request),
            Source::Own(memory) => {
                let memory = memory.0.get_or_insert_default();
                exchange(tracker, memory);
                own = Some(memory);
                tracker.search.run(&tracker.shapes, poses, &request);
            }
            Source::Given(find) => {
                self.found.clear();
                find(&request, &mut self.found);
                let (frame, search) = (poses[0].into(), &mut tracker.search);
                search.minima.clear();
                search.minima.extend(self.found.minima.iter().map(|&minimum| Placed::new(minimum, [0; 2], &frame)));
                (search.work, search.unsearched) = (self.found.work, self.found.unsearched);
            }
        }

        *past.gap = tracker.settle(poses, &request, *past.gap, Some(past.contacts));
        *work += tracker.work();
        let failure = tracker.search.unsearched.map(|_| tracker.incomplete());
        if failure.is_none() {
            tracker.publish(poses);
        }
        own.into_iter().for_each(|own| exchange(tracker, own));
        failure.map_or(Ok(&tracker.contacts), Err)
    }

    /// Lets go of every shape, so that its owner can deform it in place. `idle` is any shape that is never deformed.
    pub fn release(&mut self, idle: &Shape) {
        self.held = Default::default();
        if let Some(tracker) = &mut self.tracker {
            tracker.shapes = [idle.clone(), idle.clone()];
        }
    }
}

/// A number that all handles of a shape share until one of them is deformed.
pub fn revision(shape: &Shape) -> u64 {
    shape.revision()
}

/// How far apart the two points of a contact can be, on either side of zero.
pub fn contact_span(query: &Query) -> Option<f64> {
    query.reach().map(|reach| reach.max(query.max_depth))
}

/// What was given to [`Query::angle`].
pub fn angle(query: &Query) -> f64 {
    query.angle
}

/// What was given to [`Query::parallel`].
pub fn is_parallel(query: &Query) -> bool {
    query.parallel
}
