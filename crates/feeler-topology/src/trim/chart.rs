//! A surface with the shape of its parameter domain: which directions wrap round, and which sides collapse to a pole.

use crate::carrier::{Surface, lerp};
use crate::edge::Edge;
use crate::thresholds::{ALONG_SIDE, CLOSURES, COLLAPSES};
use feeler_geom::{Canonical, DVec2, DVec3, Form, Jet2};
use feeler_nurbs::NurbsSurface;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// How nearly a spline must close or collapse, as a part of its width.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slack {
    closure: f64,
    pub collapse: f64,
}

impl Slack {
    /// For a spline whose every side is to be an edge.
    pub const EXACT: Self = Self { closure: CLOSURES[0], collapse: COLLAPSES[0] };
    /// A profile that misses its axis by a modeller's tolerance still makes a pole.
    pub const USUAL: Self = Self { closure: CLOSURES[1], collapse: COLLAPSES[1] };
    /// For faces that cannot be built otherwise.
    pub const GENEROUS: Self = Self { closure: CLOSURES[2], collapse: COLLAPSES[2] };
}

/// A side of the domain that is one point in space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pole {
    /// The parameter that is constant along the side.
    pub axis: usize,
    /// 0 for the low side, 1 for the high one.
    pub side: usize,
    /// The value of that parameter.
    pub at: f64,
    pub point: DVec3,
    /// How far the side strays from the point.
    pub spread: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    pub surface: Surface,
    /// 0 in a direction that does not wrap round.
    pub period: DVec2,
    /// One period in a direction that wraps round. It may be infinite.
    pub domain: [DVec2; 2],
    pub poles: Vec<Pole>,
    /// How far apart the two sides of a spline's seam are.
    pub seam_gap: f64,
}

impl Chart {
    pub fn new(surface: &Surface, slack: Slack) -> Self {
        match surface {
            Surface::Canonical(canonical) => Self::of_canonical(canonical),
            Surface::Spline(spline) => Self::of_spline(spline, slack),
        }
    }

