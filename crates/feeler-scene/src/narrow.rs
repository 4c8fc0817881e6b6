//! The narrow search of one pair, and the contacts that it keeps from step to step.
//!
//! Two meshes keep a list of their near vertices, edges and faces, with a skin that their motion uses up. Any other pair keeps its
//! engines.

use crate::body::{Body, rigid_motion};
use crate::diagnostics::bytes;
use crate::pair::{Tally, Task};
use crate::shared_tracker::{SharedTracker, Source};
use crate::thresholds::lists::{
    LIFETIMES, LIST_BUDGET, LONGEST_SIDE, SKINS, STEPS_AFTER_GIVING_UP, TRIANGLES_ON_A_SPHERE,
};
use crate::{BodyId, Counters, Event, EventKind};
use feeler_contact::backend::{Findings, PairMemory, Past, Request, angle, bodies};
use feeler_contact::{Contact, State, Tracker};
use feeler_geom::Pose;
use feeler_mesh::Mesh;
use feeler_mesh::near_list::{ListSearch, NearList, Outlook};
use std::mem::take;

/// The id of a contact that has just begun, until the step numbers them all in order.
pub(crate) const UNNUMBERED: u64 = u64::MAX;

/// The buffers of one thread.
#[derive(Default)]
pub(crate) struct Searcher {
    pub tracker: SharedTracker,
    lists: ListSearch,
}

#[derive(Default)]
struct Facets {
    list: NearList,
    /// Where B stood in A when the list was made, and its skin.
    made: Option<(Pose, f64)>,
    /// How far the vertices of both have moved since then.
    strain: f64,
    /// Whether they had moved under the list before, so that this one must allow for it.
    deforms: bool,
    pause: u8,
}

pub(crate) struct Narrow {
    pub bodies: [BodyId; 2],
    pub contacts: Vec<Contact>,
    /// A lower bound of the least gap of the bare bodies. Where it is positive, they do not overlap.
    pub gap: f64,
    complete: bool,
    engines: PairMemory,
    facets: Facets,
}

/// About the side of a triangle, if they are spread evenly over a sphere.
fn triangle_side(body: &Body, mesh: &Mesh) -> f64 {
    body.extent.radius * (TRIANGLES_ON_A_SPHERE / mesh.triangles().len() as f64).sqrt().min(LONGEST_SIDE)
}

impl Facets {
    /// How much of the list's skin is used up, unless a new list is needed.
    fn moved(&self, [a, b]: [&Body; 2], b_in_a: Pose) -> Option<f64> {
        let (then, skin) = self.made.filter(|_| self.deforms || self.strain == 0.0)?;
        // Measured from where the list was made, rattling adds nothing. The smaller body overstates it least.
        let (shift, spread) = if b.extent.radius <= a.extent.radius {
            rigid_motion([then, b_in_a], b.extent.center, b.extent.radius)
        } else {
            rigid_motion([then.inverse(), b_in_a.inverse()], a.extent.center, a.extent.radius)
        };
        Some(shift.length() + spread + self.strain).filter(|&moved| moved <= skin)
    }

    /// Drops the list, and plans another if that will pay.
    fn plan(&mut self, task: &Task<'_>, meshes: [&Mesh; 2]) -> Option<Outlook> {
        let [a, b] = task.bodies;
        (self.made, self.deforms, self.pause) = (None, take(&mut self.strain) > 0.0, self.pause.saturating_sub(1));
        let side = triangle_side(a, meshes[0]).min(triangle_side(b, meshes[1]));
        (self.pause == 0 && LIFETIMES[1] * task.approach <= SKINS[0] * side).then(|| Outlook {
            reach: task.span,
            angle: angle(task.query),
            skin: (LIFETIMES[0] * task.approach).clamp(SKINS[1] * side, SKINS[0] * side),
            lever: if self.deforms { 0.0 } else { a.extent.radius.min(b.extent.radius) },
            budget: LIST_BUDGET,
        })
    }

    /// Returns whether there is a list now.
    fn renew(
        &mut self,
        task: &Task<'_>,
        meshes: [&Mesh; 2],
        b_in_a: Pose,
        lists: &mut ListSearch,
        counters: &mut Counters,
    ) -> bool {
        let Some(outlook) = self.plan(task, meshes) else { return false };
        counters.facet_lists += 1;
        if lists.list(meshes, b_in_a, outlook, &mut self.list, &mut counters.narrow_work.tests) {
            self.made = Some((b_in_a, outlook.skin));
        } else {
            (self.list, self.pause) = (NearList::default(), STEPS_AFTER_GIVING_UP);
        }
        self.made.is_some()
    }
}

impl Narrow {
    pub fn new(bodies: [BodyId; 2]) -> Self {
        Self {
            bodies,
            contacts: Vec::new(),
            gap: f64::NEG_INFINITY,
            complete: false,
            engines: PairMemory::default(),
            facets: Facets::default(),
        }
    }

