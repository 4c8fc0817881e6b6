//! The findings of a clearance check as every report shows them: in order, with their standing, and added up.

use crate::output::text;
use feeler::{AcceptedPair, DVec3, Finding, Overlap, Part, Review, Standing, State, Travel};
use std::collections::HashMap;

pub struct Outcome<'a> {
    pub parts: &'a [Part],
    pub unit: &'static str,
    pub min: f64,
    pub mechanism: Option<Mechanism>,
    /// Those that fail come first.
    pub rows: Vec<Row<'a>>,
    /// The comparison with a file of accepted pairs, if one was given.
    pub review: Option<&'a Review<'a>>,
}

/// What moves, and how its positions are shown.
pub struct Mechanism {
    pub travel: Travel,
    pub moving: Vec<usize>,
    pub kind: MotionKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MotionKind {
    Turn,
    Slide,
    Path,
}

pub struct Row<'a> {
    pub finding: &'a Finding,
    /// Of a failure, where there is a file of accepted pairs.
    pub standing: Option<Standing>,
    pub accepted: Option<&'a AcceptedPair>,
    /// The index of the first row among its copies.
    pub leader: usize,
    /// How many rows have this one as their leader.
    pub copies: usize,
}

impl<'a> Outcome<'a> {
    pub fn rows(findings: &'a [Finding], review: Option<&Review<'a>>) -> Vec<Row<'a>> {
        let row = |(index, finding)| {
            let (standing, accepted) =
                review.map_or((None, None), |review| (review.standing(index), review.accepted(index)));
            Row { finding, standing, accepted, leader: 0, copies: 0 }
        };
        let mut rows: Vec<_> = findings.iter().enumerate().map(row).collect();
        rows.sort_by_key(|row| !row.fails() && row.finding.is_proved());

        let mut leaders = HashMap::new();
        for index in 0..rows.len() {
            let leader =
                *leaders.entry((rows[index].finding.group, rows[index].standing, rows[index].note())).or_insert(index);
            rows[index].leader = leader;
            rows[leader].copies += 1;
        }
        rows
    }

    pub fn paths(&self, row: &Row) -> [&'a str; 2] {
        [row.finding.a, row.finding.b].map(|part| self.parts[part].path())
    }

    pub fn resolved(&self) -> &[&'a AcceptedPair] {
        self.review.map_or(&[], Review::resolved)
    }

    pub fn count(&self, is_wanted: impl Fn(&Row) -> bool) -> usize {
        self.rows.iter().filter(|row| is_wanted(row)).count()
    }

    pub fn fails(&self) -> bool {
        self.rows.iter().any(Row::fails)
    }

    pub fn is_proved(&self) -> bool {
        self.rows.iter().all(|row| row.finding.is_proved())
    }

    pub fn verdict(&self) -> &'static str {
        match (self.fails(), self.is_proved()) {
            (true, _) => "FAILED",
            (false, true) => "passed",
            (false, false) => "not proved",
        }
    }

    /// As in `closer than 0.5 mm`.
    pub fn too_close(&self) -> String {
        let has_one_min = self.rows.iter().all(|row| !row.is_too_close() || row.finding.min == self.min);
        if has_one_min {
            format!("closer than {}", text::with_unit(self.min, self.unit))
        } else {
            "too close".to_owned()
        }
    }

    /// A position along the motion in the unit of the reports, which for a turn is the degree.
    pub fn shown_position(&self, position: f64) -> f64 {
        self.mechanism.as_ref().map_or(position, |mechanism| mechanism.kind.shown(position))
    }

    /// Where a row is at its worst, and where it first fails.
    pub fn positions(&self, row: &Row) -> [Option<f64>; 2] {
        let positions = row.finding.moment.map_or([None; 2], |moment| [Some(moment.position), moment.first_failure]);
        positions.map(|position| position.map(|position| self.shown_position(position)))
    }

    /// As in `12.5 degrees` or `frame 3.25`.
    pub fn position_text(&self, shown: f64) -> String {
        let number = format!("{shown:.3}");
        let number = number.trim_end_matches('0').trim_end_matches('.');
        match self.mechanism.as_ref().map(|mechanism| mechanism.kind) {
            Some(MotionKind::Turn) => format!("{number} degrees"),
            Some(MotionKind::Path) => format!("frame {number}"),
            _ => text::with_unit(number, self.unit),
        }
    }

    /// One sentence on a row, without the names of its parts.
    pub fn describe(&self, row: &Row) -> String {
        let Finding { gap, min, .. } = row.finding;
        let length = |value| text::with_unit(text::length(value), self.unit);
        let mut facts = vec![match (gap.state, row.size()) {
            (State::Separated, _) => {
                format!("{} apart, where the minimum is {}", length(gap.distance), text::with_unit(min, self.unit))
            }
            (_, Some(size)) => format!(
                "overlapping, {} thick, with a volume of {}",
                length(size.thickness),
                text::estimate(size.volume)
            ),
            (state, None) => state.to_string(),
        }];
        let [worst, first] = self.positions(row).map(|position| position.map(|position| self.position_text(position)));
        facts.extend(worst.map(|worst| format!("worst at {worst}")));
        facts.extend(first.map(|first| format!("first fails at {first}")));
        facts.extend(row.was().map(|was| format!("accepted as {was}")));
        facts.extend(row.doubt());
        facts.join("; ")
    }
}

