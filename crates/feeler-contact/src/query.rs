//! The options of a query, and the short forms that ask once.

use crate::body::Culling;
use crate::thresholds::query::{DEFAULT_BUDGET, MAX_CONFORMAL_POINTS, MAX_LENGTH};
use crate::{Contact, Gap, Report, Shape, Tracker};
use feeler_geom::Pose;

/// What to ask about two shapes. Options are checked when the query runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Query {
    pub(crate) cutoff: Option<f64>,
    pub(crate) margins: [f64; 2],
    pub(crate) angle: f64,
    pub(crate) max_depth: f64,
    pub(crate) conformal_points: usize,
    pub(crate) max_contacts: usize,
    pub(crate) accuracy: f64,
    pub(crate) certify: Option<f64>,
    pub(crate) budget: u64,
    pub(crate) parallel: bool,
    pub(crate) culling: Culling,
}

/// Why a query has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// An option is out of its range.
    #[error("{option} is {value}, but must be {expected}")]
    BadOption {
        /// Which option.
        option: &'static str,
        /// Its value.
        value: f64,
        /// What it may be.
        expected: &'static str,
    },
    /// The search ran out of its budget.
    #[error("the search ran out of its budget; the distance is from {lower_bound} to {upper_bound}")]
    #[non_exhaustive]
    Incomplete {
        /// The distance is no less than this.
        lower_bound: f64,
        /// The distance is no more than this, which may be infinite.
        upper_bound: f64,
    },
    /// The search along a motion ran out of its budget.
    #[error("the search ran out of its budget; the motion is clear until time {clear_until} of 1")]
    #[non_exhaustive]
    Unfinished {
        /// The shapes are proved to keep their clearance before this time.
        clear_until: f64,
    },
    /// A pattern of paths is of no use for the parts of a check.
    #[error("the pattern {pattern:?} {fault}")]
    BadPattern {
        /// The pattern.
        pattern: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// Too many parts are in one place.
    #[error("more than {limit} pairs of parts are near each other, which is the limit of one check")]
    TooManyPairs {
        /// The most that are taken on.
        limit: usize,
    },
    /// The caller asked for it to stop.
    #[error("the work was stopped")]
    Stopped,
}

impl Default for Query {
    fn default() -> Self {
        Self::new()
    }
}

/// Checks a length that may be zero.
pub(crate) fn check_length(option: &'static str, value: f64) -> Result<(), QueryError> {
    let expected = "a finite number that is not negative";
    if (0.0..MAX_LENGTH).contains(&value) { Ok(()) } else { Err(QueryError::BadOption { option, value, expected }) }
}

impl Query {
    /// Asks for the distance and the state, without contacts.
    pub const fn new() -> Self {
        Self {
            cutoff: None,
            margins: [0.0; 2],
            angle: 0.0,
            max_depth: 0.0,
            conformal_points: 8,
            max_contacts: usize::MAX,
            accuracy: 0.0,
            certify: None,
            budget: DEFAULT_BUDGET,
            parallel: true,
            culling: Culling::ALL,
        }
    }

    /// Asks also for every contact whose gap is no more than `max_distance`.
    pub const fn within(max_distance: f64) -> Self {
        Self { cutoff: Some(max_distance), ..Self::new() }
    }

    /// Takes a margin for each shape off the gaps of contacts, before the cut-off applies. The points, the distance
    /// and the state stay those of the bare shapes.
    pub const fn margins(self, a: f64, b: f64) -> Self {
        Self { margins: [a, b], ..self }
    }

    /// Widens the normal cones of edges and vertices by an angle in radians, up to 45°, so that a resting body keeps
    /// its contacts as it rocks.
    #[doc(alias = "quasi-LMD")]
    pub const fn angle(self, radians: f64) -> Self {
        Self { angle: radians, ..self }
    }

    /// The depth to which the shapes are expected to penetrate. Down to it their contacts cost no more than those of
    /// shapes that are apart; deeper ones take a search for a free pose. It should be well under their wall thickness and
    /// their radii of curvature. The default is 0.
    pub const fn max_depth(self, depth: f64) -> Self {
        Self { max_depth: depth, ..self }
    }

    /// The most points that span one line or area of equal gaps: from 3 to 64, and 8 by default.
    pub const fn conformal_points(self, count: usize) -> Self {
        Self { conformal_points: count, ..self }
    }

    /// Reports at most this many contacts: the nearest, and those that add most to the support of the body. There is no
    /// limit by default.
    #[doc(alias = "contact reduction")]
    pub const fn max_contacts(self, count: usize) -> Self {
        Self { max_contacts: count, ..self }
    }

    /// Allows the distance to be overstated by this much, for a faster search, and takes gaps that differ by less as level.
    /// The hundreds of shallow minima of a tight fit then become a few contacts with lasting ids. The state stays exact.
    /// The default is 0, which leaves only round-off.
    pub const fn accuracy(self, length: f64) -> Self {
        Self { accuracy: length, ..self }
    }

