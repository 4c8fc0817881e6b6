//! Every threshold of this crate, with its reason.
//!
//! The *size* is the diagonal of the box of a solid, or of a face where that is said. The *resolution* is the least
//! length that a solid tells from zero.

// Checks of a description, and its scale.

/// The fourth powers of lengths must not overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e40;
/// A cone with a smaller half-angle is a cylinder to rounding.
pub(crate) const LEAST_TAPER: f64 = 1e-14;
/// By how much an axis, or a sine and cosine, may miss unit length or a right angle.
pub(crate) const AXIS_SLACK: f64 = 1e-6;
/// A cone whose half-angle has a smaller cosine is a plane.
pub(crate) const LEAST_CONE_COS: f64 = 1e-12;
/// A vertex or an edge farther than this part of the solid's size from its carrier does not belong to it.
pub(crate) const DETACHED: f64 = 0.05;
/// The farthest sample of an edge may miss the farthest point by this factor.
pub(crate) const BETWEEN_SAMPLES: f64 = 1.25;
/// A warning names so many entities, and counts the rest.
pub(crate) const NAMED: usize = 5;
/// A loop that has a whole circle between two seams is short. Longer ones are not searched for that.
pub(crate) const MAX_SEAMED_LOOP: usize = 64;
/// The resolution is at least a few dozen times the round-off of the largest coordinate,
pub(crate) const ROUND_OFF: f64 = 64.0 * f64::EPSILON;
/// and at least this part of the size: files print nine digits or more.
pub(crate) const RESOLUTION: f64 = 1e-9;
/// An edge whose ends are within this part of its radius is a whole circle, for the first guess of the size.
pub(crate) const CLOSED_CIRCLE: f64 = 1e-6;
/// Cuts that are nearer than this part of an edge are one.
pub(crate) const SAME_CUT: f64 = 1e-6;

// The part of its curve that an edge covers.

/// The least turn of the tangent, in radians, that is a kink. Curves fitted to intersections turn by less at their
/// knots.
pub(crate) const KINK: f64 = 1e-3;
/// The ends of an arc may be in error by this part of its radius, though they lie on its circle.
pub(crate) const END_ROUND_OFF: f64 = 1e-5;
/// An arc of more than so many half turns, whose ends all but agree, may be a tiny one with its ends exchanged.
pub(crate) const NEARLY_ROUND: f64 = 1.9;
/// A spline whose ends are so many resolutions apart is open beyond doubt.
pub(crate) const CLEARLY_OPEN: f64 = 100.0;
/// A spline whose edge has one vertex is closed if its ends are within this part of its length,
pub(crate) const GAP_OF_LOOP: f64 = 5e-2;
/// and any other if they are within this part.
pub(crate) const GAP_OF_SPLINE: f64 = 1e-3;
/// A length of so few resolutions is not worth a span, a link or another step of a projection.
pub(crate) const FEW_RESOLUTIONS: f64 = 10.0;
/// A curve is sampled at least so often where it must be searched without a guess.
pub(crate) const CURVE_SAMPLES: usize = 24;
/// A polyline was not fitted, so every turn of it beyond round-off is a kink.
pub(crate) const POLYLINE_KINK: f64 = 1e-9;
/// A curve stands still where its speed is below this part of the mean over its span.
pub(crate) const STANDING_STILL: f64 = 1e-6;
/// There its heading is taken this part of the span further in.
pub(crate) const INTO_SPAN: f64 = 1e-5;
/// Whether two places are one is tried this part of the way between them. The middle of a symmetric model may be a
/// third such.
pub(crate) const OFF_CENTER: f64 = 0.43;
/// A range that holds a whole number of parts, and less than this of another, gets no more.
pub(crate) const WHOLE_PART: f64 = 1e-6;
/// Parameters within this part of their range are the same: the part between them would be made of round-off.
pub(crate) const SAME_PARAMETER: f64 = 1e-9;
/// The centre of an arc whose radius is more than so many chords is too far away for its points to keep their digits.
pub(crate) const FLATTEST_ARC: f64 = 100.0;

// Repairs.

