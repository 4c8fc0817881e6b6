//! Close fits of small parts in rapier, in millimetres. No option of rapier's or of the dispatcher's is set but those named.

use crate::screw::{DRIVE, GRAVITY, LEAD, START, STEP, Screw, parts};
use feeler_brep::Solid;
use feeler_parry::{Dispatcher, ExactShape};
use rapier3d_f64::prelude::*;

fn exact(solid: Solid) -> ColliderBuilder {
    ColliderBuilder::new(ExactShape::from_solid(&solid).unwrap().into())
}

fn cuboid(x: f64, y: f64, z: f64) -> ColliderBuilder {
    exact(Solid::cuboid(Vector::new(x, y, z)).unwrap())
}

/// In millimetres, rapier takes up to nine seconds to lift a body by 3, one of its own too.
const SECONDS: u32 = 12;

/// Where a body is in the end. A user gives gravity in the parts' unit or leaves it, and steps at some rate.
fn outcomes(fixed: &ColliderBuilder, moving: &ColliderBuilder, start: Pose) -> [(Pose, String); 4] {
    [(9.81, 60), (GRAVITY, 60), (GRAVITY, 240), (GRAVITY, 1000)].map(|(gravity, rate)| {
        let (mut world, dispatcher) = (PhysicsWorld::new(), Dispatcher::new());
        world.narrow_phase.set_query_dispatcher(dispatcher.clone());
        (world.gravity, world.integration_parameters.dt) = (Vector::NEG_Z * gravity, 1.0 / f64::from(rate));
        world.insert(RigidBodyBuilder::fixed(), fixed.clone());
        let (body, _) = world.insert(RigidBodyBuilder::dynamic().pose(start), moving.clone());
        (0..SECONDS * rate).for_each(|_| world.step());

        let end = *world.bodies[body].position();
        let case = format!("gravity {gravity} at {rate} Hz: {end:?}");
        assert_eq!(dispatcher.failures(), 0, "{case}");
        (end, case)
    })
}

/// Under the larger gravity, rapier's soft contacts let its own cuboids sink by about 0.1.
const SINKING: f64 = 0.15;

/// The nut has more contacts to share its weight.
const NUT_SINKING: f64 = 0.05;

#[test]
fn a_plate_that_starts_deep_in_a_table_comes_to_rest_on_it() {
    for table in [cuboid(100.0, 100.0, 10.0), ColliderBuilder::cuboid(100.0, 100.0, 10.0)] {
        for depth in [0.9, 3.0] {
            let (table, start) = (table.clone().translation(Vector::Z * -10.0), Vector::Z * (2.0 - depth));
            for (end, case) in outcomes(&table, &cuboid(30.0, 20.0, 2.0), Pose::from_translation(start)) {
                assert!(end.translation.distance(Vector::Z * 2.0) < SINKING, "{depth} deep, {case}");
            }
        }
    }
}

/// A block with its top at 0, and a square hole that is 10.1 across and 15 deep.
fn block() -> Solid {
    let square = |(half, z): (f64, f64)| {
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| Vector::new(x * half, y * half, z))
    };
    let points = [(20.0, -25.0), (20.0, 0.0), (5.05, 0.0), (5.05, -15.0)].map(square).concat();
    let band = |k: usize| vec![k, k / 4 * 4 + (k + 1) % 4, k / 4 * 4 + (k + 1) % 4 + 4, k + 4];
    let faces: Vec<_> = (0..12).map(band).chain([vec![3, 2, 1, 0], vec![12, 13, 14, 15]]).collect();
    Solid::polyhedron(&points, &faces).unwrap()
}

#[test]
fn a_tilted_square_peg_seats_in_its_blind_hole() {
    let (block, peg) = (exact(block()), cuboid(5.0, 5.0, 15.0));
    for axis in [Vector::X, Vector::new(0.6, 0.8, 0.0)] {
        // It is tilted about the middle of its foot.
        let start = Pose::new(Vector::Z, axis * 0.3f64.to_radians()) * Pose::from_translation(Vector::Z * 15.0);
        for (end, case) in outcomes(&block, &peg, start) {
            let foot = end * (Vector::Z * -15.0);
            assert!((foot.z + 15.0).abs() < SINKING && foot.truncate().abs().max_element() < 0.05 + SINKING, "{case}");
        }
    }
}

#[test]
fn without_friction_a_nut_spins_down_its_bolt_as_its_inertia_says() {
    let mut screw = Screw::new(&parts(), Pose::from_translation(Vector::Z * START), 0.0);
    let mass = screw.nut().mass_properties().local_mprops;
    let acceleration = GRAVITY / (1.0 + mass.reconstruct_inertia_matrix().z_axis.z / (mass.mass() * LEAD * LEAD));
    for step in 1..=300 {
        screw.step();
        let (fallen, time) = (START - screw.nut().translation().z, f64::from(step) * STEP);
        let (expected, sunk) = (0.5 * acceleration * time * time, fallen + LEAD * screw.angle);
        let screwed = fallen - sunk;
        assert!(
            (screwed - expected).abs() < 0.03 * expected + 0.003,
            "at {time} s it is {screwed} down, not {expected}"
        );
        assert!(sunk.abs() < NUT_SINKING, "at {time} s it has sunk by {sunk}");
    }
    assert_eq!(screw.dispatcher.failures(), 0);
}

#[test]
fn with_friction_a_nut_stays_and_under_a_torque_follows_the_thread() {
    let mut screw = Screw::new(&parts(), Pose::from_translation(Vector::Z * START), 0.15);
    (0..50).for_each(|_| screw.step());
    assert!(screw.angle.abs() < 0.01, "the thread is self-locking, but the nut has turned by {}", screw.angle);

    screw.drive(DRIVE);
    for step in 0..250 {
        screw.step();
        let sunk = START - screw.nut().translation().z + LEAD * screw.angle;
        assert!(sunk.abs() < NUT_SINKING, "at step {step} it has sunk by {sunk}");
    }
    assert!(screw.angle < -1.0 && screw.dispatcher.failures() == 0, "{}", screw.angle);
}
