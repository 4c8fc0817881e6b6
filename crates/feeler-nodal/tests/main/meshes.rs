//! Against closed meshes.

use crate::brute::Surface;
use crate::{at, block, pad, weighted_point};
use feeler_geom::Rng;
use feeler_nodal::{DVec3, Mesh, NodeTracker, Pose, Shape, Support};

fn floor() -> Mesh {
    block([3, 3, 1], |share| share * DVec3::new(6.0, 6.0, 1.0) - DVec3::new(3.0, 3.0, 1.0))
}

#[test]
fn each_of_the_441_nodes_of_a_sunk_pad_has_its_contact() {
    let (pad, floor, mut tracker) = (pad(), floor(), NodeTracker::new(0.05).unwrap());
    for depth in [-0.01, 0.0, 0.01, 0.3] {
        let shape = Shape::from(floor.clone());
        let contacts = tracker.contacts(&pad, at(0.0, 0.0, -depth), &shape, Pose::IDENTITY).unwrap();
        assert_eq!(contacts.len(), 441);
        for contact in contacts {
            assert!((contact.gap + depth).abs() < 1e-14 && contact.normal.distance(DVec3::Z) < 1e-12, "{contact:?}");
            assert!(weighted_point(contact, &floor).distance(pad.vertices()[contact.node]) < 1e-14);
        }
    }
}

#[test]
fn two_wobbling_bodies_match_brute_force_at_every_step() {
    const REACH: f64 = 0.08;
    let (mut sunk, mut searched, mut asked) = (0, 0, 0);
    for seed in 0..6 {
        let mut rng = Rng::new(seed);
        let rests = [[5, 4, 3], [4, 4, 5]].map(|counts| block(counts, |share| share - 0.5));
        let (ways, turn, base) = ([rng.direction(), rng.direction()], rng.rotation(), rng.pose(10.0));
        let (mut a, mut b) = (rests[0].clone(), Shape::from(rests[1].clone()));
        let mut tracker = NodeTracker::new(REACH).unwrap();
        for step in 0..60 {
            let time = f64::from(step) / 60.0;
            let wobbled = |side: usize| -> Vec<DVec3> {
                let wave = |point: DVec3| (5.0 * point.dot(ways[side]) + 9.0 * time).sin();
                rests[side].vertices().iter().map(|&point| point * (1.0 + 0.15 * wave(point))).collect()
            };
            a.set_vertices(&wobbled(0)).unwrap();
            Mesh::of_mut(&mut b).unwrap().set_vertices(&wobbled(1)).unwrap();
            let a_in_b = Pose::new(ways[0] * (1.6 - 1.3 * time), turn).unwrap();

            let (mesh_b, placed) = (Mesh::of(&b).unwrap(), a.vertices().iter().map(|&p| a_in_b.transform_point(p)));
            let own = Surface { vertices: &placed.collect::<Vec<_>>(), triangles: a.triangles() };
            let expected =
                own.nodes_against(&Surface { vertices: mesh_b.vertices(), triangles: mesh_b.triangles() }, REACH, true);
            let found = tracker.contacts(&a, base * a_in_b, &b, base).unwrap();
            assert!(found.iter().map(|one| one.node).eq(expected.iter().map(|one| one.0)), "{seed} at {step}");
            for (contact, (_, foot)) in found.iter().zip(&expected) {
                let corners = mesh_b.triangles()[foot.triangle].map(|vertex| mesh_b.vertices()[vertex as usize]);
                let point: DVec3 = corners.iter().zip(foot.weights).map(|(&corner, weight)| corner * weight).sum();
                assert!((contact.gap - foot.gap).abs() < 1e-12, "{contact:?} and {foot:?}");
                assert!(contact.normal.distance(base.transform_vector(foot.normal)) < 1e-8, "{contact:?} and {foot:?}");
                assert!(weighted_point(contact, mesh_b).distance(point) < 1e-12);
                assert!(contact.point.distance(base.transform_point(point)) < 1e-12);
                sunk += usize::from(contact.gap < 0.0);
            }
            (searched, asked) = (searched + tracker.searched(), asked + a.vertices().len());
        }
    }
    assert!(sunk > 1000 && 2 * searched < asked, "{sunk} sunk, {searched} searched of {asked}");
}

#[test]
fn a_sleeping_node_wakes_when_only_the_other_body_deforms() {
    // The node hangs in a valley, within the other body's box.
    let valley = |rise: f64| block([2, 1, 1], move |at| at.with_z(at.z * if at.x == 0.5 { rise } else { 1.0 }));
    let (node, mut shape) = (Mesh::from_points(vec![DVec3::new(0.5, 0.5, 0.8)]).unwrap(), Shape::from(valley(0.1)));
    let (mut tracker, mut searches) = (NodeTracker::new(0.02).unwrap(), 0);
    for step in 10..100 {
        let rise = f64::from(step) / 100.0;
        Mesh::of_mut(&mut shape).unwrap().set_vertices(valley(rise).vertices()).unwrap();
        let distance = shape.project(Pose::IDENTITY, node.vertices()[0]).unwrap().distance;
        let found = tracker.contacts(&node, Pose::IDENTITY, &shape, Pose::IDENTITY).unwrap();
        assert_eq!(found.len(), usize::from(distance <= 0.02), "at {rise}");
        searches += tracker.searched();
    }
    assert!(searches < 45, "{searches}");
}

