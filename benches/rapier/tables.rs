//! The ratios, in thread CPU time. Each is the median of a few rounds.

use crate::rig::{Colliders, Rig, Task};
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
    println!("\n{:<42} µs a step: meshes    exact  ratio", "insertion");
    for task in tasks {
        let micros = |colliders| {
            let mut rig = Rig::new(task, colliders).unwrap();
            1e6 * seconds(|| drop(rig.run(task.steps()))) / f64::from(task.steps())
        };
        // A run on meshes is long enough to be steady.
        let meshes = micros(Colliders::Meshes);
        let [_, exact] = median(|| [meshes, micros(Colliders::Exact)]);
        println!("{:<42} {meshes:>17.0} {exact:>8.1} {:>6.1}", task.name, meshes / exact);
    }
}
