//! The volume, the thickness and the depth of overlaps, against closed forms and the exact volumes of meshes.

use crate::parts::*;
use feeler::{Convex, DVec3, Mesh, Pose, Query, QueryError, Shape, Solid, State, Tracker, convex_shape};
use feeler_geom::Rng;
use std::f64::consts::PI;

/// Checks `[volume, thickness, depth]` in both orders and a random frame. A depth that is NaN may be any that frees B.
#[track_caller]
fn check(a: &Shape, b: &Shape, pose: Pose, expected: [f64; 3]) {
    let frame = Rng::new(5).pose(9.0);
    for (a, pose_a, b, pose_b) in [(a, Pose::IDENTITY, b, pose), (b, frame * pose, a, frame)] {
        let size = feeler::overlap(a, pose_a, b, pose_b).unwrap().unwrap();
        let way = feeler::penetration(a, pose_a, b, pose_b).unwrap().unwrap();
        let found = [size.volume, size.thickness, way.depth];
        let is_off = |k: usize| (found[k] / expected[k] - 1.0).abs() > [0.015, 0.005, 0.001][k];
        assert!(size.complete && !(0..3).any(is_off), "{found:?}, expected {expected:?}");

        let freed = shifted(pose_b, way.direction * way.depth * (1.0 + 1e-9));
        assert_ne!(feeler::distance(a, pose_a, b, freed).unwrap().state, State::Overlapping);
        for (shape, pose) in [(a, pose_a), (b, pose_b)] {
            assert!(shape.project(pose, size.center).unwrap().distance <= -0.499 * size.thickness);
        }
    }
}

fn cap(radius: f64, height: f64) -> f64 {
    PI * height * height * (radius - height / 3.0)
}

#[test]
fn a_ball_in_a_table_of_every_kind() {
    let half = DVec3::new(9.0, 8.0, 5.0);
    let [solid, mesh] = both(&Solid::cuboid(half).unwrap());
    for table in [solid, mesh, convex_shape(Convex::cuboid(half).unwrap())] {
        for ball in [Solid::sphere(3.0).unwrap().shape(), convex_shape(Convex::sphere(3.0).unwrap())] {
            for depth in [1e-3, 0.9] {
                check(&table, &ball, at(1.0, 2.0, 8.0 - depth), [cap(3.0, depth), depth, depth]);
            }
            check(&table, &ball, at(1.0, 2.0, 1.0), [cap(3.0, 6.0), 6.0, 7.0]);
        }
    }
}

#[test]
fn a_press_fit_has_its_radial_interference() {
    let (hub, pin) = (tube(4.0).shape(), Solid::cylinder(9.0, 4.004).unwrap().shape());
    let volume = 10.0 * PI * (4.004f64.powi(2) - 16.0);
    check(&hub, &pin, Pose::IDENTITY, [volume, 0.004, f64::NAN]);
    check(&hub, &pin, at(0.002, 0.0, 0.0), [volume, 0.006, f64::NAN]);
}

#[test]
fn a_peg_in_the_wall_of_its_hole_goes_back_into_the_hole() {
    let (hub, pin) = (tube(4.0).shape(), Solid::cylinder(9.0, 3.99).unwrap().shape());
    // The pin's section, less the lens that it shares with the bore.
    let (r, s, d) = (3.99f64, 4.0f64, 0.3f64);
    let sector = |own: f64, other: f64| own * own * ((d * d + own * own - other * other) / (2.0 * d * own)).acos();
    let lens = sector(r, s) + sector(s, r) - 0.5 * ((r + s - d) * (d + r - s) * (d - r + s) * (d + r + s)).sqrt();
    check(&hub, &pin, at(0.18, 0.24, 0.0), [10.0 * (PI * r * r - lens), 0.29, 0.29]);
}

#[test]
fn slivers_along_edges_and_flush_faces() {
    for block in both(&cuboid(5.0, 5.0, 5.0)) {
        check(&block, &block, at(9.98, 9.98, 0.0), [0.004, 0.02, 0.02]);
        check(&block, &block, at(9.99, 0.0, 0.0), [1.0, 0.01, 0.01]);
        check(&block, &block, Pose::IDENTITY, [1000.0, 10.0, 10.0]);
    }
}

#[test]
fn every_piece_of_an_overlap_counts_once() {
    let (table, ball) = (cuboid(90.0, 90.0, 5.0).shape(), Solid::sphere(1.0).unwrap().shape());
    // The last two balls are in one place.
    let places = [(-80.0, -70.0, 0.01), (80.0, 3.0, 0.02), (0.0, 85.0, 0.015), (0.0, 85.0, 0.015)];
    let feet = Shape::compound(places.map(|(x, y, depth)| (ball.clone(), at(x, y, 6.0 - depth), "foot"))).unwrap();
    check(&table, &feet, Pose::IDENTITY, [cap(1.0, 0.01) + cap(1.0, 0.02) + cap(1.0, 0.015), 0.02, 0.02]);
}

