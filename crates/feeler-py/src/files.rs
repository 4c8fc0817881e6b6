//! Reading shapes and poses from files.

use crate::arrays::{Table, reals, table};
use crate::errors::{value_error, warn};
use crate::poses::{Given, to_row};
use crate::records::Record;
use crate::shape::{PyShape, part_records};
use crate::threads::interruptible;
use feeler::{DVec3, Decimal, LoadError, Loader, Model, PathReader, RotationForm};
use pyo3::prelude::*;
use std::path::{Path, PathBuf};

/// Why a file gave nothing: Python's own OSError if it cannot be opened, and else a ValueError with the cause.
fn failure(py: Python<'_>, file: &Path, cause: String) -> PyErr {
    // Opening a pipe again would wait for another writer.
    let is_pipe = file.metadata().is_ok_and(|found| !(found.is_file() || found.is_dir()));
    let open = || py.import("io")?.call_method1("open", (file.as_os_str(), "rb"))?.call_method0("close");
    (!is_pipe).then(|| open().err()).flatten().unwrap_or_else(|| value_error(cause))
}

fn loader(scale: Given<'_, '_>, skip_bad_faces: bool, assume_origin: bool) -> PyResult<Loader> {
    let loader = Loader::new().skip_bad_faces(skip_bad_faces).assume_origin(assume_origin);
    let Some(scale) = scale else { return Ok(loader) };
    let factors = reals(scale, "scale")?;
    match (factors.shape(), factors.flat()) {
        ([], &[factor]) => Ok(loader.scale(factor)),
        ([3], factors) => Ok(loader.scale_axes(DVec3::from_slice(factors))),
        _ => Err(factors.wrong_shape("() or (3,)")),
    }
}

fn explain(error: LoadError) -> String {
    let hint = if error.is_bad_face() {
        " (skip_bad_faces=True leaves such faces out)"
    } else if error.is_missing_placement() {
        " (assume_origin=True puts it at the origin of its assembly)"
    } else {
        ""
    };
    format!("{error}{hint}")
}

/// Reads a file, and prepares what `make` takes from it.
fn read<T: Send + 'static>(
    py: Python<'_>,
    file: PathBuf,
    part: Option<String>,
    loader: Loader,
    make: fn(&Model) -> T,
) -> PyResult<T> {
    let path = file.clone();
    let job = move || -> Result<_, String> {
        let model = loader.read(&path).map_err(explain)?;
        let selected = part.map(|part| model.select(&part)).transpose();
        let selected = selected.map_err(|error| format!("{}: {error}", path.display()))?;
        Ok((make(selected.as_ref().unwrap_or(&model)), model.warnings().to_vec()))
    };
    let (made, warnings) = interruptible(py, |_| job())?.map_err(|cause| failure(py, &file, cause))?;
    warn(py, file.display(), &warnings)?;
    Ok(made)
}

/// Reads a STEP, mesh or point cloud file as one Shape. Lengths become millimetres where the format has a unit, and the
/// parts of an assembly stand in their places.
///
/// `part` takes one part or sub-assembly by its path. `scale` multiplies the coordinates of a mesh, by one factor or by
/// three. `skip_bad_faces` leaves out the STEP faces that cannot be built. `assume_origin` accepts STEP components that
/// have no placement. What was repaired or left out comes as a RepairWarning.
#[pyfunction]
#[pyo3(signature = (path, *, part=None, scale=None, skip_bad_faces=false, assume_origin=false))]
pub fn load(
    py: Python<'_>,
    path: PathBuf,
    part: Option<String>,
    scale: Given<'_, '_>,
    skip_bad_faces: bool,
    assume_origin: bool,
) -> PyResult<PyShape> {
    read(py, path, part, loader(scale, skip_bad_faces, assume_origin)?, Model::shape).map(PyShape)
}

/// Reads an assembly, or the separate shells of a mesh, as a list of Parts. Copies of a part share one Shape.
///
/// The options are those of `load`.
#[pyfunction]
#[pyo3(signature = (path, *, part=None, scale=None, skip_bad_faces=false, assume_origin=false))]
pub fn load_parts<'py>(
    py: Python<'py>,
    path: PathBuf,
    part: Option<String>,
    scale: Given<'_, '_>,
    skip_bad_faces: bool,
    assume_origin: bool,
) -> PyResult<Vec<Record<'py>>> {
    part_records(py, &read(py, path, part, loader(scale, skip_bad_faces, assume_origin)?, Model::parts)?)
}

/// Reads a table of poses, as `feeler sweep --path` does, into an N × 7 array.
///
/// Where the table does not tell, `rotation` says what its angles mean, as `--rotation` does, and `decimal` whether its
/// decimal sign is the "point" or the "comma".
#[pyfunction]
#[pyo3(signature = (path, *, rotation=None, decimal=None))]
pub fn load_poses<'py>(
    py: Python<'py>,
    path: PathBuf,
    rotation: Option<&str>,
    decimal: Option<&str>,
) -> PyResult<Table<'py, f64>> {
    let form = rotation.map(str::parse::<RotationForm>).transpose().map_err(value_error)?;
    let reader = PathReader::new().rotation(form.unwrap_or_default());
    let reader = match decimal {
        None => reader,
        Some("point") => reader.decimal(Decimal::Point),
        Some("comma") => reader.decimal(Decimal::Comma),
        Some(other) => return Err(value_error(format!("decimal is {other:?}, but must be \"point\" or \"comma\""))),
    };
    let file = path.clone();
    let read = interruptible(py, move |_| reader.read(file))?.map_err(|error| failure(py, &path, error.to_string()))?;
    warn(py, path.display(), read.warnings())?;
    Ok(table(py, read.poses().iter().copied().map(to_row)))
}
