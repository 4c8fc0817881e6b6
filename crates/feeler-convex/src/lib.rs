//! Distance and penetration depth between convex shapes: Signed Volumes, GJK and EPA.
//!
//! Every answer comes with the bounds that prove it. Between polytopes they meet to rounding. Where a shape is curved
//! they meet within 1e-10 of the size of the pair, or 1e-7 for the depth of nearly coaxial shapes. No distance query
//! allocates.
//!
//! ```
//! use feeler_convex::{Convex, DVec3, Pose, State, distance, proximity};
//!
//! let block = Convex::cuboid(DVec3::new(2.0, 2.0, 1.0))?;
//! let pin = Convex::cylinder(1.0, 0.5)?;
//!
//! let above = Pose::from_translation(DVec3::new(0.3, 0.0, 2.25))?;
//! assert!((distance(&block, Pose::IDENTITY, &pin, above).distance - 0.25).abs() < 1e-12);
//!
//! let sunk = Pose::from_translation(DVec3::new(0.3, 0.0, 1.9))?;
//! let found = proximity(&block, Pose::IDENTITY, &pin, sunk);
//! assert_eq!(found.state, State::Overlapping);
//! assert!((found.depth - 0.1).abs() < 1e-9 && found.normal.abs_diff_eq(DVec3::Z, 1e-9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to get | call |
//! |---|---|
//! | the distance and the nearest points | [`distance`], or [`distance_within`] a cut-off |
//! | only whether two shapes are near | [`is_within`] |
//! | the state, and the distance or the depth | [`proximity`], or [`penetration`] for overlaps alone |
//! | the same, faster from frame to frame | [`WarmStart`] |
//! | many answers on all cores | [`distances`], [`proximities`], [`point_distances`] |
//! | the nearest point of a simplex | [`closest_on_simplex`], or [`SignedVolumes`] within a GJK loop of your own |
//! | the exact hull of some points | [`convex_hull`] |

mod answer;
mod batch;
mod body;
mod depth;
mod differences;
mod error;
mod exact;
mod gjk;
mod hull;
mod lanes;
mod newton;
mod pair;
mod query;
mod shape;
mod shell;
mod signed_volumes;
mod simplex;
mod support;
mod thresholds;

pub use answer::{Distance, Proximity, State};
pub use batch::{distances, point_distances, proximities};
pub use error::ConvexError;
pub use feeler_geom::{Aabb, DQuat, DVec3, Pose};
pub use hull::{Polytope, convex_hull};
pub use query::{WarmStart, distance, distance_within, is_within, penetration, proximity};
pub use shape::{Convex, Kind};
pub use signed_volumes::{SimplexPoint, closest_on_simplex};
pub use simplex::SignedVolumes;
pub use support::{SupportMap, Vertices};
