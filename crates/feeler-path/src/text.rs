//! From the text of a table to its cells.

use std::borrow::Cow;

/// The text with one space between cells, where columns are lined up with many.
pub(super) fn single_separators(text: &str, separator: u8) -> Cow<'_, str> {
    if separator != b' ' {
        return text.into();
    }
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

/// A reader of rows of any length.
pub(super) fn cells(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// A cell without the spaces, quotes and invisible marks around it.
pub(super) fn bare(cell: &str) -> &str {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\u{feff}' | '\u{200b}' | '\u{1a}');
    let cell = cell.trim_matches(is_padding);
    // Spreadsheets keep a cell as text by writing ="1.5".
    cell.strip_prefix("=\"").unwrap_or(cell)
}

/// A cell as a message shows it.
pub(super) fn quoted(cell: &str) -> String {
    const SHOWN: usize = 40;
    let start: String = cell.chars().take(SHOWN).collect();
    format!("{start:?}{}", if start.len() < cell.len() { "..." } else { "" })
}
