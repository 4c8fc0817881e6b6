//! Assemblies that are kept in several files, on disk or in one zip archive.
//!
//! Each file is read once, however often it is used. Their graphs are then joined, so that limits, paths and shared
//! bodies work as they do within one file.

use crate::error::{ErrorKind, Result, StepError};
use crate::limits::{MAX_FILE_BYTES, MAX_FILES, MAX_LINK_DEPTH};
use crate::part21::File;
use crate::reader::Reader;
use crate::structure::{self, Graph, Link, is_step_name};
use feeler_io::tree::Target;
use feeler_io::{Archive, Document, link};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

/// The entry that ISO 10303-21 makes the root of an archive.
const ROOT_ENTRY: &str = "iso-10303.p21";

/// Where a file stands, and so where its links start from.
#[derive(Clone, Default)]
pub(crate) struct Place {
    folder: Option<PathBuf>,
    /// The STEP files of the archive that it is in, by their paths in small letters.
    entries: Rc<BTreeMap<String, Vec<u8>>>,
    /// Its own path among those.
    entry: String,
}

/// What tells one file from another.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Disk(PathBuf),
    /// The folder of the archive, and the path within it.
    Entry(Option<PathBuf>, String),
}

/// Parses a STEP file, or the root of an archive of them.
pub(crate) fn open(document: Document, options: &Reader) -> Result<(File, Place)> {
    open_named(document, None, options)
}

fn open_named(Document { bytes, folder }: Document, name: Option<&str>, options: &Reader) -> Result<(File, Place)> {
    if !Archive::is_zip(&bytes) {
        return Ok((File::parse(&bytes, name)?, Place { folder, ..Place::default() }));
    }
    let mut archive = Archive::new(&bytes)?;
    let mut names: Vec<String> = archive.names().map(str::to_owned).collect();
    if names.len() > 1 {
        names.retain(|name| is_step_name(name));
    }
    let mut entries = BTreeMap::new();
    for name in names {
        entries.extend(archive.read(&name)?.map(|bytes| (name, bytes)));
    }
    let mut place = Place { folder, entries: Rc::new(entries), entry: String::new() };
    place.entry = place.root(options)?;
    Ok((File::parse(&place.entries[&place.entry], name)?, place))
}

impl Place {
    /// The entry that no other one links to.
    fn root(&self, options: &Reader) -> Result<String> {
        if self.entries.contains_key(ROOT_ENTRY) {
            return Ok(ROOT_ENTRY.to_owned());
        }
        let mut used = HashSet::new();
        for (entry, bytes) in self.entries.iter().filter(|_| self.entries.len() > 1) {
            let (file, place) = (File::parse(bytes, Some(entry))?, Self { entry: entry.clone(), ..self.clone() });
            let externals = structure::read(&file, options)?.externals;
            used.extend(
                externals.iter().flat_map(|external| &external.files).filter_map(|names| place.entry_for(names)),
            );
        }
        let roots: Vec<&String> = self.entries.keys().filter(|entry| !used.contains(*entry)).collect();
        let (kind, cause) = match roots[..] {
            [only] => return Ok(only.clone()),
            [] if self.entries.is_empty() => (ErrorKind::Syntax, "the zip archive holds no STEP file".to_owned()),
            [] => (ErrorKind::Limit, "the files of the archive link to one another in a cycle".to_owned()),
            [a, b, ..] => (
                ErrorKind::Syntax,
                format!("the archive holds several models, such as {a:?} and {b:?}; unpack it and choose one"),
            ),
        };
        Err(StepError::new(kind, cause))
    }

    fn entry_for(&self, names: &[String]) -> Option<String> {
        let from_here = |path: String| {
            let mut steps: Vec<&str> = self.entry.split('/').collect();
            steps.pop();
            for step in path.split('/').filter(|step| !["", "."].contains(step)) {
                if step == ".." { steps.truncate(steps.len().saturating_sub(1)) } else { steps.push(step) }
            }
            steps.join("/").to_lowercase()
        };
        names.iter().flat_map(|name| link::candidates(name)).map(from_here).find(|path| self.entries.contains_key(path))
    }

    fn find(&self, names: &[String]) -> Option<Key> {
        let on_disk = || {
            let file = names.iter().find_map(|name| link::find(self.folder.as_ref()?, name))?;
            Some(Key::Disk(file.canonicalize().unwrap_or(file)))
        };
        self.entry_for(names).map(|entry| Key::Entry(self.folder.clone(), entry)).or_else(on_disk)
    }
}

/// For each external node of a file, the index of each of its files, or why that cannot be read.
type Targets = Vec<Vec<Result<usize>>>;

/// The files that an assembly links to, directly or not.
pub(crate) struct Files<'a> {
    options: &'a Reader,
    /// Each comes after those that it links to.
    files: Vec<(File, Targets)>,
    /// Those of the assembly itself.
    targets: Targets,
    known: HashMap<Key, Result<usize>>,
    /// The files that are being read, each for the one before.
    open: Vec<Key>,
    bytes: usize,
}

impl<'a> Files<'a> {
    pub fn read(graph: &Graph, place: &Place, options: &'a Reader) -> Result<Self> {
        let mut files =
            Self { options, files: Vec::new(), targets: Vec::new(), known: HashMap::new(), open: Vec::new(), bytes: 0 };
        files.targets = files.follow(graph, place)?;
        Ok(files)
    }

