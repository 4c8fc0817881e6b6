//! Things that users do in rapier.

use super::kinds::{grid, room};
use super::*;

fn dropped(height: Real) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(Vector::Y * height)
}

#[test]
fn a_box_that_is_pushed_into_the_corner_of_a_room_stays_in_it() {
    for ground in [room(TriMeshFlags::empty()), ExactShape::from_parry(&*room(TriMeshFlags::empty())).unwrap().into()] {
        for (exact, native) in twins() {
            let mut world = World::on(&ground);
            world.physics.gravity = Vector::new(9.0, -9.0, 9.0);
            let corner = Vector::new(2.0, 0.0, 2.0) + native.compute_local_aabb().maxs * Vector::new(-1.0, 1.0, -1.0);
            let found = world.outcome(dropped(0.3).can_sleep(false), &exact, 300);
            assert!(found.distance(corner) < 0.02, "{found}, not {corner}");
        }
    }
}

#[test]
fn a_body_slides_over_the_inner_edges_of_a_mesh_and_of_voxels() {
    let (vertices, triangles) = grid(1e-4);
    let cells: Vec<_> = (0..64).map(|k| IVector::new(k % 8 - 4, -1, k / 8 - 4)).collect();
    for ground in [SharedShape::trimesh(vertices, triangles).unwrap(), SharedShape::voxels(Vector::splat(0.5), &cells)]
    {
        for (exact, _) in twins() {
            let mut world = World::on(&ground);
            let start = RigidBodyBuilder::dynamic().translation(Vector::new(-1.5, 0.248, 0.1)).linvel(Vector::X * 3.0);
            let slippery = ColliderBuilder::new(exact).friction(0.0).friction_combine_rule(CoefficientCombineRule::Min);
            let (body, _) = world.physics.insert(start, slippery);
            world.run(60);
            let found = world.physics.bodies[body].translation();
            assert!(found.distance(Vector::new(1.5, 0.25, 0.1)) < 0.01, "{found}");
        }
    }
}

#[test]
fn a_box_that_barely_overlaps_a_table_is_not_pushed_off_its_side() {
    let mut world = World::on(&SharedShape::cuboid(1.0, 0.5, 1.0));
    let start = RigidBodyBuilder::dynamic().translation(Vector::new(1.355, 0.76, 0.0)).lock_rotations();
    world.physics.integration_parameters.contact_recycling = false;
    let found = world.outcome(start.can_sleep(false), &twins()[0].0, 120);
    assert!(found.distance(Vector::new(1.355, 0.75, 0.0)) < 0.005, "{found}");
}

#[test]
fn a_cloth_lies_on_an_exact_table() {
    let heights = |table: SharedShape| {
        let mut world = World::on(&table);
        let cloth = SoftBodyBuilder::cloth(Vector::new(-0.7, 0.7, -0.7), Vector::X * 0.2, Vector::Z * 0.2, 8, 8);
        world.physics.insert_soft_body(cloth);
        world.run(90);
        let (_, cloth) = world.physics.soft_bodies().next().unwrap();
        cloth.particle_positions().map(|position| position.y).collect::<Vec<_>>()
    };
    let expected = heights(SharedShape::cuboid(1.0, 0.5, 1.0));
    let sunken_tray = ExactShape::compound([(tray(), feeler_brep::Pose::from_translation(DVec3::Y * 0.5).unwrap())]);
    for table in [exact_cuboid(1.0, 0.5, 1.0), sunken_tray.unwrap().into()] {
        let found = heights(table);
        assert!(found.iter().zip(&expected).all(|(a, b)| *b > 0.49 && (a - b).abs() < 0.01), "{found:?}\n{expected:?}");
    }
}

