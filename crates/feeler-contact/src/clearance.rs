//! What the distance of the last frame still proves.
//!
//! Every point of one body was at least that far from the other. A node whose points have since moved by less cannot have
//! reached it, however deep their boxes are in each other. That spares a tight fit the search for crossings.

use feeler_bvh::Bounds;
use feeler_geom::{DVec3, Frame, Obb, Pose};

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
    /// Its turn moves a vector by as much as the cross product with this is long: the axis, times twice the sine of half the
    /// angle. It is given in A's frame and in B's.
    chords: [DVec3; 2],
}

impl Clearance {
    pub const NONE: Self = Self { distance: 0.0, step: Frame::IDENTITY, chords: [DVec3::ZERO; 2] };

    #[inline]
    pub fn since(before: Cleared, b_in_a: Pose) -> Self {
        let step = b_in_a * before.b_in_a.inverse();
        let chord = 2.0 * step.rotation().xyz();
        Self { distance: before.distance, step: step.into(), chords: [chord, b_in_a.rotation().conjugate() * chord] }
    }

    /// A lower bound of the distance between a node of A and one of B, which stands at `b_in_a`. It may be negative.
    #[inline]
    pub fn between(&self, a: &Bounds, b: &Bounds, b_in_a: &Frame) -> f64 {
        // The bodies see each other move by the same length at any one place, so either node will do.
        let (Obb { frame, half }, center, chord) = match a.radius() < b.radius() {
            true => (a.obb, a.obb.frame.origin, self.chords[0]),
            false => (b.obb, b_in_a.point(b.obb.frame.origin), self.chords[1]),
        };

        // A tooth that is long beside the axis of its gear is hardly swung by the turn.
        let chord = frame.local_vector(chord).abs();
        let swing = DVec3::new(
            chord.y * half.z + chord.z * half.y,
            chord.z * half.x + chord.x * half.z,
            chord.x * half.y + chord.y * half.x,
        );
        self.distance - self.step.point(center).distance(center) - swing.length()
    }
}
