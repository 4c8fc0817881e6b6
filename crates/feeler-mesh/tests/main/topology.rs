//! Welding, closedness, winding, cavities, polygons and bad input.

use crate::shapes::*;
use feeler_contact::DVec3;
use feeler_geom::Rng;
use feeler_mesh::{Closure, Mesh, MeshBuilder, MeshError};
use std::f64::consts::TAU;

#[track_caller]
fn check(soup: &Soup, closed: bool, volume: f64, inside: &[[f64; 3]], outside: &[[f64; 3]]) {
    let mesh = soup.mesh();
    mesh.validate().unwrap();
    assert_eq!((mesh.is_closed(), mesh.triangles().len()), (closed, soup.triangles.len()));
    assert!((mesh.volume() - volume).abs() < 1e-12 * (1.0 + volume), "{}", mesh.volume());
    assert!(inside.iter().all(|&point| mesh.contains(point.into())));
    assert!(!outside.iter().any(|&point| mesh.contains(point.into())));
}

#[test]
fn any_winding_gives_the_same_body() {
    let mut rng = Rng::new(1);
    for share in [0, 1, 5, 10] {
        let mut soup = cube(4).map(|point| 3.0 * point).and(cube(2).map(|point| 2.0 * point)).and(cube(1));
        soup.triangles.iter_mut().filter(|_| rng.below(10) < share).for_each(|triangle| triangle.swap(0, 1));
        // A box, a sealed cavity in it, and a loose box in that.
        check(&soup, true, 216.0 - 64.0 + 8.0, &[[2.5, 0.0, 0.0], [0.0; 3]], &[[1.5, 0.0, 0.0], [0.0, 4.0, 0.0]]);
    }
}

#[test]
fn closed_parts_that_cross_are_both_material() {
    let soup = cube(1).and(cuboid(0.5, 0.5, 0.5).placed(at(0.75, 0.0, 0.0)));
    check(&soup, true, 9.0, &[[0.5, 0.0, 0.0], [1.2, 0.0, 0.0], [-0.5, 0.0, 0.0]], &[[1.2, 0.9, 0.0]]);
}

#[test]
fn boxes_that_share_a_vertex_an_edge_or_a_face_stay_closed() {
    for center in [[2.0, 2.0, 2.0], [2.0, 2.0, 0.0], [2.0, 0.0, 0.0]] {
        let soup = cube(1).and(cube(1).placed(at(center[0], center[1], center[2])));
        check(&soup, true, 16.0, &[[0.0; 3], center], &[[0.0, 2.0, 0.0]]);
    }
}

#[test]
fn a_fin_is_a_sheet_and_a_hole_opens_a_box() {
    let fin = sheet(1).placed(at(2.0, 0.0, 1.0));
    check(&cube(1).and(fin), false, 8.0, &[[0.0; 3]], &[[2.0, 0.0, 0.0]]);
    let mut holed = cube(2);
    holed.triangles.pop();
    check(&holed, false, 0.0, &[], &[[0.0; 3]]);
}

#[test]
fn doubled_and_collapsed_triangles_do_not_open_a_box() {
    let mut soup = cube(1);
    soup.triangles.extend([soup.triangles[3], [0, 1, 1], [2, 2, 2]]);
    check(&soup, true, 8.0, &[[0.3, 0.2, 0.1]], &[[2.0, 0.0, 0.0]]);
    assert_eq!(soup.mesh().warnings(), ["triangles that repeat a vertex or another triangle: 3"]);
}

#[test]
fn one_sided_and_two_faced_strips_are_sheets() {
    let moebius = grid([24, 1], |u, v| {
        let (angle, width) = (TAU * (u % 1.0), if u == 1.0 { 0.5 - v } else { v - 0.5 });
        let radius = 2.0 + width * (0.5 * angle).cos();
        DVec3::new(radius * angle.cos(), radius * angle.sin(), width * (0.5 * angle).sin())
    });
    check(&moebius, false, 0.0, &[], &[[2.0, 0.0, 0.0]]);
    let two_faced = Soup { vertices: DVec3::AXES.into(), triangles: vec![[0, 1, 2], [0, 2, 1]] };
    check(&two_faced, false, 0.0, &[], &[[0.3; 3]]);
}

