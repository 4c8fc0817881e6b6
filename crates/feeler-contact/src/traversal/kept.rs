//! Under an accuracy, the minima of a heavy search are kept while the bodies hardly move.
//!
//! A motion changes no gap by more than its length. So until that reaches half of the accuracy, the old nearest points
//! overstate the distance by less than the accuracy, and any new minimum is parted from an old one by a lower barrier than
//! that. Only the pairs of pieces that held minima are then solved again. If one has lost a minimum, all is searched.

use super::solve::solve_again;
use crate::body::Request;
use crate::manifold::collector::Collector;
use crate::setup::Setup;
use crate::thresholds::candidates::{KEPT_FRAMES, WORTH_KEEPING};

#[derive(Default)]
pub(super) struct KeptMinima {
    /// What the search was asked, if its minima may be kept.
    request: Option<Request>,
    /// The leaves of each minimum, in order.
    leaves: Vec<[u32; 2]>,
    /// How far the bodies have moved since, and in how many frames.
    moved: f64,
    frames: u32,
}

impl KeptMinima {
    pub fn clear(&mut self) {
        self.request = None;
    }

    /// Solves the kept pairs after another `step` of motion, and says whether that has answered the request.
    #[inline]
    pub fn answer(&mut self, setup: &Setup<'_>, collector: &mut Collector, step: impl FnOnce() -> f64) -> bool {
        let Some(request) = self.request else { return false };
        (self.moved, self.frames) = (self.moved + step(), self.frames + 1);
        let holds = Request { budget: request.budget, ..*setup.request } == request
            && 2.0 * self.moved <= request.accuracy
            && self.frames <= KEPT_FRAMES;

        let is_found = |minima: &[[u32; 2]]| {
            let known = collector.minima.len();
            solve_again(setup, collector, minima[0], true);
            collector.minima.len() - known >= minima.len()
        };
        let answered = holds && self.leaves.chunk_by(|a, b| a == b).all(is_found);
        if !answered {
            collector.minima.clear();
        }
        answered
    }

    /// Takes the findings of a whole search. Its distance must be exact, and clear of zero by more than the accuracy.
    #[inline]
    pub fn keep(&mut self, setup: &Setup<'_>, collector: &Collector) {
        let accuracy = setup.request.accuracy;
        let is_exact = || {
            let least = |tolerance: f64| setup.skin + accuracy + tolerance;
            setup.mated.is_empty()
                && collector.is_complete()
                && collector.is_apart()
                && collector.buried.is_none()
                && collector
                    .closest
                    .is_some_and(|pair| least(pair.tolerance) < pair.distance && pair.distance <= setup.gaps[1])
        };
        let is_worth = accuracy > 0.0 && collector.work.steps() > WORTH_KEEPING && is_exact();
        (self.request, self.moved, self.frames) = (is_worth.then_some(*setup.request), 0.0, 0);
        if is_worth {
            self.leaves.clear();
            self.leaves.extend(collector.minima.iter().map(|minimum| minimum.leaves));
            self.leaves.sort_unstable();
        }
    }
}
