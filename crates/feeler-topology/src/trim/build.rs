//! From an outline to a trim: the choice of the inside, and the side of each edge that it lies on.

use super::face::{Corner, Place, Rim, Trim};
use super::grid::Grid;
use super::outline::{Outline, Parts, Step};
use super::region::{GENERIC, Region, Window, open_side};
use super::segment::{Owner, Segment};
use super::trace::Link;
use crate::carrier::{Surface, lerp};
use crate::raw::RawUse;
use crate::thresholds::{CELLS_BESIDE_CORE, CELLS_PER_SEGMENT, LEAST_CORE, MAX_VOTERS, SAME_PARAMETER, VOTES};
use feeler_geom::DVec2;
use std::sync::OnceLock;

impl Trim {
    /// Where the surface leaves a choice, the face lies to the left of most of the loops as given, seen from the side
    /// that `reversed` names.
    pub(crate) fn new(outline: &Outline, reversed: bool, parts: Parts) -> Self {
        let (trim, sure) = Self::of_class(outline, reversed, parts, false);
        let agreement = |slot: usize| {
            let length: f64 = outline.traces[slot].links.iter().map(|link| link.length).sum();
            if trim.rims[slot].face_on_left == (outline.uses[slot].forward != reversed) { length } else { -length }
        };
        if trim.has_complement() && (0..sure.len()).filter(|&slot| sure[slot]).map(agreement).sum::<f64>() < 0.0 {
            return trim.complement(outline, reversed, parts);
        }
        trim
    }

    /// Whether the rest of the surface would also be a face with these edges.
    pub(crate) fn has_complement(&self) -> bool {
        open_side(&self.chart).is_none() && !self.cycles.is_empty()
    }

    /// The trim of the rest of the surface.
    pub(crate) fn complement(&self, outline: &Outline, reversed: bool, parts: Parts) -> Self {
        Self::of_class(outline, reversed, parts, !self.is_complement).0
    }

    /// Also gives, for each use, whether its side was found from the geometry.
    fn of_class(outline: &Outline, reversed: bool, parts: Parts, is_complement: bool) -> (Self, Vec<bool>) {
        let chart = &outline.chart;

        // Edges and vertices take their tolerances, which make the bands.
        let rim = |(slot, used): (usize, &RawUse)| {
            let edge = &parts.edges[used.edge];
            let tolerance = edge.tolerance.max(parts.resolution);
            let pad = |link: &Link| link.along.perp().abs() * link.bulge + link.reach * (2.0 * tolerance);
            Rim {
                curve: edge.curve.clone(),
                range: edge.range,
                tolerance,
                path: outline.traces[slot].path.clone(),
                pads: outline.traces[slot].links.iter().map(pad).collect(),
                face_on_left: outline.twins[slot].map_or(used.forward != reversed, |twin| slot < twin),
                is_seam: outline.twins[slot].is_some(),
            }
        };
        let rims: Vec<Rim> = outline.uses.iter().enumerate().map(rim).collect();
        let corner = |vertex: usize| {
            let vertex = &parts.vertices[vertex];
            Corner { point: vertex.point, tolerance: vertex.tolerance.max(parts.resolution) }
        };
        let joints: Vec<Corner> = outline.joints.iter().map(|joint| corner(joint.vertex)).collect();
        let at_poles = outline.pole_vertices(parts.edges).filter(|&(.., seam)| !seam);
        let mut pole_corners: Vec<Corner> = at_poles.map(|(vertex, ..)| corner(vertex)).collect();
        pole_corners.dedup();
        let segments = outline.segments(|owner| match owner {
            Owner::Edge(slot) => rims[slot as usize].tolerance,
            Owner::Joint(index) => joints[index as usize].tolerance,
        });

        // The polygon, in the one period that holds the face.
        let region = Region::new(chart, &segments, is_complement);
        let window = region.window();
        let copies: Vec<Segment> =
            segments.iter().flat_map(|segment| segment.copies(chart.period, window.low, window.high)).collect();
        let pad = segments.iter().fold(DVec2::ZERO, |pad, segment| pad.max(segment.pad));
        let core = core(outline, &window, pad).filter(|&[low, high]| {
            !copies.iter().any(|segment| segment.meets(low, high)) && region.holds(low + (high - low) * GENERIC)
        });

        let grid =
            Grid::new(&region, copies, &window, if core.is_some() { CELLS_BESIDE_CORE } else { CELLS_PER_SEGMENT });
        let mut trim = Self {
            core: core.unwrap_or([DVec2::INFINITY, DVec2::NEG_INFINITY]),
            window,
            bounds: bounds(outline, &window, &segments),
            chart: chart.clone(),
            grid,
            rims,
            joints,
            pole_corners,
            cycles: Vec::new(),
            is_complement,
            resolution: parts.resolution,
            interior: OnceLock::new(),
        };

        // The trim itself now tells on which side of each loop it lies, and the loop is turned to have it on the left.
        let mut sure = vec![false; outline.uses.len()];
        for cycle in &outline.cycles {
            let vote = trim.vote(outline, cycle);
            // A sliver narrower than its tolerance keeps the sense that it was given.
            let as_given = trim.rims[cycle[0].slot].face_on_left == cycle[0].forward;
            let mut cycle = cycle.clone();
            if vote < 0.0 || (vote == 0.0 && !as_given) {
                cycle.reverse();
                cycle.iter_mut().for_each(|step| step.forward = !step.forward);
            }
            for step in &cycle {
                (trim.rims[step.slot].face_on_left, sure[step.slot]) = (step.forward, vote != 0.0);
            }
            trim.cycles.push(cycle);
        }
        debug_assert!(trim.cycles.iter().flatten().all(|step| !trim.rims[step.slot].is_seam));
        (trim, sure)
    }

