//! Tables and lists of cases, as editors and shells save them.

use feeler_io::text::EncodingError;
use std::borrow::Cow;
use std::io;
use std::path::Path;

/// The most that is read whole. As a path, it is about seven million poses with all their digits.
const MAX_BYTES: u64 = 1 << 30;

/// The bytes of a file of up to 1 GiB.
pub fn read_file(file: &Path) -> io::Result<Vec<u8>> {
    feeler_io::read_file(file, MAX_BYTES)
}

/// The text of a file, with a line feed at the end of each line.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, EncodingError> {
    let text = feeler_io::text::decode(bytes)?;
    let has_lone_returns = text.match_indices('\r').any(|(at, _)| text.as_bytes().get(at + 1) != Some(&b'\n'));
    Ok(if has_lone_returns { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text })
}
