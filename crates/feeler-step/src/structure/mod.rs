//! The product structure of a file: which bodies it holds, and where each is placed.
//!
//! A product is a node that holds the bodies of its representations. Usage occurrences, mapped items and
//! transformations between representations are links from one node to another. Nodes that no link leads to are roots.

mod expand;
mod items;
mod links;
mod tables;

pub(crate) use expand::{Placed, expand};

use crate::error::{ErrorKind, Result, StepError};
use crate::geometry::Similarity;
use crate::notes::Notes;
use crate::part21::{Entity, File, Names};
use crate::topology::{SOLIDS, SURFACE_MODELS};
use crate::units::Units;
use std::collections::{HashMap, HashSet};
use tables::Tables;

/// An item of a representation that has faces.
pub(crate) struct Body<'a> {
    pub entity: Entity<'a>,
    pub units: Units,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Body(usize),
    Node(usize),
}

struct Link {
    target: Target,
    /// The name of the occurrence or of the body, which may be empty.
    label: String,
    placement: Similarity,
}

struct Node<'a> {
    entity: Entity<'a>,
    name: String,
    /// They share one frame.
    representations: Vec<Entity<'a>>,
    links: Vec<Link>,
}

pub(crate) struct Graph<'a> {
    nodes: Vec<Node<'a>>,
    pub bodies: Vec<Body<'a>>,
    pub notes: Notes,
    /// What was left out because the user allows it.
    pub skipped: Vec<StepError>,
}

struct Walker<'a> {
    file: &'a File,
    names: Names,
    skip_unreadable: bool,
    tables: Tables<'a>,
    graph: Graph<'a>,
    /// The node of each product definition and of each representation, by entity number.
    owners: HashMap<u64, usize>,
    /// By entity number, and the bits of the unit of length.
    bodies: HashMap<(u64, u64), usize>,
    /// The units of each context.
    contexts: HashMap<u64, Units>,
    /// The units of the first context that has any.
    fallback_units: Option<Units>,
    /// The items of representations, gathered when first needed.
    item_sets: HashMap<u64, HashSet<u64>>,
    /// How many more representations and items may be visited. Products that share them could need billions.
    visits_left: usize,
}

/// Reads the structure. With `skip_unreadable`, a body of a kind that cannot be read is left out.
pub(crate) fn read<'a>(file: &'a File, names: Names, skip_unreadable: bool) -> Result<Graph<'a>> {
    let mut walker = Walker {
        file,
        names,
        skip_unreadable,
        tables: Tables::read(file)?,
        graph: Graph { nodes: Vec::new(), bodies: Vec::new(), notes: Notes::default(), skipped: Vec::new() },
        owners: HashMap::new(),
        bodies: HashMap::new(),
        contexts: HashMap::new(),
        fallback_units: (file.entities_of(|name| name == "GLOBAL_UNIT_ASSIGNED_CONTEXT"))
            .find_map(|context| Units::of_context(context, &mut Notes::default()).ok()?),
        item_sets: HashMap::new(),
        visits_left: 1_000_000 + 16 * file.entities().count(),
    };
    walker.products()?;
    if walker.graph.bodies.is_empty() {
        walker.representations_alone()?;
    }
    walker.strays()?;
    walker.annotations();
    Ok(walker.graph)
}

impl<'a> Walker<'a> {
    fn add_node(&mut self, entity: Entity<'a>, name: String, representations: Vec<Entity<'a>>) -> usize {
        let index = self.graph.nodes.len();
        for owned in representations.iter().chain([&entity]) {
            self.owners.entry(owned.number()).or_insert(index);
        }
        self.graph.nodes.push(Node { entity, name, representations, links: Vec::new() });
        index
    }

    fn product_node(&mut self, definition: Entity<'a>) -> usize {
        self.owners.get(&definition.number()).copied().unwrap_or_else(|| {
            let name = tables::product_names(definition)
                .map(|raw| self.names.decode(raw))
                .into_iter()
                .find(|name| is_name(name));
            let shapes = self.tables.shapes.get(&definition.number()).cloned().unwrap_or_default();
            self.add_node(definition, name.unwrap_or_default(), shapes)
        })
    }

    /// The node that holds a representation. One that belongs to no product gets a node of its own.
    fn representation_node(&mut self, representation: Entity<'a>) -> Result<usize> {
        match self.owners.get(&representation.number()) {
            Some(&node) => Ok(node),
            None => {
                let name = self.label(representation.attributes("REPRESENTATION", 0).get(0, "name").text());
                let node = self.add_node(representation, name, vec![representation]);
                self.gather(node).map(|()| node)
            }
        }
    }

    /// The decoded name, or nothing if it is one that exporters write for want of any.
    fn label(&self, raw: &[u8]) -> String {
        Some(self.names.decode(raw)).filter(|name| is_name(name)).unwrap_or_default()
    }

    fn visit(&mut self, entity: Entity) -> Result<()> {
        let cause = "so many products share their representations that the file is beyond the limit of work";
        self.visits_left = self.visits_left.checked_sub(1).ok_or_else(|| entity.error(ErrorKind::Limit, cause))?;
        Ok(())
    }

