//! The results of one run, with the machine and the commit that gave them.

use crate::{output_of, root, target_dir};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

/// A change of less than this is within the noise of a desktop machine.
const NOISE: f64 = 1.1;

pub struct Record {
    commit: String,
    machine: Value,
    /// The time of each benchmark, by its name.
    pub seconds: BTreeMap<String, f64>,
}

impl Record {
    pub fn new() -> Self {
        let ask = |program, args: &[&str]| output_of(Command::new(program).args(args).current_dir(root())).ok();
        let listed = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let processor = (listed.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": ")))
            .map(|(_, name)| name.to_owned())
            .or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok())
            .or_else(|| ask("sysctl", &["-n", "machdep.cpu.brand_string"]));
        let machine = json!({
            "processor": processor,
            "threads": std::thread::available_parallelism().map_or(1, usize::from),
            "system": format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            "compiler": ask("rustc", &["--version"]),
        });
        let commit = ask("git", &["describe", "--always", "--dirty", "--exclude=*"]).unwrap_or("unknown".to_owned());
        Self { commit, machine, seconds: BTreeMap::new() }
    }

    pub fn load(name: &str) -> Result<Self> {
        let file = file_of(name);
        let read = || -> Result<Self> {
            let mut saved: Value = serde_json::from_slice(&std::fs::read(&file)?)?;
            let (commit, seconds) = (saved["commit"].take(), saved["seconds"].take());
            let (commit, seconds) = (serde_json::from_value(commit)?, serde_json::from_value(seconds)?);
            Ok(Self { commit, machine: saved["machine"].take(), seconds })
        };
        read().with_context(|| format!("cannot read the baseline {}", file.display()))
    }

    /// Results saved earlier under that name are kept where commit and machine are the same, so that groups add up.
    pub fn save(&self, name: Option<&str>) -> Result<PathBuf> {
        let name = name.unwrap_or(&self.commit);
        let earlier = Self::load(name).ok().filter(|old| old.commit == self.commit && old.machine == self.machine);
        let mut seconds = earlier.map(|old| old.seconds).unwrap_or_default();
        seconds.extend(self.seconds.clone());
        let saved = json!({"commit": self.commit, "machine": self.machine, "seconds": seconds});
        let file = file_of(name);
        std::fs::create_dir_all(target_dir().join("bench"))?;
        std::fs::write(&file, format!("{saved:#}\n")).with_context(|| format!("cannot write {}", file.display()))?;
        Ok(file)
    }

    pub fn compared_with(&self, baseline: &Self) -> String {
        let width = self.seconds.keys().map(String::len).max().unwrap_or(0);
        let mut table = format!("{:width$} {:>14} {:>14}\n", "", baseline.commit, self.commit);
        for (name, &now) in &self.seconds {
            let before = baseline.seconds.get(name).copied();
            let change = match before.map(|before| now / before) {
                None => "new".to_owned(),
                Some(ratio) if ratio > NOISE => format!("{ratio:.2}x slower"),
                Some(ratio) if ratio < 1.0 / NOISE => format!("{:.2}x faster", 1.0 / ratio),
                Some(_) => "same".to_owned(),
            };
            table += &format!("{name:width$} {:>14} {:>14}  {change}\n", time(before), time(Some(now)));
        }
        if self.machine != baseline.machine {
            table += &format!("The baseline comes from another machine or compiler: {}\n", baseline.machine);
        }
        table
    }
}

fn file_of(name: &str) -> PathBuf {
    if name.ends_with(".json") { name.into() } else { target_dir().join(format!("bench/{name}.json")) }
}

/// A time in the unit that suits it.
pub fn time(seconds: Option<f64>) -> String {
    let Some(seconds) = seconds else { return "-".to_owned() };
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "us")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{:.2} {unit}", seconds / size)
}

#[test]
fn a_comparison_tells_changes_from_noise() {
    let record = |commit: &str, times: &[f64]| Record {
        commit: commit.to_owned(),
        machine: Value::Null,
        seconds: ["a", "b", "c", "d"].map(String::from).into_iter().zip(times.iter().copied()).collect(),
    };
    let table = record("new", &[2e-6, 0.5e-3, 1.05, 3e-9]).compared_with(&record("old", &[1e-6, 1e-3, 1.0]));
    let rows: Vec<_> = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = ["a 1.00 us 2.00 us 2.00x slower", "b 1.00 ms 500.00 us 2.00x faster", "c 1.00 s 1.05 s same"];
    assert_eq!(rows, [&["old new"], &expected[..], &["d - 3.00 ns new"]].concat());
}
