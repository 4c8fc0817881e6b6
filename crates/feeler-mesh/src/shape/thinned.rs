//! Some triangles of a mesh, standing in for all of it.
//!
//! Searches see only these triangles. What is inside, and what each feature is called, still comes from the whole mesh.

use super::bytes;
use crate::Mesh;
use crate::build::shells::Patch;
use crate::folds::Folds;
use crate::topology::{Role, Surface};
use crate::tree::Tree;
use feeler_contact::backend::verifier::Sketch;
use feeler_contact::backend::{Body, Boundary, Engine, shape_of};
use feeler_contact::{FeatureKind, Shape};
use feeler_geom::{Aabb, Obb, Pose};
use std::sync::{Arc, OnceLock};

/// The mesh that a surface was taken from, and what that calls its triangles and vertices.
pub(crate) struct Origin {
    whole: Shape,
    triangles: Vec<u32>,
    vertices: Vec<u32>,
}

impl Origin {
    pub fn whole(&self) -> Option<&Mesh> {
        Mesh::of(&self.whole)
    }

    /// The triangles keep their order, so the lowest side of an edge stays the lowest.
    pub fn id(&self, kind: FeatureKind, id: u32) -> u32 {
        match kind {
            FeatureKind::Vertex => self.vertices[id as usize],
            FeatureKind::Edge => 3 * self.triangles[id as usize / 3] + id % 3,
            _ => self.triangles[id as usize],
        }
    }
}

/// A body of its own kind, so that [`Mesh::of`] gives nobody a mesh that is solid but not closed.
pub(super) struct Thinned(pub Mesh);

impl Mesh {
    /// A shape that is searched on only the `kept` triangles of a mesh's shape, but has the inside and the feature ids of
    /// the whole. Its answers are those of the whole for a body that cannot reach the other triangles.
    ///
    /// There is none unless `shape` was made from a mesh, and `kept` lists triangles of that in rising order, not all of
    /// them inner walls.
    pub fn thinned(shape: &Shape, kept: &[u32]) -> Option<Shape> {
        thinned(shape, kept)
    }
}

pub(crate) fn thinned(shape: &Shape, kept: &[u32]) -> Option<Shape> {
    let whole = Mesh::of(shape).filter(|whole| kept.iter().any(|&triangle| whole.has_triangle(triangle)))?;
    if !kept.is_sorted_by(|a, b| a < b) || *kept.last()? as usize >= whole.facets.len() {
        return None;
    }

    let (mut numbers, mut vertices) = (vec![u32::MAX; whole.vertices().len()], Vec::new());
    let mut renumber = |vertex: u32| {
        if numbers[vertex as usize] == u32::MAX {
            numbers[vertex as usize] = vertices.len() as u32;
            vertices.push(vertex);
        }
        numbers[vertex as usize]
    };
    let triangles = kept.iter().map(|&triangle| whole.triangles()[triangle as usize].map(&mut renumber)).collect();
    vertices.shrink_to_fit();
    let mut surface = Surface::new(vertices.iter().map(|&vertex| whole.surface.vertex(vertex)).collect(), triangles);
    surface.roles = kept.iter().map(|&triangle| whole.surface.role(triangle)).collect();
    surface.link();
    surface.origin = Some(Arc::new(Origin { whole: shape.clone(), triangles: kept.to_vec(), vertices }));
    let pick = |all: &[u32]| kept.iter().filter_map(|&triangle| all.get(triangle as usize).copied()).collect();
    let mut mesh = Mesh {
        tree: Tree::new(&surface),
        facets: pick(&whole.facets),
        flats: pick(&whole.flats),
        patches: patches(&surface),
        has_solid: whole.has_solid,
        has_sheet: whole.has_sheet,
        bounds: whole.bounds,
        tight_bounds: OnceLock::from(surface.bounding_box()),
        shell_points: OnceLock::new(),
        options: whole.options,
        objects: Default::default(),
        crack: whole.crack,
        is_cloud: whole.is_cloud,
        is_deformed: false,
        folds: OnceLock::new(),
        beams: Default::default(),
        repairs: whole.repairs,
        surface,
    };
    let folded = (0..).zip(kept).filter(|(_, triangle)| whole.is_folded(**triangle)).map(|(own, _)| own);
    mesh.folds = OnceLock::from(Folds::of(&mesh, folded));
    mesh.tree.fit_triangle_cones(&mesh.surface);
    Some(shape_of(Arc::new(Thinned(mesh))))
}

/// The sets of triangles that hang together across edges.
fn patches(surface: &Surface) -> Vec<Patch> {
    let (mut seen, mut patches) = (vec![false; surface.triangles.len()], Vec::new());
    for seed in 0..seen.len() as u32 {
        if surface.is_buried(seed) || std::mem::replace(&mut seen[seed as usize], true) {
            continue;
        }
        let (mut members, mut done) = (vec![seed], 0);
        while let Some(&triangle) = members.get(done) {
            done += 1;
            let others = (3 * triangle..3 * triangle + 3).filter_map(|side| surface.twin(side)).map(|twin| twin / 3);
            members.extend(others.filter(|&other| !std::mem::replace(&mut seen[other as usize], true)));
        }
        let samples = [0, 1, 2, 3].map(|k| members[k * (members.len() - 1) / 3]);
        patches.push(Patch { samples, closed: surface.role(seed) == Role::Solid });
    }
    patches
}

impl Body for Thinned {
    fn obb(&self) -> Obb {
        self.0.obb()
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        Body::bounding_box(&self.0, pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        &self.0
    }

    fn engine(&self, other: &dyn Body) -> Option<Box<dyn Engine>> {
        self.0.engine(other)
    }

    /// Answers are checked against the whole mesh, which they are meant to hold for.
    fn sketch(&self) -> Option<Sketch> {
        self.0.surface.origin.as_ref().and_then(|origin| origin.whole()).unwrap_or(&self.0).sketch()
    }

    /// The whole mesh is shared, and does not count.
    fn memory(&self) -> usize {
        let names = |origin: &Arc<Origin>| bytes(&origin.triangles) + bytes(&origin.vertices);
        self.0.memory() + self.0.surface.origin.as_ref().map_or(0, names)
    }
}
