//! Gradients and foot velocities against central differences.

use crate::parts::*;
use feeler_brep::Solid;
use feeler_contact::{Contact, ContactKind, DVec3, Pose, Query, Shape, Tracker, Twist};
use feeler_geom::Rng;

const STEP: f64 = 1e-6;

/// Says how many contacts it compared.
fn check(faults: &mut Faults, name: &str, rng: &mut Rng, shapes: [&Shape; 2], poses: [Pose; 2], query: Query) -> usize {
    let twists = [0; 2].map(|_| Twist { linear: rng.in_cube(1.0), angular: rng.in_cube(1.0) });
    let mut tracker = Tracker::new(shapes[0], shapes[1], query);
    let [before, now, after] = [-STEP, 0.0, STEP].map(|time| {
        tracker.contacts(moved(poses[0], twists[0], time), moved(poses[1], twists[1], time)).unwrap().to_vec()
    });
    faults.check(!now.is_empty() && ids(&before) == ids(&after), || {
        format!("{name}: ids {:?} to {:?}", ids(&before), ids(&after))
    });
    for contact in &now {
        let same = |other: &&Contact| other.id == contact.id;
        let (Some(before), Some(after)) = (before.iter().find(same), after.iter().find(same)) else { continue };
        let rate = |of: fn(&Contact) -> DVec3| (of(after) - of(before)) / (2.0 * STEP);
        let (gradient, expected) = (contact.gap_gradient(), (after.gap - before.gap) / (2.0 * STEP));
        let by_gradient = gradient.translation_a.dot(twists[0].linear)
            + gradient.rotation_a.dot(twists[0].angular)
            + gradient.translation_b.dot(twists[1].linear)
            + gradient.rotation_b.dot(twists[1].angular);
        for found in [by_gradient, contact.gap_rate(twists[0], twists[1])] {
            faults.check((found - expected).abs() < 1e-7, || format!("{name}: gap rate {found}, not {expected}"));
        }
        let Some(feet) = contact.foot_velocities(twists[0], twists[1]) else {
            faults.check(false, || format!("{name}: no velocities for {contact:?}"));
            continue;
        };
        let pairs = [
            (feet.point_a, rate(|it| it.point_a)),
            (feet.point_b, rate(|it| it.point_b)),
            (feet.normal, rate(|it| it.normal)),
            (feet.slide_a, poses[0].transform_vector(rate(|it| it.local_a))),
            (feet.slide_b, poses[1].transform_vector(rate(|it| it.local_b))),
        ];
        let wrong = pairs.iter().find(|(found, expected)| found.distance(*expected) > 1e-4 * (1.0 + expected.length()));
        faults.check(wrong.is_none(), || {
            format!("{name}: {wrong:?} at {} {}", contact.feature_a.kind, contact.feature_b.kind)
        });
    }
    now.len()
}

#[test]
fn every_pair_of_kinds_apart_and_in_penetration() {
    let (mut rng, mut faults, mut compared, zoo) = (Rng::new(70), Faults::default(), 0, zoo());
    for (first, a) in &zoo {
        for (second, b) in &zoo {
            for gap in [0.2, 0.05, 0.1, -0.002] {
                let (mut poses, normal) = near(&mut rng, a, b);
                poses[1] = moved(poses[1], Twist { linear: normal, angular: DVec3::ZERO }, gap - 0.2);
                let query = Query::within(0.3).max_depth(0.1).margins(0.01, 0.02);
                // Two corners that are pushed into each other slip past, and may not touch at all.
                let found = Tracker::new(a, b, query).contacts(poses[0], poses[1]).unwrap().len();
                if gap > 0.0 || found > 0 {
                    compared +=
                        check(&mut faults, &format!("{first}, {second}, {gap}"), &mut rng, [a, b], poses, query);
                }
            }
        }
    }
    assert!(compared > 400, "{compared}");
}

#[test]
fn concave_faces_and_quasi_minima() {
    let (mut rng, mut faults) = (Rng::new(71), Faults::default());
    let (bore, table) = (tube(1.05).shape(), cuboid(5.0, 5.0, 1.0).shape());
    let (peg, ball) = (Solid::cylinder(2.0, 1.0).unwrap().shape(), Solid::sphere(1.0).unwrap().shape());
    for _ in 0..20 {
        let inside = Pose::from_translation(rng.direction() * 0.03).unwrap()
            * turned(rng.direction().with_z(0.0).normalize() * 0.01);
        for held in [&peg, &ball] {
            check(
                &mut faults,
                "in a bore",
                &mut rng,
                [&bore, held],
                [Pose::IDENTITY, inside],
                Query::within(0.2).max_depth(0.1),
            );
        }
        let (rocked, query) = (at(0.0, 0.0, 3.05) * inside, Query::within(0.3).angle(0.05));
        for held in [&peg, &cuboid(1.0, 1.0, 2.0).shape()] {
            assert!(contacts(&table, held, rocked, query).iter().any(|contact| contact.kind == ContactKind::Quasi));
            check(&mut faults, "rocking", &mut rng, [&table, held], [Pose::IDENTITY, rocked], query);
        }
    }
}

#[test]
fn a_ring_of_minima_has_no_foot_velocities() {
    let found = contacts(&tube(1.05).shape(), &Solid::sphere(1.0).unwrap().shape(), Pose::IDENTITY, Query::within(0.1));
    let twist = Twist { linear: DVec3::X, angular: DVec3::ZERO };
    assert_eq!(found.len(), 8);
    assert!(found.iter().all(|contact| contact.foot_velocities(Twist::ZERO, twist).is_none()));
}
