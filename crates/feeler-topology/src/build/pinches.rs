//! Splines that pinch to a point within their domain, as where a revolved profile crosses its axis.
//!
//! A chart has poles on its sides only, so such a spline is cut down to the lobe between pinches that holds the face.

use super::draft::{Draft, DraftFace, Given};
use crate::carrier::{Surface, distance_to_chord, lerp};
use crate::model::Edge;
use crate::raw::ShellKind;
use crate::thresholds::{ALONG_SIDE, CROSSING, ON_LOBE, PINCH_ON_KNOT, TOUCHING};
use crate::trim::{Chart, Finder, Slack, on_axis};
use crate::{Entity, SolidError};
use feeler_geom::{Aabb, DVec2, DVec3, Jet1};
use feeler_nurbs::{Descent, Direction, NurbsSurface};
use rayon::prelude::*;

const UNTOLD: &str = "its surface pinches to a point, and its bounds do not tell on which side of that it lies";

impl Draft {
    /// Leaves no face with a pinch inside the domain of its spline, except a sheet that is the whole of it.
    pub fn cut_at_pinches(&mut self) -> Result<(), SolidError> {
        let (edges, shells, resolution) = (&self.edges, &self.shells, self.resolution);
        let cut = |face: &mut DraftFace| {
            let whole_sheet = face.given == Given::Nothing && shells[face.shell].1 == ShellKind::Open;
            whole_sheet || (0..2).all(|axis| cut_face(face, axis, edges, resolution).is_some())
        };
        let told: Vec<bool> = self.faces.par_iter_mut().with_min_len(16).map(cut).collect();
        for (face, told) in std::mem::take(&mut self.faces).into_iter().zip(told) {
            if told {
                self.faces.push(face);
            } else {
                let error = SolidError::Topology { entity: Entity::Face(face.id), reason: UNTOLD };
                self.give_up(face.id, face.shell, error)?;
            }
        }
        Ok(())
    }
}

/// Gives `None` if there are pinches along `axis`, and no one lobe is the face's.
fn cut_face(face: &mut DraftFace, axis: usize, edges: &[Edge], resolution: f64) -> Option<()> {
    let Surface::Spline(spline) = &face.surface else { return Some(()) };
    let lines = Lines { spline, axis };
    let (pinches, width) = lines.pinches();
    if pinches.is_empty() {
        return Some(());
    }
    let mut lobes = lines.lobes(&pinches, width)?;
    let index = match face.given {
        _ if lobes.len() == 1 => 0,
        Given::Edges => {
            let own = face.loops.iter().flatten().map(|used| &edges[used.edge]);
            let points: Vec<DVec3> = own.flat_map(|edge| [0.0, 0.27, 0.5, 0.73, 1.0].map(|at| edge.at(at))).collect();
            lobe_with(&lobes, axis, &points, resolution)?
        }
        Given::Nothing | Given::Vertices => return None,
    };
    face.surface = lobes.swap_remove(index).surface;
    Some(())
}

/// The one lobe on which all the points lie.
fn lobe_with(lobes: &[Chart], axis: usize, points: &[DVec3], resolution: f64) -> Option<usize> {
    let finders: Vec<Finder> = lobes.iter().map(|lobe| Finder::new(lobe, resolution)).collect();
    let off = |lobe: usize, point: DVec3| finders[lobe].feet(point, 0.0).first().map_or(f64::INFINITY, |foot| foot.off);
    let (mut worst, mut sloppiness) = (vec![0.0f64; lobes.len()], 0.0f64);
    for &point in points {
        let mut least = f64::INFINITY;
        for (lobe, worst) in worst.iter_mut().enumerate() {
            let off = off(lobe, point);
            (*worst, least) = (worst.max(off), least.min(off));
        }
        sloppiness = sloppiness.max(least);
    }

    // A lobe fits if no point is much farther from it than from the surface as a whole.
    let slack = ON_LOBE * Aabb::from_points(points.iter().copied()).size().length() + resolution;
    let fitting: Vec<usize> = (0..lobes.len()).filter(|&lobe| worst[lobe] <= 2.0 * sloppiness + slack).collect();
    if let [only] = fitting[..] {
        return Some(only);
    }

    // A profile that is symmetric about its axis sweeps one surface twice, with opposite normals. Either copy will do
    // if it has an open side, for then the normal has no say in which part is the face.
    let covers = |lobe: usize, other: usize| {
        let [low, high] = lobes[other].domain;
        let lattice = (0..15).map(|k| (DVec2::new(f64::from(k % 3), f64::from(k / 3)) + 0.4) / DVec2::new(3.0, 5.0));
        lattice.into_iter().all(|at| off(lobe, lobes[other].surface.point(low + (high - low) * at)) <= slack)
    };
    fitting.iter().copied().find(|&lobe| {
        (0..2).any(|side| lobes[lobe].is_open(axis, side))
            && fitting.iter().all(|&other| other == lobe || covers(lobe, other))
    })
}

