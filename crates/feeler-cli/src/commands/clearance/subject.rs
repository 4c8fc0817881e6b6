//! The parts that a check is about: those of one file or two, or two faces of them.

use super::options::{Choice, numbers};
use crate::args::Common;
use crate::input;
use crate::output::Progress;
use anyhow::{Context, Error, Result, bail, ensure};
use feeler::{DVec3, FeatureKind, Model, Part, PosePath};
use std::path::Path;

pub struct Subject {
    /// What the reports call it.
    pub name: String,
    pub parts: Vec<Part>,
    /// Where the parts of the second file start.
    pub split: Option<usize>,
    pub unit: &'static str,
    /// What was repaired in the files.
    pub warnings: Vec<String>,
}

impl Subject {
    pub fn read(file: &Path, choice: &Choice, path: Option<&PosePath>, common: &Common) -> Result<Self> {
        let read = |file, scale, option| -> Result<Model> {
            let model = input::read(&common.scaled_loader(scale), file)?;
            path.map_or(Ok(()), |path| input::check_unit(path, &model, file, option)).map(|()| model)
        };
        let warnings = |file, model: &Model| -> Vec<_> {
            model.warnings().iter().map(|warning| format!("{}: {warning}", input::file_name(file))).collect()
        };
        let prepare = |model: &Model| Progress::during("preparing", || model.parts());

        let model = input::select(&read(file, choice.scale, "--scale")?, file, choice.part.as_deref())?;
        let (name, unit) = (input::file_name(file), input::unit([&model]));
        let named = |part: Part| {
            if part.path().is_empty() { Part::new(part.shape().clone(), part.pose(), &name) } else { part }
        };
        let parts = prepare(&model).into_iter().map(named).collect();
        let mut subject = Self { name, parts, split: None, unit, warnings: warnings(file, &model) };

        if let Some(other_file) = &choice.against {
            let other = read(other_file, choice.scale_against, "--scale-against")?;
            let (name, pose) = (input::file_name(other_file), choice.pose_against.unwrap_or_default());
            subject.split = Some(subject.parts.len());
            // The file's name keeps their paths apart from those of the first.
            subject.parts.extend(prepare(&other).iter().map(|part| {
                let path = if part.path().is_empty() { name.clone() } else { format!("{name}/{}", part.path()) };
                Part::new(part.shape().clone(), pose * part.pose(), &path)
            }));
            subject.name += &format!(" against {name}");
            subject.unit = input::unit([&model, &other]);
            subject.warnings.extend(warnings(other_file, &other));
        }

        if !choice.faces.is_empty() {
            let faces =
                choice.faces.iter().map(|name| face(&subject.parts, name).with_context(|| format!("--faces {name:?}")));
            (subject.parts, subject.split) = (faces.collect::<Result<_>>()?, None);
        }

        // It would pass, whatever its facets do to each other.
        let is_lone_mesh = subject.parts.len() == 1 && model.meshes().is_some();
        ensure!(!is_lone_mesh, "{}: the mesh has no separate parts; `feeler self` finds its crossings", file.display());
        Ok(subject)
    }
}

/// The face that `PART#ID` or `PART@x,y,z` names.
fn face(parts: &[Part], name: &str) -> Result<Part> {
    let mark = name.rfind(['#', '@']).context("a face is PART#ID, or PART@x,y,z with a point on it")?;
    let (pattern, place) = (&name[..mark], &name[mark + 1..]);
    let mut matching = parts.iter().filter(|part| pattern.is_empty() || part.matches(pattern));
    let part = match (matching.next(), matching.next()) {
        (Some(part), None) => part,
        (Some(one), Some(other)) => bail!("it matches several parts, such as {:?} and {:?}", one.path(), other.path()),
        (None, _) => bail!("it matches no part (see `feeler info --parts`)"),
    };

    let id = if name[mark..].starts_with('#') {
        place.parse().ok().with_context(|| format!("{place:?} is not the number of a face"))?
    } else {
        let point = DVec3::from(numbers(place, "x,y,z").map_err(Error::msg)?);
        let nearest =
            feeler::distance(part.shape(), part.pose(), &feeler::Shape::point(point)?, Default::default())?.feature_a;
        ensure!(
            nearest.kind == FeatureKind::Face,
            "the point is nearest to an edge or a vertex; take one within the face"
        );
        nearest.id
    };
    Ok(part.face(id)?)
}
