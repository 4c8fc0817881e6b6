//! Splines that follow a function, or pass through or near points.

mod function;
mod points;

/// A spline that follows something, and how well.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Fit<S> {
    /// The spline.
    pub spline: S,
    /// The largest distance that was measured between the spline and what it follows, at equal parameters.
    pub error: f64,
    /// False if a tolerance was asked for and halving did not reach it, as at a gap or a cusp.
    pub converged: bool,
}
