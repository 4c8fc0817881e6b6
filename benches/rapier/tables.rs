//! The ratios, in thread CPU time. Each is the median of a few rounds.

use crate::rig::{Colliders, Rig, Task, print_side_by_side};
use crate::{NUT_STEPS, boxes, screw};
use cpu_time::ThreadTime;
use rapier3d_f64::prelude::*;

const ROUNDS: usize = 5;

fn seconds(work: impl FnOnce()) -> f64 {
    let clock = ThreadTime::now();
    work();
    clock.elapsed().as_secs_f64()
}

/// The round whose ratio of the first time to the second is the median.
fn median(round: impl FnMut() -> [f64; 2]) -> [f64; 2] {
    let mut rounds: Vec<_> = std::iter::repeat_with(round).take(ROUNDS).collect();
    rounds.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    rounds[ROUNDS / 2]
}

pub fn boxes() {
    const STEPS: u32 = 40;
    println!("\n{:<42} µs a step: exact  parry's  ratio", "1,000 boxes at rest");
    for setting in boxes::SETTINGS {
        let mut worlds = [true, false].map(|exact| boxes::settled(setting, exact));
        let micros =
            |world: &mut PhysicsWorld| 1e6 * seconds(|| (0..STEPS).for_each(|_| world.step())) / f64::from(STEPS);
        let [exact, native] = median(|| worlds.each_mut().map(micros));
        println!("{:<42} {exact:>16.0} {native:>8.0} {:>6.2}", setting.name, exact / native);
    }
}

pub fn nut() {
    let parts = screw::parts();
    println!("\n{:<42} µs a step  of real time  turns", "nut on its bolt");
    for (name, friction, lever) in [("no friction", 0.0, 0.0), ("friction 0.15, driven", 0.15, screw::DRIVE)] {
        let mut turns = 0.0;
        let [spent, simulated] = median(|| {
            let mut screw = screw::Screw::new(&parts, Pose::from_translation(Vector::Z * screw::START), friction);
            screw.drive(lever);
            let spent = seconds(|| (0..NUT_STEPS).for_each(|_| screw.step()));
            assert_eq!(screw.dispatcher.failures(), 0);
            turns = -screw.angle / std::f64::consts::TAU;
            [spent, f64::from(NUT_STEPS) * screw::STEP]
        });
        println!(
            "{name:<42} {:>9.0} {:>12.0}% {turns:>6.2}",
            1e6 * spent / f64::from(NUT_STEPS),
            100.0 * simulated / spent
        );
    }
}

pub fn insertions(tasks: &[Task]) {
    for task in tasks {
        let run = |colliders| {
            let mut rig = Rig::new(task, colliders).unwrap();
            let samples = rig.run(task.steps());
            rig.summary(&samples)
        };
        // A run on meshes is long enough to be steady.
        let meshes = run(Colliders::Meshes);
        let mut rounds: Vec<_> = (0..ROUNDS).map(|_| run(Colliders::Exact)).collect();
        rounds.sort_by(|a, b| a.step.total_cmp(&b.step));
        println!();
        print_side_by_side(task, &rounds[ROUNDS / 2], &meshes);
    }
}
