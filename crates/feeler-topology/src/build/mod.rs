//! From a description to a checked model: edges, then the closing of loops and shells, then trims, then orientation.

mod carriers;
mod close;
mod draft;
mod edges;
mod fins;
mod fit;
mod notes;
mod orient;
mod pinches;
mod recognise;
mod sew;

use crate::carrier::Surface;
use crate::model::{EdgeUse, Face, FaceUse, Model, Shell, Vertex};
use crate::raw::{BuildOptions, RawSolid, ShellKind};
use crate::thresholds::{BETWEEN_SAMPLES, DETACHED};
use crate::trim::{Flaw, Outline, Place, Trim, on_axis};
use crate::{Entity, SolidError};
use draft::Draft;
use feeler_geom::{Aabb, Canonical, DVec2, Form};
use notes::note;
use rayon::prelude::*;

impl Model {
    /// Checks and repairs a description, and builds its trims.
    pub fn build(raw: RawSolid, options: BuildOptions) -> Result<Self, SolidError> {
        Ok(Self { description: (raw.clone(), options), ..build_model(raw, options)? })
    }
}

fn build_model(raw: RawSolid, options: BuildOptions) -> Result<Model, SolidError> {
    // The edges get their ranges, and what is left open is closed.
    let mut draft = Draft::new(raw, options)?;
    draft.close_loops()?;
    draft.sew();
    draft.close_shells()?;
    draft.part_fins();

    // Each surface gets a chart whose poles lie on its sides, and only at the ends of edges.
    draft.fit_surfaces();
    draft.cut_at_pinches()?;
    draft.split_at_poles();

    // The edges are traced on their faces, which also measures their tolerances.
    draft.measure_vertices();
    let outlines = outline_faces(&mut draft)?;
    if draft.faces.is_empty() {
        return Err(SolidError::Topology { entity: Entity::Solid(draft.id), reason: "it has no faces" });
    }
    measure_edges(&mut draft, &outlines);
    let parts = draft.parts();
    let faces = draft.faces.par_iter().zip(&outlines);
    let trims = faces.map(|(face, outline)| Trim::new(outline, face.reversed, parts)).collect();

    // With trims, the normals can be made to agree, and then to point outwards.
    let kinds: Vec<ShellKind> = draft.shells.iter().map(|shell| shell.1).collect();
    let reversed: Vec<bool> = draft.faces.iter().map(|face| face.reversed).collect();
    let mut model = assemble(draft, &outlines, trims);
    orient::agree_with_neighbours(&mut model, &outlines);
    add_apexes(&mut model, &outlines);
    drop_unused(&mut model);
    model.size = model.size.max(size_of_faces(&model));
    orient::point_outwards(&mut model, &kinds);
    note_turns(&mut model, &outlines, &reversed);
    debug_assert!(is_linked(&model));
    Ok(model)
}

/// Whether each use of an edge is the same as its face sees it and as its edge does.
fn is_linked(model: &Model) -> bool {
    let count = model.edges.iter().map(|edge| edge.uses.len()).sum::<usize>();
    let agrees = |edge: usize, used: &EdgeUse| {
        model.faces[used.face].uses[used.slot] == FaceUse { edge, face_on_left: used.face_on_left }
    };
    count == model.faces.iter().map(|face| face.uses.len()).sum::<usize>()
        && model.edges.iter().enumerate().all(|(index, edge)| edge.uses.iter().all(|used| agrees(index, used)))
}

/// Warns of what differs in closed shells from the senses that were given. A sheet has no outside to be wrong about.
fn note_turns(model: &mut Model, outlines: &[Outline], reversed: &[bool]) {
    let mut inside_out: Vec<bool> = model.shells.iter().map(|shell| shell.closed).collect();
    model.faces.iter().zip(reversed).for_each(|(face, &given)| inside_out[face.shell] &= face.reversed != given);
    let (mut normals, mut bounds) = (Vec::new(), Vec::new());
    for ((face, outline), &given) in model.faces.iter().zip(outlines).zip(reversed) {
        let turned =
            |slot: usize| !face.trim.rims[slot].is_seam && face.uses[slot].face_on_left != outline.uses[slot].forward;
        if model.shells[face.shell].closed && !inside_out[face.shell] {
            if face.reversed != given {
                normals.push(face.id);
            } else if (0..face.uses.len()).any(turned) {
                bounds.push(face.id);
            }
        }
    }
    let shells = model.shells.iter().zip(inside_out).filter(|(_, turned)| *turned).map(|(shell, _)| shell.id).collect();
    note(&mut model.warnings, "shell", shells, "the normals pointed into the material, and were turned");
    note(&mut model.warnings, "face", normals, "the normal pointed into the material, and was turned");
    note(&mut model.warnings, "face", bounds, "a bound ran the wrong way round, and was turned");
}

