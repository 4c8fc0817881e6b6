//! The ways in which one shape is placed in another: occurrences, mapped items and transformed representations.

use super::tables::{PROMISSORY, WITH_TRANSFORMATION, is_product_definition, occurrence_ends, related};
use super::{Link, Target, Walker, items};
use crate::error::Result;
use crate::geometry::{Geometry, Similarity};
use crate::part21::Entity;
use crate::thresholds::{MAX_COMPARED_PLACEMENTS, RANKS_PER_UNIT};
use feeler_geom::{DVec3, Frame};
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

/// What an occurrence places, and where.
pub(super) struct Usage {
    /// The node of its component, or of a shape that this occurrence alone has.
    pub shape: usize,
    pub placement: Similarity,
}

/// Links by their two ends: how many there were, and the rank and the index of those that no occurrence has claimed.
#[derive(Default)]
struct Unclaimed(HashMap<[usize; 2], (usize, Ranked)>);

type Ranked = BTreeSet<(i64, usize)>;

impl Unclaimed {
    /// Equal placements have the same or neighbouring ranks, and those of a pattern have different ones.
    fn rank(placement: &Similarity) -> i64 {
        let Frame { origin, x, z, .. } = placement.frame;
        (RANKS_PER_UNIT * (origin + x + 0.5 * z).dot(DVec3::new(0.381, 0.577, 0.723))) as i64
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
        let (count, left) = self.0.get_mut(&ends)?;
        let Some(placement) = placement else { return left.pop_first().map(|(_, index)| (index, *count == 1)) };
        let rank = Self::rank(placement);
        let near = left.range((rank.saturating_sub(1), 0)..=(rank.saturating_add(1), usize::MAX));
        let found =
            *near.take(MAX_COMPARED_PLACEMENTS).find(|(_, index)| placement.is_near(&links[*index].placement))?;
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
        for (within, _) in self.graph.nodes[node].representations.clone() {
            for relationship in self.tables.transformed.get(&within.number()).cloned().unwrap_or_default() {
                self.visit(relationship)?;
                let ([first, second], placement) = (related(relationship)?, self.transformation(relationship)?);
                let turned = second.number() != within.number();
                let (part, placement) = if turned { (second, placement.inverse()) } else { (first, placement) };
                let part = self.representation_node(part)?;
                let [own, other] = [node, part].map(|end| self.graph.nodes[end].entity.number());
                if !self.tables.made_from.contains(&[own, other]) && !self.tables.made_from.contains(&[other, own]) {
                    self.graph.nodes[node].links.push(Link { placement, ..Link::to(Target::Node(part)) });
                }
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
        // A promise of use yields to a real one, so promises come last.
        let mut occurrences = self.tables.occurrences.clone();
        occurrences.sort_by_key(|occurrence| occurrence.is(PROMISSORY));
        let mut used = self.graph.linked();
        for occurrence in occurrences {
            let [parent, child] = occurrence_ends(occurrence)?.map(|end| self.product_node(end));
            let name = self.label(occurrence.attributes("PRODUCT_DEFINITION_RELATIONSHIP", 0).get(1, "name").text());
            let label = if is_telling(&name) { name } else { String::new() };
            let usage = self.usage(occurrence, parent, child)?;
            if std::mem::replace(&mut used[child], true) && usage.is_none() && occurrence.is(PROMISSORY) {
                continue;
            }

            let (shape, placement) = usage.map_or((child, None), |usage| (usage.shape, Some(usage.placement)));
            let links = &mut self.graph.nodes[parent].links;
            let index = match unclaimed.claim([parent, shape], placement.as_ref(), links) {
                Some((index, is_certain)) => {
                    if is_certain && !label.is_empty() {
                        links[index].label = label;
                    }
                    index
                }
                None => {
                    self.unplaced.extend(placement.is_none().then_some((occurrence, child)));
                    let placement = placement.unwrap_or(Similarity::IDENTITY);
                    links.push(Link { target: Target::Node(shape), label, placement });
                    links.len() - 1
                }
            };
            self.usages.insert(occurrence.number(), (parent, index));
        }
        Ok(())
    }

    /// Nothing if the file does not place the occurrence.
    pub(super) fn usage(&mut self, occurrence: Entity, parent: usize, child: usize) -> Result<Option<Usage>> {
        let own_shapes = self.tables.shapes.get(&occurrence.number()).cloned().unwrap_or_default();
        if let Some(&relationship) = self.tables.placements.get(&occurrence.number()) {
            let ends = related(relationship)?;
            let [first, second] = ends.map(|end| self.owners.get(&end.number()).copied());
            let placement = self.transformation(relationship)?;
            // The component should come first, but some exporters put the assembly there.
            let turned =
                (first == Some(parent) || second == Some(child)) && first != Some(child) && second != Some(parent);
            let (placed, placement) = if turned { (ends[1], placement.inverse()) } else { (ends[0], placement) };
            return Ok(Some(Usage { shape: self.shape_of(placed, child)?.unwrap_or(child), placement }));
        }

        // The occurrence's own representation is in the frame of the assembly. It maps a shape there, or holds one.
        for &representation in &own_shapes {
            if let Some(item) = items::of(representation)?.into_iter().find(|item| item.is("MAPPED_ITEM")) {
                let shape = self.shape_of(mapping(item)?.1, child)?.unwrap_or(child);
                return Ok(Some(Usage { shape, placement: self.mapped_item(representation, item)?.placement }));
            }
        }
        for representation in own_shapes {
            if let Some(shape) = self.shape_of(representation, child)? {
                return Ok(Some(Usage { shape, placement: Similarity::IDENTITY }));
            }
        }

        // Representations that are related without a transformation share their frame.
        let beside = |(own, _): &(Entity, u64)| self.tables.same_frame.get(&own.number());
        let mut neighbours = self.graph.nodes[child].representations.iter().filter_map(beside).flatten();
        let shares_frame = neighbours.any(|other| self.owners.get(&other.number()) == Some(&parent));
        Ok(shares_frame.then_some(Usage { shape: child, placement: Similarity::IDENTITY }))
    }

    /// The node of a representation that stands for a component in one place, as a compressed spring does for the free
    /// one. Nothing if it is empty, or is the usual shape of a product.
    fn shape_of(&mut self, representation: Entity<'a>, component: usize) -> Result<Option<usize>> {
        let first_new = self.graph.nodes.len();
        let node = self.representation_node(representation)?;
        self.fill(first_new)?;
        if is_product_definition(self.graph.nodes[node].entity) || self.graph.nodes[node].links.is_empty() {
            return Ok(None);
        }
        self.graph.nodes[node].name = self.graph.nodes[component].name.clone();
        self.graph.nodes[component].is_replaced = true;
        Ok(Some(node))
    }

    /// Refuses to guess where a component stands. One without a shape of its own only groups others.
    pub(super) fn check_placements(&mut self) -> Result<()> {
        let external: BTreeSet<usize> = self.graph.externals.iter().map(|external| external.node).collect();
        for (occurrence, child) in std::mem::take(&mut self.unplaced) {
            let node = &self.graph.nodes[child];
            if external.contains(&child) || !(node.links.is_empty() || node.representations.is_empty()) {
                if !self.options.assume_origin {
                    let name = &node.name;
                    let cause = format!("the component {name:?} has no placement, so where it stands is not known");
                    return Err(occurrence.error(crate::ErrorKind::Placement, cause));
                }
                self.graph.notes.add("a component has no placement, and was put at its assembly's origin", occurrence);
            }
        }
        Ok(())
    }
}
