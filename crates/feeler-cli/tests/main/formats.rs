//! Parts, units and scales of mesh files, and what the commands may overwrite.

use crate::{CUBE, Desk, assert_near};

/// Cubes of side 2 at these places along x, each after its own line.
fn cubes(places: &[(&str, f64)]) -> String {
    let cube = |&(heading, x): &(&str, f64)| {
        let vertices = CUBE
            .lines()
            .take(8)
            .map(|line| line.replace("v 0", &format!("V {x}")).replace("v 2", &format!("V {}", x + 2.0)) + "\n");
        let faces = "f -8 -5 -6 -7\nf -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
        format!("{heading}\n{}{faces}", vertices.collect::<String>())
    };
    places.iter().map(cube).collect()
}

#[test]
fn objects_or_else_shells_are_the_parts_of_a_mesh() {
    let desk = Desk::new();
    desk.put("named.obj", cubes(&[("o base", 0.0), ("o arm", 2.25), ("o tool", 4.0)]));
    desk.put("plain.obj", cubes(&[("", 0.0), ("", 2.25), ("", 4.0)]));
    for (file, [a, b, c]) in [("named.obj", ["base", "arm", "tool"]), ("plain.obj", ["body:1", "body:2", "body:3"])] {
        let parts = &desk.run(&format!("info {file} --parts --json"), 0).json()["parts"];
        assert!(parts[0]["path"] == a && parts[2]["path"] == c && parts[1]["faces"] == 12, "{parts}");
        assert_near(
            &desk.run(&format!("distance {file} {file} --part-a {a} --part-b {c} --json"), 0).json()["distance"],
            2.0,
        );
        let pairs = &desk.run(&format!("clearance {file} --min 0.5 --json"), 1).json()["pairs"];
        assert!(pairs[0]["a"] == b && pairs[0]["b"] == c && pairs[0]["state"] == "overlapping", "{pairs}");
        assert_near(&pairs[1]["distance"], 0.25);
    }
}

#[test]
fn a_cloud_is_a_shape_and_each_axis_has_a_scale() {
    let desk = Desk::new();
    desk.put("scan.xyz", "1 1 9\n1 -3 13\n");
    assert_eq!(desk.run("info scan.xyz --json", 0).json()["points"], 2);
    assert_near(&desk.run("distance cube.obj scan.xyz --scale-a 1,1,3 --json", 0).json()["distance"], 3.0);
    desk.put("cases.jsonl", r#"{"a":"cube.obj","b":"scan.xyz","scale_a":[1,-2,6]}"#);
    assert_near(&desk.run("batch cases.jsonl", 0).json()["distance"], 1.0);
    assert!(desk.run("info peg.step --scale 1,1,2", 2).stderr.contains("only a mesh can be scaled"));
}

#[test]
fn a_path_in_metres_needs_the_unit_of_each_mesh() {
    let desk = Desk::new();
    desk.put("path.csv", "x (m),y (m),z (m)\n1,0,0\n");
    let sweep = "sweep cube.obj cube.obj --path path.csv --min 0.1";
    let stderr = desk.run(sweep, 2).stderr;
    assert!(stderr.contains("cube.obj") && stderr.contains("has no unit") && stderr.contains("--scale-a"), "{stderr}");
    desk.run(&format!("{sweep} --scale-a 1000 --scale-b 1000"), 1);
    desk.run(&format!("{sweep} --scale-a 1 --scale-b 1"), 0);
}

#[test]
fn options_settle_what_a_path_leaves_open() {
    let desk = Desk::new();
    desk.put("path.csv", "x;y;z;A;B;C\n5,250;0;0;180;0;0\n");
    let sweep = "sweep cube.obj cube.obj --path path.csv --json";
    assert!(desk.run(sweep, 2).stderr.contains("--rotation"));
    assert!(desk.run(&format!("{sweep} --rotation ZYX:deg"), 2).stderr.contains("--decimal"));
    assert_near(&desk.run(&format!("{sweep} --rotation ZYX:deg --decimal comma"), 0).json()["distance"], 1.25);
}

#[test]
fn a_page_replaces_no_file_of_another_kind() {
    let desk = Desk::new();
    desk.put("notes.txt", "keep").put("misnamed.html", desk.get("peg.step"));
    for name in ["peg.step", "notes.txt", "misnamed.html"] {
        let before = desk.get(name);
        assert!(desk.run(&format!("distance cube.obj tip.obj --html {name}"), 2).stderr.contains("another kind"));
        assert_eq!(desk.get(name), before);
    }
    for _ in 0..2 {
        desk.run("distance cube.obj tip.obj --html page", 0);
    }
}

/// The signal is sent when a draft with content is seen, so it comes during the write or, at the latest, after it.
#[cfg(unix)]
#[test]
fn an_interrupted_write_leaves_no_draft() {
    let desk = Desk::new();
    desk.put("many.obj", cubes(&(0..3000).map(|k| ("", 3.0 * f64::from(k))).collect::<Vec<_>>()));
    let drafts = || {
        let entries = desk.folder().read_dir().unwrap().flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(".feeler-")).collect::<Vec<_>>()
    };
    let mut command = desk.command("distance many.obj tip.obj --html page.html");
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    // A shell that already waits sends the signal far sooner than one that has to start.
    let mut sender = std::process::Command::new("sh");
    sender.args(["-c", &format!("read go && kill -INT {}", child.id())]).stdin(std::process::Stdio::piped());
    let mut sender = sender.spawn().unwrap();
    while !desk.folder().join("page.html").exists() {
        if drafts().iter().any(|draft| draft.metadata().is_ok_and(|found| found.len() > 0)) {
            std::io::Write::write_all(sender.stdin.as_mut().unwrap(), b"go\n").unwrap();
            break;
        }
        assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
    }
    sender.wait().unwrap();
    child.wait().unwrap();
    assert!(drafts().is_empty());
}
