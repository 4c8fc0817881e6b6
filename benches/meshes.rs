//! Meshes: building, refitting and point projection beside parry, and queries between two of them.
//!
//! `cargo bench -p feeler-benches --features peers --bench meshes`

use criterion::{BatchSize, Criterion, Throughput};
use feeler_contact::{DQuat, DVec3, Motion, Pose, Query, Shape, Tracker};
use feeler_geom::Rng;
use feeler_mesh::Mesh;
#[cfg(feature = "peers")]
use parry3d_f64::{query::PointQuery, shape::TriMesh};
use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::Duration;

const FRAMES: u32 = 200;

/// A closed ring about z with a radius of 1, of so many cells round it and round its tube. The tube's radius is a function
/// of those two angles.
fn torus([round, tube]: [u32; 2], mut radius: impl FnMut(f64, f64) -> f64) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let cells = || (0..round).flat_map(|i| (0..tube).map(move |j| (i, j)));
    let point = |(i, j): (u32, u32)| {
        let (u, v) = (TAU * f64::from(i) / f64::from(round), TAU * f64::from(j) / f64::from(tube));
        let radius = radius(u, v);
        DVec3::new(1.0 + radius * v.cos(), 0.0, radius * v.sin()).rotate_z(u)
    };
    let index = |i: u32, j: u32| i % round * tube + j % tube;
    let cell = |(i, j)| {
        [[index(i, j), index(i + 1, j), index(i + 1, j + 1)], [index(i, j), index(i + 1, j + 1), index(i, j + 1)]]
    };
    (cells().map(point).collect(), cells().flat_map(cell).collect())
}

/// A bumpy closed ring of 65,536 triangles, 2.8 across.
fn ring() -> (Vec<DVec3>, Vec<[u32; 3]>) {
    torus([256, 128], |u, v| 0.35 + 0.05 * (7.0 * u).sin() * (3.0 * v).cos())
}

fn mesh() -> Mesh {
    let (vertices, triangles) = ring();
    Mesh::new(vertices, triangles).expect("a valid mesh")
}

#[cfg(feature = "peers")]
fn peer() -> TriMesh {
    let (vertices, triangles) = ring();
    TriMesh::new(vertices, triangles).expect("a valid mesh")
}

fn build(criterion: &mut Criterion) {
    let (mut group, data) = (criterion.benchmark_group("mesh build"), ring());
    group.throughput(Throughput::Elements(data.1.len() as u64));
    group
        .bench_function("feeler", |b| b.iter_batched(|| data.clone(), |(v, t)| Mesh::new(v, t), BatchSize::LargeInput));
    group.bench_function("feeler, as a shape", |b| {
        b.iter_batched(|| data.clone(), |(v, t)| Mesh::new(v, t).map(Shape::from), BatchSize::LargeInput);
    });
    #[cfg(feature = "peers")]
    group.bench_function("parry", |b| {
        b.iter_batched(|| data.clone(), |(v, t)| TriMesh::new(v, t), BatchSize::LargeInput)
    });
}

fn refit(criterion: &mut Criterion) {
    let (mut group, rest) = (criterion.benchmark_group("mesh refit"), ring().0);
    let bend = |by: f64| rest.iter().map(|&point| point + DVec3::Z * by * (3.0 * point.x).sin()).collect::<Vec<_>>();
    let bends = [bend(0.05), bend(-0.05)];
    let (mut turns, mut ours) = (bends.iter().cycle(), mesh());
    group.bench_function("feeler", |b| b.iter(|| turns.next().map(|bent| ours.set_vertices(bent))));
    #[cfg(feature = "peers")]
    {
        let mut theirs = peer();
        group.bench_function("parry", |b| b.iter(|| turns.next().map(|bent| theirs.set_vertices(bent))));
    }
    // The same hundredth of the vertices moves at each step, by up to a fifth of an edge.
    let mut rng = Rng::new(1);
    let mut together: Vec<usize> = (0..rest.len()).collect();
    together.sort_by(|&a, &b| rest[a].distance(rest[0]).total_cmp(&rest[b].distance(rest[0])));
    let scattered: Vec<usize> = (0..rest.len()).map(|_| rng.below(rest.len())).collect();
    for (name, order) in [("feeler, 1% together", together), ("feeler, 1% scattered", scattered)] {
        let mut step =
            || order[..rest.len() / 100].iter().map(|&index| (index, rest[index] + rng.in_cube(0.004))).collect();
        let steps: Vec<Vec<_>> = (0..64).map(|_| step()).collect();
        let (mut turns, mut ours) = (steps.iter().cycle(), mesh());
        group.bench_function(name, |b| b.iter(|| turns.next().map(|moves| ours.move_vertices(moves))));
    }
}

