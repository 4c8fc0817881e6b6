//! Patches, and the joints between them.
//!
//! A patch is what hangs together across edges of exactly two triangles. A joint is any other place where patches end:
//! an open edge, an edge of three triangles or more, or a stretch of a [seam](super::seams).

use crate::topology::{Surface, next_corner};
use feeler_geom::DVec3;

/// The triangles of each patch, and what is known of it.
#[derive(Default)]
pub(super) struct Patches {
    /// Each triangle's patch.
    pub labels: Vec<u32>,
    pub members: Vec<Vec<u32>>,
    /// Whether a triangle must be turned over to agree with its patch.
    pub flipped: Vec<bool>,
    /// False for a patch that cannot be part of a closed shell.
    pub may_close: Vec<bool>,
}

/// A patch that ends at a joint.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct End {
    pub patch: u32,
    /// One of its sides there.
    pub side: u32,
    /// How often it runs along the joint's axis, less how often against. Never zero.
    pub sense: i32,
}

pub(super) struct Joint {
    pub axis: DVec3,
    pub ends: Vec<End>,
}

impl Patches {
    pub fn new(surface: &Surface) -> Self {
        let count = surface.triangles.len();
        let mut found = Self { labels: vec![u32::MAX; count], flipped: vec![false; count], ..Self::default() };
        for seed in 0..count as u32 {
            if found.labels[seed as usize] != u32::MAX || !surface.is_proper(seed) {
                continue;
            }
            let (label, mut members, mut orientable, mut done) = (found.members.len() as u32, vec![seed], true, 0);
            found.labels[seed as usize] = label;
            while let Some(&triangle) = members.get(done) {
                done += 1;
                for side in 3 * triangle..3 * triangle + 3 {
                    let Some(twin) = surface.twin(side) else { continue };
                    let other = (twin / 3) as usize;
                    let flipped = found.flipped[triangle as usize] ^ (surface.at(side) == surface.at(twin));
                    if found.labels[other] == u32::MAX {
                        (found.labels[other], found.flipped[other]) = (label, flipped);
                        members.push(twin / 3);
                    }
                    orientable &= found.flipped[other] == flipped;
                }
            }

            // The winding of most triangles wins.
            if 2 * members.iter().filter(|&&triangle| found.flipped[triangle as usize]).count() > members.len() {
                members.iter().for_each(|&triangle| found.flipped[triangle as usize] ^= true);
            }
            found.members.push(members);
            found.may_close.push(orientable);
        }
        found
    }

    pub fn of_side(&self, side: u32) -> usize {
        self.labels[(side / 3) as usize] as usize
    }

    /// The joint of sides that run along one line. A patch that passes through, there and back, does not end at it.
    pub fn joint(&self, surface: &Surface, first: u32, others: impl Iterator<Item = u32>) -> Joint {
        let axis = surface.along(first);
        let end = |side: u32| {
            let along = (surface.along(side).dot(axis) > 0.0 || surface.at(side) == surface.at(first))
                && surface.at(next_corner(side)) != surface.at(first);
            let sense = if along ^ self.flipped[(side / 3) as usize] { 1 } else { -1 };
            End { patch: self.of_side(side) as u32, side, sense }
        };
        let mut all: Vec<End> = std::iter::once(first).chain(others).map(end).collect();
        all.sort_unstable();
        let net = |same: &[End]| End { sense: same.iter().map(|end| end.sense).sum(), ..same[0] };
        Joint { axis, ends: all.chunk_by(|a, b| a.patch == b.patch).map(net).filter(|end| end.sense != 0).collect() }
    }

    /// The joints at edges of three triangles or more.
    pub fn crowded_joints(&self, surface: &Surface) -> Vec<Joint> {
        let (mut seen, mut joints) = (vec![false; surface.mates.len()], Vec::new());
        for side in 0..surface.mates.len() as u32 {
            if !seen[side as usize] && surface.mates[side as usize] != side && surface.twin(side).is_none() {
                let others = surface.fan(side).skip(1).inspect(|&mate| seen[mate as usize] = true);
                joints.push(self.joint(surface, side, others));
            }
        }
        joints
    }

    /// Rules out the patches that end alone at a joint, which may leave others alone. Then drops them from the joints.
    pub fn peel(&mut self, joints: &mut Vec<Joint>) {
        let alive = &mut self.may_close;
        joints.iter_mut().for_each(|joint| joint.ends.retain(|end| alive[end.patch as usize]));
        let mut joints_of = vec![Vec::new(); alive.len()];
        for (index, joint) in joints.iter().enumerate() {
            joint.ends.iter().for_each(|end| joints_of[end.patch as usize].push(index));
        }

        let mut living: Vec<usize> = joints.iter().map(|joint| joint.ends.len()).collect();
        let mut lonely: Vec<usize> = (0..joints.len()).filter(|&joint| living[joint] == 1).collect();
        while let Some(joint) = lonely.pop() {
            let Some(end) = joints[joint].ends.iter().find(|end| alive[end.patch as usize]) else { continue };
            alive[end.patch as usize] = false;
            for &other in &joints_of[end.patch as usize] {
                living[other] -= 1;
                if living[other] == 1 {
                    lonely.push(other);
                }
            }
        }

        joints.iter_mut().for_each(|joint| joint.ends.retain(|end| alive[end.patch as usize]));
        joints.retain(|joint| !joint.ends.is_empty());
    }

    /// Six times the volume between a patch and `apex`, and twice its area.
    pub fn measure(&self, surface: &Surface, patch: u32, apex: DVec3) -> (f64, f64) {
        self.members[patch as usize].iter().fold((0.0, 0.0), |(volume, area), &triangle| {
            let normal = surface.area_vector(triangle) * if self.flipped[triangle as usize] { -1.0 } else { 1.0 };
            (volume + (surface.point(3 * triangle) - apex).dot(normal), area + normal.length())
        })
    }
}
