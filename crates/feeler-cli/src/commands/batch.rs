//! `feeler batch`: many queries, answered in parallel and printed in order.

use super::case::{Case, FileShape, KEYS, Source};
use super::pair::minima;
use crate::args::Common;
use crate::output::json::{self, Minima};
use crate::output::{self, Out, Progress, text};
use crate::{Status, input};
use anyhow::{Context, Result, anyhow, bail, ensure};
use feeler::{Model, Report, Shape};
use rayon::prelude::*;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// So many cases are held in memory at once.
const CHUNK: usize = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// One case a line, such as {"id":"c1","a":"part.step","b":{"sphere":{"radius":2}}}; - reads standard input
    #[arg(value_name = "CASES.jsonl")]
    cases: PathBuf,
}

struct Line {
    number: usize,
    id: Value,
    unknown_keys: Vec<String>,
    case: Result<Case>,
}

impl Line {
    fn new(number: usize, text: &str) -> Self {
        let value = serde_json::from_str::<Value>(text).map_err(|error| {
            let message = error.to_string();
            anyhow!("column {}: not JSON: {}", error.column(), message.split(" at line ").next().unwrap_or_default())
        });
        let members = value.as_ref().ok().and_then(Value::as_object);
        let keys = members.iter().flat_map(|members| members.keys());
        Self {
            number,
            id: members.and_then(|members| members.get("id")).cloned().unwrap_or_default(),
            unknown_keys: keys.filter(|key| !KEYS.contains(&key.as_str())).cloned().collect(),
            case: value.and_then(|value| Case::new(&value)),
        }
    }
}

pub fn run(Args { cases }: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let name = cases.display();
    let bytes = match cases.to_str() {
        Some("-") => feeler::internal::read_all(std::io::stdin(), 0),
        _ => feeler::internal::read_file(cases),
    };
    let bytes = bytes.with_context(|| format!("{name}: cannot be read"))?;
    let text = feeler::internal::decode(&bytes);
    let lines = (1..).zip(text.lines().map(|line| line.trim_start_matches('\u{feff}')));
    let lines: Vec<_> = lines.filter(|(_, line)| !line.trim().is_empty()).collect();
    ensure!(!lines.is_empty(), "{name}: the file holds no cases");
    // Otherwise each line of a JSON document would get an error of its own.
    let (number, first) = lines[0];
    ensure!(!matches!(first.trim(), "[" | "{"), "{name}: line {number}: each case must stand on one line, in no list");

    let mut files =
        Files { folder: cases.parent().unwrap_or(Path::new("")), common, models: [].into(), shapes: [].into() };
    let (mut complete, mut bad, mut first_fault, mut unknown_keys) = (true, 0, None, BTreeSet::new());
    let progress = Progress::new("cases", lines.len());
    for chunk in lines.chunks(CHUNK) {
        let chunk: Vec<_> = chunk.par_iter().map(|&(number, text)| Line::new(number, text)).collect();
        files.load(&chunk, &progress);
        let answer = |line: &Line| {
            let found = files.answer(line).map_err(|error| format!("{name}: line {}: {error:#}", line.number));
            let mut printed = Vec::new();
            json::line(&mut printed, |json| match (json.member("id", &line.id), &found) {
                (json, Ok((report, minima))) => json.report(report, *minima),
                (json, Err(message)) => _ = json.member("error", message),
            });
            progress.advance();
            (printed, found.map(|(report, _)| report.complete))
        };
        // One case can take a million times as long as the next, so each is a job of its own.
        for (printed, outcome) in chunk.par_iter().with_max_len(1).map(answer).collect::<Vec<_>>() {
            out.buffer.extend(printed);
            complete &= outcome != Ok(false);
            bad += usize::from(outcome.is_err());
            first_fault = first_fault.or(outcome.err());
        }
        unknown_keys.extend(chunk.into_iter().flat_map(|line| line.unknown_keys));
        progress.aside(|| out.flush())?;
        if out.is_closed() {
            break;
        }
    }
    drop(progress);
    if !unknown_keys.is_empty() {
        let keys: Vec<_> = unknown_keys.into_iter().take(20).collect();
        output::warn(format_args!("{name}: these keys are no part of a case, and were ignored: {}", keys.join(", ")));
    }
    match first_fault {
        Some(fault) => bail!("{fault} ({} of {} failed)", bad, text::count(lines.len(), "case")),
        None => Ok(Status::of(false, complete)),
    }
}

/// The files that the cases name, each loaded once.
struct Files<'a> {
    folder: &'a Path,
    common: &'a Common,
    /// By the file's real path and its scale.
    models: BTreeMap<(PathBuf, u64), Result<Model>>,
    shapes: BTreeMap<FileShape, Result<Shape>>,
}

impl Files<'_> {
    /// Loads what these lines need. Loading ahead of the queries means that no thread waits for another.
    fn load(&mut self, lines: &[Line], progress: &Progress) {
        let sources = lines.iter().flat_map(|line| &line.case).flat_map(|case| &case.shapes);
        let named = sources.filter_map(|source| if let Source::File(file) = source { Some(file) } else { None });
        let new: BTreeSet<_> = named.filter(|file| !self.shapes.contains_key(file)).collect();
        let path = |file: &FileShape| self.folder.join(&file.name);
        let key = |file: &FileShape| (path(file).canonicalize().unwrap_or_else(|_| path(file)), file.scale);

        let unread: BTreeMap<_, _> = new.iter().map(|file| (key(file), path(file))).collect();
        let unread: Vec<_> = unread.into_iter().filter(|(key, _)| !self.models.contains_key(key)).collect();
        let read = |(key, path): &((PathBuf, u64), PathBuf)| {
            input::read_quietly(&self.common.loader().scale(f64::from_bits(key.1)), path)
        };
        let models: Vec<_> = unread.par_iter().with_max_len(1).map(read).collect();
        for ((key, path), model) in unread.into_iter().zip(models) {
            model.iter().for_each(|model| progress.aside(|| input::warn(&path, model.warnings())));
            self.models.insert(key, model);
        }

        let shape = |file: &FileShape| {
            let model =
                self.models.get(&key(file)).context("the file moved while it was read")?.as_ref().map_err(copy)?;
            Ok(input::select(model, &path(file), file.part.as_deref())?.shape())
        };
        let shapes: Vec<_> = new.into_par_iter().map(|file| (file.clone(), shape(file))).collect();
        self.shapes.extend(shapes);
    }

    fn answer(&self, line: &Line) -> Result<(Report, Minima)> {
        let Case { shapes: [a, b], poses: [pose_a, pose_b], query } = line.case.as_ref().map_err(copy)?;
        let shape = |source: &Source| match source {
            Source::File(file) => self.shapes[file].as_ref().cloned().map_err(copy),
            Source::Convex(convex) => Ok(feeler::convex_shape(convex.clone())),
        };
        let report = self.common.query(*query)?.run(&shape(a)?, *pose_a, &shape(b)?, *pose_b)?;
        Ok((report, minima(query)))
    }
}

fn copy(error: &anyhow::Error) -> anyhow::Error {
    anyhow!("{error:#}")
}
