//! The convex kernel beside parry, and Signed Volumes beside Johnson's sub-algorithm.
//!
//! `cargo bench -p feeler-benches --features peers --bench convex` prints a table of ratios, then runs criterion.
//! With the filter `-- ratios` it prints the table alone.

mod johnson;
#[cfg(feature = "peers")]
mod peer;
mod scenes;
mod sub_algorithms;

use criterion::{Criterion, Throughput};
use feeler_convex::{distance, penetration};
use scenes::{POSES, Placement, Scene};
use std::hint::black_box;
use std::time::{Duration, Instant};

const PASSES: usize = 60;
/// Slow races stop early.
const PATIENCE: Duration = Duration::from_millis(700);

/// Answers all the poses of a scene, and returns the sum of the answers.
type Pass = Box<dyn Fn() -> f64>;

/// The same work done by this crate and, if there is one, by a rival.
struct Race {
    name: String,
    runners: Vec<(&'static str, Pass)>,
}

fn ours(scene: Scene) -> Pass {
    let Scene { shapes: [a, b], poses, placement, .. } = scene;
    // The whole answer is kept from the optimiser, witness points included.
    if placement == Placement::Overlapping {
        Box::new(move || {
            poses.iter().map(|&[p, q]| black_box(&penetration(&a, p, &b, q)).map_or(0.0, |x| x.depth)).sum()
        })
    } else {
        Box::new(move || poses.iter().map(|&[p, q]| black_box(&distance(&a, p, &b, q)).distance).sum())
    }
}

fn races() -> Vec<Race> {
    let race = |scene: Scene| Race {
        name: scene.name.clone(),
        runners: vec![
            ("feeler", ours(scene.clone())),
            #[cfg(feature = "peers")]
            ("parry", peer::pass(&scene)),
        ],
    };
    scenes::all().into_iter().map(race).chain(sub_algorithms::races()).collect()
}

/// The runners take turns and each keeps its best pass, so that other load on the machine does not tilt the ratio.
fn print_ratios(races: &[Race]) {
    println!("Nanoseconds a query in the best of up to {PASSES} passes over {POSES} poses, with the mean answer:");
    for race in races {
        let mut best = vec![(f64::INFINITY, 0.0); race.runners.len()];
        let begun = Instant::now();
        for _ in (0..PASSES).take_while(|&done| done < 5 || begun.elapsed() < PATIENCE) {
            for ((time, mean), (_, pass)) in best.iter_mut().zip(&race.runners) {
                let start = Instant::now();
                *mean = pass() / POSES as f64;
                *time = time.min(start.elapsed().as_secs_f64() * 1e9 / POSES as f64);
            }
        }
        print!("{:<26}", race.name);
        for ((time, mean), (name, _)) in best.iter().zip(&race.runners) {
            print!(" {name:>8} {time:>6.0} ({mean:.10})");
        }
        match best[..] {
            [(ours, _), (theirs, _)] => println!(" {:>6.2}x", theirs / ours),
            _ => println!(),
        }
    }
}

fn main() {
    let races = races();
    if std::env::args().any(|arg| arg == "--bench") && !std::env::args().any(|arg| arg == "--profile-time") {
        print_ratios(&races);
    }
    let brief = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300));
    let mut criterion = brief.measurement_time(Duration::from_secs(2)).configure_from_args();
    for race in &races {
        let mut group = criterion.benchmark_group(&race.name);
        group.throughput(Throughput::Elements(POSES as u64));
        for (name, pass) in &race.runners {
            group.bench_function(*name, |bencher| bencher.iter(pass));
        }
    }
    criterion.final_summary();
}
