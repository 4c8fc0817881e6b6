//! `feeler clearance`: choosing pairs, accepted failures, mechanisms and the reports for CI.

use crate::{Desk, UNIT, assert_near};
use serde_json::Value;
use std::f64::consts::{PI, TAU};

fn pairs(report: &Value) -> &[Value] {
    report["pairs"].as_array().unwrap()
}

#[track_caller]
fn assert_about(found: &Value, expected: f64, tolerance: f64) {
    assert!(found.as_f64().is_some_and(|found| (found - expected).abs() <= tolerance), "{found} is not {expected}");
}

#[test]
fn a_press_fit_has_its_size_and_may_pass() {
    let desk = Desk::new();
    let fit = &desk.run("clearance unit.step --min 0 --json", 1).json()["pairs"][0];
    let volume = PI * (20.01f64.powi(2) - 400.0) * 19.0;
    assert_about(&fit["thickness"], 0.01, 1e-6);
    assert_about(&fit["volume"], volume, 0.02 * volume);
    desk.run("clearance unit.step --min 0 --allow-thickness 0.01", 0);
    desk.run("clearance unit.step --min 0 --allow-thickness 0.009", 1);
}

/// The same model with other entity numbers, and its entities in the opposite order.
fn exported_again(step: &str) -> String {
    let (head, rest) = step.split_once("DATA;\n").unwrap();
    let (data, tail) = rest.split_once("ENDSEC;").unwrap();
    let renumbered = |line: &str| {
        let mut pieces = line.split('#');
        let start = pieces.next().unwrap().to_owned();
        pieces.fold(start, |line, piece| {
            let (number, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_digit()).unwrap());
            format!("{line}#{}{rest}", 9000 - number.parse::<usize>().unwrap())
        }) + "\n"
    };
    format!("{head}DATA;\n{}ENDSEC;{tail}", data.lines().rev().map(renumbered).collect::<String>())
}

