//! Pairs of splines and the extremal distance, against closed forms and brute force.

use crate::brute::{self, descend};
use crate::special::{sphere, torus};
use feeler_geom::Rng;
use feeler_lmd::{
    DQuat, DVec2, DVec3, ExtremalDistance, NurbsCurve, NurbsSurface, Pose, Spline, SplineError, SplinePair,
};
use std::f64::consts::TAU;

const HERE: Pose = Pose::IDENTITY;

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}

fn square(half: f64) -> NurbsSurface {
    let corners = [[-half, -half, 0.0], [-half, half, 0.0], [half, -half, 0.0], [half, half, 0.0]];
    NurbsSurface::clamped([1, 1], [2, 2], corners.map(DVec3::from).to_vec()).unwrap()
}

#[track_caller]
fn check<A: Spline, B: Spline>(a: &A, b: &B, pose: Pose, limit: f64, expected: &[(f64, bool)]) {
    let (pair, moved) = (SplinePair::new(a, b).unwrap(), Rng::new(8).pose(3.0));
    for (pose_a, pose_b) in [(HERE, pose), (moved, moved * pose)] {
        assert!((pair.closest(pose_a, pose_b).unwrap().distance - expected[0].0).abs() < 1e-10);
        let found = pair.minima(pose_a, pose_b, limit).unwrap();
        let agree = found.iter().zip(expected).all(|(a, b)| (a.distance - b.0).abs() < 1e-10 && a.isolated == b.1);
        assert!(agree && found.len() == expected.len(), "{found:?}");
    }
}

#[test]
fn closed_forms() {
    let ring = NurbsCurve::arc(DVec3::ZERO, DVec3::X, DVec3::Y, TAU).unwrap();
    let rod = NurbsCurve::clamped(1, vec![DVec3::X * -3.0, DVec3::X * 3.0]).unwrap();
    check(&ring, &rod, at(0.0, 0.3, 0.5), 9.0, &[(0.5, true); 2]);
    check(&ring, &rod, at(0.0, 0.3, 0.0), 9.0, &[(0.0, true); 2]);
    check(&ring, &ring, at(0.0, 0.0, 0.5), 9.0, &[(0.5, false)]);
    check(&rod, &rod, at(1.0, 0.0, 0.5), 9.0, &[(0.5, false)]);
    check(&rod, &rod, at(9.0, 0.0, 4.0), f64::INFINITY, &[(5.0, true)]);
    check(&sphere(1.0), &rod, at(0.0, 0.3, 0.2), 9.0, &[(0.0, true); 2]);
    check(&sphere(1.0), &rod, at(0.0, 0.0, 2.0), 9.0, &[(1.0, true)]);
    check(&sphere(1.0), &sphere(0.5), at(1.0, 2.0, 2.0), 9.0, &[(1.5, true)]);
    check(&sphere(1.0), &sphere(0.5), at(0.0, 0.0, 2.0), 9.0, &[(0.5, true)]);
    check(&sphere(2.0), &sphere(0.5), at(0.0, 0.6, 0.8), 1.0, &[(0.5, true)]);
    check(&sphere(1.0), &sphere(0.5), at(0.0, 0.6, 0.8), 0.1, &[(0.0, false)]);
    check(&torus(3.0, 1.0), &square(5.0), at(0.1, 0.0, 1.5), 1.0, &[(0.5, false)]);
    check(&square(1.0), &square(1.0), at(5.0, 6.0, 0.0), 9.0, &[(5.0, true)]);
}

#[test]
fn poles_and_centres_of_curvature() {
    let rod = NurbsCurve::clamped(1, vec![DVec3::X * -3.0, DVec3::X * 3.0]).unwrap();
    let core = NurbsCurve::arc(DVec3::ZERO, DVec3::X * 3.0, DVec3::Y * 3.0, TAU).unwrap();
    check(&torus(3.0, 1.0), &core, HERE, 1.5, &[(1.0, false)]);
    check(&sphere(1.0), &rod, at(0.0, 0.0, 1.001), 0.5, &[(0.001, true)]);
    check(&sphere(1.0), &rod, HERE, 1.5, &[(0.0, true); 2]);
}

