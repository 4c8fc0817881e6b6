//! The thresholds of the crate, each with its reason, in one module for each stage.

/// The bodies and their options.
pub(crate) mod bodies {
    /// How far a body can move before its neighbours are looked for again, as a share of its radius.
    pub(crate) const DEFAULT_SKIN: f64 = 0.1;
    /// Larger numbers are refused, as in every query.
    pub(crate) const MAX_LENGTH: f64 = 1e100;
    /// A shape that was changed in an unknown way is split again once it has stayed the same for this many steps.
    pub(crate) const CALM_STEPS: u8 = 16;
    /// Covers the rounding of the difference of two shifts, as a share of the larger.
    pub(crate) const SHIFT_ROUNDING: f64 = 4.0 * f64::EPSILON;
}

/// The broad phase.
pub(crate) mod broad {
    /// Covers the rounding of a grown box, as a share of its largest coordinate.
    pub(crate) const BOX_ROUNDING: f64 = 4.0 * f64::EPSILON;
    /// The fewest boxes to find neighbours for that are worth waking a thread.
    pub(crate) const BOXES_PER_JOB: usize = 256;
}

/// Splitting a shape into nearly convex parts.
pub(crate) mod hulls {
    /// A part is convex enough when its hull stands out of the body by no more than this share of the body's radius.
    pub(crate) const CONCAVITY: f64 = 0.04;
    /// Parts are spoiled when the body has changed its form by this share of its radius.
    pub(crate) const SPOILED: f64 = 0.1;
    /// Covers the rounding of hulls, of GJK and of 1e8 steps of motion, as a share of the largest coordinate.
    pub(crate) const ROUNDING: f64 = 1e-7;
    /// Covers the rounding of placing a box, as a share of its distance from the origin.
    pub(crate) const POSE_ROUNDING: f64 = 16.0 * f64::EPSILON;
    /// A shape gets about this many cells at most, unless it has more bodies than that.
    pub(crate) const MAX_TRIANGLES: usize = 4096;
    /// The same for the boxes of a hierarchy, which have more corners.
    pub(crate) const MAX_BOXES: usize = 512;
    /// A contact may be off its piece, and beyond the cut-off, by a tolerance or two.
    pub(crate) const TOLERANCES: f64 = 4.0;
    /// The accuracy of a sample, as a share of the concavity that is allowed.
    pub(crate) const GAUGE_ACCURACY: f64 = 0.25;
    /// The most parts of one shape. The nodes above them are numbered by a byte.
    pub(crate) const MAX_PARTS: usize = 64;
    /// How many of a hull's largest facets are sampled.
    pub(crate) const SAMPLES: usize = 24;
    /// The steps that one sample may take on a shape that is not a mesh.
    pub(crate) const SAMPLE_BUDGET: u64 = 20_000;
    /// Each side of a cut gets at least one cell in this many, which bounds the depth of the tree.
    pub(crate) const LEAST_SHARE: usize = 6;
}

/// The remembered distance of a pair.
pub(crate) mod pair {
    /// Hulls that meet while their bodies do not are left alone for twice as many steps each time, up to this.
    pub(crate) const MAX_REST: u8 = 16;
    /// Two spheres stand in for GJK when their gap is this share of the smaller, so that the bound will last.
    pub(crate) const CLEAR_SPHERES: f64 = 0.5;
    /// The true distance of two bodies is worth remembering from this share of the smaller on.
    pub(crate) const CLEAR_BODIES: f64 = 0.05;
    /// A front starts again from the roots after a motion of this share of the smaller body.
    pub(crate) const STALE_FRONT: f64 = 0.5;
}

/// The lists of near vertices, edges and faces.
pub(crate) mod lists {
    /// The thickest and the thinnest skin of a list, as shares of the side of a triangle. A list grows quickly beyond that.
    pub(crate) const SKINS: [f64; 2] = [0.15, 0.04];
    /// A list is made to last this many steps at the present speed, and is not made if it would last less than the second.
    pub(crate) const LIFETIMES: [f64; 2] = [48.0, 4.0];
    /// A list that takes more tests than this is given up. Where much is within reach, the cones of the trees do better.
    pub(crate) const LIST_BUDGET: u64 = 400;
    /// After that, no list is tried for this many steps.
    pub(crate) const STEPS_AFTER_GIVING_UP: u8 = 64;
    /// About so many equilateral triangles with sides of one radius cover a sphere.
    pub(crate) const TRIANGLES_ON_A_SPHERE: f64 = 30.0;
    /// A side counts as no more than this share of the radius, since a mesh of few triangles is no sphere.
    pub(crate) const LONGEST_SIDE: f64 = 0.5;
}

/// Sharing work among threads.
pub(crate) mod threads {
    /// The fewest bodies to move that are worth waking a thread.
    pub(crate) const MOVES_PER_JOB: usize = 2048;
    /// The same for bodies to find neighbours for.
    pub(crate) const SEARCHES_PER_JOB: usize = 128;
    /// The same in steps of the narrow search: about 50 µs.
    pub(crate) const WORTH_THREADS: u64 = 1000;
    /// A call of GJK, or the search for a body's neighbours, costs about this many such steps.
    pub(crate) const STEPS_PER_CALL: u64 = 8;
    /// And so many remembered pairs cost one.
    pub(crate) const PAIRS_PER_STEP: u64 = 8;
    /// The pairs are cut into about this many runs, so that a few costly ones do not hold up a step.
    pub(crate) const RUNS: usize = 256;
    /// The fewest pairs of bodies that are worth waking a thread.
    pub(crate) const PAIRS_PER_JOB: usize = 8;
}
