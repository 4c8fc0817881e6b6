//! The arguments that put a triangle of A out of B's reach. `docs/simplify.md` gives their proofs.
//!
//! Each finds a set of cells that holds every point that B can ever occupy. Every rounding makes that set larger.

use crate::bits::Bits;
use crate::cover::Interior;
use crate::grid::{Grid, corners};
use crate::passages::is_convex;
use crate::plugs::Cavities;
use crate::space::Space;
use crate::thresholds::{
    CAVITY_BALLS, COVER_SLACK, LARGEST_BALL, LEAST_BALL, LEAST_LENGTH_FOR_PLUGS, LEAST_RATIO, MAX_BALLS, MAX_PASSAGES,
    RELATIVE_ROUNDING, SIZE_ROUNDING, TOLERANCES, WORTH_PLUGGING,
};
use crate::{Passage, Passages, Reason, Signature, Simplifier, sealed};
use feeler_geom::{Aabb, DVec3, Pose};
use feeler_mesh::Mesh;
use rayon::prelude::*;

pub(crate) struct Case<'a> {
    a: Space<'a>,
    b: &'a Mesh,
    reasons: Vec<Option<Reason>>,
}

impl<'a> Case<'a> {
    /// For each triangle of A, why B cannot reach it; and whether the signature could be used.
    pub fn decide(a: &'a Mesh, b: &'a Mesh, options: Simplifier) -> (Vec<Option<Reason>>, bool) {
        let sizes = a.bounding_box(Pose::IDENTITY).size().length() + b.bounding_box(Pose::IDENTITY).size().length();
        let tolerance = options.tolerance + TOLERANCES * (a.tolerance() + b.tolerance()) + SIZE_ROUNDING * sizes;
        let shells = sealed::shells(a);
        let shut = sealed::shut_in(a, &shells, options.margin + 2.0 * tolerance);
        let reasons = shut.into_iter().map(|shut| shut.then_some(Reason::Sealed)).collect();
        let walls: Vec<_> = sealed::large_parts(a, &shells).collect();
        let mut case = Case { a: Space::new(a, &walls, options, tolerance), b, reasons };
        let is_straight = options.straight && is_convex(b);
        // Otherwise everything is within the margin of the outside.
        if options.margin + tolerance < 0.5 * case.a.extent.bounds.size().min_element() {
            let grid = case.a.grid(0.0);
            let core = case.a.core(&grid, &grid.skin(a));
            case.remove(case.beyond(&grid, core.clone().complement().flooded()), Reason::Sealed);

            let interior = Interior::new(b);
            interior.iter().for_each(|interior| case.by_balls(interior, grid.cell));
            case.by_plugs(interior.map_or(0.0, |interior| interior.depth()));
            if is_straight {
                case.by_signature(&grid, &core);
            }
        }
        (case.reasons, is_straight)
    }

    fn left(&self) -> impl Iterator<Item = usize> {
        (0..self.reasons.len()).filter(|&triangle| self.reasons[triangle].is_none())
    }

    /// The triangles, of those that are left, that keep the margin from some cells.
    fn beyond(&self, grid: &Grid, reached: Bits) -> Vec<usize> {
        let margin = self.a.options.margin / grid.cell;
        let reached = if margin > 0.0 { reached.partly_within(margin * (1.0 + RELATIVE_ROUNDING)) } else { reached };
        self.left().filter(|&triangle| !grid.meets(corners(self.a.mesh, triangle), &reached)).collect()
    }

    fn remove(&mut self, triangles: Vec<usize>, reason: Reason) {
        triangles.into_iter().for_each(|triangle| _ = self.reasons[triangle].get_or_insert(reason));
    }

