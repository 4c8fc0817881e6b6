//! A cable against a cable, or against itself.
//!
//! Both may deform in every frame, so nothing that was proved in one frame holds in the next, and each starts afresh. The
//! search goes down the [runs] of spans, and on through the [parts] of each pair of spans, whose solutions go to the
//! common collector.

mod cones;
mod parts;
mod runs;
mod setting;

use crate::Cable;
use crate::itself::Itself;
use feeler_contact::backend::{Body, Collector, Engine, Findings, Known, Request};
use feeler_geom::Pose;
use setting::Setting;
use std::any::Any;

#[derive(Default)]
pub(crate) struct CableEngine {
    collector: Collector,
    /// The parameters of the last nearest pair, whose distance prunes the next search.
    last: [f64; 2],
}

/// The cable that `own` meets as `other`, and whether that is itself.
pub(crate) fn partner<'a>(own: &'a Cable, other: &'a dyn Body) -> Option<(&'a Cable, bool)> {
    let other = other as &dyn Any;
    if other.is::<Itself>() { Some((own, true)) } else { Some((other.downcast_ref()?, false)) }
}

fn cables<'a>(a: &'a dyn Body, b: &'a dyn Body) -> Option<([&'a Cable; 2], bool)> {
    let a = (a as &dyn Any).downcast_ref()?;
    partner(a, b).map(|(b, itself)| ([a, b], itself))
}

impl CableEngine {
    /// If any minima are `known`, only their spans and the ones beside those are searched.
    fn search(
        &mut self,
        [a, b]: [&dyn Body; 2],
        b_in_a: Pose,
        request: &Request,
        known: Option<&[Known]>,
        findings: &mut Findings,
    ) {
        let Some((cables, itself)) = cables(a, b) else { return };

        // A cable cannot be lifted off itself, so it keeps its contacts for as long as its centre lines are apart.
        let depth = if itself { request.depth.max(2.0 * cables[0].radius()) } else { request.depth };
        let request = Request { depth, ..*request };
        let (setting, found) = (Setting::new(cables, (!itself).then_some(b_in_a), &request), &mut self.collector);

        found.begin(&setting.setup, findings);
        if request.range.is_some() && !itself {
            setting.pair_at(self.last).into_iter().for_each(|last| found.offer(last));
        }
        runs::search(&setting, known, found);
        found.finish(&setting.setup, findings);

        self.last = found.closest().map_or(self.last, |closest| closest.sites.map(|site| site.parameters.x));
        if request.range == Some(f64::INFINITY) && findings.nearest.is_none() {
            findings.nearest = setting.farthest_joints();
        }
    }
}

impl Engine for CableEngine {
    fn run(&mut self, a: &dyn Body, b: &dyn Body, b_in_a: Pose, request: &Request, findings: &mut Findings) {
        self.search([a, b], b_in_a, request, None, findings);
    }

    fn follow(
        &mut self,
        a: &dyn Body,
        b: &dyn Body,
        b_in_a: Pose,
        request: &Request,
        known: &[Known],
        findings: &mut Findings,
    ) {
        self.search([a, b], b_in_a, request, Some(known), findings);
    }

    fn reserve(&mut self) {
        self.collector.reserve();
    }

    fn reshaped(&mut self, a: &dyn Body, b: &dyn Body) -> bool {
        cables(a, b).is_some()
    }
}
