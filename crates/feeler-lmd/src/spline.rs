//! Curves and surfaces under one view: a grid of Bézier patches, where a curve is one patch wide and has order 1 in v.

use crate::thresholds::{AT_POLE, OFF_POLE, ROUND_OFF, WELD};
use feeler_geom::{Aabb, DVec2, DVec3, Jet2};
use feeler_nurbs::{BezierPatch, Descent, Landing, NurbsCurve, NurbsSurface};
use std::fmt::Debug;

/// A [`NurbsCurve`] or a [`NurbsSurface`].
pub trait Spline: sealed::Sealed {
    /// A place on it: `f64` on a curve, and `DVec2` on a surface.
    type Parameter: Copy + Debug + PartialEq + sealed::FromUv;
}

impl Spline for NurbsCurve {
    type Parameter = f64;
}

impl Spline for NurbsSurface {
    type Parameter = DVec2;
}

pub(crate) mod sealed {
    use super::{DVec2, NurbsCurve, NurbsSurface};

    #[derive(Clone, Debug)]
    pub enum Either {
        Curve(NurbsCurve),
        Surface(NurbsSurface),
    }

    pub trait Sealed {
        fn either(&self) -> Either;
    }

    impl Sealed for NurbsCurve {
        fn either(&self) -> Either {
            Either::Curve(self.clone())
        }
    }

    impl Sealed for NurbsSurface {
        fn either(&self) -> Either {
            Either::Surface(self.clone())
        }
    }

    pub trait FromUv {
        fn from_uv(uv: DVec2) -> Self;
    }

    impl FromUv for f64 {
        fn from_uv(uv: DVec2) -> Self {
            uv.x
        }
    }

    impl FromUv for DVec2 {
        fn from_uv(uv: DVec2) -> Self {
            uv
        }
    }
}

use sealed::Either;

/// What a spline is like along one of its breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Break {
    /// The tangents carry on across it.
    Smooth,
    /// A border, a seam, or a knot at which there may be a crease. A minimum on it need not be a critical point.
    Sharp,
    /// It is a single point.
    Pole,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub spline: Either,
    pub breaks: [Vec<f64>; 2],
    pub kinds: [Vec<Break>; 2],
    pub closed: [bool; 2],
    /// For each pole, the axis that is fixed on it and a pair of its parameters.
    poles: Vec<(usize, DVec2)>,
    /// The most by which a closed seam gapes.
    pub seam_gap: f64,
    /// The diagonal of a box about the control points.
    pub size: f64,
    /// The largest coordinate.
    pub magnitude: f64,
}

fn kinds(degree: usize, knots: &[f64], breaks: &[f64]) -> Vec<Break> {
    let repeats = |knot: f64| knots.partition_point(|&k| k <= knot) - knots.partition_point(|&k| k < knot);
    let sharp = |i: usize| i == 0 || i + 1 == breaks.len() || repeats(breaks[i]) >= degree;
    (0..breaks.len()).map(|i| if sharp(i) { Break::Sharp } else { Break::Smooth }).collect()
}

impl Grid {
    pub fn new(spline: Either) -> Self {
        let (points, breaks, kinds) = match &spline {
            Either::Curve(curve) => (
                curve.control_points(),
                [curve.breaks().to_vec(), vec![0.0, 1.0]],
                [kinds(curve.degree(), curve.knots(), curve.breaks()), vec![Break::Sharp, Break::Smooth]],
            ),
            Either::Surface(surface) => (
                surface.control_points(),
                surface.breaks().map(<[f64]>::to_vec),
                [0, 1].map(|k| kinds(surface.degrees()[k], surface.knots()[k], surface.breaks()[k])),
            ),
        };
        let bounds = Aabb::from_points(points.iter().copied());
        let (size, magnitude) = (bounds.size().length(), bounds.max.max(-bounds.min).max_element());
        let (closed, poles) = ([false; 2], Vec::new());
        let mut grid = Self { spline, breaks, kinds, closed, poles, seam_gap: 0.0, size, magnitude };

        for axis in 0..grid.dimension() {
            // It is closed if its first and last lines agree.
            let last = grid.span_count(axis);
            let gaps = grid.line(axis, 0).zip(grid.line(axis, last)).map(|(first, last)| first.distance(last));
            let gap = gaps.fold(0.0, f64::max);
            if gap <= grid.weld() {
                (grid.closed[axis], grid.seam_gap) = (true, grid.seam_gap.max(gap));
            }

            // A sharp line that is one point is a pole.
            for index in 0..=last {
                if grid.dimension() == 2 && grid.kinds[axis][index] == Break::Sharp {
                    let line = Aabb::from_points(grid.line(axis, index));
                    if line.size().length() <= grid.weld() {
                        let mut uv = grid.domain()[0];
                        uv[axis] = grid.breaks[axis][index];
                        grid.kinds[axis][index] = Break::Pole;
                        grid.poles.push((axis, uv));
                    }
                }
            }
        }
        grid
    }

