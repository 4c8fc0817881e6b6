//! From vertices and facets to a [`Mesh`].

mod nesting;
pub(crate) mod patches;
mod polygon;
mod precision;
mod seams;
pub(crate) mod shells;
mod skin;
mod weld;

pub use precision::Precision;
pub use weld::share_vertices;

use crate::parts::Objects;
use crate::thresholds::{MAX_COORDINATE, MAX_CORNERS, MAX_TRIANGLES, MIN_SIZE};
use crate::topology::Surface;
use crate::{Mesh, MeshError};
use feeler_geom::{Aabb, DVec3};
use std::collections::HashMap;

/// Collects facets and options, and builds a [`Mesh`].
///
/// ```
/// use feeler_geom::DVec3;
/// use feeler_mesh::MeshBuilder;
///
/// let corners = [[0, 0], [2, 0], [2, 2], [1, 2], [1, 1], [0, 1]];
/// let mut builder = MeshBuilder::new(corners.map(|[x, y]| DVec3::new(x.into(), y.into(), 0.0)).to_vec());
/// builder.facet(&[0, 1, 2, 3, 4, 5])?;
/// let mesh = builder.build()?;
/// assert_eq!((mesh.triangles().len(), mesh.area()), (4, 3.0));
/// # Ok::<(), feeler_mesh::MeshError>(())
/// ```
#[derive(Clone, Debug)]
pub struct MeshBuilder {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    facets: Vec<u32>,
    tolerance: Option<f64>,
    least_tolerance: f64,
    hollow: bool,
    precision: Precision,
    scale: DVec3,
    weld: bool,
    tangled: usize,
    /// The number of each object's name. That of the empty name is 0.
    names: HashMap<Box<str>, u32>,
    /// The first triangle of each run of facets, and the number of its object.
    runs: Vec<(usize, u32)>,
}

/// What a mesh remembers of how it was built.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub tolerance: f64,
    pub weld: bool,
    pub hollow: bool,
}

impl MeshBuilder {
    /// Starts a mesh on these vertices. They keep their indices, whether or not they are used or welded.
    pub fn new(vertices: Vec<DVec3>) -> Self {
        Self {
            vertices,
            triangles: Vec::new(),
            facets: Vec::new(),
            tolerance: None,
            least_tolerance: 0.0,
            hollow: false,
            precision: Precision::Double,
            scale: DVec3::ONE,
            weld: true,
            tangled: 0,
            names: HashMap::new(),
            runs: Vec::new(),
        }
    }

