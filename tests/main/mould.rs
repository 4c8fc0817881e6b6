//! A cast over its mould, whose free-form faces are the same surface, so that every minimum is shallow.

use feeler_contact::{Query, State};
use feeler_geom::{DVec3, Pose};

/// The gaps at a lift of 0.003, from a brute-force solver, and how often each occurs. The last two lie between parallel
/// rims.
const MINIMA: [(f64, usize); 4] =
    [(0.002_614_703_791_61, 4), (0.002_782_440_695_55, 2), (0.002_921_694_237_57, 1), (0.002_984_380_235_65, 2)];

#[test]
fn a_lifted_cast_has_every_shallow_minimum_once() {
    let [mould, cast] = ["mould", "cast"].map(|name| {
        feeler_step::read(format!("{}/data/mould/{name}.step", env!("CARGO_MANIFEST_DIR"))).unwrap().shape()
    });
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
