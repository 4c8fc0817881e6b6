//! Every limit and threshold of the crate, with its reason.

// Limits of size

/// Packs of eight triangles are numbered in 24 bits.
pub(crate) const MAX_TRIANGLES: usize = 100_000_000;
/// Cutting a concave polygon takes a time that grows with the square of its corners.
pub(crate) const MAX_CORNERS: usize = 20_000;
/// Eighth powers of lengths occur, and must not overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e30;
/// Nor may they underflow.
pub(crate) const MIN_SIZE: f64 = 1e-30;
/// As far as a pose may reach.
pub(crate) const MAX_POINT: f64 = 1e100;

// Rounding

/// The error of a length computed in `f64`, as a share of the largest coordinate that went into it.
pub(crate) const ROUND_OFF: f64 = 64.0 * f64::EPSILON;
/// The least tolerance of a mesh, as a share of its largest coordinate: poses round too, and long chains of them more.
pub(crate) const LEAST_TOLERANCE: f64 = 1e-12;
/// The error of a bound computed in `f32`, as a share of the unit that it was computed in. Some twenty roundings of
/// values up to 2 go into one. The tests that compare with brute force at many scales pin it.
pub(crate) const BOUND_SLACK: f32 = 4e-6;
/// What is taken off a cosine computed in `f32`.
pub(crate) const COSINE_SLACK: f32 = 2e-6;
/// A triangle whose height is under this share of its longest side has no normal to speak of.
pub(crate) const FLAT_TRIANGLE: f64 = 1e-11;
/// Directions are parallel when the square of their sine is under this.
pub(crate) const PARALLEL_SIN_SQ: f64 = 1e-24;
/// Welding moves a vertex by at most this share of the shortest open edge at it, so it cannot fold a small feature.
pub(crate) const WELD_SHARE: f64 = 0.01;
/// The most that the tolerance is taken to tilt an edge or a face, however small that is.
pub(crate) const MAX_SLOPE_ERROR: f64 = 1e-4;
/// A slope beyond all that is forgiven when a contact is judged: that error on either side, the same for the line between
/// two near points, and the slope that counts as level.
pub(crate) const CLEAR_SLOPE: f64 = 4.0 * MAX_SLOPE_ERROR;
/// At a vertex of more triangles than this, going round it once for each of them would take quadratic time.
pub(crate) const HUB: usize = 48;
/// A triangle is a sliver, whose plain cross product has lost digits, if the square of its height over its length is under
/// this.
pub(crate) const SLIVER_SQ: f64 = 1e-6;
/// The way between two triangles has a sure direction if the square of its length over theirs is above this. Rounding
/// then tilts it by less than would move their corners by the least tolerance.
pub(crate) const SURE_WAY_SQ: f64 = 1e-7;

// Building a mesh

/// Nearly all programs hold meshes in `f32`, so fewer digits than this mean round numbers and not coarse ones.
pub(crate) const LEAST_DIGITS: u32 = 7;
/// However coarse the numbers are, bodies never touch across more than this share of the mesh's size. Solids have the
/// same ceiling.
pub(crate) const TOLERANCE_CEILING: f64 = 1e-4;
/// The most ends of open edges in one cell that a vertex is compared with, so that a heap of them takes linear time.
pub(crate) const WELD_CANDIDATES: usize = 256;
/// A crack is no wider than this share of the whole mesh. Anything wider is a hole.
pub(crate) const CRACK_OF_SIZE: f64 = 1e-3;
/// Nor is it wider than this share of the longer of the edges along it.
pub(crate) const CRACK_OF_EDGE: f64 = 0.02;
/// The least cosine between the edges on either side of a seam.
pub(crate) const SEAM_COS: f64 = 0.95;
/// The most triangles that are looked at about one point. More lie there only in a heap, which has no inside.
pub(crate) const MAX_AT_SEAM: usize = 256;
/// Patches that leave a joint within this angle of each other lie on top of each other.
pub(crate) const SAME_WING: f64 = 1e-3;
/// The most points of a shell that are tested against a shell that may hold it.
pub(crate) const NESTING_PROBES: usize = 512;
/// How far within the shell they lie, as a share of its size, so that one that touches the wall round it is inside.
pub(crate) const NESTING_DEPTH: f64 = 1e-9;
/// The first stretch of a ray that looks for the shell round another, as a share of that one's size.
pub(crate) const FIRST_STRETCH: f64 = 1e-3;
/// The factor from each stretch to the next.
pub(crate) const STRETCH_GROWTH: f64 = 8.0;

// The tree of boxes

