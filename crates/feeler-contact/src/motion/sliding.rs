//! The first overlap along a motion in which the bodies may rest and slide on each other.
//!
//! It is conservative advancement towards a small depth instead of a clearance: no step lets the bodies sink by more than
//! that, and the state is asked after each. While they touch, [`advancement`] proves the long steps from their faces.

use super::{Flight, Impact, Motion, advancement};
use crate::boundary::Scratch;
use crate::thresholds::motion::{STEP_COST, WORTH_A_PROOF};
use crate::thresholds::sliding::{RESOLUTION, SINK_PER_SIZE, SINK_PER_TOLERANCE};
use crate::{Gap, Query, QueryError, Shape, State, Tracker};

fn tolerance(shape: &Shape) -> f64 {
    let boundaries = shape.parts().iter().map(|part| part.body.boundary());
    boundaries.map(|it| it.node(it.root(), &mut Scratch::default()).bounds.tolerance).fold(0.0, f64::max)
}

impl Tracker {
    /// The first time at which the shapes overlap as they move, if they do. Unlike [`Self::first_contact`] it lets them
    /// touch: a block may slide over a floor and a bolt may leave its seat, but neither may pass through anything. An
    /// overlap is only missed if it ends again before it is deeper than about a 100,000th of the smaller shape's size,
    /// or 16 times their tolerance.
    ///
    /// The query's [budget](Query::budget) is for the whole motion. Contacts and their ids are left as they were.
    pub fn first_overlap(&mut self, a: Motion, b: Motion) -> Result<Option<Impact>, QueryError> {
        let (flight, Query { accuracy, budget, .. }) = (Flight::new(self.shapes(), [a, b]), self.query());
        let tolerance = self.shapes().iter().map(tolerance).sum::<f64>() + flight.round_off();
        let sink = (SINK_PER_SIZE * flight.size).max(SINK_PER_TOLERANCE * tolerance);
        let (mut time, mut spent, mut normal, mut last_step) = (0.0, 0, None, 0.0);
        let mut patience = advancement::Patience::default();
        loop {
            let left = 1.0 - time;
            let Some(gap) = self.gap_in_flight(&flight, time, flight.speed * left)? else { return Ok(None) };
            if gap.state == State::Overlapping {
                let times = [(time - last_step).max(0.0), time];
                let (time, gap) = self.narrow_down(&flight, times, gap, RESOLUTION * sink / flight.speed)?;
                return Ok(Some(Impact { time, gap, normal }));
            }
            if left == 0.0 {
                return Ok(None);
            }
            normal = (gap.point_b - gap.point_a).try_normalize().filter(|_| gap.state == State::Separated);

            // Clear of each other, the bodies may lose half their distance in one step. In touch, they may sink.
            let distance = (gap.distance - accuracy).max(0.0);
            let plain = (distance + sink) / flight.speed;
            let room = if distance > sink { 0.5 * distance } else { sink };
            let mut step = plain;
            spent += self.work().steps() + STEP_COST;
            if plain * WORTH_A_PROOF < left && patience.is_due() {
                let aim = advancement::Aim {
                    time,
                    steps: advancement::worthwhile(plain, last_step, left),
                    level: distance - room,
                    room,
                    normal: normal.unwrap_or(feeler_geom::DVec3::Z),
                    cost_per_time: (self.work().steps() + STEP_COST) as f64 / plain,
                    in_touch: distance <= sink,
                };
                let proved =
                    advancement::longest_step(self.shapes(), &flight, &aim, budget.saturating_sub(spent), &mut spent);
                patience.note(proved.is_some());
                step = proved.unwrap_or(plain);
            }

            let next = (time + step).min(1.0);
            if spent > budget || next <= time {
                return Err(QueryError::Unfinished { clear_until: time });
            }
            (time, last_step) = (next, next - time);
        }
    }

    /// Halves the time between a pose that is free and one that overlaps as `gap` says.
    fn narrow_down(
        &mut self,
        flight: &Flight,
        [mut free, mut sunk]: [f64; 2],
        mut gap: Gap,
        resolution: f64,
    ) -> Result<(f64, Gap), QueryError> {
        while sunk - free > resolution.max(f64::EPSILON) {
            let middle = 0.5 * (free + sunk);
            match self.gap_in_flight(flight, middle, 0.0)?.filter(|gap| gap.state == State::Overlapping) {
                Some(found) => (sunk, gap) = (middle, found),
                None => free = middle,
            }
        }
        Ok((sunk, gap))
    }
}
