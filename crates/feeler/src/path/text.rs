//! From the bytes of a table to its cells.

use super::PathError;
use std::borrow::Cow;

/// The text of a file in UTF-8, UTF-16, UTF-32 or a single-byte encoding, with a line feed at the end of each line.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, PathError> {
    let text = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            return Err(PathError::new("this is a workbook or an archive, not text; save the sheet as CSV"));
        }
        [0xFF, 0xFE, 0, 0, ..] => utf32(bytes, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] => utf32(bytes, u32::from_be_bytes),
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            // Names and numbers are ASCII in every single-byte encoding, so Latin-1 serves for all.
            Err(_) => bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).iter().map(|&byte| byte as char).collect(),
        },
    };
    let has_lone_returns = text.match_indices('\r').any(|(at, _)| text.as_bytes().get(at + 1) != Some(&b'\n'));
    Ok(if has_lone_returns { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let (units, rest) = bytes.as_chunks();
    let chars = char::decode_utf16(units.iter().copied().map(unit)).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER));
    chars.chain(rest.first().map(|_| char::REPLACEMENT_CHARACTER)).collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Cow<'static, str> {
    let (units, rest) = bytes.as_chunks();
    let chars = units.iter().map(|&four| char::from_u32(unit(four)).unwrap_or(char::REPLACEMENT_CHARACTER));
    chars.chain(rest.first().map(|_| char::REPLACEMENT_CHARACTER)).collect()
}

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
