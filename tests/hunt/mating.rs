//! The search between two mated threads, held against the front alone.

use crate::recipe::{Form, Make, Recipe, pick};
use crate::thread::Thread;
use crate::trial::pose;
use feeler_contact::backend::{Culling, region, with_culling};
use feeler_contact::{Contact, ContactKind, Query, Report, Shape, State, Tracker};
use feeler_geom::{DQuat, DVec3, Pose, Rng};
use feeler_tests::Oracle;
use std::collections::HashSet;

const HOME: Pose = Pose::IDENTITY;
const METRIC: Thread =
    Thread { radius: 8.0, pitch: 2.0, starts: 1, flanks: [30.0; 2], length: 14.0, spans: 32, cuts: 1 };

/// A bolt and its nut, each on an axis of its own.
struct Fit {
    shapes: [Shape; 2],
    axes: [Pose; 2],
    rise: f64,
}

impl Fit {
    fn new(rng: &mut Rng, [bolt, nut]: [Thread; 2], clearance: f64, makes: [Make; 2]) -> Self {
        let recipes = [(Form::Bolt(bolt), makes[0]), (Form::Nut(nut, clearance), makes[1])]
            .map(|(form, make)| Recipe { form, make, axes: rng.rotation().to_array() });
        let axes = recipes.map(|recipe| pose(DVec3::ZERO, DQuat::from_array(recipe.axes)));
        Self { shapes: recipes.map(|recipe| recipe.shape().unwrap()), axes, rise: bolt.rise() }
    }

    /// The nut, screwed to a height and then moved a little.
    fn at(&self, height: f64, shift: DVec3, turn: DVec3) -> Pose {
        let screwed = pose(DVec3::Z * height, DQuat::from_rotation_z(height / self.rise));
        self.axes[0] * screwed * pose(shift, DQuat::from_scaled_axis(turn)) * self.axes[1].inverse()
    }

    fn tracker(&self, query: Query) -> Tracker {
        Tracker::new(&self.shapes[0], &self.shapes[1], query.parallel(false))
    }
}

fn by_front(query: Query) -> Query {
    with_culling(query, Culling { screws: false, ..Culling::ALL })
}

/// Whether a contact is between an edge and a straight one, which here is a smooth seam. The normal is hardly ever in the
/// seam's thin cone, but within the angle that is forgiven the other edge. Any culling test may drop such a contact.
fn is_forgiven(contact: &Contact) -> bool {
    let curvatures = [contact.curvature_a, contact.curvature_b];
    curvatures.iter().all(|it| it.across.is_infinite()) && curvatures.iter().any(|it| it.along == 0.0)
}

#[track_caller]
fn assert_same([found, expected]: [&Report; 2], [a, b]: &[Shape; 2], cutoff: f64, case: &dyn std::fmt::Debug) {
    assert!(found.complete && expected.complete, "{case:?}");

    // An overlap must be deeper than the tolerance, and one that is hardly so may pass for a touch.
    let states = [found, expected].map(|report| report.gap.state);
    let is_shallow = || {
        let depth = -expected.contacts.first().map_or(0.0, |deepest| deepest.gap);
        0.0 < depth && depth < 3.0 * Oracle::new(a, b).tolerance()
    };
    assert!(states[0] == states[1] || (!states.contains(&State::Separated) && is_shallow()), "{case:?}: {states:?}");
    assert!((found.gap.distance - expected.gap.distance).abs() < 1e-9, "{case:?}: {:?}", [&found.gap, &expected.gap]);

    // The points that span a line of minima are a choice, and a ripple is too flat to place exactly. Where the gap only
    // pauses on its way down a ripple, the solvers forgive that or not.
    let is_alike = |a: &Contact, b: &Contact| {
        let is_beside = (a.feature_a.id, a.feature_b.id) == (b.feature_a.id, b.feature_b.id);
        let is_same = (a.gap - b.gap).abs() < 1e-8 && a.point_a.distance(b.point_a) < 0.05;
        is_same || (is_beside && (-1e-12..1e-6).contains(&(a.gap - b.gap)))
    };
    for (these, those, fault) in [(found, expected, "false"), (expected, found, "missed")] {
        for contact in these
            .contacts
            .iter()
            .filter(|it| it.gap < cutoff - 1e-6 && it.kind == ContactKind::Isolated && region(it).is_none())
        {
            let apart = |other: &&Contact| contact.point_a.distance(other.point_a);
            let nearest = || those.contacts.iter().min_by(|a, b| apart(a).total_cmp(&apart(b)));
            let is_there = those.contacts.iter().any(|other| is_alike(contact, other)) || is_forgiven(contact);
            assert!(is_there, "{case:?}: {fault} {contact:?}, beside {:?}", nearest());
        }
        assert!(those.contacts.len() + 8 >= these.contacts.len() * 9 / 10, "{case:?}: {fault} contacts");
    }
}

