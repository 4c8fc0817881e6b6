//! The simplest bodies: a point or a straight segment, with a radius or without.

use crate::FeatureKind;
use crate::body::Body;
use crate::boundary::{Boundary, BoundaryNode, Located, Piece, Scratch, ShellPoints, Site};
use crate::star::{Ray, Star};
use crate::thresholds::round_off::WIRE_TOLERANCE;
use feeler_bvh::{Bounds, Children, Mask};
use feeler_geom::{Aabb, DVec2, DVec3, Frame, Line, NormalCone, Obb, Pose};
use feeler_lmd::pieces::Geometry;
use feeler_verify::{Sketch, Triangle};

/// A point or a straight segment, with a skin of any radius.
///
/// Nodes 0 and 1 are the ends, 2 is the segment, and 3 is the root. A point has node 0 alone.
#[derive(Clone, Debug)]
pub struct Wire {
    ends: [DVec3; 2],
    radius: f64,
    shell: [ShellPoints; 1],
}

const SEGMENT: u32 = 2;
const ROOT: u32 = 3;

fn site(leaf: u32, t: f64) -> Site {
    let (kind, id) = if leaf == SEGMENT { (FeatureKind::Edge, 0) } else { (FeatureKind::Vertex, leaf.into()) };
    Site { kind, id, parameters: DVec2::new(t, 0.0) }
}

impl Wire {
    /// The numbers are finite, and the ends may be the same.
    pub fn new(ends: [DVec3; 2], radius: f64) -> Self {
        Self { ends, radius, shell: [[0, 1].map(|end| (ends[end], site(end as u32, 0.0))).into_iter().collect()] }
    }

    fn direction(&self) -> DVec3 {
        (self.ends[1] - self.ends[0]).normalize_or_zero()
    }

    fn tolerance(&self) -> f64 {
        WIRE_TOLERANCE * (self.ends[0].length().max(self.ends[1].length()) + self.radius)
    }

    fn core(&self) -> Obb {
        Obb::along(&Frame::from_z_and_x(self.ends[0], self.direction().normalize_or(DVec3::Z), DVec3::X), self.ends)
    }
}

impl Body for Wire {
    fn obb(&self) -> Obb {
        let core = self.core();
        Obb { half: core.half + self.radius + self.tolerance(), ..core }
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        Aabb::from_points(self.ends.map(|end| pose.transform_point(end))).grown(self.radius)
    }

    fn boundary(&self) -> &dyn Boundary {
        self
    }

    fn sketch(&self) -> Option<Sketch> {
        let [start, end] = self.ends;
        let triangles = vec![Triangle { corners: [start, end, end], bounds_material: false }];
        Some(Sketch {
            triangles,
            seeds: vec![start],
            radius: self.radius,
            tolerance: self.tolerance(),
            ..Sketch::default()
        })
    }

    fn memory(&self) -> usize {
        size_of::<Self>()
    }
}

impl Boundary for Wire {
    fn root(&self) -> u32 {
        if self.direction() == DVec3::ZERO { 0 } else { ROOT }
    }

    fn node<'a>(&'a self, node: u32, scratch: &'a mut Scratch) -> BoundaryNode<'a> {
        let line = || Line { origin: self.ends[0], direction: self.direction() };
        let (obb, mask, geometry) = match node {
            ROOT => (self.core(), Mask::DOME | Mask::RIDGE | Mask::WIRE, None),
            SEGMENT => (
                self.core(),
                Mask::RIDGE | Mask::WIRE,
                Some(Geometry::Segment(line(), [0.0, self.ends[0].distance(self.ends[1])])),
            ),
            _ => {
                let origin = self.ends[node as usize];
                (
                    Obb { frame: Frame { origin, ..Frame::IDENTITY }, half: DVec3::ZERO },
                    Mask::DOME,
                    Some(Geometry::Point(origin)),
                )
            }
        };
        scratch.piece =
            geometry.map(|geometry| Piece { geometry, polyhedral_cone: None, revolved_bound: None, sheet: false });
        BoundaryNode {
            bounds: scratch.bounds.insert(Bounds::new(obb, NormalCone::ALL, mask, self.tolerance())),
            piece: scratch.piece.as_ref(),
        }
    }

    fn children(&self, node: u32) -> Children {
        (0..if node == ROOT { ROOT } else { 0 }).collect()
    }

    fn locate(&self, leaf: u32, _: DVec3, parameters: DVec2) -> Option<Located> {
        Some(Located { site: site(leaf, parameters.x), tolerance: self.tolerance(), border: false, member: 0 })
    }

    fn star(&self, leaf: u32, _: DVec3, _: &Located, _: DVec3, star: &mut Star) {
        let ways = [(self.direction(), 1), (-self.direction(), 0)];
        let leaving = ways.into_iter().filter(|&(way, end)| way != DVec3::ZERO && leaf != end);
        star.rays.extend(leaving.map(|(direction, _)| Ray { direction, second_derivative: DVec3::ZERO, key: 0 }));
    }

    fn shells(&self) -> &[ShellPoints] {
        &self.shell
    }

    fn has_inside(&self) -> bool {
        false
    }

    fn skin_radius(&self) -> f64 {
        self.radius
    }
}
