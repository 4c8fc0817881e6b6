//! Flat faces given by their corners: the poly loops of faceted solids, and the triangles of AP242 tessellations.

use super::{Builder, TESSELLATED_SET, TESSELLATIONS};
use crate::error::Result;
use crate::geometry::{Geometry, Similarity};
use crate::part21::{Entity, Field};
use feeler_brep::raw::{RawEdge, RawFace, RawLoop, RawUse, ShellKind};
use feeler_brep::{Curve, Surface};
use feeler_geom::{Canonical, DVec3, Form, Frame, Line};
use std::collections::HashMap;

/// Whether an item is a face of flat triangles.
pub(crate) fn is_triangulated(item: Entity) -> bool {
    !item.which(&TESSELLATIONS[2..]).is_empty()
}

pub(crate) fn set_members(set: Entity<'_>) -> Result<Vec<Entity<'_>>> {
    set.attributes(TESSELLATED_SET, 1).get(0, "children").entities()
}

/// The frame in which a tessellated item gives its coordinates.
pub(crate) fn position(item: Entity, geometry: &mut Geometry) -> Result<Similarity> {
    match item.attributes_if("REPOSITIONED_TESSELLATED_ITEM", 1) {
        Some(own) => geometry.placement(own.get(0, "location").entity()?),
        None => Ok(Similarity::IDENTITY),
    }
}

impl Builder {
    /// The vertex at a point. Facets name no vertices, so those with equal coordinates are one.
    pub(super) fn corner(&mut self, id: u64, point: DVec3) -> usize {
        let next = self.raw.vertices.len();
        let index = *self.corners.entry((point + 0.0).to_array().map(f64::to_bits)).or_insert(next);
        if index == next { self.add_vertex(id, point) } else { index }
    }

    /// The loop through these vertices, unless there are fewer than three.
    pub(super) fn polygon_loop(&mut self, id: u64, mut corners: Vec<usize>) -> Option<RawLoop> {
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        if corners.len() < 3 {
            return None;
        }
        let side = |(&from, &to): (&usize, &usize)| {
            let vertices = [from.min(to), from.max(to)];
            let edge = *self.sides.entry(vertices).or_insert_with(|| {
                let [origin, end] = vertices.map(|vertex| self.raw.vertices[vertex].point);
                let curve = Curve::Line(Line { origin, direction: (end - origin).normalize_or(DVec3::X) });
                self.raw.edges.push(RawEdge { id, curve, vertices, same_sense: true });
                self.raw.edges.len() - 1
            });
            RawUse { edge, forward: from < to }
        };
        Some(RawLoop::Edges(corners.iter().zip(corners.iter().cycle().skip(1)).map(side).collect()))
    }

    /// The flat face within loops of straight edges, by Newell's normal.
    pub(super) fn polygon(&self, id: u64, loops: Vec<RawLoop>) -> Option<RawFace> {
        let (mut origin, mut area) = (None, DVec3::ZERO);
        for bound in &loops {
            let RawLoop::Edges(uses) = bound else { continue };
            for used in uses {
                let edge = Some(&self.raw.edges[used.edge]).filter(|edge| matches!(edge.curve, Curve::Line(_)))?;
                let [from, to] = edge.vertices.map(|vertex| self.raw.vertices[vertex].point);
                let origin = *origin.get_or_insert(from);
                area += (from - origin).cross(to - origin) * if used.forward { 1.0 } else { -1.0 };
            }
        }
        let frame = Frame::from_z_and_x(origin?, area.try_normalize()?, DVec3::X);
        Some(RawFace {
            id,
            surface: Surface::Canonical(Canonical { frame, form: Form::Plane }),
            same_sense: true,
            loops,
        })
    }

    /// The body's own [`position`] is part of its placement, and is not applied here.
    pub(super) fn tessellation(&mut self, body: Entity) -> Result<()> {
        let name = body.which(&TESSELLATIONS);
        let mut items = match name {
            "TESSELLATED_SOLID" | "TESSELLATED_SHELL" => body.attributes(name, 1).get(0, "items").entities()?,
            "" => set_members(body)?.into_iter().filter(|&member| is_triangulated(member)).collect(),
            _ => vec![body],
        };
        items.retain(|item| !item.types().any(|name| name.ends_with("_EDGE") || name.ends_with("_VERTEX")));
        self.geometry.notes.add("a body is given only as triangles, so its distances are those of the triangles", body);
        let kind = if name == "TESSELLATED_SOLID" { ShellKind::Closed } else { ShellKind::Open };
        let lists = std::cell::RefCell::new(HashMap::new());
        self.faces(body, kind, &items, |this, item| {
            let is_body = item.number() == body.number();
            let frame = if is_body { Similarity::IDENTITY } else { position(item, &mut this.geometry)? };
            this.triangles(item, frame, &mut lists.borrow_mut())
        })
    }

    /// `lists` keeps the coordinate lists read so far, which all faces of a body may share.
    fn triangles(
        &mut self,
        item: Entity,
        frame: Similarity,
        lists: &mut HashMap<u64, Vec<DVec3>>,
    ) -> Result<Vec<RawFace>> {
        let name = item.which(&TESSELLATIONS[2..]);
        let (supertype, inherited) = match name {
            "" => return Err(item.misplaced("a face of flat triangles")),
            _ if name.ends_with("FACE") => ("TESSELLATED_FACE", 5),
            _ => ("TESSELLATED_SURFACE_SET", 4),
        };
        let list = item.attributes(supertype, 1).get(0, "coordinates").entity()?;
        if let std::collections::hash_map::Entry::Vacant(slot) = lists.entry(list.number()) {
            let coordinates = list.expect("COORDINATES_LIST", 1)?.get(1, "position_coords");
            slot.insert(coordinates.each(|triple| self.geometry.coordinates(triple))?);
        }
        let points = &lists[&list.number()];
        let own = item.attributes(name, inherited);
        let renumbered = own.get(0, "pnindex").optional().map_or(Ok(Vec::new()), |list| list.each(Field::count))?;
        let point = |field: Field| {
            let index = field.count()?.wrapping_sub(1);
            let index =
                if renumbered.is_empty() { Some(index) } else { renumbered.get(index).map(|i| i.wrapping_sub(1)) };
            index
                .and_then(|index| points.get(index).map(|&point| frame.point(point)))
                .ok_or_else(|| field.invalid("holds an index that has no point"))
        };
        let runs = |index: usize, name: &'static str| {
            own.get(index, name).optional().map_or(Ok(Vec::new()), |runs| runs.each(|run| run.each(point)))
        };
        // A single triangle is the shortest strip.
        let strips = runs(1, if name.starts_with("COMPLEX") { "triangle_strips" } else { "triangles" })?;
        let fans = runs(2, "triangle_fans")?;
        let of_strips = strips.iter().flat_map(|strip| {
            strip.windows(3).enumerate().map(|(i, three)| [three[i % 2], three[1 - i % 2], three[2]])
        });
        let of_fans = fans.iter().flat_map(|fan| fan.windows(2).skip(1).map(|two| [fan[0], two[0], two[1]]));
        let mut faces = Vec::new();
        for triangle in of_strips.chain(of_fans) {
            let corners = triangle.map(|point| self.corner(list.number(), point));
            // Strips repeat a corner to turn round, which makes no triangle.
            if let Some(bound) = self.polygon_loop(item.number(), corners.to_vec()) {
                let face = self.polygon(item.number(), vec![bound]);
                if face.is_none() {
                    self.geometry.notes.add("a triangle without area was left out", item);
                }
                faces.extend(face);
            }
        }
        Ok(faces)
    }
}
