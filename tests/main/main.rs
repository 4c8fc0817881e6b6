//! The pipeline against brute force, closed forms, and itself with its short cuts switched off.
//!
//! `FEELER_STRESS=N` runs N times as many random cases.

mod bodies;
mod brute_force;
mod consistency;
mod mould;
mod scenes;
mod states;
mod verifier;

use feeler_contact::{Contact, ContactKind, Report, State};

/// The contacts of an overlap are compared one by one only down to this depth.
const SHALLOW: f64 = 1e-6;

fn rounds(count: usize) -> usize {
    count * std::env::var("FEELER_STRESS").ok().and_then(|times| times.parse().ok()).unwrap_or(1)
}

/// Two answers agree but for ids, ties and the choice of conformal points. Contacts at the cut-off may be in either.
#[track_caller]
fn assert_same(found: &Report, expected: &Report, cutoff: f64, tolerance: f64, case: &dyn std::fmt::Debug) {
    assert!(found.complete && expected.complete, "{case:?}");
    assert_eq!(found.gap.state, expected.gap.state, "{case:?}");
    assert!(
        (found.gap.distance - expected.gap.distance).abs() <= tolerance,
        "{case:?}: {:?}, not {:?}",
        found.gap,
        expected.gap
    );

    // A deep overlap has several ways out, and which is found may differ. It must have one.
    let deepest = [found, expected].map(|report| report.contacts.first().map(|contact| contact.gap));
    if found.gap.state == State::Overlapping && deepest.iter().flatten().any(|&gap| gap < -SHALLOW) {
        return assert!(deepest.iter().all(|gap| gap.is_some_and(|gap| gap < 0.0)), "{case:?}: {deepest:?}");
    }
    let matches = |a: &Contact, b: &Contact| {
        (a.gap - b.gap).abs() <= tolerance
            && (a.kind == ContactKind::Conformal || a.point_a.distance(b.point_a) <= 1e5 * tolerance)
    };
    for (these, those, fault) in [(found, expected, "false"), (expected, found, "missed")] {
        for contact in these.contacts.iter().filter(|contact| contact.gap < cutoff - tolerance) {
            assert!(those.contacts.iter().any(|other| matches(contact, other)), "{case:?}: {fault} {contact:?}");
        }
    }
}
