//! Faces and their bounds.

use super::{Builder, FACES, reverse, turned_over};
use crate::error::Result;
use crate::geometry::{Border, Carrier, Surface, is_watertight, recognise_surface, too_deep};
use crate::limits::MAX_DEFINITION_DEPTH;
use crate::part21::Entity;
use feeler_brep as brep;
use feeler_brep::raw::{RawFace, RawLoop};
use feeler_geom::DVec2;

impl Builder {
    /// The face, unless it is a facet without area.
    pub(super) fn face(&mut self, face: Entity, depth: usize) -> Result<Option<RawFace>> {
        match face.which(&FACES) {
            "" => return Err(face.misplaced("a face")),
            _ if depth == MAX_DEFINITION_DEPTH => return Err(too_deep(face)),
            "ORIENTED_FACE" => {
                let own = face.attributes("ORIENTED_FACE", 2);
                let forward = own.get(1, "orientation").boolean()?;
                let element = self.face(own.get(0, "face_element").entity()?, depth + 1)?;
                return Ok(if forward { element } else { element.map(turned_over) });
            }
            _ => {}
        }
        let bounds = face.attributes("FACE", 1).get(0, "bounds").entities()?;
        let mut loops = Vec::with_capacity(bounds.len());
        for &bound in &bounds {
            loops.extend(self.bound(bound)?);
        }
        if loops.is_empty() && !bounds.is_empty() {
            self.geometry.notes.add("a face without area was left out", face);
            return Ok(None);
        }
        let Some((entity, same_sense)) = face_geometry(face, 0)? else {
            return self.polygon(face.number(), loops).map(Some).ok_or_else(|| face.invalid("it has no surface"));
        };
        let has_edges = loops.iter().any(|bound| matches!(bound, RawLoop::Edges(_)));
        if !has_edges && (entity.is("RECTANGULAR_TRIMMED_SURFACE") || entity.is("CURVE_BOUNDED_SURFACE")) {
            let whole = RawFace { id: face.number(), ..self.bounded_face(entity)? };
            return Ok(Some(if same_sense { whole } else { turned_over(whole) }));
        }
        let key = (entity.number(), has_edges);
        let carrier = match self.carriers.get(&key) {
            Some(known) => known.clone(),
            None => {
                let surface = self.geometry.surface_of(entity)?;
                let parameters = surface.needs_border().then(|| self.parameters_on(entity, &bounds)).flatten();
                let carrier = self.carrier(entity, &surface, &loops, parameters)?;
                if !surface.needs_border() {
                    self.carriers.insert(key, carrier.clone());
                }
                carrier
            }
        };
        Ok(Some(RawFace {
            id: face.number(),
            surface: carrier.surface,
            same_sense: same_sense != carrier.flipped,
            loops,
        }))
    }

    /// The carrier of the face that these loops bound on a surface.
    pub(super) fn carrier(
        &mut self,
        entity: Entity,
        surface: &Surface,
        loops: &[RawLoop],
        parameters: Option<DVec2>,
    ) -> Result<Carrier> {
        let mut border = Vec::new();
        for bound in loops.iter().filter(|_| surface.needs_border()) {
            match bound {
                RawLoop::Edges(uses) => {
                    uses.iter().for_each(|used| self.outline(&self.raw.edges[used.edge], &mut border))
                }
                RawLoop::Vertex(vertex) => border.push(self.raw.vertices[*vertex].point),
            }
        }
        let carrier =
            surface.carrier(entity, Border { points: border, slack: 0.0, parameters }, &mut self.geometry.notes)?;
        // A face without edges ends where its spline ends, so it has to keep that unless the spline has no end.
        if let brep::Surface::Spline(spline) = &carrier.surface
            && self.options.recognise
            && (loops.iter().any(|bound| matches!(bound, RawLoop::Edges(_))) || is_watertight(spline))
            && let Some(simpler) = recognise_surface(spline)
        {
            self.recognised = true;
            return Ok(Carrier { flipped: simpler.flipped != carrier.flipped, ..simpler });
        }
        Ok(carrier)
    }

