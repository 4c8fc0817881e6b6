//! Contacts that once depended on the order of the bodies, or on the frames before.

use crate::inside::{HEIGHT, at, shape};
use crate::parts::{finned, knife, prism};
use crate::sketch::p;
use feeler_brep::raw::RawSolid;
use feeler_brep::{Shape, Solid, Surface};
use feeler_contact::backend::{Fan, Ray, Star, Tolerances, judge};
use feeler_contact::{Query, State, Tracker};
use feeler_geom::{DMat3, DVec2, DVec3, Frame, Pose, Rng};

/// The two edges of the top face leave the fin's corner along the very same line, as those of a seam do.
#[test]
fn the_corners_of_a_fin_and_of_a_knife_are_contacts() {
    let tip = Shape::point(DVec3::ZERO).unwrap();
    for (outline, corner) in [(finned(), p(4.0, 1.0, HEIGHT)), (knife(), p(3.0, 0.0, HEIGHT))] {
        let part = shape(prism(&outline, HEIGHT, false));
        for way in [p(0.3, 0.4, 0.1), p(0.3, -0.4, 0.1), p(0.01, 0.5, 0.01)] {
            let mut tracker = Tracker::new(&part, &tip, Query::within(0.6));
            let contacts = tracker.contacts(Pose::IDENTITY, Pose::from_translation(corner + way).unwrap()).unwrap();
            assert!(matches!(contacts, [only] if only.point_a == corner), "{way}: {contacts:?}");
        }
    }
}

/// The nearest pair of two parts is a contact. Where other parts are nearer, it must still be the true one.
#[test]
fn each_part_of_a_compound_has_its_true_nearest_pair() {
    let (rod, block) = (Solid::cylinder(2.0, 0.5).unwrap().shape(), Solid::cuboid(p(0.4, 0.5, 0.6)).unwrap().shape());
    let parts = [(rod.clone(), at(0.0, 0.0, 0.0), "rod"), (block.clone(), at(0.0, 1.2, 0.0), "block")];
    let (both, query, mut rng) = (Shape::compound(parts.clone()).unwrap(), Query::within(1.0), Rng::new(18));
    for _ in 0..60 {
        let (start, mut tracker) = (rng.rotation(), Tracker::new(&both, &rod, query));
        let (way, height) = (rng.direction(), rng.range(0.0, 1.2));
        for frame in 0..4 {
            let pose = Pose::new(p(2.0, height, 0.0) + way * (0.05 * f64::from(frame)), start).unwrap();
            let report = tracker.update(Pose::IDENTITY, pose).unwrap();
            if report.gap.state == State::Separated {
                let alone =
                    parts.iter().flat_map(|(part, place, _)| query.run(part, *place, &rod, pose).unwrap().contacts);
                assert_eq!(report.contacts.len(), alone.count(), "{pose:?}");
            }
        }
    }
}

/// A wire crosses a sloppy, smooth edge on a saddle, and the gap falls along it wherever the saddle is hollow that way.
#[test]
fn a_sloppy_edge_does_not_excuse_a_face_that_curves_towards_the_other_body() {
    let (mut rng, tolerances, gap) = (Rng::new(20), Tolerances::new(0.0, 100.0, 0.0), 0.01);
    for round in 0..200 {
        let (frame, across) = (Frame::from(rng.pose(1.0)), [-0.25, 0.25][round % 2]);
        let axes = DMat3::from_cols(frame.x, frame.y, frame.z);
        let curvature = axes * DMat3::from_diagonal(p(2.0, across, 0.0)) * axes.transpose();
        let mut saddle = Star { outward: 2.0 * frame.z, slack: 0.01, ..Star::default() };
        let (mut wire, along) = (Star::default(), DVec2::from_angle(rng.range(1.5, 1.65)).extend(0.0));
        for sign in [1.0, -1.0] {
            saddle.rays.push(Ray { direction: frame.x * sign, second_derivative: -2.0 * frame.z, key: 1 });
            saddle.fans.push(Fan {
                normal: frame.z,
                sides: Some([frame.x * sign, -frame.x * sign]),
                curvature,
                key: 2,
            });
            wire.rays.push(Ray { direction: along * sign, second_derivative: DVec3::ZERO, key: 1 });
        }
        assert_eq!(judge([&saddle, &wire], &frame, frame.z, gap, &tolerances).is_some(), across > 0.0);
        assert_eq!(judge([&wire, &saddle], &frame.inverse(), -DVec3::Z, gap, &tolerances).is_some(), across > 0.0);
    }
}

/// The tip of a pyramid is cut off by a tiny triangle, whose plane is tilted against its edges by a tenth of a radian.
#[test]
fn a_sliver_that_disagrees_with_its_edges_hides_no_corner() {
    let base = [p(1.0, 0.0, -1.0), p(-0.5, 0.8, -1.0), p(-0.5, -0.8, -1.0)];
    let (points, corner) = ([base, base.map(|point| point * 1e-3)].concat(), base[0] * 1e-3);
    let polygons = [vec![3, 4, 5], vec![2, 1, 0], vec![0, 1, 4, 3], vec![1, 2, 5, 4], vec![2, 0, 3, 5]];
    let mut raw = RawSolid::polyhedron(&points, &polygons).unwrap();
    let Surface::Canonical(plane) = &mut raw.shells[0].faces[0].surface else { unreachable!() };
    plane.frame = Frame::from_z_and_x(corner, p(0.1, 0.0, 1.0).normalize(), DVec3::X);

    let mut tracker =
        Tracker::new(&shape(raw), &Shape::point(corner + p(0.015, 0.0, 0.5)).unwrap(), Query::within(0.6));
    let contacts = tracker.contacts(Pose::IDENTITY, Pose::IDENTITY).unwrap();
    assert!(contacts.iter().any(|contact| contact.point_a == corner), "{contacts:?}");
}
