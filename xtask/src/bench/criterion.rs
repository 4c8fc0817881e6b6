//! The criterion benchmarks of `benches/`. Each of its targets is a group.

use super::{Options, Record};
use crate::{cargo, output_of, target_dir};
use anyhow::{Context, Result};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Stdio;

pub const PACKAGE: &str = "feeler-benches";
/// The group that needs the feature of its name.
const RAPIER: &str = "rapier";

pub fn groups() -> Result<Vec<String>> {
    let metadata: Value =
        serde_json::from_str(&output_of(cargo().args(["metadata", "--no-deps", "--format-version=1"]))?)?;
    let package = metadata["packages"].as_array().and_then(|all| all.iter().find(|package| package["name"] == PACKAGE));
    let targets =
        package.and_then(|package| package["targets"].as_array()).context("there is no package of benchmarks")?;
    let benches = targets.iter().filter(|target| target["kind"][0] == "bench");
    Ok(benches.filter_map(|target| Some(target["name"].as_str()?.to_owned())).collect())
}

pub fn run(group: &str, options: &Options, record: &mut Record) -> Result<()> {
    // An empty folder holds this run's estimates and no older ones.
    let home = target_dir().join("bench/criterion").join(group);
    if home.exists() {
        fs::remove_dir_all(&home)?;
    }
    fs::create_dir_all(&home)?;
    let mut command = cargo();
    command.args(["bench", "--package", PACKAGE, "--bench", group]).args(options.peers.then_some("--features=peers"));
    command.args((group == RAPIER).then_some("--features=rapier"));
    command
        .arg("--")
        .args(options.quick.then_some("--quick"))
        .args((!options.only.is_empty()).then_some(&options.only));
    output_of(command.env("CRITERION_HOME", &home).stdout(Stdio::inherit()))?;
    collect(&home, group, record)
}

fn collect(folder: &Path, group: &str, record: &mut Record) -> Result<()> {
    if folder.join("new/estimates.json").is_file() {
        let read = |name| -> Result<Value> { Ok(serde_json::from_slice(&fs::read(folder.join("new").join(name))?)?) };
        let (benchmark, estimates) = (read("benchmark.json")?, read("estimates.json")?);
        let name = benchmark["full_id"].as_str().context("criterion saved no name")?;
        let nanoseconds = estimates["median"]["point_estimate"].as_f64().context("criterion saved no median")?;
        record.seconds.insert(format!("{group}/{name}"), 1e-9 * nanoseconds);
    }
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, group, record)?;
        }
    }
    Ok(())
}
