//! A solid as the verifier reads it: carriers, edges and trims, and nothing that was prepared for the fast path.

use crate::thresholds::REACH_FACTOR;
use feeler_topology::model::{Edge, Model, Place};
use feeler_topology::{Curve, Surface};
use feeler_verify::{self as verifier, Sketch, Triangle};
use std::sync::Arc;

pub(crate) fn sketch(model: &Arc<Model>) -> Sketch {
    let edges: Vec<_> = model.edges.iter().map(|edge| sketch_edge(model, edge)).collect();
    let tolerance = edges.iter().map(|edge| edge.reach).fold(model.resolution.max(model.uncertainty), f64::max);

    // A vertex that lies off its edges is a part of the body too.
    let loose = model.vertices.iter().filter(|vertex| vertex.tolerance > model.resolution);
    let triangles = loose.map(|vertex| Triangle { corners: [vertex.point; 3], bounds_material: false }).collect();

    // A closed shell is connected, but the faces of a sheet need not be.
    let (mut seeds, mut is_seeded) = (Vec::new(), vec![false; model.shells.len()]);
    for face in &model.faces {
        if !std::mem::replace(&mut is_seeded[face.shell], model.shells[face.shell].closed) {
            seeds.push(match face.uses.first() {
                Some(used) => model.edges[used.edge].at(0.5),
                None => face.surface.point(face.trim.bounds()[0]),
            });
        }
    }

    let faces = (0..model.faces.len()).map(|face| sketch_face(model, face)).collect();
    Sketch { triangles, edges, faces, seeds, tolerance, ..Sketch::default() }
}

fn sketch_edge(model: &Model, edge: &Edge) -> verifier::Edge {
    let curve = match &edge.curve {
        Curve::Line(line) => verifier::Curve::Segment(edge.range.map(|t| line.point(t))),
        Curve::Circle(circle) => verifier::Curve::Arc(*circle, edge.range),
        Curve::Spline(spline) => verifier::Curve::Spline(spline.clone(), edge.range),
    };
    let at_ends = edge.vertices.map(|vertex| model.vertices[vertex].tolerance);
    let tolerance = edge.tolerance.max(at_ends[0]).max(at_ends[1]).max(model.resolution);
    verifier::Edge { curve, reach: REACH_FACTOR * tolerance, covered: edge.tolerance <= model.resolution }
}

fn sketch_face(model: &Arc<Model>, index: usize) -> verifier::Face {
    let (owner, face) = (model.clone(), &model.faces[index]);
    let surface = match &face.surface {
        Surface::Canonical(canonical) => verifier::Surface::Canonical(*canonical),
        Surface::Spline(spline) => verifier::Surface::Spline(spline.clone()),
    };
    let mut edges: Vec<usize> = face.uses.iter().map(|used| used.edge).collect();
    edges.sort_unstable();
    edges.dedup();
    let outward = if face.reversed { -1 } else { 1 } * i32::from(model.shells[face.shell].closed);
    let trim = Box::new(move |uv, point| match owner.faces[index].trim.classify(uv, point) {
        Place::Inside => Some(true),
        Place::Outside => Some(false),
        Place::Border => None,
    });
    verifier::Face { surface, bounds: face.trim.bounds(), edges, outward, trim }
}
