//! From bytes to an assembly: parse, unfold the structure, and build each distinct body once, in parallel.

use crate::assembly::{Assembly, Header, Instance};
use crate::error::{ErrorKind, Result, StepError};
use crate::limits::{MAX_FILE_BYTES, MAX_LENGTH, MAX_VARIANTS};
use crate::notes::Notes;
use crate::part21::{File, Names};
use crate::structure::{self, Body, Graph, Placed};
use crate::topology::{self, Options};
use feeler_brep::internal::{BuildOptions, build};
use feeler_brep::{Entity, Solid, SolidError};
use feeler_geom::Pose;
use rayon::prelude::*;
use std::collections::HashMap;
use std::io::Read;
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
#[derive(Clone, Debug, Default)]
pub struct Reader {
    skip_bad_faces: bool,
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

    /// Leaves out, with a warning each, the faces that cannot be built and the bodies that cannot be read. A solid
    /// that loses a face becomes a sheet without an inside.
    #[must_use]
    pub fn skip_bad_faces(mut self, skip: bool) -> Self {
        self.skip_bad_faces = skip;
        self
    }

    /// Reads the file at a path.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Assembly> {
        let io = |error: std::io::Error| StepError::new(ErrorKind::Io, error);
        let file = std::fs::File::open(path).map_err(io)?;
        let size = file.metadata().map_err(io)?.len();
        if size > MAX_FILE_BYTES as u64 {
            return Err(StepError::too_large());
        }
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(io)?;
        let file = File::parse(&bytes)?;
        drop(bytes);
        self.assemble(&file)
    }

    /// Reads the content of a file.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<Assembly> {
        self.assemble(&File::parse(bytes)?)
    }

    fn assemble(&self, file: &File) -> Result<Assembly> {
        let named = file.entities_of(|name| matches!(name, "PRODUCT" | "MANIFOLD_SOLID_BREP"));
        let names = Names::guess(
            named.map(|entity| entity.attributes("PRODUCT", 0).get(usize::from(entity.is("PRODUCT")), "name").text()),
        );
        let mut graph = structure::read(file, names, self.skip_bad_faces)?;
        let (variants, pending) = unfold(&mut graph)?;
        let built: Vec<_> =
            variants.par_iter().map(|variant| self.build(file, &graph.bodies[variant.body], variant.scale)).collect();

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
            .extend(names.guessed().map(|name| format!("names are in no declared encoding, and were read as {name}")));
        warnings.extend(capped(remarks, "repaired"));
        let header = Header {
            unit: graph.bodies[variants[first.solid_index].body].units.length_name(),
            schema: names.decode(file.header_text("FILE_SCHEMA", 0).unwrap_or_default()),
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

    fn build(&self, file: &File, body: &Body, scale: f64) -> Result<Built> {
        // A canonical surface has no natural bounds, so a face that relies on those of its spline fails on one. If the
        // body fails, or has to be repaired, it gets a second try with its splines as they are.
        let (first, recognised) = self.attempt(file, body, scale, true);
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
        let second = self.attempt(file, body, scale, false).0;
        if flaws(&second) < flaws(&first) { second } else { first }
    }

    /// The body, and whether any of its splines was replaced by a canonical carrier.
    fn attempt(&self, file: &File, body: &Body, scale: f64, recognise: bool) -> (Result<Built>, bool) {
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
            match build(read.raw, BuildOptions { skip_bad_faces }).map_err(|error| located(file, body, &error)) {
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
fn unfold(graph: &mut Graph) -> Result<(Vec<Variant>, Vec<Pending>)> {
    let entities: Vec<_> = graph.bodies.iter().map(|body| body.entity).collect();
    let (mut variants, mut pending) = (Vec::new(), Vec::new());
    let (mut known, mut names) = (HashMap::new(), HashMap::<String, Arc<str>>::new());
    structure::expand(graph, |Placed { body, path, product, placement }| {
        let scale =
            if (placement.scale.abs() - 1.0).abs() < 1e-12 { placement.scale.signum() } else { placement.scale };
        let in_range = placement.frame.origin.length() <= MAX_LENGTH && (1e-12..=1e12).contains(&scale.abs());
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
fn located(file: &File, body: &Body, error: &SolidError) -> StepError {
    let number = match error {
        SolidError::Geometry { entity, .. }
        | SolidError::Topology { entity, .. }
        | SolidError::Detached { entity, .. } => match *entity {
            Entity::Vertex(id) | Entity::Edge(id) | Entity::Face(id) | Entity::Shell(id) => Some(id),
            _ => None,
        },
        _ => None,
    };
    number.and_then(|number| file.entity(number)).unwrap_or(body.entity).error(ErrorKind::Face, error)
}

fn capped(mut lines: Vec<String>, what: &str) -> Vec<String> {
    if lines.len() > MAX_LISTED {
        let rest = lines.split_off(MAX_LISTED).len();
        lines.push(format!("{rest} more things were {what}"));
    }
    lines
}
