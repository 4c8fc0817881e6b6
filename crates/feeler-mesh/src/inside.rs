//! What is inside, by exact counts of crossings along a ray.

use crate::Mesh;
use crate::exact::pierce;
use crate::topology::{Role, Surface};
use crate::tree::Tree;
use feeler_geom::{Aabb, DVec3};

/// Unit directions, far from each other and from any that a model is likely to have. No crack lies along two of them.
const ACROSS_SEAMS: [DVec3; 3] =
    [DVec3::new(0.48, 0.6, 0.64), DVec3::new(-0.8, 0.36, -0.48), DVec3::new(12.0 / 29.0, -21.0 / 29.0, -16.0 / 29.0)];

/// The solid triangles of a surface.
#[derive(Clone, Copy)]
pub(crate) struct Material<'a> {
    pub surface: &'a Surface,
    pub tree: &'a Tree,
    /// Holds the surface.
    pub bounds: &'a Aabb,
    /// Whether a ray may slip between triangles that share no edge.
    pub has_seams: bool,
}

impl Material<'_> {
    /// How many times they wind round the nudged point.
    pub fn winding(&self, point: DVec3, nudge: f64) -> i32 {
        let (below, above) = (point - self.bounds.min, self.bounds.max - point);
        let room = below.min(above);
        if room.min_element() < 0.0 {
            return 0;
        }

        // A ray through a crack is outvoted.
        if self.has_seams {
            let [first, second] = [0, 1].map(|k| self.crossings(point, ACROSS_SEAMS[k], nudge));
            return if first == second {
                first
            } else {
                self.crossings(point, ACROSS_SEAMS[2], nudge).clamp(first.min(second), first.max(second))
            };
        }

        // Out through the nearest wall of the box, which meets the fewest triangles.
        let axis = room.min_position();
        self.crossings(point, DVec3::AXES[axis] * if below[axis] < above[axis] { -1.0 } else { 1.0 }, nudge)
    }

    /// How often a ray leaves material, less how often it enters.
    fn crossings(&self, point: DVec3, direction: DVec3, nudge: f64) -> i32 {
        let end = point + direction * (2.0 * self.bounds.size().length() + point.dot(direction).abs());
        let mut sum = 0;
        self.tree.along_ray(point, direction, &mut |triangle| {
            if self.surface.role(triangle) == Role::Solid {
                sum +=
                    pierce([point, end], self.surface.corners(triangle), nudge, &mut false).map_or(0, |hit| hit.sense);
            }
        });
        sum
    }
}

impl Mesh {
    /// Whether a segment passes through a triangle that bounds material, decided exactly. One that only touches it, or
    /// ends on it, may count either way.
    pub fn is_crossed(&self, from: DVec3, to: DVec3) -> bool {
        let Some(direction) = (to - from).try_normalize() else { return false };

        // The tree takes rays that start near it, so skip what lies before the ball round the mesh.
        let (center, radius) = (self.bounds.center(), 0.5 * self.bounds.size().length());
        let start = from + direction * (direction.dot(center - from) - radius).max(0.0);
        let mut crossed = false;
        if start.distance(center) <= 2.0 * radius {
            self.tree.along_ray(start, direction, &mut |triangle| {
                crossed = crossed
                    || self.surface.role(triangle) == Role::Solid
                        && pierce([from, to], self.surface.corners(triangle), 1.0, &mut false).is_some();
            });
        }
        crossed
    }
}
