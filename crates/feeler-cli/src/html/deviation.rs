//! The page of `feeler deviation`: the points of a scan over the part, coloured by their deviation.

use super::frames::{Frame, Item};
use super::geometry::{Scene, Source};
use super::page::Page;
use crate::input::{self, Side};
use crate::output::file::OutputFile;
use crate::output::{Progress, text};
use crate::survey::Survey;
use anyhow::Result;
use feeler::{DVec3, Pose};
use rayon::prelude::*;

/// So many points take about 6 MB.
const MAX_POINTS: usize = 300_000;
/// A point is drawn at least this share of the part's size outside it, which clears the part's triangles.
const LIFT: f64 = 1e-3;

impl Page<'_> {
    pub fn save_deviation([part, scan]: &[Side; 2], survey: &Survey, file: &OutputFile) -> Result<()> {
        let (Survey { points, deviations, extremes, .. }, unit) = (survey, input::unit([&part.model, &scan.model]));
        let length = |value| text::with_unit(text::length(value), unit);
        let item = |id, kind, index: usize| -> Result<_> {
            let foot = part.shape.project(part.pose, points[index])?;
            Ok(Item::of_foot(id, kind, &foot, (index, points[index]), part.shape.part_count()))
        };
        let items = vec![item(0, "greatest", extremes[1])?, item(1, "least", extremes[0])?];

        let (title, frames) =
            (format!("{} against {}", scan.name, part.name), vec![Frame::new(0.0, Pose::IDENTITY, items)]);
        let mut page = Page::new("deviation", title, unit, frames);
        page.sources.push(Source { shape: &part.shape, name: &part.name, pose: part.pose, side: "" });
        page.limit = survey.beyond.map(|(tolerance, _)| tolerance);
        let [least, greatest] = extremes.map(|index| length(deviations[index]));
        let facts = [
            text::count(points.len(), "point"),
            format!("{least} to {greatest}"),
            format!("mean {}", length(survey.mean)),
        ];
        page.summary.extend(facts.map(|fact| (fact, "plain")));
        if let Some((tolerance, count)) = survey.beyond {
            let tone = if count > 0 { "bad" } else { "good" };
            page.summary.push((format!("{count} beyond {}", text::with_unit(tolerance, unit)), tone));
        }
        page.sum_up_counts([(survey.unknown, "not measured", "warn")]);

        let run = points.len().div_ceil(MAX_POINTS);
        page.notes.push("Points within the part are drawn on its skin, so that it does not hide them.".into());
        page.notes.extend((run > 1).then(|| format!("This page holds the worst of every {run} points.")));
        let scene = Progress::during("drawing", || {
            let (mut scene, (shown, values)) =
                (Scene::new(&page.sources, std::iter::empty()), visible_points(part, survey, run));
            scene.add_points(&scan.name, &shown, &values);
            scene
        });
        page.save_with(&scene, file)
    }
}

/// Where to draw the worst of each run of points, and their deviations.
fn visible_points(part: &Side, survey: &Survey, run: usize) -> (Vec<DVec3>, Vec<f64>) {
    let lift = LIFT * part.shape.rough_box(part.pose).size().length();
    let worst = |(points, deviations): (&[DVec3], &[f64])| {
        let known = points.iter().zip(deviations).filter(|(_, deviation)| !deviation.is_nan());
        let (&point, &deviation) = known.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        let foot = (deviation < lift).then(|| part.shape.project(part.pose, point).ok()).flatten();
        Some((foot.map_or(point, |foot| foot.point + foot.normal * lift), deviation))
    };
    survey.points.par_chunks(run).zip(survey.deviations.par_chunks(run)).filter_map(worst).unzip()
}
