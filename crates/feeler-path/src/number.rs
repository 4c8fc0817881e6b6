//! Numbers as spreadsheets write them.

/// The sign before the fraction. The other one may part thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// As in 1,250.5.
    Point,
    /// As in 1.250,5.
    Comma,
}

/// The value of a cell, if it is a number with that decimal sign.
pub(super) fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Point
        && let Ok(value) = cell.parse()
    {
        return Some(value);
    }
    let (sign, thousands) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (negative, digits) = without_sign(cell);
    let (whole, fraction) = digits.split_at(digits.find([sign, 'e', 'E']).unwrap_or(digits.len()));
    // The no-break space of a file that is not in UTF-8 is U+FFFD.
    let parts_thousands =
        |c| c == thousands || matches!(c, ' ' | '\'' | '\u{2019}' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\u{fffd}');
    let mut groups = whole.split(parts_thousands);
    let mut plain = groups.next()?.to_owned();
    let may_lead = (1..=3).contains(&plain.len()) && !plain.starts_with('0');
    for group in groups {
        if !may_lead || group.len() != 3 {
            return None;
        }
        plain += group;
    }
    if !plain.bytes().all(|byte| byte.is_ascii_digit()) || fraction.contains(thousands) {
        return None;
    }
    plain += &fraction.replace(sign, ".").replace(MINUS, "-");
    plain.parse().ok().map(|value: f64| if negative { -value } else { value })
}

/// The hyphen, the typographic minus, and the dash that word processors put for it.
const MINUS: [char; 3] = ['-', '\u{2212}', '\u{2013}'];

/// Whether a number is negative, and its digits. Accounting formats write -5 as (5) or 5-.
fn without_sign(cell: &str) -> (bool, &str) {
    let negative = (cell.strip_prefix(MINUS))
        .or_else(|| cell.strip_suffix(MINUS))
        .or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
    (negative.is_some(), negative.or_else(|| cell.strip_prefix('+')).unwrap_or(cell))
}
