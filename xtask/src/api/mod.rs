//! Records the public API of a release as a program that uses every item of it, with its exact signature.
//!
//! The compiler then checks each later version against that release, with no history, nightly compiler or other tool.

mod items;
mod syntax;

use crate::{cargo, output_of, root, target_dir};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;

/// The version of rustdoc's JSON that this reads, which is that of Rust 1.95. The format is not stable.
const FORMAT_VERSION: u64 = 57;
const OUTPUT: &str = "tests/manual/released/api.rs";

#[derive(clap::Args)]
pub struct Options {
    /// The commit or tag of the release
    release: String,
}

pub fn run(Options { release }: &Options) -> Result<()> {
    let (work, git) = (target_dir().join("api"), || Command::new("git"));
    let (archive, sources) = (work.join("sources.tar"), work.join("sources"));
    if sources.exists() {
        fs::remove_dir_all(&sources)?;
    }
    fs::create_dir_all(&sources)?;
    output_of(git().current_dir(root()).args(["archive", "--output"]).arg(&archive).arg(release))?;
    output_of(Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(&sources))?;

    let crates = document(&sources, &work.join("target"))?;
    let head = format!(
        "// Every public item of the release {release}. `cargo xtask api {release}` wrote it.\n\
         // A line that no longer compiles is a break. If that is meant, delete the line, and give the upgrade step in the changelog.\n"
    );
    fs::write(root().join(OUTPUT), head + &items::uses_of_all(&crates)?)
        .with_context(|| format!("cannot write {OUTPUT}"))
}

/// Rustdoc's JSON for each library under `crates/`, in the order of their names.
fn document(sources: &Path, target: &Path) -> Result<Vec<Value>> {
    let mut doc = cargo();
    doc.current_dir(sources).env("CARGO_TARGET_DIR", target).env("RUSTC_BOOTSTRAP", "1");
    doc.env("RUSTDOCFLAGS", "-Z unstable-options --output-format json").args(["doc", "--lib", "--no-deps"]);
    let mut names = Vec::new();
    for folder in fs::read_dir(sources.join("crates"))? {
        let name = folder?.file_name().to_string_lossy().into_owned();
        // The command and the Python package have no Rust API.
        if !["feeler-cli", "feeler-py"].contains(&name.as_str()) {
            doc.args(["--package", &name]);
            names.push(name.replace('-', "_"));
        }
    }
    output_of(&mut doc)?;

    names.sort();
    let read = |name: &String| {
        let docs: Value = serde_json::from_slice(&fs::read(target.join(format!("doc/{name}.json")))?)?;
        ensure!(
            docs["format_version"] == FORMAT_VERSION,
            "rustdoc wrote format {}, not {FORMAT_VERSION}",
            docs["format_version"]
        );
        Ok(docs)
    };
    names.iter().map(read).collect()
}
