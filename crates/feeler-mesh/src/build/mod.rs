//! From vertices and facets to a [`Mesh`].

mod polygon;
pub(crate) mod shells;
pub(crate) mod weld;

use crate::limits::{MAX_COORDINATE, MAX_CORNERS, MAX_TRIANGLES, MIN_SIZE};
use crate::topology::Surface;
use crate::{Mesh, MeshError};
use feeler_geom::{Aabb, DVec3};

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
    tolerance: f64,
    weld: bool,
    tangled: usize,
}

impl MeshBuilder {
    /// Starts a mesh on these vertices. They keep their indices, whether or not they are used or welded.
    pub fn new(vertices: Vec<DVec3>) -> Self {
        Self { vertices, triangles: Vec::new(), facets: Vec::new(), tolerance: 0.0, weld: true, tangled: 0 }
    }

    /// Says how precise the coordinates are, in their own unit. Ends of open edges that lie this close are welded, and
    /// bodies this close touch. The default is the rounding of `f64`.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Says whether vertices that coincide are welded, as they are by default. Turn it off if they may part later, as
    /// along a cut in a cloth.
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

    /// Welds the mesh, finds its closed parts, winds them outwards, and builds its hierarchy.
    pub fn build(mut self) -> Result<Mesh, MeshError> {
        if !(self.tolerance >= 0.0 && self.tolerance.is_finite()) {
            return Err(MeshError::BadTolerance(self.tolerance));
        }
        if self.triangles.is_empty() {
            return Err(MeshError::Empty);
        }
        check_vertices(&self.vertices, 0)?;
        self.triangles.shrink_to_fit();
        self.facets.shrink_to_fit();
        if self.weld {
            weld::coincident(&self.vertices, &mut self.triangles);
        }
        let mut surface = Surface::new(self.vertices, self.triangles);
        check_size(&surface.bounding_box())?;
        let welded = if self.weld { weld::cracks(&mut surface, self.tolerance) } else { 0 };
        let mut mesh = Mesh::assemble(surface, self.facets, self.tolerance);
        (mesh.repairs.welded, mesh.repairs.tangled) = (welded, self.tangled);
        Ok(mesh)
    }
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

fn check_size(bounds: &Aabb) -> Result<(), MeshError> {
    let size = bounds.size().max_element();
    if size > 0.0 && size < MIN_SIZE { Err(MeshError::TooSmall) } else { Ok(()) }
}
