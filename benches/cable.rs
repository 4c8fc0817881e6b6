//! A coil spring against itself over a cycle of compression: polyhedral cones beside cones of revolution.
//!
//! `cargo bench -p feeler-benches --bench cable` prints a table in processor time, then runs criterion. With the filter
//! `-- table` it prints the table alone. A frame includes the refit.

use cpu_time::ThreadTime;
use criterion::Criterion;
use feeler_cable::{Cable, DVec3, Pose, Query, Tracker, self_tracker};
use feeler_contact::Work;
use feeler_contact::backend::{Culling, with_culling};
use std::f64::consts::{PI, TAU};
use std::time::Duration;

const TURNS: usize = 8;
const SPANS_PER_TURN: usize = 6;
const FRAMES: usize = 20;
const CONES: [(&str, bool, bool); 3] =
    [("polyhedral", true, true), ("revolution", true, false), ("none", false, false)];
/// Under the first only neighbouring turns are in reach. Under the second all are, so only cones can cull.
const CUTOFFS: [(&str, f64); 2] = [("near", 0.5), ("all", 100.0)];

/// The joints and tangents of a coil of radius 10, whose pitch goes from 4 down to the wire's diameter of 2 and back.
fn coil(frame: usize) -> (Vec<DVec3>, Vec<DVec3>) {
    let (step, pitch) = (TAU / SPANS_PER_TURN as f64, 4.0 - 1.998 * (PI * frame as f64 / FRAMES as f64).sin());
    let (rise, speed) = (pitch / SPANS_PER_TURN as f64, 40.0 * (0.25 * step).tan());
    let joint = |i: usize| {
        let (sin, cos) = (step * i as f64).sin_cos();
        (DVec3::new(10.0 * cos, 10.0 * sin, rise * i as f64), DVec3::new(-speed * sin, speed * cos, rise))
    };
    (0..=TURNS * SPANS_PER_TURN).map(joint).unzip()
}

/// The contacts and the work of all frames.
fn cycle(tracker: &mut Tracker, frames: &[(Vec<DVec3>, Vec<DVec3>)]) -> (usize, Work) {
    let (mut contacts, mut work) = (0, Work::default());
    for (points, tangents) in frames {
        Cable::of_mut(&mut tracker.shapes_mut()[0]).expect("a cable").set_hermite(points, tangents).expect("a coil");
        contacts += tracker.contacts(Pose::IDENTITY, Pose::IDENTITY).expect("contacts").len();
        work += tracker.work();
    }
    (contacts, work)
}

fn main() {
    let frames: Vec<_> = (0..FRAMES).map(coil).collect();
    let spring = Cable::hermite(&frames[0].0, &frames[0].1, 1.0).expect("a coil").into();
    let mut trackers = Vec::new();
    for ((reach, cutoff), (name, cones, pyramids)) in CUTOFFS.into_iter().flat_map(|cutoff| CONES.map(|c| (cutoff, c)))
    {
        let query = with_culling(Query::within(cutoff).max_depth(0.1), Culling { cones, pyramids, ..Culling::ALL });
        trackers.push((format!("spring-{reach}/{name}"), self_tracker(&spring, query).expect("a cable")));
    }
    if std::env::args().any(|argument| argument == "--bench") {
        println!("Means of a frame.\n{:24} contacts    tests  candidate pairs  microseconds", "");
        for (name, tracker) in &mut trackers {
            let start = ThreadTime::now();
            let (contacts, Work { tests, solves, .. }) = cycle(tracker, &frames);
            let [contacts, tests, solves, time] =
                [contacts as f64, tests as f64, solves as f64, 1e6 * start.elapsed().as_secs_f64()]
                    .map(|sum| sum / FRAMES as f64);
            println!("{name:24} {contacts:8.1} {tests:8.0} {solves:16.0} {time:13.0}");
        }
    }
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let mut criterion = criterion.measurement_time(Duration::from_secs(2)).configure_from_args();
    for (name, tracker) in &mut trackers {
        criterion.bench_function(name, |b| b.iter(|| cycle(tracker, &frames)));
    }
    criterion.final_summary();
}
