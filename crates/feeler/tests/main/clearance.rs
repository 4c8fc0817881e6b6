//! The clearance check against all pairs in closed form, and the patterns that leave pairs out.

use feeler::{Clearance, Convex, DVec3, Part, Pose, QueryError, Shape, Solid, State, convex_shape};
use feeler_geom::Rng;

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
    expected.sort_unstable();

    let findings = Clearance::new(0.4).check(&parts).unwrap();
    assert!(expected.len() > 100);
    let mut pairs: Vec<_> = findings.iter().map(|found| (found.a, found.b)).collect();
    pairs.sort_unstable();
    assert_eq!(pairs, expected);
    assert!(findings.is_sorted_by_key(|found| found.overlap.map_or(found.gap.distance, |overlap| -overlap.thickness)));
    for found in findings {
        let gap = gap(found.a, found.b);
        assert_eq!(found.gap.state, if gap < 0.0 { State::Overlapping } else { State::Separated });
        assert!(found.fails && (found.gap.distance - gap.max(0.0)).abs() < 1e-9, "{found:?}");
        let thickness = (-gap).clamp(0.0, 2.0 * radii[kinds[found.a]].min(radii[kinds[found.b]]));
        assert!(
            (found.overlap.map_or(0.0, |overlap| overlap.thickness) - thickness).abs() <= 0.01 * thickness,
            "{found:?}"
        );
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

/// Unit balls along x, each with its path.
fn row(balls: &[(&str, f64)]) -> Vec<Part> {
    let ball = Solid::sphere(1.0).unwrap().shape();
    balls
        .iter()
        .map(|&(path, x)| Part::new(ball.clone(), Pose::from_translation(DVec3::X * x).unwrap(), path))
        .collect()
}

#[test]
fn options_choose_the_pairs() {
    // Each is 0.25 from the next.
    let paths = ["all/arm/motor/case", "all/arm/motor/rotor", "all/arm/link", "all/base/foot:1", "all/base/foot:2"];
    let parts = row(&std::array::from_fn::<_, 5, _>(|k| (paths[k], 2.25 * k as f64)));
    let rule = || Clearance::new(0.5);
    for (rule, expected) in [
        (rule(), &[0, 1, 2, 3][..]),
        (rule().between_components(1), &[2]),
        (rule().between_components(2), &[1, 2, 3]),
        (rule().between_components(9), &[0, 1, 2, 3]),
        (rule().only("link"), &[1, 2]),
        (rule().only("foot"), &[2]),
        (rule().only("motor"), &[1]),
        (rule().only("case").only("foot:2"), &[0, 3]),
        (rule().split_at(2), &[1]),
        (rule().min_for("foot", 0.25), &[0, 1]),
        (rule().min_for("foot", 0.25).min_for("link", 0.3), &[0, 1, 2]),
        (Clearance::new(0.0).min_for("case", 3.0), &[0, 0]),
    ] {
        assert_eq!(rule.check(&parts).unwrap().iter().map(|found| found.a).collect::<Vec<_>>(), expected, "{rule:?}");
    }
    for rule in [rule().only("leg"), rule().only("**"), rule().min_for("leg", 1.0)] {
        assert!(matches!(rule.check(&parts), Err(QueryError::BadPattern { .. })), "{rule:?}");
    }
    assert_eq!(rule().stop_flag(std::sync::Arc::new(true.into())).check(&parts), Err(QueryError::Stopped));
}

#[test]
fn thin_clashes_may_pass_and_copies_are_grouped() {
    let parts =
        row(&[("a", 0.0), ("b", 1.99), ("c", 10.0), ("d", 11.5), ("e", 20.0), ("f", 18.5), ("g", 30.0), ("h", 32.1)]);
    let findings = Clearance::new(0.5).allow_thickness(0.01).check(&parts).unwrap();
    let facts: Vec<_> = findings.iter().map(|found| (found.gap.state, found.fails, found.group)).collect();
    let (clash, gap) = (State::Overlapping, State::Separated);
    assert_eq!(facts, [(clash, true, 0), (clash, true, 0), (gap, true, 2), (clash, false, 3)]);

    // Sheets that cross have no thickness, which must not count as thin.
    let sheet = |corners: [[f64; 3]; 3]| {
        let mesh = feeler::Mesh::new(corners.map(DVec3::from).to_vec(), vec![[0, 1, 2]]).unwrap();
        Part::new(mesh.into(), Pose::IDENTITY, "sheet")
    };
    let sheets =
        [sheet([[-1., -1., 0.], [2., 0., 0.], [0., 2., 0.]]), sheet([[0., 0., -1.], [0., 0., 1.], [0.5, 0.5, 0.5]])];
    assert!(Clearance::new(0.0).allow_thickness(9.0).check(&sheets).unwrap()[0].fails);
}

#[test]
fn too_many_parts_in_one_place_are_refused() {
    let parts = row(&vec![("ball", 0.0); 3000]);
    assert!(matches!(Clearance::new(0.0).check(&parts), Err(QueryError::TooManyPairs { .. })));
    assert_eq!(Clearance::new(0.0).split_at(1).check(&parts).unwrap().len(), 2999);
}
