//! The public handle of a solid.

use crate::SolidError;
use crate::extent::Extent;
use crate::model::Model;
use crate::raw::{BuildOptions, RawSolid};
use crate::tessellate::{Tessellation, TessellationError, tessellate};
use feeler_geom::{Aabb, Pose};
use std::sync::Arc;

/// A body bounded by exact faces: closed shells round material and cavities, or two-sided sheets. It is a cheap shared
/// handle, and never changes.
///
/// The primitives are centred on the origin, with their axis along z. A length that is not from 1e-30 to 1e30 is a
/// [`SolidError::BadDimension`](crate::SolidError::BadDimension), except that a capsule's half height may be 0.
#[derive(Clone, Debug)]
pub struct Solid(Arc<Model>, Arc<(RawSolid, BuildOptions)>);

impl Solid {
    /// The number of faces.
    pub fn face_count(&self) -> usize {
        self.0.faces.len()
    }

    /// Whether every shell is closed, so that the solid has an inside and no sheets.
    pub fn is_closed(&self) -> bool {
        self.0.shells.iter().all(|shell| shell.closed)
    }

    /// What was repaired or left out when it was built.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The smallest box that holds the solid in that pose, to a millionth of its size.
    pub fn bounding_box(&self, pose: Pose) -> Aabb {
        let all: Vec<usize> = (0..self.0.faces.len()).collect();
        Extent::new(&self.0, &all).bounding_box(pose)
    }

    /// Triangles that lie within `deflection` of the faces, plus however far the edges lie off those in the file.
    /// Curved edges also get a point at least every 30 degrees.
    pub fn tessellate(&self, deflection: f64) -> Result<Tessellation, TessellationError> {
        tessellate(&self.0, deflection)
    }
}

/// Checks and repairs a description, and builds its trims.
pub fn build(raw: RawSolid, options: BuildOptions) -> Result<Solid, SolidError> {
    Ok(Solid(Arc::new(crate::build::build_model(raw.clone(), options)?), Arc::new((raw, options))))
}

/// What a solid was built from. Building that again gives the same solid, so it is the form in which one is stored.
/// Its splines are shared with the model.
pub fn description(solid: &Solid) -> &(RawSolid, BuildOptions) {
    &solid.1
}

/// The parts of a solid.
pub fn model(solid: &Solid) -> &Model {
    &solid.0
}
