//! One pass over the front, or over a share of it.
//!
//! While the nearest pair is beyond the cut-off, each leaf is solved at once, since it may tighten the search. After
//! that the leaves are independent, so they are put off.

use super::cull::Tested;
use super::solve::solve_leaves;
use crate::boundary::Scratch;
use crate::manifold::collector::Collector;
use crate::setup::Setup;
use crate::threaded::is_covered;
use feeler_bvh::{Children, FrontVisitor, Separation, Side, Slack};
use feeler_geom::DVec3;
use feeler_lmd::pieces::Window;

/// A pair of leaves that is put off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub leaves: [u32; 2],
    pub tested: Tested,
    pub window: Option<Window>,
    pub separation: Separation,
}

impl Job {
    #[inline]
    pub fn new(leaves: [u32; 2], tested: Tested) -> Self {
        Self { leaves, tested, window: None, separation: Separation::OPEN }
    }
}

/// Solves the jobs in turn.
pub(super) fn solve_jobs(setup: &Setup<'_>, collector: &mut Collector, jobs: &mut [Job]) {
    let mut scratch = Default::default();
    for job in jobs {
        job.separation = solve_leaves(setup, collector, job.leaves, (job.tested, job.window), &mut scratch);
    }
}

pub(super) struct Pass<'a> {
    setup: &'a Setup<'a>,
    collector: &'a mut Collector,
    jobs: &'a mut Vec<Job>,
    scratch: [Scratch; 2],
    tested: Tested,
    /// The collector's, which only a solver changes.
    threshold: f64,
}

impl<'a> Pass<'a> {
    pub fn new(setup: &'a Setup<'a>, collector: &'a mut Collector, jobs: &'a mut Vec<Job>) -> Self {
        jobs.clear();
        let threshold = collector.threshold(setup);
        Self { setup, collector, jobs, scratch: Default::default(), tested: Tested::default(), threshold }
    }
}

impl FrontVisitor for Pass<'_> {
    #[inline]
    fn threshold(&self) -> f64 {
        self.threshold
    }

    fn ball(&mut self, b: u32) -> (DVec3, f64) {
        let bounds = self.setup.bodies[1].node(b, &mut self.scratch[1]).bounds;
        (bounds.obb.frame.origin, bounds.radius())
    }

    #[inline]
    fn test(&mut self, a: u32, b: u32) -> Separation {
        let (threshold, [first, second]) = (self.threshold(), &mut self.scratch);
        self.collector.work.tests += 1;
        if self.setup.mated.iter().any(|threads| is_covered(threads, [a, b])) {
            return Separation { idle: Slack::FOREVER, ..Separation::OPEN };
        }
        self.tested = self.setup.test(
            [a, b],
            self.setup.bodies[0].node(a, first),
            self.setup.bodies[1].node(b, second),
            threshold,
        );
        self.tested.separation()
    }

    #[inline]
    fn split(&mut self, a: u32, b: u32) -> Option<(Side, Children)> {
        self.setup.split([a, b], &mut self.scratch)
    }

    #[inline]
    fn solve(&mut self, a: u32, b: u32) -> Option<Separation> {
        if self.collector.is_at_cutoff(self.setup) {
            self.jobs.push(Job::new([a, b], self.tested));
            return None;
        }
        let separation = solve_leaves(self.setup, self.collector, [a, b], (self.tested, None), &mut self.scratch);
        self.threshold = self.collector.threshold(self.setup);
        Some(separation)
    }

    #[inline]
    fn gives_up(&mut self, lower_bound: f64) -> bool {
        let spent = self.collector.work.steps() + self.jobs.len() as u64 > self.collector.budget;
        if spent {
            self.collector.leave(lower_bound);
        }
        spent
    }
}

impl Setup<'_> {
    /// Opens the larger node, and B's in a tie.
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
