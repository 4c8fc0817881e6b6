//! The normal-cone hierarchy under Feeler's queries: it bounds where pieces are and which way they face, and a front
//! through two such hierarchies follows their motion from frame to frame.
//!
//! Its stable face is [`BoxTree`], the same hierarchy over plain boxes.
//!
//! ```
//! use feeler_bvh::{Aabb, BoxTree, DVec3, Pose};
//!
//! let cube = |x| Aabb::from_points([DVec3::new(x, 0.0, 0.0), DVec3::new(x + 1.0, 1.0, 1.0)]);
//! let (row, single) = (BoxTree::new([0.0, 2.0, 4.0].map(cube)), BoxTree::new([cube(0.0)]));
//! let mut near = Vec::new();
//! row.pairs_within(&single, Pose::from_translation(DVec3::X * 5.25)?, 0.5, |a, b| near.push((a, b)));
//! assert_eq!(near, [(2, 0)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[allow(missing_docs)]
mod bounds;
mod box_tree;
#[allow(missing_docs)]
mod front;
#[allow(missing_docs)]
mod mask;
#[allow(missing_docs)]
mod tree;

pub use box_tree::BoxTree;
pub use feeler_geom::{Aabb, DQuat, DVec3, Pose};

/// Plumbing for the sister crates. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::bounds::{Bounds, box_gap, box_gap_at};
    pub use crate::front::{Front, Search, Share, Side, Slack, Verdict};
    pub use crate::mask::Mask;
    pub use crate::tree::{Children, Leaf, Tree};
    pub use fearless_simd::Level;
}
