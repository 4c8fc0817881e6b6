//! What a check says of one pair of parts.

use crate::Part;
use feeler_contact::{Certificate, Gap, Overlap};
use feeler_geom::Pose;

/// Two parts that overlap, touch or are too close, or whose search ran out of its budget. Along a motion, it tells of
/// the moment at which they are worst.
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
    /// The least gap that the rule allows this pair.
    pub min: f64,
    /// The size of a clash.
    pub overlap: Option<Overlap>,
    /// What the verifier makes of it, under [`Clearance::certify`](crate::Clearance::certify).
    pub certificate: Option<Certificate>,
    /// Where in a motion this is.
    pub moment: Option<Moment>,
    /// Copies of one finding, such as those of twelve equal screws, share the index of the first of them.
    pub group: usize,
}

/// When a pair is at its worst, and when it first fails, as positions along a [`Travel`](crate::Travel).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// Where the pair is at its worst.
    pub position: f64,
    /// Where it first fails, if it does.
    pub first_failure: Option<f64>,
    /// Where the two parts stand at their worst.
    pub poses: [Pose; 2],
}

impl Finding {
    /// A finding that is complete, passes, and is not yet measured or grouped.
    pub(super) fn new([a, b]: [usize; 2], gap: Gap, min: f64) -> Self {
        let lower_bound = gap.distance;
        Self {
            a,
            b,
            gap,
            fails: false,
            complete: true,
            lower_bound,
            min,
            overlap: None,
            certificate: None,
            moment: None,
            group: 0,
        }
    }

    /// Whether the answer can be relied on: the search was complete, and the verifier, if asked, agrees.
    pub fn is_proved(&self) -> bool {
        self.complete && self.certificate.is_none_or(|certificate| certificate.holds())
    }

    pub(super) fn poses(&self, parts: &[Part]) -> [Pose; 2] {
        self.moment.map_or([parts[self.a].pose(), parts[self.b].pose()], |moment| moment.poses)
    }

    pub(super) fn thickness(&self) -> f64 {
        self.overlap.map_or(0.0, |overlap| overlap.thickness)
    }
}
