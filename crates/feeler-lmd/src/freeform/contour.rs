//! Where a patch passes through a face.
//!
//! A curve of such points that is inside both trims somewhere, but not everywhere, crosses an edge, whose own pair finds
//! that. So one point of each piece of contour is enough, and a closed loop cannot be missed.

use super::Open;
use super::floor::{Floor, Pivot};
use super::settle::Crossing;
use super::stage::{CONFINED, Margins, Stage};
use super::thresholds::{DROWNED, MAX_HALVINGS, MAX_RETRIES, MAX_TRACE_HALVINGS, MONOTONE, SHARP_CONTOUR};
use crate::enclosure::model::{Lanes, SOLVED, SPARE, Terms, VALUE};
use crate::enclosure::number::Ball;
use crate::enclosure::polynomial::{
    Range, Rectangle, SQUARE, halves, lowest, majorants, narrow, place_in, strip, value,
};
use feeler_geom::DVec2;

impl Stage<'_, '_, '_> {
    pub(super) fn contours(&mut self, part: Rectangle, halvings: u32) {
        if self.search.gives_up() {
            return;
        }
        let (mut terms, columns, margins) = (Terms::new(), self.model.columns, self.margins);
        self.narrowed(part, &mut terms);
        terms[0][VALUE] -= self.contour_value();
        let (range, error) = (Range::of(&terms, columns), margins.error[VALUE]);
        let clear = range.ball(VALUE).least() > error || lowest(&terms, columns, VALUE) > error;
        if clear || margins.exclusion(&range, []).is_some() {
            return;
        }

        // Where the true slope keeps its sign, the contour is a graph over the other parameter.
        let sums = majorants(&terms, columns, DVec2::ONE);
        let mut pivots = [0, 1].map(|axis| Pivot { lane: VALUE, axis });
        pivots.sort_unstable_by(|a, b| b.rate(&terms, columns).abs().total_cmp(&a.rate(&terms, columns).abs()));
        for pivot in pivots {
            let sloped = range.ball(pivot.axis).least() > margins.error[pivot.axis]
                && pivot.wobble(&terms, columns, &sums) < MONOTONE;
            if let Some(floor) = sloped.then(|| pivot.floor(&terms, columns, &margins)).flatten() {
                return self.trace(part, (pivot, &floor), [-1.0, 1.0], 0);
            }
        }

        if range.radius[VALUE] <= DROWNED * error || self.is_point(part) || halvings == MAX_HALVINGS {
            return self.faint_contour(part, &terms);
        }
        let bent = usize::from(terms[2][VALUE].abs() > terms[2 * columns][VALUE].abs());
        match self.is_clear_of_fold(&mut terms, bent) {
            Some(true) => {}
            Some(false) if !self.is_sharp() => self.refine(part, Open { contours: true, ..Open::NOTHING }),
            _ => {
                let axis = usize::from(sums[2][VALUE] > sums[1][VALUE]);
                halves(part, axis).into_iter().for_each(|half| self.contours(half, halvings + 1));
            }
        }
    }

    fn is_sharp(&self) -> bool {
        self.margins.error[VALUE]
            <= SHARP_CONTOUR * self.resolution.max(self.search.pair.task.tolerance * self.model.steepness)
    }

    /// The gap is as near to the contour's all over the part as the model can tell.
    fn faint_contour(&mut self, part: Rectangle, terms: &[Lanes]) {
        if !(self.is_sharp() || self.is_point(part)) {
            return self.refine(part, Open { contours: true, ..Open::NOTHING });
        }
        let (place, lanes) = Self::best_place(terms, self.model.columns, SQUARE);
        self.settle(part, (place_in(part, place), &lanes), Open { touches: true, ..Open::NOTHING });
    }

    /// Whether the polynomial keeps clear of zero along the floor of its own valley or ridge, which is its extreme
    /// across. It is false if only the model's error is in the way, and there is no answer otherwise.
    fn is_clear_of_fold(&self, terms: &mut [Lanes], axis: usize) -> Option<bool> {
        let columns = self.model.columns;
        let (order, stride) = [(terms.len() / columns, columns), (columns, 1)][axis];
        for index in 0..terms.len() {
            let next = index / stride % order + 1;
            terms[index][SPARE] = if next < order { next as f64 * terms[index + stride][VALUE] } else { 0.0 };
        }

        let (pivot, exact) =
            (Pivot { lane: SPARE, axis }, Margins { error: Lanes::ZERO, noise: Lanes::ZERO, ..self.margins });
        let floor = pivot.floor(terms, columns, &exact)?;
        let value = Range::of(&floor.terms, 1).ball(VALUE) * pivot.rate(terms, columns).signum();
        let (spare, error) = (value.ends()[0] - floor.margins.error[VALUE], self.margins.error[VALUE]);
        (spare > -error).then_some(spare > error)
    }

    /// Hands on a point of each interval in which the contour is within the part and on the target.
    fn trace(&mut self, part: Rectangle, (pivot, floor): (Pivot, &Floor), range: [f64; 2], halvings: u32) {
        let mut terms = floor.terms;
        narrow(&mut terms, 1, strip(0, range));
        let (balls, middle) = (Range::of(&terms, 1), 0.5 * (range[0] + range[1]));
        if floor.margins.exclusion(&balls, []).is_some() {
            return;
        }

        // A contour along a side of either part may seem to be just outside from both neighbours, so the errors count.
        let is_within = |lane: usize, value: f64| value <= 1.0 + floor.margins.threshold(lane);
        let inside = CONFINED.iter().all(|&lane| is_within(lane, terms[0][lane].abs()));
        let whole = CONFINED.iter().all(|&lane| is_within(lane, balls.ball(lane).most()));
        if inside && (whole || halvings > 0) {
            let place = place_in(part, pivot.place(middle, terms[0][SOLVED].clamp(-1.0, 1.0)));
            let sides = [-1.0, 1.0].map(|side| self.gaps_at(place_in(part, pivot.place(middle, side))));
            let start = self.aim(place, &terms[0]);
            match self.search.cross(start, pivot.axis, sides) {
                Crossing::Met => return,
                Crossing::Lost => return self.descend(part, Open { contours: true, ..Open::NOTHING }),
                Crossing::Beyond if halvings >= MAX_RETRIES => return,
                Crossing::Beyond => {}
            }
        }
        if halvings < MAX_TRACE_HALVINGS {
            self.trace(part, (pivot, floor), [range[0], middle], halvings + 1);
            self.trace(part, (pivot, floor), [middle, range[1]], halvings + 1);
        }
    }

    /// The probe's parameters at a place of the cell, and bounds of the gap there.
    fn gaps_at(&self, place: DVec2) -> (DVec2, [f64; 2]) {
        let values =
            Ball { mid: value(&self.model.terms, self.model.columns, place)[VALUE], radius: self.margins.error[VALUE] };
        (place_in(self.cell.probe, place), values.ends().map(|value| self.search.field.gap_of(value)))
    }
}
