//! Curvature masks (Crozet 2.2): which kinds of piece can hold a minimum together.

use std::ops::BitOr;

/// What is under a node: the signs of the principal curvatures that occur, convex being positive, and what can cross.
/// An edge curves without bound across itself, so a straight one is a ridge, and a vertex is a dome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mask(u8);

impl Mask {
    /// Neither a contact nor a crossing is possible.
    pub const NONE: Self = Self(0);
    /// No curvature is positive: planes, bores and cavities.
    pub const FLAT: Self = Self(1);
    /// One is positive and the other zero.
    pub const RIDGE: Self = Self(2);
    /// One is positive and the other negative.
    pub const SADDLE: Self = Self(4);
    /// Both are positive.
    pub const DOME: Self = Self(8);
    /// Any curvature may occur.
    pub const CURVED: Self = Self(15);
    /// A curve that can pass through a face.
    pub const WIRE: Self = Self(16);
    /// A face that a curve can pass through.
    pub const FACE: Self = Self(32);
    /// A face that any other can meet along a closed loop that goes round neither.
    pub const BULGE: Self = Self(64);
    /// A cylinder or a cone, which only another such can meet so.
    pub const ROLLED: Self = Self(128);

    /// Whether it has any of the kinds in `any`.
    #[inline]
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    /// Whether the curvatures allow an isolated minimum, or a conformal one without a border. Those with a border are
    /// found on it.
    #[inline]
    pub fn may_hold_minimum(self, other: Self) -> bool {
        let partly_convex = Self::RIDGE | Self::SADDLE;
        (self.has(Self::DOME) && other.has(Self::CURVED))
            || (other.has(Self::DOME) && self.has(Self::CURVED))
            || (self.has(partly_convex) && other.has(partly_convex))
    }

    /// Whether the pair must be searched for a crossing.
    #[inline]
    pub fn may_cross(self, other: Self) -> bool {
        let active = Self::WIRE | Self::BULGE;
        (self.has(active) && other.has(Self::FACE))
            || (other.has(active) && self.has(Self::FACE))
            || (self.has(Self::ROLLED) && other.has(Self::ROLLED))
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
