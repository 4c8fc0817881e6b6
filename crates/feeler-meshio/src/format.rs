//! The formats, and how to tell them apart.

use crate::text::{Lines, is};
use crate::{off, stl};
use feeler_io::text::decode_marked;
use std::fmt;
use std::path::Path;

/// The root element of an XML file starts within this many bytes, after any licence.
const ROOT_WITHIN: usize = 1 << 16;

/// A file format for meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// STL, text or binary. It is written as binary, unless `f32` is too coarse for the mesh where it stands.
    Stl,
    /// Wavefront OBJ.
    Obj,
    /// Stanford PLY, text or binary in either byte order. It is written as binary, in `f64`.
    Ply,
    /// Geomview OFF, as text. It is only read.
    Off,
    /// A point cloud as text, with a point on each line. It is told by its extension alone, and is only read.
    Xyz,
    /// The 3D Manufacturing Format. It is only read.
    ThreeMf,
    /// glTF 2, as text or as GLB. It is only read.
    Gltf,
    /// COLLADA, plain or zipped. It is only read.
    Collada,
}

impl Format {
    /// The format that a file's extension names, in any letter case.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        Some(match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "stl" => Self::Stl,
            "obj" => Self::Obj,
            "ply" => Self::Ply,
            "off" => Self::Off,
            "xyz" | "pts" => Self::Xyz,
            "3mf" => Self::ThreeMf,
            "gltf" | "glb" => Self::Gltf,
            "dae" | "zae" => Self::Collada,
            "gz" => return Self::from_path(Path::new(path.as_ref().file_stem()?)),
            _ => return None,
        })
    }

    /// Whether it can be written.
    pub fn is_writable(self) -> bool {
        matches!(self, Self::Stl | Self::Obj | Self::Ply)
    }

    /// The format that the whole content of a file looks like.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        if stl::has_binary_length(bytes) {
            return Some(Self::Stl);
        }
        if bytes.starts_with(b"glTF") {
            return Some(Self::Gltf);
        }
        #[cfg(feature = "scenes")]
        if feeler_io::Archive::is_zip(bytes) {
            let archive = feeler_io::Archive::new(bytes).ok()?;
            let holds = |ending: &str| archive.names().any(|name| name.ends_with(ending));
            return if holds(".model") { Some(Self::ThreeMf) } else { holds(".dae").then_some(Self::Collada) };
        }

        let Ok(text) = decode_marked(bytes) else { return stl::is_backed(bytes).then_some(Self::Stl) };
        let mentions =
            |mark: &[u8], within: usize| text[..text.len().min(within)].windows(mark.len()).any(|at| at == mark);
        match text.trim_ascii_start() {
            [b'<', ..] if mentions(b"COLLADA", ROOT_WITHIN) => return Some(Self::Collada),
            [b'{', ..] if mentions(b"\"asset\"", usize::MAX) => return Some(Self::Gltf),
            _ => {}
        }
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

    /// The usual name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stl => "STL",
            Self::Obj => "OBJ",
            Self::Ply => "PLY",
            Self::Off => "OFF",
            Self::Xyz => "XYZ",
            Self::ThreeMf => "3MF",
            Self::Gltf => "glTF",
            Self::Collada => "COLLADA",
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
    let text = decode_marked(&bytes[..bytes.len().min(512)]).ok()?;
    let start = text.trim_ascii_start();
    let known: [(&[u8], &str); 4] = [
        (b"version https://git-lfs", "it is a Git LFS pointer; fetch the real file with `git lfs pull`"),
        (b"<!doctype html", "it is a web page"),
        (b"<html", "it is a web page"),
        (b"ISO-10303-21", "it is a STEP file"),
    ];
    let found =
        known.iter().find(|(mark, _)| start.get(..mark.len()).is_some_and(|head| head.eq_ignore_ascii_case(mark)));
    found.map(|(_, what)| *what).or_else(|| bytes.trim_ascii().is_empty().then_some("it is empty"))
}
