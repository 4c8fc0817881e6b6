//! The cells of a header: names and units.

use super::text;
use std::f64::consts::PI;

/// What may stand before `x`, `y` or `z` in the name of a coordinate, as in `pose.position.x`.
const POSITIONS: [&str; 4] = ["pos", "position", "trans", "translation"];

/// A cell of a header, such as `Q_x` or `x [mm]`.
pub(super) struct Label {
    /// As it is written.
    pub cell: String,
    /// Its letters and digits, in small letters.
    pub name: String,
    pub unit: String,
}

impl Label {
    pub fn new(cell: &str) -> Self {
        let cell = text::bare(text::bare(cell).trim_start_matches(['#', '%']));
        let lower = cell.to_lowercase().replace('\u{ff08}', "(").replace('\u{ff09}', ")");
        let named_unit = || lower.rsplit_once(['_', ' ', '/']).filter(|(_, unit)| is_unit(unit));
        let (name, unit) = lower.split_once(['(', '[']).or_else(named_unit).unwrap_or((&lower, ""));
        let mut name: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
        // In `q[0]` the brackets hold no unit.
        let mut unit = bare_unit(unit).to_owned();
        if unit.bytes().all(|byte| byte.is_ascii_digit()) {
            name += &std::mem::take(&mut unit);
        }
        Self { cell: cell.to_owned(), name, unit }
    }
}

/// The columns that may hold the coordinate along an axis. One of its plain name overrules any others.
pub(super) fn coordinate_columns(labels: &[Label], axis: &str) -> Vec<usize> {
    let with_stem = |fits: &dyn Fn(&str) -> bool| {
        (0..labels.len()).filter(|&column| labels[column].name.strip_suffix(axis).is_some_and(fits)).collect::<Vec<_>>()
    };
    let plain = with_stem(&str::is_empty);
    if !plain.is_empty() {
        return plain;
    }
    with_stem(&|stem| ["p", "t"].contains(&stem) || POSITIONS.iter().any(|word| stem.ends_with(word)))
}

pub(super) fn bare_unit(cell: &str) -> &str {
    text::bare(cell).trim_matches(['(', ')', '[', ']', ' '])
}

pub(super) fn is_unit(unit: &str) -> bool {
    millimetres(unit).or(radians(unit)).is_some()
}

/// A file that is not in UTF-8 has U+FFFD for its µ, and for its degree sign below.
pub(super) fn millimetres(unit: &str) -> Option<f64> {
    Some(match unit {
        "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => 1.0,
        "um" | "\u{b5}m" | "\u{3bc}m" | "\u{fffd}m" | "micron" | "microns" => 1e-3,
        "cm" => 10.0,
        "m" | "metre" | "metres" | "meter" | "meters" => 1e3,
        "in" | "inch" | "inches" => 25.4,
        "ft" | "feet" => 304.8,
        _ => return None,
    })
}

pub(super) fn radians(unit: &str) -> Option<f64> {
    match unit {
        "rad" | "radian" | "radians" => Some(1.0),
        "deg" | "degree" | "degrees" | "\u{b0}" | "\u{fffd}" => Some(PI / 180.0),
        _ => None,
    }
}