/// How far a stored corner may be from the true one, with the rounding of a side, in the tree's unit.
pub(crate) const CORNER_ERROR: f32 = 4.0 * f32::EPSILON;
/// The square of a length in the tree's unit, or of a sum of normals, that is all rounding.
pub(crate) const CANCELLED_SQ: f32 = 1e-12;
/// A subtree is fitted again once this many times its number of triangles have moved in it.
pub(crate) const WEAR_LIMIT: usize = 8;
/// Crowding may grow by this factor, and then by 1, before a subtree is sorted anew.
pub(crate) const CROWDING_LIMIT: f32 = 1.5;
/// The slack of the bounds covers coordinates up to this, in the tree's unit.
pub(crate) const TREE_ROOM: f32 = 1.25;
/// From farther away than this, in the tree's unit, `f32` cannot tell the boxes apart.
pub(crate) const FAR_POINT: f64 = 64.0;
/// A direction away from a cone's axis is shortened by this share of the way along the axis. Any share gives a true bound.
pub(crate) const SIDEWAYS_DAMPING: f32 = 0.03;
/// Cones that are widened by this angle, nearly a right one, rule nothing out.
pub(crate) const WIDEST_WIDENING: f64 = 1.5;
/// Pairs are searched in the order of their gap plus this share of the way between their centres, which breaks ties at 0.
pub(crate) const CENTER_WEIGHT: f32 = 0.25;

// Beams

/// A search for contacts is wide if it reaches beyond this share of the larger mesh's size.
pub(crate) const WIDE_PAIR: f64 = 0.015;
/// The tests that the trees of boxes get before the beams take over: about what those cost in a wide search.
pub(crate) const WIDE_PATIENCE: u64 = 400;
/// The same in a narrow search, besides one for each triangle. Only fans and the like need more.
pub(crate) const NARROW_PATIENCE: u64 = 4000;
/// Once the beams have taken over, they go first for this many frames.
pub(crate) const BEAM_FRAMES: u32 = 15;
/// The beams are worth building for a point that reaches beyond this share of the mesh's size.
pub(crate) const WIDE_POINT: f64 = 0.1;
/// They never are on so few triangles.
pub(crate) const FEW_TRIANGLES: usize = 256;
/// The normals of a vertex are only bounded where those of its faces are all within this cosine of their mean.
pub(crate) const GRAPH_COS: f64 = 0.2;
/// Faces that leave an edge within this cosine of each other have no mean normal to speak of.
pub(crate) const KNIFE_COS: f64 = 0.9;
/// An edge whose normals turn farther than this either way has several beams, since a wide one spoils every node above.
pub(crate) const WIDEST_ARC: f64 = 0.3;
/// When beams are sorted, a turn counts as a shift by this length times the angle, in units of the mesh's radius.
pub(crate) const SORTING_LEVER: f32 = 0.45;
/// The same for the width of a cone. Both are what took the fewest tests on scanned and on machined models.
pub(crate) const WIDTH_LEVER: f32 = 0.3;
/// The axes of a beam are chosen for the least cross-section at this distance: about that of another body.
pub(crate) const SECTION_DISTANCE: f32 = 1.5;
/// A section counts as at least this wide, so that a flat one still has an area to compare.
pub(crate) const LEAST_SECTION: f32 = 0.01;
/// Of two beams the wider is opened. They are compared at this share of the way between the meshes.
pub(crate) const LEVER_SHARE: f32 = 0.3;
/// A length in the unit of a search is taken as no more than this, so that its square fits an `f32`.
pub(crate) const LONGEST_GAP: f64 = 1e15;
/// The far end of a box counts as at least this far along a cone, so that one which is not pointed bounds no gap.
pub(crate) const LEAST_ADVANCE: f32 = 1e-10;
/// A point of a contact may be this many tolerances off its feature.
pub(crate) const OFF_FEATURE: f64 = 4.0;

// The nearest pair and the state

/// The most steps downhill from the last frame's pair. After a jump, more would be wasted.
pub(crate) const WARM_STEPS: usize = 4;
/// The most from a pair that the search has found. They only narrow the search, so stopping early changes no answer.
pub(crate) const DESCENT_STEPS: usize = 64;
/// The most when a contact is followed, which bounds the time of a servo frame.
pub(crate) const FOLLOW_STEPS: usize = 256;
/// So many pairs, and one for each pack of the meshes, are tried before ties are looked for.
pub(crate) const TIE_PATIENCE: usize = 256;
/// Faces count as parallel up to this sine. Any direction gives true supports, so it only decides which is tried.
pub(crate) const TIE_SIN: f64 = 1e-3;
/// Where meshes touch, only faces that look at each other within this cosine are dropped.
pub(crate) const TIE_FACING_COS: f64 = 0.99;
/// A pair that is nearer by no more than this many roundings ties.
pub(crate) const TIE_ROUND_OFFS: f64 = 4.0;
/// Each probe for an overlap is this share as far from the meeting as the one before, so that no thin wall is jumped.
pub(crate) const PROBE_SHRINK: f64 = 0.25;
/// So many lead from the size of a mesh to under its least tolerance.
pub(crate) const MAX_PROBES: usize = 24;
/// Faces that coincide are probed this many tolerances behind one, which is over a tolerance behind the other too.
pub(crate) const SHARED_DEPTH: f64 = 3.0;
/// The side of a place at a fold is tried this many tolerances off the surface.
pub(crate) const SIDE_OFFSET: f64 = 4.0;

