//! Every threshold of this crate, with its reason. The folders `freeform` and `screw` have their own.

// The cutting of splines into pieces.

/// The largest angle between a side of a control polygon and its chord.
pub(crate) const MAX_TURN: f64 = 0.2;
/// The largest angle between a normal and their mean.
pub(crate) const MAX_TWIST: f64 = 1.5 * MAX_TURN;
/// The largest ratio between the sides of a control polygon.
pub(crate) const MAX_UNEVEN: f64 = 1.8;
/// The largest ratio between the weights along it.
pub(crate) const MAX_WEIGHT_RATIO: f64 = 1.25;
/// Zero speed at an end never evens out, so unevenness counts as at most this rough, and does not outweigh a real turn
/// elsewhere.
pub(crate) const STILL_ROUGHNESS: f64 = 1.5;
/// A side this much shorter than the longest has no direction that matters.
pub(crate) const SHORT_SIDE: f64 = 1e-3;
/// A longer sliver has a box that is thicker than it is wide, and culls little.
pub(crate) const MAX_ASPECT: f64 = 48.0;
/// A sliver that is shorter than this share of its surface is left whole all the same.
pub(crate) const SHORT_SLIVER: f64 = 0.05;
/// Slivers are left longer where they would make more cells than about this, so that the cells of a surface with very
/// many knots grow no faster than its patches.
pub(crate) const MAX_SLIVERS: f64 = 4096.0;
/// Only a cusp or a point of zero speed is still rough after this many halvings.
pub(crate) const MAX_CUTS: u32 = 7;
/// Twist is halved less often, since beside a singular point it never ends and both parameters would pay.
pub(crate) const MAX_TWIST_HALVINGS: u32 = MAX_CUTS - 2;
/// The spread that is stated where the normals have no useful bound.
pub(crate) const BLUNT: f64 = 1e3;
/// A coefficient of the normals is beside a pole if its square is below this share of the longest.
pub(crate) const BESIDE_POLE: f64 = 1e-8;
/// A side this much shorter than the chord is what round-off leaves of a double control point.
pub(crate) const DOUBLE_POINT: f64 = 1e-12;
/// A sliver of this share of a range, which round-off leaves beyond a knot, is within the tolerance of its neighbour.
pub(crate) const KNOT_SLIVER: f64 = 1e-11;
/// A line of a net that is shorter than this share of the surface is a pole.
pub(crate) const COLLAPSED_SIDE: f64 = 1e-7;

// Input, and the pieces.

/// Fourth powers of lengths must not overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e40;
/// A polynomial is trusted this far beyond its span, as a share of it. Farther out a parabola carries on.
pub(crate) const OVERHANG: f64 = 0.2;
/// A point that is farther than so many tolerances from a cone or a spindle torus is on its continuation beyond the
/// apex.
pub(crate) const OFF_SURFACE: f64 = 4.0;

// A circle against a plane, a line, a cone or a circle.

/// Intervals start this wide, at most.
pub(crate) const FIRST_WIDTH: f64 = std::f64::consts::FRAC_PI_4;
/// Bounds from the amplitudes stay large where the gap is nearly constant by cancellation, as round a tube. After so
/// many halvings the series takes over, in whose terms it has cancelled.
pub(crate) const AMPLITUDE_DEPTH: u32 = 3;
/// An interval is then 2e-10 wide. Only where the circle meets the target's axis is it still undecided, and there the
/// objective has a corner.
pub(crate) const MAX_INTERVAL_DEPTH: u32 = 32;
/// Within an interval, a gap counts as level at this share of the flat slope.
pub(crate) const LEVEL_SHARE: f64 = 0.01;
/// Within the wider disc, the terms after so many are below round-off.
pub(crate) const TERMS: usize = 16;
/// The radii of the discs that are tried. Within the first, the rest of the series is about rounding.
pub(crate) const RADII: [f64; 2] = [8.0, 2.0];
/// Where the first harmonic rules, Newton's method starts in its basin, and needs three or four steps.
pub(crate) const MAX_POLISH_STEPS: usize = 12;
/// The harmonic is odd about its root, so a last step of this angle leaves an error of about its cube.
pub(crate) const LAST_TURN: f64 = 1e-6;
/// Elsewhere the error is about the square of the last step, so that is this angle.
pub(crate) const LAST_ROOT_TURN: f64 = 1e-8;
/// What round-off leaves in the slope of a squared distance, as a share of its terms.
pub(crate) const SLOPE_ROUND_OFF: f64 = 64.0 * f64::EPSILON;
/// An arc that has room for a whole number of samples, and less than this share of another, gets no more.
pub(crate) const WHOLE_SAMPLE: f64 = 1e-6;
/// Intervals overhang their range by this angle, and so overlap on a whole circle: no root falls between two ends.
pub(crate) const OVERLAP: f64 = 1e-4;
/// That overhang must not add an interval, so they may be wider by this share of one.
pub(crate) const WHOLE_INTERVAL: f64 = 0.01;

