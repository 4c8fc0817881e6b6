//! Surfaces that stand as faces by themselves, bounded by curves or by a rectangle of parameters and not by edges.

use super::{Builder, turned_over};
use crate::error::{ErrorKind, Result};
use crate::geometry::{Basis, Curve, Segment, Surface, too_deep};
use crate::limits::{MAX_DEFINITION_DEPTH, MAX_SEGMENTS};
use crate::part21::Entity;
use crate::thresholds::{MAX_SEARCHED, SAME_POINT};
use feeler_brep::raw::{RawFace, RawLoop, RawUse, ShellKind};
use feeler_geom::{Aabb, DVec2, DVec3, Line};

pub(crate) fn is_surface(entity: Entity) -> bool {
    let named = |name: &str| {
        name == "PLANE" || name.starts_with("SURFACE_OF_") || name == "SURFACE_REPLICA" || name.ends_with("_SURFACE")
    };
    entity.types().any(|name| named(name) && !name.contains("_ON_SURFACE")) || entity.is("B_SPLINE_SURFACE_WITH_KNOTS")
}

impl Builder {
    /// Adds a surface as a sheet of its own, unless it is infinite.
    pub(super) fn free_surface(&mut self, entity: Entity) -> Result<()> {
        let mut patches = Vec::new();
        self.patches(entity, true, 0, &mut patches)?;
        for (patch, forward) in patches {
            let infinite = |surface: Surface| !surface.domain().iter().all(|end| end.is_finite());
            if !patch.is("CURVE_BOUNDED_SURFACE") && self.geometry.surface_of(patch).is_ok_and(infinite) {
                self.geometry.notes.add("an infinite surface, such as a datum plane, was left out", patch);
                continue;
            }
            self.faces(patch, ShellKind::Open, &[patch], |this, patch| {
                this.bounded_face(patch).map(|face| vec![if forward { face } else { turned_over(face) }])
            })?;
        }
        Ok(())
    }

    /// The surface itself, or the patches of a composite one.
    fn patches<'a>(
        &self,
        entity: Entity<'a>,
        forward: bool,
        depth: usize,
        all: &mut Vec<(Entity<'a>, bool)>,
    ) -> Result<()> {
        let Some(own) = entity.attributes_if("RECTANGULAR_COMPOSITE_SURFACE", 1) else {
            all.push((entity, forward));
            return Ok(());
        };
        if depth == MAX_DEFINITION_DEPTH {
            return Err(too_deep(entity));
        }
        let patches = own.get(0, "segments").each(|row| row.entities())?.concat();
        if patches.is_empty() || all.len() > MAX_SEGMENTS {
            return Err(entity.error(ErrorKind::Limit, format!("it must have from 1 to {MAX_SEGMENTS} patches")));
        }
        for patch in patches {
            let own = patch.expect("SURFACE_PATCH", 0)?;
            let turned = own.get(3, "u_sense").boolean()? != own.get(4, "v_sense").boolean()?;
            self.patches(own.get(0, "parent_surface").entity()?, forward != turned, depth + 1, all)?;
        }
        Ok(())
    }

    pub(super) fn bounded_face(&mut self, entity: Entity) -> Result<RawFace> {
        let surface = self.geometry.surface_of(entity)?;
        let (mut boundaries, mut natural) =
            (Vec::new(), !matches!(surface, Surface::Spline(_) | Surface::Elementary { .. } | Surface::Lemon { .. }));
        if let Some(own) = entity.attributes_if("CURVE_BOUNDED_SURFACE", 1) {
            for boundary in own.get(1, "boundaries").list()? {
                let curve = Some(self.geometry.curve(boundary)?).filter(Curve::is_bounded);
                let (mut curve, boundary) =
                    (curve.ok_or_else(|| boundary.must_be("bounded curves"))?, boundary.entity()?);
                let basis = own.get(0, "basis_surface").entity()?;
                if boundary.is("OUTER_BOUNDARY_CURVE")
                    && surface.is_closed(0)
                    && self.geometry.runs_anticlockwise(boundary, &curve, basis, &surface)
                        == Some(surface.is_left_handed())
                {
                    curve = curve.reversed();
                }
                boundaries.push((boundary, curve));
            }
            let has_outer = boundaries.iter().any(|(boundary, _)| boundary.is("OUTER_BOUNDARY_CURVE"));
            natural = own.get(2, "implicit_outer").is("T") && !has_outer;
        }
        if natural {
            boundaries.push((entity, self.natural_boundary(entity, &surface)?));
        }
        let loops = self.boundary_loops(&boundaries)?;
        let carrier = self.carrier(entity, &surface, &loops, None)?;
        Ok(RawFace { id: entity.number(), surface: carrier.surface, same_sense: !carrier.flipped, loops })
    }

