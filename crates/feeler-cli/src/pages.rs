//! The pages of `--html` for shapes that come from no file, as the Python package shows them in a notebook.

use crate::html::Page;
use crate::outcome::Outcome;
pub use crate::outcome::{Mechanism, MotionKind};
use feeler::bodies::{BodyRef, placed_bodies};
use feeler::{Finding, Part, Pose, Query, Report, Shape};

/// Exact solids come from STEP, and so are in millimetres. Of other bodies nothing is known.
fn unit<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> &'static str {
    let is_cad = |shape| placed_bodies(shape).any(|piece| matches!(piece.body, BodyRef::Solid(_)));
    if shapes.into_iter().any(is_cad) { "mm" } else { "" }
}

/// The page of `feeler distance` or `feeler contacts`.
pub fn pair(shapes: &[Shape; 2], poses: [Pose; 2], report: &Report, query: &Query) -> String {
    Page::of_shapes(shapes, poses, unit(shapes), report, query).to_html()
}

/// The page of `feeler clearance`.
pub fn clearance(parts: &[Part], min: f64, mechanism: Option<Mechanism>, findings: &[Finding]) -> String {
    let (unit, rows) = (unit(parts.iter().map(Part::shape)), Outcome::rows(findings, None));
    let outcome = Outcome { parts, unit, min, mechanism, rows, review: None };
    Page::of_clearance("the assembly", &outcome, Vec::new()).to_html()
}