#[test]
fn the_rim_nodes_of_flush_bars_bear_on_the_end() {
    let (bar, other) = (block([2, 3, 3], |share| share), Shape::from(block([1, 2, 2], |share| share)));
    let pressed = |tracker: NodeTracker, aside: f64| {
        let mut tracker = tracker;
        let found = tracker.contacts(&bar, at(-0.99, aside, 0.0), &other, Pose::IDENTITY).unwrap();
        found.iter().filter(|one| (one.gap + 0.01).abs() < 1e-12 && one.normal.distance(DVec3::NEG_X) < 1e-9).count()
    };
    let tracker = || NodeTracker::new(0.05).unwrap();
    assert_eq!([0.0, 1e-14, -1e-14].map(|aside| pressed(tracker(), aside)), [16; 3]);

    // A row that is truly outside needs the overhang.
    assert_eq!([pressed(tracker(), 0.001), pressed(tracker().overhang(0.002).unwrap(), 0.001)], [12, 16]);
}

#[test]
fn a_node_past_the_middle_of_a_thin_wall_is_pushed_back() {
    let wall = Shape::from(block([1; 3], |share| share * DVec3::new(6.0, 6.0, 0.04) - DVec3::new(3.0, 3.0, 0.04)));
    let mut tracker = NodeTracker::new(0.05).unwrap();
    let found = tracker.contacts(&pad(), at(0.0, 0.0, -0.035), &wall, Pose::IDENTITY).unwrap();
    assert!(found.len() == 441 && found.iter().all(|one| (one.gap + 0.035).abs() < 1e-14 && one.normal.z > 0.99));
}

#[test]
fn slip_is_measured_over_the_material() {
    let (pad, mut shape, mut tracker) = (pad(), Shape::from(floor()), NodeTracker::new(0.05).unwrap());
    let found = tracker.contacts(&pad, Pose::IDENTITY, &shape, Pose::IDENTITY).unwrap();
    assert!(found.iter().all(|contact| contact.slip.is_none()));

    // The floor stretches along x, and is carried along y, while the pad moves along y by more.
    let stretched: Vec<_> = floor().vertices().iter().map(|&point| point * DVec3::new(1.1, 1.0, 1.0)).collect();
    Mesh::of_mut(&mut shape).unwrap().set_vertices(&stretched).unwrap();
    for contact in tracker.contacts(&pad, at(0.0, 0.5, 0.0), &shape, at(0.0, 0.3, 0.0)).unwrap() {
        let expected = DVec3::new(-0.1 * pad.vertices()[contact.node].x, 0.2, 0.0);
        assert!(contact.slip.unwrap().distance(expected) < 1e-14, "{contact:?}");
    }

    // Another body has no past.
    let found = tracker.contacts(&pad, Pose::IDENTITY, &block([1; 3], |share| -share).into(), Pose::IDENTITY).unwrap();
    assert!(!found.is_empty() && found.iter().all(|contact| contact.slip.is_none()));
}

#[test]
fn a_mesh_in_a_compound_gives_its_facets() {
    let parts = [(floor().into(), at(0.0, 0.0, -5.0), "low"), (floor().into(), at(0.5, 0.0, 0.01), "high")];
    let (compound, mut tracker) = (Shape::compound(parts).unwrap(), NodeTracker::new(0.05).unwrap());
    let (pad, floor) = (pad(), floor());
    let found = tracker.contacts(&pad, Pose::IDENTITY, &compound, Pose::IDENTITY).unwrap();
    assert_eq!(found.len(), 441);
    for contact in found {
        assert!(matches!(contact.support, Support::Facet { part: 1, .. }) && (contact.gap + 0.01).abs() < 1e-14);
        assert!(weighted_point(contact, &floor).distance(pad.vertices()[contact.node] - DVec3::X * 0.5) < 1e-14);
    }
}

#[test]
fn threads_change_nothing() {
    let (pad, floor, pose) = (pad(), Shape::from(floor()), Rng::new(1).pose(0.2));
    let [one, many] = [false, true].map(|parallel| {
        let mut tracker = NodeTracker::new(0.3).unwrap().parallel(parallel);
        tracker.contacts(&pad, pose, &floor, Pose::IDENTITY).unwrap().to_vec()
    });
    assert!(one.len() > 100 && one == many);
}

#[test]
fn bad_lengths_are_named_and_far_bodies_have_no_contact() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(NodeTracker::new(bad).unwrap_err().to_string().contains("reach"));
        assert!(NodeTracker::new(1.0).unwrap().overhang(bad).unwrap_err().to_string().contains("overhang"));
    }
    let mut tracker = NodeTracker::new(1.0).unwrap();
    assert!(tracker.contacts(&pad(), at(1e90, 0.0, 0.0), &floor().into(), Pose::IDENTITY).unwrap().is_empty());
}
