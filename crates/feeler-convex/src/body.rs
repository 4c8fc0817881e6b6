//! A shape as the kernel reads it: one concrete type, so that the kernel compiles once and inlines every built-in shape.

use crate::error::{check_dimension, in_range};
use crate::hull::Hull;
use crate::support::{SupportMap, farthest};
use fearless_simd::Simd;
use feeler_geom::{Aabb, DVec3};
use std::cell::Cell;

/// A core with its margin.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub(crate) core: Core<'a>,
    pub(crate) margin: f64,
    /// About the middle, for the first search direction.
    pub(crate) center: DVec3,
    /// The largest coordinate of the core.
    pub(crate) reach: f64,
}

/// Each support point comes with the number of its *feature*: a vertex, a rim (0 below, 1 above; a cone's apex is 1),
/// or 0 for a whole smooth surface.
#[derive(Clone, Copy)]
pub(crate) enum Core<'a> {
    Point(&'a DVec3),
    Segment(&'a [DVec3; 2]),
    Cuboid(&'a DVec3),
    Hull(&'a Hull),
    Slice(&'a [DVec3]),
    Cylinder {
        half_height: f64,
        radius: f64,
    },
    Cone {
        half_height: f64,
        radius: f64,
    },
    /// What is left of an ellipsoid when a layer of thickness `peeled` is taken off.
    Ellipsoid {
        radii: &'a DVec3,
        peeled: f64,
    },
    /// A user's support map, and a flag that is raised when it returns a bad number.
    Custom(&'a dyn SupportMap, &'a Cell<bool>),
}

impl<'a> Body<'a> {
    #[inline(always)]
    pub(crate) fn of(shape: &'a impl SupportMap, faulty: &'a Cell<bool>) -> Self {
        match shape.body() {
            Some(body) => body,
            None => Self::custom(shape, faulty),
        }
    }

    fn custom(shape: &'a dyn SupportMap, faulty: &'a Cell<bool>) -> Self {
        let sides = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let bounds = Aabb::from_points(sides.map(|side| custom_support(shape, faulty, side)));
        let margin = check_dimension("margin", shape.margin()).inspect_err(|_| faulty.set(true)).unwrap_or(0.0);
        let reach = bounds.min.abs().max(bounds.max.abs()).max_element();
        Self { core: Core::Custom(shape, faulty), margin, center: bounds.center(), reach }
    }
}

impl Core<'_> {
    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        matches!(self, Self::Cylinder { .. } | Self::Cone { .. } | Self::Ellipsoid { .. } | Self::Custom(..))
    }

    /// The farthest point in a direction of any length, and its feature.
    #[inline(always)]
    pub fn support<S: Simd>(&self, simd: S, d: DVec3) -> (DVec3, u32) {
        match *self {
            Self::Point(point) => (*point, 0),
            Self::Segment(ends) => {
                let end = usize::from((ends[1] - ends[0]).dot(d) > 0.0);
                (ends[end], end as u32)
            }
            Self::Cuboid(half) => (half.copysign(d), d.is_negative_bitmask() ^ 7),
            Self::Hull(hull) => {
                let index = hull.farthest(simd, d);
                (hull.polytope.vertices[index], index as u32)
            }
            Self::Slice(points) => {
                let index = farthest(points, d);
                (points[index], index as u32)
            }
            Self::Cylinder { half_height, radius } => {
                (rim(radius, half_height.copysign(d.z), d), u32::from(d.z.is_sign_positive()))
            }
            Self::Cone { half_height, radius } => {
                let on_rim = rim(radius, -half_height, d);
                if half_height * d.z > on_rim.dot(d) { (DVec3::new(0.0, 0.0, half_height), 1) } else { (on_rim, 0) }
            }
            Self::Ellipsoid { radii, peeled } => (ellipsoid(*radii, peeled, d), 0),
            Self::Custom(shape, faulty) => (custom_support(shape, faulty, d), 0),
        }
    }

    /// The vertex with this number, if the core has one.
    #[inline(always)]
    pub fn vertex(&self, feature: u32) -> Option<DVec3> {
        match *self {
            Self::Point(point) => (feature == 0).then_some(*point),
            Self::Segment(ends) => ends.get(feature as usize).copied(),
            Self::Cuboid(half) => {
                let side = |bit: u32| f64::from(feature >> bit & 1) * 2.0 - 1.0;
                (feature < 8).then_some(*half * DVec3::new(side(0), side(1), side(2)))
            }
            Self::Hull(hull) => hull.polytope.vertices.get(feature as usize).copied(),
            Self::Slice(points) => points.get(feature as usize).copied(),
            _ => None,
        }
    }

    /// The numbers by which the user knows these vertices. A curved core has none.
    #[inline(always)]
    pub fn indices(&self, features: [u32; 4]) -> Option<[u32; 4]> {
        match self {
            Self::Hull(hull) if hull.renumbered => {
                let index = |k: usize| hull.polytope.indices[features[k] as usize];
                Some([index(0), index(1), index(2), index(3)])
            }
            _ => (!self.is_curved()).then_some(features),
        }
    }
}

/// The farthest point of a circle about the z axis, or its centre where the direction is along that axis.
#[inline(always)]
pub(crate) fn rim(radius: f64, z: f64, d: DVec3) -> DVec3 {
    let across_sq = d.x * d.x + d.y * d.y;
    let scale = if across_sq >= f64::MIN_POSITIVE { radius / across_sq.sqrt() } else { 0.0 };
    DVec3::new(d.x * scale, d.y * scale, z)
}

#[inline]
pub(crate) fn ellipsoid(radii: DVec3, peeled: f64, d: DVec3) -> DVec3 {
    let unit = d.normalize_or(DVec3::X);
    radii * (radii * unit).normalize_or_zero() - peeled * unit
}

fn custom_support(shape: &dyn SupportMap, faulty: &Cell<bool>, d: DVec3) -> DVec3 {
    let point = shape.support(d.normalize_or(DVec3::X));
    if in_range(point) {
        return point;
    }
    faulty.set(true);
    DVec3::ZERO
}
