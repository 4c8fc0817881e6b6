//! The first contact along a motion, against closed forms and dense sampling.

use crate::parts::*;
use feeler_brep::Solid;
use feeler_contact::{DVec3, Motion, Pose, Query, QueryError, Shape, State, Tracker, first_contact};
use feeler_geom::Rng;
use feeler_mesh::Mesh;

fn still() -> Motion {
    Motion::at_rest(Pose::IDENTITY)
}

#[test]
fn a_thin_part_that_passes_clean_through_a_plate_is_caught() {
    let corners = vec![DVec3::new(-9.0, -9.0, 0.005), DVec3::new(9.0, -9.0, 0.005), DVec3::new(0.0, 9.0, 0.005)];
    let sheet = Shape::from(Mesh::new(corners, vec![[0, 1, 2]]).unwrap());
    let (from, to) = (at(0.3, 0.2, 700.0), at(0.3, 0.2, -300.0));
    for plate in both(&cuboid(10.0, 10.0, 0.005)).iter().chain([&sheet]) {
        for shim in both(&Solid::cylinder(0.001, 1.0).unwrap()) {
            assert!([from, to].iter().all(|&pose| feeler_contact::distance(plate, Pose::IDENTITY, &shim, pose).unwrap().distance > 200.0));
            let impact = first_contact(plate, still(), &shim, Motion::between(from, to)).unwrap().unwrap();
            assert!((impact.time - 0.699_994).abs() < 1e-8, "{impact:?}");
            assert!(
                impact.normal.unwrap().distance(DVec3::Z) < 1e-6 && impact.gap.state != State::Overlapping,
                "{impact:?}"
            );
        }
    }
}

#[test]
fn a_blade_that_turns_through_a_pin_and_back_to_its_start_is_caught() {
    let (pin, blade) = (Solid::cylinder(1.0, 0.01).unwrap().shape(), cuboid(5.0, 0.001, 0.5).shape());
    let turn = Motion::about(Pose::IDENTITY, DVec3::ZERO, DVec3::ZERO, DVec3::Z * std::f64::consts::TAU).unwrap();
    let impact = first_contact(&pin, Motion::at_rest(at(0.0, 4.0, 0.0)), &blade, turn).unwrap().unwrap();
    assert!((impact.time - (0.011f64 / 4.0).acos() / std::f64::consts::TAU).abs() < 1e-8, "{impact:?}");
}

#[test]
fn random_motions_agree_with_dense_sampling() {
    let (mut rng, mut faults, zoo, mut hits) = (Rng::new(77), Faults::default(), zoo(), 0);
    for round in 0..150 {
        let [(first, a), (second, b)] = [0; 2].map(|_| &zoo[rng.below(zoo.len())]);
        let a = &if round % 5 == 0 {
            Shape::compound([0, 1].map(|_| (a.clone(), rng.pose(0.5), ""))).unwrap()
        } else {
            a.clone()
        };
        // Two rounds in three graze, which is where long steps are proved.
        let (poses, normal) = near(&mut rng, a, b);
        let (clearance, spin) = ([0.0, 0.19, 0.1999][round % 3], [2.0, 0.2, 0.002][round % 3]);
        let along = rng.in_cube(3.0).reject_from(normal) + normal * rng.range(-3.0 * spin, 0.5 * spin);
        let turn = rng.in_cube(spin * f64::from(u8::from(round % 2 == 0)));
        let motions = [
            Motion::about(poses[0], rng.in_cube(1.0), turn.cross(normal), turn).unwrap(),
            Motion::about(poses[1], rng.in_cube(1.0), along, rng.in_cube(spin)).unwrap(),
        ];
        let mut tracker = Tracker::new(a, b, Query::new());
        let impact = tracker.first_contact(motions[0], motions[1], clearance).unwrap();
        let mut distance =
            |time: f64| tracker.update(motions[0].pose_at(time), motions[1].pose_at(time)).unwrap().gap.distance;
        let end = impact.as_ref().map_or(1.0, |impact| impact.time);
        let early = (0..60).map(|k| end * (f64::from(k) / 60.0).powi(2)).find(|&time| distance(time) <= clearance);
        faults.check(early.is_none(), || format!("{round} {first}, {second}: within at {early:?}, before {end}"));
        if impact.is_some() {
            hits += 1;
            faults.check((distance(end) - clearance).abs() < 1e-8, || format!("{round} {first}, {second}: {impact:?}"));
        }
    }
    assert!((25..125).contains(&hits), "{hits}");
}

