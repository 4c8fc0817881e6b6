//! The engine for any two boundaries. [`Traversal::run`] is the main path of a query:
//!
//! 1. [`shells`] looks for a body that lies wholly inside the other.
//! 2. [`search`] walks the front through both hierarchies with the tests of [`cull`], and is left with candidate pairs of
//!    pieces. [`parallel`] shares that among threads; [`facing`] and [`follow`] are short cuts to the same pairs, and
//!    [`threads`] finds those between a bolt and its nut. Under an accuracy, [`kept`] may spare a frame the search.
//! 3. [`solve`] gives each pair to a solver, which fills a buffer and returns a status.
//! 4. The [`Collector`] verifies what is in the buffer, and keeps the minima and the nearest pair.
//!
//! Only values go back up: the threshold, which falls as nearer points are found, and what a solver has proved of its pair.

mod cull;
mod facing;
mod follow;
mod kept;
mod parallel;
mod search;
mod shells;
mod solve;
mod threads;

use crate::body::{Body, Engine, Findings, Known, Request};
use crate::clearance::{Clearance, Cleared};
use crate::manifold::collector::{Closest, Collector};
use crate::projection::project;
use crate::setup::Setup;
use crate::thresholds::candidates::{JUMP, LEAST_SIZE, WORTH_A_SEED};
use feeler_bvh::Front;
use feeler_geom::Pose;

/// The [`Engine`] that serves any two bodies, through their [`Boundary`](crate::boundary::Boundary).
#[derive(Default)]
pub struct Traversal {
    front: Front,
    /// What the slack on the front was proved for: crossings, depth and angle.
    proved_for: Option<(bool, f64, f64)>,
    /// The last nearest pair, with B's point in B's frame.
    last: Option<Closest>,
    cleared: Option<Cleared>,
    anchors: shells::Anchors,
    collector: Collector,
    parallel: parallel::ParallelTraversal,
    threads: threads::ThreadSearch,
    kept: kept::KeptMinima,
}

impl Engine for Traversal {
    fn run(&mut self, a: &dyn Body, b: &dyn Body, b_in_a: Pose, request: &Request, found: &mut Findings) {
        let mut setup = Setup::new(a, b, b_in_a, request);
        setup.pace = self.advance(&setup, b_in_a);
        setup.clearance = self.cleared.map_or(Clearance::NONE, |before| Clearance::since(before, b_in_a));
        self.collector.begin(&setup, found);

        // A buried body settles the state without a search. Otherwise any pair of points bounds the distance.
        if let Some(range) = request.range {
            self.anchors.check(&setup, &mut self.collector);
            if self.collector.overlap.is_none() {
                self.seed(&setup, range);
            }
        }

        let step = || last_step(&self.front, &setup, setup.gaps[1] + request.accuracy);
        if !self.kept.answer(&setup, &mut self.collector, step) {
            self.search(&setup);
        }

        self.collector.finish(&setup, found);
        let on_b = |last: Closest| Closest { points: [last.points[0], setup.seen_by(1, last.points[1])], ..last };
        self.last = self.collector.closest.map(on_b);
        self.cleared = self.collector.proved_distance(&setup).map(|distance| Cleared { distance, b_in_a });
    }

    fn follow(
        &mut self,
        a: &dyn Body,
        b: &dyn Body,
        b_in_a: Pose,
        request: &Request,
        known: &[Known],
        found: &mut Findings,
    ) {
        debug_assert!(request.range.is_none(), "a local search cannot tell the distance");
        let setup = Setup::new(a, b, b_in_a, request);
        self.collector.begin(&setup, found);
        follow::follow(&setup, &mut self.collector, known);
        self.collector.finish(&setup, found);
    }

    fn reserve(&mut self) {
        self.collector.reserve();
    }

    fn reshaped(&mut self, a: &dyn Body, b: &dyn Body) -> bool {
        (self.proved_for, self.last, self.cleared) = (None, None, None);
        self.anchors.clear();
        a.engine(b).is_none()
    }
}

