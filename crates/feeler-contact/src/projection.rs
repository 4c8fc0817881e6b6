//! The point of a boundary that is nearest to a given one, and which side of the boundary that is on.

use crate::Work;
use crate::boundary::{Boundary, Depth, Located, Scratch};
use crate::star::Star;
use feeler_bvh::internal::{Bounds, Children, Mask};
use feeler_geom::DVec3;
use feeler_geom::internal::Frame;
use feeler_lmd::internal::{Critical, FLAT_SLOPE, Geometry, Meeting, Sink, Task, solve};

/// A nearest point.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// The distance from the boundary, without sign or rounding.
    pub distance: f64,
    /// The nearest point.
    pub point: DVec3,
    /// The leaf that holds it.
    pub leaf: u32,
    /// Where it is on that leaf.
    pub located: Located,
}

struct Projector<'a> {
    boundary: &'a dyn Boundary,
    point: DVec3,
    limit: f64,
    leaf: u32,
    best: Option<Projection>,
    work: &'a mut Work,
}

/// The nearest point of the boundary, if it is within `limit`.
pub fn project(boundary: &dyn Boundary, point: DVec3, limit: f64, work: &mut Work) -> Option<Projection> {
    // A shell's point is at least as far as the nearest, and prunes from the start.
    let known =
        boundary.shells().iter().take(4).flatten().map(|(known, _)| known.distance(point)).fold(f64::MAX, f64::min);
    let tolerance = boundary.node(boundary.root(), &mut Scratch::default()).bounds.tolerance;
    let limit = limit.min(known * (1.0 + 1e-9) + 4.0 * tolerance);
    let mut projector = Projector { boundary, point, limit, leaf: 0, best: None, work };
    projector.visit(boundary.root());
    projector.best
}

/// The signed distance from the boundary, if its size is within `limit`.
pub(crate) fn depth(
    boundary: &dyn Boundary,
    point: DVec3,
    limit: f64,
    star: &mut Star,
    work: &mut Work,
) -> Option<Depth> {
    let nearest = project(boundary, point, limit, work)?;
    let inside = boundary.has_inside()
        && boundary.contains(point, &nearest).unwrap_or_else(|| {
            star.clear();
            boundary.star(nearest.leaf, nearest.point, &nearest.located, DVec3::ZERO, star);
            star.outward.dot(point - nearest.point) < 0.0
        });
    let (site, tolerance) = (nearest.located.site, boundary.doubt(nearest.leaf, &nearest.located));
    Some(Depth { distance: if inside { -nearest.distance } else { nearest.distance }, site, tolerance })
}

impl Projector<'_> {
    fn lower_bound(&mut self, bounds: &Bounds) -> f64 {
        self.work.tests += 1;
        bounds.obb.distance_to_point(self.point)
    }

    fn visit(&mut self, node: u32) {
        let mut scratch = Scratch::default();
        let children = self.boundary.children(node);
        if children.is_empty() {
            let found = self.boundary.node(node, &mut scratch);
            // The back of a sheet is where its front is.
            let back =
                |piece: &&crate::boundary::Piece| piece.geometry.dimension() == 2 && !found.bounds.mask.has(Mask::FACE);
            if let Some(piece) = found.piece.filter(|piece| !back(piece)) {
                self.leaf = node;
                self.solve(&piece.geometry, found.bounds);
            }
            return;
        }
        let mut order = [(0.0, 0); Children::MAX];
        for (slot, &child) in order.iter_mut().zip(children.iter()) {
            *slot = (self.lower_bound(self.boundary.node(child, &mut scratch).bounds), child);
        }
        let order = &mut order[..children.len()];
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(far, child) in order.iter() {
            if far <= self.limit {
                self.visit(child);
            }
        }
    }

    fn solve(&mut self, geometry: &Geometry, bounds: &Bounds) {
        let task = Task {
            minima: true,
            crossings: false,
            gaps: [-self.limit, self.limit],
            tolerance: bounds.tolerance,
            flat_slope: FLAT_SLOPE,
            quasi_slope: 0.0,
            samples: 4,
            reach: 1.0,
        };
        let evaluations = solve(geometry, &Geometry::Point(self.point), &[Frame::IDENTITY; 2], &task, self).evaluations;
        self.work.solves += 1;
        self.work.evaluations += u64::from(evaluations);
    }
}

impl Sink for Projector<'_> {
    fn critical(&mut self, found: &Critical) {
        let (point, distance) = (found.points[0], found.points[0].distance(self.point));
        if distance > self.limit {
            return;
        }
        if let Some(located) = self.boundary.locate(self.leaf, point, found.parameters[0]) {
            self.limit = distance;
            self.best = Some(Projection { distance, point, leaf: self.leaf, located });
        }
    }

    fn meeting(&mut self, _: &Meeting) {}
}
