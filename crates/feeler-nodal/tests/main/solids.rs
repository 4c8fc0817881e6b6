//! Against exact solids, whose signed distances are known in closed form.

use crate::{at, block, pad};
use feeler_brep::Solid;
use feeler_contact::FeatureKind;
use feeler_nodal::{DVec3, NodeTracker, Pose, Support};

#[test]
fn a_pad_on_a_ball_has_the_gaps_and_normals_of_the_ball() {
    let (pad, ball, mut tracker) = (pad(), Solid::sphere(3.0).unwrap().shape(), NodeTracker::new(0.05).unwrap());
    let mut sunk = 0;
    for step in 0..30 {
        let center = DVec3::new(0.01 * f64::from(step), 0.013, -3.2 + 0.01 * f64::from(step));
        let found = tracker.contacts(&pad, Pose::IDENTITY, &ball, Pose::from_translation(center).unwrap()).unwrap();
        let near = (0..pad.vertices().len()).filter(|&node| pad.vertices()[node].distance(center) <= 3.05);
        assert!(found.iter().map(|contact| contact.node).eq(near));
        for contact in found {
            let line = pad.vertices()[contact.node] - center;
            assert!(
                (contact.gap - (line.length() - 3.0)).abs() < 1e-12 && contact.normal.distance(line.normalize()) < 1e-9
            );
            assert!(matches!(contact.support, Support::Feature(_)));
            sunk += usize::from(contact.gap < 0.0);
        }
    }
    assert!(sunk > 500, "{sunk}");
}

#[test]
fn parameters_follow_the_foot_over_a_face() {
    let floor = Solid::cuboid(DVec3::new(3.0, 3.0, 1.0)).unwrap().shape();
    let (pad, mut tracker) = (pad(), NodeTracker::new(0.05).unwrap());
    let found = tracker.contacts(&pad, at(0.0, 0.0, 0.99), &floor, Pose::IDENTITY).unwrap();
    let place = |k: usize| match &found[k].support {
        Support::Feature(feature) if feature.kind == FeatureKind::Face => feature.parameters,
        other => panic!("{other:?}"),
    };
    assert_eq!(found.len(), 441);
    assert!((1..441).all(|k| (place(k).distance(place(0)) - found[k].point.distance(found[0].point)).abs() < 1e-12));
}

#[test]
fn rim_nodes_bear_on_the_end_of_a_flush_solid() {
    let (bar, cube) = (block([3, 3, 2], |share| 2.0 * share - 1.0), Solid::cuboid(DVec3::ONE).unwrap().shape());
    for (aside, overhang) in [(0.0, 0.0), (0.001, 0.002)] {
        let mut tracker = NodeTracker::new(0.05).unwrap().overhang(overhang).unwrap();
        let found = tracker.contacts(&bar, at(aside, 0.0, 1.99), &cube, Pose::IDENTITY).unwrap();
        assert_eq!(found.len(), 16);
        for contact in found {
            assert!((contact.gap + 0.01).abs() < 1e-9 && contact.normal.distance(DVec3::Z) < 1e-6, "{contact:?}");
        }
    }
}