#[test]
fn adjacency_lists_the_triangles_that_share_an_edge_or_a_vertex() {
    let mesh = cube(2).and(sheet(2).placed(at(2.0, 0.0, 1.0))).mesh();
    let holding = |vertices: &[u32]| {
        let holds = |index: &usize| vertices.iter().all(|vertex| mesh.triangles()[*index].contains(vertex));
        (0..mesh.triangles().len()).filter(holds).collect::<Vec<_>>()
    };
    for (index, triangle) in mesh.triangles().iter().enumerate() {
        for side in 0..3 {
            let mut found: Vec<usize> = mesh.neighbors(index, side).chain([index]).collect();
            found.sort_unstable();
            assert_eq!(found, holding(&[triangle[side], triangle[(side + 1) % 3]]));
            assert_eq!(mesh.triangles_at(triangle[side] as usize).collect::<Vec<_>>(), holding(&[triangle[side]]));
        }
    }
}

#[test]
fn cracks_are_welded_within_the_tolerance_only() {
    let mut rng = Rng::new(2);
    let cracked = cube(4).map(|point| point + rng.in_cube(1e-7));
    let build = |builder: MeshBuilder, soup: &Soup| {
        let mut builder = builder;
        soup.triangles.iter().for_each(|triangle| builder.facet(triangle).unwrap());
        builder.build().unwrap()
    };
    let with = |tolerance| build(MeshBuilder::new(cracked.vertices.clone()).tolerance(tolerance), &cracked);
    assert_eq!([1e-6, 1e-9].map(|tolerance| with(tolerance).closure()), [Closure::Watertight, Closure::Mended]);
    // A tolerance wider than the triangles folds none of them.
    assert!((with(10.0).volume() - 8.0).abs() < 1e-5);
    assert!(!build(MeshBuilder::new(cube(1).vertices).weld(false), &cube(1)).is_closed());
}

#[test]
fn concave_polygons_keep_their_area() {
    let mut rng = Rng::new(3);
    for round in 0..200 {
        let count = 4 + rng.below(40);
        let spike = |k: usize| DVec3::X.rotate_z(TAU * k as f64 / count as f64) * rng.range(0.1, 1.0);
        let mut outline: Vec<DVec3> = (0..count).map(spike).collect();
        if round % 2 == 0 {
            // A hole, joined to the outline by a doubled edge.
            let hole = [0.0, -2.0, -4.0, 0.0].map(|angle| DVec3::X.rotate_z(angle) * 0.02);
            outline.extend([outline[0]].into_iter().chain(hole));
        }
        let area: f64 = (0..outline.len()).map(|k| 0.5 * outline[k].cross(outline[(k + 1) % outline.len()]).z).sum();
        let pose = rng.pose(5.0);
        let mut builder = MeshBuilder::new(outline.iter().map(|&point| pose.transform_point(point)).collect());
        builder.facet(&(0..outline.len() as u32).collect::<Vec<_>>()).unwrap();
        let mesh = builder.build().unwrap();
        assert!((mesh.area() - area).abs() < 1e-12, "{round}: {} for {area}", mesh.area());
        assert_eq!(mesh.facets(), vec![0; outline.len() - 2]);
    }
}

