//! Contacts for a simulator: conformal regions, quasi-minima, negative gaps and lasting ids.

use crate::shapes::*;
use feeler_contact::{Contact, ContactKind, DVec3, Pose, Query, Tracker};
use feeler_geom::Rng;
use feeler_mesh::MeshBuilder;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

/// Checks that the contacts are at these points of B, in any frames, and all of this gap and kind.
#[track_caller]
fn check(a: &Soup, b: &Soup, query: Query, (gap, kind): (f64, ContactKind), points: &[[f64; 3]]) {
    let mut rng = Rng::new(30);
    for round in 0..6 {
        let [from_a, from_b] = [(); 2].map(|()| if round == 0 { HOME } else { rng.pose(3.0) });
        let (a, b) = (a.clone().placed(from_a.inverse()).shape(), b.clone().placed(from_b.inverse()).shape());
        let forth = query.run(&a, from_a, &b, from_b).unwrap().contacts;
        let back = query.run(&b, from_b, &a, from_a).unwrap().contacts;
        let places = [forth.iter().map(|c| c.point_b).collect::<Vec<_>>(), back.iter().map(|c| c.point_a).collect()];
        for found in places {
            let is_there = |&point: &[f64; 3]| found.iter().any(|found| found.distance(point.into()) < 1e-9);
            assert!(found.len() == points.len() && points.iter().all(is_there), "round {round}: {found:?}");
        }
        for contact in forth.iter().chain(&back) {
            assert!((contact.gap - gap).abs() < 1e-12 && contact.kind == kind, "round {round}: {contact:?}");
        }
    }
}

fn floor() -> Soup {
    cube(8).map(|point| point * DVec3::new(5.0, 5.0, 1.0)).placed(at(0.0, 0.0, -1.0))
}

#[test]
fn a_box_rests_on_its_corners_at_any_gap() {
    for gap in [0.1, 1e-9, 0.0, -1e-9, -0.01] {
        let corners = [[-0.9, -0.8, gap], [1.1, -0.8, gap], [-0.9, 1.2, gap], [1.1, 1.2, gap]];
        let (query, block) = (Query::within(0.2).max_depth(0.05), cube(4).placed(at(0.1, 0.2, 1.0 + gap)));
        check(&floor(), &block, query, (gap, ContactKind::Conformal), &corners);
        check(&sheet(5).map(|point| point * 4.0), &block, query, (gap, ContactKind::Conformal), &corners);
    }
}

#[test]
fn an_overhanging_box_rests_on_the_border_of_what_is_under_it() {
    for gap in [0.1, 0.0, -0.01] {
        let corners = [[0.5, 0.25, 1.0 + gap], [1.0, 0.25, 1.0 + gap], [0.5, 1.0, 1.0 + gap], [1.0, 1.0, 1.0 + gap]];
        let block = cube(1).placed(at(1.5, 1.25, 2.0 + gap));
        check(&cube(1), &block, Query::within(0.2).max_depth(0.05), (gap, ContactKind::Conformal), &corners);
    }
}

#[test]
fn edges_rest_on_their_ends_and_cross_in_a_point() {
    let ridge = || cube(2).placed(turned(DVec3::X, FRAC_PI_4));
    let query = Query::within(0.2).max_depth(0.05);
    for gap in [0.1, 0.0, -0.01] {
        let on_floor = ridge().placed(at(0.1, 0.2, SQRT_2 + gap));
        check(&floor(), &on_floor, query, (gap, ContactKind::Conformal), &[[-0.9, 0.2, gap], [1.1, 0.2, gap]]);
        let across = ridge().placed(at(0.3, 0.2, 2.0 * SQRT_2 + gap) * turned(DVec3::Z, FRAC_PI_2));
        check(&ridge(), &across, query, (gap, ContactKind::Isolated), &[[0.3, 0.0, SQRT_2 + gap]]);
    }
    let (along, height) = (ridge().placed(at(0.3, 0.0, 2.0 * SQRT_2 + 0.1)), SQRT_2 + 0.1);
    check(&ridge(), &along, query, (0.1, ContactKind::Conformal), &[[-0.7, 0.0, height], [1.0, 0.0, height]]);
}

#[test]
fn separate_feet_are_separate_regions() {
    let feet = [-3.0, 0.0, 3.0].map(|x| cube(2).placed(at(x, 0.0, 1.1))).into_iter().fold(Soup::default(), Soup::and);
    let corners: Vec<_> =
        [-4.0, -2.0, -1.0, 1.0, 2.0, 4.0].into_iter().flat_map(|x| [[x, -1.0, 0.1], [x, 1.0, 0.1]]).collect();
    check(&floor(), &feet, Query::within(0.2), (0.1, ContactKind::Conformal), &corners);
}

