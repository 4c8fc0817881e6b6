//! The limits and thresholds of the reader, with their reasons.

// Tables.

/// How many lines may stand above the header.
pub(crate) const MAX_TITLE_LINES: usize = 1000;
/// A longer line is no header, and is not searched.
pub(crate) const MAX_HEADER_BYTES: usize = 1 << 20;
/// Three coordinates and a matrix.
pub(crate) const MAX_VALUES: usize = 12;

// Rotations.

/// The columns of a rotation matrix may be this far from orthonormal, as a quaternion may from unit length.
pub(crate) const MATRIX_SLACK: f64 = 1e-3;
