//! The options of a check, and what fails under them.

use super::travel::Travel;
use crate::thresholds::{LIMIT_SLACK, THICKNESS_SLACK};
use feeler_contact::{Gap, Query, QueryError, State};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A rule for how close the parts of an assembly may come, and the check of it.
///
/// ```
/// use feeler_brep::Solid;
/// use feeler_clearance::{Clearance, DVec3, Part, Pose, State, Travel};
///
/// let ball = Solid::sphere(1.0)?.shape();
/// let at = |x: f64, name| Pose::from_translation(DVec3::X * x).map(|pose| Part::new(ball.clone(), pose, name));
/// let parts = [at(0.0, "first")?, at(2.25, "second")?, at(9.0, "third")?];
///
/// let findings = Clearance::new(0.5).check(&parts)?;
/// assert_eq!((findings.len(), findings[0].gap.state), (1, State::Separated));
/// assert!(findings[0].fails && (findings[0].gap.distance - 0.25).abs() < 1e-12);
/// assert!(Clearance::new(0.5).ignore("first", "s*").check(&parts)?.is_empty());
///
/// // On its way through the third ball, the second first comes too close after 4.25.
/// let findings = Clearance::new(0.5).moving(&["second"], Travel::slide(DVec3::X * 20.0)?).check(&parts)?;
/// let first_failure = findings[0].moment.and_then(|moment| moment.first_failure);
/// assert!(findings[0].gap.state == State::Overlapping && first_failure.is_some_and(|at| (at - 4.25).abs() < 1e-5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Patterns are those of [`Part::matches`](crate::Part::matches). Except in [`Self::ignore`], one that matches no part
/// takes all of the sub-assemblies that it matches, and without any the check is an error.
#[derive(Clone, Debug)]
#[must_use]
pub struct Clearance {
    pub(super) min: f64,
    pub(super) special_mins: Vec<(String, f64)>,
    pub(super) allow_touching: bool,
    pub(super) allowed_thickness: f64,
    pub(super) listed_within: f64,
    pub(super) ignored: Vec<[String; 2]>,
    pub(super) only: Vec<String>,
    pub(super) level: Option<usize>,
    pub(super) split: Option<usize>,
    pub(super) motion: Option<(Vec<String>, Travel)>,
    pub(super) budget: Option<u64>,
    pub(super) width: Option<f64>,
    stop: Option<Arc<AtomicBool>>,
}

impl Clearance {
    /// Parts must not overlap, and those that do not touch must be at least `min` apart.
    pub fn new(min: f64) -> Self {
        Self {
            min,
            special_mins: Vec::new(),
            allow_touching: true,
            allowed_thickness: 0.0,
            listed_within: 0.0,
            ignored: Vec::new(),
            only: Vec::new(),
            level: None,
            split: None,
            motion: None,
            budget: None,
            width: None,
            stop: None,
        }
    }

    /// Gives another minimum to the pairs with a part that matches the pattern. Of several, the largest holds.
    pub fn min_for(mut self, pattern: &str, min: f64) -> Self {
        self.special_mins.push((pattern.to_owned(), min));
        self
    }

    /// Whether parts may touch, as a seated bolt does. They may by default. Such pairs are listed either way.
    pub fn allow_touching(self, allowed: bool) -> Self {
        Self { allow_touching: allowed, ..self }
    }

    /// Lets clashes up to this [thickness](feeler_contact::Overlap::thickness) pass, as press fits should. They are still listed.
    /// Sheets that cross have no thickness, and never pass.
    pub fn allow_thickness(self, thickness: f64) -> Self {
        Self { allowed_thickness: thickness, ..self }
    }

    /// Also lists the pairs that pass, but come within this distance.
    pub fn list_within(self, distance: f64) -> Self {
        Self { listed_within: distance, ..self }
    }

    /// Leaves out each pair of a part that matches one pattern with a part that matches the other.
    pub fn ignore(mut self, a: &str, b: &str) -> Self {
        self.ignored.push([a, b].map(str::to_owned));
        self
    }

    /// Checks only the parts that match this pattern, or another given so, against the rest.
    pub fn only(mut self, pattern: &str) -> Self {
        self.only.push(pattern.to_owned());
        self
    }

