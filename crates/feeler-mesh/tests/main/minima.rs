//! Local minima between meshes and within one, and following them.

use crate::brute;
use crate::shapes::*;
use feeler_contact::backend::{Culling, with_culling};
use feeler_contact::{Contact, ContactKind, DVec3, Pose, Query, Shape, State, Tracker};
use feeler_geom::Rng;
use feeler_mesh::{Mesh, MeshError, self_contacts, self_tracker};

fn is_at(contact: &Contact, gap: f64, points: [DVec3; 2]) -> bool {
    (contact.gap - gap).abs() < 1e-11
        && contact.point_a.distance(points[0]) + contact.point_b.distance(points[1]) < 1e-6
}

/// Compares a tracker's contacts with brute force, if the meshes are apart. Returns their number.
#[track_caller]
pub fn check(tracker: &mut Tracker, poses: [Pose; 2]) -> usize {
    let report = tracker.update(poses[0], poses[1]).unwrap().clone();
    if report.gap.state != State::Separated {
        return 0;
    }
    let meshes = tracker.shapes().each_ref().map(|shape| Mesh::of(shape).unwrap());
    let [a, b] = [0, 1].map(|k| brute::triangles(meshes[k], poses[k]));
    let expected = brute::minima([&a, &b], meshes.map(Mesh::is_closed), tracker.query().max_distance().unwrap());
    for &(gap, points) in &expected {
        assert!(report.contacts.iter().any(|contact| is_at(contact, gap, points)), "{gap} at {points:?} is missing");
    }
    for contact in &report.contacts {
        assert!(expected.iter().any(|&(gap, points)| is_at(contact, gap, points)), "{contact:?} is no minimum");
        assert!((contact.point_a + contact.normal * contact.gap).distance(contact.point_b) < 1e-11);
    }
    assert_eq!(report.contacts.len(), expected.len());
    expected.len()
}

#[test]
fn random_pairs_have_the_minima_of_brute_force() {
    let (mut rng, mut total) = (Rng::new(20), 0);
    for round in 0..16 {
        let mut pick = |index| {
            if index % 4 == 3 {
                litter(70, &mut rng).map(|point| point.with_z(0.3 * point.z))
            } else {
                any(index, &mut rng)
            }
        };
        let (mut a, mut b) = (pick(round), pick(round / 4));
        // A sliver's two long sides are one edge to brute force, and two to the mesh.
        for soup in [&mut a, &mut b].into_iter().filter(|soup| soup.triangles.len() == 70) {
            soup.triangles.retain(|triangle| triangle[0] % 24 != 0);
        }
        let mut tracker = Tracker::new(&a.shape(), &b.shape(), Query::within(0.9));
        for _ in 0..6 {
            total += check(&mut tracker, [HOME, Pose::new(rng.direction() * 2.1, rng.rotation()).unwrap()]);
        }
    }
    assert!(total > 300, "{total}");
}

#[test]
fn cones_save_work_and_change_nothing() {
    let mut rng = Rng::new(21);
    let (mut with, mut without) = (0, 0);
    for round in 0..12 {
        let a = blob(16, &mut rng).shape();
        let b = if round % 2 == 0 { blob(8, &mut rng) } else { hills(24, &mut rng) }.shape();
        let query = Query::within(0.4).angle([0.0, 0.05, 0.0][round % 3]).max_depth([0.0, 0.0, 0.1][round % 3]);
        let pose = Pose::new(rng.direction() * [2.1, 1.6][round % 2], rng.rotation()).unwrap();
        let run = |cones| with_culling(query, Culling { cones, ..Culling::ALL }).run(&a, HOME, &b, pose).unwrap();
        let (culled, plain) = (run(true), run(false));
        assert_eq!(culled.contacts, plain.contacts);
        (with, without) = (with + culled.work.steps(), without + plain.work.steps());
    }
    assert!(2 * with < without, "{with} against {without}");
}

#[test]
fn all_minima_at_any_range_cost_a_small_share_of_all_pairs() {
    let (mut rng, mut total) = (Rng::new(24), 0);
    for round in 0..12 {
        let a = blob(8, &mut rng).map(|point| point + 0.02 * (40.0 * point).map(f64::sin));
        let b = [hills(16, &mut rng), cube(4), blob(4, &mut rng), litter(70, &mut rng)][round % 4].clone();
        let (a, b) = (a.shape(), b.shape());
        let query = Query::within(20.0).angle([0.0, 0.05, 0.0][round % 3]).max_depth([0.0, 0.0, 0.1][round % 3]);
        let pose = Pose::new(rng.direction() * [3.0, 3.0, 1.7][round % 3], rng.rotation()).unwrap();
        let pose = if round == 9 { at(0.0, 0.0, 4.0) } else { pose };
        let run = |cones| with_culling(query, Culling { cones, ..Culling::ALL }).run(&a, HOME, &b, pose).unwrap();
        let (culled, plain) = (run(true), run(false));
        assert_eq!(culled.contacts.len(), plain.contacts.len(), "round {round}");
        assert!(plain.contacts.iter().all(|one| culled.contacts.iter().any(|other| is_at(
            other,
            one.gap,
            [one.point_a, one.point_b]
        ))));
        // Loose triangles have normals every way, and an overlap adds the same search for a way out to both.
        let is_plain = round % 4 != 3 && plain.gap.state == State::Separated;
        assert!(!is_plain || 10 * culled.work.steps() < plain.work.steps(), "{:?} {:?}", culled.work, plain.work);
        total += plain.contacts.len();
    }
    assert!(total > 100, "{total}");
}

