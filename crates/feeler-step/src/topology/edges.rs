//! Vertices and edges. An edge on a polyline or a composite curve becomes one edge for each segment.

use super::Builder;
use crate::error::Result;
use crate::geometry::{Basis, Segment, too_deep};
use crate::limits::MAX_DEFINITION_DEPTH;
use crate::part21::{Entity, Field};
use crate::thresholds::{OUTLINE_SAMPLES, WHOLE_CIRCLE};
use feeler_brep::Curve;
use feeler_brep::raw::{RawEdge, RawUse, RawVertex};
use feeler_geom::DVec3;
use std::f64::consts::TAU;
use std::ops::Range;

const ORIENTED_EDGES: [&str; 2] = ["ORIENTED_EDGE", "SEAM_EDGE"];

impl Builder {
    pub(super) fn add_vertex(&mut self, id: u64, point: DVec3) -> usize {
        self.raw.vertices.push(RawVertex { id, point });
        self.raw.vertices.len() - 1
    }

    pub(super) fn vertex(&mut self, field: Field) -> Result<usize> {
        let entity = field.entity()?;
        if let Some(&known) = self.vertices.get(&entity.number()) {
            return Ok(known);
        }
        let point = self.geometry.point(entity.expect("VERTEX_POINT", 1)?.get(0, "vertex_geometry"))?;
        let index = self.add_vertex(entity.number(), point);
        self.vertices.insert(entity.number(), index);
        Ok(index)
    }

    /// Appends the edges that a loop runs through along one of the file's, which may be oriented.
    pub(super) fn edge_uses(&mut self, mut entity: Entity, uses: &mut Vec<RawUse>) -> Result<()> {
        let mut forward = true;
        for _ in 0..MAX_DEFINITION_DEPTH {
            if entity.which(&ORIENTED_EDGES).is_empty() {
                let (first, edges) = (uses.len(), self.edge(entity)?);
                uses.extend(edges.map(|edge| RawUse { edge, forward }));
                if !forward {
                    uses[first..].reverse();
                }
                return Ok(());
            }
            let own = entity.attributes("ORIENTED_EDGE", 3);
            forward ^= !own.get(1, "orientation").boolean()?;
            entity = own.get(0, "edge_element").entity()?;
        }
        Err(too_deep(entity))
    }

    fn edge(&mut self, entity: Entity) -> Result<Range<usize>> {
        if let Some(known) = self.edges.get(&entity.number()) {
            return Ok(known.clone());
        }
        let (geometry, same_sense) = edge_geometry(entity, 0)?;
        let ends = entity.attributes("EDGE", 1);
        let vertices = [self.vertex(ends.get(0, "edge_start"))?, self.vertex(ends.get(1, "edge_end"))?];
        if vertices[0] == vertices[1] && is_point(geometry) {
            return Ok(0..0);
        }
        let curve = self.geometry.edge_curve(geometry)?;
        let first = self.raw.edges.len();
        match curve.segments.as_slice() {
            [only] if !matches!(only.basis, Basis::Conic(conic) if conic.circle().is_none()) => {
                self.add_edge(entity, only, vertices, same_sense)?;
            }
            _ => {
                let [from, to] = vertices.map(|vertex| curve.parameter(self.raw.vertices[vertex].point));
                let part = curve.between(from, to, same_sense).ok_or_else(|| entity.invalid("it has no length"))?;
                self.add_chain(entity, part.segments, vertices)?;
            }
        }
        self.edges.insert(entity.number(), first..self.raw.edges.len());
        Ok(first..self.raw.edges.len())
    }

    fn add_chain(&mut self, entity: Entity, mut segments: Vec<Segment>, [mut from, end]: [usize; 2]) -> Result<()> {
        // A vertex that lies just beyond a corner of the curve leaves a stub there, shorter than its own error.
        let is_stub = |segment: &Segment, end: f64, vertex: usize| {
            let error = segment.along(end).distance(self.raw.vertices[vertex].point);
            [0.5, 1.0 - end].iter().all(|&at| segment.along(at).distance(segment.along(end)) <= 2.0 * error)
        };
        if segments.len() > 1 && is_stub(&segments[0], 0.0, from) {
            segments.remove(0);
        }
        if segments.len() > 1 && is_stub(&segments[segments.len() - 1], 1.0, end) {
            segments.pop();
        }
        for (index, segment) in segments.iter().enumerate() {
            let joint = segments.get(index + 1).map(|next| segment.along(1.0).midpoint(next.along(0.0)));
            let to = joint.map_or(end, |point| self.add_vertex(entity.number(), point));
            self.add_edge(entity, segment, [from, to], true)?;
            from = to;
        }
        Ok(())
    }

