//! Contact node by node: one step of a rippling sheet of 10,201 nodes that is pressed on a ball, and of the same sheet
//! rolled up against itself. The refit of the sheet is part of the step.

use criterion::{Criterion, Throughput};
use feeler::{DVec3, Mesh, NodeTracker, Pose, Shape, Solid};
use std::f64::consts::TAU;

const CELLS: u32 = 100;
const REACH: f64 = 0.01;
/// The ripple is this high, and comes round in so many steps.
const RIPPLE: f64 = 0.002;
const STEPS: u32 = 32;

/// The nodes at each step. `place` maps the unit square and a height to the sheet.
fn film(place: impl Fn(f64, f64, f64) -> DVec3) -> Vec<Vec<DVec3>> {
    let node = |step: u32, index: u32| {
        let [u, v] = [index / (CELLS + 1), index % (CELLS + 1)].map(|k| f64::from(k) / f64::from(CELLS));
        place(u, v, RIPPLE * (TAU * (3.0 * u + v + f64::from(step) / f64::from(STEPS))).sin())
    };
    (0..STEPS).map(|step| (0..(CELLS + 1).pow(2)).map(|index| node(step, index)).collect()).collect()
}

fn sheet(nodes: &[DVec3]) -> Mesh {
    let cells = (0..CELLS * CELLS).map(|cell| cell + cell / CELLS);
    let triangles = cells.flat_map(|a| [[a, a + CELLS + 1, a + CELLS + 2], [a, a + CELLS + 2, a + 1]]);
    Mesh::new(nodes.to_vec(), triangles.collect()).unwrap()
}

fn main() {
    let ball = Solid::sphere(3.0).unwrap();
    let facets = ball.tessellate(1e-3).unwrap();
    let meshed = Shape::from(Mesh::new(facets.vertices().to_vec(), facets.triangles().to_vec()).unwrap());
    let flat = film(|u, v, height| DVec3::new(u - 0.5, v - 0.5, 2.995 + height));
    let rolled = film(|u, v, height| {
        let (sin, cos) = (1.5 * TAU * u).sin_cos();
        DVec3::new(cos, sin, 0.0) * (0.1 + 0.01 * u + height) + DVec3::Z * v
    });

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("nodes");
    group.throughput(Throughput::Elements(flat[0].len() as u64));
    for (name, film, other) in
        [("mesh", &flat, Some(meshed)), ("solid", &flat, Some(ball.shape())), ("itself", &rolled, None)]
    {
        let (mut mesh, mut tracker) = (sheet(&film[0]), NodeTracker::new(REACH).unwrap().parallel(false));
        let mut frames = film.iter().cycle();
        let mut step = || {
            mesh.set_vertices(frames.next().unwrap()).unwrap();
            match &other {
                Some(other) => tracker.contacts(&mesh, Pose::IDENTITY, other, Pose::IDENTITY).unwrap().len(),
                None => tracker.self_contacts(&mesh, Pose::IDENTITY).len(),
            }
        };

        // The first step wakes every node.
        step();
        let clock = cpu_time::ThreadTime::now();
        let contacts: usize = (0..STEPS).map(|_| step()).sum();
        println!(
            "{name}: {} contacts, in {:.2?} of processor time a step",
            contacts / STEPS as usize,
            clock.elapsed() / STEPS
        );
        group.bench_function(name, |timer| timer.iter(&mut step));
    }
    group.finish();
    criterion.final_summary();
}
