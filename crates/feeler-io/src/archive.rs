//! gzip and zip, unpacked within a limit.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, ErrorKind, Read};

/// The most that one archive may unpack to.
const MAX_UNPACKED_BYTES: u64 = 2 << 30;
/// Models shrink by a factor of 3 to 30. What shrinks by far more is filler, and is refused before it takes the memory.
const MAX_RATIO: u64 = 200;
/// So much costs little, and is allowed at any ratio.
const FREE_BYTES: u64 = 64 << 20;

fn allowance(packed: &[u8]) -> u64 {
    (packed.len() as u64 * MAX_RATIO).clamp(FREE_BYTES, MAX_UNPACKED_BYTES)
}

fn too_large() -> io::Error {
    let (most, free) = (MAX_UNPACKED_BYTES >> 30, FREE_BYTES >> 20);
    let limit = format!("{most} GiB, or {MAX_RATIO} times its own size where that is over {free} MiB");
    io::Error::new(ErrorKind::FileTooLarge, format!("the compressed file unpacks to more than the limit of {limit}"))
}

fn damaged(error: impl Display) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("the compressed file cannot be unpacked: {error}"))
}

/// No room is reserved for the size that an archive declares, which may be anything.
fn unpack(stream: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.take(limit + 1).read_to_end(&mut bytes).map_err(damaged)? as u64 > limit {
        return Err(too_large());
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

pub(crate) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b\x08")
}

pub(crate) fn gunzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    unpack(flate2::bufread::MultiGzDecoder::new(bytes), allowance(bytes))
}

/// A zip archive in memory. Its entries are known by their paths in small letters, with `/` between the levels.
pub struct Archive<'a> {
    zip: zip::ZipArchive<Cursor<&'a [u8]>>,
    entries: BTreeMap<String, usize>,
    bytes_left: u64,
}

impl<'a> Archive<'a> {
    /// Whether content starts as a zip archive does.
    pub fn is_zip(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04")
    }

    /// Reads the list of entries.
    pub fn new(bytes: &'a [u8]) -> io::Result<Self> {
        let zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut entries = BTreeMap::new();
        for index in 0..zip.len() {
            let name = key(&zip.name_for_index(index).transpose().map_err(damaged)?.unwrap_or_default());
            // macOS adds a twin of each file, which holds its attributes.
            if !name.ends_with('/') && !name.starts_with("__macosx/") {
                entries.insert(name, index);
            }
        }
        Ok(Self { zip, entries, bytes_left: allowance(bytes) })
    }

    /// The paths of the files in it, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Unpacks an entry, if there is one of that path in any letter case. All that is read counts towards one limit.
    pub fn read(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(&index) = self.entries.get(&key(name)) else { return Ok(None) };
        let entry = self.zip.by_index(index).map_err(damaged)?;
        if entry.size() > self.bytes_left {
            return Err(too_large());
        }
        let bytes = unpack(entry, self.bytes_left)?;
        self.bytes_left -= bytes.len() as u64;
        Ok(Some(bytes))
    }
}

fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_lowercase()
}
