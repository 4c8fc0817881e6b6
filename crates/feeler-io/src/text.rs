//! Bytes to text, for every reader.

use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;

/// Why bytes cannot be read as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the text is in UTF-32, or in UTF-16 without a byte-order mark; save it as UTF-8")]
pub struct EncodingError;

/// The text of UTF-8, or of UTF-16 with its byte-order mark. A byte of any other encoding that is not ASCII becomes
/// U+FFFD.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, EncodingError> {
    /// The encodings that are not read leave a NUL within the first few characters.
    const CHECKED: usize = 4;
    let text = UTF_8.decode(bytes).0;
    if text.chars().take(CHECKED).any(|c| c == '\0') { Err(EncodingError) } else { Ok(text) }
}

/// As [`decode`], with a line feed at the end of each line. Old Macs and their spreadsheets end one with a lone return.
pub fn decode_lines(bytes: &[u8]) -> Result<Cow<'_, str>, EncodingError> {
    let text = decode(bytes)?;
    let has_lone_returns = text.match_indices('\r').any(|(at, _)| text.as_bytes().get(at + 1) != Some(&b'\n'));
    Ok(if has_lone_returns { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text })
}

/// The bytes of a table or a list of up to 1 GiB. As a path, that is about seven million poses with all their digits.
pub fn read_table(file: &std::path::Path) -> std::io::Result<Vec<u8>> {
    const MAX_BYTES: u64 = 1 << 30;
    crate::read_file(file, MAX_BYTES)
}

/// As [`decode`], for a format that gives other bytes than ASCII a meaning of its own: the binary data of PLY, or the
/// names of STEP. Without a byte-order mark they stay as they are.
pub fn decode_marked(bytes: &[u8]) -> Result<Cow<'_, [u8]>, EncodingError> {
    /// Four characters of any encoding.
    const HEAD_BYTES: usize = 16;
    if Encoding::for_bom(bytes).is_none() {
        return decode(&bytes[..bytes.len().min(HEAD_BYTES)]).map(|_| bytes.into());
    }
    Ok(match decode(bytes)? {
        Cow::Borrowed(text) => text.as_bytes().into(),
        Cow::Owned(text) => text.into_bytes().into(),
    })
}
