//! Signed Volumes on the thesis's worked cases, and against the conditions for a minimum.

use crate::seeds;
use feeler_convex::{ConvexError, DVec3, closest_on_simplex};
use feeler_geom::Rng;

/// Montanari, Table 4.1.
#[test]
fn the_triangle_of_the_sphere_example_is_nearest_at_its_first_vertex() {
    let triangle = [[0.45, 0.0, -0.6], [-0.55, -0.75, -1.55], [-0.55, 0.75, -1.55]].map(DVec3::from_array);
    let found = closest_on_simplex(DVec3::ZERO, &triangle).unwrap();
    assert_eq!((found.point, found.weights), (triangle[0], [1.0, 0.0, 0.0, 0.0]));
    assert!((found.distance - 0.75).abs() < 2e-16);
}

/// Montanari, Figure 4.6: a plain determinant gives it a volume of -3.6e-12.
#[test]
fn the_flat_tetrahedron_is_nearest_in_its_one_true_face() {
    let z = -31.557_752_817_397_15;
    let first = DVec3::new(-20.713282046795065, 0.0, z);
    let second = DVec3::new(-6.350536262466925, 19.715748586578577, z);
    let third = DVec3::new(20.713255776709875, -0.03298906906184535, z);
    let found = closest_on_simplex(DVec3::ZERO, &[first, second, third, first]).unwrap();
    assert!(found.point.abs_diff_eq(DVec3::Z * z, 1e-14) && (found.distance + z).abs() < 1e-14);
    assert!(found.support().eq([0, 1, 2]) || found.support().eq([1, 2, 3]));
}

#[test]
fn an_inner_point_has_the_weights_that_made_it() {
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
    let found = closest_on_simplex(DVec3::new(0.125, 0.25, 0.5), &corners).unwrap();
    assert_eq!((found.distance, found.weights), (0.0, [0.125, 0.125, 0.25, 0.5]));
}

/// With whole numbers the conditions for a minimum can be checked exactly: scaled by the square of the face's measure,
/// the weights and the nearest point are whole too.
#[test]
fn the_face_is_exactly_right_on_a_lattice() {
    for seed in seeds(20_000) {
        let mut rng = Rng::new(seed);
        let vertices: Vec<_> = (0..=rng.below(4)).map(|_| rng.in_cube(2.49).round()).collect();
        let found = closest_on_simplex(DVec3::ZERO, &vertices).unwrap();
        let face: Vec<_> = found.support().map(|i| vertices[i]).collect();
        let measure = match face[..] {
            [a, b] => a.distance_squared(b),
            [a, b, c] => (b - a).cross(c - a).length_squared(),
            [a, b, c, d] => (b - a).cross(c - a).dot(d - a).abs(),
            _ => 1.0,
        };
        let whole = found.weights.map(|weight| (weight * measure).round());
        assert!(whole.iter().sum::<f64>() == measure && found.support().all(|i| whole[i] > 0.0), "seed {seed}");
        let nearest: DVec3 = vertices.iter().zip(whole).map(|(vertex, weight)| vertex * weight).sum();
        assert!(vertices.iter().all(|v| v.dot(nearest) * measure >= nearest.length_squared()), "seed {seed}");
    }
}

#[test]
fn slivers_and_needles_lose_no_accuracy() {
    for seed in seeds(20_000) {
        let mut rng = Rng::new(seed);
        let squash = DVec3::from_array([(); 3].map(|()| 10f64.powf(rng.range(-24.0, 12.0)).min(1.0)));
        let (turn, scale) = (rng.rotation(), 10f64.powf(rng.range(-30.0, 30.0)));
        // The first three vertices lie in the plane z = 0 round the point's foot, and the fourth lies below.
        let height = 10f64.powf(rng.range(-18.0, 1.0));
        let (a, b, below) = (rng.in_cube(1.0).with_z(0.0), rng.in_cube(1.0).with_z(0.0), rng.in_cube(1.0) - DVec3::Z);
        let mut vertices = [a, b, -(a + b), below].map(|p| turn * (p * squash) * scale);
        vertices.rotate_left(rng.below(4));
        let point = turn * DVec3::Z * height * scale;
        let found = closest_on_simplex(point, &vertices).unwrap();
        let slack = 1e-14 * scale * height.max(1.0);
        assert!((found.distance - height * scale).abs() <= slack, "seed {seed}: {found:?}");
        assert!((found.point.distance(point) - found.distance).abs() <= slack, "seed {seed}: {found:?}");
    }
}

#[test]
fn bad_simplices_are_refused() {
    assert_eq!(closest_on_simplex(DVec3::ZERO, &[]), Err(ConvexError::Empty));
    assert_eq!(closest_on_simplex(DVec3::ZERO, &[DVec3::X; 5]), Err(ConvexError::TooManyPoints { count: 5, limit: 4 }));
    assert!(matches!(closest_on_simplex(DVec3::NAN, &[DVec3::X]), Err(ConvexError::BadPoint { index: 1, .. })));
}
