//! The vertices and facets of a file, for programs that have a mesh type of their own.

use crate::content::{self, Content};
use crate::soup::Soup;
use crate::{Format, ReadError};
use feeler_geom::DVec3;
use feeler_io::Document;
use std::fmt;
use std::path::Path;

/// What an STL, OBJ, PLY, OFF or XYZ file holds, as it is written: nothing is welded, cut into triangles or turned over.
///
/// It needs none of the crate's features.
///
/// ```
/// let file = feeler_meshio::Polygons::read_bytes(b"v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n")?;
/// assert_eq!(file.vertices()[2].x, 2.0);
/// assert_eq!(file.facets().collect::<Vec<_>>(), [[0, 1, 2, 3]]);
/// # Ok::<(), feeler_meshio::ReadError>(())
/// ```
#[derive(Clone)]
pub struct Polygons {
    soup: Soup,
    format: Format,
    warnings: Vec<String>,
}

impl Polygons {
    /// Reads a file of up to 4 GiB. It may be compressed with gzip.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::new(content::open(path.as_ref(), None)?)
    }

    /// Reads the content of a file.
    pub fn read_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        Self::new(content::parse(Document::new(bytes.into(), None)?, None)?)
    }

    fn new((format, content): (Format, Content)) -> Result<Self, ReadError> {
        match content {
            Content::Soup(mut soup) => Ok(Self { warnings: soup.take_warnings(), soup, format }),
            #[cfg(feature = "scenes")]
            Content::Scene(_) => Err(ReadError::Unreadable(format!("{format} holds a scene, which `Reader` reads"))),
        }
    }

    /// The vertices. STL has no indices, so there each facet has its own.
    pub fn vertices(&self) -> &[DVec3] {
        &self.soup.vertices
    }

    /// The corners of each facet, as indices of vertices. A segment or a point repeats its last corner, to have three.
    /// A point cloud has no facets.
    pub fn facets(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.soup.facets()
    }

    /// The first facet and the name of each run of facets that belongs to an object.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = (usize, &str)> {
        self.soup.objects.iter().map(|(first, name)| (*first, name.as_str()))
    }

    /// The format that the content had, whatever the name said.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What was left out or assumed, a sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Debug for Polygons {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Polygons")
            .field("format", &self.format)
            .field("vertices", &self.vertices().len())
            .field("facets", &self.facets().len())
            .finish_non_exhaustive()
    }
}
