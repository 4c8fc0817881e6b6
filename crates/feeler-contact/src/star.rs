//! What leaves a point of a boundary: the edges as rays, and the faces as fans between them.
//!
//! A direction is an outward normal at the point if nothing of the star leans towards it. That is the exact normal cone
//! of a face, an edge or a vertex alike, convex or not.

use crate::thresholds::round_off::SLOPPY_NORMALS;
use crate::thresholds::verification::{CUSP, INWARDS, VALENCE};
use crate::tolerances::Tolerances;
use feeler_geom::{DMat3, DVec3};
use smallvec::SmallVec;

/// An edge that leaves the point. A point inside an edge has two.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Of unit length.
    pub direction: DVec3,
    /// The second derivative by arc length.
    pub second_derivative: DVec3,
    /// Names the whole edge in a [`Minimum::region`](crate::body::Minimum::region); no fan may have the same.
    pub key: u64,
}

/// The directions in which a face leaves the point.
#[derive(Clone, Copy, Debug)]
pub struct Fan {
    /// The face's unit normal, outward unless it is a sheet.
    pub normal: DVec3,
    /// The unit directions run anticlockwise about the normal from the first to the second. At an edge these are
    /// opposite. Inside a face there are none.
    pub sides: Option<[DVec3; 2]>,
    /// The shape operator: `w · (curvature w)` is how the face curves away from its normal along `w`.
    pub curvature: DMat3,
    /// Names the whole smooth face, or a mesh's whole flat region.
    pub key: u64,
}

/// All that leaves one point of a boundary, in its body's frame. It gives the exact normal cone there, convex or not.
#[derive(Clone, Debug, Default)]
pub struct Star {
    /// The normals of the faces, summed by their angles at the point. It is zero on a sheet or a wire, where any side
    /// is outside.
    pub outward: DVec3,
    /// The angle by which these directions may be off, beyond round-off.
    pub slack: f64,
    /// The edges.
    pub rays: SmallVec<[Ray; 12]>,
    /// The faces.
    pub fans: SmallVec<[Fan; 12]>,
}

impl Fan {
    /// Whether the face leaves the point along a unit direction in its plane, give or take the angle `slack`.
    #[inline]
    pub fn holds(&self, direction: DVec3, slack: f64) -> bool {
        let Some([from, to]) = self.sides else { return true };
        let after = self.normal.dot(from.cross(direction)) >= -slack;
        let before = self.normal.dot(direction.cross(to)) >= -slack;
        let turn = self.normal.dot(from.cross(to));
        if from.dot(to) > 0.0 && turn > -CUSP {
            after && before && direction.dot(from) > 0.0
        } else if turn < 0.0 {
            after || before
        } else {
            after && before
        }
    }

    /// The largest component along the unit vector `normal` of a direction of the fan.
    #[inline]
    fn lean(&self, normal: DVec3) -> f64 {
        let across = normal - self.normal * self.normal.dot(normal);
        match self.sides {
            Some([from, to]) if !self.holds(across, 0.0) => normal.dot(from).max(normal.dot(to)),
            _ => across.length(),
        }
    }

    /// A unit direction well inside the fan.
    pub(crate) fn middle(&self) -> DVec3 {
        let Some([from, to]) = self.sides else { return self.normal.any_orthonormal_vector() };
        if from.dot(to) > 0.0 && self.holds((from + to).normalize(), CUSP) {
            return (from + to).normalize();
        }
        self.normal.cross(from - to).normalize_or(from)
    }
}

impl Star {
    /// Empties it, and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.rays.clear();
        self.fans.clear();
        (self.outward, self.slack) = (DVec3::ZERO, 0.0);
    }

    pub(crate) fn reserve(&mut self) {
        self.clear();
        self.rays.reserve(VALENCE);
        self.fans.reserve(VALENCE);
    }

    /// Whether the point is inside a face.
    #[inline]
    pub(crate) fn is_smooth(&self) -> bool {
        self.rays.is_empty() && matches!(self.fans[..], [Fan { sides: None, .. }])
    }

    /// The sine of the angle by which the unit vector `normal` misses the normal cone. It is not positive inside.
    #[inline]
    pub fn miss(&self, normal: DVec3) -> f64 {
        if self.outward.dot(normal) < -INWARDS * self.outward.length() {
            return 1.0;
        }
        self.lean(normal)
    }

    /// Whether the normal misses the cone by more than the slack of any other star could make good.
    #[inline]
    pub(crate) fn clearly_misses(&self, normal: DVec3, tolerances: &Tolerances) -> bool {
        self.miss(normal) > SLOPPY_NORMALS + self.slack + tolerances.quasi_slope
    }

    /// The largest component along the unit vector `way` of a direction that leaves the point.
    #[inline]
    pub(crate) fn lean(&self, way: DVec3) -> f64 {
        let rays = self.rays.iter().map(|ray| ray.direction.dot(way));
        rays.chain(self.fans.iter().map(|fan| fan.lean(way))).fold(-1.0, f64::max)
    }
}
