//! Distances, states and point queries.

use crate::brute;
use crate::shapes::*;
use feeler_contact::{DVec3, Pose, Query, Shape, State, Tracker, distance};
use feeler_geom::Rng;
use feeler_mesh::Mesh;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

/// Compares a tracker's distance, state and witnesses with brute force.
#[track_caller]
pub fn check(tracker: &mut Tracker, poses: [Pose; 2]) -> State {
    let gap = tracker.update(poses[0], poses[1]).unwrap().gap.clone();
    let meshes = tracker.shapes().each_ref().map(|shape| Mesh::of(shape).unwrap());
    let surfaces = [0, 1].map(|k| brute::triangles(meshes[k], poses[k]));
    let holds = |k: usize, point: DVec3| meshes[k].is_closed() && brute::encloses(&surfaces[k], point);
    let apart = brute::distance(&surfaces[0], &surfaces[1]);
    let overlap = apart < 1e-12 || (0..2).any(|k| surfaces[k].iter().any(|triangle| holds(1 - k, triangle[0])));
    assert_eq!(gap.state, if overlap { State::Overlapping } else { State::Separated });
    assert!((gap.distance - if overlap { 0.0 } else { apart }).abs() < 1e-12, "{} for {apart}", gap.distance);
    assert!((gap.point_a.distance(gap.point_b) - gap.distance).abs() < 1e-12);
    for (k, point) in [gap.point_a, gap.point_b].into_iter().enumerate() {
        assert!(brute::from_point(&surfaces[k], point) < 1e-11 || (overlap && holds(k, point)));
    }
    gap.state
}

#[test]
fn random_pairs_agree_with_brute_force() {
    let (mut rng, mut overlaps) = (Rng::new(10), 0);
    for round in 0..32 {
        let scale = [1.0, 0.1][round / 16];
        let (a, b) = (any(round, &mut rng), any(round / 4, &mut rng).map(|point| point * scale));
        let mut tracker = Tracker::new(&a.shape(), &b.shape(), Query::new());
        for _ in 0..8 {
            overlaps +=
                usize::from(check(&mut tracker, [rng.pose(0.2), rng.pose(0.7 + 1.3 * scale)]) == State::Overlapping);
        }
    }
    assert!((40..200).contains(&overlaps), "{overlaps}");
}

#[test]
fn the_answer_is_the_same_at_any_scale_and_place() {
    let mut rng = Rng::new(11);
    let (a, b) = (blob(8, &mut rng), hills(16, &mut rng));
    for _ in 0..10 {
        let pose = Pose::new(rng.direction() * 2.8, rng.rotation()).unwrap();
        let plain = distance(&a.shape(), HOME, &b.shape(), pose).unwrap().distance;
        for (scale, shift) in [(1e-25, 0.0), (1e-6, 0.0), (1e6, 0.0), (1e25, 0.0), (1.0, 1e6)] {
            let moved = |soup: Soup| soup.map(|point| point * scale + shift).shape();
            let found = distance(&moved(b.clone().placed(pose)), HOME, &moved(a.clone()), HOME).unwrap().distance;
            assert!((found / scale - plain).abs() < 1e-14 * (1.0 + shift), "{found} at {scale}");
        }
    }
}

#[test]
fn far_meshes_and_points_cost_no_more_than_near_ones() {
    let mut rng = Rng::new(12);
    let ball = blob(16, &mut rng);
    let (shape, mesh) = (ball.shape(), ball.mesh());
    for far in [3.0, 1e3, 1e9] {
        let way = rng.direction();
        let report = Query::new().run(&shape, HOME, &shape, Pose::from_translation(way * far).unwrap()).unwrap();
        assert!(report.work.steps() < 2000, "{:?} at {far}", report.work);
        let expected = brute::from_point(&brute::triangles(&mesh, HOME), way * far);
        assert!((mesh.project(way * far).unwrap().distance - expected).abs() < 1e-14 * far);
    }
}

#[test]
fn points_project_and_are_inside_as_brute_force_says() {
    let mut rng = Rng::new(13);
    for round in 0..8 {
        let mesh = any(round, &mut rng).mesh();
        let surface = brute::triangles(&mesh, HOME);
        for _ in 0..150 {
            let point = rng.in_cube(1.4);
            let found = mesh.project(point).unwrap();
            assert!((found.distance - brute::from_point(&surface, point)).abs() < 1e-13);
            assert!(brute::between(&surface[found.triangle], &[found.point]).0 < 1e-13);
            assert_eq!(mesh.contains(point), mesh.is_closed() && brute::encloses(&surface, point));
        }
    }
    // Every ray from these points runs through vertices and along edges.
    let lattice = cube(4).mesh();
    for _ in 0..300 {
        let point = (rng.in_cube(3.0)).round() * 0.5;
        let reach = point.abs().max_element();
        assert!(reach == 1.0 || lattice.contains(point) == (reach < 1.0));
    }
}

#[test]
fn near_pairs_are_all_found() {
    let mut rng = Rng::new(14);
    for round in 0..8 {
        let (a, b, poses) =
            (any(round, &mut rng).mesh(), any(round / 2, &mut rng).mesh(), [rng.pose(0.5), rng.pose(0.5)]);
        let expected = brute::near(&brute::triangles(&a, poses[0]), &brute::triangles(&b, poses[1]), 0.2);
        let found = a.near_pairs(poses[0], &b, poses[1], 0.2).unwrap();
        assert!(found.len() == expected.len() && !found.is_empty());
        for (pair, (indices, distance, _)) in found.iter().zip(expected) {
            assert!([pair.a, pair.b] == indices && (pair.distance - distance).abs() < 1e-12);
        }
    }
}