    /// The four sides of the domain, with the face on their left.
    fn natural_boundary(&mut self, entity: Entity, surface: &Surface) -> Result<Curve> {
        let [low, high] = surface.domain();
        let mut corners =
            [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y), low].map(|uv| uv.extend(0.0));
        if surface.is_left_handed() {
            corners.reverse();
        }
        let side = |ends: &[DVec3]| {
            let line = Line { origin: ends[0], direction: (ends[1] - ends[0]).try_normalize()? };
            Some(Segment { basis: Basis::Line(line), range: [0.0, 1.0], offset: 0.0, rate: ends[0].distance(ends[1]) })
        };
        let path = corners.windows(2).map(side).collect::<Option<Vec<_>>>().and_then(Curve::chain);
        self.geometry.on_surface(entity, surface, &path.ok_or_else(|| entity.invalid("its surface is infinite"))?)
    }

    /// Makes loops of closed curves. Segments that shrink to a pole are dropped, and one that retraces another is a seam.
    fn boundary_loops(&mut self, boundaries: &[(Entity, Curve)]) -> Result<Vec<RawLoop>> {
        let spread = |segment: &Segment| Aabb::from_points([0.0, 0.3, 0.7, 1.0].map(|at| segment.along(at)));
        let all = boundaries.iter().flat_map(|(_, curve)| &curve.segments);
        let near = SAME_POINT * all.fold(Aabb::EMPTY, |all, segment| all.union(&spread(segment))).size().length();
        let (first_vertex, first_edge) = (self.raw.vertices.len(), self.raw.edges.len());
        let (mut loops, mut edges) = (Vec::new(), Vec::<&Segment>::new());
        for (entity, curve) in boundaries {
            let segments: Vec<&Segment> =
                curve.segments.iter().filter(|part| spread(part).size().length() > near).collect();
            let mut starts = Vec::new();
            for (index, segment) in segments.iter().enumerate() {
                let point =
                    segment.along(0.0).midpoint(segments[(index + segments.len() - 1) % segments.len()].along(1.0));
                let mut known = (first_vertex..self.raw.vertices.len()).take(MAX_SEARCHED);
                let known = known.find(|&vertex| self.raw.vertices[vertex].point.distance(point) <= near);
                starts.push(known.unwrap_or_else(|| self.add_vertex(entity.number(), point)));
            }
            let mut uses = Vec::new();
            for (index, segment) in segments.iter().enumerate() {
                let (from, to, middle) = (starts[index], starts[(index + 1) % starts.len()], segment.along(0.5));
                let retraced =
                    edges.iter().take(MAX_SEARCHED).zip(&self.raw.edges[first_edge..]).position(|(other, edge)| {
                        edge.vertices == [to, from] && other.point(other.parameter(middle)).distance(middle) <= near
                    });
                uses.push(RawUse { edge: first_edge + retraced.unwrap_or(edges.len()), forward: retraced.is_none() });
                if retraced.is_none() {
                    self.add_edge(*entity, segment, [from, to], true)?;
                    edges.push(segment);
                }
            }
            loops.extend((!uses.is_empty()).then_some(RawLoop::Edges(uses)));
        }
        Ok(loops)
    }
}
