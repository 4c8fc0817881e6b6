//! Why a file cannot be read, and where.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, StepError>;

/// The broad cause of a [`StepError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be opened, read or unpacked.
    Io,
    /// The text is no STEP file, is cut short, or breaks the grammar of ISO 10303-21.
    Syntax,
    /// An entity is missing, or its values contradict its definition.
    Invalid,
    /// An entity is of a kind that this reader cannot turn into geometry, or a part's file is missing.
    Unsupported,
    /// A face cannot be built. [`Reader::skip_bad_faces`](crate::Reader::skip_bad_faces) leaves such faces out.
    Face,
    /// The file is beyond a limit of size or nesting, or an assembly contains itself.
    Limit,
    /// A component has no placement. [`Reader::assume_origin`](crate::Reader::assume_origin) gives it one.
    Placement,
    /// The file holds neither solids nor surfaces.
    NoGeometry,
}

/// Why a file cannot be read. The message names the line and the entity, where there is one. It names
/// a file only if the fault is in one that the assembly links to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    /// The linked file that holds the fault.
    file: Option<String>,
    line: Option<usize>,
    entity: Option<(u64, String)>,
    cause: String,
}

impl StepError {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The number of the entity at fault.
    pub fn entity(&self) -> Option<u64> {
        self.0.entity.as_ref().map(|entity| entity.0)
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, file: None, line: None, entity: None, cause: cause.to_string() }))
    }

    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the linked file that holds the fault, unless one is named already.
    pub(crate) fn in_file(mut self, name: Option<&str>) -> Self {
        self.0.file = self.0.file.or(name.map(str::to_owned));
        self
    }

    pub(crate) fn in_entity(mut self, number: u64, type_name: String) -> Self {
        self.0.entity = Some((number, type_name));
        self
    }

    /// The same fault, as the reason that a face cannot be built.
    pub(crate) fn of_face(mut self, face: u64) -> Self {
        if self.entity() != Some(face) {
            self.0.cause += &format!(", so face #{face} cannot be built");
        }
        self.0.kind = ErrorKind::Face;
        self
    }
}

impl fmt::Display for StepError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.0.file {
            write!(f, "in {file:?}: ")?;
        }
        if let Some(line) = self.0.line {
            write!(f, "line {line}: ")?;
        }
        match &self.0.entity {
            Some((number, type_name)) if type_name.is_empty() => write!(f, "#{number}: ")?,
            Some((number, type_name)) => write!(f, "#{number} {type_name}: ")?,
            None => {}
        }
        f.write_str(&self.0.cause)
    }
}

impl From<std::io::Error> for StepError {
    fn from(error: std::io::Error) -> Self {
        let is_limit = error.kind() == std::io::ErrorKind::FileTooLarge;
        Self::new(if is_limit { ErrorKind::Limit } else { ErrorKind::Io }, error)
    }
}

impl std::error::Error for StepError {}