#[test]
fn a_weight_of_a_million_leaves_the_apex_of_a_conic() {
    // At its middle a conic is the weighted mean of its control point and the middle of its chord.
    let (weight, points) = (1e6, [[-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]].map(DVec3::from));
    let knots = vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
    let conic = NurbsCurve::rational(2, knots, points.to_vec(), vec![1.0, weight, 1.0]).unwrap();
    let rod = NurbsCurve::clamped(1, vec![-DVec3::Z, DVec3::Z]).unwrap();
    check(&conic, &rod, at(0.0, 2.0, 0.0), 1.5, &[(2.0 - weight / (weight + 1.0), true)]);
}

/// Descent from random starts finds no minimum that is not listed, and none that is listed falls further.
fn compare<const N: usize>(case: &str, rng: &mut Rng, gap: impl Fn([f64; N]) -> f64, found: &[([f64; N], f64)]) {
    for _ in 0..25 {
        let (at, least) = descend(&gap, std::array::from_fn(|_| rng.range(0.0, 1.0)), 0.01);
        assert!(least > found[0].1 - 1e-10, "{case}: {least} at {at:?} is nearer than {found:?}");
        // Along a crossing or a crease, a pattern search may stall.
        let listed = found.iter().any(|(_, distance)| (distance - least).abs() < 1e-7);
        assert!(listed || !(1e-4..=LIMIT).contains(&least), "{case}: missed {least} at {at:?}; found {found:?}");
    }
    for &(start, distance) in found {
        assert!((gap(start) - distance).abs() < 1e-11, "{case}");
        assert!(descend(&gap, start, 1e-6).1 > distance - 1e-10, "{case}: {distance} at {start:?} is no minimum");
    }
}

const LIMIT: f64 = 2.0;

#[test]
fn random_pairs_have_the_minima_that_descent_finds() {
    let count: u64 = std::env::var("FEELER_PAIRS").map_or(12, |text| text.parse().expect("a number of seeds"));

    // In the last two, a point of each spline is near a centre of curvature of the other.
    for seed in (0..count).chain([125, 140]) {
        let rng = &mut Rng::new(seed);
        let ([c, d], [s, t]) = ([(); 2].map(|()| brute::curve(rng, false)), [(); 2].map(|()| brute::surface(rng, 1.0)));
        let pose = at(0.0, 0.0, 1.0) * rng.pose(0.5);
        let moved = |point: DVec3| pose.transform_point(point);

        let found = SplinePair::new(&c, &d).unwrap().minima(HERE, pose, LIMIT).unwrap();
        let found: Vec<_> = found.iter().map(|m| ([m.parameter_a, m.parameter_b], m.distance)).collect();
        compare(&format!("curves {seed}"), rng, |[a, b]| c.point(a).distance(moved(d.point(b))), &found);

        let found = SplinePair::new(&s, &d).unwrap().minima(HERE, pose, LIMIT).unwrap();
        let found: Vec<_> =
            found.iter().map(|m| ([m.parameter_a.x, m.parameter_a.y, m.parameter_b], m.distance)).collect();
        let gap = |[u, v, b]: [f64; 3]| s.point(DVec2::new(u, v)).distance(moved(d.point(b)));
        compare(&format!("surface and curve {seed}"), rng, gap, &found);

        let pair = SplinePair::new(&s, &t).unwrap();
        let found = pair.minima(HERE, pose, LIMIT).unwrap();
        assert!((pair.closest(HERE, pose).unwrap().distance - found[0].distance).abs() < 1e-11);
        let both = |a: DVec2, b: DVec2| [a.x, a.y, b.x, b.y];
        let found: Vec<_> = found.iter().map(|m| (both(m.parameter_a, m.parameter_b), m.distance)).collect();
        let gap = |[u, v, x, y]: [f64; 4]| s.point(DVec2::new(u, v)).distance(moved(t.point(DVec2::new(x, y))));
        compare(&format!("surfaces {seed}"), rng, gap, &found);
    }
}

