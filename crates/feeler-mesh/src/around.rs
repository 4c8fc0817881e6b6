//! The triangles round a point, for searches that choose among them by rules of their own.

use crate::Mesh;
use crate::nearest::on_triangle;
use crate::thresholds::MAX_POINT;
use feeler_geom::DVec3;

/// The point of one triangle that is nearest to a given point.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TriangleFoot {
    /// The index of the triangle.
    pub triangle: usize,
    /// The nearest point.
    pub point: DVec3,
    /// A bit for each corner that has a share in it: one at a vertex, two on a side.
    pub corners: u8,
    /// How far away it is.
    pub distance: f64,
}

impl Mesh {
    /// The foot of a point on one triangle.
    ///
    /// # Panics
    /// If there is no such triangle.
    #[inline]
    pub fn foot_on(&self, triangle: usize, point: DVec3) -> TriangleFoot {
        let corners = self.surface.triangles[triangle].map(|vertex| self.surface.vertex(vertex));
        let foot = on_triangle(&corners, point);
        TriangleFoot { triangle, point: foot.point, corners: foot.corners, distance: foot.point.distance(point) }
    }

    /// Visits the feet that are within `reach` of a point, near ones first, but for those on inner walls. Each visit
    /// returns the new reach. A point that [`Self::project`] refuses has none.
    pub fn feet_within(&self, point: DVec3, mut reach: f64, mut visit: impl FnMut(TriangleFoot) -> f64) {
        if !point.abs().cmple(DVec3::splat(MAX_POINT)).all() {
            return;
        }
        self.tree.near_point(point, reach, &mut |triangle| {
            let foot = self.foot_on(triangle as usize, point);
            if foot.distance <= reach && !self.surface.is_buried(triangle) {
                reach = visit(foot);
            }
            reach
        });
    }
}
