//! Lower bounds of the distance between boxes and triangles, eight at a time.
//!
//! Each bound is the gap along some direction, which is valid however the direction was found.

use crate::lanes::{Triangles, Wide, span, splat};
use fearless_simd::{f32x8, prelude::*};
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

    /// How far they lie beyond the box with these half-sides, along a direction and times its length.
    #[inline(always)]
    pub fn beyond(&self, half: Wide<S>, direction: Wide<S>) -> f32x8<S> {
        direction.dot(self.center) - direction.abs().dot(half) - direction.onto(&self.axes).abs().dot(self.half)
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
        let along = self.beyond(half, direction);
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
