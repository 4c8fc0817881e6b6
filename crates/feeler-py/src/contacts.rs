//! Contacts as arrays. Each array is made when it is asked for, so a frame pays only for what is read.

use crate::arrays::{Column, Table, column, table, words};
use crate::records::{CONTACT_KINDS, Place, Record, kind_code, word};
use feeler::Contact;
use pyo3::prelude::*;

/// One contact as plain data, which can go into a pickle. Pairs of values hold A's first.
#[derive(Clone, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Row {
    id: u64,
    gap: f64,
    kind: u8,
    normal: [f64; 3],
    points: [[f64; 3]; 2],
    local_points: [[f64; 3]; 2],
    gradients: [[f64; 6]; 2],
    curvatures: [[f64; 2]; 2],
    places: [Place; 2],
}

impl From<&Contact> for Row {
    fn from(contact: &Contact) -> Self {
        let gradient = contact.gap_gradient();
        let halves = [[gradient.translation_a, gradient.rotation_a], [gradient.translation_b, gradient.rotation_b]];
        Self {
            id: contact.id,
            gap: contact.gap,
            kind: kind_code(contact.kind),
            normal: contact.normal.into(),
            points: [contact.point_a.into(), contact.point_b.into()],
            local_points: [contact.local_a.into(), contact.local_b.into()],
            gradients: halves.map(|[shift, turn]| [shift.x, shift.y, shift.z, turn.x, turn.y, turn.z]),
            curvatures: [contact.curvature_a, contact.curvature_b].map(|curvature| [curvature.along, curvature.across]),
            places: [(&contact.feature_a).into(), (&contact.feature_b).into()],
        }
    }
}

/// Local minima of the distance, as arrays with one row for each. Points and directions are in the world frame.
#[pyclass(name = "Contacts", module = "feeler", frozen)]
pub struct PyContacts(pub Vec<Row>);

impl PyContacts {
    pub fn new<'a>(contacts: impl IntoIterator<Item = &'a Contact>) -> Self {
        Self(contacts.into_iter().map(Row::from).collect())
    }

    fn table<'py, const WIDTH: usize>(&self, py: Python<'py>, of: impl Fn(&Row) -> [f64; WIDTH]) -> Table<'py, f64> {
        table(py, self.0.iter().map(of))
    }

    fn features<'py>(&self, py: Python<'py>, side: usize) -> PyResult<Record<'py>> {
        Place::features(py, &self.0.iter().map(|row| &row.places[side]).collect::<Vec<_>>())
    }
}

#[pymethods]
impl PyContacts {
    /// Under a Tracker or a Scene, an id lasts as long as its contact, and is never used again.
    #[getter]
    fn id<'py>(&self, py: Python<'py>) -> Column<'py, i64> {
        column(py, self.0.iter().map(|row| row.id as i64))
    }

    /// The gaps along the normals, less the margins. They are negative in penetration.
    #[getter]
    fn gap<'py>(&self, py: Python<'py>) -> Column<'py, f64> {
        column(py, self.0.iter().map(|row| row.gap))
    }

    /// "isolated", "conformal" (one of a few that span a line or an area) or "quasi" (admitted by `angle`).
    #[getter]
    fn kind<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        words(py, self.0.iter().map(|row| word(&CONTACT_KINDS, row.kind)))
    }

    /// N × 3 unit normals, out of A and into B.
    #[getter]
    fn normal<'py>(&self, py: Python<'py>) -> Table<'py, f64> {
        self.table(py, |row| row.normal)
    }

    /// N × 3 points on A.
    #[getter]
    fn point_a<'py>(&self, py: Python<'py>) -> Table<'py, f64> {
        self.table(py, |row| row.points[0])
    }

    /// N × 3 points on B.
    #[getter]
    fn point_b<'py>(&self, py: Python<'py>) -> Table<'py, f64> {
        self.table(py, |row| row.points[1])
    }

    /// The points on A, in A's own frame.
    #[getter]
    fn local_a<'py>(&self, py: Python<'py>) -> Table<'py, f64> {
        self.table(py, |row| row.local_points[0])
    }

    /// The points on B, in B's own frame.
    #[getter]
    fn local_b<'py>(&self, py: Python<'py>) -> Table<'py, f64> {
        self.table(py, |row| row.local_points[1])
    }

    /// N × 6 derivatives of the gaps: by a translation of A, then by a rotation about its origin, along the world's axes.
    #[getter]
    fn jacobian_a<'py>(&self, py: Python<'py>) -> Table<'py, f64> {
        self.table(py, |row| row.gradients[0])
    }

    /// The same for B.
    #[getter]
    fn jacobian_b<'py>(&self, py: Python<'py>) -> Table<'py, f64> {
        self.table(py, |row| row.gradients[1])
    }

    /// N × 2 principal curvatures of A, the lesser first. Convex is positive, and sharp is infinite.
    #[getter]
    fn curvature_a<'py>(&self, py: Python<'py>) -> Table<'py, f64> {
        self.table(py, |row| row.curvatures[0])
    }

    /// The same for B.
    #[getter]
    fn curvature_b<'py>(&self, py: Python<'py>) -> Table<'py, f64> {
        self.table(py, |row| row.curvatures[1])
    }

    /// What the points on A lie on.
    #[getter]
    fn feature_a<'py>(&self, py: Python<'py>) -> PyResult<Record<'py>> {
        self.features(py, 0)
    }

    /// What the points on B lie on.
    #[getter]
    fn feature_b<'py>(&self, py: Python<'py>) -> PyResult<Record<'py>> {
        self.features(py, 1)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __repr__(&self) -> String {
        match self.0.iter().map(|row| row.gap).reduce(f64::min) {
            Some(least) => format!("<feeler.Contacts: {}, the least gap {least}>", self.0.len()),
            None => "<feeler.Contacts: none>".into(),
        }
    }

    #[staticmethod]
    fn _restore(rows: Vec<Row>) -> Self {
        Self(rows)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<Row>,))> {
        Ok((py.get_type::<Self>().getattr("_restore")?, (self.0.clone(),)))
    }
}
