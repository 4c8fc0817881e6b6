//! `feeler batch`.

use crate::{Desk, assert_near};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn every_shape_meets_a_point_a_solid_and_a_mesh() {
    // Each reaches up to z = 1.
    let shapes = [
        json!({"point": [0, 0, 1]}),
        json!({"hull": [[0, 0, 1], [1, 0, 0], [0, 1, 0], [-1, -1, 0]]}),
        json!({"hull": [[0, 0, 1], [0.5, 0, 0], [0.25, 0, 0.5]]}),
        json!({"sphere": {"radius": 1}}),
        json!({"box": {"half_extents": [0.5, 0.25, 1]}}),
        json!({"box": {"half_extents": [0.5, 0, 1]}}),
        json!({"capsule": {"half_height": 0.75, "radius": 0.25}}),
        json!({"cylinder": {"half_height": 1, "radius": 0.5}}),
        json!({"cone": {"half_height": 1, "radius": 0.5}}),
        json!({"ellipsoid": {"radii": [0.5, 0.75, 1]}}),
    ];
    // Each has its underside at z = 1.5.
    let others = [
        json!({"b": {"point": [0, 0, 1.5]}}),
        json!({"b": "unit.step", "part_b": "shaft", "pose_b": {"translation": [1, 0, 16.5]}}),
        json!({"b": "cube.obj", "scale_b": 2, "pose_b": {"translation": [-1, -2.5, 1.5]}}),
    ];
    let cases = shapes.iter().flat_map(|shape| others.iter().map(move |other| (shape, other.clone())));
    let lines = cases.enumerate().map(|(id, (shape, mut case))| {
        (case["id"], case["a"], case["max_distance"]) = (json!(id), shape.clone(), json!(0.6));
        format!("{case}\n")
    });
    let desk = Desk::new();
    let run = desk.put("cases.jsonl", lines.collect::<String>()).run("batch cases.jsonl", 0);
    assert_eq!((run.lines().len(), &*run.stderr), (shapes.len() * others.len(), ""));
    for (id, answer) in run.lines().iter().enumerate() {
        assert_eq!(answer["id"], id);
        println!("{answer}");
        assert_near(&answer["distance"], 0.5);
        assert_near(&answer["minima"][0]["distance"], 0.5);
    }
}

#[test]
fn convex_shapes_that_overlap_have_a_depth() {
    let case = json!({"a": {"sphere": {"radius": 1}}, "b": {"box": {"half_extents": [1, 1, 1]}}, "pose_b": {"translation": [1.75, 0, 0]}});
    let answer = Desk::new().put("cases.jsonl", case.to_string()).run("batch cases.jsonl", 0).json();
    assert_eq!(answer["state"], "overlapping");
    assert_near(&answer["depth"], 0.25);
}

