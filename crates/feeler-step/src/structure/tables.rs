//! The relationships of a file, indexed by the entity that they start from. The file only stores them the other way.

use crate::error::{Result, StepError};
use crate::part21::{Entity, File};
use std::collections::{HashMap, HashSet};

type Table<'a> = HashMap<u64, Vec<Entity<'a>>>;

const OCCURRENCES: [&str; 4] =
    ["NEXT_ASSEMBLY_USAGE_OCCURRENCE", "QUANTIFIED_ASSEMBLY_COMPONENT_USAGE", "ASSEMBLY_COMPONENT_USAGE", PROMISSORY];
pub(super) const PROMISSORY: &str = "PROMISSORY_USAGE_OCCURRENCE";
pub(super) const HIGHER_USAGE: &str = "SPECIFIED_HIGHER_USAGE_OCCURRENCE";
pub(super) const WITH_TRANSFORMATION: &str = "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION";

/// A relation with an end that is not in the file.
pub(super) struct Broken<'a> {
    pub relation: Entity<'a>,
    /// The product or the representation that it may have given a body.
    pub holder: Option<u64>,
    pub error: StepError,
}

#[derive(Default)]
pub(super) struct Tables<'a> {
    /// The product definitions with a shape or a place in an assembly. One may be listed several times.
    pub products: Vec<Entity<'a>>,
    pub occurrences: Vec<Entity<'a>>,
    /// The representations of each product definition or occurrence.
    pub shapes: Table<'a>,
    /// Each shape aspect, with its product definition and a representation of it.
    pub aspects: Vec<[Entity<'a>; 3]>,
    /// The product definitions of a part and of the stock that it is made from.
    pub made_from: HashSet<[u64; 2]>,
    pub broken: Vec<Broken<'a>>,
    /// The representations that define a product.
    pub defining: HashSet<u64>,
    /// The relationship that places each occurrence.
    pub placements: HashMap<u64, Entity<'a>>,
    /// The representations that each is related to without a transformation, in either direction.
    pub same_frame: Table<'a>,
    /// The relationships that place another representation in each, and that belong to no occurrence.
    pub transformed: Table<'a>,
}

pub(super) fn is_shape_type(name: &str) -> bool {
    name.ends_with("SHAPE_REPRESENTATION") && !name.starts_with("CONTEXT_DEPENDENT")
        || name == "TESSELLATED_SHAPE_REPRESENTATION_WITH_ACCURACY_PARAMETERS"
}

/// Whether a representation gives a shape. A draughting model may be of that type too, but only shows one.
pub(super) fn is_shape(representation: Entity) -> bool {
    representation.types().any(is_shape_type) && !is_drawing(representation)
}

fn is_drawing(representation: Entity) -> bool {
    representation.types().any(|name| name.contains("DRAUGHTING_MODEL") || name.contains("PRESENTATION_AREA"))
}

pub(super) fn is_product_definition(entity: Entity) -> bool {
    !entity.which(&["PRODUCT_DEFINITION", "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"]).is_empty()
}

