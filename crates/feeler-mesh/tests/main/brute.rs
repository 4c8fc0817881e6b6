//! Answers that try every triangle, with the convex kernel for distances and solid angles for insides.

use crate::shapes::HOME;
use feeler_contact::{DVec3, Pose};
use feeler_convex::Vertices;
use feeler_geom::Aabb;
use feeler_mesh::Mesh;

pub type Triangle = [DVec3; 3];

pub fn triangles(mesh: &Mesh, pose: Pose) -> Vec<Triangle> {
    mesh.triangles()
        .iter()
        .map(|corners| corners.map(|vertex| pose.transform_point(mesh.vertices()[vertex as usize])))
        .collect()
}

pub fn between(a: &[DVec3], b: &[DVec3]) -> (f64, [DVec3; 2]) {
    let found = feeler_convex::distance(&Vertices::new(a).unwrap(), HOME, &Vertices::new(b).unwrap(), HOME);
    (found.distance, [found.point_a, found.point_b])
}

/// Every pair within reach: its indices, its distance and its nearest points.
pub fn near(a: &[Triangle], b: &[Triangle], reach: f64) -> Vec<([usize; 2], f64, [DVec3; 2])> {
    let boxes: Vec<Aabb> = b.iter().map(|&triangle| Aabb::from_points(triangle)).collect();
    let mut pairs = Vec::new();
    for (i, first) in a.iter().enumerate() {
        let own = Aabb::from_points(*first);
        for j in (0..b.len()).filter(|&j| own.distance(&boxes[j]) <= reach) {
            let (distance, points) = between(first, &b[j]);
            pairs.extend((distance <= reach).then_some(([i, j], distance, points)));
        }
    }
    pairs
}

/// The distance between two surfaces.
pub fn distance(a: &[Triangle], b: &[Triangle]) -> f64 {
    let corners = a.iter().flat_map(|first| b.iter().map(|second| first[0].distance(second[0])));
    let reach = corners.fold(f64::MAX, f64::min) * (1.0 + 1e-9);
    near(a, b, reach).iter().fold(f64::MAX, |least, pair| least.min(pair.1))
}

pub fn from_point(triangles: &[Triangle], point: DVec3) -> f64 {
    triangles.iter().fold(f64::MAX, |least, triangle| least.min(between(triangle, &[point]).0))
}

/// Whether a closed surface winds round a point.
pub fn encloses(triangles: &[Triangle], point: DVec3) -> bool {
    let half_angle = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|corner| (corner - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>() > std::f64::consts::PI
}

/// The local minima within reach: the nearest points of two triangles that no other triangles through them improve on,
/// and that face each other across empty space.
pub fn minima(surfaces: [&[Triangle]; 2], closed: [bool; 2], reach: f64) -> Vec<(f64, [DVec3; 2])> {
    let pairs = near(surfaces[0], surfaces[1], reach);
    let mut found: Vec<(f64, [DVec3; 2])> = Vec::new();
    for &(_, distance, points) in pairs.iter().filter(|pair| pair.1 > 1e-9) {
        // Triangles are convex, so one through a point leads downhill from it exactly if a corner of it does.
        let is_lowest = |k: usize| {
            let (point, towards) = (points[k], (points[1 - k] - points[k]) / distance);
            let leans = |triangle: &&Triangle| triangle.iter().any(|corner| (*corner - point).dot(towards) > 1e-10);
            let spot = Aabb::from_points([point]);
            let close = |triangle: &&Triangle| Aabb::from_points(**triangle).distance(&spot) < 1e-11;
            let mut downhill = surfaces[k].iter().filter(close).filter(leans);
            !(downhill.any(|triangle| between(triangle, &[point]).0 < 1e-11)
                || closed[k] && encloses(surfaces[k], point + towards * 1e-6))
        };
        let known = |(_, other): &(f64, [DVec3; 2])| other[0].distance(points[0]) + other[1].distance(points[1]) < 1e-7;
        if !found.iter().any(known) && is_lowest(0) && is_lowest(1) {
            found.push((distance, points));
        }
    }
    found
}
