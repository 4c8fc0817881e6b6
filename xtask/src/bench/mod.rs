//! `cargo xtask bench`: runs the benchmarks, and keeps their results.

mod criterion;
mod files;
mod projection;
mod record;

use anyhow::{Result, ensure};
use record::Record;
use std::path::PathBuf;

/// What is timed besides the groups when nothing is named.
const OWN_CASES: &str = "benches/data/fits/cases.jsonl";
const OWN_SWEEPS: [&str; 2] = ["tests/data/scenes", "benches/data/fits/sweeps.jsonl"];

#[derive(clap::Args)]
pub struct Options {
    /// The groups of criterion benchmarks to run [default: all, unless --cases or --sweeps is given]
    groups: Vec<String>,
    /// Print the names of the groups
    #[arg(long)]
    list: bool,
    /// Run only the benchmarks, cases and sweeps whose names hold this text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
    /// Stop each benchmark as soon as its time is roughly known
    #[arg(long)]
    quick: bool,
    /// Time other libraries too: parry, Open CASCADE, coal and FCL
    ///
    /// The last three are installed from PyPI into a virtual environment under target/, unless the environment variable
    /// FEELER_PEERS_PYTHON names a Python that has them.
    #[arg(long)]
    peers: bool,
    /// Time loading and one cold query for each line of a file of batch cases, or of each .jsonl file in a folder
    #[arg(long, value_name = "PATH")]
    cases: Option<PathBuf>,
    /// Also time each of --cases certified to this width: the first time, and again
    #[arg(long, value_name = "W", requires = "cases", conflicts_with = "peers")]
    certify: Option<f64>,
    /// Time the frames of a sweep: a folder with a.*, b.* and path.csv, a folder of such folders, or a file of
    /// batch cases that each have a "path"
    #[arg(long, value_name = "PATH")]
    sweeps: Option<PathBuf>,
    /// The cut-off for the contacts of folders of --sweeps; 0 asks for the distance alone
    #[arg(long, value_name = "D", default_value_t = 0.5)]
    max_distance: f64,
    /// Save the results under this name in target/bench, or in this .json file [default: the commit]
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Compare with the results saved under this name, or in this .json file
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let known = criterion::groups()?;
    if options.list {
        println!("{}", known.join("\n"));
        return Ok(());
    }
    for group in &options.groups {
        ensure!(known.contains(group), "there is no group {group}; the groups are {}", known.join(", "));
    }
    // A wrong name should not come to light after an hour of timing.
    let baseline = options.baseline.as_deref().map(Record::load).transpose()?;
    let everything = options.groups.is_empty() && options.cases.is_none() && options.sweeps.is_none();
    let mut record = Record::new();
    for group in if everything { &known } else { &options.groups } {
        criterion::run(group, options, &mut record)?;
        if options.peers && group == projection::GROUP {
            projection::peers(&mut record)?;
        }
    }
    let own = |name: &'static str| everything.then(|| crate::root().join(name));
    for cases in options.cases.clone().into_iter().chain(own(OWN_CASES)) {
        files::cases(&cases, options, &mut record)?;
    }
    for sweeps in options.sweeps.clone().into_iter().chain(OWN_SWEEPS.into_iter().filter_map(own)) {
        files::sweeps(&sweeps, options, &mut record)?;
    }
    ensure!(!record.seconds.is_empty(), "nothing was timed: no name holds {:?}", options.only);
    println!("\nSaved {}", record.save(options.save.as_deref())?.display());
    if let Some(baseline) = baseline {
        print!("\n{}", record.compared_with(&baseline));
    }
    Ok(())
}
