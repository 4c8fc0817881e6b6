//! Unpacking within a limit, and gzip.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read};

/// The most that one archive may unpack to.
const MAX_UNPACKED_BYTES: u64 = 2 << 30;
/// Models shrink by a factor of 3 to 30. What shrinks by far more is filler, and is refused before it takes the memory.
const MAX_RATIO: u64 = 200;
/// So much costs little, and is allowed at any ratio.
const FREE_BYTES: u64 = 64 << 20;

pub(crate) fn allowance(packed: &[u8]) -> u64 {
    (packed.len() as u64 * MAX_RATIO).clamp(FREE_BYTES, MAX_UNPACKED_BYTES)
}

pub(crate) fn too_large() -> io::Error {
    let (most, free) = (MAX_UNPACKED_BYTES >> 30, FREE_BYTES >> 20);
    let limit = format!("{most} GiB, or {MAX_RATIO} times its own size where that is over {free} MiB");
    io::Error::new(ErrorKind::FileTooLarge, format!("the compressed file unpacks to more than the limit of {limit}"))
}

pub(crate) fn damaged(error: impl Display) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("the compressed file cannot be unpacked: {error}"))
}

/// No room is reserved for the size that an archive declares, which may be anything.
pub(crate) fn unpack(stream: impl Read, limit: u64) -> io::Result<Vec<u8>> {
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
