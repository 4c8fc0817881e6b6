//! The questions that can be asked of one pair along a motion: how it stands at a time, and when something first happens.

use crate::Part;
use crate::rule::Clearance;
use crate::thresholds::{GAP_NOISE, LEAST_SIZE, SHORT_BUDGET, THICKNESS_NOISE, TOLERANCE_PER_SIZE};
use crate::travel::Travel;
use feeler_contact::{Gap, Impact, Motion, QueryError, State, Tracker};
use feeler_geom::Pose;
use std::cmp::Ordering;

/// How the pair stands at one time.
#[derive(Clone)]
pub(super) struct Sample {
    pub time: f64,
    pub gap: Gap,
    /// Of an overlap, if it was measured.
    pub thickness: Option<f64>,
}

impl Sample {
    /// The thickness, or minus the gap. It changes no faster than the parts move against each other.
    pub fn severity(&self) -> f64 {
        self.thickness.unwrap_or(0.0) - self.gap.distance
    }

    pub fn is_unmeasured(&self) -> bool {
        self.gap.state == State::Overlapping && self.thickness.is_none()
    }

    /// The worse is the greater.
    pub fn order(&self, other: &Self) -> Ordering {
        self.gap.state.cmp(&other.gap.state).then(self.severity().total_cmp(&other.severity()))
    }

    pub fn is_clearly_worse(&self, other: &Self) -> bool {
        let gap_noise = GAP_NOISE * other.gap.point_a.distance(other.gap.point_b);
        let noise = other.thickness.map_or(gap_noise, |thickness| THICKNESS_NOISE * thickness);
        self.gap.state > other.gap.state
            || (self.gap.state == other.gap.state && self.severity() > other.severity() + noise)
    }
}

