//! All local minima of the distance between two pieces of curves or surfaces.

mod canonical;
mod crossing;
#[allow(missing_docs)]
mod cut;
mod field;
mod freeform;
#[allow(missing_docs)]
mod geometry;
#[allow(missing_docs)]
mod pair;
mod sampled;
#[allow(missing_docs)]
mod task;
#[allow(missing_docs)]
mod view;

/// Plumbing for the sister crates. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::cut::{Cell, cut_curve, cut_surface};
    pub use crate::geometry::{Face, Geometry, Patch, Span, SpanCurve};
    pub use crate::pair::solve;
    pub use crate::task::{Critical, FLAT_SLOPE, Meeting, Outcome, Sink, Task};
    pub use crate::view::View;
}
