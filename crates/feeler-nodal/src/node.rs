//! One node as a search sees it, and what the search finds. Both are in the frame of the body that is searched.

use crate::Support;
use crate::thresholds::FACING_COS;
use feeler_geom::{DVec3, Pose};

/// A node, and what is asked of it.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub point: DVec3,
    /// The outward unit normal of its own body. A node of a sheet or a point cloud has none.
    pub outward: Option<DVec3>,
    pub reach: f64,
    /// How far beyond the rim of a face it may be, and still bear on that face.
    pub overhang: f64,
    /// The triangle of this mesh that it bore on at the last step, and the normal there.
    pub last: Option<(usize, DVec3)>,
}

impl Node {
    /// Whether a face with this outward normal faces the node.
    pub fn is_faced_by(&self, normal: DVec3) -> bool {
        self.outward.is_some_and(|outward| outward.dot(normal) < FACING_COS)
    }

    /// How deep the node is under a face with this foot and normal, if it is beside the foot by no more than the overhang.
    /// `tolerance` is that of the face.
    pub fn depth_under(&self, foot: DVec3, normal: DVec3, tolerance: f64) -> Option<f64> {
        let depth = (foot - self.point).dot(normal);
        let aside = foot.distance(self.point + normal * depth);
        (depth >= -tolerance && aside <= self.overhang + tolerance).then_some(depth)
    }

    /// The same node, seen from a part that stands at `pose`.
    pub fn seen_from(&self, pose: Pose) -> Self {
        let back = pose.inverse();
        Self {
            point: back.transform_point(self.point),
            outward: self.outward.map(|outward| back.transform_vector(outward)),
            last: self.last.map(|(triangle, normal)| (triangle, back.transform_vector(normal))),
            ..*self
        }
    }
}

/// Where a node bears on a body, or would if it came nearer.
#[derive(Clone)]
pub(crate) struct Bearing {
    pub gap: f64,
    pub normal: DVec3,
    pub point: DVec3,
    pub support: Support,
}
