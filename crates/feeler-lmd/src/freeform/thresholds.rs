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
