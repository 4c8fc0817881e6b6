//! Whole steps of rapier with exact shapes: a thousand boxes at rest beside parry's cuboids, a nut on its bolt beside
//! real time, and the examples `bayonet` and `hotstab` beside meshes.
//!
//! `cargo bench -p feeler-benches --features rapier --bench rapier` prints tables of ratios, then runs criterion. With
//! the filter `-- ratios` it prints the tables alone, and with `-- insertions` only that of the two examples.

#[path = "../../crates/feeler-parry/examples/bayonet/task.rs"]
mod bayonet;
mod boxes;
#[path = "../../crates/feeler-parry/examples/hotstab/task.rs"]
mod hotstab;
#[path = "../../crates/feeler-parry/examples/rig/mod.rs"]
mod rig;
#[path = "../../crates/feeler-parry/tests/main/screw.rs"]
mod screw;
mod tables;

use criterion::{BatchSize, Criterion, Throughput};
use rapier3d_f64::prelude::{Pose, Vector};
use rig::{Colliders, Rig};
use std::sync::LazyLock;

const NUT_STEPS: u32 = 500;

fn main() {
    let tasks = [bayonet::TASK, hotstab::TASK];
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.is_empty() || words == ["ratios"] {
        tables::boxes();
        tables::nut();
    }
    let is_tables_only = words == ["ratios"] || words == ["insertions"];
    if words.is_empty() || is_tables_only {
        tables::insertions(&tasks);
    }
    if is_tables_only {
        return;
    }

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("rapier");
    for (name, exact) in [("boxes/exact", true), ("boxes/parry", false)] {
        let mut world = None;
        group.bench_function(name, |timer| {
            let world = world.get_or_insert_with(|| boxes::settled(boxes::SETTINGS[0], exact));
            timer.iter(|| world.step());
        });
    }

    let parts = LazyLock::new(screw::parts);
    group.throughput(Throughput::Elements(NUT_STEPS.into())).bench_function("nut", |timer| {
        let start = || screw::Screw::new(&parts, Pose::from_translation(Vector::Z * screw::START), 0.0);
        timer.iter_batched_ref(start, |screw| (0..NUT_STEPS).for_each(|_| screw.step()), BatchSize::LargeInput);
    });

    for task in &tasks {
        group.throughput(Throughput::Elements(task.steps().into())).bench_function(task.name, |timer| {
            let start = || Rig::new(task, Colliders::Exact).unwrap();
            timer.iter_batched_ref(start, |rig| rig.run(task.steps()), BatchSize::LargeInput);
        });
    }
    group.finish();
    criterion.final_summary();
}
