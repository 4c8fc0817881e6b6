//! The answers to a query.

use crate::certificate::{Certificate, Objection};
use crate::contact::Contact;
use crate::feature::Feature;
use feeler_geom::DVec3;
use feeler_lmd::pieces::Outcome;
use std::fmt;

/// How two bodies stand to each other, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum State {
    /// They are farther apart than their tolerance.
    Separated,
    /// They meet within tolerance, but do not overlap.
    Touching,
    /// A point of one lies deeper than the tolerance inside the other, they share volume, or sheets cross.
    Overlapping,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Separated => "separated",
            Self::Touching => "touching",
            Self::Overlapping => "overlapping",
        })
    }
}

/// The least distance between two bodies, with its witnesses in the world frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The distance, which is 0 unless the bodies are separated. Margins are not taken off.
    pub distance: f64,
    /// Whether they are separated, touching or overlapping.
    pub state: State,
    /// The nearest point of A. In an overlap, a point of both bodies.
    pub point_a: DVec3,
    /// The nearest point of B. In an overlap, a point of both bodies.
    pub point_b: DVec3,
    /// What `point_a` lies on, or in an overlap a feature of A that takes part in it.
    pub feature_a: Feature,
    /// The same for B.
    pub feature_b: Feature,
    /// Where two convex shapes overlap, the shortest move that parts them.
    pub depth: Option<f64>,
}

/// How much work a query did. The counts are the same on every run and for any number of threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Pairs of nodes whose bounds were tested.
    pub tests: u64,
    /// Pairs of pieces that were solved.
    pub solves: u64,
    /// Evaluations of free-form curves and surfaces: at one point, at eight in SIMD lanes, or over a part.
    pub evaluations: u64,
}

impl Work {
    /// The sum of the counts, which is what [`Query::budget`](crate::Query::budget) limits.
    pub fn steps(&self) -> u64 {
        self.tests + self.solves + self.evaluations
    }

    #[inline]
    pub(crate) fn count_solve(&mut self, outcome: &Outcome) {
        self.solves += 1;
        self.evaluations += u64::from(outcome.evaluations);
    }
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        self.tests += more.tests;
        self.solves += more.solves;
        self.evaluations += more.evaluations;
    }
}

/// The whole answer for one pair of poses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The distance and the state.
    pub gap: Gap,
    /// Every contact under the query's cut-off, nearest first. There are none without a cut-off.
    pub contacts: Vec<Contact>,
    /// False if the search ran out of its budget. Then contacts may be missing, the state may be worse, and the
    /// distance lies between `lower_bound` and `gap.distance`.
    pub complete: bool,
    /// The distance is proved to be no less than this: by the verifier, if there is a certificate.
    pub lower_bound: f64,
    /// What the verifier makes of the answer, if the query asked it to [certify](crate::Query::certify).
    pub certificate: Option<Certificate>,
    /// What it cost.
    pub work: Work,
}

impl Report {
    /// Whether the verifier was asked, and has proved the answer.
    pub fn is_certified(&self) -> bool {
        self.certificate.is_some_and(|certificate| certificate.holds())
    }

    /// Why the verifier, if it was asked, has not.
    pub fn objection(&self) -> Option<Objection> {
        self.certificate?.objection
    }
}
