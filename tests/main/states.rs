//! Touching and overlapping, in the degenerate poses that assemblies are made of.

use crate::bodies::{self, body, revolved};
use feeler_brep::Solid;
use feeler_contact::{ContactKind, Query, Shape, State};
use feeler_geom::{DQuat, DVec3, Pose, Rng};
use std::f64::consts::{FRAC_PI_2, PI};

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}

fn turned(pose: Pose, rotation: DQuat) -> Pose {
    Pose::new(pose.translation(), rotation).unwrap()
}

fn cuboid(x: f64, y: f64, z: f64) -> Shape {
    Solid::cuboid(DVec3::new(x, y, z)).unwrap().shape()
}

fn rod(half_height: f64, radius: f64) -> Shape {
    Solid::cylinder(half_height, radius).unwrap().shape()
}

fn tube(bore: f64) -> Shape {
    body("tube", revolved(&[(bore, -1.0, 0.0), (3.0, -1.0, 0.0), (3.0, 1.0, 0.0), (bore, 1.0, 0.0)])).shape
}

/// In both orders, and with both carried anywhere.
#[track_caller]
fn check(a: &Shape, b: &Shape, pose: Pose, expected: State) {
    for world in [Pose::IDENTITY, Rng::new(40).pose(50.0)] {
        for gap in
            [feeler_contact::distance(a, world, b, world * pose), feeler_contact::distance(b, world * pose, a, world)]
        {
            assert_eq!(gap.as_ref().unwrap().state, expected, "{gap:?}");
        }
    }
}

#[test]
fn mated_faces_touch() {
    let cube = cuboid(1.0, 1.0, 1.0);
    for pose in [
        at(0.0, 0.0, 2.0),
        at(0.5, 0.0, 2.0),
        at(2.0, 0.3, 2.0),
        at(2.0, 2.0, 2.0),
        turned(at(0.0, 0.0, 2.0), DQuat::from_rotation_z(0.7)),
    ] {
        check(&cube, &cube, pose, State::Touching);
    }
    check(&tube(1.0), &rod(3.0, 1.0), turned(at(0.0, 0.0, 0.4), DQuat::from_rotation_z(0.3)), State::Touching);
    check(&tube(1.0), &rod(1.0, 1.0), Pose::IDENTITY, State::Touching);
    check(&tube(1.0), &Solid::sphere(1.0).unwrap().shape(), Pose::IDENTITY, State::Touching);
    check(&cube, &rod(3.0, 0.5), turned(at(0.0, 0.0, 1.5), DQuat::from_rotation_x(FRAC_PI_2)), State::Touching);
    check(&cube, &Solid::ellipsoid(DVec3::new(0.3, 0.4, 0.5)).unwrap().shape(), at(0.1, 0.0, 1.5), State::Touching);
    let bodies = bodies::all();
    let cup = &bodies.iter().find(|body| body.name == "cup").unwrap().shape;
    check(
        cup,
        &Solid::sphere(1.9).unwrap().shape(),
        turned(Pose::IDENTITY, DQuat::from_rotation_x(0.4)),
        State::Touching,
    );
    let groove = body(
        "groove",
        revolved(&[
            (1.0, -1.0, 0.0),
            (3.0, -1.0, 0.0),
            (3.0, 0.0, 0.0),
            (2.5, 0.0, -PI),
            (1.5, 0.0, 0.0),
            (1.0, 0.0, 0.0),
        ]),
    );
    check(&groove.shape, &Solid::torus(2.0, 0.5).unwrap().shape(), Pose::IDENTITY, State::Touching);
}

#[test]
fn bodies_that_share_volume_overlap_although_no_edge_enters() {
    let cube = cuboid(1.0, 1.0, 1.0);
    for body in bodies::all().iter().filter(|body| !matches!(body.form, bodies::Form::Sheet(_))) {
        check(&body.shape, &body.shape, Pose::IDENTITY, State::Overlapping);
    }
    check(&cube, &cube, at(0.5, 0.0, 0.0), State::Overlapping);
    check(&cuboid(3.0, 0.5, 0.5), &cuboid(0.5, 3.0, 0.5), Pose::IDENTITY, State::Overlapping);
    let corners = [DVec3::ONE, DVec3::new(1.0, -1.0, -1.0), DVec3::new(-1.0, 1.0, -1.0), DVec3::new(-1.0, -1.0, 1.0)];
    let tetrahedron =
        Solid::polyhedron(&corners, &[vec![0, 1, 2], vec![0, 3, 1], vec![0, 2, 3], vec![1, 3, 2]]).unwrap();
    check(&cube, &tetrahedron.shape(), Pose::IDENTITY, State::Overlapping);
    check(&cube, &Solid::sphere(1.0).unwrap().shape(), Pose::IDENTITY, State::Overlapping);
    check(&cuboid(5.0, 5.0, 0.1), &rod(3.0, 0.5), at(1.0, 1.0, 0.0), State::Overlapping);
    check(&tube(0.99), &rod(3.0, 1.0), Pose::IDENTITY, State::Overlapping);
    check(
        &rod(3.0, 1.0),
        &rod(3.0, 1.0),
        turned(Pose::IDENTITY, DQuat::from_rotation_x(FRAC_PI_2)),
        State::Overlapping,
    );
    // The ball covers the whole rim of the hole.
    check(&tube(0.2), &Solid::sphere(1.0).unwrap().shape(), at(0.0, 0.0, 1.9), State::Overlapping);
}

