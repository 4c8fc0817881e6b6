//! What a [`Shape`](crate::Shape) holds, and how a pair of such bodies is searched.
//!
//! Any two bodies can be searched through their [`Boundary`] by the [`Traversal`](crate::traversal::Traversal). A body
//! that knows a faster way for some partner offers its own [`Engine`].

use crate::boundary::{Boundary, Site};
use crate::{ContactKind, Curvature, State, Work};
use feeler_geom::{Aabb, DVec3, Obb, Pose};
use feeler_verify::Sketch;
use std::any::Any;

/// One solid, mesh, cable or convex shape, in its own frame.
pub trait Body: Any + Send + Sync {
    /// A box that holds it with its tolerance and skin. It must be cheap.
    fn obb(&self) -> Obb;
    /// The smallest box that holds it in that pose.
    fn bounding_box(&self, pose: Pose) -> Aabb;
    /// Its vertices, edges and faces under their hierarchy.
    fn boundary(&self) -> &dyn Boundary;
    /// An engine for this body as A and `other` as B. If there is none, `other` is not asked.
    fn engine(&self, _other: &dyn Body) -> Option<Box<dyn Engine>> {
        None
    }
    /// The convex shape that it is, if the convex kernel can answer for it.
    fn convex(&self) -> Option<&feeler_convex::Convex> {
        None
    }
    /// Whether it only stands for the other body of its pair, which then meets itself and cannot be moved away.
    fn is_stand_in(&self) -> bool {
        false
    }
    /// Its bare geometry, for the verifier. It must rest on nothing that was prepared for the fast path.
    fn sketch(&self) -> Option<Sketch> {
        None
    }
    /// The signed distance of a point, if the body has a faster way to it than through its boundary.
    fn signed_distance(&self, _point: DVec3) -> Option<f64> {
        None
    }
    /// About how many bytes it holds.
    fn memory(&self) -> usize;
}

/// Searches one pair of bodies frame after frame, and holds all that is remembered between frames.
pub trait Engine: Send + Sync {
    /// Writes into `found`, which is clear. The pose may have jumped, and the request may have changed.
    fn run(&mut self, a: &dyn Body, b: &dyn Body, b_in_a: Pose, request: &Request, found: &mut Findings);
    /// Moves the `known` minima to the new pose by local search alone, without allocating. `known` may come from another
    /// engine for the same bodies. The request has no range, and `found.nearest` is not read.
    fn follow(
        &mut self,
        a: &dyn Body,
        b: &dyn Body,
        b_in_a: Pose,
        request: &Request,
        known: &[Known],
        found: &mut Findings,
    );
    /// Makes room, so that `follow` need not.
    fn reserve(&mut self) {}
    /// One of the bodies has been deformed, or replaced by any other. Drops what no longer holds, and says whether the
    /// engine can carry on; if not, a new one is made.
    fn reshaped(&mut self, a: &dyn Body, b: &dyn Body) -> bool;
}

/// The ways of saving work, each of which can be switched off. None may change an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culling {
    /// Curvature masks.
    pub masks: bool,
    /// Cones of revolution and bands, against each other and against the line between the nodes.
    pub cones: bool,
    /// The same with polyhedral cones, at the leaves.
    pub pyramids: bool,
    /// Revolved bounds, and the distance fields of canonical faces.
    pub rings: bool,
    /// The search between two mated threads.
    pub screws: bool,
    /// The front, its slack, and the warm starts.
    pub coherence: bool,
    /// The widest instructions that the processor has.
    pub simd: bool,
}

impl Culling {
    /// The default.
    pub const ALL: Self =
        Self { masks: true, cones: true, pyramids: true, rings: true, screws: true, coherence: true, simd: true };
}

/// What is wanted of a pair. Lengths are between the bare bodies: margins are the tracker's business.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    /// The minima are wanted up to this gap, if at all.
    pub cutoff: Option<f64>,
    /// The minima are wanted down to minus this gap, and always to minus the tolerance.
    pub depth: f64,
    /// In radians.
    pub angle: f64,
    /// How many points stand for a closed line of minima. The tracker thins each region to this many.
    pub samples: u32,
    /// The nearest pair and the state are wanted, if at all, unless the bodies are separated by more than this, which
    /// may be infinite.
    pub range: Option<f64>,
    /// Only whether the bodies are within the range is wanted. An engine may then stop at the first pair that is, and
    /// give that as the nearest.
    pub yes_or_no: bool,
    /// How much the distance may be overstated.
    pub accuracy: f64,
    /// The steps of [`Work`] that are left.
    pub budget: u64,
    /// Whether rayon's threads may be used.
    pub parallel: bool,
    /// Which ways of saving work may be used.
    pub culling: Culling,
}

/// The nearest pair, in A's frame. Pairs of values hold A's first.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// Zero unless separated.
    pub distance: f64,
    /// How the bodies stand to each other.
    pub state: State,
    /// In an overlap, twice a point of both bodies.
    pub points: [DVec3; 2],
    /// Where the points are on their bodies.
    pub sites: [Site; 2],
    /// The shortest move that parts the bodies, if the engine knows it.
    pub depth: Option<f64>,
}

/// A valid contact, in A's frame. It may be given more than once.
#[derive(Clone, Copy, Debug)]
pub struct Minimum {
    /// Along the normal, and negative in penetration.
    pub gap: f64,
    /// Whether it stands alone.
    pub kind: ContactKind,
    /// Of unit length, from A to B.
    pub normal: DVec3,
    /// A's first.
    pub points: [DVec3; 2],
    /// Where the points are on their bodies.
    pub sites: [Site; 2],
    /// How each body curves there.
    pub curvatures: [Curvature; 2],
    /// How far the points may be from where they should. Two minima within the sum of theirs are one.
    pub slop: f64,
    /// Names the line or area of equal gaps that it belongs to, or would but for the request's angle: a flat feature of
    /// each body. Of each region, the tracker keeps a few points that span it.
    pub region: Option<[u64; 2]>,
    /// Tells apart the fixed samples on one pair of sites. Otherwise 0.
    pub sample: u32,
    /// The leaves of the two [`Boundary`]s that hold the points.
    pub leaves: [u32; 2],
}

impl Minimum {
    /// An isolated minimum of which nothing more is known: both bodies count as sharp there. It has no slop, and no leaves.
    pub fn sharp(points: [DVec3; 2], sites: [Site; 2], normal: DVec3, gap: f64) -> Self {
        let sharp =
            Curvature { direction: normal.any_orthonormal_vector(), along: f64::INFINITY, across: f64::INFINITY };
        let (kind, curvatures) = (ContactKind::Isolated, [sharp; 2]);
        Self { gap, kind, normal, points, sites, curvatures, slop: 0.0, region: None, sample: 0, leaves: [0; 2] }
    }
}

/// A minimum of an earlier frame.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    /// The leaves that held it.
    pub leaves: [u32; 2],
    /// Where they are expected now, each in its own body's frame.
    pub points: [DVec3; 2],
    /// How far the bodies have moved there since, plus how far the points are expected to have slid.
    pub drift: f64,
}

/// What an engine finds.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// There is one whenever the bodies are within the range; with an infinite range even if the budget ran out.
    pub nearest: Option<Nearest>,
    /// In any order.
    pub minima: Vec<Minimum>,
    /// If the budget ran out or a solver gave up, a lower bound of the distance between what was not searched.
    pub unsearched: Option<f64>,
    /// What the search cost.
    pub work: Work,
}

impl Findings {
    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.minima.clear();
        (self.nearest, self.unsearched, self.work) = (None, None, Work::default());
    }
}
