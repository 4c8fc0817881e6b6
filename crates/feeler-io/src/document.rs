//! Files and streams, read whole within a limit.

use crate::unpack;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

/// The most that is taken from a pipe or a device, which may never end.
const MAX_STREAM_BYTES: u64 = 1 << 30;

/// The content of a file, with any gzip undone, and where the files that it names are to be found.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    /// The content.
    pub bytes: Cow<'a, [u8]>,
    /// None for content that came from memory.
    pub folder: Option<PathBuf>,
}

impl<'a> Document<'a> {
    /// Reads a file of at most `limit` bytes.
    pub fn open(file: &Path, limit: u64) -> io::Result<Self> {
        Self::new(read_file(file, limit)?.into(), Some(file.parent().unwrap_or(Path::new("")).to_owned()))
    }

    /// Takes content that has been read already.
    pub fn new(bytes: Cow<'a, [u8]>, folder: Option<PathBuf>) -> io::Result<Self> {
        let bytes = if unpack::is_gzip(&bytes) { unpack::gunzip(&bytes)?.into() } else { bytes };
        Ok(Self { bytes, folder })
    }
}

/// The bytes of a file. Beyond `limit`, the error is of the kind [`ErrorKind::FileTooLarge`].
pub fn read_file(file: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(file)?;
    let found = file.metadata()?;
    read_all(file, found.len(), if found.is_file() { limit } else { limit.min(MAX_STREAM_BYTES) })
}

/// The same for a stream, whose size may be unknown and given as 0.
pub fn read_all(stream: impl Read, size: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.try_reserve_exact(size as usize)?;
        if stream.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than the limit of {} GiB", limit >> 30)))
}
