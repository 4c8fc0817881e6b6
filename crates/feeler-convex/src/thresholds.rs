//! The limits and thresholds of the kernel. Shares are of a pair's *scale*: how far its coordinates reach in A's frame.

/// The largest coordinate or dimension. Search directions are of degree three in the lengths, and get squared.
pub(crate) const MAX_LENGTH: f64 = 1e40;

/// Lengths below this count as zero, for the same reason.
pub(crate) const MIN_LENGTH: f64 = 1e-50;

/// The share that rounding may take: a support point is rotated, moved, subtracted and projected, and a scan
/// gives up five bits of each height.
pub(crate) const ROUND_OFF: f64 = 32.0 * f64::EPSILON;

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

// GJK and Signed Volumes.

/// The plain steps end when one gains less than this share of the accuracy, which leaves the rest for their proof.
pub(crate) const STOP_SHARE: f64 = 0.25;
/// Steps before Newton's method is first tried on curved shapes, and between further attempts.
pub(crate) const FIRST_ATTEMPT: u32 = 3;
pub(crate) const BETWEEN_ATTEMPTS: u32 = 2;
/// Weights whose terms are more than this many times their sum have lost too many digits, and are measured exactly.
pub(crate) const MAX_CANCELLATION: f64 = 8.0;
/// A plain sum whose terms are each within a few units in the last place has the right sign above this share of them.
pub(crate) const SIGN_ERROR: f64 = 8.0 * f64::EPSILON;

// Newton's method on curved shapes.

/// Convergence is quadratic, so an attempt that needs more has the wrong features.
pub(crate) const MAX_NEWTON_STEPS: u32 = 10;
/// The tangent of the largest turn, beyond which the linear model means little.
pub(crate) const MAX_TURN: f64 = 0.5;
/// A turn after which the features are worth checking.
pub(crate) const SMALL_TURN: f64 = 0.1;
/// The cosine within which a direction is near enough to a flat end to try that first.
pub(crate) const FACING: f64 = 0.8;

// Penetration depth.

/// The witnesses of a depth are the nearest points once B is this many accuracies beyond it.
pub(crate) const WITNESS_GAP: f64 = 4.0;
/// A point is on an axis within this share of the round-off. Two such errors must leave room for the arithmetic.
pub(crate) const ON_AXIS: f64 = 0.25;
/// The plane of a face whose corner has a smaller sine is measured exactly. Curved shapes make many slivers, but need their
/// planes only to a share of the accuracy.
pub(crate) const SLIVER: f64 = 1.0 / 8.0;
pub(crate) const CURVED_SLIVER: f64 = 1.0 / 512.0;
/// A witness from plain arithmetic is taken if it is within this share of the error of a plane's height.
pub(crate) const WITNESS_ERROR: f64 = 0.25;
/// Beyond this many, the recent faces move to the heap.
pub(crate) const MAX_RECENT: usize = 96;
/// The bounds of a depth count as closed within this many round-offs: two for each.
pub(crate) const BOUND_ROUND_OFFS: f64 = 4.0;

// Hulls.

/// Indices are 32 bits wide, and a hull's builder makes several triangles for each point.
pub(crate) const MAX_POINTS: usize = 100_000_000;
/// Coordinates below this become zero, so that no product of three differences underflows in a predicate.
pub(crate) const FLUSH: f64 = 1e-80;
/// An edge that rises by less than this share of its length is level to round-off.
pub(crate) const LEVEL_EDGE: f64 = 8.0 * f64::EPSILON;
/// Edges that are more than 150° apart are nearly opposite. This is the square of that cosine.
pub(crate) const OPPOSITE_COS_SQ: f64 = 0.75;
/// Bounds the rounding of a slope: a unit edge dotted with a direction no longer than √3, in five rounded steps.
pub(crate) const LEVEL: f32 = 8.0 * f32::EPSILON;
/// With this many cells for each vertex most climbs start at the top.
pub(crate) const CELLS_PER_VERTEX: usize = 12;
/// Cells along a side of the cube of directions, at most: a table of 1.5 MB.
pub(crate) const MAX_SIDE: usize = 256;

// Batches.

/// Queries in one task: some tens of microseconds, which repays handing it to a thread.
pub(crate) const RUN: usize = 256;
