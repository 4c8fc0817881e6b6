//! Every threshold of this crate, with its reason.

// Input.

/// Squared lengths of differences of coordinates must not overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e100;
/// How far from 1 the length of a quaternion may be. Files that print four digits stay within it.
pub(crate) const UNIT_SLACK: f64 = 1e-3;
/// How far from 1 the length of an axis may be, and how far from a right angle two axes. Axes are used as they are
/// given, so this admits only the round-off of a long product of frames.
pub(crate) const AXIS_SLACK: f64 = 1e-9;

// Round-off.

/// The cross product of two vectors is mostly round-off where the sine between them is below the root of this.
pub(crate) const PARALLEL_SIN_SQ: f64 = 1e-24;
/// What round-off may leave between a cone and a direction that it was built from.
pub(crate) const CONE_ROUND_OFF: f64 = 16.0 * f64::EPSILON;
/// What the rough arccosine may be off by. The test `the_rough_arccosine_keeps_its_promise` pins it.
pub(crate) const ACOS_ERROR: f64 = 1e-4;

// The choice of a cone. These change how much is culled, and no answer.

/// A cone narrower than this angle also bounds the line between two points, which no band does, so none is tried.
pub(crate) const NARROW: f64 = 0.5;
/// A bound of normals is judged by the directions within this angle of it, since the other body's normals spread too.
pub(crate) const TYPICAL_SPREAD: f64 = 0.3;
/// Directions farther than this cosine from their mean make a polyhedral cone too blunt to cull anything.
pub(crate) const MIN_COS: f64 = 0.2;

// Roots.

/// Halving alone reaches round-off in fewer steps.
pub(crate) const MAX_ROOT_STEPS: usize = 100;
/// Newton's step is trusted if it is shorter than this share of the step before, so that it never does much worse than
/// halving.
pub(crate) const SHRINKING: f64 = 0.75;
