//! The limits and thresholds of the kernel. Shares are of a pair's *scale*: how far its coordinates reach in A's frame.

/// The largest coordinate or dimension. Search directions are of degree three in the lengths, and get squared.
pub(crate) const MAX_LENGTH: f64 = 1e40;

/// Lengths below this count as zero, for the same reason.
pub(crate) const MIN_LENGTH: f64 = 1e-50;

/// The share that rounding may take: a support point is rotated, moved, subtracted and projected, and a scan
/// gives up five bits of each height.
pub(crate) const ROUNDING: f64 = 32.0 * f64::EPSILON;

/// The share to which the bounds are closed where a shape is curved.
pub(crate) const CURVED_ACCURACY: f64 = 1e-10;

/// The share that must do for a curved depth after [`RING_EXPANSIONS`]. That many are needed only where a whole ring of
/// directions is about equally deep, as between nearly coaxial cylinders.
pub(crate) const RING_ACCURACY: f64 = 1e-7;
pub(crate) const RING_EXPANSIONS: u32 = 2000;

/// Steps in plain arithmetic before the exact sub-algorithm takes over. Polytopes need about five.
pub(crate) const MAX_PLAIN_STEPS: u32 = 64;

/// Steps with the exact sub-algorithm, each of which gets strictly nearer. A backstop for faulty support maps.
pub(crate) const MAX_EXACT_STEPS: u32 = 1000;

/// Vertices of the expanding polytope. A rim needs 10,000 to stay within [`RING_ACCURACY`], and there may be four.
pub(crate) const MAX_EXPANSIONS: u32 = 60_000;
