//! What a node knows of its pieces, and the tests between two nodes.

use crate::mask::Mask;
use crate::thresholds::LEAST_LOOP_SINE;
use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use feeler_geom::{DVec3, Frame, NormalCone, Obb};

/// Where the pieces under a node are, which way they face, and how they curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Holds the pieces, without their tolerance.
    pub obb: Obb,
    /// Holds every outward normal, and for edges and vertices their whole normal cones.
    pub normals: NormalCone,
    /// Which kinds of piece there are. Only the normals of those with a curvature count in the nodes above.
    pub mask: Mask,
    /// The largest tolerance of the pieces.
    pub tolerance: f64,
    /// If all the pieces are of one face, and none is a curve: a unit vector that is the same for all nodes of that face,
    /// and near its normals. Otherwise zero.
    pub facing: DVec3,
    /// The sine and cosine of `normals.high`.
    opening: (f64, f64),
    /// Half the box's diagonal.
    radius: f64,
}

impl Bounds {
    /// Bounds from their parts.
    #[inline]
    pub fn new(obb: Obb, normals: NormalCone, mask: Mask, tolerance: f64) -> Self {
        let opening = if normals.is_pointed() { normals.high.sin_cos() } else { (1.0, 0.0) };
        Self { obb, normals, mask, tolerance, facing: DVec3::ZERO, opening, radius: obb.half.length() }
    }

    /// The bounds of any primitive within the convex hull of some points, whose outward normals lie in a cone. The box is
    /// laid across the cone's axis, along the longest chord from the first point.
    ///
    /// # Panics
    /// If there are no points.
    pub fn around(points: &[DVec3], normals: NormalCone) -> Self {
        let origin = *points.first().expect("a primitive has at least one point");
        let chords = points.iter().map(|&point| point - origin);
        let chord = chords.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        let obb = Obb::along(&Frame::from_z_and_x(origin, normals.axis, chord), points.iter().copied());
        Self::new(obb, normals, Mask::CURVED | Mask::FACE | Mask::WIRE, 0.0)
    }

    /// Half the box's diagonal.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The bounds of pieces that stand in `frame`. Their `facing` is left as it was.
    #[inline]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self {
            obb: self.obb.placed(frame),
            normals: NormalCone { axis: frame.vector(self.normals.axis), ..self.normals },
            ..*self
        }
    }

    /// Sets [`Self::facing`].
    pub fn with_facing(self, facing: DVec3) -> Self {
        Self { facing, ..self }
    }

    /// If positive: the two faces can turn by this angle before these nodes must be searched for a closed loop in which
    /// they meet. `other` stands in `frame`.
    ///
    /// A loop is highest somewhere along any direction, and there its tangent, the cross product of the normals, is level.
    /// All nodes of two faces take the same direction, so the nodes that hold that point are never passed over.
    #[inline]
    pub fn loop_slack(&self, other: &Self, frame: &Frame) -> f64 {
        let up = self.facing.cross(frame.vector(other.facing));
        let sin = up.length();
        if sin < LEAST_LOOP_SINE {
            return 0.0;
        }
        let rise = up.dot(self.normals.axis.cross(frame.vector(other.normals.axis))).abs() / sin;
        // While the faces turn by less than half the sine, the direction turns at most 2 / sin times as fast.
        ((rise - self.normals.high - other.normals.high) * sin / (sin + 2.0)).min(0.5 * sin)
    }

    /// How far `other` lies outside the region that the normals of this node sweep, if that is positive. A contact
    /// needs the other point to be in that region.
    #[inline]
    pub fn out_of_sight(&self, other: &Obb) -> f64 {
        let (axis, (sin, cos)) = (self.normals.axis, self.opening);
        if cos <= 0.0 {
            return 0.0;
        }
        let apart = other.frame.origin - self.obb.frame.origin;
        let aside = apart - axis * axis.dot(apart);
        // The plane that touches the cone on the side of `other` has the whole cone behind it.
        let side = aside.try_normalize().map_or(-axis, |aside| aside * cos - axis * sin);
        self.clearance_along(side, other)
    }

    /// How far `other` lies beyond this node's box along the unit direction.
    #[inline]
    pub fn clearance_along(&self, direction: DVec3, other: &Obb) -> f64 {
        direction.dot(other.frame.origin - self.obb.frame.origin) - self.obb.reach(direction) - other.reach(direction)
    }
}

/// The SIMD instructions that [`box_gap_at`] may use. Keeping one saves asking the processor at each test.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Level);

