//! What a solid tells of its parts, against what it was built from.

use feeler_brep::raw::{BuildOptions, RawSolid};
use feeler_brep::{DVec2, DVec3, Pose, Shape, Solid, SolidError};
use feeler_geom::Rng;

/// An L-shaped prism, whose ends are not convex.
fn bracket() -> (Vec<DVec3>, Vec<Vec<usize>>) {
    let outline = [[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]].map(DVec2::from);
    let points = [0.0, 1.0].into_iter().flat_map(|z| outline.map(|corner| corner.extend(z))).collect();
    let walls = (0..6).map(|k| vec![k, (k + 1) % 6, (k + 1) % 6 + 6, k + 6]);
    (points, walls.chain([(0..6).rev().collect(), (6..12).collect()]).collect())
}

#[test]
fn loops_give_back_the_polygons_and_the_volume() {
    let (points, polygons) = bracket();
    let pose = Rng::new(1).pose(5.0);
    let points: Vec<DVec3> = points.iter().map(|&point| pose.transform_point(point)).collect();
    let solid = Solid::polyhedron(&points, &polygons).unwrap();
    let model = solid.model();
    assert_eq!([model.vertices.len(), model.edges.len(), model.faces.len(), model.shells.len()], [12, 18, 8, 1]);

    let mut volume = 0.0;
    for (face, polygon) in model.faces.iter().zip(&polygons) {
        let loops: Vec<Vec<usize>> = face.trim.loops().map(Iterator::collect).collect();
        let start =
            |&slot: &usize| model.edges[face.uses[slot].edge].vertices[usize::from(!face.uses[slot].face_on_left)];
        let mut corners: Vec<usize> = loops[0].iter().map(start).collect();
        let first = corners.iter().position(|&corner| corner == polygon[0]).unwrap();
        corners.rotate_left(first);
        assert_eq!((loops.len(), &corners), (1, polygon));

        // The divergence theorem, with the normal that the face gives.
        let sides = (0..corners.len()).map(|k| points[corners[k]].cross(points[corners[(k + 1) % corners.len()]]));
        let inside = face.trim.interior_points()[0];
        volume += sides.sum::<DVec3>().length() * face.normal(inside).dot(face.surface.point(inside)) / 6.0;
    }
    assert!((volume - 4.0).abs() < 1e-12, "{volume}");
}

#[test]
fn a_shape_gives_back_its_solids() {
    let (ball, point) = (Solid::sphere(2.0).unwrap(), Shape::point(DVec3::ZERO).unwrap());
    let both = Shape::compound([(point, Pose::IDENTITY, "tip"), (ball.shape(), Pose::IDENTITY, "ball")]).unwrap();
    assert_eq!([0, 1, 2].map(|part| Solid::of_part(&both, part).map(Solid::face_count)), [None, Some(1), None]);
}

#[test]
fn a_description_that_makes_no_solid_is_refused() {
    let (points, polygons) = bracket();
    let sound = RawSolid::polyhedron(&points, &polygons).unwrap();
    let faults: [fn(&mut RawSolid); 5] = [
        |raw| raw.shells.clear(),
        |raw| raw.vertices.truncate(3),
        |raw| raw.edges.truncate(3),
        |raw| raw.vertices[2].point = DVec3::NAN,
        |raw| raw.vertices[2].point += 2.0,
    ];
    for fault in faults {
        let mut raw = sound.clone();
        fault(&mut raw);
        assert!(Solid::build(raw, BuildOptions::default()).is_err());
    }
    assert!(matches!(Solid::polyhedron(&points, &[vec![0, 1, 12]]), Err(SolidError::Topology { .. })));

    let profile =
        |corners: &[[f64; 2]]| Solid::revolution(&corners.iter().map(|&at| (at.into(), 0.0)).collect::<Vec<_>>());
    for corners in
        [&[][..], &[[1.0, 0.0]], &[[0.0, 0.0], [-1.0, 0.0], [0.0, 1.0]], &[[0.0, 0.0], [f64::NAN, 0.0], [0.0, 1.0]]]
    {
        assert!(profile(corners).is_err(), "{corners:?}");
    }
}
