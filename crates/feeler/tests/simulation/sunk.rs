//! Overlapping bodies never look like free ones: with no option set, they have contacts that push them apart.

use crate::parts::*;
use feeler::{Contact, DVec3, Pose, Query, Scene, Shape, Solid, State, Tracker};
use feeler_geom::Rng;

fn in_scene(a: &Shape, b: &Shape, pose: Pose) -> Vec<Contact> {
    let mut scene = Scene::new(Query::within(0.1)).unwrap();
    let ids = [scene.insert(a, Pose::IDENTITY), scene.insert(b, pose)];
    scene.step().unwrap();
    scene.contacts_between(ids[0], ids[1]).unwrap().to_vec()
}

#[test]
fn a_plate_in_a_table_is_pushed_up_at_any_depth() {
    for (table, plate) in
        both(&cuboid(40.0, 40.0, 10.0)).iter().flat_map(|it| both(&cuboid(9.0, 7.0, 2.0)).map(|plate| (it, plate)))
    {
        for depth in [1e-4, 0.9, 3.0, 4.0, 7.0] {
            let pose = at(1.0, 2.0, 12.0 - depth);
            let report = Query::within(0.1).run(table, Pose::IDENTITY, &plate, pose).unwrap();
            for found in
                [report.contacts, contacts(table, &plate, pose, Query::within(0.1)), in_scene(table, &plate, pose)]
            {
                let is_right = |it: &Contact| {
                    (it.gap + depth).abs() < 1e-9 && (it.point_b - it.point_a).distance(DVec3::NEG_Z * depth) < 1e-9
                };
                assert!(found.len() == 4 && found.iter().all(is_right), "{depth}: {found:#?}");
            }
        }
    }
}

#[test]
fn contacts_keep_their_ids_and_their_side_as_a_body_sinks() {
    for table in both(&cuboid(40.0, 40.0, 1.0)) {
        let mut tracker = Tracker::new(&table, &cuboid(3.0, 2.0, 1.0).shape(), Query::within(0.5));
        let first = ids(tracker.contacts(Pose::IDENTITY, at(0.0, 0.0, 2.35)).unwrap());
        for gap in (0..30).chain((0..30).rev()).map(|step| 0.35 - 0.1 * f64::from(step)) {
            let found = tracker.contacts(Pose::IDENTITY, at(0.01 * gap, 0.0, 2.0 + gap)).unwrap();
            assert!(ids(found) == first && found.iter().all(|it| (it.gap - gap).abs() < 1e-9), "{gap}: {found:#?}");
        }
    }
}

#[test]
fn pushing_by_the_contacts_frees_every_pair() {
    let (zoo, mut rng, mut faults) = (zoo(), Rng::new(4), Faults::default());
    for ((first, a), (second, b)) in zoo.iter().flat_map(|a| zoo.iter().map(move |b| (a, b))) {
        let ([pose_a, apart], normal) = near(&mut rng, a, b);
        let mut tracker = Tracker::new(a, b, Query::within(0.05));
        for depth in [0.003, 0.5] {
            let mut pose = shifted(apart, -normal * (0.2 + depth));
            let mut is_free = || {
                let is_sunk = feeler::distance(a, pose_a, b, pose).unwrap().state == State::Overlapping;
                let deepest = tracker.contacts(pose_a, pose).unwrap().first().filter(|it| it.gap < 0.0);
                faults.check(!is_sunk || deepest.is_some(), || format!("{first} and {second} look free at {depth}"));
                pose = deepest.map_or(pose, |it| shifted(pose, it.normal * (1e-4 - it.gap)));
                !is_sunk
            };
            let freed = (0..40).any(|_| is_free());
            faults.check(freed, || format!("{first} and {second} stay sunk at {depth}"));
        }
    }
}

