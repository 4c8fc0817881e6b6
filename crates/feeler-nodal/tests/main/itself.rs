//! A mesh against itself, beside the same contact between two separate bodies.

use crate::brute::Surface;
use crate::sheets::sheet;
use crate::{block, weighted_point};
use feeler_nodal::{DVec3, Mesh, NodeTracker, Pose};
use std::f64::consts::TAU;

/// A bar of section 0.2 that is bent into a ring of radius 1. Its ends overlap by an angle.
fn ring(overlap: f64) -> Mesh {
    block([3, 48, 3], |at| {
        let (sin, cos) = (at.y * (TAU + overlap)).sin_cos();
        DVec3::new(cos, sin, 0.0) * (0.9 + 0.2 * at.x) + DVec3::Z * (0.2 * at.z)
    })
}

#[test]
fn a_thin_bar_and_a_flat_sheet_do_not_touch_themselves_at_any_reach() {
    let bar = block([9, 4, 2], |share| share * DVec3::new(3.0, 1.0, 0.01));
    for mesh in [bar, sheet([9, 9], |x, y| DVec3::new(x, y, 0.0))] {
        assert_eq!(NodeTracker::new(10.0).unwrap().self_contacts(&mesh, Pose::IDENTITY), []);
    }
}

#[test]
fn the_flush_ends_of_a_ring_press_on_each_other() {
    // It is built open, since ends that coincide would be welded. The outer nodes overhang the other end's facets.
    let (mut mesh, mut tracker) = (ring(-0.2), NodeTracker::new(0.05).unwrap().overhang(0.003).unwrap());
    assert_eq!(tracker.self_contacts(&mesh, Pose::IDENTITY), []);
    for overlap in [-0.02, 0.01, 0.03] {
        mesh.set_vertices(ring(overlap).vertices()).unwrap();
        let found = tracker.self_contacts(&mesh, Pose::IDENTITY);
        assert_eq!(found.len(), 32, "at {overlap}");
        for contact in found {
            let node = mesh.vertices()[contact.node];
            let expected = -overlap * node.truncate().length();
            assert!((contact.gap / expected - 1.0).abs() < 0.01 && contact.normal.y.abs() > 0.99, "{contact:?}");
            assert!(weighted_point(contact, &mesh).distance(node - contact.normal * contact.gap) < 1e-12);
        }
    }
}

#[test]
fn two_parts_of_one_mesh_sink_in_as_brute_force_has_it_for_two_bodies() {
    let mut rng = feeler_geom::Rng::new(3);
    let (ball, mut sunk) = (block([4; 3], |share| (share - 0.5).normalize()), 0);
    let count = ball.vertices().len();
    let both = |pose: Pose| -> Vec<DVec3> {
        ball.vertices()
            .iter()
            .copied()
            .chain(ball.vertices().iter().map(|&point| pose.transform_point(point)))
            .collect()
    };
    let second = ball.triangles().iter().map(|triangle| triangle.map(|vertex| vertex + count as u32));
    let triangles = ball.triangles().iter().copied().chain(second).collect();
    let mut mesh = Mesh::new(both(crate::at(5.0, 0.0, 0.0)), triangles).unwrap();
    for _ in 0..40 {
        mesh.set_vertices(&both(Pose::new(rng.direction() * rng.range(1.6, 2.0), rng.rotation()).unwrap())).unwrap();
        let halves =
            [0, 1].map(|k| Surface { vertices: &mesh.vertices()[k * count..][..count], triangles: ball.triangles() });
        let of_half = |k: usize| {
            halves[k]
                .nodes_against(&halves[1 - k], 0.1, true)
                .into_iter()
                .map(move |(node, foot)| (node + k * count, foot.gap))
        };
        let expected: Vec<_> = (0..2).flat_map(of_half).collect();
        let mut tracker = NodeTracker::new(0.1).unwrap();
        let found = tracker.self_contacts(&mesh, Pose::IDENTITY);
        assert!(found.iter().map(|one| one.node).eq(expected.iter().map(|one| one.0)));
        assert!(found.iter().zip(&expected).all(|(contact, (_, gap))| (contact.gap - gap).abs() < 1e-12));
        sunk += found.iter().filter(|contact| contact.gap < -0.1).count();
    }
    assert!(sunk > 30, "only {sunk} nodes are deeper than the reach");
}

#[test]
fn a_rolled_sheet_passes_through_its_own_first_turn() {
    // The second turn is narrower, and lies `gap` outside the first.
    let roll = |gap: f64| {
        sheet([72, 4], |along, across| {
            let (turns, (sin, cos)) = (1.125 * along, (1.125 * along * TAU).sin_cos());
            let radius = 1.0 + gap * (4.0 * turns - 2.0).clamp(0.0, 1.0);
            DVec3::new(radius * cos, radius * sin, (across - 0.5) * (2.0 - turns))
        })
    };
    let (mut mesh, mut tracker) = (roll(0.05), NodeTracker::new(0.06).unwrap());
    for gap in [0.05, 0.01, -0.02, -0.1, 0.02] {
        mesh.set_vertices(roll(gap).vertices()).unwrap();
        let found = tracker.self_contacts(&mesh, Pose::IDENTITY);
        let of_second_turn: Vec<_> = found.iter().filter(|contact| (66..71).contains(&(contact.node / 5))).collect();
        assert_eq!(of_second_turn.len(), 25);
        for contact in of_second_turn {
            let outwards = contact.point.with_z(0.0).normalize();
            assert!((contact.gap / gap - 1.0).abs() < 0.01 && contact.normal.dot(outwards) > 0.99, "{contact:?}");
        }
    }
}
