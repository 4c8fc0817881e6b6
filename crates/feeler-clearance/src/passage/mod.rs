//! The worst moment of one pair along a motion.
//!
//! Conservative advancement finds each *encounter*: a stretch of the motion in which the pair is within its minimum.
//! Samples and a golden-section search find the least gap in it, and advancement to just under that gap proves it the
//! least. An encounter in which the parts touch counts as touching as a whole, since that is how a lid closes or a slider
//! meets its rail, unless they overlap in it. Then branch and bound looks for the thickest moment.

mod course;
mod extremes;

use super::finding::{Finding, Moment};
use super::rule::{Clearance, least_passing};
use super::travel::Travel;
use crate::Part;
use crate::thresholds::{ONSET_RESOLUTION, SAMPLES};
use course::{Course, Effort, Event, Sample};
use feeler_contact::{QueryError, State};

pub(super) struct Passage<'a> {
    course: Course<'a>,
    worst: Option<Sample>,
    first_failure: Option<f64>,
    lower_bound: f64,
    complete: bool,
}

impl<'a> Passage<'a> {
    /// `moving` is 0 or 1, and tells which of the parts moves.
    pub fn new(rule: &'a Clearance, travel: &'a Travel, parts: [&'a Part; 2], moving: usize, min: f64) -> Self {
        let course = Course::new(rule, travel, parts, moving, min);
        Self { course, worst: None, first_failure: None, lower_bound: f64::INFINITY, complete: true }
    }

    pub fn examine(mut self, pair: [usize; 2]) -> Result<Option<Finding>, QueryError> {
        match self.search() {
            Err(QueryError::Incomplete { .. }) => self.complete = false,
            other => other?,
        }

        // A search that was cut short still tells the worst that it saw.
        if !self.complete {
            self.course.witness_if_none()?;
            std::mem::take(&mut self.course.seen)
                .into_iter()
                .max_by(Sample::order)
                .into_iter()
                .for_each(|worst| self.note(worst));
        }
        let Some(worst) = self.worst else { return Ok(None) };
        let Course { rule, travel, min, .. } = self.course;
        let fails = self.course.fails(&worst);
        if !fails && self.complete && !rule.lists(&worst.gap) {
            return Ok(None);
        }

        let first_failure = self.first_failure.or(fails.then_some(worst.time)).map(|time| travel.position(time));
        let moment =
            Moment { position: travel.position(worst.time), first_failure, poses: self.course.poses(worst.time) };
        let lower_bound = if self.complete { self.lower_bound.min(worst.gap.distance) } else { 0.0 };
        let finding = Finding::new(pair, worst.gap, min);
        Ok(Some(Finding { fails, complete: self.complete, lower_bound, moment: Some(moment), ..finding }))
    }

    fn search(&mut self) -> Result<(), QueryError> {
        // Just beyond the minimum, since gaps are often drawn at exactly that, and no step could be proved along one.
        let near = self.course.min + self.course.tolerance;
        let mut time = 0.0;
        while let Some(left) = self.next_encounter(time, near, near)? {
            if left >= self.course.travel.duration() {
                break;
            }
            time = left;
        }

        let listed = self.course.rule.listed_within;
        if self.worst.is_none() && self.complete && listed > near {
            self.next_encounter(0.0, listed, f64::INFINITY)?;
        }
        Ok(())
    }

    /// Judges the next stretch that starts within one distance and lasts until the pair is beyond another. Returns the
    /// time at which it is over.
    fn next_encounter(&mut self, from: f64, within: f64, beyond: f64) -> Result<Option<f64>, QueryError> {
        let end = self.course.travel.duration();
        self.course.seen.clear();
        let start = match self.course.first_within([from, end], within, Effort::Full)? {
            Event::None => return Ok(None),
            Event::At(time) => time,
            Event::UnknownAfter(time) => {
                self.complete = false;
                time
            }
        };

        let mut samples = vec![self.course.look(start)?];
        while let Some(last) =
            samples.last().filter(|last| last.time < end && (samples.len() == 1 || last.gap.distance <= beyond))
        {
            samples.push(self.course.look((last.time + end / SAMPLES).min(end))?);
        }
        let stop = samples[samples.len() - 1].time;

        let nearest = extremes::nearest(&mut self.course, &samples)?;
        self.complete &= nearest.is_proved;
        self.lower_bound = self.lower_bound.min(nearest.lower_bound);
        let worst = if nearest.lower_bound > 0.0 {
            nearest.sample
        } else {
            self.worst_in_touch([start, stop], nearest.sample)?
        };

        if self.first_failure.is_none() && self.course.fails(&worst) {
            self.first_failure = Some(self.onset(&samples[0], worst.time)?);
        }
        self.note(worst);
        self.course.seen.clear();
        Ok(Some(stop))
    }

    /// The worst moment of an encounter in which the parts meet, or may.
    fn worst_in_touch(&mut self, [start, stop]: [f64; 2], nearest: Sample) -> Result<Sample, QueryError> {
        let known = self.course.earliest(|sample| sample.gap.state == State::Overlapping);
        let effort = if known.is_some() { Effort::Short } else { Effort::Full };
        let onset = match self.course.first_overlap([start, known.unwrap_or(stop)], effort)? {
            Event::At(time) => Some(time),
            Event::None => known,
            // With a thickness to allow, the part that was not searched could decide.
            Event::UnknownAfter(time) => {
                self.complete &= known.is_some();
                known.map(|_| time)
            }
        };

        if let Some(onset) = onset {
            let starts = [Some(onset), known, Some(stop)].into_iter().flatten();
            let (thickest, is_proved) = extremes::thickest(&mut self.course, starts)?;
            self.complete &= is_proved;
            return Ok(if thickest.order(&nearest).is_ge() { thickest } else { nearest });
        }

        // Of all the moments of touching, the first tells most.
        if nearest.gap.state == State::Touching
            && let Event::At(time) = self.course.first_within([start, nearest.time], 0.0, Effort::Short)?
        {
            return Ok(Some(self.course.look(time)?)
                .filter(|first| first.gap.state == State::Touching)
                .unwrap_or(nearest));
        }
        Ok(nearest)
    }

    /// When an encounter begins to fail. It starts as `first` says, and fails at the time `worst`.
    fn onset(&mut self, first: &Sample, worst: f64) -> Result<f64, QueryError> {
        // Parts that come from afar fail as they pass the minimum. For those that start in touch, gaps do not count.
        let limit = if first.gap.state == State::Separated { least_passing(self.course.min) } else { 0.0 };
        let has_failed = |course: &Course, sample: &Sample| {
            sample.gap.distance < limit || (sample.gap.state != State::Separated && course.fails(sample))
        };

        // No earlier dip may be passed over.
        let level = limit - self.course.tolerance;
        if level > 0.0
            && let Event::At(time) = self.course.first_within([first.time, worst], level, Effort::Short)?
        {
            self.course.look(time)?;
        }

        let mut failing = self.course.earliest(|sample| has_failed(&self.course, sample)).unwrap_or(worst);
        let needs_thickness = limit == 0.0 && self.course.rule.allowed_thickness > 0.0;
        let decided = self.course.seen.iter().filter(|sample| !needs_thickness || !sample.is_unmeasured());
        let mut passing = decided.map(|sample| sample.time).filter(|&time| time < failing).fold(first.time, f64::max);
        while let Some(middle) = self.course.halve([passing, failing], ONSET_RESOLUTION * self.course.tolerance) {
            let sample = if needs_thickness { self.course.measure(middle)? } else { self.course.look(middle)? };
            *(if has_failed(&self.course, &sample) { &mut failing } else { &mut passing }) = middle;
        }
        Ok(failing)
    }

    /// Keeps the worse. Any failure is worse than what passes, so a near miss outranks touching elsewhere.
    fn note(&mut self, sample: Sample) {
        let is_worse = |worst: &Sample| match (self.course.fails(&sample), self.course.fails(worst)) {
            (new, old) if new == old => sample.is_clearly_worse(worst),
            (new, _) => new,
        };
        if self.worst.as_ref().is_none_or(is_worse) {
            self.worst = Some(sample);
        }
    }
}
