//! The thresholds of the hierarchies and of the front. None changes which pairs are of interest, only what it costs to
//! find them.

// Building a tree.

/// The most items in a leaf of a [`BoxTree`](crate::BoxTree). Testing this many in a row costs less than two more levels.
pub(crate) const BOXES_IN_A_LEAF: usize = 6;
/// Deeper than this a node is halved by count, so that no input makes the tree deep.
pub(crate) const MAX_FREE_DEPTH: usize = 40;
/// The places at which a split is tried, along each axis.
pub(crate) const BINS: usize = 8;
/// A box counts as thicker by this share of its parent in the cost of a split, so that flat and thin sets compare.
pub(crate) const SPLIT_PADDING: f64 = 0.05;
/// The cost of a subtree grows with this power of its count: under 1, since a search enters only a part of it.
pub(crate) const COST_EXPONENT: f64 = 0.85;
/// How much a box's thickness times its length counts beside its area, in the choice of its axes. Thin boxes part first.
pub(crate) const THICKNESS_WEIGHT: f64 = 3.0;

// Checking a tree.

/// A leaf may stick out of a node above it by this share of the node's radius, or by this angle. Each level fits boxes
/// and cones round those below, and rounds again.
pub(crate) const NESTING_ERROR: f64 = 1e-9;
/// The round-off of a point that has changed frames twice, as a share of its coordinates.
pub(crate) const ROUND_OFF: f64 = 16.0 * f64::EPSILON;

// Testing a pair.

/// Two faces whose mean normals are nearer to parallel than this sine have no steady direction between them, along which
/// a loop could be highest.
pub(crate) const LEAST_LOOP_SINE: f64 = 0.2;
/// The share of a slack that stays a shift when it is seen from the other body. The rest pays for turning, which
/// usually moves points less than shifting does.
pub(crate) const SHIFT_SHARE: f64 = 0.8;
pub(crate) const TURN_SHARE: f64 = 0.2;

// The front.

/// A closed pair is only worth its test if it then sleeps for this many frames.
pub(crate) const FRAMES_TO_CLOSE: f64 = 1.5;
/// A pair that could not be closed seldom can be at the next chance, so this many are let pass.
pub(crate) const PATIENCE: u16 = 5;
/// Solving a pair of leaves costs about as much as this many visits.
pub(crate) const VISITS_PER_SOLVE: u32 = 24;
/// The load of a branch is forgotten by one part in so many each frame, so that a quiet frame does not move the cut.
pub(crate) const LOAD_DECAY: u32 = 8;
/// Branches are joined when their load is under one part in so many of that which splits them, so that the cut is steady.
pub(crate) const JOIN_BELOW: u32 = 4;
