//! Runs the `feeler` binary as a user would, in one test binary so that the tests link once.

mod answers;
mod bad_input;
mod batch;
mod certify;
mod clearance;
mod continuous;
mod deviation;
mod formats;
mod measure;
mod outputs;
mod simplify;
mod snapshots;

use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// A box from the origin to (2, 2, 2).
const CUBE: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0 0 2\nv 2 0 2\nv 2 2 2\nv 0 2 2\n\
                    f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
/// A tetrahedron that stands on its tip, at the origin.
const TIP: &str = "v 0 0 0\nv 1 0 2\nv -1 1 2\nv -1 -1 2\nf 1 3 2\nf 1 4 3\nf 1 2 4\nf 2 3 4\n";
const UNIT: &str = include_str!("../data/bearing-unit.step");

/// A new folder to run in, with `block.step`, `peg.step`, `unit.step`, `cube.obj` and `tip.obj`.
struct Desk(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.put("block.step", include_str!("../../demo/a.step")).put("peg.step", include_str!("../../demo/b.step"));
        desk.put("unit.step", UNIT).put("cube.obj", CUBE).put("tip.obj", TIP);
        desk
    }

    fn folder(&self) -> &Path {
        self.0.path()
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.folder().join(name), content).unwrap();
        self
    }

    fn get(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder().join(name)).unwrap()
    }

    /// The arguments are parted by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_feeler"));
        command.args(arguments.split(' ')).current_dir(self.folder());
        command
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Run {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let run = Run { status: output.status.code().unwrap_or(-1), stdout, stderr };
        assert_eq!(run.status, status, "feeler {arguments}\n{}{}", run.stdout, run.stderr);
        run
    }
}

impl Run {
    #[track_caller]
    fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!(found.as_f64().is_some_and(|found| (found - expected).abs() < 1e-9), "{found} is not {expected}");
}
