//! Turns one body of a file (a solid, a surface model, a set of surfaces or a tessellation) into a solid's description.

mod bounded;
mod edges;
mod faces;
mod facets;

use crate::error::{Result, StepError};
use crate::geometry::{Carrier, Geometry, Similarity, too_deep};
use crate::limits::MAX_DEFINITION_DEPTH;
use crate::notes::Notes;
use crate::part21::Entity;
use crate::units::Units;
use feeler_brep::raw::{RawFace, RawLoop, RawShell, RawSolid, ShellKind};
use feeler_nurbs::NurbsError;
use std::collections::HashMap;
use std::ops::Range;

pub(crate) use bounded::is_surface;
pub(crate) use facets::{is_triangulated, position, set_members};

pub(crate) const SOLIDS: [&str; 3] = ["BREP_WITH_VOIDS", "MANIFOLD_SOLID_BREP", "FACETED_BREP"];
pub(crate) const SURFACE_MODELS: [&str; 2] = ["SHELL_BASED_SURFACE_MODEL", "FACE_BASED_SURFACE_MODEL"];
pub(crate) const SHELLS: [&str; 6] = [
    "ORIENTED_CLOSED_SHELL",
    "ORIENTED_OPEN_SHELL",
    "CLOSED_SHELL",
    "OPEN_SHELL",
    "CONNECTED_FACE_SET",
    "CONNECTED_FACE_SUB_SET",
];
pub(crate) const FACES: [&str; 5] = ["ADVANCED_FACE", "FACE_SURFACE", "ORIENTED_FACE", "SUBFACE", "FACE"];
pub(crate) const TESSELLATIONS: [&str; 6] = [
    "TESSELLATED_SOLID",
    "TESSELLATED_SHELL",
    "TRIANGULATED_FACE",
    "COMPLEX_TRIANGULATED_FACE",
    "TRIANGULATED_SURFACE_SET",
    "COMPLEX_TRIANGULATED_SURFACE_SET",
];

/// A group of tessellated items. As a body, it stands for the bare faces among them.
pub(crate) const TESSELLATED_SET: &str = "TESSELLATED_GEOMETRIC_SET";

/// How to read a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub skip_bad_faces: bool,
    /// Whether splines that are exactly canonical are replaced.
    pub recognise: bool,
}

/// A body as it was read.
pub(crate) struct Description {
    pub raw: RawSolid,
    pub notes: Notes,
    /// Why each face that was skipped could not be read.
    pub skipped: Vec<StepError>,
    /// Whether any spline was replaced.
    pub recognised: bool,
}

struct Builder {
    geometry: Geometry,
    options: Options,
    raw: RawSolid,
    skipped: Vec<StepError>,
    recognised: bool,
    /// By entity number.
    vertices: HashMap<u64, usize>,
    /// The edges that each of the file's became, from its start to its end.
    edges: HashMap<u64, Range<usize>>,
    /// By entity number, and whether the face has edges.
    carriers: HashMap<(u64, bool), Carrier>,
    /// The corners of facets, by the bits of their coordinates.
    corners: HashMap<[u64; 3], usize>,
    /// The sides of facets, by their corners in increasing order.
    sides: HashMap<[usize; 2], usize>,
}

/// Reads a body, and multiplies its coordinates by `scale`, which is negative for a mirror image.
pub(crate) fn describe(body: Entity, units: Units, scale: f64, options: Options) -> Result<Description> {
    let mut builder = Builder {
        geometry: Geometry::new(units),
        options,
        raw: RawSolid { id: body.number(), uncertainty: units.uncertainty * scale.abs(), ..RawSolid::default() },
        skipped: Vec::new(),
        recognised: false,
        vertices: HashMap::new(),
        edges: HashMap::new(),
        carriers: HashMap::new(),
        corners: HashMap::new(),
        sides: HashMap::new(),
    };
    builder.body(body)?;
    let Builder { mut raw, geometry, skipped, recognised, .. } = builder;
    raw.shells.retain(|shell| !shell.faces.is_empty());
    if scale != 1.0 {
        rescale(&mut raw, scale).map_err(|error| body.invalid(error))?;
    }
    Ok(Description { raw, notes: geometry.notes, skipped, recognised })
}