    /// Says how precise the coordinates are, in their own unit. Ends of open edges that lie this close are welded, and
    /// bodies this close touch. It holds after any [scale](Self::scale). The default follows from the
    /// [precision](Self::precision).
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = Some(tolerance);
        self
    }

    /// Says how the coordinates were stored. The tolerance is then what that rounding may have moved them by, up to
    /// 1e-4 of the mesh's size. The default is [`Precision::Double`].
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self
    }

    /// Keeps the tolerance that follows from the precision from being less than this, after any scale. It is for
    /// rounding that the coordinates do not show, such as that of a matrix which placed them.
    pub fn least_tolerance(mut self, tolerance: f64) -> Self {
        self.least_tolerance = tolerance;
        self
    }

    /// Makes every triangle a two-sided sheet, even where the surface closes: a room with bodies in it.
    pub fn hollow(mut self) -> Self {
        self.hollow = true;
        self
    }

    /// Multiplies the coordinates by a factor for each axis. A negative factor mirrors the mesh, which keeps facing the
    /// way it did.
    pub fn scale(mut self, factors: DVec3) -> Self {
        self.scale = factors;
        self
    }

    /// Says that the facets which follow belong to the object of this name. A name may come again.
    ///
    /// A closed object within another is material, unless it is wound against that one. [`Mesh::parts`] gives the names
    /// back.
    pub fn object(&mut self, name: &str) {
        let next = self.names.len() as u32 + 1;
        let number = if name.is_empty() { 0 } else { *self.names.entry(name.into()).or_insert(next) };
        self.runs.push((self.triangles.len(), number));
    }

    /// Says whether vertices that coincide are welded, as they are by default. Turn it off if they may part later, as
    /// along a cut in a cloth. Open edges that run side by side then stay open too.
    pub fn weld(mut self, weld: bool) -> Self {
        self.weld = weld;
        self
    }

    /// Adds a triangle, or a polygon, which may be concave. Facets are numbered from 0 as they are added.
    pub fn facet(&mut self, corners: &[u32]) -> Result<(), MeshError> {
        let facet = self.facets.last().map_or(0, |&last| last as usize + 1);
        if !(3..=MAX_CORNERS).contains(&corners.len()) {
            return Err(MeshError::BadPolygon { facet, corners: corners.len() });
        }
        check_indices(facet, corners, self.vertices.len())?;
        check_counts(self.vertices.len(), self.triangles.len() + corners.len() - 2)?;
        match *corners {
            [a, b, c] => self.triangles.push([a, b, c]),
            _ => self.tangled += usize::from(!polygon::triangulate(&self.vertices, corners, &mut self.triangles)),
        }
        self.facets.resize(self.triangles.len(), facet as u32);
        Ok(())
    }

    pub(crate) fn with_triangles(mut self, triangles: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        check_counts(self.vertices.len(), triangles.len())?;
        for (facet, triangle) in triangles.iter().enumerate() {
            check_indices(facet, triangle, self.vertices.len())?;
        }
        (self.facets, self.triangles) = ((0..triangles.len() as u32).collect(), triangles);
        Ok(self)
    }

    /// Builds a point cloud of all the vertices. Any facets are left out.
    pub fn build_points(mut self) -> Result<Mesh, MeshError> {
        check_counts(self.vertices.len(), self.vertices.len())?;
        let points = (0..self.vertices.len() as u32).map(|vertex| [vertex; 3]).collect();
        self.names.clear();
        self.with_triangles(points)?.build()
    }

    fn objects(&mut self) -> Objects {
        if self.names.is_empty() {
            return Objects::default();
        }
        let mut names = vec![Box::default(); self.names.len() + 1];
        self.names.drain().for_each(|(name, number)| names[number as usize] = name);
        let (mut labels, mut current) = (Vec::with_capacity(self.triangles.len()), 0);
        for &(first, number) in &self.runs {
            labels.resize(first, std::mem::replace(&mut current, number));
        }
        labels.resize(self.triangles.len(), current);
        Objects { names, labels }
    }

    /// Welds the mesh, finds its closed parts, winds them outwards, and builds its hierarchy.
    pub fn build(mut self) -> Result<Mesh, MeshError> {
        if let Some(tolerance) = self
            .tolerance
            .into_iter()
            .chain([self.least_tolerance])
            .find(|tolerance| !(*tolerance >= 0.0 && tolerance.is_finite()))
        {
            return Err(MeshError::BadTolerance(tolerance));
        }
        if self.triangles.is_empty() {
            return Err(MeshError::Empty);
        }
        check_vertices(&self.vertices, 0)?;

        let used = self.triangles.as_flattened().iter().map(|&vertex| self.vertices[vertex as usize]);
        let tolerance = self.tolerance.unwrap_or_else(|| {
            (self.precision.tolerance(used) * self.scale.abs().max_element()).max(self.least_tolerance)
        });
        scale(&mut self.vertices, &mut self.triangles, self.scale)?;
        let objects = self.objects();

        self.vertices.shrink_to_fit();
        self.triangles.shrink_to_fit();
        self.facets.shrink_to_fit();
        if self.weld {
            weld::coincident(&self.vertices, &mut self.triangles);
        }
        let mut surface = Surface::new(self.vertices, self.triangles);
        check_size(&surface.bounding_box())?;
        let welded = if self.weld { weld::cracks(&mut surface, tolerance) } else { 0 };
        let mut mesh =
            Mesh::assemble(surface, self.facets, Options { tolerance, weld: self.weld, hollow: self.hollow }, objects);
        (mesh.repairs.welded, mesh.repairs.tangled) = (welded, self.tangled);
        Ok(mesh)
    }
}

/// Scales vertices along the axes. Triangles that this mirrors are turned over.
pub(crate) fn scale(vertices: &mut [DVec3], triangles: &mut [[u32; 3]], factors: DVec3) -> Result<(), MeshError> {
    if factors == DVec3::ONE {
        return Ok(());
    }
    if let Some(factor) = factors.to_array().into_iter().find(|factor| !factor.is_normal()) {
        return Err(MeshError::BadScale(factor));
    }
    vertices.iter_mut().for_each(|vertex| *vertex *= factors);
    if factors.signum().element_product() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    check_vertices(vertices, 0)
}

pub(crate) fn check_counts(vertices: usize, triangles: usize) -> Result<(), MeshError> {
    if triangles > MAX_TRIANGLES || vertices > 3 * MAX_TRIANGLES { Err(MeshError::TooLarge) } else { Ok(()) }
}

pub(crate) fn check_indices(facet: usize, corners: &[u32], count: usize) -> Result<(), MeshError> {
    match corners.iter().find(|&&vertex| vertex as usize >= count) {
        Some(&vertex) => Err(MeshError::BadIndex { facet, vertex: vertex as usize, count }),
        None => Ok(()),
    }
}

/// `first` is the index of the first of these vertices.
pub(crate) fn check_vertices(vertices: &[DVec3], first: usize) -> Result<(), MeshError> {
    match vertices.iter().position(|vertex| !vertex.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()) {
        Some(index) => Err(MeshError::BadVertex { vertex: first + index }),
        None => Ok(()),
    }
}

pub(crate) fn check_size(bounds: &Aabb) -> Result<(), MeshError> {
    let size = bounds.size().max_element();
    if size > 0.0 && size < MIN_SIZE { Err(MeshError::TooSmall) } else { Ok(()) }
}
