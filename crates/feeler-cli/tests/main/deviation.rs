//! `feeler deviation`.

use crate::{Desk, assert_near};

/// Against the peg, of radius 10 from z = 0 to 50: outside its wall, under it, beyond its end, and on its axis.
const SCAN: &str = "10.25 0 20\n0 -9.9 30\n1 2 50.05\n0 0 25\n";

#[test]
fn deviations_are_signed_at_any_depth() {
    let desk = Desk::new();
    let answer = desk.put("scan.xyz", SCAN).run("deviation peg.step scan.xyz --json", 0).json();
    assert_eq!((&answer["points"], &answer["complete"]), (&4.into(), &true.into()));
    assert_near(&answer["min"], -10.0);
    assert_near(&answer["max"], 0.25);
    assert_near(&answer["mean"], (0.25 - 0.1 + 0.05 - 10.0) / 4.0);
    assert_near(&answer["rms"], ((0.0625 + 0.01 + 0.0025 + 100.0) / 4f64).sqrt());
    assert_near(&answer["max_point"][0], 10.25);

    let table =
        desk.run("deviation peg.step scan.xyz --pose-a 0,0,5 --pose-b 0,0,5 --tolerance 0.2 --html page.html", 1);
    assert!(table.stdout.contains("-10.000000 mm at 0.0000, 0.0000, 30.0000"), "{}", table.stdout);
    assert!(table.stdout.contains("2 points deviating by over 0.2 mm") && desk.folder().join("page.html").exists());

    let rows = desk.run("deviation peg.step scan.xyz --csv --tolerance 11", 0).stdout;
    let deviations: Vec<f64> =
        rows.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().parse().unwrap()).collect();
    assert!(deviations.len() == 4 && (deviations[1] + 0.1).abs() < 1e-9, "{rows}");
}

#[test]
fn a_mesh_gives_its_vertices() {
    let answer = Desk::new().run("deviation cube.obj tip.obj --pose-b 1,1,0.5 --json", 0).json();
    assert_eq!(answer["points"], 4);
    assert_near(&answer["min"], -0.5);
    assert_near(&answer["max"], 0.5);
}

#[test]
fn exchanged_files_and_open_parts_are_named() {
    let desk = Desk::new();
    assert!(desk.put("scan.xyz", SCAN).run("deviation scan.xyz peg.step", 2).stderr.contains("the part comes first"));
    let sheet = desk.put("sheet.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n").run("deviation sheet.obj scan.xyz", 0);
    assert!(sheet.stderr.contains("never negative"), "{}", sheet.stderr);
}
