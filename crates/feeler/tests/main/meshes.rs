//! A mesh against solids, convex shapes and points, checked triangle by triangle and against the same body as a mesh.

use feeler::{ContactKind, Convex, DQuat, DVec3, Mesh, Pose, Query, Shape, Solid, State, Tracker, convex_shape};
use feeler_geom::Rng;

const HOME: Pose = Pose::IDENTITY;

/// The cube from -1 to 1 with each face cut into cells, and each vertex then moved.
fn cube(cells: u32, faces: usize, place: impl Fn(DVec3) -> DVec3) -> Mesh {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for face in 0..faces {
        let [x, y, z] = [0, 1, 2].map(|k| DVec3::AXES[(face / 2 + k) % 3]);
        let side = if face % 2 == 0 { 1.0 } else { -1.0 };
        for (i, j) in (0..=cells).flat_map(|j| (0..=cells).map(move |i| (i, j))) {
            let ([u, v], k) =
                ([i, j].map(|index| 2.0 * f64::from(index) / f64::from(cells) - 1.0), vertices.len() as u32);
            vertices.push(place(x * u * side + y * v + z * side));
            if i < cells && j < cells {
                triangles.extend([[k, k + 1, k + cells + 2], [k, k + cells + 2, k + cells + 1]]);
            }
        }
    }
    Mesh::new(vertices, triangles).unwrap()
}

/// A bumpy ball, or with fewer than six faces an open bowl.
fn blob(faces: usize, rng: &mut Rng) -> Mesh {
    let waves = [(); 3].map(|()| rng.in_cube(6.0));
    cube(4, faces, |point| {
        point.normalize() * (1.0 + waves.iter().map(|wave| 0.08 * wave.dot(point.normalize()).sin()).sum::<f64>())
    })
}

#[test]
fn distances_and_states_agree_with_each_triangle_in_turn() {
    let half = DVec3::new(0.1, 0.2, 0.3);
    let solids = [
        (Solid::sphere(0.2), Convex::sphere(0.2)),
        (Solid::cuboid(half), Convex::cuboid(half)),
        (Solid::cylinder(0.3, 0.15), Convex::cylinder(0.3, 0.15)),
        (Solid::cone(0.3, 0.2), Convex::cone(0.3, 0.2)),
        (Solid::ellipsoid(half), Convex::ellipsoid(half)),
    ];
    let mut rng = Rng::new(1);
    let mut others: Vec<(Shape, Convex)> =
        solids.into_iter().map(|(solid, convex)| (solid.unwrap().shape(), convex.unwrap())).collect();
    let hull = Convex::hull(&[(); 12].map(|()| rng.in_cube(0.3)));
    for convex in [Convex::capsule(0.3, 0.1), Convex::point(DVec3::ZERO), hull].map(Result::unwrap) {
        others.push((convex_shape(convex.clone()), convex));
    }
    let mut overlaps = 0;
    for (index, (other, convex)) in others.iter().enumerate() {
        for faces in [6, 4] {
            let mesh = blob(faces, &mut rng);
            let shape = Shape::from(mesh.clone());
            let mut trackers = [Tracker::new(&shape, other, Query::new()), Tracker::new(other, &shape, Query::new())];
            for _ in 0..12 {
                let pose = rng.pose(1.3);
                let apart = |corners: &[u32; 3]| {
                    let corners = corners.map(|vertex| mesh.vertices()[vertex as usize]);
                    feeler_convex::distance(&feeler_convex::Vertices::new(&corners).unwrap(), HOME, convex, pose)
                        .distance
                };
                let least = mesh.triangles().iter().map(apart).fold(f64::MAX, f64::min);
                let overlap = least == 0.0 || mesh.contains(pose.translation());
                overlaps += usize::from(overlap);
                for (tracker, [a, b]) in trackers.iter_mut().zip([[HOME, pose], [pose, HOME]]) {
                    let gap = &tracker.update(a, b).unwrap().gap;
                    assert_eq!(gap.state, if overlap { State::Overlapping } else { State::Separated }, "shape {index}");
                    assert!(
                        overlap || (gap.distance - least).abs() < 1e-9,
                        "shape {index}: {} for {least}",
                        gap.distance
                    );
                }
            }
        }
    }
    assert!((40..150).contains(&overlaps), "{overlaps}");
}

#[test]
fn a_solid_box_has_the_contacts_of_a_meshed_one() {
    let (mut rng, half, mut total) = (Rng::new(2), DVec3::new(0.9, 0.7, 0.3), 0);
    let (solid, meshed) = (Solid::cuboid(half).unwrap().shape(), Shape::from(cube(1, 6, |point| point * half)));
    for round in 0..80 {
        let mesh = Shape::from(blob([6, 4][round % 2], &mut rng));
        let (query, pose) = (Query::within(1.5), Pose::new(rng.direction() * 1.8, rng.rotation()).unwrap());
        let [found, expected] = [&solid, &meshed].map(|other| query.run(&mesh, HOME, other, pose).unwrap());
        if [&found, &expected].iter().all(|report| report.gap.state == State::Overlapping) {
            // The way out is searched to a share of its length.
            let depths = [found, expected].map(|report| -report.contacts[0].gap);
            assert!((depths[0] / depths[1] - 1.0).abs() < 0.05, "round {round}: {depths:?}");
            continue;
        }
        assert_eq!(
            (found.gap.state, found.contacts.len()),
            (expected.gap.state, expected.contacts.len()),
            "round {round}"
        );
        for (found, expected) in found.contacts.iter().zip(&expected.contacts) {
            assert!((found.gap - expected.gap).abs() < 1e-12 && found.point_a.distance(expected.point_a) < 1e-7);
        }
        total += found.contacts.len();
    }
    assert!(total > 60, "{total}");
}

