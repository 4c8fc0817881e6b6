//! The first overlap along motions in which the bodies rest and slide on each other.

use crate::parts::*;
use feeler::{DVec3, Motion, Pose, Query, QueryError, Shape, Solid, State, Tracker};
use feeler_geom::Rng;

/// Plain steps would take millions.
const BUDGET: u64 = 100_000;

/// The time of the first overlap, which must be the same with the shapes exchanged.
#[track_caller]
fn check(a: &Shape, b: &Shape, motion: Motion, expected: Option<f64>) {
    let still = Motion::at_rest(Pose::IDENTITY);
    for (a, first, b, second) in [(a, still, b, motion), (b, motion, a, still)] {
        let found = Tracker::new(a, b, Query::new().budget(BUDGET)).first_overlap(first, second).unwrap();
        let agrees = match (&found, expected) {
            (Some(found), Some(time)) => found.gap.state == State::Overlapping && (found.time - time).abs() < 1e-4,
            (found, expected) => found.is_none() && expected.is_none(),
        };
        assert!(agrees, "{found:#?}, expected {expected:?}");
    }
}

#[test]
fn a_block_slides_over_a_floor_and_not_through_its_wall() {
    // The floor is at y = 0, and a thin wall stands on it at x = 20.
    let outline = [[-30, -5], [50, -5], [50, 0], [21, 0], [21, 9], [20, 9], [20, 0], [-30, 0]];
    for room in both(&prism(&outline.map(|corner| corner.map(f64::from)))) {
        for block in
            both(&cuboid(2.0, 2.0, 2.0)).into_iter().chain([Solid::sphere(2.0).unwrap().shape(), rod(1.0, 2.0)])
        {
            let to = |x, y, z| Motion::between(at(0.0, 2.0, 0.0), at(x, y, z));
            check(&room, &block, to(40.0, 2.0, 0.0), Some(0.45));
            check(&room, &block, to(18.0, 2.0, 1.0), None);
            check(&room, &block, to(-50.0, 2.0, 11.0), None);
            check(&room, &block, to(5.0, 30.0, 0.0), None);
            check(&room, &block, to(0.0, -30.0, 0.0), Some(0.0));
        }
    }
}

#[test]
fn a_bolt_without_play_leaves_its_seat_and_turns_in_it_but_does_not_pass_through() {
    let bolt = lathe(&[
        [0.0, -9.0, 0.0],
        [4.0, -9.0, 0.0],
        [4.0, 5.0, 0.0],
        [5.5, 5.0, 0.0],
        [5.5, 8.0, 0.0],
        [0.0, 8.0, 0.0],
    ]);
    let (bracket, bolt) = (tube(4.0).shape(), bolt.shape());
    let screw = |z: f64, turn: f64| Motion::about(Pose::IDENTITY, DVec3::ZERO, DVec3::Z * z, DVec3::Z * turn).unwrap();
    check(&bracket, &bolt, screw(40.0, 0.0), None);
    check(&bracket, &bolt, screw(40.0, 20.0), None);
    check(&bracket, &bolt, screw(0.0, 20.0), None);
    check(&bracket, &bolt, screw(-40.0, 0.0), Some(0.0));
    check(&bracket, &bolt, Motion::between(at(0.0, 0.0, 40.0), Pose::IDENTITY), None);
    check(&bracket, &bolt, Motion::between(at(0.0, 0.0, 40.0), at(0.0, 0.0, -40.0)), Some(0.5));
}

#[test]
fn flush_blocks_slide_along_each_other_and_not_through() {
    for block in both(&cuboid(1.0, 1.0, 1.0)) {
        check(&block, &block, Motion::between(at(-10.0, 2.0, 0.0), at(10.0, 2.0, 0.0)), None);
        check(&block, &block, Motion::between(at(-10.0, 0.0, 0.0), at(10.0, 0.0, 0.0)), Some(0.4));
        check(&block, &block, Motion::between(at(-10.0, 1.999, 0.0), at(10.0, 1.999, 0.0)), Some(0.4));
    }
}

#[test]
fn no_sampled_overlap_comes_before_the_first() {
    let (zoo, mut rng) = (zoo(), Rng::new(6));
    for _ in 0..40 {
        let ((_, a), (_, b)) = (&zoo[rng.below(zoo.len())], &zoo[rng.below(zoo.len())]);
        let ([pose_a, pose_b], normal) = near(&mut rng, a, b);
        let start = Pose::new(pose_b.translation() - 0.2 * normal, pose_b.rotation()).unwrap();
        let motion = Motion::about(start, DVec3::ZERO, rng.in_cube(2.0), rng.in_cube(2.0)).unwrap();
        let mut tracker = Tracker::new(a, b, Query::new());
        let end = tracker.first_overlap(Motion::at_rest(pose_a), motion).unwrap().map_or(1.0, |impact| impact.time);
        for time in (0..30).map(|step| end * f64::from(step) / 30.0).filter(|&time| time < end - 1e-4) {
            assert_ne!(tracker.update(pose_a, motion.pose_at(time)).unwrap().gap.state, State::Overlapping);
        }
    }
}

#[test]
fn a_slide_that_runs_out_of_its_budget_says_so() {
    let block = cuboid(1.0, 1.0, 1.0).shape();
    let (still, slide) = (Motion::at_rest(Pose::IDENTITY), Motion::between(at(0.0, 2.0, 0.0), at(9.0, 2.0, 0.0)));
    let found = Tracker::new(&block, &block, Query::new().budget(300)).first_overlap(still, slide);
    assert!(matches!(found, Err(QueryError::Unfinished { .. })), "{found:?}");
}
