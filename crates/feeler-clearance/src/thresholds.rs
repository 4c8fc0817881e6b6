//! The limits and thresholds of the check, with their reasons.

// The rule, and the check at rest.

/// A gap that is drawn at exactly the limit must pass, though files round their numbers to a dozen digits or so.
pub(crate) const LIMIT_SLACK: f64 = 1e-7;
/// So must a press fit that is drawn at exactly the allowed thickness, which is found to fewer digits than a gap.
pub(crate) const THICKNESS_SLACK: f64 = 1e-4;
/// The most pairs that a check takes on. A real assembly has about ten for each part, and each may cost 500 bytes.
pub(crate) const MAX_NEAR_PAIRS: usize = 2_000_000;
/// Two placements of one pair of shapes are the same if they agree to this share of its size: far below the thinnest
/// clash, and far above the rounding of poses.
pub(crate) const SAME_PLACE: f64 = 1e-11;
/// The gaps of copies agree to this share, which allows for coordinates in single precision.
pub(crate) const SAME_GAP: f64 = 1e-4;
/// Thicknesses and volumes are estimates, and those of copies agree to this share.
pub(crate) const SAME_SIZE: f64 = 0.02;

// Mechanisms.

/// Parts sweep a chain of this many boxes, which for a whole turn bulge by a twentieth of the radius.
pub(crate) const SWEPT_BOXES: u32 = 64;
/// Far beyond any mechanism, and far enough below the range of a pose that no sum of lengths leaves it.
pub(crate) const MAX_SIZE: f64 = 1e40;
/// An encounter is sampled this many times over the whole motion. The samples only start the searches, and tell two
/// encounters apart.
pub(crate) const SAMPLES: f64 = 64.0;
/// The first failure is placed to this share of the tolerance of the least gap.
pub(crate) const ONSET_RESOLUTION: f64 = 0.01;
/// The least gap is proved to this share of the smaller part's size: half a micron in 100 mm. Where parts slide past each
/// other and no long step can be proved, the work grows as this shrinks.
pub(crate) const TOLERANCE_PER_SIZE: f64 = 5e-6;
/// A point or a speck counts as this share of the larger part's size.
pub(crate) const LEAST_SIZE: f64 = 1e-3;
/// The budget of a search that only sharpens an answer whose verdict is known: a fiftieth of the default.
pub(crate) const SHORT_BUDGET: u64 = 4_000_000;
/// Of two moments that differ by less than these shares, the earlier counts as the worst. So a steady gap or a steady
/// press fit is reported at its start, and not wherever noise puts it.
pub(crate) const GAP_NOISE: f64 = 1e-11;
pub(crate) const THICKNESS_NOISE: f64 = 1e-3;
/// A bracket round a least gap is closed to this share of the tolerance.
pub(crate) const BRACKET_PER_TOLERANCE: f64 = 0.1;
/// When the proof of a least gap is too dear, the next claims at least this many times less accuracy.
pub(crate) const WIDENING: f64 = 2.0;
/// The greatest thickness is sought to this share, which is about as well as it is measured.
pub(crate) const THICKNESS_ACCURACY: f64 = 0.01;
/// A thickness costs about as much as this many distances.
pub(crate) const COST_OF_THICKNESS: usize = 8;
/// What is spent, in distances, on finding the thickest moment of a clash that fails in any case.
pub(crate) const COST_OF_RANKING: usize = 256;
/// The most samples that go into proving a clash thin enough to pass.
pub(crate) const MAX_PROOF_SAMPLES: usize = 4096;

// Accepted failures.

/// How much a failure may grow before it is worse. Each share is above what rounding in the file, the measurement and
/// another export of the same model can add.
pub(crate) const ACCEPTED_GAP_SLACK: f64 = 1e-3;
pub(crate) const ACCEPTED_THICKNESS_SLACK: f64 = 0.02;
pub(crate) const ACCEPTED_VOLUME_SLACK: f64 = 0.05;
/// Two boxes are the same if their corners agree to this share of the diagonal. The file keeps ten times the digits.
pub(crate) const SAME_BOX: f64 = 1e-3;
/// Beyond this many likely matches, as among thousands of copies in one place, paths alone decide.
pub(crate) const MAX_CANDIDATES: usize = 4_000_000;
/// The significant digits that the file keeps. More would only make a diff of noise.
pub(crate) const GAP_DIGITS: usize = 5;
pub(crate) const SIZE_DIGITS: usize = 3;
/// Corners are rounded to the power of ten below this share of a box's diagonal.
pub(crate) const BOX_ROUNDING: f64 = 1e-4;