    /// Takes note of how far the two bodies may have closed in during a step, and how far their vertices have moved.
    #[inline]
    pub fn advance(&mut self, approach: f64, strain: f64) {
        self.gap -= approach;
        self.facets.strain += strain;
    }

    /// The query has changed, so nothing that was found holds.
    pub fn forget(&mut self) {
        (self.complete, self.facets.made) = (false, None);
    }

    /// Whether the last search still holds. It must have been at the step before.
    pub fn stands(&self, task: &Task<'_>) -> bool {
        self.complete && task.is_still
    }

    pub fn search(&mut self, task: &Task<'_>, Searcher { tracker, lists }: &mut Searcher, tally: &mut Tally) {
        let ([a, b], mut listed) = (task.bodies, None);
        let variants = a.variants.as_ref().zip(b.variants.as_ref()).and_then(|(a, b)| a.pair(b, task.span));
        let shapes = variants.unwrap_or([&a.shape, &b.shape]);
        let source = match Mesh::of(shapes[0]).zip(Mesh::of(shapes[1])) {
            None if variants.is_some() => Source::Shared,
            None => Source::Own(&mut self.engines),
            Some((first, second)) => {
                let (meshes, b_in_a) = ([first, second], b.pose.relative_to(a.pose));
                let moved = self.facets.moved(task.bodies, b_in_a).or_else(|| {
                    (task.levels.lists && self.facets.renew(task, meshes, b_in_a, lists, &mut tally.counters))
                        .then_some(0.0)
                });
                match moved {
                    Some(moved) => {
                        let list = &self.facets.list;
                        Source::Given(listed.insert(move |request: &Request, found: &mut Findings| {
                            lists.run(meshes, b_in_a, request, list, moved, found);
                        }))
                    }
                    // The engine of two meshes gains nothing from the step before, and would be most of a pair's memory.
                    None => Source::Shared,
                }
            }
        };
        let Tally { counters, events, incomplete } = tally;
        let (poses, work) = ([a.pose, b.pose], &mut counters.narrow_work);
        let past = Past { contacts: &self.contacts, gap: &mut self.gap };
        let found = tracker.contacts(shapes, poses, *task.query, source, past, work);
        self.complete = found.is_ok();
        let found = found.inspect_err(|_| incomplete.push(self.bodies)).unwrap_or_default();
        counters.narrow_searches += 1;

        let event = |kind, contact| Event { kind, bodies: self.bodies, contact };
        let ended = self.contacts.iter().filter(|old| found.iter().all(|contact| contact.id != old.id));
        events.extend(ended.map(|old| event(EventKind::Ended, old.id)));
        // The tracker numbers new contacts above all earlier ones.
        let highest = self.contacts.iter().map(|old| old.id).max();
        self.contacts.clear();
        self.contacts.reserve_exact(found.len());
        self.contacts.extend_from_slice(found);
        for contact in self.contacts.iter_mut().filter(|contact| Some(contact.id) > highest) {
            contact.id = UNNUMBERED;
            events.push(event(EventKind::Began, UNNUMBERED));
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.contacts) + self.facets.list.memory()
    }
}

/// A lower bound of the distance of the bodies themselves, for curved ones whose hulls are far too large. It is not
/// looked for beyond `range`.
pub(crate) fn true_bound(task: &Task<'_>, range: f64, tally: &mut Tally) -> Option<f64> {
    let [a, b] = task.bodies;
    let tolerance = a.hulls.as_ref()?.tolerance? + b.hulls.as_ref()?.tolerance?;
    let mut tracker = Tracker::new(&a.shape, &b.shape, task.query.accuracy(0.0));
    let gap = tracker.gap_within(a.pose, b.pose, range);
    tally.counters.narrow_work += tracker.work();
    Some(gap.ok()?.map_or(range, |gap| gap.distance) - tolerance)
}

/// Whether one of two bodies whose boundaries are apart lies within the other, or may.
pub(crate) fn is_buried(task: &Task<'_>, tally: &mut Tally) -> bool {
    let is_boxed = |guest: &Body, host: &Body| {
        let bounds = host.bounds();
        bodies(&guest.shape).any(|(part, pose)| {
            let mut points =
                part.boundary().shells().iter().map(|shell| (guest.pose * pose).transform_point(shell[0].0));
            points.any(|point| point.clamp(bounds.min, bounds.max) == point)
        })
    };
    let [a, b] = task.bodies;
    if !is_boxed(a, b) && !is_boxed(b, a) {
        return false;
    }
    let mut tracker = Tracker::new(&a.shape, &b.shape, *task.query);
    let gap = tracker.gap_within(a.pose, b.pose, 0.0);
    tally.counters.narrow_work += tracker.work();
    gap.map_or(true, |gap| gap.is_some_and(|gap| gap.state == State::Overlapping))
}
