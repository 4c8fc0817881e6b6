//! Open CASCADE's projector beside the `projection` benchmark.

use super::Record;
use super::files::python;
use super::record::time;
use crate::{output_of, root};
use anyhow::{Context, Result};
use serde_json::Value;
use std::process::Command;

pub const GROUP: &str = "projection";

/// Times the peer on each face that the record has a time of Feeler's for.
pub fn peers(record: &mut Record) -> Result<()> {
    let files = ["xtask/peers/time_projection.py", "benches/data/spline-faces.jsonl"].map(|file| root().join(file));
    let printed = output_of(Command::new(python()?).args(files))?;
    println!("\n{:10}{:>12}{:>12}{:>8}", "face", "feeler", "occt", "ratio");
    for line in printed.lines() {
        let result: Value = serde_json::from_str(line)?;
        let (id, theirs) = result["id"].as_str().zip(result["seconds"].as_f64()).context("the peer printed no time")?;
        let name = format!("{GROUP}/scattered/{id}");
        if let Some(&ours) = record.seconds.get(&name) {
            println!("{id:10}{:>12}{:>12}{:>7.0}x", time(Some(ours)), time(Some(theirs)), theirs / ours);
            record.seconds.insert(format!("{name}/occt"), theirs);
        }
    }
    Ok(())
}
