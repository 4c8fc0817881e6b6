//! Reading any supported file, told by its content.

use crate::model::{Content, Model};
use feeler_contact::Shape;
use feeler_geom::DVec3;
use feeler_io::Document;
use feeler_io::text::decode_marked;
use feeler_meshio::{Format, ReadError};
use feeler_step::{ErrorKind, StepError};
use std::error::Error;
use std::fmt;
use std::path::{Path, PathBuf};

/// The largest file of any format.
const MAX_BYTES: u64 = 4 << 30;
/// Enough for the first word of a STEP file after some empty lines, in UTF-16 too.
const HEAD_BYTES: usize = 256;

/// Reads a STEP, STL, OBJ, PLY, OFF, XYZ, 3MF, glTF or COLLADA file as one shape, as [`Loader::new`] would.
///
/// Lengths become millimetres where the format has a unit, and the parts of an assembly stand in their places. Other
/// meshes are taken as they are. What would take a guess is an error, and [`Loader::read`] also tells what was repaired.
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
    scale: Option<Scale>,
    skip_bad_faces: bool,
    assume_origin: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scale {
    Even(f64),
    Axes(DVec3),
}

impl Loader {
    /// A loader that takes meshes at their own size, and refuses a STEP file with a face that cannot be built.
    pub fn new() -> Self {
        Self::default()
    }

    /// Multiplies the coordinates of meshes, which [states their unit](Model::is_in_millimetres). With a STEP file that
    /// declares its own unit, any factor but 1 is an error.
    pub fn scale(self, factor: f64) -> Self {
        Self { scale: Some(Scale::Even(factor)), ..self }
    }

    /// The same with a factor for each axis. A negative one mirrors the mesh.
    pub fn scale_axes(self, factors: DVec3) -> Self {
        let is_even = factors == DVec3::splat(factors.x) && factors.x > 0.0;
        Self { scale: Some(if is_even { Scale::Even(factors.x) } else { Scale::Axes(factors) }), ..self }
    }

    /// Leaves out, with a warning, the STEP faces that cannot be built and the parts whose files are missing. A solid that
    /// loses a face has no inside.
    pub fn skip_bad_faces(self, skip: bool) -> Self {
        Self { skip_bad_faces: skip, ..self }
    }

    /// Puts a STEP component that has no placement at the origin of its assembly, with a warning, instead of failing.
    pub fn assume_origin(self, assume: bool) -> Self {
        Self { assume_origin: assume, ..self }
    }

    /// Reads a file as one shape.
    pub fn load(&self, file: impl AsRef<Path>) -> Result<Shape, LoadError> {
        self.read(file).map(|model| model.shape())
    }

    /// Reads a file, with its parts and its warnings.
    pub fn read(&self, file: impl AsRef<Path>) -> Result<Model, LoadError> {
        self.parse(Document::open(file.as_ref(), MAX_BYTES), file.as_ref())
    }

    /// Reads the content of a file. Errors give `name`, and its extension tells the format where the content does not.
    /// No other file is read, so parts and buffers must be within the content.
    pub fn read_bytes(&self, bytes: &[u8], name: impl AsRef<Path>) -> Result<Model, LoadError> {
        self.parse(Document::new(bytes.into(), None), name.as_ref())
    }

    fn parse(&self, document: std::io::Result<Document>, name: &Path) -> Result<Model, LoadError> {
        let content = document.map_err(Cause::Io).and_then(|document| self.content(document, name));
        match content {
            Ok(content) => Ok(Model { content, is_scaled: self.scale.is_some() }),
            Err(cause) => Err(LoadError { file: name.to_owned(), cause }),
        }
    }

    fn content(&self, document: Document, name: &Path) -> Result<Content, Cause> {
        let head = decode_marked(&document.bytes[..document.bytes.len().min(HEAD_BYTES)]);
        let is_step =
            head.as_ref().is_ok_and(|head| head.trim_ascii_start().to_ascii_uppercase().starts_with(b"ISO-10303-21"));
        if !is_step && let Some(format) = Format::detect(&document.bytes).or(Format::from_path(name)) {
            return self.meshes(document, format);
        }

        // A comment may stand before the first word of a STEP file, and it may be in an archive.
        let extension = name.extension().unwrap_or_default();
        let is_named_step = ["step", "stp", "p21", "stpz"].iter().any(|known| extension.eq_ignore_ascii_case(known));
        let is_meant = is_step || is_named_step || feeler_io::Archive::is_zip(&document.bytes);
        match self.step(document) {
            Err(Cause::Step(error)) if !is_meant && error.line().is_none() => Err(Cause::Unknown),
            read => read,
        }
    }

    fn step(&self, document: Document) -> Result<Content, Cause> {
        let factor = match self.scale {
            Some(Scale::Even(factor)) => Some(factor),
            Some(Scale::Axes(_)) => None,
            None => Some(1.0),
        };
        let reader = feeler_step::Reader::new().skip_bad_faces(self.skip_bad_faces).assume_origin(self.assume_origin);
        let assembly = reader.assumed_unit(factor.unwrap_or(1.0)).read_document(document).map_err(Cause::Step)?;
        let is_applied = factor.is_some_and(|factor| factor == 1.0 || !assembly.declares_unit());
        if is_applied { Ok(Content::Step(assembly)) } else { Err(Cause::ScaledStep) }
    }

    fn meshes(&self, document: Document, format: Format) -> Result<Content, Cause> {
        let reader = feeler_meshio::Reader::new().fallback_format(format);
        let reader = match self.scale {
            Some(Scale::Even(factor)) => reader.scale(factor),
            Some(Scale::Axes(factors)) => reader.scale_axes(factors),
            None => reader,
        };
        reader.read_document(document).map(Content::Meshes).map_err(Cause::Mesh)
    }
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
    #[error("this is not a STEP, STL, OBJ, PLY, OFF, XYZ, 3MF, glTF or COLLADA file")]
    Unknown,
    #[error("only a mesh can be scaled; a STEP file states its own unit, and is converted to millimetres")]
    ScaledStep,
}

impl LoadError {
    /// Whether [`Loader::skip_bad_faces`] would get past it.
    pub fn is_bad_face(&self) -> bool {
        matches!(&self.cause, Cause::Step(error) if error.kind() == ErrorKind::Face)
    }

    /// Whether [`Loader::assume_origin`] would get past it.
    pub fn is_missing_placement(&self) -> bool {
        matches!(&self.cause, Cause::Step(error) if error.kind() == ErrorKind::Placement)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file.display(), self.cause)
    }
}

impl Error for LoadError {}
