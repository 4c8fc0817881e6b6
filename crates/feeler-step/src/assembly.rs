//! What a STEP file holds: solids in their places, with names.

use feeler_brep::Solid;
use feeler_contact::Shape;
use feeler_geom::{Aabb, Pose};
use feeler_io::SelectError;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// The bodies of a STEP file in their places, in millimetres. A file of one part is an assembly of one instance.
///
/// It holds at least one instance. Repeated parts share their [`Solid`].
#[derive(Clone, Debug)]
pub struct Assembly {
    instances: Vec<Instance>,
    solids: Vec<Solid>,
    header: Arc<Header>,
}

/// What holds for the whole file.
#[derive(Debug)]
pub(crate) struct Header {
    pub unit: String,
    pub declares_unit: bool,
    pub schema: String,
    pub tolerance: Option<f64>,
    pub warnings: Vec<String>,
}

/// One body in one place.
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) path: Arc<str>,
    pub(crate) name: Arc<str>,
    pub(crate) pose: Pose,
    pub(crate) entity: u64,
    pub(crate) solid: Solid,
    pub(crate) solid_index: usize,
}

impl Instance {
    /// Where it is in the tree, such as `gearbox/cover/bolt:3`. No other instance has the same path.
    ///
    /// Each step is the name of the occurrence if the file gives a telling one, and else that of the product.
    /// Neighbours of one name are numbered from `:1`. A part of several bodies has a last step for the body.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The name of the product that the body belongs to, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What takes the solid into the frame of the file. Scaling and mirroring are part of the solid.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The body in its own frame.
    pub fn solid(&self) -> &Solid {
        &self.solid
    }

    /// Which of [`Assembly::solids`] it is an instance of.
    pub fn solid_index(&self) -> usize {
        self.solid_index
    }

    /// The number of the body's entity in the file that holds it.
    pub fn entity(&self) -> u64 {
        self.entity
    }
}

impl Assembly {
    /// Numbers the distinct solids anew, in the order of their first instances.
    pub(crate) fn new(mut instances: Vec<Instance>, header: Arc<Header>) -> Self {
        let (mut solids, mut numbers) = (Vec::new(), HashMap::new());
        for instance in &mut instances {
            instance.solid_index = *numbers.entry(instance.solid_index).or_insert_with(|| {
                solids.push(instance.solid.clone());
                solids.len() - 1
            });
        }
        instances.shrink_to_fit();
        Self { instances, solids, header }
    }

    /// Every placed body, solid or sheet. Those of one sub-assembly follow one another.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The distinct bodies, each in its own frame.
    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// The instance with exactly this path.
    pub fn instance(&self, path: &str) -> Option<&Instance> {
        self.instances.iter().find(|instance| instance.path() == path)
    }

    /// The part or sub-assembly at a path, with its paths and poses unchanged. The first steps of the path may be left
    /// out where the rest fits in one place only.
    pub fn select(&self, path: &str) -> Result<Self, SelectError> {
        Ok(Self::new(feeler_io::select(&self.instances, Instance::path, path)?, self.header.clone()))
    }

    /// All instances as one shape for queries, whose features tell the path of their instance. Each distinct solid is
    /// prepared once, in parallel. That is done anew on each call, so keep the result.
    pub fn shape(&self) -> Shape {
        let shapes: Vec<Shape> = self.solids.par_iter().map(Solid::shape).collect();
        let parts = self.instances.iter().map(|one| (shapes[one.solid_index].clone(), one.pose, one.path()));
        Shape::compound(parts).expect("an assembly has at least one instance")
    }

    /// The smallest box that holds all instances, to a millionth of the size of each.
    pub fn bounding_box(&self) -> Aabb {
        let boxes = self.instances.par_iter().map(|instance| instance.solid.bounding_box(instance.pose));
        boxes.reduce(|| Aabb::EMPTY, |a, b| a.union(&b))
    }

    /// The unit of length that the file gives its first body, such as `millimetre` or `inch`.
    pub fn unit(&self) -> &str {
        &self.header.unit
    }

    /// Whether the file states its unit of length. If not, [`Reader::assumed_unit`](crate::Reader::assumed_unit) held.
    pub fn declares_unit(&self) -> bool {
        self.header.declares_unit
    }

    /// The schema that the file names, such as `CONFIG_CONTROL_DESIGN` (AP203) or `AUTOMOTIVE_DESIGN` (AP214).
    pub fn schema(&self) -> &str {
        &self.header.schema
    }

    /// The largest distance, in millimetres, that the file declares to be negligible for one of its bodies.
    pub fn tolerance(&self) -> Option<f64> {
        self.header.tolerance
    }

    /// What was repaired, assumed or left out, one sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.header.warnings
    }
}
