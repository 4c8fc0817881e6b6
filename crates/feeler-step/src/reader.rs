//! From bytes to an assembly: parse, unfold the structure, and build each distinct body once, in parallel.

use crate::assembly::{Assembly, Header, Instance};
use crate::error::{ErrorKind, Result, StepError};
use crate::limits::{MAX_FILE_BYTES, MAX_LENGTH, MAX_VARIANTS};
use crate::linked;
use crate::notes::Notes;
use crate::part21::{File, Names};
use crate::structure::{self, Body, Graph, Link};
use crate::thresholds::{ROUND_OFF, SCALES};
use crate::topology::{self, Options};
use feeler_brep::raw::BuildOptions;
use feeler_brep::{Entity, Solid, SolidError};
use feeler_geom::Pose;
use feeler_io::Document;
use feeler_io::tree::{self, Placed, Target, Tree};
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// Of the warnings that name one face or one part each, this many are kept.
const MAX_LISTED: usize = 100;

/// Reads STEP files, with options.
///
/// ```no_run
/// let assembly = feeler_step::Reader::new().skip_bad_faces(true).read("gearbox.step")?;
/// assembly.warnings().iter().for_each(|warning| eprintln!("{warning}"));
/// # Ok::<(), feeler_step::StepError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reader {
    pub(crate) skip_bad_faces: bool,
    pub(crate) assume_origin: bool,
    pub(crate) assumed_unit: f64,
}

impl Default for Reader {
    fn default() -> Self {
        Self { skip_bad_faces: false, assume_origin: false, assumed_unit: 1.0 }
    }
}

/// A body at one scale, which is negative for its mirror image.
struct Variant {
    body: usize,
    scale: f64,
    /// The path of its first instance.
    path: Arc<str>,
}

/// An instance before its body is built.
struct Pending {
    variant: usize,
    path: Arc<str>,
    name: Arc<str>,
    pose: Pose,
}

struct Built {
    /// None if nothing of the body is left.
    solid: Option<Solid>,
    notes: Notes,
    skipped: Vec<StepError>,
}

impl Reader {
    /// A reader that refuses a file with a face that cannot be built.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out, with a warning each, the faces that cannot be built, the bodies that cannot be read and the parts
    /// whose files are missing. A solid that loses a face becomes a sheet without an inside.
    #[must_use]
    pub fn skip_bad_faces(mut self, skip: bool) -> Self {
        self.skip_bad_faces = skip;
        self
    }

    /// Puts a component that the file does not place at the origin of its assembly, with a warning. That is right for a
    /// file whose parts are all modelled in place. By default it is an error.
    #[must_use]
    pub fn assume_origin(mut self, assume: bool) -> Self {
        self.assume_origin = assume;
        self
    }

    /// Sets the length, in millimetres, of the unit of a file that declares none. It is 1 by default.
    #[must_use]
    pub fn assumed_unit(mut self, millimetres: f64) -> Self {
        self.assumed_unit = millimetres;
        self
    }

    /// Reads the file at a path, which may be compressed, and the files that hold its parts.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Assembly> {
        self.read_document(Document::open(path.as_ref(), MAX_FILE_BYTES as u64)?)
    }

    /// Reads the content of a file. It has no folder, so its parts can be in other files only if it is a zip archive.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<Assembly> {
        self.read_document(Document::new(bytes.into(), None)?)
    }

    /// For a sister crate that has opened the file already.
    #[doc(hidden)]
    pub fn read_document(&self, document: Document) -> Result<Assembly> {
        if !(self.assumed_unit > 0.0 && self.assumed_unit.is_finite()) {
            return Err(StepError::new(ErrorKind::Invalid, "the assumed unit must be finite and above zero"));
        }
        let (file, place) = linked::open(document, self)?;
        let graph = structure::read(&file, self)?;
        if graph.externals.is_empty() {
            return self.assemble(&file, graph.roots(), graph);
        }
        let files = linked::Files::read(&graph, &place, self)?;
        let (roots, graph) = files.join(graph)?;
        self.assemble(&file, roots, graph)
    }

    fn assemble(&self, file: &File, roots: Vec<usize>, mut graph: Graph) -> Result<Assembly> {
        let (variants, pending) = unfold(&mut graph, roots)?;
        let built: Vec<_> =
            variants.par_iter().map(|variant| self.build(&graph.bodies[variant.body], variant.scale)).collect();

        let (mut solids, mut remarks) = (Vec::new(), Vec::new());
        for (variant, built) in variants.iter().zip(built) {
            let built = built?;
            graph.notes.merge(built.notes);
            graph.skipped.extend(built.skipped);
            let repairs = built.solid.iter().flat_map(Solid::warnings);
            remarks.extend(repairs.map(|repair| format!("{}: {repair}", variant.path)));
            solids.push(built.solid);
        }
        let instance = |Pending { variant, path, name, pose }| {
            let entity = graph.bodies[variants[variant].body].entity.number();
            Some(Instance { path, name, pose, entity, solid: solids[variant].clone()?, solid_index: variant })
        };
        let instances: Vec<Instance> = pending.into_iter().filter_map(instance).collect();

        let mut warnings = capped(graph.skipped.iter().map(|error| format!("left out: {error}")).collect(), "left out");
        warnings.extend(graph.notes.into_lines());
        let Some(first) = instances.first() else {
            let details: String = warnings.iter().take(3).map(|warning| format!("; {warning}")).collect();
            return Err(StepError::new(
                ErrorKind::NoGeometry,
                format!("the file holds no solids or surfaces{details}"),
            ));
        };
        warnings
            .extend(graph.encoding.map(|name| format!("names are in no declared encoding, and were read as {name}")));
        warnings.extend(capped(remarks, "repaired"));
        let header = Header {
            unit: graph.bodies[variants[first.solid_index].body].units.length_name(),
            declares_unit: graph.declares_unit,
            schema: Names::guess([].into_iter()).decode(file.header_text("FILE_SCHEMA", 0).unwrap_or_default()),
            tolerance: graph
                .bodies
                .iter()
                .map(|body| body.units.uncertainty)
                .filter(|&value| value > 0.0)
                .reduce(f64::max),
            warnings,
        };
        Ok(Assembly::new(instances, Arc::new(header)))
    }

    fn build(&self, body: &Body, scale: f64) -> Result<Built> {
        // A canonical surface has no natural bounds, so a face that relies on those of its spline fails on one. If the
        // body fails, or has to be repaired, it gets a second try with its splines as they are.
        let (first, recognised) = self.attempt(body, scale, true);
        let flaws = |built: &Result<Built>| match built {
            Ok(Built { solid: Some(solid), .. }) => (false, std::cmp::Reverse((solid.face_count(), solid.is_closed()))),
            _ => (true, std::cmp::Reverse((0, false))),
        };
        let sound = first
            .as_ref()
            .is_ok_and(|built| built.solid.as_ref().is_some_and(|solid| !self.skip_bad_faces || solid.is_closed()));
        if sound || !recognised {
            return first;
        }
        let second = self.attempt(body, scale, false).0;
        if flaws(&second) < flaws(&first) { second } else { first }
    }

    /// The body, and whether any of its splines was replaced by a canonical carrier.
    fn attempt(&self, body: &Body, scale: f64, recognise: bool) -> (Result<Built>, bool) {
        let skip_bad_faces = self.skip_bad_faces;
        let mut read = match topology::describe(body.entity, body.units, scale, Options { skip_bad_faces, recognise }) {
            Ok(read) => read,
            Err(error) => return (Err(error), false),
        };
        let solid = if read.raw.shells.is_empty() {
            if read.notes.is_empty() && read.skipped.is_empty() {
                read.notes.add("a body without faces was left out", body.entity);
            }
            None
        } else {
            match Solid::build(read.raw, BuildOptions { skip_bad_faces }).map_err(|error| located(body, &error)) {
                Ok(solid) => Some(solid),
                Err(error) if skip_bad_faces => {
                    read.skipped.push(error);
                    None
                }
                Err(error) => return (Err(error), read.recognised),
            }
        };
        (Ok(Built { solid, notes: read.notes, skipped: read.skipped }), read.recognised)
    }
}

