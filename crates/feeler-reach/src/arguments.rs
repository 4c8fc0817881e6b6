//! The arguments that put a triangle of A out of B's reach. `docs/simplify.md` gives their proofs.
//!
//! Each finds a set of cells that holds every point that B can ever occupy. Every rounding makes that set larger.

use crate::bits::Bits;
use crate::cover::{Cover, Interior};
use crate::grid::{Extent, Grid, cell_for, corners};
use crate::passages::is_convex;
use crate::{Passage, Passages, Reason, Signature, Simplifier, sealed};
use feeler_geom::{Aabb, DVec3, Pose};
use feeler_mesh::Mesh;
use rayon::prelude::*;

/// A dilation costs the square of its radius in cells, so a grid is coarsened to keep that under this share of the
/// resolution.
const WIDEST_DILATION: f64 = 0.2;
/// A ball of fewer cells than this slips through every wall.
const LEAST_BALL: f64 = 3.0;
const MAX_BALLS: usize = 6;
/// The least ratio between the radii that are tried.
const LEAST_RATIO: f64 = 1.5;
/// The signature is tried on so many of the largest passages.
const MAX_PASSAGES: usize = 16;

pub(crate) struct Case<'a> {
    a: &'a Mesh,
    b: &'a Mesh,
    extent: Extent,
    options: Simplifier,
    /// How far B may sink into A, with the rounding of both.
    tolerance: f64,
    reasons: Vec<Option<Reason>>,
}

impl<'a> Case<'a> {
    /// For each triangle of A, why B cannot reach it; and whether the signature could be used.
    pub fn decide(a: &'a Mesh, b: &'a Mesh, options: Simplifier) -> (Vec<Option<Reason>>, bool) {
        let sizes = a.bounding_box(Pose::IDENTITY).size().length() + b.bounding_box(Pose::IDENTITY).size().length();
        let tolerance = options.tolerance + 4.0 * (a.tolerance() + b.tolerance()) + 1e-8 * sizes;
        let shells = sealed::shells(a);
        let shut = sealed::shut_in(a, &shells, options.margin + 2.0 * tolerance);
        let reasons = shut.into_iter().map(|shut| shut.then_some(Reason::Sealed)).collect();
        let mut case = Self { a, b, extent: Extent::of(a), options, tolerance, reasons };
        let is_straight = options.straight && is_convex(b);
        // Otherwise everything is within the margin of the outside.
        if options.margin + tolerance < 0.5 * case.extent.bounds.size().min_element() {
            let grid = case.grid(0.0, 0.0);
            // Where parts overlap, the faces of one cut through the core of another. So each large one is taken alone too.
            let own = |mesh: &Mesh| grid.core(mesh, &grid.skin(mesh));
            let core = sealed::large_parts(a, &shells).fold(own(a), |core, part| core.union(&own(&part)));
            case.remove(case.beyond(&grid, core.clone().complement().flooded()), Reason::Sealed);
            case.by_balls(grid.cell);
            if is_straight {
                case.by_signature(&grid, &core);
            }
        }
        (case.reasons, is_straight)
    }

    fn grid(&self, padding: f64, dilation: f64) -> Grid {
        let (bounds, resolution) = (self.extent.bounds, self.options.resolution);
        let least = dilation.max(self.options.margin) / (WIDEST_DILATION * resolution as f64);
        let cell = cell_for(bounds.grown(padding).size(), resolution).max(least).max(self.tolerance);
        Grid::new(self.extent, padding, cell, self.tolerance)
    }

    /// The triangles, of those that are left, that keep the margin from some cells.
    fn beyond(&self, grid: &Grid, reached: Bits) -> Vec<usize> {
        let margin = self.options.margin / grid.cell;
        let reached = if margin > 0.0 { reached.partly_within(margin * (1.0 + 1e-9)) } else { reached };
        let left = (0..self.reasons.len()).filter(|&triangle| self.reasons[triangle].is_none());
        left.filter(|&triangle| !grid.meets(corners(self.a, triangle), &reached)).collect()
    }

    fn remove(&mut self, triangles: Vec<usize>, reason: Reason) {
        triangles.into_iter().for_each(|triangle| _ = self.reasons[triangle].get_or_insert(reason));
    }

    fn by_balls(&mut self, cell: f64) {
        let Some(interior) = Interior::new(self.b) else { return };
        let size = self.extent.bounds.size();
        let (least, most) = (LEAST_BALL * cell, (0.95 * interior.depth()).min(0.5 * size.max_element()));
        let ratio = (most / least).powf(1.0 / MAX_BALLS as f64).max(LEAST_RATIO);
        let radii = std::iter::successors(Some(most), |radius| Some(radius / ratio)).take(MAX_BALLS);
        let radii: Vec<f64> = radii.take_while(|&radius| radius >= least).collect();
        let beyond = |&radius: &f64| self.beyond_ball(interior.cover(radius, 0.25 * cell + 0.03 * radius));
        let found: Vec<Vec<usize>> = radii.par_iter().map(beyond).collect();
        for (radius, triangles) in radii.into_iter().zip(found).rev() {
            self.remove(triangles, Reason::Narrow { radius });
        }
    }

    fn beyond_ball(&self, Cover { radius, span, path }: Cover) -> Vec<usize> {
        let size = self.extent.bounds.size();
        // A bound that reaches through all of A is no use.
        let span = Some(span).filter(|span| span - radius < 0.5 * size.min_element());
        let path = Some(path).filter(|path| path - radius < size.max_element());
        if span.is_none() && path.is_none() {
            return Vec::new();
        }
        let grid = self.grid(radius, radius);
        let skin = grid.skin(self.a);
        let core = grid.core(self.a, &skin);
        let too_near = skin.wholly_within((radius - 2.0 * self.tolerance) / grid.cell - grid.blur());
        let centers = too_near.union(&core).complement().flooded();
        let (open, in_cells) = (core.complement(), |length: f64| (length + 2.0 * self.tolerance) / grid.cell);
        // A piece of a path that is no longer than a cell ends in a neighbour of the cell that it starts in.
        let mut reached = match path {
            Some(path) => {
                (0..in_cells(path).ceil() as usize).fold(centers.clone(), |c, _| c.stepped().intersection(&open))
            }
            None => open,
        };
        if let Some(span) = span.map(in_cells) {
            // Two dilations in a row hold one by their sum.
            let rounds = (span / (2.0 * WIDEST_DILATION * self.options.resolution as f64)).ceil();
            reached = (0..rounds as usize).fold(centers, |c, _| c.partly_within(span / rounds)).intersection(&reached);
        }
        self.beyond(&grid, reached)
    }

    fn by_signature(&mut self, grid: &Grid, core: &Bits) {
        let (passages, signature) = (Passages::new(self.a), Signature::new(self.b));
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
        let radius = radius + 2.0 * self.tolerance;
        let reach = radius.hypot(b.depth(radius)? + radius);
        Some(self.beyond(grid, grid.ball(center, reach + 2.0 * grid.cell).union(&outside)))
    }
}
