//! Pairs with a free-form piece: the target's field is searched along a curve or over a patch.
//!
//! A *cell* is a part of the probe with a part of the target. It is clipped to where the two face each other, and halved
//! until the feet on the target are proved to be unique ([`cell`], [`clip`]). Then the gap and its slopes become
//! polynomials with proved errors, in which the two shapes have cancelled, so that a tight fit costs little more than a
//! loose one. The zeros of the slopes are isolated on those polynomials ([`line`], [`area`]). What their errors leave
//! in doubt becomes a smaller cell, and Newton's method on the real geometry finishes each minimum ([`settle`]).

mod area;
mod cell;
mod clip;
mod contour;
mod descent;
mod floor;
mod lasting;
mod line;
mod settle;
mod stage;
mod thresholds;
mod twins;

use crate::enclosure::polynomial::{Rectangle, strip};
use crate::field::Field;
use crate::geometry::Geometry;
use crate::pair::Pair;
use crate::task::{Outcome, Task, Window};
use feeler_bvh::{Separation, Slack};
use smallvec::SmallVec;
pub(crate) use thresholds::SLIGHT_KINK;
use thresholds::{FOOT_ACCURACIES, LEAST_STEEPNESS, MAX_STEPS, POINT, WINDOW_ACCURACY};

/// A part of each piece, by their parameters.
#[derive(Clone, Copy, Debug)]
struct Cell {
    probe: Rectangle,
    target: Rectangle,
    open: Open,
    /// How many models have left it in doubt.
    refinements: usize,
    /// How near the guesses of its feet must be, in half widths of the target's part.
    accuracy: f64,
    /// Along which of the probe's parameters it needs more nodes.
    dense: [bool; 2],
}

type Cells = SmallVec<[Cell; 64]>;

/// What is still to be found in a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Open {
    minima: bool,
    /// Where a curve meets the target, or a patch grazes it.
    touches: bool,
    /// Where a patch passes through the target.
    contours: bool,
}

impl Open {
    const NOTHING: Self = Self { minima: false, touches: false, contours: false };

    fn meetings(self) -> bool {
        self.touches || self.contours
    }
}

struct ProbeSearch<'a, 'p> {
    pair: &'a mut Pair<'p>,
    field: Field<'p>,
    /// The radius of the smaller free-form piece.
    size: f64,
    /// The angle by which the pieces may break at their sides, as far as that is forgiven.
    kink: f64,
    waiting: &'a mut Cells,
    /// Cells whose minima are left to a search with the roles exchanged. There is no list in that search.
    exchanged: Option<&'a mut Cells>,
    steps: u32,
    evaluations: u32,
    /// What holds for all cells so far.
    separation: Separation,
    complete: bool,
}

/// The angle by which a piece may break at its sides.
pub(crate) fn kink(piece: &Geometry) -> f64 {
    match piece {
        Geometry::Span(span) => span.kink,
        Geometry::Patch(patch) => patch.kink,
        _ => 0.0,
    }
}

pub(crate) fn solve(pair: &mut Pair<'_>) -> Outcome {
    let (task, pieces) = (*pair.task, [pair.probe, pair.target]);
    let touches = task.crossings && pair.target.dimension() == 2;
    let open = Open { minima: task.minima, touches, contours: touches && pair.probe.dimension() == 2 };
    let (mut waiting, mut exchanged) = (Cells::new(), Cells::new());
    let mut parts = pieces.map(Geometry::range);
    if let Some(Window { of_b, axis, shares }) = task.window {
        let part = &mut parts[usize::from(of_b != pair.probe_is_b)];
        *part = cell::within(*part, strip(axis.into(), shares));
    }
    let mut search = ProbeSearch::new(pair, &mut waiting, Some(&mut exchanged));
    if !search.settles_twins(open) {
        let accuracy = if task.window.is_some() { WINDOW_ACCURACY } else { FOOT_ACCURACIES[0] };
        let [probe, target] = parts;
        search.waiting.push(Cell { probe, target, open, refinements: 0, accuracy, dense: [false; 2] });
        search.run();
    }

    // Near a centre of curvature or a pole of the target, the probe has the better field.
    if let Some(cells) = search.exchanged.as_ref().filter(|cells| search.complete && !cells.is_empty()) {
        let (place, task) = (search.pair.place.inverse(), Task { crossings: false, ..task });
        let mut pair = search.pair.exchanged(&place, &task);
        let mut second = ProbeSearch::new(&mut pair, search.waiting, None);
        second.waiting.extend(cells.iter().map(|cell| Cell { probe: cell.target, target: cell.probe, ..*cell }));
        second.run();
        search.evaluations += second.evaluations;
        search.complete &= second.complete;
    }

    search.solve_kinks();
    let Separation { lower_bound: far, idle, rest } = search.separation;
    let idle = if search.pair.probe_is_b { idle } else { idle.seen_from_b(task.reach) };
    let separation = Separation { lower_bound: (far - task.tolerance).max(0.0), idle, rest: rest - task.tolerance };
    let ProbeSearch { evaluations, complete, .. } = search;
    Outcome { separation: if complete { separation } else { Separation::OPEN }, evaluations, complete }
}

