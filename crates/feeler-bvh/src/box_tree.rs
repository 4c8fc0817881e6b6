//! The hierarchy over plain boxes.

use crate::bounds::{Bounds, box_gap};
use crate::mask::Mask;
use crate::tree::{Leaf, Tree};
use feeler_geom::{Aabb, Frame, NormalCone, Obb, Pose};

/// A hierarchy of oriented boxes over a fixed list of boxes.
#[derive(Clone, Debug)]
pub struct BoxTree(Tree);

impl BoxTree {
    /// Builds the hierarchy. A box that is empty or not finite is near nothing.
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let leaf = |aabb: Aabb| {
            let real = aabb.size().is_finite() && aabb.size().min_element() >= 0.0;
            let obb = Obb::from_local(
                &Frame::IDENTITY,
                &if real { aabb } else { Aabb::from_points([Frame::IDENTITY.origin]) },
            );
            Leaf {
                bounds: Bounds::new(obb, NormalCone::ALL, if real { Mask::FACE } else { Mask::NONE }, 0.0),
                group: 0,
            }
        };
        Self(Tree::new(&boxes.into_iter().map(leaf).collect::<Vec<_>>()))
    }

    /// Calls `found` with the indices of every pair of boxes, one from each tree, that are within `distance` when
    /// `other` stands at `other_pose`. Where that pose rotates, it may also be called for pairs a little farther apart.
    pub fn pairs_within(&self, other: &Self, other_pose: Pose, distance: f64, mut found: impl FnMut(usize, usize)) {
        let (frame, (a, b)) = (other_pose.into(), (&self.0, &other.0));
        let mut open: Vec<(u32, u32)> = a.root().zip(b.root()).into_iter().collect();
        while let Some((in_a, in_b)) = open.pop() {
            let (first, second) = (a.bounds(in_a), b.bounds(in_b));
            let real = first.mask != Mask::NONE && second.mask != Mask::NONE;
            if !(real && box_gap(&first.obb, &second.obb, &frame) <= distance) {
                continue;
            }
            if !a.is_leaf(in_a) && (b.is_leaf(in_b) || first.radius() > second.radius()) {
                open.extend(a.children(in_a).iter().map(|&child| (child, in_b)));
            } else if b.is_leaf(in_b) {
                found(in_a as usize, in_b as usize);
            } else {
                open.extend(b.children(in_b).iter().map(|&child| (in_a, child)));
            }
        }
    }
}
