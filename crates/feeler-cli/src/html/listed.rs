//! A finding of a clearance check, as its page lists it.

use super::frames::Item;
use crate::outcome::{Outcome, Row};
use crate::output::json::Json;
use crate::output::text;
use feeler::State;

/// One pair at its worst.
pub struct Listed<'a> {
    pub outcome: &'a Outcome<'a>,
    pub row: &'a Row<'a>,
    pub item: Item,
    pub frame: usize,
}

impl Listed<'_> {
    pub fn write(&self, json: &mut Json) {
        let Self { outcome, row, item, frame } = self;
        let tone = match (row.fails(), row.finding.gap.state) {
            (true, State::Overlapping) => "bad",
            _ if row.fails() || !row.finding.is_proved() => "warn",
            (_, State::Separated) if !row.finding.fails => "good",
            _ => "touch",
        };
        json.member("item", item).member("frame", frame).member("tone", tone).member("status", row.status());
        json.member("copies", row.copies).member("thickness", row.size().map(|overlap| overlap.thickness));

        let [worst, first] =
            outcome.positions(row).map(|position| position.map(|position| outcome.position_text(position)));
        let cubed = if outcome.unit.is_empty() { String::new() } else { format!("{}\u{b3}", outcome.unit) };
        let facts = [
            ("Volume", row.size().map(|overlap| text::with_unit(text::estimate(overlap.volume), &cubed))),
            ("x, y, z", row.is(State::Separated).then(|| text::point(row.components(), 4))),
            ("Minimum", (row.finding.min != outcome.min).then(|| text::with_unit(row.finding.min, outcome.unit))),
            ("Worst at", worst),
            ("Fails from", first),
            ("Accepted", row.was()),
            ("Doubt", row.doubt()),
            ("Note", Some(row.note().to_owned()).filter(|note| !note.is_empty())),
        ];
        let facts = facts.iter().filter_map(|(name, value)| Some([*name, value.as_deref()?]));
        json.key("facts").array(|json| facts.for_each(|fact| _ = json.value(&fact[..])));
    }
}
