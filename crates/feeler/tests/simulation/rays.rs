//! Rays and projections, against closed-form distance fields.

use crate::parts::*;
use feeler_brep::Solid;
use feeler_contact::{DVec2, DVec3, Pose, Shape};
use feeler_geom::Rng;
use feeler_mesh::Mesh;

/// Negative inside, and never steeper than the distance.
type Field = fn(DVec3) -> f64;

fn fields() -> Vec<(&'static str, Shape, Field)> {
    let capsule: Field = |p| p.distance(DVec3::Z * p.z.clamp(-0.7, 0.7)) - 0.5;
    let block: Field = |p| (p.abs() - DVec3::new(1.0, 0.7, 0.5)).max_element();
    let ball = Solid::sphere(0.5).unwrap().shape();
    let balls = Shape::compound([-1.2, 0.0, 1.2].map(|x| (ball.clone(), at(x, 0.0, 0.0) * turned(DVec3::ONE), "ball")))
        .unwrap();
    vec![
        ("sphere", ball, |p| p.length() - 0.5),
        ("box", cuboid(1.0, 0.7, 0.5).shape(), block),
        ("box mesh", meshed(&cuboid(1.0, 0.7, 0.5), 0.1), block),
        ("cylinder", Solid::cylinder(0.9, 0.6).unwrap().shape(), |p| {
            (p.z.abs() - 0.9).max(p.truncate().length() - 0.6)
        }),
        ("cone", Solid::cone(0.8, 1.2).unwrap().shape(), |p| {
            (-0.8 - p.z).max(0.8 * p.truncate().length() + 0.6 * (p.z - 0.8))
        }),
        ("torus", Solid::torus(1.2, 0.4).unwrap().shape(), |p| {
            DVec2::new(p.truncate().length() - 1.2, p.z).length() - 0.4
        }),
        ("tube", tube(0.8).shape(), |p| (p.z.abs() - 5.0).max((p.truncate().length() - 1.8).abs() - 1.0)),
        ("capsule", Solid::capsule(0.7, 0.5).unwrap().shape(), capsule),
        ("rod", rod(0.7, 0.5), capsule),
        ("ellipsoid", Solid::ellipsoid(DVec3::new(1.2, 0.9, 0.7)).unwrap().shape(), |p| {
            0.7 * ((p / DVec3::new(1.2, 0.9, 0.7)).length() - 1.0)
        }),
        ("compound", balls, |p| p.distance(DVec3::X * 1.2 * (p.x / 1.2).round().clamp(-1.0, 1.0)) - 0.5),
    ]
}

fn march(field: Field, origin: DVec3, way: DVec3) -> Option<f64> {
    let mut t = 0.0;
    while t < 20.0 && field(origin + way * t).abs() > 1e-13 {
        t += field(origin + way * t).abs();
    }
    (t < 20.0).then_some(t)
}

#[test]
fn rays_from_outside_and_inside_hit_where_the_field_is_zero() {
    let (mut rng, mut faults) = (Rng::new(78), Faults::default());
    for (name, shape, field) in fields() {
        let mut hits = 0;
        for round in 0..300 {
            let (pose, origin) = (rng.pose(5.0), rng.in_cube([3.0, 1.0][round % 2]));
            let way = (rng.in_cube(1.0) - origin).normalize();
            let found = shape
                .cast_ray(pose, pose.transform_point(origin), pose.transform_vector(way) * 3.0, f64::INFINITY)
                .unwrap();
            let expected = march(field, origin, way);
            let distance = found.as_ref().map(|hit| hit.distance);
            let right = (distance.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-8;
            let (true, Some(hit)) =
                (faults.check(right, || format!("{name} {round}: {distance:?}, not {expected:?}")), found)
            else {
                continue;
            };
            let point = origin + way * hit.distance;
            let slope = DVec3::from(DVec3::AXES.map(|axis| field(point + axis * 1e-6) - field(point - axis * 1e-6)))
                .normalize();
            let right = hit.normal.distance(pose.transform_vector(slope)) < 1e-6
                && hit.point.distance(pose.transform_point(point)) < 1e-8;
            faults.check(right, || format!("{name} {round}: {hit:?}"));
            faults.check(shape.cast_ray(Pose::IDENTITY, origin, way, hit.distance * 0.999) == Ok(None), || {
                format!("{name} {round}: short")
            });
            hits += 1;
        }
        assert!(hits > 40, "{name}: {hits}");
    }
}

#[test]
fn rays_along_axes_through_poles_apexes_seams_and_edges() {
    let mut faults = Faults::default();
    for (name, shape, field) in fields() {
        let corners = [DVec3::new(1.0, 0.7, 0.5), DVec3::new(1.0, 0.7, 0.0)];
        for way in DVec3::AXES.into_iter().chain(corners).flat_map(|way| [way.normalize(), -way.normalize()]) {
            for far in [8.0, 1e6] {
                let found = shape.cast_ray(Pose::IDENTITY, -way * far, way, f64::INFINITY).unwrap();
                let (distance, expected) =
                    (found.as_ref().map(|hit| hit.distance - far + 8.0), march(field, -way * 8.0, way));
                let right = (distance.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-7
                    && found.is_none_or(|hit| hit.normal.dot(way) < 0.0);
                faults.check(right, || format!("{name} along {way} from {far}: {distance:?}, not {expected:?}"));
            }
        }
    }
}

#[test]
fn a_sheet_faces_the_ray_and_is_met_edge_on() {
    let sheet = Shape::from(Mesh::new(vec![DVec3::ZERO, DVec3::X, DVec3::Y], vec![[0, 1, 2]]).unwrap());
    for way in [DVec3::Z, DVec3::NEG_Z] {
        let hit = sheet.cast_ray(Pose::IDENTITY, DVec3::new(0.2, 0.2, 0.0) - way, way, 2.0).unwrap().unwrap();
        assert!((hit.distance - 1.0).abs() < 1e-12 && hit.normal == -way, "{hit:?}");
    }
    let hit = sheet.cast_ray(Pose::IDENTITY, DVec3::new(-1.0, 0.2, 0.0), DVec3::X, 5.0).unwrap().unwrap();
    assert!((hit.distance - 1.0).abs() < 1e-12, "{hit:?}");
    for (origin, way, length) in
        [(DVec3::NAN, DVec3::Z, 1.0), (DVec3::Z, DVec3::ZERO, 1.0), (DVec3::Z, DVec3::Z, f64::NAN)]
    {
        assert!(sheet.cast_ray(Pose::IDENTITY, origin, way, length).is_err());
    }
}

#[test]
fn projections_land_on_the_skin_with_the_right_sign() {
    let (mut rng, mut faults) = (Rng::new(79), Faults::default());
    for (name, shape, field) in fields() {
        for _ in 0..100 {
            let (pose, point) = (rng.pose(5.0), rng.in_cube(1.5));
            let foot = shape.project(pose, pose.transform_point(point)).unwrap();
            let right = field(pose.inverse().transform_point(foot.point)).abs() < 1e-9
                && foot.distance * field(point) > 0.0
                && (foot.point + foot.normal * foot.distance).distance(pose.transform_point(point)) < 1e-7
                && (name == "ellipsoid" || foot.distance > 0.0 || (foot.distance - field(point)).abs() < 1e-9);
            faults.check(right, || format!("{name} at {point}: {foot:?}"));
        }
    }
}
