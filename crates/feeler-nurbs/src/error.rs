//! Why numbers do not make a spline.

use std::fmt;

/// The parameter that a knot vector belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// A curve's only parameter.
    T,
    /// A surface's first parameter.
    U,
    /// A surface's second parameter.
    V,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::T => "t",
            Self::U => "u",
            Self::V => "v",
        })
    }
}

impl Direction {
    /// The index of a surface's parameter.
    pub(crate) fn axis(self) -> Result<usize, NurbsError> {
        match self {
            Self::T => Err(NurbsError::BadDirection),
            Self::U => Ok(0),
            Self::V => Ok(1),
        }
    }
}

/// Why numbers do not make a spline. Indices count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The message of each variant shows what its fields are.
pub enum NurbsError {
    /// The degree is 0 or above 64.
    #[error("the degree in {direction} is {degree}, but must be from 1 to {}", crate::thresholds::MAX_DEGREE)]
    BadDegree { direction: Direction, degree: usize },
    /// There are too few knots for even one span.
    #[error("{found} knots in {direction} are too few for degree {degree}, which needs {}", 2 * degree + 2)]
    TooFewKnots { direction: Direction, degree: usize, found: usize },
    /// There are too few control points for even one span.
    #[error("{found} control points in {direction} are too few for degree {degree}")]
    TooFewPoints { direction: Direction, degree: usize, found: usize },
    /// The angle of an arc or a revolution is out of range.
    #[error("the angle is {value}, but must be above 0 and at most 2π")]
    BadAngle { value: f64 },
    /// A knot is NaN or infinite.
    #[error("knot {index} in {direction} is not finite")]
    KnotNotFinite { direction: Direction, index: usize },
    /// A knot is below the one before it.
    #[error("knot {index} in {direction} is {value}, below the knot before it")]
    KnotDecreasing { direction: Direction, index: usize, value: f64 },
    /// An inner knot is repeated more often than the degree, which would tear the spline.
    #[error("knot {index} in {direction}, {value}, is repeated more often than the degree allows")]
    KnotRepeated { direction: Direction, index: usize, value: f64 },
    /// The knots leave the parameter no range.
    #[error("the knots in {direction} leave the parameter no range")]
    EmptyDomain { direction: Direction },
    /// The control net is not of the size that the knots and degrees call for.
    #[error("there are {found} control points, but the knots and degree call for {expected}")]
    PointCount { expected: usize, found: usize },
    /// There is not one weight for each control point.
    #[error("there are {found} weights for {expected} control points")]
    WeightCount { expected: usize, found: usize },
    /// A control point has a coordinate that is NaN, infinite or beyond 1e100.
    #[error("control point {index} is not finite")]
    BadPoint { index: usize },
    /// A weight is not a positive finite number.
    #[error("weight {index} is {value}, but must be positive and finite")]
    BadWeight { index: usize, value: f64 },
    /// A parameter at which a spline is to be cut, or given a knot, is not within its domain.
    #[error("{value} is not within the domain, from {start} to {end}")]
    OutsideDomain { value: f64, start: f64, end: f64 },
    /// A range does not increase.
    #[error("the range from {start} to {end} is empty")]
    EmptyRange { start: f64, end: f64 },
    /// A surface is asked for the parameter of a curve.
    #[error("a surface has the parameters u and v, and no t")]
    BadDirection,
    /// A point that is to be fitted is the same as the one before it. On a surface, a whole row or column is.
    #[error("point {index} in {direction} is the same as the one before it")]
    RepeatedPoint { direction: Direction, index: usize },
    /// The points leave a control point of the fit free.
    #[error("the points are too few, or too unevenly spread, to fix every control point")]
    Underdetermined,
}