    fn by_balls(&mut self, interior: &Interior<'_>, cell: f64) {
        let size = self.a.extent.bounds.size();
        let (least, most) = (LEAST_BALL * cell, (LARGEST_BALL * interior.depth()).min(0.5 * size.max_element()));
        let ratio = (most / least).powf(1.0 / MAX_BALLS as f64).max(LEAST_RATIO);
        let radii = std::iter::successors(Some(most), |radius| Some(radius / ratio)).take(MAX_BALLS);
        let radii: Vec<f64> = radii.take_while(|&radius| radius >= least).collect();
        let beyond = |&radius: &f64| {
            let reached = self.a.reached_by(interior.cover(radius, COVER_SLACK[0] * cell + COVER_SLACK[1] * radius));
            reached.map_or_else(Vec::new, |reached| self.beyond(&reached.grid, reached.cells))
        };
        let found: Vec<Vec<usize>> = radii.par_iter().map(beyond).collect();
        for (radius, triangles) in radii.into_iter().zip(found).rev() {
            self.remove(triangles, Reason::Narrow { radius });
        }
    }

    /// `ball` is the radius of the largest ball in B. Where that is large enough, B's balls have done the work.
    fn by_plugs(&mut self, ball: f64) {
        let walls: Vec<_> = sealed::large_parts(self.b, &sealed::shells(self.b)).collect();
        let (b, width) =
            (Space::new(self.b, &walls, self.a.options, self.a.tolerance), self.a.extent.bounds.size().min_element());
        let is_of_use =
            |radius: &f64| ball < *radius && LEAST_LENGTH_FOR_PLUGS * radius < b.extent.bounds.size().max_element();
        for radius in CAVITY_BALLS.map(|share| share * width).into_iter().filter(is_of_use) {
            let cavities = Cavities::new(&self.a, radius);
            let held =
                self.left().filter(|&triangle| cavities.grid.meets(corners(self.a.mesh, triangle), &cavities.cells));
            let held = held.count();
            if held as f64 <= WORTH_PLUGGING * self.reasons.len() as f64 {
                continue;
            }
            let Some((reached, radius)) = cavities.reached_by(&b) else { continue };

            // A larger ball is only tried if this one has failed on most of the cavities.
            let triangles = self.beyond(&cavities.grid, reached);
            let is_done = 2 * triangles.len() > held;
            self.remove(triangles, Reason::Plugged { radius });
            if is_done {
                return;
            }
        }
    }

    fn by_signature(&mut self, grid: &Grid, core: &Bits) {
        let (passages, signature) = (Passages::new(self.a.mesh), Signature::new(self.b));
        let is_left = |&triangle: &u32| self.reasons[triangle as usize].is_none();
        let open = |passage: &&Passage| !passage.openings.is_empty() && passage.triangles.iter().any(is_left);
        let beyond = |passage: &Passage| {
            let center = Aabb::from_points(passage.openings.iter().map(|opening| opening.center)).center();
            let holds = passage.openings.iter().map(|opening| opening.center.distance(center) + opening.radius);
            let radius = holds.fold(0.0, f64::max) + 2.0 * (passages.cell_size() + grid.cell);
            Some((self.beyond_plug(grid, core, &signature, center, radius)?, radius))
        };
        let chosen: Vec<_> = passages.passages().iter().filter(open).take(MAX_PASSAGES).collect();
        let found: Vec<_> = chosen.into_par_iter().filter_map(beyond).collect();
        found.into_iter().for_each(|(triangles, radius)| self.remove(triangles, Reason::Section { radius }));
    }

    /// What a convex B, moved in a straight line, cannot reach of the space that a ball seals off.
    fn beyond_plug(&self, grid: &Grid, core: &Bits, b: &Signature, center: DVec3, radius: f64) -> Option<Vec<usize>> {
        let outside = grid.ball(center, radius).union(core).complement().flooded();
        let radius = radius + 2.0 * self.a.tolerance;
        let reach = radius.hypot(b.depth(radius)? + radius);
        Some(self.beyond(grid, grid.ball(center, reach + 2.0 * grid.cell).union(&outside)))
    }
}
