//! The hot stab of Crozet's section 5.2, in rapier. A spring inserts a 40 mm plug with 0.1 mm of clearance, twists it
//! and draws it out: on the exact solids, and on rapier's meshes of them.
//!
//! With a folder as its argument, it also writes a chart and the motion there.

#[path = "../rig/report.rs"]
mod report;
#[path = "../rig/mod.rs"]
mod rig;
mod task;

use rapier3d_f64::prelude::Vector;
use rig::{Outcome, STEPS_PER_SECOND, Sample};
use task::{OUT, TASK, TWIST_DEGREES};

/// What rapier lets bodies sink into each other, with a little room.
const SINKING: f64 = 0.06;

fn check(samples: &[Sample]) {
    let at = |seconds: f64| &samples[(seconds * STEPS_PER_SECOND) as usize - 1].pose;
    let (twisted, drawn) = (at(2.2), at(4.4));
    let degrees = twisted.rotation.to_scaled_axis().z.to_degrees();
    assert!(twisted.translation.z.abs() < SINKING, "the stab is at {}", twisted.translation);
    assert!((degrees - TWIST_DEGREES).abs() < 0.5, "the stab is turned by {degrees}°");
    assert!((drawn.translation.z - OUT).abs() < 0.1, "the stab is stuck at {}", drawn.translation);

    // Whenever the stab's long land covers the bore's first, its axis is within the clearance there.
    for Sample { pose, .. } in samples.iter().filter(|it| it.pose.translation.z < 20.0) {
        let offset = (pose * (Vector::Z * (135.0 - pose.translation.z))).truncate().length();
        assert!(offset < TASK.clearance + SINKING, "the stab is {offset} off the axis");
    }
}

fn main() -> Outcome<()> {
    report::compare(&TASK, check)
}

#[test]
fn the_stab_goes_home_turns_and_comes_out() -> Outcome<()> {
    check(&rig::Rig::new(&TASK, rig::Colliders::Exact)?.run(TASK.steps()));
    Ok(())
}
