//! Gaps, normals and ids across tangent edges and through zero, against closed forms.

use crate::parts::*;
use feeler_brep::Solid;
use feeler_contact::{DVec2, DVec3, Pose, Query, Shape, Tracker, Twist};
use feeler_geom::Rng;
use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, PI};

/// Takes a ball of radius 0.5 along a path, under a global and a following tracker. `truth` gives the signed distance
/// and the normal at its centre. Says how many features of the fixed shape it met.
fn roll(
    faults: &mut Faults,
    name: &str,
    fixed: &Shape,
    path: &[DVec3],
    truth: &dyn Fn(DVec3) -> (f64, DVec3),
) -> usize {
    let (ball, query) = (Solid::sphere(0.5).unwrap().shape(), Query::within(0.1).max_depth(0.1));
    let (mut global, mut local, mut met) =
        (Tracker::new(fixed, &ball, query), Tracker::new(fixed, &ball, query), BTreeSet::new());
    local.contacts(Pose::IDENTITY, Pose::from_translation(path[0]).unwrap()).unwrap();
    for (step, &center) in path.iter().enumerate() {
        let (pose, (distance, normal)) = (Pose::from_translation(center).unwrap() * turned(center), truth(center));
        for (how, found) in
            [("global", global.contacts(Pose::IDENTITY, pose)), ("local", local.follow(Pose::IDENTITY, pose))]
        {
            let found = found.unwrap();
            let right = matches!(found, [it] if it.id == 0 && (it.gap + 0.5 - distance).abs() < 1e-9 && it.normal.distance(normal) < 1e-7);
            let brief =
                || found.iter().map(|it| (it.id, it.gap, it.normal, it.kind, it.feature_a.kind)).collect::<Vec<_>>();
            if !faults
                .check(right, || format!("{name}, {how}, step {step}: {:?}, not {} {normal}", brief(), distance - 0.5))
            {
                return usize::MAX;
            }
            met.insert((found[0].feature_a.kind, found[0].feature_a.id));
        }
    }
    met.len()
}

#[test]
fn a_ball_rolls_over_fillets_as_its_gap_swings_through_zero() {
    // A boss of radius 3, with a concave fillet of radius 1 at its foot and a convex one of 0.8 at its top.
    let boss = lathe(&[
        [0.0, -2.0, 0.0],
        [7.0, -2.0, 0.0],
        [7.0, 0.0, 0.0],
        [4.0, 0.0, -FRAC_PI_2],
        [3.0, 1.0, 0.0],
        [3.0, 3.0, FRAC_PI_2],
        [2.2, 3.8, 0.0],
        [0.0, 3.8, 0.0],
    ]);
    // The profile by a parameter that is a whole number at each tangent edge.
    let profile = |s: f64| match s {
        ..1.0 => (DVec2::new(5.0 - s, 0.0), DVec2::Y),
        ..2.0 => {
            (DVec2::new(4.0, 1.0) - DVec2::from_angle((2.0 - s) * FRAC_PI_2), DVec2::from_angle((2.0 - s) * FRAC_PI_2))
        }
        ..3.0 => (DVec2::new(3.0, 2.0 * s - 3.0), DVec2::X),
        ..4.0 => (
            DVec2::new(2.2, 3.0) + 0.8 * DVec2::from_angle((s - 3.0) * FRAC_PI_2),
            DVec2::from_angle((s - 3.0) * FRAC_PI_2),
        ),
        _ => (DVec2::new(6.2 - s, 3.8), DVec2::Y),
    };
    let (mut rng, mut faults, shape) = (Rng::new(72), Faults::default(), boss.shape());
    for round in 0..8 {
        let (start, winding, waves) = (rng.range(-PI, PI), rng.range(-1.0, 1.0), rng.range(2.0, 9.0));
        // Besides even steps, some that close in on each edge and land on it.
        let close = (1..5).flat_map(|edge| [-1e-4, -1e-7, -1e-10, 1e-10, 1e-8, 1e-6].map(|off| f64::from(edge) + off));
        let mut stations: Vec<f64> = (0..=200).map(|k| f64::from(k) / 40.0).chain(close).collect();
        stations.sort_by(f64::total_cmp);
        let place = |&s: &f64| {
            let ((foot, normal), out) = (profile(s), DVec2::from_angle(start + winding * s));
            let (distance, spatial) =
                (0.5 + 0.05 * (waves * s).sin() * f64::from(round.min(1)), |it: DVec2| (out * it.x).extend(it.y));
            (spatial(foot + normal * distance), distance, spatial(normal))
        };
        let places: Vec<_> = stations.iter().map(place).collect();
        let truth = |center: DVec3| places.iter().find(|it| it.0 == center).map(|it| (it.1, it.2)).unwrap();
        assert!(roll(&mut faults, "boss", &shape, &places.iter().map(|it| it.0).collect::<Vec<_>>(), &truth) >= 5);
    }
}

