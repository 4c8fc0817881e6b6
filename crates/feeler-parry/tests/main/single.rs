//! The tests of both precisions, in `f32`.

use {feeler_parry::f32 as ours, rapier3d as rapier};

/// How far a distance may be off, for shapes of about unit size.
const TOLERANCE: f32 = 1e-4;
/// How far parry's own projections are off.
const COARSE: f32 = 1e-2;

#[allow(clippy::duplicate_mod, reason = "it takes its types from the names beside it")]
#[path = "both/mod.rs"]
mod both;
