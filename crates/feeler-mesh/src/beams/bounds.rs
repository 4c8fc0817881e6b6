//! Whether two beams may share a contact, for one beam against sixteen.
//!
//! A contact has points `a` and `b = a + g n`, with `n` a normal at `a` and `-n` one at `b`. Along an axis of either
//! beam, the offset between the boxes of points must then overlap `g` times the box of normals, and the two boxes of
//! normals must overlap once one is reversed. Each test is one of these intervals, so it holds for any axes.

use super::{Range, Wide, WideBeam};
use crate::lanes::TINY;
use crate::thresholds::{BOUND_SLACK, CLEAR_SLOPE, LEAST_ADVANCE, LONGEST_GAP, OFF_FEATURE};
use fearless_simd::{f32x16, mask32x16, prelude::*};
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
    /// No two points of the beams are farther apart than `diameter`, in the unit of the search.
    pub fn new(range: Range, unit: f64, diameter: f32) -> Self {
        // Both beams are rounded.
        let length = |length: f64| (length / unit).min(LONGEST_GAP) as f32 + 2.0 * BOUND_SLACK;
        let (depth, margin) = (length(range.depth + range.tolerance), length(OFF_FEATURE * range.tolerance));
        Self {
            cutoff: length(range.cutoff + range.tolerance).min(diameter + 2.0 * margin).max(depth),
            depth,
            margin,
            widening: (range.angle + CLEAR_SLOPE) as f32,
        }
    }

    /// In which lanes two beams may share a contact. It has no branch, so that one test overlaps with the next.
    #[inline(always)]
    pub fn may_meet<S: Simd>(&self, simd: S, a: &WideBeam<S>, b: &WideBeam<S>) -> mask32x16<S> {
        let widening = Wide::splat(simd, Vec3::new(self.widening, self.widening, -self.widening));
        let cones = [a.cone + widening, b.cone + widening];

        // `seen[k][j]` is axis j of beam k on the axes of the other.
        let [x, y, z] = [a.axes[0].onto(&b.axes), a.axes[1].onto(&b.axes), a.axes[2].onto(&b.axes)];
        let facing = -z.z;
        let [x, y, z] = [x.abs(), y.abs(), z.abs()];
        let seen = [
            [x, y, z],
            [Wide { x: x.x, y: y.x, z: z.x }, Wide { x: x.y, y: y.y, z: z.y }, Wide { x: x.z, y: y.z, z: z.z }],
        ];
        let opposed =
            are_opposed(&seen[0], facing, cones[0], cones[1]) & are_opposed(&seen[1], facing, cones[1], cones[0]);

        // On the axes of each, the other's points lie within `spread` of `offset`.
        let margin = Wide::splat(simd, Vec3::splat(self.margin));
        let offsets = [(b.center - a.center).onto(&a.axes), (a.center - b.center).onto(&b.axes)];
        let spreads = [a.half + margin + b.half.onto(&seen[0]), b.half + margin + a.half.onto(&seen[1])];
        opposed
            & self.is_in_sight(offsets[0], spreads[0], cones[0])
            & self.is_in_sight(offsets[1], spreads[1], cones[1])
    }

    /// Whether a normal of the cone, times a gap in the range, may end in the box.
    #[inline(always)]
    fn is_in_sight<S: Simd>(&self, offset: Wide<S>, spread: Wide<S>, cone: Wide<S>) -> mask32x16<S> {
        // No gap is longer than the far end of the box allows along the cone.
        let far = offset.z + spread.z;
        let longest = (far.max(LEAST_ADVANCE) * cone.z.max(TINY).recip()).min(self.cutoff).max(self.depth);

        let outside = (offset.abs() - spread).positive_part();
        outside.x.simd_le(longest * cone.x)
            & outside.y.simd_le(longest * cone.y)
            & far.simd_ge((longest * cone.z).min(-self.depth))
            & outside.dot(outside).simd_le(self.cutoff * self.cutoff)
    }
}

/// Whether the reversed normals of `other` may be among `own`, by the axes of `own`. `seen` are those on the axes of
/// `other`, without sign, and `facing` is the cosine between one z and the other reversed.
#[inline(always)]
fn are_opposed<S: Simd>(seen: &[Wide<S>; 3], facing: f32x16<S>, own: Wide<S>, other: Wide<S>) -> mask32x16<S> {
    let [x, y, z] = *seen;
    let highest = z.x.mul_add(other.x, z.y.mul_add(other.y, facing.max(facing * other.z)));
    (x.z * other.z).simd_le(x.x.mul_add(other.x, x.y.mul_add(other.y, own.x)))
        & (y.z * other.z).simd_le(y.x.mul_add(other.x, y.y.mul_add(other.y, own.y)))
        & highest.simd_ge(own.z)
}
