//! The clearance check against all pairs in closed form, and the patterns that leave pairs out.

use feeler::{Clearance, Convex, DVec3, Part, Pose, Shape, Solid, State, convex_shape};
use feeler_geom::internal::Rng;

#[test]
fn scattered_balls_give_the_pairs_that_their_centres_say() {
    let mut rng = Rng::new(3);
    let radii = [0.3, 0.5, 1.0, 6.0];
    // Solids and convex shapes in turn, so that each kind meets the other.
    let shapes = [0, 1, 2, 3].map(|k| match k % 2 {
        0 => Solid::sphere(radii[k]).unwrap().shape(),
        _ => convex_shape(Convex::sphere(radii[k]).unwrap()),
    });
    let kinds: Vec<_> = (0..400).map(|k| if k % 100 == 0 { 3 } else { k % 3 }).collect();
    let parts: Vec<_> = kinds.iter().map(|&kind| Part::new(shapes[kind].clone(), rng.pose(12.0), "ball")).collect();
    let gap = |a: usize, b: usize| {
        parts[a].pose().translation().distance(parts[b].pose().translation()) - radii[kinds[a]] - radii[kinds[b]]
    };
    let all_pairs = (0..parts.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let mut expected: Vec<_> = all_pairs.filter(|&(a, b)| gap(a, b) < 0.4).collect();
    expected.sort_by(|&(a, b), &(c, d)| gap(a, b).max(0.0).total_cmp(&gap(c, d).max(0.0)).then((a, b).cmp(&(c, d))));

    let findings = Clearance::new(0.4).check(&parts).unwrap();
    assert!(expected.len() > 100);
    assert_eq!(findings.iter().map(|found| (found.a, found.b)).collect::<Vec<_>>(), expected);
    for found in findings {
        let gap = gap(found.a, found.b);
        assert_eq!(found.gap.state, if gap < 0.0 { State::Overlapping } else { State::Separated });
        assert!(found.fails && (found.gap.distance - gap.max(0.0)).abs() < 1e-9, "{found:?}");
    }
}

#[test]
fn a_stack_of_boxes_touches_only_its_neighbours() {
    let block = Solid::cuboid(DVec3::splat(0.5)).unwrap().shape();
    let at =
        |k| Part::new(block.clone(), Pose::from_translation(DVec3::Z * f64::from(k)).unwrap(), &format!("block:{k}"));
    let parts: Vec<_> = (0..50).map(at).collect();
    let findings = Clearance::new(0.0).check(&parts).unwrap();
    assert!(findings.len() == 49 && findings.iter().all(|found| found.gap.state == State::Touching && !found.fails));
    let strict = Clearance::new(0.0).allow_touching(false).ignore("block:7", "block").check(&parts).unwrap();
    assert!(strict.len() == 47 && strict.iter().all(|found| found.fails && found.a != 7 && found.b != 7));
    assert_eq!(Clearance::new(1.0).check(&[]), Ok(vec![]));
    assert!(Clearance::new(f64::NAN).check(&parts).is_err());
}

#[test]
fn patterns_match_the_end_of_a_path() {
    let part = Part::new(Shape::point(DVec3::ZERO).unwrap(), Pose::IDENTITY, "gearbox/nut and bolt:2/bolt:13");
    for pattern in
        ["bolt", "bolt:13", "b*", "*", "?olt:1?", "nut and bolt/bolt", "gearbox/**", "/gearbox/*/bolt", "**/b*t"]
    {
        assert!(part.matches(pattern), "{pattern}");
    }
    for pattern in ["", "bolt:1", "bol", "nut*", "gearbox", "gearbox/*", "/bolt", "Bolt", "nut and bolt:1/bolt"] {
        assert!(!part.matches(pattern), "{pattern}");
    }
}