    /// Positive if the face lies on the left of the cycle, and 0 if its edges are too near each other to tell.
    fn vote(&self, outline: &Outline, cycle: &[Step]) -> f64 {
        let links = |step: &Step| {
            let step = *step;
            outline.traces[step.slot].links.iter().enumerate().map(move |(index, link)| (link.length, step, index))
        };
        let mut longest: Vec<(f64, Step, usize)> = cycle.iter().flat_map(links).collect();
        longest.sort_by(|a, b| b.0.total_cmp(&a.0));
        let votes = longest.into_iter().take(MAX_VOTERS).filter_map(|(length, step, index)| {
            Some(if self.inside_on_left(step.slot, index)? == step.forward { length } else { -length })
        });
        votes.take(VOTES).sum()
    }

    /// Whether the face lies on the left of the middle of one link of an edge, unless another edge is too near.
    fn inside_on_left(&self, slot: usize, link: usize) -> Option<bool> {
        let (rim, owner) = (&self.rims[slot], Owner::Edge(slot as u32));
        let t = [link, link + 1].map(|node| rim.path.nodes[node].t);
        let uv = self.in_window(self.unwrapped_edge_uv(slot, lerp(t, 0.47)))?;
        let cell = self.grid.cell(self.grid.index(uv));
        let mut members = cell.members.iter().map(|&index| &self.grid.segments[index as usize]);
        let own = members.find(|segment| segment.owner == owner && segment.t == t && segment.meets(uv, uv))?;
        match self.classify_in(&cell, uv, self.chart.jet(uv).point, Some(owner)) {
            Place::Border => None,
            place => Some((place == Place::Inside) == (own.side(uv) > 0.0)),
        }
    }
}

/// The window without the strips where the border of a rectangular face would run.
fn core(outline: &Outline, window: &Window, pad: DVec2) -> Option<[DVec2; 2]> {
    let inset = 4.0 * pad + SAME_PARAMETER * (window.high - window.low);
    let mut core = [window.low, window.high];
    for axis in (0..2).filter(|&axis| !window.full[axis]) {
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            if outline.chart.pole(axis, side).is_none_or(|pole| pole.at != core[side][axis]) {
                core[side][axis] += sign * inset[axis];
            }
        }
    }
    let filled = (core[1] - core[0]).cmpgt(LEAST_CORE * (window.high - window.low)).all();
    filled.then_some(core)
}

/// The window, within the domain of a spline.
fn bounds(outline: &Outline, window: &Window, segments: &[Segment]) -> [DVec2; 2] {
    let chart = &outline.chart;
    let [mut low, mut high] = [window.low, window.high].map(|corner| chart.clamped(corner));
    if matches!(chart.surface, Surface::Spline(_)) {
        let [start, end] = chart.domain;
        let margin = |segment: &Segment| segment.pad - segment.along.perp().abs() * segment.bulge;
        let slack = 3.0 * segments.iter().map(margin).fold(DVec2::ZERO, DVec2::max);
        for axis in 0..2 {
            // A face that passes the seam by more than its tolerance is in two parts, one at each end of the domain.
            if low[axis] < start[axis] - slack[axis] || high[axis] > end[axis] + slack[axis] {
                (low[axis], high[axis]) = (start[axis], end[axis]);
            }
        }
        (low, high) = (low.max(start), high.min(end));
    }
    [low, high]
}
