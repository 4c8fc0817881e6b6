//! From a candidate pair of leaves to its solver.
//!
//! The solver knows nothing of the bodies. It fills a buffer with the pairs of points that have a common normal and with
//! the places where the pieces meet, and returns what it has proved. Only then is the buffer verified.

use super::cull::Tested;
use crate::boundary::Scratch;
use crate::manifold::collector::Collector;
use crate::manifold::creases::widened;
use crate::manifold::verify::Pieces;
use crate::setup::Setup;
use feeler_bvh::{Separation, Slack};
use feeler_geom::Frame;
use feeler_lmd::pieces::{Outcome, Task, Window, solve};

/// Searches a pair of leaves for what the tests have left, and gives what is then proved of it.
#[inline]
pub(super) fn solve_leaves(
    setup: &Setup<'_>,
    collector: &mut Collector,
    leaves: [u32; 2],
    (tested, window): (Tested, Option<Window>),
    scratch: &mut [Scratch; 2],
) -> Separation {
    let [first, second] = scratch;
    let (a, b) = (setup.bodies[0].node(leaves[0], first), setup.bodies[1].node(leaves[1], second));
    let (Some(first), Some(second)) = (a.piece, b.piece) else { return Separation::OPEN };

    // Once the bodies meet, minima only matter as contacts; once they overlap, crossings tell nothing new.
    let minima = !tested.cone_culled.holds() && (setup.request.cutoff.is_some() || collector.touch.is_none());
    let crossings = !tested.uncrossed.holds() && tested.lower_bound <= 0.0 && collector.overlap.is_none();
    if !(minima || crossings) {
        return tested.separation();
    }
    if collector.is_spent() {
        collector.leave(tested.lower_bound);
        return Separation::OPEN;
    }

    let tolerance = a.bounds.tolerance + b.bounds.tolerance + setup.tolerances.round_off;
    let centers = a.bounds.obb.frame.origin.distance(setup.placed(1, b.bounds.obb.frame.origin));
    let reach = centers + a.bounds.radius() + b.bounds.radius();
    let task = Task { minima, crossings, window, ..collector.task(setup, tolerance, reach) };

    // Where penetration is wanted, a face carries on under its creases.
    let wide = [first, second].map(|piece| widened(&piece.geometry, -setup.gaps[0]));
    let geometries = [wide[0].as_ref().unwrap_or(&first.geometry), wide[1].as_ref().unwrap_or(&second.geometry)];
    let pieces = Pieces { leaves, geometries, sheets: [first.sheet, second.sheet], lower_bound: tested.lower_bound };
    let proved = collector.solve_pieces(setup, &pieces, &setup.frames, &task).separation;

    // The solver speaks for what it was asked, and the tests for the rest.
    let lower_bound = proved.lower_bound.max(tested.lower_bound);
    if minima && crossings {
        return Separation { lower_bound, ..proved };
    }
    let (cone_culled, rest) = if minima { (proved.idle, proved.rest) } else { (tested.cone_culled, f64::INFINITY) };
    Separation { rest, ..Tested { lower_bound, cone_culled, ..tested }.separation() }
}

/// Solves a pair of leaves for minima, outside the front. They count as contacts only if `as_contacts` is set.
pub(super) fn solve_again(setup: &Setup<'_>, collector: &mut Collector, leaves: [u32; 2], as_contacts: bool) {
    let (count, tested) = (collector.minima.len(), Tested { uncrossed: Slack::FOREVER, ..Tested::default() });
    solve_leaves(setup, collector, leaves, (tested, None), &mut Default::default());
    if !as_contacts {
        collector.minima.truncate(count);
    }
}

impl Collector {
    /// Asks for the minima that are still of interest. Points within `tolerance` meet, and no two points of the pieces
    /// are farther apart than `reach`.
    #[inline]
    pub fn task(&self, setup: &Setup<'_>, tolerance: f64, reach: f64) -> Task {
        Task {
            minima: true,
            crossings: false,
            gaps: [setup.gaps[0] - tolerance, self.threshold(setup) + tolerance],
            tolerance,
            flat_slope: setup.tolerances.flat_slope,
            quasi_slope: setup.tolerances.quasi_slope,
            samples: setup.request.samples,
            reach,
            pace: setup.pace,
            window: None,
        }
    }

    /// Solves two pieces, counts the work, notes a solver that gave up, and keeps what passes verification.
    ///
    /// A's geometry is in A's frame. `frames` holds where B's geometry stands there, and the inverse of that.
    #[inline]
    pub fn solve_pieces(
        &mut self,
        setup: &Setup<'_>,
        pieces: &Pieces<'_>,
        frames: &[Frame; 2],
        task: &Task,
    ) -> Outcome {
        let outcome = solve(pieces.geometries[0], pieces.geometries[1], frames, task, &mut self.solutions);
        self.work.count_solve(&outcome);
        if !outcome.complete {
            self.leave(pieces.lower_bound);
        }
        self.verify(setup, pieces);
        outcome
    }
}
