//! Converted shapes, kept for the next query.
//!
//! Parry lends a shape by reference and never says when it changes or goes, so an address cannot name it. The key is the
//! geometry itself.

use super::patch::Patch;
use super::primitive::{Core, Primitive};
use super::source::Pieces;
use crate::ConvertError;
use crate::thresholds::conversion::GENERATION_BYTES;
use feeler_contact::{Pose, Shape};
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Starts the key of a patch. That of a primitive starts with a small number.
const PATCH: u64 = u64::MAX;

#[derive(Default)]
pub(crate) struct Cache(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    young: HashMap<Vec<u64>, Patch>,
    old: HashMap<Vec<u64>, Patch>,
    young_bytes: usize,
    conversions: u64,
}

impl Cache {
    /// How often a key has been missing.
    pub fn conversions(&self) -> u64 {
        self.lock().conversions
    }

    pub fn primitive(&self, primitive: &Primitive) -> Result<Shape, ConvertError> {
        if let Core::Exact(shape) = &primitive.core {
            return Ok(shape.clone());
        }
        let mut key = Vec::new();
        primitive.write_key(&mut key);
        Ok(self.get_or_build(key, || Patch::primitive(primitive))?.shape)
    }

    pub fn patch(&self, pieces: &Pieces) -> Result<Patch, ConvertError> {
        if let ([(0, pose, only)], []) = (&pieces.bodies[..], &pieces.triangles[..])
            && *pose == Pose::IDENTITY
            && !matches!(only.core, Core::Exact(_))
        {
            return Ok(Patch::exact(&self.primitive(only)?));
        }

        let mut key = vec![PATCH, pieces.bodies.len() as u64];
        for (subshape, pose, primitive) in &pieces.bodies {
            key.push((*subshape).into());
            key.extend(pose.translation().to_array().map(f64::to_bits));
            key.extend(pose.rotation().to_array().map(f64::to_bits));
            primitive.write_key(&mut key);
        }
        for (subshape, corners) in &pieces.triangles {
            key.push((*subshape).into());
            key.extend(corners.iter().flat_map(|corner| corner.to_array().map(f64::to_bits)));
        }
        self.get_or_build(key, || Patch::new(pieces, true, self))
    }

    fn get_or_build(
        &self,
        key: Vec<u64>,
        build: impl FnOnce() -> Result<Patch, ConvertError>,
    ) -> Result<Patch, ConvertError> {
        let old = {
            let mut kept = self.lock();
            if let Some(patch) = kept.young.get(&key) {
                return Ok(patch.clone());
            }
            let old = kept.old.remove(&key);
            kept.conversions += u64::from(old.is_none());
            old
        };

        // Other threads go on while this one builds, and a patch asks the cache for its primitives.
        let patch = old.map_or_else(build, Ok)?;
        let bytes = patch.shape.memory() + size_of_val(&key[..]);
        let mut kept = self.lock();
        if kept.young_bytes > GENERATION_BYTES {
            (kept.old, kept.young_bytes) = (std::mem::take(&mut kept.young), 0);
        }
        kept.young_bytes += bytes;
        kept.young.insert(key, patch.clone());
        Ok(patch)
    }

    /// Each entry is whole at all times, so a panic elsewhere harms nothing.
    fn lock(&self) -> MutexGuard<'_, Generations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