/// The outline of each face that can be built. The others are left out of the draft.
fn outline_faces(draft: &mut Draft) -> Result<Vec<Outline>, SolidError> {
    let parts = draft.parts();
    let results: Vec<_> = draft.faces.par_iter().map(|face| Outline::new(&face.surface, &face.loops, parts)).collect();
    let (mut outlines, mut empty, mut capped) = (Vec::new(), Vec::new(), Vec::new());
    let first_cap = draft.faces.len().saturating_sub(draft.caps);
    for (index, (face, result)) in std::mem::take(&mut draft.faces).into_iter().zip(results).enumerate() {
        if index >= first_cap {
            // The hole came of a face that has just been left out, and a sheet needs no cap.
            if draft.shells[face.shell].1 == ShellKind::Open {
                continue;
            }
            capped.push(face.id);
        }
        let entity = Entity::Face(face.id);
        let error = match result {
            Ok(outline) => {
                let detached =
                    outline.offs().zip(&outline.uses).find(|(off, _)| off.is_nan() || *off > DETACHED * draft.size);
                if let Some((distance, used)) = detached {
                    SolidError::Detached { entity: Entity::Edge(draft.edges[used.edge].id), carrier: entity, distance }
                } else {
                    outlines.push(outline);
                    draft.faces.push(face);
                    continue;
                }
            }
            Err(Flaw::Empty) if is_sliver(&face) => {
                empty.push(face.id);
                continue;
            }
            Err(Flaw::Open) => SolidError::Topology { entity, reason: "its bounds do not close on its surface" },
            Err(_) => SolidError::Topology { entity, reason: "its bounds do not enclose a part of its surface" },
        };
        draft.give_up(face.id, face.shell, error)?;
    }
    note(&mut draft.warnings, "face", empty, "no area, left out");
    note(&mut draft.warnings, "shell", capped, "a flat face was missing, and was added");
    Ok(outlines)
}

/// Whether a face that is bounded by seams alone goes out and back along its edges on a surface that does not close.
fn is_sliver(face: &draft::DraftFace) -> bool {
    !face.loops.is_empty()
        && !matches!(face.surface, Surface::Canonical(Canonical { form: Form::Sphere { .. } | Form::Torus { .. }, .. }))
}

fn measure_edges(draft: &mut Draft, outlines: &[Outline]) {
    for outline in outlines {
        for (used, off) in outline.uses.iter().zip(outline.offs()) {
            let edge = &mut draft.edges[used.edge];
            edge.tolerance = edge.tolerance.max(BETWEEN_SAMPLES * off);
        }
        for (vertex, pole, _) in outline.pole_vertices(&draft.edges) {
            let vertex = &mut draft.vertices[vertex];
            vertex.tolerance = vertex.tolerance.max(vertex.point.distance(pole.point) + pole.spread);
        }
    }
}

