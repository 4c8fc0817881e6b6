//! A shape's nearly convex parts, as a binary tree of their hulls (Montanari 3.3.2). The leaves cover the whole boundary.

mod cover;
mod split;

use crate::thresholds::hulls::{CONCAVITY, POSE_ROUNDING, ROUNDING, SPOILED, TOLERANCES};
use cover::Cover;
use feeler_contact::Shape;
use feeler_contact::backend::{Scratch, bodies};
use feeler_convex::{Convex, SupportMap, Vertices};
use feeler_geom::{Aabb, DVec3, Pose};
use feeler_mesh::Mesh;

pub(crate) struct Node {
    hull: Convex,
    /// The vertices of the part, if the shape is a mesh that is small enough to follow them as it deforms.
    vertices: Box<[u32]>,
    /// A sphere that holds the hull.
    pub center: DVec3,
    pub radius: f64,
    /// The part lies within this distance of the hull.
    margin: f64,
    pub children: Option<[u8; 2]>,
}

/// A box and a sphere that each hold a body, in its own frame.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub aabb: Aabb,
    pub center: DVec3,
    pub radius: f64,
}

impl Extent {
    fn of_points(points: &[DVec3], margin: f64) -> Self {
        let aabb = Aabb::from_points(points.iter().copied());
        let (center, margin) = (aabb.center(), margin + rounding(&aabb));
        let radius_sq = points.iter().fold(0.0, |most, point| point.distance_squared(center).max(most));
        Self { aabb: aabb.grown(margin), center, radius: radius_sq.sqrt() + margin }
    }

    pub fn of_mesh(mesh: &Mesh) -> Self {
        Self::of_points(mesh.vertices(), TOLERANCES * mesh.tolerance())
    }

    /// Takes in a vertex that has moved.
    pub fn include(&mut self, mesh: &Mesh, vertex: DVec3) {
        let own = Self::of_points(&[vertex], TOLERANCES * mesh.tolerance());
        self.aabb = self.aabb.union(&own.aabb);
        self.radius = self.radius.max(vertex.distance(self.center) + own.radius);
    }

    /// A box that holds the body in that pose.
    #[inline]
    pub fn placed(&self, pose: Pose) -> Aabb {
        let (mut aabb, center) = (self.aabb.transformed(pose), pose.transform_point(self.center));
        (aabb.min, aabb.max) = (aabb.min.max(center - self.radius), aabb.max.min(center + self.radius));
        aabb.grown(POSE_ROUNDING * center.abs().max_element())
    }
}

fn rounding(aabb: &Aabb) -> f64 {
    ROUNDING * aabb.min.abs().max(aabb.max.abs()).max_element()
}

pub(crate) struct Hulls {
    /// The root comes first. There is none if the shape is too large for the convex kernel.
    pub nodes: Vec<Node>,
    pub extent: Extent,
    /// How much nearer than the distance of the shape a contact with it can be, if that is known.
    pub tolerance: Option<f64>,
    /// The vertices of a mesh as they were when it was split.
    reference: Vec<DVec3>,
}

/// What became of the parts of a deformed mesh.
pub(crate) enum Wear {
    /// They still serve, and no vertex is farther than this from where it was.
    Sound(f64),
    Spoiled,
}

impl Hulls {
    pub fn split(shape: &Shape) -> Self {
        let mut cover = Cover::of(shape);
        let mut hulls = Self::whole(&cover);
        if !hulls.nodes.is_empty() {
            let (tolerance, rounding) = (CONCAVITY * hulls.nodes[0].radius, rounding(&hulls.extent.aabb));
            split::split(&mut hulls.nodes, shape, &mut cover, tolerance, rounding);
        }
        hulls.nodes.shrink_to_fit();
        let roots = bodies(shape).map(|(body, _)| body.boundary());
        let tolerances = roots.map(|all| all.node(all.root(), &mut Scratch::default()).bounds.tolerance);
        hulls.tolerance = Some(TOLERANCES * tolerances.fold(0.0, f64::max) + rounding(&hulls.extent.aabb));
        hulls.reference = Mesh::of(shape).map(|mesh| mesh.vertices().to_vec()).unwrap_or_default();
        hulls
    }

