//! Every threshold of the crate, with its reason, in the order of a query. [`Tolerances`](crate::tolerances::Tolerances)
//! holds those that depend on the bodies.

/// Round-off, and the scales that all stages share.
pub(crate) mod round_off {
    /// The error of a point that has changed frames and been compared with another, as a share of the coordinates.
    pub const ROUND_OFF: f64 = 16.0 * f64::EPSILON;
    /// A direction is off by this many round-offs over the size of its body, since features are smaller than bodies.
    pub const DIRECTION_ERROR: f64 = 100.0;
    /// However far from the origin a small body stands, no steeper slope than this counts as level.
    pub const MAX_FLAT_SLOPE: f64 = 1e-5;
    /// Two ways of computing one distance differ by less than this share of it.
    pub const DISTANCE_ERROR: f64 = 1e-9;
    /// The tolerance of a point or a segment, as a share of its coordinates. It is exact but for round-off.
    pub const WIRE_TOLERANCE: f64 = 1e-14;
    /// The angle by which the directions at the sloppiest edge that is accepted may be off.
    pub const SLOPPY_NORMALS: f64 = 0.02;
    /// A shape under this share of the other's size is a speck, and sets no scale of its own.
    pub const SPECK: f64 = 1e-3;
}

/// The limits of a query.
pub(crate) mod query {
    /// Several seconds of work, and a thousand times what the hardest pair of real parts has needed.
    pub const DEFAULT_BUDGET: u64 = 200_000_000;
    /// More points than this add nothing to the support of a region.
    pub const MAX_CONFORMAL_POINTS: usize = 64;
    /// Lengths and coordinates stay below this, so that a product of three is finite.
    pub const MAX_LENGTH: f64 = 1e100;
}

/// From shapes to pairs of parts.
pub(crate) mod parts {
    /// An engine that has rested this many frames is dropped.
    pub const REST: u64 = 256;
    /// So many pairs of parts get their own engine to follow contacts with.
    pub const RESERVED_PAIRS: usize = 64;

    /// Several pairs of pieces may find the same contact, so room is made for this many minima for each.
    pub const MINIMA_PER_CONTACT: usize = 8;
}

/// From two bodies to candidate pairs of pieces. None of these changes an answer.
pub(crate) mod candidates {
    /// After a step of this share of the smaller body, a new front costs less than waking the old one.
    pub const JUMP: f64 = 0.3;
    /// For that, a body counts as no smaller than this share of the other, so that a point keeps its front too.
    pub const LEAST_SIZE: f64 = 0.02;
    /// A cold search is worth a first pair of points, which costs three projections, if it reaches this share of the size.
    pub const WORTH_A_SEED: f64 = 0.05;

    /// Nodes are far apart if their gap is this many times the sum of their radii.
    pub const AFAR: f64 = 2.0;
    /// Cones are asked even of a pair that is too far, up to this many thresholds: their proof wakes only by turning, and a
    /// pair that is farther sleeps long anyway.
    pub const CONE_REACH: f64 = 4.0;
    /// A node without a revolved bound is taken as a ball beside one that has, if it is under this share of its size.
    pub const SMALL_BALL: f64 = 0.3;
    /// The most angle, in radians, that a face's distance field vouches for. Its rate of turning holds only near by.
    pub const MAX_FIELD_TURN: f64 = 0.5;

    /// Waking another thread costs about as much as this many steps, at some 300 ns each.
    pub const WORTH_A_THREAD: u64 = 400;
    /// Shares of the work for each thread, so that uneven ones even out.
    pub const SHARES_PER_THREAD: usize = 8;
    /// A walk cannot be made again, and where it gives up depends on the cut. So it is only shared with a budget of this
    /// many times the last frame's steps.
    pub const AMPLE: u64 = 100;

    /// Under an accuracy, the minima of a search of more steps than this are kept. A lighter one costs little more than
    /// to solve them again.
    pub const WORTH_KEEPING: u64 = 1000;
    /// They are kept for at most so many frames, so that the next search is not far dearer than the frames between.
    pub const KEPT_FRAMES: u32 = 6;
}

