//! The part of its surface that a face covers, rebuilt from the edges in space.
//!
//! The face is a polygon of parameters, corrected by the thin lens between each of its segments and the true edge. A grid
//! answers for the polygon. Only a point within a segment's band asks the edge itself whether it is in that lens.

mod build;
mod chart;
mod grid;
mod interior;
mod outline;
mod project;
mod region;
mod segment;
mod trace;

pub(crate) use chart::{Chart, Pole, Slack, on_axis};
pub(crate) use outline::{Flaw, Outline, Parts, Step};
pub(crate) use project::Finder;
pub(crate) use region::Window;
pub(crate) use trace::Path;

use crate::carrier::{Curve, Surface, lerp};
use feeler_geom::{DVec2, DVec3};
use grid::{Cell, Grid};
use segment::{Owner, Segment};
use std::sync::OnceLock;

/// Where a point of the surface lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// On the face, clear of its border.
    Inside,
    /// Off the face, clear of its border.
    Outside,
    /// Within the tolerance of an edge or a vertex, measured along the surface. A seam is no border.
    Border,
}

/// Where a rectangle of parameters lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// All on the face.
    Inside,
    /// All off the face.
    Outside,
    /// It may meet the border.
    Partial,
}

/// One use of an edge.
#[derive(Debug)]
pub(crate) struct Rim {
    curve: Curve,
    range: [f64; 2],
    tolerance: f64,
    pub path: Path,
    /// For each link of the path, how far in each parameter its band reaches beyond the box of its ends.
    pads: Vec<DVec2>,
    /// Whether the face lies on the left of the path in the plane of parameters.
    pub face_on_left: bool,
    /// Whether the face lies on both sides.
    pub is_seam: bool,
}

/// A vertex on the border.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Corner {
    point: DVec3,
    tolerance: f64,
}

/// The part of its surface that a face covers. It is rebuilt from the edges in space, so a description needs no curves in
/// the parameters.
#[derive(Debug)]
pub struct Trim {
    /// A rectangle that is all inside. It is empty unless the face is little more than that.
    core: [DVec2; 2],
    pub(crate) window: Window,
    bounds: [DVec2; 2],
    pub(crate) chart: Chart,
    grid: Grid,
    pub(crate) rims: Vec<Rim>,
    joints: Vec<Corner>,
    pole_corners: Vec<Corner>,
    /// The ways round the face, with the face on their left in the plane of parameters. Seams are in none.
    pub(crate) cycles: Vec<Vec<Step>>,
    is_complement: bool,
    resolution: f64,
    interior: OnceLock<Vec<DVec2>>,
}

impl Trim {
    /// A rectangle of parameters that holds the face. Angles are unwrapped; a spline's lie in its domain.
    #[inline]
    pub fn bounds(&self) -> [DVec2; 2] {
        self.bounds
    }

    /// Whether the face runs all the way round its surface, in u and in v.
    pub fn wraps(&self) -> [bool; 2] {
        self.window.full
    }

