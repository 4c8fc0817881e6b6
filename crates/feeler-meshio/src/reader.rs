//! From a file to a mesh: the options, and the result.

#[cfg(feature = "scenes")]
use crate::MeshAssembly;
use crate::content::{self, Content};
use crate::soup::Soup;
use crate::{Format, ReadError};
use feeler_geom::DVec3;
use feeler_io::Document;
use feeler_mesh::{Mesh, MeshBuilder, MeshError, Precision, share_vertices};
use std::path::Path;

/// Reads a mesh file with the default options of [`Reader`].
pub fn read(path: impl AsRef<Path>) -> Result<MeshFile, ReadError> {
    Reader::new().read(path)
}

/// Reads mesh files.
#[derive(Clone, Debug)]
pub struct Reader {
    /// Or the factor that was refused.
    scale: Result<DVec3, f64>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) weld: bool,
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
    /// A reader that welds to the precision of the file. It converts 3MF, glTF and COLLADA to millimetres, and takes
    /// the coordinates of other formats as they are.
    pub fn new() -> Self {
        Self { scale: Ok(DVec3::ONE), tolerance: None, weld: true, fallback: None }
    }

    /// Multiplies every coordinate, to change the unit.
    pub fn scale(mut self, scale: f64) -> Self {
        self.scale = if scale > 0.0 && scale.is_normal() { Ok(DVec3::splat(scale)) } else { Err(scale) };
        self
    }

    /// Multiplies the coordinates by a factor for each axis, after any conversion to millimetres. A negative one mirrors.
    pub fn scale_axes(mut self, factors: DVec3) -> Self {
        self.scale = factors.to_array().into_iter().find(|factor| !factor.is_normal()).map_or(Ok(factors), Err);
        self
    }

    /// Sets the mesh's [tolerance](feeler_mesh::MeshBuilder::tolerance), in the unit after scaling. The default follows
    /// from the digits that the file holds.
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

    /// Reads a file of up to 4 GiB as one mesh, with every instance in its place. It may be compressed with gzip.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<MeshFile, ReadError> {
        self.flatten(self.open(path.as_ref())?)
    }

    /// Reads the content of a file as one mesh.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<MeshFile, ReadError> {
        self.flatten(self.parse(Document::new(bytes.into(), None)?)?)
    }

    /// Reads a file with its parts. A mesh that is placed many times is held once.
    #[cfg(feature = "scenes")]
    pub fn read_assembly(&self, path: impl AsRef<Path>) -> Result<MeshAssembly, ReadError> {
        self.assemble(self.open(path.as_ref())?)
    }

    /// The same from the content of a file. It has no folder, so a glTF file must hold its own buffers.
    #[cfg(feature = "scenes")]
    pub fn read_assembly_bytes(&self, bytes: &[u8]) -> Result<MeshAssembly, ReadError> {
        self.read_document(Document::new(bytes.into(), None)?)
    }

    /// For a sister crate that has opened the file already.
    #[doc(hidden)]
    #[cfg(feature = "scenes")]
    pub fn read_document(&self, document: Document) -> Result<MeshAssembly, ReadError> {
        self.assemble(self.parse(document)?)
    }

    fn open(&self, path: &Path) -> Result<(Format, Content), ReadError> {
        self.factors()?;
        content::open(path, self.fallback)
    }

    fn parse(&self, document: Document) -> Result<(Format, Content), ReadError> {
        self.factors()?;
        content::parse(document, self.fallback)
    }

    fn factors(&self) -> Result<DVec3, ReadError> {
        self.scale.map_err(ReadError::BadScale)
    }

    /// Builds a mesh with the user's options, after `adjust` has had its say.
    pub(crate) fn build(&self, soup: Soup, adjust: impl FnOnce(MeshBuilder) -> MeshBuilder) -> Result<Mesh, MeshError> {
        let is_points = soup.is_points();
        let builder = adjust(builder_of(soup)?).weld(self.weld);
        let builder = self.tolerance.into_iter().fold(builder, MeshBuilder::tolerance);
        if is_points { builder.build_points() } else { builder.build() }
    }

    fn single(&self, format: Format, mut soup: Soup) -> Result<MeshFile, ReadError> {
        let (mut warnings, factors) = (soup.take_warnings(), self.factors()?);
        let mesh = self.build(soup, |builder| builder.scale(factors))?;
        warnings.extend(mesh.warnings());
        Ok(MeshFile { mesh, format, warnings })
    }

    #[cfg(feature = "scenes")]
    fn assemble(&self, (format, content): (Format, Content)) -> Result<MeshAssembly, ReadError> {
        match content {
            Content::Scene(scene) => scene.build(format, self.factors()?, self),
            Content::Soup(soup) => {
                let MeshFile { mesh, warnings, .. } = self.single(format, soup)?;
                Ok(MeshAssembly::of_mesh(mesh, format, warnings))
            }
        }
    }

    fn flatten(&self, (format, content): (Format, Content)) -> Result<MeshFile, ReadError> {
        match content {
            Content::Soup(soup) => self.single(format, soup),
            #[cfg(feature = "scenes")]
            Content::Scene(scene) => {
                let assembly = scene.build(format, self.factors()?, self)?;
                Ok(MeshFile { mesh: assembly.to_mesh()?.into_owned(), format, warnings: assembly.warnings().to_vec() })
            }
        }
    }
}

/// A builder with the vertices, the facets and the objects, and with the precision of the file.
fn builder_of(mut soup: Soup) -> Result<MeshBuilder, MeshError> {
    if soup.repeats_vertices {
        soup.corners = share_vertices(&mut soup.vertices);
    }
    let precision = match soup.numbers.digits_and_decimals() {
        Some([digits, decimals]) => Precision::Decimal { digits, decimals },
        None if soup.single => Precision::Single,
        None => Precision::Double,
    };

    let mut builder = MeshBuilder::new(std::mem::take(&mut soup.vertices)).precision(precision);
    let mut objects = soup.objects.iter().peekable();
    for (facet, corners) in soup.facets().enumerate() {
        while let Some((_, name)) = objects.next_if(|object| object.0 <= facet) {
            builder.object(name);
        }
        builder.facet(corners)?;
    }
    Ok(builder)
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
