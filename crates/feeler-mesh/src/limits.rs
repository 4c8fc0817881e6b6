//! Every limit and rounding threshold of the crate.

/// Packs of eight triangles are numbered in 24 bits.
pub(crate) const MAX_TRIANGLES: usize = 100_000_000;
/// Cutting a concave polygon takes a time that grows with the square of its corners.
pub(crate) const MAX_CORNERS: usize = 20_000;
/// Eighth powers of lengths occur, and must not overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e30;
/// Nor may they underflow.
pub(crate) const MIN_SIZE: f64 = 1e-30;
/// As far as a pose may reach.
pub(crate) const MAX_POINT: f64 = 1e100;

/// The error of a length computed in `f64`, as a share of the largest coordinate that went into it.
pub(crate) const ROUNDING: f64 = 64.0 * f64::EPSILON;
/// The least tolerance of a mesh, as a share of its largest coordinate: poses round too, and long chains of them more.
pub(crate) const LEAST_TOLERANCE: f64 = 1e-12;
/// The error of a bound computed in `f32`, as a share of the unit that it was computed in. Some twenty roundings of
/// values up to 2 go into one. The tests that compare with brute force at many scales pin it.
pub(crate) const BOUND_SLACK: f32 = 4e-6;
/// What is taken off a cosine computed in `f32`.
pub(crate) const COSINE_SLACK: f32 = 2e-6;
/// A triangle whose height is under this share of its longest side has no normal to speak of.
pub(crate) const FLAT_TRIANGLE: f64 = 1e-11;
/// Directions are parallel when the square of their sine is under this.
pub(crate) const PARALLEL_SIN_SQ: f64 = 1e-24;
/// Welding moves a vertex by at most this share of the shortest open edge at it, so it cannot fold a small feature.
pub(crate) const WELD_SHARE: f64 = 0.01;
/// The most that the tolerance is taken to tilt an edge or a face, however small that is.
pub(crate) const MAX_SLOPE_ERROR: f64 = 1e-4;
/// A slope beyond all that is forgiven when a contact is judged: that error on either side, the same for the line between
/// two near points, and the slope that counts as level.
pub(crate) const CLEAR_SLOPE: f64 = 4.0 * MAX_SLOPE_ERROR;
/// At a vertex of more triangles than this, going round it once for each of them would take quadratic time.
pub(crate) const HUB: usize = 48;
/// The material beside a cell of a shared volume's boundary is tried this many roundings off it. Nearer faces coincide.
pub(crate) const CELL_OFFSET: f64 = 16.0;