    /// The ways round the face, each as the slots in the face's `uses` of its edges, in order. Seams are in none.
    pub fn loops(&self) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        self.cycles.iter().map(|cycle| cycle.iter().map(|step| step.slot))
    }

    /// The point of the face's surface that is nearest to `point`, as it is found from the parameters `guess`, to about
    /// `tolerance`. Its parameters are in the period of the guess. It may lie outside the trim.
    pub fn project(&self, point: DVec3, guess: DVec2, tolerance: f64) -> (DVec2, DVec3) {
        let uv = self.chart.project(point, guess, tolerance).uv;
        (uv, self.chart.jet(uv).point)
    }

    /// Where `point`, which is the surface's point at `uv`, lies. Angles may be in any period.
    #[inline]
    pub fn classify(&self, uv: DVec2, point: DVec3) -> Place {
        if self.pole_corners.iter().any(|pole| pole.point.distance_squared(point) <= pole.tolerance * pole.tolerance) {
            return Place::Border;
        }
        let Some(uv) = self.in_window(uv) else { return Place::Outside };
        if self.core[0].cmple(uv).all() && uv.cmple(self.core[1]).all() {
            return Place::Inside;
        }
        self.classify_in(&self.grid.cell(self.grid.index(uv)), uv, point, None)
    }

    /// Where the rectangle lies. `Inside` and `Outside` hold for all of it, clear of the border; `Partial` says nothing.
    pub fn classify_rect(&self, low: DVec2, high: DVec2) -> Cover {
        if !(low.is_finite() && high.is_finite()) {
            return Cover::Partial;
        }
        let (window, period) = (&self.window, self.chart.period);
        // From the period in which it starts, the rectangle may reach into the window of the next one.
        let parts = |axis: usize| {
            let shift = match period[axis] {
                0.0 => 0.0,
                period => period * ((low[axis] - window.low[axis]) / period).floor(),
            };
            let shifts = [shift, shift + period[axis]].into_iter().take(if period[axis] > 0.0 { 2 } else { 1 });
            let clipped = move |shift: f64| {
                [(low[axis] - shift).max(window.low[axis]), (high[axis] - shift).min(window.high[axis])]
            };
            shifts.map(clipped).filter(|part| part[0] <= part[1])
        };
        for (u, v) in parts(0).flat_map(|u| parts(1).map(move |v| (u, v))) {
            if self.border_meets(DVec2::new(u[0], v[0]), DVec2::new(u[1], v[1])) {
                return Cover::Partial;
            }
        }
        let at_corner = |pole: &Pole| {
            (low[pole.axis]..=high[pole.axis]).contains(&pole.at)
                && self.pole_corners.iter().any(|corner| corner.point.distance(pole.point) <= 2.0 * corner.tolerance)
        };
        if self.chart.poles.iter().any(at_corner) {
            return Cover::Partial;
        }
        let beyond = |pole: &Pole| low[pole.axis] < pole.at && pole.at < high[pole.axis];
        let middle = low.midpoint(high);
        let middle = if self.chart.poles.iter().any(beyond) { self.chart.clamped(middle) } else { middle };
        let inside = self.in_window(middle).is_some_and(|uv| {
            let cell = self.grid.cell(self.grid.index(uv));
            self.members(&cell).fold(cell.anchor_inside, |inside, segment| inside ^ segment.crosses(cell.anchor, uv))
        });
        if inside { Cover::Inside } else { Cover::Outside }
    }

    /// A few parameters well inside the face, the best first. A sliver narrower than its tolerance gives one on its edge.
    pub fn interior_points(&self) -> &[DVec2] {
        self.interior.get_or_init(|| self.find_interior())
    }

    /// The parameters on the face of the edge in `slot` of the face's uses, at the edge's parameter `t`. At a pole they
    /// are the limit along the edge, and on the seam of a spline they are on the side of this use.
    pub fn edge_uv(&self, slot: usize, t: f64) -> DVec2 {
        let uv = self.unwrapped_edge_uv(slot, t);
        if matches!(self.chart.surface, Surface::Canonical(_)) {
            return self.chart.near(uv, self.bounds[0].midpoint(self.bounds[1]));
        }
        let mut uv = self.chart.wrapped(uv);
        if self.chart.period != DVec2::ZERO {
            let (rim, [low, high]) = (&self.rims[slot], self.chart.domain);
            let ([a, b], reach) = (rim.path.link_at(t), self.chart.foot_at(uv, DVec3::ZERO).reach());
            let slack = (2.0 * rim.tolerance * reach).min(1e-2 * self.chart.period);
            let (chord, inward) = (b.uv - a.uv, if rim.face_on_left { 1.0 } else { -1.0 });
            let at_seam = (uv - low).min(high - uv).cmplt(slack);
            for axis in (0..2).filter(|&axis| at_seam.test(axis)) {
                let along_seam = chord[axis].abs() <= 2.0 * slack[axis];
                let from_seam = self.chart.near(a.uv.midpoint(b.uv), low)[axis] - low[axis];
                let towards = if along_seam { inward * chord.perp()[axis] } else { from_seam };
                if (towards > 0.0) != (uv[axis] - low[axis] < slack[axis]) {
                    uv[axis] = if towards > 0.0 { low[axis] } else { high[axis] };
                }
            }
        }
        uv
    }

    /// Rectangles within the domain of a spline that hold the band of the edge in `slot`, over a range of its parameter.
    pub fn edge_band(&self, slot: usize, [start, end]: [f64; 2]) -> Vec<[DVec2; 2]> {
        let (rim, chart, mut band) = (&self.rims[slot], &self.chart, Vec::new());
        let first = rim.path.nodes[1..].partition_point(|node| node.t <= start).min(rim.pads.len() - 1);
        for (link, &pad) in rim.path.nodes.windows(2).zip(&rim.pads).skip(first) {
            // The ends of a part of a link may themselves lie at one side of the band.
            let from = if link[0].t < start { self.unwrapped_edge_uv(slot, start) } else { link[0].uv };
            let to = if link[1].t > end { self.unwrapped_edge_uv(slot, end) } else { link[1].uv };
            let pad = if [from, to] == [link[0].uv, link[1].uv] { pad } else { 2.0 * pad };
            let [low, high] = [from.min(to) - pad, from.max(to) + pad].map(|corner| chart.clamped(corner));

            // Across a seam it is in two parts, one at each end of the domain.
            let parts = |axis: usize| {
                let ([first, last], period) = (chart.domain.map(|corner| corner[axis]), chart.period[axis]);
                let shift = if period > 0.0 { period * ((low[axis] - first) / period).floor() } else { 0.0 };
                let shifts = [shift, shift + period].into_iter().take(if period > 0.0 { 2 } else { 1 });
                let clipped = move |shift: f64| [(low[axis] - shift).max(first), (high[axis] - shift).min(last)];
                shifts.map(clipped).filter(|part| part[0] <= part[1])
            };
            band.extend(parts(0).flat_map(|u| parts(1).map(move |v| [0, 1].map(|end| DVec2::new(u[end], v[end])))));
            if link[1].t >= end {
                break;
            }
        }
        band
    }

    /// As [`Self::edge_uv`], but continuous along the edge.
    pub(crate) fn unwrapped_edge_uv(&self, slot: usize, t: f64) -> DVec2 {
        let rim = &self.rims[slot];
        let [a, b] = rim.path.link_at(t);
        let guess = a.uv.lerp(b.uv, ((t - a.t) / (b.t - a.t)).clamp(0.0, 1.0));
        let [first, last] = rim.path.poles.map(|pole| pole.is_some());
        if t == a.t || t == b.t || (first && a.t == rim.range[0]) || (last && b.t == rim.range[1]) {
            return guess;
        }
        self.chart.project(rim.curve.point(t), guess, trace::last_step(self.resolution)).uv
    }

    /// The same point in the period of the window, if it is in that.
    #[inline]
    fn in_window(&self, mut uv: DVec2) -> Option<DVec2> {
        let Window { low, high, .. } = self.window;
        // A pole or a seam on the window's side may be missed by rounding.
        let slack = 1e-12 * (high - low + low.abs());
        let within = |uv: DVec2| (low - slack).cmple(uv).all() && uv.cmple(high + slack).all();
        if !within(uv) {
            for axis in 0..2 {
                let (period, apart) = (self.chart.period[axis], 0.5 * (low[axis] + high[axis]) - uv[axis]);
                if period > 0.0 && apart.abs() > 0.5 * period {
                    uv[axis] += if apart.abs() < 1.5 * period {
                        period.copysign(apart)
                    } else {
                        period * (apart / period).round()
                    };
                }
            }
            if !within(uv) {
                return None;
            }
        }
        Some(uv.clamp(low, high))
    }

    #[inline]
    fn members<'a>(&'a self, cell: &Cell<'a>) -> impl Iterator<Item = &'a Segment> + use<'a> {
        cell.members.iter().map(|&index| &self.grid.segments[index as usize])
    }

    fn border_meets(&self, low: DVec2, high: DVec2) -> bool {
        if self.core[0].cmple(low).all() && high.cmple(self.core[1]).all() {
            return false;
        }
        let (first, last) = (self.grid.index(low), self.grid.index(high));
        let mut cells = (first[1]..=last[1]).flat_map(|row| (first[0]..=last[0]).map(move |column| [column, row]));
        cells.any(|index| self.members(&self.grid.cell(index)).any(|segment| segment.meets(low, high)))
    }

    /// The segments of `unasked` count as part of the polygon only.
    #[inline]
    fn classify_in(&self, cell: &Cell, uv: DVec2, point: DVec3, unasked: Option<Owner>) -> Place {
        let mut inside = cell.anchor_inside;
        for segment in self.members(cell) {
            inside ^= segment.crosses(cell.anchor, uv);
            if segment.side(uv).abs() <= segment.width && Some(segment.owner) != unasked {
                match self.in_lens(segment, uv, point) {
                    Some(in_lens) => inside ^= in_lens,
                    None => return Place::Border,
                }
            }
        }
        if inside { Place::Inside } else { Place::Outside }
    }

    /// Whether the point lies between the segment and the true edge, or `None` if it is on the border.
    #[inline(never)]
    fn in_lens(&self, segment: &Segment, uv: DVec2, point: DVec3) -> Option<bool> {
        let [low, high] = segment.extent();
        if !(low.cmple(uv).all() && uv.cmple(high).all()) {
            return Some(false);
        }
        let normal = self.chart.normal(uv);
        let clear = |from: DVec3, tolerance: f64| {
            (point - from).reject_from_normalized(normal).length_squared() > tolerance * tolerance
        };
        let rim = match segment.owner {
            Owner::Edge(slot) => &self.rims[slot as usize],
            Owner::Joint(index) => {
                let corner = &self.joints[index as usize];
                return clear(corner.point, corner.tolerance).then_some(false);
            }
        };
        let (along, side) = (segment.along.dot(uv - segment.a), segment.side(uv));
        let t = rim.curve.nearest(point, lerp(segment.t, along.clamp(0.0, 1.0)), rim.range);
        let mut jet = rim.curve.jet(t);
        if !clear(jet.point, rim.tolerance) {
            return None;
        }
        if segment.bulge == 0.0 || side.abs() > segment.bulge || !(0.0..=1.0).contains(&along) {
            return Some(false);
        }
        // Where control points coincide the curve stands still, and its heading is that of a point nearby.
        if jet.dt.length() * (segment.t[1] - segment.t[0]) <= rim.tolerance {
            jet.dt = rim.curve.jet(lerp([t, lerp(segment.t, 0.5)], 1e-3)).dt;
        }
        Some((jet.dt.cross(point - jet.point).dot(normal) > 0.0) != (side > 0.0))
    }
}
