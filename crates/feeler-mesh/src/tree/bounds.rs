//! Lower bounds of the distance between boxes and triangles, eight at a time.
//!
//! Each bound is the gap along some direction, which is valid however the direction was found.

use super::Bound;
use crate::lanes::{Triangles, Wide, sine, span, splat};
use crate::limits::COSINE_SLACK;
use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::Vec3;

/// Eight boxes, seen from another that lies along the axes about the origin.
pub(super) struct Boxes<S: Simd> {
    pub center: Wide<S>,
    pub axes: [Wide<S>; 3],
    pub half: Wide<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    fn nearest(&self, point: Wide<S>) -> Wide<S> {
        (point - self.center).onto(&self.axes).clamped(self.half).placed(self.center, &self.axes)
    }

    /// A lower bound of the distance from the box with these half-sides.
    #[inline(always)]
    pub fn gap(&self, half: Wide<S>) -> f32x8<S> {
        let spread = [self.axes[0].abs(), self.axes[1].abs(), self.axes[2].abs()];
        let here = (self.center.abs() - self.half.placed(half, &spread)).positive_part();
        let there = (self.center.onto(&self.axes).abs() - self.half - half.onto(&spread)).positive_part();
        // Projecting to and fro gives a direction near that of the nearest points.
        let point = self.nearest(self.center.clamped(half)).clamped(half);
        let direction = self.nearest(point) - point;
        let along =
            direction.dot(self.center) - direction.abs().dot(half) - direction.onto(&self.axes).abs().dot(self.half);
        here.dot(here).max(there.dot(there)).sqrt().max(along / direction.length())
    }
}

/// A lower bound of the distance from eight triangles to the box about the origin with these half-sides.
#[inline(always)]
pub(super) fn gap_to_box<S: Simd>(simd: S, corners: &[Wide<S>; 3], half: Wide<S>) -> f32x8<S> {
    let [a, b, c] = *corners;
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let outside = (low.max(Wide::splat(simd, Vec3::ZERO) - high) - half).positive_part();
    let middle = (a + b + c) * splat(simd, 1.0 / 3.0);
    let direction = middle - middle.clamped(half);
    let along = span(corners, direction).0 - direction.abs().dot(half);
    outside.length().max(along / direction.length())
}

/// The gap between triangles along a direction, either way, times its length.
#[inline(always)]
pub(super) fn gap_along<S: Simd>(a: &[Wide<S>; 3], b: &[Wide<S>; 3], direction: Wide<S>) -> f32x8<S> {
    let (a, b) = (span(a, direction), span(b, direction));
    (b.0 - a.1).max(a.0 - b.1)
}

/// A lower bound of the distance between triangles, lane by lane.
#[inline(always)]
pub(super) fn gap_between<S: Simd>(simd: S, a: &Triangles<S>, b: &Triangles<S>) -> f32x8<S> {
    let middle = (a.corners[0] + a.corners[1] + a.corners[2]) * splat(simd, 1.0 / 3.0);
    let on_b = middle - b.offset(middle);
    let first = a.offset(on_b);
    let second = b.offset(on_b - first);
    let first = gap_along(&a.corners, &b.corners, first) / first.length();
    first.max(gap_along(&a.corners, &b.corners, second) / second.length())
}

/// What the cones of two items must allow for them to hold a contact.
#[derive(Clone, Copy)]
pub(super) struct ConeTest {
    /// The cosine and sine of the angle by which each cone is widened.
    pub widen: (f32, f32),
    /// Whether a normal may also point against its cone, as on a sheet.
    pub two_sided: bool,
    /// Whether the way from one point to the other may run against the normal, as at a negative gap.
    pub reversible: bool,
}

/// An angle in each lane.
#[derive(Clone, Copy)]
struct Angle<S: Simd> {
    cos: f32x8<S>,
    sin: f32x8<S>,
}

impl<S: Simd> Angle<S> {
    #[inline(always)]
    fn widened(cos: f32x8<S>, (by_cos, by_sin): (f32, f32)) -> Self {
        let cos = cos.max(0.0);
        let sin = sine(cos);
        Self { cos: cos * by_cos - sin * by_sin, sin: sin * by_cos + cos * by_sin }
    }

    /// The lanes where the angle of this cosine surely exceeds the sum of two that are both under a right angle.
    #[inline(always)]
    fn exceeded(self, other: Self, cosine: f32x8<S>) -> mask32x8<S> {
        let limit = self.cos * other.cos - self.sin * other.sin - 2.0 * COSINE_SLACK;
        self.cos.min(other.cos).simd_gt(0.0) & cosine.simd_lt(limit)
    }
}

impl ConeTest {
    /// The lanes that cannot hold a contact with `one`. All vectors are in the frame of its box, whose radius is given.
    #[inline(always)]
    pub fn rules_out<S: Simd>(
        &self,
        simd: S,
        (one, radius): (&Bound, f32),
        boxes: &Boxes<S>,
        (axis, cos): (Wide<S>, f32x8<S>),
    ) -> u32 {
        let own_axis =
            Vec3::new(one.axes[0].dot(one.cone_axis), one.axes[1].dot(one.cone_axis), one.axes[2].dot(one.cone_axis));
        let own_axis = Wide::splat(simd, own_axis);
        let (own, other) = (Angle::widened(splat(simd, one.cone_cos), self.widen), Angle::widened(cos, self.widen));
        // Every line from one item to the other lies within this angle of the line between their centres.
        let inverse = boxes.center.length().recip();
        let sin = ((boxes.half.length() + radius) * inverse).min(1.0);
        let lines = Angle { cos: sine(sin), sin };
        let mut opposed = -own_axis.dot(axis);
        let (mut leaving, mut arriving) = (own_axis.dot(boxes.center) * inverse, -axis.dot(boxes.center) * inverse);
        if self.two_sided {
            opposed = opposed.abs();
        }
        if self.two_sided || self.reversible {
            (leaving, arriving) = (leaving.abs(), arriving.abs());
        }
        (own.exceeded(other, opposed) | own.exceeded(lines, leaving) | other.exceeded(lines, arriving)).to_bitmask()
            as u32
    }
}
