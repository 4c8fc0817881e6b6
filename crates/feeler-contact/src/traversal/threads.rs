//! The candidate pairs between a bolt and its nut.
//!
//! Every piece of one thread is near some piece of the other, and they slide by a good part of a piece in each frame, so
//! no pair on the front could sleep. Where two threads are mated, the front leaves them to [`feeler_lmd::screw`].
//!
//! Under an accuracy, most minima of a tight fit are only the ripple of its splines. Sectors are then solved one by one,
//! and each only until a contact that has been found speaks for it.

use super::cull::Tested;
use super::parallel::ParallelTraversal;
use super::search::{Job, solve_jobs};

use crate::boundary::{Piece, Scratch};
use crate::manifold::collector::Collector;
use crate::setup::Setup;

use crate::threaded::Threaded;
use feeler_bvh::Slack;
use feeler_lmd::pieces::Geometry;
use feeler_lmd::screw::{Candidate, Cover, Mate, Sector, Sieve, Wanted};
use smallvec::SmallVec;

/// The threads that are mated in one frame.
#[derive(Default)]
pub(super) struct Mates<'a> {
    pub threads: SmallVec<[[&'a Threaded; 2]; 1]>,
    pub placed: SmallVec<[Mate<'a>; 1]>,
}

#[derive(Default)]
pub(super) struct ThreadSearch {
    /// The screws of A and of B that were mated in the last frame, and whether B's was reversed.
    mated: SmallVec<[(usize, usize, bool); 2]>,
    sieve: Sieve,
    cover: Cover,
    sectors: Vec<Sector>,
    candidates: Vec<Candidate>,
}

impl ThreadSearch {
    /// Finds the threads that are mated, and says whether they are others than in the last frame.
    #[inline]
    pub fn mate<'a>(&mut self, setup: &Setup<'a>, collector: &Collector, mates: &mut Mates<'a>) -> bool {
        let screws = setup.bodies.map(|body| body.screws());
        if screws[0].is_empty() || screws[1].is_empty() || !setup.request.culling.screws {
            return !std::mem::take(&mut self.mated).is_empty();
        }

        let before = std::mem::take(&mut self.mated);
        let wanted = Wanted {
            gaps: [setup.gaps[0], collector.threshold(setup)],
            crossings: setup.request.range.is_some(),
            noise: setup.tolerances.round_off,
            flat_slope: setup.tolerances.flat_slope,
            quasi_slope: setup.tolerances.quasi_slope,
        };
        for (a, first) in screws[0].iter().enumerate() {
            for (b, second) in screws[1].iter().enumerate().filter(|(_, second)| first.has_lead_of(second)) {
                // A thread is prepared when it is first asked for. Where contacts are wanted, that is in the first frame,
                // and not in the one in which the nut arrives.
                let (b_in_a, is_along) = (&setup.frames[0], first.is_along(second, &setup.frames[0]));
                if !is_along && setup.request.cutoff.is_none() {
                    continue;
                }
                let reversed = first.is_against(second, b_in_a);
                let (Some(bolt), Some(nut)) = (setup.bodies[0].thread(a, false), setup.bodies[1].thread(b, reversed))
                else {
                    continue;
                };
                if let Some(mate) = is_along.then(|| Mate::new([&bolt.thread, &nut.thread], b_in_a, wanted)).flatten() {
                    mates.threads.push([bolt, nut]);
                    self.mated.push((a, b, reversed));
                    mates.placed.push(mate);
                }
            }
        }
        before != self.mated
    }

    /// Solves all that two threads may hold.
    pub fn search(
        &mut self,
        mate: &Mate<'_>,
        setup: &Setup<'_>,
        collector: &mut Collector,
        parallel: &mut ParallelTraversal,
    ) {
        let accuracy = setup.request.accuracy;
        self.sieve.sectors(mate, &mut self.sectors);
        if accuracy > 0.0 {
            self.cover.begin(mate, &self.sieve, &mut self.sectors);
        }

        if accuracy == 0.0 && collector.is_at_cutoff(setup) {
            // Nothing that is found changes what else is wanted, so the pairs are solved in any order.
            self.candidates.clear();
            for sector in &self.sectors {
                self.sieve.candidates(mate, sector, collector.threshold(setup), &mut self.candidates);
            }
            collector.work.tests += self.candidates.len() as u64;
            let jobs = self.candidates.iter().filter_map(|candidate| job(setup, candidate, collector.threshold(setup)));
            parallel.list(jobs);
            parallel.solve_listed(setup, collector, 0);
        } else {
            for index in 0..self.sectors.len() {
                self.search_sector(mate, self.sectors[index], setup, collector);
            }
        }
        collector.work.tests += self.sieve.tests;
    }

    fn search_sector(&mut self, mate: &Mate<'_>, mut sector: Sector, setup: &Setup<'_>, collector: &mut Collector) {
        let accuracy = setup.request.accuracy;
        sector.crossings &= collector.overlap.is_none();
        sector.minima = sector.minima && !(accuracy > 0.0 && self.cover.has(mate, &self.sieve, &sector, accuracy));

        self.candidates.clear();
        self.sieve.candidates(mate, &sector, collector.threshold(setup), &mut self.candidates);
        for candidate in &self.candidates {
            let candidate = Candidate { minima: candidate.minima && sector.minima, ..*candidate };
            if !(candidate.minima || candidate.crossings) {
                continue;
            }
            collector.work.tests += 1;
            let Some(job) = job(setup, &candidate, collector.threshold(setup)) else { continue };
            let known = collector.minima.len();
            solve_jobs(setup, collector, &mut [job]);
            if accuracy > 0.0 && collector.minima.len() > known {
                for found in &collector.minima[known..] {
                    self.cover.add(mate, &self.sieve, &sector, (found.gap, found.points[0], found.normal));
                }
                sector.minima &= !self.cover.has(mate, &self.sieve, &sector, accuracy);
            }
        }
    }
}

/// What the usual tests of two leaves leave of a candidate, if anything.
#[inline]
fn job(setup: &Setup<'_>, candidate: &Candidate, threshold: f64) -> Option<Job> {
    if candidate.is_sifted {
        let tested = Tested { uncrossed: Slack::FOREVER, ..Tested::default() };
        return Some(Job { window: candidate.window, ..Job::new(candidate.leaves, tested) });
    }
    let (leaves, [first, second]) = (candidate.leaves, &mut <[Scratch; 2]>::default());
    let (a, b) = (setup.bodies[0].node(leaves[0], first), setup.bodies[1].node(leaves[1], second));
    let mut tested = setup.test(leaves, a, b, threshold);
    if !candidate.minima {
        tested.cone_culled = Slack::FOREVER;
    }

    // The tests look for a loop between two faces where it is highest, and the threads where it is farthest round.
    let is_face = |piece: &Piece| matches!(piece.geometry, Geometry::Face(_) | Geometry::Patch(_));
    if !candidate.crossings {
        tested.uncrossed = Slack::FOREVER;
    } else if a.piece.is_some_and(is_face) && b.piece.is_some_and(is_face) {
        tested.uncrossed = Slack::NONE;
    }
    tested.separation().is_open(threshold).then(|| Job { window: candidate.window, ..Job::new(leaves, tested) })
}
