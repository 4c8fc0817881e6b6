//! One frame's pass over the front, and the solving of its leaves.
//!
//! While the nearest pair is beyond the cut-off, each leaf is solved at once, since it may tighten the search. After
//! that the leaves are independent, so they are put off, and shared among threads if there are enough.

use super::collect::Collector;
use super::cull::Tested;
use super::{Scene, Traversal};
use crate::boundary::Scratch;
use feeler_bvh::internal::{Children, Search, Side, Slack, Verdict};
use feeler_geom::DVec3;
use rayon::prelude::*;

/// Waking another thread costs about as much as this many steps, at some 100 ns each.
const WORTH_A_THREAD: u64 = 1200;
/// Shares of the jobs for each thread, so that uneven ones even out.
const SHARES_PER_THREAD: usize = 12;

/// A pair of leaves that is put off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    leaves: [u32; 2],
    tested: Tested,
    ticket: u32,
    verdict: Verdict,
}

struct Pass<'a> {
    scene: &'a Scene<'a>,
    collector: &'a mut Collector,
    jobs: &'a mut Vec<Job>,
    scratch: [Scratch; 2],
    tested: Tested,
}

impl Search for Pass<'_> {
    #[inline]
    fn threshold(&self) -> f64 {
        self.collector.threshold(self.scene)
    }

    fn ball(&mut self, b: u32) -> (DVec3, f64) {
        let bounds = self.scene.bodies[1].node(b, &mut self.scratch[1]).bounds;
        (bounds.obb.frame.origin, bounds.radius())
    }

    #[inline]
    fn test(&mut self, a: u32, b: u32) -> Verdict {
        let (threshold, [first, second]) = (self.threshold(), &mut self.scratch);
        self.collector.work.tests += 1;
        self.tested = self.scene.test(
            [a, b],
            self.scene.bodies[0].node(a, first),
            self.scene.bodies[1].node(b, second),
            threshold,
        );
        self.tested.verdict()
    }

    #[inline]
    fn split(&mut self, a: u32, b: u32) -> Option<(Side, Children)> {
        self.scene.split([a, b], &mut self.scratch)
    }

    #[inline]
    fn solve(&mut self, a: u32, b: u32, ticket: u32) -> Verdict {
        if self.scene.request.cutoff.is_some() && self.threshold() <= self.scene.gaps[1] {
            self.jobs.push(Job { leaves: [a, b], tested: self.tested, ticket, verdict: Verdict::OPEN });
            return Verdict::OPEN;
        }
        self.collector.solve(self.scene, [a, b], self.tested, &mut self.scratch)
    }

    #[inline]
    fn gives_up(&mut self, far: f64) -> bool {
        let spent = self.collector.work.steps() + self.jobs.len() as u64 > self.scene.request.budget;
        if spent {
            self.collector.leave(far);
        }
        spent
    }
}

impl Scene<'_> {
    /// Opens the larger node.
    #[inline]
    pub(super) fn split(&self, nodes: [u32; 2], scratch: &mut [Scratch; 2]) -> Option<(Side, Children)> {
        let [a, b] = [0, 1].map(|k| {
            let node = self.bodies[k].node(nodes[k], &mut scratch[k]);
            if node.piece.is_some() { -1.0 } else { node.bounds.radius() }
        });
        if a.max(b) < 0.0 {
            return None;
        }
        Some(if a > b {
            (Side::A, self.bodies[0].children(nodes[0]))
        } else {
            (Side::B, self.bodies[1].children(nodes[1]))
        })
    }
}

/// Solves a pair of leaves for minima, outside the front. They count as contacts only if `as_contacts` is set.
pub(super) fn solve_again(scene: &Scene<'_>, collector: &mut Collector, leaves: [u32; 2], as_contacts: bool) {
    let count = collector.minima.len();
    collector.solve(scene, leaves, Tested { uncrossed: Slack::FOREVER, ..Tested::default() }, &mut Default::default());
    if !as_contacts {
        collector.minima.truncate(count);
    }
}

/// Searches all that is awake. If the budget runs out, gives a lower bound of the distance of what is left.
pub(super) fn traverse(engine: &mut Traversal, scene: &Scene<'_>) -> Option<f64> {
    let Traversal { front, collector, workers, jobs, load, .. } = engine;
    jobs.clear();
    let mut pass = Pass { scene, collector, jobs, scratch: Default::default(), tested: Tested::default() };
    front.traverse(&mut pass, scene.bodies[0].root(), scene.bodies[1].root());
    let before = collector.work.steps();
    let run = |collector: &mut Collector, jobs: &mut [Job]| {
        let mut scratch = Default::default();
        for job in jobs {
            job.verdict = collector.solve(scene, job.leaves, job.tested, &mut scratch);
        }
    };
    // Once the bodies meet, what one job finds spares the next its probes, so the order matters.
    let apart = collector.touch.is_none() && collector.overlap.is_none();
    let heavy = scene.request.parallel && apart && (*load).max(2 * jobs.len() as u64) > WORTH_A_THREAD;
    let threads = if heavy { rayon::current_num_threads() } else { 1 };
    let mut shared = threads > 1 && !jobs.is_empty();
    if shared {
        let share = jobs.len().div_ceil(threads * SHARES_PER_THREAD);
        workers.resize_with(workers.len().max(threads * SHARES_PER_THREAD), Collector::default);
        let workers = &mut workers[..jobs.len().div_ceil(share)];
        workers.iter_mut().for_each(|worker| worker.branch_from(collector));
        jobs.par_chunks_mut(share).zip(workers.par_iter_mut()).for_each(|(jobs, worker)| run(worker, jobs));
        shared = workers.iter().all(|worker| worker.touch.is_none() && worker.overlap.is_none());
        if shared {
            workers.iter_mut().for_each(|worker| collector.join(worker));
        }
    }
    if !shared {
        run(collector, jobs);
    }
    *load = collector.work.steps() - before;
    let threshold = collector.threshold(scene);
    jobs.iter().for_each(|job| front.settle(job.ticket, job.verdict, threshold));
    collector.unfinished
}
