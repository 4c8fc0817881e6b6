//! The zeros of a slope along a line: a curve, or the floor of a valley on a patch.
//!
//! An interval is dropped where the polynomial keeps clear of zero by more than its error. Where it is monotone, the
//! stretch in which the true slope can vanish follows from its root. Any other interval is halved, until the error
//! drowns it.

use super::stage::{Margins, Stage};
use super::thresholds::{DROWNED, LAST_STEP, MAX_HALVINGS, MONOTONE};
use super::{Open, far_of};
use crate::crossing::Walk;
use crate::enclosure::model::Lanes;
use crate::enclosure::nodes::MAX_ORDER;
use crate::enclosure::polynomial::{Range, majorants, narrow, place_in, strip, value};
use feeler_bvh::Slack;
use feeler_geom::DVec2;
use feeler_geom::roots::bracketed_newton;
use smallvec::SmallVec;

pub(super) struct Line {
    pub terms: [Lanes; MAX_ORDER],
    pub margins: Margins,
    /// The lane whose zeros are sought.
    pub slope: usize,
    /// The sign of that lane's derivative at a minimum.
    pub orientation: f64,
    /// A floor stands for the whole part of the patch that it runs through, which is this far away.
    pub far: Option<f64>,
}

/// An interval in which the true slope may vanish.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub range: [f64; 2],
    /// A bound of the size of the slope.
    pub steepest: f64,
    /// Whether the slope passes through zero the wrong way for a minimum.
    pub is_crest: bool,
}

#[derive(Default)]
pub(super) struct Scan {
    pub stretches: SmallVec<[Stretch; 8]>,
    /// The ends of the intervals that were dropped although the gap may turn in them.
    turning: SmallVec<[f64; 16]>,
}

impl Line {
    #[inline]
    pub fn over(&self, range: [f64; 2]) -> ([Lanes; MAX_ORDER], Range<8>) {
        let mut terms = self.terms;
        narrow(&mut terms, 1, strip(0, range));
        (terms, Range::of(&terms, 1))
    }
}

impl Scan {
    fn add(&mut self, next: Stretch) {
        match self.stretches.last_mut() {
            Some(last) if last.range[1] >= next.range[0] => {
                let (steepest, is_crest) = (last.steepest.max(next.steepest), last.is_crest && next.is_crest);
                *last = Stretch { range: [last.range[0], next.range[1]], steepest, is_crest };
            }
            _ => self.stretches.push(next),
        }
    }
}

