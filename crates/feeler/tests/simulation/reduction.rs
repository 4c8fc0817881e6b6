//! Few contacts that still hold the body: under an accuracy, and under a limit on their count.

use crate::parts::*;
use feeler::{Contact, DVec3, Pose, Query, Shape, Solid, Tracker, Twist};
use feeler_geom::Rng;

/// The least gap after a small motion of B, to first order.
fn gap_after(contacts: &[Contact], nudge: Twist) -> f64 {
    contacts.iter().map(|it| it.gap + it.gap_rate(Twist::ZERO, nudge)).fold(f64::INFINITY, f64::min)
}

#[test]
fn level_minima_become_a_few_lasting_contacts_that_tell_what_a_nudge_does() {
    // Sixty needles lie along a bore, each with a line of minima, at gaps that differ by less than the accuracy.
    let (needle, mut rng) = (Solid::capsule(4.0, 0.1).unwrap().shape(), Rng::new(1));
    let place = |k: u8| turned(DVec3::Z * (6.0 * f64::from(k)).to_radians()) * at(3.8 + rng.range(0.0, 1e-4), 0.0, 0.0);
    let cage = Shape::compound((0..60).map(place).map(|pose| (needle.clone(), pose, "needle"))).unwrap();
    let [mut exact, mut reduced] =
        [0.0, 1e-3].map(|it| Tracker::new(&tube(4.0).shape(), &cage, Query::within(0.2).accuracy(it)));
    let (mut seen, mut total) = (Vec::new(), 0);
    for frame in 0..40 {
        let pose = turned(DVec3::Z * 0.01 * f64::from(frame));
        let (all, few) =
            (exact.contacts(Pose::IDENTITY, pose).unwrap(), reduced.contacts(Pose::IDENTITY, pose).unwrap());
        assert!(all.len() >= 120 && few.len() <= 40 && few[0].gap == all[0].gap, "{} of {}", few.len(), all.len());
        let nudge = Twist { linear: rng.direction() * 0.01, angular: rng.direction() * 1e-3 };
        assert!(gap_after(few, nudge) - gap_after(all, nudge) < 2.5e-3);
        seen.extend(ids(few));
        total += few.len();
    }
    seen.sort_unstable();
    seen.dedup();
    assert!(seen.len() * 10 < total, "{} ids among {total} contacts", seen.len());
}

#[test]
fn a_limit_keeps_the_nearest_and_the_widest_support() {
    // A grid of balls over a table. One in the middle is the lowest, and one far outside is much higher.
    let (table, ball) = (cuboid(90.0, 90.0, 1.0).shape(), Solid::sphere(1.0).unwrap().shape());
    let grid =
        (0..25).map(|k| at(f64::from(k % 5 * 10 - 20), f64::from(k / 5 * 10 - 20), if k == 12 { 2.099 } else { 2.1 }));
    let feet = Shape::compound(grid.chain([at(40.0, 0.0, 2.9)]).map(|pose| (ball.clone(), pose, "foot"))).unwrap();
    let kept = |count: usize| {
        let found = contacts(&table, &feet, Pose::IDENTITY, Query::within(1.0).max_contacts(count));
        let mut parts: Vec<_> = found.iter().map(|it| it.feature_b.part_index).collect();
        parts.sort_unstable();
        parts
    };
    assert_eq!((kept(1), kept(5), kept(99).len()), (vec![12], vec![0, 4, 12, 20, 24], 26));
    assert!(Query::within(1.0).max_contacts(0).validate().is_err());
}
