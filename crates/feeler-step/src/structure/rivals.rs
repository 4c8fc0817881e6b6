//! Bodies that a file describes twice: as triangles beside the exact faces, in a second representation or definition of
//! one part, or as the stock that a part is cut from.
//!
//! The schemas let the same entities hold a further body, and exporters use them both ways. So where the file does not
//! say that two descriptions are of one body, their places decide: a second description stands where the first does.

use super::{Body, Link, Target, Walker, items, tables};
use crate::error::Result;
use crate::part21::Entity;
use crate::thresholds::{EQUAL_BOX, MAX_COMPARED_RIVALS, SAME_BOX, SAME_PLACE};
use crate::topology::{self, Options, SOLIDS, TESSELLATIONS};
use feeler_brep::Solid;
use feeler_brep::raw::{BuildOptions, RawSolid};
use feeler_contact::{Shape, State};
use feeler_geom::{Aabb, DVec3, Pose};
use feeler_io::tree::MAX_DEPTH;
use std::collections::HashMap;

/// Where a link of a node came from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub representation: Entity<'a>,
    /// The number of the representation that defines the product, and that this one is related to.
    pub defining: u64,
    pub item: Entity<'a>,
}

/// How well an item describes a body. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Exact,
    Faceted,
    Sheet,
    Tessellated,
}

impl Source<'_> {
    fn grade(&self) -> Grade {
        if items::is_tessellated(self.item) {
            Grade::Tessellated
        } else if self.item.is("FACETED_BREP") {
            Grade::Faceted
        } else if self.item.which(&SOLIDS).is_empty() && self.item.which(&["MAPPED_ITEM", "SOLID_REPLICA"]).is_empty() {
            Grade::Sheet
        } else {
            Grade::Exact
        }
    }
}

fn union(boxes: impl IntoIterator<Item = Aabb>) -> Aabb {
    boxes.into_iter().fold(Aabb::EMPTY, |all, one| all.union(&one))
}

fn is_box_within(a: &Aabb, b: &Aabb, part: f64) -> bool {
    let slack = part * a.size().length().min(b.size().length());
    slack.is_finite() && a.min.abs_diff_eq(b.min, slack) && a.max.abs_diff_eq(b.max, slack)
}

fn is_same_box(a: &Aabb, b: &Aabb) -> bool {
    is_box_within(a, b, SAME_BOX)
}

fn is_same_place(a: &Aabb, b: &Aabb) -> bool {
    let shared = (a.max.min(b.max) - a.min.max(b.min)).max(DVec3::ZERO).element_product();
    shared > SAME_PLACE * a.size().element_product().min(b.size().element_product()) || is_same_box(a, b)
}

/// All that one defining representation holds.
struct Description {
    defining: u64,
    /// That of its best body.
    grade: Grade,
    context: Option<u64>,
    links: Vec<Link>,
    bounds: Aabb,
}

/// Whether triangles name the exact solid, shell or face that they stand for.
fn names_exact_geometry(body: Entity) -> bool {
    let of_face = |face: Entity| face.attributes("TESSELLATED_FACE", 1).get(3, "geometric_link").entity().is_ok();
    match body.which(&TESSELLATIONS) {
        name @ ("TESSELLATED_SOLID" | "TESSELLATED_SHELL") => {
            let own = body.attributes(name, 1);
            let members = own.get(0, "items").entities().unwrap_or_default();
            let mut faces = members.into_iter().filter(|&member| topology::is_triangulated(member)).peekable();
            own.get(1, "link").entity().is_ok() || (faces.peek().is_some() && faces.all(of_face))
        }
        name => name.ends_with("_FACE") && of_face(body),
    }
}

impl<'a> Walker<'a> {
    /// Marks a node for [`Self::settle_contests`] if its last links, which came from `sources`, could repeat a body.
    pub(super) fn contest(&mut self, node: usize, sources: Vec<Source<'a>>) {
        let side = |source: &Source| (source.defining, source.grade() == Grade::Tessellated);
        if sources.iter().any(|source| side(source) != side(&sources[0])) {
            self.contests.push((node, sources));
        }
    }

    /// It waits until all nodes have their links, since a rival may be a mapped item.
    pub(super) fn settle_contests(&mut self) -> Result<()> {
        for (node, sources) in std::mem::take(&mut self.contests) {
            let links = &mut self.graph.nodes[node].links;
            let mut entries: Vec<_> =
                sources.iter().copied().zip(links.split_off(links.len() - sources.len())).collect();
            self.drop_second_representations(node, &mut entries)?;
            self.drop_repeating_triangles(&mut entries)?;
            self.graph.nodes[node].links.extend(entries.into_iter().map(|(_, link)| link));
        }
        Ok(())
    }

