//! From the bytes of a file to what it holds: the choice of format, and of its parser.

use crate::limits::MAX_BYTES;
use crate::soup::Soup;
use crate::{Format, ReadError, format, obj, off, ply, stl, xyz};
#[cfg(feature = "scenes")]
use crate::{collada, gltf, scene::Scene, three_mf};
use feeler_io::Document;
use feeler_io::text::decode_marked;
use std::io::ErrorKind;
use std::path::Path;

/// What a file holds, before any mesh is built.
pub(crate) enum Content {
    Soup(Soup),
    #[cfg(feature = "scenes")]
    Scene(Scene),
}

/// Reads a file. Where its content does not tell the format, `fallback` does, or else its extension.
pub(crate) fn open(path: &Path, fallback: Option<Format>) -> Result<(Format, Content), ReadError> {
    match Document::open(path, MAX_BYTES) {
        Err(error) if error.kind() == ErrorKind::FileTooLarge && path.metadata()?.len() > MAX_BYTES => {
            Err(ReadError::TooLarge)
        }
        document => parse(document?, fallback.or(Format::from_path(path))),
    }
}

/// It takes the document, so that the bytes are freed before any mesh is built.
pub(crate) fn parse(document: Document, fallback: Option<Format>) -> Result<(Format, Content), ReadError> {
    let bytes = &*document.bytes;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(ReadError::TooLarge);
    }
    if let Some(what) = format::impostor(bytes).filter(|_| !stl::has_binary_length(bytes)) {
        return Err(ReadError::NotAMesh(what));
    }
    let Some(format) = Format::detect(bytes).or(fallback) else {
        decode_marked(bytes)?;
        return Err(ReadError::NotAMesh("it starts like no STL, OBJ, PLY, OFF, 3MF, glTF or COLLADA file"));
    };

    let soup = match format {
        Format::Stl => stl::read(bytes)?,
        Format::Obj => obj::read(&decode_marked(bytes)?)?,
        Format::Ply => ply::read(&decode_marked(bytes)?)?,
        Format::Off => off::read(&decode_marked(bytes)?)?,
        Format::Xyz => xyz::read(&decode_marked(bytes)?)?,
        #[cfg(feature = "scenes")]
        Format::ThreeMf => return Ok((format, Content::Scene(three_mf::read(bytes)?))),
        #[cfg(feature = "scenes")]
        Format::Gltf => return Ok((format, Content::Scene(gltf::read(bytes, document.folder.as_deref())?))),
        #[cfg(feature = "scenes")]
        Format::Collada => return Ok((format, Content::Scene(collada::read(bytes)?))),
        #[cfg(not(feature = "scenes"))]
        _ => return Err(ReadError::Unreadable(format!("{format} needs the feature `scenes` of feeler-meshio"))),
    };
    if soup.is_empty() {
        return Err(ReadError::NoFacets { vertices: soup.vertices.len() });
    }
    Ok((format, Content::Soup(soup)))
}
