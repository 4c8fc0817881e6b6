//! `feeler simplify`: a mesh without what another body can never touch.

use crate::args::{Common, factor, length, scale};
use crate::html::{Group, Page};
use crate::input;
use crate::output::file::OutputFile;
use crate::output::{self, Out, Progress, text};
use crate::status::Status;
use anyhow::{Context, Result, anyhow, ensure};
use feeler::mesh::MeshBuilder;
use feeler::meshio::{self, Format};
use feeler::reach::{Passages, Reason};
use feeler::{DVec3, Mesh, Model, Simplified, Simplifier};
use rayon::prelude::*;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// The default deflection, as a share of a model's diagonal.
const DEFLECTION: f64 = 2e-4;

#[derive(clap::Args)]
pub struct Args {
    /// The file to simplify
    a: PathBuf,
    /// The body that will approach it
    #[arg(long, value_name = "B")]
    against: PathBuf,
    /// The STL, OBJ or PLY file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Also keep what B can come this close to, and so all contacts under this cut-off
    #[arg(long, value_name = "M", value_parser = length, allow_negative_numbers = true, default_value = "0")]
    margin: f64,
    /// State that B only ever comes in along one straight line, without turning
    #[arg(long)]
    straight: bool,
    /// Use grids of about N cubed cells, from 16 to 1024; finer removes more [default: 176]
    #[arg(long, value_name = "N")]
    resolution: Option<usize>,
    /// How far triangles may lie from STEP faces [default: 1/5000 of each model's diagonal]
    #[arg(long, value_name = "MM", value_parser = factor, allow_negative_numbers = true)]
    deflection: Option<f64>,
    /// Take only this part or sub-assembly of A, by its path (see `info --parts`)
    #[arg(long, value_name = "PATH")]
    part_a: Option<String>,
    /// Take only this part or sub-assembly of B
    #[arg(long, value_name = "PATH")]
    part_b: Option<String>,
    /// Multiply the coordinates of A, if it is a mesh; the output is scaled too
    #[arg(long, value_name = "FACTOR", value_parser = scale, allow_hyphen_values = true)]
    scale_a: Option<DVec3>,
    /// Multiply the coordinates of B, if it is a mesh
    #[arg(long, value_name = "FACTOR", value_parser = scale, allow_hyphen_values = true)]
    scale_b: Option<DVec3>,
    /// In JSON, also list the triangles that stay, and their facets in the input
    #[arg(long, requires = "json")]
    list: bool,
    /// Also write a page that shows what was removed
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(args: &Args, common: &Common, out: &mut Out) -> Result<Status> {
    let simplifier = Simplifier::new().margin(args.margin).straight(args.straight);
    let simplifier = args.resolution.map_or(simplifier, |cells| simplifier.resolution(cells));
    simplifier.validate()?;
    let (format, file, html) = outputs(args)?;
    let read = |file: &Path, scale, part: &Option<String>| {
        input::select(&input::read(&common.scaled_loader(scale), file)?, file, part.as_deref())
    };
    let models = [read(&args.a, args.scale_a, &args.part_a)?, read(&args.against, args.scale_b, &args.part_b)?];
    let (a, deflection_a) = triangles(&models[0], &args.a, args.deflection)?;
    let (b, deflection_b) = triangles(&models[1], &args.against, args.deflection)?;
    let (simplified, passages) = Progress::during("simplifying", || {
        rayon::join(|| simplifier.tolerance(deflection_b.unwrap_or(0.0)).simplify(&a, &b), || Passages::new(&a))
    });
    let (simplified, unit) = (simplified?, input::unit(&models));
    let (light, groups) = (simplified.closed_mesh(), groups(&simplified, unit));
    file.write(&encode(&light, format).with_context(|| args.output.display().to_string())?)?;

    if args.straight && !simplified.used_signature() {
        output::warn("--straight was not used: B is not convex, so one prong of it might get in alone");
    }
    if !(0..b.triangles().len()).any(|triangle| b.bounds_material(triangle)) && !args.straight {
        output::warn(format_args!("{}: no part is closed, so it is taken to fit any gap", args.against.display()));
    }
    let (total, kept) = (a.triangles().len(), simplified.kept().len());
    let openings = passages.passages().iter().map(|passage| passage.openings.len()).sum::<usize>();
    if common.json {
        out.json_line(|json| {
            json.member("triangles", total).member("kept", kept).member("removed", total - kept);
            json.member("written", light.triangles().len());
            json.member("margin", args.margin).member("deflection", deflection_a).member("closed", light.is_closed());
            json.member("deep", passages.deep_triangles().len());
            json.member("passages", passages.passages().len()).member("openings", openings);
            json.key("reasons").objects(&groups, |json, group| {
                json.member("reason", group.name)
                    .member("radius", group.radius)
                    .member("removed", group.triangles.len());
            });
            let facets: Vec<u32> = simplified.kept().iter().map(|&triangle| a.facets()[triangle as usize]).collect();
            for (key, list) in [("kept_triangles", simplified.kept()), ("kept_facets", &facets)] {
                if args.list {
                    json.key(key).array(|json| list.iter().for_each(|&index| _ = json.value(index as usize)));
                }
            }
        });
    } else {
        let share = |count: usize| format!("{count} ({:.1}%)", 100.0 * count as f64 / total as f64);
        let mut facts = vec![("triangles", total.to_string())];
        facts.extend(deflection_a.map(|length| ("deflection", text::with_unit(text::length(length), unit))));
        facts.push(("passages", format!("{}, with {}", passages.passages().len(), text::count(openings, "opening"))));
        facts.extend([("removed", share(total - kept)), ("kept", share(kept))]);
        let walls = light.triangles().len() - kept;
        facts.extend((walls > 0).then(|| ("walls", format!("{walls} more, out of reach, keep closed parts closed"))));
        facts.push(("written to", args.output.display().to_string()));
        text::facts(out, facts);
        if !groups.is_empty() {
            out.line("");
            let rows = groups.iter().map(|group| [group.triangles.len().to_string(), group.why.clone()]);
            text::table(out, b"><", [["removed", "why"].map(String::from)].into_iter().chain(rows));
        }
    }
    if let Some(html) = html {
        let title = format!("{} against {}", input::file_name(&args.a), input::file_name(&args.against));
        Page::save_removal(title, &a, simplified.kept(), &groups, &html)?;
    }
    Ok(Status::Done)
}

/// The content of the output, once it is known to read back with the same inside.
fn encode(mesh: &Mesh, format: Format) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    meshio::write_to(&mut bytes, mesh, format)?;
    let read = meshio::Reader::new().read_bytes(&bytes)?.into_mesh();
    let slack = mesh.area() * (mesh.tolerance() + read.tolerance());
    let cause =
        "its parts lie within or against one another, and would lose their inside in this format; write an .obj file";
    ensure!(format == Format::Obj || (read.volume() - mesh.volume()).abs() <= slack, cause);
    Ok(bytes)
}

