//! The public handle of a solid.

use crate::model::Model;
use crate::raw::{BuildOptions, RawSolid};
use crate::{SolidError, Tessellation, TessellationError};
use feeler_geom::{Aabb, Pose};
use std::sync::Arc;

/// A body bounded by exact faces: closed shells round material and cavities, or two-sided sheets. It is a cheap shared
/// handle, and never changes.
///
/// The primitives are centred on the origin, with their axis along z. A length that is not from 1e-30 to 1e30 is a
/// [`SolidError::BadDimension`](crate::SolidError::BadDimension), except that a capsule's half height may be 0.
#[derive(Clone, Debug)]
pub struct Solid(Arc<Model>);

impl Solid {
    /// Builds a solid from its faces. The description is checked, and repaired where that is safe; see [`Self::warnings`].
    #[doc(alias = "from_faces")]
    pub fn build(raw: RawSolid, options: BuildOptions) -> Result<Self, SolidError> {
        Model::build(raw, options).map(|model| Self(Arc::new(model)))
    }

    /// Its vertices, edges, faces and shells, and the trims of the faces.
    pub fn model(&self) -> &Arc<Model> {
        &self.0
    }

    /// What it was built from. Building that again gives the same solid.
    pub fn description(&self) -> &(RawSolid, BuildOptions) {
        &self.0.description
    }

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
        self.0.bounding_box(pose)
    }

    /// Triangles that lie within `deflection` of the faces, plus however far the edges lie off those in the file.
    /// Curved edges also get a point at least every 30 degrees.
    pub fn tessellate(&self, deflection: f64) -> Result<Tessellation, TessellationError> {
        self.0.tessellate(deflection)
    }
}

#[cfg(feature = "shape")]
impl Solid {
    /// Prepares the solid for queries. That takes about as long as building it did, so keep the result.
    pub fn shape(&self) -> crate::Shape {
        feeler_shape::shape(&self.0, self.clone())
    }

    /// The solid that one part of a shape was made from, in its own frame, if it was made from one. A contact's
    /// `Feature::part_index` gives the part.
    pub fn of_part(shape: &crate::Shape, index: usize) -> Option<&Self> {
        feeler_shape::source(shape, index)
    }
}
