//! What a file holds, whatever its format.

use feeler_contact::Shape;
use feeler_geom::{Aabb, Pose};
use feeler_mesh::Mesh;
use feeler_meshio::Format;
use feeler_step::{Assembly, Instance};
use rayon::prelude::*;
use std::sync::Arc;

/// What a file holds: an assembly of solids, or a mesh. [`Loader::read`](crate::Loader::read) makes it.
#[derive(Clone, Debug)]
pub struct Model(pub(crate) Content);

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Step(Assembly),
    Mesh { shape: Shape, format: Format, warnings: Arc<[String]> },
}

impl Model {
    /// `STEP`, `STL`, `OBJ`, `PLY` or `OFF`, as the content tells.
    pub fn format(&self) -> &'static str {
        match &self.0 {
            Content::Step(_) => "STEP",
            Content::Mesh { format, .. } => format.name(),
        }
    }

    /// What was repaired, assumed or left out, one sentence each.
    pub fn warnings(&self) -> &[String] {
        match &self.0 {
            Content::Step(assembly) => assembly.warnings(),
            Content::Mesh { warnings, .. } => warnings,
        }
    }

    /// The solids of a STEP file, with their names and places.
    pub fn assembly(&self) -> Option<&Assembly> {
        if let Content::Step(assembly) = &self.0 { Some(assembly) } else { None }
    }

    /// The mesh of any other file.
    pub fn mesh(&self) -> Option<&Mesh> {
        if let Content::Mesh { shape, .. } = &self.0 { Mesh::of(shape) } else { None }
    }

    /// The smallest box that holds everything.
    pub fn bounding_box(&self) -> Aabb {
        match &self.0 {
            Content::Step(assembly) => assembly.bounding_box(),
            Content::Mesh { shape, .. } => shape.bounding_box(Pose::IDENTITY),
        }
    }

    /// Everything as one shape. Solids are prepared anew on each call, so keep the result.
    pub fn shape(&self) -> Shape {
        match &self.0 {
            Content::Step(assembly) => assembly.shape(),
            Content::Mesh { shape, .. } => shape.clone(),
        }
    }

    /// Each placed body as a shape of its own, in the order of [`Assembly::instances`]. Repeated parts share one shape,
    /// and a mesh is one part. Solids are prepared anew on each call.
    pub fn parts(&self) -> Vec<Part> {
        let Some(assembly) = self.assembly() else { return vec![Part::new(self.shape(), Pose::IDENTITY, "")] };
        let shapes: Vec<_> = assembly.solids().par_iter().map(|solid| solid.shape()).collect();
        let part = |one: &Instance| Part::new(shapes[one.solid_index()].clone(), one.pose(), one.path());
        assembly.instances().iter().map(part).collect()
    }
}

/// For instance, of the part that [`Assembly::select`] picked.
impl From<Assembly> for Model {
    fn from(assembly: Assembly) -> Self {
        Self(Content::Step(assembly))
    }
}

/// A shape in its place in an assembly, for a [`Clearance`](crate::Clearance) check.
#[derive(Clone, Debug)]
pub struct Part {
    shape: Shape,
    pose: Pose,
    path: Box<str>,
}

impl Part {
    /// The path names it, with `/` between the levels of the assembly.
    pub fn new(shape: Shape, pose: Pose, path: &str) -> Self {
        Self { shape, pose, path: path.into() }
    }

    /// The shape, in its own frame.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Where it stands.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Where it is in the tree, such as `gearbox/cover/bolt:3`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether a pattern matches the last levels of the path, or with a leading `/` all of them.
    ///
    /// `*` is any text within one level, `?` is one character, and `**` is any number of levels. A name without a number
    /// matches every numbered copy. So `bolt`, `b*`, `cover/bolt:3` and `gearbox/**` all match `gearbox/cover/bolt:3`,
    /// but `cover` does not.
    pub fn matches(&self, pattern: &str) -> bool {
        crate::clearance::pattern::matches(pattern, &self.path)
    }
}
