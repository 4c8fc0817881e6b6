//! Rust's errors as Python's exceptions.

use feeler::{BatchError, QueryError, SceneError};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use std::any::Any;
use std::fmt::Display;

pyo3::import_exception!(feeler._errors, IncompleteError);
pyo3::import_exception!(feeler._errors, InternalError);
pyo3::import_exception!(feeler._errors, RepairWarning);

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Puts the name of an argument before the reason why it could not be read.
pub fn naming(py: Python<'_>, name: &str, error: PyErr) -> PyErr {
    let message = format!("{name}: {}", error.value(py));
    if error.is_instance_of::<PyTypeError>(py) {
        PyTypeError::new_err(message)
    } else if error.is_instance_of::<PyValueError>(py) || error.is_instance_of::<PyOverflowError>(py) {
        PyValueError::new_err(message)
    } else {
        error
    }
}

fn query_error_at(error: &QueryError, index: Option<usize>, message: String) -> PyErr {
    let (lower_bound, upper_bound, clear_until) = match *error {
        QueryError::BadOption { .. } | QueryError::BadPattern { .. } | QueryError::TooManyPairs { .. } => {
            return value_error(message);
        }
        QueryError::Incomplete { lower_bound, upper_bound, .. } => (Some(lower_bound), Some(upper_bound), None),
        QueryError::Unfinished { clear_until, .. } => (None, None, Some(clear_until)),
        _ => (None, None, None),
    };
    IncompleteError::new_err((message, lower_bound, upper_bound, clear_until, index))
}

pub fn query_error(error: QueryError) -> PyErr {
    query_error_at(&error, None, error.to_string())
}

pub fn batch_error(error: BatchError) -> PyErr {
    query_error_at(&error.cause, Some(error.index), error.to_string())
}

pub fn scene_error(error: SceneError) -> PyErr {
    match error {
        SceneError::Query(error) => query_error(error),
        SceneError::Incomplete { .. } => IncompleteError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

/// A panic is a fault of ours. As an ordinary exception it fails one task, and not the worker that runs it.
pub fn internal_error(panic: Box<dyn Any + Send>) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    InternalError::new_err(format!("a fault in Feeler; please report it: {}", text.unwrap_or("no message")))
}

/// Tells what was repaired or left out, through Python's warnings.
pub fn warn(py: Python<'_>, source: impl Display, warnings: &[String]) -> PyResult<()> {
    if !warnings.is_empty() {
        let message = format!("{source}: {}", warnings.join("; "));
        py.import("warnings")?.call_method1("warn", (message, py.get_type::<RepairWarning>()))?;
    }
    Ok(())
}
