//! Reading the files that a command names, and telling the user what was repaired.

use crate::args::{Common, Pair};
use crate::output::{self, Progress};
use anyhow::{Context, Result, anyhow};
use feeler::{LoadError, Loader, Model, Pose, Shape};
use std::path::Path;

/// How many warnings about one file are printed, other than by `info`.
const SHOWN_WARNINGS: usize = 5;

/// One of the two shapes of a query.
pub struct Side {
    /// What the reports call it.
    pub name: String,
    pub model: Model,
    pub shape: Shape,
    pub pose: Pose,
}

impl Side {
    pub fn new(name: String, model: Model, pose: Pose) -> Self {
        Self { name, shape: model.shape(), model, pose }
    }
}

/// Reads a file, without a word.
pub fn read_quietly(loader: &Loader, file: &Path) -> Result<Model> {
    loader.read(file).map_err(|error: LoadError| {
        anyhow!("{error}{}", if error.is_bad_face() { " (--skip-bad-faces leaves such faces out)" } else { "" })
    })
}

/// Reads a file, and prints its warnings.
pub fn read(loader: &Loader, file: &Path) -> Result<Model> {
    let model = Progress::during("reading", || read_quietly(loader, file))?;
    warn(file, model.warnings());
    Ok(model)
}

pub fn warn(file: &Path, warnings: &[String]) {
    for warning in warnings.iter().take(SHOWN_WARNINGS) {
        output::warn(format_args!("{}: {warning}", file.display()));
    }
    if let more @ 1.. = warnings.len().saturating_sub(SHOWN_WARNINGS) {
        output::warn(format_args!("{}: {more} more; `feeler info` lists them all", file.display()));
    }
}

/// The whole model, or the parts of it that the user named.
pub fn select(model: &Model, file: &Path, part: Option<&str>) -> Result<Model> {
    let Some(part) = part else { return Ok(model.clone()) };
    let assembly = model.assembly().with_context(|| format!("{}: a mesh has no parts to select", file.display()))?;
    let selected =
        assembly.select(part).map_err(|error| anyhow!("{}: {error} (see `feeler info --parts`)", file.display()));
    selected.map(Model::from)
}

pub fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned()
}

pub fn read_pair(pair: &Pair, common: &Common) -> Result<[Side; 2]> {
    let read = |file, scale| read_quietly(&common.loader().scale(scale), file);
    // Two parts of one assembly need it only once.
    let is_one_file = (&pair.a, pair.scale_a) == (&pair.b, pair.scale_b);
    let (a, b) = Progress::during("reading", || {
        rayon::join(|| read(&pair.a, pair.scale_a), || (!is_one_file).then(|| read(&pair.b, pair.scale_b)))
    });
    let (a, b) = (a?, b.transpose()?);
    warn(&pair.a, a.warnings());
    b.iter().for_each(|b| warn(&pair.b, b.warnings()));
    let side = |model, file, part: Option<&str>, pose| -> Result<Side> {
        let name = part.map_or_else(|| file_name(file), |part| format!("{} ({part})", file_name(file)));
        Ok(Side::new(name, select(model, file, part)?, pose))
    };
    let (a, b) = Progress::during("preparing", || {
        rayon::join(
            || side(&a, &pair.a, pair.part_a.as_deref(), pair.pose_a),
            || side(b.as_ref().unwrap_or(&a), &pair.b, pair.part_b.as_deref(), pair.pose_b),
        )
    });
    Ok([a?, b?])
}

/// The unit of the answers: millimetres where a STEP file takes part, and else none.
pub fn unit<'a>(models: impl IntoIterator<Item = &'a Model>) -> &'static str {
    if models.into_iter().any(|model| model.assembly().is_some()) { "mm" } else { "" }
}