/// The outcome of a search for the first time that something happens.
pub(super) enum Event {
    None,
    At(f64),
    /// The budget ran out. It does not happen before this time.
    UnknownAfter(f64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// The verdict hangs on the search.
    Full,
    Short,
}

pub(super) struct Course<'a> {
    pub rule: &'a Clearance,
    pub travel: &'a Travel,
    pub min: f64,
    /// The length to which the least gap is proved.
    pub tolerance: f64,
    /// The samples of the present encounter, in no order.
    pub seen: Vec<Sample>,
    parts: [&'a Part; 2],
    moving: usize,
    lever: f64,
    tracker: Tracker,
    /// Once a full search has given up the pair cannot pass, so the rest are short.
    has_given_up: bool,
}

impl<'a> Course<'a> {
    pub fn new(rule: &'a Clearance, travel: &'a Travel, parts: [&'a Part; 2], moving: usize, min: f64) -> Self {
        let [a, b] = parts.map(|part| part.shape().rough_box(Pose::IDENTITY).size().length());
        let size = a.min(b).max(LEAST_SIZE * a.max(b).max(min));
        Self {
            rule,
            travel,
            min,
            tolerance: (TOLERANCE_PER_SIZE * size).max(f64::MIN_POSITIVE),
            seen: Vec::new(),
            parts,
            moving,
            lever: travel.relative_lever(parts[moving], parts[1 - moving]),
            tracker: Tracker::new(parts[0].shape(), parts[1].shape(), rule.query()),
            has_given_up: false,
        }
    }

    pub fn poses(&self, time: f64) -> [Pose; 2] {
        let mut poses = self.parts.map(Part::pose);
        poses[self.moving] = self.travel.pose(time) * poses[self.moving];
        poses
    }

    /// A bound of how far the parts move against each other between two times.
    pub fn length(&self, span: [f64; 2]) -> f64 {
        self.travel.length(span, self.lever)
    }

    /// The middle of a span, unless the parts move by no more than `resolution` in it, or it has no time left inside.
    pub fn halve(&self, span @ [from, to]: [f64; 2], resolution: f64) -> Option<f64> {
        Some(from.midpoint(to)).filter(|&middle| from < middle && middle < to && self.length(span) > resolution)
    }

    /// Whether a sample is known to break the rule.
    pub fn fails(&self, sample: &Sample) -> bool {
        let is_undecided = sample.is_unmeasured() && self.rule.allowed_thickness > 0.0;
        !is_undecided && self.rule.breaks(&sample.gap, self.min, sample.thickness)
    }

    /// The time of the first such sample that was seen.
    pub fn earliest(&self, is_wanted: impl Fn(&Sample) -> bool) -> Option<f64> {
        self.seen.iter().filter(|sample| is_wanted(sample)).map(|sample| sample.time).reduce(f64::min)
    }

    /// The gap and the state at a time.
    pub fn look(&mut self, time: f64) -> Result<Sample, QueryError> {
        self.sample(time, false)
    }

    /// The same, with the thickness of an overlap.
    pub fn measure(&mut self, time: f64) -> Result<Sample, QueryError> {
        self.sample(time, true)
    }

    fn sample(&mut self, time: f64, measured: bool) -> Result<Sample, QueryError> {
        self.rule.go_on()?;
        let [pose_a, pose_b] = self.poses(time);
        let gap =
            self.tracker.gap_within(pose_a, pose_b, f64::INFINITY)?.expect("every gap is within an infinite range");
        let is_measured = measured && gap.state == State::Overlapping;
        let thickness = if is_measured { self.tracker.thickness(pose_a, pose_b)? } else { None };
        let sample = Sample { time, gap, thickness };
        self.seen.push(sample.clone());
        Ok(sample)
    }

    /// Makes sure of one sample. Only a whole report has witnesses for a search that gives up.
    pub fn witness_if_none(&mut self) -> Result<(), QueryError> {
        if self.seen.is_empty() {
            let [pose_a, pose_b] = self.poses(0.0);
            let gap = self.tracker.update(pose_a, pose_b)?.gap.clone();
            self.seen.push(Sample { time: 0.0, gap, thickness: None });
        }
        Ok(())
    }

    pub fn first_within(&mut self, span: [f64; 2], distance: f64, effort: Effort) -> Result<Event, QueryError> {
        self.advance(span, distance, effort, |tracker, [a, b]| tracker.first_contact(a, b, distance))
    }

    pub fn first_overlap(&mut self, span: [f64; 2], effort: Effort) -> Result<Event, QueryError> {
        self.advance(span, 0.0, effort, |tracker, [a, b]| tracker.first_overlap(a, b))
    }

    /// Searches leg by leg for an event that needs the parts within a distance.
    fn advance(
        &mut self,
        [mut time, end]: [f64; 2],
        distance: f64,
        effort: Effort,
        search: impl Fn(&mut Tracker, [Motion; 2]) -> Result<Option<Impact>, QueryError>,
    ) -> Result<Event, QueryError> {
        let query = self.rule.query();
        let short = query.budget(self.rule.budget.map_or(SHORT_BUDGET, |steps| steps.min(SHORT_BUDGET)));
        loop {
            self.rule.go_on()?;

            // A recorded path has thousands of legs, and the boxes clear most of them.
            let poses = self.poses(time);
            let [a, b] = [0, 1].map(|k| self.parts[k].shape().rough_box(poses[k]));
            time = self.travel.skip(time, a.distance(&b) - distance, self.lever);
            if time > end {
                return Ok(Event::None);
            }

            let stop = (time.floor() + 1.0).min(end);
            let spans = [0, 1].map(|k| (k == self.moving).then_some([time, stop]));
            let motions = [0, 1].map(|k| self.travel.motion(self.parts[k], spans[k]));
            self.tracker.set_query(if effort == Effort::Full && !self.has_given_up { query } else { short });
            let found = search(&mut self.tracker, motions);
            self.tracker.set_query(query);

            let at = |share: f64| (time + share * (stop - time)).min(stop);
            match found {
                Ok(Some(impact)) => return Ok(Event::At(at(impact.time))),
                Ok(None) if stop >= end => return Ok(Event::None),
                Ok(None) => time = stop,
                Err(QueryError::Unfinished { clear_until, .. }) => {
                    self.has_given_up |= effort == Effort::Full;
                    return Ok(Event::UnknownAfter(at(clear_until)));
                }
                Err(error) => return Err(error),
            }
        }
    }
}
