//! The point of a boundary that is nearest to a given one.

use crate::boundary::{Boundary, Located, Piece, Scratch};
use crate::{QueryError, Work};
use feeler_bvh::internal::{Bounds, Children, Mask};
use feeler_geom::{DVec3, Frame, Obb};
use feeler_lmd::pieces::{Critical, FLAT_SLOPE, Geometry, Meeting, Sink, Task, solve};
use smallvec::SmallVec;

/// The angle by which a foot's line may miss the normals of its node: the solvers forgive slight kinks and level slopes.
const NORMAL_ROUNDING: f64 = 1e-5;

/// A solver ran out of steps, so there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GaveUp;

impl From<GaveUp> for QueryError {
    fn from(_: GaveUp) -> Self {
        Self::Incomplete { lower_bound: 0.0, upper_bound: f64::INFINITY }
    }
}

/// A nearest point.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// The distance from the boundary, without sign or rounding.
    pub distance: f64,
    /// The nearest point.
    pub point: DVec3,
    /// The leaf that holds it.
    pub leaf: u32,
    /// Where it is on that leaf.
    pub located: Located,
}

/// So many ties are kept, without allocating. A vertex with three edges and three faces has fewer.
const MAX_TIES: usize = 8;
/// A foot ties with the nearest if it is farther by less than this share of the distance and this share of the size,
/// plus the tolerance. The second is the most that a file's faces are taken to be off by.
const TIE_OF_DISTANCE: f64 = 0.05;
const TIE_OF_SIZE: f64 = 1e-4;

/// Feet at one point whose parameters differ by more are on a seam, a pole or a fold, where normals may differ too.
const SAME_PARAMETERS: f64 = 1e-6;

/// The feet that are about as near as the nearest, as where faces coincide.
#[derive(Debug, Default)]
pub(crate) struct Ties {
    /// The nearest is among them.
    feet: SmallVec<[Projection; MAX_TIES]>,
    /// The least distance of a foot for which there was no room.
    dropped: Option<f64>,
}

impl Ties {
    /// There is no answer if they were too many to keep.
    pub fn all(&self) -> Option<&[Projection]> {
        self.dropped.is_none().then_some(&self.feet)
    }

    fn add(&mut self, foot: Projection, limit: f64) {
        self.feet.retain(|kept| kept.distance <= limit);
        self.dropped = self.dropped.filter(|&distance| distance <= limit);

        // Neighbouring pieces of one feature find the same foot.
        let place = |foot: &Projection| (foot.located.site.kind, foot.located.site.id, foot.located.member);
        let same = |kept: &Projection| {
            place(kept) == place(&foot)
                && kept.point.distance(foot.point) <= foot.located.tolerance
                && kept.located.site.parameters.abs_diff_eq(foot.located.site.parameters, SAME_PARAMETERS)
        };
        if self.feet.iter().any(same) {
            return;
        }
        if self.feet.len() < MAX_TIES {
            self.feet.push(foot);
        } else {
            self.dropped = Some(self.dropped.map_or(foot.distance, |least| least.min(foot.distance)));
        }
    }
}

struct Projector<'a> {
    boundary: &'a dyn Boundary,
    point: DVec3,
    /// Nothing farther than this is of interest.
    limit: f64,
    /// The most that a tie may be farther by, apart from the tolerance, and that tolerance.
    tie_width: f64,
    tie_tolerance: f64,
    leaf: u32,
    best: Option<Projection>,
    ties: Option<&'a mut Ties>,
    /// A lower bound of the distance of the leaves on which the solver gave up.
    unsearched: f64,
    work: &'a mut Work,
}

/// The nearest point of the boundary, if it is within `limit`.
pub fn project(
    boundary: &dyn Boundary,
    point: DVec3,
    limit: f64,
    work: &mut Work,
) -> Result<Option<Projection>, GaveUp> {
    project_with_ties(boundary, point, limit, None, work)
}

