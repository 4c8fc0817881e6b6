//! `feeler sweep`: B follows a path under a tracker.

use super::between::{Between, Way};
use super::measure::{self, Size};
use super::pair::place;
use crate::args::{Common, ContactPair, certified, length};
use crate::html::{Page, Timeline};
use crate::input::{self, Side};
use crate::output::file::OutputFile;
use crate::output::json::Minima;
use crate::output::{Out, Progress, Style, text, warn};
use crate::status::Status;
use crate::summary::Summary;
use anyhow::{Result, ensure};
use feeler::{Clearance, Pose, Query, Report, Tracker};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The poses of B: a table with the columns x,y,z and, to rotate, qx,qy,qz,qw
    #[arg(long, value_name = "PATH.csv")]
    path: PathBuf,
    #[command(flatten)]
    path_options: input::PathOptions,
    /// Fail, with exit status 1, if the motion overlaps A or comes closer than this, margins taken off
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    min: Option<f64>,
    /// Also find the first contact on the way to each frame, as --min does
    #[arg(long)]
    continuous: bool,
    /// Hold only the poses to --min, and not the motion between them
    #[arg(long, requires = "min", conflicts_with = "continuous")]
    poses_only: bool,
    /// Also list every local minimum closer than this
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    max_distance: Option<f64>,
    #[command(flatten)]
    shared: ContactPair,
    /// Print CSV, one row for each frame
    #[arg(long)]
    csv: bool,
}

pub fn run(args: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let Args { shared: ContactPair { options, pair }, path, min, .. } = args;
    let margins = options.margin_a.unwrap_or(0.0) + options.margin_b.unwrap_or(0.0);
    ensure!(margins == 0.0 || min.or(args.max_distance).is_some(), "a margin needs --max-distance or --min");
    let query = common.query(certified(options.query(args.max_distance).accuracy(pair.accuracy), pair.certify))?;
    let (style, min) = (common.style(args.csv)?, min.map(|min| Limit { min, margins }));
    let continuous = args.continuous || (min.is_some() && !args.poses_only);
    let html = pair.html.as_deref().map(|file| OutputFile::new(file, &[&pair.a, &pair.b, path])).transpose()?;
    let poses = args.path_options.read(path)?;
    let sides = input::read_pair(pair, common)?;
    input::check_unit(&poses, &sides[0].model, &pair.a, "--scale-a")?;
    input::check_unit(&poses, &sides[1].model, &pair.b, "--scale-b")?;
    Sweep { sides, poses: poses.poses(), query, min, continuous, measure: pair.measure, style, stride: 1, html }
        .run(out)
}

/// How close B may come.
#[derive(Clone, Copy)]
pub struct Limit {
    min: f64,
    /// The sum of both.
    margins: f64,
}

impl Limit {
    /// The least distance of the bare shapes.
    fn distance(self) -> f64 {
        self.min + self.margins
    }

    /// Parts of an assembly are meant to touch, but a motion that touches has come too close.
    fn rule(self) -> Clearance {
        Clearance::new(self.distance()).allow_touching(self.distance() == 0.0)
    }
}

pub struct Sweep<'a> {
    pub sides: [Side; 2],
    pub poses: &'a [Pose],
    pub query: Query,
    pub min: Option<Limit>,
    pub continuous: bool,
    pub measure: bool,
    pub style: Style,
    /// The table shows one frame in so many.
    pub stride: usize,
    pub html: Option<OutputFile>,
}