#[test]
fn bad_input_is_refused() {
    let corners = || DVec3::AXES.to_vec();
    assert_eq!(Mesh::new(corners(), vec![]).unwrap_err(), MeshError::Empty);
    assert_eq!(
        Mesh::new(corners(), vec![[0, 1, 3]]).unwrap_err(),
        MeshError::BadIndex { facet: 0, vertex: 3, count: 3 }
    );
    assert_eq!(Mesh::new(vec![DVec3::X, DVec3::NAN], vec![[0, 1, 1]]).unwrap_err(), MeshError::BadVertex { vertex: 1 });
    assert_eq!(Mesh::new(vec![DVec3::ZERO, DVec3::X * 1e-40], vec![[0, 1, 1]]).unwrap_err(), MeshError::TooSmall);
    assert_eq!(MeshBuilder::new(corners()).facet(&[0, 1]), Err(MeshError::BadPolygon { facet: 0, corners: 2 }));
    assert_eq!(MeshBuilder::new(corners()).tolerance(-1.0).build().unwrap_err(), MeshError::BadTolerance(-1.0));
    let mesh = cube(1).mesh();
    assert_eq!(mesh.project(DVec3::INFINITY), Err(MeshError::BadPoint));
    assert_eq!(mesh.near_pairs(HOME, &mesh, HOME, -1.0), Err(MeshError::BadDistance(-1.0)));
}

#[test]
fn a_mesh_takes_well_under_400_bytes_a_triangle() {
    let shape = blob(32, &mut Rng::new(4)).shape();
    assert!(shape.memory() < 200 * 12 * 32 * 32, "{}", shape.memory());
}

/// At this count, a build that looked at every pair of copies would take minutes.
#[test]
fn a_great_many_copies_of_one_triangle_are_built_like_any_others() {
    const COPIES: usize = 50_000;
    let far = [DVec3::X, DVec3::Y, DVec3::Z].map(|axis| DVec3::splat(5.0) + axis);
    let [a, b, c] = cube(1).triangles[0].map(|vertex| cube(1).vertices[vertex as usize]);
    // The corners, whether the mesh is still closed, and the area that each copy adds.
    let cases = [([far[0]; 3], false, 0.0), ([far[0], far[0], far[1]], false, 0.0), (far, false, 0.75f64.sqrt())];
    for (corners, closed, area) in cases.into_iter().chain([([a, a, b], true, 0.0), ([a, b, c], true, 2.0)]) {
        let shape = Soup { vertices: corners.to_vec(), triangles: vec![[0, 1, 2]; COPIES] }.and(cube(1)).shape();
        let mesh = Mesh::of(&shape).unwrap();
        assert_eq!((mesh.is_closed(), mesh.triangles().len()), (closed, COPIES + 12));
        assert!((mesh.volume() - 8.0).abs() < 1e-12 && (mesh.area() - 24.0 - area * COPIES as f64).abs() < 1e-4);
        assert!(mesh.project(corners[2]).unwrap().distance < 1e-12);
        assert!(mesh.warnings().iter().any(|warning| warning.contains("repeat")));
    }
}

#[test]
fn a_segment_is_crossed_from_any_distance_and_after_a_rebuild() {
    let mut mesh = cube(4).mesh();
    for _ in 0..2 {
        for far in [0.5, 3.0, 1e9] {
            let (from, aside) = (DVec3::new(-far, 0.1, 0.2), DVec3::Y * 2.0);
            assert!(mesh.is_crossed(from, from.with_x(2.0)) && mesh.is_crossed(from.with_x(2.0), from));
            assert!(
                !mesh.is_crossed(from + aside, from.with_x(2.0) + aside) && !mesh.is_crossed(from, from.with_y(0.3))
            );
        }
        mesh.rebuild_hierarchy();
        mesh.validate().unwrap();
    }
}

#[test]
fn only_a_rising_list_of_a_meshs_triangles_thins_it() {
    let shape = cube(1).shape();
    assert!(Mesh::thinned(&shape, &[0, 11]).is_some());
    assert!([&[][..], &[1, 0], &[1, 1], &[0, 12]].iter().all(|kept| Mesh::thinned(&shape, kept).is_none()));
}