/// The local search for known contacts.
pub(crate) mod following {
    /// A contact is looked for this many times as far as it has drifted.
    pub const OUTRUN: f64 = 3.0;
    /// And within no less and no more than these shares of the smaller body's size.
    pub const NEAR: [f64; 2] = [0.01, 0.1];

    /// A determinant under this share of its terms is round-off.
    pub const SINGULAR: f64 = 1e-12;
    /// The first order predicts where a contact goes only while its normal turns by less than this, in radians.
    pub const MAX_PREDICTED_TURN: f64 = 0.3;
}

/// Whether a pair of points is a contact.
pub(crate) mod verification {
    /// Beside a pole, a minimum on a patch is only placed to this share of the size; its gap is still right to round-off.
    pub const PATCH_SLIDE: f64 = 1e-5;
    /// A pair that is this much farther than the nearest, as a share, may yet be nearer: its gap and the distance of its
    /// points round differently.
    pub const NEARLY_NEAREST: f64 = 1e-12;
    /// Samples of a level gap are level by the solver's measure, which for a small cell is looser than the judge's by this factor.
    pub const LEVEL_SAMPLES: f64 = 100.0;

    /// A fan whose sides are within this angle of each other is a cusp, even if sloppy edges put them the wrong way round.
    pub const CUSP: f64 = 0.05;
    /// A direction leads into the material if its cosine with the summed normals is below minus this.
    pub const INWARDS: f64 = 1e-6;
    /// Room for a mesh's vertex in the middle of a finely tessellated disc.
    pub const VALENCE: usize = 1024;

    /// A slope of ε all round a circle goes with a relative curvature of up to 4 ε times its own; this leaves room.
    pub const FLAT_FACTOR: f64 = 16.0;
    /// The sloppiest edge has directions that are off by 0.02, which changes a curvature by twice that share of the largest.
    pub const MAX_FORGIVEN: f64 = 0.04;
    /// No minimum is taken to slide farther than this share of the size.
    pub const MAX_SLIDE: f64 = 1e-3;
    /// A contact belongs to a region if its relative curvature is within this many of the query's slopes, as [`FLAT_FACTOR`] says
    /// without room.
    pub const REGION_FACTOR: f64 = 4.0;
    /// The other point is near a centre of curvature once `1 + gap × curvature` is under this.
    pub const NEAR_FOCUS: f64 = 0.5;
    /// So many tangents are kept. A mesh's vertex may have any number, and a servo must not allocate, so the rest are worked
    /// out each time.
    pub const KEPT: usize = 6;

    /// No face is widened by more than this angle, in radians.
    pub const MAX_WIDENING: f64 = 0.5;
    /// A border is concave if the way beyond it leans into the material by more than this sine.
    pub const CONCAVE: f64 = 1e-3;

    /// A sample within this many of the query's angles of the border of a fillet is left to that edge.
    pub const BORDER_ANGLES: f64 = 3.0;
    /// A range of angles that is short of a whole turn by less than this is one.
    pub const WHOLE_TURN_ERROR: f64 = 1e-9;

    /// A minimum stands for the nearest pair if its gap is greater by no more than this share of it, plus so many round-offs.
    /// The gap is taken along a normal and the distance between the points, so they agree only to that.
    pub const SAME_GAP: f64 = 1e-9;
    pub const SAME_GAP_ROUND_OFFS: f64 = 1e3;
    /// Room for the solutions of one pair of pieces: the most samples of a level gap, on both sides of both carriers.
    pub const RESERVED_SOLUTIONS: usize = 256;
}

