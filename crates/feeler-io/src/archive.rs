//! Zip archives, unpacked within a limit.

use crate::unpack::{allowance, damaged, too_large, unpack};
use std::collections::BTreeMap;
use std::io::{self, Cursor};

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