impl InstructionSet {
    /// The best that this processor has.
    #[inline]
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// Those that every processor of the target has.
    #[inline]
    pub fn baseline() -> Self {
        Self(Level::baseline())
    }
}

/// A lower bound of the distance between boxes, where `b` stands in `b_in_a`.
#[inline]
pub fn box_gap(a: &Obb, b: &Obb, b_in_a: &Frame) -> f64 {
    box_gap_at(InstructionSet::best(), a, b, b_in_a)
}

/// [`box_gap`] with a given instruction set. No operation is fused, so all give the same bits.
#[inline]
pub fn box_gap_at(set: InstructionSet, a: &Obb, b: &Obb, b_in_a: &Frame) -> f64 {
    dispatch!(set.0, simd => gap_in_lanes(simd, a, b, b_in_a))
}

/// The lanes hold B's three axes and its centre. Each box is then measured against the other's bounding box in its
/// own frame, where the gaps along the three axes add in squares.
#[inline(always)]
fn gap_in_lanes<S: Simd>(simd: S, a: &Obb, b: &Obb, b_in_a: &Frame) -> f64 {
    let Frame { origin, x, y, z } = b.frame;
    let own = [
        f64x4::load_array(simd, [x.x, y.x, z.x, origin.x]),
        f64x4::load_array(simd, [x.y, y.y, z.y, origin.y]),
        f64x4::load_array(simd, [x.z, y.z, z.z, origin.z]),
    ];
    #[inline(always)]
    fn mix<S: Simd>(rows: &[f64x4<S>; 3], by: DVec3) -> f64x4<S> {
        rows[0] * by.x + rows[1] * by.y + rows[2] * by.z
    }

    // B's axes and centre go into A's frame, and from there into the frame of A's box.
    let (turn, shift) = (b_in_a, b_in_a.origin - a.frame.origin);
    let moved = [
        mix(&own, DVec3::new(turn.x.x, turn.y.x, turn.z.x)) + f64x4::load_array(simd, [0.0, 0.0, 0.0, shift.x]),
        mix(&own, DVec3::new(turn.x.y, turn.y.y, turn.z.y)) + f64x4::load_array(simd, [0.0, 0.0, 0.0, shift.y]),
        mix(&own, DVec3::new(turn.x.z, turn.y.z, turn.z.z)) + f64x4::load_array(simd, [0.0, 0.0, 0.0, shift.z]),
    ];
    let rows = [mix(&moved, a.frame.x), mix(&moved, a.frame.y), mix(&moved, a.frame.z)];

    // Along each axis of either box, the gap is the distance of the centres less the reach of both.
    let sizes = [rows[0].abs(), rows[1].abs(), rows[2].abs()];
    let half_b = f64x4::load_array(simd, [b.half.x, b.half.y, b.half.z, f64::INFINITY]);
    let center = DVec3::new(rows[0][3], rows[1][3], rows[2][3]);
    let along_b = (mix(&rows, center).abs() - mix(&sizes, a.half) - half_b).max(0.0);
    let along_b = along_b * along_b;
    let beyond = |row: &f64x4<S>| row[3] - row[0] * b.half.x - row[1] * b.half.y - row[2] * b.half.z;
    let along_a = (DVec3::new(beyond(&sizes[0]), beyond(&sizes[1]), beyond(&sizes[2])) - a.half).max(DVec3::ZERO);
    along_a.length_squared().max(along_b[0] + along_b[1] + along_b[2]).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use feeler_geom::{Aabb, Rng};

    #[test]
    fn lanes_match_scalar_boxes_on_every_instruction_set() {
        let mut rng = Rng::new(9);
        for _ in 0..500 {
            let [a, b] = [(); 2].map(|()| Obb { frame: rng.pose(2.0).into(), half: rng.in_cube(1.0).abs() });
            let b_in_a = rng.pose(2.0).into();
            let scalar = |a: &Obb, b: &Obb| Aabb::from_points([a.half, -a.half]).distance(&b.seen_from(&a.frame));
            let placed = b.placed(&b_in_a);
            let gap = box_gap(&a, &b, &b_in_a);
            assert!((gap - scalar(&a, &placed).max(scalar(&placed, &a))).abs() < 1e-13);
            assert_eq!(gap, box_gap_at(InstructionSet::baseline(), &a, &b, &b_in_a));
            assert!(gap <= a.distance_to_point(placed.frame.point(placed.half * rng.in_cube(1.0).signum())) + 1e-13);
        }
    }
}
