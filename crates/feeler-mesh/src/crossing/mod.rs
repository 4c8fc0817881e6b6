//! Self-collision: the pairs of triangles that cross within one mesh.

mod contour;
mod triangles;

use crate::Mesh;
use crate::tree::{Focus, PairSearch};
use feeler_geom::Pose;

impl Mesh {
    /// The pairs of triangles that cross, each once with the lower index first, in rising order.
    ///
    /// Two triangles cross when they have a common point other than a vertex or an edge that they share, so an overlap
    /// in one plane and a doubled triangle count. The decision is exact.
    pub fn self_crossings(&self) -> Vec<[usize; 2]> {
        search(self, true).0
    }
}

/// The crossing pairs, and how many pairs were put to the exact test.
pub(crate) fn search(mesh: &Mesh, by_contours: bool) -> (Vec<[usize; 2]>, u64) {
    let (mut pairs, mut tested) = (Vec::new(), 0);
    let mut is_clear = |item| by_contours && contour::is_clear(mesh, item);
    PairSearch::new(&mesh.tree, &mesh.tree, Pose::IDENTITY).run_within(
        &mut Focus::within(0.0),
        &mut is_clear,
        &mut |a, b, _| {
            tested += 1;
            if triangles::cross(&mesh.surface, a, b) {
                pairs.push([a.min(b) as usize, a.max(b) as usize]);
            }
        },
    );
    pairs.sort_unstable();
    (pairs, tested)
}

/// The exact test alone.
pub(crate) fn cross(mesh: &Mesh, a: usize, b: usize) -> bool {
    triangles::cross(&mesh.surface, a as u32, b as u32)
}