// Contacts

/// Edges are left to their ends when the square of their sine is under this. Their common normal would be off by more
/// than a flat slope.
pub(crate) const PARALLEL_EDGES: f64 = 1e-14;
/// Points that are closer than this many roundings give no direction.
pub(crate) const NO_DIRECTION: f64 = 1e4;
/// What counts as level is reckoned from this share of the round-off, which is the share that other bodies reckon with.
pub(crate) const LIKELY_ROUND_OFF: f64 = 0.25;
/// A contact stands for the nearest pair if its gap is larger by no more than this share.
pub(crate) const SAME_GAP: f64 = 1e-9;
/// A contact in a corner moves this share of the way to the middle of its triangle: too little to change its support.
pub(crate) const CORNER_INSET: f64 = 5e-5;
/// A near list reaches so many tolerances farther: a minimum may be one beyond the cut-off, and its points a little off.
pub(crate) const LIST_TOLERANCES: f64 = 8.0;
/// A slope beyond all that is forgiven when a candidate is verified.
pub(crate) const LIST_SLOPE: f64 = 8.0 * MAX_SLOPE_ERROR;
/// An edge is clearly concave if the square of the sine by which it folds inwards is over this.
pub(crate) const CONCAVE_SIN_SQ: f64 = 1e-12;
/// A solver's point is on an edge or a vertex if it is within so many roundings.
pub(crate) const SNAP_ROUND_OFFS: f64 = 4.0;
/// Up to a chord c of 1, its angle is under `c (1 + k c²)` with this k. The series starts with 1/24.
pub(crate) const ARC_EXCESS: f64 = 0.05;
/// Planes and lines name one region if their unit coordinates agree when rounded to so many steps, a prime.
pub(crate) const REGION_STEPS: f64 = 4093.0;
/// The share of a step by which that rounding is shifted, away from round numbers.
pub(crate) const REGION_PHASE: f64 = 0.37;

// Crossings and shared volumes

/// A bounded search for self-crossings makes at most this many tests for each triangle. Ordinary meshes need a tenth.
pub(crate) const CROSSING_TESTS_EACH: u64 = 500;
/// It may make this many more, for fans of several thousand triangles, all of which meet at their hub.
pub(crate) const CROSSING_TESTS_BESIDES: u64 = 100_000_000;
/// The search for folds is worth this many tests for each triangle. Beyond that it is cheaper to doubt every triangle.
pub(crate) const FOLD_TESTS_EACH: u64 = 24;
/// It is worth this many more, so that a small mesh is always searched.
pub(crate) const FOLD_TESTS_BESIDES: u64 = 20_000;
/// The share of the subtree's size within which parts of the contour are taken to meet. The view is rounded.
pub(crate) const CONTOUR_CLEARANCE: f64 = 1e-9;
/// That size is taken as at least this, in the tree's unit, since a box in `f32` may have lost it.
pub(crate) const LEAST_VIEW: f64 = 1e-6;
/// A triangle surely faces the viewer if the cosine is over this.
pub(crate) const VIEW_COS: f32 = 0.01;
/// A contour of so many sides is always worth testing.
pub(crate) const CHEAP_CONTOUR: usize = 64;
/// A point that is outside a mesh's box by this share of its size needs no ray, however the pose has rounded it.
pub(crate) const PLAINLY_OUTSIDE: f64 = 1e-3;
/// A shared volume has no direction if the vector area of A's side is under this share of all its area.
pub(crate) const BALANCED_PUSH: f64 = 1e-9;
/// The material beside a cell of a shared volume's boundary is tried this many roundings off it. Nearer faces coincide.
pub(crate) const CELL_OFFSET: f64 = 16.0;

// Checking the bounds

/// The slope that a sampled normal may have towards what is round it.
pub(crate) const SAMPLE_SLOPE: f64 = 1e-12;
/// The angle by which it may miss a cone.
pub(crate) const SAMPLE_ANGLE: f64 = 1e-7;
/// A cross product or a sum of unit vectors that is shorter than this is too coarse a direction to be a sample.
pub(crate) const SAMPLE_LENGTH: f64 = 1e-3;
