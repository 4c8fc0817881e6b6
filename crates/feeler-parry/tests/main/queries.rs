//! Our answers against parry's own for the same shapes.

use feeler_brep::Solid;
use feeler_geom::Rng;
use feeler_mesh::Mesh;
use feeler_parry::parry::math::{Pose, Vector};
use feeler_parry::parry::query::{
    ClosestPoints, DefaultQueryDispatcher, NonlinearRigidMotion, PointQuery, QueryDispatcher, Ray, RayCast,
    ShapeCastOptions,
};
use feeler_parry::parry::shape::{Ball, HalfSpace, Shape, SharedShape};
use feeler_parry::{Dispatcher, ExactShape, pose_from_parry, pose_to_parry, shape_from_parry};

fn natives() -> Vec<SharedShape> {
    let (x, y, z) = (Vector::X, Vector::Y, Vector::Z);
    let shifted = |along: Vector| (Pose::from_translation(along), SharedShape::ball(0.4));
    vec![
        SharedShape::ball(0.8),
        SharedShape::cuboid(0.9, 0.6, 0.4),
        SharedShape::capsule(-0.5 * x, 0.5 * y, 0.4),
        SharedShape::cylinder(0.8, 0.5),
        SharedShape::cone(0.8, 0.6),
        SharedShape::round_cuboid(0.6, 0.5, 0.4, 0.2),
        SharedShape::round_cylinder(0.6, 0.4, 0.2),
        SharedShape::round_cone(0.6, 0.4, 0.2),
        SharedShape::triangle(x, y, -0.5 * (x + y)),
        SharedShape::round_triangle(x, y, z, 0.2),
        SharedShape::convex_hull(&[x, y, z, -0.6 * (x + y + z)]).unwrap(),
        SharedShape::round_convex_hull(&[x, y, z, -0.6 * (x + y + z)], 0.1).unwrap(),
        SharedShape::compound(vec![shifted(0.5 * x), shifted(-0.5 * x)]),
    ]
}

#[test]
fn converted_shapes_have_the_same_distances_rays_and_casts() {
    let (mut rng, ours, theirs) = (Rng::new(81), Dispatcher::new(), DefaultQueryDispatcher);
    let ball = Ball::new(0.5);
    for native in natives() {
        let (exact, kind) = (ExactShape::from_parry(&*native).unwrap(), native.shape_type());
        for _ in 0..20 {
            let pose = Pose::from_parts(rng.direction() * 3.0, rng.rotation());
            let (found, expected) =
                (ours.contact(&pose, &exact, &ball, 9.0), theirs.contact(&pose, &*native, &ball, 9.0));
            let (found, expected) = (found.unwrap().unwrap(), expected.unwrap().unwrap());
            assert!(
                (found.dist - expected.dist).abs() < 1e-5 && found.point2.distance(expected.point2) < 5e-3,
                "{kind:?}"
            );
            assert!((ours.distance(&pose.inverse(), &ball, &exact).unwrap().distance - found.dist).abs() < 1e-9);
            assert_eq!(ours.closest_points(&pose, &exact, &ball, 0.1), Ok(ClosestPoints::Disjoint));

            let ray = Ray::new(pose.translation, rng.in_cube(0.5) - pose.translation);
            let times = [exact.cast_local_ray(&ray, 9.0, true), native.cast_local_ray(&ray, 9.0, true)];
            assert!((times[0].unwrap_or(9.0) - times[1].unwrap_or(9.0)).abs() < 1e-3, "{kind:?} {times:?}");
            let point = rng.in_cube(0.7);
            assert_eq!(exact.contains_local_point(point), native.contains_local_point(point), "{kind:?} {point}");

            let options = ShapeCastOptions { target_distance: 0.1, ..Default::default() };
            let hit = ours.cast_shapes(&pose, ray.dir, &exact, &ball, options).unwrap();
            let Some(hit) = hit else { continue };
            let there = Pose::from_parts(ray.point_at(hit.time_of_impact), pose.rotation);
            assert!((theirs.distance(&there, &*native, &ball).unwrap().distance - 0.1).abs() < 1e-5, "{kind:?}");
            assert!((hit.witness1 + hit.normal1 * 0.1).distance(there * hit.witness2) < 1e-7, "{kind:?}");
        }
    }
    assert_eq!(ours.failures(), 0);
}