    fn drop_second_representations(&mut self, node: usize, entries: &mut Vec<(Source<'a>, Link)>) -> Result<()> {
        let (mut descriptions, mut indices) = (Vec::new(), HashMap::new());
        for (source, link) in entries.iter().filter(|entry| entry.0.grade() != Grade::Tessellated) {
            let context = source.representation.attributes("REPRESENTATION", 0).get(2, "context_of_items").entity();
            let (defining, grade, context) = (source.defining, source.grade(), context.ok().map(Entity::number));
            let index = *indices.entry(defining).or_insert_with(|| {
                descriptions.push(Description { defining, grade, context, links: Vec::new(), bounds: Aabb::EMPTY });
                descriptions.len() - 1
            });
            descriptions[index].grade = descriptions[index].grade.min(grade);
            descriptions[index].links.push(link.clone());
        }
        if descriptions.len() < 2 {
            return Ok(());
        }

        // Of equally good ones, the first in the file wins.
        descriptions.sort_by_key(|description| description.grade);
        let mut kept = Vec::new();
        for mut own in descriptions {
            for link in &own.links {
                own.bounds = own.bounds.union(&self.bounds(link, 0)?);
            }
            if !kept.iter().any(|better| self.repeats(&own, better)) {
                kept.push(own);
                continue;
            }
            let defining = own.defining;

            // It stays as a node of its own, for an occurrence that asks for it.
            let (sources, links): (Vec<_>, _) = entries.extract_if(.., |entry| entry.0.defining == defining).unzip();
            let second = sources[0].representation;
            self.graph.notes.add("a second representation of a part was left out", second);
            let spare = self.add_node(second, String::new(), Vec::new());
            (self.graph.nodes[spare].links, self.graph.nodes[spare].is_replaced) = (links, true);
            let members = self.graph.nodes[node].representations.iter().filter(|member| member.1 == defining);
            self.owners.extend(members.map(|member| (member.0.number(), spare)));
        }
        Ok(())
    }

    /// Some exporters give each body of a part a representation of its own, all in one context, and such bodies may fill
    /// one box as nested rings do. So a repeat must also be of the same material.
    fn repeats(&self, own: &Description, better: &Description) -> bool {
        let is_in_place = match (own.context == better.context, own.grade) {
            (true, grade) if grade == better.grade => is_box_within(&own.bounds, &better.bounds, EQUAL_BOX),
            (true, _) | (_, Grade::Sheet) => is_same_box(&own.bounds, &better.bounds),
            (false, _) => is_same_place(&own.bounds, &better.bounds),
        };
        if !is_in_place {
            return false;
        }
        let (Some(a), Some(b)) = (self.shape(&own.links), self.shape(&better.links)) else { return false };
        match feeler_contact::distance(&a, Pose::IDENTITY, &b, Pose::IDENTITY).map(|gap| gap.state) {
            Ok(State::Overlapping) => true,
            Ok(State::Touching) => own.grade == Grade::Sheet,
            _ => false,
        }
    }

    /// What some links place, if that is a few bodies at their own size.
    fn shape(&self, links: &[Link]) -> Option<Shape> {
        let (mut waiting, mut parts) = (links.to_vec(), Vec::new());
        for _ in 0..MAX_COMPARED_RIVALS {
            let Some(Link { target, placement, .. }) = waiting.pop() else { return Shape::compound(parts).ok() };
            match target {
                Target::Body(_) if placement.scale != 1.0 => return None,
                Target::Body(body) => {
                    parts.push((solid(&self.graph.bodies[body])?.shape(), placement.frame.pose(), ""))
                }
                Target::Node(node) => waiting.extend(
                    self.graph.nodes[node]
                        .links
                        .iter()
                        .take(MAX_COMPARED_RIVALS)
                        .map(|link| Link { placement: placement.after(&link.placement), ..Link::to(link.target) }),
                ),
            }
        }
        None
    }

    fn drop_repeating_triangles(&mut self, entries: &mut Vec<(Source<'a>, Link)>) -> Result<()> {
        let (meshes, exact): (Vec<usize>, Vec<usize>) =
            (0..entries.len()).partition(|&index| entries[index].0.grade() == Grade::Tessellated);
        if meshes.is_empty() || exact.is_empty() {
            return Ok(());
        }
        let entity = |index: usize| match entries[index].1.target {
            Target::Body(body) => self.graph.bodies[body].entity,
            Target::Node(node) => self.graph.nodes[node].entity,
        };
        let (mut repeats, unlinked): (Vec<usize>, Vec<usize>) =
            meshes.into_iter().partition(|&index| names_exact_geometry(entity(index)));

        // Triangles may repeat the exact bodies one by one, or all together, as where each face is a shell of its own.
        if !unlinked.is_empty() {
            let mut measure = |indices: &[usize]| -> Result<Vec<Aabb>> {
                indices.iter().map(|&index| self.bounds(&entries[index].1, 0)).collect()
            };
            let (mesh_boxes, mut exact_boxes) = (measure(&unlinked)?, measure(&exact)?);
            exact_boxes.push(union(exact_boxes.iter().copied()));
            let mut others = Vec::new();
            for (&index, own) in unlinked.iter().zip(&mesh_boxes) {
                let is_repeat = exact_boxes.iter().any(|other| is_same_box(own, other));
                if is_repeat { repeats.push(index) } else { others.push((index, *own)) }
            }
            let together = union(others.iter().map(|other| other.1));
            if exact_boxes.iter().any(|other| is_same_box(&together, other)) {
                repeats.extend(others.iter().map(|other| other.0));
            }
        }

        let mut is_kept = vec![true; entries.len()];
        for index in repeats {
            is_kept[index] = false;
            self.graph.notes.add("triangles were left out, because they repeat exact geometry", entries[index].0.item);
        }
        let mut is_kept = is_kept.into_iter();
        entries.retain(|_| is_kept.next() == Some(true));
        Ok(())
    }

    /// The stock of a part is not there beside the part.
    pub(super) fn stock(&mut self) {
        for ends in &self.tables.made_from {
            if let [Some(&part), Some(&stock)] = ends.map(|end| self.owners.get(&end))
                && part != stock
                && [part, stock].iter().all(|&node| !self.graph.nodes[node].links.is_empty())
            {
                self.graph.notes.add("the stock that a part is made from adds no body", self.graph.nodes[stock].entity);
                self.graph.nodes[stock].is_replaced = true;
            }
        }
    }

    /// A product may have a definition for each version or view. One that no assembly uses yields to the others.
    pub(super) fn second_definitions(&mut self) -> Result<()> {
        let linked = self.graph.linked();
        let mut order: Vec<usize> =
            (0..linked.len()).filter(|&node| !self.graph.nodes[node].links.is_empty()).collect();
        order.sort_by_key(|&node| !linked[node]);
        let mut firsts = HashMap::new();
        for node in order {
            let (definition, is_root) = (self.graph.nodes[node].entity, !linked[node]);
            let Some(product) = tables::product(definition).filter(|_| tables::is_product_definition(definition))
            else {
                continue;
            };
            if is_root && self.graph.nodes[node].is_replaced {
                continue;
            }
            let first = *firsts.entry(product.number()).or_insert(node);
            if first != node && is_root {
                let [own, other] = [node, first].map(|node| self.bounds(&Link::to(Target::Node(node)), 0));
                if is_same_place(&own?, &other?) {
                    self.graph.notes.add("a second definition of a part was left out", definition);
                    self.graph.nodes[node].is_replaced = true;
                }
            }
        }
        Ok(())
    }

    /// A box round what a link places. What cannot be built adds nothing here, and is reported if it is used.
    fn bounds(&mut self, link: &Link, depth: usize) -> Result<Aabb> {
        let own = match link.target {
            Target::Body(body) => *self.boxes.entry(body).or_insert_with(|| measure(&self.graph.bodies[body])),
            Target::Node(_) if depth > MAX_DEPTH => Aabb::EMPTY,
            Target::Node(node) => {
                let mut all = Aabb::EMPTY;
                for index in 0..self.graph.nodes[node].links.len() {
                    self.visit(self.graph.nodes[node].entity)?;
                    all = all.union(&self.bounds(&self.graph.nodes[node].links[index].clone(), depth + 1)?);
                }
                all
            }
        };
        let corner = |bits: usize| DVec3::from_array([0, 1, 2].map(|axis| [own.min, own.max][bits >> axis & 1][axis]));
        Ok(if own.min.is_finite() {
            Aabb::from_points((0..8).map(|bits| link.placement.point(corner(bits))))
        } else {
            own
        })
    }
}

fn describe(body: &Body) -> Option<RawSolid> {
    let options = Options { skip_bad_faces: true, recognise: false };
    Some(topology::describe(body.entity, body.units, 1.0, options).ok()?.raw)
}

fn solid(body: &Body) -> Option<Solid> {
    Solid::build(describe(body)?, BuildOptions { skip_bad_faces: true }).ok()
}

fn measure(body: &Body) -> Aabb {
    if items::is_tessellated(body.entity) {
        return Aabb::from_points(describe(body).into_iter().flat_map(|raw| raw.vertices).map(|vertex| vertex.point));
    }
    solid(body).map_or(Aabb::EMPTY, |solid| solid.bounding_box(Pose::IDENTITY))
}
