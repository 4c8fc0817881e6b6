//! Lines and areas of contact: their points support the body, and keep their ids as it rocks.

use crate::parts::*;
use feeler_brep::Solid;
use feeler_contact::{Contact, ContactKind, DVec3, Pose, Query, Shape, Tracker, Twist};
use feeler_convex::Vertices;
use feeler_geom::Rng;
use std::f64::consts::{FRAC_PI_2, PI};

/// Two shapes that conform at a gap of 0.01, and the line along z on which a load must be carried.
struct Seat {
    name: &'static str,
    shapes: [Shape; 2],
    pose: Pose,
    load: DVec3,
}

fn seats() -> Vec<Seat> {
    let (table, block, drum) = (cuboid(5.0, 5.0, 1.0), cuboid(1.0, 0.8, 0.5), Solid::cylinder(1.0, 0.7).unwrap());
    let (ring, lying) = (Solid::torus(1.5, 0.5).unwrap(), turned(DVec3::X * FRAC_PI_2));
    let socket = lathe(&[[1.0, -1.0, 0.0], [4.0, -1.0, 0.0], [4.0, 1.0, 0.0], [3.0, 1.0, 0.0]]);
    let plug = lathe(&[[0.0, -0.5, 0.0], [1.5, -0.5, 0.0], [2.5, 0.5, 0.0], [0.0, 0.5, 0.0]]);
    let bowl =
        lathe(&[[0.0, -3.0, 0.0], [3.0, -3.0, 0.0], [3.0, 0.0, 0.0], [2.01, 0.0, -FRAC_PI_2], [0.0, -2.01, 0.0]]);
    let race = lathe(&[
        [0.5, -1.0, 0.0],
        [2.5, -1.0, 0.0],
        [2.5, 0.0, 0.0],
        [2.01, 0.0, -PI],
        [0.99, 0.0, 0.0],
        [0.5, 0.0, 0.0],
    ]);
    let (ball, lift) = (Solid::sphere(2.0).unwrap(), 0.01 * 2f64.sqrt());
    let on_edge = at(0.0, 0.0, 1.01 + 2f64.sqrt()) * turned(DVec3::X * 0.25 * PI);
    let mut seats = Vec::new();
    let mut add = |name, [a, b]: [&Solid; 2], pose: Pose, also_meshed: bool| {
        let load = pose.translation();
        seats.push(Seat { name, shapes: [a.shape(), b.shape()], pose, load });
        if also_meshed {
            let [a, b] = [a, b].map(both);
            seats.extend([(1, 1), (0, 1), (1, 0)].map(|(i, j)| Seat {
                name,
                shapes: [a[i].clone(), b[j].clone()],
                pose,
                load,
            }));
        }
    };
    add("box on table", [&table, &block], at(0.3, 0.2, 1.51) * turned(DVec3::Z * 0.4), true);
    add("box over the edge", [&table, &block], at(4.7, 4.5, 1.51) * turned(DVec3::Z * 0.4), true);
    add("box across box", [&block, &block], at(0.0, 0.0, 1.01) * turned(DVec3::Z * 0.7), true);
    add("box on its edge", [&table, &cuboid(1.0, 1.0, 1.0)], on_edge, true);
    add("upright cylinder", [&table, &drum], at(0.3, 0.2, 2.01), true);
    add("cylinder over the edge", [&table, &drum], at(4.7, 0.2, 2.01), true);
    add("cylinder on cylinder", [&drum, &drum], at(0.3, 0.2, 2.01), false);
    add("lying cylinder", [&table, &drum], at(0.3, 0.2, 1.71) * lying, false);
    add("lying cylinder over the edge", [&table, &drum], at(0.3, 4.5, 1.71) * lying, false);
    add("lying capsule", [&table, &Solid::capsule(1.0, 0.7).unwrap()], at(0.3, 0.2, 1.71) * lying, false);
    add("ring on table", [&table, &ring], at(0.3, 0.2, 1.51), false);
    add("ring on ring", [&ring, &ring], at(0.0, 0.0, 1.01), false);
    add("plate on tube", [&tube(1.0), &table], at(0.3, 0.2, 6.01), true);
    add("cone in cone", [&socket, &plug], at(0.0, 0.0, lift), false);
    add("ball in cone", [&socket, &ball], at(0.0, 0.0, 2.0 * 2f64.sqrt() - 2.0 + lift), false);
    add("ball in bowl", [&bowl, &ball], Pose::IDENTITY, false);
    add("ring in race", [&race, &ring], Pose::IDENTITY, false);
    seats
}

/// How far the contacts are from carrying a load along -z through `point`, by pushes alone.
fn imbalance(contacts: &[Contact], point: DVec3) -> f64 {
    let wrench = |it: &Contact| [it.normal, (it.point_b - point).cross(it.normal)];
    if contacts.iter().all(|it| it.normal.z > 0.999_999) {
        let corners: Vec<_> = contacts.iter().map(|it| wrench(it)[1]).collect();
        let (hull, origin) = (Vertices::new(&corners).unwrap(), Vertices::new(&[DVec3::ZERO]).unwrap());
        return feeler_convex::distance(&hull, Pose::IDENTITY, &origin, Pose::IDENTITY).distance;
    }
    // Least squares over pushes that are not negative, one at a time.
    let (mut pushes, mut rest) = (vec![0.0; contacts.len()], [DVec3::Z, DVec3::ZERO]);
    for index in (0..contacts.len()).cycle().take(20_000) {
        let [force, torque] = wrench(&contacts[index]);
        let more = ((force.dot(rest[0]) + torque.dot(rest[1])) / (1.0 + torque.length_squared())).max(-pushes[index]);
        (pushes[index], rest) = (pushes[index] + more, [rest[0] - force * more, rest[1] - torque * more]);
    }
    rest[0].length() + rest[1].length()
}

