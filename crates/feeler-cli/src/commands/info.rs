//! `feeler info`: what a file holds.

use crate::args::{Common, factor};
use crate::input;
use crate::output::json::Json;
use crate::output::{Out, Progress, text};
use crate::status::Status;
use anyhow::Result;
use feeler::{Assembly, Instance, Model};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A STEP, STL, OBJ, PLY or OFF file
    file: PathBuf,
    /// Also list the path of every part
    #[arg(long)]
    parts: bool,
    /// Multiply the coordinates of a mesh
    #[arg(long, value_name = "FACTOR", value_parser = factor, allow_negative_numbers = true, default_value = "1")]
    scale: f64,
}

/// The placed bodies of an assembly, and their faces.
struct Counts {
    solids: usize,
    sheets: usize,
    faces: usize,
}

impl Counts {
    fn new(assembly: &Assembly) -> Self {
        let bodies = || assembly.instances().iter().map(Instance::solid);
        let solids = bodies().filter(|body| body.is_closed()).count();
        Self { solids, sheets: bodies().len() - solids, faces: bodies().map(|body| body.face_count()).sum() }
    }
}

pub fn run(args: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let model = Progress::during("reading", || input::read_quietly(&common.loader().scale(args.scale), &args.file))?;
    let listed = args.parts.then(|| model.assembly().map_or(&[][..], Assembly::instances));
    if common.json {
        out.json_line(|json| write_json(&model, listed, json));
    } else {
        print_table(&model, listed.unwrap_or_default(), out);
    }
    Ok(Status::Done)
}

fn write_json(model: &Model, listed: Option<&[Instance]>, json: &mut Json) {
    let bounds = model.bounding_box();
    json.member("format", model.format());
    if let Some(assembly) = model.assembly() {
        let Counts { solids, sheets, faces } = Counts::new(assembly);
        json.member("schema", assembly.schema())
            .member("unit", assembly.unit())
            .member("tolerance", assembly.tolerance());
        json.member("solids", solids).member("sheets", sheets).member("distinct", assembly.solids().len());
        json.member("faces", faces);
    }
    if let Some(mesh) = model.mesh() {
        json.member("unit", None::<&str>).member("tolerance", mesh.tolerance());
        json.member("triangles", mesh.triangles().len()).member("area", mesh.area()).member("closed", mesh.is_closed());
        json.member("volume", mesh.is_closed().then(|| mesh.volume()));
    }
    json.member("bbox_min", bounds.min).member("bbox_max", bounds.max).member("warnings", model.warnings());
    if let Some(listed) = listed {
        json.key("parts").objects(listed, |json, part| {
            json.member("path", part.path()).member("name", part.name());
            json.member("faces", part.solid().face_count()).member("closed", part.solid().is_closed());
            json.key("pose").object(|json| {
                json.member("translation", part.pose().translation());
                json.member("rotation", &part.pose().rotation().to_array()[..]);
            });
        });
    }
}

fn print_table(model: &Model, listed: &[Instance], out: &mut Out) {
    let (bounds, unit) = (model.bounding_box(), input::unit([model]));
    let mut facts = vec![("format", model.format().to_owned())];
    if let Some(assembly) = model.assembly() {
        let Counts { solids, sheets, faces } = Counts::new(assembly);
        facts.extend([("schema", assembly.schema().to_owned()), ("unit", assembly.unit().to_owned())]);
        facts
            .push(("tolerance", assembly.tolerance().map_or("not stated".to_owned(), |size| format!("{size:.1e} mm"))));
        facts.push(("solids", solids.to_string()));
        facts.extend((sheets > 0).then(|| ("sheets", sheets.to_string())));
        facts.extend((solids + sheets > 1).then(|| ("distinct", assembly.solids().len().to_string())));
        facts.push(("faces", faces.to_string()));
    }
    if let Some(mesh) = model.mesh() {
        facts.extend([("unit", "none".to_owned()), ("tolerance", format!("{:.1e}", mesh.tolerance()))]);
        facts.extend([("triangles", mesh.triangles().len().to_string()), ("area", text::length(mesh.area()))]);
        facts.push(("closed", if mesh.is_closed() { "yes" } else { "no" }.to_owned()));
        facts.extend(mesh.is_closed().then(|| ("volume", text::length(mesh.volume()))));
    }
    // Six digits of the largest side.
    let decimals = (5.0 - bounds.size().max_element().log10().floor()).clamp(0.0, 15.0) as usize;
    facts.push(("size", text::with_unit(text::point(bounds.size(), decimals).replace(",", " x"), unit)));
    facts.extend([("from", text::point(bounds.min, decimals)), ("to", text::point(bounds.max, decimals))]);
    facts.extend(model.warnings().iter().map(|warning| ("warning", warning.clone())));
    text::facts(out, facts);
    if !listed.is_empty() {
        out.line("");
        let rows = listed.iter().map(|part| [part.solid().face_count().to_string(), part.path().to_owned()]);
        text::table(out, b"><", [["faces", "part"].map(String::from)].into_iter().chain(rows));
    }
}
