//! The answers that are plain dataclasses, in `python/feeler/_records.py`.

use crate::arrays::{column, table, words};
use feeler::{ContactKind, Feature, FeatureKind, State};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

pub type Record<'py> = Bound<'py, PyAny>;

/// An instance of the class of that name, with its fields in order.
pub fn record<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> PyResult<Record<'py>> {
    py.import("feeler._records")?.getattr(class)?.call1(fields)
}

pub const STATES: [&str; 3] = ["separated", "touching", "overlapping"];
pub const CONTACT_KINDS: [&str; 3] = ["isolated", "conformal", "quasi"];
const FEATURE_KINDS: [&str; 3] = ["vertex", "edge", "face"];

/// A state as an index into [`STATES`].
pub fn state_code(state: State) -> u8 {
    match state {
        State::Separated => 0,
        State::Touching => 1,
        State::Overlapping => 2,
    }
}

/// A kind as an index into [`CONTACT_KINDS`].
pub fn kind_code(kind: ContactKind) -> u8 {
    match kind {
        ContactKind::Conformal => 1,
        ContactKind::Quasi => 2,
        _ => 0,
    }
}

/// The word for a code, or none for a code that has none.
pub fn word(words: &[&'static str], code: u8) -> &'static str {
    words.get(usize::from(code)).copied().unwrap_or_default()
}

/// A feature as plain data, which can go into a pickle.
#[derive(Clone, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Place {
    pub part: String,
    pub part_index: usize,
    pub kind: u8,
    pub id: u64,
    pub parameters: [f64; 2],
}

impl From<&Feature> for Place {
    fn from(feature: &Feature) -> Self {
        let kind = match feature.kind {
            FeatureKind::Vertex => 0,
            FeatureKind::Edge => 1,
            FeatureKind::Face => 2,
        };
        let (part_index, id, parameters) = (feature.part_index, feature.id, feature.parameters.into());
        Self { part: feature.part().to_owned(), part_index, kind, id, parameters }
    }
}

impl Place {
    /// What stands in the arrays for a ray that misses.
    pub fn nowhere() -> Self {
        Self { part: String::new(), part_index: 0, kind: u8::MAX, id: 0, parameters: [f64::NAN; 2] }
    }

    pub fn feature<'py>(&self, py: Python<'py>) -> PyResult<Record<'py>> {
        let Self { part, part_index, kind, id, parameters: [u, v] } = self;
        record(py, "Feature", (part, part_index, word(&FEATURE_KINDS, *kind), id, (u, v)))
    }

    /// The same for many, as arrays.
    pub fn features<'py>(py: Python<'py>, places: &[&Self]) -> PyResult<Record<'py>> {
        let fields = (
            words(py, places.iter().map(|place| place.part.as_str()))?,
            column(py, places.iter().map(|place| place.part_index as i64)),
            words(py, places.iter().map(|place| word(&FEATURE_KINDS, place.kind)))?,
            column(py, places.iter().map(|place| place.id as i64)),
            table(py, places.iter().map(|place| place.parameters)),
        );
        record(py, "Features", fields)
    }
}
