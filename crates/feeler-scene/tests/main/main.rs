//! The scene against brute force, its handles and errors, and the thesis's small checks.

mod brute_force;
#[path = "../../examples/packing/dynamics.rs"]
mod dynamics;
#[path = "../../examples/packing/fall.rs"]
mod fall;
mod handles;
mod levels;
mod questions;
#[path = "../../examples/packing/shapes.rs"]
mod shapes;
mod stir;
mod thesis;
mod variants;

use feeler_scene::{DVec3, Pose};

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}
