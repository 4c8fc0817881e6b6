//! `--certify`.

use crate::Desk;
use serde_json::Value;

#[track_caller]
fn assert_certified(answer: &Value, width: f64) {
    let [distance, lower_bound] = ["distance", "lower_bound"].map(|key| answer[key].as_f64().unwrap());
    assert!(answer["certified"] == true && answer["objection"].is_null(), "{answer}");
    assert!(distance - width <= lower_bound && lower_bound <= distance, "{answer}");
}

#[test]
fn every_command_of_a_pair_gives_its_proof() {
    let desk = Desk::new();
    let pair = "block.step peg.step --pose-b 0.01,0,-5 --certify 0.001";
    assert_certified(&desk.run(&format!("distance {pair} --json"), 0).json(), 0.001);
    assert_certified(&desk.run(&format!("contacts {pair} --max-distance 0.5 --json"), 0).json(), 0.001);
    assert!(desk.run(&format!("distance {pair}"), 0).stdout.contains("certified  yes, at least 0.0"));
    assert!(desk.run("distance block.step peg.step --json", 0).json().get("certified").is_none());

    // The tip is apart from the cube, on it, and in it.
    desk.put("down.csv", "x,y,z\n1,1,3\n1,1,2\n1,1,1\n");
    let sweep = "sweep cube.obj tip.obj --path down.csv --certify 1e-6";
    desk.run(&format!("{sweep} --json"), 0).lines().iter().for_each(|frame| assert_certified(frame, 1e-6));
    assert!(desk.run(sweep, 0).stdout.contains("all certified"));
    let csv = desk.run(&format!("{sweep} --csv"), 0).stdout;
    assert!(csv.lines().next().unwrap().ends_with(",lower_bound,certified") && csv.ends_with(",0.0,true\n"), "{csv}");

    desk.put(
        "cases.jsonl",
        r#"{"a":"cube.obj","b":{"ellipsoid":{"radii":[1,2,3]}},"pose_b":{"translation":[5,5,5]},"certify":0.01}"#,
    );
    assert_certified(&desk.run("batch cases.jsonl", 0).json(), 0.01);
}

#[test]
fn a_proof_that_does_not_close_is_exit_status_3_and_says_why() {
    // The budget is enough for the query, but a peg on the axis of its hole takes the verifier thousands of steps.
    let desk = Desk::new();
    let pair = "block.step peg.step --pose-b 0,0,-5 --certify 1e-6 --budget 1000";
    let run = desk.run(&format!("distance {pair} --json"), 3);
    let answer = run.json();
    assert!(answer["complete"] == true && answer["certified"] == false, "{answer}");
    assert!(answer["lower_bound"].as_f64() < answer["distance"].as_f64());
    assert!(answer["objection"].as_str().unwrap().contains("budget") && run.stderr.contains("not certified"));

    desk.put("rest.csv", "x,y,z\n0,0,0\n");
    let run = desk.run(&format!("sweep {pair} --path rest.csv --min 0.01"), 3);
    assert!(run.stdout.contains("not proved") && run.stderr.contains("at frame 0"), "{}", run.stdout);

    desk.put("cases.jsonl", r#"{"a":"block.step","b":"peg.step","pose_b":{"translation":[0,0,-5]},"certify":1e-6}"#);
    assert!(desk.run("batch cases.jsonl --budget 1000", 3).stderr.contains("line 1: not certified"));
}

#[test]
fn the_width_must_be_above_zero() {
    let desk = Desk::new();
    assert!(desk.run("distance cube.obj tip.obj --certify 0", 2).stderr.contains("above zero"));
    desk.put("cases.jsonl", r#"{"a":"cube.obj","b":"tip.obj","certify":-1}"#);
    assert!(desk.run("batch cases.jsonl", 2).stderr.contains("the width to certify is -1"));
}