/// Whether bodies that meet overlap.
pub(crate) mod meetings {
    /// How far from a meeting to look, in tolerances: near enough for a thin wall, and far enough for a narrow wedge.
    pub const PROBE_STEPS: [f64; 2] = [200.0, 8.0];
    /// Where a curve crosses a face with less than this slope, round-off moves that place by more than the least tolerance.
    pub const GRAZING_DIP: f64 = 1e-6;
    /// A direction that dips less than this under a face is left to the solver, which follows the curve itself.
    pub const MIN_DIP: f64 = 0.004;
    /// Steps of a climb towards the deepest point. They double while they gain and shrink while they do not, and twenty
    /// take one from the size of a body to its resolution.
    pub const MAX_CLIMBS: usize = 200;
    /// A step of a climb must deepen the point by this factor.
    pub const MIN_GAIN: f64 = 1.02;
    /// One that does not is shortened to this share.
    pub const SHRINK: f64 = 0.3;
    /// A climb starts only from a point that is inside by this share of the tolerance.
    pub const LEAST_START: f64 = 0.01;
    /// So many faces of the guest are tried, each along its middle and tilted inwards by this slope.
    pub const FANS_TRIED: usize = 4;
    pub const INWARD_TILT: f64 = 0.3;
    /// A witness may lie outside the body whose boundary it was taken from, by this share of the tolerance there.
    pub const OWN_SIDE: f64 = 0.25;
}

/// Dropping duplicates, and spanning regions.
pub(crate) mod merging {
    /// Minima at the same points are different contacts if their normals are farther apart than this cosine.
    pub const SAME_NORMAL: f64 = 0.9;
    /// Two gaps that differ by less than this share of the coordinates differ by round-off alone.
    pub const TIED_GAPS: f64 = 1e-13;
    /// A true minimum absorbs quasi ones within this many times the arc of the query's angle, on its sharpest curve, whose
    /// normals are within the second count of angles.
    pub const ABSORBED_ARCS: f64 = 1.5;
    pub const ABSORBED_ANGLES: f64 = 2.0;

    /// A point that is outside the hull by less than this share of the region's width adds no support.
    pub const NO_SUPPORT: f64 = 1e-4;
    /// A region is round if the cosine between two of its normals is under this. No angle that a plane rocks by comes near.
    pub const ROUND: f64 = 0.7;
    /// A round seat is open if the mean of its normals is longer than this.
    pub const OPEN: f64 = 0.05;
    /// While there is room for more points, a true minimum only replaces one within this share of the region's width.
    pub const SAME_PLACE: f64 = 1e-2;
    /// The most that the bias of a feature adds to its distance, as a share. It is far above what symmetry leaves of a tie.
    pub const MAX_BIAS: f64 = 0.05;
}

/// Contact reduction.
pub(crate) mod reduction {
    /// A contact speaks for level ones whose wrenches are within this distance, with moments in units of the radius of all.
    pub const COVER: f64 = 0.55;
    /// Contacts that are not level with the nearest matter less, and are covered from this many times as far.
    pub const FARTHER_COVER: f64 = 1.6;
    /// One that carries on from the last frame stays until it is this share of that distance from another.
    pub const CROWDED: f64 = 0.5;
    /// A minimum is a ripple if its gap stays level along this share of the smaller shape's radius.
    pub const RIPPLE: f64 = 0.04;
    /// However close together the ripples lie, their moments are in units of at least this share of that radius.
    pub const LEAST_LEVER: f64 = 0.25;
    /// Under a limit, a contact counts half once its gap is above the least by this share of the range of gaps.
    pub const HALF_WEIGHT: f64 = 0.1;
    /// And one that carries on from the last frame counts this much more, so that ties do not flicker.
    pub const SENIORITY: f64 = 1.25;
    /// Directions that differ by less than this sine are the same, for a curvature that is infinite beside one of them.
    pub const ALIGNED: f64 = 1e-6;
}

/// Carrying ids from frame to frame.
pub(crate) mod numbering {
    /// The cosine of the largest turn of the normal with which a contact may cross to another feature.
    pub const SIMILAR_NORMAL: f64 = 0.85;
    /// A contact may outrun what its kinematics predict by this factor, since its curvatures change at a border.
    pub const OUTRUN: f64 = 4.0;
    /// It may also slide by the turn of its normal times the radius of curvature that it had, with this much to spare.
    pub const ROLL: f64 = 2.0;
    /// How far a deformation may move a contact is not known. It is taken as this share of the smaller shape's size.
    pub const DEFORMATION: f64 = 0.05;
    /// Without motion, round-off may still move a contact by this share of that size: the root of the precision.
    pub const STANDSTILL: f64 = 1e-8;
    /// For its rolling, no radius of curvature counts as more than so many of those sizes.
    pub const MAX_RADIUS: f64 = 4.0;
}

