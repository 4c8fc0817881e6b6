//! Removal of unreachable triangles: what goes, what that costs, and the worst query before and after.
//!
//! `cargo bench -p feeler-benches --features peers --bench reach` prints the table, then runs criterion.
//! With the filter `-- table` it prints the table alone. Times are processor times on one thread.

#[path = "../crates/feeler-reach/tests/main/models.rs"]
mod models;

use cpu_time::ThreadTime;
use criterion::Criterion;
use feeler_contact::{DVec3, Pose, Query, Shape, distance};
use feeler_geom::Rng;
use feeler_mesh::Mesh;
use feeler_reach::Simplifier;
use models::{block, ellipsoid, housing, mesh};
use std::hint::black_box;

const MARGIN: f64 = 0.5;
const POSES: usize = 300;

/// The least time of some runs, in seconds, and the last result.
fn time<T>(runs: usize, mut work: impl FnMut() -> T) -> (f64, T) {
    let mut run = || {
        let (start, result) = (ThreadTime::now(), black_box(work()));
        (start.elapsed().as_secs_f64(), result)
    };
    let first = run();
    (1..runs).map(|_| run()).fold(first, |best, next| (best.0.min(next.0), next.1))
}

/// Poses just short of contact, reached in a straight line from outside.
fn poses(a: &Shape, b: &Shape) -> Vec<Pose> {
    let mut rng = Rng::new(1);
    let approach = |_| {
        let (direction, rotation, mut range) = (rng.direction(), rng.rotation(), 200.0);
        loop {
            let pose = Pose::new(direction * range, rotation).unwrap();
            match distance(a, Pose::IDENTITY, b, pose).unwrap().distance {
                gap if gap < 0.4 * MARGIN => return pose,
                gap => range -= 0.9 * gap,
            }
        }
    };
    (0..POSES).map(approach).collect()
}

/// Prints the worst and the mean time of a query before and after, and the sum of its answers.
fn race(name: &str, poses: &[Pose], query: impl Fn(usize, Pose) -> f64) {
    let [before, after] = [0, 1].map(|side| {
        let runs = poses.iter().map(|&pose| time(3, || query(side, pose)));
        runs.fold([0.0; 3], |[worst, all, sum], (time, answer)| [time.max(worst), all + time, sum + answer])
    });
    let ([worst, mean], sums) = (
        [(0, 1), (1, poses.len())].map(|(k, n)| [before, after].map(|x| x[k] * 1e6 / n as f64)),
        [before[2], after[2]],
    );
    println!(
        "  {name:16} worst {:7.1} -> {:7.1} us, mean {:7.1} -> {:7.1} us, sum {:.6} -> {:.6}",
        worst[0], worst[1], mean[0], mean[1], sums[0], sums[1]
    );
}

#[cfg(feature = "peers")]
fn race_parry(meshes: [&Mesh; 3], poses: &[Pose]) {
    use parry3d_f64::{math, query, shape::TriMesh};
    let [before, after, b] =
        meshes.map(|mesh| TriMesh::new(mesh.vertices().to_vec(), mesh.triangles().to_vec()).unwrap());
    let (sides, origin) = ([before, after], math::Pose::IDENTITY);
    let placed = |pose: Pose| math::Pose::from_parts(pose.translation(), pose.rotation());
    race("parry distance", poses, |side, pose| {
        query::distance(&origin, &sides[side], &placed(pose), &b).unwrap().distance
    });
}

fn table(a: &Mesh, first_inner: usize, tools: &[(&str, Mesh)]) {
    let mut copy = a.clone();
    let (build, ()) = time(9, || copy.rebuild_hierarchy());
    println!("{} triangles; one build of their hierarchy takes {:.2} ms", a.triangles().len(), build * 1e3);
    for (name, b) in tools {
        let (cost, light) = time(2, || Simplifier::new().margin(MARGIN).simplify(a, b).unwrap());
        let inner = light.removed().filter(|one| one.0 as usize >= first_inner).count();
        println!(
            "{name}: {} removed, {:.1}% of the inner ones, in {:.0} ms or {:.0} builds",
            light.removed().count(),
            100.0 * inner as f64 / (a.triangles().len() - first_inner) as f64,
            cost * 1e3,
            cost / build
        );
        let (sides, tool) = ([Shape::from(a.clone()), light.shape()], Shape::from(b.clone()));
        let poses = poses(&sides[0], &tool);
        let ask = |query: Query, side: usize, pose| query.run(&sides[side], Pose::IDENTITY, &tool, pose).unwrap();
        race("feeler distance", &poses, |side, pose| ask(Query::new(), side, pose).gap.distance);
        race("feeler contacts", &poses, |side, pose| ask(Query::within(MARGIN), side, pose).contacts.len() as f64);
        #[cfg(feature = "peers")]
        race_parry([a, &light.mesh(), b], &poses);
    }
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let (soup, first_inner) = housing(1, 5.0, 266, 8);
    let a = mesh(&soup);
    let tools = [
        ("cube", mesh(&block([-15.0; 3], [15.0; 3]))),
        ("ball", mesh(&ellipsoid(DVec3::ZERO, DVec3::splat(20.0), 24))),
        ("rod", mesh(&ellipsoid(DVec3::ZERO, DVec3::new(14.0, 14.0, 40.0), 24))),
        ("itself", a.clone()),
    ];
    if std::env::args().any(|argument| argument == "--bench") {
        table(&a, first_inner, &tools);
    }
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("reach");
    let mut copy = a.clone();
    group.bench_function("hierarchy", |bencher| bencher.iter(|| copy.rebuild_hierarchy()));
    for (name, b) in &tools {
        group.bench_function(*name, |bencher| bencher.iter(|| Simplifier::new().margin(MARGIN).simplify(&a, b)));
    }
    group.finish();
    criterion.final_summary();
}
