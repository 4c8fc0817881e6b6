//! New positions for the vertices of a mesh or the joints of a cable.

use crate::arrays::{indices, vectors};
use crate::errors::value_error;
use crate::poses::Given;
use feeler::{Cable, DVec3, Mesh, Shape};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

pub enum Deformation {
    All(Vec<DVec3>),
    /// Of a mesh alone.
    Some(Vec<(usize, DVec3)>),
    /// Of a cable alone: its joints, and the tangents there.
    Hermite(Vec<DVec3>, Vec<DVec3>),
}

impl Deformation {
    pub fn new(points: &Bound<'_, PyAny>, which: Given<'_, '_>, tangents: Given<'_, '_>) -> PyResult<Self> {
        let points = vectors(points, "points")?;
        match (which, tangents) {
            (None, None) => Ok(Self::All(points)),
            (None, Some(tangents)) => Ok(Self::Hermite(points, vectors(tangents, "tangents")?)),
            (Some(which), None) => match indices(which, "indices")? {
                which if which.len() == points.len() => Ok(Self::Some(which.into_iter().zip(points).collect())),
                which => Err(value_error(format!("there are {} points, but {} indices", points.len(), which.len()))),
            },
            (Some(_), Some(_)) => Err(PyTypeError::new_err("indices are for a mesh, and tangents for a cable")),
        }
    }

    /// After an error the shape is as it was.
    pub fn apply(&self, shape: &mut Shape) -> PyResult<()> {
        if let Some(mesh) = Mesh::of_mut(shape) {
            return match self {
                Self::All(points) => mesh.set_vertices(points).map_err(value_error),
                Self::Some(moves) => mesh.move_vertices(moves).map_err(value_error),
                Self::Hermite(..) => Err(PyTypeError::new_err("a mesh has no tangents")),
            };
        }
        let cable =
            Cable::of_mut(shape).ok_or_else(|| PyTypeError::new_err("only one mesh or cable can be deformed"))?;
        match self {
            Self::All(points) => cable.set_through(points).map_err(value_error),
            Self::Hermite(points, tangents) => cable.set_hermite(points, tangents).map_err(value_error),
            Self::Some(_) => Err(PyTypeError::new_err("a cable takes all its joints at once, without indices")),
        }
    }
}
