//! A cable against a cable, and against itself.

use crate::brute::{self, lowest_near, minima_between};
use feeler_cable::{Cable, Contact, DQuat, DVec3, Pose, Query, Shape, Tracker, self_contacts, self_tracker};
use feeler_contact::backend::{Culling, with_culling};
use feeler_contact::{ContactKind, FeatureKind, QueryError, State};
use feeler_geom::Rng;

const HERE: Pose = Pose::IDENTITY;
const CUTOFF: f64 = 0.8;

fn parameters(contact: &Contact) -> [f64; 2] {
    [contact.feature_a.parameters.x, contact.feature_b.parameters.x]
}

fn rod(from: [f64; 3], to: [f64; 3], spans: u32, radius: f64) -> Shape {
    let at = |i| DVec3::from(from).lerp(to.into(), f64::from(i) / f64::from(spans));
    Cable::through(&(0..=spans).map(at).collect::<Vec<_>>(), radius).unwrap().into()
}

/// Each contact is a minimum of `gap`, and each minimum that `counts` is a contact.
fn compare(
    seed: u64,
    contacts: &[Contact],
    spans: [usize; 2],
    gap: impl Fn(f64, f64) -> f64,
    counts: fn([f64; 2]) -> bool,
) {
    for contact in contacts {
        let [s, t] = parameters(contact);
        assert!((gap(s, t) - contact.gap).abs() < 1e-12, "seed {seed}: {contact:?}");
        assert!((contact.point_a + contact.normal * contact.gap).distance(contact.point_b) < 1e-9);
        assert!(lowest_near(&gap, [s, t], 1e-5).1 > contact.gap - 1e-12, "seed {seed}: {contact:?}");
        assert_eq!(contacts.iter().filter(|other| (other.gap - contact.gap).abs() < 1e-10).count(), 1, "seed {seed}");
    }
    for (place, value) in minima_between(spans, &gap, CUTOFF).into_iter().filter(|(place, _)| counts(*place)) {
        let found = contacts.iter().any(|contact| (contact.gap - value).abs() < 1e-9);
        assert!(found, "seed {seed}: missed {value} at {place:?}");
    }
}

#[test]
fn two_cables_have_the_minima_that_sampling_finds() {
    let mut count = 0;
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let (a, b) = (brute::cable(rng, 1 + seed as usize % 6, 0.05), brute::cable(rng, 5, 0.1));
        let (pose_a, pose_b) = (rng.pose(0.3), rng.pose(0.5));
        let gap = |s, t| pose_a.transform_point(a.point(s)).distance(pose_b.transform_point(b.point(t))) - 0.15;
        let (query, shapes) = (Query::within(CUTOFF).max_depth(0.15), [&a, &b].map(|cable| Shape::from(cable.clone())));
        let report = query.run(&shapes[0], pose_a, &shapes[1], pose_b).unwrap();
        compare(seed, &report.contacts, [a.span_count(), 5], gap, |_| true);
        let alone = feeler_contact::distance(&shapes[0], pose_a, &shapes[1], pose_b).unwrap();
        if let Some(first) = report.contacts.first() {
            assert!((alone.distance - first.gap.max(0.0)).abs() < 1e-12, "seed {seed}");
            assert_eq!(alone.state, if first.gap > 0.0 { State::Separated } else { State::Overlapping });
        }
        for (cones, pyramids) in [(true, false), (false, false)] {
            let query = with_culling(query, Culling { cones, pyramids, masks: cones, ..Culling::ALL });
            let other = query.run(&shapes[0], pose_a, &shapes[1], pose_b).unwrap();
            assert!(other.contacts == report.contacts && other.work.solves >= report.work.solves, "seed {seed}");
        }
        count += report.contacts.len();
    }
    assert!(count > 300, "{count}");
}

#[test]
fn a_tangle_has_the_minima_that_sampling_finds() {
    let mut count = 0;
    for seed in 0..60 {
        let cable = brute::cable(&mut Rng::new(seed), 14, 0.05);
        let contacts = self_contacts(&cable.clone().into(), Query::within(CUTOFF).max_depth(0.1)).unwrap();
        assert!(contacts.iter().all(|contact| parameters(contact)[1] > parameters(contact)[0] + 1.0));
        // The diagonal is lifted, since every point of it is a minimum.
        let gap = |s: f64, t: f64| if t < s + 0.5 { 9.0 } else { cable.point(s).distance(cable.point(t)) - 0.1 };
        compare(seed, &contacts, [14; 2], gap, |[s, t]| (t - 1e-6).floor() > (s + 1e-6).floor() + 1.5);
        count += contacts.len();
    }
    assert!(count > 200, "{count}");
}

