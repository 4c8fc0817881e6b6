//! Where a line passes through a boundary. Ray casts, the winding number and the size of an overlap all read this walk.
//!
//! The line is clipped to the box of each leaf that it meets, and that segment goes to the solver for crossings.

use crate::Work;
use crate::boundary::{Boundary, Located, Scratch};
use crate::projection::GaveUp;
use crate::thresholds::lines::{END_CLEARANCE, END_TOLERANCES};
use crate::tolerances::crossing_task;
use feeler_bvh::{Mask, Step, Visitor, descend};
use feeler_geom::{DVec2, DVec3, Frame, Line};
use feeler_lmd::pieces::{Geometry, Solutions, Task, solve};

/// A place where the line meets a piece, within its trims. Neighbouring pieces may each give the same place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// The line's parameter.
    pub t: f64,
    pub point: DVec3,
    /// The outward unit normal of a face. An edge or a vertex has none.
    pub normal: Option<DVec3>,
    pub leaf: u32,
    pub located: Located,
    pub sheet: bool,
    /// What the solver forgave.
    pub tolerance: f64,
}

/// What a line can hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Targets {
    /// The faces that bound material.
    Material,
    /// Sheets and wires too, which can be met edge on.
    All,
}

/// A stretch of a line, in the frame of the boundary.
pub(crate) struct LineWalk<'a> {
    pub boundary: &'a dyn Boundary,
    pub line: Line,
    /// Of the line's parameter. Its end is not negative.
    pub range: [f64; 2],
    pub targets: Targets,
    pub round_off: f64,
    /// No more than this of a piece's own tolerance is forgiven.
    pub max_tolerance: f64,
}

impl LineWalk<'_> {
    /// Hands on the hits, roughly in their order along the line. `take` gives the parameter up to which the walk goes on.
    #[inline]
    pub fn run(self, work: &mut Work, take: impl FnMut(&Hit) -> f64) -> Result<(), GaveUp> {
        debug_assert!(self.range[1] >= 0.0, "the root counts as lying at 0");
        let (boundary, mut solutions) = (self.boundary, Solutions::default());
        let mut visitor = Walker { walk: self, solutions: &mut solutions, work, take, complete: true };
        descend(boundary, boundary.root(), &mut visitor);
        if visitor.complete { Ok(()) } else { Err(GaveUp) }
    }
}

struct Walker<'a, F> {
    walk: LineWalk<'a>,
    solutions: &'a mut Solutions,
    work: &'a mut Work,
    take: F,
    complete: bool,
}

impl<F: FnMut(&Hit) -> f64> Visitor<u32, Step> for Walker<'_, F> {
    /// Where the line enters the node.
    #[inline]
    fn lower_bound(&mut self, node: u32) -> Option<f64> {
        let (walk, mut scratch) = (&self.walk, Scratch::default());
        let bounds = walk.boundary.node(node, &mut scratch).bounds;
        self.work.tests += 1;
        if walk.targets == Targets::Material && !bounds.mask.has(Mask::FACE) {
            return None;
        }
        bounds.obb.clip(&walk.line, bounds.tolerance + walk.round_off, walk.range).map(|range| range[0])
    }

    #[inline]
    fn visit(&mut self, node: u32, entry: f64) -> Step {
        if entry > self.walk.range[1] {
            return Step::Skip;
        }
        if !self.walk.boundary.children(node).is_empty() {
            return Step::Open;
        }
        self.solve(node);
        if self.complete { Step::Skip } else { Step::Stop }
    }
}

impl<F: FnMut(&Hit) -> f64> Walker<'_, F> {
    fn solve(&mut self, leaf: u32) {
        let LineWalk { boundary, line, range, targets, round_off, max_tolerance } = self.walk;
        let mut scratch = Scratch::default();
        let node = boundary.node(leaf, &mut scratch);
        let Some(piece) = node.piece else { return };

        // The faces of a solid close it, so its edges add nothing. The back of a sheet is where its front is.
        let is_face = piece.geometry.dimension() == 2;
        let wanted = match targets {
            Targets::Material => node.bounds.mask.has(Mask::FACE) && !piece.sheet,
            Targets::All if is_face => node.bounds.mask.has(Mask::FACE),
            Targets::All => piece.sheet || !boundary.has_inside(),
        };
        let pad = END_CLEARANCE * node.bounds.radius() + END_TOLERANCES * (node.bounds.tolerance + round_off);
        let Some([start, end]) = node.bounds.obb.clip(&line, pad, range).filter(|_| wanted) else { return };

        // A face is crossed. An edge or a vertex is hit where its distance has a minimum within tolerance.
        let tolerance = node.bounds.tolerance.min(max_tolerance) + round_off;
        let task = Task { minima: !is_face, crossings: is_face, ..crossing_task(tolerance) };
        let segment = Geometry::Segment(line, [start, end.max(start + tolerance)]);
        let outcome = solve(&piece.geometry, &segment, &[Frame::IDENTITY; 2], &task, self.solutions);
        self.work.count_solve(&outcome);
        self.complete &= outcome.complete;

        let mut offer = |point: DVec3, parameters: DVec2, normal: Option<DVec3>| {
            if let Some(located) = boundary.locate(leaf, point, parameters) {
                let hit = Hit { t: line.parameter(point), point, normal, leaf, located, sheet: piece.sheet, tolerance };
                self.walk.range[1] = self.walk.range[1].min((self.take)(&hit));
            }
        };
        self.solutions.criticals.iter().for_each(|found| offer(found.points[0], found.parameters[0], None));
        self.solutions.meetings.iter().for_each(|found| offer(found.point, found.parameters[0], Some(found.normal)));
    }
}
