//! What is proved of a pair of nodes, and how much motion the proof survives.

use crate::thresholds::{SHIFT_SHARE, TURN_SHARE};

/// How long a proof lasts: until the points of B's node have shifted this far, or B has turned by this angle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slack {
    /// A length.
    pub shift: f64,
    /// In radians.
    pub turn: f64,
}

/// One instruction, where `f64::min` takes several to look for NaN.
#[inline(always)]
fn least(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

impl Slack {
    /// Nothing is proved.
    pub const NONE: Self = Self { shift: 0.0, turn: 0.0 };
    /// No motion ends the proof.
    pub const FOREVER: Self = Self { shift: f64::INFINITY, turn: f64::INFINITY };

    /// A proof that only shifting wears down.
    #[inline]
    pub fn of_shift(shift: f64) -> Self {
        Self { shift, ..Self::FOREVER }
    }

    /// A proof that only turning wears down.
    #[inline]
    pub fn of_turn(turn: f64) -> Self {
        Self { turn, ..Self::FOREVER }
    }

    /// Whether anything is proved at all.
    #[inline]
    pub fn holds(self) -> bool {
        self.shift > 0.0 && self.turn > 0.0
    }

    /// While both last.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self { shift: least(self.shift, other.shift), turn: least(self.turn, other.turn) }
    }

    /// The first that holds.
    #[inline]
    pub fn or(self, other: Self) -> Self {
        if self.holds() { self } else { other }
    }

    /// For a slack that was proved for the shift of A's points as B sees them, which lie up to `span` from B's: a turn
    /// shifts them further, so a share is set aside for that.
    #[inline]
    pub fn seen_from_b(self, span: f64) -> Self {
        Self { shift: SHIFT_SHARE * self.shift, turn: self.turn.min(TURN_SHARE * self.shift / span) }
    }
}

/// A separation certificate: what a test or a solver has proved of a pair of nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation {
    /// A lower bound of the distance between the pieces, beyond their tolerance. Zero where they may meet.
    pub lower_bound: f64,
    /// While this lasts the pair holds nothing of interest, however near they are.
    pub idle: Slack,
    /// A lower bound of the distance between the parts of the pieces that `idle` does not speak for.
    pub rest: f64,
}

impl Separation {
    /// Nothing is proved.
    pub const OPEN: Self = Self { lower_bound: 0.0, idle: Slack::NONE, rest: f64::INFINITY };

    /// Whether the pair may still hold something of interest within `threshold`.
    #[inline]
    pub fn is_open(&self, threshold: f64) -> bool {
        self.lower_bound <= threshold && !(self.idle.holds() && self.rest > threshold)
    }

    /// The proof that lasts longer.
    #[inline]
    pub(super) fn proof(&self, threshold: f64) -> Proof {
        if self.idle.holds() && self.idle.shift.min(self.rest - threshold) > (self.lower_bound - threshold).max(0.0) {
            Proof { lower_bound: self.rest, idle: self.idle }
        } else {
            Proof { lower_bound: self.lower_bound, idle: Slack::FOREVER }
        }
    }
}

/// A pair sleeps while `lower_bound` exceeds the threshold and `idle` holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proof {
    lower_bound: f64,
    idle: Slack,
}

impl Proof {
    pub const NONE: Self = Self { lower_bound: f64::NEG_INFINITY, idle: Slack::NONE };
    pub const FOREVER: Self = Self { lower_bound: f64::INFINITY, idle: Slack::FOREVER };

    #[inline]
    pub fn holds(&self, threshold: f64) -> bool {
        self.lower_bound > threshold && self.idle.holds()
    }

    #[inline]
    pub fn after(&self, shift: f64, turn: f64) -> Self {
        Self {
            lower_bound: self.lower_bound - shift,
            idle: Slack { shift: self.idle.shift - shift, turn: self.idle.turn - turn },
        }
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self { lower_bound: least(self.lower_bound, other.lower_bound), idle: self.idle.and(other.idle) }
    }
}
