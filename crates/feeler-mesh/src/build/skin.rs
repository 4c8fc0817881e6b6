//! Which of several joined patches bound the material, and which way they face.
//!
//! Sorted by angle round each joint, the patches cut space into cells. The skin is what has the outer cell on one side
//! only. That depends on no winding, so it holds up under inner walls, doubled faces and halves that are inside out.
//! Where the windings that were given make sense they are kept instead, since only they can tell a void from material.

use super::patches::{End, Joint, Patches};
use crate::thresholds::{FLAT_TRIANGLE, SAME_WING};
use crate::topology::{Surface, previous_corner};
use feeler_geom::DisjointSets;
use std::f64::consts::TAU;

/// Patches that hang together by joints. Its ends number the patches by their place in `patches`.
#[derive(Default)]
pub(super) struct Group {
    pub patches: Vec<u32>,
    joints: Vec<Joint>,
}

/// For each patch of a group: 1 if it is on the skin as it is wound, -1 if it is when turned over, and 0 if it is not.
pub(super) type Skin = Vec<i32>;

/// Groups the patches that may close.
pub(super) fn groups(patches: &Patches, joints: Vec<Joint>) -> Vec<Group> {
    let count = patches.members.len();
    let mut sets = DisjointSets::new(count);
    for joint in &joints {
        joint.ends.iter().for_each(|end| _ = sets.join(joint.ends[0].patch, end.patch));
    }

    // A root is the lowest of its set, so it comes first.
    let (mut groups, mut places) = (Vec::<Group>::new(), vec![(0, 0); count]);
    for patch in (0..count as u32).filter(|&patch| patches.may_close[patch as usize]) {
        let root = sets.root(patch);
        let group = if root == patch { groups.len() } else { places[root as usize].0 };
        groups.resize_with(groups.len().max(group + 1), Group::default);
        places[patch as usize] = (group, groups[group].patches.len() as u32);
        groups[group].patches.push(patch);
    }
    for mut joint in joints {
        let group = places[joint.ends[0].patch as usize].0;
        joint.ends.iter_mut().for_each(|end| end.patch = places[end.patch as usize].1);
        groups[group].joints.push(joint);
    }
    groups
}

/// The ends of a joint by their angle about its axis. The front of one that runs along the axis looks to greater angles.
fn by_angle(surface: &Surface, joint: &Joint) -> Vec<(f64, End)> {
    let axis = joint.axis.normalize_or(feeler_geom::DVec3::Z);
    let x = axis.any_orthonormal_vector();
    let angle = |end: &End| {
        let wing = surface.point(previous_corner(end.side)) - surface.point(end.side);
        (wing.dot(axis.cross(x)).atan2(wing.dot(x)), *end)
    };
    let mut ends: Vec<_> = joint.ends.iter().map(angle).collect();
    ends.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    ends
}

/// Each end with the next one round the joint, and the angle between them.
fn neighbours(ends: &[(f64, End)]) -> impl Iterator<Item = (End, End, f64)> + '_ {
    ends.iter().enumerate().map(|(at, &(angle, end))| match ends.get(at + 1) {
        Some(&(next_angle, next)) => (end, next, next_angle - angle),
        None => (end, ends[0].1, ends[0].0 + TAU - angle),
    })
}

impl Group {
    /// Whether the skin has no border.
    fn is_closed(&self, skin: &[i32]) -> bool {
        let net = |joint: &Joint| joint.ends.iter().map(|end| end.sense * skin[end.patch as usize]).sum::<i32>();
        skin.iter().any(|&sign| sign != 0) && self.joints.iter().all(|joint| net(joint) == 0)
    }

