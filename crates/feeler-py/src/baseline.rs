//! For the benchmark alone: the calls of the package as a Rust program makes them, in the same binary.

use crate::errors::{batch_error, query_error, value_error};
use crate::poses::poses;
use crate::shape::PyShape;
use feeler::Pose;
use pyo3::prelude::*;
use std::hint::black_box;

/// Makes the call of that name for all the poses of B. Gives what `clock` counted, which leaves out reading the poses.
#[pyfunction]
pub fn repeat_in_rust(
    call: &str,
    a: &PyShape,
    b: &PyShape,
    array: &Bound<'_, PyAny>,
    clock: &Bound<'_, PyAny>,
) -> PyResult<f64> {
    let (a, b, poses, here) = (&a.0, &b.0, poses(array, "poses")?, Pose::IDENTITY);
    let start: f64 = clock.call0()?.extract()?;
    match call {
        "distance" => {
            for &pose in &poses {
                black_box(feeler::distance(a, here, b, pose).map_err(query_error)?);
            }
        }
        "touches" => {
            for &pose in &poses {
                black_box(feeler::touches(a, here, b, pose).map_err(query_error)?);
            }
        }
        "distances" => _ = black_box(feeler::distances(a, here, b, &poses).map_err(batch_error)?),
        "are_touching" => _ = black_box(feeler::are_within(a, here, b, &poses, 0.0).map_err(batch_error)?),
        _ => return Err(value_error(format!("there is no baseline for {call}"))),
    }
    Ok(clock.call0()?.extract::<f64>()? - start)
}
