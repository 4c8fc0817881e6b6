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
    assert_eq!(desk.run("info light.ply --json", 0).json()["triangles"], json["written"]);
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

#[test]
fn a_part_far_from_the_origin_keeps_its_gap_in_stl() {
    let desk = desk();
    let far = |line: &str| line.replace("v 0", "v 100000.503").replace("v 2", "v 100002.503") + "\n";
    desk.put("far.obj", CUBE.lines().map(far).collect::<String>());
    desk.run("simplify far.obj --against tip.obj -o light.stl --resolution 16", 0);
    let answer = desk.run("distance light.stl cube.obj --pose-b 99998,0,0 --json", 0).json();
    crate::assert_near(&answer["distance"], 0.503);
}

/// A box of 20 cells a side with walls 3 thick, whose hollow has a vent of one cell. Each face is cut into cells.
fn vented_box() -> String {
    let is_wall = |cell: [i32; 3]| {
        let is_vent = cell[0] == 9 && cell[1] == 9 && cell[2] > 9;
        cell.iter().all(|at| (0..20).contains(at)) && !cell.iter().all(|at| (3..17).contains(at)) && !is_vent
    };
    let mut text = String::new();
    for cell in (0..8000).map(|k| [k % 20, k / 20 % 20, k / 400]).filter(|&cell| is_wall(cell)) {
        for (axis, side) in (0..6).map(|k| (k / 2, k as i32 % 2)) {
            let moved = |steps: [i32; 3]| std::array::from_fn(|k| cell[k] + steps[(k + 3 - axis) % 3]);
            if !is_wall(moved([2 * side - 1, 0, 0])) {
                let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| moved([side, u, v]));
                text.extend(corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")));
                text += if side == 1 { "f -4 -3 -2 -1\n" } else { "f -1 -2 -3 -4\n" };
            }
        }
    }
    text
}

#[test]
fn the_written_file_keeps_the_inside_of_its_walls() {
    let desk = desk();
    desk.put("box.obj", vented_box());
    let json =
        desk.run("simplify box.obj --against cube.obj --scale-b 3 -o light.stl --resolution 64 --json", 0).json();
    let [removed, kept, written] = ["removed", "kept", "written"].map(|key| json[key].as_u64().unwrap());
    assert!(removed > 1000 && written > kept && written < kept + removed / 4, "{json}");

    let info = desk.run("info light.stl --json", 0).json();
    crate::assert_near(&info["volume"], 8000.0 - 14.0 * 14.0 * 14.0 - 3.0);
    for (pose, state) in [("0.5,9,0.5", "overlapping"), ("9,9,6", "separated")] {
        assert_eq!(desk.run(&format!("distance light.stl cube.obj --pose-b {pose} --json"), 0).json()["state"], state);
    }
}
