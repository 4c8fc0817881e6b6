//! Named objects, parts, scales, point clouds, and the tolerance that a file's digits give.

use crate::shapes::*;
use feeler_contact::{DVec3, Query, Shape, State};
use feeler_geom::Rng;
use feeler_mesh::{Mesh, MeshBuilder, MeshError, Precision};

fn named(objects: &[(&str, Soup)]) -> MeshBuilder {
    let whole = objects.iter().fold(Soup::default(), |all, (_, soup)| all.and(soup.clone()));
    let (mut builder, mut triangles) = (MeshBuilder::new(whole.vertices), whole.triangles.iter());
    for (name, soup) in objects {
        builder.object(name);
        triangles.by_ref().take(soup.triangles.len()).for_each(|triangle| builder.facet(triangle).unwrap());
    }
    builder
}

#[track_caller]
fn check_parts(objects: &[(&str, Soup)], expected: &[(&str, usize, f64)]) {
    let parts = named(objects).build().unwrap().parts();
    let found: Vec<_> =
        parts.iter().map(|part| (part.name(), part.mesh().triangles().len(), part.mesh().volume().round())).collect();
    assert_eq!(found, expected);
}

#[test]
fn an_object_within_another_is_material_unless_it_is_wound_against_it() {
    let inside_out = cube(1).map(|point| -point);
    let cases = [("insert", cube(1), true), ("table", cube(1), false), ("void", inside_out, false)];
    for (name, inner, solid) in cases {
        for (height, mirror) in [(0.0, 1.0), (-2.0, 1.0), (0.0, -1.0)] {
            let objects = [("table", cuboid(3.0, 3.0, 3.0)), (name, inner.clone().placed(at(0.0, 0.0, height)))];
            let mesh = named(&objects).scale(DVec3::new(mirror, 1.0, 1.0)).build().unwrap();
            assert_eq!(mesh.contains(DVec3::Z * height), solid, "{name} at {height}");
            assert!(mesh.contains(DVec3::splat(2.0)));
        }
    }
}

#[test]
fn parts_are_the_shells_with_their_cavities() {
    let (big, beside) = (cuboid(3.0, 3.0, 3.0), cube(1).placed(at(9.0, 0.0, 0.0)));
    let fin = sheet(1).placed(at(11.0, 0.0, 1.0));
    let all = big
        .clone()
        .and(beside)
        .and(cuboid(2.0, 2.0, 2.0))
        .and(cube(1))
        .and(fin)
        .and(sheet(1).placed(at(0.0, 0.0, 9.0)));
    check_parts(&[("", all)], &[("", 24, 152.0), ("", 14, 8.0), ("", 12, 8.0), ("", 2, 0.0)]);
    check_parts(&[("a", big.clone()), ("b", cube(1))], &[("a", 12, 216.0), ("b", 12, 8.0)]);
    check_parts(&[("a", big), ("void", cube(1).map(|point| -point))], &[("a", 24, 208.0)]);
}

#[test]
fn objects_stay_apart_unless_they_only_close_together() {
    check_parts(&[("a", cube(1)), ("b", cube(1).placed(at(2.0, 0.0, 0.0)))], &[("a", 12, 8.0), ("b", 12, 8.0)]);
    check_parts(&[("a", cube(1)), ("copy", cube(1))], &[("a", 12, 8.0), ("copy", 12, 8.0)]);
    let (mut lid, mut tub) = (cube(1), cube(1));
    tub.triangles = lid.triangles.split_off(2);
    check_parts(
        &[("tub", tub), ("lid", lid), ("flag", sheet(1).placed(at(0.0, 0.0, 9.0)))],
        &[("tub", 12, 8.0), ("flag", 2, 0.0)],
    );
}

#[test]
fn a_hollow_mesh_is_a_room() {
    let room = Shape::from(named(&[("", cuboid(3.0, 3.0, 3.0))]).hollow().least_tolerance(1e-5).build().unwrap());
    let gap = feeler_contact::distance(&room, HOME, &cube(1).shape(), at(0.5, 0.0, 0.0)).unwrap();
    assert_eq!((gap.distance, Mesh::of(&room).unwrap().tolerance()), (1.5, 1e-5));
}

#[test]
fn each_axis_has_its_own_scale() {
    let factors = DVec3::new(2.0, -3.0, 0.5);
    let built = named(&[("", cube(1))]).scale(factors).build().unwrap();
    for mesh in [built, cube(1).mesh().scaled(factors).unwrap()] {
        assert_eq!((mesh.bounding_box(HOME).max, mesh.volume()), (factors.abs(), 24.0));
        assert_eq!(mesh.warnings(), [""; 0]);
    }
    assert_eq!(cube(1).mesh().scaled(DVec3::X).unwrap_err(), MeshError::BadScale(0.0));
}

#[test]
fn the_tolerance_follows_the_digits_and_not_the_place() {
    let text = |digits, decimals| Precision::Decimal { digits, decimals };
    let cases = [
        // Map coordinates with heights to the millimetre, as whole numbers, halves, and with six decimals.
        ([512_340.0, 5_412_870.0, 310.237], text(7, 3), 1e-4),
        ([512_340.5, 5_412_870.5, 310.237], text(8, 3), 1e-3),
        ([512_340.0, 5_412_870.0, 310.237], text(13, 6), 0.0),
        // Seven significant digits round a far coordinate more than a near one.
        ([1234.567, 0.0, 21.23456], text(7, 5), 1e-3),
        ([1000.0, 0.0, 0.0], Precision::Single, 1020.0 * f64::from(f32::EPSILON)),
        ([5e6, 0.0, 0.0], Precision::Single, 1e-4 * 40.0 * 3f64.sqrt()),
    ];
    for ([x, y, z], precision, expected) in cases {
        let mesh = named(&[("", cuboid(20.0, 20.0, 20.0).placed(at(x, y, z)))]).precision(precision).build().unwrap();
        assert!((mesh.tolerance() - expected).abs() < 6e-6, "{} for {precision:?}", mesh.tolerance());
    }
}

#[test]
fn a_point_cloud_is_as_near_as_its_nearest_point() {
    let mut rng = Rng::new(41);
    let points: Vec<DVec3> = (0..2000).map(|_| rng.direction() * rng.range(2.0, 3.0)).collect();
    let cloud = Shape::from(Mesh::from_points(points.clone()).unwrap());
    let mesh = Mesh::of(&cloud).unwrap();
    assert!(mesh.is_point_cloud() && !mesh.is_closed() && mesh.warnings().is_empty() && mesh.parts().len() == 1);
    let block = cuboid(0.3, 0.3, 0.3).shape();
    for _ in 0..100 {
        let pose = rng.pose(2.0);
        let gap = |&point: &DVec3| (pose.inverse().transform_point(point).abs() - 0.3).max(DVec3::ZERO).length();
        let expected = points.iter().map(gap).fold(f64::MAX, f64::min);
        let found = Query::within(0.2).run(&cloud, HOME, &block, pose).unwrap();
        assert!((found.gap.distance - expected).abs() < 1e-12);
        assert_eq!(found.gap.state == State::Overlapping, expected == 0.0);
        if expected > 0.0 {
            assert_eq!(found.contacts.len(), points.iter().filter(|point| gap(point) <= 0.2).count());
        }
        let tip = Query::new().run(&Shape::point(DVec3::ZERO).unwrap(), pose, &cloud, HOME).unwrap();
        let nearest = points.iter().map(|point| point.distance(pose.translation())).fold(f64::MAX, f64::min);
        assert!((tip.gap.distance - nearest).abs() < 1e-12);
    }
}