/// The product that a definition belongs to.
pub(super) fn product(definition: Entity<'_>) -> Option<Entity<'_>> {
    let formation = definition.attributes("PRODUCT_DEFINITION", 0).get(2, "formation").entity().ok()?;
    formation.attributes("PRODUCT_DEFINITION_FORMATION", 0).get(2, "of_product").entity().ok()
}

/// Its name and its id, undecoded.
pub(super) fn product_names(definition: Entity<'_>) -> [&[u8]; 2] {
    let names = |product| [1, 0].map(|index| Entity::attributes(product, "PRODUCT", 0).get(index, "name").text());
    product(definition).map_or([b""; 2], names)
}

/// The assembly and the component of an occurrence.
pub(super) fn occurrence_ends(occurrence: Entity<'_>) -> Result<[Entity<'_>; 2]> {
    let own = occurrence.attributes("PRODUCT_DEFINITION_RELATIONSHIP", 0);
    let ends =
        [own.get(3, "relating_product_definition").entity()?, own.get(4, "related_product_definition").entity()?];
    match ends.iter().find(|&&end| !is_product_definition(end)) {
        Some(other) => Err(other.misplaced("a product definition")),
        None => Ok(ends),
    }
}

pub(super) fn related(relationship: Entity<'_>) -> Result<[Entity<'_>; 2]> {
    let own = relationship.attributes("REPRESENTATION_RELATIONSHIP", 0);
    Ok([own.get(2, "rep_1").entity()?, own.get(3, "rep_2").entity()?])
}

/// What a property definition is a property of.
pub(super) fn subject(property: Entity<'_>) -> Result<Option<Entity<'_>>> {
    if property.which(&["PRODUCT_DEFINITION_SHAPE", "PROPERTY_DEFINITION"]).is_empty() {
        return Ok(None);
    }
    property
        .attributes("PROPERTY_DEFINITION", 0)
        .get(2, "definition")
        .optional()
        .map(|field| field.entity())
        .transpose()
}

impl<'a> Tables<'a> {
    pub fn read(file: &'a File) -> Result<Self> {
        let occurrences = file.entities_of(|name| OCCURRENCES.contains(&name)).filter(|one| !one.is(HIGHER_USAGE));
        let mut tables = Self { occurrences: occurrences.collect(), ..Self::default() };
        let made_from = file.entities_of(|name| name == "MAKE_FROM_USAGE_OPTION");
        tables.made_from = made_from.filter_map(|one| Some(occurrence_ends(one).ok()?.map(Entity::number))).collect();
        let (links, others): (Vec<_>, Vec<_>) =
            file.entities_of(|name| name.ends_with("_DEFINITION_REPRESENTATION")).partition(|link| {
                let property = link.attributes("PROPERTY_DEFINITION_REPRESENTATION", 0).get(0, "definition").entity();
                property.map_or(link.is("SHAPE_DEFINITION_REPRESENTATION"), |property| {
                    property.is("PRODUCT_DEFINITION_SHAPE")
                })
            });
        for link in
            links.into_iter().chain(others.into_iter().filter(|link| link.is("SHAPE_DEFINITION_REPRESENTATION")))
        {
            tables.add_shape(link);
        }
        for &occurrence in &tables.occurrences {
            tables.products.extend(occurrence_ends(occurrence)?);
        }
        let mut of_occurrences = HashSet::new();
        for link in file.entities_of(|name| name == "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION") {
            let own = link.attributes("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION", 0);
            let relationship = own.get(0, "representation_relation").entity()?;
            if let Some(occurrence) = subject(own.get(1, "represented_product_relation").entity()?)? {
                tables.placements.entry(occurrence.number()).or_insert(relationship);
                of_occurrences.insert(relationship.number());
            }
        }
        let relates = |name: &str| {
            ["SHAPE_REPRESENTATION_RELATIONSHIP", "REPRESENTATION_RELATIONSHIP", WITH_TRANSFORMATION].contains(&name)
        };
        for relationship in file.entities_of(relates).filter(|one| !of_occurrences.contains(&one.number())) {
            tables.add_relationship(relationship)?;
        }
        Ok(tables)
    }

    fn add_shape(&mut self, link: Entity<'a>) {
        let own = link.attributes("PROPERTY_DEFINITION_REPRESENTATION", 0);
        let [Some(property), Some(representation)] =
            [own.get(0, "definition"), own.get(1, "used_representation")].map(|field| field.optional())
        else {
            return;
        };
        let mut broken = |holder, error| self.broken.push(Broken { relation: link, holder, error });
        let (property, owner) = match property.entity().and_then(|property| Ok((property, subject(property)?))) {
            Ok((property, Some(owner))) => (property, owner),
            Ok(_) => return,
            Err(error) => return broken(None, error),
        };
        let representation = match representation.entity() {
            Ok(representation) if is_drawing(representation) => return,
            Ok(representation) => representation,
            Err(error) => return broken(property.is("PRODUCT_DEFINITION_SHAPE").then_some(owner.number()), error),
        };
        if is_product_definition(owner) {
            // Another property, such as a centroid or a bounding volume, is the shape only for want of a real one.
            if !property.is("PRODUCT_DEFINITION_SHAPE") && self.shapes.contains_key(&owner.number()) {
                return;
            }
            self.products.push(owner);
            self.defining.insert(representation.number());
        } else if let Some(aspect) = owner.attributes_if("SHAPE_ASPECT", 0) {
            if let Ok(Some(product)) = aspect.get(2, "of_shape").entity().and_then(subject) {
                self.aspects.push([owner, product, representation]);
            }
            return;
        }
        self.shapes.entry(owner.number()).or_default().push(representation);
    }

    fn add_relationship(&mut self, relationship: Entity<'a>) -> Result<()> {
        let own = relationship.attributes("REPRESENTATION_RELATIONSHIP", 0);
        if own.get(2, "rep_1").optional().and(own.get(3, "rep_2").optional()).is_none() {
            return Ok(());
        }
        let [first, second] = match [own.get(2, "rep_1").entity(), own.get(3, "rep_2").entity()] {
            [Ok(first), Ok(second)] => [first, second],
            [Ok(end), Err(error)] | [Err(error), Ok(end)] if is_shape(end) => {
                if relationship.is(WITH_TRANSFORMATION) {
                    return Err(error);
                }
                self.broken.push(Broken { relation: relationship, holder: Some(end.number()), error });
                return Ok(());
            }
            _ => return Ok(()),
        };
        if !(is_shape(first) && is_shape(second)) {
            return Ok(());
        }
        if relationship.is(WITH_TRANSFORMATION) {
            // The second is the assembly, unless only the first belongs to a product.
            let turned = self.defining.contains(&first.number()) && !self.defining.contains(&second.number());
            self.transformed.entry((if turned { first } else { second }).number()).or_default().push(relationship);
        } else {
            self.same_frame.entry(first.number()).or_default().push(second);
            self.same_frame.entry(second.number()).or_default().push(first);
        }
        Ok(())
    }
}
