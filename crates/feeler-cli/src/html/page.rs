//! A page: its heading, its frames, and how it is put together.

use super::frames::{Frame, Timeline};
use super::geometry::{Scene, Source};
use super::listed::Listed;
use crate::input::{self, Side};
use crate::output::file::OutputFile;
use crate::output::json::{self, Json};
use crate::output::{self, Progress, text};
use crate::summary::Summary;
use anyhow::Result;
use feeler::{Pose, Query, Report, Shape, State};

const PAGE: &str = include_str!("../../viewer/page.html");
const STYLE: &str = include_str!("../../viewer/style.css");
/// The modules, each after those that it imports.
const SCRIPTS: &[&str] = &[
    include_str!("../../viewer/src/math.js"),
    include_str!("../../viewer/src/data.js"),
    include_str!("../../viewer/src/dom.js"),
    include_str!("../../viewer/src/colours.js"),
    include_str!("../../viewer/src/mesh.js"),
    include_str!("../../viewer/src/scene.js"),
    include_str!("../../viewer/src/camera.js"),
    include_str!("../../viewer/src/renderer.js"),
    include_str!("../../viewer/src/section.js"),
    include_str!("../../viewer/src/marks.js"),
    include_str!("../../viewer/src/plot.js"),
    include_str!("../../viewer/src/list.js"),
    include_str!("../../viewer/src/timeline.js"),
    include_str!("../../viewer/src/view.js"),
    include_str!("../../viewer/src/main.js"),
];

pub struct Page<'a> {
    pub(super) kind: &'static str,
    pub(super) title: String,
    pub(super) unit: &'static str,
    pub(super) sources: Vec<Source<'a>>,
    pub(super) frames: Vec<Frame>,
    /// The index of the frame to show first.
    pub(super) start: usize,
    pub(super) limit: Option<f64>,
    /// Short findings, each with its tone.
    pub(super) summary: Vec<(String, &'static str)>,
    pub(super) notes: Vec<String>,
    /// Of a clearance check: its pairs, the accepted ones that are resolved, and the kind of its motion.
    pub(super) findings: Vec<Listed<'a>>,
    pub(super) resolved: Vec<[String; 3]>,
    pub(super) motion: Option<&'static str>,
}

impl<'a> Page<'a> {
    pub(super) fn new(kind: &'static str, title: String, unit: &'static str, frames: Vec<Frame>) -> Self {
        let (sources, summary, notes, findings, resolved) = Default::default();
        Self {
            kind,
            title,
            unit,
            sources,
            frames,
            start: 0,
            limit: None,
            summary,
            notes,
            findings,
            resolved,
            motion: None,
        }
    }

    fn of_sides(kind: &'static str, title: String, sides @ [a, b]: &'a [Side; 2], frames: Vec<Frame>) -> Self {
        let sources = vec![
            Source { shape: &a.shape, name: &a.name, pose: a.pose, side: "a" },
            Source { shape: &b.shape, name: &b.name, pose: Pose::IDENTITY, side: "b" },
        ];
        let warnings = |side: &'a Side| side.model.warnings().iter().map(|warning| format!("{}: {warning}", side.name));
        let notes = sides.iter().flat_map(warnings).collect();
        Self { sources, notes, ..Self::new(kind, title, input::unit([&a.model, &b.model]), frames) }
    }

    pub fn of_pair(sides @ [a, b]: &'a [Side; 2], report: &Report, query: &Query) -> Self {
        let frames = vec![Frame::of_report(0, b.pose, report, a.shape.part_count())];
        Self::of_sides("pair", format!("{} and {}", a.name, b.name), sides, frames).with_report(report, query)
    }

    /// The same for shapes that come from no file.
    pub fn of_shapes(
        [a, b]: &'a [Shape; 2],
        poses: [Pose; 2],
        unit: &'static str,
        report: &Report,
        query: &Query,
    ) -> Self {
        let sources = vec![
            Source { shape: a, name: "A", pose: poses[0], side: "a" },
            Source { shape: b, name: "B", pose: Pose::IDENTITY, side: "b" },
        ];
        let frames = vec![Frame::of_report(0, poses[1], report, a.part_count())];
        Self { sources, ..Self::new("pair", "A and B".into(), unit, frames) }.with_report(report, query)
    }

