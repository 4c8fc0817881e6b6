//! What is inside, by exact counts of crossings along a ray.

use crate::exact::pierce;
use crate::topology::{Role, Surface};
use crate::tree::Tree;
use feeler_geom::{Aabb, DVec3};

/// Visits the solid triangles that a ray from the nudged point crosses, with 1 where it leaves material and -1 where it
/// enters. `bounds` holds the surface.
pub(crate) fn crossings(
    surface: &Surface,
    tree: &Tree,
    bounds: &Aabb,
    point: DVec3,
    nudge: f64,
    visit: &mut dyn FnMut(u32, i32),
) {
    // Out through the nearest wall of the box, which meets the fewest triangles.
    let (below, above) = (point - bounds.min, bounds.max - point);
    let room = below.min(above);
    if room.min_element() < 0.0 {
        return;
    }
    let axis = room.min_position();
    let direction = DVec3::AXES[axis] * if below[axis] < above[axis] { -1.0 } else { 1.0 };
    let end = point + direction * (bounds.size().max_element() + point[axis].abs());
    tree.along_ray(point, direction, &mut |triangle| {
        if surface.role(triangle) == Role::Solid
            && let Some(hit) = pierce([point, end], surface.corners(triangle), nudge, &mut false)
        {
            visit(triangle, hit.sense);
        }
    });
}
