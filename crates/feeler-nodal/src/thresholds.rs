//! The thresholds of the crate, each with its reason.

/// A face faces a node if the cosine between their outward normals is below this, which is 6° past a right angle. The
/// flanks of two flush bodies are at a right angle to their end nodes, and tilt a little under load.
pub(crate) const FACING_COS: f64 = -0.1;

/// A foot is a local minimum of the distance unless an edge leaves it towards the node by more than this sine. It only
/// covers rounding.
pub(crate) const LEAN_SIN: f64 = 1e-9;

/// Whether a node is inside its own mesh is asked at a point this share of a triangle away from the node.
pub(crate) const PROBE_SHARE: f64 = 1e-6;
/// That point is off the triangle by this share of its distance from the node, so that it stays clear of the next
/// triangle in any crease of more than a degree.
pub(crate) const PROBE_LIFT: f64 = 0.01;
/// But it is this share of the largest coordinate from the node at least, so that the lift outweighs the rounding.
pub(crate) const PROBE_ROUNDING: f64 = 1e4 * f64::EPSILON;

/// A node lies on the skin of an exact shape within this share of the shape's size.
pub(crate) const ON_SKIN: f64 = 1e-9;
/// The most projections in the search for a face that faces a node. Each gains the ratio of the depth to the radius of
/// curvature.
pub(crate) const MAX_PROJECTIONS: usize = 32;

/// A node sleeps only if its bound clears the reach by this share of the lengths that went into it.
pub(crate) const SLEEP_ROUNDING: f64 = 1e-9;
/// The fewest nodes that are worth waking a thread.
pub(crate) const NODES_PER_JOB: usize = 512;
/// Larger lengths are refused, as in every query.
pub(crate) const MAX_LENGTH: f64 = 1e100;