    /// The boundary of the outer cell. Of patches that lie on top of each other, the first stands for all.
    fn outer_skin(&self, fans: &[Vec<(f64, End)>], volumes: &[f64]) -> Skin {
        let mut covered = vec![false; self.patches.len()];
        for (a, b, angle) in fans.iter().filter(|fan| fan.len() > 2).flat_map(|fan| neighbours(fan)) {
            covered[a.patch.max(b.patch) as usize] |= angle < SAME_WING;
        }

        // Face 2p is the front of patch p, and 2p + 1 its back. Those that look at each other bound one cell.
        let mut cells = DisjointSets::new(2 * self.patches.len());
        for fan in fans {
            let left: Vec<_> = fan.iter().copied().filter(|(_, end)| !covered[end.patch as usize]).collect();
            for (a, b, _) in neighbours(&left) {
                cells.join(2 * a.patch + u32::from(a.sense < 0), 2 * b.patch + u32::from(b.sense > 0));
            }
        }

        // The faces that look into the outer cell enclose all the others, and only they have a positive volume.
        let mut enclosed = vec![0.0; 2 * self.patches.len()];
        let shown = || (0..self.patches.len() as u32).filter(|&patch| !covered[patch as usize]);
        for patch in shown() {
            enclosed[cells.root(2 * patch) as usize] += volumes[patch as usize];
            enclosed[cells.root(2 * patch + 1) as usize] -= volumes[patch as usize];
        }
        let outer = (0..enclosed.len()).max_by(|&a, &b| enclosed[a].total_cmp(&enclosed[b])).unwrap_or(0) as u32;
        let mut skin = vec![0; self.patches.len()];
        for patch in shown() {
            let [front, back] = [0, 1].map(|face| i32::from(cells.root(2 * patch + face) == outer));
            skin[patch as usize] = front - back;
        }
        skin
    }

    /// The patches as they are wound, without those that lie back to back, as the shared walls of two boxes do.
    fn given_skin(&self, fans: &[Vec<(f64, End)>], volumes: &[f64], negligible: f64) -> Skin {
        let mut skin = vec![1; self.patches.len()];
        for (a, b, angle) in fans.iter().filter(|fan| fan.len() > 2).flat_map(|fan| neighbours(fan)) {
            if angle < SAME_WING && a.sense == -b.sense {
                (skin[a.patch as usize], skin[b.patch as usize]) = (0, 0);
            }
        }
        let lost: f64 = volumes.iter().zip(&skin).filter(|(_, sign)| **sign == 0).map(|(volume, _)| volume).sum();
        if self.is_closed(&skin) && lost.abs() <= negligible { skin } else { vec![1; self.patches.len()] }
    }

    /// The closed skin of the group, if it holds more volume than `leak` could account for, which is given the area.
    pub fn skin(&self, surface: &Surface, patches: &Patches, leak: impl Fn(f64) -> f64) -> Option<Skin> {
        let apex = surface.point(3 * patches.members[self.patches[0] as usize][0]);
        let (volumes, areas): (Vec<f64>, Vec<f64>) =
            self.patches.iter().map(|&patch| patches.measure(surface, patch, apex)).unzip();
        let area: f64 = areas.iter().sum();
        let negligible = FLAT_TRIANGLE * area * area.sqrt() + 6.0 * leak(0.5 * area);
        // A sheet with a triangle for each face closes, but holds nothing.
        let holds = |skin: &Skin| {
            let volume: f64 = volumes.iter().zip(skin).map(|(volume, &sign)| volume * f64::from(sign)).sum();
            self.is_closed(skin) && volume.abs() > negligible
        };
        if self.patches.len() == 1 {
            return Some(vec![1]).filter(holds);
        }

        let fans: Vec<_> = self.joints.iter().map(|joint| by_angle(surface, joint)).collect();
        let outer = Some(self.outer_skin(&fans, &volumes)).filter(holds);
        let given = Some(self.given_skin(&fans, &volumes, negligible)).filter(holds);
        let is_mixed = |skin: &Skin| skin.contains(&1) && skin.contains(&-1);
        match outer {
            Some(skin) if given.is_none() || is_mixed(&skin) => {
                // The caller reads from the sign of the volume which way most of the skin was wound.
                let agreement: f64 = areas.iter().zip(&skin).map(|(area, &sign)| area * f64::from(sign)).sum();
                Some(skin.iter().map(|&sign| if agreement < 0.0 { -sign } else { sign }).collect())
            }
            _ => given,
        }
    }
}