/// Bounds the work on a heap of coincident points.
pub(crate) const MAX_NEIGHBOURS: usize = 64;
/// Loose ends of a bound are joined if they are within this part of the size of their face.
pub(crate) const LOOSE_END: f64 = 0.2 * DETACHED;
/// Free edges are sewn if they are within so many times the uncertainty that the file declares,
pub(crate) const SEWN_UNCERTAINTIES: f64 = 10.0;
/// which counts as between these parts of the size.
pub(crate) const SEWN: [f64; 2] = [1e-4, 1e-3];
/// The widest cracks that are sewn, in turn, as parts of the solid's size.
pub(crate) const CRACKS: [f64; 2] = [1e-3, 1e-2];
/// The rim of a hole is flat if it keeps within this part of the solid's size from a plane.
pub(crate) const FLAT_RIM: f64 = 1e-6;
/// Where along each edge of a rim that is checked, from its start.
pub(crate) const RIM_STATIONS: [f64; 8] = [0.0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875];
/// Radii that differ by more than this part are not rounded values of one.
pub(crate) const HORN: f64 = 1e-5;
/// The uncertainty that a file declares counts up to this part of the solid's size, as it does in queries.
pub(crate) const MAX_UNCERTAINTY: f64 = 1e-6;
/// The poles of a sphere are kept beyond this cosine from its edges: about 17 degrees, well above the spacing of the
/// samples.
pub(crate) const CLEAR_OF_POLE: f64 = 0.955;
/// So many axes are tried for that, which leaves them about as far apart.
pub(crate) const POLE_CANDIDATES: u32 = 40;
/// A pole within this part of the length of an edge from its end is at that end.
pub(crate) const POLE_AT_END: f64 = 1e-3;
/// An edge that misses a pole by less than this part of its length passes through it.
pub(crate) const THROUGH_POLE: f64 = 1e-6;
/// A torus whose major radius is below this part of its minor one is a sphere.
pub(crate) const NO_MAJOR_RADIUS: f64 = 1e-12;
/// The other part of a spindle torus is taken if the edges lie off it by less than this part of what they lie off the
/// first.
pub(crate) const BETTER_FIT: f64 = 0.25;
/// Axes at a smaller angle are one.
pub(crate) const SAME_AXIS: f64 = 1e-9;
/// A parameter line that is shorter than this part of the spline's width is a point. A longer one may be a real neck.
pub(crate) const TOUCHING: f64 = 1e-6;
/// The same, where the surface comes out reversed on the other side, which no neck does.
pub(crate) const CROSSING: f64 = 1e-4;
/// Points within this part of a face's size lie on a lobe.
pub(crate) const ON_LOBE: f64 = 1e-4;
/// A pinch within this part of a step from a station is put on it, lest it leave a span made of round-off.
pub(crate) const PINCH_ON_KNOT: f64 = 1e-7;

// Orientation.

/// Faces whose normals have a greater cosine are tangent: 2.5 degrees.
pub(crate) const TANGENT: f64 = 0.999;
/// Which way a shell faces is known once the cosines at its extreme points add up to this: two or three that agree.
pub(crate) const SURE_OUTWARD: f64 = 1.0;
/// The vote of a face that could be either part of its surface, so that two of them do not outvote one that is sure.
pub(crate) const UNSURE_VOTE: f64 = 0.4;
/// A real knife edge may run along one side of a face, so a face is turned only if it folds back along this part of its
/// border.
pub(crate) const FOLDED_SHARE: f64 = 0.6;
/// The deflection, as a part of the size, of the triangles that tell which shell lies in which.
pub(crate) const CAVITY_DEFLECTION: f64 = 2e-4;
/// Boxes of shells are right to this part of the size.
pub(crate) const BOX_ACCURACY: f64 = 1e-6;
/// The normals at the end of an edge are read this part of it further in, since the end may be a pole.
pub(crate) const INTO_EDGE: f64 = 1e-6;

// The farthest point in a direction.

/// It is found to this part of the size.
pub(crate) const EXTENT_ACCURACY: f64 = 1e-7;
/// A ridge that runs askew to the parameters takes a few thousand parts. Beyond this many, bounds stand in.
pub(crate) const MAX_EXTENT_PARTS: usize = 200_000;
/// A part of a range that is narrower than this share of it is round-off, and is not halved.
pub(crate) const LEAST_STEP: f64 = 1e-12;
/// A part climbs if its slope is above this share of the accuracy throughout.
pub(crate) const CLIMBING: f64 = 1e-3;

// Projection onto a face.

/// Parameter lines that cross at a smaller angle do so only at a singular point.
pub(crate) const LEAST_SINE: f64 = 1e-3;
/// Three or four steps are the rule. Only a point that is far off its surface, or beside a pole, takes many.
pub(crate) const MAX_INVERSION_STEPS: usize = 60;
/// Only where a great many patches meet in a pole, or the point is far off, are more boxes as near.
pub(crate) const MAX_PATCHES: usize = 64;
/// A spline that overlaps itself has a foot on each layer, and so many are followed.
pub(crate) const MAX_FEET: usize = 4;
/// A determinant of the metric below this share of its terms is round-off.
pub(crate) const SINGULAR_METRIC: f64 = 1e-14;
/// A step that comes no nearer is cut to this share.
pub(crate) const BACKTRACK: f64 = 0.25;
/// No step is longer than this part of the domain, so that it cannot leap to another fold or period.
pub(crate) const LONGEST_STEP: f64 = 0.25;
/// A step of which the domain allows more than this share is free.
pub(crate) const WHOLE_STEP: f64 = 0.999;