#[test]
fn curves_that_stand_still_at_their_ends() {
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        let bend = [0.0, 0.01, 0.3][seed as usize % 3];
        let [c, d] = [1.0, 0.2].map(|size| {
            let [start, middle, end] = [-DVec3::X, rng.in_cube(bend), DVec3::X].map(|point| point * size);
            NurbsCurve::clamped(3, vec![start, start, middle, end, end]).unwrap()
        });
        // One stands upright over the other, just inside its end.
        let (upright, inside) = (DQuat::from_rotation_y(-0.25 * TAU), 10f64.powf(rng.range(-7.0, -2.0)));
        let pose = Pose::new(DVec3::new(inside - 1.0, 0.0, 0.5), upright).unwrap();
        let found = SplinePair::new(&c, &d).unwrap().minima(HERE, pose, LIMIT).unwrap();
        let found: Vec<_> = found.iter().map(|m| ([m.parameter_a, m.parameter_b], m.distance)).collect();
        compare(&format!("seed {seed}"), rng, |[a, b]| c.point(a).distance(pose.transform_point(d.point(b))), &found);
    }
}

#[test]
fn the_extremal_distance_of_balls_passes_through_zero() {
    let mut rng = Rng::new(2);
    let mut extremal = ExtremalDistance::new(&sphere(1.0), &sphere(0.6)).unwrap();
    for step in 0..=60i32 {
        // Over a pole and across the seam, in and out again.
        let turn = DQuat::from_rotation_y(0.05 * f64::from(step - 30));
        let (way, gap) = (turn * DVec3::Z, 0.02 * f64::from((step - 30).abs()) - 0.3);
        let pose = Pose::new(way * (1.6 + gap), DQuat::from_rotation_x(0.04 * f64::from(step))).unwrap();
        let found = extremal.update(HERE, pose).unwrap();
        assert!((found.gap - gap).abs() < 1e-10 && found.normal.distance(way) < 1e-7, "step {step}: {found:?}");
        assert!(found.point_a.distance(way) < 1e-7);
    }
    // From the start in penetration, and by jumps.
    let mut extremal = ExtremalDistance::new(&sphere(1.0), &sphere(0.6)).unwrap();
    for _ in 0..10 {
        let pose = Pose::new(rng.direction() * 1.5, rng.rotation()).unwrap();
        assert!((extremal.update(HERE, pose).unwrap().gap + 0.1).abs() < 1e-10);
    }
}

#[test]
fn the_extremal_distance_of_a_tilted_torus_from_either_side_of_a_plate() {
    for side in [1.0, -1.0] {
        let mut extremal = ExtremalDistance::new(&square(6.0), &torus(3.0, 1.0)).unwrap();
        for step in 0..20 {
            let (tilt, gap) = (0.3 + 0.01 * f64::from(step), 0.25 - 0.04 * f64::from(step));
            let turn = DQuat::from_rotation_z(0.1 * f64::from(step)) * DQuat::from_rotation_x(tilt);
            let pose = Pose::new(DVec3::Z * side * (3.0 * tilt.sin() + 1.0 + gap), turn).unwrap();
            let found = extremal.update(HERE, pose).unwrap();
            assert!((found.gap - gap).abs() < 1e-10 && found.normal.distance(DVec3::Z * side) < 1e-9, "{found:?}");
        }
    }
}

#[test]
fn plates_that_cut_through_each_other_have_no_extremal_distance() {
    let upright = Pose::new(DVec3::ZERO, DQuat::from_rotation_x(1.0)).unwrap();
    let mut extremal = ExtremalDistance::new(&square(1.0), &square(0.5)).unwrap();
    assert_eq!(extremal.update(HERE, upright), Err(SplineError::NoExtremum));
}
