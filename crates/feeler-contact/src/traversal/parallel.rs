//! Shares a heavy frame among threads, with the same bits as on one.
//!
//! Where the last frame was heavy too, each thread walks whole branches of the front and solves their leaves. Otherwise
//! one thread walks, and only the leaves are shared. Findings are joined in the order that one thread would make them,
//! and if the bodies turn out to meet or the budget runs short, the leaves are solved again in that order.

use super::search::{Job, Pass, solve_jobs};
use crate::manifold::collector::Collector;
use crate::setup::Setup;
use crate::thresholds::candidates::{AMPLE, SHARES_PER_THREAD, WORTH_A_THREAD};
use feeler_bvh::Front;
use std::sync::Mutex;

#[derive(Default)]
pub(super) struct ParallelTraversal {
    jobs: Vec<Job>,
    shares: Vec<ShareFindings>,
    /// The steps that the last frame took, if it could have been shared and is a guide to this one.
    pub load: u64,
}

/// What one share of the work has found.
#[derive(Default)]
struct ShareFindings {
    walking: Collector,
    jobs: Vec<Job>,
    solving: Collector,
}

impl ParallelTraversal {
    /// Searches all that is awake.
    pub fn search(&mut self, front: &mut Front, setup: &Setup<'_>, collector: &mut Collector) {
        let divisible = |collector: &Collector| collector.is_at_cutoff(setup) && collector.is_apart();

        // Branches of a heavy front are walked ahead. The calling thread then walks the trunk, or else all of it.
        let ample = self.load <= collector.steps_left() / AMPLE;
        let walkers = if divisible(collector) && ample { threads(setup, self.load) } else { 1 };
        let walked = if walkers > 1 { self.walk_shares(front, setup, collector, walkers) } else { 0 };
        front.traverse(
            &mut Pass::new(setup, collector, &mut self.jobs),
            setup.bodies[0].root(),
            setup.bodies[1].root(),
        );
        for share in &mut self.shares[..walked] {
            collector.join(&mut share.walking);
            self.jobs.append(&mut share.jobs);
        }

        self.solve_listed(setup, collector, walked);

        // The front takes what the solvers have proved, and its cut follows the load.
        front.settle(self.jobs.iter().map(|job| job.separation), collector.threshold(setup));
        self.load = if divisible(collector) { collector.work.steps() } else { 0 };
        if walkers > 1 {
            front.recut((walkers * SHARES_PER_THREAD) as u32);
        }
    }

    /// Takes pairs from another search than the front's.
    pub fn list(&mut self, jobs: impl Iterator<Item = Job>) {
        self.jobs.clear();
        self.jobs.extend(jobs);
    }

    /// Solves the pairs that are listed, unless so many shares that were `walked` have done so.
    pub fn solve_listed(&mut self, setup: &Setup<'_>, collector: &mut Collector, walked: usize) {
        // What the shares find counts only if the order cannot have mattered.
        let solvers = if collector.is_apart() { threads(setup, self.load.max(2 * self.jobs.len() as u64)) } else { 1 };
        let solved = if walked == 0 && solvers > 1 { self.solve_shares(setup, collector, solvers) } else { walked };
        let shares = &mut self.shares[..solved];
        let whole = shares.iter().all(|share| share.solving.is_apart() && share.solving.steps_left() > 0);
        let spent = shares.iter().map(|share| share.solving.work.steps()).sum::<u64>();
        if solved > 0 && whole && spent < collector.steps_left() {
            shares.iter_mut().for_each(|share| collector.join(&mut share.solving));
        } else {
            solve_jobs(setup, collector, &mut self.jobs);
        }
    }

    /// Walks and solves the branches that are awake, and gives their count.
    fn walk_shares(&mut self, front: &mut Front, setup: &Setup<'_>, main: &Collector, threads: usize) -> usize {
        let branches = front.shares(main.threshold(setup));
        let count = branches.len();
        self.shares.resize_with(self.shares.len().max(count), Default::default);
        share_out(branches.into_iter().zip(&mut self.shares[..count]), threads, |(mut branch, share)| {
            share.walking.branch_from(main, 1);
            branch.traverse(&mut Pass::new(setup, &mut share.walking, &mut share.jobs));
            share.solving.branch_from(main, count);
            solve_jobs(setup, &mut share.solving, &mut share.jobs);
        });
        count
    }

    /// Solves the jobs in runs, and gives the count of runs.
    fn solve_shares(&mut self, setup: &Setup<'_>, main: &Collector, threads: usize) -> usize {
        let length = self.jobs.len().div_ceil(threads * SHARES_PER_THREAD).max(1);
        let runs = self.jobs.chunks_mut(length);
        let count = runs.len();
        self.shares.resize_with(self.shares.len().max(count), Default::default);
        share_out(runs.zip(&mut self.shares[..count]), threads, |(jobs, share)| {
            share.solving.branch_from(main, count);
            solve_jobs(setup, &mut share.solving, jobs);
        });
        count
    }
}

/// How many threads are worth waking. Asking for the count starts rayon's threads, which light frames never need.
fn threads(setup: &Setup<'_>, load: u64) -> usize {
    if setup.request.parallel && load > WORTH_A_THREAD { rayon::current_num_threads() } else { 1 }
}

/// The caller starts at once, and others join as they wake. They take from the two ends, so that a share tends to meet
/// the cache that held it last.
fn share_out<T>(
    shares: impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Send,
    threads: usize,
    run: impl Fn(T) + Sync,
) {
    let (threads, queue) = (threads.min(shares.len()), Mutex::new(shares));
    let work = &|thread: usize| {
        let take = || {
            queue.lock().ok().and_then(|mut left| if thread.is_multiple_of(2) { left.next() } else { left.next_back() })
        };
        std::iter::from_fn(take).for_each(&run);
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|thread| scope.spawn(move |_| work(thread)));
        work(0);
    });
}
