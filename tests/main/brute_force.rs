//! Random pairs of all surface kinds against dense samples refined by descent.

use crate::bodies::{self, Body, Form};
use crate::rounds;
use feeler_contact::{Contact, Query, Report, State};
use feeler_convex::Convex;
use feeler_geom::{DVec2, DVec3, Pose, Rng};

const CUTOFF: f64 = 0.8;

/// Descends from `start` by trying the axes and random directions at shrinking steps. Gives the value and the place.
fn descend<const N: usize>(
    f: &dyn Fn([f64; N]) -> f64,
    start: [f64; N],
    mut step: f64,
    rng: &mut Rng,
) -> (f64, [f64; N]) {
    let (mut best, mut heading) = ((f(start), start), [0.0; N]);
    for _ in 0..3000 {
        let before = best;
        for trial in 0..12 * N {
            let way: [f64; N] = std::array::from_fn(|k| match trial {
                0 => heading[k] / step,
                _ if trial <= 2 * N => f64::from(k == (trial - 1) / 2) * if trial % 2 == 0 { 1.0 } else { -1.0 },
                _ => rng.range(-1.0, 1.0),
            });
            let place = std::array::from_fn(|k| best.1[k] + step * way[k]);
            best = Some((f(place), place)).filter(|found| found.0 < best.0).unwrap_or(best);
        }
        heading = std::array::from_fn(|k| best.1[k] - before.1[k]);
        step *= if best.0 < before.0 - 1e-14 { 1.0 } else { 0.4 };
        if step < 1e-9 {
            break;
        }
    }
    best
}

/// The local minima of `f` over the unit square that are under the cut-off, and the least.
fn minima(f: &dyn Fn([f64; 2]) -> f64, rng: &mut Rng) -> Vec<(f64, DVec2)> {
    const GRID: usize = 57;
    let place = |i: usize, j: usize| [i, j].map(|k| (k as f64 - 1.0) / (GRID - 3) as f64);
    let values: Vec<Vec<f64>> = (0..GRID).map(|i| (0..GRID).map(|j| f(place(i, j))).collect()).collect();
    let ceiling = values.iter().flatten().fold(f64::MAX, |least, &value| least.min(value)).max(CUTOFF) + 0.2;
    let inner = (1..GRID - 1).flat_map(|i| (1..GRID - 1).map(move |j| (i, j)));
    let pits = inner.filter(|&(i, j)| {
        values[i][j] < ceiling && (0..9).all(|k| values[i + k / 3 - 1][j + k % 3 - 1] >= values[i][j])
    });
    pits.map(|(i, j)| descend(f, place(i, j), 0.01, rng)).map(|(value, at)| (value, DVec2::from(at))).collect()
}

fn ask(a: &Body, b: &Body, pose: Pose) -> [Report; 2] {
    let query = Query::within(CUTOFF);
    [
        query.run(&a.shape, Pose::IDENTITY, &b.shape, pose).unwrap(),
        query.run(&b.shape, pose, &a.shape, Pose::IDENTITY).unwrap(),
    ]
}

/// A pose that is close, and mostly apart.
fn close_pose(a: &Body, b: &Body, rng: &mut Rng) -> Pose {
    let mut pose = rng.pose(2.5);
    for _ in 0..rng.below(8) {
        if feeler_contact::distance(&a.shape, Pose::IDENTITY, &b.shape, pose).unwrap().state == State::Separated {
            break;
        }
        pose = rng.pose(2.5);
    }
    pose
}

/// No small move of B's point over B's boundary may come nearer to A's point, and the line between them is the normal.
fn assert_sound(contact: &Contact, b: &Form, pose: Pose, case: &dyn std::fmt::Debug) {
    let seen = |point: DVec3| pose.inverse().transform_point(point);
    assert!(b.distance(seen(contact.point_b)).is_none_or(|off| off.abs() < 1e-7), "{case:?}: {contact:?}");
    assert!((contact.point_a + contact.normal * contact.gap).distance(contact.point_b) < 1e-6, "{case:?}: {contact:?}");
    let lifted = b.distance(seen(contact.point_b - contact.normal * 1e-4));
    assert!(lifted.is_none_or(|height| (height - 1e-4).abs() < 1e-7), "{case:?}: {contact:?}");
}

/// How many contacts there are. An overlap has several ways out, so there it only counts that one of them pushes.
fn count(report: &Report) -> usize {
    let pushes = report.contacts.first().is_some_and(|contact| contact.gap < 0.0);
    if report.gap.state == State::Overlapping { usize::from(pushes) } else { report.contacts.len() }
}