#[test]
fn crossed_rods_go_from_apart_through_touching_into_overlap() {
    let (a, b) = (rod([-1.0, 0.0, 0.0], [3.0, 0.0, 0.0], 4, 0.25), rod([0.0, -1.0, 0.0], [0.0, 3.0, 0.0], 1, 0.5));
    let mut tracker = Tracker::new(&a, &b, Query::within(0.5).max_depth(1.0));
    for (height, state) in [(1.0, State::Separated), (0.75, State::Touching), (0.5, State::Overlapping)] {
        let report = tracker.update(HERE, Pose::from_translation(DVec3::Z * height).unwrap()).unwrap();
        let [contact] = &report.contacts[..] else { panic!("{report:?}") };
        assert!(report.gap.state == state && contact.id == 0 && (contact.gap - (height - 0.75)).abs() < 1e-14);
        assert!(contact.point_a.distance(DVec3::Z * 0.25) < 1e-14 && contact.normal.distance(DVec3::Z) < 1e-14);
        assert!((parameters(contact)[0] - 1.0).abs() < 1e-14 && (parameters(contact)[1] - 0.25).abs() < 1e-14);
        assert_eq!((contact.curvature_a.across, contact.curvature_b.across), (4.0, 2.0));
    }
    let crossing = Query::new().run(&a, HERE, &b, HERE).unwrap();
    assert!(crossing.gap.state == State::Overlapping && crossing.gap.point_a.length() < 0.25);
}

#[test]
fn parallel_rods_are_held_at_both_ends_of_what_they_share() {
    let (a, b) = (rod([0.0; 3], [4.0, 0.0, 0.0], 4, 0.1), rod([1.5, 0.5, 0.0], [6.0, 0.5, 0.0], 3, 0.1));
    let contacts = feeler_contact::contacts(&a, HERE, &b, HERE, 1.0).unwrap();
    assert!(contacts.iter().all(|c| (c.gap - 0.3).abs() < 1e-14 && c.kind == ContactKind::Conformal), "{contacts:?}");
    assert!([1.5, 4.0].iter().all(|x| contacts.iter().any(|c| (c.point_a.x - x).abs() < 1e-12)) && contacts.len() < 12);
    let ends = feeler_contact::contacts(&a, HERE, &a, Pose::from_translation(DVec3::X * 5.0).unwrap(), 1.0).unwrap();
    let [end] = &ends[..] else { panic!("{ends:?}") };
    assert!((end.gap - 0.8).abs() < 1e-14 && end.feature_a.kind == FeatureKind::Vertex && end.feature_a.id == 4);
}

fn ring(spans: u32, radius: f64) -> Cable {
    let at = |i| DQuat::from_rotation_z(std::f64::consts::TAU * f64::from(i % spans) / f64::from(spans)) * DVec3::X;
    Cable::through(&(0..=spans).map(at).collect::<Vec<_>>(), radius).unwrap()
}

#[test]
fn stacked_rings_are_held_all_round() {
    let ring = Shape::from(ring(8, 0.1));
    let contacts = feeler_contact::contacts(&ring, HERE, &ring, Pose::from_translation(DVec3::Z * 0.25).unwrap(), 0.1);
    let contacts = contacts.unwrap();
    assert!(contacts.iter().all(|c| (c.gap - 0.05).abs() < 1e-13) && contacts.len() <= 64, "{}", contacts.len());
    assert!((0..8).all(|span| contacts.iter().any(|c| (parameters(c)[0] - f64::from(span) - 0.5).abs() < 0.51)));
}

#[test]
fn short_spans_and_closed_loops_are_no_self_contact() {
    // The spans are much shorter than the cables are thick.
    for shape in [rod([0.0; 3], [1.0, 2.0, 3.0], 500, 0.2), ring(100, 0.2).into(), ring(3, 0.1).into()] {
        let mut tracker = self_tracker(&shape, Query::within(0.5).max_depth(0.4)).unwrap();
        assert_eq!(tracker.gap_within(HERE, HERE, 0.5), Ok(None));
        let report = tracker.update(HERE, HERE).unwrap();
        assert!(report.contacts.is_empty() && report.gap.state == State::Separated && report.gap.distance > 1.0);
    }
}

