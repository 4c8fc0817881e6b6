//! One step: hulls for new shapes, each body's motion, the list of pairs, and then every pair.
//!
//! Threads work on separate runs of bodies or pairs, and what they find is joined in the order of those runs.

use crate::body::Motion;
use crate::diagnostics::bytes;
use crate::hulls::Hulls;
use crate::pair::{Pair, Tally, Task, Workspace};
use crate::thresholds::threads::{
    MOVES_PER_JOB, PAIRS_PER_STEP, RUNS, SEARCHES_PER_JOB, STEPS_PER_CALL, WORTH_THREADS,
};
use crate::{Counters, EventKind, Scene, SceneError};
use feeler_contact::Shape;
use feeler_contact::backend::{is_parallel, revision};
use feeler_geom::DVec3;
use rayon::prelude::*;
use std::collections::HashMap;
use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// What a step keeps for the next, to save work and allocations.
#[derive(Default)]
pub(crate) struct Buffers {
    /// By the revision of their shape.
    known_hulls: HashMap<u64, Weak<Hulls>>,
    /// The median radius, and the number of bodies when it was taken.
    typical: (f64, usize),
    /// By slot.
    motions: Vec<Motion>,
    renewed: Vec<bool>,
    spare_pairs: Vec<Pair>,
    tallies: Vec<Tally>,
    workspaces: Mutex<Vec<Workspace>>,
    /// What the workspaces hold between steps.
    idle: Option<Shape>,
}

impl Buffers {
    fn workspaces(&self) -> MutexGuard<'_, Vec<Workspace>> {
        self.workspaces.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn memory(&self) -> usize {
        let events = self.tallies.iter().map(|tally| bytes(&tally.events)).sum::<usize>();
        bytes(&self.motions) + bytes(&self.renewed) + bytes(&self.spare_pairs) + events
    }
}

impl Scene {
    /// Finds all contacts among the bodies as they are now, on rayon's threads unless the query forbids it.
    ///
    /// Bodies that overlap have contacts with negative gaps, at any depth. The only error is [`SceneError::Incomplete`],
    /// and [`Self::incomplete`] then lists the pairs.
    pub fn step(&mut self) -> Result<(), SceneError> {
        let count = self.len() as u64;
        let before = take(&mut self.counters);
        self.counters.all_pairs = count * count.saturating_sub(1) / 2;
        self.events.clear();
        self.make_hulls();
        let renewed = self.move_bodies();
        if !renewed.is_empty() {
            self.renew_pairs(&renewed);
        }
        let outcome = self.examine_pairs(&before);
        self.number_contacts();
        self.close_books();
        outcome
    }

    /// The least number of items for one thread.
    pub(crate) fn job_length(&self, worthwhile: usize) -> usize {
        if is_parallel(&self.query) { worthwhile } else { usize::MAX }
    }

    /// Gives hulls to each body that has none, making them once for each shape.
    fn make_hulls(&mut self) {
        let (least, known) = (self.job_length(1), &mut self.buffers.known_hulls);
        let mut wanted = Vec::new();
        for &slot in &self.touched {
            let Some(body) = self.slots[slot as usize].body.as_mut().filter(|body| body.hulls.is_none()) else {
                continue;
            };
            match known.get(&revision(&body.shape)).and_then(Weak::upgrade) {
                Some(hulls) => {
                    body.restless = 0;
                    body.adopt(hulls);
                }
                None => wanted.push(((revision(&body.shape), body.restless > 0), slot)),
            }
        }
        if wanted.is_empty() {
            return;
        }
        wanted.sort_unstable();
        let groups: Vec<_> = wanted.chunk_by(|a, b| a.0 == b.0).collect();
        let make = |group: &&[((u64, bool), u32)]| {
            let ((_, rough), slot) = group[0];
            let shape = &self.slots[slot as usize].body.as_ref()?.shape;
            Some(Arc::new(if rough { Hulls::rough(shape) } else { Hulls::split(shape) }))
        };
        let made: Vec<_> = groups.par_iter().with_min_len(least).map(make).collect();
        for (group, hulls) in groups.into_iter().zip(made).filter_map(|(group, hulls)| Some((group, hulls?))) {
            if let (revision, false) = group[0].0 {
                known.insert(revision, Arc::downgrade(&hulls));
                self.counters.splits += 1;
            }
            for &(_, slot) in group {
                self.slots[slot as usize].body.iter_mut().for_each(|body| body.adopt(hulls.clone()));
            }
        }
        if known.len() > 2 * self.slots.len() {
            known.retain(|_, hulls| hulls.strong_count() > 0);
        }
    }

