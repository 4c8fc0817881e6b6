//! The work that makes the proofs of a cell last, so that its pair can sleep.
//!
//! Between faces that nearly conform, the slopes are small beside the errors of a first model. To refine only what that
//! leaves in doubt would cost as much as a better model of the whole, and the rest would be excluded with nothing to spare.

use super::cell::within;
use super::stage::{Margins, Stage};
use super::thresholds::{BLUNT, FOOT_ACCURACIES, KEPT_SLOPE, LONG_SLEEP, SHARPENED, SHORT_SLEEP, SLACK_HALVINGS};
use super::{Cell, far_of};
use crate::enclosure::model::FOOT;
use crate::enclosure::polynomial::{Range, Rectangle, SQUARE};
use feeler_bvh::Slack;

impl Stage<'_, '_, '_> {
    /// The largest slope per unit of length, and the largest error of one.
    #[inline]
    fn slope_and_doubt(&self, range: &Range<8>) -> [f64; 2] {
        (0..1 + usize::from(self.model.columns > 1)).fold([0.0; 2], |[slope, doubt], lane| {
            let per_length = self.speeds[lane].recip();
            [slope.max(range.ball(lane).most() * per_length), doubt.max(self.margins.error[lane] * per_length)]
        })
    }

    /// Whether this is a first model, whose errors hide the slopes of a cell that is of interest.
    #[inline]
    pub(super) fn is_blunt(&self, range: &Range<8>) -> bool {
        let [slope, doubt] = self.slope_and_doubt(range);
        self.cell.open.minima
            && self.cell.accuracy == FOOT_ACCURACIES[0]
            && doubt > BLUNT * slope
            && self.margins.exclusion(range, []).is_none()
            && far_of(self.gaps(&self.model.terms, self.model.columns, range, &self.margins)) <= self.search.reach()
    }

    /// Leaves all of the cell that lies over the target to a finer model.
    pub(super) fn sharpen(&mut self, range: &Range<8>) {
        let (rim, [slope, doubt]) = (self.search.rim(self.speeds.max_element()), self.slope_and_doubt(range));
        let part = self.over_target(range, rim);
        if part != SQUARE {
            self.search.record(rim, Slack::of_shift(rim));
        }

        // The error of four nodes shrinks with the fourth power of the part.
        let (share, tails, widths) = (SHARPENED * slope / doubt, self.model.tails, 0.5 * (part[1] - part[0]));
        let is_rough = |axis: usize| tails[axis] * widths[axis].powi(4) > share * tails.element_sum();
        self.search.waiting.push(Cell {
            probe: within(self.cell.probe, part),
            accuracy: (FOOT_ACCURACIES[0] * share).max(FOOT_ACCURACIES[1]),
            dense: [0, 1].map(|axis| self.cell.dense[axis] || is_rough(axis)),
            ..self.cell
        });
    }

    /// The part of the cell outside of which no point has a foot on the target, until it has shifted by `rim`.
    fn over_target(&self, range: &Range<8>, rim: f64) -> Rectangle {
        let (terms, columns, [mut low, mut high]) = (&self.model.terms, self.model.columns, SQUARE);
        for lane in [FOOT, FOOT + 1] {
            let limit = 1.0 + self.margins.threshold(lane) + rim * self.margins.shift[lane];

            // The linear term of one parameter must make up what all the others cannot.
            for axis in 0..1 + usize::from(columns > 1) {
                let rate = terms[[columns, 1][axis]][lane];
                let (centre, radius) = (-range.mid[lane] / rate, (limit + range.radius[lane]) / rate.abs() - 1.0);
                if centre - radius > low[axis] {
                    low[axis] = centre - radius;
                }
                if centre + radius < high[axis] {
                    high[axis] = centre + radius;
                }
            }
        }
        if low.cmplt(high).all() { [low, high] } else { SQUARE }
    }

    /// Whether a part that a slope excludes had better be halved first, so that its proof lasts for some frames.
    #[inline]
    pub(super) fn is_short_lived(
        &self,
        margins: &Margins,
        range: &Range<8>,
        (lane, spare): (usize, f64),
        halvings: u32,
    ) -> bool {
        let middle = range.mid[lane].abs() - margins.threshold(lane);
        let step = margins.shift[lane] * self.search.pair.task.pace;
        lane < 2
            && halvings < SLACK_HALVINGS
            && spare < (KEPT_SLOPE * middle).min(LONG_SLEEP * step)
            && middle > SHORT_SLEEP * step
    }
}