    /// The chart for a face with these edges. A short side along which one of them runs is no pole.
    pub fn for_edges<'a>(surface: &Surface, slack: Slack, edges: impl Iterator<Item = &'a Edge> + Clone) -> Self {
        let mut chart = Self::new(surface, slack);
        let runs_along = |pole: &Pole, edge: &Edge| {
            [0.0, 0.4, 1.0].iter().all(|&at| edge.at(at).distance(pole.point) < 2.0 * pole.spread)
        };
        chart.poles.retain(|pole| !edges.clone().any(|edge| runs_along(pole, edge)));
        chart
    }

    fn of_canonical(canonical: &Canonical) -> Self {
        let (turn, all) = (DVec2::new(TAU, 0.0), f64::INFINITY);
        let (period, v) = match canonical.form {
            Form::Plane => (DVec2::ZERO, [-all, all]),
            Form::Cylinder { .. } => (turn, [-all, all]),
            Form::Cone { radius, sin, cos } if sin > 0.0 => (turn, [-radius * cos / sin, all]),
            Form::Cone { radius, sin, cos } => (turn, [-all, -radius * cos / sin]),
            Form::Sphere { .. } => (turn, [-FRAC_PI_2, FRAC_PI_2]),
            Form::Torus { major, minor } if major > minor => (DVec2::splat(TAU), [-PI, PI]),
            Form::Torus { major, minor } => (turn, [-1.0, 1.0].map(|sign| sign * (-major / minor).acos())),
        };
        let u = if period.x > 0.0 { PI } else { all };
        let pole = |side: usize| {
            let point = canonical.frame.point(DVec3::Z * canonical.profile(v[side])[0].y);
            Pole { axis: 1, side, at: v[side], point, spread: 0.0 }
        };
        let poles = (0..2).filter(|&side| period.y == 0.0 && v[side].is_finite()).map(pole).collect();
        let domain = [DVec2::new(-u, v[0]), DVec2::new(u, v[1])];
        Self { surface: Surface::Canonical(*canonical), period, domain, poles, seam_gap: 0.0 }
    }

    fn of_spline(spline: &NurbsSurface, slack: Slack) -> Self {
        let domain = spline.domain();
        let mut chart = Self {
            surface: Surface::Spline(spline.clone()),
            period: DVec2::ZERO,
            domain,
            poles: Vec::new(),
            seam_gap: 0.0,
        };
        for axis in 0..2 {
            // The two sides, and two inner lines to judge them by.
            let range = |axis: usize| domain.map(|corner| corner[axis]);
            let line = |at: f64| {
                ALONG_SIDE.map(|along| spline.point(on_axis(axis, lerp(range(axis), at), lerp(range(1 - axis), along))))
            };
            let lines = [0.0, 1.0, 0.37, 0.71].map(line);
            let apart =
                |a: &[DVec3; 7], b: &[DVec3; 7]| a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
            let spreads = lines.map(|line| apart(&line, &[line[3]; 7]));
            let width = spreads.into_iter().fold(0.0, f64::max);
            let girth = apart(&lines[0], &lines[2]).max(apart(&lines[0], &lines[3]));

            // A short side is a pole. Where neither is, sides that agree are a seam.
            let before = chart.poles.len();
            for side in (0..2).filter(|&side| spreads[side] <= slack.collapse * width) {
                let (point, spread) = (lines[side][3], spreads[side]);
                chart.poles.push(Pole { axis, side, at: domain[side][axis], point, spread });
            }
            if chart.poles.len() == before && apart(&lines[0], &lines[1]) <= slack.closure * girth {
                chart.period[axis] = domain[1][axis] - domain[0][axis];
                chart.seam_gap = chart.seam_gap.max(apart(&lines[0], &lines[1]));
            }
        }
        chart
    }

    pub fn pole(&self, axis: usize, side: usize) -> Option<&Pole> {
        self.poles.iter().find(|pole| pole.axis == axis && pole.side == side)
    }

    /// Whether the surface ends or runs to infinity on that side, so that no face goes on beyond it.
    pub fn is_open(&self, axis: usize, side: usize) -> bool {
        self.period[axis] == 0.0 && self.pole(axis, side).is_none()
    }

    /// The same point of the surface, within the domain.
    #[inline]
    pub fn wrapped(&self, mut uv: DVec2) -> DVec2 {
        let [low, high] = self.domain;
        for axis in 0..2 {
            if self.period[axis] > 0.0 && !(low[axis]..=high[axis]).contains(&uv[axis]) {
                uv[axis] = low[axis] + (uv[axis] - low[axis]).rem_euclid(self.period[axis]);
            }
        }
        uv.clamp(low, high)
    }

    /// `uv` within the domain in the directions that do not wrap round.
    #[inline]
    pub fn clamped(&self, uv: DVec2) -> DVec2 {
        DVec2::select(self.period.cmpgt(DVec2::ZERO), uv, uv.clamp(self.domain[0], self.domain[1]))
    }

    /// The whole periods that bring `uv` nearest to `to`.
    #[inline]
    pub fn shift(&self, uv: DVec2, to: DVec2) -> DVec2 {
        let along = |axis: usize| {
            let (period, apart) = (self.period[axis], to[axis] - uv[axis]);
            if period > 0.0 && apart.abs() > 0.5 * period { period * (apart / period).round() } else { 0.0 }
        };
        DVec2::new(along(0), along(1))
    }

    /// `uv` in the period nearest to `to`.
    #[inline]
    pub fn near(&self, uv: DVec2, to: DVec2) -> DVec2 {
        uv + self.shift(uv, to)
    }

    /// The jet at parameters in any period.
    #[inline]
    pub fn jet(&self, uv: DVec2) -> Jet2 {
        match &self.surface {
            Surface::Canonical(canonical) => canonical.jet(uv),
            Surface::Spline(spline) => spline.jet(self.wrapped(uv)),
        }
    }

    /// The unit normal along `du × dv` at parameters in any period.
    #[inline]
    pub fn normal(&self, uv: DVec2) -> DVec3 {
        match &self.surface {
            Surface::Canonical(canonical) => canonical.normal(uv),
            Surface::Spline(_) => self.surface.normal(self.wrapped(uv)),
        }
    }

    /// The most knot lines of one direction that lie between two parameters less than half a period apart.
    pub fn knots_between(&self, from: DVec2, to: DVec2) -> usize {
        let Surface::Spline(spline) = &self.surface else { return 0 };
        let [start, end] = [from, to].map(|uv| self.wrapped(uv));
        let (first, last) = (spline.spans_at(start), spline.spans_at(end));
        let along = |axis: usize| {
            let direct = first[axis].abs_diff(last[axis]);
            let across_seam = self.period[axis] > 0.0 && (end[axis] - start[axis]).abs() > 0.5 * self.period[axis];
            if across_seam { spline.breaks()[axis].len() - 1 - direct } else { direct }
        };
        along(0).max(along(1))
    }

    /// The knot lines in one direction where a spline may have a crease, with its seam if it is closed.
    pub fn creases(&self, axis: usize) -> Vec<f64> {
        let Surface::Spline(spline) = &self.surface else { return Vec::new() };
        let [low, high] = self.domain.map(|corner| corner[axis]);
        let runs = spline.knots()[axis].chunk_by(|a, b| a == b);
        let inner = runs.filter(|run| run.len() >= spline.degrees()[axis] && low < run[0] && run[0] < high);
        (self.period[axis] > 0.0).then_some(low).into_iter().chain(inner.map(|run| run[0])).collect()
    }
}

/// The parameters with `value` on `axis` and `other` on the other one.
#[inline]
pub(crate) fn on_axis(axis: usize, value: f64, other: f64) -> DVec2 {
    if axis == 0 { DVec2::new(value, other) } else { DVec2::new(other, value) }
}
