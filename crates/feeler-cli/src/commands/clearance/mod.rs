//! `feeler clearance`: what clashes, touches or is too close in an assembly, at rest or in motion.

mod data;
mod junit;
mod options;
mod subject;
mod table;

pub use options::Args;

use crate::args::Common;
use crate::html::Page;
use crate::outcome::{Mechanism, Outcome};
use crate::output::file::OutputFile;
use crate::output::{self, Out, Progress, Style, text};
use crate::status::Status;
use anyhow::{Context, Result, anyhow, ensure};
use feeler::{Accepted, Clearance, QueryError, Review};
use std::path::{Path, PathBuf};
use subject::Subject;

pub fn run(args: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    // Every mistake that can be found without the model is, before any long work.
    let (file, style, mut rule) = (&args.assembly, common.style(args.reports.csv)?, args.rule(common)?);
    let [html, junit, save] = output_files(args)?;
    let accepted = args.limits.accepted.as_deref().map(read_accepted).transpose()?;
    let saved =
        args.limits.save_accepted.as_deref().map(|file| read_before_saving(file, accepted.as_ref())).transpose()?;
    let path = args.motion.read_path()?;
    let travel = args.motion.travel(path.as_ref())?;

    let subject = Subject::read(file, &args.choice, path.as_ref(), common)?;
    let parts = &subject.parts;
    if parts.len() == 1 {
        output::warn(format_args!("{}: there is only one body, so no pair to check", file.display()));
    }
    for pattern in args.choice.ignore.iter().filter(|pattern| !parts.iter().any(|part| part.matches(pattern))) {
        output::warn(format_args!("no part matches the --ignore pattern {pattern:?}"));
    }

    let explain = |error: QueryError| {
        let hint = match error {
            QueryError::BadPattern { .. } => " (see `feeler info --parts`)",
            QueryError::TooManyPairs { .. } => "; --part, --only, --level or a smaller --min takes fewer",
            _ => "",
        };
        anyhow!("{}: {error}{hint}", file.display())
    };
    rule = subject.split.into_iter().fold(rule, Clearance::split_at);
    let mut mechanism = None;
    if let Some((travel, kind)) = travel {
        rule = rule.moving(&args.motion.moving, travel.clone());
        mechanism = Some(Mechanism { travel, kind, moving: rule.moving_parts(parts).map_err(explain)? });
    }
    let progress = Progress::new("pairs", 0);
    let findings = rule.check_with_progress(parts, |done, total| progress.set(done, total)).map_err(explain)?;
    drop(progress);

    let review = accepted.as_ref().map(|accepted| accepted.review(&rule, parts, &findings)).transpose()?;
    let (rows, review) = (Outcome::rows(&findings, review.as_ref()), review.as_ref());
    let outcome = Outcome { parts, unit: subject.unit, min: args.limits.min, mechanism, rows, review };
    match style {
        Style::Json => data::print_json(&outcome, args.limits.certify.is_some(), out),
        Style::Csv => data::print_csv(&outcome, out)?,
        Style::Table => table::print(&outcome, args.reports.list, !args.choice.faces.is_empty(), out),
    }

    if let (Some(file), Some(saved)) = (save, saved) {
        let count = save_accepted(&saved.review(&rule, parts, &findings)?, &file)?;
        if style == Style::Table {
            out.line(format_args!("saved {} as accepted; --accepted lets them pass", text::count(count, "pair")));
        }
    }
    if let Some(file) = junit {
        file.write(junit::report(&subject.name, &outcome).as_bytes())?;
    }
    if let Some(file) = html {
        let notes = [args.notes(), subject.warnings.clone()].concat();
        Page::of_clearance(&subject.name, &outcome, notes).save(&file)?;
    }
    let is_complete = findings.iter().all(|finding| finding.complete);
    Ok(Status::of(outcome.fails(), is_complete).unless_objected(warn_of_objections(&outcome)))
}

/// Tells of the first pair that the verifier objects to, and returns whether there is one.
fn warn_of_objections(outcome: &Outcome) -> bool {
    let mut objections =
        outcome.rows.iter().filter_map(|row| Some((outcome.paths(row), row.finding.certificate?.objection?)));
    let Some(([a, b], objection)) = objections.next() else { return false };
    let count = text::count(1 + objections.count(), "pair");
    output::warn(format_args!("{count} not certified, such as {a} with {b}: {objection}"));
    true
}

/// The page, the JUnit report and the accepted pairs. None may overwrite an input or another, except that accepted pairs
/// may be saved where they were read.
fn output_files(args: &Args) -> Result<[Option<OutputFile>; 3]> {
    let inputs = [Some(&args.assembly), args.choice.against.as_ref(), args.motion.path.as_ref()];
    let open = |file: &Option<PathBuf>, kept: Option<&PathBuf>| {
        let inputs: Vec<&Path> = inputs.into_iter().chain([kept]).flatten().map(PathBuf::as_path).collect();
        file.as_deref().map(|file| OutputFile::new(file, &inputs)).transpose()
    };
    let accepted = args.limits.accepted.as_ref();
    let files = [
        open(&args.reports.html, accepted)?,
        open(&args.reports.junit, accepted)?,
        open(&args.limits.save_accepted, None)?,
    ];

    let given: Vec<_> = files.iter().flatten().collect();
    let is_shared = (0..given.len()).any(|k| given[..k].iter().any(|other| other.is_same(given[k])));
    ensure!(!is_shared, "--html, --junit and --save-accepted must each have a file of their own");
    Ok(files)
}

fn read_accepted(file: &Path) -> Result<Accepted> {
    Accepted::read(file).map_err(|error| anyhow!("{}: {error}", file.display()))
}

/// What a save starts from: the file that it replaces, or else the one that is checked against. A file that cannot be
/// understood may hold someone's notes, so it is not replaced.
fn read_before_saving(file: &Path, checked: Option<&Accepted>) -> Result<Accepted> {
    if file.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        read_accepted(file).context("--save-accepted would replace a file whose notes it cannot keep")
    } else {
        Ok(checked.cloned().unwrap_or_default())
    }
}

/// Returns the count of pairs.
fn save_accepted(review: &Review, file: &OutputFile) -> Result<usize> {
    let accepted = review.accept_all();
    file.write(accepted.to_json().as_bytes())?;
    for pair in review.resolved().iter().filter(|pair| !pair.note().is_empty()) {
        let [a, b] = pair.paths();
        output::warn(format_args!("{a} with {b} is resolved, and was dropped with its note {:?}", pair.note()));
    }
    Ok(accepted.pairs().len())
}