    /// Reads what one file links to. The user may allow for a file that is missing or damaged, but not for an excess.
    fn follow(&mut self, graph: &Graph, place: &Place) -> Result<Targets> {
        let mut targets = Vec::new();
        for external in &graph.externals {
            let (product, mut own) = (graph.nodes[external.node].entity, Vec::new());
            for names in &external.files {
                let refusal = |kind, why: &str| {
                    product.error(kind, format!("its shape is kept in another file, {:?}, {why}", names[0]))
                };
                let target = match place.find(names) {
                    None if place.folder.is_none() => Err(refusal(ErrorKind::Unsupported, "which was not given")),
                    None => Err(refusal(ErrorKind::Unsupported, "which is not found beside this one")),
                    Some(key) if self.open.contains(&key) => {
                        Err(refusal(ErrorKind::Limit, "which leads back here: the links form a cycle"))
                    }
                    Some(_) if self.open.len() == MAX_LINK_DEPTH => {
                        Err(refusal(ErrorKind::Limit, &format!("but links may nest only {MAX_LINK_DEPTH} deep")))
                    }
                    Some(key) => self.file(key, &names[0], place),
                };
                match target {
                    Err(error) if error.kind() == ErrorKind::Limit || !self.options.skip_bad_faces => {
                        return Err(error);
                    }
                    target => own.push(target),
                }
            }
            targets.push(own);
        }
        Ok(targets)
    }

    fn file(&mut self, key: Key, name: &str, from: &Place) -> Result<usize> {
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        self.open.push(key.clone());
        let index = self.load(&key, name, from).map_err(|error| error.in_file(Some(name)));
        self.open.pop();
        self.known.insert(key, index.clone());
        index
    }

    fn load(&mut self, key: &Key, name: &str, from: &Place) -> Result<usize> {
        let (file, place) = match key {
            Key::Disk(path) => open_named(Document::open(path, MAX_FILE_BYTES as u64)?, Some(name), self.options)?,
            Key::Entry(_, entry) => {
                let document = Document::new(from.entries[entry][..].into(), None)?;
                (open_named(document, Some(name), self.options)?.0, Place { entry: entry.clone(), ..from.clone() })
            }
        };
        self.bytes += file.size();
        if self.bytes > MAX_FILE_BYTES || self.files.len() == MAX_FILES {
            let cause = format!("the assembly has more than {MAX_FILES} files, or {} GiB in all", MAX_FILE_BYTES >> 30);
            return Err(StepError::new(ErrorKind::Limit, cause));
        }
        let targets = self.follow(&structure::read(&file, self.options)?, &place)?;
        self.files.push((file, targets));
        Ok(self.files.len() - 1)
    }

    /// One graph of all the files, and the roots of the assembly in it.
    pub fn join<'g>(&'g self, assembly: Graph<'g>) -> Result<(Vec<usize>, Graph<'g>)> {
        let (mut all, mut roots) = (Graph { declares_unit: assembly.declares_unit, ..Graph::default() }, Vec::new());
        for (file, targets) in &self.files {
            roots.push(append(&mut all, structure::read(file, self.options)?, targets, &roots));
        }
        Ok((append(&mut all, assembly, &self.targets, &roots), all))
    }
}

/// Adds a file's graph to those of the files that it links to, whose roots are known, and gives its own roots.
fn append<'a>(all: &mut Graph<'a>, mut graph: Graph<'a>, targets: &Targets, roots: &[Vec<usize>]) -> Vec<usize> {
    let (first_node, first_body) = (all.nodes.len(), all.bodies.len());
    let own_roots = graph.roots().into_iter().map(|root| first_node + root).collect();
    for link in graph.nodes.iter_mut().flat_map(|node| &mut node.links) {
        link.target = match link.target {
            Target::Node(node) => Target::Node(first_node + node),
            Target::Body(body) => Target::Body(first_body + body),
        };
    }

    for (external, targets) in graph.externals.iter().zip(targets) {
        let node = &mut graph.nodes[external.node];
        for target in targets {
            let Ok(&file) = target.as_ref().map_err(|error| all.skipped.push(error.clone())) else { continue };
            // A file of several products is asked for the one of this name, if it has that.
            let mut wanted: Vec<usize> =
                roots[file].iter().copied().filter(|&root| !all.nodes[root].links.is_empty()).collect();
            if wanted.iter().any(|&root| all.nodes[root].name == node.name) {
                wanted.retain(|&root| all.nodes[root].name == node.name);
            }
            match wanted[..] {
                // The file's root is this same product, and adds no step to the paths.
                [only] => node.links.extend(all.nodes[only].links.iter().cloned()),
                _ => node.links.extend(wanted.into_iter().map(|root| Link::to(Target::Node(root)))),
            }
        }
    }

    all.nodes.extend(graph.nodes);
    all.bodies.extend(graph.bodies);
    all.notes.merge(graph.notes);
    all.skipped.extend(graph.skipped);
    all.encoding = all.encoding.or(graph.encoding);
    all.declares_unit |= graph.declares_unit;
    own_roots
}
