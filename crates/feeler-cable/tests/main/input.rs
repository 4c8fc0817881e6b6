//! What a cable is made from, and what is refused.

use crate::brute;
use feeler_cable::{Cable, CableError, DVec3, Pose, Query, Shape, self_contacts};
use feeler_geom::{Aabb, Rng};

#[test]
fn hermite_spans_have_their_points_and_tangents() {
    let (points, tangents) = ([DVec3::ZERO, DVec3::X, DVec3::ONE], [DVec3::Y, DVec3::X, DVec3::Z]);
    let cable = Cable::hermite(&points, &tangents, 0.1).unwrap();
    for joint in 0..3 {
        let [point, tangent, _] = cable.derivatives(joint as f64);
        assert!(point == points[joint] && tangent.distance(tangents[joint]) < 1e-15);
    }
    let (first, weights) = cable.weights(1.3);
    let sum: DVec3 = cable.control_points()[first..].iter().zip(weights).map(|(point, weight)| point * weight).sum();
    assert!(sum.distance(cable.point(1.3)) < 1e-15);
}

#[test]
fn the_bounding_box_is_tight() {
    let rng = &mut Rng::new(3);
    let (cable, pose) = (brute::cable(rng, 5, 0.1), rng.pose(1.0));
    let sampled = Aabb::from_points((0..=5000).map(|i| pose.transform_point(cable.point(f64::from(i) / 1000.0))));
    let (found, sampled) = (Shape::from(cable).bounding_box(pose), sampled.grown(0.1));
    assert!(found.min.distance(sampled.min) < 1e-5 && found.max.distance(sampled.max) < 1e-5);
}

#[test]
fn cusps_and_doubled_points_are_answers() {
    let at = |points: &[[f64; 2]]| points.iter().map(|&[x, y]| DVec3::new(x, y, 0.0)).collect::<Vec<_>>();
    let cusp = Cable::bezier(&at(&[[-1.0, 0.0], [1.0, 2.0], [-1.0, 2.0], [1.0, 0.0]]), 0.1).unwrap();
    let eased = Cable::hermite(&at(&[[-1.0, 0.0], [0.0, 1.5], [1.0, 0.0]]), &[DVec3::ZERO; 3], 0.1).unwrap();
    let straight = Cable::hermite(&at(&[[-1.0, 1.5], [0.3, 1.5], [1.0, 1.5]]), &[DVec3::ZERO; 3], 0.1).unwrap();
    let bar = Cable::through(&[DVec3::new(0.0, 2.0, -1.0), DVec3::new(0.0, 2.0, 2.0)], 0.0).unwrap();
    for cable in [cusp, eased, straight].map(Shape::from) {
        for other in [Shape::point(DVec3::Y * 2.0).unwrap(), bar.clone().into()] {
            let report = Query::within(1.0).run(&cable, Pose::IDENTITY, &other, Pose::IDENTITY).unwrap();
            assert!((report.gap.distance - 0.4).abs() < 1e-12 && report.contacts.len() == 1, "{report:?}");
        }
    }
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let line = [DVec3::ZERO, DVec3::X, DVec3::X * 2.0, DVec3::X * 3.0];
    let message = |result: Result<Cable, CableError>| result.unwrap_err().to_string();
    assert!(message(Cable::bezier(&line[..3], 1.0)).starts_with("there are 3 control points, but n spans need 3n + 1"));
    assert_eq!(message(Cable::through(&[], 1.0)), "there are 0 points, but a cable needs at least 2");
    assert_eq!(message(Cable::hermite(&line, &line[..2], 1.0)), "there are 2 tangents for 4 points");
    assert_eq!(message(Cable::bezier(&line, -1.0)), "the radius is -1, but must be finite and not negative");
    assert_eq!(message(Cable::through(&[DVec3::X, DVec3::Y, DVec3::Y, DVec3::Z], 1.0)), "span 1 has no length");
    let mut cable = Cable::bezier(&line, 1.0).unwrap();
    assert_eq!(cable.set_through(&[DVec3::X, DVec3::NAN]), Err(CableError::BadPoint { index: 1 }));
    let infinite = [DVec3::INFINITY; 2];
    assert_eq!(cable.set_hermite(&line[..2], &infinite), Err(CableError::BadTangent { index: 0 }));
    assert_eq!(cable.set_through(&line), Err(CableError::SpanCount { expected: 1, found: 3 }));
    assert_eq!(cable.control_points(), line);
    assert_eq!(self_contacts(&Shape::point(DVec3::X).unwrap(), Query::within(1.0)), Err(CableError::NotACable));
}
