//! Whether two beams may share a contact, for one beam against eight.
//!
//! A contact has points `a` and `b = a + g n`, with `n` a normal at `a` and `-n` one at `b`. Along an axis of either
//! beam, the offset between the boxes of points must then overlap `g` times the box of normals, and the two boxes of
//! normals must overlap once one is reversed. Each test is one of these intervals, so it holds for any axes.

use super::{Beam, Node, Range};
use crate::lanes::{TINY, Wide, splat};
use crate::limits::CLEAR_SLOPE;
use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::Vec3;

/// A range in the unit of the search, with the slack of `f32`.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub cutoff: f32,
    depth: f32,
    /// Added to every box of points, and to every box of normals.
    margin: f32,
    widening: f32,
}

impl Bounds {
    pub fn new(range: Range, unit: f64, slack: f32) -> Self {
        Self {
            cutoff: ((range.cutoff.max(range.depth) + range.tolerance) / unit).min(1e15) as f32 + slack,
            depth: ((range.depth + range.tolerance) / unit).min(1e15) as f32 + slack,
            margin: (4.0 * range.tolerance / unit).min(1e15) as f32 + slack,
            widening: (range.angle + CLEAR_SLOPE) as f32,
        }
    }

    /// Which beams of a node, whose lengths are taken times `scale`, may share a contact with `one`.
    #[inline(always)]
    pub fn keep<S: Simd>(&self, simd: S, one: &Beam, node: &Node, scale: f32, lanes: u32) -> u32 {
        let widening = Wide::splat(simd, Vec3::new(self.widening, self.widening, -self.widening));
        let cones = [Wide::splat(simd, one.cone) + widening, Wide::load(simd, &node.cone) + widening];
        let axes = [Wide::splat_three(simd, &one.axes), Wide::load_three(simd, &node.axes)];

        // `seen[k][j]` is axis j of beam k on the axes of the other.
        let [x, y, z] = [axes[0][0].onto(&axes[1]), axes[0][1].onto(&axes[1]), axes[0][2].onto(&axes[1])];
        let facing = -z.z;
        let [x, y, z] = [x.abs(), y.abs(), z.abs()];
        let seen = [
            [x, y, z],
            [Wide { x: x.x, y: y.x, z: z.x }, Wide { x: x.y, y: y.y, z: z.y }, Wide { x: x.z, y: y.z, z: z.z }],
        ];
        let opposed =
            are_opposed(&seen[0], facing, cones[0], cones[1]) & are_opposed(&seen[1], facing, cones[1], cones[0]);
        let lanes = lanes & opposed.to_bitmask() as u32;
        if lanes == 0 {
            return 0;
        }

        // On the axes of each, the other's points lie within `spread` of `offset`.
        let scale = splat(simd, scale);
        let halves = [Wide::splat(simd, one.half), Wide::load(simd, &node.half) * scale];
        let apart = Wide::load(simd, &node.center) * scale - Wide::splat(simd, one.center);
        let margin = Wide::splat(simd, Vec3::splat(self.margin));
        let offsets = [apart.onto(&axes[0]), (apart * splat(simd, -1.0)).onto(&axes[1])];
        let spreads = [halves[0] + halves[1].onto(&seen[0]) + margin, halves[1] + halves[0].onto(&seen[1]) + margin];

        // No gap is longer than the way between the boxes, nor than its part along a cone allows.
        let longest = (offsets[0].abs() + spreads[0]).length().min(self.cutoff);
        let longest = longest
            .min(longest_along(offsets[0], spreads[0], cones[0]))
            .min(longest_along(offsets[1], spreads[1], cones[1]));
        let longest = longest.max(self.depth);
        let in_sight = self.is_in_sight(offsets[0], spreads[0], cones[0], longest)
            & self.is_in_sight(offsets[1], spreads[1], cones[1], longest);
        lanes & in_sight.to_bitmask() as u32
    }

    /// Whether a normal of the cone, times a gap from minus the depth to `longest`, may end in the box.
    #[inline(always)]
    fn is_in_sight<S: Simd>(&self, offset: Wide<S>, spread: Wide<S>, cone: Wide<S>, longest: f32x8<S>) -> mask32x8<S> {
        let outside = (offset.abs() - spread).positive_part();
        outside.x.simd_le(longest * cone.x)
            & outside.y.simd_le(longest * cone.y)
            & (offset.z + spread.z).simd_ge((longest * cone.z).min(-self.depth))
            & outside.dot(outside).simd_le(self.cutoff * self.cutoff)
    }
}

/// Whether the reversed normals of `other` may be among `own`, by the axes of `own`. `seen` are those on the axes of
/// `other`, without sign, and `facing` is the cosine between one z and the other reversed.
#[inline(always)]
fn are_opposed<S: Simd>(seen: &[Wide<S>; 3], facing: f32x8<S>, own: Wide<S>, other: Wide<S>) -> mask32x8<S> {
    let [x, y, z] = *seen;
    let highest = z.x.mul_add(other.x, z.y.mul_add(other.y, facing.max(facing * other.z)));
    (x.z * other.z).simd_le(x.x.mul_add(other.x, x.y.mul_add(other.y, own.x)))
        & (y.z * other.z).simd_le(y.x.mul_add(other.x, y.y.mul_add(other.y, own.y)))
        & highest.simd_ge(own.z)
}

/// The longest positive gap that the far end of a box allows along a cone. It is huge for a cone that is not pointed.
#[inline(always)]
fn longest_along<S: Simd>(offset: Wide<S>, spread: Wide<S>, cone: Wide<S>) -> f32x8<S> {
    (offset.z + spread.z).max(1e-10) / cone.z.max(TINY)
}
