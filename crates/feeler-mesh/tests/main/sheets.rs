//! Sheets that touch, and sheets that pass through each other.

use crate::shapes::*;
use feeler_contact::{DVec3, Pose, Query, State};
use feeler_geom::Rng;
use feeler_mesh::MeshBuilder;
use std::f64::consts::FRAC_PI_2;

/// Checks the state in either order and in any frames, with exact coordinates and with those of an `f32` file.
#[track_caller]
fn check(a: &Soup, b: &Soup, expected: State) {
    let mut rng = Rng::new(50);
    for round in 0..24 {
        let poses = [(); 2].map(|()| if round < 2 { HOME } else { rng.pose(2.0) });
        let [a, b] = [(a, poses[0]), (b, poses[1])].map(|(soup, pose)| {
            let stored = soup.clone().placed(pose.inverse());
            if round % 2 == 0 {
                return stored.shape();
            }
            let rounded = stored.map(|point| point.as_vec3().as_dvec3());
            let largest = rounded.vertices.iter().fold(0.0, |most, point| point.abs().max_element().max(most));
            let mut builder = MeshBuilder::new(rounded.vertices).tolerance(largest * f64::from(f32::EPSILON));
            rounded.triangles.iter().for_each(|triangle| builder.facet(triangle).unwrap());
            builder.build().unwrap().into()
        });
        for report in [Query::new().run(&a, poses[0], &b, poses[1]), Query::new().run(&b, poses[1], &a, poses[0])] {
            assert_eq!(report.unwrap().gap.state, expected, "round {round}");
        }
    }
}

/// The square from -1 to 1 in the plane y = 0.
fn upright(cells: u32) -> Soup {
    sheet(cells).placed(turned(DVec3::X, FRAC_PI_2))
}

#[test]
fn rims_that_cross_touch_until_they_are_pushed_in() {
    for (cells, y) in [(1, 0.3), (2, 0.3), (2, 0.0), (3, 0.0)] {
        check(&sheet(cells), &upright(cells).placed(at(2.0, y, 0.0)), State::Touching);
        check(&sheet(cells), &upright(cells).placed(at(2.0, y, 0.4)), State::Touching);
        check(&sheet(cells), &upright(cells).placed(at(1.999, y, 0.0)), State::Overlapping);
        check(&sheet(cells), &upright(cells).placed(at(1.999, y, 0.4)), State::Overlapping);
    }
}

#[test]
fn ridges_that_cross_touch_until_they_are_pushed_in() {
    for (slope, angle) in [(1.0, FRAC_PI_2), (0.01, FRAC_PI_2), (1.0, 0.1), (0.01, 0.1), (1.0, 0.0)] {
        let roof = sheet(2).map(|point| point.with_z(-slope * point.y.abs()));
        let keel =
            |z: f64| roof.clone().placed(at(0.3, 0.0, z) * turned(DVec3::Z, angle) * turned(DVec3::X, 2.0 * FRAC_PI_2));
        check(&roof, &keel(0.0), State::Touching);
        check(&roof, &keel(-1e-3), State::Overlapping);
    }
}

#[test]
fn sheets_cross_along_their_edges_however_long_those_are() {
    check(&sheet(2), &upright(2), State::Overlapping);
    check(&sheet(2), &upright(2).placed(at(0.1, 0.0, 1.0)), State::Touching);
    for cells in [1, 2] {
        let small = upright(cells).map(|point| 0.01 * point).placed(at(0.37, 0.0, 0.0));
        check(&sheet(2), &small, State::Overlapping);
    }
}

#[test]
fn a_needle_that_pierces_a_sheet_overlaps_it() {
    let needle = Soup { vertices: vec![DVec3::NEG_Z, DVec3::Z], triangles: vec![[0, 1, 1]] };
    check(&sheet(1), &needle.clone().placed(at(0.5, 0.2, 0.0)), State::Overlapping);
    check(&sheet(1), &needle.clone().placed(at(0.5, 0.2, 1.0)), State::Touching);
    check(&sheet(1), &needle.placed(at(1.0, 0.2, 0.0)), State::Touching);
}

/// A shift by the distance cannot make bodies overlap.
#[test]
fn random_sheets_that_are_moved_by_their_distance_touch() {
    let (mut rng, mut touches) = (Rng::new(51), 0);
    for round in 0..12 {
        let [a, b] = [round, round / 2].map(|kind| any(2 + kind % 2, &mut rng).shape());
        for _ in 0..50 {
            let pose = Pose::new(rng.direction() * 2.5, rng.rotation()).unwrap();
            let gap = Query::new().run(&a, HOME, &b, pose).unwrap().gap;
            if gap.state == State::Separated {
                let closed = Pose::from_translation(gap.point_a - gap.point_b).unwrap() * pose;
                let met = Query::new().run(&a, HOME, &b, closed).unwrap().gap;
                assert_eq!(met.state, State::Touching, "{met:?}");
                touches += 1;
            }
        }
    }
    assert!(touches > 400, "{touches}");
}
