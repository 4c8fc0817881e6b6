//! Two grains fall on a plane, for 4 s in 45,000 steps (Montanari 4.4), to count calls of GJK as he does.
//!
//! His search has no broad phase, and saves only by the remembered distance. So here the skins are so thick that every
//! pair passes the broad phase. His brute force makes fewer than one call a pair and step, so pairs whose hulls meet are
//! taken to be left out of it, as they are here.

use super::dynamics::{Rigid, World};
use super::shapes::{block, grain};
use feeler_scene::{Counters, DVec3, Pose, Query, Scene, Shape};
use std::error::Error;

const STEPS: u32 = 45_000;
/// In radii of a grain: more than any of them travels.
const ENDLESS_SKIN: f64 = 1e3;

/// What measuring each pair that is apart in every step would cost.
pub fn calls_by_brute_force(total: &Counters) -> u64 {
    total.all_pairs - total.held
}

/// Sums the counters. `watch` sees the scene after each search.
pub fn run(mut watch: impl FnMut(&Scene)) -> Result<Counters, Box<dyn Error>> {
    let mut world =
        World::new(Scene::new(Query::within(0.0).margins(0.005, 0.005).max_depth(0.01))?, 4.0 / f64::from(STEPS));
    (world.gravity, world.damping) = (DVec3::NEG_Z * 10.0, 0.3);
    world.scene.set_skin(ENDLESS_SKIN)?;

    let (plane, shape) = (block(DVec3::new(1.2, 1.2, 0.05))?.into(), Shape::from(grain(0.5, 2)?));
    world.add(&plane, Pose::from_translation(DVec3::NEG_Z * 0.05)?, Rigid::default());
    for place in [DVec3::new(0.0, 0.0, 0.6), DVec3::new(0.3, 0.1, 2.5)] {
        world.add(&shape, Pose::from_translation(place)?, Rigid::free(1.0, 0.5));
    }

    let mut total = Counters::default();
    for _ in 0..STEPS {
        world.scene.step()?;
        watch(&world.scene);
        total += world.scene.counters();
        world.react()?;
    }
    Ok(total)
}
