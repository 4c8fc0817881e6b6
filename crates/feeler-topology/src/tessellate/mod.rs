//! Triangles within a given distance of a solid, and watertight where it is closed.
//!
//! Each edge is sampled once, for all its faces. Each face is then triangulated in its plane of parameters with those
//! samples as its border, and gets inner points until it is near enough to its surface.

mod border;
mod layout;
mod mend;
mod mesh;
mod refine;
mod samples;

pub use mesh::{Tessellation, TessellationError};

use crate::model::Model;
use crate::thresholds::{FEW_RESOLUTIONS, FINEST, MAX_POINTS, MAX_UNTANGLINGS};
use border::{Border, Key};
use feeler_geom::DVec3;
use layout::Layout;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;

/// Triangles of one face, which turn anticlockwise in its plane of parameters.
#[derive(Default)]
struct Patch {
    /// The points of [`Key::Inner`], and whether each is a pole.
    inner: Vec<(DVec3, bool)>,
    triangles: Vec<[Key; 3]>,
    /// Along `du × dv`.
    normals: Vec<[DVec3; 3]>,
}

impl Model {
    /// Triangles that lie within `deflection` of the faces, plus however far the edges lie off those.
    pub fn tessellate(&self, deflection: f64) -> Result<Tessellation, TessellationError> {
        tessellate(self, deflection)
    }
}

fn tessellate(model: &Model, deflection: f64) -> Result<Tessellation, TessellationError> {
    let least = (FINEST * model.size).max(FEW_RESOLUTIONS * model.resolution);
    if !(deflection.is_finite() && deflection >= least) {
        return Err(TessellationError::BadDeflection { value: deflection, least });
    }
    let too_fine = || TessellationError::TooManyPoints { deflection, limit: MAX_POINTS };
    let cuts: Vec<_> = model.faces.iter().map(|face| border::cuts(&face.trim)).collect();
    let budget = AtomicUsize::new(MAX_POINTS);
    let sample = |edge| samples::sample_edge(model, edge, &cuts, deflection, &budget);
    let mut samples: Vec<Vec<f64>> = model.edges.par_iter().map(sample).collect::<Option<_>>().ok_or_else(too_fine)?;
    let layouts = untangle(model, &cuts, &mut samples);
    let finish =
        |(layout, face): (Layout, &crate::model::Face)| refine::refine(layout, &face.trim, deflection, &budget);
    let patches: Vec<Patch> =
        layouts.into_par_iter().zip(&model.faces).map(finish).collect::<Option<_>>().ok_or_else(too_fine)?;
    Ok(gather(model, &samples, patches))
}

/// Lays out each face, and adds samples where the chords of edges that run close together cross.
fn untangle(model: &Model, cuts: &[[Option<f64>; 2]], samples: &mut [Vec<f64>]) -> Vec<Layout> {
    let lay_out =
        |face: usize, samples: &[Vec<f64>]| Layout::new(model, face, Border::new(model, face, cuts[face], samples));
    let mut layouts: Vec<Layout> = (0..model.faces.len()).into_par_iter().map(|face| lay_out(face, samples)).collect();
    for _ in 0..MAX_UNTANGLINGS {
        let wanted: BTreeSet<(usize, usize)> = layouts.iter().flat_map(|layout| &layout.to_halve).copied().collect();
        if wanted.is_empty() {
            break;
        }
        let mut stale = vec![false; model.faces.len()];
        for &(edge, index) in wanted.iter().rev() {
            let middle = samples[edge][index].midpoint(samples[edge][index + 1]);
            samples[edge].insert(index + 1, middle);
            model.edges[edge].uses.iter().for_each(|used| stale[used.face] = true);
        }
        let stale = layouts.par_iter_mut().enumerate().filter(|(face, _)| stale[*face]);
        stale.for_each(|(face, layout)| *layout = lay_out(face, samples));
    }
    layouts
}

fn gather(model: &Model, samples: &[Vec<f64>], patches: Vec<Patch>) -> Tessellation {
    const UNSET: u32 = u32::MAX;
    let mut mesh = Tessellation::default();
    // For each point, whether two parts of the mesh might both join it to the same other point.
    let mut shared = Vec::new();
    let mut of_vertex = vec![UNSET; model.vertices.len()];
    let mut of_sample: Vec<Vec<u32>> = samples.iter().map(|all| vec![UNSET; all.len()]).collect();
    for (index, (face, patch)) in model.faces.iter().zip(patches).enumerate() {
        let mut of_inner = vec![UNSET; patch.inner.len()];
        for (keys, normals) in patch.triangles.into_iter().zip(patch.normals) {
            let [a, b, c] = keys.map(|key| {
                let slot = match key {
                    Key::Vertex(vertex) => &mut of_vertex[vertex as usize],
                    Key::Sample(edge, sample) => &mut of_sample[edge as usize][sample as usize],
                    Key::Inner(inner) => &mut of_inner[inner as usize],
                };
                if *slot == UNSET {
                    *slot = mesh.vertices.len() as u32;
                    let (point, is_shared) = match key {
                        Key::Inner(inner) => patch.inner[inner as usize],
                        _ => (key.point(model, samples), true),
                    };
                    mesh.vertices.push(point);
                    shared.push(is_shared);
                }
                *slot
            });
            mesh.triangles.push(if face.reversed { [a, c, b] } else { [a, b, c] });
            mesh.normals.push(if face.reversed { [-normals[0], -normals[2], -normals[1]] } else { normals });
            mesh.faces.push(index as u32);
        }
    }
    for (edge, mut line) in model.edges.iter().zip(of_sample).filter(|(_, line)| !line.is_empty()) {
        let last = line.len() - 1;
        [line[0], line[last]] = edge.vertices.map(|vertex| of_vertex[vertex]);
        line.retain(|&point| point != UNSET);
        mesh.edges.push((edge.id, line));
    }
    mend::part_doubled_edges(&mut mesh, &shared);
    mesh.face_ids = mesh.faces.iter().map(|&face| model.faces[face as usize].id).collect();
    mesh.closed = model.faces.iter().map(|face| model.shells[face.shell].closed).collect();
    mesh
}