    /// One loose part, for a shape that may be gone by the next step.
    pub fn rough(shape: &Shape) -> Self {
        Self::whole(&Cover::rough(shape))
    }

    fn whole(cover: &Cover) -> Self {
        let extent = Extent::of_points(&cover.points, cover.cells.iter().fold(0.0, |most, cell| cell.margin.max(most)));
        let root = split::node(cover, 0..cover.cells.len(), rounding(&extent.aabb));
        Self { nodes: root.into_iter().collect(), extent, tolerance: None, reference: Vec::new() }
    }

    pub fn part_count(&self) -> usize {
        self.nodes.len().div_ceil(2)
    }

    /// How far vertices may travel between two calls of [`Self::wear`].
    pub fn allowance(&self) -> f64 {
        0.5 * SPOILED * self.nodes.first().map_or(self.extent.radius, |root| root.radius)
    }

    pub fn wear(&self, vertices: &[DVec3]) -> Wear {
        let (was, limit) = (&self.reference, 2.0 * self.allowance());
        let Some(root) = self.nodes.first().filter(|_| was.len() == vertices.len()) else { return Wear::Spoiled };
        let drift = largest_move(was, vertices);
        // Hulls that follow the vertices are not harmed by a rigid motion, which keeps all distances between them.
        let keeps_its_form = || {
            let ends = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_ONE].map(|way| {
                let height = |vertex: &&u32| way.dot(was[**vertex as usize]);
                root.vertices.iter().max_by(|a, b| height(a).total_cmp(&height(b))).map(|&vertex| vertex as usize)
            });
            ends.into_iter().all(|end| {
                let kept =
                    |end: usize, at: usize| (vertices[at].distance(vertices[end]) - was[at].distance(was[end])).abs();
                end.is_some_and(|end| root.vertices.iter().all(|&at| kept(end, at as usize) <= limit))
            })
        };
        if drift <= limit || keeps_its_form() { Wear::Sound(drift) } else { Wear::Spoiled }
    }
}

pub(crate) fn largest_move(from: &[DVec3], to: &[DVec3]) -> f64 {
    from.iter().zip(to).fold(0.0, |most: f64, (from, to)| from.distance_squared(*to).max(most)).sqrt()
}

/// One node of a body as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub node: &'a Node,
    pub shape: &'a Shape,
    /// No vertex is farther than this from where it was when the shape was split.
    pub drift: f64,
}

impl Part<'_> {
    /// The radius of a sphere about the node's centre that holds the part.
    pub fn reach(&self) -> f64 {
        self.node.radius + self.node.margin + self.drift
    }

    /// The hull of the vertices where they are now, and its margin, if that is better than the stored hull.
    fn moved<'b>(&self, points: &'b mut Vec<DVec3>) -> Option<(Vertices<'b>, f64)> {
        let mesh = (self.drift > 0.0 && !self.node.vertices.is_empty()).then(|| Mesh::of(self.shape))??;
        points.clear();
        points.extend(self.node.vertices.iter().map(|&vertex| mesh.vertices()[vertex as usize]));
        Some((Vertices::new(points).ok()?, self.node.margin + ROUNDING * self.drift))
    }

    /// A lower bound of the distance between two parts, by GJK.
    pub fn distance(&self, other: &Self, other_pose: Pose, scratch: &mut [Vec<DVec3>; 2]) -> f64 {
        fn gjk(a: (impl SupportMap, f64), b: (impl SupportMap, f64), b_in_a: Pose) -> f64 {
            feeler_convex::distance(&a.0, Pose::IDENTITY, &b.0, b_in_a).lower_bound - a.1 - b.1
        }
        let [own, others] = scratch;
        let [stored_a, stored_b] = [self, other].map(|part| (&part.node.hull, part.node.margin + part.drift));
        match (self.moved(own), other.moved(others)) {
            (None, None) => gjk(stored_a, stored_b, other_pose),
            (None, Some(b)) => gjk(stored_a, b, other_pose),
            (Some(a), None) => gjk(a, stored_b, other_pose),
            (Some(a), Some(b)) => gjk(a, b, other_pose),
        }
    }
}