// Common normals and crossings of canonical pieces.

/// Tangents are parallel if the square of the sine between them is below this. Their cross product then has half its
/// digits.
pub(crate) const PARALLEL_SIN_SQ: f64 = 1e-14;
/// A turning point of the gap is found to this share of the segment. The gap is level there, so it is right to round-
/// off.
pub(crate) const STATION_ACCURACY: f64 = 1e-10;
/// A crossing's last step, as a share of the stretch between two stations.
pub(crate) const CROSSING_ACCURACY: f64 = 1e-9;
/// Where else a stretch that lies in a face is tried: uneven shares, which the symmetry of a model does not put on a
/// border.
pub(crate) const WITHIN_STRETCH: [f64; 2] = [0.23, 0.61];

// Whole splines.

/// Control points nearer than this share of the size are the same: it closes seams and collapses sides.
pub(crate) const WELD: f64 = 1e-9;
/// What evaluation loses of a coordinate, with room for high degrees.
pub(crate) const ROUND_OFF: f64 = 16.0 * f64::EPSILON;
/// The curvature at a pole is read this share of the span beside it. It is off by about this, and by round-off over its
/// square.
pub(crate) const OFF_POLE: f64 = 1e-4;
/// A point within so many times the round-off of a pole is at it.
pub(crate) const AT_POLE: f64 = 100.0;

// The projection of a point.

/// So many kept parts take about 9 MB.
pub(crate) const DEFAULT_CAPACITY: usize = 16_384;
/// One query may grow the tree by this many cells beyond its capacity.
pub(crate) const HEADROOM: usize = 4096;
/// How often a patch is halved, for a curve and for a surface, before the signs of its gradient are read.
pub(crate) const MAX_CELL_DEPTH: [u8; 2] = [7, 13];
/// Where the slope and the curvature of the distance are both below this share of what a plane gives, the point is near
/// the centre of an arc, which no number of boxes would resolve.
pub(crate) const NEARLY_LEVEL: f64 = 1e-3;
/// Around an isolated point a few boxes stay open at each depth. The first count is enough to see that a valley is
/// level; one that is not is followed to the second.
pub(crate) const MAX_OPEN: [usize; 2] = [16, 192];
/// Tangents span a plane if the square of the sine between them is above this.
pub(crate) const REGULAR_SIN_SQ: f64 = 1e-12;
/// A length that stands in for zero, and whose square is still a normal number.
pub(crate) const TINY: f64 = 1e-150;
/// A slope below this is level: control points with twelve digits leave less.
pub(crate) const LEVEL_SLOPE: f64 = 1e-11;
/// By then the distance varies less than rounding across a box.
pub(crate) const MAX_SIGN_HALVINGS: u32 = 26;
/// Weights whose ratio is this near to 1 are equal.
pub(crate) const EQUAL_WEIGHTS: f64 = 4.0 * f64::EPSILON;
/// A tangent vanishes along a side if it is below this share of its greatest length there.
pub(crate) const STILL_SIDE: f64 = 1e-8;
/// Each halving of a parameter takes this much off its claim to the next, so that neither lags far behind.
pub(crate) const LAG: f64 = 0.15;
/// The steps that are tried to see whether the distance falls, as shares of a span.
pub(crate) const PROBE_STEPS: [f64; 12] = [1e-12, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 5e-4, 2e-3, 1e-2, 4e-2];
/// In how many directions each span leaves a pole.
pub(crate) const POLE_RAYS: usize = 64;
/// Minima whose distances differ by less than this share may be parts of one arc.
pub(crate) const SAME_DISTANCE: f64 = 1e-10;
/// Points of equal distance that spread over this share of the size are an arc, not one very flat minimum.
pub(crate) const ARC_SPREAD: f64 = 3e-3;
/// A step of this share of a span tells which one a direction leads into.
pub(crate) const INTO_SPAN: f64 = 1e-9;
/// Boxes of parameters that are nearer than this share of the domain touch.
pub(crate) const BOXES_TOUCH: f64 = 1e-12;
/// About a minimum the distance is level to round-off within the root of that times the radius of curvature. This
/// factor allows for radii a thousand times the distance or the size.
pub(crate) const LEVEL_RADIUS: f64 = 30.0;

// Safe seeds.

/// The largest ratio between the greatest and the least second derivative of the distance over a region. Below 2, every
/// step of Newton's method comes nearer.
pub(crate) const MAX_SEED_RATIO: f64 = 1.8;
/// What is still unsafe at this depth is beside a cusp, or a point of zero speed.
pub(crate) const MAX_SEED_HALVINGS: u32 = 12;
/// Enough to reach rounding at the worst rate that is accepted. Three or four are the rule.
pub(crate) const MAX_SEED_STEPS: usize = 170;
/// Newton doubles the digits, so a last step of this share of the interval leaves only rounding.
pub(crate) const LAST_SEED_STEP: f64 = 1e-8;
/// So few regions are tried one by one.
pub(crate) const REGION_RUN: usize = 4;
/// A straight curve is given the plane that is nearest to level, unless its sine to the z axis is below this.
pub(crate) const UPRIGHT: f64 = 0.1;

