//! `feeler simplify`.

use crate::{CUBE, Desk};

/// The cube with a sealed cavity, whose facets come last.
fn desk() -> Desk {
    let cavity = "v .5 .5 .5\nv 1.5 .5 .5\nv .5 1.5 .5\nv .5 .5 1.5\nf 9 10 11\nf 9 12 10\nf 9 11 12\nf 10 12 11\n";
    let desk = Desk::new();
    desk.put("hollow.obj", format!("{CUBE}{cavity}"));
    desk
}

#[test]
fn it_writes_the_rest_and_says_why() {
    let desk = desk();
    let command = "simplify hollow.obj --against tip.obj -o light.stl --resolution 32";
    let table = desk.run(&format!("{command} --html page.html"), 0).stdout;
    assert!(table.contains("4 (25.0%)") && table.contains("sealed in"), "{table}");
    assert!(desk.get("page.html").contains("4 triangles removed"));
    assert_eq!(desk.run("info light.stl --json", 0).json()["triangles"], 12);
    let json = desk.run(&format!("{command} --json --list"), 0).json();
    assert!(json["reasons"][0]["reason"] == "sealed" && json["kept_facets"][11] == 5, "{json}");
    assert_eq!(desk.run(&format!("{command} --json --margin 0.6"), 0).json()["removed"], 0);
}

#[test]
fn solids_are_cut_into_triangles() {
    let desk = desk();
    let json = desk.run("simplify unit.step --against block.step -o light.ply --resolution 64 --json", 0).json();
    assert!(json["deflection"].as_f64() > Some(0.0) && json["kept"].as_u64() > Some(0), "{json}");
    assert_eq!(desk.run("info light.ply --json", 0).json()["triangles"], json["kept"]);
}

#[test]
fn bad_input_is_named_and_nothing_is_overwritten() {
    let desk = desk();
    desk.put("old.obj", "old");
    for (rest, cause) in [
        ("tip.obj -o hollow.obj", "overwrite an input"),
        ("tip.obj -o ./tip.obj", "overwrite an input"),
        ("tip.obj -o new.obj --html ./new.obj", "overwrite the output"),
        ("tip.obj -o new.step", ".stl, .obj or .ply"),
        ("tip.obj -o old.obj --resolution 2", "resolution"),
        ("tip.obj -o old.obj --margin -1", "negative"),
        ("missing.obj -o old.obj", "missing.obj"),
    ] {
        let stderr = desk.run(&format!("simplify hollow.obj --against {rest}"), 2).stderr;
        assert!(stderr.contains(cause), "{rest}: {stderr}");
    }
    assert!(desk.get("old.obj") == "old" && desk.get("hollow.obj").starts_with(CUBE));
    assert!(!desk.folder().join("new.obj").exists());
}
