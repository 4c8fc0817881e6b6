//! Reading the files that a command names, and telling the user what was repaired.

use crate::args::{Common, Pair};
use crate::output::{self, Progress};
use anyhow::{Result, anyhow};
use feeler::{Decimal, LoadError, Loader, Model, PathReader, Pose, PosePath, RotationForm, Shape};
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
        let hint = if error.is_bad_face() {
            " (--skip-bad-faces leaves such faces out)"
        } else if error.is_missing_placement() {
            " (--assume-origin puts it at the origin of its assembly)"
        } else {
            ""
        };
        anyhow!("{error}{hint}")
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
    model.select(part).map_err(|error| anyhow!("{}: {error} (see `feeler info --parts`)", file.display()))
}

pub fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned()
}

pub fn read_pair(pair: &Pair, common: &Common) -> Result<[Side; 2]> {
    let read = |file, scale| read_quietly(&common.scaled_loader(scale), file);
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

/// The unit of the answers: millimetres where a file that has a unit takes part, and else none.
pub fn unit<'a>(models: impl IntoIterator<Item = &'a Model>) -> &'static str {
    if models.into_iter().any(Model::has_unit) { "mm" } else { "" }
}

/// What the table of a path may leave open.
#[derive(clap::Args)]
pub struct PathOptions {
    /// What the path's rotation columns mean, where their names do not tell
    ///
    /// deg or rad: the unit of roll, pitch and yaw. ZYX:deg: angles about the body's own axes, in that order, as KUKA's
    /// A,B,C. xyz:deg: angles about the fixed axes. vector:rad: an axis times an angle. wxyz or xyzw: the order of
    /// q0,q1,q2,q3. none: ignore them
    #[arg(long, value_name = "FORM", requires = "path")]
    rotation: Option<RotationForm>,
    /// The path's decimal sign, where numbers such as 1,250 do not tell
    #[arg(long, value_name = "SIGN", value_parser = ["point", "comma"], requires = "path")]
    decimal: Option<String>,
}

impl PathOptions {
    /// Reads a path, and prints its warnings.
    pub fn read(&self, file: &Path) -> Result<PosePath> {
        let reader = PathReader::new().rotation(self.rotation.clone().unwrap_or_default());
        let sign = self.decimal.as_ref().map(|sign| if sign == "comma" { Decimal::Comma } else { Decimal::Point });
        let path = sign.into_iter().fold(reader, PathReader::decimal).read(file)?;
        warn(file, path.warnings());
        Ok(path)
    }
}

/// Checks that a model is in the unit of the path that moves it. `option` is the one that scales it.
pub fn check_unit(path: &PosePath, model: &Model, file: &Path, option: &str) -> Result<()> {
    path.check_unit(model.is_in_millimetres()).map_err(|error| anyhow!("{}: {error} ({option})", file.display()))
}