#[test]
fn a_spike_keeps_a_contact_as_it_sinks_into_a_groove() {
    // The groove runs along y, with walls at 45 degrees.
    let groove = cube(2).map(|point| if point.z == 1.0 { point.with_z(point.x.abs()) } else { point });
    let spike = cube(1).map(|point| if point.z < 0.0 { DVec3::ZERO } else { point * DVec3::new(0.1, 0.1, 2.0) });
    let query = Query::within(0.2).max_depth(0.05);
    let above = query.run(&groove.shape(), HOME, &spike.shape(), at(0.0, 0.3, 0.01)).unwrap().contacts;
    assert!(above.len() == 2 && above.iter().all(|contact| (contact.gap - 0.01 / SQRT_2).abs() < 1e-14), "{above:?}");
    let sunk = query.run(&groove.shape(), HOME, &spike.shape(), at(0.0, 0.3, -0.01)).unwrap().contacts;
    assert!(
        sunk.len() == 1 && (sunk[0].gap + 0.01).abs() < 1e-14 && sunk[0].normal.distance(DVec3::Z) < 1e-12,
        "{sunk:?}"
    );
}

#[test]
fn a_triangle_without_area_makes_no_false_minimum() {
    // A slope whose left half has a vertex in the middle of the edge that it shares with the right half.
    let vertices =
        [[0.0, -1.0], [0.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]].map(|[x, y]| DVec3::new(x, y, 0.5 * x));
    let slope = Soup { vertices: vertices.into(), triangles: vec![[0, 1, 3], [1, 2, 3], [0, 2, 1], [0, 4, 2]] };
    let lid = sheet(1).map(|point| 3.0 * point).placed(at(0.1, 0.3, 1.0));
    check(&slope, &lid, Query::within(5.0), (0.5, ContactKind::Isolated), &[[1.0, 0.0, 1.0]]);
}

#[test]
fn faces_that_are_flat_to_their_files_precision_are_conformal() {
    let from = Rng::new(31).pose(1.0);
    let rounded = cube(8).placed(from.inverse()).map(|point| point.as_vec3().as_dvec3());
    let mut builder = MeshBuilder::new(rounded.vertices).tolerance(4e-7);
    rounded.triangles.iter().for_each(|triangle| builder.facet(triangle).unwrap());
    let block = builder.build().unwrap().into();
    let contacts = Query::within(0.2).run(&floor().shape(), HOME, &block, at(0.1, 0.2, 1.1) * from).unwrap().contacts;
    assert!((4..=9).contains(&contacts.len()), "{}", contacts.len());
    assert!(contacts.iter().all(|contact| contact.kind == ContactKind::Conformal));
}

#[test]
fn a_rocking_sliding_box_keeps_its_corners_and_their_ids() {
    let (floor, block) = (floor().shape(), cube(2).shape());
    let query = Query::within(0.2).max_depth(0.05).angle(0.05);
    let pose = |frame: u32| -> Pose {
        let time = 0.05 * f64::from(frame);
        at(0.2 * time, 0.1 * time, 1.0 + 0.01 * time.sin())
            * turned(DVec3::X.rotate_z(time), 0.015 * (3.0 * time).sin())
    };
    let corners = |contacts: &[Contact]| {
        let mut corners: Vec<_> =
            contacts.iter().map(|c| (c.id, c.local_b.round().to_array().map(|x| x as i32))).collect();
        corners.sort_unstable();
        corners
    };
    let [mut tracker, mut servo, mut unready] = [(); 3].map(|()| Tracker::new(&floor, &block, query));
    servo.reserve(16);
    let first = tracker.contacts(HOME, pose(0)).unwrap().to_vec();
    assert_eq!(first.len(), 4);
    servo.adopt(&first);
    unready.adopt(&first);
    // Each tracker gives its own ids to what it adopts.
    let own = [&first[..], servo.follow(HOME, pose(0)).unwrap(), unready.follow(HOME, pose(0)).unwrap()].map(corners);
    assert!(own.iter().all(|own| own.len() == 4 && corners(&first).iter().all(|a| own.iter().any(|b| a.1 == b.1))));
    for frame in 1..300 {
        let pose = pose(frame);
        let found = [tracker.contacts(HOME, pose), servo.follow(HOME, pose), unready.follow(HOME, pose)];
        for (contacts, own) in found.map(Result::unwrap).into_iter().zip(&own) {
            assert_eq!(&corners(contacts), own, "frame {frame}");
            assert!(
                contacts.iter().all(|c| (c.gap - c.point_b.z).abs() < 1e-12 && c.normal.distance(DVec3::Z) < 1e-12)
            );
        }
    }
    let strict = Query::within(0.2).max_depth(0.05).run(&floor, HOME, &block, pose(7)).unwrap().contacts;
    assert!(strict.len() == 1 && strict[0].kind == ContactKind::Isolated);
}