#[test]
fn deep_contacts_are_added_to_the_exact_ones_within_the_depth() {
    let (table, ball) = (cuboid(40.0, 40.0, 10.0).shape(), Solid::sphere(1.0).unwrap().shape());
    let gaps = [-0.9, -0.05, 0.02];
    let feet =
        Shape::compound(gaps.map(|gap| (ball.clone(), at(30.0 * gap, 90.0 * gap.max(-0.1), 11.0 + gap), "foot")))
            .unwrap();
    let found = contacts(&table, &feet, Pose::IDENTITY, Query::within(0.1).max_depth(0.1));
    assert!(found.len() == 3 && found.iter().zip(gaps).all(|(it, gap)| (it.gap - gap).abs() < 1e-12), "{found:#?}");
}

#[test]
fn a_jam_has_the_depth_of_its_contacts_and_not_that_of_the_way_out() {
    let hub = tube(4.0).shape();
    for (radius, tilt, depth) in [(4.004, 0.0, 0.004), (3.95, 0.012, 0.01)] {
        let pin = Solid::cylinder(9.0, radius).unwrap().shape();
        let mut tracker = Tracker::new(&hub, &pin, Query::within(0.1));
        for z in [0.0, 0.01, 0.02] {
            let found = tracker.contacts(Pose::IDENTITY, at(0.0, 0.0, z) * turned(DVec3::Y * tilt)).unwrap();
            let pushes = |side: f64| found.iter().any(|it| it.normal.x * side > 0.7 && (it.gap + depth).abs() < 1e-3);
            assert!(pushes(1.0) && pushes(-1.0) && found[0].gap > -depth - 1e-3, "{found:#?}");
        }
    }
}

#[test]
fn a_body_that_jumps_into_the_middle_of_another_is_found() {
    let ball = Solid::sphere(0.1).unwrap();
    for (ring, ball) in both(&Solid::torus(20.0, 6.0).unwrap()).iter().zip(both(&ball)) {
        let mut scene = Scene::new(Query::within(0.01)).unwrap();
        let ids = [ring, &ball].map(|shape| scene.insert(shape, Pose::IDENTITY));
        for (x, buried) in [(0.0, false), (21.0, true), (21.0, true), (5.0, false), (-19.0, true)] {
            scene.set_pose(ids[1], at(x, 0.0, 0.0)).unwrap();
            scene.step().unwrap();
            let deepest = scene.contacts().next().map(|(_, contact)| contact.gap);
            assert!(
                deepest.is_some() == buried && deepest.is_none_or(|gap| (gap + 5.1).abs() < 0.1),
                "{x}: {deepest:?}"
            );
        }
    }
}

#[test]
fn following_keeps_a_contact_at_any_depth() {
    let mut tracker =
        Tracker::new(&cuboid(9.0, 9.0, 5.0).shape(), &Solid::sphere(1.0).unwrap().shape(), Query::within(0.5));
    tracker.contacts(Pose::IDENTITY, at(0.0, 0.0, 6.25)).unwrap();
    for gap in (0..40).map(|step| 0.25 - 0.1 * f64::from(step)) {
        let found = tracker.follow(Pose::IDENTITY, at(gap, 0.0, 6.0 + gap)).unwrap();
        assert!(matches!(found, [it] if it.id == 0 && (it.gap - gap).abs() < 1e-9), "{gap}: {found:#?}");
    }
}

#[test]
fn bodies_that_are_apart_have_no_negative_gap() {
    // A square peg beside a wall, with its lower edge nearly parallel to the wall's upper one; and a ball behind a foil.
    let wall = Shape::compound([(cuboid(5.0, 20.0, 5.0).shape(), at(-5.0, 0.0, -5.0), "")]).unwrap();
    let (peg, query) = (cuboid(5.0, 5.0, 5.0).shape(), Query::within(0.01).max_depth(1.0).angle(5f64.to_radians()));
    let mut tracker = Tracker::new(&wall, &peg, query);
    for step in 0..50 {
        let pose = at(5.04, 0.0, 5.1 - 0.02 * f64::from(step)) * turned(DVec3::new(-2e-4, 1e-4, 3e-3));
        assert_eq!(tracker.contacts(Pose::IDENTITY, pose).unwrap(), []);
    }
    let (foil, ball) = (cuboid(9.0, 9.0, 0.05).shape(), Solid::sphere(0.1).unwrap().shape());
    assert_eq!(contacts(&foil, &ball, at(0.0, 0.0, 0.3), query), []);
}