#[test]
fn a_bad_case_leaves_the_others_alone() {
    let cases = [
        r#"{"id":"cut","a":"cube.obj","#,
        r#"[1]"#,
        r#"{"id":"alone","a":"cube.obj"}"#,
        r#"{"id":"radius","a":"cube.obj","b":{"sphere":{"radius":-1}}}"#,
        r#"{"id":"shape","a":"cube.obj","b":{"blob":{}}}"#,
        r#"{"id":"hull","a":"cube.obj","b":{"hull":[[0,0,0],[1,2]]}}"#,
        r#"{"id":"key","a":"cube.obj","b":"tip.obj","pose_b":{"position":[0,0,9]}}"#,
        r#"{"id":"turn","a":"cube.obj","b":"tip.obj","pose_a":{"rotation":[0,0,0,0]}}"#,
        r#"{"id":"cutoff","a":"cube.obj","b":"tip.obj","max_distance":-1}"#,
        r#"{"id":"file","a":"cube.obj","b":"empty.step"}"#,
        r#"{"id":"two","a":"cube.obj","b":{"point":[0,0,0],"sphere":{"radius":1}}}"#,
        r#"{"id":"twice","a":"cube.obj","b":"tip.obj","a":"tip.obj"}"#,
        r#"{"id":"good","a":"cube.obj","b":{"point":[1,1,5]},"pose_a":null}"#,
    ];
    let run = Desk::new().put("empty.step", "").put("cases.jsonl", cases.join("\n")).run("batch cases.jsonl", 2);
    let (errors, good) = run.stdout.trim_end().rsplit_once('\n').unwrap();
    assert!(good.starts_with(r#"{"id":"good","distance":3.0,"#), "{good}");
    insta::assert_snapshot!(format!("{errors}\n\n{}", run.stderr));
}

#[test]
fn cases_saved_on_windows_find_files_beside_them() {
    let desk = Desk::new();
    std::fs::create_dir(desk.folder().join("cases")).unwrap();
    let text = "\u{feff}\r\n{\"a\":\"../cube.obj\",\"b\":{\"point\":[1,1,5]}}\r\n\r\n";
    desk.put("cases/all.jsonl", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_near(&desk.run("batch cases/all.jsonl", 0).json()["distance"], 3.0);
}

#[test]
fn a_misspelt_key_is_an_error() {
    let case = r#"{"id":7,"a":"cube.obj","b":{"point":[1,1,5]},"max_distanse":1}"#;
    let answer = Desk::new().put("cases.jsonl", case).run("batch cases.jsonl", 2).json();
    let error = answer["error"].as_str().unwrap();
    assert!(answer["id"] == 7 && error.contains("`max_distanse`") && error.contains("`max_distance`"), "{answer}");
}

fn point_above_cube(height: usize) -> String {
    format!("{}\n", json!({"id": height, "a": "cube.obj", "b": {"point": [1, 1, 2 + height]}}))
}

#[test]
fn standard_input_is_answered_line_by_line() {
    let desk = Desk::new();
    let mut child = desk.command("batch -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut questions, answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let mut answers = answers.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    for height in 1..4 {
        questions.write_all(point_above_cube(height).as_bytes()).unwrap();
        assert_near(&answers.next().unwrap()["distance"], height as f64);
    }

    // Half a line waits for its other half, and holds up nothing before it.
    let next = point_above_cube(5);
    questions.write_all((point_above_cube(4) + &next[..9]).as_bytes()).unwrap();
    assert_near(&answers.next().unwrap()["distance"], 4.0);
    questions.write_all(next[9..].trim_end().as_bytes()).unwrap();
    drop(questions);
    assert_near(&answers.next().unwrap()["distance"], 5.0);
    assert!(answers.next().is_none() && child.wait().unwrap().success());
}

#[test]
fn all_cases_may_be_written_before_any_answer_is_read() {
    // Far more than a pipe holds, either way.
    let text = "\u{feff}".to_owned() + &(1..=5000).map(point_above_cube).collect::<String>();
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let desk = Desk::new();
        let mut child = desk.command("batch -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&bytes).unwrap();
        let output = child.wait_with_output().unwrap();
        let ids = output.stdout.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()["id"].take());
        assert!(output.status.success() && ids.eq((1..=5000).map(Value::from)));
    }
}

#[test]
fn within_gives_a_plain_yes_or_no() {
    let case = |x: f64, within: f64| json!({"a": "block.step", "b": "peg.step", "pose_b": {"translation": [x, 0, -20]}, "within": within});
    let cases = [case(0.0, 0.0), case(0.05, 0.0), case(3.0, 0.0), case(0.02, 0.029), case(0.02, 0.031)];
    let desk = Desk::new();
    let run = desk.put("cases.jsonl", cases.map(|case| format!("{case}\n")).concat()).run("batch cases.jsonl", 0);
    let expected = [false, true, true, false, true].map(|yes| json!({"id": null, "within": yes, "complete": true}));
    assert_eq!(run.lines(), expected);

    let undecided = desk.put("one.jsonl", case(0.0, 0.0).to_string()).run("batch one.jsonl --budget 1", 3).json();
    assert_eq!(undecided, json!({"id": null, "within": null, "complete": false}));
    let mut mixed = case(0.0, 0.0);
    mixed["max_distance"] = json!(1);
    assert!(desk.put("one.jsonl", mixed.to_string()).run("batch one.jsonl", 2).stderr.contains("takes no options"));
}
