//! Sorts the items of representations into bodies, placed parts, and what is no part of the shape.

use super::rivals::Source;
use super::{Body, Link, Target, Walker};
use crate::error::{ErrorKind, Result};
use crate::geometry::{Geometry, Similarity, too_deep};
use crate::limits::MAX_DEFINITION_DEPTH;
use crate::part21::Entity;
use crate::topology::{self, FACES, SHELLS, SOLIDS, SURFACE_MODELS, TESSELLATED_SET, TESSELLATIONS, is_surface};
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

fn is_exact(item: Entity) -> bool {
    is_any(item, &[&SOLIDS, &SURFACE_MODELS])
}

/// Whether a word of one of its types is among these.
fn mentions(item: Entity, words: &[&str]) -> bool {
    item.types().flat_map(|name| name.split('_')).any(|word| words.contains(&word))
}

pub(super) fn is_tessellated(item: Entity) -> bool {
    is_any(item, &[&TESSELLATIONS]) || mentions(item, &["TESSELLATED"])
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
        for (representation, defining) in self.graph.nodes[node].representations.clone() {
            let items = of(representation)?.into_iter().filter(|item| seen.insert(item.number()));
            found.extend(items.map(|item| Source { representation, defining, item }));
        }
        if found.iter().any(|source| is_any(source.item, &[&SHELLS, &FACES])) {
            // A face or a shell may be listed beside the body that it belongs to.
            let bodies = found.iter().map(|source| source.item).filter(|&item| is_exact(item));
            let parts: HashSet<u64> = bodies.flat_map(shells_and_faces).collect();
            found.retain(|source| !parts.contains(&source.item.number()));
        }

        let mut sources = Vec::new();
        for source @ Source { representation, item, .. } in found {
            self.visit(item)?;
            let mut links = Vec::new();
            if is_tessellated(item) {
                self.tessellated(representation, item, Similarity::IDENTITY, 0, &mut links)?;
            } else {
                links.extend(self.item(representation, item)?);
            }
            for link in links {
                if self.is_shown(source, &link) {
                    sources.push(source);
                    self.graph.nodes[node].links.push(link);
                }
            }
        }
        self.contest(node, sources);
        Ok(())
    }

    /// Links a tessellated item, or the members of a set of them.
    fn tessellated(
        &mut self,
        representation: Entity<'a>,
        item: Entity<'a>,
        outer: Similarity,
        depth: usize,
        links: &mut Vec<Link>,
    ) -> Result<()> {
        if depth == MAX_DEFINITION_DEPTH {
            return Err(too_deep(item));
        }
        let mut has_faces = is_any(item, &[&TESSELLATIONS]);
        if !has_faces && !item.is(TESSELLATED_SET) {
            return self.leave_out(item);
        }
        let units = self.units(representation)?;
        let placement = outer.after(&topology::position(item, &mut Geometry::new(units))?);
        if !has_faces {
            for member in topology::set_members(item)? {
                self.visit(member)?;
                if topology::is_triangulated(member) {
                    has_faces = true;
                } else {
                    self.tessellated(representation, member, placement, depth + 1, links)?;
                }
            }
        }
        if has_faces {
            links.push(Link { placement, ..self.body(item, units) });
        }
        Ok(())
    }

    /// Shape aspects mostly point at what has been read already, but some exporters keep further bodies in them.
    pub(super) fn aspects(&mut self) -> Result<()> {
        let aspects = std::mem::take(&mut self.tables.aspects);
        let mut read: HashSet<u64> = self.graph.bodies.iter().map(|body| body.entity.number()).collect();
        let mut faces = None;
        for [aspect, product, representation] in aspects {
            let Some(&node) = self.owners.get(&product.number()) else { continue };
            // A surface that is not marked as defining the product is a datum, or a copy of a face to measure.
            let defines = aspect.attributes("SHAPE_ASPECT", 0).get(3, "product_definitional").is("T");
            let is_body = |&item: &Entity| is_any(item, &[&SOLIDS]) || (defines && is_any(item, &[&SURFACE_MODELS]));
            for item in of(representation).unwrap_or_default().into_iter().filter(is_body) {
                self.visit(item)?;
                if !read.insert(item.number()) {
                    continue;
                }
                let faces: &HashSet<u64> = faces.get_or_insert_with(|| {
                    let bodies = self.graph.bodies.iter().map(|body| body.entity);
                    bodies.filter(|&body| is_exact(body)).flat_map(shells_and_faces).collect()
                });
                let repeats_faces = shells_and_faces(item).iter().any(|part| faces.contains(part));
                let units = self.units(representation)?;
                let link = self.body(item, units);
                if !repeats_faces && self.is_shown(Source { representation, defining: 0, item }, &link) {
                    self.graph.nodes[node].links.push(link);
                }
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
        let mut has_faces = is_any(item, &[&SOLIDS, &SURFACE_MODELS, &SHELLS, &FACES]) || is_surface(item);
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
