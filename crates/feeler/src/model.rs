//! What a file holds, whatever its format.

use feeler_clearance::Part;
use feeler_contact::Shape;
use feeler_geom::Aabb;
use feeler_mesh::Mesh;
use feeler_meshio::{MeshAssembly, PlacedMesh};
use feeler_step::{Assembly, Instance, SelectError};
use rayon::prelude::*;

/// What a file holds: an assembly of solids, or of meshes. [`Loader::read`](crate::Loader::read) makes it.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) content: Content,
    /// Whether the user gave a scale.
    pub(crate) is_scaled: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Step(Assembly),
    Meshes(MeshAssembly),
}

impl Model {
    /// `STEP`, `STL`, `OBJ`, `PLY`, `OFF`, `XYZ`, `3MF`, `glTF` or `COLLADA`, as the content tells.
    pub fn format(&self) -> &'static str {
        match &self.content {
            Content::Step(_) => "STEP",
            Content::Meshes(meshes) => meshes.format().name(),
        }
    }

    /// What was repaired, assumed or left out, one sentence each.
    pub fn warnings(&self) -> &[String] {
        match &self.content {
            Content::Step(assembly) => assembly.warnings(),
            Content::Meshes(meshes) => meshes.warnings(),
        }
    }

    /// Whether the file states its unit, so that its lengths have been converted to millimetres.
    pub fn has_unit(&self) -> bool {
        match &self.content {
            Content::Step(assembly) => assembly.declares_unit(),
            Content::Meshes(meshes) => meshes.unit().is_some(),
        }
    }

    /// Whether it may be taken to be in millimetres: the file has a unit, or was given a [scale](crate::Loader::scale).
    pub fn is_in_millimetres(&self) -> bool {
        self.has_unit() || self.is_scaled
    }

    /// The solids of a STEP file, with their names and places.
    pub fn assembly(&self) -> Option<&Assembly> {
        if let Content::Step(assembly) = &self.content { Some(assembly) } else { None }
    }

    /// The meshes of any other file, with their names and places.
    pub fn meshes(&self) -> Option<&MeshAssembly> {
        if let Content::Meshes(meshes) = &self.content { Some(meshes) } else { None }
    }

    /// The mesh of an STL, OBJ, PLY, OFF or XYZ file, or of another that holds one alone and does not move it.
    /// [`MeshAssembly::to_mesh`] makes one of any.
    pub fn mesh(&self) -> Option<&Mesh> {
        self.meshes()?.mesh()
    }

    /// The part or sub-assembly at a path, in its place. The first steps of the path may be left out where the rest fits
    /// in one place only.
    pub fn select(&self, path: &str) -> Result<Self, SelectError> {
        let content = match &self.content {
            Content::Step(assembly) => Content::Step(assembly.select(path)?),
            Content::Meshes(meshes) => Content::Meshes(meshes.select(path)?),
        };
        Ok(Self { content, ..*self })
    }

    /// The smallest box that holds everything.
    pub fn bounding_box(&self) -> Aabb {
        match &self.content {
            Content::Step(assembly) => assembly.bounding_box(),
            Content::Meshes(meshes) => meshes.bounding_box(),
        }
    }

    /// Everything as one shape. Solids are prepared anew on each call, so keep the result.
    pub fn shape(&self) -> Shape {
        match &self.content {
            Content::Step(assembly) => assembly.shape(),
            Content::Meshes(meshes) => meshes.shape(),
        }
    }

    /// Each placed body as a shape of its own, in the order of [`Assembly::instances`] or [`MeshAssembly::parts`].
    /// Repeated parts share one shape. Solids are prepared anew on each call.
    pub fn parts(&self) -> Vec<Part> {
        match &self.content {
            Content::Step(assembly) => {
                let shapes: Vec<_> = assembly.solids().par_iter().map(|solid| solid.shape()).collect();
                let part = |one: &Instance| Part::new(shapes[one.solid_index()].clone(), one.pose(), one.path());
                assembly.instances().iter().map(part).collect()
            }
            Content::Meshes(meshes) => {
                let part = |one: &PlacedMesh| Part::new(one.shape().clone(), one.pose(), one.path());
                meshes.parts().iter().map(part).collect()
            }
        }
    }
}

/// For instance, of the part that [`Assembly::select`] picked.
impl From<Assembly> for Model {
    fn from(assembly: Assembly) -> Self {
        Self { content: Content::Step(assembly), is_scaled: false }
    }
}

impl From<MeshAssembly> for Model {
    fn from(meshes: MeshAssembly) -> Self {
        Self { content: Content::Meshes(meshes), is_scaled: false }
    }
}