    /// Checks only between components, and not within one. At level 1 the components are the children of the smallest
    /// assembly that holds all parts, at level 2 their children, and so on.
    pub fn between_components(self, level: usize) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Checks only the parts before this index against those from it on, as for one assembly against another.
    pub fn split_at(self, index: usize) -> Self {
        Self { split: Some(index), ..self }
    }

    /// Moves the parts that match any of the patterns as one, and checks them against the rest over the whole travel.
    ///
    /// A pair may slide, come to rest or lift off: the gaps under the minimum that lead to or from touching count as
    /// touching. The least gap is found to a 200,000th of the smaller part's size, unless [`Finding::lower_bound`] says
    /// less. No clash is missed, but its thickness is the greatest that a search of a few dozen poses finds.
    ///
    /// [`Finding::lower_bound`]: crate::Finding::lower_bound
    pub fn moving(self, patterns: &[impl AsRef<str>], travel: Travel) -> Self {
        let patterns = patterns.iter().map(|pattern| pattern.as_ref().to_owned()).collect();
        Self { motion: Some((patterns, travel)), ..self }
    }

    /// Gives up on one search after about this many steps, as [`Query::budget`] does.
    pub fn budget(self, steps: u64) -> Self {
        Self { budget: Some(steps), ..self }
    }

    /// Has the verifier prove each listed gap to within this width, as [`Query::certify`] does, and each pair that is not
    /// listed to be apart by its minimum less the width. A pair whose proof fails is listed. It is for parts at rest.
    pub fn certify(self, width: f64) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Ends the check with [`QueryError::Stopped`] soon after another thread has set this flag.
    pub fn stop_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: Some(flag), ..self }
    }

    /// Whether a gap breaks the rule's own minimum. One within a ten-millionth of the limit does not, and any overlap does.
    pub fn fails(&self, gap: &Gap) -> bool {
        self.breaks(gap, self.min, None)
    }

    /// The same under a pair's minimum, with the thickness of an overlap if that is known.
    pub(super) fn breaks(&self, gap: &Gap, min: f64, thickness: Option<f64>) -> bool {
        match gap.state {
            State::Separated => gap.distance < least_passing(min),
            State::Touching => !self.allow_touching,
            State::Overlapping => {
                !thickness.is_some_and(|thickness| thickness > 0.0 && thickness <= self.thickest_passing())
            }
        }
    }

    pub(super) fn thickest_passing(&self) -> f64 {
        self.allowed_thickness * (1.0 + THICKNESS_SLACK)
    }

    /// Whether a pair belongs among the findings even if it passes.
    pub(super) fn lists(&self, gap: &Gap) -> bool {
        gap.state != State::Separated || gap.distance <= self.listed_within
    }

    pub(super) fn query(&self) -> Query {
        // The pairs share out the threads among themselves.
        self.budget.into_iter().fold(Query::new().parallel(false), Query::budget)
    }

    pub(super) fn go_on(&self) -> Result<(), QueryError> {
        if self.stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(QueryError::Stopped)
        } else {
            Ok(())
        }
    }

    pub(super) fn validate(&self) -> Result<(), QueryError> {
        let lengths = [
            ("the minimum", self.min),
            ("the allowed thickness", self.allowed_thickness),
            ("the distance to list pairs within", self.listed_within),
        ];
        let special = self.special_mins.iter().map(|&(_, min)| ("the minimum for a pattern", min));
        for (option, value) in lengths.into_iter().chain(special) {
            if Query::within(value).validate().is_err() {
                return Err(QueryError::BadOption { option, value, expected: "a finite number that is not negative" });
            }
        }
        if let Some(value) = self.width {
            Query::new().certify(value).validate()?;
            if self.motion.is_some() {
                return Err(QueryError::BadOption {
                    option: "the width to certify",
                    value,
                    expected: "left out in a motion",
                });
            }
        }
        if self.level == Some(0) {
            return Err(QueryError::BadOption { option: "the level", value: 0.0, expected: "at least 1" });
        }
        Ok(())
    }
}

/// The least gap that passes under a minimum.
pub(super) fn least_passing(min: f64) -> f64 {
    min * (1.0 - LIMIT_SLACK)
}