impl Sweep<'_> {
    pub fn run(&self, out: &mut Out) -> Result<Status> {
        let [a, b] = &self.sides;
        let (rule, least) = (self.min.map(Limit::rule), self.min.map(Limit::distance));
        let mut tracker = Tracker::new(&a.shape, &b.shape, self.query);
        let mut summary = Summary::default();
        let mut between = self.continuous.then(|| Between::new(&self.sides, self.query.accuracy(0.0), least));
        let mut timeline = self.html.as_ref().map(|_| Timeline::new(a.shape.part_count()));
        let progress = Progress::new("frames", self.poses.len());
        self.print_header(out);
        for (frame, &step) in self.poses.iter().enumerate() {
            let pose = if b.pose == Pose::IDENTITY { step } else { step * b.pose };
            let mut report = tracker.update(a.pose, pose)?;

            // No frame passes on a distance that the accuracy may have overstated.
            let exact;
            if report.complete && least.is_some_and(|least| report.lower_bound < least && least <= report.gap.distance)
            {
                let found = self.query.accuracy(0.0).run(&a.shape, a.pose, &b.shape, pose)?;
                exact = with_contacts(found, report);
                report = &exact;
            }

            let size = if self.measure {
                Size::of(&report.gap, [&a.shape, &b.shape], [a.pose, pose], self.query)?
            } else {
                None
            };
            let way = between.as_mut().map(|between| between.advance(step)).transpose()?;
            let fails =
                rule.as_ref().is_some_and(|rule| rule.fails(&report.gap) || way.as_ref().is_some_and(|way| way.fails));
            let complete = way.as_ref().is_none_or(Way::is_complete) && size.is_none_or(|size| size.is_complete());
            summary.add(report, fails, report.complete && complete);
            timeline.iter_mut().for_each(|timeline| timeline.add(frame, pose, report));
            self.print_frame(frame, report, way.as_ref(), size, out)?;
            out.trickle(&progress)?;
            progress.advance();
            // A verdict or a page needs every frame, even when nobody reads the rows.
            if out.is_closed() && rule.is_none() && timeline.is_none() {
                break;
            }
        }
        drop(progress);
        if self.style == Style::Table {
            self.print_summary(&summary, between.as_ref(), out);
        }
        if let (Some(file), Some(timeline)) = (&self.html, timeline) {
            Page::of_sweep(&self.sides, timeline, &summary, least).save(file)?;
        }
        if let Some((frame, objection)) = summary.first_objection {
            warn(format_args!(
                "{} not certified; at frame {frame} {objection}",
                text::count(summary.uncertified, "frame")
            ));
        }
        Ok(Status::of(summary.failing > 0, summary.incomplete == 0).unless_objected(summary.uncertified > 0))
    }

    fn has_contacts(&self) -> bool {
        self.query.max_distance().is_some()
    }

    fn print_header(&self, out: &mut Out) {
        match self.style {
            Style::Json => {}
            Style::Csv => out.line(format_args!(
                "frame,distance,state,complete,ax,ay,az,bx,by,bz{}{}{}{}",
                if self.has_contacts() { ",contacts" } else { "" },
                if self.continuous { ",first_contact,motion_complete" } else { "" },
                if self.measure { measure::CSV_HEADER } else { "" },
                if self.query.certify_width().is_some() { ",lower_bound,certified" } else { "" }
            )),
            Style::Table => row(out, ["frame", "distance", "state", if self.has_contacts() { "contacts" } else { "" }]),
        }
    }

    fn print_frame(
        &self,
        frame: usize,
        report: &Report,
        way: Option<&Way>,
        size: Option<Size>,
        out: &mut Out,
    ) -> Result<()> {
        let Report { gap, complete, .. } = report;
        let contacts = || self.has_contacts().then(|| report.contacts.len().to_string());
        let events = way.filter(|_| self.style == Style::Table).map(|way| way.table_cells(frame));
        for [at, distance, state] in events.into_iter().flatten() {
            row(out, [&at, &distance, &state, ""]);
        }
        match self.style {
            Style::Json => out.json_line(|json| {
                json.member("frame", frame);
                json.report(report, if self.has_contacts() { Minima::Tracked } else { Minima::Omitted });
                size.inspect(|size| size.write_json(gap, json));
                way.inspect(|way| way.write_json(json));
            }),
            Style::Csv => {
                let start = [frame.to_string(), text::exact(gap.distance), gap.state.to_string(), complete.to_string()];
                let points = [gap.point_a, gap.point_b].into_iter().flat_map(|point| point.to_array().map(text::exact));
                let cells =
                    start.into_iter().chain(points).chain(contacts()).chain(way.into_iter().flat_map(Way::csv_cells));
                let size = self.measure.then(|| Size::csv_cells(size.as_ref()));
                let proof = report.certificate.map(|proof| [text::exact(proof.lower_bound), proof.holds().to_string()]);
                out.csv_row(cells.chain(size.into_iter().flatten()).chain(proof.into_iter().flatten()))?;
            }
            Style::Table if frame.is_multiple_of(self.stride) || frame + 1 == self.poses.len() => {
                let state = match (complete, report.objection()) {
                    (false, _) => "incomplete",
                    (true, Some(_)) => "uncertified",
                    (true, None) => text::state(gap.state),
                };
                row(out, [&frame.to_string(), &text::length(gap.distance), state, &contacts().unwrap_or_default()]);
                if let Some(size) = size {
                    let facts = size.facts(input::unit(self.sides.each_ref().map(|side| &side.model)));
                    let facts: Vec<_> = facts.iter().map(|(name, value)| format!("{name} {value}")).collect();
                    out.line(format_args!("{:9}{}", "", facts.join("; ")));
                }
            }
            Style::Table => {}
        }
        Ok(())
    }

    fn print_summary(&self, summary: &Summary, between: Option<&Between>, out: &mut Out) {
        let [a, b] = &self.sides;
        let unit = input::unit([&a.model, &b.model]);
        let counts =
            [(summary.overlapping, "overlapping"), (summary.touching, "touching"), (summary.incomplete, "incomplete")];
        let mut parts = vec![text::count(summary.frames, "frame")];
        parts.extend(counts.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{count} {state}")));
        parts.extend(
            self.has_contacts().then(|| format!("up to {} in one", text::count(summary.most_contacts, "contact"))),
        );
        parts.extend(self.query.certify_width().map(|width| match summary.uncertified {
            0 => format!("all certified to {}", text::with_unit(width, unit)),
            count => format!("{count} not certified"),
        }));
        out.line(format_args!("\n{}", parts.join(", ")));
        between.inspect(|between| between.print_summary(out));
        if let Some(limit @ Limit { min, margins }) = self.min {
            let min = text::with_unit(min, unit) + if margins > 0.0 { " beyond the margins" } else { "" };
            match (summary.failing, summary.incomplete + summary.uncertified) {
                (0, 0) if self.continuous => out.line(format_args!("passed: the whole motion keeps {min}")),
                (failing @ 1.., _) if self.continuous => {
                    let frames = text::count(failing, "frame");
                    let fault = if limit.distance() > 0.0 {
                        format!("in contact or under {min}")
                    } else {
                        "overlapping".to_owned()
                    };
                    out.line(format_args!("FAILED: {fault} at or on the way to {frames}"))
                }
                (0, 0) => out.line(format_args!("passed: every frame keeps {min}")),
                (0, _) => {
                    out.line(format_args!("not proved: the incomplete or uncertified frames may be closer than {min}"))
                }
                (failing, _) => {
                    out.line(format_args!("FAILED: {} overlapping or under {min}", text::count(failing, "frame")))
                }
            }
        }
        let Some((frame, Report { gap, .. })) = &summary.worst else { return };
        let between = format!("{} and {}", place(a, &gap.feature_a), place(b, &gap.feature_b));
        let distance = text::with_unit(text::length(gap.distance), unit);
        out.line(format_args!(
            "worst frame {frame}: gap {distance}, {}, between {}",
            gap.state,
            text::printable(&between)
        ));
    }
}

/// A report with the contacts of another, which have the ids of the sweep.
fn with_contacts(mut report: Report, other: &Report) -> Report {
    report.contacts.clone_from(&other.contacts);
    report
}

/// The columns have fixed widths, so that rows can be printed as they come.
fn row(out: &mut Out, [frame, distance, state, contacts]: [&str; 4]) {
    out.line(format!("{frame:>7}  {distance:>12}  {state:<11}  {contacts:>8}").trim_end());
}
