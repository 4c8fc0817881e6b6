//! The product structure of a file: which bodies it holds, and where each is placed.
//!
//! A product is a node that holds the bodies of its representations. Usage occurrences, mapped items and
//! transformations between representations are links from one node to another. Nodes that no link leads to are roots.

mod external;
mod hidden;
mod higher;
mod items;
mod links;
mod rivals;
mod tables;

pub(crate) use external::{External, is_step_name};

use crate::error::{ErrorKind, Result, StepError};
use crate::geometry::Similarity;
use crate::notes::Notes;
use crate::part21::{Entity, File, Names};
use crate::reader::Reader;
use crate::topology::{SOLIDS, SURFACE_MODELS};
use crate::units::Units;
use feeler_geom::Aabb;
use feeler_io::tree::Target;
use std::collections::{HashMap, HashSet};
use tables::Tables;

/// An item of a representation that has faces.
pub(crate) struct Body<'a> {
    pub entity: Entity<'a>,
    pub units: Units,
}

pub(crate) type Link = feeler_io::tree::Link<Similarity>;

#[derive(Clone)]
pub(crate) struct Definition<'a> {
    pub entity: Entity<'a>,
    pub name: String,
    pub links: Vec<Link>,
    /// They share one frame. Each comes with the number of the defining one that it was reached from.
    representations: Vec<(Entity<'a>, u64)>,
    /// Whether it is no root even if no link leads to it, because something else stands in its place.
    is_replaced: bool,
}

#[derive(Default)]
pub(crate) struct Graph<'a> {
    pub nodes: Vec<Definition<'a>>,
    pub bodies: Vec<Body<'a>>,
    /// The nodes whose shape is kept in other files.
    pub externals: Vec<External>,
    pub notes: Notes,
    /// What was left out because the user allows it.
    pub skipped: Vec<StepError>,
    /// The encoding that was guessed for names, if one was needed.
    pub encoding: Option<&'static str>,
    pub declares_unit: bool,
}

impl Graph<'_> {
    /// Whether a link leads to each node.
    pub fn linked(&self) -> Vec<bool> {
        let mut linked = vec![false; self.nodes.len()];
        for link in self.nodes.iter().flat_map(|node| &node.links) {
            if let Target::Node(child) = link.target {
                linked[child] = true;
            }
        }
        linked
    }

    pub fn roots(&self) -> Vec<usize> {
        let linked = self.linked();
        (0..self.nodes.len()).filter(|&node| !linked[node] && !self.nodes[node].is_replaced).collect()
    }

    fn shows_a_body(&self) -> bool {
        let mut links = self.nodes.iter().flat_map(|node| &node.links);
        !self.externals.is_empty() || links.any(|link| matches!(link.target, Target::Body(_)))
    }
}

