//! Walks downhill over neighbouring triangles to a local minimum (Johnson 12).

use super::MeshPair;
use crate::nearest::{Between, between};
use crate::shape::element::Element;
use feeler_geom::DVec3;

/// Two triangles and their nearest points.
#[derive(Clone, Copy)]
pub(super) struct Closest {
    pub triangles: [u32; 2],
    pub between: Between,
}

impl Closest {
    #[inline]
    pub fn new(pair: &MeshPair<'_>, triangles: [u32; 2]) -> Self {
        Self { triangles, between: between(&pair.corners(0, triangles[0]), &pair.corners(1, triangles[1])) }
    }

    #[inline]
    pub fn distance(&self) -> f64 {
        self.between.distance_sq.sqrt()
    }

    #[inline]
    pub fn points(&self) -> [DVec3; 2] {
        [self.between.a.point, self.between.b.point]
    }

    /// From A to B, if they are apart.
    #[inline]
    pub fn direction(&self) -> DVec3 {
        (self.between.b.point - self.between.a.point) / self.distance()
    }

    #[inline]
    pub fn elements(&self) -> [Element; 2] {
        [Element::of_foot(self.triangles[0], self.between.a), Element::of_foot(self.triangles[1], self.between.b)]
    }
}

/// Steps to the neighbour that leans most towards the other mesh, until none does, the meshes meet, or `limit` steps are
/// taken. The steps are added to `steps`.
pub(super) fn descend(pair: &MeshPair<'_>, mut here: Closest, limit: usize, steps: &mut u64) -> Closest {
    for _ in 0..limit {
        if here.between.distance_sq <= pair.tolerance * pair.tolerance {
            break;
        }
        let (points, elements) = (here.points(), here.elements());
        let (mut next, mut steepest) = (here.triangles, 0.0);
        for mesh in 0..2 {
            let surface = &pair.meshes[mesh].mesh.surface;
            let (from, towards) =
                (pair.seen_by(mesh, points[mesh]), pair.turned_for(mesh, points[1 - mesh] - points[mesh]));
            surface.all_around(elements[mesh], |corner| {
                let way = surface.point(corner) - from;
                let rise = way.dot(towards);
                if rise > 0.0 && rise * rise > steepest * way.length_squared() && corner / 3 != here.triangles[mesh] {
                    (next, steepest) = (here.triangles, rise * rise / way.length_squared());
                    next[mesh] = corner / 3;
                }
                true
            });
        }
        if next == here.triangles {
            break;
        }
        *steps += 1;
        let there = Closest::new(pair, next);
        if there.between.distance_sq >= here.between.distance_sq {
            break;
        }
        here = there;
    }
    here
}
