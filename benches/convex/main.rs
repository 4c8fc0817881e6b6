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
use std::ops::Range;
use std::time::{Duration, Instant};

/// Poses that are timed together: few enough that the thread is seldom interrupted among them.
const RUN: usize = 20;
const PASSES: usize = 60;
/// Slow races stop early.
const PATIENCE: Duration = Duration::from_millis(700);

/// Answers some of the poses of a scene, and returns the sum of the answers.
type Pass = Box<dyn Fn(Range<usize>) -> f64>;

/// The same work done by this crate and, if there is one, by a rival.
struct Race {
    name: String,
    runners: Vec<(&'static str, Pass)>,
}

fn ours(scene: Scene) -> Pass {
    let Scene { shapes: [a, b], poses, placement, .. } = scene;
    // The whole answer is kept from the optimiser, witness points included.
    if placement == Placement::Overlapping {
        Box::new(move |some| {
            poses[some].iter().map(|&[p, q]| black_box(&penetration(&a, p, &b, q)).map_or(0.0, |x| x.depth)).sum()
        })
    } else {
        Box::new(move |some| poses[some].iter().map(|&[p, q]| black_box(&distance(&a, p, &b, q)).distance).sum())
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

/// The runners take turns and each keeps its best time for each run, so that other load hardly tilts the ratio.
fn print_ratios(races: &[Race]) {
    println!("Nanoseconds a query at the best of up to {PASSES} passes over {POSES} poses, with the mean answer:");
    for race in races {
        let mut runs = vec![[(f64::INFINITY, 0.0); POSES / RUN]; race.runners.len()];
        let begun = Instant::now();
        for _ in (0..PASSES).take_while(|&done| done < 8 || begun.elapsed() < PATIENCE) {
            for (runs, (_, pass)) in runs.iter_mut().zip(&race.runners) {
                for (k, (time, sum)) in runs.iter_mut().enumerate() {
                    let start = Instant::now();
                    *sum = pass(k * RUN..(k + 1) * RUN);
                    *time = time.min(start.elapsed().as_secs_f64() * 1e9);
                }
            }
        }
        let add =
            |(time, mean): (f64, f64), run: &(f64, f64)| (time + run.0 / POSES as f64, mean + run.1 / POSES as f64);
        let best: Vec<_> = runs.iter().map(|runs| runs.iter().fold((0.0, 0.0), add)).collect();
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
            group.bench_function(*name, |bencher| bencher.iter(|| pass(0..POSES)));
        }
    }
    criterion.final_summary();
}
