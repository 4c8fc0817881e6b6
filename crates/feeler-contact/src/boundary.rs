//! The view of a body that the main path searches.

use crate::FeatureKind;
use crate::star::Star;
use crate::threaded::Threaded;
use feeler_bvh::{Bounds, Children, Hierarchy};
use feeler_geom::{DVec2, DVec3, PolyhedralCone, RevolvedBound};
use feeler_lmd::pieces::Geometry;
use feeler_lmd::screw::Screw;
use smallvec::SmallVec;

/// A leaf.
///
/// Every edge has one, also if it is concave, and its mask then is only `WIRE`; so has every vertex, with `NONE` if it
/// can hold no contact. A sheet's face has one for each side, and only one of them has `FACE`, with `BULGE` or `ROLLED`. A face that
/// goes all round a cylinder, cone, sphere or torus needs cuts: curves in it with only `WIRE`, which every loop round it
/// crosses.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its shape, untrimmed.
    pub geometry: Geometry,
    /// Holds the outward normals.
    pub polyhedral_cone: Option<PolyhedralCone>,
    /// Holds the piece.
    pub revolved_bound: Option<RevolvedBound>,
    /// Whether it belongs to a two-sided sheet, and not to the skin of a volume.
    pub sheet: bool,
}

/// Room for a node that is made on the fly.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// For the node's bounds.
    pub bounds: Option<Bounds>,
    /// For a leaf's piece.
    pub piece: Option<Piece>,
}

/// A node of the hierarchy of a [`Boundary`].
#[derive(Clone, Copy, Debug)]
pub struct BoundaryNode<'a> {
    /// Where its pieces are, and which way they face.
    pub bounds: &'a Bounds,
    /// A leaf has one.
    pub piece: Option<&'a Piece>,
}

impl BoundaryNode<'_> {
    /// The radius of an inner node, for [`Side::larger`](feeler_bvh::Side::larger). A leaf has none.
    #[inline]
    pub fn size(&self) -> Option<f64> {
        self.piece.is_none().then(|| self.bounds.radius())
    }
}

/// A place on a body, as a [`Feature`](crate::Feature) reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    /// Whether it is on a vertex, an edge or a face.
    pub kind: FeatureKind,
    /// Which one.
    pub id: u64,
    /// Where on that.
    pub parameters: DVec2,
}

/// A point of a piece that is within its trims.
#[derive(Clone, Copy, Debug)]
pub struct Located {
    /// Where it is.
    pub site: Site,
    /// How well the boundary is known there.
    pub tolerance: f64,
    /// Whether it is on a face's border, within tolerance.
    pub border: bool,
    /// Anything that the body wants back in [`Boundary::star`].
    pub member: u32,
}

/// A few points of one connected part of a boundary, far from each other.
pub type ShellPoints = SmallVec<[(DVec3, Site); 8]>;

/// A body as any other can search it: a hierarchy whose leaves are pieces of its vertices, edges and faces.
///
/// Everything is in the body's own frame. Nodes and pieces may be stored, or made on the fly in a [`Scratch`].
pub trait Boundary: Sync {
    /// The top of the hierarchy.
    fn root(&self) -> u32;
    /// The bounds of a node, and the piece of a leaf.
    fn node<'a>(&'a self, node: u32, scratch: &'a mut Scratch) -> BoundaryNode<'a>;
    /// The nodes right below one. A leaf has none.
    fn children(&self, node: u32) -> Children;
    /// Checks a point of the leaf's geometry against its trims, forgiving the tolerance. A patch's parameters may lie
    /// anywhere on its surface.
    fn locate(&self, leaf: u32, point: DVec3, parameters: DVec2) -> Option<Located>;
    /// Fills the clear `star` with what leaves the located point. `towards` is the outward normal that will be tried,
    /// or zero; an apex needs it to pick the one ruling that matters.
    fn star(&self, leaf: u32, point: DVec3, located: &Located, towards: DVec3, star: &mut Star);
    /// How deep a point may lie behind the boundary at `located` without overlapping it. A face is only known as well as
    /// it meets its neighbours, so this may be more than the tolerance of the place itself.
    fn overlap_tolerance(&self, _leaf: u32, located: &Located) -> f64 {
        located.tolerance
    }
    /// A revolved bound that holds an inner node. Those of leaves are in their pieces.
    fn revolved_bound(&self, _node: u32) -> Option<&RevolvedBound> {
        None
    }
    /// One entry for each connected part; there is at least one, and none is empty.
    fn shells(&self) -> &[ShellPoints];
    /// Whether it is all single points. They are then too many to go through, so [`Self::shells`] is best not asked.
    fn is_scattered(&self) -> bool {
        false
    }
    /// The same point as one of the leaf's own face or edge, if [`Self::locate`] took it for one of its border. Where
    /// bodies touch there, as in the corner of a hole that a peg fits exactly, a contact is judged by that alone.
    fn unsnapped(&self, _leaf: u32, _located: &Located) -> Option<Located> {
        None
    }
    /// Whether [`Self::facing_leaves`] is the faster way to the contacts of a point within this reach.
    fn lists_facing_leaves(&self, _reach: f64) -> bool {
        false
    }
    /// Visits every leaf within `reach` that may have a normal through the point, give or take the angle and the
    /// tolerance. Returns how many tests that took.
    fn facing_leaves(
        &self,
        _point: DVec3,
        _reach: f64,
        _angle: f64,
        _tolerance: f64,
        _visit: &mut dyn FnMut(u32),
    ) -> u64 {
        0
    }
    /// The screw motions along which parts of it slide in themselves.
    fn screws(&self) -> &[Screw] {
        &[]
    }
    /// The part that follows one of [`Self::screws`], or that screw reversed.
    fn thread(&self, _screw: usize, _reversed: bool) -> Option<&Threaded> {
        None
    }
    /// Whether any shell bounds material.
    fn has_inside(&self) -> bool;
    /// The body is all that lies within this distance of the boundary or inside it: a cable's radius.
    fn skin_radius(&self) -> f64 {
        0.0
    }
    /// Whether `point` is inside, given its nearest point on the boundary. Without an answer, that is read from the
    /// stars there, or from the crossings of rays.
    fn contains(&self, _point: DVec3, _nearest: &crate::projection::Projection) -> Option<bool> {
        None
    }
}

impl Hierarchy for dyn Boundary + '_ {
    type Node = u32;

    #[inline]
    fn children(&self, node: u32) -> impl IntoIterator<Item = u32> {
        Boundary::children(self, node)
    }
}