/// The same, and fills the empty `ties`.
pub(crate) fn project_with_ties(
    boundary: &dyn Boundary,
    point: DVec3,
    limit: f64,
    ties: Option<&mut Ties>,
    work: &mut Work,
) -> Result<Option<Projection>, GaveUp> {
    // A shell's point is at least as far as the nearest, and prunes from the start.
    let root = *boundary.node(boundary.root(), &mut Scratch::default()).bounds;
    let shells = if boundary.is_scattered() { &[] } else { boundary.shells() };
    let of_shells = shells.iter().take(4).flatten().map(|(known, _)| known.distance(point));
    let known = of_shells.fold(f64::MAX, f64::min) * (1.0 + 1e-9) + 4.0 * root.tolerance;

    let tie_width = if ties.is_some() { TIE_OF_SIZE * 2.0 * root.radius() } else { 0.0 };
    let tie_tolerance = (2.0 * root.tolerance).min(tie_width);
    let (best, unsearched) = (None, f64::INFINITY);
    let mut projector =
        Projector { boundary, point, limit, tie_width, tie_tolerance, leaf: 0, best, ties, unsearched, work };
    projector.limit = projector.with_ties(limit.min(known));
    projector.visit(boundary.root());

    // To find nothing as near as a known point is a failure too.
    if projector.unsearched <= projector.limit.min(f64::MAX) || (projector.best.is_none() && known <= limit) {
        return Err(GaveUp);
    }
    Ok(projector.best.filter(|best| best.distance <= limit))
}

impl Projector<'_> {
    /// How far a foot may be, to tie with one at `distance`.
    fn with_ties(&self, distance: f64) -> f64 {
        distance + (TIE_OF_DISTANCE * distance).min(self.tie_width) + self.tie_tolerance
    }

    /// It is NaN for a node that can hold no foot.
    fn lower_bound(&mut self, bounds: &Bounds) -> f64 {
        self.work.tests += 1;
        let far = bounds.obb.distance_to_point(self.point);
        if far > self.limit || bounds.facing == DVec3::ZERO {
            return far;
        }

        // Within a face, a foot needs a normal that leads to the point, forwards or backwards. From far away that parts
        // many more pieces than their boxes do. The box is symmetric, so the mirrored point stands for the reversed normals.
        let aside =
            |origin| bounds.out_of_sight(&Obb { frame: Frame { origin, ..Frame::IDENTITY }, half: DVec3::ZERO });
        let allowance = bounds.tolerance + NORMAL_ROUNDING * (far + bounds.radius());
        let unseen = aside(self.point) > allowance && aside(2.0 * bounds.obb.frame.origin - self.point) > allowance;
        if unseen { f64::NAN } else { far }
    }

    fn visit(&mut self, node: u32) {
        let mut scratch = Scratch::default();
        let children = self.boundary.children(node);
        if children.is_empty() {
            let found = self.boundary.node(node, &mut scratch);
            // The back of a sheet is where its front is.
            let back = |piece: &&Piece| piece.geometry.dimension() == 2 && !found.bounds.mask.has(Mask::FACE);
            if let Some(piece) = found.piece.filter(|piece| !back(piece)) {
                self.leaf = node;
                self.solve(&piece.geometry, found.bounds);
            }
            return;
        }

        // The nearest child goes first, since what it finds prunes the others.
        let mut order = [(0.0, 0); Children::MAX];
        for (slot, &child) in order.iter_mut().zip(children.iter()) {
            *slot = (self.lower_bound(self.boundary.node(child, &mut scratch).bounds), child);
        }
        let order = &mut order[..children.len()];
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(far, child) in order.iter() {
            if far <= self.limit {
                self.visit(child);
            }
        }
    }

    fn solve(&mut self, geometry: &Geometry, bounds: &Bounds) {
        let task = Task {
            minima: true,
            crossings: false,
            gaps: [-self.limit, self.limit],
            tolerance: bounds.tolerance,
            flat_slope: FLAT_SLOPE,
            quasi_slope: 0.0,
            samples: 4,
            reach: 1.0,
        };
        let outcome = solve(geometry, &Geometry::Point(self.point), &[Frame::IDENTITY; 2], &task, self);
        self.work.solves += 1;
        self.work.evaluations += u64::from(outcome.evaluations);
        if !outcome.complete {
            self.unsearched = self.unsearched.min(bounds.obb.distance_to_point(self.point));
        }
    }
}

impl Sink for Projector<'_> {
    fn critical(&mut self, found: &Critical) {
        let (point, distance) = (found.points[0], found.points[0].distance(self.point));
        if distance > self.limit {
            return;
        }
        let Some(located) = self.boundary.locate(self.leaf, point, found.parameters[0]) else { return };
        let foot = Projection { distance, point, leaf: self.leaf, located };
        if self.best.is_none_or(|best| distance <= best.distance) {
            (self.best, self.limit) = (Some(foot), self.limit.min(self.with_ties(distance)));
        }
        if let Some(ties) = &mut self.ties {
            ties.add(foot, self.limit);
        }
    }

    fn meeting(&mut self, _: &Meeting) {}
}
