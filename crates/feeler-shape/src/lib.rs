//! Builds the [`Shape`] of a solid: its faces, edges and vertices, cut into pieces under one hierarchy.
//!
//! Use it through `Solid::shape` in `feeler-brep`. It reads a model from `feeler-topology`, and gives `feeler-contact`
//! a body to query; it runs no query itself.
//!
//! 1. Faces on one surface, and edges on one curve, are merged into *supermaximal* features (`groups.rs`).
//! 2. Each is cut into pieces (`faces.rs`, `edges.rs`, `creases.rs`, `vertices.rs`). A canonical face or edge is one
//!    piece however large it is, because its solvers cost the same for any size, and each further piece would be tested
//!    and solved again. Splines are cut into nearly quadratic pieces.
//! 3. Each piece gets enclosures of its points, normals and curvatures (`bounds.rs`, `wedges.rs`, `revolved.rs`).
//! 4. The pieces go under one tree (`body.rs`), which [`validate()`] checks against samples.
//! 5. Screws are recognised from the helical edges, and the pieces that follow each are gathered (`threads.rs`).

mod body;
mod bounds;
mod creases;
mod edges;
mod faces;
mod groups;
mod part;
mod revolved;
mod sketch;
mod skin;
mod stars;
mod threads;
mod thresholds;
mod validate;
mod vertices;
mod wedges;

pub use validate::validate;

use body::SolidBody;
use feeler_contact::Shape;
use feeler_contact::backend::{part_body, shape_of};
use feeler_topology::Model;
use std::any::Any;
use std::sync::Arc;

/// The shape of a model. It keeps `source`, which [`source`] gives back.
pub fn shape(model: &Arc<Model>, source: impl Any + Send + Sync) -> Shape {
    if cfg!(debug_assertions) && std::env::var_os(validate::SWITCH).is_some() {
        assert_eq!(validate(model), Ok(()));
    }
    shape_of(Arc::new(SolidBody { source: Some(Box::new(source)), ..SolidBody::new(model, true) }))
}

/// What was given to [`shape`] for one part of a shape, if that made the part and it is a `T`.
pub fn source<T: Any>(shape: &Shape, part: usize) -> Option<&T> {
    (part_body(shape, part)? as &dyn Any).downcast_ref::<SolidBody>()?.source.as_ref()?.downcast_ref()
}

/// The shape with no faces or edges merged, to measure what merging saves.
pub fn shape_without_groups(model: &Arc<Model>) -> Shape {
    shape_of(Arc::new(SolidBody::new(model, false)))
}