// The border of a face in its parameters.

/// A link bows by at most this part of its length, which a sixteenth of a circle does.
pub(crate) const BOW_OF_LINK: f64 = 0.052;
/// A link bows by at most this part of the face's size, so that few points have to ask the true edge.
pub(crate) const BOW_OF_FACE: f64 = 2e-3;
/// Bounds that come from samples are widened by this factor.
pub(crate) const SAMPLED_BOUND: f64 = 1.5;
/// Where a link is sampled. An error that is even or odd about the middle is near its peak at one of them.
pub(crate) const LINK_SAMPLES: [f64; 2] = [0.3, 0.7];
/// Where else a link is sampled if its edge may lie farthest off there.
pub(crate) const CLOSER_SAMPLES: [f64; 7] = [0.06, 0.17, 0.4, 0.5, 0.6, 0.83, 0.94];
/// No sound edge needs this many more links than it has spans.
pub(crate) const MAX_SPLITS: usize = 20_000;
/// That is where its samples lie off by more than this share of the farthest.
pub(crate) const SUSPECT: f64 = 0.25;
/// An error below this share of the resolution, or of what an edge lies off its face anyway, changes nothing.
pub(crate) const UNNOTICED: f64 = 0.1;
/// The last link to a pole starts where the parameter round it is still sound: so many times what the edge misses it
/// by,
pub(crate) const POLE_MISSES: f64 = 400.0;
/// and so many resolutions.
pub(crate) const POLE_RESOLUTIONS: f64 = 1e4;
/// Until then, each step goes this share of the way there.
pub(crate) const TOWARDS_POLE: f64 = 0.875;
/// The heading at the end of a link counts if the speed there is above this share of the mean.
pub(crate) const STILL_END: f64 = 1e-3;
/// In space, a link keeps within this share of its length from its chord.
pub(crate) const TAME: f64 = 0.1;
/// A link covers little more than a quarter of a period, so that it is clear which way round it goes.
pub(crate) const LONGEST_LINK: f64 = 0.26;
/// A foot that is suddenly farther off by this share of the link belongs to another fold of the surface.
pub(crate) const OTHER_FOLD: f64 = 0.01;
/// A link that is shorter than this part of its face may cross any number of knot lines, and any other only one.
pub(crate) const SHORT_LINK: f64 = 1e-3;
/// An outline that lies off its surface, or gapes at a vertex, by more than this part of the face may be on a wrong
/// chart.
pub(crate) const SLOPPY_OUTLINE: f64 = 1e-3;
/// Feet whose distances differ by less than this part of the face are as near as each other.
pub(crate) const AS_NEAR: f64 = 1e-4;
/// A closed edge whose ends are within this part of the domain closes in the parameters too, and is no way from seam to
/// seam.
pub(crate) const CLOSED_TRACE: f64 = 0.1;
/// Near a singular point a tolerance reaches over any range of parameters, though over next to no area. So a band takes
/// at most this part of the domain, and round a pole this part of that.
pub(crate) const WIDEST_BAND: f64 = 0.1;
/// Stands in for infinity where that may be multiplied by zero.
pub(crate) const HUGE: f64 = 1e100;
/// A vertex within this part of the face from a pole stands for it.
pub(crate) const AT_POLE: f64 = 1e-5;
/// Where a side of a spline is sampled: unevenly, so that no symmetry of the surface makes two samples coincide.
pub(crate) const ALONG_SIDE: [f64; 7] = [0.0, 0.13, 0.31, 0.47, 0.66, 0.85, 1.0];
/// How nearly a spline must close, as a part of its girth: if it is exact, if it comes from a modeller, and at the
/// worst.
pub(crate) const CLOSURES: [f64; 3] = [1e-6, 1e-3, 3e-2];
/// How short a side must be to be a pole, as a part of the width, in the same three cases.
pub(crate) const COLLAPSES: [f64; 3] = [1e-6, 3e-3, 1e-2];
/// Each try looks at every segment, and a whole period is always a valid answer.
pub(crate) const MAX_GAPS: usize = 8;
/// A point beyond an outline that has no width is put this part of its length away,
pub(crate) const BEYOND_OF_OUTLINE: f64 = 1e-3;
/// and at least this part of the parameter itself.
pub(crate) const BEYOND_OF_PARAMETER: f64 = 1e-6;

// Trims.

