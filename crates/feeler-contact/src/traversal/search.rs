//! One pass over the front, or over a share of it.
//!
//! While the nearest pair is beyond the cut-off, each leaf is solved at once, since it may tighten the search. After
//! that the leaves are independent, so they are put off.

use super::Scene;
use super::collect::Collector;
use super::cull::Tested;
use crate::boundary::Scratch;
use feeler_bvh::internal::{Children, Search, Side, Slack, Verdict};
use feeler_geom::DVec3;

/// A pair of leaves that is put off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    leaves: [u32; 2],
    tested: Tested,
    pub verdict: Verdict,
}

/// Solves the jobs in turn.
pub(super) fn solve_jobs(scene: &Scene<'_>, collector: &mut Collector, jobs: &mut [Job]) {
    let mut scratch = Default::default();
    for job in jobs {
        job.verdict = collector.solve(scene, job.leaves, job.tested, &mut scratch);
    }
}

pub(super) struct Pass<'a> {
    scene: &'a Scene<'a>,
    collector: &'a mut Collector,
    jobs: &'a mut Vec<Job>,
    scratch: [Scratch; 2],
    tested: Tested,
    /// The collector's, which only a solver changes.
    threshold: f64,
}

impl<'a> Pass<'a> {
    pub fn new(scene: &'a Scene<'a>, collector: &'a mut Collector, jobs: &'a mut Vec<Job>) -> Self {
        jobs.clear();
        let threshold = collector.threshold(scene);
        Self { scene, collector, jobs, scratch: Default::default(), tested: Tested::default(), threshold }
    }
}

impl Search for Pass<'_> {
    #[inline]
    fn threshold(&self) -> f64 {
        self.threshold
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
    fn solve(&mut self, a: u32, b: u32) -> Option<Verdict> {
        if self.collector.is_at_cutoff(self.scene) {
            self.jobs.push(Job { leaves: [a, b], tested: self.tested, verdict: Verdict::OPEN });
            return None;
        }
        let verdict = self.collector.solve(self.scene, [a, b], self.tested, &mut self.scratch);
        self.threshold = self.collector.threshold(self.scene);
        Some(verdict)
    }

    #[inline]
    fn gives_up(&mut self, far: f64) -> bool {
        let spent = self.collector.work.steps() + self.jobs.len() as u64 > self.collector.budget;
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