    /// The Bézier points along a break.
    fn line(&self, axis: usize, index: usize) -> impl Iterator<Item = DVec3> {
        let span = index.min(self.span_count(axis) - 1);
        (0..self.span_count(1 - axis)).flat_map(move |other| {
            let patch = self.patch(if axis == 0 { [span, other] } else { [other, span] });
            patch.line(axis, (index - span) as f64).hull().collect::<Vec<_>>()
        })
    }

    #[inline]
    pub fn dimension(&self) -> usize {
        if matches!(self.spline, Either::Curve(_)) { 1 } else { 2 }
    }

    pub fn weld(&self) -> f64 {
        WELD * self.size + self.round_off(DVec3::ZERO)
    }

    /// What rounding leaves uncertain of a distance from `point`.
    #[inline]
    pub fn round_off(&self, point: DVec3) -> f64 {
        ROUND_OFF * (self.magnitude + point.abs().max_element())
    }

    #[inline]
    pub fn span_count(&self, axis: usize) -> usize {
        self.breaks[axis].len() - 1
    }

    pub fn domain(&self) -> [DVec2; 2] {
        self.corners([[0, 0], [self.span_count(0), self.span_count(1)]])
    }

    /// The parameters at two crossings of breaks.
    #[inline]
    pub fn corners(&self, indices: [[usize; 2]; 2]) -> [DVec2; 2] {
        indices.map(|[i, j]| DVec2::new(self.breaks[0][i], self.breaks[1][j]))
    }

    #[inline]
    pub fn patch_corners(&self, [i, j]: [usize; 2]) -> [DVec2; 2] {
        self.corners([[i, j], [i + 1, j + 1]])
    }

    pub fn spans_at(&self, uv: DVec2) -> [usize; 2] {
        [0, 1].map(|k| self.breaks[k][1..self.span_count(k)].partition_point(|&knot| knot <= uv[k]))
    }

    /// What the spline is like at a parameter of the given span.
    #[inline]
    pub fn kind_at(&self, axis: usize, span: usize, value: f64) -> Break {
        let on = (span..span + 2).find(|&index| self.breaks[axis][index] == value);
        on.map_or(Break::Smooth, |index| self.kinds[axis][index])
    }

    pub fn patch(&self, spans: [usize; 2]) -> BezierPatch {
        match &self.spline {
            Either::Curve(curve) => curve.bezier(spans[0]).into(),
            Either::Surface(surface) => surface.bezier(spans),
        }
    }

    /// The part of a patch between two of the spline's parameters, moved so that `origin` is at zero.
    pub fn part(&self, spans: [usize; 2], range: [DVec2; 2], origin: DVec3) -> BezierPatch {
        let ([start, end], patch) = (self.patch_corners(spans), self.patch(spans).relative_to(origin));
        let [low, high] = range.map(|uv| (uv - start) / (end - start));
        if range == [start, end] { patch } else { patch.part(low, high) }
    }

    #[inline]
    pub fn patch_jet(&self, spans: [usize; 2], uv: DVec2) -> Jet2 {
        match &self.spline {
            Either::Curve(curve) => curve.span_jet(spans[0], uv.x).into(),
            Either::Surface(surface) => surface.patch_jet(spans, uv),
        }
    }

    /// The minimum of the distance from a point that lies downhill of `start`, within a box of one patch.
    pub fn descend(&self, spans: [usize; 2], range: [DVec2; 2], start: DVec2, from: DVec3) -> Landing {
        let [first, last] = self.patch_corners(spans);
        Descent::in_piece(range, last - first, from, self.round_off(from)).run(|uv| self.patch_jet(spans, uv), start)
    }

    /// The parameters within the domain: wrapped where the spline is closed, and else clamped.
    pub fn wrapped(&self, mut uv: DVec2) -> DVec2 {
        let [low, high] = self.domain();
        for k in (0..2).filter(|&k| self.closed[k]) {
            if uv[k] < low[k] || uv[k] > high[k] {
                uv[k] = low[k] + (uv[k] - low[k]).rem_euclid(high[k] - low[k]);
            }
        }
        uv.clamp(low, high)
    }

    pub fn jet(&self, uv: DVec2) -> Jet2 {
        let uv = self.wrapped(uv);
        self.patch_jet(self.spans_at(uv), uv)
    }

    /// The pole that a point of the spline is at, if any.
    pub fn pole_at(&self, uv: DVec2, point: DVec3) -> Option<(usize, DVec2)> {
        let near = |pole: DVec2| self.jet(pole).point.distance(point) <= AT_POLE * self.round_off(DVec3::ZERO);
        self.poles().find(|&(axis, pole)| pole[axis] == uv[axis] || near(pole))
    }

    /// The same parameters, or beside a pole the nearest at which the derivatives give a curvature.
    pub fn off_pole(&self, mut uv: DVec2) -> DVec2 {
        let [low, high] = self.patch_corners(self.spans_at(uv));
        for (axis, pole) in self.poles() {
            let step = OFF_POLE * (high[axis] - low[axis]);
            if (uv[axis] - pole[axis]).abs() < step {
                uv[axis] = pole[axis] + step.copysign(0.5 * (low[axis] + high[axis]) - pole[axis]);
            }
        }
        uv
    }

    #[inline]
    pub fn poles(&self) -> impl Iterator<Item = (usize, DVec2)> {
        self.poles.iter().copied()
    }
}
