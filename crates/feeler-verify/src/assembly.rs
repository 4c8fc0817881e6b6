//! Sketches under trees of boxes: what the verifier keeps of a shape.

use crate::net;
use crate::sketch::{Sketch, Triangle};
use crate::tree::Tree;
use feeler_convex::SupportMap;
use feeler_geom::{Aabb, DVec2, DVec3, Frame, Pose};
use feeler_nurbs::BezierCurve;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// One body, cut into elements.
pub struct Skin {
    /// No other skin has the same.
    pub(crate) id: u64,
    pub(crate) sketch: Sketch,
    pub(crate) spans: Vec<Span>,
    /// The spans of each edge.
    pub(crate) edges: Vec<Range<u32>>,
    pub(crate) elements: Vec<Element>,
    pub(crate) tree: Tree,
    pub(crate) has_material: bool,
}

/// A part of an edge.
pub(crate) struct Span {
    pub net: BezierCurve,
    /// As [`Edge::reach`](crate::sketch::Edge::reach).
    pub reach: f64,
    /// It holds all within that reach.
    pub aabb: Aabb,
}

/// A leaf of a skin's tree.
#[derive(Clone, Copy)]
pub(crate) enum Element {
    Triangle(u32),
    Convex,
    Span(u32),
    /// A face, and a rectangle of its parameters.
    Tile(u32, [DVec2; 2]),
}

impl Skin {
    /// The sketch must not be empty.
    pub fn new(sketch: Sketch) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (mut spans, mut edges, mut leaves) = (Vec::new(), Vec::new(), Vec::new());

        for (index, triangle) in (0..).zip(&sketch.triangles) {
            leaves.push((Element::Triangle(index), Aabb::from_points(triangle.corners)));
        }
        if let Some(convex) = &sketch.convex {
            let extremes = DVec3::AXES.into_iter().flat_map(|axis| [convex.support(axis), convex.support(-axis)]);
            leaves.push((Element::Convex, Aabb::from_points(extremes)));
        }
        for edge in &sketch.edges {
            let first = spans.len() as u32;
            for net in net::spans(&edge.curve) {
                let aabb = Aabb::from_points(net.hull());
                leaves.extend((!edge.covered).then_some((Element::Span(spans.len() as u32), aabb)));
                spans.push(Span { net, reach: edge.reach, aabb: aabb.grown(edge.reach) });
            }
            edges.push(first..spans.len() as u32);
        }
        for (index, face) in (0..).zip(&sketch.faces) {
            let leaf = |tile| (Element::Tile(index, tile), Aabb::from_points(net::patch(&face.surface, tile).hull()));
            leaves.extend(net::tiles(face).into_iter().map(leaf));
        }

        let (elements, boxes): (Vec<_>, Vec<_>) = leaves.into_iter().unzip();
        let has_material = sketch.triangles.iter().any(|triangle| triangle.bounds_material)
            || sketch.faces.iter().any(|face| face.outward != 0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id, sketch, spans, edges, elements, tree: Tree::new(&boxes), has_material }
    }

    /// A box that holds the body, with its radius.
    fn aabb(&self) -> Aabb {
        self.tree.aabb(Tree::ROOT).grown(self.sketch.radius)
    }
}

/// Placed bodies that count as one.
pub struct Assembly {
    pub(crate) parts: Vec<(Arc<Skin>, Frame)>,
    /// Over the parts, with their radii.
    pub(crate) tree: Tree,
    /// No coordinate that is met on the way from a part's own frame to that of the assembly is larger.
    pub(crate) magnitude: f64,
    tolerance: f64,
}

impl Assembly {
    /// There must be a part.
    pub fn new(parts: Vec<(Arc<Skin>, Pose)>) -> Self {
        let boxes: Vec<Aabb> = parts.iter().map(|(skin, pose)| skin.aabb().transformed(*pose)).collect();
        let magnitude = |(skin, pose): &(Arc<Skin>, Pose)| {
            skin.aabb().min.abs().max(skin.aabb().max.abs()).length() + pose.translation().length()
        };
        Self {
            tree: Tree::new(&boxes),
            magnitude: parts.iter().map(magnitude).fold(0.0, f64::max),
            tolerance: parts.iter().map(|(skin, _)| skin.sketch.tolerance).fold(0.0, f64::max),
            parts: parts.into_iter().map(|(skin, pose)| (skin, pose.into())).collect(),
        }
    }

    /// A single point.
    pub fn point(point: DVec3) -> Self {
        let triangles = vec![Triangle { corners: [point; 3], bounds_material: false }];
        let skin = Skin::new(Sketch { triangles, seeds: vec![point], ..Sketch::default() });
        Self::new(vec![(Arc::new(skin), Pose::IDENTITY)])
    }

    /// A box that holds it.
    pub fn aabb(&self) -> Aabb {
        *self.tree.aabb(Tree::ROOT)
    }

    /// The most by which any place of it is uncertain.
    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }
}
