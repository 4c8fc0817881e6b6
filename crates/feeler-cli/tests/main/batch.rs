//! `feeler batch`.

use crate::{Desk, assert_near};
use serde_json::json;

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
        r#"{"id":"good","a":"cube.obj","b":{"point":[1,1,5]},"max_distanse":1}"#,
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
