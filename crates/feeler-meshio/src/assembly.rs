//! What a mesh file holds: meshes in their places, with names.

use crate::limits::MAX_COPIED_TRIANGLES;
use crate::{Format, ReadError};
use feeler_geom::{Aabb, Pose};
use feeler_io::SelectError;
use feeler_io::tree::number_repeats;
use feeler_mesh::{Mesh, MeshBuilder, MeshPart, Shape};
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

/// The meshes of a file in their places. [`Reader::read_assembly`](crate::Reader::read_assembly) makes it.
///
/// A 3MF, glTF or COLLADA file has an instance for each use of a mesh. Any other file is one instance.
#[derive(Clone, Debug)]
pub struct MeshAssembly {
    instances: Arc<[PlacedMesh]>,
    /// The parts of a sole instance, once they have been asked for.
    pieces: Arc<OnceLock<Vec<PlacedMesh>>>,
    header: Arc<Header>,
}

/// What holds for the whole file.
#[derive(Debug)]
struct Header {
    format: Format,
    unit: Option<f64>,
    warnings: Vec<String>,
}

/// One mesh in one place.
#[derive(Clone, Debug)]
pub struct PlacedMesh {
    pub(crate) path: Arc<str>,
    pub(crate) name: Arc<str>,
    pub(crate) pose: Pose,
    pub(crate) shape: Shape,
}

impl PlacedMesh {
    /// Where it is in the tree, such as `arm/wrist/bolt:3`. No other has the same path.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The name of its object or node, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What takes the mesh into the frame of the file. Scaling and mirroring are part of the mesh.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The mesh in its own frame.
    pub fn mesh(&self) -> &Mesh {
        Mesh::of(&self.shape).expect("it was made from a mesh")
    }

    /// The same for queries. Instances of one mesh share it.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }
}

impl MeshAssembly {
    pub(crate) fn new(instances: Vec<PlacedMesh>, format: Format, unit: Option<f64>, warnings: Vec<String>) -> Self {
        assert!(!instances.is_empty(), "an assembly has at least one instance");
        Self {
            instances: instances.into(),
            pieces: Arc::default(),
            header: Arc::new(Header { format, unit, warnings }),
        }
    }

    pub(crate) fn of_mesh(mesh: Mesh, format: Format, warnings: Vec<String>) -> Self {
        let whole = PlacedMesh { path: "".into(), name: "".into(), pose: Pose::IDENTITY, shape: mesh.into() };
        Self::new(vec![whole], format, None, warnings)
    }

    /// The format that the content had, whatever the name said.
    pub fn format(&self) -> Format {
        self.header.format
    }

    /// The length in millimetres of the unit that the file states, if its format has units. Coordinates have then been
    /// converted to millimetres.
    pub fn unit(&self) -> Option<f64> {
        self.header.unit
    }

    /// What was left out or repaired, a sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.header.warnings
    }

    /// Every placed mesh. Those of one sub-assembly follow one another.
    pub fn instances(&self) -> &[PlacedMesh] {
        &self.instances
    }

    /// The instances or, where there is only one, its named objects and [separate shells](Mesh::parts).
    pub fn parts(&self) -> &[PlacedMesh] {
        let [whole] = &self.instances[..] else { return &self.instances };
        self.pieces.get_or_init(|| {
            let pieces = whole.mesh().parts();
            if pieces.len() == 1 && !whole.path.is_empty() {
                return vec![whole.clone()];
            }
            let step =
                |piece: &MeshPart| if piece.name().is_empty() { "body".into() } else { piece.name().replace('/', "_") };
            let path =
                |piece| if whole.path.is_empty() { step(piece) } else { format!("{}/{}", whole.path, step(piece)) };
            let mut paths: Vec<String> = pieces.iter().map(path).collect();
            number_repeats(&mut paths, |path| path);
            let place = |(piece, path): (MeshPart, String)| {
                let name = if piece.name().is_empty() { whole.name.clone() } else { piece.name().into() };
                PlacedMesh { path: path.into(), name, pose: whole.pose, shape: piece.into_mesh().into() }
            };
            pieces.into_iter().zip(paths).map(place).collect()
        })
    }

    /// The part or sub-assembly at a path, with its paths and poses unchanged. The first steps of the path may be left
    /// out where the rest fits in one place only.
    pub fn select(&self, path: &str) -> Result<Self, SelectError> {
        let found = feeler_io::select(self.parts(), PlacedMesh::path, path)?;
        Ok(Self { instances: found.clone().into(), pieces: Arc::new(found.into()), header: self.header.clone() })
    }

    /// The mesh, if there is only one and it has not been moved. [`Self::to_mesh`] always gives one.
    pub fn mesh(&self) -> Option<&Mesh> {
        if let [only] = &self.instances[..] { (only.pose == Pose::IDENTITY).then(|| only.mesh()) } else { None }
    }

    /// All instances as one mesh, each of them an object under its path. It fails if their repeats have over ten million
    /// triangles.
    pub fn to_mesh(&self) -> Result<Cow<'_, Mesh>, ReadError> {
        self.mesh().map_or_else(|| merge(self.instances.iter()).map(Cow::Owned), |mesh| Ok(Cow::Borrowed(mesh)))
    }

    /// All instances as one shape for queries. Where there are several, its features tell the path of theirs.
    pub fn shape(&self) -> Shape {
        if self.mesh().is_some() {
            return self.instances[0].shape.clone();
        }
        let parts = self.instances.iter().map(|one| (one.shape.clone(), one.pose, one.path()));
        Shape::compound(parts).expect("an assembly has at least one instance")
    }

    /// The smallest box that holds all instances.
    pub fn bounding_box(&self) -> Aabb {
        let place = |one: &PlacedMesh| {
            if one.pose.rotation() != Pose::IDENTITY.rotation() {
                return one.mesh().bounding_box(one.pose);
            }
            let own = one.mesh().bounding_box(Pose::IDENTITY);
            Aabb::from_points([own.min, own.max].map(|corner| corner + one.pose.translation()))
        };
        self.instances.par_iter().map(place).reduce(|| Aabb::EMPTY, |a, b| a.union(&b))
    }
}

