//! A modelled cell, and what the searches along a line and over an area of it share.

use super::cell::within;
use super::thresholds::{CONTOUR_DEPTH, FOOT_ACCURACIES, REFINEMENT, RESOLUTION, SHIFT_SHARE, TURN_SHARE};
use super::{Cell, Open, ProbeSearch, descent, far_of};
use crate::enclosure::model::{FOOT, Lanes, Model, SOLVED, Terms, VALUE};
use crate::enclosure::part::Role;
use crate::enclosure::polynomial::{Range, Rectangle, SQUARE, lowest, narrow, place_in, value};
use feeler_bvh::Slack;
use feeler_geom::DVec2;

/// The lanes of the parameters that must lie between -1 and 1.
pub(super) const CONFINED: [usize; 3] = [FOOT, FOOT + 1, SOLVED];

/// For each lane, how far from zero or from its square a polynomial may be at a point that counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Margins {
    /// What a finer model would remove.
    pub error: Lanes,
    /// What is forgiven.
    pub noise: Lanes,
    /// What each unit of shift adds, and each radian of turn.
    pub shift: Lanes,
    pub turn: Lanes,
}

impl Margins {
    #[inline]
    pub fn threshold(&self, lane: usize) -> f64 {
        self.error[lane] + self.noise[lane]
    }

    /// The motion that uses up what a lane has to spare.
    #[inline]
    pub fn slack(&self, lane: usize, spare: f64) -> Slack {
        if self.turn[lane] == 0.0 {
            return Slack::of_shift(spare / self.shift[lane]);
        }
        Slack { shift: SHIFT_SHARE * spare / self.shift[lane], turn: TURN_SHARE * spare / self.turn[lane] }
    }

    /// The lane that proves for longest that no point counts, and what it has to spare: a slope that is nowhere zero, or
    /// a parameter that is everywhere outside its square.
    #[inline]
    pub fn exclusion<const N: usize>(&self, range: &Range<8>, slopes: [usize; N]) -> Option<(usize, f64)> {
        let mut best = None::<(usize, f64)>;
        let mut weigh = |lane: usize, limit: f64| {
            let spare = range.ball(lane).least() - self.threshold(lane) - limit;
            if spare > 0.0 && best.is_none_or(|(other, most)| spare * self.shift[other] > most * self.shift[lane]) {
                best = Some((lane, spare));
            }
        };
        slopes.into_iter().for_each(|lane| weigh(lane, 0.0));
        CONFINED.into_iter().for_each(|lane| weigh(lane, 1.0));
        best
    }
}

pub(super) struct Stage<'s, 'a, 'p> {
    pub search: &'s mut ProbeSearch<'a, 'p>,
    pub cell: Cell,
    pub model: &'s Model,
    pub margins: Margins,
    /// Bounds of half the cell's length along each of the probe's parameters.
    pub speeds: DVec2,
    /// Minima that no higher barrier than this parts count as one. It is a value of the field.
    pub resolution: f64,
}

impl<'s, 'a, 'p> Stage<'s, 'a, 'p> {
    /// A foot counts within the distance `forgiven` of the target's part.
    #[inline]
    pub fn new(
        search: &'s mut ProbeSearch<'a, 'p>,
        cell: Cell,
        model: &'s Model,
        speeds: DVec2,
        forgiven: f64,
    ) -> Self {
        search.evaluations += model.evaluations;
        let (level, errors) = (search.level_slope(model.steepness, model.stiffness), &model.errors);
        let mut noise = Lanes::ZERO;
        for axis in 0..2 {
            (noise[axis], noise[FOOT + axis]) = (level * speeds[axis], forgiven * errors.shift[FOOT + axis]);
        }
        let margins = Margins { error: errors.now, noise, shift: errors.shift, turn: errors.turn };
        Self { resolution: RESOLUTION * level * search.size, search, cell, model, margins, speeds }
    }

    pub fn run(&mut self) {
        let (terms, columns) = (&self.model.terms, self.model.columns);
        let range = Range::of(terms, columns);
        if self.is_blunt(&range) {
            return self.sharpen(&range);
        }
        if columns == 1 && !self.cell.open.touches {
            return self.along_curve();
        }
        let gaps = self.gaps(terms, columns, &range, &self.margins);
        if far_of(gaps) > self.search.pair.task.tolerance {
            self.cell.open = Open { minima: self.cell.open.minima, ..Open::NOTHING };
        }

        if columns == 1 {
            return self.along_curve();
        }
        if self.cell.open.contours {
            self.contours(SQUARE, 0);
        }
        if self.cell.open.minima || !self.cell.open.contours || self.cell.open.touches {
            self.area_of(SQUARE, 0, terms, (&range, gaps));
        }
    }

    /// Fills `terms` with the model over a part of the cell.
    #[inline]
    pub fn narrowed(&self, part: Rectangle, terms: &mut Terms) {
        terms.extend_from_slice(&self.model.terms);
        narrow(terms, self.model.columns, part);
    }

