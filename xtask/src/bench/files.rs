//! Timing on users' own files, on one thread and in processor time, beside the peers that Python reaches.

use super::criterion::PACKAGE;
use super::record::time;
use super::{Options, Record};
use crate::{cargo, output_of, root, target_dir};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The jobs of a file of JSON lines, or of each such file in a folder, whose two shapes are files. With a width to
/// certify, B may also be a point.
fn listed(place: &Path, options: &Options) -> Result<Vec<Value>> {
    let place = &std::path::absolute(place)?;
    let mut files = if place.is_dir() { entries(place)? } else { vec![place.clone()] };
    files.retain(|file| file == place || file.extension().is_some_and(|extension| extension == "jsonl"));
    let mut jobs = Vec::new();
    for file in files {
        let text = fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let mut job: Value =
                serde_json::from_str(line).with_context(|| format!("{}: line {number}", file.display()))?;
            let is_probe = options.certify.is_some() && job["b"]["point"].is_array();
            if !(job["a"].is_string() && (job["b"].is_string() || is_probe)) {
                continue;
            }
            let id = job["id"].as_str().map_or_else(|| format!("{}:{number}", name_of(&file)), str::to_owned);
            for key in ["a", "b", "path"] {
                if let Some(name) = job[key].as_str() {
                    job[key] = json!(file.parent().unwrap_or(place).join(name));
                }
            }
            (job["id"], job["certify"]) = (json!(id), json!(options.certify));
            jobs.extend(id.contains(&options.only).then_some(job));
        }
    }
    Ok(jobs)
}

/// Times one cold query for each case.
pub fn cases(place: &Path, options: &Options, record: &mut Record) -> Result<()> {
    let jobs = listed(place, options)?;
    if jobs.is_empty() {
        ensure!(options.cases.is_none(), "{} holds no such case between two files", place.display());
        return Ok(());
    }
    let results = measure("cases", &jobs, options, record)?;
    let columns = ["load", "query", "certify", "certify-again", "occt/load", "occt/query", "coal/query", "fcl/query"];
    print_table(&results, &columns, &["distance", "occt/distance"]);
    for (ours, theirs) in
        [("load", "occt/load"), ("query", "occt/query"), ("query", "coal/query"), ("query", "fcl/query")]
    {
        print_ratios(&results, ours, theirs);
    }
    print_spread(&results, "certify");
    print_spread(&results, "certify-again");
    Ok(())
}

/// The job of a folder with a.*, b.* and path.csv, or those of a folder of such folders.
fn in_folders(place: &Path, options: &Options) -> Result<Vec<Value>> {
    let place = std::path::absolute(place)?;
    let mut folders = entries(&place)?;
    folders.insert(0, place.clone());
    folders.retain(|folder| folder.join("path.csv").is_file());
    ensure!(!folders.is_empty(), "neither {} nor a folder in it holds a path.csv", place.display());
    let mut jobs = Vec::new();
    for folder in folders.iter().filter(|folder| name_of(folder).contains(&options.only)) {
        let files = entries(folder)?;
        let part = |name: &str| {
            let found = files.iter().find(|file| name_of(file) == name);
            found.with_context(|| format!("{} has no part named {name}", folder.display()))
        };
        let (id, path, cutoff) = (name_of(folder), folder.join("path.csv"), options.max_distance);
        jobs.push(json!({"id": id, "a": part("a")?, "b": part("b")?, "path": path, "max_distance": cutoff}));
    }
    Ok(jobs)
}

