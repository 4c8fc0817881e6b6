//! Exact solids along their paths: tracked frames and cold queries.
//!
//! With the argument `tables` it prints the tables of `docs/performance.md` instead.

use criterion::{Criterion, Throughput};
use feeler::{Mesh, Pose, PosePath, Query, Shape, Solid, Tracker};
use feeler_contact::internal::{Culling, with_culling};
use std::hint::black_box;
use std::time::Instant;

const SCENES: [(&str, f64); 6] =
    [("peg", 0.5), ("bearing", 0.5), ("hotstab", 0.5), ("connector", 0.2), ("gears", 0.5), ("blade", 1.0)];
/// Each frame counts with its best time over so many passes, which leaves out what else the machine did.
const PASSES: usize = 3;

struct Scene {
    name: &'static str,
    query: Query,
    solids: [Solid; 2],
    shapes: [Shape; 2],
    path: Vec<Pose>,
}

fn scene((name, cutoff): (&'static str, f64)) -> Scene {
    let file = |file: &str| format!("{}/../tests/data/scenes/{name}/{file}", env!("CARGO_MANIFEST_DIR"));
    let solids = ["a.step", "b.step"].map(|part| feeler::step::read(file(part)).unwrap().solids()[0].clone());
    let path = PosePath::read(file("path.csv")).unwrap().poses().to_vec();
    Scene {
        name,
        query: Query::within(cutoff).parallel(false),
        shapes: solids.each_ref().map(Solid::shape),
        solids,
        path,
    }
}

/// The microseconds of each frame, and the mean count of contacts.
fn frames([a, b]: &[Shape; 2], query: Query, path: &[Pose]) -> (Vec<f64>, f64) {
    let (mut times, mut contacts) = (vec![f64::MAX; path.len()], 0);
    for _ in 0..PASSES {
        let mut tracker = Tracker::new(a, b, query);
        for (time, &pose) in times.iter_mut().zip(path) {
            let start = Instant::now();
            contacts += tracker.update(Pose::IDENTITY, pose).unwrap().contacts.len();
            *time = time.min(1e6 * start.elapsed().as_secs_f64());
        }
    }
    (times, contacts as f64 / (PASSES * path.len()) as f64)
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn frame_table(scenes: &[Scene]) {
    println!(
        "| scene | mean µs | 99th percentile | worst | cold | two threads | memory kB | contacts | on 0.1 mm meshes |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for Scene { name, query, solids, shapes, path } in scenes {
        let (mut times, contacts) = frames(shapes, *query, path);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let gain = mean(&times) / mean(&pool.install(|| frames(shapes, query.parallel(true), path).0));
        let sparse: Vec<Pose> = path.iter().copied().step_by(20).collect();
        let cold = mean(&frames(shapes, with_culling(*query, Culling { coherence: false, ..Culling::ALL }), &sparse).0);
        let meshes = solids.each_ref().map(|solid| {
            let facets = solid.tessellate(0.1).unwrap();
            Shape::from(Mesh::new(facets.vertices().to_vec(), facets.triangles().to_vec()).unwrap())
        });
        let faceted = frames(&meshes, query.max_depth(0.1), &sparse).1;
        times.sort_by(f64::total_cmp);
        let (percentile, worst, [a, b]) = (
            times[times.len() * 99 / 100],
            times[times.len() - 1],
            shapes.each_ref().map(|shape| shape.memory() / 1000),
        );
        println!(
            "| {name} | {:.1} | {percentile:.0} | {worst:.0} | {cold:.0} | {gain:.2}× | {a} + {b} | {contacts:.1} | {faceted:.0} |",
            mean(&times)
        );
    }
}

/// Each way of saving work, added in turn, over 100 frames in contact.
fn ablation_table(scenes: &[Scene]) {
    println!("| scene | boxes | masks | cones | polyhedral cones | rings | supermaximal | coherence | SIMD |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for Scene { name, query, solids, shapes, path } in scenes {
        let apart = solids.each_ref().map(feeler::brep::internal::shape_without_groups);
        let stage = |n: usize| {
            let culling = Culling {
                masks: n >= 1,
                cones: n >= 2,
                pyramids: n >= 3,
                rings: n >= 4,
                coherence: n >= 6,
                simd: n >= 7,
            };
            format!(
                "{:.1}",
                mean(&frames(if n >= 5 { shapes } else { &apart }, with_culling(*query, culling), &path[800..900]).0)
            )
        };
        println!("| {name} | {} |", (0..8).map(stage).collect::<Vec<_>>().join(" | "));
    }
}

fn main() {
    let scenes = SCENES.map(scene);
    if std::env::args().any(|argument| argument == "tables") {
        frame_table(&scenes);
        println!();
        return ablation_table(&scenes);
    }
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("scenes");
    for Scene { name, query, shapes: [a, b], path, .. } in &scenes {
        let mut tracker = Tracker::new(a, b, *query);
        group.throughput(Throughput::Elements(path.len() as u64)).bench_function(format!("{name}/path"), |bencher| {
            bencher.iter(|| {
                path.iter().map(|&pose| tracker.update(Pose::IDENTITY, pose).unwrap().contacts.len()).sum::<usize>()
            });
        });
        group.throughput(Throughput::Elements(1)).bench_function(format!("{name}/cold"), |bencher| {
            bencher.iter(|| query.run(a, Pose::IDENTITY, b, black_box(path[850])));
        });
    }
    group.finish();
    criterion.final_summary();
}
