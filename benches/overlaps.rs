//! Measuring the clashes of an assembly, and what a tracker pays to know of an overlap.
//!
//! `cargo bench -p feeler-benches --bench overlaps -- table [FILE...]` prints the tables of `docs/performance.md` in
//! thread CPU time, for the clashes of those STEP files or else of `data/fixture.step`. Without `table` it runs criterion.

use cpu_time::ThreadTime;
use criterion::Criterion;
use feeler::{Clearance, DVec3, Loader, Part, Pose, PosePath, Query, Solid, State, Tracker};
use std::hint::black_box;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/fixture.step");
const SCENES: [(&str, f64); 6] =
    [("peg", 0.5), ("bearing", 0.5), ("hotstab", 0.5), ("connector", 0.2), ("gears", 0.5), ("blade", 1.0)];
/// Rows of the tracker's table are the median of so many passes.
const PASSES: usize = 5;

fn clashes(file: &str) -> Vec<[Part; 2]> {
    let parts = Loader::new().read(file).unwrap().parts();
    let findings = Clearance::new(0.0).check(&parts).unwrap();
    let clashes = findings.iter().filter(|finding| finding.gap.state == State::Overlapping);
    clashes.map(|finding| [finding.a, finding.b].map(|index| parts[index].clone())).collect()
}

fn tracker([a, b]: &[Part; 2]) -> Tracker {
    Tracker::new(a.shape(), b.shape(), Query::new().parallel(false))
}

fn size(pair: &[Part; 2]) {
    black_box(tracker(pair).overlap(pair[0].pose(), pair[1].pose()).unwrap().unwrap());
}

fn depth(pair: &[Part; 2]) {
    black_box(tracker(pair).penetration(pair[0].pose(), pair[1].pose()).unwrap().unwrap());
}

fn millis(work: impl FnOnce()) -> f64 {
    let clock = ThreadTime::now();
    work();
    1e3 * clock.elapsed().as_secs_f64()
}

/// The median and the greatest.
fn spread(times: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    [times[times.len() / 2], times[times.len() - 1]]
}

fn clash_table(files: &[String]) {
    let clashes: Vec<_> = files.iter().flat_map(|file| clashes(file)).collect();
    println!("| {} clashes | median ms | worst ms |\n|---|--:|--:|", clashes.len());
    for (name, measure) in [("volume and thickness", size as fn(&_)), ("depth", depth)] {
        let [median, worst] = spread(clashes.iter().map(|pair| millis(|| measure(pair))));
        println!("| {name} | {median:.1} | {worst:.1} |");
    }
}

/// Frames along the scenes' paths, where nothing overlaps, and of a plate that slides at several depths in a table.
fn tracker_table() {
    let frame = |a, b, query: Query, path: &[Pose], whole: bool| {
        let mut tracker = Tracker::new(a, b, query.parallel(false));
        let mut ask = |pose| match whole {
            true => tracker.update(Pose::IDENTITY, pose).unwrap().contacts.len(),
            false => tracker.contacts(Pose::IDENTITY, pose).unwrap().len(),
        };
        1e3 * millis(|| path.iter().for_each(|&pose| _ = black_box(ask(pose)))) / path.len() as f64
    };

    let scenes = SCENES.map(|(name, cutoff)| {
        let file = |file: &str| format!("{}/../tests/data/scenes/{name}/{file}", env!("CARGO_MANIFEST_DIR"));
        let shapes = ["a.step", "b.step"].map(|part| feeler::load(file(part)).unwrap());
        (name.to_owned(), shapes, Query::within(cutoff), PosePath::read(file("path.csv")).unwrap().poses().to_vec())
    });
    let solids = [DVec3::new(40.0, 40.0, 10.0), DVec3::new(9.0, 7.0, 2.0)].map(|half| Solid::cuboid(half).unwrap());
    let plates = [(-0.05, 0.0), (0.05, 0.1), (0.05, 0.0), (7.0, 0.0)].map(|(depth, max_depth)| {
        let pose = |step| Pose::from_translation(DVec3::new(0.01 * f64::from(step), 0.0, 12.0 - depth)).unwrap();
        let (name, query) =
            (format!("plate at {}, `max_depth` {max_depth}", -depth), Query::within(0.1).max_depth(max_depth));
        (name, solids.each_ref().map(Solid::shape), query, (0..1000).map(pose).collect())
    });

    println!("| frame | `contacts` µs | `update` µs |\n|---|--:|--:|");
    for (name, [a, b], query, path) in scenes.iter().chain(&plates) {
        let [contacts, update] =
            [false, true].map(|whole| spread((0..PASSES).map(|_| frame(a, b, *query, path, whole)))[0]);
        println!("| {name} | {contacts:.1} | {update:.1} |");
    }
}

fn main() {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    if words.next().is_some_and(|word| word == "table") {
        let files: Vec<_> = words.collect();
        clash_table(&if files.is_empty() { vec![FIXTURE.to_owned()] } else { files });
        println!();
        return tracker_table();
    }
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("overlaps");
    for pair in clashes(FIXTURE) {
        let name = format!("{} and {}", pair[0].path(), pair[1].path());
        group.bench_function(format!("{name}/size"), |timer| timer.iter(|| size(&pair)));
        group.bench_function(format!("{name}/depth"), |timer| timer.iter(|| depth(&pair)));
    }
    group.finish();
    criterion.final_summary();
}