impl Builder {
    fn body(&mut self, body: Entity) -> Result<()> {
        if !body.which(&SOLIDS).is_empty() {
            self.shell(body.attributes("MANIFOLD_SOLID_BREP", 1).get(0, "outer").entity()?, ShellKind::Closed)?;
            if let Some(own) = body.attributes_if("BREP_WITH_VOIDS", 2) {
                own.get(0, "voids").entities()?.into_iter().try_for_each(|void| self.shell(void, ShellKind::Void))?;
            }
            Ok(())
        } else if !body.which(&SURFACE_MODELS).is_empty() {
            let shells = body.attributes(body.which(&SURFACE_MODELS), 1).get(0, "shells").entities()?;
            shells.into_iter().try_for_each(|shell| self.shell(shell, ShellKind::Open))
        } else if !body.which(&SHELLS).is_empty() {
            self.shell(body, ShellKind::Open)
        } else if !body.which(&FACES).is_empty() {
            self.faces(body, ShellKind::Open, &[body], |this, face| this.face(face, 0).map(Vec::from_iter))
        } else if !body.which(&TESSELLATIONS).is_empty() || body.is(TESSELLATED_SET) {
            self.tessellation(body)
        } else if let Some(own) = body.attributes_if("GEOMETRIC_SET", 1) {
            let mut surfaces = own.get(0, "elements").entities()?.into_iter().filter(|&element| is_surface(element));
            surfaces.try_for_each(|surface| self.free_surface(surface))
        } else {
            self.free_surface(body)
        }
    }

    fn shell(&mut self, mut shell: Entity, kind: ShellKind) -> Result<()> {
        let mut forward = true;
        for _ in 0..MAX_DEFINITION_DEPTH {
            let name = shell.which(&SHELLS);
            if name.is_empty() {
                return Err(shell.misplaced("a shell"));
            }
            if name.starts_with("ORIENTED") {
                let own = shell.attributes(name, 2);
                forward ^= !own.get(1, "orientation").boolean()?;
                shell = own.get(0, "shell_element").entity()?;
                continue;
            }
            let mut faces = shell.attributes("CONNECTED_FACE_SET", 1).get(0, "cfs_faces").entities()?;
            let (listed, mut seen) = (faces.len(), std::collections::HashSet::new());
            faces.retain(|face| seen.insert(face.number()));
            if faces.len() < listed {
                self.geometry.notes.add("a shell lists a face twice, which was read once", shell);
            }
            return self.faces(shell, kind, &faces, |this, face| {
                Ok(this.face(face, 0)?.into_iter().map(|face| if forward { face } else { turned_over(face) }).collect())
            });
        }
        Err(too_deep(shell))
    }

    /// Adds a shell of what `read` makes of each entity. Without one of them the shell is no longer closed.
    fn faces(
        &mut self,
        shell: Entity,
        kind: ShellKind,
        entities: &[Entity],
        read: impl Fn(&mut Self, Entity) -> Result<Vec<RawFace>>,
    ) -> Result<()> {
        let mut shell = RawShell { id: shell.number(), kind, faces: Vec::with_capacity(entities.len()) };
        for &entity in entities {
            match read(self, entity).map_err(|error| error.of_face(entity.number())) {
                Ok(faces) => shell.faces.extend(faces),
                Err(error) if self.options.skip_bad_faces => {
                    self.skipped.push(error);
                    shell.kind = ShellKind::Open;
                }
                Err(error) => return Err(error),
            }
        }
        self.raw.shells.push(shell);
        Ok(())
    }
}

fn reverse(bound: &mut RawLoop) {
    if let RawLoop::Edges(uses) = bound {
        uses.reverse();
        uses.iter_mut().for_each(|edge| edge.forward = !edge.forward);
    }
}

/// The face with the opposite normal.
fn turned_over(mut face: RawFace) -> RawFace {
    face.same_sense = !face.same_sense;
    face.loops.iter_mut().for_each(reverse);
    face
}

fn rescale(raw: &mut RawSolid, scale: f64) -> std::result::Result<(), NurbsError> {
    let by = Similarity { scale, ..Similarity::IDENTITY };
    raw.vertices.iter_mut().for_each(|vertex| vertex.point *= scale);
    for edge in &mut raw.edges {
        edge.curve = by.curve(&edge.curve)?;
    }
    for face in raw.shells.iter_mut().flat_map(|shell| &mut shell.faces) {
        let image = by.surface(&face.surface)?;
        (face.surface, face.same_sense) = (image.surface, face.same_sense != image.flipped);
        // A mirror exchanges left and right.
        face.loops.iter_mut().filter(|_| scale < 0.0).for_each(reverse);
    }
    Ok(())
}
