//! The same question, asked in ways that must not matter.

use crate::{assert_same, bodies, rounds};
use feeler_contact::backend::{Culling, with_culling};
use feeler_contact::{Query, QueryError, Report, State, Tracker};
use feeler_geom::{DQuat, DVec3, Pose, Rng};

const CUTOFF: f64 = 0.6;

/// Each way of saving work switched off alone, and all at once.
pub fn without_each() -> [Culling; 7] {
    let all = Culling::ALL;
    [
        Culling { masks: false, ..all },
        Culling { cones: false, ..all },
        Culling { pyramids: false, ..all },
        Culling { rings: false, ..all },
        Culling { coherence: false, ..all },
        Culling { simd: false, ..all },
        Culling {
            masks: false,
            cones: false,
            pyramids: false,
            rings: false,
            screws: false,
            coherence: false,
            simd: false,
        },
    ]
}

#[test]
fn a_tracker_gives_the_answers_of_fresh_queries() {
    let (mut rng, bodies) = (Rng::new(30), bodies::all());
    let mut states = [0; 3];
    for round in 0..rounds(120) {
        let (a, b) = (&bodies[rng.below(bodies.len())], &bodies[rng.below(bodies.len())]);
        let query = [Query::new(), Query::within(CUTOFF), Query::within(CUTOFF).max_depth(0.05)][round % 3];
        let (mut tracker, mut pose, speed) =
            (Tracker::new(&a.shape, &b.shape, query), rng.pose(2.5), 10f64.powf(rng.range(-2.5, -1.0)));
        let (mut travel, spin) = (rng.direction() * speed, DQuat::from_scaled_axis(rng.in_cube(0.5 * speed)));
        for frame in 0..40 {
            pose = if rng.below(40) == 0 {
                rng.pose(2.5)
            } else {
                Pose::new(pose.translation() + travel, spin * pose.rotation()).unwrap()
            };
            let fresh = query.run(&a.shape, Pose::IDENTITY, &b.shape, pose).unwrap();
            assert_same(
                tracker.update(Pose::IDENTITY, pose).unwrap(),
                &fresh,
                CUTOFF,
                1e-8,
                &(round, frame, a, b, pose),
            );
            states[fresh.gap.state as usize] += 1;
            if fresh.gap.distance > 2.0 * speed {
                travel = (fresh.gap.point_a - fresh.gap.point_b).normalize() * speed;
            }
        }
    }
    assert!(states[0] > 1000 && states[2] > 1000, "{states:?}");
}

#[test]
fn no_culling_test_changes_an_answer() {
    let (mut rng, bodies) = (Rng::new(31), bodies::all());
    for round in 0..rounds(2 * bodies.len() * bodies.len()) {
        let (a, b, pose) = (&bodies[round % bodies.len()], &bodies[round / bodies.len() % bodies.len()], rng.pose(3.0));
        let query = Query::within(CUTOFF).max_depth(0.05 * rng.below(2) as f64);
        let expected = query.run(&a.shape, Pose::IDENTITY, &b.shape, pose).unwrap();
        for culling in without_each() {
            let found = with_culling(query, culling).run(&a.shape, Pose::IDENTITY, &b.shape, pose).unwrap();
            assert_same(&expected, &found, CUTOFF, 1e-8, &(round, a, b, pose, culling));
        }
    }
}

#[test]
fn the_answer_is_the_same_in_metres_in_microns_and_a_kilometre_away() {
    let (mut rng, bodies) = (Rng::new(32), bodies::all());
    for (scale, far) in [(1e-3, 0.0), (1e3, 0.0), (1.0, 1e6)] {
        let scaled: Vec<_> = bodies.iter().map(|body| body.form.solid(scale).shape()).collect();
        for round in 0..rounds(100) {
            let (a, b, pose, world) = (rng.below(bodies.len()), rng.below(bodies.len()), rng.pose(3.0), rng.pose(far));
            let expected = Query::within(CUTOFF).run(&bodies[a].shape, Pose::IDENTITY, &bodies[b].shape, pose).unwrap();
            let moved = world * Pose::new(pose.translation() * scale, pose.rotation()).unwrap();
            let mut found: Report = Query::within(CUTOFF * scale).run(&scaled[a], world, &scaled[b], moved).unwrap();
            found.gap.distance /= scale;
            for contact in &mut found.contacts {
                (contact.gap, contact.point_a) = (contact.gap / scale, contact.local_a / scale);
            }
            assert_same(&found, &expected, CUTOFF, 1e-8, &(scale, round, &bodies[a], &bodies[b], pose));
        }
    }
}

#[test]
fn a_search_out_of_budget_says_so_and_brackets_the_distance() {
    let bodies = bodies::all();
    let (a, b) = (&bodies[12].shape, &bodies[13].shape);
    let pose = Pose::from_translation(DVec3::Z * 1.5).unwrap();
    let whole = Query::within(2.0).run(a, Pose::IDENTITY, b, pose).unwrap();
    assert_eq!((whole.complete, whole.gap.state), (true, State::Separated));
    for budget in [0, 30, 300] {
        let mut tracker = Tracker::new(a, b, Query::within(2.0).budget(budget));
        let cut = tracker.update(Pose::IDENTITY, pose).unwrap();
        assert!(
            !cut.complete && cut.lower_bound <= whole.gap.distance && whole.gap.distance <= cut.gap.distance + 1e-12
        );
        assert!(matches!(tracker.contacts(Pose::IDENTITY, pose), Err(QueryError::Incomplete { .. })));
        tracker.set_query(Query::within(2.0));
        assert_same(tracker.update(Pose::IDENTITY, pose).unwrap(), &whole, 2.0, 1e-8, &budget);
    }
}

#[test]
fn bad_options_are_errors() {
    let ball = &bodies::all()[0].shape;
    for query in [
        Query::within(f64::NAN),
        Query::within(-1.0),
        Query::within(1.0).angle(1.0),
        Query::within(1.0).conformal_points(2),
    ] {
        assert!(matches!(query.run(ball, Pose::IDENTITY, ball, Pose::IDENTITY), Err(QueryError::BadOption { .. })));
    }
}