    /// Parameters on a surface whose v is that of a point inside some edge, if the file gives its curve in those.
    fn parameters_on(&mut self, surface: Entity, bounds: &[Entity]) -> Option<DVec2> {
        let edge_loop = bounds.first()?.attributes("FACE_BOUND", 1).get(0, "bound").entity().ok()?;
        edge_loop.attributes("PATH", 1).get(0, "edge_list").list().ok()?.find_map(|used| {
            let curve = super::edges::edge_geometry(used.entity().ok()?, 0).ok()?.0.entity().ok()?;
            let path = self.geometry.parameter_curves(curve, surface).into_iter().next()?;
            let middle = if path.is_bounded() { 0.5 * (path.range()[0] + path.range()[1]) } else { 0.0 };
            (path.is_bounded() || path.tangent(0.0).y == 0.0).then(|| path.point(middle).truncate())
        })
    }

    /// The bound, unless it is a polygon of fewer than three corners.
    fn bound(&mut self, bound: Entity) -> Result<Option<RawLoop>> {
        if bound.which(&["FACE_BOUND", "FACE_OUTER_BOUND"]).is_empty() {
            return Err(bound.misplaced("a bound of a face"));
        }
        let own = bound.attributes("FACE_BOUND", 1);
        let entity = own.get(0, "bound").entity()?;
        let mut found = match entity.which(&["EDGE_LOOP", "VERTEX_LOOP", "POLY_LOOP"]) {
            "EDGE_LOOP" => {
                let edges = entity.attributes("PATH", 1).get(0, "edge_list");
                let mut uses = Vec::new();
                edges.list()?.try_for_each(|edge| self.edge_uses(edge.entity()?, &mut uses))?;
                if uses.is_empty() {
                    // Each of its edges is a point.
                    let first = edges.list()?.next().ok_or_else(|| edges.invalid("is empty"))?.entity()?;
                    let edge = first.attributes("ORIENTED_EDGE", 3).get(0, "edge_element").entity()?;
                    return Ok(Some(RawLoop::Vertex(self.vertex(edge.attributes("EDGE", 1).get(0, "edge_start"))?)));
                }
                Some(RawLoop::Edges(uses))
            }
            "VERTEX_LOOP" => {
                Some(RawLoop::Vertex(self.vertex(entity.attributes("VERTEX_LOOP", 1).get(0, "loop_vertex"))?))
            }
            "POLY_LOOP" => {
                let corners = entity.attributes("POLY_LOOP", 1).get(0, "polygon").each(|corner| {
                    let point = self.geometry.point(corner)?;
                    Ok(self.corner(corner.entity()?.number(), point))
                })?;
                self.polygon_loop(entity.number(), corners)
            }
            _ => return Err(entity.misplaced("a loop")),
        };
        if !own.get(1, "orientation").boolean()? {
            found.iter_mut().for_each(reverse);
        }
        Ok(found)
    }
}

/// The surface of a face, if it has one, and whether the face's normal is that of the surface.
fn face_geometry(face: Entity<'_>, depth: usize) -> Result<Option<(Entity<'_>, bool)>> {
    match face.which(&FACES) {
        "ADVANCED_FACE" | "FACE_SURFACE" => {
            let own = face.attributes("FACE_SURFACE", 2);
            Ok(Some((own.get(0, "face_geometry").entity()?, own.get(1, "same_sense").boolean()?)))
        }
        _ if depth == MAX_DEFINITION_DEPTH => Err(too_deep(face)),
        "SUBFACE" => face_geometry(face.attributes("SUBFACE", 2).get(0, "parent_face").entity()?, depth + 1),
        "ORIENTED_FACE" => {
            let own = face.attributes("ORIENTED_FACE", 2);
            let forward = own.get(1, "orientation").boolean()?;
            let element = face_geometry(own.get(0, "face_element").entity()?, depth + 1)?;
            Ok(element.map(|(surface, same_sense)| (surface, same_sense == forward)))
        }
        _ => Ok(None),
    }
}
