//! The zeros of both slopes over a patch. Parts of the cell are halved until one slope has a [floor](super::floor).

use super::floor::Pivot;
use super::line::{Line, Scan, Stretch};
use super::stage::Stage;
use super::thresholds::{DROWNED, MAX_HALVINGS, MONOTONE, OWN_AXIS};
use super::{Open, far_of};
use crate::enclosure::model::{Lanes, SOLVED, Terms};
use crate::enclosure::polynomial::{Range, Rectangle, SQUARE, halves, majorants, place_in, strip};
use feeler_bvh::Slack;
use feeler_geom::DVec2;

impl Stage<'_, '_, '_> {
    fn area(&mut self, part: Rectangle, halvings: u32) {
        if self.search.gives_up() {
            return;
        }
        let mut terms = Terms::new();
        self.narrowed(part, &mut terms);
        let range = Range::of(&terms, self.model.columns);
        let gaps = self.gaps(&terms, self.model.columns, &range, &self.margins);
        self.area_of(part, halvings, &terms, (&range, gaps));
    }

    /// Searches a part of the cell, over which the model has these terms, range and gaps.
    pub(super) fn area_of(
        &mut self,
        part: Rectangle,
        halvings: u32,
        terms: &[Lanes],
        (range, gaps): (&Range<8>, [f64; 2]),
    ) {
        let (margins, columns, far) = (self.margins, self.model.columns, far_of(gaps));
        let open = Open { contours: false, ..self.cell.open };
        if let Some(exclusion) = margins.exclusion(range, [0, 1]) {
            if !self.is_short_lived(&margins, range, exclusion, halvings) {
                return self.exclude_all(far, exclusion);
            }
            let rates = majorants(terms, columns, DVec2::ONE);
            let axis = usize::from(rates[2][exclusion.0] > rates[1][exclusion.0]);
            return halves(part, axis).into_iter().for_each(|half| self.area(half, halvings + 1));
        }
        if self.search.drops_unwanted(open, gaps, far) {
            return;
        }

        // Mated faces touch all over, so any point will do, and for their minima any at which the gap is level.
        let is_flush = gaps[1].max(-gaps[0]) <= self.search.pair.task.tolerance;
        if is_flush && open.minima && halvings == 0 {
            let (place, lanes) = Self::best_place(terms, columns, SQUARE);
            let start = self.aim(place_in(part, place), &lanes);
            if self.search.settle_if_level(start, open) {
                return self.search.record(far, Slack::NONE);
            }
        }

        // Where the errors drown both slopes, halving shows nothing.
        let mated = is_flush && !open.minima;
        let drowned = |lane: usize| range.radius[lane] <= DROWNED * margins.error[lane] + margins.noise[lane];
        if mated || (drowned(0) && drowned(1)) || halvings == MAX_HALVINGS {
            self.search.record(far, Slack::NONE);
            let steepest = DVec2::from([0, 1].map(|lane| range.ball(lane).most() + margins.error[lane]));
            if !(mated || self.is_resolved(part, steepest)) {
                return self.refine(part, open);
            }
            let (place, lanes) = Self::best_place(terms, columns, SQUARE);
            return self.settle(part, (place_in(part, place), &lanes), open);
        }

        // The steadiest slope that stands clear of its error is solved for a parameter.
        let sums = majorants(terms, columns, DVec2::ONE);
        let mut best = None::<(f64, Pivot)>;
        for pivot in [(0, 0), (1, 1), (0, 1), (1, 0)].map(|(lane, axis)| Pivot { lane, axis }) {
            let wobble = pivot.wobble(terms, columns, &sums);
            let blur = margins.threshold(pivot.lane) / pivot.rate(terms, columns).abs();
            let cost = (wobble + blur) * if pivot.lane == pivot.axis { OWN_AXIS } else { 1.0 };
            if wobble < MONOTONE && DROWNED * blur < 1.0 && best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, pivot));
            }
        }
        if best.is_some_and(|(_, pivot)| self.valley(part, terms, pivot, far).is_some()) {
            return;
        }

        // Otherwise the axis is halved along which the slopes vary most beside their errors.
        let variation = |axis: usize| (0..2).map(|lane| sums[1 + axis][lane] / margins.threshold(lane)).sum::<f64>();
        for half in halves(part, usize::from(variation(1) > variation(0))) {
            self.area(half, halvings + 1);
        }
    }

    /// Searches a part along the floor of one slope, if it has one.
    fn valley(&mut self, part: Rectangle, terms: &[Lanes], pivot: Pivot, far: f64) -> Option<()> {
        let floor = pivot.floor(terms, self.model.columns, &self.margins)?;
        let (rate, own_axis) = (pivot.rate(terms, self.model.columns), pivot.lane == pivot.axis);

        // The determinant of the Hessian is the product of the pivot's rate and of the other slope's along the floor.
        let orientation = if own_axis { rate.signum() } else { -rate.signum() };
        let line =
            Line { terms: floor.terms, margins: floor.margins, slope: 1 - pivot.lane, orientation, far: Some(far) };
        let mut scan = Scan::default();
        self.scan(&line, [-1.0, 1.0], 0, &mut scan);

        let (threshold, width) = (self.margins.threshold(pivot.lane), line.margins.threshold(SOLVED));
        let is_ridge = own_axis && rate < 0.0;
        for &Stretch { range, steepest, is_crest } in &scan.stretches {
            // On a ridge, a minimum would lie within the strip, and no deeper than the slope across that allows.
            let mut open = Open { contours: false, ..self.cell.open };
            open.minima &= !(is_ridge && threshold * width * (part[1] - part[0])[pivot.axis] <= self.resolution);
            if open == Open::NOTHING {
                continue;
            }

            let [low, high] = line.over(range).1.ball(SOLVED).ends();
            let corners = [
                pivot.place(range[0], (low - width).clamp(-1.0, 1.0)),
                pivot.place(range[1], (high + width).clamp(-1.0, 1.0)),
            ];
            let found = corners.map(|corner| place_in(part, corner));
            let slopes =
                if pivot.lane == 0 { DVec2::new(threshold, steepest) } else { DVec2::new(steepest, threshold) };
            if !self.is_resolved(found, slopes) {
                self.refine(found, open);
                continue;
            }

            open.minima &= !(is_crest || is_ridge);
            if open != Open::NOTHING {
                let (along, lanes) = Self::best_place(&line.terms, 1, strip(0, range));
                let place = place_in(part, pivot.place(along.x, lanes[SOLVED].clamp(-1.0, 1.0)));
                self.settle(found, (place, &lanes), open);
            }
        }
        Some(())
    }
}
