//! A cast over its mould, whose free-form faces are the same surface, so that every minimum is shallow.

use feeler_contact::{Query, Shape, State, Tracker};
use feeler_geom::{DVec3, Pose};

/// The gaps at a lift of 0.003, from a brute-force solver, and how often each occurs. The last two lie between parallel
/// rims.
const MINIMA: [(f64, usize); 4] =
    [(0.002_614_703_791_61, 4), (0.002_782_440_695_55, 2), (0.002_921_694_237_57, 1), (0.002_984_380_235_65, 2)];

fn shapes() -> [Shape; 2] {
    ["mould", "cast"].map(|name| {
        feeler_step::read(format!("{}/data/mould/{name}.step", env!("CARGO_MANIFEST_DIR"))).unwrap().shape()
    })
}

#[test]
fn a_lifted_cast_has_every_shallow_minimum_once() {
    let [mould, cast] = shapes();
    let lift = Pose::from_translation(DVec3::Z * 0.003).unwrap();
    let expected: Vec<f64> = MINIMA.iter().flat_map(|&(gap, count)| [gap].repeat(count)).collect();

    let query = Query::within(0.1);
    for report in [query.run(&mould, Pose::IDENTITY, &cast, lift), query.run(&cast, lift, &mould, Pose::IDENTITY)] {
        let report = report.unwrap();
        let gaps: Vec<f64> = report.contacts.iter().map(|contact| contact.gap).collect();
        assert!(report.complete && report.gap.state == State::Separated && gaps.len() == expected.len(), "{gaps:?}");
        assert!(gaps.iter().zip(&expected).all(|(gap, expected)| (gap - expected).abs() < 1e-9), "{gaps:?}");
    }
}

#[test]
fn a_cast_that_hardly_moves_keeps_its_minima_under_an_accuracy() {
    const ACCURACY: f64 = 1e-3;
    let [mould, cast] = shapes();
    let query = Query::within(0.5).parallel(false);
    let [mut rough, mut exact] = [query.accuracy(ACCURACY), query].map(|query| Tracker::new(&mould, &cast, query));
    let mut steps = [0; 2];
    for frame in 0..40 {
        // It creeps, and twice it jumps by more than the accuracy.
        let (angle, jump) = (0.03 * f64::from(frame), 0.002 * f64::from(frame / 15));
        let at = Pose::from_translation(DVec3::new(4e-4 * angle.cos() + jump, 4e-4 * angle.sin(), 0.1)).unwrap();
        let reports = [rough.update(Pose::IDENTITY, at).unwrap(), exact.update(Pose::IDENTITY, at).unwrap()];
        let over = reports[0].gap.distance - reports[1].gap.distance;
        assert!((-1e-12..=ACCURACY).contains(&over) && !reports[0].contacts.is_empty(), "frame {frame}: {over}");
        assert!(frame % 15 != 0 || over < 1e-12, "frame {frame} is searched: {over}");
        steps = [0, 1].map(|k| steps[k] + reports[k].work.steps());
    }
    assert!(steps[0] < steps[1], "{steps:?}");
}

#[test]
fn most_pairs_of_a_cast_that_wobbles_sleep() {
    let [mould, cast] = shapes();
    let mut tracker = Tracker::new(&mould, &cast, Query::within(0.5).parallel(false));
    let solves = (0..20).map(|frame| {
        let angle = 0.005 * f64::from(frame);
        let at = Pose::from_translation(DVec3::new(0.04 * angle.cos(), 0.04 * angle.sin(), 0.1)).unwrap();
        tracker.update(Pose::IDENTITY, at).unwrap().work.solves
    });
    let solves: Vec<u64> = solves.collect();
    assert!(3 * solves[10..].iter().sum::<u64>() < 10 * solves[0], "{solves:?}");
}

#[test]
fn a_part_in_the_cavity_that_was_cut_with_it_touches_and_needs_few_models() {
    let [mould, loft] = ["loft_mould", "loft"].map(|name| {
        feeler::load(format!("{}/../benches/data/fits/{name}.step.gz", env!("CARGO_MANIFEST_DIR"))).unwrap()
    });
    let ask = |host: &Shape, shift: DVec3| {
        let report = Query::within(0.5).run(host, Pose::IDENTITY, &loft, Pose::from_translation(shift).unwrap());
        report.ok().filter(|report| report.complete).unwrap()
    };
    let seated = ask(&mould, DVec3::ZERO);
    assert_eq!(seated.gap.state, State::Touching);
    assert!(seated.contacts.len() >= 8 && seated.contacts.iter().all(|contact| contact.gap.abs() < 1e-6));
    assert!(seated.work.evaluations < 60_000, "{:?}", seated.work);

    // The same spline is no touch where both face one way, or where one stands a little aside.
    assert_eq!(ask(&loft, DVec3::ZERO).gap.state, State::Overlapping);
    assert_eq!(ask(&mould, DVec3::X * 0.01).gap.state, State::Overlapping);
}

#[test]
fn a_cast_that_sinks_by_ever_shorter_steps_is_seen_to_enter_its_mould() {
    let [mould, cast] = shapes();
    for last in [0.9, 1.2] {
        // A step that is shorter than the distance rules out a crossing.
        let (mut tracker, mut lift) = (Tracker::new(&mould, &cast, Query::new()), 0.2);
        for share in [0.0, 0.5, 0.9, last] {
            lift -= share * lift;
            let at = Pose::from_translation(DVec3::Z * lift).unwrap();
            let state = tracker.update(Pose::IDENTITY, at).unwrap().gap.state;
            assert_eq!(state, if lift > 0.0 { State::Separated } else { State::Overlapping }, "at {lift}");
        }
    }
}
