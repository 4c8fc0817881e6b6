//! A thousand boxes at rest on a triangle-mesh floor. They never sleep, or a step would cost nothing.

use feeler_brep::Solid;
use feeler_parry::{Dispatcher, ExactShape};
use rapier3d_f64::prelude::*;

const COUNT: u32 = 1000;
const ROW: u32 = 32;
const SPACING: f64 = 1.5;
const HALF_EXTENTS: Vector = Vector::new(0.5, 0.3, 0.4);
/// The floor has this many squares along each side, so that a box lies on about four triangles.
const SQUARES: u32 = 40;
const SETTLING_STEPS: u32 = 120;

#[derive(Clone, Copy)]
pub struct Setting {
    pub name: &'static str,
    /// How far the floor's vertices are off level.
    bumps: f64,
    /// Whether rapier keeps and merges contacts, as it does by default.
    shortcuts: bool,
}

pub const SETTINGS: [Setting; 3] = [
    Setting { name: "level floor", bumps: 0.0, shortcuts: true },
    Setting { name: "uneven floor", bumps: 0.01, shortcuts: true },
    Setting { name: "level floor, no recycling or clustering", bumps: 0.0, shortcuts: false },
];

fn floor(bumps: f64) -> ColliderBuilder {
    let (side, step) = (SQUARES + 1, SPACING * f64::from(ROW + 1) / f64::from(SQUARES));
    let vertex =
        |k: u32| Vector::new(f64::from(k % side) * step, bumps * f64::from(k * k).sin(), f64::from(k / side) * step);
    let corners = (0..side * SQUARES).filter(|k| k % side < SQUARES);
    let triangles = corners.flat_map(|k| [[k, k + side, k + 1], [k + 1, k + side, k + side + 1]]);
    ColliderBuilder::trimesh((0..side * side).map(vertex).collect(), triangles.collect()).unwrap()
}

/// The world once the boxes have settled. With parry's cuboids, it has parry's dispatcher too.
pub fn settled(setting: Setting, exact: bool) -> PhysicsWorld {
    let (mut world, dispatcher) = (PhysicsWorld::new(), Dispatcher::new());
    world.integration_parameters.contact_recycling = setting.shortcuts;
    world.integration_parameters.contact_clustering = setting.shortcuts;
    let shape = if exact {
        world.narrow_phase.set_query_dispatcher(dispatcher.clone());
        ExactShape::from_solid(&Solid::cuboid(HALF_EXTENTS).unwrap()).unwrap().into()
    } else {
        SharedShape::new(Cuboid::new(HALF_EXTENTS))
    };

    world.insert_collider(floor(setting.bumps), None);
    for k in 0..COUNT {
        let place =
            Vector::new(f64::from(k % ROW + 1) * SPACING, HALF_EXTENTS.y + 0.02, f64::from(k / ROW + 1) * SPACING);
        let body = RigidBodyBuilder::dynamic().translation(place).rotation(Vector::Y * f64::from(k));
        world.insert(body.can_sleep(false), ColliderBuilder::new(shape.clone()));
    }
    (0..SETTLING_STEPS).for_each(|_| world.step());

    let off = world.rigid_bodies().map(|(_, body)| (body.translation().y - HALF_EXTENTS.y).abs()).fold(0.0, f64::max);
    assert!(off < 0.01 + setting.bumps && dispatcher.failures() == 0, "a box is {off} off the floor");
    world
}
