//! The formats, and how to tell them apart.

use crate::text::{Lines, decode, is};
use crate::{off, stl};
use std::fmt;
use std::path::Path;

/// A file format for meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// STL, text or binary. It is written as binary, which rounds to `f32`.
    Stl,
    /// Wavefront OBJ.
    Obj,
    /// Stanford PLY, text or binary in either byte order. It is written as binary, in `f64`.
    Ply,
    /// Geomview OFF, as text. It is only read.
    Off,
}

impl Format {
    /// The format that a file's extension names, in any letter case.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        [Self::Stl, Self::Obj, Self::Ply, Self::Off]
            .into_iter()
            .find(|format| extension.eq_ignore_ascii_case(format.name()))
    }

    /// The format that the whole content of a file looks like.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        if stl::has_binary_length(bytes) {
            return Some(Self::Stl);
        }
        let text = decode(bytes);
        let unpadded = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let mut lines = Lines::new(&text);
        let mut first_words = std::iter::from_fn(|| lines.next_filled()?.next()).peekable();
        match *first_words.peek()? {
            word if is(word, "ply") => Some(Self::Ply),
            word if off::keyword(word).is_some() => Some(Self::Off),
            word if stl::is_solid(word) || is(word, "facet") => Some(Self::Stl),
            _ if stl::looks_binary(unpadded) => stl::is_backed(bytes).then_some(Self::Stl),
            _ => first_words.take(10_000).any(|word| is(word, "v")).then_some(Self::Obj),
        }
    }

    /// The usual name, in capitals.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stl => "STL",
            Self::Obj => "OBJ",
            Self::Ply => "PLY",
            Self::Off => "OFF",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Names the things that people get instead of the file they wanted.
pub(crate) fn impostor(bytes: &[u8]) -> Option<&'static str> {
    let text = decode(&bytes[..bytes.len().min(512)]);
    let start = text.trim_ascii_start();
    let known: [(&[u8], &str); 8] = [
        (b"version https://git-lfs", "it is a Git LFS pointer; fetch the real file with `git lfs pull`"),
        (b"<!doctype html", "it is a web page"),
        (b"<html", "it is a web page"),
        (b"<?xml", "it is XML"),
        (b"PK\x03\x04", "it is a zip archive, as a 3MF file is; unpack or convert it first"),
        (b"\x1f\x8b", "it is compressed with gzip; unpack it first"),
        (b"glTF", "it is binary glTF"),
        (b"ISO-10303-21", "it is a STEP file"),
    ];
    let found =
        known.iter().find(|(mark, _)| start.get(..mark.len()).is_some_and(|head| head.eq_ignore_ascii_case(mark)));
    found.map(|(_, what)| *what).or_else(|| bytes.trim_ascii().is_empty().then_some("it is empty"))
}
