//! What the distance of the last frame still proves.
//!
//! Every point of one body was at least that far from the other. A node whose points have since moved by less cannot have
//! reached it, however deep their boxes are in each other. That spares a tight fit the search for crossings.

use feeler_bvh::Bounds;
use feeler_geom::{DVec3, Frame, Pose};

/// A lower bound of the distance between two boundaries, and where B stood in A.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cleared {
    pub distance: f64,
    pub b_in_a: Pose,
}

/// That bound, and the motion since.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clearance {
    pub distance: f64,
    /// The motion of B in A's frame.
    step: Frame,
    /// How far its turn moves a point, per unit of distance from another: twice the sine of half the angle.
    chord: f64,
}

impl Clearance {
    pub const NONE: Self = Self { distance: 0.0, step: Frame::IDENTITY, chord: 0.0 };

    #[inline]
    pub fn since(before: Cleared, b_in_a: Pose) -> Self {
        let step = b_in_a * before.b_in_a.inverse();
        Self { distance: before.distance, step: step.into(), chord: 2.0 * step.rotation().xyz().length() }
    }

    /// A lower bound of the distance between a node of A and one of B, which stands at `b_in_a`. It may be negative.
    #[inline]
    pub fn between(&self, a: &Bounds, b: &Bounds, b_in_a: &Frame) -> f64 {
        // The bodies see each other move by the same length at any one place, so either node will do.
        let moved = |center: DVec3, radius: f64| self.step.point(center).distance(center) + self.chord * radius;
        self.distance
            - match a.radius() < b.radius() {
                true => moved(a.obb.frame.origin, a.radius()),
                false => moved(b_in_a.point(b.obb.frame.origin), b.radius()),
            }
    }
}
