//! The space round one mesh: its grids, and the cells that a body which holds balls can get to.

use crate::Simplifier;
use crate::bits::Bits;
use crate::cover::Cover;
use crate::grid::{Extent, Grid, cell_for};
use crate::thresholds::WIDEST_DILATION;
use feeler_mesh::Mesh;

#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub mesh: &'a Mesh,
    /// Its large closed shells, if it has several shells.
    walls: &'a [Mesh],
    pub extent: Extent,
    pub options: Simplifier,
    /// How far the other body may sink in, with the rounding of both.
    pub tolerance: f64,
}

/// Where a body can get to, on a grid of its own.
pub(crate) struct Reached {
    pub grid: Grid,
    /// The cells that lie wholly in the material.
    pub core: Bits,
    /// They hold every point that the body can occupy.
    pub cells: Bits,
}

impl<'a> Space<'a> {
    pub fn new(mesh: &'a Mesh, walls: &'a [Mesh], options: Simplifier, tolerance: f64) -> Self {
        Self { mesh, walls, extent: Extent::of(mesh), options, tolerance }
    }

    /// A grid with `padding` all round, on which a dilation by that length is affordable.
    pub fn grid(&self, padding: f64) -> Grid {
        let (bounds, resolution) = (self.extent.bounds, self.options.resolution);
        let least = padding.max(self.options.margin) / (WIDEST_DILATION * resolution as f64);
        let cell = cell_for(bounds.grown(padding).size(), resolution).max(least).max(self.tolerance);
        Grid::new(self.extent, padding, cell, self.tolerance)
    }

    /// The cells that lie wholly in the material. Where parts overlap, the faces of one cut through the core of another,
    /// so each large one is taken alone too.
    pub fn core(&self, grid: &Grid, skin: &Bits) -> Bits {
        let of_wall = |wall: &Mesh| grid.core(wall, &grid.skin(wall));
        self.walls.iter().fold(grid.core(self.mesh, skin), |core, wall| core.union(&of_wall(wall)))
    }

    /// Where a body with this cover can get to from outside. There is no answer if the cover bounds nothing.
    pub fn reached_by(&self, Cover { radius, span, path }: Cover) -> Option<Reached> {
        // A bound that reaches through the whole mesh is no use.
        let size = self.extent.bounds.size();
        let span = Some(span).filter(|span| span - radius <= 0.5 * size.min_element());
        let path = Some(path).filter(|path| path - radius <= size.max_element());
        span.or(path)?;

        // The centres of the balls stay clear of the mesh, and joined to the outside.
        let grid = self.grid(radius);
        let skin = grid.skin(self.mesh);
        let core = self.core(&grid, &skin);
        let too_near = skin.wholly_within((radius - 2.0 * self.tolerance) / grid.cell - grid.blur());
        let centers = too_near.union(&core).complement().flooded();

        // A piece of a path that is no longer than a cell ends in a neighbour of the cell that it starts in.
        let (open, in_cells) = (core.clone().complement(), |length: f64| (length + 2.0 * self.tolerance) / grid.cell);
        let mut cells = match path {
            Some(path) => {
                (0..in_cells(path).ceil() as usize).fold(centers.clone(), |c, _| c.stepped().intersection(&open))
            }
            None => open,
        };

        // Two dilations in a row hold one by their sum.
        if let Some(span) = span.map(in_cells) {
            let rounds = (span / (2.0 * WIDEST_DILATION * self.options.resolution as f64)).ceil();
            cells = (0..rounds as usize).fold(centers, |c, _| c.partly_within(span / rounds)).intersection(&cells);
        }
        Some(Reached { grid, core, cells })
    }

    /// Where a ball can get to from outside.
    pub fn reached_by_ball(&self, radius: f64) -> Reached {
        let all =
            self.reached_by(Cover { radius, span: radius, path: radius }).expect("a ball reaches through nothing");

        // A path may step between cells that only share a corner, and a flood does not. So this stops at thinner walls.
        Reached { cells: all.cells.flooded(), ..all }
    }
}
