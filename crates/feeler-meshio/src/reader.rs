//! The entry to reading: options, the choice of format, and the result.

use crate::soup::Soup;
use crate::{Format, ReadError, format, obj, off, ply, stl, text};
use feeler_mesh::Mesh;
use std::io::Read;
use std::path::Path;

const MAX_BYTES: u64 = 4 << 30;

/// Reads a mesh file with the default options of [`Reader`].
pub fn read(path: impl AsRef<Path>) -> Result<MeshFile, ReadError> {
    Reader::new().read(path)
}

/// Reads mesh files.
#[derive(Clone, Debug)]
pub struct Reader {
    scale: f64,
    tolerance: Option<f64>,
    weld: bool,
    fallback: Option<Format>,
}

/// A mesh, and what was learned while reading it.
#[derive(Clone, Debug)]
pub struct MeshFile {
    mesh: Mesh,
    format: Format,
    warnings: Vec<String>,
}

impl Default for Reader {
    fn default() -> Self {
        Self::new()
    }
}

impl Reader {
    /// A reader that takes coordinates as they are, and welds to the precision of the file.
    pub fn new() -> Self {
        Self { scale: 1.0, tolerance: None, weld: true, fallback: None }
    }

    /// Multiplies every coordinate, to change the unit.
    pub fn scale(mut self, scale: f64) -> Self {
        self.scale = scale;
        self
    }

    /// Sets the mesh's [tolerance](feeler_mesh::MeshBuilder::tolerance), in the unit after scaling. The default is one
    /// unit in the last place of the file's largest coordinate.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = Some(tolerance);
        self
    }

    /// Says whether to [weld](feeler_mesh::MeshBuilder::weld). STL has no indices, so its equal vertices are always one.
    pub fn weld(mut self, weld: bool) -> Self {
        self.weld = weld;
        self
    }

    /// Names the format to try where the content does not tell, so that a damaged file gets a precise error.
    /// [`Reader::read`] takes it from the extension.
    pub fn fallback_format(mut self, format: Format) -> Self {
        self.fallback = Some(format);
        self
    }

    /// Reads a file of up to 4 GiB.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<MeshFile, ReadError> {
        let file = std::fs::File::open(&path)?;
        let length = file.metadata()?.len();
        if length > MAX_BYTES {
            return Err(ReadError::TooLarge);
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize).map_err(std::io::Error::from)?;
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        let parsed = self.parse(&bytes, self.fallback.or(Format::from_path(path)))?;
        drop(bytes);
        self.finish(parsed)
    }

    /// Reads the content of a file.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<MeshFile, ReadError> {
        self.finish(self.parse(bytes, self.fallback)?)
    }

    fn parse(&self, bytes: &[u8], fallback: Option<Format>) -> Result<(Format, Soup), ReadError> {
        if !(self.scale > 0.0 && self.scale.is_finite()) {
            return Err(ReadError::BadScale(self.scale));
        }
        if bytes.len() as u64 > MAX_BYTES {
            return Err(ReadError::TooLarge);
        }
        if let Some(what) = format::impostor(bytes).filter(|_| !stl::has_binary_length(bytes)) {
            return Err(ReadError::NotAMesh(what));
        }
        let format = Format::detect(bytes).or(fallback).ok_or(ReadError::NotAMesh("it starts like none of them"))?;
        let soup = match format {
            Format::Stl => stl::read(bytes),
            Format::Obj => obj::read(&text::decode(bytes)),
            Format::Ply => ply::read(&text::decode(bytes)),
            Format::Off => off::read(&text::decode(bytes)),
        };
        Ok((format, soup?))
    }

    fn finish(&self, (format, soup): (Format, Soup)) -> Result<MeshFile, ReadError> {
        let (mesh, warnings) = soup.build(self.scale, self.tolerance, self.weld)?;
        Ok(MeshFile { mesh, format, warnings })
    }
}

impl MeshFile {
    /// The mesh.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The mesh, for keeps.
    pub fn into_mesh(self) -> Mesh {
        self.mesh
    }

    /// The format that the content had, whatever the name said.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What was left out or repaired, a sentence each. They include the mesh's own.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
