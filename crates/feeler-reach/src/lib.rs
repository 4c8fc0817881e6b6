//! Removes the triangles of a mesh that another body can never touch, without changing a contact.
//!
//! ```
//! use feeler_contact::{DVec3, Pose, Shape, distance};
//! use feeler_mesh::Mesh;
//! use feeler_reach::Simplifier;
//!
//! // A tetrahedron, and the same with a sealed cavity.
//! let (corners, faces) = ([DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z], [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
//! let tool = Mesh::new(corners.to_vec(), faces.to_vec())?;
//! let vertices = [corners, corners.map(|corner| 0.5 * corner + 0.1)].concat();
//! let housing = Mesh::new(vertices, [faces, faces.map(|face| face.map(|k| k + 4))].concat())?;
//!
//! let light = Simplifier::new().margin(0.01).simplify(&housing, &tool)?;
//! assert_eq!(light.kept(), [0, 1, 2, 3]);
//!
//! let above = Pose::from_translation(DVec3::Z * 1.5)?;
//! assert_eq!(distance(&light.shape(), Pose::IDENTITY, &Shape::from(tool), above)?.distance, 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! By default a triangle goes only on an argument that holds for every rigid motion that starts outside and never
//! overlaps, hooks and forks included. `docs/simplify.md` gives the arguments. Meshes may be triangle soups, sheets or
//! overlapping shells.
//!
//! | to | use |
//! |---|---|
//! | simplify one mesh against another | [`Simplifier::simplify`] |
//! | simplify a set of models within a memory budget | [`Simplifier::variants`] |
//! | find the passages, openings and deep triangles of a mesh | [`Passages`] |
//! | tell how deep a body goes into a hole | [`Signature`] |

mod arguments;
mod bits;
mod cover;
mod grid;
mod passages;
mod plugs;
mod sealed;
mod signature;
mod simplify;
mod space;
mod thresholds;
mod variants;
mod walls;
mod web;

pub use feeler_contact::{DVec3, Shape};
pub use feeler_mesh::{Mesh, VariantSet};
pub use passages::{Opening, Passage, Passages};
pub use signature::Signature;
pub use simplify::{Reason, Simplified, Simplifier};
pub use variants::{Variant, Variants};

/// Why a mesh cannot be simplified.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReachError {
    /// The margin or the tolerance is negative, NaN or beyond 1e100.
    #[error("the {option} is {value}, but must be a length from 0 to 1e100")]
    BadLength {
        /// Which of the two.
        option: &'static str,
        /// What was given.
        value: f64,
    },
    /// The resolution is out of range.
    #[error("the resolution is {0}, but must be from 16 to 1024")]
    BadResolution(usize),
    /// The variants cannot be merged any further.
    #[error("one variant of each model takes {least} bytes, which is over the budget of {budget}")]
    OverBudget {
        /// What was allowed.
        budget: usize,
        /// The least budget that is sure to do.
        least: usize,
    },
}
