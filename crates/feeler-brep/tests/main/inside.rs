//! Inside and outside where the normals at the nearest point cannot tell.

use crate::parts::{Profile, elliptic_cone, encloses, finned, frames, knife, prism, profile, rolled};
use crate::sketch::{built, moved, p};
use feeler_brep::raw::RawSolid;
use feeler_brep::{Shape, Solid};
use feeler_contact::{State, distance};
use feeler_geom::{DQuat, DVec3, Frame, Pose, Rng};
use std::f64::consts::FRAC_PI_2;

pub const HEIGHT: f64 = 2.0;

pub fn shape(raw: RawSolid) -> Shape {
    let solid = built(raw).unwrap();
    assert!(solid.is_closed(), "{:?}", solid.warnings());
    solid.shape()
}

/// Tries points at all distances from each of `places`, with the part along the axes and turned.
#[track_caller]
fn check_sides(raw: &RawSolid, places: &[DVec3], is_inside: impl Fn(DVec3) -> bool) {
    let mut rng = Rng::new(16);
    for frame in frames(2).into_iter().skip(4).chain([Frame::IDENTITY]) {
        let part = shape(moved(raw.clone(), 1.0, &frame));
        for round in 0..250 {
            let point = places[round % places.len()] + rng.direction() * 10f64.powf(rng.range(-4.0, 0.3));
            let found = part.project(Pose::IDENTITY, frame.point(point)).unwrap();
            if found.distance.abs() > 1e-7 {
                assert_eq!(found.distance < 0.0, is_inside(point), "{point} in {frame:?}: {found:?}");
                // The foot is the nearest point, so the ball up to it holds no point of the other side.
                let mut probes = (0..20).map(|_| point + rng.direction() * (0.99 * found.distance));
                assert!(probes.all(|probe| is_inside(probe) == is_inside(point)), "{point}: {found:?}");
                let outward = (frame.point(point) - found.point) / found.distance;
                assert!(found.normal.dot(outward) > 0.99, "{point} in {frame:?}: {found:?}");
            }
        }
    }
}

#[track_caller]
fn check_prism(outline: &Profile, splines: bool) {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let places = sides.flat_map(|(from, to)| [from.0, from.0.midpoint(to.0)]);
    let places: Vec<DVec3> = places.flat_map(|place| [0.0, 0.4 * HEIGHT].map(|z| place.extend(z))).collect();
    let is_inside = |point: DVec3| (0.0..HEIGHT).contains(&point.z) && encloses(outline, point.truncate());
    check_sides(&prism(outline, HEIGHT, splines), &places, is_inside);
}

/// In both orders, and with both carried anywhere.
#[track_caller]
fn check_state(a: &Shape, b: &Shape, pose: Pose, expected: State) {
    for world in [Pose::IDENTITY, Rng::new(17).pose(30.0)] {
        for gap in [distance(a, world, b, world * pose), distance(b, world * pose, a, world)] {
            assert_eq!(gap.as_ref().map(|gap| gap.state), Ok(expected), "{pose:?}: {gap:?}");
        }
    }
}

pub fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(p(x, y, z)).unwrap()
}

#[test]
fn beside_a_knife_edge() {
    check_prism(&knife(), false);
    check_prism(&knife(), true);
    check_prism(&profile(&[(0., 0., 0.), (4., 0., 0.), (0., 0.01, 0.)]), false);
}

#[test]
fn beside_a_fin_of_no_thickness() {
    check_prism(&finned(), false);
}

#[test]
fn within_a_solid_that_touches_itself() {
    check_prism(&rolled(), false);
    // A crack that closes to nothing, between a round wall and a flat one.
    let cracked =
        profile(&[(0., -1., 0.), (4., -1., 0.), (4., 0., 0.), (2., 0., FRAC_PI_2), (3., 1., 0.), (0., 1., 0.)]);
    check_prism(&cracked, false);
    check_prism(&cracked, true);
}

