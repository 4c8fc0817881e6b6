//! Exact solids along their paths: tracked frames and cold queries.
//!
//! With the argument `tables` it prints the tables of `docs/performance.md` instead.

use criterion::{Criterion, Throughput};
use feeler::{Mesh, Pose, PosePath, Query, Shape, Solid, Tracker};
use feeler_contact::backend::{Culling, with_culling};
use std::hint::black_box;
use std::time::Instant;

const SCENES: [(&str, f64); 6] =
    [("peg", 0.5), ("bearing", 0.5), ("hotstab", 0.5), ("connector", 0.2), ("gears", 0.5), ("blade", 1.0)];
/// Each frame counts with its median time over so many passes, which leaves out what else the machine did.
const PASSES: usize = 5;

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

/// One way of going along a path, and the times of each frame so far, in microseconds.
struct Run<'a> {
    shapes: &'a [Shape; 2],
    query: Query,
    path: Vec<Pose>,
    times: Vec<Vec<f64>>,
}

impl<'a> Run<'a> {
    fn new(shapes: &'a [Shape; 2], query: Query, path: &[Pose]) -> Self {
        Self { shapes, query, path: path.to_vec(), times: vec![Vec::new(); path.len()] }
    }

    /// Goes along the path once, and gives the mean count of contacts.
    fn pass(&mut self) -> f64 {
        let (mut tracker, mut contacts) = (Tracker::new(&self.shapes[0], &self.shapes[1], self.query), 0);
        for (times, &pose) in self.times.iter_mut().zip(&self.path) {
            let start = Instant::now();
            contacts += tracker.update(Pose::IDENTITY, pose).unwrap().contacts.len();
            times.push(1e6 * start.elapsed().as_secs_f64());
        }
        contacts as f64 / self.path.len() as f64
    }

    /// The median time of each frame, the quickest first.
    fn frames(&self) -> Vec<f64> {
        let sorted = |mut times: Vec<f64>| {
            times.sort_by(f64::total_cmp);
            times
        };
        sorted(self.times.iter().map(|times| sorted(times.clone())[times.len() / 2]).collect())
    }

    fn mean(&self) -> f64 {
        self.frames().iter().sum::<f64>() / self.times.len() as f64
    }
}

/// The runs take turns, so that a busy spell of the machine does not fall on one of them.
fn time_in_turn(runs: &mut [Run<'_>]) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for turn in 0..PASSES * runs.len() {
        pool.install(|| runs[turn % runs.len()].pass());
    }
}

fn sparse(path: &[Pose]) -> Vec<Pose> {
    path.iter().copied().step_by(20).collect()
}

fn frame_table(scenes: &[Scene]) {
    println!(
        "| scene | mean µs | 99th percentile | worst | cold | two threads | memory kB | contacts | on 0.1 mm meshes |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let mut runs = Vec::new();
    for Scene { query, shapes, path, .. } in scenes {
        let cold = with_culling(*query, Culling { coherence: false, ..Culling::ALL });
        runs.extend([*query, query.parallel(true)].map(|query| Run::new(shapes, query, path)));
        runs.push(Run::new(shapes, cold, &sparse(path)));
    }
    time_in_turn(&mut runs);
    for (Scene { name, query, solids, shapes, path }, [one, two, cold]) in scenes.iter().zip(runs.as_chunks_mut().0) {
        let (mean, gain, cold, contacts) = (one.mean(), one.mean() / two.mean(), cold.mean(), two.pass());
        let meshes = solids.each_ref().map(|solid| {
            let facets = solid.tessellate(0.1).unwrap();
            Shape::from(Mesh::new(facets.vertices().to_vec(), facets.triangles().to_vec()).unwrap())
        });
        let faceted = Run::new(&meshes, query.max_depth(0.1), &sparse(path)).pass();
        let [percentile, worst] = [path.len() * 99 / 100, path.len() - 1].map(|rank| one.frames()[rank]);
        let [a, b] = shapes.each_ref().map(|shape| shape.memory() / 1000);
        println!(
            "| {name} | {mean:.1} | {percentile:.0} | {worst:.0} | {cold:.0} | {gain:.2}× | {a} + {b} | {contacts:.1} | {faceted:.0} |"
        );
    }
}

/// Each way of saving work, added in turn, over 100 frames in contact.
fn ablation_table(scenes: &[Scene]) {
    const STAGES: usize = 9;
    println!(
        "| scene | boxes | masks | cones | polyhedral cones | rings | supermaximal | coherence | SIMD | two threads |"
    );
    println!("|---|{}", "--:|".repeat(STAGES));
    let apart: Vec<[Shape; 2]> = scenes
        .iter()
        .map(|scene| scene.solids.each_ref().map(|solid| feeler_shape::shape_without_groups(solid.model())))
        .collect();
    let mut runs = Vec::new();
    for (Scene { query, shapes, path, .. }, apart) in scenes.iter().zip(&apart) {
        runs.extend((0..STAGES).map(|n| {
            let culling = Culling {
                screws: true,
                masks: n >= 1,
                cones: n >= 2,
                pyramids: n >= 3,
                rings: n >= 4,
                coherence: n >= 6,
                simd: n >= 7,
            };
            Run::new(
                if n >= 5 { shapes } else { apart },
                with_culling(query.parallel(n >= 8), culling),
                &path[800..900],
            )
        }));
    }
    time_in_turn(&mut runs);
    for (scene, stages) in scenes.iter().zip(runs.chunks(STAGES)) {
        let cells: Vec<String> = stages.iter().map(|run| format!("{:.1}", run.mean())).collect();
        println!("| {} | {} |", scene.name, cells.join(" | "));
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