#[test]
fn solids_rest_on_a_meshed_floor() {
    let floor = Shape::from(cube(8, 6, |point| point * DVec3::new(4.0, 4.0, 1.0) - DVec3::Z));
    let (ball, block) = (Solid::sphere(1.0).unwrap().shape(), Solid::cuboid(DVec3::ONE).unwrap().shape());
    let query = Query::within(0.2).max_depth(0.05).angle(0.05);
    // Over the inside of a triangle, an edge and a vertex.
    for [x, y] in [[0.3, 0.1], [0.5, 0.5], [0.0, 0.0]] {
        for (gap, state) in [(0.1, State::Separated), (0.0, State::Touching), (-0.01, State::Overlapping)] {
            let pose = Pose::from_translation(DVec3::new(x, y, 1.0 + gap)).unwrap();
            for (shape, count, kind) in [(&ball, 1, ContactKind::Isolated), (&block, 4, ContactKind::Conformal)] {
                let report = query.run(&floor, HOME, shape, pose).unwrap();
                assert_eq!((report.gap.state, report.contacts.len()), (state, count), "{x} {y} {gap}");
                assert!(
                    report.contacts.iter().all(|contact| (contact.gap - gap).abs() < 1e-12 && contact.kind == kind)
                );
            }
        }
    }
    let tilted =
        Pose::new(DVec3::new(0.1, 0.2, 1.05), DQuat::from_rotation_x(0.01) * DQuat::from_rotation_y(0.02)).unwrap();
    let contacts = query.run(&floor, HOME, &block, tilted).unwrap().contacts;
    assert!(
        contacts.len() == 4 && contacts.iter().all(|contact| contact.normal.distance(DVec3::Z) < 1e-12),
        "{contacts:?}"
    );
}

#[test]
fn a_tracker_against_a_solid_sees_every_deformation() {
    let mut rng = Rng::new(3);
    let mut tracker =
        Tracker::new(&blob(6, &mut rng).into(), &Solid::sphere(0.25).unwrap().shape(), Query::within(0.5));
    let center = DVec3::new(1.2, 0.5, 0.4);
    for _ in 0..60 {
        let mesh = Mesh::of_mut(&mut tracker.shapes_mut()[0]).unwrap();
        let vertex = mesh.triangles()[mesh.project(center).unwrap().triangle][rng.below(3)] as usize;
        mesh.move_vertices(&[(vertex, mesh.vertices()[vertex] * rng.range(0.93, 1.07))]).unwrap();
        let expected = (mesh.project(center).unwrap().distance - 0.25).max(0.0);
        let found = tracker.update(HOME, Pose::from_translation(center).unwrap()).unwrap().gap.distance;
        assert!((found - expected).abs() < 1e-12, "{found} for {expected}");
    }
}

#[test]
fn a_convex_shape_finds_the_points_of_a_cloud_and_the_walls_of_a_hole() {
    let block = convex_shape(Convex::cuboid(DVec3::new(1.0, 1.0, 2.0)).unwrap());

    let lattice = (0..1000).map(|i| DVec3::from([i % 10, i / 10 % 10, i / 100].map(f64::from)) * 5.0);
    let cloud = Shape::from(Mesh::from_points(lattice.collect()).unwrap());
    for (x, state, distance) in
        [(22.5, State::Separated, 1.5), (21.0, State::Touching, 0.0), (20.3, State::Overlapping, 0.0)]
    {
        let pose = Pose::from_translation(DVec3::new(x, 20.2, 20.1)).unwrap();
        for gap in [feeler::distance(&cloud, HOME, &block, pose), feeler::distance(&block, pose, &cloud, HOME)] {
            assert!(
                gap.as_ref().is_ok_and(|gap| gap.state == state && (gap.distance - distance).abs() < 1e-12),
                "{gap:?}"
            );
        }
    }

    // A square ring, whose hole the block fits exactly.
    let corner = |i: u32| {
        let ([x, y], [size, z]) = (
            [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]][i as usize % 4],
            [[1.0, -1.0], [3.0, -1.0], [3.0, 1.0], [1.0, 1.0]][i as usize / 4],
        );
        DVec3::new(size * x, size * y, z)
    };
    let quads = (0..16)
        .map(|i| [i, i / 4 * 4 + (i + 1) % 4])
        .flat_map(|[a, b]| [[a, b, (b + 4) % 16], [a, (b + 4) % 16, (a + 4) % 16]]);
    let ring = Shape::from(Mesh::new((0..16).map(corner).collect(), quads.collect()).unwrap());
    let report = Query::within(0.5).run(&ring, HOME, &block, HOME).unwrap();
    assert_eq!((report.gap.state, report.contacts.len()), (State::Touching, 16));
}