/// Plain conservative advancement would need millions of steps for each of these.
#[test]
fn sliding_a_hair_apart_takes_few_steps_and_still_meets_what_is_ahead() {
    let (mut faults, hair) = (Faults::default(), 1e-6);
    let mut check = |name: &str, a: &Shape, b: &Shape, motion: Motion, expected: Option<f64>| {
        let found = Tracker::new(a, b, Query::new().budget(if name == "meshed peg" { 3_000_000 } else { 300_000 }))
            .first_contact(still(), motion, 0.0);
        let time = found.map(|impact| impact.map(|impact| impact.time));
        let right = time.as_ref().is_ok_and(|time| (time.unwrap_or(2.0) - expected.unwrap_or(2.0)).abs() < 1e-6);
        faults.check(right, || format!("{name}: {time:?}, not {expected:?}"));
    };
    let slide = |height: f64, turn: DVec3| {
        Motion::about(at(-8.0, 0.3, height + hair), DVec3::ZERO, DVec3::X * 16.0, turn).unwrap()
    };
    let (tables, blocks) = (both(&cuboid(10.0, 10.0, 1.0)), both(&cuboid(1.0, 1.0, 1.0)));
    for (table, block) in tables.iter().flat_map(|table| blocks.iter().map(move |block| (table, block))) {
        check("box", table, block, slide(2.0, DVec3::ZERO), None);
        check("yawing box", table, block, slide(2.0, DVec3::Z * 5.0), None);
        check(
            "box off the table",
            table,
            block,
            Motion::between(at(0.0, 0.0, 2.0 + hair), at(20.0, 13.0, 2.0 + hair)),
            None,
        );
        let burr = (cuboid(0.001, 0.001, 1e-4).shape(), at(3.001, 0.0, 1.0), "burr");
        check(
            "burr",
            &Shape::compound([(table.clone(), Pose::IDENTITY, ""), burr]).unwrap(),
            block,
            slide(2.0, DVec3::ZERO),
            Some(0.625),
        );
    }
    let ball = Solid::sphere(1.0).unwrap().shape();
    check("ball", &tables[0], &ball, slide(2.0, DVec3::ZERO), None);
    check("rolling ball", &tables[0], &ball, slide(2.0, DVec3::Y * 16.0), None);
    check("egg", &tables[0], &Solid::ellipsoid(DVec3::new(2.0, 1.5, 1.0)).unwrap().shape(), slide(2.0, DVec3::Z), None);
    let wheel =
        Shape::compound([(Solid::cylinder(0.5, 1.0).unwrap().shape(), turned(DVec3::X * 90f64.to_radians()), "")])
            .unwrap();
    check("rolling wheel", &tables[0], &wheel, slide(2.0, DVec3::Y * 16.0), None);
    let peg = Solid::cylinder(2.0, 1.0).unwrap();
    let through = |turn: f64| Motion::about(at(0.0, 0.0, 9.0), DVec3::ZERO, DVec3::Z * -18.0, DVec3::Z * turn).unwrap();
    check("peg", &tube(1.0 + hair).shape(), &peg.shape(), through(0.0), None);
    check("screwed peg", &tube(1.0 + hair).shape(), &peg.shape(), through(20.0), None);
    check("meshed peg", &meshed(&tube(1.0 + 10.0 * hair), 0.02), &meshed(&peg, 0.02), through(0.0), None);
}

#[test]
fn a_spent_budget_says_how_far_the_motion_is_clear() {
    let (table, block) = (cuboid(10.0, 10.0, 1.0).shape(), cuboid(1.0, 1.0, 1.0).shape());
    let fall = Motion::between(at(-8.0, 0.0, 2.001), at(8.0, 0.0, 1.999));
    let found = Tracker::new(&table, &block, Query::new().budget(1000)).first_contact(still(), fall, 0.0);
    assert!(matches!(found, Err(QueryError::Unfinished { clear_until, .. }) if clear_until < 0.5), "{found:?}");
    assert!((first_contact(&table, still(), &block, fall).unwrap().unwrap().time - 0.5).abs() < 1e-4);
}

#[test]
fn shapes_at_rest_in_touch_or_with_bad_numbers() {
    let block = cuboid(1.0, 1.0, 1.0).shape();
    let time = |motion: Motion| first_contact(&block, still(), &block, motion).unwrap().map(|it| (it.time, it.normal));
    assert_eq!(time(Motion::at_rest(at(3.0, 0.0, 0.0))), None);
    assert_eq!(time(Motion::between(at(1.0, 0.0, 0.0), at(9.0, 0.0, 0.0))), Some((0.0, None)));
    assert!(time(Motion::between(at(3.0, 0.0, 0.0), at(2.0, 0.0, 0.0))).is_some_and(|it| it.0 > 1.0 - 1e-8));
    assert!(Motion::about(Pose::IDENTITY, DVec3::ZERO, DVec3::NAN, DVec3::ZERO).is_err());
    assert!(Tracker::new(&block, &block, Query::new()).first_contact(still(), still(), f64::NAN).is_err());
}

#[test]
fn a_tip_that_passes_over_a_mesh_a_hair_beyond_the_clearance_takes_few_steps() {
    let corners = [(0.0, 0.0, 0.0), (1.0, 0.0, 2.0), (-1.0, 1.0, 2.0), (-1.0, -1.0, 2.0)].map(DVec3::from);
    let tip = Shape::from(Mesh::new(corners.to_vec(), vec![[0, 2, 1], [0, 3, 2], [0, 1, 3], [1, 2, 3]]).unwrap());
    let slide = Motion::between(at(-10.0, 0.0, 1.5), at(8.0, 0.0, 1.5));
    let mut tracker = Tracker::new(&meshed(&cuboid(1.0, 1.0, 1.0), 0.1), &tip, Query::new().budget(1_000_000));
    assert_eq!(tracker.first_contact(still(), slide, 0.5 - 3e-8), Ok(None));
}
