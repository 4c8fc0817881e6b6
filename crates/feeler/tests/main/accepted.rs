//! Accepted failures: the file, and how it is matched with a model that has changed.

use feeler::{Accepted, AcceptedError, Clearance, DVec3, Part, Pose, Solid, Standing};
use feeler_geom::Rng;

/// As version 1 was first written, with notes added. Every later release must read it.
const VERSION_1: &str = include_str!("../data/accepted-v1.json");

/// A plate whose top is at z = 0, and above it unit balls, each with its name, its x and its gap.
fn model(root: &str, balls: &[(&str, f64, f64)]) -> Vec<Part> {
    let at = |x, z| Pose::from_translation(DVec3::new(x, 0.0, z)).unwrap();
    let plate = Solid::cuboid(DVec3::new(50.0, 5.0, 1.0)).unwrap().shape();
    let ball = Solid::sphere(1.0).unwrap().shape();
    let balls =
        balls.iter().map(|&(name, x, gap)| Part::new(ball.clone(), at(x, 1.0 + gap), &format!("{root}/{name}")));
    balls.chain([Part::new(plate, at(0.0, -1.0), &format!("{root}/plate"))]).collect()
}

const BALLS: [(&str, f64, f64); 4] =
    [("ball:1", 0.0, -0.1), ("ball:2", 10.0, -0.3), ("ball:3", 20.0, 0.2), ("ball:4", 30.0, 2.0)];

/// The standing of each ball with its note, then the counts of resolved and unchecked pairs.
fn review(rule: Clearance, parts: &[Part]) -> (Vec<String>, usize, usize) {
    let (accepted, findings) = (Accepted::from_json(VERSION_1).unwrap(), rule.check(parts).unwrap());
    let review = accepted.review(&rule, parts, &findings).unwrap();
    let standing = |ball| {
        let index = findings.iter().position(|found| found.a == ball)?;
        Some(format!("{} {}", review.standing(index)?, review.accepted(index).map_or("", |pair| pair.note())))
    };
    let standings = (0..parts.len() - 1).map(|ball| standing(ball).unwrap_or_default().trim().to_owned());
    (standings.collect(), review.resolved().len(), review.unchecked().len())
}

#[track_caller]
fn check(rule: Clearance, parts: &[Part], standings: &[&str], resolved: usize, unchecked: usize) {
    assert_eq!(review(rule, parts), (standings.iter().map(|&text| text.to_owned()).collect(), resolved, unchecked));
}

const ALL_ACCEPTED: [&str; 4] = ["accepted shallow", "accepted deep", "accepted close", ""];

#[test]
fn new_worse_accepted_and_resolved_are_told_apart() {
    let rule = || Clearance::new(0.5);
    check(rule(), &model("rig", &BALLS), &ALL_ACCEPTED, 0, 0);
    let changed = [("ball:1", 0.0, -0.11), ("ball:2", 10.0, -0.2), ("ball:3", 20.0, 0.6), ("ball:4", 30.0, 0.4)];
    check(rule(), &model("rig", &changed), &["worse shallow", "accepted deep", "", "new"], 1, 0);
    let changed = [("ball:1", 0.0, 0.1), ("ball:3", 20.0, -0.01)];
    check(rule(), &model("rig", &changed), &["accepted shallow", "worse close"], 1, 0);
    check(Clearance::new(0.6), &model("rig", &BALLS), &["accepted shallow", "accepted deep", "worse close", ""], 0, 0);
    check(rule().only("ball:2"), &model("rig", &BALLS), &["", "accepted deep", "", ""], 0, 2);
}

#[test]
fn parts_are_known_again_under_other_numbers_and_names() {
    let renumbered = [("ball:4", 0.0, -0.1), ("ball:1", 10.0, -0.3), ("ball:2", 20.0, 0.2), ("ball:3", 30.0, 2.0)];
    let nudged = renumbered.map(|(name, x, gap)| (name, x + 0.5, gap));
    let moved = BALLS.map(|(name, x, gap)| (name, x - 45.0, gap));
    for parts in [model("rig", &renumbered), model("rig v2", &renumbered), model("rig", &nudged), model("rig", &moved)]
    {
        check(Clearance::new(0.5), &parts, &ALL_ACCEPTED, 0, 0);
    }

    // A copy that takes over the number of an accepted one does not take over its acceptance.
    let swapped = [("ball:4", 0.0, 0.6), ("ball:2", 10.0, -0.3), ("ball:3", 20.0, 0.2), ("ball:1", 30.0, -0.1)];
    check(Clearance::new(0.5), &model("rig", &swapped), &["", "accepted deep", "accepted close", "new"], 1, 0);
}

#[test]
fn a_save_keeps_the_notes_and_does_not_depend_on_the_order() {
    let (rule, mut parts) = (Clearance::new(0.5), model("rig", &BALLS));
    let old = Accepted::from_json(VERSION_1).unwrap();
    assert_eq!(old.to_json(), VERSION_1);
    parts.reverse();
    let findings = rule.check(&parts).unwrap();
    let new = Accepted::from_json(&old.review(&rule, &parts, &findings).unwrap().accept_all().to_json()).unwrap();
    let facts = |accepted: &Accepted| -> Vec<_> {
        accepted.pairs().iter().map(|pair| (pair.paths().join(" "), pair.note().to_owned(), pair.length())).collect()
    };
    assert_eq!(facts(&new), facts(&old));
    let review = new.review(&rule, &parts, &findings).unwrap();
    assert!((0..3).all(|index| review.standing(index) == Some(Standing::Accepted)));
}

#[test]
fn damaged_files_are_refused_with_the_cause() {
    let error = |text: &str| Accepted::from_json(text).unwrap_err().to_string();
    for (from, to, cause) in [
        ("\"note\"", "\"notes\"", "unknown field `notes`"),
        ("\"thickness\": 0.1,", "", "pair 1: an overlap needs its thickness"),
        ("\"thickness\": 0.3", "\"thickness\": -0.3", "pair 2: a size is negative"),
        ("\"separated\"", "\"close\"", "pair 3: its state is not"),
        ("feeler accepted pairs", "other", "its format is not"),
    ] {
        assert!(error(&VERSION_1.replace(from, to)).contains(cause), "{cause}");
    }
    let later = r#"{"format": "feeler accepted pairs", "version": 2, "groups": {}}"#;
    assert!(matches!(Accepted::from_json(later), Err(AcceptedError::LaterVersion(2))));

    let mut rng = Rng::new(5);
    let parts = model("rig", &BALLS);
    for end in 0..VERSION_1.trim_end().len() {
        assert!(Accepted::from_json(&VERSION_1[..end]).is_err());
        let mut bytes = VERSION_1.as_bytes().to_vec();
        bytes[end] = b"0-9e\",[}"[(rng.pose(1.0).translation().x.abs() * 1e6) as usize % 8];
        if let Ok(accepted) = Accepted::from_json(std::str::from_utf8(&bytes).unwrap()) {
            assert_eq!(accepted.review(&Clearance::new(0.5), &parts, &[]).unwrap().resolved().len(), 3);
        }
    }
}
