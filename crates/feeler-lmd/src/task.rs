//! What a solver is asked, and how it answers.

use feeler_bvh::Separation;
use feeler_geom::{DVec2, DVec3};
use smallvec::SmallVec;

/// A gap that changes by less than this per unit of length is constant. It is well above what rounding and the twelve
/// or more digits of exchange files leave in a direction, and a picometre over a millimetre.
pub const FLAT_SLOPE: f64 = 1e-9;

/// What to search a pair of pieces for.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    /// Whether to look for minima.
    pub minima: bool,
    /// Whether to look for places where an edge or a face meets a face.
    pub crossings: bool,
    /// Minima with a gap outside this range are of no interest.
    pub gaps: [f64; 2],
    /// Points nearer than this meet.
    pub tolerance: f64,
    /// [`FLAT_SLOPE`], or more where the coordinates are large beside the model.
    pub flat_slope: f64,
    /// A circular edge along which the gap has less than this slope is sampled as if it were conformal.
    pub quasi_slope: f64,
    /// How many points stand for a closed line of minima.
    pub samples: u32,
    /// A bound of the distance between any point of one piece and any of the other.
    pub reach: f64,
    /// How far the pieces move against each other in a frame, or infinity. A proof that would not outlast a few such
    /// steps is worth more work, if a better one could.
    pub pace: f64,
    /// The only part of a free-form piece that need be searched, if that is known.
    pub window: Option<Window>,
}

/// A part of a span or a patch. What a solver then proves holds for that part alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// Whether it is of B's piece.
    pub(crate) of_b: bool,
    /// The parameter that is confined, and its range as a part of the piece's from -1 to 1.
    pub(crate) axis: u8,
    pub(crate) shares: [f64; 2],
}

/// A pair of points with a common normal, which may be a minimum. Each lies within its piece's parameter range, but is
/// not checked against trims, normal cones or curvature. Everything is in A's frame.
#[derive(Clone, Copy, Debug)]
pub struct Critical {
    /// The point of A, and that of B.
    pub points: [DVec3; 2],
    /// Their parameters. Those that a piece lacks are zero.
    pub parameters: [DVec2; 2],
    /// From A to B: the outward normal of a face if there is one. Zero where the pair only bounds the distance.
    pub normal: DVec3,
    /// The length of `points[1] - points[0]` along the normal.
    pub gap: f64,
    /// Whether the opposite normal and gap are possible too, as for two edges that have passed through each other.
    pub reversible: bool,
    /// From 1, which of the fixed samples of a line or area of minima this is. Otherwise 0.
    pub sample: u32,
}

/// A point that both pieces have within tolerance, not checked against trims. Everything is in A's frame.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// Where they meet.
    pub point: DVec3,
    /// Its parameters on A and on B.
    pub parameters: [DVec2; 2],
    /// Which piece, 0 or 1, is the face that the other runs into.
    pub face: usize,
    /// That face's outward normal.
    pub normal: DVec3,
    /// A unit tangent of the other piece: an edge's own, or a face's steepest way through.
    pub tangent: DVec3,
    /// Whether the other piece goes from clearly before the face to clearly behind it.
    pub through: bool,
    /// A point of the other piece near by that lies deepest behind the face, if beyond tolerance.
    pub behind: Option<DVec3>,
}

/// The buffer that a solver fills. The few findings of most pairs fit without allocating, and one that is kept holds on
/// to its memory.
#[derive(Clone, Debug, Default)]
pub struct Solutions {
    /// The pairs of points that may be minima.
    pub criticals: SmallVec<[Critical; 16]>,
    /// The places where the pieces meet.
    pub meetings: SmallVec<[Meeting; 4]>,
}

/// What a solver has proved besides.
#[derive(Clone, Copy, Debug)]
#[must_use = "a search that is not complete must be reported"]
pub struct Outcome {
    /// How far the pieces are from holding anything of interest.
    pub separation: Separation,
    /// How often free-form geometry was evaluated: at one point, at eight in SIMD lanes, or over a part.
    pub evaluations: u32,
    /// False if the search ran out of steps.
    pub complete: bool,
}
