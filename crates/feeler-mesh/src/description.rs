//! A mesh as plain data, from which it can be built again.

use crate::build::{Options, check_counts, check_indices, check_size, check_vertices};
use crate::parts::Objects;
use crate::topology::Surface;
use crate::{Mesh, MeshError};
use feeler_geom::DVec3;

/// All that decides what a mesh is, after welding. It is the form in which one is stored.
#[derive(Clone, Debug)]
pub struct Description {
    /// As [`Mesh::vertices`].
    pub vertices: Vec<DVec3>,
    /// As [`Mesh::triangles`].
    pub triangles: Vec<[u32; 3]>,
    /// As [`Mesh::facets`]: one for each triangle.
    pub facets: Vec<u32>,
    /// The names of the objects. They decide which nested shells are cavities.
    pub names: Vec<Box<str>>,
    /// The index of each triangle's name, or none if there are no names.
    pub labels: Vec<u32>,
    /// As [`MeshBuilder::tolerance`](crate::MeshBuilder::tolerance).
    pub tolerance: f64,
    /// As [`MeshBuilder::weld`](crate::MeshBuilder::weld). It still decides whether cracks count as closed.
    pub weld: bool,
    /// As [`MeshBuilder::hollow`](crate::MeshBuilder::hollow).
    pub hollow: bool,
}

impl Description {
    /// Describes a mesh as it is now, with any deformation.
    pub fn of(mesh: &Mesh) -> Self {
        // Naming every field makes a new one an error here, and not a silent loss.
        let (Options { tolerance, weld, hollow }, Objects { names, labels }) = (mesh.options, mesh.objects.clone());
        let (vertices, triangles, facets) = (mesh.vertices().to_vec(), mesh.triangles().to_vec(), mesh.facets.clone());
        Self { vertices, triangles, facets, names, labels, tolerance, weld, hollow }
    }

    /// Checks the description, and builds the mesh without welding it again.
    pub fn build(self) -> Result<Mesh, MeshError> {
        let Self { vertices, triangles, facets, names, labels, tolerance, weld, hollow } = self;
        if !(tolerance >= 0.0 && tolerance.is_finite()) {
            return Err(MeshError::BadTolerance(tolerance));
        }
        if triangles.is_empty() {
            return Err(MeshError::Empty);
        }
        check_counts(vertices.len(), triangles.len())?;
        check_vertices(&vertices, 0)?;
        triangles.iter().enumerate().try_for_each(|(index, corners)| check_indices(index, corners, vertices.len()))?;

        let one_each = |what, count: usize, expected: usize| {
            let index = count.min(expected);
            if count == expected { Ok(()) } else { Err(MeshError::NoSuchElement { what, index, count: index }) }
        };
        one_each("facet", facets.len(), triangles.len())?;
        one_each("label", labels.len(), if names.is_empty() { 0 } else { triangles.len() })?;
        if let Some(&label) = labels.iter().find(|&&label| label as usize >= names.len()) {
            return Err(MeshError::NoSuchElement { what: "object", index: label as usize, count: names.len() });
        }

        let surface = Surface::new(vertices, triangles);
        check_size(&surface.bounding_box())?;
        Ok(Mesh::assemble(surface, facets, Options { tolerance, weld, hollow }, Objects { names, labels }))
    }
}
