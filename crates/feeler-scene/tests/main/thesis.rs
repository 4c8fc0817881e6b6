//! The small checks of Montanari's sections 4.3 to 4.5, with the example's integrator.

use crate::dynamics::{Rigid, World};
use crate::shapes::block;
use crate::{at, fall};
use feeler_brep::Solid;
use feeler_mesh::Mesh;
use feeler_scene::{DQuat, DVec3, EventKind, Pose, Query, Scene, Shape, diagnostics};
use std::collections::HashSet;

const DOWN: DVec3 = DVec3::new(0.0, 0.0, -10.0);

fn world(query: Query, time_step: f64, gravity: DVec3) -> World {
    World { gravity, ..World::new(Scene::new(query).unwrap(), time_step) }
}

fn tetrahedron(corners: [[f64; 3]; 4]) -> Shape {
    Mesh::new(corners.map(DVec3::from).into(), vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap().into()
}

#[test]
fn a_tetrahedron_bounces_back_to_its_height() {
    // It falls tip first onto the level face of another.
    let y = 0.75f64.sqrt();
    let shape = tetrahedron([[1.0, 0.0, 0.35], [-0.5, y, 0.35], [-0.5, -y, 0.35], [0.0, 0.0, -1.05]]);
    let mut world = world(Query::within(0.0).max_depth(0.02), 2e-4, DOWN);
    world.add(&shape, Pose::IDENTITY, Rigid::default());
    let falling = world.add(&shape, at(0.1, 0.05, 2.4), Rigid::free(1.0, 1.0));
    let (mut events, mut top) = (Vec::new(), DVec3::ZERO);
    for _ in 0..5000 {
        world.step().unwrap();
        events.extend(world.scene.events().iter().map(|event| event.kind));
        let place = world.scene.pose(falling).unwrap().translation();
        top = if !events.is_empty() && place.z > top.z { place } else { top };
    }
    assert_eq!(events, [EventKind::Began, EventKind::Ended]);
    // A spring that is stepped through in nine steps is off by up to a quarter of the squared angle of one: 3%.
    assert!((top.z - 2.4).abs() < 0.031 && top.truncate().distance([0.1, 0.05].into()) < 1e-9, "{top}");
}

#[test]
fn a_sphere_leaves_a_face_of_45_degrees_at_a_right_angle() {
    let mut world = world(Query::within(0.0).max_depth(0.02), 1e-3, DVec3::ZERO);
    let ramp = tetrahedron([[0.0, -2.0, 0.0], [0.0, 2.0, 0.0], [3.0, 0.0, 0.0], [2.0, 0.0, 2.0]]);
    world.add(&ramp, Pose::IDENTITY, Rigid::default());
    let flying = Rigid { velocity: DVec3::X, ..Rigid::free(1.0, 0.3) };
    let ball = world.add(&Solid::sphere(0.3).unwrap().shape(), at(-0.3, 0.1, 1.0), flying);
    (0..1500).for_each(|_| world.step().unwrap());
    let Rigid { velocity, spin, .. } = world.bodies[ball.index()].1;
    assert!(
        velocity.angle_between(DVec3::Z) < 0.5f64.to_radians() && (velocity.length() - 1.0).abs() < 0.01,
        "{velocity}"
    );
    assert!(spin.length() < 1e-9);
}

/// A solid whose top is a trough of radius 4, with its lowest line along y through the origin.
fn bed() -> Shape {
    const STRIPS: u32 = 60;
    let section = |k: u32| {
        let (sin, cos) = (2.0 * f64::from(k) / f64::from(STRIPS) - 1.0).sin_cos();
        [(-1.0, 4.0 - 4.0 * cos), (1.0, 4.0 - 4.0 * cos), (1.0, -0.5), (-1.0, -0.5)]
            .map(|(y, z)| DVec3::new(4.0 * sin, y, z))
    };
    let sides = (0..4 * STRIPS).map(|a| [a, a / 4 * 4 + (a + 1) % 4]).map(|[a, b]| [a, a + 4, b + 4, b]);
    let quads = sides.chain([[0, 1, 2, 3], [3, 2, 1, 0].map(|corner| 4 * STRIPS + corner)]);
    let triangles = quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Mesh::new((0..=STRIPS).flat_map(section).collect(), triangles).unwrap().into()
}

#[test]
fn a_block_slides_over_a_concave_bed() {
    let slide = |saving: bool| {
        let mut world = world(Query::within(0.0).margins(0.01, 0.01).max_depth(0.02).angle(0.1), 1e-3, DOWN);
        world.scene = diagnostics::with_levels(world.scene, diagnostics::Levels { hulls: saving, lists: saving });
        world.damping = 0.3;
        let bed = world.add(&bed(), Pose::IDENTITY, Rigid::default());
        let tilt = DQuat::from_rotation_y(0.6);
        let start = Pose::new(DVec3::Z * 4.0 - tilt * DVec3::Z * 3.8, tilt).unwrap();
        let slider = world.add(&block(DVec3::new(0.4, 0.3, 0.15)).unwrap().into(), start, Rigid::free(1.0, 0.5));
        let step = |_| {
            world.step().unwrap();
            (world.scene.pose(slider).unwrap().translation(), world.scene.counters().contacts)
        };
        let path: Vec<_> = (0..2200).map(step).collect();
        assert!(diagnostics::part_count(&world.scene, bed) >= Some(3));
        path
    };
    let path = slide(true);
    assert!(path == slide(false));
    // It keeps to the trough, and climbs nearly as high on the far side after half the period of a pendulum.
    assert!(path.iter().all(|(place, _)| (place.with_y(0.0).distance(DVec3::Z * 4.0) - 3.81).abs() < 0.015));
    assert!(path.iter().filter(|(_, contacts)| *contacts > 0).count() > 1100);
    let (step, (far, _)) = path.iter().enumerate().max_by(|a, b| a.1.0.x.total_cmp(&b.1.0.x)).unwrap();
    assert!((0.95..1.0).contains(&(far.x / -path[0].0.x)) && (1940..2040).contains(&step), "{far} at {step}");
}

/// The thesis's grains are convex, and these are not.
#[test]
fn falling_grains_save_95_in_100_calls_of_gjk() {
    let mut met = HashSet::new();
    let total = fall::run(|scene| {
        for ([a, b], bound) in diagnostics::bounds(scene).filter(|&(_, bound)| bound > 0.0) {
            let [(a, pose_a), (b, pose_b)] = [a, b].map(|id| (scene.shape(id).unwrap(), scene.pose(id).unwrap()));
            assert!(bound <= feeler_contact::distance(a, pose_a, b, pose_b).unwrap().distance);
        }
        met.extend(scene.events().iter().map(|event| event.bodies));
    })
    .unwrap();
    assert!(met.len() == 3 && [total.all_pairs, total.broad_pairs] == [135_000; 2], "{total:?}");
    assert!(20 * total.gjk_calls <= fall::calls_by_brute_force(&total), "{total:?}");
}
