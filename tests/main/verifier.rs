//! The verifier against closed forms, since it is the reference of the other tests.

use crate::bodies::{self, revolved};
use crate::rounds;
use feeler::{Cable, Convex, Mesh, Objection, Query, Shape, Solid, convex_shape};
use feeler_contact::backend::plain;
use feeler_contact::backend::verifier::{Bracket, Cells, Goal, bracket, winding};
use feeler_geom::{DQuat, DVec3, Pose, Rng};

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_translation(DVec3::new(x, y, z)).unwrap()
}

/// The verifier, told nothing, finds the distance to within the width.
#[track_caller]
fn check(a: &Shape, b: &Shape, pose: Pose, width: f64, expected: f64) -> u64 {
    let goal = Goal { claim: f64::INFINITY, width, budget: 1_000_000 };
    let found = bracket(&mut Cells::default(), plain(a).unwrap(), plain(b).unwrap(), pose, goal);
    let Bracket { lower, upper, closed, tests, .. } = found;
    assert!(closed && upper - lower <= width, "{found:?}");
    assert!(lower <= expected + 1e-14 && expected <= upper + 1e-12, "{found:?} for {expected}");
    tests
}

fn tube(inner: f64, outer: f64, half_height: f64) -> Shape {
    let corners = [(inner, -half_height), (outer, -half_height), (outer, half_height), (inner, half_height)];
    revolved(&corners.map(|(rho, z)| (rho, z, 0.0))).solid(1.0).shape()
}

#[test]
fn points_have_the_distance_and_the_side_of_the_closed_form() {
    let (mut rng, origin) = (Rng::new(30), Shape::point(DVec3::ZERO).unwrap());
    for body in bodies::all().iter().filter(|body| body.form.distance(DVec3::ONE).is_some()) {
        let mut cells = Cells::default();
        for round in 0..rounds(100) {
            // Some lie on the axis, beyond a tip or a pole, and some a hair off the skin.
            let (far, uv) = (rng.in_cube(3.0), rng.in_cube(0.5).truncate() + 0.5);
            let near = body.form.point(uv.with_y((8.0 * uv.y).round() / 8.0)).map(|point| point + rng.in_cube(1e-5));
            let point = [far, DVec3::Z * far.z, near.unwrap_or(far), near.unwrap_or(far)][round % 4];
            let signed = body.form.distance(point).unwrap();

            let width = if round % 4 == 1 { 1e-3 } else { 1e-8 };
            check(&body.shape, &origin, at(point.x, point.y, point.z), width, signed.abs());
            let turns = winding(&mut cells, plain(&body.shape).unwrap(), point);
            assert!(signed.abs() < 1e-7 || turns == Some((signed < 0.0).into()), "{body:?} {point}: {turns:?}");
        }
    }
}

#[test]
fn convex_bodies_of_every_make_have_the_distance_of_the_convex_kernel() {
    let radii = DVec3::new(0.7, 1.1, 1.8);
    let facets = Solid::cuboid(radii).unwrap().tessellate(1.0).unwrap();
    let kinds = [
        (Solid::ellipsoid(radii).unwrap().shape(), Convex::ellipsoid(radii)),
        (Solid::cone(1.0, 0.8).unwrap().shape(), Convex::cone(1.0, 0.8)),
        (Solid::capsule(1.0, 0.5).unwrap().shape(), Convex::capsule(1.0, 0.5)),
        (Mesh::new(facets.vertices().to_vec(), facets.triangles().to_vec()).unwrap().into(), Convex::cuboid(radii)),
        (Cable::through(&[-DVec3::Z, DVec3::ZERO, DVec3::Z], 0.3).unwrap().into(), Convex::capsule(1.0, 0.3)),
        (convex_shape(Convex::cylinder(1.0, 0.8).unwrap()), Convex::cylinder(1.0, 0.8)),
    ]
    .map(|(shape, convex)| (shape, convex.unwrap()));
    let mut rng = Rng::new(31);
    for round in 0..rounds(360) {
        let ((a, convex_a), (b, convex_b)) = (&kinds[round % 6], &kinds[round / 6 % 6]);
        let pose = Pose::new(rng.direction() * 4.5, rng.rotation()).unwrap();
        let exact = feeler_convex::distance(convex_a, Pose::IDENTITY, convex_b, pose).distance;
        let query = Query::new().certify(1e-6);
        let proof = |claim| query.certify_apart(a, Pose::IDENTITY, b, pose, claim).unwrap();
        assert!(proof(exact).holds(), "{round}");
        let refuted = proof(exact + 1e-5);
        assert!(matches!(refuted.objection, Some(Objection::Nearer { .. })), "{round}: {refuted:?}");
        assert!((exact - 1e-6..=exact + 1e-9).contains(&refuted.lower_bound), "{round}: {refuted:?}");
    }
}

