//! Meshes, sound and flawed.

use crate::recipe::Make;
use feeler::{Mesh, MeshError};
use feeler_geom::{DVec3, Rng};

/// How many triangles a heap has.
const LITTER: u32 = 24;

/// The mesh of a tessellation, with the flaw that its make asks for.
pub fn mesh(make: Make, mut vertices: Vec<DVec3>, mut triangles: Vec<[u32; 3]>) -> Result<Mesh, MeshError> {
    let span = |vertices: &[DVec3], way: DVec3| {
        [f64::min, f64::max].map(|pick| vertices.iter().map(|vertex| vertex.dot(way)).reduce(pick).unwrap_or(0.0))
    };
    match make {
        Make::Pierced(way) => {
            // What comes out at the back is wound inwards.
            let (way, [low, high]) = (DVec3::from(way), span(&vertices, way.into()));
            let middle = vertices.iter().sum::<DVec3>() / vertices.len() as f64;
            let tip = middle + way * (low - middle.dot(way) - 0.25 * (high - low));
            vertices.iter_mut().filter(|vertex| vertex.dot(way) == high).for_each(|vertex| *vertex = tip);
        }
        Make::Doubled(way) => {
            let (count, [low, high]) = (vertices.len(), span(&vertices, way.into()));
            vertices.extend_from_within(..);
            vertices[count..].iter_mut().for_each(|vertex| *vertex += DVec3::from(way) * (0.25 * (high - low)));
            triangles = triangles.iter().flat_map(|&one| [one, one.map(|vertex| vertex + count as u32)]).collect();
        }
        _ => {}
    }
    Mesh::new(vertices, triangles)
}

/// Loose triangles that cross each other, in a cube of this size.
pub fn litter(seed: u64, size: f64) -> Result<Mesh, MeshError> {
    let mut rng = Rng::new(seed);
    let vertices = (0..3 * LITTER).map(|_| rng.in_cube(0.5 * size)).collect();
    Mesh::new(vertices, (0..LITTER).map(|index| [0, 1, 2].map(|k| 3 * index + k)).collect())
}
