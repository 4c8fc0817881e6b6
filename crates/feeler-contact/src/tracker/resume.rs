//! Lets one tracker serve many pairs of shapes in turn, each of which keeps its own past.

use super::Tracker;
use super::escape::Probes;
use super::parts::PartSearch;
use crate::body::{Findings, Request};
use crate::{Contact, QueryError};
use feeler_geom::Pose;
use std::mem::swap;

/// The engines of one pair of shapes, for a pair that gains by them from frame to frame.
#[derive(Default)]
pub struct PairMemory(Option<Box<(PartSearch, Option<Box<Probes>>)>>);

impl PairMemory {
    /// Swaps these engines with the tracker's. A second call takes them back.
    pub fn exchange(&mut self, tracker: &mut Tracker) {
        let (search, probes) = &mut **self.0.get_or_insert_default();
        swap(search, &mut tracker.search);
        swap(probes, &mut tracker.probes);
    }
}

/// What a pair of shapes brings from its last frame.
#[derive(Debug)]
pub struct Past<'a> {
    /// The contacts that it had.
    pub contacts: &'a [Contact],
    /// A lower bound of the least gap of the bare shapes as they stand now. The search renews it.
    pub gap: &'a mut f64,
}

/// Stands in for the engine of two shapes that are each one unmoved body.
pub type GivenSearch<'a> = &'a mut dyn FnMut(&Request, &mut Findings);

/// Searches as [`Tracker::contacts`] does, but as if the tracker's last frame had been `past`. A contact that carries on
/// from there has its id, and any other has an id above all of those. [`latest`] gives them.
pub fn resume(
    tracker: &mut Tracker,
    poses: [Pose; 2],
    past: Past<'_>,
    given: Option<GivenSearch<'_>>,
) -> Result<(), QueryError> {
    tracker.manifold.ids.adopt(past.contacts);
    let request = tracker.request(tracker.query.reach(), None)?;
    match given {
        Some(find) => tracker.search.run_given(poses[0], &request, find),
        None => tracker.search.run(&tracker.shapes, poses, &request),
    }
    *past.gap = tracker.settle(poses, &request, *past.gap, Some(past.contacts));
    tracker.publish_if_complete(poses)
}

/// The contacts of a tracker's last frame.
pub fn latest(tracker: &Tracker) -> &[Contact] {
    tracker.report.as_ref().filter(|_| tracker.in_report).map_or(&tracker.contacts, |report| &report.contacts)
}
