//! Points onto the spline faces of a blade with its gauge and of two gears: scattered, along a path, and all minima.
//!
//! `cargo bench -p feeler-benches --bench projection` prints a table in processor time, then runs criterion. With the
//! filter `-- table` it prints the table alone. `cargo xtask bench projection --peers` adds Open CASCADE.
//!
//! `data/spline-faces.jsonl` holds the faces without their trims, and one of each kind from the gears' equal teeth.

use cpu_time::ThreadTime;
use criterion::Criterion;
use feeler_geom::{Aabb, DVec2, DVec3, Rng};
use feeler_lmd::{NurbsSurface, Projector};
use serde_json::{Value, from_value};
use std::hint::black_box;
use std::time::Duration;

/// As many as the peer is given.
const FIRST: usize = 1000;
const MANY: usize = 20_000;

fn faces() -> Vec<(String, NurbsSurface)> {
    let face = |line: &str| -> Result<_, Box<dyn std::error::Error>> {
        let mut face: Value = serde_json::from_str(line)?;
        let points = from_value::<Vec<[f64; 3]>>(face["points"].take())?.into_iter().map(DVec3::from).collect();
        let surface =
            NurbsSurface::new(from_value(face["degrees"].take())?, from_value(face["knots"].take())?, points)?;
        Ok((from_value(face["id"].take())?, surface))
    };
    include_str!("data/spline-faces.jsonl").lines().map(|line| face(line).expect("a face")).collect()
}

/// Ever new points, even in the box of the control points grown by a tenth of its diagonal.
fn scattered(surface: &NurbsSurface) -> impl FnMut() -> DVec3 + use<> {
    let (tight, mut rng) = (Aabb::from_points(surface.control_points().iter().copied()), Rng::new(1));
    let (center, half) = (tight.center(), 0.5 * tight.size() + 0.1 * tight.size().length());
    move || center + half * rng.in_cube(1.0)
}

/// A probe that circles just above the surface, in small steps.
fn path(surface: &NurbsSurface) -> Vec<DVec3> {
    let ([low, high], size) = (surface.domain(), Aabb::from_points(surface.control_points().iter().copied()).size());
    let above = |step: usize| {
        let uv = low + (high - low) * (0.5 + 0.4 * DVec2::from_angle(step as f64 * 6.0 / FIRST as f64));
        surface.point(uv) + surface.normal(uv).unwrap_or_default() * (0.02 * size.length())
    };
    (0..FIRST).map(above).collect()
}

/// Microseconds for each of `count` queries, and the mean of their answers.
fn timed(count: usize, mut query: impl FnMut(usize) -> f64) -> (f64, f64) {
    let start = ThreadTime::now();
    let sum: f64 = (0..count).map(&mut query).sum();
    (1e6 * start.elapsed().as_secs_f64() / count as f64, sum / count as f64)
}

fn nearest(projector: &mut Projector<NurbsSurface>, point: DVec3) -> f64 {
    black_box(projector.nearest(point)).expect("a foot").distance
}

fn minima(projector: &mut Projector<NurbsSurface>, point: DVec3) -> f64 {
    black_box(projector.minima(point)).expect("minima").len() as f64
}

fn table(faces: &[(String, NurbsSurface)]) {
    println!("Microseconds a point. `first` is a new projector's first {FIRST} points, with its making.");
    println!("face        first  mean distance  nearest  all minima   parts | path: kept  not kept   gain");
    for (id, surface) in faces {
        let (mut next, mut made) = (scattered(surface), None);
        let (first, mean) = timed(FIRST, |_| nearest(made.get_or_insert_with(|| Projector::new(surface)), next()));
        let mut projector = made.expect("a projector");
        let (near, _) = timed(MANY, |_| nearest(&mut projector, next()));
        let (all, _) = timed(MANY / 4, |_| minima(&mut projector, next()));
        let (path, parts) = (path(surface), projector.kept());
        let [kept, unkept] = [Projector::new(surface), Projector::new(surface).capacity(0)]
            .map(|mut projector| timed(FIRST, |step| minima(&mut projector, path[step])).0);
        let gain = unkept / kept;
        println!(
            "{id:9} {first:7.2} {mean:14.9} {near:8.2} {all:11.2} {parts:7} | {kept:10.2} {unkept:9.2} {gain:6.1}"
        );
    }
}

fn main() {
    let faces = faces();
    if std::env::args().any(|argument| argument == "--bench") {
        table(&faces);
    }
    let criterion = Criterion::default().warm_up_time(Duration::from_millis(100));
    let mut criterion = criterion.measurement_time(Duration::from_millis(500)).configure_from_args();
    for (id, surface) in &faces {
        let (mut projector, mut next, path) = (Projector::new(surface), scattered(surface), path(surface));
        criterion.bench_function(&format!("scattered/{id}"), |b| b.iter(|| nearest(&mut projector, next())));
        criterion.bench_function(&format!("minima/{id}"), |b| b.iter(|| minima(&mut projector, next())));
        for (name, mut projector) in [("kept", projector), ("not-kept", Projector::new(surface).capacity(0))] {
            let mut steps = path.iter().cycle();
            criterion.bench_function(&format!("path-{name}/{id}"), |b| {
                b.iter(|| steps.next().map(|&point| minima(&mut projector, point)))
            });
        }
    }
    criterion.final_summary();
}
