//! The inside of meshes with small flaws, and the lack of one in meshes that are really open.

use crate::shapes::*;
use feeler_contact::{DVec3, Pose, Query, Shape, State};
use feeler_geom::Rng;
use feeler_mesh::{Closure, Mesh};
use std::f64::consts::TAU;

/// Checks a flawed mesh of the box with these half-sides against that box, along the axes and in random frames.
#[track_caller]
fn check(soup: &Soup, half: DVec3, error: f64) {
    let mut rng = Rng::new(40);
    let tool = cuboid(0.01, 0.01, 0.01).shape();
    for pose in [HOME, rng.pose(3.0), rng.pose(3.0)] {
        let shape = soup.clone().placed(pose).shape();
        let mesh = Mesh::of(&shape).unwrap();
        assert_eq!(mesh.closure(), Closure::Mended, "{:?}", mesh.warnings());
        assert!((mesh.volume() - 8.0 * half.element_product()).abs() <= 1e-12 + 24.0 * error, "{}", mesh.volume());

        // The points of a lattice lie on inner walls, and in line with seams.
        for index in 0..200 {
            let point = if index < 100 { (rng.in_cube(1.4) * 2.0).round() * 0.45 } else { rng.in_cube(1.4) } * half;
            let beyond = point.abs() - half;
            let (distance, place) = (beyond.max(DVec3::ZERO).length(), pose.transform_point(point));
            if beyond.max_element().abs() < 0.03 {
                continue;
            }
            let state = if distance > 0.0 { State::Separated } else { State::Overlapping };
            let found = Query::within(0.5).run(&shape, HOME, &Shape::point(place).unwrap(), HOME).unwrap();
            assert_eq!((found.gap.state, mesh.contains(place)), (state, distance == 0.0), "{point}");
            assert!((found.gap.distance - distance).abs() <= 1e-12 + error);
            if error == 0.0 && distance > 0.0 && distance < 0.49 {
                assert_eq!(found.contacts.len(), 1, "{point}");
            }
            let beside = Query::new().run(&shape, HOME, &tool, Pose::from_translation(place).unwrap()).unwrap();
            assert_eq!(beside.gap.state, state);
        }
    }
}

fn reversed(mut soup: Soup) -> Soup {
    soup.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    soup
}

/// Some of the six faces of a cube: +x, -x, +y, -y, +z and -z.
fn faces(cells: u32, wanted: impl Fn(usize) -> bool) -> Soup {
    let mut soup = cube(cells);
    let each = soup.triangles.len() / 6;
    soup.triangles = soup
        .triangles
        .chunks(each)
        .enumerate()
        .filter(|face| wanted(face.0))
        .flat_map(|face| face.1.to_vec())
        .collect();
    soup
}

#[test]
fn t_junctions_leave_a_box_closed() {
    check(&faces(1, |face| face != 4).and(faces(4, |face| face == 4)), DVec3::ONE, 0.0);
    let each_its_own = (0..6).map(|own| faces([1, 2, 3, 5, 7, 4][own], |face| face == own));
    check(&each_its_own.fold(Soup::default(), |all, face| reversed(all).and(face)), DVec3::ONE, 0.0);
}

#[test]
fn hairline_cracks_leave_a_box_closed() {
    for width in [1e-9, 1e-6, 1e-3] {
        let lid = faces(2, |face| face == 4).placed(at(0.0, 0.0, width));
        check(&faces(1, |face| face != 4).and(lid), DVec3::ONE, width);
    }
}

#[test]
fn doubled_faces_leave_a_box_closed() {
    check(&cube(2).and(reversed(faces(2, |face| face == 1))), DVec3::ONE, 0.0);
    check(&cube(2).and(reversed(cube(2))), DVec3::ONE, 0.0);
    // A quarter turn cuts the same square along its other diagonal.
    let recut = faces(1, |face| face == 4).map(|point| DVec3::new(-point.y, point.x, point.z));
    check(&cube(1).and(recut.clone()), DVec3::ONE, 0.0);
    check(&reversed(recut).and(cube(1)), DVec3::ONE, 0.0);
}

#[test]
fn inner_walls_and_mirrored_halves_leave_a_box_closed() {
    let (left, half) = (cube(2).placed(at(-1.0, 0.0, 0.0)), DVec3::new(2.0, 1.0, 1.0));
    let right = |soup: Soup| soup.placed(at(1.0, 0.0, 0.0));
    check(&left.clone().and(right(faces(2, |face| face != 1))), half, 0.0);
    check(&left.clone().and(right(cube(2))), half, 0.0);
    check(&left.clone().and(right(reversed(cube(2)))), half, 0.0);
    check(&left.clone().and(left.map(|point| point.with_x(-point.x))), half, 0.0);
}

#[test]
fn a_void_among_boxes_that_share_their_faces_stays_empty() {
    let centers =
        (0..27).filter(|&index| index != 13).map(|index| [index % 3, index / 3 % 3, index / 9].map(f64::from));
    let mesh =
        centers.fold(Soup::default(), |all, [x, y, z]| all.and(cube(1).placed(at(2.0 * x, 2.0 * y, 2.0 * z)))).mesh();
    assert!(mesh.is_closed() && (mesh.volume() - 208.0).abs() < 1e-10);
    assert!(mesh.contains(DVec3::new(1.0, 0.1, 0.2)) && !mesh.contains(DVec3::splat(2.0)));
}

#[test]
fn what_is_really_open_has_no_inside() {
    let lifted = faces(1, |face| face != 4).and(faces(1, |face| face == 4).placed(at(0.0, 0.0, 0.05)));
    let ring = |height: f64| grid([64, 1], |u, v| DVec3::X.rotate_z(TAU * (u % 1.0)) + DVec3::Z * height * v);
    let two_layers = sheet(4).and(reversed(sheet(4)).placed(at(0.0, 0.0, 1e-4)));
    for soup in [faces(16, |face| face != 4), lifted, ring(1.0), ring(1e-4), two_layers] {
        let mesh = soup.mesh();
        assert_eq!(mesh.closure(), Closure::Open);
        assert!(!mesh.contains(DVec3::splat(5e-5)));
    }
    assert_eq!(cube(1).and(sheet(1).placed(at(0.0, 0.0, 3.0))).mesh().closure(), Closure::Partly);
}

/// At this count, rays that crossed every shell would take minutes.
#[test]
fn concentric_shells_alternate_to_any_depth() {
    let shells = (1..=3000).map(|size| cube(1).map(|point| point * f64::from(size)));
    let mesh = shells.fold(Soup::default(), Soup::and).mesh();
    for size in [0, 1, 2, 1500, 1501, 2999] {
        assert_eq!(mesh.contains(DVec3::new(f64::from(size) + 0.5, 0.1, 0.2)), size % 2 == 1);
    }
}
