//! Products whose shape is kept in another file (the documents of ISO 10303-41).
//!
//! A product points at a document, which is the file itself or a managed document that stands for one. The file's name
//! is in an identification that is assigned to it, or else in its id.

use super::tables::subject;
use super::{Target, Walker};
use crate::part21::Entity;
use std::collections::{BTreeMap, HashMap, HashSet};

const STEP_ENDINGS: [&str; 6] = [".stp", ".step", ".p21", ".stpz", ".stp.gz", ".step.gz"];
/// Documents that describe a part, and do not hold its shape.
const PAPER_ENDINGS: [&str; 22] = [
    "pdf",
    "txt",
    "rtf",
    "doc",
    "docx",
    "odt",
    "xls",
    "xlsx",
    "csv",
    "ppt",
    "pptx",
    "htm",
    "html",
    "png",
    "jpg",
    "jpeg",
    "tif",
    "tiff",
    "dwg",
    "dxf",
    "catdrawing",
    "slddrw",
];

/// A node whose shape is kept in other files.
pub(crate) struct External {
    pub node: usize,
    /// Each file, by the names that it may have, the likeliest first.
    pub files: Vec<Vec<String>>,
}

pub(crate) fn is_step_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    STEP_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn ending(name: &str) -> Option<String> {
    let ending = name.rsplit_once('.')?.1;
    ending.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_').then(|| ending.to_ascii_lowercase())
}

fn listed<'a>(entity: Entity<'a>, name: &str, inherited: usize) -> impl Iterator<Item = Entity<'a>> + use<'a> {
    let list = entity.attributes(name, inherited).get(0, "items").list();
    list.into_iter().flatten().filter_map(|member| member.entity().ok())
}

impl<'a> Walker<'a> {
    pub(super) fn external_parts(&mut self) {
        let (documents, defining) = self.documents();
        if documents.is_empty() {
            return;
        }
        let assigned = self.assigned_names();
        for (node, documents) in documents {
            let mut files = Vec::new();
            for document in documents {
                let mut names = assigned.get(&document.number()).cloned().unwrap_or_default();
                names.extend(
                    [0, 1].map(|at| self.names.decode(document.attributes("DOCUMENT", 0).get(at, "id").text())),
                );
                names.retain(|name| !name.is_empty());
                names.sort_by_key(|name| (!is_step_name(name), ending(name).is_none()));
                let Some(first) = names.first() else { continue };
                let is_model = ending(first).is_some_and(|ending| !PAPER_ENDINGS.contains(&ending.as_str()));
                let is_file = document.is("DOCUMENT_FILE") && is_model;
                if is_step_name(first) || is_file || defining.contains(&document.number()) {
                    files.push((defining.contains(&document.number()), names));
                }
            }

            // A part may name its native file beside the STEP one.
            if files.iter().any(|(_, names)| is_step_name(&names[0])) {
                files.retain(|(_, names)| is_step_name(&names[0]));
            }
            let mut seen = HashSet::new();
            files.retain(|(_, names)| seen.insert(names[0].clone()));

            // A product that has its shape here only tells where that came from.
            let own = &self.graph.nodes[node];
            if own.links.is_empty() && !files.is_empty() {
                self.graph.externals.push(External { node, files: files.into_iter().map(|file| file.1).collect() });
            } else if own.links.iter().all(|link| matches!(link.target, Target::Node(_))) {
                for (_, names) in files.iter().filter(|file| file.0) {
                    let remark =
                        format!("an assembly's components were read from this file, and not from {:?}", names[0]);
                    self.graph.notes.add(remark, own.entity);
                }
            }
        }
    }

    /// The documents of each node, and the numbers of those that are declared to define a shape.
    fn documents(&self) -> (BTreeMap<usize, Vec<Entity<'a>>>, HashSet<u64>) {
        let (mut found, mut defining) = (BTreeMap::<usize, Vec<Entity>>::new(), HashSet::new());
        if self.file.entities_of(|name| name.starts_with("DOCUMENT")).next().is_none() {
            return (found, defining);
        }
        let mut attach = |owner: Entity, documents: &[Entity<'a>]| {
            if let Some(&node) = self.owners.get(&owner.number()) {
                found.entry(node).or_default().extend(documents);
            }
        };

        // The files of a managed document hang on its definition, and it is known by its version or its product.
        let mut files_of = HashMap::<u64, Vec<Entity>>::new();
        for definition in self.file.entities_of(|name| name.ends_with("_ASSOCIATED_DOCUMENTS")) {
            let files: Vec<Entity> = listed(definition, "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS", 4).collect();
            attach(definition, &files);
            let version = definition.attributes("PRODUCT_DEFINITION", 0).get(2, "formation").entity().ok();
            for key in [Some(definition), version, super::tables::product(definition)].into_iter().flatten() {
                files_of.entry(key.number()).or_default().extend(&files);
            }
        }
        let mut managed = HashMap::new();
        for equivalence in self.file.entities_of(|name| name == "DOCUMENT_PRODUCT_EQUIVALENCE") {
            let own = equivalence.attributes("DOCUMENT_PRODUCT_ASSOCIATION", 0);
            if let [Ok(document), Ok(product)] = [2, 3].map(|index| own.get(index, "relating_document").entity()) {
                managed.extend(files_of.get(&product.number()).map(|files| (document.number(), files)));
            }
        }
        for reference in self.file.entities_of(|name| name.ends_with("_DOCUMENT_REFERENCE")) {
            let Ok(document) = reference.attributes("DOCUMENT_REFERENCE", 0).get(0, "assigned_document").entity()
            else {
                continue;
            };
            for product in listed(reference, reference.type_name(), 2) {
                attach(product, managed.get(&document.number()).map_or(&[document][..], |files| files));
            }
        }

        // A file may also be tied to the empty representation that stands in for its content.
        for link in self.file.entities_of(|name| name.ends_with("_DEFINITION_REPRESENTATION")) {
            let own = link.attributes("PROPERTY_DEFINITION_REPRESENTATION", 0);
            if let Ok(Some(document)) = own.get(0, "definition").entity().and_then(subject)
                && let Ok(shape) = own.get(1, "used_representation").entity()
                && document.is("DOCUMENT_FILE")
                && self.owners.contains_key(&shape.number())
            {
                attach(shape, &[document]);
                defining.insert(document.number());
            }
        }
        (found, defining)
    }

    /// The names that are assigned to each document. The source of one is its folder, or the name again.
    fn assigned_names(&self) -> HashMap<u64, Vec<String>> {
        const APPLIED: &str = "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT";
        let mut found = HashMap::<u64, Vec<String>>::new();
        for assignment in self.file.entities_of(|name| name == APPLIED) {
            let id =
                self.names.decode(assignment.attributes("IDENTIFICATION_ASSIGNMENT", 0).get(0, "assigned_id").text());
            let source = assignment.attributes("EXTERNAL_IDENTIFICATION_ASSIGNMENT", 2).get(0, "source").entity();
            let source = source.map(|source| source.attributes("EXTERNAL_SOURCE", 0).get(0, "source_id").text());
            let source = self.names.decode(source.unwrap_or_default());
            let names = if source.is_empty() || id.is_empty() || is_step_name(&source) {
                [id, source]
            } else {
                [id.clone(), format!("{source}/{id}")]
            };
            listed(assignment, APPLIED, 3)
                .for_each(|file| found.entry(file.number()).or_default().extend(names.clone()));
        }
        found
    }
}