#[test]
fn a_wedged_ball_touches_four_faces() {
    // The corner of a cube that dips into a table is a tetrahedron with three right angles.
    let down = feeler::DQuat::from_rotation_arc(DVec3::ONE.normalize(), DVec3::NEG_Z);
    let (height, leg) = (0.5, 0.5 * 3f64.sqrt());
    let pose = Pose::new(DVec3::Z * (5.0 + 3f64.sqrt() - height), down).unwrap();
    let expected = [leg.powi(3) / 6.0, 2.0 * leg / (3.0 + 3f64.sqrt()), height];
    check(&cuboid(9.0, 9.0, 5.0).shape(), &cuboid(1.0, 1.0, 1.0).shape(), pose, expected);
}

#[test]
fn volumes_are_within_their_standard_error() {
    let solids = [Solid::torus(1.2, 0.4).unwrap(), cuboid(0.9, 0.8, 0.6), Solid::cone(0.9, 0.8).unwrap()];
    let (shapes, mut rng, mut errors) = (solids.map(|solid| meshed(&solid, 0.05)), Rng::new(2), Vec::new());
    while errors.len() < 12 {
        let (a, b, pose) = (&shapes[rng.below(3)], &shapes[rng.below(3)], rng.pose(1.5));
        if let Some(size) = feeler::overlap(a, Pose::IDENTITY, b, pose).unwrap() {
            let exact = Mesh::of(a).unwrap().interpenetration(Pose::IDENTITY, Mesh::of(b).unwrap(), pose).volume();
            errors.push(size.volume / exact - 1.0);
        }
    }
    assert!(errors.iter().map(|error| error * error).sum::<f64>() / 12.0 < 0.003f64.powi(2), "{errors:?}");
}

#[test]
fn the_depth_of_convex_solids_is_that_of_the_convex_kernel() {
    let half = DVec3::new(1.0, 0.7, 0.5);
    let twins = [
        (Solid::cuboid(half).unwrap().shape(), Convex::cuboid(half).unwrap()),
        (Solid::cylinder(0.9, 0.6).unwrap().shape(), Convex::cylinder(0.9, 0.6).unwrap()),
        (Solid::cone(0.9, 0.8).unwrap().shape(), Convex::cone(0.9, 0.8).unwrap()),
        (rod(0.8, 0.4), Convex::capsule(0.8, 0.4).unwrap()),
    ];
    let (mut rng, mut faults, mut count) = (Rng::new(3), Faults::default(), 0);
    for round in 0..200 {
        let ((a, first), (b, second), pose) = (&twins[round % 4], &twins[round / 4 % 4], rng.pose(1.2));
        let Some(exact) = feeler_convex::penetration(first, Pose::IDENTITY, second, pose) else { continue };
        let found = feeler::penetration(a, Pose::IDENTITY, b, pose).unwrap().unwrap().depth;
        faults
            .check((0.9999..1.02).contains(&(found / exact.depth)), || format!("{round}: {found} for {}", exact.depth));
        count += 1;
    }
    assert!(count > 80);
}

#[test]
fn sheets_have_a_depth_and_no_size_and_touching_has_neither() {
    let corners = vec![DVec3::new(-1.0, 0.0, 1.0), DVec3::new(1.0, 0.0, 1.0), DVec3::ZERO];
    let (blade, table) = (Shape::from(Mesh::new(corners, vec![[0, 1, 2]]).unwrap()), cuboid(9.0, 9.0, 5.0).shape());
    let mut tracker = Tracker::new(&table, &blade, Query::new());
    let size = tracker.overlap(Pose::IDENTITY, at(0.0, 0.0, 4.75)).unwrap().unwrap();
    assert_eq!((size.volume, size.thickness, size.complete), (0.0, 0.0, true));
    let way = tracker.penetration(Pose::IDENTITY, at(0.0, 0.0, 4.75)).unwrap().unwrap();
    assert!((way.direction * way.depth).distance(DVec3::Z * 0.25) < 1e-4, "{way:?}");
    assert_eq!(tracker.overlap(Pose::IDENTITY, at(0.0, 0.0, 5.0)), Ok(None));
    assert_eq!(tracker.penetration(Pose::IDENTITY, at(0.0, 0.0, 5.0)), Ok(None));
}

#[test]
fn a_measure_that_runs_out_of_its_budget_says_so() {
    let (hub, pin) = (tube(4.0).shape(), Solid::cylinder(9.0, 4.004).unwrap().shape());
    let mut tracker = Tracker::new(&hub, &pin, Query::new().budget(600));
    assert!(!tracker.overlap(Pose::IDENTITY, Pose::IDENTITY).unwrap().unwrap().complete);
    assert!(matches!(tracker.penetration(Pose::IDENTITY, Pose::IDENTITY), Err(QueryError::Incomplete { .. })));
}
