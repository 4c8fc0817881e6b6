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

// The normals along an edge.

/// An edge counts as concave, and holds no contact, if it is so by more than this angle throughout.
pub(crate) const CONCAVE: f64 = 2e-3;
/// Faces that turn back by more than this may be a crack or a knife, which only their curvatures tell apart.
pub(crate) const FOLDED_BACK: f64 = 3.0;
/// Directions are given a range of angles if all are within this cosine of their mean.
pub(crate) const MIN_COS: f64 = 0.1;
/// A circle and a face are taken to share their axis if that costs less than this angle, which is then added.
pub(crate) const NEARLY_COAXIAL: f64 = 1e-4;
/// Any other arc is enclosed in parts of this angle,
pub(crate) const ARC_STEP: f64 = 0.3;
/// and a line beside a spline in this many parts.
pub(crate) const LINE_STEPS: u32 = 4;
/// The normals of so many patches are kept: a band meets four where it passes a crossing of knot lines.
pub(crate) const KEPT_PATCHES: usize = 4;

// Creases.

/// A smaller break of the normal is left to the patches on either side, which forgive it.
pub(crate) const MIN_CREASE: f64 = 1e-6;
/// Lines of control points nearer than this share of the surface's size coincide.
pub(crate) const COINCIDENT: f64 = 1e-9;
/// Where a surface stands still at a crease, its shape is read this share of a span beside it.
pub(crate) const BESIDE: f64 = 1e-4;
/// A step of this share of a face chooses the patch on one side of a knot line.
pub(crate) const INTO_PATCH: f64 = 1e-9;
/// Where a crease itself breaks by more than this angle there is a corner, so its spans need not forgive that.
pub(crate) const MAX_CREASE_KINK: f64 = 1e-3;

// Corners.

/// Rays that stand for the directions out of a pole.
pub(crate) const POLE_RAYS: u32 = 48;
/// A corner's normal cone is bounded if the normals of its faces, summed by their angles, are longer than this. Those
/// of a cube sum to 2.7.
pub(crate) const BLUNT: f64 = 0.1;
/// A corner's cone is widened by at least this angle, which keeps that of a smooth corner from rounding to nothing.
pub(crate) const LEAST_CORNER_SLACK: f64 = 1e-5;
/// Edges within this angle leave a vertex together, even if sloppiness puts them the wrong way round.
pub(crate) const CUSP: f64 = 0.04;
/// The face at a cusp counts with this angle in the sum of the normals, where it may be all that does not cancel.
pub(crate) const LEAST_TURN: f64 = 1e-3;
/// A face is looked for behind a vertex this far from it: clear of its tolerance, and nearer than any other edge.
pub(crate) const BEHIND_OF_TOLERANCE: f64 = 8.0;
/// The least such step, as a share of the size.
pub(crate) const BEHIND_OF_SIZE: f64 = 1e-6;
/// Whether a line that leaves a pole is on the face is asked this share of the face along it. Where it stands still at
/// the pole, its heading is taken this share of that way along.
pub(crate) const OFF_POLE: f64 = 1e-3;
/// It stands still if its speed is below this share of that further on.
pub(crate) const STILL_AT_POLE: f64 = 1e-6;
/// At the tip of a needle, rays within this angle are one but for round-off.
pub(crate) const NEEDLE: f64 = 1e-7;

// Revolved bounds, and the verifier.

/// A flat face is an annulus, and no disc, if the radii of its edges differ by more than this share.
pub(crate) const TWO_RADII: f64 = 1e-3;
/// Its circles share their centre if they miss by less than this share of the radius. The miss is added to the bound.
pub(crate) const CONCENTRIC: f64 = 1e-4;
/// Tolerances are measured at samples, so an edge is looked for this many times as far from its face.
pub(crate) const REACH_FACTOR: f64 = 2.0;

// Stars, and the joints of threads.

/// A face is only asked for its curvature if it is within the widest angle of a query from being tangent.
pub(crate) const MAY_BE_TANGENT: f64 = 0.69;
/// Faces whose normals are within this angle of opposite, beyond the edge's slack, fold back on each other.
pub(crate) const FOLDED: f64 = 1e-6;
/// They leave a crack if the sum of their curvatures is above this, in units of the solid's size.
pub(crate) const CRACK: f64 = 1e-3;
/// A point of a patch is regular if the ratio of its tangents' reaches, and the sine between them, are above this.
pub(crate) const REGULAR: f64 = 1e-5;
/// At any other, the curvature is read this share of the way to the middle of the patch.
pub(crate) const OFF_SINGULAR: f64 = 1e-4;
/// An edge is read the first of these shares within its range, and the second where it has come to rest there.
pub(crate) const WITHIN_EDGE: [f64; 2] = [1e-13, 1e-6];
/// It is at rest if its speed is below this share of what its acceleration gives over the range.
pub(crate) const AT_REST: f64 = 1e-7;

/// The normals of a joint are bounded by those of its faces while they are within this angle of their middle.
pub(crate) const BLUNT_JOINT: f64 = 1.2;
