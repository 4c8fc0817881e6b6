//! Generated housings and tools. The benchmark uses them too.

use feeler_geom::{DVec3, Rng};
use feeler_mesh::Mesh;
use std::collections::HashSet;
use std::f64::consts::{PI, TAU};

/// Triangles as an export leaves them: each with corners of its own.
pub type Soup = Vec<[DVec3; 3]>;

pub fn mesh(soup: &[[DVec3; 3]]) -> Mesh {
    let triangles = (0..soup.len() as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    Mesh::new(soup.as_flattened().to_vec(), triangles).unwrap()
}

/// The skin of those cells between some planes whose middles are `filled`.
pub fn carved(planes: [&[f64]; 3], filled: impl Fn(DVec3) -> bool) -> Soup {
    let at = |cell: [usize; 3]| DVec3::from([0, 1, 2].map(|k| planes[k][cell[k]]));
    let [nx, ny, nz] = planes.map(|planes| planes.len() - 1);
    let all = (0..nx * ny * nz).map(|k| [k % nx, k / nx % ny, k / nx / ny]);
    let cells: Vec<_> = all.filter(|&cell| filled(at(cell).midpoint(at(cell.map(|k| k + 1))))).collect();
    let (set, mut soup): (HashSet<_>, _) = (cells.iter().collect(), Soup::new());
    for (cell, axis, up) in cells.iter().flat_map(|&cell| (0..6).map(move |k| (cell, k / 2, k % 2))) {
        let mut next = cell;
        next[axis] = (cell[axis] + 2 * up).wrapping_sub(1);
        if !set.contains(&next) {
            let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| {
                let mut corner = cell;
                (0..3).for_each(|k| corner[(axis + k) % 3] += [up, u, v][k]);
                at(corner)
            });
            soup.extend(if up == 1 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
    }
    soup
}

pub fn block(min: [f64; 3], max: [f64; 3]) -> Soup {
    carved([&[min[0], max[0]], &[min[1], max[1]], &[min[2], max[2]]], |_| true)
}

/// It has `4 * rings * (rings - 1)` triangles.
pub fn ellipsoid(center: DVec3, radii: DVec3, rings: usize) -> Soup {
    let at = |ring: usize, step: usize| {
        let (polar, turn) = (PI * ring as f64 / rings as f64, TAU * (step % (2 * rings)) as f64 / (2 * rings) as f64);
        let across = if ring.is_multiple_of(rings) { 0.0 } else { polar.sin() };
        center + radii * DVec3::new(across * turn.cos(), across * turn.sin(), polar.cos())
    };
    let quads =
        (0..rings).flat_map(|i| (0..2 * rings).map(move |j| [at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]));
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).filter(|[a, b, c]| b != c && a != c).collect()
}

/// A cube from -50 to 50 with walls 3 thick, and in its top a square hole of this half width, if that is not zero.
pub fn casing(hole: f64) -> Soup {
    let across = [-50.0, -47.0, -25.0, -hole.max(1.0), hole.max(1.0), 25.0, 47.0, 50.0];
    let is_hole = |p: DVec3| p.z > 0.0 && p.x.abs().max(p.y.abs()) < hole;
    carved([&across, &across, &[-50.0, -47.0, 0.0, 47.0, 50.0]], |p| p.abs().max_element() > 47.0 && !is_hole(p))
}

/// A casing full of parts, every other one right behind a wall. They overlap each other here and there, and keep out of
/// a shaft under the hole. Also returns the index of their first triangle.
pub fn housing(seed: u64, hole: f64, parts: usize, rings: usize) -> (Soup, usize) {
    let (mut rng, mut soup) = (Rng::new(seed), casing(hole));
    let first = soup.len();
    for part in 0..parts {
        let radii = rng.in_cube(1.0) + 3.5;
        let center = std::iter::repeat_with(|| {
            let (mut center, axis) = (rng.in_cube(42.0), rng.below(3));
            if part % 2 == 0 {
                center[axis] = (46.8 - radii[axis]).copysign(center[axis]);
            }
            center
        })
        .find(|center| center.z < -20.0 || center.x.abs().max(center.y.abs()) > hole + 5.0);
        soup.extend(ellipsoid(center.unwrap(), radii, rings));
    }
    (soup, first)
}
