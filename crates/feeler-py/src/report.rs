//! The answer about one pair of shapes at one pair of poses.

use crate::arrays::{Column, point};
use crate::contacts::{PyContacts, Row};
use crate::errors::{IncompleteError, query_error, value_error};
use crate::options::Options;
use crate::records::{Place, Record, STATES, state_code, word};
use crate::threads::interruptible;
use feeler::{Certificate, Gap, Pose, Query, Report, Shape};
use pyo3::prelude::*;

/// The answer as plain data, which can go into a pickle. Pairs of values hold A's first.
#[derive(Clone, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Answer {
    distance: f64,
    state: u8,
    points: [[f64; 3]; 2],
    places: [Place; 2],
    depth: Option<f64>,
    complete: bool,
    lower_bound: f64,
    certified: Option<bool>,
    objection: Option<String>,
    contacts: Vec<Row>,
}

/// What was asked, to draw it.
#[derive(Clone)]
pub struct Question {
    pub shapes: [Shape; 2],
    pub poses: [Pose; 2],
    pub query: Query,
}

/// The distance between two shapes, its witness points in the world frame, and their state.
///
/// A notebook shows it as a 3-D view. A pickle keeps the answer but not the shapes, so it has no view.
#[pyclass(name = "Report", module = "feeler", frozen)]
pub struct PyReport {
    answer: Answer,
    question: Option<Question>,
}

/// Why a report cannot be relied on, if it cannot.
pub fn doubt(report: &Report) -> Option<String> {
    if !report.complete {
        let (least, most) = (report.lower_bound, report.gap.distance);
        return Some(format!("the search did not finish; the distance is from {least} to {most}"));
    }
    Some(format!("the distance is not certified: {}", report.certificate?.objection?))
}

impl PyReport {
    pub fn of_gap(gap: &Gap, question: Option<Question>) -> Self {
        let answer = Answer {
            distance: gap.distance,
            state: state_code(gap.state),
            points: [gap.point_a.into(), gap.point_b.into()],
            places: [(&gap.feature_a).into(), (&gap.feature_b).into()],
            depth: gap.depth,
            complete: true,
            lower_bound: gap.distance,
            certified: None,
            objection: None,
            contacts: Vec::new(),
        };
        Self { answer, question }
    }

    /// The same for a search that may have given up.
    pub fn with_bound(mut self, complete: bool, lower_bound: f64) -> Self {
        (self.answer.complete, self.answer.lower_bound) = (complete, lower_bound);
        self
    }

    pub fn with_certificate(mut self, certificate: Option<Certificate>) -> Self {
        self.answer.certified = certificate.map(|certificate| certificate.holds());
        self.answer.objection = certificate.and_then(|certificate| Some(certificate.objection?.to_string()));
        self
    }

    /// An incomplete report is an exception, unless the options allow it.
    pub fn new(report: &Report, shapes: &[Shape; 2], poses: [Pose; 2], options: Options) -> PyResult<Self> {
        let Report { gap, complete, lower_bound, .. } = report;
        if let Some(message) = doubt(report).filter(|_| !options.partial) {
            return Err(IncompleteError::new_err((message, *lower_bound, gap.distance)));
        }
        let question = Question { shapes: shapes.clone(), poses, query: options.query };
        let mut made =
            Self::of_gap(gap, Some(question)).with_bound(*complete, *lower_bound).with_certificate(report.certificate);
        made.answer.contacts.extend(report.contacts.iter().map(Row::from));
        Ok(made)
    }
}

#[pymethods]
impl PyReport {
    /// The least distance. It is 0 unless the shapes are separated.
    #[getter]
    fn distance(&self) -> f64 {
        self.answer.distance
    }

    /// "separated", "touching" or "overlapping".
    #[getter]
    fn state(&self) -> &'static str {
        word(&STATES, self.answer.state)
    }

    /// The nearest point of A. In an overlap, a point of both bodies.
    #[getter]
    fn point_a<'py>(&self, py: Python<'py>) -> Column<'py, f64> {
        point(py, self.answer.points[0])
    }

    /// The nearest point of B. In an overlap, a point of both bodies.
    #[getter]
    fn point_b<'py>(&self, py: Python<'py>) -> Column<'py, f64> {
        point(py, self.answer.points[1])
    }

    /// The unit vector from `point_a` to `point_b`, or None unless the shapes are separated.
    #[getter]
    fn normal<'py>(&self, py: Python<'py>) -> Option<Column<'py, f64>> {
        let [a, b] = self.answer.points.map(feeler::DVec3::from);
        (b - a).try_normalize().filter(|_| self.answer.distance > 0.0).map(|normal| point(py, normal))
    }

    /// What `point_a` lies on.
    #[getter]
    fn feature_a<'py>(&self, py: Python<'py>) -> PyResult<Record<'py>> {
        self.answer.places[0].feature(py)
    }

    /// What `point_b` lies on.
    #[getter]
    fn feature_b<'py>(&self, py: Python<'py>) -> PyResult<Record<'py>> {
        self.answer.places[1].feature(py)
    }

    /// Where two convex shapes overlap, the shortest move that parts them. `penetration` gives one for any shapes.
    #[getter]
    fn depth(&self) -> Option<f64> {
        self.answer.depth
    }

    /// False if the search gave up, which needs `partial=True`. The distance is then from `lower_bound` to `distance`.
    #[getter]
    fn complete(&self) -> bool {
        self.answer.complete
    }

    /// The distance is no less than this. With `certify`, the verifier has proved that.
    #[getter]
    fn lower_bound(&self) -> f64 {
        self.answer.lower_bound
    }

    /// Whether the verifier's proof closed and agrees with the answer, or None without the option `certify`.
    #[getter]
    fn certified(&self) -> Option<bool> {
        self.answer.certified
    }

    /// Why the answer is not certified, which needs `partial=True`.
    #[getter]
    fn objection(&self) -> Option<&str> {
        self.answer.objection.as_deref()
    }

    /// Every contact within `max_distance`, nearest first. There are none without that option.
    #[getter]
    fn contacts(&self) -> PyContacts {
        PyContacts(self.answer.contacts.clone())
    }

    /// The page of `feeler distance --html`, which needs no network.
    fn html(&self, py: Python<'_>) -> PyResult<String> {
        let Question { shapes, poses, query } =
            self.question.clone().ok_or_else(|| value_error("this report has no shapes to draw"))?;

        // Asking again costs far less than the drawing, and spares every report a copy for it.
        let draw = move || {
            let report = query.run(&shapes[0], poses[0], &shapes[1], poses[1])?;
            Ok(feeler_cli::pages::pair(&shapes, poses, &report, &query))
        };
        interruptible(py, move |_| draw())?.map_err(query_error)
    }

    fn _repr_html_<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let frame = |_| py.import("feeler._notebook")?.call_method1("frame", (self.html(py)?,));
        self.question.as_ref().map(frame).transpose()
    }

    fn __repr__(&self) -> String {
        let unfinished = if self.answer.complete { "" } else { ", incomplete" };
        format!("<feeler.Report: {}, distance {}{unfinished}>", self.state(), self.answer.distance)
    }

    #[staticmethod]
    fn _restore(answer: Answer) -> Self {
        Self { answer, question: None }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Answer,))> {
        Ok((py.get_type::<Self>().getattr("_restore")?, (self.answer.clone(),)))
    }
}
