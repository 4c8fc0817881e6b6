//! Why numbers do not make a cable.

use crate::thresholds::{MAX_COORDINATE, MAX_SPANS};
use feeler_contact::QueryError;

/// Why a cable cannot be made, moved or asked. Indices count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The message of each variant shows what its fields are.
pub enum CableError {
    /// The control points do not make whole spans.
    #[error("there are {found} control points, but n spans need 3n + 1: 4, 7, 10 and so on")]
    PointCount { found: usize },
    /// There are fewer than two joints.
    #[error("there are {found} points, but a cable needs at least 2")]
    TooFewPoints { found: usize },
    /// There is not one tangent for each point.
    #[error("there are {found} tangents for {expected} points")]
    TangentCount { expected: usize, found: usize },
    /// There are more than four million spans.
    #[error("there are {found} spans, but at most {MAX_SPANS} are allowed")]
    TooManySpans { found: usize },
    /// A deformation has another number of spans.
    #[error("the new points make {found} spans, but the cable has {expected}")]
    SpanCount { expected: usize, found: usize },
    /// A point has a coordinate that is NaN, infinite or beyond 1e40.
    #[error("point {index} is not finite, or is beyond {MAX_COORDINATE:e}")]
    BadPoint { index: usize },
    /// A tangent has a coordinate that is NaN, infinite or beyond 1e40.
    #[error("tangent {index} is not finite, or is beyond {MAX_COORDINATE:e}")]
    BadTangent { index: usize },
    /// All four control points of a span are the same.
    #[error("span {index} has no length")]
    EmptySpan { index: usize },
    /// The radius is negative or not finite.
    #[error("the radius is {value}, but must be finite and not negative")]
    BadRadius { value: f64 },
    /// The shape was not made from one cable.
    #[error("the shape is not a cable")]
    NotACable,
    /// The query has no answer.
    #[error(transparent)]
    Query(#[from] QueryError),
}