    /// Bounds each body's motion. Returns the slots that have lost their body, or whose body needs a new box.
    fn move_bodies(&mut self) -> Vec<u32> {
        let (least, Buffers { motions, renewed, .. }) = (self.job_length(MOVES_PER_JOB), &mut self.buffers);
        motions.resize(self.slots.len(), Motion::default());
        renewed.resize(self.slots.len(), false);
        let all = (&mut self.slots, motions, &mut *renewed).into_par_iter().enumerate().with_min_len(least);
        all.for_each(|(index, (slot, motion, renewed))| {
            (*motion, *renewed) = match &mut slot.body {
                Some(body) if body.touched => {
                    let within = self.broad.holds(index, &body.bounds().grown(0.5 * self.span));
                    (body.advance(), take(&mut body.needs_box) || !within)
                }
                Some(_) => (Motion::default(), false),
                None => (Motion::default(), true),
            };
        });
        self.touched.iter().copied().filter(|&slot| renewed[slot as usize]).collect()
    }

    fn typical_radius(&mut self) -> f64 {
        let (count, (radius, counted)) = (self.len(), self.buffers.typical);
        if count == 0 || (count < 2 * counted && counted < 2 * count) {
            return radius;
        }
        let mut radii: Vec<_> = self.slots.iter().filter_map(|slot| Some(slot.body.as_ref()?.extent.radius)).collect();
        self.buffers.typical = (*radii.select_nth_unstable_by(count / 2, f64::total_cmp).1, count);
        self.buffers.typical.0
    }

    /// Gives the slots new boxes, and brings the list of pairs up to date. Pairs that stay keep what they know.
    fn renew_pairs(&mut self, slots: &[u32]) {
        let typical = self.typical_radius();
        for &slot in slots {
            let bounds = self.body_at(slot).map(|body| {
                let skin = self.skin * body.extent.radius.min(typical).max(self.span);
                body.bounds().grown(0.5 * self.span + skin)
            });
            self.counters.boxes_renewed += u64::from(bounds.is_some());
            self.broad.set(slot, bounds);
        }
        self.broad.commit();

        let is_renewed = |slot: u32| self.buffers.renewed[slot as usize];
        let search = |mut found: Vec<[u32; 2]>, &slot: &u32| {
            let Some(body) = self.body_at(slot) else { return found };
            self.broad.neighbors(slot, |other| {
                let is_ours = slot < other || !is_renewed(other);
                if is_ours && self.body_at(other).is_some_and(|other| body.groups.allows(other.groups)) {
                    found.push([slot.min(other), slot.max(other)]);
                }
            });
            found
        };
        let lists = slots.par_iter().with_min_len(self.job_length(SEARCHES_PER_JOB)).fold(Vec::new, search);
        let mut found = lists.collect::<Vec<_>>().concat();
        found.sort_unstable();

        let Buffers { renewed, spare_pairs: merged, .. } = &mut self.buffers;
        let mut found = found.into_iter().peekable();
        for mut pair in self.pairs.drain(..) {
            while let Some(slots) = found.next_if(|slots| *slots < pair.slots) {
                merged.push(Pair::new(slots));
            }
            if found.next_if_eq(&pair.slots).is_some() || pair.slots.iter().all(|&slot| !renewed[slot as usize]) {
                merged.push(pair);
            } else {
                pair.end(&mut self.events);
            }
        }
        merged.extend(found.map(Pair::new));
        std::mem::swap(merged, &mut self.pairs);
    }

