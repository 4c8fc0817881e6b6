//! `feeler info`: what a file holds.

use crate::args::{Common, scale};
use crate::input;
use crate::output::json::Json;
use crate::output::{Out, Progress, text};
use crate::status::Status;
use anyhow::Result;
use feeler::mesh::Closure;
use feeler::{Assembly, DVec3, Instance, MeshAssembly, Model, PlacedMesh, Pose};
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A STEP, STL, OBJ, PLY, OFF, XYZ, 3MF, glTF or COLLADA file
    file: PathBuf,
    /// Also list the path of every part
    #[arg(long)]
    parts: bool,
    /// Multiply the coordinates of a mesh, by one factor or by x,y,z
    #[arg(long, value_name = "FACTOR", value_parser = scale, allow_hyphen_values = true)]
    scale: Option<DVec3>,
}

/// The units that mesh formats name, in millimetres.
const UNITS: [(&str, f64); 6] =
    [("micrometre", 1e-3), ("millimetre", 1.0), ("centimetre", 10.0), ("inch", 25.4), ("foot", 304.8), ("metre", 1e3)];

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

/// The sums over the placed meshes of a file.
#[derive(Default)]
struct Sums {
    solids: usize,
    distinct: usize,
    triangles: usize,
    points: usize,
    area: f64,
    volume: f64,
    tolerance: f64,
    /// None until a mesh is added.
    closure: Option<Closure>,
}

impl Sums {
    fn new(meshes: &MeshAssembly) -> Self {
        let (mut sums, mut known) = (Self::default(), HashMap::new());
        for mesh in meshes.instances().iter().map(PlacedMesh::mesh) {
            let measure = || (mesh.area(), mesh.volume(), mesh.closure(), mesh.is_point_cloud());
            let (area, volume, own, is_cloud) = *known.entry(std::ptr::from_ref(mesh)).or_insert_with(measure);
            *(if is_cloud { &mut sums.points } else { &mut sums.triangles }) += mesh.triangles().len();
            (sums.area, sums.volume) = (sums.area + area, sums.volume + volume);
            sums.solids += usize::from(mesh.is_closed());
            sums.tolerance = sums.tolerance.max(mesh.tolerance());
            sums.closure = Some(match (sums.closure.unwrap_or(own), own) {
                (all, own) if all == own => own,
                (Closure::Watertight | Closure::Mended, Closure::Watertight | Closure::Mended) => Closure::Mended,
                _ => Closure::Partly,
            });
        }
        Self { distinct: known.len(), ..sums }
    }

    fn closure(&self) -> Closure {
        self.closure.unwrap_or(Closure::Open)
    }

    fn is_closed(&self) -> bool {
        matches!(self.closure(), Closure::Watertight | Closure::Mended)
    }
}

fn unit_name(meshes: &MeshAssembly) -> Option<String> {
    let length = meshes.unit()?;
    let known = UNITS.iter().find(|unit| unit.1 as f32 == length as f32);
    Some(known.map_or_else(|| format!("{length} mm"), |unit| unit.0.to_owned()))
}

/// A line of the list of parts. The faces of a mesh are its triangles.
struct Listed<'a> {
    path: &'a str,
    name: &'a str,
    faces: usize,
    closed: bool,
    pose: Pose,
}

fn list(model: &Model) -> Vec<Listed<'_>> {
    let solids = model.assembly().map_or(&[][..], Assembly::instances).iter().map(|one| {
        let (faces, closed) = (one.solid().face_count(), one.solid().is_closed());
        Listed { path: one.path(), name: one.name(), faces, closed, pose: one.pose() }
    });
    let meshes = model.meshes().map_or(&[][..], MeshAssembly::parts).iter().map(|one| {
        let (faces, closed) = (one.mesh().triangles().len(), one.mesh().is_closed());
        Listed { path: one.path(), name: one.name(), faces, closed, pose: one.pose() }
    });
    solids.chain(meshes).collect()
}

pub fn run(args: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let model = Progress::during("reading", || input::read_quietly(&common.scaled_loader(args.scale), &args.file))?;
    let listed = args.parts.then(|| list(&model));
    let listed = listed.as_deref();
    if common.json {
        out.json_line(|json| write_json(&model, listed, json));
    } else {
        print_table(&model, listed.unwrap_or_default(), out);
    }
    Ok(Status::Done)
}

fn write_json(model: &Model, listed: Option<&[Listed]>, json: &mut Json) {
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
    if let Some(meshes) = model.meshes() {
        let (sums, placed) = (Sums::new(meshes), meshes.instances().len());
        json.member("unit", unit_name(meshes).as_deref()).member("tolerance", sums.tolerance);
        if model.has_unit() {
            json.member("solids", sums.solids).member("sheets", placed - sums.solids).member("distinct", sums.distinct);
        }
        json.member("triangles", sums.triangles).member("points", sums.points).member("area", sums.area);
        json.member("closed", sums.is_closed()).member("closure", sums.closure().name());
        json.member("volume", sums.is_closed().then_some(sums.volume));
    }
    json.member("bbox_min", bounds.min).member("bbox_max", bounds.max).member("warnings", model.warnings());
    if let Some(listed) = listed {
        json.key("parts").objects(listed, |json, part| {
            json.member("path", part.path).member("name", part.name);
            json.member("faces", part.faces).member("closed", part.closed);
            json.key("pose").object(|json| {
                json.member("translation", part.pose.translation());
                json.member("rotation", &part.pose.rotation().to_array()[..]);
            });
        });
    }
}

fn print_table(model: &Model, listed: &[Listed], out: &mut Out) {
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
    if let Some(meshes) = model.meshes() {
        let (sums, placed) = (Sums::new(meshes), meshes.instances().len());
        facts.push(("unit", unit_name(meshes).unwrap_or("none".to_owned())));
        facts.push(("tolerance", text::with_unit(format!("{:.1e}", sums.tolerance), unit)));
        if placed > 1 {
            facts.extend([("meshes", placed.to_string()), ("distinct", sums.distinct.to_string())]);
        }
        facts.extend((sums.points > 0).then(|| ("points", sums.points.to_string())));
        if sums.triangles > 0 {
            facts.extend([("triangles", sums.triangles.to_string()), ("area", text::length(sums.area))]);
            facts.push(("closed", sums.closure().to_string()));
            facts.extend(sums.is_closed().then(|| ("volume", text::length(sums.volume))));
        }
    }
    // Six digits of the largest side.
    let decimals = (5.0 - bounds.size().max_element().log10().floor()).clamp(0.0, 15.0) as usize;
    facts.push(("size", text::with_unit(text::point(bounds.size(), decimals).replace(",", " x"), unit)));
    facts.extend([("from", text::point(bounds.min, decimals)), ("to", text::point(bounds.max, decimals))]);
    facts.extend(model.warnings().iter().map(|warning| ("warning", warning.clone())));
    text::facts(out, facts);
    if !listed.is_empty() {
        out.line("");
        let rows = listed.iter().map(|part| [part.faces.to_string(), part.path.to_owned()]);
        text::table(out, b"><", [["faces", "part"].map(String::from)].into_iter().chain(rows));
    }
}
