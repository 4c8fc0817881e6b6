//! The options reach the answers, which are known by construction, and the exit status tells the outcome.

use crate::{Desk, assert_near};
use serde_json::Value;

#[test]
fn poses_scales_and_margins_apply() {
    let desk = Desk::new();
    let ask =
        |options: &str| desk.run(&format!("contacts cube.obj tip.obj --json --max-distance 2 {options}"), 0).json();
    assert_near(&ask("--pose-b 1.5,0.5,3")["distance"], 1.0);
    assert_near(&ask("--pose-a -5,-5,-5 --pose-b -3.5,-4.5,-2")["point_b"][2], -2.0);
    assert_near(&ask("--scale-a 1.25 --pose-b 1.5,0.5,3")["distance"], 0.5);
    // Upside down, the tetrahedron's base is nearest.
    assert_near(&ask("--pose-b 1,1,4.5,1,0,0,0")["distance"], 0.5);
    let padded = ask("--pose-b 1.5,0.5,3 --margin-a 0.25 --margin-b 0.125");
    assert_near(&padded["distance"], 1.0);
    assert_near(&padded["minima"][0]["distance"], 0.625);
    assert_near(&ask("--pose-b 1.5,0.5,1.99 --max-depth 0.05")["minima"][0]["distance"], -0.01);
}

#[test]
fn closed_meshes_that_overlap_have_a_volume() {
    let answer = Desk::new().run("distance cube.obj cube.obj --pose-b 1,0.5,1.5 --json", 0).json();
    assert_eq!(answer["state"], "overlapping");
    assert_near(&answer["volume"], 0.75);
}

#[test]
fn parts_are_selected_by_their_paths() {
    let answer = Desk::new().run("distance unit.step unit.step --part-a bolt:1 --part-b bolt:4 --json", 0).json();
    assert_near(&answer["distance"], 2.0 * (37.0 - 5.0));
    assert_eq!(answer["feature_b"]["part"], "bearing unit/bolt:4");
}

#[test]
fn clearance_finds_what_was_built_in() {
    let desk = Desk::new();
    let report = desk.run("clearance unit.step --min 0.5 --json", 1).json();
    let pairs = report["pairs"].as_array().unwrap();
    let states: Vec<_> = pairs.iter().map(|pair| pair["state"].as_str().unwrap()).collect();
    assert_eq!(states, [vec!["overlapping"], vec!["separated"; 8], vec!["touching"; 19]].concat());
    let gaps = [0.02, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.4];
    pairs[1..].iter().zip(gaps).for_each(|(pair, gap)| assert_near(&pair["distance"], gap));
    assert_eq!((&report["solids"], &report["passed"]), (&Value::from(16), &Value::from(false)));
    assert_eq!(desk.run("clearance unit.step --min 0.5 --json --threads 1", 1).json(), report);

    // A gap of just the limit passes, and so does touching.
    desk.run("clearance unit.step --min 0.02 --ignore bush housing", 0);
    desk.run("clearance unit.step --min 0.021 --ignore bush housing", 1);
    desk.run("clearance unit.step --min 0.02 --ignore bush housing --no-touching", 1);
    let mistyped = desk.run("clearance unit.step --min 0 --ignore bush huosing", 1);
    assert_eq!(mistyped.stderr, "warning: no part matches the --ignore pattern \"huosing\"\n");
}

#[test]
fn a_sweep_fails_where_it_comes_too_close() {
    let desk = Desk::new();
    for (lowest, options, status) in [
        ("2.25", " --min 0.25", 0),
        ("2.25", " --min 0.26", 1),
        ("2", " --min 0.1", 1),
        ("2", " --min 0", 0),
        ("1.5", " --min 0", 1),
        ("1.5", "", 0),
        // The pose of B applies before the path does.
        ("1.5", " --min 0.25 --pose-b 0,0,0.75", 0),
    ] {
        desk.put("path.csv", format!("x,y,z\n1.5,0.5,3\n1.5,0.5,{lowest}\n1.5,0.5,3\n"));
        let table = desk.run(&format!("sweep cube.obj tip.obj --path path.csv{options}"), status).stdout;
        assert!(table.lines().last().unwrap().starts_with("worst frame 1:"), "{table}");
    }
}

#[test]
fn nothing_passes_by_running_out_of_budget() {
    let desk = Desk::new();
    desk.put("path.csv", "x,y,z\n0.01,0,-9\n").put("cases.jsonl", r#"{"a":"block.step","b":"peg.step"}"#);
    for command in [
        "distance block.step peg.step --pose-b 0.01,0,-9",
        "sweep block.step peg.step --path path.csv --min 0",
        "batch cases.jsonl",
        "clearance unit.step --min 0.01 --ignore bush housing",
    ] {
        let run = desk.run(&format!("{command} --budget 1 --json"), 3);
        assert!(run.stdout.contains(r#""complete":false,"lower_bound":"#), "{}", run.stdout);
        assert!(run.stderr.contains("incomplete"), "{}", run.stderr);
    }
}

#[test]
fn the_content_tells_the_format() {
    let desk = Desk::new();
    desk.put("misnamed.stl", desk.get("peg.step"))
        .put("misnamed.step", desk.get("cube.obj"))
        .put("bare", desk.get("peg.step"));
    for (file, format) in [("misnamed.stl", "STEP"), ("misnamed.step", "OBJ"), ("bare", "STEP")] {
        assert_eq!(desk.run(&format!("info {file} --json"), 0).json()["format"], format);
    }
}
