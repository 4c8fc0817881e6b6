//! Seeded random numbers for tests, examples and generated data.

use crate::Pose;
use glam::{DQuat, DVec3};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// Random points, directions and poses from a seed, by SplitMix64. They are the same on every platform and in every
/// release, so an answer that rests on them can be repeated.
#[derive(Clone, Debug)]
pub struct Rng(SplitMix64);

impl Rng {
    /// The stream that starts from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::from_seed(seed.to_le_bytes()))
    }

    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// An index below `count`, which must not be 0.
    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    /// A uniform number from `low` up to `high`.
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_stream_never_changes() {
        let mut rng = super::Rng::new(0);
        assert_eq!([rng.bits(), rng.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }
}