#[test]
fn the_work_of_self_contact_grows_with_the_spans_and_not_with_their_square() {
    let work = |spans: u32| {
        // A coil of three turns, whose wire is far thicker than a span is long.
        let at = |i| {
            let turns = 3.0 * f64::from(i) / f64::from(spans);
            DVec3::X.rotate_z(std::f64::consts::TAU * turns) * (1.0 + 0.1 * (9.0 * turns).sin())
                + DVec3::Z * (0.3 * turns)
        };
        let cable = Cable::through(&(0..=spans).map(at).collect::<Vec<_>>(), 0.1).unwrap();
        let mut tracker = self_tracker(&cable.into(), Query::within(0.2)).unwrap();
        let gaps: Vec<f64> = tracker.contacts(HERE, HERE).unwrap().iter().map(|contact| contact.gap).collect();
        (gaps, tracker.work().steps())
    };
    let ((coarse, few), (fine, many)) = (work(3000), work(30_000));
    assert!(
        !coarse.is_empty() && coarse.len() == fine.len() && many < 12 * few,
        "{coarse:?} {fine:?}: {few} and {many}"
    );
    assert!(coarse.iter().zip(&fine).all(|(a, b)| (a - b).abs() < 1e-6));
}

#[test]
fn every_bound_holds_along_the_axes_and_in_random_frames() {
    let rng = &mut Rng::new(9);
    let straight = Cable::of(&rod([0.0; 3], [0.0, 0.0, 3.0], 5, 0.1)).unwrap().clone();
    let cusp = Cable::bezier(&[DVec3::ZERO, DVec3::X + DVec3::Y, DVec3::Y, DVec3::X], 0.1).unwrap();
    for cable in [straight, cusp, ring(3, 0.1), ring(8, 0.1)] {
        for pose in [HERE, rng.pose(1.0), rng.pose(1000.0)] {
            let points: Vec<_> = cable.control_points().iter().map(|&point| pose.transform_point(point)).collect();
            Cable::bezier(&points, 0.1).unwrap().validate().unwrap();
        }
    }
}

#[test]
fn a_deforming_cable_is_tracked_and_followed_as_if_asked_afresh() {
    let rng = &mut Rng::new(5);
    let (still, start) = (Shape::from(brute::cable(rng, 9, 0.05)), brute::cable(rng, 9, 0.05));
    let mut points: Vec<_> = (0..=9).map(|joint| start.point(f64::from(joint))).collect();
    let speeds: Vec<_> = points.iter().map(|_| rng.in_cube(0.004)).collect();
    let (moving, query) = (Shape::from(Cable::through(&points, 0.05).unwrap()), Query::within(CUTOFF).max_depth(0.1));
    let mut trackers = [(); 2].map(|()| Tracker::new(&moving, &still, query));
    trackers[1].reserve(32);
    let (mut before, mut kept, mut total) = (Vec::<Contact>::new(), 0, 0);
    for _ in 0..100 {
        points.iter_mut().zip(&speeds).for_each(|(point, speed)| *point += speed);
        for tracker in &mut trackers {
            Cable::of_mut(&mut tracker.shapes_mut()[0]).unwrap().set_through(&points).unwrap();
        }
        let [tracker, follower] = &mut trackers;
        let contacts = tracker.contacts(HERE, HERE).unwrap().to_vec();
        let fresh = query.run(&Cable::through(&points, 0.05).unwrap().into(), HERE, &still, HERE).unwrap();
        assert!(contacts.iter().map(|c| c.gap).eq(fresh.contacts.iter().map(|c| c.gap)));
        follower.adopt(&before);
        let followed = follower.follow(HERE, HERE).unwrap();
        for contact in contacts.iter().filter(|contact| before.iter().any(|old| old.id == contact.id)) {
            assert!(followed.iter().any(|other| other.gap == contact.gap));
            kept += 1;
        }
        total += contacts.len();
        before = contacts;
    }
    assert!(total > 200 && kept > total * 95 / 100, "{kept} of {total}");
    assert_eq!(Cable::of(&moving).unwrap().point(0.0), start.point(0.0));
}

#[test]
fn a_spent_budget_is_reported_with_its_bounds() {
    let rng = &mut Rng::new(1);
    let [a, b] = [(); 2].map(|()| Shape::from(brute::cable(rng, 30, 0.0)));
    let exact = feeler_contact::distance(&a, HERE, &b, HERE).unwrap().distance;
    let mut tracker = Tracker::new(&a, &b, Query::within(1.0).budget(50));
    let report = tracker.update(HERE, HERE).unwrap();
    assert!(!report.complete && report.lower_bound <= exact && exact <= report.gap.distance);
    assert!(matches!(tracker.contacts(HERE, HERE), Err(QueryError::Incomplete { .. })));
}
