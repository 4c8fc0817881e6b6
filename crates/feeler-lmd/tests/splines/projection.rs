//! Projection onto random rational splines. `FEELER_QUERIES=100000` runs the long form.

use crate::brute::{self, Samples, descend, stations};
use feeler_geom::Rng;
use feeler_lmd::{DVec2, DVec3, NurbsSurface, Projector, Spline};

const QUERIES_PER_SPLINE: usize = 50;

/// How many splines each of the two kinds gets.
fn spline_count() -> u64 {
    let queries = std::env::var("FEELER_QUERIES").map_or(6000, |text| text.parse().expect("a number of queries"));
    queries / 2 / QUERIES_PER_SPLINE as u64
}

/// Gives the number of minima. `N` is the number of parameters.
fn check<S: Spline, const N: usize>(
    seed: u64,
    rng: &mut Rng,
    spline: &S,
    stations: [Vec<f64>; 2],
    point: impl Fn(DVec2) -> DVec3,
    uv: impl Fn(S::Parameter) -> DVec2,
) -> usize {
    let (samples, mut projector, mut count) = (Samples::new(stations, &point), Projector::new(spline), 0);
    for query in 0..QUERIES_PER_SPLINE {
        let on_it = point(DVec2::new(rng.range(0.0, 1.0), rng.range(0.0, 1.0)));
        let from = [rng.in_cube(1.5), rng.in_cube(1.0), rng.in_cube(8.0), on_it + rng.in_cube(0.1), on_it][query % 5];
        let case = format!("seed {seed}, query {query}");
        let minima = projector.minima(from).expect(&case).to_vec();
        let distance = |at: [f64; N]| point(DVec2::new(at[0], at[N - 1])).distance(from);
        let refine = |start: DVec2, step| descend(distance, std::array::from_fn(|k| start[k]), step);
        for start in samples.hollows(from) {
            let (at, least) = refine(start, 1e-3);
            let there = point(DVec2::new(at[0], at[N - 1]));
            let same = |foot: DVec3, distance: f64| foot.distance(there) < 1e-3 && (distance - least).abs() < 1e-8;
            let found = minima.iter().any(|minimum| same(minimum.foot.point, minimum.foot.distance));
            assert!(found, "{case}: missed {least} at {at:?}; found {minima:?}");
        }
        for (index, minimum) in minima.iter().enumerate() {
            let foot = minimum.foot;
            assert!(point(uv(foot.parameter)).distance(foot.point) < 1e-12, "{case}: {foot:?}");
            let (at, least) = refine(uv(foot.parameter), 1e-7);
            assert!(least > foot.distance - 1e-11, "{case}: {foot:?} falls to {least} at {at:?}");
            assert!(minima[..index].iter().all(|other| other.foot.point.distance(foot.point) > 1e-9), "{case}");
        }
        let nearest = projector.nearest(from).expect(&case);
        assert!((nearest.distance - minima[0].foot.distance).abs() < 1e-11, "{case}: {nearest:?}, {minima:?}");
        count += minima.len();
    }
    count
}

#[test]
fn curves_have_the_minima_that_sampling_finds() {
    let mut minima = 0;
    for seed in 0..spline_count() {
        let mut rng = Rng::new(seed);
        let curve = brute::curve(&mut rng, seed % 3 == 0);
        let stations = [stations(curve.knots(), 2000), vec![0.0]];
        minima += check::<_, 1>(seed, &mut rng, &curve, stations, |uv| curve.point(uv.x), DVec2::splat);
    }
    println!("{minima} minima on curves");
    assert!(minima as u64 > 2 * spline_count() * QUERIES_PER_SPLINE as u64);
}

#[test]
fn surfaces_have_the_minima_that_sampling_finds() {
    let mut minima = 0;
    for seed in 0..spline_count() {
        let mut rng = Rng::new(seed);
        let surface = brute::surface(&mut rng, if seed % 4 == 0 { 3.0 } else { 1.0 });
        let stations = surface.knots().map(|knots| stations(knots, 100));
        minima += check::<_, 2>(seed, &mut rng, &surface, stations, |uv| surface.point(uv), |uv| uv);
    }
    println!("{minima} minima on surfaces");
    assert!(minima as u64 > 3 * spline_count() * QUERIES_PER_SPLINE as u64 / 2);
}

#[test]
fn a_pruned_tree_stays_within_its_capacity_and_changes_no_answer() {
    let mut rng = Rng::new(3);
    let surface = brute::surface(&mut rng, 2.0);
    let mut whole = Projector::new(&surface);
    let mut pruned = [0, 100].map(|capacity| (capacity, Projector::new(&surface).capacity(capacity)));
    for _ in 0..200 {
        let from = rng.in_cube(1.5);
        let expected = whole.minima(from).unwrap();
        for (capacity, projector) in &mut pruned {
            assert_eq!(projector.minima(from).unwrap(), expected);
            assert!(projector.kept() <= *capacity);
        }
    }
    assert!(whole.kept() > 500 && pruned[1].1.kept() > 0);
}

#[test]
fn a_limit_drops_only_what_is_beyond_it() {
    let mut rng = Rng::new(4);
    let mut projector = Projector::new(&brute::surface(&mut rng, 2.0));
    for _ in 0..200 {
        let (from, limit) = (rng.in_cube(1.5), rng.range(0.0, 1.5));
        let mut expected = projector.minima(from).unwrap().to_vec();
        expected.retain(|minimum| minimum.foot.distance <= limit);
        assert_eq!(projector.minima_within(from, limit).unwrap(), expected);
        assert_eq!(projector.nearest_within(from, limit).unwrap().is_some(), !expected.is_empty());
    }
}

#[test]
fn scale_and_place_change_nothing() {
    let mut rng = Rng::new(5);
    for (scale, shift) in [(1e-9, 0.0), (1e9, 0.0), (1.0, 1e6), (1e-30, 0.0), (1e30, 0.0)] {
        let (surface, turn) = (brute::surface(&mut rng, 1.5), rng.rotation());
        let moved = |point: DVec3| turn * point * scale + shift;
        let points = surface.control_points().iter().map(|&point| moved(point)).collect();
        let knots = surface.knots().map(|knots| knots.iter().map(|knot| 7.0 + 300.0 * knot).collect());
        let copy = NurbsSurface::rational(surface.degrees(), knots, points, surface.weights().to_vec()).unwrap();
        let (mut original, mut copy) = (Projector::new(&surface), Projector::new(&copy));
        for _ in 0..60 {
            let from = rng.in_cube(1.5);
            let (expected, found) = (original.minima(from).unwrap(), copy.minima(moved(from)).unwrap());
            assert_eq!(expected.len(), found.len(), "{scale}, {shift}");
            assert!(expected.iter().zip(found).all(|(a, b)| (a.foot.distance - b.foot.distance / scale).abs() < 1e-8));
        }
    }
}
