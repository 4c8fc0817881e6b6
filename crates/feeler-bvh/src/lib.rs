#![doc = include_str!("../README.md")]

mod bounds;
mod box_tree;
mod descent;
mod front;
mod mask;
mod near_pairs;
mod thresholds;
mod tree;

pub use bounds::{Bounds, InstructionSet, box_gap, box_gap_at};
pub use box_tree::{BoxTree, Branch};
pub use descent::{BestFirst, Hierarchy, PairStep, Side, Step, Visitor, descend, descend_pair};
pub use feeler_geom::{Aabb, DQuat, DVec3, Frame, NormalCone, Obb, Pose};
pub use front::{Front, FrontVisitor, Separation, Share, Slack};
pub use mask::Mask;
pub use near_pairs::NearPairs;
pub use tree::{Children, Leaf, Tree};