/// Times the frames of each sweep.
pub fn sweeps(place: &Path, options: &Options, record: &mut Record) -> Result<()> {
    let jobs = if place.is_dir() { in_folders(place, options)? } else { listed(place, options)? };
    if jobs.is_empty() {
        return Ok(());
    }
    let results = measure("sweeps", &jobs, options, record)?;
    let columns = ["load", "first", "frame", "frame-99%", "frame-worst", "occt/query", "coal/query", "fcl/query"];
    print_table(&results, &columns, &["worst/mean", "distance", "contacts"]);
    for theirs in ["occt/query", "coal/query", "fcl/query"] {
        print_ratios(&results, "frame", theirs);
    }
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = listed.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Hands the jobs to Feeler and then to the peers, which each print a line for a job, and joins their lines.
fn measure(group: &str, jobs: &[Value], options: &Options, record: &mut Record) -> Result<Vec<Value>> {
    let folder = target_dir().join("bench");
    fs::create_dir_all(&folder)?;
    let timed = |command: &mut Command, jobs: &[Value]| -> Result<Vec<Value>> {
        let file = folder.join(format!("{group}.jsonl"));
        fs::write(&file, jobs.iter().map(|job| format!("{job}\n")).collect::<String>())?;
        let printed = output_of(command.arg(file).env("RAYON_NUM_THREADS", "1").env("OMP_NUM_THREADS", "1"))?;
        // Open CASCADE prints remarks of its own.
        Ok(printed.lines().filter(|line| line.starts_with('{')).map(serde_json::from_str).collect::<Result<_, _>>()?)
    };
    let mut results = timed(cargo().args(["run", "--release", "--package", PACKAGE, "--example", "time-files"]), jobs)?;
    if options.peers {
        // Feeler's line repeats the job and lists poses of its path, so that only one reader of paths is needed.
        results = timed(Command::new(python()?).arg(root().join("xtask/peers/time_peers.py")), &results)?;
    }
    for result in &results {
        let id = result["id"].as_str().unwrap_or_default();
        let times = result["seconds"].as_object().into_iter().flatten();
        record.seconds.extend(times.filter_map(|(name, time)| Some((format!("{group}/{id}/{name}"), time.as_f64()?))));
    }
    Ok(results)
}

/// A Python that has the peers.
pub fn python() -> Result<PathBuf> {
    if let Some(given) = std::env::var_os("FEELER_PEERS_PYTHON") {
        return Ok(given.into());
    }
    let home = target_dir().join("peers");
    let (maker, python) = if cfg!(windows) { ("python", "Scripts/python.exe") } else { ("python3", "bin/python") };
    let python = home.join(python);
    if !python.exists() {
        eprintln!("Installing the peers in {}", home.display());
        output_of(Command::new(maker).args(["-m", "venv"]).arg(&home))?;
    }
    let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--requirement"];
    output_of(Command::new(&python).args(install).arg(root().join("xtask/peers/requirements.txt")))?;
    Ok(python)
}

/// Prints the times, and beside them the answers, leaving out the columns that no row has.
fn print_table(results: &[Value], times: &[&str], answers: &[&str]) {
    let id = |result: &Value| result["id"].as_str().unwrap_or_default().to_owned();
    let width = results.iter().map(|result| id(result).len()).max().unwrap_or(0);
    let mut columns: Vec<_> =
        times.iter().map(|name| ("seconds", name)).chain(answers.iter().map(|name| ("answers", name))).collect();
    columns.retain(|&(kind, name)| results.iter().any(|result| result[kind][name].is_number()));
    println!("\n{:width$}{}", "", columns.iter().map(|(_, name)| format!("{name:>15}")).collect::<String>());
    for result in results {
        print!("{:width$}", id(result));
        for &(kind, name) in &columns {
            let value = result[kind][name].as_f64();
            let cell = if kind == "seconds" { time(value) } else { value.map_or("-".into(), |v| format!("{v:.6}")) };
            print!("{cell:>15}");
        }
        println!("{}", result["error"].as_str().map_or(String::new(), |error| format!("  {error}")));
    }
}

fn print_ratios(results: &[Value], ours: &str, theirs: &str) {
    let ratio = |result: &Value| Some(result["seconds"][theirs].as_f64()? / result["seconds"][ours].as_f64()?);
    let mut ratios: Vec<_> = results.iter().filter_map(|result| Some((ratio(result)?, &result["id"]))).collect();
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((least, id)) = ratios.first() {
        let (count, median) = (ratios.len(), 0.5 * (ratios[(ratios.len() - 1) / 2].0 + ratios[ratios.len() / 2].0));
        println!("{theirs} over {ours}: median {median:.1}x of {count}, least {least:.1}x on {id}");
    }
}

fn print_spread(results: &[Value], name: &str) {
    let mut times: Vec<_> = results.iter().filter_map(|result| result["seconds"][name].as_f64()).collect();
    times.sort_by(f64::total_cmp);
    if let Some(last) = times.len().checked_sub(1) {
        let [median, ninth, worst] = [last / 2, last * 9 / 10, last].map(|index| time(Some(times[index])));
        println!("{name}: median {median} of {}, nine in ten within {ninth}, worst {worst}", times.len());
    }
}
