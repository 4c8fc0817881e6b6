//! How heavy and how thick a body is.

use feeler_geom::{Aabb, DMat3, DVec3, Pose};
use feeler_mesh::Mesh;

/// The volume, the centroid and the inertia about it of a closed mesh, at unit density. It sums the tetrahedra from the
/// middle of the mesh to its triangles.
pub(crate) fn moments(mesh: &Mesh) -> Option<(f64, DVec3, DMat3)> {
    let middle = mesh.bounding_box(Pose::IDENTITY).center();
    let square = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|corner| mesh.vertices()[corner as usize] - middle);
        let own = a.dot(b.cross(c)) / 6.0;
        volume += own;
        first += (a + b + c) * (own / 4.0);
        second += (square(a) + square(b) + square(c) + square(a + b + c)) * (own / 20.0);
    }

    (mesh.is_closed() && volume > 0.0).then(|| {
        let (centroid, spread) = (first / volume, second - square(first / volume) * volume);
        let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
        (volume, middle + centroid, DMat3::IDENTITY * trace - spread)
    })
}

/// As thick as a plate that has this volume and the surface of this box. Without volume, it is zero.
pub(crate) fn thickness(aabb: &Aabb, volume: f64) -> f64 {
    let size = aabb.size();
    if volume > 0.0 {
        (volume / (size.x * size.y + size.y * size.z + size.z * size.x)).min(size.min_element())
    } else {
        0.0
    }
}
