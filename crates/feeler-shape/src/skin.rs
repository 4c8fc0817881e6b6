//! What the cutting of a solid and the queries on it both know: its groups and its tolerances.

use crate::groups::{self, Groups};
use crate::thresholds::{MAX_DECLARED, MAX_HIDDEN, MAX_INHERITED};
use crate::{creases, edges};
use feeler_contact::FeatureKind;
use feeler_contact::backend::{Located, Site};
use feeler_geom::{DVec2, DVec3};
use feeler_topology::model::{Edge, Model, Place};
use feeler_topology::{Curve, Surface};
use rayon::prelude::*;
use std::sync::Arc;

pub(crate) struct Skin {
    pub model: Arc<Model>,
    pub groups: Groups,
    /// The tolerance of what has no larger one of its own.
    pub tolerance: f64,
    pub face_tolerances: Vec<f64>,
    /// For each face, the largest tolerance of its edges and vertices.
    pub overlap_tolerances: Vec<f64>,
    /// For each face, the knot lines along which it may break.
    pub knot_lines: Vec<Vec<creases::KnotLine>>,
    /// For each edge, the angle by which it and the normals along it may be off.
    pub slacks: Vec<f64>,
}

impl Skin {
    pub fn new(model: &Arc<Model>, grouped: bool) -> Self {
        let tolerance = model.resolution.max(model.uncertainty.min(MAX_DECLARED * model.size));
        let face_tolerances = model.faces.iter().map(|face| {
            let edges = face.uses.iter().filter(|_| matches!(face.surface, Surface::Spline(_)));
            edges.map(|used| model.edges[used.edge].tolerance.min(MAX_INHERITED * model.size)).fold(tolerance, f64::max)
        });
        let overlap_tolerance = |edge: &Edge| {
            edge.vertices
                .iter()
                .map(|&vertex| model.vertices[vertex].tolerance)
                .fold(edge.tolerance, f64::max)
                .min(MAX_HIDDEN * model.size)
        };
        let overlap_tolerances = model
            .faces
            .iter()
            .map(|face| {
                face.uses.iter().map(|used| overlap_tolerance(&model.edges[used.edge])).fold(tolerance, f64::max)
            })
            .collect();
        let slacks = model.edges.par_iter().map(|edge| edges::slack(model, edge)).collect();
        Self {
            model: model.clone(),
            groups: Groups::new(model, tolerance, grouped),
            tolerance,
            face_tolerances: face_tolerances.collect(),
            overlap_tolerances,
            knot_lines: model.faces.par_iter().map(creases::knot_lines).collect(),
            slacks,
        }
    }

    #[inline]
    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn is_creased(&self, face: usize) -> bool {
        self.knot_lines[face].iter().any(creases::KnotLine::is_crease)
    }

    pub fn is_sheet(&self, face: usize) -> bool {
        !self.model().shells[self.model().faces[face].shell].closed
    }

    /// The face of the group that holds the point. `known` are its parameters on the first.
    #[inline]
    pub fn locate_on_faces(&self, faces: &[usize], point: DVec3, known: Option<DVec2>) -> Option<Located> {
        let mut found: Option<Located> = None;
        for (place, &index) in faces.iter().enumerate() {
            let face = &self.model().faces[index];
            let parameters = match (&face.surface, known) {
                (_, Some(known)) if place == 0 => known,
                (Surface::Canonical(surface), _) => surface.parameters(point),
                (Surface::Spline(_), _) => continue,
            };
            let site = Site { kind: FeatureKind::Face, id: face.id, parameters };
            let located =
                |border| Located { site, tolerance: self.face_tolerances[index], border, member: index as u32 };
            match (face.trim.classify(parameters, point), found) {
                (Place::Inside, _) => return Some(located(false)),
                (Place::Border, None) => found = Some(located(true)),
                (Place::Border, Some(first)) => return Some(Located { border: false, ..first }),
                (Place::Outside, _) => {}
            }
        }
        found
    }

    /// The edge of the group that is nearest to the point. `known` is its parameter on the first, if that is alone.
    #[inline]
    pub fn locate_on_edges(&self, edges: &[usize], point: DVec3, known: f64) -> Option<Located> {
        let places = edges.iter().map(|&index| {
            let edge = &self.model().edges[index];
            let middle = 0.5 * (edge.range[0] + edge.range[1]);
            let t = match &edge.curve {
                _ if edges.len() == 1 => known,
                Curve::Line(line) => line.parameter(point),
                Curve::Circle(circle) => groups::nearest_turn(circle.parameter(point), middle),
                Curve::Spline(_) => known,
            };
            ((t - middle).abs() - (middle - edge.range[0]), index, t)
        });
        let (_, index, t) = places.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let edge = &self.model().edges[index];
        let site = Site { kind: FeatureKind::Edge, id: edge.id, parameters: DVec2::new(t, 0.0) };
        Some(Located { site, tolerance: self.tolerance.max(edge.tolerance), border: false, member: index as u32 })
    }
}
