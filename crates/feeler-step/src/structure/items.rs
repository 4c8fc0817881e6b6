//! Sorts the items of representations into bodies, placed parts, and what is no part of the shape.

use super::{Body, Link, Target, Walker};
use crate::error::{ErrorKind, Result};
use crate::geometry::{Geometry, Similarity, too_deep};
use crate::limits::MAX_DEFINITION_DEPTH;
use crate::part21::Entity;
use crate::topology::{FACES, SHELLS, SOLIDS, SURFACE_MODELS, TESSELLATIONS, is_surface};
use crate::units::Units;
use std::collections::HashSet;

pub(super) fn of(representation: Entity<'_>) -> Result<Vec<Entity<'_>>> {
    let items = representation.attributes("REPRESENTATION", 0).get(1, "items");
    let Some(items) = items.optional() else { return Ok(Vec::new()) };
    items.list()?.filter_map(|item| item.optional()).map(|item| item.entity()).collect()
}

fn is_any(item: Entity, lists: &[&[&str]]) -> bool {
    item.types().any(|name| lists.iter().any(|list| list.contains(&name)))
}

/// Whether a word of one of its types is among these.
fn mentions(item: Entity, words: &[&str]) -> bool {
    item.types().flat_map(|name| name.split('_')).any(|word| words.contains(&word))
}

/// The numbers of the outer shells of a solid or a surface model, and of their faces.
fn shells_and_faces(body: Entity) -> Vec<u64> {
    let own =
        body.attributes(if is_any(body, &[&SOLIDS]) { "MANIFOLD_SOLID_BREP" } else { body.which(&SURFACE_MODELS) }, 1);
    let shells = own.get(0, "shells");
    let shells = shells.entity().map_or_else(|_| shells.entities().unwrap_or_default(), |outer| vec![outer]);
    let faces = shells
        .iter()
        .flat_map(|shell| shell.attributes("CONNECTED_FACE_SET", 1).get(0, "cfs_faces").entities().unwrap_or_default());
    faces.chain(shells.iter().copied()).map(Entity::number).collect()
}

impl<'a> Walker<'a> {
    pub(super) fn body(&mut self, entity: Entity<'a>, units: Units) -> Link {
        let index = *self.bodies.entry((entity.number(), units.length.to_bits())).or_insert_with(|| {
            self.graph.bodies.push(Body { entity, units });
            self.graph.bodies.len() - 1
        });
        Link { target: Target::Body(index), label: self.label(entity.item_name()), placement: Similarity::IDENTITY }
    }

    pub(super) fn items(&mut self, node: usize) -> Result<()> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for representation in self.graph.nodes[node].representations.clone() {
            let items = of(representation)?.into_iter().filter(|item| seen.insert(item.number()));
            found.extend(items.map(|item| (representation, item)));
        }
        // Shape aspects mostly point at parts of the shape again, but some exporters keep further bodies there.
        for &aspect in self.tables.aspects.get(&self.graph.nodes[node].entity.number()).into_iter().flatten() {
            let whole = |item: &Entity| is_any(*item, &[&SOLIDS]) && seen.insert(item.number());
            found.extend(of(aspect).unwrap_or_default().into_iter().filter(whole).map(|item| (aspect, item)));
        }
        let is_exact = |item: Entity| is_any(item, &[&SOLIDS, &SURFACE_MODELS]);
        let exact: HashSet<u64> = found.iter().filter(|pair| is_exact(pair.1)).map(|pair| pair.0.number()).collect();
        let is_bare = |item: Entity| is_any(item, &[&SHELLS, &FACES]);
        if found.iter().any(|pair| is_bare(pair.1)) {
            // A face or a shell may be listed beside the body that it belongs to.
            let parts: HashSet<u64> =
                found.iter().filter(|pair| is_exact(pair.1)).flat_map(|pair| shells_and_faces(pair.1)).collect();
            found.retain(|pair| !parts.contains(&pair.1.number()));
        }
        for (representation, item) in found {
            self.visit(item)?;
            let link = item.attributes(item.which(&TESSELLATIONS[..2]), 1).get(1, "link");
            let repeats_exact = !exact.is_empty() && (link.is_reference() || !exact.contains(&representation.number()));
            let is_tessellated = is_any(item, &[&TESSELLATIONS]) || mentions(item, &["TESSELLATED"]);
            if is_tessellated && repeats_exact {
                self.graph.notes.add("triangles were left out, because their part has exact geometry too", item);
            } else if let Some(link) = self.item(representation, item)? {
                self.graph.nodes[node].links.push(link);
            }
        }
        Ok(())
    }

    fn item(&mut self, representation: Entity<'a>, item: Entity<'a>) -> Result<Option<Link>> {
        if item.is("MAPPED_ITEM") {
            return self.mapped_item(representation, item).map(Some);
        }
        if item.is("SOLID_REPLICA") {
            return self.replica(representation, item).map(Some);
        }
        let mut has_faces =
            is_any(item, &[&SOLIDS, &SURFACE_MODELS, &SHELLS, &FACES, &TESSELLATIONS]) || is_surface(item);
        if let Some(set) = item.attributes_if("GEOMETRIC_SET", 1) {
            for element in set.get(0, "elements").entities()? {
                self.visit(element)?;
                has_faces |= is_surface(element);
                if !is_surface(element) {
                    self.leave_out(element)?;
                }
            }
        } else if !has_faces {
            self.leave_out(item)?;
        }
        if !has_faces {
            return Ok(None);
        }
        let units = self.units(representation)?;
        Ok(Some(self.body(item, units)))
    }

    /// Notes an item without faces, and refuses one that has faces or volume in a form that is not read.
    fn leave_out(&mut self, item: Entity) -> Result<()> {
        const SILENT: [&str; 7] = ["TEXT", "PLACEMENT", "OPERATOR", "DIRECTION", "STYLED", "COORDINATES", "ANNOTATION"];
        const WIRE: [&str; 14] = [
            "CURVE",
            "PCURVE",
            "POINT",
            "LINE",
            "POLYLINE",
            "CIRCLE",
            "ELLIPSE",
            "PARABOLA",
            "HYPERBOLA",
            "WIREFRAME",
            "WIRE",
            "EDGE",
            "VERTEX",
            "PATH",
        ];
        const BULK: [&str; 16] = [
            "SOLID",
            "BREP",
            "SHELL",
            "FACE",
            "SURFACE",
            "BOOLEAN",
            "BLOCK",
            "SPHERE",
            "CYLINDER",
            "CONE",
            "TORUS",
            "WEDGE",
            "VOLUME",
            "PRIMITIVE",
            "TESSELLATED",
            "REPLICA",
        ];
        let is_value = item.types().all(|name| name.ends_with("REPRESENTATION_ITEM") || name.contains("MEASURE"));
        if is_value || mentions(item, &SILENT) {
            return Ok(());
        }
        if mentions(item, &WIRE) && !mentions(item, &["SOLID"]) {
            self.graph.notes.add("loose curves and points were left out", item);
        } else if mentions(item, &BULK) {
            let cause = "this kind of body cannot be read; export it as a boundary representation";
            return self.unreadable(item.error(ErrorKind::Unsupported, cause));
        } else {
            self.graph.notes.add(format!("an item without faces was left out: {}", item.type_name()), item);
        }
        Ok(())
    }

    fn replica(&mut self, representation: Entity<'a>, replica: Entity<'a>) -> Result<Link> {
        let units = self.units(representation)?;
        let (mut solid, mut placement) = (replica, Similarity::IDENTITY);
        for _ in 0..MAX_DEFINITION_DEPTH {
            let Some(own) = solid.attributes_if("SOLID_REPLICA", 1) else {
                if !is_any(solid, &[&SOLIDS]) {
                    return Err(solid.misplaced("a solid"));
                }
                return Ok(Link { placement, label: self.label(replica.item_name()), ..self.body(solid, units) });
            };
            placement = placement.after(&Geometry::new(units).placement(own.get(1, "transformation").entity()?)?);
            solid = own.get(0, "parent_solid").entity()?;
        }
        Err(too_deep(replica))
    }
}
