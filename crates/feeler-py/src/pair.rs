//! Questions about one pair of shapes, asked once. A [`Pair`] answers them, as it does for a `Tracker`.

use crate::arrays::{column, point};
use crate::contacts::PyContacts;
use crate::errors::query_error;
use crate::options::{ACCURACY, CERTIFY, CONTACTS, CUTOFF, Keywords, LIMITS, Options, PARTIAL};
use crate::poses::{Given, both, pose, to_row};
use crate::records::{Record, record};
use crate::report::{PyReport, Question};
use crate::shape::PyShape;
use crate::threads::detached;
use feeler::{Motion, Pose, QueryError, Tracker};
use pyo3::prelude::*;

/// Two shapes and the options of their queries.
pub struct Pair {
    pub tracker: Tracker,
    pub options: Options,
}

/// The yes or no. With partial answers, a search that gave up counts as a yes: that is the safe side for a planner.
pub fn decide(tracker: &mut Tracker, [a, b]: [Pose; 2], distance: f64, partial: bool) -> Result<bool, QueryError> {
    match tracker.is_within(a, b, distance) {
        Err(QueryError::Incomplete { .. }) if partial => Ok(true),
        decided => decided,
    }
}

/// The motions of A and of B. A stands still unless it has an end.
pub fn motions(
    start: Given<'_, '_>,
    end: Given<'_, '_>,
    pose_a: Given<'_, '_>,
    end_a: Given<'_, '_>,
) -> PyResult<[Motion; 2]> {
    let start_a = pose(pose_a, "pose_a")?;
    let end_a = if end_a.is_some() { pose(end_a, "end_a")? } else { start_a };
    Ok([Motion::between(start_a, end_a), Motion::between(pose(start, "start")?, pose(end, "end")?)])
}

impl Pair {
    pub fn new(a: &PyShape, b: &PyShape, options: Options) -> Self {
        Self { tracker: Tracker::new(&a.0, &b.0, options.query), options }
    }

    pub fn report(&mut self, py: Python<'_>, poses: [Pose; 2]) -> PyResult<PyReport> {
        detached(py, || {
            let shapes = self.tracker.shapes().clone();
            let report = self.tracker.update(poses[0], poses[1]).map_err(query_error)?;
            PyReport::new(report, &shapes, poses, self.options)
        })?
    }

    pub fn contacts(&mut self, py: Python<'_>, [a, b]: [Pose; 2]) -> PyResult<PyContacts> {
        detached(py, || self.tracker.contacts(a, b).map(PyContacts::new))?.map_err(query_error)
    }

    pub fn is_within(&mut self, py: Python<'_>, poses: [Pose; 2], distance: f64) -> PyResult<bool> {
        detached(py, || decide(&mut self.tracker, poses, distance, self.options.partial))?.map_err(query_error)
    }

    pub fn first_contact<'py>(
        &mut self,
        py: Python<'py>,
        [a, b]: [Motion; 2],
        clearance: f64,
    ) -> PyResult<Option<Record<'py>>> {
        let Some(impact) = detached(py, || self.tracker.first_contact(a, b, clearance))?.map_err(query_error)? else {
            return Ok(None);
        };
        let poses = [a, b].map(|motion| motion.pose_at(impact.time));
        let question = Question { shapes: self.tracker.shapes().clone(), poses, query: self.options.query };
        let [pose_a, pose_b] = poses.map(|pose| column(py, to_row(pose)));
        let (normal, report) =
            (impact.normal.map(|normal| point(py, normal)), PyReport::of_gap(&impact.gap, Some(question)));
        record(py, "Impact", (impact.time, pose_a, pose_b, normal, report)).map(Some)
    }
}

