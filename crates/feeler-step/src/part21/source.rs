//! The file's bytes as one line of text. Line breaks have no meaning in ISO 10303-21, even within a number or a string.

use crate::error::{ErrorKind, Result, StepError};
use crate::limits::MAX_FILE_BYTES;

#[derive(Debug, Default)]
pub(super) struct Source {
    pub text: Vec<u8>,
    /// Where in `text` each line after the first starts.
    line_starts: Vec<u32>,
}

impl Source {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let bytes = feeler_io::text::decode_marked(bytes).map_err(|error| StepError::new(ErrorKind::Syntax, error))?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(StepError::too_large());
        }
        let mut source = Self { text: Vec::with_capacity(bytes.len()), line_starts: Vec::new() };
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', &bytes) {
            source.text.extend_from_slice(&bytes[start..end]);
            start = end + 1;
            if bytes[end] == b'\n' || !matches!(bytes.get(start), Some(b'\n' | b'\r')) {
                source.line_starts.push(source.text.len() as u32);
            }
        }
        source.text.extend_from_slice(&bytes[start..]);
        Ok(source)
    }

    /// The line of a byte of `text`, counted from 1. The end belongs to the last line that is not empty.
    pub fn line(&self, offset: usize) -> usize {
        let offset = offset.min(self.text.len().saturating_sub(1));
        1 + self.line_starts.partition_point(|&start| start as usize <= offset)
    }

    /// Why text that does not open as a STEP file cannot be read.
    pub fn not_step(&self) -> StepError {
        let text = self.text.trim_ascii_start();
        let head = String::from_utf8_lossy(&text[..text.len().min(1024)]).to_ascii_lowercase();
        let cause = match text {
            [] => "the file is empty",
            _ if head.starts_with("version https://git-lfs") => {
                "this is a Git LFS pointer and not the STEP file itself; fetch that with `git lfs pull`"
            }
            _ if head.contains("<!doctype html") || head.contains("<html") => "this is a web page, not a STEP file",
            [b'<', ..] => "this is XML; only STEP files in the text form of ISO 10303-21 can be read",
            _ => "this is not a STEP file, which starts with `ISO-10303-21;`",
        };
        StepError::new(ErrorKind::Syntax, cause)
    }
}

impl StepError {
    pub(crate) fn too_large() -> Self {
        Self::new(ErrorKind::Limit, format!("the file is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30))
    }
}
