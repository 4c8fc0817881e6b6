//! The part of its surface that a face covers, rebuilt from the edges in space.
//!
//! The face is a polygon of parameters, corrected by the thin lens between each of its segments and the true edge. A grid
//! answers for the polygon. Only a point within a segment's band asks the edge itself whether it is in that lens.
//!
//! Each file uses only those before it in this list:
//!
//! | file | job |
//! |---|---|
//! | `chart`, `project` | a surface with its periods and poles, and the parameters of a point on it |
//! | `trace`, `segment` | an edge as a polyline of parameters, with a band that holds the true curve |
//! | `region`, `outline` | closed polylines, and which side of them is the face |
//! | `grid`, `face` | cells over that, and the [`Trim`] that keeps them |
//! | `classify`, `along`, `interior` | what a trim answers |
//! | `build` | from an outline to a trim |

mod along;
mod build;
mod chart;
mod classify;
mod face;
mod grid;
mod interior;
mod outline;
mod project;
mod region;
mod segment;
mod trace;

pub use face::{Cover, Place, Trim};

pub(crate) use chart::{Chart, Slack, on_axis};
pub(crate) use outline::{Outline, Parts, Step};
pub(crate) use project::Finder;
pub(crate) use region::Flaw;