    /// Has a second, independent search prove each answer to within `width`, which must be above zero. Its verdict is
    /// [`Report::certificate`], so only [`Self::run`] and [`Tracker::update`] ask it. It gets a budget of its own, as
    /// large as the query's, and takes from microseconds to seconds: see [`Certificate`](crate::Certificate).
    ///
    /// ```
    /// use feeler_contact::{DVec3, Pose, Query, Shape};
    ///
    /// let (a, b) = (Shape::point(DVec3::ZERO)?, Shape::point(DVec3::X)?);
    /// let report = Query::new().certify(0.001).run(&a, Pose::IDENTITY, &b, Pose::IDENTITY)?;
    /// assert!(report.is_certified() && report.lower_bound >= 0.999);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn certify(self, width: f64) -> Self {
        Self { certify: Some(width), ..self }
    }

    /// Gives up after about this many [steps](crate::Work::steps), and says so. The default is 200 million.
    pub const fn budget(self, steps: u64) -> Self {
        Self { budget: steps, ..self }
    }

    /// Whether a heavy frame may use rayon's threads, as it does by default. The answer is the same either way. Turn it
    /// off on a thread that must never wait for another.
    pub const fn parallel(self, allowed: bool) -> Self {
        Self { parallel: allowed, ..self }
    }

    /// The cut-off that was given to [`Self::within`].
    pub const fn max_distance(&self) -> Option<f64> {
        self.cutoff
    }

    /// The width that was given to [`Self::certify`].
    pub const fn certify_width(&self) -> Option<f64> {
        self.certify
    }

    /// The farthest that the bare shapes can be apart at a contact: the cut-off plus both margins.
    pub(crate) fn reach(&self) -> Option<f64> {
        self.cutoff.map(|cutoff| cutoff + self.margins[0] + self.margins[1])
    }

    /// Checks the options.
    pub fn validate(&self) -> Result<(), QueryError> {
        check_length("the maximum distance", self.cutoff.unwrap_or(0.0))?;
        check_length("the margin of A", self.margins[0])?;
        check_length("the margin of B", self.margins[1])?;
        check_length("the maximum depth", self.max_depth)?;
        check_length("the accuracy", self.accuracy)?;
        if let Some(value) = self.certify.filter(|width| !(f64::MIN_POSITIVE..MAX_LENGTH).contains(width)) {
            return Err(QueryError::BadOption {
                option: "the width to certify",
                value,
                expected: "a finite number above zero",
            });
        }
        if !(0.0..=std::f64::consts::FRAC_PI_4).contains(&self.angle) {
            let value = self.angle.to_degrees();
            return Err(QueryError::BadOption { option: "the angle in degrees", value, expected: "from 0 to 45" });
        }
        if self.max_contacts == 0 {
            return Err(QueryError::BadOption { option: "the most contacts", value: 0.0, expected: "at least 1" });
        }
        if !(3..=MAX_CONFORMAL_POINTS).contains(&self.conformal_points) {
            let value = self.conformal_points as f64;
            return Err(QueryError::BadOption {
                option: "the count of conformal points",
                value,
                expected: "from 3 to 64",
            });
        }
        Ok(())
    }

    /// Asks once. A search that runs out of its budget is no error here: see [`Report::complete`].
    pub fn run(&self, a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Result<Report, QueryError> {
        Tracker::new(a, b, *self).update(pose_a, pose_b).cloned()
    }
}

/// The query with some ways of saving work switched off, to test and to measure them.
pub fn with_culling(query: Query, culling: Culling) -> Query {
    Query { culling, ..query }
}

/// Which ways of saving work the query uses.
pub fn culling(query: &Query) -> Culling {
    query.culling
}

/// How far apart the two points of a contact can be, on either side of zero, if the query asks for contacts.
pub fn contact_span(query: &Query) -> Option<f64> {
    query.reach().map(|reach| reach.max(query.max_depth))
}

/// What was given to [`Query::angle`].
pub fn angle(query: &Query) -> f64 {
    query.angle
}

/// What was given to [`Query::parallel`].
pub fn is_parallel(query: &Query) -> bool {
    query.parallel
}

/// The distance between two shapes, with its witness points and their state. Where many pairs of points are equally
/// near, one is given.
///
/// # Errors
/// [`QueryError::Incomplete`] if the default budget runs out.
#[doc(alias = "closest points", alias = "minimum distance")]
pub fn distance(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Result<Gap, QueryError> {
    let Report { gap, complete, lower_bound, .. } = Query::new().run(a, pose_a, b, pose_b)?;
    if complete { Ok(gap) } else { Err(QueryError::Incomplete { lower_bound, upper_bound: gap.distance }) }
}

/// Every local minimum of the distance between two shapes that is no more than `max_distance`, nearest first.
/// Shapes that overlap have contacts with negative gaps.
///
/// # Errors
/// [`QueryError::BadOption`] for a `max_distance` out of range, and [`QueryError::Incomplete`] if the default budget
/// runs out.
#[doc(alias = "LMD", alias = "local minimum distance", alias = "contact manifold")]
pub fn contacts(
    a: &Shape,
    pose_a: Pose,
    b: &Shape,
    pose_b: Pose,
    max_distance: f64,
) -> Result<Vec<Contact>, QueryError> {
    Tracker::new(a, b, Query::within(max_distance)).contacts(pose_a, pose_b).map(<[Contact]>::to_vec)
}
