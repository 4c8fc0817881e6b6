//! Which parts of an assembly clash, touch or are too close.

pub(crate) mod pattern;

use crate::Part;
use feeler_contact::{Gap, Query, QueryError, Report, State, Tracker};
use feeler_scene::internal::near_pairs_up_to;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A gap that is drawn at exactly the limit must pass, though files round their numbers to a dozen digits or so.
const LIMIT_SLACK: f64 = 1e-7;
/// The most pairs that a check takes on. A real assembly has about ten for each part.
const MAX_NEAR_PAIRS: usize = 2_000_000;

/// A rule for how close the parts of an assembly may come, and the check of it.
///
/// ```
/// use feeler::{Clearance, DVec3, Part, Pose, Solid, State};
///
/// let ball = Solid::sphere(1.0)?.shape();
/// let at = |x: f64, name| Pose::from_translation(DVec3::X * x).map(|pose| Part::new(ball.clone(), pose, name));
/// let parts = [at(0.0, "first")?, at(2.25, "second")?, at(9.0, "third")?];
///
/// let findings = Clearance::new(0.5).check(&parts)?;
/// assert_eq!((findings.len(), findings[0].gap.state), (1, State::Separated));
/// assert!(findings[0].fails && (findings[0].gap.distance - 0.25).abs() < 1e-12);
/// assert!(Clearance::new(0.5).ignore("first", "s*").check(&parts)?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Clearance {
    min: f64,
    allow_touching: bool,
    ignored: Vec<[String; 2]>,
    query: Query,
}

/// Two parts that overlap, touch or are too close, or whose search ran out of its budget.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The index of one part.
    pub a: usize,
    /// The index of the other, which is higher.
    pub b: usize,
    /// Their state, their distance and its witnesses.
    pub gap: Gap,
    /// Whether the pair is known to break the rule.
    pub fails: bool,
    /// False if the search ran out of its budget. The pair may then be worse than `gap` says, so it has not passed.
    pub complete: bool,
    /// The distance is proved to be no less than this.
    pub lower_bound: f64,
}

impl Clearance {
    /// Parts must not overlap, and those that do not touch must be at least `min` apart.
    pub fn new(min: f64) -> Self {
        // The pairs share out the threads among themselves.
        Self { min, allow_touching: true, ignored: Vec::new(), query: Query::new().parallel(false) }
    }

    /// Whether parts may touch, as a seated bolt does. They may by default. Such pairs are listed either way.
    pub fn allow_touching(self, allowed: bool) -> Self {
        Self { allow_touching: allowed, ..self }
    }

    /// Leaves out each pair of a part that [matches](Part::matches) one pattern with a part that matches the other.
    pub fn ignore(mut self, a: &str, b: &str) -> Self {
        self.ignored.push([a, b].map(str::to_owned));
        self
    }

    /// Gives up on one pair after about this many steps, as [`Query::budget`] does.
    pub fn budget(self, steps: u64) -> Self {
        Self { query: self.query.budget(steps), ..self }
    }

    /// Whether a gap breaks the rule. One within a ten-millionth of the limit does not.
    pub fn fails(&self, gap: &Gap) -> bool {
        match gap.state {
            State::Separated => gap.distance < self.min * (1.0 - LIMIT_SLACK),
            State::Touching => !self.allow_touching,
            State::Overlapping => true,
        }
    }

    /// Checks every pair of parts, on rayon's threads. The worst come first: overlaps, then incomplete searches, then
    /// the other failures by distance, and last the pairs that touch and may.
    pub fn check(&self, parts: &[Part]) -> Result<Vec<Finding>, QueryError> {
        self.check_with_progress(parts, |_, _| {})
    }

    /// The same, calling `progress` from any thread with the counts of the near pairs that are done, and of all.
    pub fn check_with_progress(
        &self,
        parts: &[Part],
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Vec<Finding>, QueryError> {
        Query::within(self.min).validate()?;
        let boxes: Vec<_> = parts.iter().map(|part| part.shape().rough_box(part.pose())).collect();
        let mut pairs = near_pairs_up_to(&boxes, self.min, MAX_NEAR_PAIRS, |_| true)
            .ok_or(QueryError::TooManyPairs { limit: MAX_NEAR_PAIRS })?;
        for patterns in &self.ignored {
            let fits: Vec<_> = parts.par_iter().map(|part| patterns.each_ref().map(|one| part.matches(one))).collect();
            pairs.retain(|&[a, b]| !(fits[a][0] && fits[b][1] || fits[a][1] && fits[b][0]));
        }
        let done = AtomicUsize::new(0);
        let examine = |&[a, b]: &[usize; 2]| {
            let found = self.examine(parts, a, b);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, pairs.len());
            found.transpose()
        };
        let mut findings: Vec<_> = pairs.par_iter().with_max_len(16).filter_map(examine).collect::<Result<_, _>>()?;
        findings.sort_by_cached_key(|Finding { a, b, gap, fails, complete, .. }| {
            // Distances that differ only by rounding keep the order of their parts. Their bits order as they do.
            let distance = (gap.distance as f32).to_bits();
            (Reverse(gap.state == State::Overlapping), *complete, !fails, distance, *a, *b)
        });
        Ok(findings)
    }

    fn examine(&self, parts: &[Part], a: usize, b: usize) -> Result<Option<Finding>, QueryError> {
        let (first, second) = (&parts[a], &parts[b]);
        let mut tracker = Tracker::new(first.shape(), second.shape(), self.query);
        let (gap, complete, lower_bound) = match tracker.gap_within(first.pose(), second.pose(), self.min) {
            Ok(None) => return Ok(None),
            Ok(Some(gap)) => (gap.clone(), true, gap.distance),
            // Only a whole report has witnesses for a search that gave up.
            Err(QueryError::Incomplete { .. }) => {
                let Report { gap, complete, lower_bound, .. } =
                    self.query.run(first.shape(), first.pose(), second.shape(), second.pose())?;
                (gap, complete, lower_bound)
            }
            Err(error) => return Err(error),
        };
        let fails = self.fails(&gap);
        let is_listed = fails || !complete || gap.state == State::Touching;
        Ok(is_listed.then_some(Finding { a, b, gap, fails, complete, lower_bound }))
    }
}
