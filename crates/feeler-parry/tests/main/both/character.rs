//! Rapier's character controller, on exact ground and in an exact shape.

use super::rapier::control::KinematicCharacterController;
use super::*;

/// Walks along x at 3 m/s while pressing down. Returns where it ends, and in how many steps it was on the ground.
fn walk(ground: &SharedShape, character: &SharedShape, start: Vector, steps: u32) -> (Vector, u32) {
    let (mut world, controller) = (World::on(ground), KinematicCharacterController::default());
    let (mut place, mut grounded) = (start, 0);
    for _ in 0..steps {
        world.run(1);
        let (queries, wish) = (world.physics.query_pipeline(), Vector::new(0.05, -0.02, 0.0));
        let moved =
            controller.move_shape(1.0 / 60.0, &queries, &**character, &Pose::from_translation(place), wish, |_| {});
        (place, grounded) = (place + moved.translation, grounded + u32::from(moved.grounded));
    }
    assert_eq!(world.dispatcher.failures(), 0);
    (place, grounded)
}

#[test]
fn a_character_walks_as_it_does_with_the_shapes_of_parry() {
    let (floor, native_floor) = (exact_cuboid(8.0, 0.5, 8.0), SharedShape::cuboid(8.0, 0.5, 8.0));
    let capsule = SharedShape::capsule_y(0.125, 0.125);
    for (character, native) in twins().into_iter().chain([(capsule.clone(), capsule)]) {
        // From above the floor, from right on it, and from a slight overlap.
        for height in [0.9, 0.75, 0.74] {
            let (expected, on_ground) = walk(&native_floor, &native, Vector::Y * height, 40);
            for (floor, character) in [(&floor, &character), (&floor, &native), (&native_floor, &character)] {
                let (found, grounded) = walk(floor, character, Vector::Y * height, 40);
                let case = (native.shape_type(), height);
                assert!(
                    found.x > expected.x - 0.101 && found.x < 2.01 && (found.y - expected.y).abs() < 0.01,
                    "{case:?}: {found}, not {expected}"
                );
                assert!(grounded >= 35 && grounded.abs_diff(on_ground) <= 1, "{case:?}: {grounded}, not {on_ground}");
            }
        }
    }
}

#[test]
fn a_concave_shape_is_ground_and_still_fits_in_a_compound() {
    let (tray, capsule) = (SharedShape::from(tray()), SharedShape::capsule_y(0.25, 0.25));
    for height in [0.51, 0.49] {
        let (found, grounded) = walk(&tray, &capsule, Vector::Y * height, 100);
        assert!(found.distance(Vector::new(3.74, 0.5, 0.0)) < 0.03 && grounded == 100, "{found}, {grounded}");
    }

    // In the air between its walls, where its hull would be ground.
    assert_eq!(walk(&tray, &capsule, Vector::Y * 1.9, 20).1, 0);

    let held = SharedShape::compound(vec![(at(0.0, 1.0, 0.0), tray.clone()), (at(0.0, -9.0, 0.0), tray)]);
    let found = World::on(&held).outcome(RigidBodyBuilder::dynamic().translation(Vector::Y * 1.6), &capsule, 40);
    assert!((found.y - 1.5).abs() < 0.01, "{found}");
}

#[test]
fn a_character_that_stands_in_the_floor_is_lifted_out() {
    let (mut world, controller) = (World::on(&exact_cuboid(8.0, 0.5, 8.0)), KinematicCharacterController::default());
    world.run(1);
    let (queries, capsule) = (world.physics.query_pipeline(), Capsule::new_y(0.25, 0.25));
    let moved = controller.move_shape(1.0 / 60.0, &queries, &capsule, &at(0.0, 0.95, 0.0), Vector::ZERO, |_| {});
    assert!(moved.grounded && moved.translation.distance(Vector::Y * 0.06) < 1e-3, "{moved:?}");
}