impl Traversal {
    /// Solves every pair of pieces that may hold something.
    fn search(&mut self, setup: &Setup<'_>) {
        // What the front has proved leaves out the threads that were mated then.
        let mut mates = threads::Mates::default();
        if self.threads.mate(setup, &self.collector, &mut mates) {
            self.front.clear();
        }
        let setup = Setup { mated: &mates.threads, ..*setup };
        for mate in &mates.placed {
            self.threads.search(mate, &setup, &mut self.collector, &mut self.parallel);
        }

        // Candidate pairs are solved and verified. Where a body lists them for a point, the front has only the distance.
        if let Some(facing) = facing::Facing::new(&setup) {
            let nearest_only = Request { cutoff: None, ..*setup.request };
            self.parallel.search(&mut self.front, &setup.asking(&nearest_only), &mut self.collector);
            facing.collect(&setup, &mut self.collector);
        } else {
            self.parallel.search(&mut self.front, &setup, &mut self.collector);
        }
        self.kept.keep(&setup, &self.collector);
    }

    /// Moves the front to the new pose, or forgets it where its proofs are void or not worth waking. It gives the
    /// length of the step, which is infinite for a front that starts again.
    fn advance(&mut self, setup: &Setup<'_>, b_in_a: Pose) -> f64 {
        self.front.advance(b_in_a);

        let radii = setup.roots.map(|root| root.radius());
        let size = radii[0].min(radii[1]).max(LEAST_SIZE * radii[0].max(radii[1]));
        let pace = last_step(&self.front, setup, 0.0);

        let wanted = Some((setup.request.range.is_some(), setup.gaps[0], setup.request.angle));
        if std::mem::replace(&mut self.proved_for, wanted) != wanted
            || pace > JUMP * size
            || !setup.request.culling.coherence
        {
            self.front.clear();
            (self.last, self.cleared, self.parallel.load) = (None, None, 0);
            self.kept.clear();
            return f64::INFINITY;
        }
        pace
    }

    /// Gives the search a first pair of points, whose distance prunes it.
    fn seed(&mut self, setup: &Setup<'_>, range: f64) {
        if let Some(last) = self.last {
            // The last nearest points have moved with their bodies. Beyond the cut-off, their pieces may do better still.
            let points = [last.points[0], setup.placed(1, last.points[1])];
            self.collector.offer(Closest { distance: points[0].distance(points[1]), points, ..last });
            if last.distance > setup.gaps[1] {
                solve::solve_again(setup, &mut self.collector, last.leaves, false);
            }
        } else if range > WORTH_A_SEED * setup.tolerances.size || self.collector.buried.is_some() {
            // From the middle of B, a point is projected to and fro.
            let mut point = setup.placed(1, setup.roots[1].obb.frame.origin);
            let mut feet = [None; 2];
            let turns = if setup.roots[1].radius() == 0.0 { &[0, 1][..] } else { &[0, 1, 0][..] };
            for &body in turns {
                // A seed only prunes. Without one, the search covers the same leaves, and reports its own failures.
                let (own, work) = (setup.seen_by(body, point), &mut self.collector.work);
                feet[body] = project(setup.bodies[body], own, f64::INFINITY, work).unwrap_or(None);
                point = feet[body].map_or(point, |foot| setup.placed(body, foot.point));
            }
            if let [Some(a), Some(b)] = feet {
                let points = [a.point, setup.placed(1, b.point)];
                self.collector.offer(Closest::new(points, [a.located, b.located], [a.leaf, b.leaf], setup));
            }
        }
    }
}

/// The most that the last frame moved B's points within `margin` of the smaller body, where that is least overstated.
#[inline]
fn last_step(front: &Front, setup: &Setup<'_>, margin: f64) -> f64 {
    let smaller = usize::from(setup.roots[1].radius() <= setup.roots[0].radius());
    let center = setup.seen_by(1, setup.placed(smaller, setup.roots[smaller].obb.frame.origin));
    front.last_shift(center, setup.roots[smaller].radius() + margin)
}
