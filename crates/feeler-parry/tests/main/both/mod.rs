//! Exact shapes beside parry's own, in either precision. Lengths are in metres, y is up, and no option is set.

#![allow(clippy::unnecessary_cast, reason = "the casts do nothing in one of the two precisions")]

mod casts;
mod character;
pub mod kinds;
mod shapes;
mod table;
mod worlds;

use super::{COARSE, TOLERANCE, ours, rapier};
use feeler_brep::{DQuat, DVec3, Solid};
use ours::{Dispatcher, ExactShape};
use rapier::prelude::*;

fn vector(vector: DVec3) -> Vector {
    vector.to_array().map(|it| it as Real).into()
}

fn at(x: Real, y: Real, z: Real) -> Pose {
    Pose::from_translation(Vector::new(x, y, z))
}

fn exact(solid: Result<Solid, feeler_brep::SolidError>) -> ExactShape {
    ExactShape::from_solid(&solid.unwrap()).unwrap()
}

fn exact_cuboid(x: f64, y: f64, z: f64) -> SharedShape {
    exact(Solid::cuboid(DVec3::new(x, y, z))).into()
}

/// An exact box and an exact ball, each with parry's own. Both reach 0.25 below their origins.
pub fn twins() -> [(SharedShape, SharedShape); 2] {
    [
        (exact_cuboid(0.375, 0.25, 0.3125), SharedShape::cuboid(0.375, 0.25, 0.3125)),
        (exact(Solid::sphere(0.25)).into(), SharedShape::ball(0.25)),
    ]
}

/// One solid: a floor at y = 0 with a radius of 4, and round it a wall that is 2 high.
fn tray() -> ExactShape {
    let profile = [[0.0, -0.5], [4.5, -0.5], [4.5, 2.0], [4.0, 2.0], [4.0, 0.0], [0.0, 0.0]];
    let tray = exact(feeler_brep::Solid::revolution(&profile.map(|corner| (corner.into(), 0.0))));
    let upright = feeler_brep::Pose::new(DVec3::ZERO, DQuat::from_rotation_arc(DVec3::Z, DVec3::Y)).unwrap();
    ExactShape::compound([(tray, upright)]).unwrap()
}

/// A world that fails its test if one of its queries has failed.
struct World {
    physics: PhysicsWorld,
    dispatcher: Dispatcher,
}

impl World {
    fn on(ground: &SharedShape) -> Self {
        let (mut physics, dispatcher) = (PhysicsWorld::new(), Dispatcher::new());
        physics.narrow_phase.set_query_dispatcher(dispatcher.clone());
        physics.insert(RigidBodyBuilder::fixed(), ColliderBuilder::new(ground.clone()));
        Self { physics, dispatcher }
    }

    fn add(&mut self, body: RigidBodyBuilder, shape: &SharedShape) -> RigidBodyHandle {
        self.physics.insert(body, ColliderBuilder::new(shape.clone())).0
    }

    #[track_caller]
    fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.physics.step());
        assert_eq!(self.dispatcher.failures(), 0);
    }

    /// Where a body is after so many steps.
    #[track_caller]
    fn outcome(mut self, body: RigidBodyBuilder, shape: &SharedShape, steps: u32) -> Vector {
        let body = self.add(body, shape);
        self.run(steps);
        self.physics.bodies[body].translation()
    }
}
