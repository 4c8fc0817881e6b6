//! `feeler deviation`: how far the points of a scan lie outside or inside a part.

use crate::args::{Common, Pair, length};
use crate::html::Page;
use crate::input::{self, Side};
use crate::output::file::OutputFile;
use crate::output::{self, Out, Progress, Style, text};
use crate::status::Status;
use crate::survey::Survey;
use anyhow::{Result, bail, ensure};
use feeler::bodies::{BodyRef, placed_bodies};
use feeler::{DVec3, QueryError};
use feeler_contact::backend::in_runs;

#[derive(clap::Args)]
#[command(mut_arg("a", |arg| arg.value_name("PART").help("The part as it should be, which is A")))]
#[command(mut_arg("b", |arg| arg.value_name("SCAN").help("A point cloud, or a mesh whose vertices count, which is B")))]
#[command(mut_arg("pose_b", |arg| arg.help("Where the scan stands; nothing aligns it for you")))]
#[command(mut_arg("accuracy", |arg| arg.hide(true)), mut_arg("measure", |arg| arg.hide(true)))]
#[command(mut_arg("certify", |arg| arg.hide(true)))]
pub struct Args {
    #[command(flatten)]
    pair: Pair,
    /// Fail if a point deviates by more than this, either way
    #[arg(long, value_name = "T", value_parser = length, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Print CSV, one row for each point
    #[arg(long)]
    csv: bool,
}

pub fn run(Args { pair, tolerance, csv }: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let is_plain = pair.accuracy == 0.0 && !pair.measure && pair.certify.is_none();
    ensure!(is_plain, "deviation takes none of --accuracy, --measure and --certify");
    let style = common.style(*csv)?;
    let html = pair.html.as_deref().map(|file| OutputFile::new(file, &[&pair.a, &pair.b])).transpose()?;
    let sides = input::read_pair(pair, common)?;
    let [part, scan] = &sides;
    if !placed_bodies(&part.shape).all(|piece| has_inside(piece.body)) {
        output::warn(format_args!(
            "{}: it is not closed, and deviations from its sheets are never negative",
            part.name
        ));
    }

    let points = points_of(scan)?;
    let measure = |(): &mut (), index: usize| match part.shape.signed_distance(part.pose, points[index]) {
        Err(QueryError::Incomplete { .. }) => Ok(f64::NAN),
        found => found,
    };
    let deviations = Progress::during("measuring", || in_runs(points.len(), true, || (), measure))?;
    let Some(survey) = Survey::new(points, deviations, *tolerance) else { return Ok(Status::Incomplete) };

    match style {
        Style::Json => print_json(&survey, out),
        Style::Csv => print_csv(&survey, out)?,
        Style::Table => print_table(&survey, input::unit([&part.model, &scan.model]), out),
    }
    if let Some(file) = html {
        Page::save_deviation(&sides, &survey, &file)?;
    }
    Ok(Status::of(survey.fails(), survey.unknown == 0))
}

fn has_inside(body: BodyRef) -> bool {
    match body {
        BodyRef::Solid(solid) => solid.is_closed(),
        BodyRef::Mesh(mesh) => mesh.is_closed(),
        _ => true,
    }
}

/// All points of a cloud, or the vertices that a mesh uses, in the order of the file.
fn points_of(scan: &Side) -> Result<Vec<DVec3>> {
    let mut points = Vec::new();
    for piece in placed_bodies(&scan.shape) {
        let BodyRef::Mesh(mesh) = piece.body else {
            bail!("{}: a scan is a point cloud or a mesh, not a solid; the part comes first", scan.name);
        };
        let counts = |&(index, _): &(usize, _)| mesh.is_point_cloud() || mesh.triangles_at(index).next().is_some();
        let pose = scan.pose * piece.pose;
        points
            .extend(mesh.vertices().iter().enumerate().filter(counts).map(|(_, &vertex)| pose.transform_point(vertex)));
    }
    Ok(points)
}

fn print_json(survey: &Survey, out: &mut Out) {
    let [least, greatest] = survey.extremes;
    out.json_line(|json| {
        json.member("points", survey.points.len());
        json.member("min", survey.deviations[least]).member("max", survey.deviations[greatest]);
        json.member("mean", survey.mean).member("rms", survey.rms);
        json.member("min_point", survey.points[least]).member("max_point", survey.points[greatest]);
        json.member("complete", survey.unknown == 0);
        if let Some((_, count)) = survey.beyond {
            json.member("beyond", count).member("passed", count == 0 && survey.unknown == 0);
        }
    });
}

fn print_csv(survey: &Survey, out: &mut Out) -> Result<()> {
    out.line("x,y,z,deviation");
    survey.points.iter().zip(&survey.deviations).try_for_each(|(point, &deviation)| {
        let deviation = if deviation.is_nan() { String::new() } else { text::exact(deviation) };
        out.csv_row(point.to_array().map(text::exact).into_iter().chain([deviation]))
    })
}

fn print_table(survey: &Survey, unit: &str, out: &mut Out) {
    let length = |value| text::with_unit(text::length(value), unit);
    let [least, greatest] = survey
        .extremes
        .map(|index| format!("{} at {}", length(survey.deviations[index]), text::point(survey.points[index], 4)));
    let mut facts = vec![("points", survey.points.len().to_string()), ("least", least), ("greatest", greatest)];
    facts.extend([("mean", length(survey.mean)), ("rms", length(survey.rms))]);
    facts.extend((survey.unknown > 0).then(|| ("not measured", text::count(survey.unknown, "point"))));
    if let Some((tolerance, count)) = survey.beyond {
        facts.push((
            "beyond",
            format!("{} deviating by over {}", text::count(count, "point"), text::with_unit(tolerance, unit)),
        ));
    }
    text::facts(out, facts);
}
