//! One of parry's shapes as the search sees it, in either precision.

use super::primitive::Primitive;
use crate::ConvertError;
use crate::thresholds::conversion::REGION_CELLS;
use feeler_contact::{Aabb, DQuat, DVec3, Pose, Shape};
use feeler_mesh::VariantSet;

/// A shape of parry's. Points and directions are in its own frame.
pub(crate) trait Source {
    /// The shape, if it is an exact one, which needs no conversion.
    fn exact(&self) -> Option<&Shape>;
    /// The lighter shapes that stand in for an exact one in a step.
    fn variants(&self) -> Option<&VariantSet>;
    fn extent(&self) -> Extent;
    /// Whether it has many pieces or no end, so that only what lies near the other shape is converted.
    fn is_piecewise(&self) -> bool;
    /// Adds its pieces. Those that are not in the region may be left out.
    fn gather(&self, region: &Region, pieces: &mut Pieces) -> Result<(), ConvertError>;
    /// A point of it that is near `point`.
    fn nearest(&self, point: DVec3) -> DVec3;
    /// About how thick its walls are; zero for sheets, wires and half-spaces.
    fn thickness(&self) -> f64;
    fn is_convex(&self) -> bool;
    /// Whether its vertices move between two queries, as those of a cloth do.
    fn deforms(&self) -> bool;
    /// What the shape's flags make of the outward normal of a contact on a piece. They may rule the contact out.
    fn admitted(&self, subshape: u32, normal: DVec3) -> Option<DVec3>;
}

/// The border of a half-space.
#[derive(Clone, Copy)]
pub(crate) struct Plane {
    pub point: DVec3,
    /// It points out of the material.
    pub normal: DVec3,
}

/// Where a shape is.
pub(crate) struct Extent {
    /// Holds all but its half-spaces, and may be empty.
    pub aabb: Aabb,
    pub planes: Vec<Plane>,
}

impl Extent {
    pub fn has_box(&self) -> bool {
        self.aabb.min.cmple(self.aabb.max).all()
    }

    /// The diagonal of the box, or infinity for a shape without end.
    pub fn size(&self) -> f64 {
        if self.planes.is_empty() && self.has_box() { self.aabb.size().length() } else { f64::INFINITY }
    }

    /// How far the box reaches from a point.
    pub fn reach_from(&self, point: DVec3) -> f64 {
        if self.has_box() { (self.aabb.min - point).abs().max((self.aabb.max - point).abs()).length() } else { 0.0 }
    }
}

/// All within `reach` of a box.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub aabb: Aabb,
    pub reach: f64,
}

impl Region {
    /// A somewhat larger region on a grid, so that queries in about the same place gather the same pieces.
    pub fn widened(&self) -> Self {
        let longest = self.aabb.size().max_element();
        let cell = power_of_two(if longest > 0.0 { longest } else { self.reach.max(f64::EPSILON) }) / REGION_CELLS;
        let aabb = Aabb::from_points([(self.aabb.min / cell).floor() * cell, (self.aabb.max / cell).ceil() * cell]);
        Self { aabb, reach: ((self.reach / cell).ceil() + 1.0) * cell }
    }

    pub fn contains(&self, other: &Self) -> bool {
        let overhang = (self.aabb.min - other.aabb.min).max(other.aabb.max - self.aabb.max).max(DVec3::ZERO);
        overhang.length() + other.reach <= self.reach
    }

    pub fn meets(&self, aabb: &Aabb) -> bool {
        self.aabb.distance(aabb) <= self.reach
    }
}

/// The least power of two that is no less than a positive length.
pub(crate) fn power_of_two(length: f64) -> f64 {
    length.log2().ceil().exp2()
}

/// What has been gathered of a shape. Each piece has the number that parry knows as its subshape.
#[derive(Default)]
pub(crate) struct Pieces {
    pub bodies: Vec<(u32, Pose, Primitive)>,
    pub triangles: Vec<(u32, [DVec3; 3])>,
}

impl Pieces {
    /// Adds a cube that stands for a half-space within a region.
    pub fn add_half_space(&mut self, subshape: u32, plane: Plane, region: &Region) -> Result<(), ConvertError> {
        let (center, radius) = (region.aabb.center(), 0.5 * region.aabb.size().length() + region.reach);
        let height = plane.normal.dot(center - plane.point);
        if height <= radius {
            // From anywhere in the region, the top is the nearest way out.
            let half = power_of_two(2.0 * radius + height.abs());
            let upright = DQuat::from_rotation_arc(DVec3::Z, plane.normal);
            let pose = Pose::new(center - plane.normal * (height + half), upright)?;
            self.bodies.push((subshape, pose, Primitive::cuboid(DVec3::splat(half))));
        }
        Ok(())
    }
}
