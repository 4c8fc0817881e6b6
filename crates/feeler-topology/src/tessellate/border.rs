//! The sampled border of a face within one rectangle of parameters.
//!
//! A face that runs all the way round is cut open along a line that its edges cross only at samples. Points on that
//! line appear on both sides of the rectangle, and all points on a pole are one vertex.

use crate::carrier::lerp;
use crate::model::Model;
use crate::thresholds::{LAYOUT_MARGIN, ON_CUT};
use crate::trim::{Step, Trim};
use feeler_geom::{DVec2, DVec3};

/// A vertex of the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Vertex(u32),
    /// An edge and an index among its samples, other than the first and the last.
    Sample(u32, u32),
    /// It belongs to one face alone.
    Inner(u32),
}

impl Key {
    /// The point of a vertex or a sample.
    pub fn point(self, model: &Model, samples: &[Vec<f64>]) -> DVec3 {
        match self {
            Self::Vertex(vertex) => model.vertices[vertex as usize].point,
            Self::Sample(edge, index) => model.edges[edge as usize].curve.point(samples[edge as usize][index as usize]),
            Self::Inner(_) => unreachable!("an inner point is kept by its face"),
        }
    }
}

/// The chord between two samples, with the face on its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chord {
    pub keys: [Key; 2],
    pub ends: [DVec2; 2],
    pub slot: usize,
    /// The index of its sample with the lower parameter.
    pub index: usize,
    /// The edge's parameters at its samples.
    pub range: [f64; 2],
}

pub(super) struct Border {
    pub chords: Vec<Chord>,
    pub low: DVec2,
    pub high: DVec2,
    /// Whether the rectangle is one period wide, so that its sides are the same line.
    pub cut: [bool; 2],
}

/// Where to cut a face open in each direction: far from the nodes of its edges.
pub(super) fn cuts(trim: &Trim) -> [Option<f64>; 2] {
    [0, 1].map(|axis| {
        let (period, start) = (trim.chart.period[axis], trim.window.low[axis]);
        trim.window.full[axis].then(|| {
            let nodes = trim.rims.iter().filter(|rim| !rim.is_seam).flat_map(|rim| &rim.path.nodes);
            let mut taken: Vec<f64> = nodes.map(|node| (node.uv[axis] - start).rem_euclid(period)).collect();
            taken.sort_by(f64::total_cmp);
            taken.extend(taken.first().map(|first| first + period));
            let widest = taken.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
            start + widest.map_or(0.0, |gap| lerp([gap[0], gap[1]], 0.6137))
        })
    })
}

/// A sample on the way round, and the chord from there to the next one, if the way does not pass through a pole.
struct Station {
    key: Key,
    uv: DVec2,
    onward: Option<(usize, usize, [f64; 2])>,
}

impl Border {
    pub fn new(model: &Model, face: usize, cuts: [Option<f64>; 2], samples: &[Vec<f64>]) -> Self {
        let trim = &model.faces[face].trim;
        let (window, period) = (trim.window, trim.chart.period);
        let margin = LAYOUT_MARGIN * (window.high - window.low);
        let mut corners = [window.low - margin, window.high + margin];
        for pole in &trim.chart.poles {
            corners[pole.side][pole.axis] = trim.chart.clamped(corners[pole.side])[pole.axis];
        }
        let [mut low, mut high] = corners;
        for axis in 0..2 {
            if let Some(at) = cuts[axis] {
                (low[axis], high[axis]) = (at, at + period[axis]);
            }
        }
        let mut border = Self { chords: Vec::new(), low, high, cut: window.full };
        for cycle in &trim.cycles {
            let mut stations = stations(model, face, cycle, samples);
            stations.iter_mut().for_each(|station| station.uv = border.placed(trim, station.uv));
            border.add_cycle(stations);
        }
        border
    }

    /// The same point in the rectangle, on its low side if it is on a cut.
    fn placed(&self, trim: &Trim, uv: DVec2) -> DVec2 {
        let mut uv = trim.chart.near(uv, self.low.midpoint(self.high)).clamp(self.low, self.high);
        for axis in 0..2 {
            let apart = (uv[axis] - self.low[axis]).min(self.high[axis] - uv[axis]);
            if self.cut[axis] && apart <= ON_CUT * trim.chart.period[axis] {
                uv[axis] = self.low[axis];
            }
        }
        uv
    }

    fn add_cycle(&mut self, mut stations: Vec<Station>) {
        let (count, half) = (stations.len(), 0.5 * (self.high - self.low));
        let pairs = || (0..count).map(|index| [index, (index + 1) % count]);
        let axes = || (0..2).filter(|&axis| self.cut[axis]);
        for (pair, axis) in pairs().flat_map(|pair| axes().map(move |axis| (pair, axis))) {
            // Where a wiggle or a gap takes a chord across the cut between two samples, the nearer one moves onto it.
            let ends = pair.map(|index| stations[index].uv[axis]);
            let apart = ends.map(|at| (at - self.low[axis]).min(self.high[axis] - at));
            if stations[pair[0]].onward.is_some() && (ends[1] - ends[0]).abs() > half[axis] {
                stations[pair[usize::from(apart[1] < apart[0])]].uv[axis] = self.low[axis];
            }
        }
        let mut chords = Vec::new();
        for pair in pairs() {
            let Some((slot, index, range)) = stations[pair[0]].onward else { continue };
            let mut ends = pair.map(|index| stations[index].uv);
            for (axis, end) in axes().flat_map(|axis| [(axis, 0), (axis, 1)]) {
                if ends[end][axis] == self.low[axis] && ends[1 - end][axis] - self.low[axis] > half[axis] {
                    ends[end][axis] = self.high[axis];
                }
            }
            chords.push(Chord { keys: pair.map(|index| stations[index].key), ends, slot, index, range });
        }
        self.chords.extend(chords);
    }
}

fn stations(model: &Model, face: usize, cycle: &[Step], samples: &[Vec<f64>]) -> Vec<Station> {
    let face = &model.faces[face];
    let mut stations = Vec::new();
    for &Step { slot, forward } in cycle {
        let edge = face.uses[slot].edge;
        let (all, last) = (&samples[edge], samples[edge].len() - 1);
        let ends_at_pole = face.trim.rims[slot].path.poles[usize::from(forward)].is_some();
        for step in 0..last + usize::from(ends_at_pole) {
            let index = if forward { step } else { last - step };
            let key = match index {
                0 => Key::Vertex(model.edges[edge].vertices[0] as u32),
                _ if index == last => Key::Vertex(model.edges[edge].vertices[1] as u32),
                _ => Key::Sample(edge as u32, index as u32),
            };
            let onward = (step < last).then(|| if forward { index } else { index - 1 });
            let onward = onward.map(|lower| (slot, lower, [all[lower], all[lower + 1]]));
            stations.push(Station { key, uv: face.trim.unwrapped_edge_uv(slot, all[index]), onward });
        }
    }
    stations
}