#[test]
fn conformal_contacts_are_few_and_span_their_region() {
    let plate = cuboid(5.0, 5.0, 1.0);
    let contacts = |b: &Shape, pose| Query::within(0.5).run(&plate, Pose::IDENTITY, b, pose).unwrap().contacts;
    let overhanging = contacts(&cuboid(1.0, 2.0, 1.0), at(5.0, 0.0, 2.1));
    let mut corners: Vec<_> =
        overhanging.iter().map(|contact| contact.point_a.round().to_array().map(|x| x as i32)).collect();
    corners.sort_unstable();
    assert_eq!(corners, [[4, -2, 1], [4, 2, 1], [5, -2, 1], [5, 2, 1]]);
    let standing = contacts(&rod(1.0, 2.0), at(0.0, 0.0, 2.1));
    assert_eq!(standing.len(), 8);
    assert!(standing.iter().map(|contact| contact.point_a).sum::<DVec3>().truncate().length() < 1e-9);
    assert!(
        standing
            .iter()
            .chain(&overhanging)
            .all(|contact| contact.kind == ContactKind::Conformal && (contact.gap - 0.1).abs() < 1e-12)
    );
}

#[test]
fn poles_that_nearly_face_each_other_are_searched_to_the_end() {
    let egg = Solid::ellipsoid(DVec3::new(4.0, 3.0, 1.0)).unwrap().shape();
    let kernel = feeler_convex::Convex::ellipsoid(DVec3::new(4.0, 3.0, 1.0)).unwrap();
    let mut rng = Rng::new(41);
    for _ in 0..crate::rounds(40) {
        let size = 10f64.powf(rng.range(-5.0, -0.3));
        let pose = Pose::new(
            DVec3::Z * 2.05 + rng.in_cube(size).with_z(0.0),
            DQuat::from_scaled_axis(rng.in_cube(size) * DVec3::new(0.04, 0.04, 1.0)),
        )
        .unwrap();
        let report = Query::within(0.3).max_depth(0.15).run(&egg, Pose::IDENTITY, &egg, pose).unwrap();
        let expected = feeler_convex::distance(&kernel, Pose::IDENTITY, &kernel, pose).distance;
        assert!(
            report.complete && report.contacts.len() == 1 && (report.gap.distance - expected).abs() < 1e-8,
            "{pose:?} {report:?}"
        );
    }
}

#[test]
fn a_shallow_dip_of_a_spline_overlaps_wherever_its_pieces_are_cut() {
    let (plate, lens) = (cuboid(50.0, 50.0, 1.0), Solid::ellipsoid(DVec3::new(40.0, 30.0, 0.5)).unwrap().shape());
    let mut rng = Rng::new(42);
    for _ in 0..crate::rounds(20) {
        let tilt = DQuat::from_scaled_axis(rng.in_cube(0.02));
        let reach = (tilt.inverse() * DVec3::Z * DVec3::new(40.0, 30.0, 0.5)).length();
        check(
            &plate,
            &lens,
            turned(at(1.0, 2.0, 1.0 + reach - 10f64.powf(rng.range(-6.0, -3.0))), tilt),
            State::Overlapping,
        );
    }
}

#[test]
fn a_point_just_inside_is_never_separated() {
    let mut raw = feeler_brep::raw::RawSolid::revolution(
        &[(0.0, -1.0), (2.0, -1.0), (2.0, 1.0), (0.0, 1.0)].map(|corner| (corner.into(), 0.0)),
    );
    // A sloppy vertex puts its faces in doubt.
    raw.vertices.iter_mut().for_each(|vertex| vertex.point.z += 3e-4);
    let sloppy = feeler_brep::Solid::build(raw, Default::default()).unwrap().shape();
    for depth in [1e-6, 1e-4, 1e-2] {
        check(&sloppy, &Shape::point(DVec3::new(0.0, 2.0 - depth, 0.0)).unwrap(), Pose::IDENTITY, State::Overlapping);
        check(&sloppy, &Shape::point(DVec3::new(0.0, 2.0 + depth, 0.0)).unwrap(), Pose::IDENTITY, State::Separated);
    }
}
