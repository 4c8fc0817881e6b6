//! Passages and signatures, against what is known of the shapes.

use crate::models::{block, casing, ellipsoid, mesh};
use crate::{cube, hook};
use feeler_geom::{DVec2, DVec3, Pose, Rng};
use feeler_mesh::Mesh;
use feeler_reach::{Passages, Signature};

#[test]
fn a_casing_has_one_passage_with_its_hole_as_the_opening() {
    for (hole, openings) in [(6.0, 1), (0.0, 0)] {
        let soup = casing(hole);
        let found = Passages::new(&mesh(&soup));
        let is_deep = |k: &u32| (soup[*k as usize].iter().sum::<DVec3>() / 3.0).abs().max_element() < 49.9;
        let deep: Vec<u32> = (0..soup.len() as u32).filter(is_deep).collect();
        let [passage] = found.passages() else { panic!("{} passages", found.passages().len()) };
        assert!(found.deep_triangles() == deep && passage.triangles == deep);
        assert!((passage.volume / 94f64.powi(3) - 0.97).abs() < 0.03 && passage.openings.len() == openings);
        for opening in &passage.openings {
            assert!(opening.center.distance(DVec3::Z * 50.0) < found.cell_size());
            assert!((opening.radius - hole * 2f64.sqrt()).abs() < 2.0 * found.cell_size());
        }
    }
    assert!(Passages::new(&cube(1.0)).passages().is_empty() && Passages::new(&cube(1.0)).deep_triangles().is_empty());
}

/// The radius of a cylinder along `direction` that holds the cap, a little over the least.
fn cylinder(mesh: &Mesh, direction: DVec3, depth: f64) -> f64 {
    let floor = mesh.vertices().iter().fold(f64::MIN, |most, vertex| vertex.dot(direction).max(most)) - depth;
    let ((x, y), mut cap) = (direction.any_orthonormal_pair(), Vec::new());
    for (triangle, k) in mesh.triangles().iter().flat_map(|triangle| (0..3).map(move |k| (triangle, k))) {
        let [from, to] = [k, (k + 1) % 3].map(|k| mesh.vertices()[triangle[k] as usize]);
        let share = (floor - from.dot(direction)) / (to - from).dot(direction);
        cap.extend((from.dot(direction) >= floor).then_some(from));
        cap.extend((0.0..=1.0).contains(&share).then(|| from.lerp(to, share)));
    }
    let cap: Vec<_> = cap.iter().map(|point| DVec2::new(point.dot(x), point.dot(y))).collect();
    let (mut center, mut best) = (cap[0], f64::MAX);
    for step in 2..60 {
        let far = *cap.iter().max_by(|a, b| a.distance_squared(center).total_cmp(&b.distance_squared(center))).unwrap();
        best = best.min(far.distance(center));
        center = center.lerp(far, 1.0 / f64::from(step));
    }
    best
}

#[test]
fn the_signature_is_a_close_lower_bound_of_a_densely_sampled_one() {
    let egg = mesh(&ellipsoid(DVec3::splat(7.0), DVec3::new(1.0, 2.0, 3.0), 4));
    for b in [cube(1.0), mesh(&block([0.0; 3], [5.0, 1.0, 0.1])), egg, hook()] {
        let (signature, size, mut rng) =
            (Signature::new(&b), b.bounding_box(Pose::IDENTITY).size().length(), Rng::new(1));
        for depth in [0.05, 0.3, 0.6, 1.1].map(|share| share * size) {
            let mut best = (f64::MAX, DVec3::Z);
            for sample in 0..2000 {
                let direction = if sample < 1600 { rng.direction() } else { (best.1 + rng.in_cube(0.03)).normalize() };
                let radius = cylinder(&b, direction, depth);
                best = if radius < best.0 { (radius, direction) } else { best };
            }
            let bound = signature.radius(depth);
            assert!(bound <= best.0 && bound >= best.0 - 0.08 * size, "at {depth}: {bound} and {}", best.0);
        }
        assert_eq!([0.0, -1.0, f64::NAN].map(|depth| signature.radius(depth)), [0.0; 3]);
    }
}