fn projection(criterion: &mut Criterion) {
    let (ours, mut rng) = (mesh(), Rng::new(2));
    let near: Vec<DVec3> =
        (0..1000).map(|_| ours.vertices()[rng.below(ours.vertices().len())] + rng.in_cube(0.02)).collect();
    let around: Vec<DVec3> = (0..1000).map(|_| rng.in_cube(2.0)).collect();
    for (name, points) in [("near", near), ("around", around)] {
        let mut group = criterion.benchmark_group(format!("mesh projection {name}"));
        group.throughput(Throughput::Elements(points.len() as u64));
        group.bench_function("feeler", |b| {
            b.iter(|| points.iter().for_each(|&point| _ = black_box(ours.project(point))))
        });
        #[cfg(feature = "peers")]
        {
            let theirs = peer();
            let project = |&point: &DVec3| _ = black_box(theirs.project_local_point(point, false));
            group.bench_function("parry", |b| b.iter(|| points.iter().for_each(project)));
        }
    }
}

/// One ring is linked through the other, and turns in it.
fn pairs(criterion: &mut Criterion) {
    let (mut group, shape) = (criterion.benchmark_group("mesh pair"), Shape::from(mesh()));
    let pose = |frame: u32| {
        let turn = DQuat::from_rotation_x(1.4) * DQuat::from_rotation_z(0.001 * f64::from(frame));
        Pose::new(DVec3::new(1.15, 0.03, 0.02), turn).expect("a valid pose")
    };
    let path: Vec<Pose> = (0..FRAMES).chain((0..FRAMES).rev()).map(pose).collect();
    let (mut poses, query) = (path.iter().copied().cycle(), Query::within(0.18));
    let mut next = || poses.next().unwrap_or_default();
    let mut tracker = Tracker::new(&shape, &shape, Query::new());
    group.bench_function("distance, tracked", |b| {
        b.iter(|| tracker.update(Pose::IDENTITY, next()).map(|report| report.gap.distance))
    });
    group.bench_function("distance, fresh", |b| b.iter(|| Query::new().run(&shape, Pose::IDENTITY, &shape, next())));
    group.bench_function("contacts, fresh", |b| b.iter(|| query.run(&shape, Pose::IDENTITY, &shape, next())));
    let known = query.run(&shape, Pose::IDENTITY, &shape, pose(0)).expect("a valid query").contacts;
    println!("{} contacts, the nearest at {:?}", known.len(), known.first().map(|contact| contact.gap));
    let mut servo = Tracker::new(&shape, &shape, query);
    servo.reserve(64);
    group.throughput(Throughput::Elements(20));
    group.bench_function("contacts, followed for 20 frames", |b| {
        b.iter(|| {
            servo.adopt(&known);
            path[..20].iter().map(|&pose| servo.follow(Pose::IDENTITY, pose).map_or(0, <[_]>::len)).sum::<usize>()
        });
    });
    let mesh = mesh();
    group.throughput(Throughput::Elements(1));
    group.bench_function("self-crossings", |b| b.iter(|| mesh.self_crossings()));
    let sunk = Pose::from_translation(DVec3::new(2.5, 0.1, 0.1)).expect("a valid pose");
    group.bench_function("interpenetration", |b| b.iter(|| mesh.interpenetration(Pose::IDENTITY, &mesh, sunk)));
}

/// Every local minimum between two rings that turn at random, and between a ring and a point.
fn wide(criterion: &mut Criterion) {
    let (mut group, shape, mut rng) = (criterion.benchmark_group("mesh minima"), Shape::from(mesh()), Rng::new(3));
    let pose = |_| Pose::new(rng.direction() * 3.5, rng.rotation()).expect("a valid pose");
    let poses: Vec<Pose> = (0..40).map(pose).collect();
    for (name, other) in [("ring", shape.clone()), ("point", Shape::point(DVec3::ZERO).expect("a valid point"))] {
        let (mut tracker, mut turns) = (Tracker::new(&shape, &other, Query::within(10.0)), poses.iter().cycle());
        let mut next = || turns.next().map(|&pose| tracker.contacts(Pose::IDENTITY, pose).map_or(0, <[_]>::len));
        println!("{:?} minima against a {name}", next());
        group.bench_function(name, |b| b.iter(&mut next));
    }
}