/// The lines of a spline on which the parameter `axis` is constant.
struct Lines<'a> {
    spline: &'a NurbsSurface,
    axis: usize,
}

impl Lines<'_> {
    fn range(&self, axis: usize) -> [f64; 2] {
        self.spline.domain().map(|corner| corner[axis])
    }

    fn uv(&self, t: f64, along: f64) -> DVec2 {
        on_axis(self.axis, t, lerp(self.range(1 - self.axis), along))
    }

    /// The vector between two points of the line at `t`, which vanishes at a pinch.
    fn chord(&self, t: f64) -> Jet1 {
        let [a, b] = [0.13, 0.66].map(|along| self.spline.jet(self.uv(t, along)));
        let (dt, dtt) = if self.axis == 0 { (a.du - b.du, a.duu - b.duu) } else { (a.dv - b.dv, a.dvv - b.dvv) };
        Jet1 { point: a.point - b.point, dt, dtt }
    }

    /// How far the line at `t` strays from a point of it.
    fn spread(&self, t: f64) -> f64 {
        let points = ALONG_SIDE.map(|at| self.spline.point(self.uv(t, at)));
        points.iter().map(|point| point.distance(points[3])).fold(0.0, f64::max)
    }

    fn is_thin(&self, range: [f64; 2], limit: f64) -> bool {
        [0.0, 0.19, 0.37, 0.71, 1.0].iter().all(|&at| self.spread(lerp(range, at)) <= limit)
    }

    /// The parameters of the lines that are points, in order and without the poles on the sides; and the width.
    fn pinches(&self) -> (Vec<f64>, f64) {
        let (breaks, [low, high]) = (self.spline.breaks()[self.axis], self.range(self.axis));
        let each = 2 * self.spline.degrees()[self.axis];
        let within =
            breaks.windows(2).flat_map(|ends| (0..each).map(|k| lerp([ends[0], ends[1]], k as f64 / each as f64)));
        let stations: Vec<(f64, DVec3)> = within.chain([high]).map(|t| (t, self.chord(t).point)).collect();
        let width = stations.iter().map(|station| station.1.length()).fold(0.0, f64::max);

        // A pinch lies where the chord can reach zero between two stations, and the whole line is then a point.
        let mut found = Vec::new();
        for (index, ends) in stations.windows(2).enumerate() {
            let [(start, from), (end, to)] = [ends[0], ends[1]];
            let [before, after] = [index.saturating_sub(1), (index + 2).min(stations.len() - 1)].map(|k| stations[k].1);
            let change = from.distance(to).max(before.distance(from)).max(to.distance(after));
            if distance_to_chord(DVec3::ZERO, from, to) > change + TOUCHING * width {
                continue;
            }
            let t = Descent::along(|t| self.chord(t), [start, end], DVec3::ZERO, start.midpoint(end)).uv.x;
            let t =
                [start, end].into_iter().find(|near| (t - near).abs() <= PINCH_ON_KNOT * (end - start)).unwrap_or(t);
            let reverses = from.dot(to) < 0.0 || (before.dot(after) < 0.0 && start < t && t < end);
            let at_pole = |side: f64| self.is_thin([side, t], Slack::USUAL.collapse * width);
            if self.spread(t) <= width * if reverses { CROSSING } else { TOUCHING } && !at_pole(low) && !at_pole(high) {
                found.push(t);
            }
        }
        found.dedup();
        (found, width)
    }

    /// The parts between the pinches. On a closed spline one of them runs across the seam.
    fn lobes(&self, pinches: &[f64], width: f64) -> Option<Vec<Chart>> {
        let [low, high] = self.range(self.axis);
        let cuts: Vec<f64> = [low].into_iter().chain(pinches.iter().copied()).chain([high]).collect();
        let ranges = cuts.windows(2).map(|ends| [ends[0], ends[1]]);
        let ranges: Vec<[f64; 2]> = ranges.filter(|&range| !self.is_thin(range, TOUCHING * width)).collect();

        let direction = [Direction::U, Direction::V][self.axis];
        let is_closed = || Chart::new(&Surface::Spline(self.spline.clone()), Slack::USUAL).period[self.axis] > 0.0;
        let (apart, across_seam) = match ranges[..] {
            [first, ref inner @ .., last] if is_closed() => {
                (inner, Some(self.spline.joined_parts(direction, last, first)))
            }
            _ => (&ranges[..], None),
        };
        let parts = apart.iter().map(|&range| self.spline.part(direction, range)).chain(across_seam);
        parts.map(|part| Some(Chart::new(&Surface::Spline(part.ok()?), Slack::USUAL))).collect()
    }
}
