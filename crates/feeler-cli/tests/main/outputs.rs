//! Output is whole, keeps users' text as text, and survives a reader that leaves.

use crate::{Desk, UNIT};
use serde_json::Value;
use std::process::Stdio;

/// The data within a page.
fn report_in(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn names_stay_text() {
    let desk = Desk::new();
    let named = UNIT
        .replace("bearing unit", "=SUM(A1);@B,\"c\"")
        .replace("'bush'", r"'<!--<script>\X\1B[2J{{script}}\X2\202E\X0\'");
    desk.put("named.step", named);
    let run = |options: &str| desk.run(&format!("clearance named.step --min 0.1{options}"), 1);
    for printed in
        [run("").stdout, run(" --csv").stdout, run(" --json").stdout, desk.run("info named.step --parts", 0).stdout]
    {
        assert!(printed.contains("[2J") && !printed.contains(['\u{1b}', '\u{202e}']), "{printed:?}");
    }
    let table = run(" --csv").stdout;
    let row = csv::Reader::from_reader(table.as_bytes()).into_records().next().unwrap().unwrap();
    assert_eq!((&row[0], &row[2]), ("'=SUM(A1);'@B,\"c\"/housing", "overlapping"));

    let name = run(" --json --html page.html").json()["pairs"][0]["b"].clone();
    let page = desk.get("page.html");
    assert_eq!((page.matches("<script").count(), page.matches("<!--").count()), (2, 0));
    assert_eq!(report_in(&page)["parts"][1]["name"], name);
}

#[test]
fn a_page_holds_each_repeated_part_once_and_needs_no_network() {
    let desk = Desk::new();
    desk.run("clearance unit.step --min 0.5 --html page.html", 1);
    let page = desk.get("page.html");
    let report = report_in(&page);
    let count = |list: &Value| list.as_array().unwrap().len();
    assert_eq!([&report["meshes"], &report["parts"], &report["findings"]].map(count), [6, 16, 28]);
    // The shaft is 0.02 from its bush.
    assert!(report["meshes"][2]["deflection"].as_f64().unwrap() < 0.002);
    assert!(!page.contains("://"));
}

#[test]
fn the_page_of_a_long_sweep_keeps_its_worst_frame() {
    let desk = Desk::new();
    let rows = (0..9000).map(|frame| if frame == 4321 { "1.5,0.5,2.125\n" } else { "1.5,0.5,3\n" });
    desk.put("path.csv", "x,y,z\n".to_owned() + &rows.collect::<String>());
    desk.run("sweep cube.obj tip.obj --path path.csv --html page.html", 0);
    let report = report_in(&desk.get("page.html"));
    let (frames, start) = (report["frames"].as_array().unwrap(), report["start"].as_u64().unwrap() as usize);
    assert_eq!((frames.len(), &frames[start]["number"]), (2250, &Value::from(4321.0)));
    assert_eq!(report["notes"][0], "This page holds the worst of every 4 frames.");
}

#[test]
fn a_failed_run_leaves_the_files_as_they_were() {
    let desk = Desk::new();
    desk.put("page.html", "earlier");
    let listing = || std::fs::read_dir(desk.folder()).unwrap().count();
    let before = listing();
    desk.run("distance cube.obj missing.obj --html page.html", 2);
    desk.run("distance cube.obj missing.obj --html new.html", 2);
    assert!(desk.run("distance cube.obj tip.obj --html ./tip.obj", 2).stderr.contains("would overwrite an input"));
    assert!(desk.run("distance cube.obj tip.obj --html nowhere/page.html", 2).stderr.contains("folder does not exist"));
    assert_eq!((&*desk.get("page.html"), &*desk.get("tip.obj")), ("earlier", crate::TIP));
    desk.run("distance cube.obj tip.obj --html page.html", 0);
    assert_eq!((report_in(&desk.get("page.html"))["kind"].as_str(), listing()), (Some("pair"), before));
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_verdict() {
    let desk = Desk::new();
    desk.put("path.csv", format!("x,y,z\n{}1.5,0.5,1\n", "1.5,0.5,3\n".repeat(2000)));
    for (options, status) in [("", 0), (" --min 0", 1)] {
        let mut command = desk.command(&format!("sweep cube.obj tip.obj --path path.csv --json{options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(status), ""));
    }
}