#[test]
fn a_ball_rolls_over_the_faces_edges_and_corners_of_a_box() {
    let (mut rng, mut faults, half) = (Rng::new(73), Faults::default(), DVec3::new(1.0, 0.8, 0.6));
    let truth =
        |center: DVec3| (center.distance(center.clamp(-half, half)), (center - center.clamp(-half, half)).normalize());
    for (name, shape) in ["box", "box mesh"].into_iter().zip(both(&cuboid(half.x, half.y, half.z))) {
        for _ in 0..8 {
            let plane = rng.rotation();
            let place = |step: i32| {
                let far = plane * DVec2::from_angle(f64::from(step) * 0.02).extend(0.0) * 1.8;
                far.clamp(-half, half) + truth(far).1 * (0.5 + 0.05 * (f64::from(step) * 0.3).sin())
            };
            assert!(roll(&mut faults, name, &shape, &(0..320).map(place).collect::<Vec<_>>(), &truth) >= 6);
        }
    }
}

#[test]
fn gaps_pass_through_zero_for_every_pair_of_kinds() {
    let (mut rng, mut faults, zoo, mut tried) = (Rng::new(74), Faults::default(), zoo(), 0);
    for (first, a) in &zoo {
        for (second, b) in &zoo {
            for _ in 0..5 {
                let (poses, normal) = near(&mut rng, a, b);
                let mut tracker = Tracker::new(a, b, Query::within(0.25).max_depth(0.01));
                let start = tracker.contacts(poses[0], poses[1]).unwrap()[0].clone();
                // A sharp vertex against a sharp vertex or edge has no normal at zero.
                let sharp = [start.curvature_a, start.curvature_b].map(|it| [it.along, it.across]);
                if sharp.as_flattened().iter().filter(|it| it.is_infinite()).count() > 2 {
                    continue;
                }
                tried += 1;
                for gap in [1e-2, 1e-4, 1e-7, 1e-10, 0.0, -1e-10, -1e-7, -1e-5, -1e-4] {
                    let pose = moved(poses[1], Twist { linear: normal, angular: DVec3::ZERO }, gap - 0.2);
                    let found = tracker.contacts(poses[0], pose).unwrap();
                    let here: Vec<_> = found.iter().filter(|it| it.point_a.distance(start.point_a) < 1e-3).collect();
                    let right = matches!(here[..], [it] if it.id == start.id && (it.gap - gap).abs() < 1e-10 && it.normal.distance(normal) < 1e-6);
                    let brief =
                        || here.iter().map(|it| (it.id, it.gap, it.normal.distance(normal))).collect::<Vec<_>>();
                    let kinds = [start.feature_a.kind, start.feature_b.kind];
                    if !faults.check(right, || format!("{first}, {second}, {kinds:?} at {gap}: {:?}", brief())) {
                        break;
                    }
                }
            }
        }
    }
    assert!(tried > 350, "{tried}");
}

#[test]
fn a_contact_ends_at_the_maximum_depth_and_margins_shift_it() {
    for (table, block) in both(&cuboid(5.0, 5.0, 1.0)).iter().zip(&both(&cuboid(1.0, 1.0, 1.0))) {
        let gaps = |height: f64, query: Query| -> Vec<f64> {
            contacts(table, block, at(0.3, 0.1, 2.0 + height), query)
                .iter()
                .map(|it| (it.gap * 1e9).round() / 1e9)
                .collect()
        };
        assert_eq!(gaps(-0.09, Query::within(0.0).max_depth(0.1)), [-0.09; 4]);
        assert_eq!(gaps(-0.11, Query::within(0.0).max_depth(0.1)), [-0.11; 4]);
        assert_eq!(gaps(0.39, Query::within(0.1).margins(0.1, 0.2)), [0.09; 4]);
        assert_eq!(gaps(0.41, Query::within(0.1).margins(0.1, 0.2)), [0.0; 0]);
        assert_eq!(gaps(0.05, Query::within(0.1).margins(0.1, 0.2)), [-0.25; 4]);
    }
}

