//! No bound is ever stale, and trackers carry on.

use crate::shapes::*;
use crate::{distance, minima};
use feeler_contact::{DVec3, Pose, Query, Tracker};
use feeler_geom::Rng;
use feeler_mesh::{Mesh, MeshError};

fn nudges(mesh: &Mesh, count: usize, size: f64, rng: &mut Rng) -> Vec<(usize, DVec3)> {
    let mut nudge = || {
        let index = rng.below(mesh.vertices().len());
        (index, mesh.vertices()[index] + rng.in_cube(size))
    };
    (0..count).map(|_| nudge()).collect()
}

#[test]
fn answers_after_random_changes_agree_with_brute_force() {
    let (mut rng, mut total) = (Rng::new(40), 0);
    for round in 0..4 {
        let shapes = [blob(4, &mut rng).shape(), hills(10, &mut rng).shape()];
        let mut tracker = Tracker::new(&shapes[round % 2], &shapes[1 - round % 2], Query::within(0.7));
        for step in 0..16 {
            let mesh = Mesh::of_mut(&mut tracker.shapes_mut()[step % 2]).unwrap();
            match (step / 2 % 4, mesh.is_closed()) {
                (0, _) => {
                    let (wave, way) = (rng.in_cube(2.0), rng.in_cube(0.1));
                    let bent: Vec<DVec3> =
                        mesh.vertices().iter().map(|&point| point + way * wave.dot(point).sin()).collect();
                    mesh.set_vertices(&bent)
                }
                (1, false) => mesh.remove_triangles(&[(); 9].map(|()| rng.below(mesh.triangles().len()))),
                (2, false) => mesh.add_triangles(&[rng.in_cube(1.0)], &[[0, 1, mesh.vertices().len() as u32]]),
                _ => mesh.move_vertices(&nudges(mesh, 8, 0.04, &mut rng)),
            }
            .unwrap();
            mesh.validate().unwrap();
            let poses = [HOME, Pose::new(rng.direction() * 1.9, rng.rotation()).unwrap()];
            distance::check(&mut tracker, poses);
            total += minima::check(&mut tracker, poses);
        }
    }
    assert!(total > 100, "{total}");
}

#[test]
fn bounds_hold_through_many_small_moves_and_wild_ones() {
    let mut rng = Rng::new(41);
    for mut mesh in [blob(8, &mut rng).mesh(), hills(23, &mut rng).mesh(), litter(5, &mut rng).mesh()] {
        for step in 0..1500 {
            let size = if step % 300 == 299 { 5.0 } else { 0.004 };
            mesh.move_vertices(&nudges(&mesh, 1 + mesh.vertices().len() / 100, size, &mut rng)).unwrap();
            if step % 25 == 24 {
                mesh.validate().unwrap();
                let corners = mesh.triangles().as_flattened().iter().map(|&vertex| mesh.vertices()[vertex as usize]);
                assert_eq!(mesh.bounding_box(Pose::IDENTITY), feeler_geom::Aabb::from_points(corners));
            }
        }
    }
}

#[test]
fn a_scrambled_hierarchy_is_rebuilt_and_a_bent_one_is_not() {
    let mut rng = Rng::new(42);
    let crumbs = litter(4000, &mut rng)
        .vertices
        .chunks(3)
        .flat_map(|corners| {
            let center = corners[0];
            DVec3::AXES.map(|axis| center + axis * 0.01)
        })
        .collect::<Vec<_>>();
    let soup = Soup { triangles: (0..4000).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect(), vertices: crumbs };
    let mut shape = soup.shape();
    let mesh = Mesh::of_mut(&mut shape).unwrap();
    mesh.set_vertices(&soup.clone().map(|point| point.rotate_z(0.3 * point.z) * 2.0).vertices).unwrap();
    assert_eq!(mesh.rebuilt_subtrees(), 0);
    // The same triangles, under other numbers.
    let shuffled: Vec<DVec3> = (0..12_000).map(|k| soup.vertices[k / 3 * 1237 % 4000 * 3 + k % 3]).collect();
    mesh.set_vertices(&shuffled).unwrap();
    assert!(mesh.rebuilt_subtrees() > 0);
    mesh.validate().unwrap();
    let work = |shape| Query::new().run(shape, HOME, &cube(2).shape(), at(2.5, 0.0, 0.0)).unwrap().work.steps();
    assert!(work(&shape) < 2 * work(&soup.shape()));
}

#[test]
fn a_mirrored_mesh_still_faces_outwards() {
    let mut mesh = cube(2).mesh();
    mesh.set_vertices(&cube(2).map(|point| point.with_x(-point.x)).vertices).unwrap();
    mesh.validate().unwrap();
    assert_eq!(mesh.volume(), 8.0);
}

#[test]
fn a_contact_keeps_its_id_while_the_mesh_deforms_in_place() {
    let dome = |height: f64| sheet(16).map(|point| point.with_z(height * (1.0 - point.length_squared())));
    let mut tracker = Tracker::new(&dome(0.1).shape(), &cuboid(3.0, 3.0, 1.0).shape(), Query::within(1.0));
    let (lid, address) = (at(0.1, 0.3, 1.6), Mesh::of(&tracker.shapes()[0]).unwrap().vertices().as_ptr());
    let id = tracker.contacts(HOME, lid).unwrap()[0].id;
    for height in (11..50).map(|step| 0.01 * f64::from(step)) {
        let mesh = Mesh::of_mut(&mut tracker.shapes_mut()[0]).unwrap();
        mesh.set_vertices(&dome(height).vertices).unwrap();
        assert_eq!(mesh.vertices().as_ptr(), address);
        let [contact] = tracker.contacts(HOME, lid).unwrap() else { panic!("one contact") };
        assert!(contact.id == id && (contact.gap - (0.6 - height)).abs() < 1e-14);
    }
}

#[test]
fn triangles_come_and_go_and_a_refused_change_changes_nothing() {
    let mut mesh = cube(1).mesh();
    let lid = mesh.triangles()[4];
    mesh.remove_triangles(&[4]).unwrap();
    assert!(!mesh.is_closed() && mesh.facets()[3..5] == [3, 5]);
    mesh.add_triangles(&[], &[[lid[0], lid[2], lid[1]]]).unwrap();
    assert!(mesh.is_closed() && mesh.volume() == 8.0 && mesh.facets()[11] == 12);

    assert_eq!(mesh.move_vertices(&[(0, DVec3::ZERO), (1, DVec3::NAN)]), Err(MeshError::BadVertex { vertex: 1 }));
    assert!(matches!(mesh.move_vertices(&[(99, DVec3::ZERO)]), Err(MeshError::NoSuchElement { index: 99, .. })));
    assert_eq!(mesh.set_vertices(&[DVec3::ZERO]), Err(MeshError::VertexCount { expected: 24, found: 1 }));
    assert_eq!(mesh.remove_triangles(&(0..12).collect::<Vec<_>>()), Err(MeshError::Empty));
    assert!(matches!(mesh.add_triangles(&[DVec3::X], &[[0, 1, 25]]), Err(MeshError::BadIndex { vertex: 25, .. })));
    assert!(mesh.vertices() == cube(1).vertices && mesh.volume() == 8.0);
}