#[test]
fn conformal_points_carry_the_load() {
    let mut faults = Faults::default();
    for (index, Seat { name, shapes: [a, b], pose, load }) in seats().into_iter().enumerate() {
        for (count, sink) in [(3, 0.0), (4, 0.0), (8, 0.0), (16, 0.0), (8, 0.01), (8, 0.02)] {
            // What is sunk into a round seat no longer conforms to it.
            if sink > 0.0 && ["ball in bowl", "ring in race"].contains(&name) {
                continue;
            }
            let query = Query::within(0.02).max_depth(0.05).conformal_points(count);
            let found = contacts(&a, &b, at(0.0, 0.0, -sink) * pose, query);
            let level =
                found.iter().all(|it| it.kind == ContactKind::Conformal && (it.gap - found[0].gap).abs() < 1e-9);
            // Three points cannot be sure to surround a load near the border of an area, nor four to fix five freedoms.
            let carried = || count == 3 || (count == 4 && name == "ring in race") || imbalance(&found, load) < 1e-6;
            faults.check((2..=count).contains(&found.len()) && level && carried(), || {
                let brief: Vec<_> =
                    found.iter().take(10).map(|it| format!("{} {:.4} {:.2}", it.kind, it.gap, it.point_b)).collect();
                format!("{index} {name}, {count} points, sunk {sink}: {} contacts {brief:?}", found.len())
            });
        }
    }
}

#[test]
fn a_rocking_body_keeps_its_contacts() {
    let (mut rng, mut faults) = (Rng::new(75), Faults::default());
    for (index, Seat { name, shapes: [a, b], pose, load }) in seats().into_iter().enumerate() {
        // A ball's contact is one point unless it is exactly centred.
        if name.starts_with("ball") || name == "ring in race" {
            continue;
        }
        let query = Query::within(0.1).max_depth(0.05).angle(0.05);
        let (mut global, mut local) = (Tracker::new(&a, &b, query), Tracker::new(&a, &b, query));
        let first = ids(global.contacts(Pose::IDENTITY, pose).unwrap());
        local.contacts(Pose::IDENTITY, pose).unwrap();
        'frames: for frame in 0..120 {
            let size = 10f64.powf(rng.range(-13.0, -2.7));
            let twist = Twist {
                linear: rng.in_cube(size) - DVec3::Z * 0.01 * f64::from(frame % 3),
                angular: rng.in_cube(size),
            };
            let rocked = moved(pose, twist, 1.0);
            for (how, found) in
                [("global", global.contacts(Pose::IDENTITY, rocked)), ("local", local.follow(Pose::IDENTITY, rocked))]
            {
                let found = found.unwrap();
                // The true minimum of a rim stands for the sample nearest to it, and is lost if it overhangs.
                let overhangs = ["cylinder over the edge", "cylinder on cylinder"].contains(&name)
                    && found.len() + 1 >= first.len();
                let right = (overhangs || ids(found) == first) && imbalance(found, load) < 1e-6 + 20.0 * size;
                if !faults.check(right, || {
                    format!("{index} {name}, {how}, frame {frame}, by {size:.1e}: {first:?} to {:?}", ids(found))
                }) {
                    break 'frames;
                }
            }
        }
    }
}

#[test]
fn a_shaft_in_its_bore_is_held_against_every_shift_and_tilt() {
    let (mut rng, bore) = (Rng::new(76), tube(1.01).shape());
    for half_length in [2.0, 8.0] {
        let shaft = Solid::cylinder(half_length, 1.0).unwrap().shape();
        for (size, angle) in [(0.0, 0.0), (0.0, 0.05), (1e-9, 0.05), (1e-6, 0.05), (1e-3, 0.05)] {
            let pose = moved(Pose::IDENTITY, Twist { linear: rng.in_cube(size), angular: rng.in_cube(size) }, 1.0);
            let found = contacts(&bore, &shaft, pose, Query::within(0.05).angle(angle));
            for _ in 0..200 {
                let twist = Twist { linear: rng.direction().with_z(0.0), angular: rng.direction().with_z(0.0) };
                assert!(
                    found.iter().any(|it| it.gap_rate(Twist::ZERO, twist) < 0.0),
                    "{half_length} {size} {angle}: {}",
                    found.len()
                );
            }
        }
    }
}

#[test]
fn without_an_angle_a_tilted_box_has_one_corner() {
    for (table, block) in both(&cuboid(5.0, 5.0, 1.0)).iter().zip(&both(&cuboid(1.0, 1.0, 1.0))) {
        let tilted = at(0.0, 0.0, 2.1) * turned(DVec3::new(0.02, 0.03, 0.0));
        let kinds = |angle: f64| -> Vec<_> {
            contacts(table, block, tilted, Query::within(0.3).angle(angle)).iter().map(|it| it.kind).collect()
        };
        assert_eq!(kinds(0.0), [ContactKind::Isolated]);
        assert_eq!(kinds(0.025), [ContactKind::Isolated, ContactKind::Quasi]);
        assert_eq!(kinds(0.05), [ContactKind::Isolated, ContactKind::Quasi, ContactKind::Quasi, ContactKind::Quasi]);
    }
}