#[test]
fn a_corner_that_sinks_under_a_crease_keeps_a_contact() {
    let step = prism(&[[-4.0, -4.0], [4.0, -4.0], [4.0, 0.0], [0.0, 0.0], [0.0, 4.0], [-4.0, 4.0]]);
    let (mut faults, query) = (Faults::default(), Query::within(0.1).max_depth(0.1).angle(0.02));
    for (k, fixed) in both(&step).iter().enumerate() {
        for (j, block) in both(&cuboid(1.0, 1.0, 1.0)).iter().enumerate() {
            // Pressed into the floor and the wall at once, the corners are under neither face.
            let found = contacts(fixed, block, at(0.99, 0.98, 0.3), query);
            let count = |gap: f64, normal: DVec3| {
                found
                    .iter()
                    .filter(|it| (it.gap - gap).abs() < 1e-12 && it.normal.distance(normal.normalize()) < 1e-9)
                    .count()
            };
            // Between two meshes, each such corner has one contact, with the crease itself.
            let counts = [
                count(-0.01, DVec3::X),
                count(-0.02, DVec3::Y),
                count(-0.01f64.hypot(0.02), DVec3::new(1.0, 2.0, 0.0)),
            ];
            let expected = if k + j == 2 { [2, 2, 2] } else { [4, 4, 0] };
            faults.check(counts == expected && found.len() == counts.iter().sum::<usize>(), || {
                format!("{k} {j}: {:?}", found.iter().map(|it| (it.gap, it.point_b)).collect::<Vec<_>>())
            });
        }
    }
    // The same for a sharp rim at the foot of a blind hole.
    let cup = lathe(&[
        [0.0, -2.0, 0.0],
        [3.0, -2.0, 0.0],
        [3.0, 5.0, 0.0],
        [1.05, 5.0, 0.0],
        [1.05, 0.0, 0.0],
        [0.0, 0.0, 0.0],
    ]);
    let found = contacts(&cup.shape(), &Solid::cylinder(1.0, 1.0).unwrap().shape(), at(0.036, 0.048, 0.98), query);
    let at_rim = |gap: f64| found.iter().filter(|it| (it.gap - gap).abs() < 1e-9 && it.local_b.z < 0.0).count();
    faults.check((at_rim(-0.02), at_rim(-0.01)) == (8, 1), || format!("cup: {} {}", at_rim(-0.02), at_rim(-0.01)));
}

#[test]
fn a_split_leaves_the_id_with_one_half_and_a_merge_with_one_parent() {
    let groove = prism(&[[-4.0, -4.0], [4.0, -4.0], [4.0, 1.0], [0.0, 0.0], [-4.0, 1.0]]);
    let ball = Solid::sphere(1.0).unwrap().shape();
    for fixed in both(&groove) {
        let mut tracker = Tracker::new(&fixed, &ball, Query::within(0.5));
        let mut seen: Vec<Vec<u64>> = Vec::new();
        for step in (0..=100).chain((0..100).rev()) {
            let x = 1.0 - 0.02 * f64::from(step);
            seen.push(ids(tracker.contacts(Pose::IDENTITY, at(x, 1.1 + 0.25 * x.abs(), 0.0)).unwrap()));
        }
        seen.dedup();
        assert_eq!(seen, [vec![0], vec![0, 1], vec![1], vec![1, 2], vec![2]]);
    }
    // A rod that lies across a ring has one minimum outside the ring's centre line, and two inside it.
    let (ring, rod) = (Solid::torus(2.0, 0.5).unwrap().shape(), Solid::capsule(3.0, 0.3).unwrap().shape());
    let mut tracker = Tracker::new(&ring, &rod, Query::within(0.5));
    let mut seen: Vec<Vec<u64>> = Vec::new();
    for step in (0..=100).chain((0..100).rev()) {
        let pose = at(2.3 - 0.006 * f64::from(step) + 1e-4, 0.0, 0.9) * turned(DVec3::X * FRAC_PI_2);
        seen.push(ids(tracker.contacts(Pose::IDENTITY, pose).unwrap()));
    }
    seen.dedup();
    assert!(
        matches!(&seen[..], [one, two, last] if one == &[0] && two == &[0, 1] && (last == &[0] || last == &[1])),
        "{seen:?}"
    );
}
