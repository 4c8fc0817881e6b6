//! Self-collision: the pairs of triangles that cross within one mesh.

mod contour;
mod triangles;

use crate::Mesh;
use crate::thresholds::{CROSSING_TESTS_BESIDES, CROSSING_TESTS_EACH};
use crate::topology::Role;
use crate::tree::{Focus, PairSearch};
use feeler_geom::Pose;

/// What [`Mesh::self_crossings_up_to`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SelfCrossings {
    /// Pairs of triangles that cross, each once with the lower index first, in rising order.
    pub pairs: Vec<[usize; 2]>,
    /// Whether there are no others.
    pub complete: bool,
    /// How many pairs were put to the exact test.
    pub tested: u64,
}

/// How far a search goes.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub tests: u64,
    /// Whether only triangles that bound material count.
    pub solid_only: bool,
}

impl Mesh {
    /// The pairs of triangles that cross, each once with the lower index first, in rising order.
    ///
    /// Two triangles cross when they have a common point other than a vertex or an edge that they share, so an overlap
    /// in one plane and a doubled triangle count. The decision is exact.
    ///
    /// Triangles in one heap all cross each other. For a mesh that may be such, use [`Self::self_crossings_up_to`].
    pub fn self_crossings(&self) -> Vec<[usize; 2]> {
        list(self, Limits { tests: u64::MAX, solid_only: false }, usize::MAX).pairs
    }

    /// The same in bounded time and memory. It stops at `most` pairs, or after 100 million tests and 500 for each
    /// triangle, and says so.
    pub fn self_crossings_up_to(&self, most: usize) -> SelfCrossings {
        let tests = CROSSING_TESTS_EACH * self.facets.len() as u64 + CROSSING_TESTS_BESIDES;
        list(self, Limits { tests, solid_only: false }, most)
    }

    /// Whether two triangles [cross](Self::self_crossings). None crosses itself.
    ///
    /// # Panics
    /// If there is no such triangle.
    pub fn triangles_cross(&self, a: usize, b: usize) -> bool {
        assert!(a.max(b) < self.facets.len(), "there is no triangle {}", a.max(b));
        a != b && triangles::cross(&self.surface, a as u32, b as u32)
    }
}

/// At most `most` crossing pairs.
fn list(mesh: &Mesh, limits: Limits, most: usize) -> SelfCrossings {
    let mut pairs = Vec::new();
    let (complete, tested) = each_crossing(mesh, limits, &mut |[a, b]| {
        let has_room = pairs.len() < most;
        pairs.extend(has_room.then_some([a.min(b) as usize, a.max(b) as usize]));
        has_room
    });
    pairs.sort_unstable();
    SelfCrossings { pairs, complete, tested }
}

/// Visits the crossing pairs for as long as `visit` returns true. Returns whether that was all of them, and how many
/// pairs were put to the exact test.
pub(crate) fn each_crossing(mesh: &Mesh, limits: Limits, visit: &mut dyn FnMut([u32; 2]) -> bool) -> (bool, u64) {
    let (surface, mut tested) = (&mesh.surface, 0);
    let counts = |triangle: u32| !limits.solid_only || surface.role(triangle) == Role::Solid;
    let complete = PairSearch::new(&mesh.tree, &mesh.tree, Pose::IDENTITY).run_within(
        &mut Focus { budget: limits.tests, ..Focus::within(0.0) },
        &mut |item| contour::is_clear(mesh, item),
        &mut |a, b, focus| {
            tested += 1;
            if counts(a) && counts(b) && triangles::cross(surface, a, b) && !visit([a, b]) {
                focus.stop();
            }
        },
    );
    (complete, tested)
}
