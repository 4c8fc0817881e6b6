//! A whole spline as the pieces that the pair solvers take, under one hierarchy.

use crate::cut::{cut_curve, cut_surface};
use crate::error::{SplineError, check_point};
use crate::geometry::Geometry;
use crate::spline::sealed::Either;
use crate::spline::{Break, Grid};
use feeler_bvh::{Bounds, Leaf, Mask, Tree};
use feeler_geom::{DVec2, DVec3, Frame, NormalCone, Obb};
use feeler_nurbs::NurbsCurve;

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub geometry: Geometry,
    /// The spline's parameters at a point or along a curve: these, with the curve's own on the axis `along`.
    fixed: DVec2,
    along: usize,
}

impl Piece {
    pub fn parameters(&self, own: DVec2) -> DVec2 {
        let mut uv = self.fixed;
        match self.geometry.dimension() {
            0 => {}
            1 => uv[self.along] = own.x,
            _ => uv = own,
        }
        uv
    }

    /// Which side of a surface it is, or 0 for a curve or a point.
    pub fn side(&self) -> f64 {
        if let Geometry::Patch(patch) = &self.geometry { patch.side } else { 0.0 }
    }
}

/// Both sides of every patch, the borders and creases, and the points where those end or break.
#[derive(Clone, Debug)]
pub(crate) struct Pieces {
    pub grid: Grid,
    pub pieces: Vec<Piece>,
    pub tree: Tree,
}

impl Pieces {
    pub fn new(spline: Either) -> Result<Self, SplineError> {
        let grid = Grid::new(spline);
        check_point(DVec3::splat(grid.magnitude))?;
        let (mut pieces, mut leaves) = (Vec::new(), Vec::new());
        let mut add = |geometry: Geometry, obb, normals, fixed, along| {
            let piece = Piece { geometry, fixed, along };
            // The front of a surface stands for it in crossings.
            let mask = if piece.side() > 0.0 { Mask::FACE | Mask::BULGE } else { Mask::NONE };
            let mask = if piece.geometry.dimension() == 1 { Mask::WIRE } else { mask };
            leaves.push(Leaf {
                bounds: Bounds::new(obb, normals, mask | Mask::CURVED, 0.0),
                group: (piece.side() + 1.0) as u32,
            });
            pieces.push(piece);
        };
        let sharp = |axis: usize| {
            let breaks = grid.breaks[axis].iter().zip(&grid.kinds[axis]);
            breaks.filter(|(_, kind)| **kind == Break::Sharp).map(|(&value, _)| value)
        };
        let curves: Vec<(NurbsCurve, f64, usize)> = match &grid.spline {
            Either::Curve(curve) => vec![(curve.clone(), 0.0, 0)],
            Either::Surface(surface) => {
                let mut cells = cut_surface(surface, grid.domain(), &|_, _| true);
                let creased = grid.kinds.iter().any(|kinds| kinds[1..kinds.len() - 1].contains(&Break::Sharp));
                cells.iter_mut().for_each(|cell| cell.patch.creased = creased);
                for cell in cells.iter().cloned().chain(cells.iter().map(|cell| cell.reversed())) {
                    let obb = cell.patch.obb;
                    add(Geometry::Patch(cell.patch), obb, cell.normals, DVec2::ZERO, 0);
                }
                let along_u = sharp(1).map(|v| Ok((surface.curve_at_v(v)?, v, 0)));
                let along_v = sharp(0).map(|u| Ok((surface.curve_at_u(u)?, u, 1)));
                let curves = along_u.chain(along_v).collect::<Result<_, feeler_nurbs::NurbsError>>();
                curves.map_err(|_| SplineError::BadPoint)?
            }
        };
        for (curve, value, along) in curves {
            for span in cut_curve(&curve, curve.domain()).into_iter().filter(|span| span.obb.half.x > grid.weld()) {
                let obb = span.obb;
                add(Geometry::Span(span), obb, NormalCone::ALL, DVec2::splat(value), along);
            }
        }
        let corners = sharp(0).flat_map(|u| sharp(1).map(move |v| DVec2::new(u, v)));
        for uv in corners.chain(grid.poles().map(|(_, uv)| uv)) {
            let origin = grid.jet(uv).point;
            let obb = Obb { frame: Frame { origin, ..Frame::IDENTITY }, half: DVec3::ZERO };
            add(Geometry::Point(origin), obb, NormalCone::ALL, uv, 0);
        }
        Ok(Self { tree: Tree::new(&leaves), grid, pieces })
    }

    pub fn root(&self) -> u32 {
        self.tree.root().unwrap_or_default()
    }
}
