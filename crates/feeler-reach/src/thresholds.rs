//! The thresholds of the crate, each with its reason. Unless one is said to cover rounding, it only trades time for
//! triangles removed, and no value of it makes a removal unsafe.

// Grids.

/// A dilation costs the square of its radius in cells, so a grid is coarsened to keep that under this share of the
/// resolution.
pub(crate) const WIDEST_DILATION: f64 = 0.2;

// Balls inside B.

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
/// B may touch a ball's surface, so only this share of its radius is kept clear. It covers rounding.
pub(crate) const OPEN_BALL: f64 = 1.0 - 1e-9;

// The signature.

/// It is tried on so many of the largest passages.
pub(crate) const MAX_PASSAGES: usize = 16;
