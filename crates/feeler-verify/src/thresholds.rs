//! Every threshold of this crate, with its reason.

// The search.

/// The rounding error of a bound, as a share of the largest coordinate. A control point has passed through some tens of
/// blends and two changes of frame, each good to a few units in the last place.
pub(crate) const ROUND_OFF: f64 = 256.0 * f64::EPSILON;
/// A search gives up when it has made this many cells, about 400 MB,
pub(crate) const MAX_NEW_CELLS: usize = 600_000;
/// or has this many pairs open, which is about as much.
pub(crate) const MAX_OPEN: usize = 4_000_000;
/// The cells of earlier searches are dropped when there are more than this.
pub(crate) const MAX_KEPT_CELLS: usize = 100_000;
/// A pair that must be split needs its distance only to this share of its shortfall.
pub(crate) const ROUGH_SHARE: f64 = 0.1;
/// How far a box is guessed to stand off what it holds, as a share of its size.
pub(crate) const BOX_SLACK: f64 = 0.25;
/// The same for the hull of a trimmed cell.
pub(crate) const TRIMMED_SLACK: f64 = 0.1;
/// Polytopes take under ten steps. Two curved sets gain about a bit with each.
pub(crate) const MAX_STEPS: usize = 128;
/// A step that moves the simplex away by more than this share has been lost to rounding.
pub(crate) const SETBACK: f64 = 1e-9;

// Cells.

/// A span is halved this often at most, and a tile twice as often. By then a cell is 1e-14 of what it was.
pub(crate) const MAX_DEPTH: u32 = 46;
/// A part of an edge that stands out of a cell by more than this share of the cell's width is halved.
pub(crate) const MAX_OVERHANG: f64 = 0.25;
/// The Gauss-Newton steps towards the foot of a point on a cell. Any point of the cell gives a valid bound.
pub(crate) const FOOT_STEPS: usize = 2;
/// How much a bend counts whichever way it goes, beside its part along the direction of interest.
pub(crate) const SIDEWAYS_SHARE: f64 = 0.1;
/// The widest arc of one net: a quarter turn, and a little for the margin that the bounds of a face have.
pub(crate) const MAX_ARC: f64 = 1.01 * std::f64::consts::FRAC_PI_2;
/// The twist that even a flat cell counts as having, for its size: the root of the round-off, which outweighs any bow
/// that is only that.
pub(crate) const LEAST_TWIST: f64 = 1.0 / (1 << 26) as f64;

// Rays.

/// After this many rays the point counts as on the boundary.
pub(crate) const MAX_RAYS: usize = 12;
/// A ray that needs more cells than this runs along a face.
pub(crate) const MAX_CELLS_OF_RAY: usize = 20_000;
/// A ray grazes what it passes within this share of the coordinates, where signs are left to rounding.
pub(crate) const GRAZE: f64 = 1e-13;
