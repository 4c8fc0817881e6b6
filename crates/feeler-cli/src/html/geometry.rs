//! The triangles that a page shows: each distinct body once, as fine as its narrowest gap needs.

use super::frames::Item;
use crate::output::json::Json;
use base64::prelude::{BASE64_STANDARD, Engine};
use feeler::bodies::{BodyRef, Outline, placed_bodies};
use feeler::{Aabb, DVec3, Mesh, Pose, Shape, Solid, TessellationError};
use rayon::prelude::*;
use std::collections::HashMap;

/// The deflection as a share of a body's size, where no gap asks for less.
const COARSEST: f64 = 6e-4;
const FINEST: f64 = 1e-5;
/// The deflection as a share of the narrowest gap, so that the outlines of a section do not close it.
const SHARE_OF_GAP: f64 = 1.0 / 25.0;
/// What a page may hold and a laptop can turn smoothly: distinct triangles, and those drawn over all instances.
const MAX_STORED: f64 = 6e5;
const MAX_DRAWN: f64 = 3e6;
/// No gap makes a body finer than this many triangles, which take half a megabyte, or so many times its coarse count.
const MAX_REFINED: f64 = 3e4;
const MAX_REFINED_PER_COARSE: f64 = 4.0;
/// A body is not cut again for less than this gain in fineness.
const WORTH_A_CUT: f64 = 1.5;

/// A shape to draw.
pub struct Source<'a> {
    pub shape: &'a Shape,
    pub name: &'a str,
    pub pose: Pose,
    /// As `viewer/src/data.js` lists them.
    pub side: &'static str,
}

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

#[derive(Default)]
struct Packed {
    origin: DVec3,
    /// Base 64 of the positions, the triangles and their faces.
    arrays: [String; 3],
    /// Base 64 of a deviation for each point of a scan.
    values: String,
    triangles: usize,
    closed: bool,
    deflection: f64,
}

impl Packed {
    fn new(vertices: &[DVec3], triangles: &[[u32; 3]], faces: &[u64], closed: bool, deflection: f64) -> Self {
        let origin = Aabb::from_points(vertices.iter().copied()).center();
        let positions = vertices.iter().flat_map(|&vertex| (vertex - origin).to_array());
        let positions: Vec<_> = positions.flat_map(|x| (x as f32).to_le_bytes()).collect();
        let width = if vertices.len() <= 1 << 16 { 2 } else { 4 };
        let corners: Vec<_> =
            triangles.iter().flatten().flat_map(|index| index.to_le_bytes().into_iter().take(width)).collect();
        let runs: Vec<_> = faces
            .chunk_by(PartialEq::eq)
            .flat_map(|run| [run[0] as u32, run.len() as u32])
            .flat_map(u32::to_le_bytes)
            .collect();
        let arrays = [positions, corners, runs].map(|bytes| BASE64_STANDARD.encode(bytes));
        Self { origin, arrays, values: String::new(), triangles: triangles.len(), closed, deflection }
    }

    fn of_outline(Outline { vertices, triangles, deflection, .. }: Outline) -> Self {
        Self::new(&vertices, &triangles, &[], true, deflection)
    }

    fn of_solid(solid: &Solid, deflection: f64) -> Result<Self, TessellationError> {
        let mesh = solid.tessellate(deflection)?;
        Ok(Self::new(mesh.vertices(), mesh.triangles(), mesh.face_ids(), solid.is_closed(), deflection))
    }
}

