//! Every threshold of this crate, with its reason.

// Tolerances, as shares of the size of the solid.

/// Files declare uncertainties of up to a hundredth of a millimetre without needing them. Beyond this share of the
/// size, only what is measured at each edge counts.
pub(crate) const MAX_DECLARED: f64 = 1e-6;
/// A spline face was fitted about as well as its edges were, but one sloppy edge must not blur it beyond this share.
pub(crate) const MAX_INHERITED: f64 = 1e-5;
/// No sloppy edge hides an overlap elsewhere on its faces that is deeper than this share.
pub(crate) const MAX_HIDDEN: f64 = 1e-4;

// Merging.

/// Merged carriers stand for each other, so they must agree far better than any gap that matters: to this share of the
/// tolerance, or to the model's resolution.
pub(crate) const SAME_CARRIER: f64 = 0.01;
/// Axes at a smaller angle may be one. Whether the surfaces are is then measured.
pub(crate) const COAXIAL: f64 = 1e-6;
/// Merged faces or arcs that leave less than this angle of a turn go all round.
pub(crate) const ALL_BUT_CLOSED: f64 = 1e-6;

// Faces.

/// A range of angles within this of a turn is one, but for round-off.
pub(crate) const FULL_TURN: f64 = 1e-9;
/// A straight edge with a greater cosine to an axis of its plane gives no better box than the plane's own.
pub(crate) const ALONG_AXES: f64 = 0.9999;

// Edges.

/// No edge is forgiven more than this angle, however sloppy it is.
pub(crate) const MAX_SLACK: f64 = 0.02;
/// A normal of an arc is level with its spoke within this angle, beyond the edge's slack.
pub(crate) const LEVEL: f64 = 1e-7;
/// A span counts as curving towards its normals if they all lean towards its second derivative by this cosine, beyond
/// the slack.
pub(crate) const TOWARDS: f64 = 0.02;
/// A span that bends by less than this share of its length may be a level line of contact, or bend by rounding alone.
pub(crate) const STRAIGHT: f64 = 1e-6;
/// A side of a control polygon this much shorter than its span is what rounding leaves of a double point.
pub(crate) const STILL: f64 = 2e-12;
/// The solvers take a spline edge's tangent from a parabola near by, which may be off by this angle.
pub(crate) const SPAN_SLACK: f64 = 2e-8;

// Bounds.

/// A piece of revolution that turns less than this is as well bounded by its box as by a revolved bound.
pub(crate) const REVOLVED_FROM: f64 = 0.7;
/// What rounding leaves of a direction, with the twelve or more digits of a file.
pub(crate) const LEAST_SLACK: f64 = 1e-9;
/// A polygon round the unit circle whose sides turn by this much stands off it by 2%.
pub(crate) const HULL_STEP: f64 = 0.4;
/// The first polygon falls short of the half-space by this angle.
pub(crate) const HORIZON: f64 = 1e-4;
