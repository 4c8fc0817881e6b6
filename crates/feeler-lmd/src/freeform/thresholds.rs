//! The thresholds of the free-form search. None of them decides what is proved, but for [`POINT`] and [`RESOLUTION`],
//! which say when two minima count as one.

/// A part smaller than this share of its piece is as good as a point, and descent settles it. Only a pole, a cusp or the
/// axis of a cone or torus makes a part so small.
pub(super) const POINT: f64 = 1e-5;
/// A stretch in which the slope may vanish holds one minimum, once the gap varies over it by no more than a level gap
/// does over this many radii of the piece.
pub(super) const RESOLUTION: f64 = 16.0;

/// No pair of nearly quadratic pieces has needed a tenth of this many steps.
pub(super) const MAX_STEPS: u32 = 200_000;

/// A clipped part keeps a rim, which is how far it can move before it is searched again: the way of so many frames, but
/// between these shares of its size.
pub(super) const RIM_FRAMES: f64 = 16.0;
pub(super) const LEAST_RIM: f64 = 0.01;
pub(super) const RIM: f64 = 0.5;
/// The probe is expanded again once clipping leaves less than this share of it, and the target at the second.
pub(super) const PROBE_WORTH_CLIPPING: f64 = 0.7;
pub(super) const TARGET_WORTH_CLIPPING: f64 = 0.2;

/// It is modelled as it is, if its feet reach no farther than this many half widths of the target's part: a curve, and a
/// patch, which has fewer nodes each way.
pub(super) const UNCLIPPED_CURVE: f64 = 2.0;
pub(super) const UNCLIPPED_PATCH: f64 = 1.3;

/// A cell is modelled once the doubt of its feet, out to where they reach, is expected to be below this.
pub(super) const MODELLED_DOUBT: f64 = 0.6;
/// The feet of a modelled cell reach no farther than this many half widths of the target's part.
pub(super) const MAX_EXTENT: f64 = 4.0;
/// A probe whose feet span more than this many widths of the target's part is halved before the target is.
pub(super) const LONG_PROBE: f64 = 1.3;
/// Where `1 + gap × curvature` is smaller than this, the target is too near its focus, and the roles are exchanged.
pub(super) const NEAR_FOCUS: f64 = 0.25;

/// How near the guesses of the feet are, in half widths of the target's part, after each refinement.
pub(super) const FOOT_ACCURACIES: [f64; 3] = [5e-4, 1e-7, 1e-11];

/// A window is there because the slope is nearly zero in it, so its feet start this near.
pub(super) const WINDOW_ACCURACY: f64 = 1e-6;

/// A finer model aims at this share of the last one's error.
pub(super) const REFINEMENT: f64 = 0.02;

/// A polynomial that varies by no more than this many times its error shows nothing more when it is halved.
pub(super) const DROWNED: f64 = 4.0;
/// A polynomial counts as monotone while its derivative strays from that at the middle by less than this share.
pub(super) const MONOTONE: f64 = 0.7;
/// After so many halvings a part of a model is far below [`POINT`].
pub(super) const MAX_HALVINGS: u32 = 44;

/// A break between pieces of up to this angle is forgiven like rounding. At a larger one, the end of the span is solved
/// as a point.
pub(crate) const SLIGHT_KINK: f64 = 2e-6;
/// The gradient of a tube's field vanishes on its core. There, rounding is that of a gradient of this share of the piece.
pub(super) const LEAST_STEEPNESS: f64 = 1e-3;

/// Faces are followed where one is this share of the tolerance behind the other. Every deeper dip lies within such a
/// contour, and mated faces have none.
pub(super) const CONTOUR_DEPTH: f64 = 0.9;

/// A proof is worth more work if it would last fewer frames than the first of these, and a better one the second.
pub(super) const LONG_SLEEP: f64 = 12.0;
pub(super) const SHORT_SLEEP: f64 = 3.0;
/// That is so once it keeps less than this share of the slope at the middle, for so many halvings.
pub(super) const KEPT_SLOPE: f64 = 0.5;
pub(super) const SLACK_HALVINGS: u32 = 4;
/// A whole cell is modelled again if the errors of its slopes are above this share of them. The new model aims at the second.
pub(super) const BLUNT: f64 = 0.15;
pub(super) const SHARPENED: f64 = 0.01;