    fn products(&mut self) -> Result<()> {
        for definition in self.tables.products.clone() {
            self.product_node(definition);
        }
        (0..self.graph.nodes.len()).try_for_each(|node| self.gather(node))?;
        self.fill(0)?;
        self.occurrences()?;
        self.external_parts()
    }

    /// Reads the items of the nodes from `first` on, and of the nodes that those lead to.
    fn fill(&mut self, first: usize) -> Result<()> {
        let mut node = first;
        while node < self.graph.nodes.len() {
            self.transformed_parts(node)?;
            self.items(node)?;
            node += 1;
        }
        Ok(())
    }

    /// Adds to a node the representations that are related to its own without a transformation.
    fn gather(&mut self, node: usize) -> Result<()> {
        let mut group = std::mem::take(&mut self.graph.nodes[node].representations);
        let mut seen = HashSet::new();
        group.retain(|member| seen.insert(member.number()));
        let mut next = 0;
        while let Some(&member) = group.get(next) {
            for other in self.tables.same_frame.get(&member.number()).cloned().unwrap_or_default() {
                self.visit(other)?;
                if !self.tables.defining.contains(&other.number()) && seen.insert(other.number()) {
                    group.push(other);
                }
            }
            next += 1;
        }
        // A representation that the group places by a mapped item is not also there unplaced.
        let mut mapped = HashSet::new();
        for &member in &group {
            for item in items::of(member)? {
                self.visit(item)?;
                if item.is("MAPPED_ITEM") {
                    mapped.insert(links::mapping(item)?.1.number());
                }
            }
        }
        let all_mapped = group.iter().all(|member| mapped.contains(&member.number()));
        for member in group {
            if all_mapped || !mapped.contains(&member.number()) {
                self.owners.entry(member.number()).or_insert(node);
                self.graph.nodes[node].representations.push(member);
            } else if self.owners.get(&member.number()) == Some(&node) {
                self.owners.remove(&member.number());
            }
        }
        Ok(())
    }

    /// For a file whose products, if any, have no bodies.
    fn representations_alone(&mut self) -> Result<()> {
        let first = self.graph.nodes.len();
        for representation in self.file.entities_of(tables::is_shape_representation) {
            self.representation_node(representation)?;
        }
        self.fill(first)
    }

    /// Solids that no representation leads to are all that a bare file has, and leftovers in any other.
    fn strays(&mut self) -> Result<()> {
        let read: HashSet<u64> = self.graph.bodies.iter().map(|body| body.entity.number()).collect();
        let solids = self.file.entities_of(|name| SOLIDS.contains(&name) || SURFACE_MODELS.contains(&name));
        for solid in solids.filter(|solid| !read.contains(&solid.number())) {
            if read.is_empty() {
                self.graph.notes.add("a body belongs to no representation, and was read where it stands", solid);
                let units = self.assumed_units(solid);
                let link = self.body(solid, units);
                let node = self.add_node(solid, link.label.clone(), Vec::new());
                self.graph.nodes[node].links.push(link);
            } else {
                self.graph.notes.add("a body that belongs to no product was left out", solid);
            }
        }
        Ok(())
    }

    fn annotations(&mut self) {
        let annotation = |name: &str| name.contains("ANNOTATION_") && name.ends_with("_OCCURRENCE");
        for entity in self.file.entities_of(annotation) {
            self.graph.notes.add("annotations were left out", entity);
        }
        for entity in self.file.entities_of(|name| name == "CONSTRUCTIVE_GEOMETRY_REPRESENTATION") {
            self.graph.notes.add("construction geometry was left out", entity);
        }
    }

    fn assumed_units(&mut self, entity: Entity) -> Units {
        let units = self.fallback_units.unwrap_or(Units::DEFAULT);
        self.graph
            .notes
            .add(format!("no unit of length is declared, and the {} was assumed", units.length_name()), entity);
        units
    }

    fn units(&mut self, representation: Entity) -> Result<Units> {
        let Some(context) = representation.attributes("REPRESENTATION", 0).get(2, "context_of_items").optional() else {
            return Ok(self.assumed_units(representation));
        };
        let context = context.entity()?;
        if let Some(&known) = self.contexts.get(&context.number()) {
            return Ok(known);
        }
        let units = Units::of_context(context, &mut self.graph.notes)?.unwrap_or_else(|| self.assumed_units(context));
        self.contexts.insert(context.number(), units);
        Ok(units)
    }

    /// Refuses what cannot be read, or leaves it out if the user allows that.
    fn unreadable(&mut self, error: StepError) -> Result<()> {
        if !self.skip_unreadable {
            return Err(error);
        }
        self.graph.skipped.push(error);
        Ok(())
    }
}

fn is_name(text: &str) -> bool {
    !["", "none", "unknown", "unspecified", "null"].iter().any(|filler| text.eq_ignore_ascii_case(filler))
}