/// The foot of a point, and its side.
pub(crate) mod points {
    /// The angle by which a foot's line may miss the normals of its node: the solvers forgive slight kinks and level slopes.
    pub const NORMAL_ERROR: f64 = 1e-5;
    /// The points of so many shells give a first bound of the distance. It is raised by the second count of tolerances, since
    /// a vertex may lie off its faces.
    pub const SHELLS_TRIED: usize = 4;
    pub const SHELL_TOLERANCES: f64 = 4.0;
    /// Both sides of a face are tried so many tolerances from it. No other face may be nearer there than this share of that.
    pub const OFF_FACE: f64 = 100.0;
    pub const ALONE: f64 = 0.999;
    /// So many ties are kept, without allocating. A vertex with three edges and three faces has fewer.
    pub const MAX_TIES: usize = 8;
    /// A foot ties with the nearest if it is farther by less than this share of the distance and this share of the size,
    /// plus the tolerance. The second is the most that a file's faces are taken to be off by.
    pub const TIE_OF_DISTANCE: f64 = 0.05;
    pub const TIE_OF_SIZE: f64 = 1e-4;
    /// Feet at one point whose parameters differ by more are on a seam, a pole or a fold, where normals may differ too.
    pub const SAME_PARAMETERS: f64 = 1e-6;

    /// A foot tells the side if the line to the point has this cosine with a normal there, and with their sum,
    pub const CLEAR_COS: f64 = 0.3;
    /// and no normal leans the other way by more than this. Beside a right-angled edge one is level.
    pub const LEVEL_COS: f64 = 0.03;
    /// A ray that meets a face at a smaller sine grazes it: the tolerance then moves the crossing too far to be placed.
    pub const GRAZING_SIN: f64 = 0.05;
    /// A ray can slip through the gap along a sloppy edge, so a side needs this many more clean rays than the other.
    pub const LEAD: i32 = 2;
    /// With a thousand faces in its way, every other ray is still clean.
    pub const MAX_RAYS: u32 = 48;
    /// A ray forgives a face no more than this share of its origin's distance from the boundary, or it would start on it.
    pub const TOLERANCE_OF_CLEARANCE: f64 = 0.25;
}

/// Lines and rays through a boundary.
pub(crate) mod lines {
    /// An end of a segment within tolerance of a face would pass for a crossing, so the ends keep well clear of the leaf's
    /// box: by this share of its radius, and so many tolerances.
    pub const END_CLEARANCE: f64 = 0.05;
    pub const END_TOLERANCES: f64 = 8.0;

    /// A ray dips into a rounded body at most this often before the first dip is found; each round passes over one or more.
    pub const MAX_DIPS: usize = 10_000;
    /// A ray starts this share of the body's radius before its box, so that its end is not taken for a hit.
    pub const BOX_PADDING: f64 = 0.01;
    /// The skin of a rounded body is found to this share of the ray's length within the box.
    pub const SKIN_RESOLUTION: f64 = 1e-13;
    /// From inside a rounded body, a ray steps by at least these shares of the skin radius and of that length.
    pub const LEAST_STEPS: [f64; 2] = [0.01, 1e-5];

    /// A line that meets a face at less than this sine only grazes it.
    pub const GRAZING: f64 = 1e-6;
    /// Neighbouring pieces both report a crossing at their seam, within this many tolerances of each other.
    pub const SAME_CROSSING: f64 = 4.0;
    /// The least step through a rounded body, as a share of its skin radius. A shorter chord cuts off a 500th of the radius.
    pub const LEAST_STEP: f64 = 0.125;
    /// No line takes more steps than this through a rounded body.
    pub const MAX_STEPS: f64 = 4096.0;
    /// What one projection onto a rounded body's core counts as.
    pub const PROJECTION_COST: u64 = 16;
    /// The skin of a rounded body is found to this share of the step that crossed it.
    pub const ROOT_RESOLUTION: f64 = 1e-9;
}