/// The distance between two shapes, with its witness points and their state, as a Report.
///
/// A pose is 7 numbers (x, y, z, qx, qy, qz, qw) or a 4 × 4 matrix; None is the identity. With `max_distance` the
/// report lists the contacts too, and the options of `contacts` apply.
///
/// Options: `accuracy` lets the distance be overstated by that much. `budget` is the most steps of work; beyond it
/// IncompleteError is raised, unless `partial` is true. `parallel=False` keeps to one thread. With `certify`, the
/// verifier proves a `lower_bound` within that width of the distance, and a proof that fails counts as incomplete.
#[pyfunction]
#[pyo3(signature = (a, b, pose_a=None, pose_b=None, **options))]
pub fn distance(
    py: Python<'_>,
    a: &PyShape,
    b: &PyShape,
    pose_a: Given<'_, '_>,
    pose_b: Given<'_, '_>,
    options: Option<&Keywords<'_>>,
) -> PyResult<PyReport> {
    let options = Options::new(options, &[LIMITS, PARTIAL, ACCURACY, CERTIFY, CUTOFF, CONTACTS])?;
    Pair::new(a, b, options).report(py, both(pose_a, pose_b)?)
}

/// Every local minimum of the distance whose gap is at most `max_distance`, nearest first, as Contacts.
///
/// Options: `margin_a` and `margin_b` are taken off the gaps. `max_depth` is the penetration to which the local search
/// is trusted. `angle`, in radians, widens the normal cones of edges and vertices. `conformal_points` is the most points
/// that span a line or an area, and `max_contacts` the most in all.
/// `accuracy`, `budget` and `parallel` are as for `distance`.
#[pyfunction]
#[pyo3(signature = (a, b, pose_a=None, pose_b=None, *, max_distance, **options))]
pub fn contacts(
    py: Python<'_>,
    a: &PyShape,
    b: &PyShape,
    pose_a: Given<'_, '_>,
    pose_b: Given<'_, '_>,
    max_distance: f64,
    options: Option<&Keywords<'_>>,
) -> PyResult<PyContacts> {
    let options = Options::with_cutoff(Some(max_distance), options, &[LIMITS, ACCURACY, CONTACTS])?;
    Pair::new(a, b, options).contacts(py, both(pose_a, pose_b)?)
}

/// Whether two shapes touch or overlap. One that is buried in the other does.
///
/// It stops at the first pair of points that settles it. The options are those of `is_within`.
#[pyfunction]
#[pyo3(signature = (a, b, pose_a=None, pose_b=None, **options))]
pub fn touches(
    py: Python<'_>,
    a: &PyShape,
    b: &PyShape,
    pose_a: Given<'_, '_>,
    pose_b: Given<'_, '_>,
    options: Option<&Keywords<'_>>,
) -> PyResult<bool> {
    is_within(py, a, b, pose_a, pose_b, 0.0, options)
}

/// Whether two shapes are no more than `distance` apart.
///
/// `budget` and `parallel` are as for `distance`. With `partial=True`, a search that gives up answers True.
#[pyfunction]
#[pyo3(signature = (a, b, pose_a=None, pose_b=None, *, distance, **options))]
pub fn is_within(
    py: Python<'_>,
    a: &PyShape,
    b: &PyShape,
    pose_a: Given<'_, '_>,
    pose_b: Given<'_, '_>,
    distance: f64,
    options: Option<&Keywords<'_>>,
) -> PyResult<bool> {
    Pair::new(a, b, Options::new(options, &[LIMITS, PARTIAL])?).is_within(py, both(pose_a, pose_b)?, distance)
}

/// The Impact at which B first comes within `clearance` of A as it moves from `start` to `end`, or None.
///
/// B's origin moves along a line, and it turns steadily the shorter way. A stands at `pose_a`, or moves from there to
/// `end_a`. Nothing tunnels, however thin the shapes. `accuracy`, `budget` and `parallel` are as for `distance`.
#[pyfunction]
#[pyo3(signature = (a, b, start, end, *, pose_a=None, end_a=None, clearance=0.0, **options))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn first_contact<'py>(
    py: Python<'py>,
    a: &PyShape,
    b: &PyShape,
    start: Given<'_, '_>,
    end: Given<'_, '_>,
    pose_a: Given<'_, '_>,
    end_a: Given<'_, '_>,
    clearance: f64,
    options: Option<&Keywords<'_>>,
) -> PyResult<Option<Record<'py>>> {
    let options = Options::new(options, &[LIMITS, ACCURACY])?;
    Pair::new(a, b, options).first_contact(py, motions(start, end, pose_a, end_a)?, clearance)
}
