//! The size of an overlap, and the way out of it.

use crate::arrays::point;
use crate::errors::{IncompleteError, query_error};
use crate::options::{Keywords, LIMITS, Options, PARTIAL};
use crate::poses::{Given, both};
use crate::records::{Record, record};
use crate::shape::PyShape;
use crate::threads::interruptible;
use feeler::{Overlap, Tracker};
use pyo3::prelude::*;

pub fn overlap_record(py: Python<'_>, overlap: Overlap) -> PyResult<Record<'_>> {
    record(py, "Overlap", (overlap.volume, overlap.thickness, point(py, overlap.center), overlap.complete))
}

/// The volume and the thickness of the material that two shapes share, as an Overlap, or None unless they overlap.
///
/// `budget` and `parallel` are as for `distance`. With `partial=True`, a volume that did not converge is given too.
#[pyfunction]
#[pyo3(signature = (a, b, pose_a=None, pose_b=None, **options))]
pub fn overlap<'py>(
    py: Python<'py>,
    a: &PyShape,
    b: &PyShape,
    pose_a: Given<'_, '_>,
    pose_b: Given<'_, '_>,
    options: Option<&Keywords<'_>>,
) -> PyResult<Option<Record<'py>>> {
    let (Options { query, partial }, [pose_a, pose_b]) =
        (Options::new(options, &[LIMITS, PARTIAL])?, both(pose_a, pose_b)?);
    let mut tracker = Tracker::new(&a.0, &b.0, query);
    match interruptible(py, move |_| tracker.overlap(pose_a, pose_b))?.map_err(query_error)? {
        Some(Overlap { complete: false, volume, .. }) if !partial => {
            Err(IncompleteError::new_err(format!("the volume of the overlap did not converge; it is about {volume}")))
        }
        found => found.map(|found| overlap_record(py, found)).transpose(),
    }
}

/// The translation of B that ends the overlap of two shapes, as a Penetration, or None unless they overlap.
///
/// `budget` and `parallel` are as for `distance`.
#[pyfunction]
#[pyo3(signature = (a, b, pose_a=None, pose_b=None, **options))]
pub fn penetration<'py>(
    py: Python<'py>,
    a: &PyShape,
    b: &PyShape,
    pose_a: Given<'_, '_>,
    pose_b: Given<'_, '_>,
    options: Option<&Keywords<'_>>,
) -> PyResult<Option<Record<'py>>> {
    let mut tracker = Tracker::new(&a.0, &b.0, Options::new(options, &[LIMITS])?.query);
    let [pose_a, pose_b] = both(pose_a, pose_b)?;
    let found = interruptible(py, move |_| tracker.penetration(pose_a, pose_b))?.map_err(query_error)?;
    found.map(|found| record(py, "Penetration", (found.depth, point(py, found.direction)))).transpose()
}