/// The format of the output, its file and that of the page, all checked before any long work.
fn outputs(args: &Args) -> Result<(Format, OutputFile, Option<OutputFile>)> {
    let format = Format::from_path(&args.output)
        .filter(|format| format.is_writable() && args.output.extension().is_some_and(|end| end != "gz"));
    let format =
        format.with_context(|| format!("{}: the output must end in .stl, .obj or .ply", args.output.display()))?;
    let inputs = [&*args.a, &args.against];
    let file = OutputFile::of_any_kind(&args.output, &inputs)?;
    let html = args.html.as_deref().map(|page| OutputFile::new(page, &inputs)).transpose()?;
    let is_shared = html.as_ref().is_some_and(|html| html.is_same(&file));
    ensure!(!is_shared, "{}: the page would overwrite the output", args.output.display());
    Ok((format, file, html))
}

/// A model as one mesh, with the deflection if it had to be cut into triangles.
fn triangles<'a>(model: &'a Model, file: &Path, deflection: Option<f64>) -> Result<(Cow<'a, Mesh>, Option<f64>)> {
    if let Some(meshes) = model.meshes() {
        return Ok((meshes.to_mesh().with_context(|| file.display().to_string())?, None));
    }
    let assembly =
        model.assembly().with_context(|| format!("{}: it holds neither solids nor a mesh", file.display()))?;
    let deflection = deflection.unwrap_or_else(|| DEFLECTION * model.bounding_box().size().length());
    let cut = || assembly.solids().par_iter().map(|solid| solid.tessellate(deflection)).collect::<Result<Vec<_>, _>>();
    let pieces =
        Progress::during("cutting into triangles", cut).map_err(|error| anyhow!("{}: {error}", file.display()))?;
    let (mut vertices, mut firsts) = (Vec::new(), Vec::new());
    for instance in assembly.instances() {
        let (piece, first) = (&pieces[instance.solid_index()], vertices.len() as u32);
        vertices.extend(piece.vertices().iter().map(|&vertex| instance.pose().transform_point(vertex)));
        firsts.push(first);
    }
    // Parts that touch stay shells of their own.
    let mut builder = MeshBuilder::new(vertices).weld(false);
    for (instance, first) in assembly.instances().iter().zip(firsts) {
        builder.object(instance.path());
        let mut triangles = pieces[instance.solid_index()].triangles().iter();
        triangles.try_for_each(|triangle| builder.facet(&triangle.map(|vertex| first + vertex)))?;
    }
    Ok((Cow::Owned(builder.build().with_context(|| file.display().to_string())?), Some(deflection)))
}

fn groups(simplified: &Simplified, unit: &str) -> Vec<Group> {
    let mut found: Vec<(Reason, Vec<u32>)> = Vec::new();
    for (triangle, reason) in simplified.removed() {
        match found.iter_mut().find(|group| group.0 == reason) {
            Some(group) => group.1.push(triangle),
            None => found.push((reason, vec![triangle])),
        }
    }
    let length = |radius: f64| text::with_unit(format!("{radius:.2e}").parse().unwrap_or(radius), unit);
    let describe = |(reason, triangles)| {
        let (name, radius, why) = match reason {
            Reason::Sealed => ("sealed", None, "sealed in, so that no body can get there".to_owned()),
            Reason::Narrow { radius, .. } => {
                let why = format!("too far from where a ball of radius {} inside B can go", length(radius));
                ("narrow", Some(radius), why)
            }
            Reason::Plugged { radius, .. } => {
                let why = format!("deeper than B's skin gets through openings of radius {}", length(radius));
                ("plugged", Some(radius), why)
            }
            Reason::Section { radius, .. } => {
                let why = format!("deeper than B goes straight into an opening of radius {}", length(radius));
                ("section", Some(radius), why)
            }
            _ => ("other", None, "out of reach".to_owned()),
        };
        Group { name, radius, why, triangles }
    };
    let mut groups: Vec<Group> = found.into_iter().map(describe).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.triangles.len()));
    groups
}