struct Walker<'a> {
    file: &'a File,
    names: Names,
    options: &'a Reader,
    tables: Tables<'a>,
    graph: Graph<'a>,
    /// The node of each product definition and of each representation, by entity number.
    owners: HashMap<u64, usize>,
    /// By entity number, and the bits of the unit of length.
    bodies: HashMap<(u64, u64), usize>,
    /// The units of each context.
    contexts: HashMap<u64, Units>,
    /// The different units of length that the file's contexts declare.
    declared_units: Vec<Units>,
    /// The items and representations that are marked invisible.
    hidden: HashSet<u64>,
    /// The nodes that may describe a body twice, and where each of their links came from.
    contests: Vec<(usize, Vec<rivals::Source<'a>>)>,
    /// The boxes of the bodies that have been measured.
    boxes: HashMap<usize, Aabb>,
    /// The node and the index of the link that each occurrence became.
    usages: HashMap<u64, (usize, usize)>,
    /// The occurrences that nothing places, each with the node of its component.
    unplaced: Vec<(Entity<'a>, usize)>,
    /// The items of representations, gathered when first needed.
    item_sets: HashMap<u64, HashSet<u64>>,
    /// How many more representations and items may be visited. Products that share them could need billions.
    visits_left: usize,
}

pub(crate) fn read<'a>(file: &'a File, options: &'a Reader) -> Result<Graph<'a>> {
    let hidden = hidden::read(file);
    if !hidden.is_empty() {
        // A file that hides all of its bodies is still about them.
        let graph = walk(file, options, hidden)?;
        if graph.shows_a_body() {
            return Ok(graph);
        }
    }
    walk(file, options, HashSet::new())
}

fn walk<'a>(file: &'a File, options: &'a Reader, hidden: HashSet<u64>) -> Result<Graph<'a>> {
    let named = file.entities_of(|name| matches!(name, "PRODUCT" | "MANIFOLD_SOLID_BREP"));
    let names = Names::guess(
        named.map(|entity| entity.attributes("PRODUCT", 0).get(usize::from(entity.is("PRODUCT")), "name").text()),
    );
    let contexts = file.entities_of(|name| name == "GLOBAL_UNIT_ASSIGNED_CONTEXT");
    let mut declared_units: Vec<Units> =
        contexts.filter_map(|context| Units::of_context(context, &mut Notes::default()).ok()?).collect();
    declared_units.dedup_by_key(|units| units.length);
    let mut walker = Walker {
        file,
        names,
        options,
        tables: Tables::read(file)?,
        graph: Graph { encoding: names.guessed(), declares_unit: !declared_units.is_empty(), ..Graph::default() },
        owners: HashMap::new(),
        bodies: HashMap::new(),
        contexts: HashMap::new(),
        declared_units,
        hidden,
        contests: Vec::new(),
        boxes: HashMap::new(),
        usages: HashMap::new(),
        unplaced: Vec::new(),
        item_sets: HashMap::new(),
        visits_left: 1_000_000 + 16 * file.entities().count(),
    };
    walker.products()?;
    if walker.graph.bodies.is_empty() && walker.graph.externals.is_empty() {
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
        let representations = representations.into_iter().map(|own| (own, own.number())).collect();
        self.graph.nodes.push(Definition { entity, name, representations, links: Vec::new(), is_replaced: false });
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
        self.aspects()?;
        self.external_parts();
        self.check_placements()?;
        self.higher_usages()?;
        self.stock();
        self.second_definitions()
    }

    /// Reads the items of the nodes from `first` on, and of the nodes that those lead to.
    fn fill(&mut self, first: usize) -> Result<()> {
        let mut node = first;
        while node < self.graph.nodes.len() {
            self.transformed_parts(node)?;
            self.items(node)?;
            node += 1;
        }
        self.settle_contests()
    }

    /// Adds to a node the representations that are related to its own without a transformation.
    fn gather(&mut self, node: usize) -> Result<()> {
        let mut group = std::mem::take(&mut self.graph.nodes[node].representations);
        let mut seen = HashSet::new();
        group.retain(|(member, _)| seen.insert(member.number()));
        let mut next = 0;
        while let Some(&(member, defining)) = group.get(next) {
            for other in self.tables.same_frame.get(&member.number()).cloned().unwrap_or_default() {
                self.visit(other)?;
                if !self.tables.defining.contains(&other.number()) && seen.insert(other.number()) {
                    group.push((other, defining));
                }
            }
            next += 1;
        }
        // A representation that the group places by a mapped item is not also there unplaced.
        let mut mapped = HashSet::new();
        for &(member, _) in &group {
            for item in items::of(member)? {
                self.visit(item)?;
                if item.is("MAPPED_ITEM") {
                    mapped.insert(links::mapping(item)?.1.number());
                }
            }
        }
        let all_mapped = group.iter().all(|(member, _)| mapped.contains(&member.number()));
        for (member, defining) in group {
            if all_mapped || !mapped.contains(&member.number()) {
                self.owners.entry(member.number()).or_insert(node);
                self.graph.nodes[node].representations.push((member, defining));
            } else if self.owners.get(&member.number()) == Some(&node) {
                self.owners.remove(&member.number());
            }
        }
        Ok(())
    }

    /// For a file whose products, if any, have no bodies.
    fn representations_alone(&mut self) -> Result<()> {
        let first = self.graph.nodes.len();
        for representation in self.file.entities_of(tables::is_shape_type).filter(|&one| tables::is_shape(one)) {
            self.representation_node(representation)?;
        }
        self.fill(first)
    }

    /// Solids that no representation leads to are all that a bare file has, and leftovers in any other.
    fn strays(&mut self) -> Result<()> {
        let read: HashSet<u64> = self.graph.bodies.iter().map(|body| body.entity.number()).collect();
        let solids = self.file.entities_of(|name| SOLIDS.contains(&name) || SURFACE_MODELS.contains(&name));
        let mut has_leftovers = false;
        for solid in solids.filter(|solid| !read.contains(&solid.number())) {
            if read.is_empty() && self.graph.externals.is_empty() {
                self.graph.notes.add("a body belongs to no representation, and was read where it stands", solid);
                let units = self.assumed_units(solid)?;
                let link = self.body(solid, units);
                let node = self.add_node(solid, link.label.clone(), Vec::new());
                self.graph.nodes[node].links.push(link);
            } else {
                self.graph.notes.add("a body that belongs to no product was left out", solid);
                has_leftovers = true;
            }
        }

        // A broken relation is harmless unless it may have been the way to a body.
        for tables::Broken { relation, holder, error } in std::mem::take(&mut self.tables.broken) {
            let holder = holder.and_then(|holder| self.owners.get(&holder));
            if has_leftovers || holder.is_some_and(|&node| self.graph.nodes[node].links.is_empty()) {
                self.unreadable(error)?;
            } else {
                self.graph.notes.add("a relation to an entity that is not in the file was left out", relation);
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

    /// The units for an entity that declares none: those of the rest of the file, or else the user's.
    fn assumed_units(&mut self, entity: Entity) -> Result<Units> {
        let units = match self.declared_units[..] {
            [] => Units { length: self.options.assumed_unit, ..Units::DEFAULT },
            [only] => only,
            [first, second, ..] => {
                let (first, second) = (first.length_name(), second.length_name());
                let cause = format!("it has no unit of length, and the file uses both the {first} and the {second}");
                return Err(entity.invalid(cause));
            }
        };
        let remark = format!("no unit of length is declared, and the {} was assumed", units.length_name());
        self.graph.notes.add(remark, entity);
        Ok(units)
    }

    fn units(&mut self, representation: Entity) -> Result<Units> {
        let Some(context) = representation.attributes("REPRESENTATION", 0).get(2, "context_of_items").optional() else {
            return self.assumed_units(representation);
        };
        let context = context.entity()?;
        if let Some(&known) = self.contexts.get(&context.number()) {
            return Ok(known);
        }
        let units =
            Units::of_context(context, &mut self.graph.notes)?.map_or_else(|| self.assumed_units(context), Ok)?;
        self.contexts.insert(context.number(), units);
        Ok(units)
    }

    /// Refuses what cannot be read, or leaves it out if the user allows that.
    fn unreadable(&mut self, error: StepError) -> Result<()> {
        if !self.options.skip_bad_faces {
            return Err(error);
        }
        self.graph.skipped.push(error);
        Ok(())
    }
}

fn is_name(text: &str) -> bool {
    !["", "none", "unknown", "unspecified", "null"].iter().any(|filler| text.eq_ignore_ascii_case(filler))
}
