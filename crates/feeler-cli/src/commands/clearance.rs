//! `feeler clearance`: what clashes, touches or is too close in an assembly.

use crate::args::{Common, length};
use crate::html::Page;
use crate::input;
use crate::output::file::OutputFile;
use crate::output::{self, Out, Progress, Style, text};
use crate::status::Status;
use crate::tally::Tally;
use anyhow::{Result, ensure};
use feeler::{Clearance, Finding, Part, State};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A STEP file with several solids
    assembly: PathBuf,
    /// Fail, with exit status 1, on a clash or on a gap under this
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    min: f64,
    /// Fail on parts that touch, too
    #[arg(long)]
    no_touching: bool,
    /// Leave out the pairs of a part that matches the first pattern with one that matches the second; may be repeated
    ///
    /// A pattern matches the end of a part's path. * is any text within one name, ? is one character, and ** is any
    /// number of levels: --ignore 'screw*' 'housing/**'
    #[arg(long, num_args = 2, value_names = ["PATTERN", "PATTERN"])]
    ignore: Vec<String>,
    /// Check only this sub-assembly (see `info --parts`)
    #[arg(long, value_name = "PATH")]
    part: Option<String>,
    /// Print CSV, one row for each pair
    #[arg(long)]
    csv: bool,
    /// Also write a page with a 3-D view
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(args: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let (file, style) = (&args.assembly, common.style(args.csv)?);
    let html = args.html.as_deref().map(|html| OutputFile::new(html, &[file])).transpose()?;
    let model = input::select(&input::read(&common.loader(), file)?, file, args.part.as_deref())?;
    let parts = &Progress::during("preparing", || model.parts());
    // It would pass, whatever its components do to each other.
    let is_one_mesh = model.meshes().is_some() && parts.len() == 1;
    ensure!(!is_one_mesh, "{}: the mesh has no separate parts; `feeler self` finds its crossings", file.display());
    if parts.len() == 1 {
        output::warn(format_args!("{}: there is only one body, so no pair to check", file.display()));
    }
    for pattern in args.ignore.iter().filter(|pattern| !parts.iter().any(|part| part.matches(pattern))) {
        output::warn(format_args!("no part matches the --ignore pattern {pattern:?}"));
    }
    let rule = Clearance::new(args.min).allow_touching(!args.no_touching);
    let rule = common.budget.into_iter().fold(rule, Clearance::budget);
    let rule = args.ignore.chunks(2).fold(rule, |rule, pair| rule.ignore(&pair[0], &pair[1]));
    let progress = Progress::new("pairs", 0);
    let findings = rule.check_with_progress(parts, |done, total| progress.set(done, total))?;
    drop(progress);

    let (tally, unit) = (Tally::new(&findings), input::unit([&model]));
    match style {
        Style::Json => print_json(parts, &findings, args.min, out),
        Style::Csv => print_csv(parts, &findings, out)?,
        Style::Table => {
            print_table(parts, &findings, out);
            let Tally { overlapping, close, touching, incomplete, .. } = tally;
            let (solids, min) = (text::count(parts.len(), "solid"), text::with_unit(args.min, unit));
            let incomplete = if incomplete > 0 { format!(", {incomplete} incomplete") } else { String::new() };
            let counts =
                format!("{overlapping} overlapping, {close} closer than {min}, {touching} touching{incomplete}");
            out.line(format_args!("{}: {solids}; pairs: {counts}", tally.verdict()));
        }
    }
    if let Some(html) = html {
        let ignored = args.ignore.chunks(2).map(|pair| format!("Left out: {} with {}", pair[0], pair[1])).collect();
        Page::of_clearance(&input::file_name(file), &model, &findings, &tally, args.min, ignored).save(&html)?;
    }
    Ok(Status::of(tally.failing > 0, tally.incomplete == 0))
}

fn print_json(parts: &[Part], findings: &[Finding], min: f64, out: &mut Out) {
    out.json_line(|json| {
        json.member("solids", parts.len()).member("min", min);
        json.member("passed", findings.iter().all(|finding| finding.complete && !finding.fails));
        json.key("pairs").objects(findings, |json, finding| {
            let [a, b] = [finding.a, finding.b].map(|index| parts[index].path());
            json.member("a", a).member("b", b);
            json.gap(&finding.gap, [a, b], finding.complete, finding.lower_bound);
        });
    });
}

fn print_csv(parts: &[Part], findings: &[Finding], out: &mut Out) -> Result<()> {
    out.line("a,b,state,distance,complete,ax,ay,az,bx,by,bz");
    findings.iter().try_for_each(|Finding { a, b, gap, complete, .. }| {
        let [a, b] = [a, b].map(|&index| text::spreadsheet(parts[index].path()));
        let start = [a, b, gap.state.to_string(), text::exact(gap.distance), complete.to_string()];
        let points = [gap.point_a, gap.point_b].into_iter().flat_map(|point| point.to_array().map(text::exact));
        out.csv_row(start.into_iter().chain(points))
    })
}

fn print_table(parts: &[Part], findings: &[Finding], out: &mut Out) {
    if findings.is_empty() {
        return;
    }
    let rows = findings.iter().map(|Finding { a, b, gap, complete, .. }| {
        let [a, b] = [a, b].map(|&index| parts[index].path().to_owned());
        let state = if *complete { text::state(gap.state) } else { "incomplete" };
        let distance = if gap.state == State::Separated { text::length(gap.distance) } else { String::new() };
        [state.to_owned(), distance, a, b, text::point(gap.point_a, 3)]
    });
    text::table(out, b"<><<<", [["state", "gap", "A", "B", "at"].map(String::from)].into_iter().chain(rows));
    out.line("");
}
