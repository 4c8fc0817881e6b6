//! The triangles that a page shows: each distinct body once, as fine as its narrowest gap needs.

use super::frames::Frame;
use crate::output::json::Json;
use base64::prelude::{BASE64_STANDARD, Engine};
use feeler::{Aabb, DVec3, Mesh, Model, Pose, Solid, TessellationError};
use rayon::prelude::*;

/// The deflection as a share of a body's size, where no gap asks for less.
const COARSEST: f64 = 6e-4;
const FINEST: f64 = 1e-5;
/// The deflection as a share of the narrowest gap, so that the outlines of a section do not close it.
const SHARE_OF_GAP: f64 = 1.0 / 25.0;
/// What a page may hold and a laptop can turn smoothly: distinct triangles, and those drawn over all instances.
const MAX_STORED: f64 = 6e5;
const MAX_DRAWN: f64 = 3e6;

pub struct Scene {
    meshes: Vec<Packed>,
    parts: Vec<Placed>,
    pub notes: Vec<String>,
}

struct Placed {
    mesh: usize,
    name: String,
    pose: Pose,
    side: &'static str,
}

enum Body<'a> {
    Solid(&'a Solid),
    Mesh(&'a Mesh),
}

#[derive(Default)]
struct Packed {
    origin: DVec3,
    /// Base 64 of the positions, the triangles and their faces.
    arrays: [String; 3],
    triangles: usize,
    closed: bool,
    deflection: f64,
}

impl Packed {
    fn new(vertices: &[DVec3], triangles: &[[u32; 3]], faces: &[u64], closed: bool, deflection: f64) -> Self {
        let origin = Aabb::from_points(vertices.iter().copied()).center();
        let positions = vertices.iter().flat_map(|&vertex| (vertex - origin).to_array()).map(|x| (x as f32).to_bits());
        let words: [&mut dyn Iterator<Item = u32>; 3] =
            [&mut { positions }, &mut triangles.iter().flatten().copied(), &mut faces.iter().map(|&face| face as u32)];
        let arrays = words.map(|words| BASE64_STANDARD.encode(words.flat_map(u32::to_le_bytes).collect::<Vec<_>>()));
        Self { origin, arrays, triangles: triangles.len(), closed, deflection }
    }

    fn of_solid(solid: &Solid, deflection: f64) -> Result<Self, TessellationError> {
        let mesh = solid.tessellate(deflection)?;
        Ok(Self::new(mesh.vertices(), mesh.triangles(), mesh.face_ids(), solid.is_closed(), deflection))
    }
}

impl Scene {
    pub fn new(models: &[(&Model, &str, Pose, &'static str)], frames: &[Frame]) -> Self {
        let (mut bodies, mut parts) = (Vec::new(), Vec::new());
        for &(model, name, pose, side) in models {
            if let Some(assembly) = model.assembly() {
                parts.extend(assembly.instances().iter().map(|instance| {
                    let name = if assembly.instances().len() > 1 { instance.path() } else { name }.to_owned();
                    Placed { mesh: bodies.len() + instance.solid_index(), name, pose: pose * instance.pose(), side }
                }));
                bodies.extend(assembly.solids().iter().map(Body::Solid));
            }
            if let Some(mesh) = model.mesh() {
                parts.push(Placed { mesh: bodies.len(), name: name.to_owned(), pose, side });
                bodies.push(Body::Mesh(mesh));
            }
        }
        let (mut copies, mut narrowest) = (vec![0.0; bodies.len()], vec![f64::INFINITY; bodies.len()]);
        parts.iter().for_each(|part| copies[part.mesh] += 1.0);
        for item in frames.iter().flat_map(|frame| &frame.items) {
            for mesh in item.parts.map(|part| parts[part].mesh) {
                narrowest[mesh] = narrowest[mesh].min(item.detail());
            }
        }
        let mut notes = Vec::new();
        let meshes = (pack(&bodies, &copies, &narrowest).into_iter().enumerate()).map(|(index, packed)| {
            packed.unwrap_or_else(|error| {
                let name = parts.iter().find(|part| part.mesh == index).map_or("", |part| &part.name);
                notes.push(format!("{name} was checked, but cannot be drawn: {error}"));
                Packed::default()
            })
        });
        Self { meshes: meshes.collect(), parts, notes }
    }

    /// Sets of one mesh's triangles, each with its name and its side.
    pub fn of_triangles<'a>(mesh: &Mesh, sets: impl Iterator<Item = (&'a str, &'static str, &'a [u32])>) -> Self {
        let mut scene = Self { meshes: Vec::new(), parts: Vec::new(), notes: Vec::new() };
        for (name, side, set) in sets {
            let corners = || set.iter().map(|&triangle| mesh.triangles()[triangle as usize]);
            let mut used: Vec<u32> = corners().flatten().collect();
            used.sort_unstable();
            used.dedup();
            let vertices: Vec<_> = used.iter().map(|&vertex| mesh.vertices()[vertex as usize]).collect();
            let renumbered = |vertex: u32| used.partition_point(|&other| other < vertex) as u32;
            let triangles: Vec<_> = corners().map(|triangle| triangle.map(renumbered)).collect();
            scene.parts.push(Placed { mesh: scene.meshes.len(), name: name.to_owned(), pose: Pose::IDENTITY, side });
            scene.meshes.push(Packed::new(&vertices, &triangles, &[], false, 0.0));
        }
        scene
    }

    pub fn write(&self, json: &mut Json) {
        json.key("meshes").objects(&self.meshes, |json, Packed { origin, arrays, closed, deflection, .. }| {
            json.member("origin", origin).member("closed", closed).member("deflection", deflection);
            json.member("positions", &arrays[0]).member("triangles", &arrays[1]).member("faces", &arrays[2]);
        });
        json.key("parts").objects(&self.parts, |json, Placed { mesh, name, pose, side }| {
            json.member("mesh", mesh).member("name", name).member("pose", pose).member("side", side);
        });
    }
}

/// Cuts every body coarsely, and then those with narrow gaps as much finer as the budgets allow.
fn pack(bodies: &[Body], copies: &[f64], narrowest: &[f64]) -> Vec<Result<Packed, TessellationError>> {
    let coarse = |body: &Body| match body {
        Body::Solid(solid) => Packed::of_solid(solid, COARSEST * solid.bounding_box(Pose::IDENTITY).size().length()),
        Body::Mesh(mesh) => Ok(Packed::new(mesh.vertices(), mesh.triangles(), &[], mesh.is_closed(), 0.0)),
    };
    let mut meshes: Vec<_> = bodies.par_iter().map(coarse).collect();
    let wanted = |(mesh, gap): (&Result<Packed, _>, &f64)| match mesh {
        Ok(mesh) if mesh.deflection > 0.0 => {
            ((mesh.deflection / (SHARE_OF_GAP * gap)).clamp(1.0, COARSEST / FINEST), mesh.triangles as f64)
        }
        _ => (1.0, 0.0),
    };
    let wishes: Vec<_> = meshes.iter().zip(narrowest).map(wanted).collect();
    // The count of triangles grows at most as fast as the deflection shrinks. Mesh files are shown as they are.
    let fits = |most: &f64| {
        let counts = || wishes.iter().map(|(finer, triangles)| finer.min(*most) * triangles);
        counts().sum::<f64>() <= MAX_STORED
            && counts().zip(copies).map(|(count, n)| count * n).sum::<f64>() <= MAX_DRAWN
    };
    let most = [64.0, 32.0, 16.0, 8.0, 4.0, 2.0].into_iter().find(fits).unwrap_or(1.0);
    meshes.par_iter_mut().zip(bodies).zip(wishes).for_each(|((mesh, body), (finer, _))| {
        if let (Ok(mesh), Body::Solid(solid), true) = (mesh, body, finer.min(most) > 1.0)
            && let Ok(fine) = Packed::of_solid(solid, mesh.deflection / finer.min(most))
        {
            *mesh = fine;
        }
    });
    meshes
}
