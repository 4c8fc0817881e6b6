//! The limits and thresholds of the crate, with their reasons.

use std::time::Duration;

// Settings.

/// Products of three settings must not overflow.
pub(crate) const LARGEST: f64 = 1e50;

// The servo and its search.

/// The most contacts that a servo follows at once. Any number may sleep.
pub(crate) const ROOM: usize = 1024;
/// How long a search thread sleeps when the servo has no new pose for it.
pub(crate) const IDLE: Duration = Duration::from_micros(200);
/// A contact wakes this share of the look-ahead before the cut-off, and is dropped again beyond the second share.
pub(crate) const WAKE: f64 = 0.05;
pub(crate) const KEEP: f64 = 0.15;
/// Contacts are extrapolated once more than the first count are awake, and followed again when there are no more than the
/// second. Following one takes about 5 µs.
pub(crate) const CROWD: [usize; 2] = [80, 56];

// Springs.

/// Damping sets in over this share of the cut-off, since at once it would be felt as a click.
pub(crate) const DAMPING_RAMP: f64 = 0.25;

// The probe.

/// The proxy keeps this share of the shape's size away. It can then slide along a bore by about a hundredth of the
/// size in one round. The answers are on the surface itself.
pub(crate) const SKIN: f64 = 2e-5;
/// Contacts within this many skins hold the proxy.
pub(crate) const REACH: f64 = 4.0;
/// This bounds the work of one update. A descent that needs more goes on in the next.
pub(crate) const MAX_ROUNDS: usize = 48;
/// A move under this share of the skin ends the descent.
pub(crate) const SETTLED: f64 = 1e-4;
/// Three walls fix a point; the others are for where the nearest three are alike.
pub(crate) const MAX_WALLS: usize = 8;
/// A step is checked this share of the skin beyond its end, so that the proxy never lands on a wall.
pub(crate) const OVERSHOOT: f64 = 0.25;
/// Near the centre of a dome, the foot is taken to move no faster than the hand over this.
pub(crate) const LEAST_FOCUS: f64 = 0.1;
/// One step turns the normal by no more than this, in radians.
pub(crate) const MAX_TURN: f64 = 0.5;

// The recorder.

/// The default for [`Recorder::roll_back_length`], as a share of the held shape's size.
pub(crate) const ROLL_BACK: f64 = 0.02;

// The scripted hand.

/// The ticks of a scripted hand in a second. At fewer, one step would be too long beside the relaxation of its grip.
pub(crate) const RATES: std::ops::RangeInclusive<f64> = 100.0..=1e6;
/// The seconds in which the grip relaxes to 1/e. A hand is that heavily damped that its mass can be left out.
pub(crate) const RELAXATION: f64 = 0.05;
/// A day, in seconds.
pub(crate) const LONGEST_SCRIPT: f64 = 86_400.0;
