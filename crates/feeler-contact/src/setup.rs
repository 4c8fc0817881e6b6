//! Two bodies as they stand in one frame, and what is wanted of them. Every stage of the search reads this.

use crate::body::{Body, Request};
use crate::boundary::{Boundary, Scratch};
use crate::clearance::Clearance;
use crate::threaded::Threaded;
use crate::tolerances::{Tolerances, round_off};
use feeler_bvh::{Bounds, InstructionSet};
use feeler_geom::{DVec3, Frame, Pose};

/// What is fixed during the search of one pair of bodies in one pose. Points are in A's frame.
///
/// A body with a [skin radius](Boundary::skin_radius) is searched by its core, so lengths here are between the cores.
pub struct Setup<'a> {
    pub(crate) bodies: [&'a dyn Boundary; 2],
    pub(crate) roots: [Bounds; 2],
    /// Where B stands in A, and the inverse.
    pub(crate) frames: [Frame; 2],
    /// What is wanted.
    pub request: &'a Request,
    /// What is forgiven.
    pub tolerances: Tolerances,
    /// The sum of the skin radii.
    pub(crate) skin: f64,
    /// The range of gaps in which contacts are wanted. The upper end is negative if none are.
    pub(crate) gaps: [f64; 2],
    /// Whether both bodies are the same one.
    pub(crate) is_itself: bool,
    pub(crate) instructions: InstructionSet,
    /// The pairs of threads that are searched apart from the front.
    pub(crate) mated: &'a [[&'a Threaded; 2]],
    /// How far the last frame moved the bodies against each other. It is infinite if there was none.
    pub(crate) pace: f64,
    /// What is left of their distance then.
    pub(crate) clearance: Clearance,
}

fn wanted_gaps(request: &Request, skin: f64) -> [f64; 2] {
    [(skin - request.depth).min(0.0), request.cutoff.map_or(-1.0, |cutoff| cutoff + skin)]
}

impl<'a> Setup<'a> {
    /// For two bodies, of which the second stands at `b_in_a`.
    pub fn new(a: &'a dyn Body, b: &'a dyn Body, b_in_a: Pose, request: &'a Request) -> Self {
        let bodies = [a.boundary(), b.boundary()];
        let roots = bodies.map(|body| *body.node(body.root(), &mut Scratch::default()).bounds);
        let (frame, radii) = (Frame::from(b_in_a), bodies.map(Boundary::skin_radius));
        let skin = radii[0] + radii[1];

        // The scale is that of the smaller body, unless that is a point.
        let sizes = [0, 1].map(|k| 2.0 * (roots[k].radius() + radii[k]));
        let size = if sizes[0].min(sizes[1]) > 0.0 {
            sizes[0].min(sizes[1])
        } else {
            sizes[0].max(sizes[1]).max(f64::MIN_POSITIVE)
        };
        let extent = roots.iter().map(|root| root.obb.frame.origin.length() + root.radius()).sum::<f64>();

        Self {
            bodies,
            roots,
            frames: [frame, frame.inverse()],
            request,
            tolerances: Tolerances::new(round_off(extent + frame.origin.length()), size, request.angle),
            skin,
            gaps: wanted_gaps(request, skin),
            is_itself: false,
            mated: &[],
            pace: f64::INFINITY,
            clearance: Clearance::NONE,
            instructions: if request.culling.simd { InstructionSet::best() } else { InstructionSet::baseline() },
        }
    }

    /// For a body against itself. Its nearest points are always neighbours, so only a local minimum counts as the nearest
    /// pair. It cannot be lifted off itself, so the request's depth should reach down to its core.
    pub fn against_itself(body: &'a dyn Body, request: &'a Request) -> Self {
        Self { is_itself: true, ..Self::new(body, body, Pose::IDENTITY, request) }
    }

    /// The same bodies and pose under another request, which has the same angle.
    pub(crate) fn asking(&self, request: &'a Request) -> Self {
        Self { request, gaps: wanted_gaps(request, self.skin), ..*self }
    }

    /// A point in A's frame as one of the bodies sees it.
    #[inline]
    pub(crate) fn seen_by(&self, body: usize, point: DVec3) -> DVec3 {
        if body == 0 { point } else { self.frames[1].point(point) }
    }

    /// A point of one of the bodies in A's frame.
    #[inline]
    pub(crate) fn placed(&self, body: usize, point: DVec3) -> DVec3 {
        if body == 0 { point } else { self.frames[0].point(point) }
    }

    /// The outward normal of each body in its own frame, given the normal from A to B.
    #[inline]
    pub(crate) fn outward_normals(&self, normal: DVec3) -> [DVec3; 2] {
        [normal, -self.frames[1].vector(normal)]
    }
}