/// The triangles of the instances whose mesh an earlier one has too.
fn repeated_triangles<'a>(instances: impl Iterator<Item = &'a PlacedMesh>) -> usize {
    let mut seen = HashSet::new();
    let repeats = instances.map(PlacedMesh::mesh).filter(|&mesh| !seen.insert(std::ptr::from_ref(mesh)));
    repeats.map(|mesh| mesh.triangles().len().max(mesh.vertices().len())).sum()
}

fn merge<'a>(instances: impl Iterator<Item = &'a PlacedMesh> + Clone) -> Result<Mesh, ReadError> {
    if repeated_triangles(instances.clone()) > MAX_COPIED_TRIANGLES {
        let cause = format!("as one mesh, its repeated parts would have more than {MAX_COPIED_TRIANGLES} triangles");
        return Err(ReadError::Limit(cause));
    }
    let placed = |one: &'a PlacedMesh| one.mesh().vertices().iter().map(|&vertex| one.pose.transform_point(vertex));
    let tolerance = instances.clone().map(|one| one.mesh().tolerance()).fold(0.0, f64::max);
    let mut builder = MeshBuilder::new(instances.clone().flat_map(placed).collect()).tolerance(tolerance);
    let mut first = 0;
    for one in instances {
        builder.object(&one.path);
        one.mesh().triangles().iter().try_for_each(|triangle| builder.facet(&triangle.map(|vertex| first + vertex)))?;
        first += one.mesh().vertices().len() as u32;
    }
    Ok(builder.build()?)
}

/// Exporters give each face or material of a body a node of its own. Open instances that close together become one, at
/// the path of the first, or the body would have no inside.
pub(crate) fn join_patches(instances: &mut Vec<PlacedMesh>) -> Result<(), ReadError> {
    let is_open = |one: &&PlacedMesh| !one.mesh().is_closed() && !one.mesh().is_point_cloud();
    let open = || instances.iter().filter(is_open);
    if open().count() < 2 || repeated_triangles(open()) > MAX_COPIED_TRIANGLES {
        return Ok(());
    }
    let material = |mesh: &Mesh| (0..mesh.triangles().len()).filter(|&one| mesh.bounds_material(one)).count();
    let merged = merge(open())?;
    if material(&merged) <= open().map(|one| material(one.mesh())).sum() {
        return Ok(());
    }

    let mut pieces = HashMap::<String, Vec<Mesh>>::new();
    merged.parts().into_iter().for_each(|piece| pieces.entry(piece.name().into()).or_default().push(piece.into_mesh()));
    for one in std::mem::take(instances) {
        if !is_open(&&one) {
            instances.push(one);
            continue;
        }
        let own = pieces.remove(one.path()).unwrap_or_default();
        let count = own.len();
        instances.extend(own.into_iter().enumerate().map(|(index, mesh)| {
            let path = if count == 1 { one.path.clone() } else { format!("{}/body:{}", one.path, index + 1).into() };
            PlacedMesh { path, name: one.name.clone(), pose: Pose::IDENTITY, shape: mesh.into() }
        }));
    }
    Ok(())
}
