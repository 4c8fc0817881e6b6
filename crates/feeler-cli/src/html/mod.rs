//! The report that `--html` writes: one file with the viewer, the triangles and the answers.
//! `viewer/src/data.js` describes the data.

mod clearance;
mod deviation;
mod frames;
mod geometry;
mod listed;
mod page;
mod removal;

pub use frames::Timeline;
pub use page::Page;
pub use removal::Group;
