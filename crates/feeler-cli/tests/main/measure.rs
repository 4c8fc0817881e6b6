//! `--measure`, `--accuracy` and `--max-contacts`.

use crate::Desk;
use serde_json::Value;

/// The cube, sunk by a quarter into a corner of itself.
#[track_caller]
fn check(answer: &Value) {
    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    let found = [&answer["volume"], &answer["thickness"], &answer["depth"], &answer["direction"][2]].map(number);
    let is_near =
        found.iter().zip([0.25, 0.25, 0.25, 1.0]).all(|(found, expected)| (found / expected - 1.0).abs() < 0.01);
    assert!(is_near && answer["measured"] == true, "{answer}");
}

#[test]
fn every_command_measures_an_overlap_and_nothing_else() {
    let desk = Desk::new();
    let pair = "cube.obj cube.obj --pose-b 1,1,1.75 --measure";
    check(&desk.run(&format!("distance {pair} --json"), 0).json());
    check(&desk.run(&format!("contacts {pair} --max-distance 0.1 --json"), 0).json());
    assert!(desk.run(&format!("distance {pair}"), 0).stdout.contains("thickness"));

    desk.put("drop.csv", "x,y,z\n0,0,1\n0,0,0\n");
    let frames = desk.run(&format!("sweep {pair} --path drop.csv --json"), 0).lines();
    assert!(frames[0].get("volume").is_none());
    check(&frames[1]);
    let csv = desk.run(&format!("sweep {pair} --path drop.csv --csv"), 0).stdout;
    assert!(csv.contains(",volume,thickness,depth,dx,dy,dz\n") && csv.contains(",,,,,,\n"), "{csv}");

    let cube = r#"{"box":{"half_extents":[1,1,1]}}"#;
    let case = |a, z| format!(r#"{{"a":{a},"b":{cube},"pose_b":{{"translation":[{z}]}},"measure":true}}"#);
    desk.put("cases.jsonl", [case(cube, "1,1,1.75"), case(r#""cube.obj""#, "2,2,2.75")].join("\n"));
    desk.run("batch cases.jsonl", 0).lines().iter().for_each(check);
}

#[test]
fn a_measure_that_runs_out_of_its_budget_is_no_answer() {
    let run = Desk::new().run("distance cube.obj cube.obj --pose-b 1,1,1.75 --measure --budget 500 --json", 3);
    assert_eq!(run.json()["measured"], false);
}

#[test]
fn contacts_are_limited_in_count() {
    let desk = Desk::new();
    let contacts = "contacts cube.obj cube.obj --pose-b 1,1,2.5 --max-distance 1 --accuracy 0.001 --json";
    let count = |options: &str| desk.run(&format!("{contacts}{options}"), 0).json()["minima"].as_array().unwrap().len();
    assert_eq!([count(""), count(" --max-contacts 3")], [4, 3]);
    assert!(desk.run(&format!("{contacts} --max-contacts 0"), 2).stderr.contains("at least 1"));

    let case = r#"{"a":"cube.obj","b":"cube.obj","pose_b":{"translation":[1,1,2.5]},"max_distance":1,"max_contacts":2,"accuracy":0.001}"#;
    desk.put("cases.jsonl", case);
    assert_eq!(desk.run("batch cases.jsonl", 0).json()["minima"].as_array().unwrap().len(), 2);
}
