//! Queries frame after frame.

use crate::contacts::PyContacts;
use crate::deform::Deformation;
use crate::errors::value_error;
use crate::options::{ACCURACY, CERTIFY, CONTACTS, CUTOFF, Keywords, LIMITS, Options, PARTIAL};
use crate::pair::{Pair, motions};
use crate::poses::{Given, both, pose};
use crate::records::Record;
use crate::report::PyReport;
use crate::shape::PyShape;
use crate::threads::detached;
use feeler::{Cable, Pose};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// Asks about two shapes again and again. A small motion costs little, and each contact keeps its id.
///
/// Any jump is allowed. The options are those of `distance`. A tracker serves one thread at a time.
#[pyclass(name = "Tracker", module = "feeler")]
pub struct PyTracker(Pair);

/// The contacts of a mesh or a cable with itself, as it deforms. Each keeps its id. The options are those of `contacts`.
#[pyclass(name = "SelfTracker", module = "feeler")]
pub struct PySelfTracker(Pair);

fn deform(py: Python<'_>, pair: &mut Pair, side: usize, deformation: Deformation) -> PyResult<()> {
    detached(py, || deformation.apply(&mut pair.tracker.shapes_mut()[side]))?
}

#[pymethods]
impl PyTracker {
    #[new]
    #[pyo3(signature = (a, b, **options))]
    fn new(a: &PyShape, b: &PyShape, options: Option<&Keywords<'_>>) -> PyResult<Self> {
        Ok(Self(Pair::new(a, b, Options::new(options, &[LIMITS, PARTIAL, ACCURACY, CERTIFY, CUTOFF, CONTACTS])?)))
    }

    /// The distance, the state and the contacts, as a Report.
    #[pyo3(signature = (pose_a=None, pose_b=None))]
    fn update(&mut self, py: Python<'_>, pose_a: Given<'_, '_>, pose_b: Given<'_, '_>) -> PyResult<PyReport> {
        self.0.report(py, both(pose_a, pose_b)?)
    }

    /// The contacts alone. It is faster than `update`, since it does not look beyond `max_distance`.
    #[pyo3(signature = (pose_a=None, pose_b=None))]
    fn contacts(&mut self, py: Python<'_>, pose_a: Given<'_, '_>, pose_b: Given<'_, '_>) -> PyResult<PyContacts> {
        if self.0.options.query.max_distance().is_none() {
            return Err(value_error("contacts need a Tracker that was made with max_distance"));
        }
        self.0.contacts(py, both(pose_a, pose_b)?)
    }

    /// Whether the shapes touch or overlap.
    #[pyo3(signature = (pose_a=None, pose_b=None))]
    fn touches(&mut self, py: Python<'_>, pose_a: Given<'_, '_>, pose_b: Given<'_, '_>) -> PyResult<bool> {
        self.is_within(py, pose_a, pose_b, 0.0)
    }

    /// Whether the shapes are no more than `distance` apart.
    #[pyo3(signature = (pose_a=None, pose_b=None, *, distance))]
    fn is_within(
        &mut self,
        py: Python<'_>,
        pose_a: Given<'_, '_>,
        pose_b: Given<'_, '_>,
        distance: f64,
    ) -> PyResult<bool> {
        self.0.is_within(py, both(pose_a, pose_b)?, distance)
    }

    /// As `feeler.first_contact`. Contacts and their ids are left as they were.
    #[pyo3(signature = (start, end, *, pose_a=None, end_a=None, clearance=0.0))]
    fn first_contact<'py>(
        &mut self,
        py: Python<'py>,
        start: Given<'_, '_>,
        end: Given<'_, '_>,
        pose_a: Given<'_, '_>,
        end_a: Given<'_, '_>,
        clearance: f64,
    ) -> PyResult<Option<Record<'py>>> {
        self.0.first_contact(py, motions(start, end, pose_a, end_a)?, clearance)
    }

    /// Deforms this tracker's A, as `Shape.deformed` would. Contacts keep their ids. The Shape that was given stays as
    /// it is.
    #[pyo3(signature = (points, *, indices=None, tangents=None))]
    fn deform_a(&mut self, points: &Bound<'_, PyAny>, indices: Given<'_, '_>, tangents: Given<'_, '_>) -> PyResult<()> {
        deform(points.py(), &mut self.0, 0, Deformation::new(points, indices, tangents)?)
    }

    /// The same for B.
    #[pyo3(signature = (points, *, indices=None, tangents=None))]
    fn deform_b(&mut self, points: &Bound<'_, PyAny>, indices: Given<'_, '_>, tangents: Given<'_, '_>) -> PyResult<()> {
        deform(points.py(), &mut self.0, 1, Deformation::new(points, indices, tangents)?)
    }
}

#[pymethods]
impl PySelfTracker {
    #[new]
    #[pyo3(signature = (shape, *, max_distance, **options))]
    fn new(py: Python<'_>, shape: &PyShape, max_distance: f64, options: Option<&Keywords<'_>>) -> PyResult<Self> {
        let options = Options::with_cutoff(Some(max_distance), options, &[LIMITS, CONTACTS])?;
        let tracker = detached(py, || match Cable::of(&shape.0) {
            Some(_) => feeler::cable::self_tracker(&shape.0, options.query).ok(),
            None => feeler::mesh::self_tracker(&shape.0, options.query).ok(),
        })?;
        let tracker = tracker.ok_or_else(|| PyTypeError::new_err("only one mesh or cable has contacts with itself"))?;
        Ok(Self(Pair { tracker, options }))
    }

    /// The local minima of the distance between two parts of the shape, across empty space.
    #[pyo3(signature = (pose=None))]
    fn contacts(&mut self, py: Python<'_>, pose: Given<'_, '_>) -> PyResult<PyContacts> {
        let pose: Pose = self::pose(pose, "pose")?;
        self.0.contacts(py, [pose; 2])
    }

    /// Deforms this tracker's shape, as `Shape.deformed` would.
    #[pyo3(signature = (points, *, indices=None, tangents=None))]
    fn deform(&mut self, points: &Bound<'_, PyAny>, indices: Given<'_, '_>, tangents: Given<'_, '_>) -> PyResult<()> {
        deform(points.py(), &mut self.0, 0, Deformation::new(points, indices, tangents)?)
    }
}
