//! Seeded random numbers for tests, examples and generated data: the same on every platform and in every release.

use crate::Pose;
use glam::{DQuat, DVec3};

/// The SplitMix64 generator.
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// An index below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 11) as f64 / (1u64 << 53) as f64)
    }

    /// A point with each coordinate within `half` of zero.
    pub fn in_cube(&mut self, half: f64) -> DVec3 {
        DVec3::new(self.range(-half, half), self.range(-half, half), self.range(-half, half))
    }

    /// A uniform unit vector.
    pub fn direction(&mut self) -> DVec3 {
        loop {
            let point = self.in_cube(1.0);
            if (0.01..=1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }

    /// A uniform rotation.
    pub fn rotation(&mut self) -> DQuat {
        loop {
            let quaternion = DQuat::from_vec4(self.in_cube(1.0).extend(self.range(-1.0, 1.0)));
            if (0.01..=1.0).contains(&quaternion.length_squared()) {
                return quaternion.normalize();
            }
        }
    }

    /// A uniform rotation, then a translation with each coordinate within `half` of zero.
    pub fn pose(&mut self, half: f64) -> Pose {
        Pose { translation: self.in_cube(half), rotation: self.rotation() }
    }
}
