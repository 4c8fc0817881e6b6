//! `feeler distance` and `feeler contacts`.

use super::measure::{self, Size};
use crate::args::{Common, ContactPair, Pair, certified, length};
use crate::html::Page;
use crate::input::{self, Side};
use crate::output::file::OutputFile;
use crate::output::json::Minima;
use crate::output::{Out, Progress, Style, text, warn};
use crate::status::Status;
use anyhow::Result;
use feeler::{Contact, Feature, Query, Report, State};

#[derive(clap::Args)]
pub struct ContactsArgs {
    /// List every local minimum closer than this
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    max_distance: f64,
    #[command(flatten)]
    shared: ContactPair,
    /// Print CSV, one row for each contact
    #[arg(long)]
    csv: bool,
}

pub fn distance(pair: &Pair, common: &Common, out: &mut Out) -> Result<Status> {
    run(pair, Query::new(), common.style(false)?, common, out)
}

pub fn contacts(args: &ContactsArgs, common: &Common, out: &mut Out) -> Result<Status> {
    let ContactPair { options, pair } = &args.shared;
    run(pair, options.query(Some(args.max_distance)), common.style(args.csv)?, common, out)
}

fn run(pair: &Pair, query: Query, style: Style, common: &Common, out: &mut Out) -> Result<Status> {
    let query = common.query(certified(query.accuracy(pair.accuracy), pair.certify))?;
    let html = pair.html.as_deref().map(|file| OutputFile::new(file, &[&pair.a, &pair.b])).transpose()?;
    let sides = input::read_pair(pair, common)?;
    let [a, b] = &sides;
    let report = Progress::during("searching", || query.run(&a.shape, a.pose, &b.shape, b.pose))?;
    let measure = || Size::of(&report.gap, [&a.shape, &b.shape], [a.pose, b.pose], query);
    let size = if pair.measure { Progress::during("measuring", measure)? } else { None };
    let volume = if pair.measure { None } else { shared_volume(&sides, &report) };
    match style {
        Style::Json => out.json_line(|json| {
            json.report(&report, minima(&query));
            volume.into_iter().for_each(|volume| _ = json.member("volume", volume));
            size.inspect(|size| size.write_json(&report.gap, json));
        }),
        Style::Csv => print_csv(&report.contacts, pair.measure.then(|| Size::csv_cells(size.as_ref())), out)?,
        Style::Table => print_table(&sides, &report, volume, size, query.max_distance(), out),
    }
    if let Some(file) = html {
        Page::of_pair(&sides, &report, &query).save(&file)?;
    }
    let objection = report.objection().inspect(|objection| warn(format_args!("not certified: {objection}")));
    Ok(Status::of(false, report.complete && size.is_none_or(|size| size.is_complete()))
        .unless_objected(objection.is_some()))
}

/// The volume that two closed meshes share, if they overlap.
fn shared_volume([a, b]: &[Side; 2], report: &Report) -> Option<f64> {
    let (mesh_a, mesh_b) = (a.model.mesh()?, b.model.mesh()?);
    let is_defined = report.gap.state == State::Overlapping && mesh_a.is_closed() && mesh_b.is_closed();
    is_defined.then(|| mesh_a.interpenetration(a.pose, mesh_b, b.pose).volume())
}

pub fn minima(query: &Query) -> Minima {
    if query.max_distance().is_some() { Minima::Listed } else { Minima::Omitted }
}

/// A feature, with its part where the shape has several.
pub fn place(side: &Side, feature: &Feature) -> String {
    let part = if side.shape.part_count() > 1 { format!(" of {}", feature.part()) } else { String::new() };
    text::feature(feature) + &part
}

fn print_table(
    [a, b]: &[Side; 2],
    report: &Report,
    volume: Option<f64>,
    size: Option<Size>,
    max_distance: Option<f64>,
    out: &mut Out,
) {
    let (gap, unit) = (&report.gap, input::unit([&a.model, &b.model]));
    let length = |value| text::with_unit(text::length(value), unit);
    let mut facts = vec![("distance", length(gap.distance)), ("state", gap.state.to_string())];
    facts.extend((!report.complete).then(|| ("incomplete", format!("at least {}", length(report.lower_bound)))));
    facts.extend(report.certificate.map(|certificate| {
        let verdict = if certificate.holds() { "yes," } else { "no, only" };
        ("certified", format!("{verdict} at least {}", length(certificate.lower_bound)))
    }));
    facts.extend(size.iter().flat_map(|size| size.facts(unit)));
    facts.extend(volume.map(|volume| ("volume", text::length(volume))));
    facts.push(("point A", format!("{} on {}", text::point(gap.point_a, 6), place(a, &gap.feature_a))));
    facts.push(("point B", format!("{} on {}", text::point(gap.point_b, 6), place(b, &gap.feature_b))));
    text::facts(out, facts);
    let Some(max_distance) = max_distance else { return };
    let contacts = text::count(report.contacts.len(), "contact");
    out.line(format_args!("\n{contacts} within {}", text::with_unit(max_distance, unit)));
    let header = (!report.contacts.is_empty()).then_some(["gap", "kind", "point on A", "normal", "on A", "on B"]);
    let rows = report.contacts.iter().map(|contact| {
        let (point, normal) = (text::point(contact.point_a, 4), text::point(contact.normal, 3));
        let (on_a, on_b) = (place(a, &contact.feature_a), place(b, &contact.feature_b));
        [text::length(contact.gap), contact.kind.to_string(), point, normal, on_a, on_b]
    });
    text::table(out, b"><<<<<", header.map(|names| names.map(String::from)).into_iter().chain(rows));
}

/// With `--measure`, every row ends with the cells of the overlap's size.
fn print_csv(contacts: &[Contact], size: Option<[String; 6]>, out: &mut Out) -> Result<()> {
    let measured = if size.is_some() { measure::CSV_HEADER } else { "" };
    out.line(format_args!("distance,kind,ax,ay,az,bx,by,bz,nx,ny,nz,part_a,feature_a,part_b,feature_b{measured}"));
    contacts.iter().try_for_each(|contact| {
        let mut row = vec![text::exact(contact.gap), contact.kind.to_string()];
        row.extend(
            [contact.point_a, contact.point_b, contact.normal].iter().flat_map(|v| v.to_array().map(text::exact)),
        );
        for feature in [&contact.feature_a, &contact.feature_b] {
            row.extend([text::spreadsheet(feature.part()), text::feature(feature)]);
        }
        row.extend(size.iter().flatten().cloned());
        out.csv_row(row)
    })
}