impl Stage<'_, '_, '_> {
    /// Searches a cell whose probe is a curve.
    pub(super) fn along_curve(&mut self) {
        let terms = std::array::from_fn(|power| self.model.terms[power]);
        let line = Line { terms, margins: self.margins, slope: 0, orientation: 1.0, far: None };
        let mut scan = Scan::default();
        self.scan(&line, [-1.0, 1.0], 0, &mut scan);

        let (open, mut stations) = (self.cell.open, scan.turning);
        for &Stretch { range, steepest, is_crest } in &scan.stretches {
            if !self.is_resolved(strip(0, range), DVec2::new(steepest, 0.0)) {
                self.refine(strip(0, range), open);
                stations.extend(range);
                continue;
            }
            let (place, lanes) = Self::best_place(&terms, 1, strip(0, range));
            stations.push(place.x);
            if open.minima && !is_crest {
                self.settle(strip(0, range), (place, &lanes), Open { minima: true, ..Open::NOTHING });
            }
        }
        if open.touches {
            self.walk(&line, stations);
        }
    }

    /// Hands on where a curve meets the target. Between two stations its gap is monotone, or clear of zero.
    fn walk(&mut self, line: &Line, mut stations: SmallVec<[f64; 16]>) {
        stations.extend([-1.0, 1.0]);
        stations.sort_unstable_by(f64::total_cmp);
        stations.dedup();
        stations.iter_mut().for_each(|at| *at = place_in(self.cell.probe, DVec2::new(*at, 0.0)).x);

        self.aim(DVec2::NEG_X, &value(&line.terms, 1, DVec2::NEG_X));
        let search = &mut *self.search;
        let (probe, place) = (search.pair.probe, search.pair.place);
        let curve = |t| probe.curve_jet(t).placed(place);
        let mut walk = Walk { curve, field: &mut search.field, evaluations: &mut search.evaluations };
        if walk.meetings(search.pair, &stations).is_none() {
            let cell = super::Cell { open: Open { minima: false, ..self.cell.open }, ..self.cell };
            search.halve_probe(cell, self.speeds, 0);
        }
    }

    /// Finds the stretches of `range`, in order, and records the rest of it.
    pub(super) fn scan(&mut self, line: &Line, range: [f64; 2], halvings: u32, scan: &mut Scan) {
        if self.search.gives_up() {
            return;
        }
        let ((terms, balls), margins, lane) = (line.over(range), &line.margins, line.slope);
        if let Some(exclusion) = margins.exclusion(&balls, [lane]) {
            if self.is_short_lived(margins, &balls, exclusion, halvings) {
                return self.scan_halves(line, range, halvings, scan);
            }
            return self.drop_excluded(line, (&terms, &balls), exclusion, range, scan);
        }
        let gaps = self.gaps(&terms, 1, &balls, margins);
        let far = line.far.unwrap_or(far_of(gaps));
        if self.is_unwanted(line, gaps, far) {
            return scan.turning.extend(range);
        }

        let threshold = margins.threshold(lane);
        let drowned = balls.radius[lane] <= DROWNED * margins.error[lane] + margins.noise[lane];
        if drowned || halvings == MAX_HALVINGS {
            self.search.record(far, Slack::NONE);
            return scan.add(Stretch {
                range,
                steepest: balls.ball(lane).most() + margins.error[lane],
                is_crest: false,
            });
        }

        let rates = majorants(&terms, 1, DVec2::ONE)[1];
        let (rate, wobble) = (terms[1][lane], rates[lane] - terms[1][lane].abs());
        let monotone = wobble < MONOTONE * rate.abs();
        if !monotone {
            return self.scan_halves(line, range, halvings, scan);
        }

        // A monotone polynomial is nearest to zero at its root, or else at an end.
        let (root, left) = nearest_to_zero(&terms, lane);
        if left > threshold {
            return self.drop_excluded(line, (&terms, &balls), (lane, left - threshold), range, scan);
        }
        let least_rate = rate.abs() - wobble;
        let half = (threshold + left) / least_rate;
        let around = |half: f64| {
            [root - half, root + half].map(|at| place_in(strip(0, range), DVec2::X * at.clamp(-1.0, 1.0)).x)
        };
        let (near, near_balls) = line.over(around(half));

        // A root that is beside the target is excluded half-way there, and the slope excludes the rest.
        if let Some((other, spare)) = margins.exclusion(&near_balls, []) {
            self.exclude(far, margins, (other, 0.5 * spare));
            self.exclude(far, margins, (lane, 0.5 * spare / rates[other] * least_rate));
            return scan.turning.extend(around(half));
        }

        // About a minimum along a curve, the gap is nowhere lower than in its stretch.
        let (is_crest, gaps) = (rate * line.orientation < 0.0, self.gaps(&near, 1, &near_balls, margins));
        let far = if is_crest || line.far.is_some() { far } else { far.max(gaps[0]) };
        if self.is_unwanted(line, gaps, far) {
            self.search.record(far, Slack::NONE);
            return scan.turning.extend(around(half));
        }
        self.search.record(far, Slack::NONE);
        scan.add(Stretch {
            range: around(half),
            steepest: near_balls.ball(lane).most() + margins.error[lane],
            is_crest,
        });
    }

    fn scan_halves(&mut self, line: &Line, [start, end]: [f64; 2], halvings: u32, scan: &mut Scan) {
        let middle = 0.5 * (start + end);
        self.scan(line, [start, middle], halvings + 1, scan);
        self.scan(line, [middle, end], halvings + 1, scan);
    }

    fn drop_excluded(
        &mut self,
        line: &Line,
        (terms, balls): (&[Lanes], &Range<8>),
        exclusion: (usize, f64),
        range: [f64; 2],
        scan: &mut Scan,
    ) {
        match line.far {
            Some(far) => self.exclude(far, &line.margins, exclusion),
            None => self.exclude_all(far_of(self.gaps(terms, 1, balls, &line.margins)), exclusion),
        }
        if exclusion.0 != line.slope {
            scan.turning.extend(range);
        }
    }

    /// Records an interval whose gaps are of no interest. A curve's deepest point behind a face is: it proves an overlap.
    fn is_unwanted(&mut self, line: &Line, gaps: [f64; 2], far: f64) -> bool {
        let open = self.cell.open;
        match line.far {
            None => !(open.touches && gaps[0] < 0.0) && self.search.drops_unwanted(open, gaps, far),
            Some(_) => {
                let unwanted = self.search.drops_unwanted(open, gaps, far);
                if unwanted {
                    self.search.record(far, Slack::NONE);
                }
                unwanted
            }
        }
    }
}

/// Where one lane of a monotone polynomial is nearest to zero, and its size there.
fn nearest_to_zero(terms: &[Lanes], lane: usize) -> (f64, f64) {
    let at =
        |t: f64| terms.iter().rev().fold((0.0, 0.0), |(value, rate), term| (value * t + term[lane], rate * t + value));
    let above = 1f64.copysign(terms[1][lane]);
    let (lowest, highest) = (at(-above).0, at(above).0);
    if lowest >= 0.0 {
        return (-above, lowest);
    }
    if highest <= 0.0 {
        return (above, -highest);
    }
    let root = bracketed_newton(-above, above, above * (lowest + highest) / (lowest - highest), LAST_STEP, at);
    (root, at(root).0.abs())
}
