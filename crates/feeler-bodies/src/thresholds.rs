//! The thresholds of the crate, with their reasons.

/// The boundary that is built for a convex shape is within this share of its size of the shape itself.
pub(crate) const BOUNDARY_TOLERANCE: f64 = 1e-8;

// Outlines.

/// The directions that an outline starts from in each coordinate plane. They also round a disc, which has no other.
pub(crate) const FIRST_DIRECTIONS: u32 = 64;
/// Each round cuts the error of a curved skin to about a third.
pub(crate) const MAX_ROUNDS: usize = 12;
