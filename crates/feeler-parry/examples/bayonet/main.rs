//! The bayonet of Crozet's section 5.1, in rapier. A spring drives a plug into a socket with one tooth, locks it by a
//! turn, pulls on it, unlocks it and draws it out: on the exact solids, and on rapier's meshes of them.
//!
//! With a folder as its argument, it also writes a chart and the motion there.

#[path = "../rig/report.rs"]
mod report;
#[path = "../rig/mod.rs"]
mod rig;
mod task;

use rig::{Outcome, STEPS_PER_SECOND, Sample};
use task::{LOCKED_DEGREES, OUT, PULL, TASK};

/// The locked plug can rise by the tooth's play of 0.2, by as much again as it tilts about the tooth, and by what
/// rapier's soft contacts give.
const MAX_RISE: f64 = 0.7;

fn check(samples: &[Sample]) {
    let at = |seconds: f64| &samples[(seconds * STEPS_PER_SECOND) as usize - 1];
    let (seated, pulled, drawn) = (at(1.2), at(2.2), at(4.4));
    assert!(seated.pose.translation.z.abs() < MAX_RISE, "the plug is seated at {}", seated.pose.translation);

    // The spring is stretched by nearly the whole pull, and the tooth holds.
    let degrees = pulled.pose.rotation.to_scaled_axis().z.to_degrees();
    assert!((degrees - LOCKED_DEGREES).abs() < 1.0, "the plug is turned by {degrees}°");
    assert!(pulled.pose.translation.z < MAX_RISE, "a pull of {PULL} has raised it to {}", pulled.pose.translation.z);
    assert!(pulled.force.z > 10.0 * seated.force.z.abs(), "the pull is only {} N", pulled.force.z);

    assert!((drawn.pose.translation.z - OUT).abs() < 0.1, "the plug is stuck at {}", drawn.pose.translation);
}

fn main() -> Outcome<()> {
    report::compare(&TASK, check)
}

#[test]
fn the_bayonet_locks_holds_and_comes_out() -> Outcome<()> {
    check(&rig::Rig::new(&TASK, rig::Colliders::Exact)?.run(TASK.steps()));
    Ok(())
}
