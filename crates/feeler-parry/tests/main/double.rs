//! The tests of both precisions, in `f64`.

use rapier::parry::query::{DefaultQueryDispatcher, QueryDispatcher};
use {feeler_parry as ours, rapier3d_f64 as rapier};

/// How far parry's own distances are off, for shapes of about unit size.
const TOLERANCE: f64 = 1e-5;
/// The same for its depths and projections.
const COARSE: f64 = 2e-3;

#[path = "both/mod.rs"]
mod both;

/// Parry's gap between a kind and its own cuboid or ball. That of `f64` judges both precisions, since in `f32` it can be
/// off by a hundredth. It comes from a contact: the distances between cuboids come from separating axes, and can be too long.
pub fn oracle(name: &str, twin: usize) -> impl Fn(feeler_brep::Pose) -> f64 + use<> {
    let (kind, native) =
        (both::kinds::all().into_iter().find(|kind| kind.name == name).unwrap(), both::twins()[twin].1.clone());
    move |pose| {
        DefaultQueryDispatcher
            .contact(&ours::pose_to_parry(pose), &*kind.reference, &*native, 100.0)
            .unwrap()
            .unwrap()
            .dist
    }
}
