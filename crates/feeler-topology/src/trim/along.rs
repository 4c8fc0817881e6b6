//! The parameters of a face along its edges.

use super::face::Trim;
use super::trace;
use crate::carrier::Surface;
use crate::thresholds::NEAR_SEAM;
use feeler_geom::{DVec2, DVec3};

impl Trim {
    /// The parameters on the face of the edge in `slot` of the face's uses, at the edge's parameter `t`. At a pole they
    /// are the limit along the edge, and on the seam of a spline they are on the side of this use.
    pub fn edge_uv(&self, slot: usize, t: f64) -> DVec2 {
        let uv = self.unwrapped_edge_uv(slot, t);
        if matches!(self.chart.surface, Surface::Canonical(_)) {
            return self.chart.near(uv, self.bounds[0].midpoint(self.bounds[1]));
        }

        // On the seam of a spline there are two answers, and the right one is that towards the face.
        let mut uv = self.chart.wrapped(uv);
        if self.chart.period != DVec2::ZERO {
            let (rim, [low, high]) = (&self.rims[slot], self.chart.domain);
            let ([a, b], reach) = (rim.path.link_at(t), self.chart.foot_at(uv, DVec3::ZERO).reach());
            let slack = (2.0 * rim.tolerance * reach).min(NEAR_SEAM * self.chart.period);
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
}
