//! Failures that were looked at and accepted, and how a later check compares with them.

mod file;
mod matching;

pub use file::{Accepted, AcceptedError, AcceptedPair};

use super::finding::Finding;
use super::pattern::common_levels;
use super::rule::Clearance;
use super::scope::Scope;
use crate::Part;
use crate::thresholds::{ACCEPTED_GAP_SLACK, ACCEPTED_THICKNESS_SLACK, ACCEPTED_VOLUME_SLACK};
use feeler_contact::{QueryError, State};
use feeler_geom::Aabb;
use file::{End, Size};
use rayon::prelude::*;
use std::collections::HashMap;

/// How a failure compares with those that were accepted, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Standing {
    /// It is not among them.
    New,
    /// It is, but it has grown: a clash by 2% in thickness or 5% in volume, or a gap has shrunk by 0.1% or is held to a
    /// larger minimum.
    Worse,
    /// It is, and it has not grown.
    Accepted,
}

impl std::fmt::Display for Standing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::New => "new",
            Self::Worse => "worse",
            Self::Accepted => "accepted",
        })
    }
}

/// The findings of one check beside the accepted pairs. [`Accepted::review`] makes it.
#[derive(Clone, Debug)]
pub struct Review<'a> {
    parts: &'a [Part],
    findings: &'a [Finding],
    /// For each finding, its accepted pair.
    matches: Vec<Option<&'a AcceptedPair>>,
    resolved: Vec<&'a AcceptedPair>,
    unchecked: Vec<&'a AcceptedPair>,
}

impl Accepted {
    /// Compares with the findings that a rule gave for some parts.
    ///
    /// A part is known again by its box and its name without the numbers of copies, or failing that by one of the two.
    /// So the model may be exported with other entity numbers or in another order, and a part may be renamed or moved.
    pub fn review<'a>(
        &'a self,
        rule: &Clearance,
        parts: &'a [Part],
        findings: &'a [Finding],
    ) -> Result<Review<'a>, QueryError> {
        let scope = Scope::new(rule, parts)?;
        let numbers: HashMap<_, _> =
            findings.iter().enumerate().map(|(index, found)| ([found.a, found.b], index)).collect();
        let mut review = Review {
            parts,
            findings,
            matches: vec![None; findings.len()],
            resolved: Vec::new(),
            unchecked: Vec::new(),
        };

        // A part that is not found is gone, unless only a sub-assembly was checked. The top level is left out of that
        // test, since its name often holds a version.
        let checked = common_levels(parts.iter().map(Part::path));
        let is_elsewhere =
            |end: &End| !end.path.split('/').take(checked.len()).skip(1).eq(checked.iter().copied().skip(1));

        for (pair, ends) in self.pairs().iter().zip(matching::find_parts(self.pairs(), parts)) {
            let found = ends[0].zip(ends[1]).map(|(a, b)| [a.min(b), a.max(b)]);
            let index = found.and_then(|found| numbers.get(&found).copied());
            let is_unchecked = found.map_or_else(|| pair.ends.iter().any(is_elsewhere), |found| !scope.covers(found));
            match index {
                Some(index) if findings[index].fails => review.matches[index] = Some(pair),
                Some(index) if !findings[index].complete => review.unchecked.push(pair),
                _ if is_unchecked => review.unchecked.push(pair),
                _ => review.resolved.push(pair),
            }
        }
        Ok(review)
    }
}

impl<'a> Review<'a> {
    /// The standing of the finding with this index, if it fails. One that is not complete is never accepted.
    pub fn standing(&self, index: usize) -> Option<Standing> {
        let finding = &self.findings[index];
        finding.fails.then(|| match self.matches[index] {
            None => Standing::New,
            Some(pair) if finding.complete && !has_grown(finding, pair.size) => Standing::Accepted,
            Some(_) => Standing::Worse,
        })
    }

    /// What was accepted for the finding with this index.
    pub fn accepted(&self, index: usize) -> Option<&'a AcceptedPair> {
        self.matches[index]
    }

    /// The accepted pairs that no longer fail, or of which a part is gone.
    pub fn resolved(&self) -> &[&'a AcceptedPair] {
        &self.resolved
    }

    /// The accepted pairs that the check left out, or could not finish.
    pub fn unchecked(&self) -> &[&'a AcceptedPair] {
        &self.unchecked
    }

    /// Accepts every failure as it is now. Notes carry over, unchecked pairs stay, and resolved ones go.
    pub fn accept_all(&self) -> Accepted {
        let failures = || self.findings.iter().zip(&self.matches).filter(|(finding, _)| finding.fails);
        let mut named: Vec<_> = failures().flat_map(|(finding, _)| [finding.a, finding.b]).collect();
        named.sort_unstable();
        named.dedup();
        let boxes: HashMap<_, _> = named.into_par_iter().map(|part| (part, box_of(&self.parts[part]))).collect();

        let pairs = failures().filter_map(|(finding, &old)| {
            if !finding.complete {
                return old.cloned();
            }
            let ends = [finding.a, finding.b].map(|part| End::rounded(self.parts[part].path(), boxes[&part]));
            Some(AcceptedPair::new(ends, size_of(finding).rounded(), old.map_or("", AcceptedPair::note)))
        });
        Accepted::of(pairs.chain(self.unchecked.iter().map(|&pair| pair.clone())).collect())
    }
}

fn box_of(part: &Part) -> Aabb {
    part.shape().bounding_box(part.pose())
}

fn size_of(finding: &Finding) -> Size {
    match finding.gap.state {
        State::Separated => Size::Separated { distance: finding.gap.distance, min: finding.min },
        State::Touching => Size::Touching,
        State::Overlapping => {
            // Along a motion many moments may be equally thick, so the volume at one of them says little.
            let measured = finding.overlap.filter(|overlap| overlap.complete && finding.moment.is_none());
            Size::Overlapping { thickness: finding.thickness(), volume: measured.map(|overlap| overlap.volume) }
        }
    }
}

fn has_grown(finding: &Finding, accepted: Size) -> bool {
    match (size_of(finding), accepted) {
        (Size::Separated { distance, min }, Size::Separated { distance: was, min: held_to }) => {
            distance < was * (1.0 - ACCEPTED_GAP_SLACK) || min > held_to
        }
        (Size::Overlapping { thickness, volume }, Size::Overlapping { thickness: was, volume: held }) => {
            thickness > was * (1.0 + ACCEPTED_THICKNESS_SLACK)
                || volume.zip(held).is_some_and(|(now, was)| now > was * (1.0 + ACCEPTED_VOLUME_SLACK))
        }
        (now, was) => now.state() > was.state(),
    }
}