#[test]
fn beside_the_tip_of_a_spline() {
    for [a, b] in [[2.0, 1.0], [0.3, 0.1], [9.0, 4.0]] {
        let is_inside = |point: DVec3| point.z < 3.0 && 3.0 * (point.x / a).hypot(point.y / b) < point.z;
        check_sides(&elliptic_cone([a, b], 3.0), &[DVec3::ZERO, DVec3::ZERO, p(a, 0.0, 3.0)], is_inside);
    }
}

#[test]
fn knives_fins_and_tips_that_rest_on_a_plate_touch_it() {
    let plate = Solid::cuboid(p(9.0, 9.0, 1.0)).unwrap().shape();
    let on_plate = |rotation: DQuat, sunk: f64| Pose::new(p(1.0, 2.0, 1.0 - sunk), rotation).unwrap();
    let flat = DQuat::from_rotation_x(FRAC_PI_2);
    let mut resting = vec![(prism(&knife(), HEIGHT, false), flat), (prism(&knife(), HEIGHT, true), flat)];
    resting.extend([knife(), finned(), rolled()].map(|outline| (prism(&outline, HEIGHT, false), DQuat::IDENTITY)));
    for tilt in [0.0, 0.25, 0.6] {
        resting.push((elliptic_cone([2.0, 1.0], 3.0), DQuat::from_axis_angle(p(0.6, 0.8, 0.0), tilt)));
    }
    for (raw, rotation) in resting {
        let part = shape(raw);
        for (sunk, state) in [(-1e-3, State::Separated), (0.0, State::Touching), (1e-3, State::Overlapping)] {
            check_state(&plate, &part, on_plate(rotation, sunk), state);
        }
    }
}

#[test]
fn a_fillet_weld_touches_the_corner_that_it_fills_and_the_rod_that_it_holds() {
    let corner = profile(&[(-1., -1., 0.), (5., -1., 0.), (5., 0., 0.), (0., 0., 0.), (0., 5., 0.), (-1., 5., 0.)]);
    let (corner, rod) = (shape(prism(&corner, 4.0, false)), Solid::cylinder(2.0, 3.0).unwrap().shape());
    for splines in [false, true] {
        let weld = shape(prism(&knife(), HEIGHT, splines));
        for lift in [0.0, 1.0] {
            check_state(&corner, &weld, at(0.0, 0.0, lift), State::Touching);
            check_state(&weld, &rod, at(3.0, 3.0, 1.0 + lift), State::Touching);
        }
        check_state(&corner, &weld, at(-1e-3, 0.0, 1.0), State::Overlapping);
        check_state(&weld, &rod, at(2.999, 2.999, 1.0), State::Overlapping);
    }
}

#[test]
fn a_ball_is_apart_from_a_fin_and_buried_beside_a_slit() {
    let ball = Solid::sphere(0.05).unwrap().shape();
    let (finned, rolled) = (shape(prism(&finned(), HEIGHT, false)), shape(prism(&rolled(), HEIGHT, false)));
    for side in [-0.2, 0.2] {
        check_state(&finned, &ball, at(3.0, 1.0 + side, 1.0), State::Separated);
        check_state(&rolled, &ball, at(2.0 + side, 0.5, 1.0), State::Overlapping);
    }
}

#[test]
fn a_face_whose_corner_is_sloppy_is_touched_as_deep_as_that_is_off() {
    let square = |half: f64| profile(&[(-half, -half, 0.), (half, -half, 0.), (half, half, 0.), (-half, half, 0.)]);
    let (mut plate, block) = (prism(&square(5.0), HEIGHT, false), shape(prism(&square(1.0), HEIGHT, false)));
    let sunk = |depth: f64| at(0.0, 0.0, HEIGHT - depth);
    check_state(&shape(plate.clone()), &block, sunk(2e-5), State::Overlapping);

    plate.vertices[4].point.z -= 1e-4;
    let plate = shape(plate);
    check_state(&plate, &block, sunk(2e-5), State::Touching);
    check_state(&plate, &block, sunk(1e-3), State::Overlapping);
}
