//! The farthest point of a set of faces in a direction, and from that their tight box.
//!
//! It lies on an edge, at an apex, or where a face's normal is along the direction. Splines are searched by subdivision,
//! with their control points as bounds.

use crate::carrier::{Curve, Surface, lerp};
use crate::model::Model;
use crate::thresholds::{CLIMBING, EXTENT_ACCURACY, LEAST_STEP, MAX_EXTENT_PARTS};
use crate::trim::{Cover, Place};
use feeler_geom::{Aabb, Canonical, DVec2, DVec3, DVec4, Form, Frame, Pose};
use feeler_nurbs::{BezierPatch, NurbsCurve, NurbsSurface};
use std::f64::consts::TAU;

/// Where a farthest point lies.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Site {
    Vertex(usize),
    Edge(usize, f64),
    Face(usize, DVec2),
}

pub(crate) struct Extent<'a> {
    model: &'a Model,
    faces: &'a [usize],
    edges: Vec<usize>,
}

/// The search in one direction.
struct SupportSearch<'a> {
    model: &'a Model,
    direction: DVec3,
    accuracy: f64,
    best: (f64, Site),
}

impl<'a> Extent<'a> {
    /// `faces` is sorted, and not empty.
    pub fn new(model: &'a Model, faces: &'a [usize]) -> Self {
        let mut edges: Vec<usize> =
            faces.iter().flat_map(|&face| &model.faces[face].uses).map(|used| used.edge).collect();
        edges.sort_unstable();
        edges.dedup();
        Self { model, faces, edges }
    }

    pub fn edges(&self) -> &[usize] {
        &self.edges
    }

    pub fn bounding_box(&self, pose: Pose) -> Aabb {
        let back = Frame::from(pose).inverse();
        let side = |sign: f64| DVec3::from([back.x, back.y, back.z].map(|axis| sign * self.farthest(sign * axis).0));
        Aabb::from_points([side(-1.0), side(1.0)].map(|corner| corner + pose.translation()))
    }

    /// The greatest `direction · point`, for a unit direction.
    pub fn farthest(&self, direction: DVec3) -> (f64, Site) {
        let model = self.model;
        let best = (f64::NEG_INFINITY, Site::Face(self.faces[0], DVec2::ZERO));
        let mut search =
            SupportSearch { model, direction, accuracy: (EXTENT_ACCURACY * model.size).max(model.resolution), best };
        for vertex in self.edges.iter().flat_map(|&edge| model.edges[edge].vertices) {
            search.offer(model.vertices[vertex].point, Site::Vertex(vertex));
        }
        for (index, vertex) in model.vertices.iter().enumerate() {
            if vertex.lone_in.iter().any(|face| self.faces.binary_search(face).is_ok()) {
                search.offer(vertex.point, Site::Vertex(index));
            }
        }
        self.edges.iter().for_each(|&edge| search.along_edge(edge));
        for &face in self.faces {
            match &model.faces[face].surface {
                Surface::Canonical(canonical) => search.on_canonical(face, canonical),
                Surface::Spline(spline) => search.on_spline(face, spline),
            }
        }
        search.best
    }
}

/// A part of a Bézier patch. In a direction where `low` and `high` are equal it has shrunk to a side.
struct Part {
    patch: BezierPatch,
    low: DVec2,
    high: DVec2,
}

