//! One local minimum of the distance.

use crate::feature::Feature;
use feeler_geom::{DVec3, Pose};
use std::fmt;

/// Why a contact is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContactKind {
    /// The gap grows in every direction from it.
    Isolated,
    /// It is one of a few points that span a line or an area of equal gaps.
    Conformal,
    /// It is a minimum only because [`Query::angle`](crate::Query::angle) widens the normal cones.
    Quasi,
}

impl fmt::Display for ContactKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Isolated => "isolated",
            Self::Conformal => "conformal",
            Self::Quasi => "quasi",
        })
    }
}

/// How a shape curves away from the tangent plane of a contact. Convex is positive, and sharp is infinite: across an
/// edge, and both ways at a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curvature {
    /// The unit principal direction of least curvature: an edge's tangent.
    pub direction: DVec3,
    /// The curvature along `direction`.
    pub along: f64,
    /// The curvature at right angles to it.
    pub across: f64,
}

/// A curvature from its parts.
pub fn curvature(direction: DVec3, along: f64, across: f64) -> Curvature {
    Curvature { direction, along, across }
}

/// A local minimum of the distance. Points and directions are in the world frame unless they are called local.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "LMD", alias = "local minimum distance")]
pub struct Contact {
    /// Under a [`Tracker`](crate::Tracker) it lasts as long as the contact does, and is never used again.
    pub id: u64,
    /// `normal · (point_b - point_a)`, less the margins. It is negative in penetration.
    pub gap: f64,
    /// Whether it stands alone.
    pub kind: ContactKind,
    /// The unit normal, out of A and into B.
    pub normal: DVec3,
    /// The point on A.
    pub point_a: DVec3,
    /// The point on B.
    pub point_b: DVec3,
    /// The point on A, in A's frame.
    pub local_a: DVec3,
    /// The point on B, in B's frame.
    pub local_b: DVec3,
    /// What `point_a` lies on.
    pub feature_a: Feature,
    /// What `point_b` lies on.
    pub feature_b: Feature,
    /// How A curves there.
    pub curvature_a: Curvature,
    /// How B curves there.
    pub curvature_b: Curvature,
    pub(crate) origin: Origin,
}

/// The [line or area of minima](crate::body::Minimum::region) that a contact was chosen from, if any.
pub fn region(contact: &Contact) -> Option<[u64; 2]> {
    contact.origin.region
}

/// Where a contact came from, so that it can be found again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Origin {
    /// The lineages of the two shapes.
    pub shapes: [u64; 2],
    /// Where they stood.
    pub poses: [Pose; 2],
    pub leaves: [u32; 2],
    pub sample: u32,
    /// See [`Minimum::region`](crate::body::Minimum::region).
    pub region: Option<[u64; 2]>,
}