    fn examine_pairs(&mut self, before: &Counters) -> Result<(), SceneError> {
        let (mut pairs, mut tallies) = (take(&mut self.pairs), take(&mut self.buffers.tallies));
        self.counters.broad_pairs = pairs.len() as u64;
        let load =
            before.narrow_work.steps() + STEPS_PER_CALL * before.gjk_calls + self.counters.broad_pairs / PAIRS_PER_STEP;
        let shared = is_parallel(&self.query) && load + STEPS_PER_CALL * self.counters.boxes_renewed >= WORTH_THREADS;
        let length = pairs.len().div_ceil(if shared { RUNS } else { 1 }).max(1);
        let runs = pairs.len().div_ceil(length);
        tallies.resize_with(tallies.len().max(runs), Tally::default);
        pairs.par_chunks_mut(length).zip(&mut tallies).with_max_len(1).for_each(|(run, tally)| {
            let mut workspace = self.buffers.workspaces().pop().unwrap_or_default();
            // Neighbouring tallies share cache lines.
            let mut own = take(tally);
            run.iter_mut().for_each(|pair| self.examine(pair, &mut workspace, &mut own));
            *tally = own;
            self.buffers.workspaces().push(workspace);
        });
        self.incomplete.clear();
        for tally in &mut tallies[..runs] {
            self.counters += take(&mut tally.counters);
            self.events.append(&mut tally.events);
            self.incomplete.append(&mut tally.incomplete);
        }
        (self.pairs, self.buffers.tallies) = (pairs, tallies);
        let count = self.incomplete.len();
        self.incomplete.first().map_or(Ok(()), |&first| Err(SceneError::Incomplete { first, count }))
    }

    #[inline]
    fn examine(&self, pair: &mut Pair, workspace: &mut Workspace, tally: &mut Tally) {
        let [a, b] = pair.slots.map(|slot| &self.buffers.motions[slot as usize]);
        let (approach, is_still) = (a.approach(b), a.is_still() && b.is_still());
        if pair.stays_apart(approach, a.strain + b.strain, self.span) {
            tally.counters.remembered += 1;
        } else if let [Some(a), Some(b)] = pair.slots.map(|slot| self.body_at(slot)) {
            let ids = pair.slots.map(|slot| self.id_at(slot));
            let task = Task {
                bodies: [a, b],
                ids,
                query: &self.query,
                span: self.span,
                approach,
                is_still,
                levels: self.levels,
            };
            if self.levels.hulls {
                pair.examine(&task, workspace, tally);
            } else {
                pair.examine_by_boxes(&task, workspace, tally);
            }
            if let Some((_, contacts)) = pair.touching() {
                tally.counters.contact_pairs += 1;
                tally.counters.contacts += contacts.len() as u64;
            }
        }
    }

    /// Gives the new contacts their ids, in an order that no thread can change.
    fn number_contacts(&mut self) {
        self.events.sort_by_key(|event| event.bodies);
        for event in self.events.iter_mut().filter(|event| event.kind == EventKind::Began) {
            if let Ok(at) = self.pairs.binary_search_by_key(&event.bodies.map(|body| body.slot), |pair| pair.slots) {
                (event.contact, self.next_contact) = (self.next_contact, self.next_contact + 1);
                self.pairs[at].number(event.contact);
            }
        }
    }

    /// Frees the slots of removed bodies, and lets go of shapes so that they can be deformed in place.
    fn close_books(&mut self) {
        self.touched.retain(|&index| {
            let slot = &mut self.slots[index as usize];
            let Some(body) = &mut slot.body else {
                // A slot whose generations are used up is never given out again.
                self.free.extend(slot.generation.checked_add(1).map(|_| index));
                slot.generation = slot.generation.saturating_add(1);
                return false;
            };
            body.touched = body.restless > 0;
            if body.restless == 1 {
                body.hulls = None;
            }
            body.restless = body.restless.saturating_sub(1);
            body.touched
        });
        if self.buffers.idle.is_none() {
            self.buffers.idle = Shape::point(DVec3::ZERO).ok();
        }
        if let Some(idle) = &self.buffers.idle {
            self.buffers.workspaces().iter_mut().for_each(|workspace| workspace.searcher.tracker.release(idle));
        }
    }
}