impl SupportSearch<'_> {
    fn offer(&mut self, point: DVec3, site: Site) {
        let height = point.dot(self.direction);
        if height > self.best.0 {
            self.best = (height, site);
        }
    }

    fn offer_if_in_face(&mut self, face: usize, uv: DVec2, point: DVec3) {
        if point.dot(self.direction) > self.best.0 && self.model.faces[face].trim.classify(uv, point) == Place::Inside {
            self.offer(point, Site::Face(face, uv));
        }
    }

    /// The least and the greatest height.
    fn heights(&self, points: impl Iterator<Item = DVec3>) -> [f64; 2] {
        let heights = points.map(|point| point.dot(self.direction));
        heights.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], height| [low.min(height), high.max(height)])
    }

    fn is_beaten(&self, height: f64) -> bool {
        height <= self.best.0 + self.accuracy
    }

    fn along_edge(&mut self, index: usize) {
        let edge = &self.model.edges[index];
        match &edge.curve {
            Curve::Line(_) => {}
            Curve::Circle(circle) => {
                let local = circle.frame.local_vector(self.direction);
                let t = edge.range[0] + (local.y.atan2(local.x) - edge.range[0]).rem_euclid(TAU);
                if t < edge.range[1] {
                    self.offer(circle.point(t), Site::Edge(index, t));
                }
            }
            Curve::Spline(spline) => self.along_spline(index, spline, edge.range),
        }
    }

    fn along_spline(&mut self, index: usize, spline: &NurbsCurve, range: [f64; 2]) {
        if self.is_beaten(self.heights(spline.control_points().iter().copied())[1]) {
            return;
        }
        for span in spline.span_at(range[0])..=spline.span_at(range[1]) {
            let (bezier, ends) = (spline.bezier(span), [spline.breaks()[span], spline.breaks()[span + 1]]);
            let mut parts = vec![range.map(|t| ((t - ends[0]) / (ends[1] - ends[0])).clamp(0.0, 1.0))];
            while let Some(part) = parts.pop() {
                let [low, high] = self.heights(bezier.part(part).hull());
                if !self.is_beaten(high) {
                    let (middle, t) = (lerp(part, 0.5), lerp(ends, lerp(part, 0.5)));
                    self.offer(spline.point(t), Site::Edge(index, t));
                    if high - low > self.accuracy && part[1] - part[0] > LEAST_STEP {
                        parts.extend([[part[0], middle], [middle, part[1]]]);
                    }
                }
            }
        }
    }

    /// A ruled surface is farthest on its border. So is a torus on which a whole circle is farthest, unless all of
    /// that circle is in the face.
    fn on_canonical(&mut self, face: usize, canonical: &Canonical) {
        if matches!(canonical.form, Form::Sphere { .. } | Form::Torus { .. }) {
            let local = canonical.frame.local_vector(self.direction);
            let uv = DVec2::new(local.y.atan2(local.x), local.z.atan2(local.truncate().length()));
            self.offer_if_in_face(face, uv, canonical.point(uv));
        }
    }

    fn on_spline(&mut self, face: usize, spline: &NurbsSurface) {
        if self.is_beaten(self.heights(spline.control_points().iter().copied())[1]) {
            return;
        }
        let trim = &self.model.faces[face].trim;
        let creases = [0, 1].map(|axis| trim.chart.creases(axis));
        let mut queue = std::collections::VecDeque::new();
        for spans in spline.patches() {
            let [low, high] = spline.patch_domain(spans);
            queue.push_back(Part { patch: spline.bezier(spans), low, high });
        }

        let mut budget = MAX_EXTENT_PARTS + queue.len();
        'parts: while let Some(Part { patch, low, high }) = queue.pop_front() {
            let (heights, middle) = (self.heights(patch.hull()), low.midpoint(high));
            if self.is_beaten(heights[1]) || trim.classify_rect(low, high) == Cover::Outside {
                continue;
            }

            // Once the budget is spent, the bound of a part stands for it, so the box can only come out too large.
            budget = budget.saturating_sub(1);
            if budget == 0 {
                self.best = (heights[1], Site::Face(face, middle));
                continue;
            }

            let piece = |axis: usize, [from, to]: [f64; 2]| {
                let (mut start, mut end) = (DVec2::ZERO, DVec2::ONE);
                (start[axis], end[axis]) = (from, to);
                let at = |fraction: DVec2| low * (1.0 - fraction) + high * fraction;
                Part { patch: patch.part(start, end), low: at(start), high: at(end) }
            };
            let slopes =
                [0, 1].map(|axis| if low[axis] < high[axis] { self.slopes(&patch, axis, heights) } else { [0.0; 2] });
            for (axis, [least, most]) in slopes.into_iter().enumerate() {
                // A part that climbs all the way is highest on a side, which is a summit only if it is a crease.
                if least > CLIMBING * self.accuracy || most < -CLIMBING * self.accuracy {
                    let side = usize::from(least > 0.0);
                    if creases[axis].contains(&[low, high][side][axis])
                        || [low, high][side][axis] == trim.chart.domain[1][axis]
                    {
                        queue.push_back(piece(axis, [side as f64; 2]));
                    }
                    continue 'parts;
                }
            }

            // Any other may hold a summit, and is halved along its steeper parameter.
            self.offer_if_in_face(face, middle, spline.point(middle));
            if heights[1] - heights[0] > self.accuracy {
                let [in_u, in_v] = slopes.map(|[least, most]| most.max(-least));
                queue.extend([[0.0, 0.5], [0.5, 1.0]].map(|half| piece(usize::from(in_v > in_u), half)));
            }
        }
    }

    /// Bounds on a multiple of the slope of the height along `axis`, wherever the height is between the given ones.
    ///
    /// At height c the slope has the sign of that of the polynomial `X · direction - c w`, which is linear in c.
    fn slopes(&self, patch: &BezierPatch, axis: usize, heights: [f64; 2]) -> [f64; 2] {
        let [rows, columns] = patch.orders();
        let stride = if axis == 0 { columns } else { 1 };
        let starts = (0..rows * columns - stride).filter(|k| axis == 0 || k % columns + 1 < columns);
        let steps = starts.map(|k| patch.points()[k + stride] - patch.points()[k]);
        let slopes =
            steps.flat_map(|step: DVec4| heights.map(|height| step.truncate().dot(self.direction) - height * step.w));
        slopes.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], slope| [least.min(slope), most.max(slope)])
    }
}

impl Model {
    /// The smallest box that holds the solid in that pose, to a millionth of its size.
    pub fn bounding_box(&self, pose: Pose) -> Aabb {
        let all: Vec<usize> = (0..self.faces.len()).collect();
        Extent::new(self, &all).bounding_box(pose)
    }
}
