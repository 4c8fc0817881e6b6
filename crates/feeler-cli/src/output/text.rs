//! Numbers, names and tables for people to read.

use super::stdout::Out;
use feeler::{ContactKind, DVec3, Feature, State};
use std::borrow::Cow;
use unicode_width::UnicodeWidthStr;

/// Whether a character could act on a terminal, break a line or reorder the text round it.
pub fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with such characters spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A cell that a spreadsheet shows as text. An apostrophe keeps it from running as a formula, also after a semicolon,
/// where some spreadsheets start a new cell.
pub fn spreadsheet(text: &str) -> String {
    let is_formula = |piece: &str| piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    let guarded = |piece| if is_formula(piece) { format!("'{piece}") } else { piece.to_owned() };
    printable(text).split_inclusive(';').map(guarded).collect()
}

/// A number for CSV, which reads back exactly.
pub fn exact(value: f64) -> String {
    zmij::Buffer::new().format(value).to_owned()
}

/// A length to six decimals, or to four digits where those would show too few.
pub fn length(value: f64) -> String {
    let is_plain = value == 0.0 || (1e-4..1e9).contains(&value.abs());
    if is_plain { format!("{:.6}", value + 0.0) } else { format!("{value:.3e}") }
}

/// A size that is only known to about a percent, to four digits.
pub fn estimate(value: f64) -> String {
    let decimals = 3.0 - value.abs().log10().floor();
    if (-6.0..=7.0).contains(&decimals) { format!("{value:.*}", decimals.max(0.0) as usize) } else { length(value) }
}

pub fn with_unit(number: impl std::fmt::Display, unit: &str) -> String {
    format!("{number} {unit}").trim_end().to_owned()
}

/// Coordinates to that many decimals, without a minus on zero.
pub fn point(point: DVec3, decimals: usize) -> String {
    let half_digit = 0.5 / 10f64.powi(decimals as i32);
    point.to_array().map(|x| format!("{:.decimals$}", if x.abs() <= half_digit { 0.0 } else { x })).join(", ")
}

pub fn state(state: State) -> &'static str {
    match state {
        State::Separated => "separated",
        State::Touching => "touching",
        State::Overlapping => "overlapping",
    }
}

pub fn kind(kind: ContactKind) -> &'static str {
    match kind {
        ContactKind::Conformal => "conformal",
        ContactKind::Quasi => "quasi",
        _ => "isolated",
    }
}

/// As in `face #17`.
pub fn feature(feature: &Feature) -> String {
    format!("{} #{}", feature.kind, feature.id)
}

/// As in `1 pair` and `3 pairs`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Prints rows in columns. Those whose place in `layout` holds `>` are set to the right, and empty ones left out.
pub fn table<const N: usize>(out: &mut Out, layout: &[u8; N], rows: impl IntoIterator<Item = [String; N]>) {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| printable(&cell).into_owned())).collect();
    let widths: [_; N] = std::array::from_fn(|k| rows.iter().map(|row| row[k].width()).max().unwrap_or(0));
    for row in rows {
        let padded = |k: usize| {
            let padding = " ".repeat(widths[k] - row[k].width());
            if layout[k] == b'>' { padding + &row[k] } else { row[k].clone() + &padding }
        };
        out.line((0..N).filter(|&k| widths[k] > 0).map(padded).collect::<Vec<_>>().join("  ").trim_end());
    }
}

/// Prints names and their values.
pub fn facts(out: &mut Out, facts: impl IntoIterator<Item = (&'static str, String)>) {
    table(out, b"<<", facts.into_iter().map(|(name, value)| [name.to_owned(), value]));
}