#[test]
fn threads_of_any_hand_lead_and_axis_have_the_minima_that_the_front_finds() {
    let stress: u64 = std::env::var("FEELER_STRESS").ok().and_then(|times| times.parse().ok()).unwrap_or(1);
    let (mut states, mut solves) = ([0; 3], [0; 2]);
    for seed in 0..8 * stress {
        let rng = &mut Rng::new(seed);
        let (bolt, Thread { spans, cuts, .. }) = (Thread::random(rng, &[3.0, 3.5]), Thread::random(rng, &[1.0]));
        let (nut, clearance) = (Thread { length: 1.5 * bolt.pitch, spans, cuts, ..bolt }, pick(rng, &[0.02, 0.1]));
        let makes = [(); 2].map(|()| pick(rng, &[Make::Exact, Make::Exact, Make::Nurbs]));
        let fit = Fit::new(rng, [bolt, nut], clearance, makes);

        for round in 0..12 {
            let cutoff = clearance * pick(rng, &[1.2, 3.0]);
            let query = Query::within(cutoff).max_depth(clearance * pick(rng, &[0.0, 1.0]));
            let query = pick(rng, &[query, query, query.angle(0.02), Query::new()]);
            let (shift, turn) = (pick(rng, &[0.0, 1e-3, 0.5, 0.95, 1.1]), pick(rng, &[0.0, 0.0, 1e-3, 0.4]));
            let height = rng.range(-0.5 * nut.length, bolt.length - 0.5 * nut.length);
            let at =
                fit.at(height, rng.direction() * shift * clearance, rng.direction() * turn * clearance / bolt.radius);

            let [a, b] = if round % 2 == 0 { [(0, HOME), (1, at)] } else { [(1, at), (0, HOME)] };
            let [found, expected] = [query, by_front(query)]
                .map(|query| query.parallel(false).run(&fit.shapes[a.0], a.1, &fit.shapes[b.0], b.1).unwrap());
            assert_same([&found, &expected], &fit.shapes, cutoff, &(seed, round, bolt, nut, query));
            states[found.gap.state as usize] += 1;
            solves = [solves[0] + found.work.solves, solves[1] + expected.work.solves];
        }
    }
    assert!(states[State::Separated as usize] > 40 && states[State::Overlapping as usize] > 4, "{states:?}");
    assert!(2 * solves[0] < solves[1], "{solves:?}");
}

#[test]
fn a_nut_that_wobbles_costs_by_the_turn() {
    let fit = Fit::new(&mut Rng::new(1), [METRIC, Thread { length: 8.0, ..METRIC }], 0.1, [Make::Exact; 2]);
    let query = Query::within(0.3);
    let [mut own, mut front] = [query, by_front(query)].map(|query| fit.tracker(query));
    for frame in 0..4 {
        let at = fit.at(3.0 + 0.01 * f64::from(frame), DVec3::new(0.02, 0.01, 0.01), DVec3::new(5e-4, -8e-4, 0.0));
        let (found, expected) = (own.update(HOME, at).unwrap(), front.update(HOME, at).unwrap());
        assert_same([found, expected], &fit.shapes, 0.3, &frame);
        assert!(8 * found.work.solves < expected.work.solves, "{:?}", [found.work, expected.work]);
    }
}

#[test]
fn a_nut_that_is_turned_over_or_leaves_its_bolt_is_followed() {
    let nut = Thread { length: 4.0, ..METRIC };
    let fit = Fit::new(&mut Rng::new(2), [Thread { length: 6.0, ..METRIC }, nut], 0.1, [Make::Exact; 2]);
    let query = Query::within(0.3);
    let [mut own, mut front] = [query, by_front(query)].map(|query| fit.tracker(query));

    // Half a turn about a spoke through the middle of a crest takes the thread onto itself.
    let crest = DVec3::Z * (1.25 * nut.pitch);
    let over = pose(2.0 * crest, DQuat::from_rotation_x(std::f64::consts::PI));
    for (frame, height) in [1.0, 1.1, 5.9, 6.2, 9.0, 20.0, 8.0, 5.5, 1.0].into_iter().enumerate() {
        let at = fit.at(height, DVec3::X * 0.03, DVec3::ZERO);
        for at in [at, at * fit.axes[1] * over * fit.axes[1].inverse()] {
            assert_same([own.update(HOME, at).unwrap(), front.update(HOME, at).unwrap()], &fit.shapes, 0.3, &frame);
        }
    }
}

#[test]
fn under_an_accuracy_a_centred_nut_has_few_contacts_that_last_and_tell_a_nudge() {
    const ACCURACY: f64 = 1e-3;
    let rng = &mut Rng::new(3);
    let fit = Fit::new(rng, [METRIC, Thread { length: 8.0, ..METRIC }], 0.1, [Make::Exact; 2]);
    let [mut rough, mut exact] =
        [Query::within(0.3).accuracy(ACCURACY), Query::within(0.3)].map(|query| fit.tracker(query));
    let (mut before, mut new, mut all) = (HashSet::new(), 0, 0);
    for frame in 0..12 {
        let at = fit.at(3.0 + 0.01 * f64::from(frame), DVec3::ZERO, DVec3::ZERO);
        let (found, expected) = (rough.update(HOME, at).unwrap(), exact.update(HOME, at).unwrap());
        assert!((-1e-12..=ACCURACY).contains(&(found.gap.distance - expected.gap.distance)));
        assert!(
            found.contacts.len() <= 64 && 3 * found.work.solves < expected.work.solves,
            "{:?}",
            [found.work, expected.work]
        );

        let ids: HashSet<u64> = found.contacts.iter().map(|contact| contact.id).collect();
        (new, all) = (new + if frame > 0 { ids.difference(&before).count() } else { 0 }, all + ids.len());
        before = ids;

        let (shift, turn) = (rng.direction() * 0.01, rng.direction() * 5e-4);
        let after = |it: &Contact| it.gap + it.normal.dot(shift + turn.cross(it.point_b));
        let told = found.contacts.iter().map(after).fold(f64::INFINITY, f64::min);
        let nudged = pose(shift, DQuat::from_scaled_axis(turn)) * at;
        let real = feeler_contact::distance(&fit.shapes[0], HOME, &fit.shapes[1], nudged).unwrap().distance;
        assert!((told - real).abs() < 4.0 * ACCURACY, "frame {frame}: {told}, not {real}");
    }
    assert!(10 * new < all, "{new} new ids among {all}");
}