    /// Adds the edge between two vertices of a segment. Only a conic other than a circle needs its range to be right.
    pub(super) fn add_edge(&mut self, entity: Entity, on: &Segment, vertices: [usize; 2], forward: bool) -> Result<()> {
        let same_sense = forward == (on.rate > 0.0);
        let (curve, same_sense) = match &on.basis {
            Basis::Line(line) => (Curve::Line(*line), same_sense),
            Basis::Conic(conic) => match conic.circle() {
                Some(circle) => (Curve::Circle(circle), same_sense),
                None => (Curve::Spline(on.spline().map_err(|error| entity.invalid(error))?), forward),
            },
            Basis::Spline(spline) => (Curve::Spline(spline.clone()), same_sense),
        };
        self.raw.edges.push(RawEdge { id: entity.number(), curve, vertices, same_sense });
        Ok(())
    }

    /// Appends points of an edge whose box is at least nearly that of the edge. Those of a spline may lie beyond it.
    pub(super) fn outline(&self, edge: &RawEdge, points: &mut Vec<DVec3>) {
        let ends = edge.vertices.map(|vertex| self.raw.vertices[vertex].point);
        points.extend(ends);
        match &edge.curve {
            Curve::Line(_) => points.push(ends[0].midpoint(ends[1])),
            Curve::Circle(circle) => {
                let [from, to] =
                    (if edge.same_sense { ends } else { [ends[1], ends[0]] }).map(|end| circle.parameter(end));
                let turn = Some((to - from).rem_euclid(TAU)).filter(|&turn| turn > WHOLE_CIRCLE).unwrap_or(TAU);
                points.extend(
                    (1..OUTLINE_SAMPLES).map(|i| circle.point(from + turn * i as f64 / OUTLINE_SAMPLES as f64)),
                );
            }
            Curve::Spline(spline) => {
                let whole = crate::geometry::Curve::whole(Basis::Spline(spline.clone()), 1.0);
                points.extend(whole.samples().into_iter().map(|s| whole.point(s)));
            }
        }
    }
}

/// Whether a curve is one of the stand-ins that exporters give to the edge at a pole or an apex.
fn is_point(curve: Field) -> bool {
    let no_radius =
        |curve: Entity| curve.is("CIRCLE") && curve.attributes("CIRCLE", 2).get(0, "radius").number() == Ok(0.0);
    let degenerate = |curve: Entity| curve.types().any(|name| name.ends_with("DEGENERATE_PCURVE"));
    curve.optional().is_none() || curve.entity().is_ok_and(|curve| no_radius(curve) || degenerate(curve))
}

/// The curve of an edge, and whether the edge runs its way.
pub(super) fn edge_geometry(edge: Entity<'_>, depth: usize) -> Result<(Field<'_>, bool)> {
    if let Some(own) = edge.attributes_if("EDGE_CURVE", 3) {
        Ok((own.get(0, "edge_geometry"), own.get(1, "same_sense").boolean()?))
    } else if depth == MAX_DEFINITION_DEPTH {
        Err(too_deep(edge))
    } else if let Some(own) = edge.attributes_if("SUBEDGE", 3) {
        edge_geometry(own.get(0, "parent_edge").entity()?, depth + 1)
    } else if let Some(own) = edge.attributes_if("ORIENTED_EDGE", 3) {
        let (curve, same_sense) = edge_geometry(own.get(0, "edge_element").entity()?, depth + 1)?;
        Ok((curve, same_sense == own.get(1, "orientation").boolean()?))
    } else {
        Err(edge.misplaced("an edge with a curve"))
    }
}
