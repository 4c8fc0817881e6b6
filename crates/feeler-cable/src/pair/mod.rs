//! A cable against a cable, or against itself.
//!
//! Both may deform in every frame, so nothing that was proved in one frame holds in the next, and each starts afresh.

mod collect;
mod cones;
mod search;

use crate::Cable;
use crate::cubic::Cubic;
use crate::itself::Itself;
use collect::Collector;
use feeler_contact::State;
use feeler_contact::backend::{Body, Engine, Findings, Known, Nearest, Request, Star};
use feeler_geom::{DVec3, Frame, Pose};
use search::Search;
use std::any::Any;

#[derive(Default)]
pub(crate) struct CableEngine {
    stars: [Star; 2],
    /// The parameters of the last nearest pair, whose distance prunes the next search.
    last: [f64; 2],
}

/// The cable that `own` meets as `other`, and whether that is itself.
pub(crate) fn partner<'a>(own: &'a Cable, other: &'a dyn Body) -> Option<(&'a Cable, bool)> {
    let other = other as &dyn Any;
    if other.is::<Itself>() { Some((own, true)) } else { Some((other.downcast_ref()?, false)) }
}

fn cables<'a>(a: &'a dyn Body, b: &'a dyn Body, b_in_a: Pose) -> Option<([&'a Cable; 2], Option<Frame>)> {
    let a = (a as &dyn Any).downcast_ref()?;
    partner(a, b).map(|(b, itself)| ([a, b], (!itself).then(|| b_in_a.into())))
}

const NO_SPANS: [Cubic; 2] = [Cubic([DVec3::ZERO; 4]); 2];

/// What stands for the nearest pair of a cable that has no minimum against itself.
fn farthest_joints(found: &Collector<'_>) -> Option<Nearest> {
    let points = found.cables[0].control_points();
    let reach = |&joint: &usize| points[3 * joint].distance_squared(points[0]);
    let joint = (0..=points.len() / 3).max_by(|a, b| reach(a).total_cmp(&reach(b)))?;
    Some(Nearest { state: State::Separated, ..found.nearest(found.pair_at([0.0, joint as f64])?) })
}

impl Engine for CableEngine {
    fn run(&mut self, a: &dyn Body, b: &dyn Body, b_in_a: Pose, request: &Request, findings: &mut Findings) {
        let Some((cables, frame)) = cables(a, b, b_in_a) else { return };
        let mut found = Collector::new(cables, frame, request, findings, &mut self.stars);
        if let Some(last) = found.pair_at(self.last).filter(|_| !found.itself) {
            found.offer(last);
        }
        let mut search = Search { found, near: None, spans: NO_SPANS };
        search.run();
        let found = search.found;
        self.last = found.closest.map_or(self.last, |closest| closest.sites.map(|site| site.parameters.x));
        let nearest = found.closest.map(|closest| found.nearest(closest));
        findings.nearest =
            if request.range == Some(f64::INFINITY) { nearest.or_else(|| farthest_joints(&found)) } else { nearest };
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
        let Some((cables, frame)) = cables(a, b, b_in_a) else { return };
        let found = Collector::new(cables, frame, request, findings, &mut self.stars);
        Search { found, near: Some(known), spans: NO_SPANS }.run();
    }

    fn reshaped(&mut self, a: &dyn Body, b: &dyn Body) -> bool {
        cables(a, b, Pose::IDENTITY).is_some()
    }
}
