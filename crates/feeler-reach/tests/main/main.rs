//! All tests of the crate, in one binary so that they link once.

mod contacts;
mod models;
mod removal;
mod shapes;

use feeler_geom::DVec3;
use feeler_mesh::Mesh;
use feeler_reach::Simplifier;
use models::{block, carved, ellipsoid, mesh};

/// Coarse, and so quick.
const COARSE: Simplifier = Simplifier::new().resolution(96);

fn cube(half: f64) -> Mesh {
    mesh(&block([-half; 3], [half; 3]))
}

fn ball(radius: f64) -> Mesh {
    mesh(&ellipsoid(DVec3::ZERO, DVec3::splat(radius), 10))
}

/// A grip far too large for any hole, from z = 0 up, with bars under it: those of the cells that `filled` picks.
fn tool(xs: &[f64], zs: &[f64], filled: impl Fn(DVec3) -> bool) -> Mesh {
    mesh(&carved([xs, &[-15.0, -1.0, 1.0, 15.0], zs], |p| p.z > 0.0 || (p.y.abs() < 1.0 && filled(p))))
}

fn needle(length: f64) -> Mesh {
    tool(&[-15.0, -1.0, 1.0, 15.0], &[-length, 0.0, 30.0], |p| p.x.abs() < 1.0)
}

/// One prong at x = 0 for the hole, and one that passes outside the casing.
fn fork() -> Mesh {
    tool(&[-15.0, -1.0, 1.0, 69.0, 71.0], &[-40.0, 0.0, 30.0], |p| p.x.abs() < 1.0 || p.x > 69.0)
}

/// A shank, and at its end an arm along x that is longer than the hole is wide.
fn hook() -> Mesh {
    tool(&[-15.0, -1.0, 1.0, 15.0, 20.0], &[-40.0, -38.0, 0.0, 30.0], |p| p.x.abs() < 1.0 || (p.z < -38.0 && p.x > 0.0))
}
