//! The distance between two [`Shape`]s, their state, and every local minimum of the distance.
//!
//! Shapes come from the crates for solids, meshes and cables. A [`Query`] asks once; a [`Tracker`] asks frame after
//! frame, much faster, and gives each contact an id that lasts.
//!
//! ```
//! use feeler_contact::{DVec3, Pose, Query, Shape, State, Tracker};
//!
//! let tip = Shape::point(DVec3::ZERO)?;
//! let mut tracker = Tracker::new(&tip, &tip, Query::within(0.5));
//! let report = tracker.update(Pose::IDENTITY, Pose::from_translation(DVec3::Z * 0.25)?)?;
//! assert_eq!((report.gap.state, report.gap.distance), (State::Separated, 0.25));
//! assert_eq!(report.contacts[0].normal, DVec3::Z);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
#[allow(missing_docs)]
mod body;
#[allow(missing_docs)]
mod boundary;
mod certificate;
mod contact;
mod feature;
mod inside;
mod kinematics;
mod motion;
mod overlap;
mod projection;
mod query;
mod ray;
mod report;
mod shape;
#[allow(missing_docs)]
mod star;
mod tracker;
#[allow(missing_docs)]
mod traversal;
#[allow(missing_docs)]
mod verdict;
#[allow(missing_docs)]
mod wire;

pub use batch::{BatchError, are_within, distances};
pub use certificate::{Certificate, Objection};
pub use contact::{Contact, ContactKind, Curvature};
pub use feature::{Feature, FeatureKind};
pub use feeler_geom::{Aabb, DQuat, DVec2, DVec3, Pose};
pub use kinematics::{FootVelocities, GapGradient, Twist};
pub use motion::{Impact, Motion, first_contact};
pub use overlap::{Overlap, Penetration, overlap, penetration};
pub use query::{Query, QueryError, contacts, distance};
pub use ray::SurfacePoint;
pub use report::{Gap, Report, State, Work};
pub use shape::{Shape, ShapeError};
pub use tracker::Tracker;
pub use tracker::within::{is_within, touches};

/// Plumbing for the sister crates. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::batch::in_runs;
    pub use crate::body::{Body, Culling, Engine, Findings, Known, Minimum, Nearest, Request};
    pub use crate::boundary::{Boundary, Located, Node, Piece, Scratch, ShellPoints, Site};
    pub use crate::certificate::{plain, proved_box};
    pub use crate::contact::curvature;
    pub use crate::inside::{Depth, depth};
    pub use crate::projection::{GaveUp, Projection, project};
    pub use crate::query::with_culling;
    pub use crate::shape::{bodies, body, body_mut, part_body, part_path, part_shape, shape_of};
    pub use crate::star::{Fan, Ray, Star};
    pub use crate::tracker::shared::{
        PairMemory, Past, SharedTracker, Source, angle, contact_span, is_parallel, revision,
    };
    pub use crate::traversal::Traversal;
    pub use crate::verdict::{Judgement, Leeway, judge};
    pub use crate::wire::Wire;
    pub use feeler_bvh::internal::{Bounds, Children, Leaf, Mask, Tree};
    pub use feeler_lmd::pieces::{Cell, FLAT_SLOPE, Face, Geometry, Patch, Span, SpanCurve, cut_curve, cut_surface};
    pub use feeler_verify as verifier;
}
