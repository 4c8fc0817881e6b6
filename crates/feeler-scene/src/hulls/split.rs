//! Splits a cover into nearly convex parts, always cutting the part whose hull stands farthest out of the body.
//!
//! The measure is sampled, and only steers the cuts: each cell is in one part whatever it says.

use super::Node;
use super::cover::{Cell, Cover};
use crate::thresholds::hulls::{GAUGE_ACCURACY, LEAST_SHARE, MAX_PARTS, SAMPLE_BUDGET, SAMPLES};
use feeler_contact::{Query, Shape, Tracker};
use feeler_convex::{Convex, Kind};
use feeler_geom::{Aabb, DVec3, Pose};
use feeler_mesh::Mesh;
use std::ops::Range;

/// A part that is not convex enough, and the plane to cut it by.
struct Cut {
    node: usize,
    cells: Range<usize>,
    concavity: f64,
    point: DVec3,
    normal: DVec3,
}

/// Measures how far points are from a body.
enum Gauge<'a> {
    Mesh(&'a Mesh),
    Other(Box<Tracker>),
}

impl<'a> Gauge<'a> {
    fn new(shape: &'a Shape, accuracy: f64) -> Option<Self> {
        Mesh::of(shape).map(Self::Mesh).or_else(|| {
            let query = Query::new().accuracy(accuracy).budget(SAMPLE_BUDGET).parallel(false);
            Some(Self::Other(Box::new(Tracker::new(shape, &Shape::point(DVec3::ZERO).ok()?, query))))
        })
    }

    /// The distance, which is 0 in the material, if it is more than `least`.
    fn beyond(&mut self, point: DVec3, least: f64) -> Option<f64> {
        match self {
            Self::Mesh(mesh) => {
                Some(mesh.project(point).ok()?.distance).filter(|&far| far > least && !mesh.contains(point))
            }
            Self::Other(tracker) => {
                let report = tracker.update(Pose::IDENTITY, Pose::from_translation(point).ok()?).ok()?;
                Some(report.gap.distance).filter(|&far| far > least)
            }
        }
    }
}

/// The hull of some cells, unless its coordinates are too large for the convex kernel.
pub(super) fn node(cover: &Cover, cells: Range<usize>, rounding: f64) -> Option<Node> {
    let cells = &cover.cells[cells];
    let mut corners: Vec<_> = cells.iter().flat_map(|cell| &cover.corners[cell.corners.clone()]).copied().collect();
    corners.sort_unstable();
    corners.dedup();
    let points: Vec<_> = corners.iter().map(|&corner| cover.points[corner as usize]).collect();
    let center = Aabb::from_points(points.iter().copied()).center();
    Some(Node {
        hull: Convex::hull(&points).ok()?,
        vertices: if cover.follows_vertices { corners.into() } else { Box::default() },
        center,
        radius: points.iter().fold(0.0, |most, point| point.distance_squared(center).max(most)).sqrt(),
        margin: cells.iter().fold(0.0, |most, cell| cell.margin.max(most)) + rounding,
        children: None,
    })
}

/// Where to cut a part, if its hull stands out of the body by more than `tolerance`.
fn cut(nodes: &[Node], node: usize, cells: Range<usize>, gauge: &mut Gauge<'_>, tolerance: f64) -> Option<Cut> {
    let Kind::Hull(hull) = nodes[node].hull.kind() else { return None };
    if cells.len() < 2 {
        return None;
    }
    let mut facets: Vec<_> = hull.triangles.iter().map(|facet| facet.map(|at| hull.vertices[at as usize])).collect();
    facets.sort_by_cached_key(|&[a, b, c]| std::cmp::Reverse((b - a).cross(c - a).length_squared().to_bits()));
    // A facet that bridges a hollow is cut across its longest side.
    let bridges = facets.iter().take(SAMPLES).map(|&[a, b, c]| {
        let longer = |u: DVec3, v: DVec3| if u.length_squared() >= v.length_squared() { u } else { v };
        ((a + b + c) / 3.0, longer(longer(b - a, c - b), a - c))
    });
    // No facet shows a cavity, or the space between the walls of a corner.
    let middle = hull.vertices.iter().sum::<DVec3>() / hull.vertices.len() as f64;
    let longest = DVec3::AXES[Aabb::from_points(hull.vertices.iter().copied()).size().max_position()];
    let mut worst: Option<Cut> = None;
    for (point, normal) in bridges.chain([(middle, longest)]) {
        if let Some(concavity) = gauge.beyond(point, worst.as_ref().map_or(tolerance, |cut| cut.concavity)) {
            worst = Some(Cut { node, cells: cells.clone(), concavity, point, normal });
        }
    }
    worst
}

/// Grows the tree below its root, which is the only node so far.
pub(super) fn split(nodes: &mut Vec<Node>, shape: &Shape, cover: &mut Cover, tolerance: f64, rounding: f64) {
    let Some(mut gauge) = Gauge::new(shape, GAUGE_ACCURACY * tolerance) else { return };
    let mut open: Vec<_> = cut(nodes, 0, 0..cover.cells.len(), &mut gauge, tolerance).into_iter().collect();
    for _ in 1..MAX_PARTS {
        open.sort_by(|a, b| a.concavity.total_cmp(&b.concavity));
        let Some(Cut { node: parent, cells, point, normal, .. }) = open.pop() else { break };
        let height = |cell: &Cell| normal.dot(cell.center - point);
        let own = &mut cover.cells[cells.clone()];
        own.sort_by(|a, b| height(a).total_cmp(&height(b)));
        let least = (own.len() / LEAST_SHARE).max(1);
        let middle = cells.start + own.partition_point(|cell| height(cell) < 0.0).clamp(least, own.len() - least);
        let halves = [cells.start..middle, middle..cells.end];
        let [Some(low), Some(high)] = halves.clone().map(|half| node(cover, half, rounding)) else { continue };
        let first = nodes.len();
        nodes[parent].children = Some([first as u8, first as u8 + 1]);
        nodes.extend([low, high]);
        open.extend(
            halves.into_iter().zip(first..).filter_map(|(half, at)| cut(nodes, at, half, &mut gauge, tolerance)),
        );
    }
}