impl MotionKind {
    pub fn shown(self, position: f64) -> f64 {
        // Adding zero takes the minus off the start of a clockwise turn.
        (if self == Self::Turn { position.to_degrees() } else { position }) + 0.0
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Turn => "turn",
            Self::Slide => "slide",
            Self::Path => "path",
        }
    }
}

impl<'a> Row<'a> {
    /// Whether it fails the check: it breaks the rule, and is not accepted.
    pub fn fails(&self) -> bool {
        self.finding.fails && self.standing != Some(Standing::Accepted)
    }

    pub fn is(&self, state: State) -> bool {
        self.finding.gap.state == state
    }

    pub fn is_too_close(&self) -> bool {
        self.is(State::Separated) && self.finding.fails
    }

    pub fn status(&self) -> &'static str {
        match self.standing {
            Some(Standing::New) => "new",
            Some(Standing::Worse) => "worse",
            _ if self.fails() => "fails",
            _ if !self.finding.is_proved() => "not proved",
            Some(Standing::Accepted) => "accepted",
            None => "passes",
        }
    }

    pub fn note(&self) -> &'a str {
        self.accepted.map_or("", AcceptedPair::note)
    }

    /// What was accepted, if it has become worse.
    pub fn was(&self) -> Option<String> {
        self.accepted.filter(|_| self.standing == Some(Standing::Worse)).map(accepted_size)
    }

    /// Why it is not proved.
    pub fn doubt(&self) -> Option<String> {
        let objection = || Some(self.finding.certificate?.objection?.to_string());
        (!self.finding.complete).then(|| "the search ran out of its budget".to_owned()).or_else(objection)
    }

    /// The size of a clash, unless it is one of sheets, which have none.
    pub fn size(&self) -> Option<Overlap> {
        self.finding.overlap.filter(|overlap| overlap.thickness > 0.0)
    }

    /// The thickest place of a clash, or else the nearest point of A.
    pub fn place(&self) -> DVec3 {
        self.finding.overlap.map_or(self.finding.gap.point_a, |overlap| overlap.center)
    }

    /// The gap as a vector from A to B.
    pub fn components(&self) -> DVec3 {
        if self.is(State::Separated) { self.finding.gap.point_b - self.finding.gap.point_a } else { DVec3::ZERO }
    }
}

/// As in `0.01 thick`.
pub fn accepted_size(pair: &AcceptedPair) -> String {
    match pair.state() {
        State::Separated => format!("{} apart", pair.length()),
        State::Touching => "touching".to_owned(),
        State::Overlapping => format!("{} thick", pair.length()),
    }
}