/// Johnson's experiment: every local minimum between a torus and a model that turns at random beside it, and one distance
/// at the same poses. One model is coarse and closed. The other is like a scan: fine, rough, and with a hole.
fn beside_a_torus(criterion: &mut Criterion) {
    let (mut group, mut rng) = (criterion.benchmark_group("mesh minima"), Rng::new(4));
    let shape = |(vertices, triangles)| Shape::from(Mesh::new(vertices, triangles).expect("a valid mesh"));
    let lumpy = |u: f64, v: f64| 0.55 + 0.15 * (3.0 * u).sin() * (2.0 * v).cos();
    let mut scan = torus([256, 136], |u, v| lumpy(u, v) + rng.range(-1e-3, 1e-3));
    scan.1.pop();

    let plain = shape(torus([64, 32], |_, _| 1.0 / 3.0));
    let pose = |_| Pose::new(DVec3::new(2.5, 0.0, 2.0), rng.rotation()).expect("a valid pose");
    let poses: Vec<Pose> = (0..40).map(pose).collect();
    for (name, model) in [("coarse", shape(torus([72, 40], lumpy))), ("scan", shape(scan))] {
        for (work, query) in [("all", Query::within(8.5)), ("one distance", Query::new())] {
            let (mut tracker, mut turns) = (Tracker::new(&plain, &model, query), poses.iter().cycle());
            let mut next =
                || turns.next().map(|&pose| tracker.update(Pose::IDENTITY, pose).map_or(0, |it| it.contacts.len()));
            println!("{:?} minima", next());
            group.bench_function(format!("torus and {name}, {work}"), |b| b.iter(&mut next));
        }
    }
}

/// A slab with so many cells along and across each face.
fn slab(half: DVec3, cells: u32) -> Shape {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (face, j, i) in (0..6).flat_map(|face| (0..=cells).flat_map(move |j| (0..=cells).map(move |i| (face, j, i)))) {
        let [x, y, z] = [1, 2, 0].map(|k| DVec3::AXES[(face / 2 + k) % 3]);
        let [u, v] = [i, j].map(|k| 2.0 * f64::from(k) / f64::from(cells) - 1.0);
        let (here, above) = (vertices.len() as u32, vertices.len() as u32 + cells + 1);
        vertices.push((x * u + y * v + if face % 2 == 0 { z } else { -z }) * half);
        if i < cells && j < cells {
            triangles.extend([[here, here + 1, above + 1], [here, above + 1, above]]);
        }
    }
    Mesh::new(vertices, triangles).expect("a valid mesh").into()
}

/// A block slides 80 along a ramp, 0.001 above it. The ramp is rounded to `f32`, as in a binary STL file, or is not.
fn grazing(criterion: &mut Criterion) {
    let (mut group, block) = (criterion.benchmark_group("mesh grazing"), slab(DVec3::ONE, 1));
    let slope = Pose::new(DVec3::ZERO, DQuat::from_rotation_y(0.4)).expect("a valid pose");
    let at = |x: f64| slope * Pose::from_translation(DVec3::new(x, 0.1, 2.001)).expect("a valid pose");
    for (cells, rounded) in [(1, false), (32, false), (32, true)] {
        let level = slab(DVec3::new(50.0, 10.0, 1.0), cells);
        let level = Mesh::of(&level).expect("a mesh");
        let placed = level.vertices().iter().map(|&vertex| slope.transform_point(vertex));
        let vertices = placed.map(|vertex| if rounded { vertex.as_vec3().as_dvec3() } else { vertex }).collect();
        let ramp = Shape::from(Mesh::new(vertices, level.triangles().to_vec()).expect("a valid mesh"));
        let name = format!("{} triangles{}", level.triangles().len(), if rounded { ", rounded" } else { "" });
        let (rest, slide) = (Motion::at_rest(Pose::IDENTITY), Motion::between(at(-40.0), at(40.0)));
        group.bench_function(name, |b| b.iter(|| feeler_contact::first_contact(&ramp, rest, &block, slide)));
    }
}

fn main() {
    let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let mut criterion = quick.measurement_time(Duration::from_secs(1)).configure_from_args();
    for group in [build, refit, projection, pairs, wide, beside_a_torus, grazing] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
