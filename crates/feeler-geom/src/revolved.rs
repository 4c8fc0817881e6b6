//! A bound for pieces of revolution, which parts a shaft from its bore where no box can.

use crate::frame::Frame;
use glam::{DVec2, DVec3};

/// The points within `thickness` of a segment that is turned about an axis. It parts a shaft from its bore, whose box
/// holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RevolvedBound {
    /// A point of the axis.
    pub origin: DVec3,
    /// A unit vector.
    pub axis: DVec3,
    /// The ends of the segment, as (distance from the axis, height above `origin`).
    pub ends: [DVec2; 2],
    /// The distance from the turned segment, which may be 0.
    pub thickness: f64,
}

#[inline(always)]
fn point_to_segment_sq(point: DVec2, [start, end]: [DVec2; 2]) -> f64 {
    let (along, offset) = (end - start, point - start);
    let share = (offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (offset - along * share).length_squared()
}

#[inline(always)]
fn between_segments(a: [DVec2; 2], b: [DVec2; 2]) -> f64 {
    let straddles = |[p, q]: [DVec2; 2], [r, s]: [DVec2; 2]| (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) < 0.0;
    if straddles(a, b) && straddles(b, a) {
        return 0.0;
    }
    let nearer = |[p, q]: [DVec2; 2], other| point_to_segment_sq(p, other).min(point_to_segment_sq(q, other));
    nearer(a, b).min(nearer(b, a)).sqrt()
}

impl RevolvedBound {
    /// A ball, which has every axis.
    #[inline]
    pub fn ball(center: DVec3, radius: f64) -> Self {
        Self { origin: center, axis: DVec3::Z, ends: [DVec2::ZERO; 2], thickness: radius }
    }

    /// The segment of `other`, which stands in `frame`, in this bound's meridian plane, and how far from that its points
    /// may fall: each circle falls within a small box about the image of its centre moved out by its radius.
    #[inline(always)]
    fn image(&self, other: &Self, frame: &Frame) -> ([DVec2; 2], f64) {
        let (origin, axis) = (frame.point(other.origin) - self.origin, frame.vector(other.axis));
        let cos = axis.dot(self.axis);
        let lean = axis - self.axis * cos;
        let (height, aside) = (origin.dot(self.axis), origin - self.axis * origin.dot(self.axis));
        let [first, second] = other.ends;
        let offset = (aside + lean * first.y).length_squared().max((aside + lean * second.y).length_squared()).sqrt();
        if other.ends == [DVec2::ZERO; 2] {
            return ([DVec2::new(offset, height); 2], other.thickness);
        }
        let radius = first.x.max(second.x);
        let blur = ((offset + radius * (1.0 - cos.abs())).powi(2) + radius * radius * lean.length_squared()).sqrt();
        (other.ends.map(|end| DVec2::new(end.x, height + cos * end.y)), other.thickness + blur)
    }

    /// The corners of a rectangle that holds this bound in the meridian plane of `other`.
    pub fn section_in(&self, other: &Self) -> [DVec2; 2] {
        let ([first, second], blur) = other.image(self, &Frame::IDENTITY);
        [(first.min(second) - blur).max(DVec2::new(0.0, f64::MIN)), first.max(second) + blur]
    }

    /// A lower bound of the distance to `other`, which stands in `frame`: distances in the meridian plane are never longer
    /// than in space. It is tight where the axes nearly agree.
    #[inline]
    pub fn gap(&self, other: &Self, frame: &Frame) -> f64 {
        let (image, blur) = self.image(other, frame);
        between_segments(self.ends, image) - self.thickness - blur
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pose, Rng};
    use glam::DQuat;

    #[test]
    fn the_gap_is_a_lower_bound_and_tight_when_coaxial() {
        let mut rng = Rng::new(8);
        let bound = |ends| RevolvedBound { origin: DVec3::ZERO, axis: DVec3::Z, ends, thickness: 0.0 };
        let bore = bound([DVec2::new(5.05, -3.0), DVec2::new(5.05, 3.0)]);
        let shaft = bound([DVec2::new(5.0, -1.0), DVec2::new(4.0, 9.0)]);
        assert!((bore.gap(&shaft, &Frame::IDENTITY) - 0.05).abs() < 1e-12);
        for _ in 0..100 {
            let size = 10f64.powf(rng.range(-4.0, -1.0));
            let frame = Frame::from(Pose::new_unchecked(rng.in_cube(size), DQuat::from_scaled_axis(rng.in_cube(size))));
            let sampled = (0..720).map(|i| {
                let point = frame.point((DVec2::from_angle(f64::from(i) / 100.0) * 5.0).extend(-1.0));
                (5.05 - point.truncate().length()).abs()
            });
            assert!(bore.gap(&shaft, &frame) <= sampled.fold(f64::MAX, f64::min) + 1e-12);
        }
    }
}
