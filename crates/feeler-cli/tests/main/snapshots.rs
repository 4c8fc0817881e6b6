//! What people and programs read, word for word.

use crate::Desk;
use insta::assert_snapshot;

/// Rounds each number of many digits to seven decimals, since the last digits differ between platforms.
fn steady(text: &str) -> String {
    let in_number = |c: char| c.is_ascii_digit() || "-.e".contains(c);
    let round = |piece: &str| {
        let word = piece.trim_end_matches(|c| !in_number(c));
        match word.parse::<f64>() {
            Ok(value) if word.contains(['.', 'e']) => {
                format!("{:?}{}", (value * 1e7).round() / 1e7 + 0.0, &piece[word.len()..])
            }
            _ => piece.to_owned(),
        }
    };
    text.split_inclusive(|c| !in_number(c)).map(round).collect()
}

/// A tilted peg in its hole, which comes near the wall at two points.
const TILTED: &str =
    "block.step peg.step --pose-b 0.0104734,-0.0005606,-13.9128161,-0.0000641,-0.0013943,0.5634847,0.8261253";
const DESCENT: &str = "x,y,z\n1.5,0.5,3\n1.5,0.5,2.25\n1.5,0.5,2.75\n";

#[test]
fn demo() {
    assert_snapshot!(Desk::new().run("demo", 0).stdout);
}

#[test]
fn info() {
    let desk = Desk::new();
    assert_snapshot!("info_step", desk.run("info unit.step --parts", 0).stdout);
    assert_snapshot!("info_step_json", steady(&desk.run("info unit.step --json", 0).stdout));
    assert_snapshot!("info_mesh", desk.run("info cube.obj", 0).stdout);
    assert_snapshot!("info_mesh_json", steady(&desk.run("info cube.obj --json", 0).stdout));
}

#[test]
fn pairs() {
    let desk = Desk::new();
    assert_snapshot!("distance", desk.run(&format!("distance {TILTED}"), 0).stdout);
    let contacts = |style| desk.run(&format!("contacts {TILTED} --max-distance 0.5{style}"), 0).stdout;
    assert_snapshot!("contacts", contacts(""));
    assert_snapshot!("contacts_json", steady(&contacts(" --json")));
    assert_snapshot!("contacts_csv", steady(&contacts(" --csv")));
}

#[test]
fn sweep() {
    let desk = Desk::new();
    desk.put("path.csv", DESCENT);
    let sweep = |style| {
        desk.run(&format!("sweep cube.obj tip.obj --path path.csv --max-distance 0.8 --min 0.5{style}"), 1).stdout
    };
    assert_snapshot!("sweep", sweep(""));
    assert_snapshot!("sweep_json", steady(&sweep(" --json")));
    assert_snapshot!("sweep_csv", steady(&sweep(" --csv")));
}

#[test]
fn clearance() {
    let table = Desk::new().run("clearance unit.step --min 0.5 --ignore nut * --ignore bolt:? cover", 1).stdout;
    // Any point of a ring of equal gaps may be the witness, so the last column is left out.
    let width = table.find(" at\n").unwrap();
    let rows = table
        .lines()
        .map(|row| if row.starts_with("FAILED") { row } else { row.get(..width).unwrap_or(row).trim_end() });
    assert_snapshot!(rows.collect::<Vec<_>>().join("\n"));
}

#[test]
fn crossings() {
    let desk = Desk::new();
    desk.put("crossed.obj", "v 0 0 0\nv 3 0 0\nv 0 3 0\nv 1 1 -1\nv 1 1 1\nv 5 5 0\nf 1 2 3\nf 4 5 6\n");
    let runs = [
        ("self crossed.obj", 1),
        ("self crossed.obj --json --list", 1),
        ("self cube.obj", 0),
        ("self cube.obj --json", 0),
    ];
    assert_snapshot!(
        runs.map(|(arguments, status)| format!("$ {arguments}\n{}", desk.run(arguments, status).stdout)).join("\n")
    );
}
