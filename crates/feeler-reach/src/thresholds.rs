//! The thresholds of the crate, each with its reason. Those that cover rounding keep removal safe. The
//! others trade time for triangles removed.

// Rounding.

/// A point may be off its mesh by this many of the mesh's tolerances.
pub(crate) const TOLERANCES: f64 = 4.0;
/// Covers the rounding of the queries that follow, as a share of the sizes of both bodies.
pub(crate) const SIZE_ROUNDING: f64 = 1e-8;
/// Covers the rounding of one length, as a share of it.
pub(crate) const RELATIVE_ROUNDING: f64 = 1e-9;
/// Larger lengths are refused, as in every query.
pub(crate) const MAX_LENGTH: f64 = 1e100;

// Grids.

/// With it, a wall of 3% of a model's size is five cells thick, which stops every flood.
pub(crate) const DEFAULT_RESOLUTION: usize = 176;
/// The resolutions that are accepted. The finest takes about 130 MB for each set of cells.
pub(crate) const RESOLUTIONS: std::ops::RangeInclusive<usize> = 16..=1024;
/// The free cells on each side, so that the border is outside whatever the padding holds.
pub(crate) const BORDER_CELLS: f64 = 2.0;
/// The rounding of a coordinate in cells, with much to spare.
pub(crate) const CELL_ROUNDING: f64 = 1e-7;
/// A flat or slender box counts as no less than its length over this across.
pub(crate) const MAX_ASPECT: f64 = 16.0;
/// A grid is turned along the largest triangles if that leaves less than this share of its volume.
pub(crate) const WORTH_TURNING: f64 = 0.95;
/// A dilation costs the square of its radius in cells, so a grid is coarsened to keep that under this share of the
/// resolution.
pub(crate) const WIDEST_DILATION: f64 = 0.2;

// Sealed space.

/// Only so many of the largest shells are tried as the wall round others.
pub(crate) const MAX_HOSTS: usize = 512;
/// So many shells are tried as walls that seal a space together.
pub(crate) const MAX_WALLS: usize = 32;
/// They must have at least this share of the mesh's size.
pub(crate) const WALL_SHARE: f64 = 0.15;

// Balls inside B.

/// The largest radius that is tried, as a share of the largest that was found. The rest leaves room for more centres.
pub(crate) const LARGEST_BALL: f64 = 0.95;
/// A cover is not tightened by less than these shares of a cell and of the radius, together.
pub(crate) const COVER_SLACK: [f64; 2] = [0.25, 0.03];
/// The climb to the deepest point takes at most this many steps.
pub(crate) const MAX_CLIMBS: usize = 24;
/// Each must deepen it by this factor.
pub(crate) const LEAST_GAIN: f64 = 1.001;
/// It ends when the step is under this share of the depth.
pub(crate) const LEAST_CLIMB: f64 = 0.01;
/// A centre is pushed off the surface at most this often.
pub(crate) const MAX_PUSHES: usize = 6;
/// Each push aims at this many radii, so that the next wall need not undo it.
pub(crate) const OVERSHOOT: f64 = 1.01;
/// No patch under this share of the radius is cut.
pub(crate) const LEAST_PATCH: f64 = 0.25;
/// How many of the last centres are tried for a patch before a new one is sought.
pub(crate) const RECENT_CENTERS: usize = 24;
/// How many are kept in all.
pub(crate) const MAX_POOL: usize = 512;
/// About how many patches the triangles may be cut into.
pub(crate) const MAX_PATCHES: f64 = 5000.0;
/// A ball of fewer cells than this slips through every wall.
pub(crate) const LEAST_BALL: f64 = 3.0;
/// The most radii that are tried.
pub(crate) const MAX_BALLS: usize = 6;
/// The least ratio between them.
pub(crate) const LEAST_RATIO: f64 = 1.5;
/// A segment that ends on the surface is tested up to this share of its length from there, which is within the tolerance.
pub(crate) const SHORT_OF_SURFACE: f64 = 1e-9;

// Plugs.

/// The radii of the balls that tell A's cavities from its outside, as shares of its least width. A small one fits into
/// more corners, and a large one sinks less into the openings of both bodies.
pub(crate) const CAVITY_BALLS: [f64; 3] = [0.08, 0.14, 0.24];
/// A B that is less than this many such radii long gains nothing from plugs.
pub(crate) const LEAST_LENGTH_FOR_PLUGS: f64 = 4.0;
/// Cavities that hold less than this share of A's triangles are not worth the time.
pub(crate) const WORTH_PLUGGING: f64 = 0.02;
/// Door cells that are no more than this many cells apart belong to one opening.
pub(crate) const DOOR_GAP: f64 = 2.0;
/// With more openings than this, the plugs would run together.
pub(crate) const MAX_PLUGS: usize = 256;
/// The most times that B is cut by ever larger plugs, as near ones merge.
pub(crate) const MAX_MERGES: usize = 3;
/// The radius of a plug in cells of B's lattice. The bound is loose by about five cells, and costs their fifth power.
pub(crate) const CELLS_PER_PLUG: f64 = 4.0;
/// But the lattice has no more than about this many cells cubed.
pub(crate) const WEB_RESOLUTION: usize = 48;
/// The most pieces that halving B's triangles may add.
pub(crate) const MAX_WEB_TRIANGLES: usize = 1 << 20;
/// A way round a plug is followed up to this many of its radii.
pub(crate) const MAX_DETOUR: f64 = 5.0;

// Passages.

/// Passages are found on a grid of about this many cells cubed.
pub(crate) const PASSAGE_RESOLUTION: usize = 128;
/// A cell is at least this many of the mesh's tolerances wide.
pub(crate) const LEAST_PASSAGE_CELL: f64 = 16.0;

// The signature.

/// It is tried on so many of the largest passages.
pub(crate) const MAX_PASSAGES: usize = 16;
/// How many directions are tried for one bound, at least and at most.
pub(crate) const DIRECTIONS: [usize; 2] = [4000, 32_000];
/// Between those, how many edges are looked at in all.
pub(crate) const SIGNATURE_WORK: usize = 1_000_000;
/// Any part of a cap gives a lower bound, so a larger mesh is stood for by about this many of its edges.
pub(crate) const MAX_EDGES: usize = 3000;
/// The most rounds in the search for an enclosing circle. Stopping early leaves a lower bound.
pub(crate) const MAX_CIRCLES: usize = 32;
/// A depth of this many radii of the body takes in all of it, with room for the error of a direction.
pub(crate) const BEYOND_THE_BODY: f64 = 2.5;
/// A depth is bisected this often, to about 2% of that radius.
pub(crate) const DEPTH_HALVINGS: usize = 7;

// Walls that are written.

/// A vertex of more triangles stays, which keeps the work linear and the triangles from becoming needles.
pub(crate) const MAX_VALENCE: usize = 24;
/// A collapse may shrink a triangle's height to this part of its longest side, and no further.
pub(crate) const LEAST_HEIGHT: f64 = 1e-4;
