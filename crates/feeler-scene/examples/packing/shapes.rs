//! The meshes of the example: a concave grain, and blocks.

use feeler_geom::DVec3;
use feeler_mesh::{Mesh, MeshError};
use std::collections::HashMap;

/// Where the grain is dented, and how deeply.
const DENTS: [(DVec3, f64); 4] = [
    (DVec3::new(0.0, 0.0, 1.0), 0.4),
    (DVec3::new(0.6, 0.64, -0.48), 0.35),
    (DVec3::new(-0.8, 0.36, -0.48), 0.25),
    (DVec3::new(0.0, -0.96, -0.28), 0.35),
];

/// A sphere of radius 1, with `20 * 4^levels` triangles.
pub fn ball(levels: u32) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    // An icosahedron has two poles, and two rings of five vertices between them.
    let on_ring = |k: u32| {
        let (sin, cos) = (f64::from(k) * 36f64.to_radians()).sin_cos();
        DVec3::new(cos, sin, if k.is_multiple_of(2) { 0.5 } else { -0.5 }).normalize()
    };
    let mut vertices: Vec<_> = (0..10).map(on_ring).chain([DVec3::Z, DVec3::NEG_Z]).collect();
    let sector = |k: u32| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| (2 * k + step) % 10);
        [[10, a, c], [a, b, c], [b, d, c], [11, d, b]]
    };
    let mut triangles: Vec<_> = (0..5).flat_map(sector).collect();
    for _ in 0..levels {
        let mut middles = HashMap::new();
        let mut middle = |a: u32, b: u32| {
            *middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                vertices.push((vertices[a as usize] + vertices[b as usize]).normalize());
                vertices.len() as u32 - 1
            })
        };
        let quarters = |&[a, b, c]: &[u32; 3]| {
            let [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        triangles = triangles.iter().flat_map(quarters).collect();
    }
    (vertices, triangles)
}

/// An oblong, dented ball that just fits into a sphere of that radius about the origin.
pub fn grain(radius: f64, levels: u32) -> Result<Mesh, MeshError> {
    let (mut vertices, triangles) = ball(levels);
    for vertex in &mut vertices {
        let depth = |(place, depth): &(DVec3, f64)| depth * (-5.0 * vertex.distance_squared(*place)).exp();
        *vertex *= DVec3::new(1.0, 0.92, 0.85) * (1.0 - DENTS.iter().map(depth).sum::<f64>());
    }
    let center = vertices.iter().sum::<DVec3>() / vertices.len() as f64;
    let scale = radius / vertices.iter().fold(0.0, |most, vertex| vertex.distance(center).max(most));
    Mesh::new(vertices.iter().map(|&vertex| (vertex - center) * scale).collect(), triangles)
}

/// A box about the origin.
pub fn block(half: DVec3) -> Result<Mesh, MeshError> {
    let corner = |k: u32| half * DVec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 }));
    let sides = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Mesh::new((0..8).map(corner).collect(), sides.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}