    /// Bounds of the gap, given the polynomials over some part.
    #[inline]
    pub fn gaps(&self, terms: &[Lanes], columns: usize, range: &Range<8>, margins: &Margins) -> [f64; 2] {
        let ([low, high], error, stretch) = (range.ball(VALUE).ends(), margins.error[VALUE], self.model.stretch);
        let (low, high) = (low.max(lowest(terms, columns, VALUE)) - error, high + error);
        [self.search.field.gap_of(low.min(low * stretch)), self.search.field.gap_of(high.max(high * stretch))]
    }

    /// The value of the field on the contours that are followed.
    pub fn contour_value(&self) -> f64 {
        self.search.field.value_of(-CONTOUR_DEPTH * self.search.pair.task.tolerance)
    }

    /// Records a part that a lane excludes.
    #[inline]
    pub fn exclude(&mut self, far: f64, margins: &Margins, (lane, spare): (usize, f64)) {
        self.search.record(far, margins.slack(lane, spare).and(Slack::of_shift(self.model.trust)));
    }

    /// The same for a lane of the model itself. What has no foot on the target is as far from it as it may shift.
    #[inline]
    pub fn exclude_all(&mut self, far: f64, (lane, spare): (usize, f64)) {
        let (margins, beside) = (self.margins, CONFINED.contains(&lane));
        self.exclude(if beside { far.max(spare / margins.shift[lane]) } else { far }, &margins, (lane, spare));
    }

    /// Whether a part of the cell over which the slopes are at most `steepest` holds one minimum at most.
    pub fn is_resolved(&self, [low, high]: Rectangle, steepest: DVec2) -> bool {
        steepest.dot(high - low) <= self.resolution || self.is_point([low, high])
    }

    pub fn is_point(&self, [low, high]: Rectangle) -> bool {
        0.5 * self.speeds.dot(high - low) <= self.search.point_size()
    }

    /// Leaves a part of the cell to a finer model.
    pub fn refine(&mut self, part: Rectangle, open: Open) {
        let (shares, tails) = (0.5 * (part[1] - part[0]), self.model.tails);
        let refinements = (self.cell.refinements + 1).min(FOOT_ACCURACIES.len() - 1);
        let mut cell = Cell {
            probe: within(self.cell.probe, part),
            open,
            refinements,
            accuracy: self.cell.accuracy.min(FOOT_ACCURACIES[refinements]),
            ..self.cell
        };

        // The error of four nodes shrinks with the fourth power of the part. Where that is too little, there are eight.
        let enough = (tails.element_sum() * REFINEMENT).max(self.margins.noise[0].min(self.margins.noise[1]));
        for axis in (0..2).filter(|_| self.model.columns > 1) {
            cell.dense[axis] |= tails[axis] * shares[axis].powi(4) > enough;
        }

        // Where nothing else would change, the part is halved.
        let (axis, lengths) = (usize::from(tails.y > tails.x), shares * self.speeds);
        let by_feet = refinements > self.cell.refinements
            && 2.0 * tails.element_sum() < self.margins.error[0] + self.margins.error[1];
        if by_feet || cell.dense != self.cell.dense || shares[axis] < 0.5 {
            self.search.waiting.push(cell);
        } else if lengths[axis] > self.search.point_size() {
            self.search.halve(cell, Role::Probe, axis);
        } else {
            self.search.halve_probe(cell, lengths, 1 - axis);
        }
    }

    /// The middle of a part if its foot is on the target, and otherwise the best of a few places.
    pub fn best_place(terms: &[Lanes], columns: usize, part: Rectangle) -> (DVec2, Lanes) {
        const SHARES: [f64; 5] = [0.0, -0.45, 0.45, -0.9, 0.9];
        let overhang = |lanes: &Lanes| CONFINED.map(|lane| lanes[lane].abs()).into_iter().fold(1.0, f64::max);
        let places = SHARES[..if columns == 1 { 1 } else { 5 }].iter().flat_map(|&v| SHARES.map(|u| DVec2::new(u, v)));
        let mut best = (f64::INFINITY, DVec2::ZERO, terms[0]);
        for place in places.map(|share| place_in(part, share)) {
            let lanes = value(terms, columns, place);
            if overhang(&lanes) < best.0 {
                best = (overhang(&lanes), place, lanes);
            }
            if best.0 == 1.0 {
                break;
            }
        }
        (best.1, best.2)
    }

    /// Hands on what a resolved part of the cell holds, starting from a place in it at which the model has these lanes.
    pub fn settle(&mut self, part: Rectangle, (place, lanes): (DVec2, &Lanes), open: Open) {
        let start = self.aim(place, lanes);
        if self.search.settle(start, open).is_none() {
            self.descend(part, open);
        }
    }

    /// Beside a pole, a start that is off the target may have no foot. Descent on both parts at once needs none.
    pub fn descend(&mut self, part: Rectangle, open: Open) {
        descent::descend(self.search, &Cell { probe: within(self.cell.probe, part), open, ..self.cell });
    }

    /// The probe's parameters at a place of the cell. The field is told where to look for its foot.
    pub fn aim(&mut self, place: DVec2, lanes: &Lanes) -> DVec2 {
        self.search.field.start(place_in(self.cell.target, DVec2::new(lanes[FOOT], lanes[FOOT + 1])));
        place_in(self.cell.probe, place.clamp(DVec2::NEG_ONE, DVec2::ONE))
    }
}
