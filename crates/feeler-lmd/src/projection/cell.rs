//! Bounds of a spline and of its derivatives over a rectangle of parameters, read off the Bézier nets.
//!
//! With S the spline, p the point and d = S - p, half the squared distance has the gradient `S_i · d` and the Hessian
//! `S_i · S_j + S_ij · d`. Boxes of the derivatives do not depend on p, so a kept cell encloses both in a few
//! multiplications. The box of `S_i` spans a polyhedral tangent cone and that of d the cone of solution lines, so the
//! sign of the gradient is Johnson's cone test (8); the Hessian shows where there is at most one minimum, and it is
//! singular just at his degeneracy, the centres of principal curvature (7).

use crate::spline::Grid;
use crate::thresholds::{REGULAR_SIN_SQ, TINY};
use feeler_geom::{DVec2, DVec3, Frame, Jet2};
use feeler_nurbs::enclosure::{Interval, Vectors};

/// Everything is in `frame`, whose origin is the spline's point in the middle of the rectangle. Derivatives are by
/// parameters that run from 0 to 1 across it. Second derivatives are listed as uu, uv, vv.
#[derive(Clone, Debug)]
#[repr(C)] // What most visits read comes first.
pub(crate) struct Cell {
    pub frame: Frame,
    pub points: Vectors,
    pub tangents: [Vectors; 2],
    /// There are none for a group of patches, where the tangents bound only directions.
    pub second: Option<Second>,
    pub range: [DVec2; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Second {
    derivatives: [Vectors; 3],
    /// The first fundamental form.
    metric: [Interval; 3],
    /// The derivatives in the middle.
    pub tangents: [DVec3; 2],
    middle_derivatives: [DVec3; 3],
}

fn frame_at(jet: &Jet2, size: DVec2) -> Frame {
    let (du, dv) = (jet.du * size.x, jet.dv * size.y);
    let longer = if du.length_squared() >= dv.length_squared() { du } else { dv };
    match du.normalize_or_zero().cross(dv.normalize_or_zero()) {
        normal if normal.length_squared() > REGULAR_SIN_SQ => {
            Frame::from_z_and_x(jet.point, normal.normalize(), longer)
        }
        _ => Frame::from_z_and_x(jet.point, longer.normalize_or(DVec3::Z), jet.duu),
    }
}

impl Cell {
    /// The part of one patch over `range`.
    pub fn of_patch(grid: &Grid, spans: [usize; 2], range: [DVec2; 2]) -> Self {
        let (jet, size) = (grid.patch_jet(spans, 0.5 * (range[0] + range[1])), range[1] - range[0]);
        let frame = frame_at(&jet, size);
        let [points, du, dv, duu, duv, dvv] =
            grid.part(spans, range, jet.point).derivative_boxes(&frame, grid.round_off(DVec3::ZERO));
        let second = Second {
            derivatives: [duu, duv, dvv],
            metric: [du.length_squared(), du.dot(&dv), dv.length_squared()],
            tangents: [jet.du * size.x, jet.dv * size.y].map(|tangent| frame.local_vector(tangent)),
            middle_derivatives: [jet.duu * size.x * size.x, jet.duv * size.x * size.y, jet.dvv * size.y * size.y]
                .map(|bend| frame.local_vector(bend)),
        };
        Self { frame, points, tangents: [du, dv], second: Some(second), range }
    }

    /// The patches from the spans `first` up to the spans `end`, which are not included.
    pub fn of_group(grid: &Grid, [first, end]: [[usize; 2]; 2]) -> Self {
        let range = grid.corners([first, end]);
        let frame = frame_at(&grid.jet(0.5 * (range[0] + range[1])), range[1] - range[0]);
        let members = (first[0]..end[0]).flat_map(|i| (first[1]..end[1]).map(move |j| [i, j])).map(|spans| {
            let patch = grid.patch(spans);
            let origin = 0.5 * (patch.hull().next().unwrap_or_default() + patch.hull().last().unwrap_or_default());
            let [points, du, dv, ..] = patch.relative_to(origin).derivative_boxes(&frame, grid.round_off(DVec3::ZERO));
            let direction = |tangents: Vectors| {
                tangents.times(Interval { mid: 1.0 / tangents.most().length().max(TINY), radius: 0.0 })
            };
            [Vectors { mid: points.mid + frame.local_point(origin), ..points }, direction(du), direction(dv)]
        });
        let [points, du, dv] = members.reduce(|all, one| [0, 1, 2].map(|k| all[k].union(&one[k]))).unwrap_or_default();
        Self { frame, points, tangents: [du, dv], second: None, range }
    }

    /// The vectors from a point, given in the cell's frame, to the spline.
    #[inline(always)]
    pub fn lines_from(&self, local: DVec3, round_off: f64) -> Vectors {
        Vectors { mid: self.points.mid - local, radius: self.points.radius + round_off }
    }

    /// The axis whose halving tightens the bounds most.
    pub fn roughest_axis(&self) -> usize {
        let lengths = self.tangents.map(|tangents| tangents.most().length());
        let Some(second) = &self.second else { return 0 };
        let [uu, uv, vv] = second.derivatives.map(|derivatives| derivatives.most().length());
        let total = lengths[0] + lengths[1];
        let turns = [uu / lengths[0] + 0.5 * uv / lengths[1], vv / lengths[1] + 0.5 * uv / lengths[0]];
        usize::from(turns[1] + 0.3 * lengths[1] / total > turns[0] + 0.3 * lengths[0] / total)
    }
}

impl Second {
    /// Holds the Hessian everywhere in the cell.
    #[inline(always)]
    pub fn hessian(&self, lines: &Vectors) -> [Interval; 3] {
        let [uu, uv, vv] = &self.derivatives;
        [self.metric[0] + uu.dot(lines), self.metric[1] + uv.dot(lines), self.metric[2] + vv.dot(lines)]
    }

    /// The gradient in the middle, for a point in the cell's frame.
    #[inline(always)]
    pub fn middle_gradient(&self, local: DVec3) -> DVec2 {
        -DVec2::new(self.tangents[0].dot(local), self.tangents[1].dot(local))
    }

    /// The Hessian in the middle, for a point in the cell's frame.
    #[inline(always)]
    pub fn middle_hessian(&self, local: DVec3) -> [f64; 3] {
        let ([du, dv], [uu, uv, vv]) = (self.tangents, self.middle_derivatives);
        [du.dot(du) - uu.dot(local), du.dot(dv) - uv.dot(local), dv.dot(dv) - vv.dot(local)]
    }
}