#[test]
fn touching_is_told_from_overlapping() {
    use State::{Overlapping, Separated, Touching};
    let hollow = cuboid(3.0, 3.0, 3.0).and(cuboid(2.0, 2.0, 2.0));
    let upright = || sheet(2).placed(turned(DVec3::X, FRAC_PI_2));
    let roof = || sheet(2).map(|point| point.with_z(-point.x.abs()));
    let cases = [
        ("stacked", cube(2), cube(4).placed(at(0.0, 0.0, 2.0)), Touching),
        ("stacked askew", cube(1), cube(2).placed(at(0.3, 0.4, 2.0) * turned(DVec3::Z, 0.5)), Touching),
        ("barely apart", cube(1), cube(1).placed(at(0.0, 0.0, 2.0 + 1e-9)), Separated),
        ("barely sunk", cube(1), cube(1).placed(at(0.0, 0.0, 2.0 - 1e-9)), Overlapping),
        ("edge to edge", cube(1), cube(1).placed(at(2.0, 2.0, 0.5)), Touching),
        ("corner to corner", cube(1), cube(1).placed(at(2.0, 2.0, 2.0)), Touching),
        ("identical", cube(2), cube(1), Overlapping),
        ("slid along", cube(1), cube(1).placed(at(1.0, 0.0, 0.0)), Overlapping),
        ("against the wall from within", cube(1), cuboid(0.5, 0.5, 0.5).placed(at(0.5, 0.5, 0.5)), Overlapping),
        ("inscribed", cube(1), cuboid(0.5, 0.5, 1.0), Overlapping),
        ("loose in a cavity", hollow.clone(), cube(1), Separated),
        ("in the corner of a cavity", hollow.clone(), cube(2).placed(at(1.0, 1.0, 1.0)), Touching),
        ("filling a cavity", hollow.clone(), cuboid(2.0, 2.0, 2.0), Touching),
        ("in the wall", hollow, cuboid(0.2, 0.2, 0.2).placed(at(2.5, 0.0, 0.0)), Overlapping),
        ("through a thin plate", cuboid(5.0, 5.0, 1e-6), cuboid(0.1, 0.1, 9.0), Overlapping),
        ("a sheet on a box", cube(1), sheet(3).placed(at(0.2, 0.0, 1.0)), Touching),
        ("a sheet across a box", cube(2), sheet(2), Overlapping),
        (
            "a sheet through the edges of a box",
            cube(1),
            sheet(1).map(|p| DVec3::new(2.0 * p.x, 2.0 * p.y, 2.0 * p.x)),
            Overlapping,
        ),
        ("sheets in one plane", sheet(2), sheet(3).placed(at(0.5, 0.0, 0.0)), Touching),
        ("a sheet standing on a sheet", sheet(3), upright().placed(at(0.0, 0.1, 1.0)), Touching),
        ("sheets that cross along an edge of one", sheet(3), upright(), Overlapping),
        ("sheets that cross along edges of both", sheet(2), upright(), Overlapping),
        ("a ridge under a sheet", sheet(2), roof(), Touching),
        ("ridge to ridge", roof(), roof().placed(turned(DVec3::Y, 3.0)), Touching),
        ("ridges that interlock", roof(), roof().placed(turned(DVec3::Y, FRAC_PI_4)), Overlapping),
    ];
    let mut rng = Rng::new(15);
    for (name, a, b, state) in cases {
        for round in 0..6 {
            // Each mesh is stored in a frame of its own, so that what coincides does so only to rounding.
            let [from_a, from_b] = [(); 2].map(|()| if round == 0 { HOME } else { rng.pose(3.0) });
            let (a, b) = (a.clone().placed(from_a.inverse()).shape(), b.clone().placed(from_b.inverse()).shape());
            for gap in [distance(&a, from_a, &b, from_b), distance(&b, from_b, &a, from_a)] {
                assert_eq!(gap.unwrap().state, state, "{name}, round {round}");
            }
        }
    }
}

#[test]
fn range_accuracy_and_budget_are_honoured() {
    let mut rng = Rng::new(16);
    let (a, b): (Shape, Shape) = (blob(16, &mut rng).shape(), blob(16, &mut rng).shape());
    let pose = at(3.0, 0.2, 0.1);
    let exact = Query::new().run(&a, HOME, &b, pose).unwrap();
    let mut tracker = Tracker::new(&a, &b, Query::new());
    assert_eq!(tracker.gap_within(HOME, pose, 0.99 * exact.gap.distance).unwrap(), None);
    assert_eq!(
        tracker.gap_within(HOME, pose, 1.01 * exact.gap.distance).unwrap().unwrap().distance,
        exact.gap.distance
    );
    let rough = Query::new().accuracy(0.2).run(&a, HOME, &b, pose).unwrap();
    assert!(
        (0.0..=0.2).contains(&(rough.gap.distance - exact.gap.distance)) && rough.work.steps() < exact.work.steps()
    );
    let cut = Query::new().budget(5).run(&a, HOME, &b, pose).unwrap();
    assert!(!cut.complete && cut.lower_bound <= exact.gap.distance && exact.gap.distance <= cut.gap.distance);
}
