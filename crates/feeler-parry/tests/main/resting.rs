//! Bodies at rest in rapier, in metres, with its default solver.

use feeler_brep::Solid;
use feeler_mesh::Mesh;
use feeler_parry::{Dispatcher, ExactShape, contact_id};
use rapier3d_f64::prelude::*;
use std::f64::consts::FRAC_PI_2;

fn exact(solid: Result<Solid, feeler_brep::SolidError>) -> ColliderBuilder {
    ColliderBuilder::new(ExactShape::from_solid(&solid.unwrap()).unwrap().into())
}

fn table() -> ColliderBuilder {
    exact(Solid::cuboid(Vector::new(5.0, 5.0, 0.5))).translation(Vector::Z * -0.5)
}

/// Drops a body whose lowest point is 0.5 under its origin from just above the ground, a little askew, and then watches
/// it for `steps`. It never sleeps, so its contacts are found anew in every step.
#[track_caller]
fn check(ground: ColliderBuilder, body: ColliderBuilder, turn: f64, contacts: usize, steps: u32) {
    let (mut world, dispatcher) = (PhysicsWorld::new(), Dispatcher::new());
    world.gravity = Vector::Z * -9.81;
    world.narrow_phase.set_query_dispatcher(dispatcher.clone());
    (world.integration_parameters.contact_clustering, world.integration_parameters.contact_recycling) = (false, false);
    world.insert(RigidBodyBuilder::fixed(), ground);
    let start =
        RigidBodyBuilder::dynamic().translation(Vector::new(0.3, 0.2, 0.52)).rotation(Vector::X * (turn + 0.01));
    // Without some drag, what can roll would never stop.
    let (body, collider) = world.insert(start.can_sleep(false).angular_damping(10.0), body);
    let ids = |world: &PhysicsWorld| {
        let manifolds = world.narrow_phase.contact_pairs_with(collider).flat_map(|pair| pair.manifolds());
        manifolds.map(|manifold| contact_id(&manifold.points[0]).unwrap()).collect::<Vec<_>>()
    };
    (0..120).for_each(|_| world.step());
    let (first, place) = (ids(&world), world.bodies[body].translation());
    assert_eq!(first.len(), contacts);
    assert!((place.z - 0.5).abs() < 0.006, "{place}");
    for step in 0..steps {
        world.step();
        assert_eq!(ids(&world), first, "at step {step}");
    }
    let moved = world.bodies[body].translation() - place;
    // A lying cylinder is free to roll along x.
    assert!(moved.with_x(0.0).length() < 1e-4 && moved.x.abs() < 0.01 && dispatcher.failures() == 0, "{moved}");
}

#[test]
fn a_box_rests_for_ten_thousand_steps_on_the_same_contacts() {
    check(table(), exact(Solid::cuboid(Vector::new(0.8, 0.6, 0.5))), 0.0, 4, 10_000);
}

#[test]
fn so_does_an_upright_cylinder() {
    check(table(), exact(Solid::cylinder(0.5, 0.6)), 0.0, 8, 10_000);
}

#[test]
fn so_does_a_lying_cylinder() {
    check(table(), exact(Solid::cylinder(0.8, 0.5)), FRAC_PI_2, 2, 10_000);
}

#[test]
fn meshes_and_the_shapes_of_parry_rest_with_ours() {
    let triangles = Solid::cuboid(Vector::splat(0.5)).unwrap().tessellate(0.1).unwrap();
    let mesh = Mesh::new(triangles.vertices().to_vec(), triangles.triangles().to_vec()).unwrap();
    let block = ColliderBuilder::new(ExactShape::from_mesh(mesh).into());
    check(table(), block.clone(), 0.0, 4, 300);
    check(ColliderBuilder::new(SharedShape::halfspace(Vector::Z)), block.clone(), 0.0, 4, 300);
    let corners = [(-5.0, -5.0), (5.0, -5.0), (5.0, 5.0), (-5.0, 5.0)].map(|(x, y)| Vector::new(x, y, 0.0));
    check(ColliderBuilder::trimesh(corners.to_vec(), vec![[0, 1, 2], [0, 2, 3]]).unwrap(), block.clone(), 0.0, 4, 300);
    check(table(), ColliderBuilder::round_cuboid(0.4, 0.4, 0.4, 0.1), 0.0, 4, 300);
    check(table(), ColliderBuilder::capsule_y(0.8, 0.5), 0.0, 2, 300);
    check(table(), ColliderBuilder::cylinder(0.5, 0.6), FRAC_PI_2, 8, 300);
    let held = ColliderBuilder::compound(vec![(Pose::IDENTITY, block.shape)]);
    check(ColliderBuilder::cuboid(5.0, 5.0, 0.5).translation(Vector::Z * -0.5), held, 0.0, 4, 300);
}