#[test]
fn nothing_fast_tunnels_through_a_thin_wall() {
    let [(block, _), (ball, native_ball)] = twins();
    let held = |shape: &SharedShape| SharedShape::compound(vec![(at(0.0, 0.1, 0.0), shape.clone())]);
    let (ring, pin) = (exact(Solid::torus(0.3, 0.1)), exact(Solid::cylinder(0.3, 0.2)).into());
    let sheet = SharedShape::trimesh(grid(0.0).0, grid(0.0).1).unwrap();
    let (thin, exact_thin) = (SharedShape::cuboid(2.0, 0.01, 2.0), exact_cuboid(2.0, 0.01, 2.0));
    let walls = [thin, held(&exact_thin), exact_thin, sheet, SharedShape::cylinder(0.01, 2.0), tray().into()];
    let bullets = [
        held(&ball),
        held(&block),
        held(&pin),
        ball,
        block,
        pin,
        ring.without_stand_in().into(),
        ring.into(),
        native_ball,
    ];
    for (row, wall) in walls.iter().enumerate() {
        for (column, bullet) in bullets.iter().enumerate() {
            let mut world = World::on(wall);
            world.physics.gravity = Vector::ZERO;
            let found = world.outcome(dropped(7.0).linvel(Vector::Y * -300.0).ccd_enabled(true), bullet, 4);
            assert!(found.y > 0.0, "bullet {column} is at {found}, behind wall {row}");
        }
    }
}

#[test]
fn a_shape_can_be_swapped_under_a_resting_body() {
    let [(exact, native), _] = twins();
    let mut world = World::on(&SharedShape::cuboid(5.0, 0.5, 5.0));
    let (body, collider) = world.physics.insert(dropped(0.8).can_sleep(false), ColliderBuilder::new(native.clone()));
    for (shape, height) in [(&exact, 0.75), (&SharedShape::ball(0.1), 0.6), (&exact_cuboid(0.2, 0.1, 0.2), 0.6)] {
        world.physics.colliders[collider].set_shape(shape.clone());
        world.run(60);
        assert!((world.physics.bodies[body].translation().y - height).abs() < 0.01);
    }
}

#[test]
fn a_sensor_sees_an_exact_body_pass_and_converts_each_shape_once() {
    let mut world = World::on(&SharedShape::cuboid(5.0, 0.1, 5.0));
    let gate = ColliderBuilder::cylinder(0.5, 1.0).translation(Vector::Y * 2.0).sensor(true);
    let gate = world.physics.insert_collider(gate, None);
    let (body, collider) = world.physics.insert(dropped(3.0), ColliderBuilder::new(twins()[1].0.clone()));
    for _ in 0..90 {
        let inside = (world.physics.bodies[body].translation().y - 2.0).abs() < 0.75;
        world.run(1);
        let seen = world.physics.intersection_pair(gate, collider) == Some(true);
        assert!(seen == inside || seen == ((world.physics.bodies[body].translation().y - 2.0).abs() < 0.75));
    }
    assert_eq!(world.dispatcher.conversions(), 2);
}

#[test]
fn exact_shapes_show_in_the_debug_render() {
    struct Ends(Vec<Vector>);
    impl DebugRenderBackend for Ends {
        fn draw_line(&mut self, _: DebugRenderObject, a: Vector, b: Vector, _: DebugColor) {
            self.0.extend([a, b]);
        }
    }

    let [(block, _), (ball, _)] = twins();
    let loaded = ExactShape::new(Solid::cone(0.5, 0.3).unwrap().shape(), MassProperties::default());
    let converted = [SharedShape::round_cone(0.5, 0.3, 0.1), room(TriMeshFlags::empty())];
    let converted = converted.map(|shape| ExactShape::from_parry(&*shape).unwrap().into());
    let held = SharedShape::compound(vec![(at(1.0, 0.0, 0.0), exact(Solid::torus(0.3, 0.1)).into())]);
    for shape in [block, ball, loaded.into(), tray().into(), held].into_iter().chain(converted) {
        let mut pipeline = DebugRenderPipeline::new(DebugRenderStyle::default(), DebugRenderMode::COLLIDER_SHAPES);
        let mut ends = Ends(Vec::new());
        World::on(&shape).physics.debug_render(&mut pipeline, &mut ends);

        // The lines fill the shape's box, and none leaves the shape.
        let (drawn, aabb) = (Aabb::from_points(ends.0.iter().copied()), shape.compute_local_aabb());
        let error = drawn.mins.distance(aabb.mins).max(drawn.maxs.distance(aabb.maxs));
        assert!(error < 0.02 * aabb.extents().length(), "{drawn:?}, not {aabb:?}");
        assert!(ends.0.iter().step_by(37).all(|&end| shape.distance_to_local_point(end, true) < TOLERANCE));
    }
}
