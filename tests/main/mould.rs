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
