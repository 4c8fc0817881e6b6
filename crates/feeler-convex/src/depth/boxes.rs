//! The way out for two boxes is along a face normal of either, or across an edge of each: fifteen axes.

use crate::lanes::Lanes;
use crate::pair::Pair;
use fearless_simd::Simd;
use feeler_geom::DVec3;
use std::hint::select_unpredictable;

/// The normal and the depth, for boxes with these half extents.
#[inline(always)]
pub(super) fn shallowest<S: Simd>(pair: &Pair<S>, half_a: DVec3, half_b: DVec3) -> (DVec3, f64) {
    let of_b = pair.rotation.0.map(Lanes::xyz);
    let translation = pair.translation.xyz();
    let mut axes = [DVec3::X; 15];
    for (k, DVec3 { x, y, z }) in of_b.into_iter().enumerate() {
        // Products with A's axes only pick coordinates, so they are exact however nearly parallel the edges are.
        let across = [DVec3::new(0.0, -z, y), DVec3::new(z, 0.0, -x), DVec3::new(-y, x, 0.0)];
        (axes[k], axes[3 + k]) = (DVec3::AXES[k], of_b[k]);
        axes[6 + 3 * k..][..3].copy_from_slice(&across);
    }
    let (mut best, mut least) = (0, f64::INFINITY);
    for (k, &axis) in axes.iter().enumerate() {
        let widths = half_a.dot(axis.abs()) + half_b.dot(pair.against_in_b(axis).abs());
        let length_sq = axis.length_squared();
        let depth = (widths - translation.dot(axis).abs()) / length_sq.sqrt();
        // Edges that are parallel to rounding span no face.
        let better = (depth < least) & (length_sq > f64::EPSILON * f64::EPSILON);
        (best, least) = (select_unpredictable(better, k, best), if better { depth } else { least });
    }
    (axes[best].normalize() * 1f64.copysign(translation.dot(axes[best])), least)
}