/// The distinct bodies, and the instances of them.
fn unfold(graph: &mut Graph, roots: Vec<usize>) -> Result<(Vec<Variant>, Vec<Pending>)> {
    for (node, is_linked) in graph.nodes.iter().zip(graph.linked()) {
        if is_linked && node.links.is_empty() {
            graph.notes.add("a component has no faces in this file", node.entity);
        }
    }
    let take = |node: &mut structure::Definition| tree::Node {
        name: node.name.clone(),
        links: std::mem::take(&mut node.links),
    };
    let roots = roots.into_iter().map(|root| Link::to(Target::Node(root))).collect();
    let tree = Tree::new(graph.nodes.iter_mut().map(take).collect(), roots).map_err(|excess| match excess.node {
        Some(node) => graph.nodes[node].entity.error(ErrorKind::Limit, excess.cause),
        None => StepError::new(ErrorKind::Limit, excess.cause),
    })?;

    let entities: Vec<_> = graph.bodies.iter().map(|body| body.entity).collect();
    let (mut variants, mut pending) = (Vec::new(), Vec::new());
    let (mut known, mut names) = (HashMap::new(), HashMap::<String, Arc<str>>::new());
    tree.visit(|Placed { body, path, name: product, placement }| {
        let scale =
            if (placement.scale.abs() - 1.0).abs() < ROUND_OFF { placement.scale.signum() } else { placement.scale };
        let in_range = placement.frame.origin.length() <= MAX_LENGTH && SCALES.contains(&scale.abs());
        if !in_range {
            return Err(entities[body]
                .error(ErrorKind::Limit, format!("it is placed beyond {MAX_LENGTH:e} mm, or scaled by over 1e12")));
        }
        let path: Arc<str> = path.into();
        let variant = *known.entry((body, scale.to_bits())).or_insert_with(|| {
            variants.push(Variant { body, scale, path: path.clone() });
            variants.len() - 1
        });
        if variants.len() > entities.len() + MAX_VARIANTS {
            return Err(entities[body]
                .error(ErrorKind::Limit, format!("bodies are placed at over {MAX_VARIANTS} different scales")));
        }
        let name = names.get(product).cloned();
        let name = name.unwrap_or_else(|| names.entry(product.to_owned()).or_insert(product.into()).clone());
        pending.push(Pending { variant, path, name, pose: placement.frame.pose() });
        Ok(())
    })?;
    Ok((variants, pending))
}

/// A solid's fault, at the line of the entity that it names.
fn located(body: &Body, error: &SolidError) -> StepError {
    let number = match error {
        SolidError::Geometry { entity, .. }
        | SolidError::Topology { entity, .. }
        | SolidError::Detached { entity, .. } => match *entity {
            Entity::Vertex(id) | Entity::Edge(id) | Entity::Face(id) | Entity::Shell(id) => Some(id),
            _ => None,
        },
        _ => None,
    };
    number.and_then(|number| body.entity.file().entity(number)).unwrap_or(body.entity).error(ErrorKind::Face, error)
}

fn capped(mut lines: Vec<String>, what: &str) -> Vec<String> {
    if lines.len() > MAX_LISTED {
        let rest = lines.split_off(MAX_LISTED).len();
        lines.push(format!("{rest} more things were {what}"));
    }
    lines
}