#[test]
fn a_point_has_the_minima_of_brute_force_at_any_range() {
    let (mut rng, mut total) = (Rng::new(25), 0);
    for soup in [blob(8, &mut rng), hills(16, &mut rng)] {
        let shape = soup.map(|point| point + 0.03 * (40.0 * point).map(f64::sin)).shape();
        let mesh = Mesh::of(&shape).unwrap();
        for _ in 0..10 {
            let point = rng.direction() * 2.5;
            let tip = Shape::point(point).unwrap();
            let expected =
                brute::minima([&brute::triangles(mesh, HOME), &[[point; 3]]], [mesh.is_closed(), false], 9.0);
            let report = Query::within(9.0).run(&shape, HOME, &tip, HOME).unwrap();
            assert!(
                expected.iter().all(|&(gap, points)| report.contacts.iter().any(|found| is_at(found, gap, points)))
            );
            assert_eq!(report.contacts.len(), expected.len());
            assert_eq!(feeler_contact::contacts(&tip, HOME, &shape, HOME, 9.0).unwrap().len(), expected.len());
            assert!(report.work.steps() < 1000, "{:?}", report.work);
            total += expected.len();
        }
    }
    assert!(total > 30, "{total}");
}

#[test]
fn following_keeps_up_with_the_global_search() {
    let mut rng = Rng::new(22);
    let (mut followed, mut lost, mut steps, mut fresh_steps) = (0, 0, 0, 0);
    for _ in 0..4 {
        let (a, b) = (blob(32, &mut rng).shape(), blob(16, &mut rng).shape());
        let (query, axis) = (Query::within(1.0), rng.direction());
        let pose = |frame: u32| {
            turned(axis, 0.002 * f64::from(frame)) * at(2.7, 0.0, 0.0) * turned(DVec3::Z, 0.001 * f64::from(frame))
        };
        let mut servo = Tracker::new(&a, &b, query);
        servo.reserve(64);
        for frame in 0..200 {
            let fresh = query.run(&a, HOME, &b, pose(frame)).unwrap();
            if frame % 20 == 0 {
                servo.adopt(&fresh.contacts);
            }
            let contacts = servo.follow(HOME, pose(frame)).unwrap();
            let is_true = |contact: &Contact| {
                fresh.contacts.iter().any(|other| is_at(other, contact.gap, [contact.point_a, contact.point_b]))
            };
            assert!(contacts.iter().all(is_true));
            let nearest = |contacts: &[Contact]| contacts.first().map_or(1.0, |contact| contact.gap);
            lost += usize::from(nearest(contacts) > nearest(&fresh.contacts) + 1e-3);
            followed += contacts.len();
            (steps, fresh_steps) = (steps + servo.work().steps(), fresh_steps + fresh.work.steps());
        }
    }
    assert!(followed > 800 && lost < 8, "{followed} followed, and the nearest lost {lost} times");
    assert!(100 * steps < fresh_steps, "{steps} against {fresh_steps}");
}

#[test]
fn a_rolled_sheet_has_the_minima_of_brute_force_against_itself() {
    let (mut rng, mut total) = (Rng::new(23), 0);
    for _ in 0..4 {
        let roll = grid([30, 5], |u, v| (DVec3::X * (0.5 + 0.5 * u)).rotate_z(11.0 * u) + DVec3::Z * v);
        let shape: Shape = roll.map(|point| point + rng.in_cube(0.03)).shape();
        let surface = brute::triangles(Mesh::of(&shape).unwrap(), HOME);
        // Brute force finds each from both sides.
        let expected = brute::minima([&surface; 2], [false; 2], 0.3);
        let found = self_contacts(&shape, Query::within(0.3)).unwrap();
        assert_eq!(2 * found.len(), expected.len());
        assert!(found.iter().all(|contact| expected.iter().any(|&(gap, points)| is_at(contact, gap, points))));
        total += found.len();
    }
    assert!(total > 40, "{total}");
}

#[test]
fn walls_are_no_contacts_but_slots_are() {
    assert_eq!(self_contacts(&cube(4).shape(), Query::within(5.0)).unwrap(), []);
    assert_eq!(self_contacts(&sheet(8).shape(), Query::within(5.0)).unwrap(), []);
    let slot = self_contacts(&cube(2).and(cube(4).placed(at(2.25, 0.0, 0.0))).shape(), Query::within(5.0)).unwrap();
    assert_eq!(slot.len(), 4);
    assert!(slot.iter().all(|contact| contact.gap == 0.25 && contact.kind == ContactKind::Conformal));
    assert_eq!(self_contacts(&Shape::point(DVec3::ZERO).unwrap(), Query::within(1.0)), Err(MeshError::NotAMesh));
}

#[test]
fn a_self_contact_keeps_its_id_while_a_fold_closes() {
    // One half of a sheet lies flat, and the other arches back over it with a bulge that points down.
    let fold = |gap: f64| {
        let dip = |x: f64, y: f64| gap + (x - 0.5).powi(2) + (y - 0.5).powi(2);
        grid([16, 8], |u, v| {
            DVec3::new((2.0 * u - 1.0).abs(), v + 0.01 * u, if u > 0.5 { dip(2.0 * u - 1.0, v) } else { 0.0 })
        })
    };
    let mut tracker = self_tracker(&fold(0.1).shape(), Query::within(0.11)).unwrap();
    for gap in (1..10).rev().map(|step| 0.01 * f64::from(step)) {
        Mesh::of_mut(&mut tracker.shapes_mut()[0]).unwrap().set_vertices(&fold(gap).vertices).unwrap();
        let [contact] = tracker.contacts(HOME, HOME).unwrap() else { panic!("one contact") };
        assert!(contact.id == 0 && (contact.gap - gap).abs() < 1e-15);
    }
}