    fn with_report(mut self, report: &Report, query: &Query) -> Self {
        self.sum_up_gap("gap:", report, false);
        if let Some(cutoff) = query.max_distance() {
            let within = text::with_unit(cutoff, self.unit);
            self.summary.push((format!("{} within {within}", text::count(report.contacts.len(), "contact")), "plain"));
        }
        self.summary.extend((!report.complete).then(|| ("incomplete".to_owned(), "warn")));
        self
    }

    pub fn of_sweep(sides @ [a, b]: &'a [Side; 2], timeline: Timeline, summary: &Summary, limit: Option<f64>) -> Self {
        let (frames, note) = timeline.finish();
        let mut page =
            Self { limit, ..Self::of_sides("sweep", format!("{} moving against {}", b.name, a.name), sides, frames) };
        page.notes.extend(note);
        page.summary.push((text::count(summary.frames, "frame"), "plain"));
        if let Some((worst, report)) = &summary.worst {
            page.start = page.frames.iter().position(|frame| frame.number == *worst as f64).unwrap_or(0);
            page.sum_up_gap(&format!("worst, at frame {worst}:"), report, summary.failing > 0);
        }
        let under = limit.map(|limit| format!("under {}", text::with_unit(limit, page.unit))).unwrap_or_default();
        page.sum_up_counts([(summary.failing, &under, "bad"), (summary.incomplete, "incomplete", "warn")]);
        page
    }

    fn sum_up_gap(&mut self, label: &str, Report { gap, .. }: &Report, fails: bool) {
        let (value, tone) = match gap.state {
            State::Separated => (text::with_unit(text::length(gap.distance), self.unit), "good"),
            State::Touching => (gap.state.to_string(), "touch"),
            State::Overlapping => (gap.state.to_string(), "bad"),
        };
        self.summary.push((format!("{label} {value}"), if fails { "bad" } else { tone }));
    }

    pub(super) fn sum_up_counts<const N: usize>(&mut self, counts: [(usize, &str, &'static str); N]) {
        let present = counts.into_iter().filter(|&(count, ..)| count > 0);
        self.summary.extend(present.map(|(count, what, tone)| (format!("{count} {what}"), tone)));
    }

    pub fn save(&self, file: &OutputFile) -> Result<()> {
        self.save_with(&Progress::during("drawing", || self.scene()), file)
    }

    /// The page as text. Nothing is printed.
    pub fn to_html(&self) -> String {
        self.render(&self.scene())
    }

    pub(super) fn save_with(&self, scene: &Scene, file: &OutputFile) -> Result<()> {
        scene.notes.iter().for_each(output::warn);
        file.write(self.render(scene).as_bytes())
    }

    pub(super) fn scene(&self) -> Scene {
        // Of a clearance check, the findings tell what must be seen: the frames pass through gaps of every width.
        let in_frames = self.frames.iter().filter(|_| self.findings.is_empty()).flat_map(|frame| &frame.items);
        Scene::new(&self.sources, in_frames.chain(self.findings.iter().map(|listed| &listed.item)))
    }

    pub(super) fn render(&self, scene: &Scene) -> String {
        let page = PAGE.replace("{{style}}", STYLE).replace("{{script}}", &script());
        // The data goes in last, so that no name in it is taken for a slot.
        let (before, after) = page.split_once("{{report}}").expect("the page has a slot for the report");
        let mut bytes = before.as_bytes().to_vec();
        json::line(&mut bytes, |json| self.write(scene, json));
        String::from_utf8(bytes).expect("JSON is text") + after
    }

    fn write(&self, scene: &Scene, json: &mut Json) {
        json.member("kind", self.kind).member("title", &self.title).member("unit", self.unit);
        json.member("limit", self.limit).member("start", self.start).member("motion", self.motion);
        json.key("summary")
            .array(|json| self.summary.iter().for_each(|(text, tone)| _ = json.value(&[text, *tone][..])));
        json.key("notes").array(|json| self.notes.iter().chain(&scene.notes).for_each(|note| _ = json.value(note)));
        scene.write(json);
        json.key("frames").objects(&self.frames, |json, frame| frame.write(json));
        json.key("findings").objects(&self.findings, |json, listed| listed.write(json));
        json.key("resolved").array(|json| self.resolved.iter().for_each(|pair| _ = json.value(&pair[..])));
    }
}

/// The modules as one. They share a scope, so each import stands on one line and no two top-level names are alike.
fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
