//! Convex shapes in a scene, against a fresh query of every pair.

use feeler::{Convex, DQuat, DVec3, Pose, Query, Scene, convex_shape};
use feeler_geom::Rng;

#[test]
fn convex_bodies_have_the_contacts_of_brute_force() {
    let mut rng = Rng::new(1);
    let points: Vec<_> = (0..20).map(|_| rng.direction()).collect();
    let rounded = Convex::cuboid(DVec3::new(0.7, 0.4, 0.2)).and_then(|cuboid| cuboid.rounded(0.2));
    let kinds =
        [Convex::sphere(0.6), Convex::capsule(0.6, 0.3), Convex::cylinder(0.5, 0.5), Convex::hull(&points), rounded];
    let shapes = kinds.map(|kind| convex_shape(kind.unwrap()));
    let mut scene = Scene::new(Query::within(0.2)).unwrap();
    let bodies: Vec<_> = (0..15).map(|k| (scene.insert(&shapes[k % 5], rng.pose(1.8)), rng.in_cube(0.02))).collect();
    let (mut contacts, mut remembered) = (0, 0);
    for _ in 0..30 {
        for &(body, drift) in &bodies {
            let step = Pose::new(drift, DQuat::from_scaled_axis(drift)).unwrap();
            scene.set_pose(body, scene.pose(body).unwrap() * step).unwrap();
        }
        scene.step().unwrap();
        for (a, b) in scene.bodies().flat_map(|a| scene.bodies().filter(move |&b| a < b).map(move |b| (a, b))) {
            let [first, second] = [a, b].map(|body| (scene.shape(body).unwrap(), scene.pose(body).unwrap()));
            let expected = feeler::contacts(first.0, first.1, second.0, second.1, 0.2).unwrap();
            let found = scene.contacts_between(a, b).unwrap();
            if expected.first().is_some_and(|deepest| deepest.gap < 0.0) {
                // A scene goes on from its last way out of an overlap, and a fresh query looks for a new one.
                assert!(found.first().is_some_and(|deepest| deepest.gap < 0.0), "{a} and {b}");
                continue;
            }
            assert_eq!(found.len(), expected.len(), "{a} and {b}");
            assert!(found.iter().zip(&expected).all(|(found, expected)| (found.gap - expected.gap).abs() < 1e-9));
            contacts += found.len();
        }
        remembered += scene.counters().remembered;
    }
    assert!(contacts > 30 && remembered > 30, "{contacts} contacts, {remembered} remembered");
}
