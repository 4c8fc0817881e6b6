//! The keyword options that the queries share.

use crate::errors::{naming, query_error, value_error};
use feeler::Query;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub type Keywords<'py> = Bound<'py, PyDict>;

/// What every search takes.
pub const LIMITS: &[&str] = &["budget", "parallel"];
pub const PARTIAL: &[&str] = &["partial"];
pub const ACCURACY: &[&str] = &["accuracy"];
pub const CERTIFY: &[&str] = &["certify"];
pub const CUTOFF: &[&str] = &["max_distance"];
/// What only has a meaning with a cut-off.
pub const CONTACTS: &[&str] = &["margin_a", "margin_b", "max_depth", "angle", "conformal_points", "max_contacts"];

#[derive(Clone, Copy)]
pub struct Options {
    pub query: Query,
    /// Whether a search that gives up is an answer, and no exception.
    pub partial: bool,
}

/// The value of a keyword, unless it is missing or None.
fn get<'py, T: FromPyObjectOwned<'py>>(keywords: &Bound<'py, PyDict>, name: &str) -> PyResult<Option<T>> {
    let Some(value) = keywords.get_item(name)?.filter(|value| !value.is_none()) else { return Ok(None) };
    value.extract().map(Some).map_err(|error: T::Error| naming(keywords.py(), name, error.into()))
}

impl Options {
    /// Reads the keywords, which must be among the `allowed` groups.
    pub fn new(keywords: Option<&Keywords<'_>>, allowed: &[&[&str]]) -> PyResult<Self> {
        Self::with_cutoff(None, keywords, allowed)
    }

    /// The same for a call that has `max_distance` as an argument of its own.
    pub fn with_cutoff(cutoff: Option<f64>, keywords: Option<&Keywords<'_>>, allowed: &[&[&str]]) -> PyResult<Self> {
        let cutoff =
            cutoff.map_or_else(|| keywords.map_or(Ok(None), |it| get(it, "max_distance")), |it| Ok(Some(it)))?;
        let mut options = Self { query: cutoff.map_or(Query::new(), Query::within), partial: false };
        if let Some(keywords) = keywords {
            for key in keywords.keys() {
                options.set(keywords, key.extract()?, allowed)?;
            }
        }
        options.query.validate().map_err(query_error)?;
        Ok(options)
    }

    fn set(&mut self, keywords: &Bound<'_, PyDict>, name: &str, allowed: &[&[&str]]) -> PyResult<()> {
        if !allowed.iter().any(|group| group.contains(&name)) {
            let known = allowed.concat().join(", ");
            return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'; the options are {known}")));
        }
        if CONTACTS.contains(&name) && self.query.max_distance().is_none() {
            return Err(value_error(format!("{name} is an option of contacts, so it needs max_distance")));
        }

        let query = self.query;
        let changed = match name {
            "budget" => get(keywords, name)?.map(|steps| query.budget(steps)),
            "parallel" => get(keywords, name)?.map(|allowed| query.parallel(allowed)),
            "accuracy" => get(keywords, name)?.map(|length| query.accuracy(length)),
            "max_depth" => get(keywords, name)?.map(|depth| query.max_depth(depth)),
            "angle" => get(keywords, name)?.map(|radians| query.angle(radians)),
            "conformal_points" => get(keywords, name)?.map(|count| query.conformal_points(count)),
            "max_contacts" => get(keywords, name)?.map(|count| query.max_contacts(count)),
            "certify" => get(keywords, name)?.map(|width| query.certify(width)),
            "margin_a" | "margin_b" => {
                let [a, b] = ["margin_a", "margin_b"].map(|name| get(keywords, name));
                Some(query.margins(a?.unwrap_or(0.0), b?.unwrap_or(0.0)))
            }
            "partial" => {
                self.partial = get(keywords, name)?.unwrap_or(false);
                None
            }
            // The cut-off was read first.
            _ => None,
        };
        self.query = changed.unwrap_or(query);
        Ok(())
    }
}
