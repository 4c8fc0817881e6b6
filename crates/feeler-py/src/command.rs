//! The `feeler` command, inside the package.

use crate::errors::internal_error;
use pyo3::prelude::*;
use std::ffi::OsString;

/// Runs the command with these arguments, its own name first, and gives its exit status. It starts the global threads,
/// so it must be the process's first use of Feeler.
#[pyfunction]
pub fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    py.detach(|| std::panic::catch_unwind(|| feeler_cli::run(arguments))).map_err(internal_error)
}
