//! The findings for people to read.

use crate::outcome::{MotionKind, Outcome, Row, accepted_size};
use crate::output::{Out, text};
use feeler::{Standing, State};

/// So many of the moving parts are named.
const NAMED_PARTS: usize = 4;

pub fn print(outcome: &Outcome, every_copy: bool, with_components: bool, out: &mut Out) {
    let shown = outcome.rows.iter().filter(|row| every_copy || row.copies > 0);
    // Touching passes as a rule, so without more to tell the state says it all.
    let with_status =
        outcome.review.is_some() || outcome.rows.iter().any(|row| !row.fails() && !row.is(State::Touching));
    let rows = shown.map(|row| {
        let [a, b] = outcome.paths(row).map(str::to_owned);
        let [worst, first] = outcome.positions(row).map(|position| position.map(|position| format!("{position:.3}")));
        let cells = [
            with_status.then(|| row.status().to_owned()),
            Some(if row.finding.complete { text::state(row.finding.gap.state) } else { "incomplete" }.to_owned()),
            row.is(State::Separated).then(|| text::length(row.finding.gap.distance)),
            with_components.then(|| text::point(row.components(), 6)),
            row.size().map(|overlap| text::estimate(overlap.thickness)),
            row.size().map(|overlap| text::estimate(overlap.volume)),
            worst,
            first,
            (row.copies > 1 && !every_copy).then(|| row.copies.to_string()),
            Some(a),
            Some(b),
            Some(text::point(row.place(), 3)),
            Some(remarks(row)),
        ];
        cells.map(Option::unwrap_or_default)
    });
    let header = [
        "status",
        "state",
        "gap",
        "x, y, z",
        "thickness",
        "volume",
        "worst at",
        "first fails",
        "copies",
        "A",
        "B",
        "at",
        "note",
    ];
    print_filled(out, b"<<><>>>>><<<<", header, rows.collect());

    let resolved = outcome.resolved().iter().map(|pair| {
        let [a, b] = pair.paths().map(str::to_owned);
        ["resolved".to_owned(), accepted_size(pair), a, b, pair.note().to_owned()]
    });
    print_filled(out, b"<<<<<", ["status", "was", "A", "B", "note"], resolved.collect());
    print_summary(outcome, out);
}

fn remarks(row: &Row) -> String {
    let note = Some(row.note().to_owned()).filter(|note| !note.is_empty());
    let remarks = [row.was().map(|was| format!("was {was}")), row.doubt().filter(|_| row.finding.complete), note];
    remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// Prints the columns that hold anything.
fn print_filled<const N: usize>(out: &mut Out, layout: &[u8; N], header: [&str; N], rows: Vec<[String; N]>) {
    if !rows.is_empty() {
        let header =
            std::array::from_fn(|k| if rows.iter().all(|row| row[k].is_empty()) { "" } else { header[k] }.to_owned());
        text::table(out, layout, [header].into_iter().chain(rows));
        out.line("");
    }
}

fn print_summary(outcome: &Outcome, out: &mut Out) {
    if let Some(mechanism) = &outcome.mechanism {
        let mut names: Vec<_> =
            mechanism.moving.iter().take(NAMED_PARTS).map(|&part| outcome.parts[part].path().to_owned()).collect();
        names.extend(
            (mechanism.moving.len() > NAMED_PARTS)
                .then(|| format!("and {} more", mechanism.moving.len() - NAMED_PARTS)),
        );
        let [first, last] = mechanism.travel.ends().map(|end| outcome.position_text(mechanism.kind.shown(end)));
        let way =
            if mechanism.kind == MotionKind::Path { format!("from {first} to {last}") } else { format!("by {last}") };
        out.line(text::printable(&format!("moved {way}: {}", names.join(", "))));
    }

    if let Some(review) = outcome.review {
        let standings = [Standing::New, Standing::Worse, Standing::Accepted];
        let mut counts = standings
            .map(|standing| format!("{} {standing}", outcome.count(|row| row.standing == Some(standing))))
            .to_vec();
        counts.push(format!("{} resolved", review.resolved().len()));
        counts.extend((!review.unchecked().is_empty()).then(|| format!("{} not checked", review.unchecked().len())));
        out.line(format_args!("against the accepted pairs: {}", counts.join(", ")));
    }

    let thin = outcome.count(|row| row.is(State::Overlapping) && !row.finding.fails);
    let thin = if thin > 0 { format!(" ({thin} thin enough)") } else { String::new() };
    let mut counts = vec![
        format!("{} overlapping{thin}", outcome.count(|row| row.is(State::Overlapping))),
        format!("{} {}", outcome.count(|row| row.is_too_close()), outcome.too_close()),
        format!("{} touching", outcome.count(|row| row.is(State::Touching))),
    ];
    let doubts = [
        (outcome.count(|row| !row.finding.complete), "incomplete"),
        (outcome.count(|row| row.finding.complete && !row.finding.is_proved()), "not certified"),
    ];
    counts.extend(doubts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")));
    out.line(format_args!(
        "{}: {}; pairs: {}",
        outcome.verdict(),
        text::count(outcome.parts.len(), "solid"),
        counts.join(", ")
    ));
}
