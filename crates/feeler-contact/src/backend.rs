//! For crates that bring a new kind of body, or a faster search for a pair of bodies. Asking queries needs none of this.
//!
//! | to | use |
//! |---|---|
//! | make a [`Shape`](crate::Shape) of your own type | [`Body`] and [`Boundary`], then [`shape_of`]; [`Wire`] is the simplest case |
//! | get your type back from a shape, or deform it | [`body`], [`body_mut`], [`bodies`] |
//! | search a pair your own way | [`Engine`], with a [`Setup`] and a [`Collector`]; or [`judge`] alone, and fill [`Findings`] yourself |
//! | keep the past of many pairs outside one tracker | [`resume`], [`PairMemory`] |
//! | check that a way of saving work changes no answer | [`with_culling`] |
//!
//! Engines only supply verified minima. The tracker drops duplicates, spans regions, reduces and numbers the contacts of
//! all of them alike.
//!
//! This module follows the solvers closely, so it may change in any minor release. Pin the version if you use it.

pub use crate::batch::in_runs;
pub use crate::body::{Body, Culling, Engine, Findings, Known, Minimum, Nearest, Request};
pub use crate::boundary::{Boundary, BoundaryNode, Located, Piece, Scratch, ShellPoints, Site};
pub use crate::certificate::{plain, proved_box};
pub use crate::contact::{curvature, region};
pub use crate::manifold::collector::{Closest, Collector};
pub use crate::manifold::judge::{Judgement, judge};
pub use crate::manifold::verify::Pieces;
pub use crate::overlap::halfspaces::{HalfSpace, shortest};
pub use crate::projection::Projection;
pub use crate::query::{angle, contact_span, culling, is_parallel, with_culling};
pub use crate::setup::Setup;
pub use crate::shape::{bodies, body, body_mut, part_body, part_path, part_shape, revision, shape_of};
pub use crate::star::{Fan, Ray, Star};
pub use crate::threaded::{ThreadRole, Threaded};
pub use crate::tolerances::Tolerances;
pub use crate::tracker::resume::{GivenSearch, PairMemory, Past, latest, resume};
pub use crate::traversal::Traversal;
pub use crate::wire::Wire;
#[doc(no_inline)]
pub use feeler_bvh::{Bounds, Children, Leaf, Mask, Tree};
#[doc(no_inline)]
pub use feeler_lmd::pieces::{Cell, FLAT_SLOPE, Face, Geometry, Patch, Span, SpanCurve, cut_curve, cut_surface};
pub use feeler_verify as verifier;
