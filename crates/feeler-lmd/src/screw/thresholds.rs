//! The thresholds of the search between threads. They decide what it takes on, and none decides what it proves.

/// An edge follows a screw if its tangents are within this sine of the motion. Splines that are 1e-3 of the radius off
/// their helix stay below it.
pub(super) const FOLLOWS: f64 = 0.01;
/// The same for the lines of a patch, and for the edges that share one track.
pub(super) const HELICAL: f64 = 0.02;
/// The other lines of a patch must cross the screw with at least this sine. Those of a twisted flat section do not.
pub(super) const LEAST_CROSSING: f64 = 0.7;
/// An edge that turns by less than this says too little about its axis.
pub(super) const LEAST_TURN: f64 = 0.4;
/// A helix whose lead angle has a smaller tangent than this is a circle.
pub(super) const LEAST_LEAD: f64 = 1e-3;
/// Each round of fitting a screw takes in edges from farther along its axis.
pub(super) const FITTING_ROUNDS: usize = 3;
/// Any further threads of one solid are searched like other splines.
pub(super) const MAX_SCREWS: usize = 256;

/// A part that is modelled turns by no more than this to either side.
pub(super) const MODELLED_TURN: f64 = 0.11;
/// It is halved, at most so often, until its drift is known to this share of the radius: a hundredth of a usual ripple.
pub(super) const MAX_HALVINGS: u32 = 3;
pub(super) const SHARP_DRIFT: f64 = 5e-7;
/// No piece of a thread turns by more than this to either side.
pub(super) const MAX_TURN: f64 = 0.8;
/// An edge that moves through the profile by more than this many radii in a radian counts as standing across the thread.
pub(super) const MAX_DRIFT: f64 = 1.5;
/// The normals of a track lean from its own by no more than these tangents: in the profile, and round the axis.
pub(super) const MAX_SLOPE: f64 = 0.6;
pub(super) const MAX_LEAD: f64 = 1.2;
/// A bound of the product of the lengths of a normal and a tangent that have those slopes and a main component of 1.
pub(super) const MAX_LENGTHS: f64 = 2.0;

/// An edge across the thread is a seam if its normals are within this angle of their middle.
pub(super) const THIN_SEAM: f64 = 0.05;
/// An angle changes the slopes of a normal by at most this many times itself.
pub(super) const SECANT_SQ: f64 = 4.0;

/// Pieces share a track if their profiles are within this share of the radius, and this share of the lead.
pub(super) const SAME_PLACE: [f64; 2] = [0.005, 0.02];
/// And if their normals are within this cosine.
pub(super) const SAME_NORMAL: f64 = 0.999;
/// A track is stored without holes, so a piece this many turns from its first starts another.
pub(super) const MAX_TURNS: f64 = 64.0;
/// A face of revolution belongs to a thread if its axis is within this share of the radius.
pub(super) const COAXIAL: f64 = 1e-3;
/// A break of a curve of up to this angle is forgiven by the solvers, so it makes no minimum on a crest.
pub(super) const SLIGHT_KINK: f64 = crate::freeform::SLIGHT_KINK;
/// Stands for no bound. Its square is still finite.
pub(super) const UNBOUNDED: f64 = 1e100;

/// Threads are mated if their leads agree to this share, and their axes to this sine.
pub(super) const SAME_LEAD: f64 = 0.05;
pub(super) const MAX_TILT: f64 = 0.1;
/// And if the distance between their axes and the largest gap of interest are each below this share of the radius.
pub(super) const MAX_OFFSET: f64 = 0.2;
/// A bound of `asin(x) / x` for the angles that this leaves.
pub(super) const ARC_OVER_CHORD: f64 = 1.06;
/// Slices are not split once the two ends of a gap may lie this many of the smaller ones apart.
pub(super) const MAX_WINDOW: f64 = 3.0;
/// A window at the end of a piece keeps this share of it, so that its slopes are not lost in rounding.
pub(super) const LEAST_WINDOW: f64 = 0.02;
/// The solvers take a gap for level at up to this many flat slopes, and let a foot lie this many tolerances off its piece.
pub(super) const LEVEL_SLOPES: f64 = 100.0;
pub(super) const FOOT_TOLERANCES: f64 = 4.0;

/// Under an accuracy, a contact speaks for the level sectors whose middle is within this cosine round the axis: 35°.
pub(super) const COVERED_COS: f64 = 0.82;
/// In the profile, their normals must be within this cosine of its own.
pub(super) const COVERED_NORMAL: f64 = 0.95;

/// With so many terms, the series of the arctangent is right to rounding up to [`MAX_HALF_TANGENT`].
pub(super) const ARCTANGENT_TERMS: u32 = 9;
pub(super) const MAX_HALF_TANGENT: f64 = 0.12;
/// The angle must grow at no less than this share of its mean rate. Newton's method then inverts it in so many steps.
pub(super) const STEADY: f64 = 0.5;
pub(super) const INVERSION_STEPS: usize = 3;

/// A sleeve carries on under its concave borders for as far as the depth, so it reaches this many times as far.
pub(super) const CARRIED_ON: f64 = 2.0;