#[test]
fn the_work_along_a_line_of_contact_grows_with_the_root_of_the_precision() {
    // Here the trims matter: the untrimmed ends of the tube pass through the rod.
    let (bush, rod) = (tube(5.0, 8.0, 3.0), Solid::cylinder(10.0, 4.95).unwrap().shape());
    let [rough, fine] = [1e-3, 1e-5].map(|width| check(&bush, &rod, Pose::IDENTITY, width, 0.05));
    assert!(fine < 15 * rough && rough < 30_000, "{rough} and {fine}");

    // Off the axis the line is straight, and costs only the logarithm.
    let tests = check(&bush, &rod, at(0.02, 0.01, 1.0), 1e-8, 0.05 - 0.02f64.hypot(0.01));
    assert!(tests < 30_000, "{tests}");
}

#[test]
fn a_buried_part_is_objected_to_and_one_in_a_bore_is_not() {
    let ball = Solid::sphere(1.0).unwrap().shape();
    let turned = Pose::new(DVec3::X * 100.0, DQuat::from_rotation_x(0.4)).unwrap();
    let rack =
        Shape::compound([(ball.clone(), Pose::IDENTITY, "ball"), (tube(5.0, 9.0, 3.0), turned, "bush")]).unwrap();
    let query = Query::new().certify(0.001);
    for swap in [false, true] {
        let proof = |pose, claim| match swap {
            false => query.certify_apart(&rack, Pose::IDENTITY, &ball, pose, claim).unwrap(),
            true => query.certify_apart(&ball, pose, &rack, Pose::IDENTITY, claim).unwrap(),
        };
        assert!(proof(at(103.0, 0.0, 0.0), 1.0).holds() && !proof(at(103.0, 0.0, 0.0), 1.01).holds());
        let buried = proof(at(107.0, 0.0, 0.0), 0.5);
        assert!(matches!(buried.objection, Some(Objection::Buried(_))) && buried.lower_bound == 0.0, "{buried:?}");
    }
}

#[test]
fn a_deformed_body_is_certified_as_it_is_now() {
    let sheet = || Shape::from(Mesh::new(vec![DVec3::ZERO, DVec3::X, DVec3::Y], vec![[0, 1, 2]]).unwrap());
    let mut tracker = feeler::Tracker::new(&sheet(), &sheet(), Query::new().certify(1e-6));
    for height in [0.0, -3.0, 0.75] {
        let lower = Mesh::of_mut(&mut tracker.shapes_mut()[0]).unwrap();
        lower.move_vertices(&[0, 1, 2].map(|k| (k, [DVec3::ZERO, DVec3::X, DVec3::Y][k].with_z(height)))).unwrap();
        let report = tracker.update(Pose::IDENTITY, at(0.0, 0.0, 1.0)).unwrap();
        assert!(report.is_certified() && (report.lower_bound - (1.0 - height)).abs() <= 1e-6, "{report:?}");
    }
}
