//! A look into a scene's levels, to test them and to measure what each gains.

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
    /// As in a new scene.
    pub const ALL: Self = Self { hulls: true, lists: true };
}

/// The scene with only those levels. That changes no answer.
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