/// So many of the longest links of a loop vote on which side of it the face lies.
pub(crate) const VOTES: usize = 3;
/// So many are asked, since those beside another edge cannot tell.
pub(crate) const MAX_VOTERS: usize = 24;
/// A rectangle that is all inside is worth a test of its own if it takes this part of each range.
pub(crate) const LEAST_CORE: f64 = 0.8;
/// The grid then answers few points, and has so many cells for each segment.
pub(crate) const CELLS_BESIDE_CORE: f64 = 0.5;
/// Otherwise it has so many, and most are crossed by none.
pub(crate) const CELLS_PER_SEGMENT: f64 = 16.0;
/// So many cells take 4 MB.
pub(crate) const MAX_CELLS: f64 = 1e6;
/// A grid has at most so many times as many columns as rows, or rows as columns.
pub(crate) const MAX_GRID_ASPECT: f64 = 10.0;
/// A band that comes within this part of a cell is listed in it, so that round-off loses none.
pub(crate) const CELL_SLACK: f64 = 1e-6;
/// A pole or a seam on the side of the window may be missed by this part of its parameters.
pub(crate) const WINDOW_ROUND_OFF: f64 = 1e-12;
/// Where an edge stands still, its heading is taken this part of the way to the middle of the link.
pub(crate) const TOWARDS_MIDDLE: f64 = 1e-3;
/// However large its tolerance, an edge is on a seam only within this part of the period.
pub(crate) const NEAR_SEAM: f64 = 1e-2;
/// Inner points are sought on lines at these offsets from the middle of the window.
pub(crate) const INTERIOR_LINES: [f64; 5] = [0.0, -0.2, 0.2, -0.4, 0.4];
/// The widest stretches of a line may all be holes.
pub(crate) const MAX_STRETCHES: usize = 16;
/// They are kept between these shares of the stretch across their line.
pub(crate) const WELL_INSIDE: [f64; 2] = [0.11, 0.91];

// Tessellation.

/// The most points of a tessellation, which then takes about 2 GB.
pub(crate) const MAX_POINTS: usize = 5_000_000;
/// The least deflection, as a part of the solid's size.
pub(crate) const FINEST: f64 = 1e-8;
/// Each round takes a chord four times nearer to its edge.
pub(crate) const MAX_UNTANGLINGS: usize = 10;
/// The part of the deflection that a side of a triangle may take. On a quadric the middle of a triangle strays by up to
/// 4/3 as much as its sides, and the rest is left for surfaces that are not quadrics.
pub(crate) const SIDE_SHARE: f64 = 0.65;
/// The most that an edge turns between samples, so that a small hole stays round.
pub(crate) const MAX_TURN: f64 = std::f64::consts::FRAC_PI_6 * 1.001;
/// An edge is not sampled for the sake of a bend of fewer resolutions than this.
pub(crate) const NEGLIGIBLE_CHORD: f64 = 100.0;
/// A spline bends unevenly, so an estimate of its chords is followed only up to so many parts at a time,
pub(crate) const SPLINE_PARTS: f64 = 3.0;
/// and that of an arc up to so many.
pub(crate) const ARC_PARTS: f64 = 1e5;
/// An error below this share of the deflection does not matter.
pub(crate) const OF_DEFLECTION: f64 = 0.01;
/// The samples of a chord may miss its greatest sag by this factor.
pub(crate) const SAMPLED_SAG: f64 = 1.05;
/// An edge has at least so many chords for each turn round a canonical face: a little under 12, so that round-off adds
/// none,
pub(crate) const CANONICAL_PER_TURN: f64 = 11.9;
/// and so many round a closed spline.
pub(crate) const SPLINE_PER_TURN: f64 = 5.9;
/// A sample that was put on a cut lies this near to it, as a part of the period.
pub(crate) const ON_CUT: f64 = 1e-7;
/// A face is laid out in a rectangle that is larger than its window by this part on each side.
pub(crate) const LAYOUT_MARGIN: f64 = 0.1;
/// Where poles are put, beside a rectangle whose longer side is 1.
pub(crate) const FAR_POLES: [f64; 2] = [-1e4, 1e4];
/// A flat direction counts as bent to a radius of this many times the face's size.
pub(crate) const FLAT_RADIUS: f64 = 100.0;
/// Chords that cross are halved until they sag by less than this share of the tolerance of their edge.
pub(crate) const TANGLED_SAG: f64 = 0.05;
/// Nearer points are one but for rounding, in a rectangle whose longer side is 1.
pub(crate) const SAME_NODE: f64 = 1e-11;
/// A side that is too long in the parameters outranks any that is only too far off, by this factor.
pub(crate) const TOO_LONG: f64 = 1e6;
/// A corner whose normal has a smaller cosine to its triangle may be on a crease.
pub(crate) const SMOOTH_COS: f64 = 0.9;
/// Its normal is then taken this share of the way into the triangle.
pub(crate) const INTO_TRIANGLE: f64 = 1e-7;
/// A triangle is split on one side in each pass.
pub(crate) const MENDING_PASSES: usize = 3;
