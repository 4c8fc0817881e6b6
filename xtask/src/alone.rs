//! Shows that each low crate can be picked alone: its example runs in a project of its own, with no other dependency.

use crate::{cargo, root, target_dir};
use anyhow::{Context, Result, ensure};
use std::fs;

/// Each crate, and its example.
const EXAMPLES: [(&str, &str); 5] = [
    ("feeler-geom", "shaft_in_bore"),
    ("feeler-bvh", "sheets"),
    ("feeler-nurbs", "spring"),
    ("feeler-lmd", "bearing"),
    ("feeler-brep", "washer"),
];

pub fn run() -> Result<()> {
    for (name, example) in EXAMPLES {
        println!("== {name}: {example}");
        run_one(name, example).with_context(|| format!("the example {example} does not run on {name} alone"))?;
    }
    Ok(())
}

fn run_one(name: &str, example: &str) -> Result<()> {
    let (project, source) = (tempfile::tempdir()?, root().join("crates").join(name));
    let path = serde_json::to_string(&source)?; // A string of JSON is one of TOML too.
    let manifest = format!(
        "[package]\nname = \"{example}\"\nedition = \"2024\"\n\n[dependencies]\n{name} = {{ path = {path} }}\n"
    );
    fs::write(project.path().join("Cargo.toml"), manifest)?;
    fs::create_dir(project.path().join("src"))?;
    fs::copy(source.join("examples").join(example).with_extension("rs"), project.path().join("src/main.rs"))?;

    // The lock file keeps the versions that are tested, and the five projects share what they compile.
    fs::copy(root().join("Cargo.lock"), project.path().join("Cargo.lock"))?;
    let mut run = cargo();
    run.current_dir(project.path()).args(["run", "--quiet", "--target-dir"]).arg(target_dir().join("alone"));
    let status = run.status().context("cannot run cargo")?;
    ensure!(status.success(), "it ended with {status}");
    Ok(())
}