impl<'a, 'p> ProbeSearch<'a, 'p> {
    #[inline]
    fn new(pair: &'a mut Pair<'p>, waiting: &'a mut Cells, exchanged: Option<&'a mut Cells>) -> Self {
        let radius = |piece: &Geometry| match piece {
            Geometry::Span(span) => span.obb.half.length(),
            Geometry::Patch(patch) => patch.obb.half.length(),
            _ => f64::INFINITY,
        };
        let slight = |piece: &Geometry| Some(kink(piece)).filter(|&kink| kink <= SLIGHT_KINK).unwrap_or(0.0);
        Self {
            field: Field::new(pair.target),
            size: radius(pair.probe).min(radius(pair.target)),
            kink: slight(pair.probe) + slight(pair.target),
            pair,
            waiting,
            exchanged,
            steps: 0,
            evaluations: 0,
            separation: Separation { lower_bound: f64::INFINITY, idle: Slack::FOREVER, rest: f64::INFINITY },
            complete: true,
        }
    }

    /// Where a span breaks, the slope may jump over zero. Unless the slopes were too steep for that, its ends are solved.
    fn solve_kinks(&mut self) {
        let pieces = [self.pair.probe, self.pair.target];
        let kinks = pieces.map(|piece| Some(kink(piece)).filter(|&kink| kink > SLIGHT_KINK).unwrap_or(0.0));
        let angle = kinks[0] + kinks[1];
        if angle == 0.0 || !self.pair.task.minima {
            return;
        }

        let Slack { shift, turn } = self.separation.idle;
        self.separation.idle = Slack { shift: shift - angle * self.reach(), turn: turn - angle };
        if self.separation.idle.holds() && self.separation.rest > self.reach() {
            return;
        }
        for side in (0..2).filter(|&side| kinks[side] > 0.0 && pieces[side].dimension() == 1) {
            for end in pieces[side].range() {
                let outcome = self.pair.solve_end(side == 0, end.x);
                self.evaluations += outcome.evaluations;
                self.complete &= outcome.complete;
            }
        }
    }

    /// The largest distance that is of interest.
    fn reach(&self) -> f64 {
        let task = self.pair.task;
        if task.minima { task.gaps[1].max(-task.gaps[0]).max(task.tolerance) } else { task.tolerance }
    }

    /// The size of a part that is as good as a point.
    fn point_size(&self) -> f64 {
        (POINT * self.size).max(self.pair.task.tolerance)
    }

    /// The slope per unit of length that counts as zero, given the sizes of the field's gradient and Hessian.
    fn level_slope(&self, steepness: f64, stiffness: f64) -> f64 {
        let task = self.pair.task;
        let least = if self.field.is_tube() { LEAST_STEEPNESS * self.size * stiffness } else { 0.0 };
        task.flat_slope * (steepness + least) + self.kink * steepness
    }

    /// Counts a step, and says whether the search must give up.
    fn gives_up(&mut self) -> bool {
        self.steps += 1;
        self.complete &= self.steps <= MAX_STEPS;
        !self.complete
    }

    /// Records a part that is `far` away, and holds no minimum while `idle` lasts.
    fn record(&mut self, far: f64, idle: Slack) {
        let task = self.pair.task;
        let uncrossed = if task.crossings { far - task.tolerance } else { f64::INFINITY };
        let idle = idle.and(Slack::of_shift(if task.minima { uncrossed } else { 0.0 }));
        self.separation.lower_bound = self.separation.lower_bound.min(far);
        if idle.holds() && idle.shift > far - self.reach() {
            self.separation.idle = self.separation.idle.and(idle);
        } else {
            self.separation.rest = self.separation.rest.min(far);
        }
    }

    /// Records a part over which the gap lies within `gaps`, if none of them is of interest.
    fn drops_unwanted(&mut self, open: Open, [low, high]: [f64; 2], far: f64) -> bool {
        let task = self.pair.task;
        let mut wanted = [f64::INFINITY, f64::NEG_INFINITY];
        if open.minima {
            // The field of an edge or a vertex has no sign.
            wanted = if self.pair.target.dimension() == 2 { task.gaps } else { [f64::NEG_INFINITY, self.reach()] };
        }
        if open.meetings() {
            wanted = [wanted[0].min(-task.tolerance), wanted[1].max(task.tolerance)];
        }
        let unwanted = low > wanted[1] || high < wanted[0];
        if unwanted {
            self.record(far, Slack::of_shift(task.gaps[0].min(-task.tolerance) - high));
        }
        unwanted
    }
}

/// A lower bound of the distance, given bounds of the gap.
fn far_of([low, high]: [f64; 2]) -> f64 {
    low.max(-high).max(0.0)
}