impl Scene {
    /// The parts are numbered as the sources' bodies follow each other. The items tell how fine each must be.
    pub fn new<'a>(sources: &[Source], items: impl Iterator<Item = &'a Item>) -> Self {
        let (mut bodies, mut numbers, mut parts) = (Vec::new(), HashMap::new(), Vec::new());
        for &Source { shape, name, pose, side } in sources {
            for piece in placed_bodies(shape) {
                let mesh = *numbers.entry(piece.body.identity()).or_insert_with(|| {
                    bodies.push(piece.body);
                    bodies.len() - 1
                });
                let name = if shape.part_count() > 1 { piece.path } else { name }.to_owned();
                parts.push(Placed { mesh, name, pose: pose * piece.pose, side });
            }
        }

        let (mut copies, mut narrowest) = (vec![0.0; bodies.len()], vec![f64::INFINITY; bodies.len()]);
        parts.iter().for_each(|part| copies[part.mesh] += 1.0);
        for item in items {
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

    /// Adds the points of a scan, which the page colours by their values.
    pub fn add_points(&mut self, name: &str, points: &[DVec3], values: &[f64]) {
        let bytes: Vec<_> = values.iter().flat_map(|&value| (value as f32).to_le_bytes()).collect();
        self.parts.push(Placed { mesh: self.meshes.len(), name: name.to_owned(), pose: Pose::IDENTITY, side: "" });
        self.meshes.push(Packed { values: BASE64_STANDARD.encode(bytes), ..Packed::new(points, &[], &[], false, 0.0) });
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
        json.key("meshes").objects(&self.meshes, |json, Packed { origin, arrays, values, closed, deflection, .. }| {
            json.member("origin", origin).member("closed", closed).member("deflection", deflection);
            json.member("positions", &arrays[0]).member("triangles", &arrays[1]).member("faces", &arrays[2]);
            json.member("values", values);
        });
        json.key("parts").objects(&self.parts, |json, Placed { mesh, name, pose, side }| {
            json.member("mesh", mesh).member("name", name).member("pose", pose).member("side", side);
        });
    }
}

/// Cuts every body coarsely, and then those with narrow gaps as much finer as the budgets allow.
fn pack(bodies: &[BodyRef], copies: &[f64], narrowest: &[f64]) -> Vec<Result<Packed, TessellationError>> {
    let coarse = |body: &BodyRef| match body {
        BodyRef::Solid(solid) => Packed::of_solid(solid, COARSEST * solid.bounding_box(Pose::IDENTITY).size().length()),
        BodyRef::Mesh(cloud) if cloud.is_point_cloud() => Ok(Packed::new(cloud.vertices(), &[], &[], false, 0.0)),
        BodyRef::Mesh(mesh) => Ok(Packed::new(mesh.vertices(), mesh.triangles(), &[], mesh.is_closed(), 0.0)),
        BodyRef::Convex(convex) => {
            let size = convex.bounding_box(Pose::IDENTITY).size().length();
            Ok(Packed::of_outline(Outline::of_convex(convex, COARSEST * size)))
        }
        BodyRef::Cable(cable) => Ok(Packed::of_outline(Outline::of_cable(cable))),
        BodyRef::Other => Ok(Packed::default()),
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
        let counts =
            || wishes.iter().map(|(finer, triangles)| (finer.min(*most) * triangles).min(most_triangles(*triangles)));
        counts().sum::<f64>() <= MAX_STORED
            && counts().zip(copies).map(|(count, n)| count * n).sum::<f64>() <= MAX_DRAWN
    };
    let most = [64.0, 32.0, 16.0, 8.0, 4.0, 2.0].into_iter().find(fits).unwrap_or(1.0);
    meshes.par_iter_mut().zip(bodies).zip(wishes).for_each(|((mesh, body), (finer, _))| {
        if let (Ok(mesh), BodyRef::Solid(solid)) = (mesh, body) {
            refine(mesh, solid, mesh.deflection / finer.min(most));
        }
    });
    meshes
}

fn most_triangles(coarse: f64) -> f64 {
    MAX_REFINED.max(MAX_REFINED_PER_COARSE * coarse)
}

/// Cuts a solid finer, as near to a deflection as its share of triangles allows. Each step assumes that the count grows
/// as on a sphere. On cylinders and cones it grows far less, and leaves room for another.
fn refine(mesh: &mut Packed, solid: &Solid, deflection: f64) {
    let most = most_triangles(mesh.triangles as f64);
    loop {
        let finer = (mesh.deflection / deflection).min(most / mesh.triangles as f64);
        let Some(Ok(fine)) = (finer >= WORTH_A_CUT).then(|| Packed::of_solid(solid, mesh.deflection / finer)) else {
            return;
        };
        *mesh = fine;
    }
}
