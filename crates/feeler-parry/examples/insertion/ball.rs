//! The ball has a radius of 6, and the groove of the inner race one of 6.24 about a circle of radius 30. A pull towards
//! the axis stands in for the outer race, and gravity makes the ball weave across the groove.

use crate::{Colliders, GRAVITY, Outcome, STEPS_PER_SECOND, part};
use feeler_brep::Solid;
use feeler_parry::{Dispatcher, contact_id};
use rapier3d_f64::prelude::*;
use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::time::{Duration, Instant};

const SECONDS: f64 = 0.5;
/// Damps the weaving, per second. Without it the steps of the solver pump the ball up to the lip of the groove.
const OIL: f64 = 100.0;
const MAX_NORMAL_ERROR: f64 = 1e-6;

/// From the ball's centre to the nearest point of the groove's circle. The race's outward normal is along it.
fn to_circle(center: Vector) -> Vector {
    (center.truncate().normalize() * 30.0).extend(0.0) - center
}

pub fn compare(kinds: &[Colliders]) -> Outcome<()> {
    let race = part(include_bytes!("parts/race.step"))?;
    println!("ball               turns  worst normal  deepest sinking  most contacts  µs a step");
    for &colliders in kinds {
        // The lips of so close a groove would be quasi-minima, which a ball does not need.
        let dispatcher = Dispatcher::new().angle(0.0)?;
        let mut world = colliders.world(&dispatcher);
        let (_, fixed) = world.insert(RigidBodyBuilder::fixed(), colliders.of(&race, false)?);
        // Rapier has an exact ball of its own.
        let ball = if colliders == Colliders::Exact {
            colliders.of(&Solid::sphere(6.0)?, true)?
        } else {
            ColliderBuilder::ball(6.0)
        };
        let rolling = RigidBodyBuilder::dynamic().translation(Vector::X * 29.76).can_sleep(false);
        let (body, _) = world.insert(rolling.linvel(Vector::Y * 480.0).angvel(Vector::Z * 80.0), ball);

        let (steps, mut spent) = ((SECONDS * STEPS_PER_SECOND) as u32, Duration::ZERO);
        let (mut turns, mut worst, mut deepest, mut most, mut ids) = (0.0, 0f64, 0f64, 0, BTreeSet::new());
        for _ in 0..steps {
            let ball = &mut world.bodies[body];
            let before = ball.translation();
            ball.reset_forces(true);
            ball.add_force(before.truncate().normalize().extend(0.0) * (-5.0 * GRAVITY * ball.mass()), true);
            ball.add_force(Vector::Z * (-OIL * ball.linvel().z * ball.mass()), true);
            let clock = Instant::now();
            world.step();
            spent += clock.elapsed();
            let after = world.bodies[body].translation();
            turns += before.truncate().angle_to(after.truncate()) / TAU;
            deepest = deepest.max(to_circle(after).length() - 0.24);
            let pair = world.narrow_phase.contact_pairs_with(fixed).next().ok_or("the ball has left the race")?;
            let points =
                || pair.manifolds().iter().flat_map(|manifold| manifold.points.iter().map(move |it| (manifold, it)));
            let (nearest, _) =
                points().min_by(|a, b| a.1.dist.total_cmp(&b.1.dist)).ok_or("the ball has no contact")?;
            // The contacts are those that the step was solved with.
            let normal = if pair.collider1 == fixed { nearest.local_n1 } else { nearest.local_n2 };
            worst = worst.max(normal.cross(to_circle(before)).length().atan2(normal.dot(to_circle(before))));
            most = most.max(points().count());
            ids.extend(points().filter_map(|(_, point)| contact_id(point)));
        }
        let micros = spent.as_secs_f64() * 1e6 / f64::from(steps);
        println!(
            "{:<18} {turns:>5.2}  {worst:>8.1e} rad  {deepest:>12.4} mm  {most:>13}  {micros:>9.0}",
            colliders.name()
        );
        if colliders == Colliders::Exact {
            assert!(turns > 1.0, "the ball made {turns} turns");
            assert!(worst < MAX_NORMAL_ERROR, "a normal is off by {worst} rad");
            assert_eq!((most, ids.len(), dispatcher.failures()), (1, 1, 0), "one contact lasts all the way");
        }
    }
    Ok(())
}
