//! A mesh as the verifier reads it: its triangles, and nothing that was prepared for the fast path.

use crate::Mesh;
use feeler_contact::backend::verifier::{Sketch, Triangle};

pub(super) fn sketch(mesh: &Mesh) -> Sketch {
    let (vertices, indices) = (mesh.vertices(), mesh.triangles());
    let triangle = |(index, corners): (usize, &[u32; 3])| Triangle {
        corners: corners.map(|vertex| vertices[vertex as usize]),
        bounds_material: mesh.bounds_material(index),
    };

    // Each vertex that no flood has reached yet is the seed of another connected part.
    let (mut seeds, mut is_reached, mut open) = (Vec::new(), vec![false; vertices.len()], Vec::new());
    for &[first, ..] in indices {
        if !is_reached[first as usize] {
            seeds.push(vertices[first as usize]);
            open.push(first);
        }
        while let Some(vertex) = open.pop() {
            is_reached[vertex as usize] = true;
            let around = mesh.triangles_at(vertex as usize).flat_map(|triangle| indices[triangle]);
            open.extend(around.filter(|&next| !std::mem::replace(&mut is_reached[next as usize], true)));
        }
    }

    let triangles = indices.iter().enumerate().map(triangle).collect();
    Sketch { triangles, seeds, tolerance: mesh.tolerance(), ..Sketch::default() }
}