#[test]
fn mass_properties_match_closed_forms() {
    let close = |found: &dyn Shape, expected: &dyn Shape, share: f64| {
        let [found, expected] = [found, expected].map(|shape| shape.mass_properties(2.5));
        assert!(
            (found.mass() / expected.mass() - 1.0).abs() < share
                && found.local_com.distance(expected.local_com) < share
        );
        assert!(
            found
                .reconstruct_inertia_matrix()
                .abs_diff_eq(expected.reconstruct_inertia_matrix(), share * expected.mass())
        );
    };
    let upright = pose_from_parry(&Pose::rotation(Vector::X * -std::f64::consts::FRAC_PI_2)).unwrap();
    let drum = ExactShape::from_solid(&Solid::cylinder(0.8, 0.5).unwrap()).unwrap();
    close(&ExactShape::compound([(drum, upright)]).unwrap(), &*SharedShape::cylinder(0.8, 0.5), 1e-3);
    close(&ExactShape::from_solid(&Solid::sphere(0.7).unwrap()).unwrap(), &Ball::new(0.7), 1.5e-3);
    let (pose, block) =
        (Rng::new(82).pose(3.0), Solid::cuboid(Vector::new(0.9, 0.6, 0.4)).unwrap().tessellate(0.1).unwrap());
    let mesh =
        Mesh::new(block.vertices().iter().map(|&it| pose.transform_point(it)).collect(), block.triangles().to_vec());
    let expected = SharedShape::compound(vec![(pose_to_parry(pose), SharedShape::cuboid(0.9, 0.6, 0.4))]);
    close(&ExactShape::from_mesh(mesh.unwrap()), &*expected, 1e-9);
}

#[test]
fn casts_that_start_in_touch_slide_on_to_the_next_wall() {
    let ours = Dispatcher::new();
    let slab = |half: Vector, at: Vector| (Pose::from_translation(at), SharedShape::cuboid(half.x, half.y, half.z));
    let room = SharedShape::compound(vec![
        slab(Vector::new(9.0, 9.0, 1.0), -Vector::Z),
        slab(Vector::ONE, Vector::new(5.0, 0.0, 1.0)),
    ]);
    let (ball, start) = (ExactShape::from_parry(&Ball::new(1.0)).unwrap(), Pose::from_translation(Vector::Z));
    let time = |velocity: Vector, stop_at_penetration: bool| {
        let options = ShapeCastOptions { stop_at_penetration, max_time_of_impact: 5.0, ..Default::default() };
        ours.cast_shapes(&start, velocity, &*room, &ball, options)
            .unwrap()
            .map(|hit| (hit.time_of_impact * 1e6).round() / 1e6)
    };
    assert_eq!([time(Vector::X, true), time(Vector::X, false), time(-Vector::X, false)], [Some(0.0), Some(3.0), None]);
    assert_eq!([time(Vector::Z, false), time(-Vector::Z, false)], [None, Some(0.0)]);

    let (still, ground) = (NonlinearRigidMotion::identity(), HalfSpace::new(Vector::Z));
    let swing =
        NonlinearRigidMotion::new(Pose::from_translation(Vector::Z * 2.0), Vector::X * -2.0, Vector::ZERO, Vector::Y);
    let hit = ours.cast_shapes_nonlinear(&still, &ground, &swing, &ball, 0.1, 6.0, true).unwrap().unwrap();
    assert!((hit.time_of_impact - 0.5f64.asin()).abs() < 1e-7 && hit.normal1.distance(Vector::Z) < 1e-6, "{hit:?}");
    assert!(
        ours.intersection_test(&Pose::from_translation(Vector::new(70.0, 0.0, -500.0)), &ground, &ball)
            .unwrap()
            .intersecting
    );
    let sunk =
        ours.contact(&Pose::from_translation(Vector::new(70.0, 0.0, 0.95)), &ground, &ball, 0.0).unwrap().unwrap();
    assert!((sunk.dist + 0.05).abs() < 1e-9 && sunk.normal1.distance(Vector::Z) < 1e-9);
}

#[test]
fn what_cannot_be_answered_is_counted() {
    let (ours, ball) = (Dispatcher::new(), ExactShape::from_parry(&Ball::new(1.0)).unwrap());
    assert!(shape_from_parry(&HalfSpace::new(Vector::Z)).is_err() && shape_from_parry(&Ball::new(-1.0)).is_err());
    assert!(ours.clone().distance(&Pose::from_translation(Vector::NAN), &ball, &ball).is_err());
    assert_eq!(ours.failures(), 1);
}