fn assemble(draft: Draft, outlines: &[Outline], trims: Vec<Trim>) -> Model {
    let Draft { id, vertices, mut edges, uncertainty, size, resolution, mut warnings, .. } = draft;
    let mut faces = Vec::with_capacity(trims.len());
    for ((face, outline), trim) in draft.faces.into_iter().zip(outlines).zip(trims) {
        let mut uses = Vec::with_capacity(outline.uses.len());
        for (slot, used) in outline.uses.iter().enumerate() {
            let face_on_left = trim.rims[slot].face_on_left != face.reversed;
            edges[used.edge].uses.push(EdgeUse { face: faces.len(), slot, face_on_left });
            uses.push(FaceUse { edge: used.edge, face_on_left });
        }
        faces.push(Face { id: face.id, surface: face.surface, reversed: face.reversed, shell: face.shell, uses, trim });
    }

    // A shell that still uses an edge an odd number of times has no inside.
    let shell = |&(id, kind): &(u64, ShellKind)| Shell { id, closed: kind != ShellKind::Open, void: false };
    let mut shells: Vec<Shell> = draft.shells.iter().map(shell).collect();
    let mut torn = Vec::new();
    for edge in &edges {
        for used in &edge.uses {
            let shell = faces[used.face].shell;
            let in_shell = edge.uses.iter().filter(|other| faces[other.face].shell == shell).count();
            if in_shell % 2 == 1 && std::mem::take(&mut shells[shell].closed) {
                torn.push(shells[shell].id);
            }
        }
    }
    note(&mut warnings, "shell", torn, "declared closed but has a free edge, so it is a sheet without an inside");
    Model {
        id,
        vertices,
        edges,
        faces,
        shells,
        uncertainty,
        size,
        resolution,
        warnings,
        description: Default::default(),
    }
}

/// Gives a vertex to each pole that a face runs all round, except those of a sphere, which are ordinary points.
fn add_apexes(model: &mut Model, outlines: &[Outline]) {
    for (index, (face, outline)) in model.faces.iter().zip(outlines).enumerate() {
        if matches!(face.surface, Surface::Canonical(Canonical { form: Form::Sphere { .. }, .. })) {
            continue;
        }
        for pole in &face.trim.chart.poles {
            let [low, high] = face.trim.bounds();
            let uv = on_axis(pole.axis, pole.at, low.midpoint(high)[1 - pole.axis]);
            if face.trim.classify(uv, pole.point) != Place::Inside {
                continue;
            }
            let on_seam = outline.pole_vertices(&model.edges).find(|(_, at, _)| at == pole).map(|(vertex, ..)| vertex);
            let vertex = on_seam.unwrap_or_else(|| {
                model.vertices.push(Vertex {
                    id: face.id,
                    point: pole.point,
                    tolerance: pole.spread,
                    lone_in: Vec::new(),
                });
                model.vertices.len() - 1
            });
            model.vertices[vertex].lone_in.push(index);
        }
    }
}

/// Keeps the items that are marked, and gives the new index of each.
fn keep_marked<T>(items: &mut Vec<T>, marks: &[bool]) -> Vec<usize> {
    let mut marked = marks.iter();
    items.retain(|_| marked.next() == Some(&true));
    marks.iter().scan(0, |next, &mark| Some(std::mem::replace(next, *next + usize::from(mark)))).collect()
}

fn drop_unused(model: &mut Model) {
    let marks: Vec<bool> = model.edges.iter().map(|edge| !edge.uses.is_empty()).collect();
    let index = keep_marked(&mut model.edges, &marks);
    model.faces.iter_mut().flat_map(|face| &mut face.uses).for_each(|used| used.edge = index[used.edge]);
    let mut marks: Vec<bool> = model.vertices.iter().map(|vertex| !vertex.lone_in.is_empty()).collect();
    model.edges.iter().flat_map(|edge| edge.vertices).for_each(|vertex| marks[vertex] = true);
    let index = keep_marked(&mut model.vertices, &marks);
    model.edges.iter_mut().for_each(|edge| edge.vertices = edge.vertices.map(|vertex| index[vertex]));
}

/// The diagonal of a box round the vertices and a few points of each face that can bulge beyond its edges.
fn size_of_faces(model: &Model) -> f64 {
    let bulging = model.faces.iter().filter(|face| face.trim.wraps() != [false; 2]);
    let samples = bulging.flat_map(|face| {
        let [low, high] = face.trim.bounds();
        let lattice = (0..20).map(move |k| low + (high - low) * DVec2::new(f64::from(k % 4), f64::from(k / 4)) / 4.0);
        lattice
            .map(|uv| (uv, face.surface.point(uv)))
            .filter(|&(uv, point)| face.trim.classify(uv, point) != Place::Outside)
    });
    Aabb::from_points(samples.map(|(_, point)| point).chain(model.vertices.iter().map(|vertex| vertex.point)))
        .size()
        .length()
}