#[test]
fn accepted_failures_pass_until_they_are_worse() {
    let desk = Desk::new();
    desk.run("clearance unit.step --min 0.5 --save-accepted ok.json", 1);
    desk.put("ok.json", desk.get("ok.json").replacen("\"note\": \"\"", "\"note\": \"M6 <clearance> hole\"", 1));
    desk.run("clearance unit.step --min 0.5 --accepted ok.json", 0);
    desk.run("clearance unit.step --min 1.5 --accepted ok.json", 1);

    // The note stays with its bolt, whatever number that now has.
    let noted = |file: &str| {
        let report = desk.run(&format!("clearance {file} --min 0.5 --accepted ok.json --json"), 0).json();
        let pair = pairs(&report).iter().find(|pair| pair["note"] == "M6 <clearance> hole").unwrap();
        assert_about(&pair["point_a"][0], 37.0, 3.4);
        [&pair["a"], &pair["b"]].map(|path| path.as_str().unwrap().to_owned())
    };
    desk.put("again.step", exported_again(UNIT));
    assert!(noted("unit.step").contains(&"bearing unit/bolt:1".into()));
    assert!(noted("again.step").contains(&"bearing unit/bolt:6".into()));

    // The press fit doubles, and the shaft's gap in the cover opens.
    desk.put("changed.step", UNIT.replace("20.01", "20.02").replace("10.4", "10.6"));
    let run = desk.run(
        "clearance changed.step --min 0.5 --accepted ok.json --ignore nut * --ignore bolt cover --junit out.xml",
        1,
    );
    assert!(run.stdout.contains("0 new, 1 worse, 7 accepted, 1 resolved"), "{}", run.stdout);
    let junit = desk.get("out.xml");
    assert!(junit.contains(r#"tests="10" failures="1" errors="0" skipped="7""#), "{junit}");
    assert!(junit.contains("accepted as 0.01 thick") && junit.contains("M6 &lt;clearance&gt; hole"), "{junit}");

    desk.run("clearance changed.step --min 0.5 --accepted ok.json --save-accepted ok.json --junit out.xml", 1);
    desk.run("clearance changed.step --min 0.5 --accepted ok.json", 0);
    assert!(desk.get("ok.json").contains("M6 <clearance> hole"));
}

#[test]
fn mistakes_are_named_and_no_file_is_harmed() {
    let desk = Desk::new();
    let later = r#"{"format":"feeler accepted pairs","version":7}"#;
    desk.put("later.json", later).put("cut.json", &later[..20]);
    for (options, cause) in [
        ("--accepted later.json", "later.json: the file has version 7"),
        ("--accepted cut.json", "cut.json: this is no sound file"),
        ("--accepted none.json", "none.json: cannot be read"),
        ("--save-accepted later.json", "whose notes it cannot keep"),
        ("--save-accepted peg.step", "peg.step"),
        ("--save-accepted unit.step", "overwrite an input"),
        ("--junit out --html out", "a file of their own"),
        ("--only blot --save-accepted new.json", "\"blot\" matches no part"),
        ("--min-for blot 1", "\"blot\" matches no part"),
        ("--min-for bolt -1", "must not be negative"),
        ("--move blot --slide 0,0,1", "\"blot\" matches no part"),
        ("--move * --slide 0,0,1", "leaves no part"),
        ("--move shaft", "--turn"),
        ("--slide 0,0,1", "--move"),
        ("--move shaft --slide 0,0,1 --turn 0,0,0,0,0,1,90", "cannot be used with"),
        ("--move shaft --turn 0,0,0,0,0,0,90", "the length of the axis is 0"),
        ("--move shaft --turn 0,0,1,90", "7 numbers"),
        ("--faces shaft#1 bush#2", "does not exist"),
        ("--faces bolt#1 bush#2", "several parts"),
        ("--faces shaft bush", "PART#ID"),
    ] {
        let run = desk.run(&format!("clearance unit.step --min 0.5 {options}"), 2);
        assert!(run.stderr.contains(cause) && run.stdout.is_empty(), "{options}: {}", run.stderr);
    }
    assert_eq!((desk.get("later.json"), desk.get("unit.step")), (later.to_owned(), UNIT.to_owned()));
    assert!(!desk.folder().join("new.json").exists());
}

#[test]
fn two_faces_have_a_gap_with_components() {
    let desk = Desk::new();
    // The top of the shaft's collar, and the top of the cover's flange.
    let report = desk.run("clearance unit.step --min 1 --faces shaft@12,0,29 cover@25,0,36 --json", 0).json();
    let [pair] = pairs(&report) else { panic!("{report}") };
    let [x, y, z] = [0, 1, 2].map(|k| pair["components"][k].as_f64().unwrap());
    assert_near(&pair["distance"], 8f64.hypot(7.0));
    assert!((x.hypot(y) - 8.0).abs() < 1e-9 && (z - 7.0).abs() < 1e-9, "{pair}");

    let [a, b] = ["a", "b"].map(|side| pair[side].as_str().unwrap().strip_prefix("bearing unit/").unwrap());
    assert_eq!(
        desk.run(&format!("clearance unit.step --min 11 --faces {a} {b} --json"), 1).json()["pairs"][0]["distance"],
        pair["distance"]
    );
}

#[test]
fn one_file_is_checked_against_another() {
    let desk = Desk::new();
    let report = desk.run("clearance unit.step --min 0.5 --against tip.obj --pose-against 0,0,60.25 --json", 1).json();
    let [pair] = pairs(&report) else { panic!("{report}") };
    assert!(pair["a"] == "bearing unit/shaft" && pair["b"].as_str().unwrap().starts_with("tip.obj"), "{pair}");
    assert_near(&pair["distance"], 0.25);
}

#[test]
fn a_shaft_turns_freely_but_has_little_play() {
    let desk = Desk::new();
    desk.run("clearance unit.step --min 0.02 --move shaft --turn 0,0,0,0,0,1,-360", 0);
    desk.put("lift.csv", "x,y,z\n0,0,0\n0,0,0.5\n0,0,3\n");
    for (motion, first) in [("--slide 0,0,3", 1.0), ("--path lift.csv", 1.2)] {
        let report = desk.run(&format!("clearance unit.step --min 0 --move shaft {motion} --json"), 1).json();
        let [pair] = pairs(&report) else { panic!("{report}") };
        assert_about(&pair["first_fails_at"], first, 1e-3);
        assert_about(&pair["thickness"], 2.0, 0.02);
        assert_eq!(report["motion"]["parts"][0], "bearing unit/shaft");
    }
}

const SIDES: usize = 24;

/// The facets of a closed profile of radii and heights, turned about z. At angle 0, radii over 4 reach out to `leaf`.
fn lathed(profile: &[[f64; 2]], leaf: f64) -> String {
    let corner = |k: usize, side: usize| {
        let ([radius, z], (sin, cos)) =
            (profile[k % profile.len()], (TAU * (side % SIDES) as f64 / SIDES as f64).sin_cos());
        let radius = if radius > 4.0 && side.is_multiple_of(SIDES) { leaf } else { radius };
        format!("vertex {:.9} {:.9} {z:.9}\n", radius * cos + 0.0, radius * sin + 0.0)
    };
    let quads = (0..profile.len()).flat_map(|k| (0..SIDES).map(move |side| (k, side)));
    let triangles =
        quads.flat_map(|(k, s)| [[(k, s), (k, s + 1), (k + 1, s + 1)], [(k, s), (k + 1, s + 1), (k + 1, s)]]);
    let corners = triangles.map(|triangle| triangle.map(|(k, side)| corner(k, side)));
    let corners = corners.filter(|[a, b, c]| a != b && b != c && c != a);
    corners.map(|corners| format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", corners.concat())).collect()
}

#[test]
fn a_hinge_that_prints_in_place_is_checked_in_its_one_file() {
    let pin = lathed(&[[0., -1.], [3., -1.], [3., 0.], [2., 0.], [2., 6.], [3., 6.], [3., 7.], [0., 7.]], 0.0);
    let knuckle = lathed(&[[2.3, 0.4], [5., 0.4], [5., 5.6], [2.3, 5.6]], 20.0);
    let desk = Desk::new();
    let parts = desk
        .put("hinge.stl", format!("solid\n{pin}{knuckle}endsolid\n"))
        .run("info hinge.stl --parts --json", 0)
        .json();
    let knuckle = parts["parts"][1]["path"].as_str().unwrap().replace(' ', "?");

    // At rest the flats face each other. Half a side on, the pin's corners face the knuckle's flats.
    let inradius = (PI / SIDES as f64).cos();
    assert_about(
        &desk.run("clearance hinge.stl --min 0.5 --json", 1).json()["pairs"][0]["distance"],
        0.3 * inradius,
        1e-6,
    );
    desk.run("clearance hinge.stl --min 0.29", 0);
    let turn = format!("--move {knuckle} --turn 0,0,0,0,0,1,180 --json");
    let turned = &desk.run(&format!("clearance hinge.stl --min 0.29 {turn}"), 1).json()["pairs"][0];
    assert_about(&turned["distance"], 2.3 * inradius - 2.0, 1e-6);
    assert_about(&(turned["worst_at"].as_f64().unwrap() % 15.0).into(), 7.5, 0.05);
    desk.run(&format!("clearance hinge.stl --min 0.25 {turn}"), 0);
}

#[test]
fn a_clash_of_two_small_parts_makes_a_small_page() {
    let desk = Desk::new();
    desk.run("clearance block.step --against peg.step --pose-against 0.3,0,-9 --min 0 --html page.html", 1);
    assert!(desk.get("page.html").len() < 1_500_000);
}

#[test]
fn listed_and_unlisted_pairs_are_certified() {
    let desk = Desk::new();
    let command = "clearance unit.step --min 0.1 --only shaft --certify 0.001 --json";
    let report = desk.run(command, 1).json();
    let [pair] = pairs(&report) else { panic!("{report}") };
    assert!(report["certified"] == true && pair["certified"] == true, "{report}");
    assert_about(&pair["lower_bound"], 0.0195, 0.0005001);

    // A width that is lost in rounding cannot be proved.
    let run = desk.run(&command.replace("0.001", "1e-18 --budget 20000"), 3);
    assert!(run.json()["certified"] == false && run.stderr.contains("verifier"), "{}", run.stderr);
}