// Pairs of splines.

/// A tangent is normal to the line between the points if the cosine is below this.
pub(crate) const NORMAL_COS: f64 = 1e-6;
/// A relative curvature below this, over the size, is none.
pub(crate) const LEVEL_CURVATURE: f64 = 1e-6;
/// Beside a pole, the line between the points is taken as normal if its sine to the normal is below this.
pub(crate) const ALONG_POLE_NORMAL: f64 = 1e-2;
/// What round-off leaves in a Hessian whose entries are about 1.
pub(crate) const HESSIAN_ROUND_OFF: f64 = 1e-13;

// The extremal distance.

/// A pair that takes more steps than this to follow has jumped, and is searched for anew.
pub(crate) const MAX_FOLLOW_STEPS: usize = 30;
/// The most that a normal may turn in one step, in radians, and that a point may move, as a share of the size.
pub(crate) const MAX_FOLLOW_TURN: f64 = 0.3;
/// Normals that are opposed and aligned to this angle have converged.
pub(crate) const ALIGNED: f64 = 1e-12;
/// The depths to which a lost pair is looked for in turn, as shares of the smaller surface's size.
pub(crate) const LOST_DEPTHS: [f64; 3] = [0.02, 0.1, 0.5];
/// The curvature, over the size, that is added to keep a step between parallel parts finite.
pub(crate) const STIFFENING: f64 = 1e-7;
/// Points that are nearer than this share of the size give no good direction, so the normal is taken from the surface.
pub(crate) const SHALLOW: f64 = 1e-6;

// One pair of pieces.

/// Near the origin, coordinates are taken to be the root of this times the tolerance, since they came through other
/// frames.
pub(crate) const SIZE_OF_TOLERANCE_SQ: f64 = 1e12;
/// Points that are nearer than the root of this times the tolerance give no direction.
pub(crate) const NO_DIRECTION_SQ: f64 = 1e-4;
/// The size of a pair of splines that are both points, which is still safe to divide by.
pub(crate) const LEAST_SIZE: f64 = 1e-100;
/// Where nothing has a tolerance, points meet within so many times the round-off of their coordinates.
pub(crate) const MEETING_ROUND_OFFS: f64 = 16.0;
/// The angle by which the normals of two pieces may miss each other, or the line between them, and still be solved.
pub(crate) const NORMAL_SLACK: f64 = 1e-6;
/// Far from the origin, a gap is level if it changes by less than so many tolerances over the size of a piece,
pub(crate) const SLOPE_OF_TOLERANCE: f64 = 10.0;
/// but never if its slope is above this.
pub(crate) const MAX_FLAT_SLOPE: f64 = 1e-5;
/// So many points stand for a closed line of minima.
pub(crate) const LEVEL_SAMPLES: u32 = 4;

// Enclosures, and the distance field of a piece.

/// A term below this share of a piece's coordinates is rounding.
pub(crate) const NEGLIGIBLE: f64 = 4.0 * f64::EPSILON;
/// A side of a patch that is shorter than this share of it is a pole. Files write its control points a little apart.
pub(crate) const COLLAPSED_PART: f64 = 1e-6;
/// A part whose weight may stray from that at its middle by more than this share has no useful bounds.
pub(crate) const MAX_WEIGHT_SPREAD: f64 = 0.9;
/// Beyond every coordinate that a shape may have, while its square is still finite.
pub(crate) const UNBOUNDED: f64 = 1e120;

/// A patch is sheared if its second tangent is this many times as long along the first as across it.
pub(crate) const SHEARED: f64 = 1.5;
/// A part whose tangents or normals come within this share of vanishing is not taken as a graph.
pub(crate) const LEAST_GRAPH_SHARE: f64 = 0.2;

/// Feet that the Jacobian leaves in more [doubt](Feet::doubt) than this are not modelled.
pub(crate) const MAX_DOUBT: f64 = 0.85;
/// Newton's method doubles the digits, so a guess that needs more steps than this is not converging.
pub(crate) const MAX_NODE_STEPS: u32 = 7;
/// The first step is taken on the target's terms up to this order, which is cheaper and as good.
pub(crate) const FIRST_ORDER: usize = 3;

/// Points that span more than this share of their distance from an axis are too near it for a model.
pub(crate) const AXIS_CLEARANCE: f64 = 0.45;

/// After a step of this share of the piece, the osculating parabola gives the foot and the normal to rounding.
pub(crate) const LAST_FOOT_STEP: f64 = 1e-7;
/// The start is within a part on which the foot is unique, and each step doubles the digits.
pub(crate) const MAX_FOOT_STEPS: usize = 16;
