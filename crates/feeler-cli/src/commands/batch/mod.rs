//! `feeler batch`: many queries, answered in parallel and printed in order.

mod case;
mod files;
mod stream;

use super::measure::Size;
use super::pair::minima;
use crate::args::Common;
use crate::output::json::{self, Json};
use crate::output::{Out, Progress, text, warn};
use crate::status::Status;
use anyhow::{Context, Result, bail, ensure};
use case::{Case, Line};
use feeler::{Pose, QueryError, Tracker};
use files::{Files, copy};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use stream::Stream;

/// So many cases are held in memory at once.
const CHUNK: usize = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// One case a line, such as {"id":"c1","a":"part.step","b":{"sphere":{"radius":2}}}; - answers each line of
    /// standard input as it arrives
    #[arg(value_name = "CASES.jsonl")]
    cases: PathBuf,
}

pub fn run(Args { cases }: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let name = cases.display();
    let unreadable = || format!("{name}: cannot be read");
    let mut batch = Batch::new(cases, common);
    if cases == Path::new("-") {
        let mut stream = Stream::of_standard_input();
        while !out.is_closed()
            && let Some(lines) = stream.next_lines().with_context(unreadable)?
        {
            batch.answer_lines(&lines, out)?;
        }
    } else {
        batch.answer_lines(&feeler_io::text::read_table(cases).with_context(unreadable)?, out)?;
    }
    ensure!(batch.cases > 0, "{name}: the file holds no cases");
    match batch.first_fault {
        Some(fault) => bail!("{fault} ({} of {} failed)", batch.faults, text::count(batch.cases, "case")),
        None => Ok(batch.status),
    }
}

/// What has been read and answered so far.
struct Batch<'a> {
    name: &'a Path,
    common: &'a Common,
    files: Files<'a>,
    lines: usize,
    cases: usize,
    status: Status,
    faults: usize,
    first_fault: Option<String>,
}

impl<'a> Batch<'a> {
    fn new(name: &'a Path, common: &'a Common) -> Self {
        let files = Files::new(name.parent().unwrap_or(Path::new("")), common);
        Self { name, common, files, lines: 0, cases: 0, status: Status::Done, faults: 0, first_fault: None }
    }

    /// Answers whole lines, and flushes the answers.
    fn answer_lines(&mut self, bytes: &[u8], out: &mut Out) -> Result<()> {
        let text = feeler_io::text::decode_lines(bytes).with_context(|| self.name.display().to_string())?;
        let lines = (self.lines + 1..).zip(text.lines().map(|line| line.trim_start_matches('\u{feff}')));
        let lines: Vec<_> = lines.inspect(|_| self.lines += 1).filter(|(_, line)| !line.trim().is_empty()).collect();

        // Otherwise each line of a JSON document would get an error of its own.
        if let (0, Some((number, first))) = (self.cases, lines.first()) {
            let name = self.name.display();
            ensure!(
                !matches!(first.trim(), "[" | "{"),
                "{name}: line {number}: each case must stand on one line, in no list"
            );
        }
        self.cases += lines.len();

        // A bar takes a thread to start, which is too much for each question of a planner.
        let progress = if lines.len() > 1 { Progress::new("cases", lines.len()) } else { Progress::hidden() };
        for chunk in lines.chunks(CHUNK) {
            let chunk: Vec<_> = chunk.par_iter().map(|&(number, text)| Line::parse(number, text)).collect();
            self.files.load(chunk.iter().flat_map(|line| &line.case), &progress);

            // One case can take a million times as long as the next, so each is a job of its own.
            let answers = chunk.par_iter().with_max_len(1).map(|line| self.answer_line(line));
            for (printed, outcome) in answers.inspect(|_| progress.advance()).collect::<Vec<_>>() {
                out.buffer.extend(printed);
                match outcome {
                    Ok(status) => self.status = self.status.max(status),
                    Err(fault) => {
                        self.faults += 1;
                        self.first_fault.get_or_insert(fault);
                    }
                }
            }
            progress.aside(|| out.flush())?;
            if out.is_closed() {
                break;
            }
        }
        Ok(())
    }

    /// The line of JSON that answers a case, and its status or its fault.
    fn answer_line(&self, line: &Line) -> (Vec<u8>, Result<Status, String>) {
        let (mut printed, mut outcome) = (Vec::new(), Ok(Status::Done));
        json::line(&mut printed, |json| {
            json.member("id", &line.id);
            let answered = line.case.as_ref().map_err(copy).and_then(|case| self.answer_case(case, line.number, json));
            outcome = answered.map_err(|error| format!("{}: line {}: {error:#}", self.name.display(), line.number));
            if let Err(fault) = &outcome {
                json.member("error", fault);
            }
        });
        (printed, outcome)
    }

    /// Writes the members of the answer, or else nothing.
    fn answer_case(&self, case: &Case, number: usize, json: &mut Json) -> Result<Status> {
        let Case { shapes: [a, b], poses: [pose_a, pose_b], query, measure, within } = case;
        let query = self.common.query(*query)?;
        let (a, b) = (self.files.shape(a)?, self.files.shape(b)?);
        if let Some(distance) = *within {
            return yes_or_no(&mut Tracker::new(&a, &b, query), case.poses, distance, json);
        }
        let report = query.run(&a, *pose_a, &b, *pose_b)?;
        let size = if *measure { Size::of(&report.gap, [&a, &b], [*pose_a, *pose_b], query)? } else { None };
        json.report(&report, minima(&query));
        size.inspect(|size| size.write_json(&report.gap, json));
        let name = self.name.display();
        let objection =
            report.objection().inspect(|why| warn(format_args!("{name}: line {number}: not certified: {why}")));
        Ok(Status::of(false, report.complete && size.is_none_or(|size| size.is_complete()))
            .unless_objected(objection.is_some()))
    }
}

/// A search that gave up answers null, which is neither.
fn yes_or_no(tracker: &mut Tracker, [pose_a, pose_b]: [Pose; 2], distance: f64, json: &mut Json) -> Result<Status> {
    let answer = match tracker.is_within(pose_a, pose_b, distance) {
        Err(QueryError::Incomplete { .. }) => None,
        decided => Some(decided.context("within")?),
    };
    json.member("within", answer).member("complete", answer.is_some());
    Ok(Status::of(false, answer.is_some()))
}
