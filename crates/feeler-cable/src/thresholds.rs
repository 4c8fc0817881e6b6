//! Every limit and threshold of the crate, with its reason.

// Limits of size

/// Fourth powers of lengths must not overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e40;
/// A node's number holds its span and nine more bits.
pub(crate) const MAX_SPANS: usize = 4_000_000;

// Rounding

/// A cable's tolerance, as a share of its largest coordinate.
pub(crate) const ROUND_OFF: f64 = 64.0 * f64::EPSILON;
/// A tangent may be off by so many tolerances over the length of a span, since the spans may be uneven.
pub(crate) const TANGENT_ERROR: f64 = 10.0;
/// For that, a cable counts as having at least so many spans, since a solver gets only a part of one.
pub(crate) const LEAST_SPANS: usize = 4;
/// A point is at a corner within so many tolerances, and the culling tests allow as many of them and of level slopes.
pub(crate) const FORGIVEN: f64 = 4.0;
/// A slope beyond any that is taken for level, even between samples of a line of contact.
pub(crate) const STEEPEST_LEVEL: f64 = 2e-3;
/// Where the speed is below this share of the acceleration, the curve has stopped: at a cusp, or a doubled point.
pub(crate) const STOPPED: f64 = 1e-9;
/// The solvers read a span's tangent off a parabola near by, which may be off by this angle.
pub(crate) const SOLVER_SLACK: f64 = 2e-8;
/// A joint that breaks by more than this angle is a corner. The solvers take ten times as much for rounding.
pub(crate) const MAX_KINK: f64 = 1e-10;

// The parts of a span

/// Only a cusp or a point of zero speed is still rough after this many halvings.
pub(crate) const MAX_HALVINGS: u32 = 7;
/// The pair solvers take parts whose control polygon turns from its chord by no more than this cosine, of 0.2 radians.
pub(crate) const FLAT_COS: f64 = 0.980_066_577_841_241_6;
/// Its sides must also differ in length by no more than this ratio.
pub(crate) const MAX_UNEVEN: f64 = 1.8;
/// The spread that is stated where the tangents have no useful bound.
pub(crate) const BLUNT: f64 = 1e3;

// Checking the bounds

/// The intervals into which each part is sampled.
pub(crate) const SAMPLES: u32 = 12;
/// The angle by which a sampled tangent may miss its cone.
pub(crate) const SAMPLE_ANGLE: f64 = 1e-7;
