//! Reading any supported file, told by its content.

use crate::model::{Content, Model};
use crate::text;
use feeler_contact::Shape;
use feeler_meshio::{Format, MeshFile, ReadError};
use feeler_step::{Assembly, ErrorKind, StepError};
use std::error::Error;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Reads a STEP, STL, OBJ, PLY or OFF file as one shape, as [`Loader::new`] would.
///
/// STEP lengths become millimetres, and the solids of an assembly stand in their places. Meshes are taken as they are.
/// [`Loader::read`] also tells what was repaired or left out.
pub fn load(file: impl AsRef<Path>) -> Result<Shape, LoadError> {
    Loader::new().load(file)
}

/// Reads files, with options.
///
/// ```
/// let plate = b"v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n";
/// let model = feeler::Loader::new().scale(25.4).read_bytes(plate, "plate.obj")?;
/// assert_eq!(model.bounding_box().max.x, 50.8);
/// # Ok::<(), feeler::LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    scale: Option<f64>,
    skip_bad_faces: bool,
}

impl Loader {
    /// A loader that takes meshes at their own size, and refuses a STEP file with a face that cannot be built.
    pub fn new() -> Self {
        Self::default()
    }

    /// Multiplies the coordinates of meshes. A STEP file states its unit, so with one any factor but 1 is an error.
    pub fn scale(self, factor: f64) -> Self {
        Self { scale: (factor != 1.0).then_some(factor), ..self }
    }

    /// Leaves out, with a warning, the STEP faces that cannot be built. A solid that loses a face has no inside.
    pub fn skip_bad_faces(self, skip: bool) -> Self {
        Self { skip_bad_faces: skip, ..self }
    }

    /// Reads a file as one shape.
    pub fn load(&self, file: impl AsRef<Path>) -> Result<Shape, LoadError> {
        self.read(file).map(|model| model.shape())
    }

    /// Reads a file, with its parts and its warnings.
    pub fn read(&self, file: impl AsRef<Path>) -> Result<Model, LoadError> {
        let file = file.as_ref();
        // Where its start or its name tells, the reader opens the file itself, and frees the bytes as soon as it can.
        let read = || match head(file)? {
            Some(head) if starts_as_step(&head) => self.step(|reader| reader.read(file)),
            Some(_) if Format::from_path(file).is_some() => self.mesh(|reader| reader.read(file)),
            _ => self.parse(&text::read_file(file).map_err(Cause::Io)?, file),
        };
        read().map_err(|cause| LoadError { file: file.to_owned(), cause })
    }

    /// Reads the content of a file. Errors give `name`, and its extension tells the format where the content does not.
    pub fn read_bytes(&self, bytes: &[u8], name: impl AsRef<Path>) -> Result<Model, LoadError> {
        self.parse(bytes, name.as_ref()).map_err(|cause| LoadError { file: name.as_ref().to_owned(), cause })
    }

    fn parse(&self, bytes: &[u8], name: &Path) -> Result<Model, Cause> {
        let is_step = starts_as_step(bytes);
        if !is_step && let Some(format) = Format::detect(bytes).or(Format::from_path(name)) {
            return self.mesh(|reader| reader.fallback_format(format).read_bytes(bytes));
        }
        let extension = name.extension().unwrap_or_default();
        let is_named_step = ["step", "stp", "p21", "stpz"].iter().any(|known| extension.eq_ignore_ascii_case(known));
        // A comment may stand before the first word of a STEP file.
        match self.step(|reader| reader.read_bytes(bytes)) {
            Err(Cause::Step(error)) if !is_step && !is_named_step && error.line().is_none() => Err(Cause::Unknown),
            read => read,
        }
    }

    fn step(&self, read: impl FnOnce(feeler_step::Reader) -> Result<Assembly, StepError>) -> Result<Model, Cause> {
        let assembly = read(feeler_step::Reader::new().skip_bad_faces(self.skip_bad_faces)).map_err(Cause::Step)?;
        if self.scale.is_some() { Err(Cause::ScaledStep) } else { Ok(Model(Content::Step(assembly))) }
    }

    fn mesh(&self, read: impl FnOnce(feeler_meshio::Reader) -> Result<MeshFile, ReadError>) -> Result<Model, Cause> {
        let file = read(feeler_meshio::Reader::new().scale(self.scale.unwrap_or(1.0))).map_err(Cause::Mesh)?;
        let (format, warnings) = (file.format(), file.warnings().into());
        Ok(Model(Content::Mesh { shape: Shape::from(file.into_mesh()), format, warnings }))
    }
}

/// Enough for the first word of a STEP file after some empty lines, in UTF-16 too.
const HEAD_BYTES: usize = 256;

/// The start of a file, unless it is a pipe, which can only be read once.
fn head(file: &Path) -> Result<Option<Vec<u8>>, Cause> {
    if !std::fs::metadata(file).map_err(Cause::Io)?.is_file() {
        return Ok(None);
    }
    let mut head = Vec::new();
    std::fs::File::open(file)
        .and_then(|file| file.take(HEAD_BYTES as u64).read_to_end(&mut head))
        .map_err(Cause::Io)?;
    Ok(Some(head))
}

fn starts_as_step(bytes: &[u8]) -> bool {
    let head = text::decode(&bytes[..bytes.len().min(HEAD_BYTES)]).to_ascii_uppercase();
    head.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').starts_with("ISO-10303-21")
}

/// Why a file cannot be loaded. The message names the file, the place in it and the cause.
#[derive(Debug)]
pub struct LoadError {
    file: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("cannot be read: {0}")]
    Io(std::io::Error),
    #[error(transparent)]
    Step(StepError),
    #[error(transparent)]
    Mesh(ReadError),
    #[error("this is not a STEP, STL, OBJ, PLY or OFF file")]
    Unknown,
    #[error("only a mesh can be scaled; a STEP file states its own unit, and is converted to millimetres")]
    ScaledStep,
}

impl LoadError {
    /// Whether [`Loader::skip_bad_faces`] would get past it.
    pub fn is_bad_face(&self) -> bool {
        matches!(&self.cause, Cause::Step(error) if error.kind() == ErrorKind::Face)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file.display(), self.cause)
    }
}

impl Error for LoadError {}
