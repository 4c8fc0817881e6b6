//! A node against any shape: a mesh, an exact body, or a compound of both.

use crate::Support;
use crate::node::{Bearing, Node};
use crate::node_mesh::against_mesh;
use crate::thresholds::{MAX_PROJECTIONS, ON_SKIN};
use feeler_contact::backend::bodies;
use feeler_contact::{FeatureKind, QueryError, Shape, SurfacePoint};
use feeler_geom::{Aabb, Pose};
use feeler_mesh::Mesh;
use std::any::Any;

/// The other body, in its own frame.
pub(crate) struct Target<'a> {
    shape: &'a Shape,
    pub bounds: Aabb,
    /// For each part that is a mesh, that and its pose in the shape.
    meshes: Vec<Option<(&'a Mesh, Pose)>>,
}

impl<'a> Target<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let meshes = bodies(shape).map(|(body, pose)| Some(((body as &dyn Any).downcast_ref()?, pose))).collect();
        Self { shape, bounds: shape.rough_box(Pose::IDENTITY), meshes }
    }

    pub fn mesh(&self, part: usize) -> Option<(&'a Mesh, Pose)> {
        self.meshes[part]
    }

    /// The bearing at any distance. `last_part` holds the triangle that the node remembers.
    pub fn bearing(&self, node: &Node, last_part: Option<usize>) -> Result<Option<Bearing>, QueryError> {
        if let [Some(_)] = self.meshes[..] {
            return Ok(self.on_mesh(0, node));
        }

        // The part of the least signed distance decides.
        let nearest = self.shape.project(Pose::IDENTITY, node.point)?;
        let part = nearest.feature.part_index;
        let found = match self.meshes[part] {
            Some(_) => self.on_mesh(part, &Node { last: node.last.filter(|_| last_part == Some(part)), ..*node }),
            None => Some(self.on_exact(node, nearest)?),
        };

        // But a node that is through a sheet may be nearer to another part by now.
        let left = last_part.filter(|&last| last != part).and_then(|last| self.on_mesh(last, node));
        Ok(found.into_iter().chain(left.filter(|left| left.gap < 0.0)).min_by(|a, b| a.gap.total_cmp(&b.gap)))
    }

    fn on_mesh(&self, index: usize, node: &Node) -> Option<Bearing> {
        let (mesh, pose) = self.meshes[index]?;
        let mut found = against_mesh(mesh, &node.seen_from(pose))?;
        if let Support::Facet { part, .. } = &mut found.support {
            *part = index;
        }
        Some(Bearing { normal: pose.transform_vector(found.normal), point: pose.transform_point(found.point), ..found })
    }

    /// As against a mesh, a node that is inside bears on a face that faces it.
    fn on_exact(&self, node: &Node, nearest: SurfacePoint) -> Result<Bearing, QueryError> {
        let tolerance = ON_SKIN * self.bounds.size().length();
        let is_misled = nearest.distance <= node.overhang + tolerance && !node.is_faced_by(nearest.normal);
        let facing = if is_misled { self.facing_foot(node, tolerance)? } else { None };
        let SurfacePoint { distance, point, normal, feature, .. } = facing.unwrap_or(nearest);
        Ok(Bearing { gap: distance, normal, point, support: Support::Feature(feature) })
    }

    /// The foot on a face that faces the node and is within reach, with the gap as its distance.
    ///
    /// From outside, such a face is the nearest. So the search starts behind the node, where its own body is, and then
    /// projects the node's mirror image in the last foot's tangent plane, until the foot stays put.
    fn facing_foot(&self, node: &Node, tolerance: f64) -> Result<Option<SurfacePoint>, QueryError> {
        let Some(outward) = node.outward else { return Ok(None) };
        let mut foot = self.shape.project(Pose::IDENTITY, node.point - outward * (2.0 * node.reach))?;
        for _ in 0..MAX_PROJECTIONS {
            let depth = (foot.point - node.point).dot(foot.normal);
            if !(node.is_faced_by(foot.normal) && depth >= -tolerance) {
                return Ok(None);
            }

            let image = node.point + foot.normal * (2.0 * depth.max(tolerance));
            let mut next = self.shape.project(Pose::IDENTITY, image)?;
            let has_settled = next.point.distance(foot.point) <= tolerance;

            // Beyond a rim the line to the image leans outwards, and the last normal is the better one.
            if next.feature.kind != FeatureKind::Face {
                next.normal = foot.normal;
            }
            foot = next;
            if has_settled {
                let under = node.depth_under(foot.point, foot.normal, tolerance).filter(|&depth| depth <= node.reach);
                return Ok(under.map(|depth| {
                    foot.distance = -depth;
                    foot
                }));
            }
        }
        Ok(None)
    }
}
