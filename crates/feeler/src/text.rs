//! Text files as editors and shells save them.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

/// The most that is read whole. As a path, it is about seven million poses with all their digits.
const MAX_BYTES: u64 = 1 << 30;

/// The bytes of a file of less than 1 GiB.
pub fn read_file(file: &Path) -> io::Result<Vec<u8>> {
    let file = std::fs::File::open(file)?;
    let size = file.metadata()?.len();
    read_all(file, size)
}

/// The same for a stream, whose size may be unknown and given as 0.
pub fn read_all(stream: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size < MAX_BYTES {
        bytes.try_reserve_exact(size as usize)?;
        if (stream.take(MAX_BYTES).read_to_end(&mut bytes)? as u64) < MAX_BYTES {
            return Ok(bytes);
        }
    }
    Err(io::Error::other("it is beyond the limit of 1 GiB"))
}

/// The text of a file in UTF-8, UTF-16, UTF-32 or a single-byte encoding, with a line feed at the end of each line.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = match bytes {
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
    if has_lone_returns { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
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
