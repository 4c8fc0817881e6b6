//! One shape against many points or rays, on all cores.

use crate::arrays::{Column, column, reals, table, vector, vectors};
use crate::batch::unless_stopped;
use crate::errors::{batch_error, value_error};
use crate::records::{Place, Record, record};
use crate::threads::{Stop, interruptible};
use feeler::{DVec3, Pose, QueryError, Shape, SurfacePoint};
use feeler_contact::backend::in_runs;
use numpy::PyArray1;
use pyo3::prelude::*;

/// Asks for each index. With partial answers, a search that gives up gives `unknown`.
fn at_each<T: Clone + Send + Sync + 'static>(
    py: Python<'_>,
    count: usize,
    unknown: Option<T>,
    ask: impl Fn(usize) -> Result<T, QueryError> + Send + Sync + 'static,
) -> PyResult<Vec<T>> {
    let one = move |stop: &Stop, index| {
        unless_stopped(stop)?;
        ask(index).or_else(|error| match error {
            QueryError::Incomplete { .. } => unknown.clone().ok_or(error),
            _ => Err(error),
        })
    };
    interruptible(py, move |stop| in_runs(count, true, || (), |(), index| one(stop, index)))?.map_err(batch_error)
}

/// A point of a skin, or what stands in the arrays where there is none.
#[derive(Clone)]
enum Spot {
    Found(SurfacePoint),
    Miss,
    Unknown,
}

fn surface_points<'py>(py: Python<'py>, spots: &[Spot]) -> PyResult<Record<'py>> {
    let found = || spots.iter().map(|spot| if let Spot::Found(found) = spot { Some(found) } else { None });
    let vectors = |of: fn(&SurfacePoint) -> DVec3| table(py, found().map(|it| it.map_or(DVec3::NAN, of).to_array()));
    let distance = |spot: &Spot| match spot {
        Spot::Found(found) => found.distance,
        Spot::Miss => f64::INFINITY,
        Spot::Unknown => f64::NAN,
    };
    let places: Vec<_> = found().map(|it| it.map_or_else(Place::nowhere, |found| (&found.feature).into())).collect();
    let features = Place::features(py, &places.iter().collect::<Vec<_>>())?;
    let fields = (column(py, spots.iter().map(distance)), vectors(|it| it.point), vectors(|it| it.normal), features);
    record(py, "SurfacePoints", fields)
}

pub fn signed_distances<'py>(
    shape: Shape,
    pose: Pose,
    points: &Bound<'py, PyAny>,
    partial: bool,
) -> PyResult<Column<'py, f64>> {
    let (py, points) = (points.py(), vectors(points, "points")?);
    let found =
        at_each(py, points.len(), partial.then_some(f64::NAN), move |at| shape.signed_distance(pose, points[at]));
    Ok(PyArray1::from_vec(py, found?))
}

pub fn project<'py>(shape: Shape, pose: Pose, points: &Bound<'py, PyAny>, partial: bool) -> PyResult<Record<'py>> {
    let (py, points) = (points.py(), vectors(points, "points")?);
    let (count, ask) = (points.len(), move |at: usize| shape.project(pose, points[at]).map(Spot::Found));
    surface_points(py, &at_each(py, count, partial.then_some(Spot::Unknown), ask)?)
}

/// N vectors, or one that stands for all.
fn one_or_many(object: &Bound<'_, PyAny>, name: &str) -> PyResult<Vec<DVec3>> {
    if reals(object, name)?.shape() == [3] { Ok(vec![vector(object, name)?]) } else { vectors(object, name) }
}

pub fn cast_rays<'py>(
    shape: Shape,
    pose: Pose,
    [origins, directions]: [&Bound<'py, PyAny>; 2],
    max_distance: f64,
    partial: bool,
) -> PyResult<Record<'py>> {
    let py = origins.py();
    let (origins, directions) = (one_or_many(origins, "origins")?, one_or_many(directions, "directions")?);
    let count = match (origins.len(), directions.len()) {
        (1, count) | (count, 1) => count,
        (count, other) if count == other => count,
        (count, other) => return Err(value_error(format!("there are {count} origins, but {other} directions"))),
    };
    let ask = move |index: usize| {
        let [origin, direction] = [&origins, &directions].map(|vectors| vectors[index.min(vectors.len() - 1)]);
        Ok(shape.cast_ray(pose, origin, direction, max_distance)?.map_or(Spot::Miss, Spot::Found))
    };
    surface_points(py, &at_each(py, count, partial.then_some(Spot::Unknown), ask)?)
}
