//! The way out for cylinders, cones and capsules on one axis, where a whole ring of directions ties.
//!
//! EPA would have to approximate the ring. By symmetry one plane through the axis is enough, and in it the cores are
//! polygons: the way out is along the axis, across it, or along the normal of a cone's side.

use crate::body::Core;
use crate::pair::Pair;
use crate::thresholds::ON_AXIS;
use fearless_simd::Simd;
use feeler_geom::DVec3;

/// The normal and the depth, if both cores are turned about A's z axis, to rounding.
#[inline]
pub(super) fn shallowest<S: Simd>(pair: &Pair<S>) -> Option<(DVec3, f64)> {
    let on_axis = |point: DVec3| point.truncate().length() <= ON_AXIS * pair.round_off;
    // The outward normal of the side, as its radial and axial parts, for a core that `place` takes into A's frame.
    let side = |core: Core, place: &dyn Fn(DVec3) -> DVec3| {
        let upright = |reach: f64| on_axis(place(DVec3::Z * reach)) && on_axis(place(DVec3::Z * -reach));
        match core {
            Core::Point(point) => on_axis(place(*point)).then_some(DVec3::X),
            Core::Segment(ends) => ends.iter().all(|&end| on_axis(place(end))).then_some(DVec3::X),
            Core::Cylinder { half_height, radius } => upright(half_height.max(radius)).then_some(DVec3::X),
            Core::Cone { half_height, radius } => upright(half_height.max(radius))
                .then(|| DVec3::new(2.0 * half_height, 0.0, radius).normalize_or(DVec3::X)),
            _ => None,
        }
    };
    let of_a = side(pair.a.core, &|point| point)?;
    let of_b = side(pair.b.core, &|point| pair.placed(point).xyz())?;
    // B faces A with the far side of its profile, and may be upside down.
    let against_b = DVec3::new(of_b.x, 0.0, -of_b.z * pair.rotation.0[2].xyz().z.signum());
    let depths = [DVec3::Z, DVec3::NEG_Z, of_a, against_b].map(|normal| (normal, -normal.dot(pair.probe(normal).0)));
    depths.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
}
