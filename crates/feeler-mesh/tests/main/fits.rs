//! Meshes that fit exactly, fans of triangles, and sliding over many triangles.

use crate::shapes::*;
use feeler_contact::backend::{Wire, shape_of};
use feeler_contact::{ContactKind, DVec3, Motion, Query, State, Tracker};
use feeler_geom::Rng;
use std::f64::consts::TAU;
use std::sync::Arc;

/// A prism of so many sides, turned from a profile of radii and heights. A radius of 0 makes a fan.
fn lathed(sides: u32, profile: &[[f64; 2]]) -> Soup {
    let last = profile.len() as u32 - 1;
    let mut soup = grid([sides, last], |u, v| {
        let [radius, height] = profile[(v * f64::from(last)).round() as usize];
        (DVec3::X * radius).rotate_z(TAU * (u % 1.0)).with_z(height)
    });
    let corners = |triangle: &[u32; 3]| triangle.map(|vertex| soup.vertices[vertex as usize]);
    soup.triangles = soup
        .triangles
        .iter()
        .copied()
        .filter(|one| matches!(corners(one), [a, b, c] if a != b && b != c && c != a))
        .collect();
    soup
}

fn rod(sides: u32, low: f64, high: f64) -> Soup {
    lathed(sides, &[[0.0, low], [1.0, low], [1.0, high], [0.0, high]])
}

#[test]
fn a_peg_that_fits_its_hole_exactly_is_held_by_every_wall() {
    let mut rng = Rng::new(60);
    for sides in [4, 6] {
        let through = lathed(sides, &[[1.0, -1.0], [3.0, -1.0], [3.0, 1.0], [1.0, 1.0], [1.0, -1.0]]);
        let blind = lathed(sides, &[[0.0, -2.0], [3.0, -2.0], [3.0, 1.0], [1.0, 1.0], [1.0, -1.0], [0.0, -1.0]]);
        // The peg stands out at both ends, is flush with both, hovers over the floor, and stands on it.
        for (hole, low, high, floor) in [
            (&through, -2.0, 2.0, None),
            (&through, -1.0, 1.0, None),
            (&blind, -0.9, 2.0, Some(0.1)),
            (&blind, -1.0, 2.0, Some(0.0)),
        ] {
            for pose in [HOME, rng.pose(3.0)] {
                let (hole, peg) = (hole.clone().placed(pose).shape(), rod(sides, low, high).shape());
                let found =
                    [Query::within(0.2).run(&hole, HOME, &peg, pose), Query::within(0.2).run(&peg, pose, &hole, HOME)];
                for (report, sign) in found.map(Result::unwrap).iter().zip([1.0, -1.0]) {
                    assert_eq!(report.gap.state, State::Touching);
                    for (at, one) in report.contacts.iter().enumerate() {
                        let apart = |other: &feeler_contact::Contact| {
                            other.point_a.distance(one.point_a) + other.point_b.distance(one.point_b)
                        };
                        assert!(report.contacts[..at].iter().all(|other| apart(other) > 1e-6), "{one:?} comes twice");
                    }
                    let count = |normal: DVec3, gap: f64| {
                        let alike = report
                            .contacts
                            .iter()
                            .filter(|c| c.normal.distance(pose.transform_vector(normal) * sign) < 1e-9);
                        alike.filter(|c| (c.gap - gap).abs() < 1e-12 && c.kind == ContactKind::Conformal).count()
                    };
                    for wall in 0..sides {
                        let normal = -DVec3::X.rotate_z(TAU * (f64::from(wall) + 0.5) / f64::from(sides));
                        assert_eq!(count(normal, 0.0), 4, "wall {wall} of {sides}, from {low} to {high}");
                    }
                    assert!(floor.is_none_or(|gap| count(DVec3::Z, gap) == sides as usize), "{sides}, from {low}");
                }
            }
        }
    }
}

#[test]
fn the_work_on_fans_grows_with_their_triangles_and_not_with_the_square() {
    for (offset, gap, angle) in [(0.3, 0.125, 0.0), (0.0, 0.125, 0.0), (0.3, 0.0, 0.0), (0.3, 0.01, 0.05)] {
        let [few, many] = [400, 3200].map(|sides| {
            let Soup { vertices, triangles } = rod(sides, 0.0, 2.0);
            let rod = feeler_mesh::Mesh::new(vertices, triangles).unwrap().into();
            let pose = at(offset, 0.0, 2.0 + gap) * turned(DVec3::Z, 0.37);
            let report = Query::within(0.2).angle(angle).run(&rod, HOME, &rod, pose).unwrap();
            assert!((report.gap.distance - gap).abs() < 1e-14 && report.gap.state != State::Overlapping);
            assert!(report.contacts.iter().filter(|contact| contact.kind == ContactKind::Conformal).count() >= 3);
            report.work.steps()
        });
        assert!(many < 16 * few, "{few} and {many} at {offset}, {gap}, {angle}");
    }
}

#[test]
fn a_rod_that_sinks_into_a_fan_overlaps_it() {
    let rod = rod(400, 0.0, 2.0).shape();
    for height in [2.0 - 1e-9, 1.0, 0.0] {
        assert_eq!(feeler_contact::distance(&rod, HOME, &rod, at(0.0, 0.0, height)).unwrap().state, State::Overlapping);
    }
}

#[test]
fn grazing_along_a_meshed_ramp_takes_few_steps() {
    let slope = turned(DVec3::new(0.3, 1.0, 0.1), 0.4);
    let capsule = shape_of(Arc::new(Wire::new([DVec3::new(-1.0, 0.0, -0.5), DVec3::new(1.0, 0.3, -0.5)], 0.5)));
    for ramp in [cube(1), cube(16), sheet(16).placed(at(0.0, 0.0, 1.0))] {
        let ramp = ramp.map(|point| point * DVec3::new(50.0, 10.0, 1.0)).placed(slope).shape();
        for slider in [cube(2).shape(), capsule.clone()] {
            let mut tracker = Tracker::new(&ramp, &slider, Query::new().budget(200_000));
            let slide = |from: f64, to: f64| {
                Motion::between(slope * at(-40.0, 0.1, 2.0 + from), slope * at(40.0, 0.1, 2.0 + to))
            };
            assert_eq!(tracker.first_contact(Motion::at_rest(HOME), slide(1e-4, 1e-4), 0.0), Ok(None));
            let impact = tracker.first_contact(Motion::at_rest(HOME), slide(1e-3, -1e-3), 0.0).unwrap().unwrap();
            assert!((impact.time - 0.5).abs() < 1e-4, "{}", impact.time);
        }
    }
}