#[test]
fn every_minimum_over_a_surface_of_a_closed_form_distance_is_found_and_none_is_false() {
    let (mut rng, mut bodies) = (Rng::new(20), bodies::all());
    bodies.push(bodies::creased());
    let pairs = bodies.iter().flat_map(|a| bodies.iter().map(move |b| (a, b)));
    let pairs: Vec<_> =
        pairs.filter(|(a, b)| a.form.point(DVec2::ZERO).is_some() && b.form.distance(DVec3::ONE).is_some()).collect();
    let mut checked = 0;
    for (round, &(a, b)) in pairs.iter().cycle().take(rounds(3 * pairs.len())).enumerate() {
        let pose = close_pose(a, b, &mut rng);
        let (case, back) = ((round, a, b, pose), pose.inverse());
        let gap = |uv: [f64; 2]| b.form.distance(back.transform_point(a.form.point(uv.into()).unwrap())).unwrap();
        let expected = minima(&gap, &mut Rng::new(round as u64));
        let least = expected.iter().fold(f64::MAX, |least, found| least.min(found.0));
        let inner = b.form.point(DVec2::splat(0.3)).unwrap_or(DVec3::ZERO);
        let buried = a.form.distance(pose.transform_point(inner)).is_some_and(|depth| depth < 0.0);
        let reports = ask(a, b, pose);
        for report in &reports {
            assert!(report.complete, "{case:?}");
            if least < -1e-6 || buried {
                assert_eq!(report.gap.state, State::Overlapping, "{case:?}");
                assert!(b.form.distance(back.transform_point(report.gap.point_a)).unwrap() < 1e-6, "{case:?}");
                continue;
            }
            // A sliver of overlap between the samples is proved by its witness.
            if report.gap.state == State::Overlapping {
                assert!(
                    b.form.distance(back.transform_point(report.gap.point_a)).unwrap() < 1e-6 && least < 0.05,
                    "{case:?}"
                );
                continue;
            }
            assert!(report.gap.distance <= least + 1e-7, "{case:?}: {:?}, not {least}", report.gap);
            assert!(report.gap.distance >= least - 1e-6, "{case:?}: {:?}, not {least}", report.gap);
            for (value, uv) in expected.iter().filter(|found| found.0 < CUTOFF - 1e-6) {
                let point = a.form.point(*uv).unwrap();
                // The chart's sides at a pole are no border, and descent along one goes nowhere.
                let stalled = (0..16).any(|k| gap([f64::from(k) / 16.0, uv.y + 1e-4]) < value - 1e-9)
                    && point.truncate().length() < 1e-6;
                let near =
                    |contact: &Contact| contact.point_a.distance(point).min(contact.point_b.distance(point)) < 0.05;
                let found = report.contacts.iter().any(|contact| (contact.gap - value).abs() < 1e-6 && near(contact));
                // A face is also nearest to what lies behind it, through its own material.
                let slope =
                    DVec3::AXES.map(|axis| b.form.distance(back.transform_point(point + axis * 1e-6)).unwrap() - value);
                let behind =
                    a.form.distance(point - DVec3::from(slope).normalize() * 1e-4).is_some_and(|depth| depth < -5e-5);
                assert!(found || stalled || behind, "{case:?}: missed {value} at {point}; found {:?}", report.contacts);
                checked += 1;
            }
        }
        assert_eq!(count(&reports[0]), count(&reports[1]), "{case:?}: {reports:?}");
        for contact in reports[0].contacts.iter().filter(|_| reports[0].gap.state == State::Separated) {
            assert_sound(contact, &b.form, pose, &case);
            // Where B's point is also the nearest of all B, descent over A must not get any lower.
            if (b.form.distance(back.transform_point(contact.point_a)).unwrap() - contact.gap).abs() < 1e-9 {
                let off = |uv: [f64; 2]| a.form.point(uv.into()).unwrap().distance(contact.point_a);
                let (miss, uv) = minima(&off, &mut Rng::new(0)).into_iter().min_by(|p, q| p.0.total_cmp(&q.0)).unwrap();
                assert!(miss < 1e-6, "{case:?}: off A by {miss}: {contact:?}");
                let around = (0..64)
                    .map(|k| gap((uv + DVec2::from_angle(f64::from(k) * std::f64::consts::TAU / 64.0) * 1e-4).into()));
                assert!(around.fold(f64::MAX, f64::min) > gap(uv.into()) - 1e-9, "{case:?}: false {contact:?}");
            }
        }
    }
    assert!(checked > 2 * pairs.len(), "{checked}");
}

