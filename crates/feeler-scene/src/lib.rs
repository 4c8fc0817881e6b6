//! All contacts among many moving and deforming bodies, step after step.
//!
//! ```
//! use feeler_scene::{DVec3, EventKind, Pose, Query, Scene, Shape};
//! use feeler_mesh::Mesh;
//!
//! let corners = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
//! let grain = Shape::from(Mesh::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?);
//!
//! let mut scene = Scene::new(Query::within(0.1))?;
//! let lower = scene.insert(&grain, Pose::IDENTITY);
//! let upper = scene.insert(&grain, Pose::from_translation(DVec3::Z * 3.0)?);
//! scene.step()?;
//! assert_eq!(scene.contacts().count(), 0);
//!
//! scene.set_pose(upper, Pose::from_translation(DVec3::new(-0.2, -0.2, 1.05))?)?;
//! scene.step()?;
//! let (bodies, contact) = scene.contacts().next().expect("the tip is under the base");
//! assert!(bodies == [lower, upper] && (contact.gap - 0.05).abs() < 1e-12);
//! assert_eq!((scene.events()[0].kind, scene.events()[0].contact), (EventKind::Began, contact.id));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A step has three levels, after Montanari (3.3). Boxes with a skin give the pairs of bodies that may be near. For each
//! such pair, the distance between the hulls of their nearly convex parts is remembered, lowered by the motion, and
//! measured by GJK only when it runs out. The narrow search runs on what is left. No level changes an answer, and
//! neither does the number of threads.

mod body;
mod broad;
mod error;
mod handle;
mod hulls;
mod narrow;
mod outcome;
mod pair;
mod scene;
mod search;
mod shared_tracker;
mod step;

pub use error::SceneError;
pub use feeler_contact::{Contact, Gap, Query, Shape};
pub use feeler_geom::{DQuat, DVec3, Pose};
pub use feeler_mesh::VariantSet;
pub use handle::{BodyId, Groups};
pub use outcome::{Counters, Event, EventKind};
pub use scene::Scene;
pub use search::FacetPair;

/// Plumbing for the sister crates, the tests and the benchmarks. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::broad::{near_pairs, near_pairs_up_to};
    use crate::{BodyId, Scene};

    /// The ways of saving work that can be switched off, to test and to measure them.
    #[derive(Clone, Copy, Debug)]
    pub struct Levels {
        /// Without the hull level, the narrow search runs on every pair whose boxes are within reach.
        pub hulls: bool,
        /// Without lists of near elements, it searches the trees of two meshes at every step.
        pub lists: bool,
    }

    impl Levels {
        pub const ALL: Self = Self { hulls: true, lists: true };
    }

    pub fn with_levels(mut scene: Scene, levels: Levels) -> Scene {
        scene.levels = levels;
        scene
    }

    /// Each pair of the broad phase, with what is remembered as a lower bound of the distance between its boundaries.
    /// The scene must not have changed since its last step.
    pub fn bounds(scene: &Scene) -> impl Iterator<Item = ([BodyId; 2], f64)> + '_ {
        scene.pairs.iter().map(|pair| (pair.slots.map(|slot| scene.id_at(slot)), pair.bound))
    }

    /// How many parts a body was split into.
    pub fn part_count(scene: &Scene, body: BodyId) -> Option<usize> {
        Some(scene.body(body).ok()?.hulls.as_ref()?.part_count())
    }

    /// The bytes that grow with the number of bodies, without shapes, hulls and the engines of pairs that are not meshes.
    pub fn memory(scene: &Scene) -> usize {
        let pairs = bytes(&scene.pairs) + scene.pairs.iter().map(crate::pair::Pair::memory).sum::<usize>();
        let bodies = bytes(&scene.slots) + bytes(&scene.touched) + scene.broad.memory();
        pairs + bodies + bytes(&scene.events) + scene.buffers.memory()
    }

    pub(crate) fn bytes<T>(vector: &Vec<T>) -> usize {
        vector.capacity() * size_of::<T>()
    }
}
