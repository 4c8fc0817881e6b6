//! The tests of both precisions, in `f64`.

use {feeler_parry as ours, rapier3d_f64 as rapier};

/// How far parry's own distances are off, for shapes of about unit size.
const TOLERANCE: f64 = 1e-5;
/// The same for its depths and projections.
const COARSE: f64 = 2e-3;

#[path = "both/mod.rs"]
pub mod both;