#[test]
fn free_form_pairs_match_descent_in_four_variables() {
    let (mut rng, mut bodies) = (Rng::new(21), bodies::all());
    bodies.retain(|body| matches!(body.form, Form::Sheet(_) | Form::Ellipsoid(_)));
    bodies.push(bodies::creased());
    let mut checked = 0;
    for round in 0..rounds(40) {
        let (a, b) = (&bodies[1 + rng.below(3)], &bodies[rng.below(4)]);
        let pose = close_pose(a, b, &mut rng);
        let (case, [report, swapped]) = ((round, a, b, pose), ask(a, b, pose));
        let ends = |x: [f64; 4]| {
            [
                a.form.point(DVec2::new(x[0], x[1])).unwrap(),
                pose.transform_point(b.form.point(DVec2::new(x[2], x[3])).unwrap()),
            ]
        };
        let apart = |x: [f64; 4]| ends(x)[0].distance(ends(x)[1]);
        assert_eq!((report.gap.state, count(&report)), (swapped.gap.state, count(&swapped)), "{case:?}");
        for seed in 0..12 {
            let mut rng = Rng::new(seed);
            let starts = (0..60).map(|_| [(); 4].map(|()| rng.range(0.0, 1.0)));
            let start = starts.min_by(|p, q| apart(*p).total_cmp(&apart(*q))).unwrap();
            let (value, at) = descend(&apart, start, 0.03, &mut rng);
            assert!(report.gap.distance <= value + 1e-7, "{case:?}: {:?}, not {value}", report.gap);
            let settled = at.iter().all(|x| (0.01..0.99).contains(x)) && a.name != "facets" && b.name != "facets";
            if report.gap.state == State::Separated && value < CUTOFF - 1e-3 && settled {
                let [on_a, on_b] = ends(at);
                // Descent does not mind passing through the egg.
                let inward = |radii: &DVec3| {
                    (pose.inverse().transform_point(on_b) / radii / radii)
                        .dot(pose.inverse().transform_vector(on_a - on_b))
                        < 0.0
                };
                let found = report
                    .contacts
                    .iter()
                    .any(|contact| (contact.gap - value).abs() < 1e-5 && contact.point_a.distance(on_a) < 0.1);
                assert!(
                    found || matches!(&b.form, Form::Ellipsoid(radii) if inward(radii)),
                    "{case:?}: missed {value} at {on_a}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 20, "{checked}");
}

#[test]
fn convex_solids_match_the_convex_kernel() {
    let radii = DVec3::new(0.7, 1.1, 1.8);
    let kinds = [
        (feeler_brep::Solid::ellipsoid(radii), Convex::ellipsoid(radii)),
        (feeler_brep::Solid::cuboid(radii), Convex::cuboid(radii)),
        (feeler_brep::Solid::cone(1.0, 0.8), Convex::cone(1.0, 0.8)),
        (feeler_brep::Solid::cylinder(1.0, 0.8), Convex::cylinder(1.0, 0.8)),
        (feeler_brep::Solid::capsule(1.0, 0.5), Convex::capsule(1.0, 0.5)),
    ]
    .map(|(solid, convex)| (solid.unwrap().shape(), convex.unwrap()));
    let mut rng = Rng::new(22);
    for round in 0..rounds(1000) {
        let ((a, convex_a), (b, convex_b)) = (&kinds[round % 5], &kinds[round / 5 % 5]);
        // Half of the poses are moved to just before or just past contact.
        let mut pose = rng.pose(3.0);
        let first = feeler_convex::proximity(convex_a, Pose::IDENTITY, convex_b, pose);
        if rng.below(2) == 0 {
            let gap = 10f64.powf(rng.range(-6.0, -1.0)).copysign(rng.range(-1.0, 1.0));
            pose = Pose::new(pose.translation() + first.normal * (gap - first.distance + first.depth), pose.rotation())
                .unwrap();
        }
        let expected = feeler_convex::proximity(convex_a, Pose::IDENTITY, convex_b, pose);
        let report = Query::within(10.0).run(a, Pose::IDENTITY, b, pose).unwrap();
        let case = (round, pose, &report, expected);
        assert!((report.gap.distance - expected.distance).abs() < 2e-8, "{case:?}");
        assert_eq!(report.gap.state == State::Overlapping, expected.depth > 0.0, "{case:?}");
        assert!(expected.depth > 0.0 || report.contacts.len() == 1, "{case:?}");
    }
}