/// Two splines are one if their control points are within this share of the tolerance, so that no point of either is behind
/// the other by enough to matter.
pub(super) const TWIN: f64 = 0.1;

// Clipping, and the slack of a cell.

/// A gap is wide where the normals sweep more than this share beyond the target.
pub(super) const WIDE_SWEEP: f64 = 0.3;

/// The shares of a margin that are spent on a shift and on a turn. The rest covers their product.
pub(super) const SHIFT_SHARE: f64 = 0.7;
pub(super) const TURN_SHARE: f64 = 0.25;

// Zeros on the polynomials.

/// Newton doubles the digits, so a last step of this share of an interval leaves only rounding.
pub(super) const LAST_STEP: f64 = 1e-8;

/// A slope that is solved along its own axis also tells valleys from ridges, so it is preferred by this factor.
pub(super) const OWN_AXIS: f64 = 0.5;

/// A floor is followed this far from the middle of its part, in half widths.
pub(super) const MAX_FLOOR_EXTENT: f64 = 3.0;
/// From a linear guess, in a polynomial that is monotone, these leave less than the cubic does.
pub(super) const FLOOR_STEPS: usize = 3;

/// A piece of contour that is on the target for less than this many halvings of its part is left to its neighbours.
pub(super) const MAX_TRACE_HALVINGS: u32 = 8;
/// Where a point of a contour turns out to be just beyond a piece, others are tried for this many halvings.
pub(super) const MAX_RETRIES: u32 = 2;
/// A contour counts as found where the model's error is below this share of the tolerance, or of the resolution.
pub(super) const SHARP_CONTOUR: f64 = 0.05;

// Newton's method on the real geometry.

/// The start is right to several digits, and each step doubles them.
pub(super) const MAX_SETTLING_STEPS: usize = 8;
/// A step below this share of the piece is not worth its evaluation.
pub(super) const SETTLED: f64 = 1e-11;
/// A curvature counts as none if it changes the slope over the piece's radius by no more than this many level slopes.
pub(super) const LEVEL_BEND: f64 = 8.0;
/// The line between the points is along a normal if the sine between them is below this. Only beside a pole, where the
/// parameters stand still, can a point be critical in them otherwise.
pub(super) const ALONG_NORMAL: f64 = 1e-4;
/// A curve stands still below this share of its usual speed.
pub(super) const STANDING_STILL: f64 = 1e-4;
/// A point of a contour is found once it moves by less than this share of the tolerance.
pub(super) const SETTLED_CONTOUR: f64 = 0.05;

// The damped descent beside a pole or a cusp.

/// Damped steps converge only linearly, so many are allowed.
pub(super) const MAX_DAMPED_STEPS: usize = 60;
/// The damping starts at the first of these shares of each tangent's square. A step that fails raises it to the second at least.
pub(super) const DAMPINGS: [f64; 2] = [1e-6, 1e-4];
/// A step that fails multiplies the damping by the first, and one that leads lower by the second.
pub(super) const DAMPING_FACTORS: [f64; 2] = [10.0, 0.05];
/// Under this much damping a step is a small share of the gradient's. If that leads no lower, only rounding is left.
pub(super) const MAX_DAMPING: f64 = 1e3;
/// A distance that grows by less than this share has only been rounded.
pub(super) const DISTANCE_ROUND_OFF: f64 = 1e-14;
/// A step below this share of the cell ends the descent.
pub(super) const LAST_DAMPED_STEP: f64 = 1e-10;
/// The sine below which the line between the points counts as normal to a tangent.
pub(super) const ALIGNED: f64 = 1e-7;
/// Between points that all but meet, the line may lean along a tangent by this share of the tolerance.
pub(super) const LEANING: f64 = 1e-3;
/// The sine below which the target's normal counts as normal to a tangent. It is known less well than the line.
pub(super) const SQUARE: f64 = 1e-4;