/// The contacts of bodies that overlap.
pub(crate) mod sunk {
    /// A lifted pose clears the other body by this share of the depth, so that its contacts have sound normals.
    pub const LIFT_MARGIN: f64 = 0.01;
    /// Bodies are jammed if the translation that frees them is this many times as long as their contacts are deep.
    pub const JAMMED: f64 = 4.0;
    /// The first free pose is taken if it is within this factor of the thickness of the overlap.
    pub const NEAR_ENOUGH: f64 = 1.5;
    /// The last frame's contacts show the way out after a motion within the cut-off, or this share of the smaller radius. No
    /// jam is followed to a greater depth without a new look at it.
    pub const SMALL_MOTION: f64 = 0.04;
    /// The prediction of a depth may fall short by this share of it.
    pub const PREDICTION_ERROR: f64 = 0.25;
    /// A jam is searched to at least this many times its depth, so that it may deepen within a frame.
    pub const JAM_ROOM: f64 = 1.5;
}

/// The move that ends an overlap.
pub(crate) mod escape {
    /// A measured depth leaves this share of itself between the shapes, for the round-off of the move.
    pub const MEASURING_MARGIN: f64 = 1e-7;
    /// The contacts of an overlap are looked for down to this many times its thickness.
    pub const DEPTH_PER_THICKNESS: f64 = 2.0;
    /// So many times the contacts' move is tried, and corrected by the contacts where it leads.
    pub const LOCAL_ROUNDS: usize = 3;
    /// No move is shorter than the thickness, so one within this factor of it ends the search.
    pub const NEARLY_LEAST: f64 = 1.01;
    /// Directions with a cosine above this are one.
    pub const SAME_WAY: f64 = 0.98;
    /// At most so many directions are marched along, and so many lines show how far each must go.
    pub const MAX_DIRECTIONS: usize = 40;
    pub const LINES: usize = 12;
    /// Sliding shortens a move, so those up to this factor of the shortest are kept, and the first few of them slide.
    pub const WORTH_A_SLIDE: f64 = 1.5;
    pub const SLIDERS: usize = 3;
    /// Where its lines show no further obstacle, a march goes on by this share of its way, and then by this factor more.
    pub const CREEP: [f64; 2] = [2e-3, 2.5];
    /// A slide ends when it gains less than this share of the move, or after so many steps.
    pub const LEAST_GAIN: f64 = 1e-4;
    pub const MAX_SLIDES: usize = 24;
    /// A slide heeds the contacts within this share of the move.
    pub const LOOK_AHEAD: f64 = 0.25;
    /// A margin is dropped if it makes the move longer by more than this factor.
    pub const ROOMY: f64 = 2.0;

    /// Offsets are forgiven this share of the largest, so that planes which agree to round-off do not part the space.
    pub const SLACK: f64 = 1e-9;
    /// Planes whose normals differ by less than this sine are parallel.
    pub const PARALLEL: f64 = 1e-9;
}

/// The material that two shapes share, and the seeds in it.
pub(crate) mod common {
    /// The witness of an overlap lies on a skin, to within this share of the size.
    pub const BESIDE: f64 = 1e-6;
    /// What the projection of a point counts as.
    pub const PROJECTION_COST: u64 = 32;
    /// A rounded body is traced beyond the range by this share of its skin radius.
    pub const SKIN_PADDING: f64 = 0.01;

    /// Of each kind of line at most this many are sent, spread evenly over all that there are.
    pub const MAX_LINES: usize = 1024;
    /// The search for crossings ends after this many steps. Only fine meshes that lie on each other take more.
    pub const MAX_CROSSING_STEPS: u64 = 2_000_000;
    /// A loop is tried at these shares of the way to the deepest point behind it, which may be beyond a thin wall.
    pub const BEHIND: [f64; 3] = [1.0, 0.25, 0.02];
    /// Guides are no closer than this share of the length of all edges that lie in the material.
    pub const GUIDE_SPACING: f64 = 1.0 / 4096.0;
    /// The core of a rounded body is tried at up to this many places on each of its pieces.
    pub const MAX_CORE_PLACES: f64 = 64.0;
    /// Crossings within this share of an edge's range are one.
    pub const SAME_STATION: f64 = 1e-9;
}

