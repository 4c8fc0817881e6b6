//! Every threshold of this crate, with its reason.

// Input.

/// Exchange formats stop near 25; work per point grows with the square of the degree.
pub(crate) const MAX_DEGREE: usize = 64;
/// Squared lengths must not overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e100;

// Round-off.

/// What evaluation, the change to the Bézier basis and a few subdivisions lose of a coordinate.
pub(crate) const ROUND_OFF: f64 = 16.0 * f64::EPSILON;
/// Weights whose ratio is this near to 1 are equal.
pub(crate) const EQUAL_WEIGHTS: f64 = 4.0 * f64::EPSILON;

// Normals.

/// A derivative this much shorter than the other, each over its whole range, is taken as collapsed. So is the area
/// between two whose sine is less.
pub(crate) const COLLAPSED: f64 = 1e-7;
/// Where there is no normal, it is taken this share of the domain further in.
pub(crate) const JUST_INSIDE: f64 = 1e-6;
/// A coefficient this much shorter than the longest is zero, as at a pole whose control points agree to the digits of a
/// file. To drop it moves the surface by less than the resolution of a solid.
pub(crate) const VANISHING: f64 = 1e-9;
/// After so many halvings, a part of a side is so straight that the bound of its break is tight.
pub(crate) const MAX_SIDE_HALVINGS: u32 = 6;

// Curvature.

/// A curvature is told from zero if it is above this share of the largest,
pub(crate) const CURVED_OF_LARGEST: f64 = 1e-3;
/// and above this share of the inverse of the patch's size. Anything flatter may be a level line of contact.
pub(crate) const CURVED_OF_SIZE: f64 = 1e-6;

// Newton's method.

/// Only a minimum that is flat to a high order converges slowly, by a fixed share in each step.
pub(crate) const MAX_STEPS: usize = 120;
/// Newton doubles the digits, so a last step of this share of one polynomial piece leaves only round-off.
pub(crate) const LAST_STEP: f64 = 1e-6;
/// The same over many pieces, or where a tangent may vanish. A step that must be cut to this share of the box and still
/// leads uphill has met a crease.
pub(crate) const FINE_STEP: f64 = 1e-10;
/// A minimum this share of the box beyond a side counts as on it, so that no two neighbours both disown it.
pub(crate) const ON_SIDE: f64 = 1e-9;
/// A step that leads uphill is cut to this share.
pub(crate) const BACKTRACK: f64 = 0.3;
/// A second derivative of the distance below this share of the metric is round-off, as at a centre of curvature.
pub(crate) const LEAST_CURVATURE: f64 = 1e-12;
/// The mixed term of an indefinite Hessian is cut to this share of what would make it singular.
pub(crate) const NEARLY_SINGULAR: f64 = 0.999;
/// Where a curve stands still, the search starts again this share of the way to the middle of the range.
pub(crate) const NUDGE: f64 = 1e-3;

// Fitting.

/// Halving a span of this degree divides its error by 128.
pub(crate) const FIT_DEGREE: usize = 6;
/// What round-off alone gives to the error of a fit, as a share of the coordinates.
pub(crate) const FIT_ROUND_OFF: f64 = 256.0 * f64::EPSILON;
/// The share of a surface's tolerance for each direction. The two errors add up, and their product is left the rest.
pub(crate) const FIT_SHARE: f64 = 0.4;
/// What is smooth has converged long before so many halvings; what has a gap or a cusp never does.
pub(crate) const MAX_FIT_ROUNDS: usize = 14;
/// So many spans or patches of a fit take up to 60 MB.
pub(crate) const MAX_FIT_SPANS: usize = 20_000;
/// A pivot below this share of its diagonal entry has lost all but a few digits.
pub(crate) const LEAST_PIVOT: f64 = 1e-12;
