//! The plain yes or no, batches and signed distances, against full queries and closed forms.

use feeler::{Convex, DVec3, Mesh, Pose, Query, QueryError, Shape, Solid, Tracker, convex_shape};
use feeler_geom::Rng;

const HERE: Pose = Pose::IDENTITY;

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}

fn tessellated(solid: &Solid) -> Shape {
    let cut = solid.tessellate(0.02).unwrap();
    Mesh::new(cut.vertices().to_vec(), cut.triangles().to_vec()).unwrap().into()
}

/// A solid, a mesh, a rounded convex shape and a compound.
fn kinds() -> [Shape; 4] {
    let ring = Solid::torus(1.0, 0.3).unwrap();
    let pin = Solid::cylinder(0.8, 0.2).unwrap();
    let pair = Shape::compound([(pin.shape(), at(0.5, 0.0, 0.0), "a"), (tessellated(&pin), at(-0.5, 0.0, 0.0), "b")]);
    [ring.shape(), tessellated(&ring), convex_shape(Convex::capsule(0.5, 0.25).unwrap()), pair.unwrap()]
}

#[test]
fn the_yes_or_no_agrees_with_the_distance_for_less_work() {
    let (mut rng, shapes) = (Rng::new(7), kinds());
    let (mut yes, mut no, mut quick, mut full) = (0, 0, 0, 0);
    for (a, b) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        let mut tracker = Tracker::new(a, b, Query::new());
        for _ in 0..40 {
            let (pose_a, pose_b) = (rng.pose(1.0), rng.pose(1.0));
            let report = Query::new().run(a, pose_a, b, pose_b).unwrap();
            let distance = report.gap.distance;
            for limit in [0.0, 0.3, 0.999 * distance, 1.001 * distance] {
                assert_eq!(tracker.is_within(pose_a, pose_b, limit), Ok(distance <= limit), "{distance} {limit}");
            }
            // The early stop must leave nothing behind that misleads a full search.
            assert!((tracker.update(pose_a, pose_b).unwrap().gap.distance - distance).abs() < 1e-9);

            let mut cold = Tracker::new(a, b, Query::new());
            *if cold.is_within(pose_a, pose_b, 0.3).unwrap() { &mut yes } else { &mut no } += 1;
            (quick, full) = (quick + cold.work().steps(), full + report.work.steps());
        }
    }
    assert!(yes > 100 && no > 100, "{yes} yes, {no} no");
    assert!(2 * quick < full, "{quick} steps against {full}");
}

#[test]
fn seated_and_buried_bodies_touch() {
    let (block, cube) = (Solid::cuboid(DVec3::splat(2.0)).unwrap(), Solid::cuboid(DVec3::splat(0.5)).unwrap());
    for (a, b) in [(block.shape(), cube.shape()), (tessellated(&block), tessellated(&cube))] {
        for (z, expected) in [(0.0, true), (2.0, true), (2.5, true), (2.5001, false), (90.0, false)] {
            assert_eq!(feeler::touches(&a, HERE, &b, at(0.1, 0.2, z)), Ok(expected), "at {z}");
            assert_eq!(feeler::touches(&b, at(0.1, 0.2, z), &a, HERE), Ok(expected), "at {z}");
        }
    }
}

#[test]
fn a_search_that_gives_up_does_not_answer_no() {
    let [_, ring, ..] = kinds();
    let mut tracker = Tracker::new(&ring, &ring, Query::new().budget(1));
    let nested = Pose::new(DVec3::X, feeler::DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2)).unwrap();
    assert!(matches!(tracker.is_within(HERE, nested, 0.3), Err(QueryError::Incomplete { .. })));
    assert!(matches!(tracker.is_within(HERE, nested, f64::NAN), Err(QueryError::BadOption { .. })));
}

#[test]
fn batches_match_a_closed_form_with_the_same_bits_on_any_threads() {
    let (ring, ball) = (Solid::torus(5.0, 1.0).unwrap().shape(), Solid::sphere(1.0).unwrap().shape());
    let poses: Vec<_> = (0..301).map(|k| at(0.013 * f64::from(k), 0.0, 0.0)).collect();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| feeler::distances(&ring, HERE, &ball, &poses).unwrap())
    };
    let (distances, near) = (on(1), feeler::are_within(&ring, HERE, &ball, &poses, 0.5).unwrap());
    assert_eq!((distances.len(), &distances), (poses.len(), &on(3)));
    for ((pose, distance), near) in poses.iter().zip(distances).zip(near) {
        let expected = (3.0 - pose.translation().x).max(0.0);
        assert!((distance - expected).abs() < 1e-9 && near == (expected <= 0.5), "{pose:?}");
    }
    assert_eq!(feeler::distances(&ring, HERE, &ball, &[]), Ok(Vec::new()));
}

#[test]
fn a_batch_names_its_first_failure() {
    let mut points = vec![DVec3::ONE; 5000];
    points[1234..].fill(DVec3::NAN);
    assert_eq!(kinds()[0].signed_distances(HERE, &points).unwrap_err().index, 1234);
}

#[test]
fn signed_distances_match_closed_forms_at_any_depth() {
    let (mut rng, half) = (Rng::new(3), DVec3::new(3.0, 2.0, 1.5));
    let of_box = |point: DVec3| {
        let beyond = point.abs() - half;
        beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
    };
    let of_ring = |point: DVec3| (point.truncate().length() - 2.0).hypot(point.z) - 1.5;
    let (block, convex) = (Solid::cuboid(half).unwrap(), Convex::cuboid(half).unwrap());
    let cases: [(Shape, &dyn Fn(DVec3) -> f64); 4] = [
        (block.shape(), &of_box),
        (tessellated(&block), &of_box),
        (convex_shape(convex.rounded(0.25).unwrap()), &|point| of_box(point) - 0.25),
        (Solid::torus(2.0, 1.5).unwrap().shape(), &of_ring),
    ];
    for (shape, expected) in cases {
        let pose = rng.pose(9.0);
        let own: Vec<_> = (0..500).map(|_| rng.in_cube(4.0)).chain([DVec3::ZERO, DVec3::X * 2.0]).collect();
        let points: Vec<_> = own.iter().map(|&point| pose.transform_point(point)).collect();
        for (found, &point) in shape.signed_distances(pose, &points).unwrap().into_iter().zip(&own) {
            assert!((found - expected(point)).abs() < 1e-9, "{found} at {point}");
        }
    }
}
