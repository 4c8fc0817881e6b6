//! Why a file cannot be read or written. The messages leave out the file's name, which the caller knows.

use crate::Format;
#[cfg(feature = "mesh")]
use feeler_mesh::MeshError;
use std::{fmt, io};

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text, counted from 1.
    Line(usize),
    /// A byte, counted from 0.
    Byte(usize),
    /// An element of a glTF file: the name of its list, and its index there.
    Element(&'static str, usize),
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Byte(byte) => write!(formatter, "byte {byte}"),
            Self::Element(list, index) => write!(formatter, "{list}[{index}]"),
        }
    }
}

impl Place {
    pub(crate) fn error(self, cause: impl Into<String>) -> ReadError {
        ReadError::Invalid { place: self, cause: cause.into() }
    }
}

/// Why a file gave no mesh.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is something other than a mesh.
    #[error("not a mesh that can be read: {0}")]
    NotAMesh(&'static str),
    /// It is over 4 GiB.
    #[error("the file is larger than 4 GiB")]
    TooLarge,
    /// It is damaged, or uses something that is not supported.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// Where.
        place: Place,
        /// What is wrong there.
        cause: String,
    },
    /// It is damaged, or uses something that is not supported, and no one place is at fault.
    #[error("{0}")]
    Unreadable(String),
    /// It stands for more instances, triangles or levels than the limits allow, or contains itself.
    #[error("{0}")]
    Limit(String),
    /// It is well formed, but has no facet.
    #[error("the file has no facets, only {vertices} vertices")]
    NoFacets {
        /// How many vertices it has.
        vertices: usize,
    },
    /// The scale that was asked for is not a finite number above zero. That of one axis may be negative.
    #[error("the scale is {0}, but it must be finite and above zero")]
    BadScale(f64),
    /// Its numbers do not make a mesh.
    #[cfg(feature = "mesh")]
    #[error(transparent)]
    Mesh(#[from] MeshError),
}

impl From<feeler_io::text::EncodingError> for ReadError {
    fn from(error: feeler_io::text::EncodingError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// Why a mesh was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The system could not write it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The name does not say which format to write.
    #[error("the name must end in .stl, .obj or .ply")]
    UnknownExtension,
    /// The format can only be read.
    #[error("{0} files can be read but not written: use STL, OBJ or PLY")]
    ReadOnly(Format),
    /// The format cannot hold points alone.
    #[error("a point cloud cannot be written as {0}: use PLY")]
    PointCloud(Format),
}
