//! The peg is 20 across and 50 long, with chamfers of 1. The hole is 20.1 across and 40 deep, and its mouth has a
//! chamfer of 1.5. A plate closes it from below.

use crate::{Colliders, Outcome, STEPS_PER_SECOND, part};
use feeler_parry::Dispatcher;
use rapier3d_f64::prelude::*;
use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::time::{Duration, Instant};

const BOTTOM: f64 = -40.0;
const SECONDS: f64 = 0.3;
/// Oiled steel. A dry peg can wedge in the mouth of so close a hole.
const FRICTION: f64 = 0.05;
const MAX_SINKING: f64 = 0.01;

fn depth_in_peg(point: Vector) -> f64 {
    let (side, end) = (10.0 - point.truncate().length(), point.z.min(50.0 - point.z));
    side.min(end).min((side + end - 1.0) * FRAC_1_SQRT_2)
}

fn depth_in_block(point: Vector) -> f64 {
    let (wall, top, bottom) = (point.truncate().length() - 10.05, -point.z, point.z - BOTTOM);
    let chamfers = (wall + top - 1.5).min(wall + bottom - 1.0) * FRAC_1_SQRT_2;
    wall.min(top).min(chamfers).max(-bottom)
}

/// How deep the rims of each part, and rings between them, lie in the other.
fn sinking(peg: &Pose) -> f64 {
    let deepest = |rings: &[(f64, f64)], depth: &dyn Fn(Vector) -> f64| {
        let round = (0..360).map(|k| (TAU * f64::from(k) / 360.0).sin_cos());
        round
            .flat_map(|(sin, cos)| rings.iter().map(move |&(r, z)| depth(Vector::new(r * cos, r * sin, z))))
            .fold(0.0, f64::max)
    };
    let of_peg = deepest(&[(9.0, 0.0), (9.5, 0.5), (10.0, 1.0)], &|point| depth_in_block(peg * point));
    let of_block = [(11.55, 0.0), (10.8, -0.75), (10.05, -1.5), (10.05, -39.0)];
    of_peg.max(deepest(&of_block, &|point| depth_in_peg(peg.inverse_transform_point(point))))
}

pub fn compare(kinds: &[Colliders]) -> Outcome<()> {
    let (block, peg) = (part(include_bytes!("parts/block.step"))?, part(include_bytes!("parts/peg.step"))?);
    println!("peg                above the bottom  home after  deepest sinking  most contacts  µs a step");
    for &colliders in kinds {
        // In so close a fit the nearest point can race round a rim within one step, so the rims get more points.
        let dispatcher = Dispatcher::new().conformal_points(16)?;
        let mut world = colliders.world(&dispatcher);
        world.insert(RigidBodyBuilder::fixed(), colliders.of(&block, false)?.friction(FRICTION));
        let plate = RigidBodyBuilder::fixed().translation(Vector::Z * (BOTTOM - 5.0));
        world.insert(plate, ColliderBuilder::cuboid(30.0, 30.0, 5.0).friction(FRICTION));
        let tilted = RigidBodyBuilder::dynamic().translation(Vector::new(1.0, 0.4, 1.0)).can_sleep(false);
        let tilted = tilted.rotation(Vector::new(0.5, -1.0, 0.0).normalize() * 2f64.to_radians());
        let (body, collider) = world.insert(tilted, colliders.of(&peg, true)?.friction(FRICTION));

        let (steps, mut spent) = ((SECONDS * STEPS_PER_SECOND) as u32, Duration::ZERO);
        let (mut deepest, mut most, mut home) = (0.0, 0, None);
        for step in 0..steps {
            let clock = Instant::now();
            world.step();
            spent += clock.elapsed();
            let pose = world.bodies[body].position();
            deepest = sinking(pose).max(deepest);
            let manifolds = world.narrow_phase.contact_pairs_with(collider).flat_map(|pair| pair.manifolds());
            most = most.max(manifolds.map(|manifold| manifold.points.len()).sum());
            home = home.or((pose.translation.z < BOTTOM + 0.01).then_some(f64::from(step) / STEPS_PER_SECOND));
        }
        let (left, micros) =
            (world.bodies[body].translation().z - BOTTOM, spent.as_secs_f64() * 1e6 / f64::from(steps));
        let home = home.map_or("never".into(), |time| format!("{time:.3} s"));
        println!("{:<18} {left:>13.4} mm  {home:>10}  {deepest:>12.4} mm  {most:>13}  {micros:>9.0}", colliders.name());
        if colliders == Colliders::Exact {
            assert!(left.abs() < MAX_SINKING, "the peg is {left} mm above the bottom");
            assert!(deepest < MAX_SINKING, "the peg sank {deepest} mm into a wall");
            assert_eq!(dispatcher.failures(), 0);
        }
    }
    Ok(())
}
