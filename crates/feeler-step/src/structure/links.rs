//! The ways in which one shape is placed in another: occurrences, mapped items and transformed representations.

use super::tables::{WITH_TRANSFORMATION, occurrence_ends, related};
use super::{Link, Target, Walker, items};
use crate::error::{ErrorKind, Result};
use crate::geometry::{Geometry, Similarity};
use crate::part21::Entity;
use feeler_geom::DVec3;
use feeler_geom::internal::Frame;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

/// The origin and the representation that a mapped item places.
pub(super) fn mapping(item: Entity<'_>) -> Result<(Entity<'_>, Entity<'_>)> {
    let map = item.attributes("MAPPED_ITEM", 1).get(0, "mapping_source").entity()?.expect("REPRESENTATION_MAP", 0)?;
    Ok((map.get(0, "mapping_origin").entity()?, map.get(1, "mapped_representation").entity()?))
}

/// Whether the name of an occurrence tells anything: many exporters write a number or a stock phrase.
fn is_telling(name: &str) -> bool {
    let words = name.trim_end_matches(|c: char| !c.is_alphabetic()).to_ascii_lowercase();
    !["", "nauo", "next assembly relationship", "instance", "instance id"].contains(&words.as_str())
}

/// Links by their two ends: how many there were, and the rank and the index of those that no occurrence has claimed.
#[derive(Default)]
struct Unclaimed(HashMap<[usize; 2], (usize, Ranked)>);

type Ranked = BTreeSet<(i64, usize)>;

impl Unclaimed {
    /// Equal placements have the same or neighbouring ranks, and those of a pattern have different ones.
    fn rank(placement: &Similarity) -> i64 {
        let Frame { origin, x, z, .. } = placement.frame;
        (1e3 * (origin + x + 0.5 * z).dot(DVec3::new(0.381, 0.577, 0.723))) as i64
    }

    fn add(&mut self, parent: usize, index: usize, link: &Link) {
        if let Target::Node(child) = link.target {
            let (count, left) = self.0.entry([parent, child]).or_default();
            *count += 1;
            left.insert((Self::rank(&link.placement), index));
        }
    }

    /// The link that an occurrence stands for, and whether it is certainly that one and not one of its like.
    fn claim(&mut self, ends: [usize; 2], placement: Option<&Similarity>, links: &[Link]) -> Option<(usize, bool)> {
        /// More parts than this in one spot are a fault of the file.
        const MAX_COMPARED: usize = 1000;
        let (count, left) = self.0.get_mut(&ends)?;
        let Some(placement) = placement else { return left.pop_first().map(|(_, index)| (index, *count == 1)) };
        let rank = Self::rank(placement);
        let near = left.range((rank.saturating_sub(1), 0)..=(rank.saturating_add(1), usize::MAX));
        let found = *near.take(MAX_COMPARED).find(|(_, index)| placement.is_near(&links[*index].placement))?;
        left.take(&found).map(|(_, index)| (index, true))
    }
}

impl<'a> Walker<'a> {
    fn placement(&mut self, item: Entity, representation: Entity) -> Result<Similarity> {
        Geometry::new(self.units(representation)?).placement(item)
    }

    pub(super) fn mapped_item(&mut self, within: Entity<'a>, item: Entity<'a>) -> Result<Link> {
        let (origin, source) = mapping(item)?;
        let target = self.placement(item.attributes("MAPPED_ITEM", 1).get(1, "mapping_target").entity()?, within)?;
        Ok(Link {
            placement: target.after(&self.placement(origin, source)?.inverse()),
            label: Some(self.label(item.item_name())).filter(|name| is_telling(name)).unwrap_or_default(),
            target: Target::Node(self.representation_node(source)?),
        })
    }

    fn lists(&mut self, representation: Entity, item: Entity) -> Result<bool> {
        let items = match self.item_sets.entry(representation.number()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(items::of(representation)?.into_iter().map(Entity::number).collect()),
        };
        Ok(items.contains(&item.number()))
    }

    /// What takes the first representation of a relationship into the second.
    fn transformation(&mut self, relationship: Entity<'a>) -> Result<Similarity> {
        let Some(own) = relationship.attributes_if(WITH_TRANSFORMATION, 4) else { return Ok(Similarity::IDENTITY) };
        let ([first, second], operator) = (related(relationship)?, own.get(0, "transformation_operator").entity()?);
        let Some(own) = operator.attributes_if("ITEM_DEFINED_TRANSFORMATION", 0) else {
            return self.placement(operator, second);
        };
        let (mut from, mut to) = (own.get(2, "transform_item_1").entity()?, own.get(3, "transform_item_2").entity()?);
        let in_order = self.lists(first, from)? && self.lists(second, to)?;
        if !in_order && self.lists(first, to)? && self.lists(second, from)? {
            self.graph.notes.add("a transformation lists its two placements in the wrong order", operator);
            (from, to) = (to, from);
        }
        Ok(self.placement(to, second)?.after(&self.placement(from, first)?.inverse()))
    }

