//! A bar of length l hits a resting bar of length 2l and the same section, end to end (Montanari 4.3.3).
//!
//! By d'Alembert's solution they press on each other for 2l/c, which stops the first. They then stay in touch without
//! a force until the wave has come back from the far end of the second, at 4l/c. That leaves with half the speed.

use crate::elastic::{Body, Material};
use crate::world::{Outcome, Search, Settings, World};
use feeler_geom::DVec3;

/// The thesis gives this modulus in N/mm², but its time of 0.0245 s follows from pascals. The theory has no lateral strain.
const MATERIAL: Material = Material { young: 2.1e8, poisson: 0.0, density: 7850.0 };
const LENGTH: f64 = 1.0;
const WIDTH: f64 = 0.1;
pub const SPEED: f64 = 0.1;
pub const PARTING_IN_TRANSITS: f64 = 4.0;
const BRICKS_PER_LENGTH: usize = 50;
/// The share of a brick that a wave crosses in a step.
const COURANT: f64 = 0.5;
/// The bars have parted when the gap is this share of what the first would travel in a transit. Ripples stay below it.
const PARTED: f64 = 0.05;

pub struct Impact {
    /// The time l/c.
    pub transit: f64,
    /// When the gap opens.
    pub parting: f64,
    /// Of the two bars, afterwards.
    pub speeds: [f64; 2],
    /// The most nodes that press at once.
    pressed: usize,
}

pub fn collide() -> Outcome<Impact> {
    let bar = |start: f64, lengths: usize| {
        let size = DVec3::new(LENGTH * lengths as f64, WIDTH, WIDTH);
        Body::new([BRICKS_PER_LENGTH * lengths, 1, 1], MATERIAL, |share| DVec3::X * start + share * size)
    };
    let mut bodies = [bar(-LENGTH, 1), bar(0.0, 2)];
    bodies[0].velocities.fill(DVec3::X * SPEED);

    // The springs of the eight end nodes are together as stiff as one brick.
    let (brick, transit) = (LENGTH / BRICKS_PER_LENGTH as f64, LENGTH * (MATERIAL.density / MATERIAL.young).sqrt());
    let (time_step, penalty) = (COURANT * transit * brick / LENGTH, MATERIAL.young * WIDTH * WIDTH / brick / 8.0);
    let mut world = World::new(bodies, Settings { search: Search::Feeler, time_step, penalty, reach: 0.1 * brick })?;

    let (mut parting, mut pressed) = (0.0, 0);
    for step in 1..=((PARTING_IN_TRANSITS + 2.0) * transit / time_step) as usize {
        pressed = pressed.max(world.step()?.pressed);
        let gap = world.bodies[1].positions[0].x - world.bodies[0].positions[BRICKS_PER_LENGTH].x;
        if gap < PARTED * SPEED * transit {
            parting = step as f64 * time_step;
        }
    }
    Ok(Impact { transit, parting, speeds: world.bodies.each_ref().map(|bar| bar.mean(&bar.velocities).x), pressed })
}

impl Impact {
    pub fn check(&self) {
        // All eight end nodes lie on the flanks of the other bar, and must still bear on its end.
        assert_eq!(self.pressed, 8);
        let transits = self.parting / self.transit;
        assert!((transits / PARTING_IN_TRANSITS - 1.0).abs() < 0.03, "the bars part after {transits} l/c");
        let [first, second] = self.speeds.map(|speed| speed / SPEED);
        assert!(first.abs() < 0.03 && (second - 0.5).abs() < 0.015, "they go on at {first} and {second} of the speed");
    }
}
