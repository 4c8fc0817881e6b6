//! `feeler sweep`: B follows a path under a tracker.

use super::between::{Between, Way};
use super::pair::place;
use crate::args::{Common, ContactPair, length};
use crate::html::{Page, Timeline};
use crate::input::{self, Side};
use crate::output::file::OutputFile;
use crate::output::json::Minima;
use crate::output::{Out, Progress, Style, text};
use crate::status::Status;
use crate::summary::Summary;
use anyhow::Result;
use feeler::{Clearance, Pose, PosePath, Query, Report, Tracker};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The poses of B: a table with the columns x,y,z and, to rotate, qx,qy,qz,qw
    #[arg(long, value_name = "PATH.csv")]
    path: PathBuf,
    /// Fail, with exit status 1, if a frame overlaps or is closer than this
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    min: Option<f64>,
    /// Also find the first contact on the way to each frame, and hold the whole motion to --min
    #[arg(long)]
    continuous: bool,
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
    let (query, style) = (common.query(options.query(args.max_distance))?, common.style(args.csv)?);
    let html = pair.html.as_deref().map(|file| OutputFile::new(file, &[&pair.a, &pair.b, path])).transpose()?;
    let poses = PosePath::read(path)?;
    input::warn(path, poses.warnings());
    let sides = input::read_pair(pair, common)?;
    Sweep { sides, poses: poses.poses(), query, min: *min, continuous: args.continuous, style, stride: 1, html }
        .run(out)
}

pub struct Sweep<'a> {
    pub sides: [Side; 2],
    pub poses: &'a [Pose],
    pub query: Query,
    pub min: Option<f64>,
    pub continuous: bool,
    pub style: Style,
    /// The table shows one frame in so many.
    pub stride: usize,
    pub html: Option<OutputFile>,
}

impl Sweep<'_> {
    pub fn run(&self, out: &mut Out) -> Result<Status> {
        let [a, b] = &self.sides;
        // Parts of an assembly are meant to touch, but a motion that touches has come too close.
        let rule = self.min.map(|min| Clearance::new(min).allow_touching(min == 0.0));
        let mut tracker = Tracker::new(&a.shape, &b.shape, self.query);
        let mut summary = Summary::default();
        let mut between = self.continuous.then(|| Between::new(&self.sides, self.query, self.min));
        let mut timeline = self.html.as_ref().map(|_| Timeline::new(a.shape.part_count()));
        let progress = Progress::new("frames", self.poses.len());
        self.print_header(out);
        for (frame, &step) in self.poses.iter().enumerate() {
            let pose = if b.pose == Pose::IDENTITY { step } else { step * b.pose };
            let report = tracker.update(a.pose, pose)?;
            let way = between.as_mut().map(|between| between.advance(step)).transpose()?;
            let fails =
                rule.as_ref().is_some_and(|rule| rule.fails(&report.gap) || matches!(way, Some(Way::Contact(_))));
            summary.add(report, fails, report.complete && !matches!(way, Some(Way::Unfinished(_))));
            timeline.iter_mut().for_each(|timeline| timeline.add(frame, pose, report));
            self.print_frame(frame, report, way.as_ref(), out)?;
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
            Page::of_sweep(&self.sides, timeline, &summary, self.min).save(file)?;
        }
        Ok(Status::of(summary.failing > 0, summary.incomplete == 0))
    }

    fn has_contacts(&self) -> bool {
        self.query.max_distance().is_some()
    }

    fn print_header(&self, out: &mut Out) {
        match self.style {
            Style::Json => {}
            Style::Csv => out.line(format_args!(
                "frame,distance,state,complete,ax,ay,az,bx,by,bz{}{}",
                if self.has_contacts() { ",contacts" } else { "" },
                if self.continuous { ",first_contact,motion_complete" } else { "" }
            )),
            Style::Table => row(out, ["frame", "distance", "state", if self.has_contacts() { "contacts" } else { "" }]),
        }
    }

    fn print_frame(&self, frame: usize, report: &Report, way: Option<&Way>, out: &mut Out) -> Result<()> {
        let Report { gap, complete, .. } = report;
        let contacts = || self.has_contacts().then(|| report.contacts.len().to_string());
        if let Some([at, distance, state]) =
            way.filter(|_| self.style == Style::Table).and_then(|way| way.table_cells(frame))
        {
            row(out, [&at, &distance, &state, ""]);
        }
        match self.style {
            Style::Json => out.json_line(|json| {
                json.member("frame", frame);
                json.report(report, if self.has_contacts() { Minima::Tracked } else { Minima::Omitted });
                way.inspect(|way| way.write_json(json));
            }),
            Style::Csv => {
                let start = [frame.to_string(), text::exact(gap.distance), gap.state.to_string(), complete.to_string()];
                let points = [gap.point_a, gap.point_b].into_iter().flat_map(|point| point.to_array().map(text::exact));
                out.csv_row(
                    start.into_iter().chain(points).chain(contacts()).chain(way.into_iter().flat_map(Way::csv_cells)),
                )?;
            }
            Style::Table if frame.is_multiple_of(self.stride) || frame + 1 == self.poses.len() => {
                let state = if *complete { text::state(gap.state) } else { "incomplete" };
                row(out, [&frame.to_string(), &text::length(gap.distance), state, &contacts().unwrap_or_default()]);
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
        out.line(format_args!("\n{}", parts.join(", ")));
        between.inspect(|between| between.print_summary(out));
        if let Some(min) = self.min.map(|min| text::with_unit(min, unit)) {
            match (summary.failing, summary.incomplete) {
                (0, 0) if self.continuous => out.line(format_args!("passed: the whole motion keeps {min}")),
                (failing @ 1.., _) if self.continuous => {
                    let frames = text::count(failing, "frame");
                    out.line(format_args!("FAILED: in contact or under {min} at or on the way to {frames}"))
                }
                (0, 0) => out.line(format_args!("passed: every frame keeps {min}")),
                (0, _) => out.line(format_args!("not proved: the incomplete frames may be closer than {min}")),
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

/// The columns have fixed widths, so that rows can be printed as they come.
fn row(out: &mut Out, [frame, distance, state, contacts]: [&str; 4]) {
    out.line(format!("{frame:>7}  {distance:>12}  {state:<11}  {contacts:>8}").trim_end());
}
