//! Bad input gets exit status 2, no answer, and one message that names the file, the place and the cause.

use crate::{Desk, UNIT};

#[track_caller]
fn check(desk: &Desk, arguments: &str, words: &[&str]) {
    let run = desk.run(arguments, 2);
    assert_eq!((&*run.stdout, run.stderr.matches("error:").count()), ("", 1), "{}", run.stderr);
    assert!(words.iter().all(|word| run.stderr.contains(word)), "{words:?} are not all in: {}", run.stderr);
}

#[test]
fn files() {
    let desk = Desk::new();
    desk.put("cut.step", &UNIT[..UNIT.len() / 2]).put("page.step", "<!DOCTYPE html>").put("notes.txt", "Dear all");
    desk.put("index.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n").put("empty.jsonl", "\n");
    check(&desk, "info missing.step", &["missing.step: cannot be read"]);
    check(&desk, "info .", &[".: cannot be read"]);
    check(&desk, "distance peg.step cut.step", &["cut.step: line "]);
    check(&desk, "info page.step", &["page.step: ", "web page"]);
    check(
        &desk,
        "info notes.txt",
        &["notes.txt: this is not a STEP, STL, OBJ, PLY, OFF, XYZ, 3MF, glTF or COLLADA file"],
    );
    check(&desk, "self index.obj", &["index.obj: line 4"]);
    check(&desk, "self peg.step", &["peg.step: this is no mesh"]);
    check(&desk, "clearance cube.obj --min 1", &["cube.obj: the mesh has no separate parts"]);
    check(
        desk.put("list.json", "[\n  {}\n]\n"),
        "batch list.json",
        &["list.json: line 1: each case must stand on one line"],
    );
    check(&desk, "batch empty.jsonl", &["empty.jsonl: the file holds no cases"]);
    check(&desk, "batch missing.jsonl", &["missing.jsonl: cannot be read"]);
}

#[test]
fn paths() {
    let desk = Desk::new();
    desk.put("nan.csv", "x,y,z\n0,0,9\n0,0,nan\n").put("zero.csv", "x,y,z,qx,qy,qz,qw\n0,0,9,0,0,0,0\n");
    check(&desk, "sweep cube.obj tip.obj --path nan.csv", &["nan.csv: line 3: z", "not finite"]);
    check(&desk, "sweep cube.obj tip.obj --path zero.csv --json", &["zero.csv: line 2", "quaternion"]);
}

#[test]
fn options() {
    let desk = Desk::new();
    check(&desk, "distance cube.obj tip.obj --pose-b 1,2", &["--pose-b", "has 2 numbers"]);
    check(&desk, "distance cube.obj tip.obj --pose-b 1,2,inf", &["--pose-b", "not a finite number"]);
    check(&desk, "distance cube.obj tip.obj --pose-a 0,0,0,0,0,0,2", &["--pose-a", "length 2"]);
    check(&desk, "distance cube.obj tip.obj --scale-a 0", &["--scale-a", "above zero"]);
    check(&desk, "distance cube.obj peg.step --scale-b 2", &["peg.step: only a mesh can be scaled"]);
    check(&desk, "distance cube.obj tip.obj --threads 0", &["--threads"]);
    check(&desk, "distance cube.obj tip.obj --part-a lid", &["cube.obj: no part has the path"]);
    check(&desk, "distance unit.step tip.obj --part-a lid", &["unit.step: ", "\"lid\"", "info --parts"]);
    check(&desk, "contacts cube.obj tip.obj", &["--max-distance"]);
    check(&desk, "contacts cube.obj tip.obj --max-distance -1", &["--max-distance", "negative"]);
    check(&desk, "contacts cube.obj tip.obj --max-distance 1 --angle 60", &["angle", "from 0 to 45"]);
    check(&desk, "sweep cube.obj tip.obj --path path.csv --margin-a 1", &["--max-distance"]);
    check(&desk, "clearance unit.step --min 0,5", &["--min", "with a point"]);
    check(&desk, "clearance unit.step --min 1 --csv --json", &["--csv and --json"]);
}

#[test]
fn a_face_that_cannot_be_built_is_only_skipped_on_request() {
    let desk = Desk::new();
    desk.put("odd.step", UNIT.replacen("CYLINDRICAL_SURFACE", "WOBBLY_SURFACE", 1));
    check(&desk, "info odd.step", &["odd.step: line ", "WOBBLY_SURFACE", "--skip-bad-faces"]);
    let run = desk.run("distance odd.step tip.obj --pose-b 0,0,70 --skip-bad-faces --json", 0);
    assert!(run.stderr.starts_with("warning: odd.step: ") && run.stderr.contains("WOBBLY_SURFACE"), "{}", run.stderr);
    crate::assert_near(&run.json()["distance"], 10.0);
}