/// Its volume.
pub(crate) mod volume {
    /// The standard error over the root of the summed squares of the leaves' doubts. It is about 0.16 on a slope and 0.26 at
    /// a step; the test `volumes_are_within_their_standard_error` pins it.
    pub const ERROR_PER_DOUBT: f64 = 0.25;
    /// The relative standard error to aim at while there are fewer lines than the count beside it. The last is the promise.
    pub const AIMS: [(f64, usize); 3] = [(0.001, 6_000), (0.0025, 20_000), (0.005, 200_000)];
    /// Every leaf is split to this level, and none beyond the second.
    pub const LEVELS: [u8; 2] = [3, 40];
    /// A round splits the leaves whose doubt is at least this share of the greatest.
    pub const SPLIT_SHARE: f64 = 0.4;
    /// A line that meets a corner or a crack is sent this often, from other places in its leaf.
    pub const ATTEMPTS: usize = 4;
    /// If more than this share of the leaves have no good line, the skins leak and the volume is in doubt.
    pub const MAX_LOST: f64 = 0.005;
    /// A face that the lines meet at less than this sine counts as no worse in the choice of their direction.
    pub const EDGE_ON: f64 = 0.02;
    /// A line has missed a seed if it shows less than this share of its length, in a leaf that is wider than this share of it.
    pub const MISSED: f64 = 0.25;
}

/// The largest ball within it.
pub(crate) mod thickness {
    /// So many middles are tried, and so many of those climb.
    pub const TRIED: usize = 96;
    pub const CLIMBERS: usize = 6;
    /// A climb ends when it cannot gain this share of the radius, or after so many steps.
    pub const LEAST_GAIN: f64 = 2e-4;
    pub const MAX_STEPS: usize = 120;
    /// So many tangent planes are kept.
    pub const PLANES: usize = 8;
    /// After so many steps that gain nothing, less is asked for.
    pub const MAX_FAILURES: usize = 3;
    /// A climb first asks for this share of the radius, and where no step promises that, for the second share of what it did.
    pub const FIRST_GAIN: f64 = 0.5;
    pub const LESS_GAIN: f64 = 0.25;
    /// As in a trust region, a step is taken if it gains the first share of its promise, and doubles if it gains the second.
    pub const KEPT_PROMISE: [f64; 2] = [0.1, 0.7];
}

/// The first contact along a motion.
pub(crate) mod motion {
    /// A first contact is reported once the distance is within this share of the smaller shape's size of its aim.
    pub const RESOLUTION: f64 = 1e-9;
    /// What a step costs at the least, in steps of the budget, however much of it the tracker remembers.
    pub const STEP_COST: u64 = 100;
    /// A longer step is not worth its proof unless it saves this many plain steps.
    pub const WORTH_A_PROOF: f64 = 4.0;
    /// The round-off of a pose along a motion, as a share of its coordinates. It is composed of several rotations and sums.
    pub const POSE_ROUND_OFF: f64 = 64.0 * f64::EPSILON;
    /// A step aims short of the clearance by this share of the resolution, which keeps round-off from stepping over it.
    pub const SHORT_OF_AIM: f64 = 0.25;

    /// Edges that cross at less than this sine have no one common normal.
    pub const PARALLEL_EDGES: f64 = 1e-4;
    /// A proof tries for this many times the last step, or the shortest that is worth having.
    pub const GROWTH: f64 = 4.0;
    /// After failures in a row, no more than so many plain steps pass before the next proof is tried.
    pub const MAX_WAIT: u32 = 32;
}

/// The first overlap along a motion.
pub(crate) mod sliding {
    /// A step may let the bodies sink by this share of the smaller shape's size, or by so many times their tolerance if that
    /// is more. The state must be able to tell such a depth from touching.
    pub const SINK_PER_SIZE: f64 = 1e-5;
    pub const SINK_PER_TOLERANCE: f64 = 16.0;
    /// The start of an overlap is found to this share of that depth.
    pub const RESOLUTION: f64 = 1e-2;
}

/// Many poses or points at once.
pub(crate) mod batch {
    /// A run's cold start costs two to four tracked frames, which is about 1% of a run this long.
    pub const LONGEST_RUN: usize = 256;
}
