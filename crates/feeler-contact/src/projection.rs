//! The point of a boundary that is nearest to a given one.

use crate::boundary::{Boundary, Located, Piece, Scratch};
use crate::thresholds::points::{
    MAX_TIES, NORMAL_ERROR, SAME_PARAMETERS, SHELL_TOLERANCES, SHELLS_TRIED, TIE_OF_DISTANCE, TIE_OF_SIZE,
};
use crate::thresholds::round_off::DISTANCE_ERROR;
use crate::tolerances::crossing_task;
use crate::{QueryError, Work};
use feeler_bvh::{Mask, Step, Visitor, descend};
use feeler_geom::{DVec3, Frame, Obb};
use feeler_lmd::pieces::{Geometry, Solutions, Task, solve};
use smallvec::SmallVec;

/// A solver ran out of steps, so there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GaveUp;

impl From<GaveUp> for QueryError {
    fn from(_: GaveUp) -> Self {
        Self::Incomplete { lower_bound: 0.0, upper_bound: f64::INFINITY }
    }
}

/// A nearest point.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// The distance from the boundary, without sign or skin.
    pub distance: f64,
    /// The nearest point.
    pub point: DVec3,
    /// The leaf that holds it.
    pub leaf: u32,
    /// Where it is on that leaf.
    pub located: Located,
}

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
    solutions: &'a mut Solutions,
    best: Option<Projection>,
    ties: Option<&'a mut Ties>,
    /// A lower bound of the distance of the leaves on which the solver gave up.
    unsearched: f64,
    work: &'a mut Work,
}

/// The nearest point of the boundary, if it is within `limit`.
pub(crate) fn project(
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
    let of_shells = shells.iter().take(SHELLS_TRIED).flatten().map(|(known, _)| known.distance(point));
    let known = of_shells.fold(f64::MAX, f64::min) * (1.0 + DISTANCE_ERROR) + SHELL_TOLERANCES * root.tolerance;

    let tie_width = if ties.is_some() { TIE_OF_SIZE * 2.0 * root.radius() } else { 0.0 };
    let tie_tolerance = (2.0 * root.tolerance).min(tie_width);
    let (best, unsearched) = (None, f64::INFINITY);
    let solutions = &mut Solutions::default();
    let mut projector =
        Projector { boundary, point, limit, tie_width, tie_tolerance, solutions, best, ties, unsearched, work };
    projector.limit = projector.with_ties(limit.min(known));
    descend(boundary, boundary.root(), &mut projector);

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

    /// Keeps the feet of the point on a leaf.
    fn solve(&mut self, leaf: u32) {
        let mut scratch = Scratch::default();
        let node = self.boundary.node(leaf, &mut scratch);
        // The back of a sheet is where its front is.
        let back = |piece: &&Piece| piece.geometry.dimension() == 2 && !node.bounds.mask.has(Mask::FACE);
        let Some(piece) = node.piece.filter(|piece| !back(piece)) else { return };

        let gaps = [-self.limit, self.limit];
        let task = Task { minima: true, crossings: false, gaps, ..crossing_task(node.bounds.tolerance) };
        let outcome =
            solve(&piece.geometry, &Geometry::Point(self.point), &[Frame::IDENTITY; 2], &task, self.solutions);
        self.work.count_solve(&outcome);
        if !outcome.complete {
            self.unsearched = self.unsearched.min(node.bounds.obb.distance_to_point(self.point));
        }

        for found in &self.solutions.criticals {
            let (point, distance) = (found.points[0], found.points[0].distance(self.point));
            if distance > self.limit {
                continue;
            }
            let Some(located) = self.boundary.locate(leaf, point, found.parameters[0]) else { continue };
            let foot = Projection { distance, point, leaf, located };
            if self.best.is_none_or(|best| distance <= best.distance) {
                (self.best, self.limit) = (Some(foot), self.limit.min(self.with_ties(distance)));
            }
            if let Some(ties) = &mut self.ties {
                ties.add(foot, self.limit);
            }
        }
    }
}

impl Visitor<u32, Step> for Projector<'_> {
    #[inline]
    fn lower_bound(&mut self, node: u32) -> Option<f64> {
        let mut scratch = Scratch::default();
        let bounds = self.boundary.node(node, &mut scratch).bounds;
        self.work.tests += 1;
        let distance = Some(bounds.obb.distance_to_point(self.point)).filter(|&distance| distance <= self.limit)?;
        if bounds.facing == DVec3::ZERO {
            return Some(distance);
        }

        // Within a face, a foot needs a normal that leads to the point, forwards or backwards. From far away that parts
        // many more pieces than their boxes do. The box is symmetric, so the mirrored point stands for the reversed normals.
        let aside =
            |origin| bounds.out_of_sight(&Obb { frame: Frame { origin, ..Frame::IDENTITY }, half: DVec3::ZERO });
        let allowance = bounds.tolerance + NORMAL_ERROR * (distance + bounds.radius());
        let unseen = aside(self.point) > allowance && aside(2.0 * bounds.obb.frame.origin - self.point) > allowance;
        (!unseen).then_some(distance)
    }

    #[inline]
    fn visit(&mut self, node: u32, lower_bound: f64) -> Step {
        if lower_bound > self.limit {
            return Step::Skip;
        }
        if !self.boundary.children(node).is_empty() {
            return Step::Open;
        }
        self.solve(node);
        Step::Skip
    }
}