    /// Links the representations that are placed in a node's own without any occurrence.
    pub(super) fn transformed_parts(&mut self, node: usize) -> Result<()> {
        for within in self.graph.nodes[node].representations.clone() {
            for relationship in self.tables.transformed.get(&within.number()).cloned().unwrap_or_default() {
                self.visit(relationship)?;
                let ([first, second], placement) = (related(relationship)?, self.transformation(relationship)?);
                let turned = second.number() != within.number();
                let (part, placement) = if turned { (second, placement.inverse()) } else { (first, placement) };
                let target = Target::Node(self.representation_node(part)?);
                self.graph.nodes[node].links.push(Link { target, label: String::new(), placement });
            }
        }
        Ok(())
    }

    pub(super) fn occurrences(&mut self) -> Result<()> {
        // An occurrence may stand for a link that is already there, and then adds no other.
        let mut unclaimed = Unclaimed::default();
        for (parent, node) in self.graph.nodes.iter().enumerate() {
            node.links.iter().enumerate().for_each(|(index, link)| unclaimed.add(parent, index, link));
        }
        let first_new = self.graph.nodes.len();
        for occurrence in self.tables.occurrences.clone() {
            let [parent, child] = occurrence_ends(occurrence)?.map(|end| self.product_node(end));
            let name = self.label(occurrence.attributes("PRODUCT_DEFINITION_RELATIONSHIP", 0).get(1, "name").text());
            let label = if is_telling(&name) { name } else { String::new() };
            let placement = self.occurrence_placement(occurrence, parent, child)?;
            let links = &mut self.graph.nodes[parent].links;
            match unclaimed.claim([parent, child], placement.as_ref(), links) {
                Some((index, true)) if !label.is_empty() => links[index].label = label,
                Some(_) => {}
                None => {
                    links.push(Link {
                        target: Target::Node(child),
                        label,
                        placement: placement.unwrap_or(Similarity::IDENTITY),
                    });
                    if placement.is_none() && !self.graph.nodes[child].representations.is_empty() {
                        self.graph
                            .notes
                            .add("a component has no placement, and was put at its assembly's origin", occurrence);
                    }
                }
            }
        }
        self.fill(first_new)
    }

    fn occurrence_placement(&mut self, occurrence: Entity, parent: usize, child: usize) -> Result<Option<Similarity>> {
        if let Some(&relationship) = self.tables.placements.get(&occurrence.number()) {
            let [first, second] = related(relationship)?.map(|end| self.owners.get(&end.number()).copied());
            let placement = self.transformation(relationship)?;
            // The component should come first, but some exporters put the assembly there.
            let turned =
                (first == Some(parent) || second == Some(child)) && first != Some(child) && second != Some(parent);
            return Ok(Some(if turned { placement.inverse() } else { placement }));
        }
        for representation in self.tables.shapes.get(&occurrence.number()).cloned().unwrap_or_default() {
            if let Some(item) = items::of(representation)?.into_iter().find(|item| item.is("MAPPED_ITEM")) {
                return Ok(Some(self.mapped_item(representation, item)?.placement));
            }
        }
        Ok(None)
    }

    /// An assembly may be saved with each part in a file of its own. A check that passed without them would mislead.
    pub(super) fn external_parts(&mut self) -> Result<()> {
        let mut documents = Vec::new();
        for entity in self
            .file
            .entities_of(|name| name.ends_with("_DOCUMENT_REFERENCE") || name.ends_with("_ASSOCIATED_DOCUMENTS"))
        {
            let list = |index: usize| {
                entity.attributes(entity.type_name(), 0).get(index, "items").entities().unwrap_or_default()
            };
            match entity.attributes("DOCUMENT_REFERENCE", 0).get(0, "assigned_document").entity() {
                Ok(document) => documents.extend(list(2).into_iter().map(|product| (product, document))),
                Err(_) => documents.extend(list(4).into_iter().map(|document| (entity, document))),
            }
        }
        for (product, document) in documents {
            let Some(&node) = self.owners.get(&product.number()) else { continue };
            let texts =
                [0, 1].map(|index| self.names.decode(document.attributes("DOCUMENT", 0).get(index, "id").text()));
            let is_step = |name: &&String| [".stp", ".step"].iter().any(|end| name.to_ascii_lowercase().ends_with(end));
            if let Some(name) = texts.iter().find(is_step).filter(|_| self.graph.nodes[node].links.is_empty()) {
                let cause = format!("its shape is kept in another file, {name:?}; export the assembly as one file");
                self.unreadable(product.error(ErrorKind::Unsupported, cause))?;
            }
        }
        Ok(())
    }
}
