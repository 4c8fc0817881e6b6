//! One question at many poses, on all cores.

use crate::arrays::{Column, column, table, words};
use crate::errors::{IncompleteError, batch_error, query_error};
use crate::options::{ACCURACY, CERTIFY, Keywords, LIMITS, Options, PARTIAL};
use crate::pair::decide;
use crate::poses::{Given, PosePairs};
use crate::records::{Record, STATES, record, state_code, word};
use crate::shape::PyShape;
use crate::threads::{Stop, interruptible};
use feeler::{Gap, Pose, Query, QueryError, Tracker};
use numpy::PyArray1;
use pyo3::prelude::*;
use std::sync::atomic::Ordering;

/// Ends a batch that nobody waits for. The error is never seen.
pub fn unless_stopped(stop: &Stop) -> Result<(), QueryError> {
    if stop.load(Ordering::Relaxed) { Err(QueryError::Stopped) } else { Ok(()) }
}

fn at_each<T: Send + 'static>(
    py: Python<'_>,
    shapes: [&PyShape; 2],
    poses: PosePairs,
    query: Query,
    ask: impl Fn(&mut Tracker, [Pose; 2]) -> Result<T, QueryError> + Send + Sync + 'static,
) -> PyResult<Vec<T>> {
    let [a, b] = shapes.map(|shape| shape.0.clone());
    let batch = move |stop: &Stop| {
        query.batch(&a, &b, poses.count(), |tracker, index| {
            unless_stopped(stop)?;
            ask(tracker, poses.at(index))
        })
    };
    interruptible(py, batch)?.map_err(batch_error)
}

fn gap(tracker: &mut Tracker, [a, b]: [Pose; 2]) -> Result<Gap, QueryError> {
    Ok(tracker.gap_within(a, b, f64::INFINITY)?.expect("any two shapes are within an infinite range"))
}

/// The distance for each of the N × 7 or N × 4 × 4 poses of B, as an array. It is 0 where the shapes touch or overlap.
///
/// `pose_a` is one pose, or N. The batch releases the GIL, uses all cores unless `parallel=False`, and stops on Ctrl-C.
/// Poses in the order of a path cost least. `accuracy` and `budget` are as for `distance`. With `partial=True`, a
/// search that gives up gives NaN; `gaps` has its bounds.
#[pyfunction]
#[pyo3(signature = (a, b, poses, *, pose_a=None, **options))]
pub fn distances<'py>(
    py: Python<'py>,
    a: &PyShape,
    b: &PyShape,
    poses: &Bound<'_, PyAny>,
    pose_a: Given<'_, '_>,
    options: Option<&Keywords<'_>>,
) -> PyResult<Column<'py, f64>> {
    let Options { query, partial } = Options::new(options, &[LIMITS, PARTIAL, ACCURACY])?;
    let ask = move |tracker: &mut Tracker, poses| match gap(tracker, poses) {
        Err(QueryError::Incomplete { .. }) if partial => Ok(f64::NAN),
        found => found.map(|gap| gap.distance),
    };
    Ok(PyArray1::from_vec(py, at_each(py, [a, b], PosePairs::new(pose_a, poses)?, query, ask)?))
}

/// As `distances`, with the states and the witness points too, as Gaps.
///
/// It also takes `certify`. An answer that is not certified then counts as incomplete.
#[pyfunction]
#[pyo3(signature = (a, b, poses, *, pose_a=None, **options))]
pub fn gaps<'py>(
    py: Python<'py>,
    a: &PyShape,
    b: &PyShape,
    poses: &Bound<'_, PyAny>,
    pose_a: Given<'_, '_>,
    options: Option<&Keywords<'_>>,
) -> PyResult<Record<'py>> {
    struct Row {
        distance: f64,
        state: u8,
        points: [[f64; 3]; 2],
        doubt: Option<Box<str>>,
        lower_bound: f64,
    }
    let Options { query, partial } = Options::new(options, &[LIMITS, PARTIAL, ACCURACY, CERTIFY])?;
    let ask = move |tracker: &mut Tracker, [pose_a, pose_b]: [Pose; 2]| {
        let report = tracker.update(pose_a, pose_b)?;
        let (gap, lower_bound) = (&report.gap, report.lower_bound);
        let doubt = crate::report::doubt(report).map(String::into_boxed_str);
        Ok(Row {
            distance: gap.distance,
            state: state_code(gap.state),
            points: [gap.point_a.into(), gap.point_b.into()],
            doubt,
            lower_bound,
        })
    };
    let rows = at_each(py, [a, b], PosePairs::new(pose_a, poses)?, query, ask)?;
    let doubted = rows.iter().enumerate().find_map(|(index, row)| Some((index, row, row.doubt.as_ref()?)));
    if let Some((index, row, doubt)) = doubted.filter(|_| !partial) {
        let message = format!("at index {index}: {doubt}");
        return Err(IncompleteError::new_err((message, row.lower_bound, row.distance, None::<f64>, index)));
    }

    let fields = (
        column(py, rows.iter().map(|row| row.distance)),
        words(py, rows.iter().map(|row| word(&STATES, row.state)))?,
        table(py, rows.iter().map(|row| row.points[0])),
        table(py, rows.iter().map(|row| row.points[1])),
        column(py, rows.iter().map(|row| row.doubt.is_none())),
        column(py, rows.iter().map(|row| row.lower_bound)),
    );
    record(py, "Gaps", fields)
}

/// For each pose of B, whether the shapes are no more than `distance` apart, as an array of bool.
///
/// It runs as `distances` does. With `partial=True`, a search that gives up answers True.
#[pyfunction]
#[pyo3(signature = (a, b, poses, distance, *, pose_a=None, **options))]
pub fn are_within<'py>(
    py: Python<'py>,
    a: &PyShape,
    b: &PyShape,
    poses: &Bound<'_, PyAny>,
    distance: f64,
    pose_a: Given<'_, '_>,
    options: Option<&Keywords<'_>>,
) -> PyResult<Column<'py, bool>> {
    let Options { query, partial } = Options::new(options, &[LIMITS, PARTIAL])?;
    Query::within(distance).validate().map_err(query_error)?;
    let ask = move |tracker: &mut Tracker, poses| decide(tracker, poses, distance, partial);
    Ok(PyArray1::from_vec(py, at_each(py, [a, b], PosePairs::new(pose_a, poses)?, query, ask)?))
}

/// For each pose of B, whether the shapes touch or overlap: `are_within` at a distance of 0.
#[pyfunction]
#[pyo3(signature = (a, b, poses, *, pose_a=None, **options))]
pub fn are_touching<'py>(
    py: Python<'py>,
    a: &PyShape,
    b: &PyShape,
    poses: &Bound<'_, PyAny>,
    pose_a: Given<'_, '_>,
    options: Option<&Keywords<'_>>,
) -> PyResult<Column<'py, bool>> {
    are_within(py, a, b, poses, 0.0, pose_a, options)
}
