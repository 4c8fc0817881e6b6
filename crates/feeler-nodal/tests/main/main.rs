//! All tests of the crate, in one binary so that they link once.

#[path = "../../examples/ironing/brute.rs"]
mod brute;
mod itself;
mod meshes;
mod sheets;
mod solids;

use feeler_nodal::{DVec3, Mesh, NodeContact, Pose, Support};
use std::collections::HashMap;

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}

/// The skin of a block of so many cells. `place` maps the unit cube to its shape.
fn block(counts: [u32; 3], place: impl Fn(DVec3) -> DVec3) -> Mesh {
    let (mut numbers, mut vertices, mut triangles) = (HashMap::new(), Vec::new(), Vec::new());
    for (axis, side) in (0..6).map(|face| (face / 2, face as u32 % 2)) {
        let [u, v] = [1, 2].map(|step| (axis + step) % 3);
        for (i, j) in (0..counts[u]).flat_map(|i| (0..counts[v]).map(move |j| (i, j))) {
            let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[di, dj]| {
                let mut node = [0; 3];
                (node[axis], node[u], node[v]) = (side * counts[axis], i + di, j + dj);
                *numbers.entry(node).or_insert_with(|| {
                    vertices.push(place(DVec3::from(node.map(f64::from)) / DVec3::from(counts.map(f64::from))));
                    vertices.len() as u32 - 1
                })
            });
            triangles.extend(if side == 1 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
    }
    Mesh::new(vertices, triangles).unwrap()
}

/// Two units square and half a unit high, with 441 nodes in its sole at z = 0.
fn pad() -> Mesh {
    block([20, 20, 1], |share| share * DVec3::new(2.0, 2.0, 0.5) - DVec3::new(1.0, 1.0, 0.0))
}

/// The point that a contact's barycentric coordinates stand for.
#[track_caller]
fn weighted_point(contact: &NodeContact, mesh: &Mesh) -> DVec3 {
    let Support::Facet { triangle, vertices, weights, .. } = contact.support else { panic!("{contact:?}") };
    assert_eq!(mesh.triangles()[triangle].map(|vertex| vertex as usize), vertices);
    assert!(weights.iter().all(|&weight| weight >= 0.0) && (weights.iter().sum::<f64>() - 1.0).abs() < 1e-14);
    (0..3).map(|corner| mesh.vertices()[vertices[corner]] * weights[corner]).sum()
}
