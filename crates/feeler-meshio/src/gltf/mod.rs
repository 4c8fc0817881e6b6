//! glTF 2, as text or as GLB: the meshes of its default scene, under its nodes. Its unit is the metre.
//!
//! The `gltf` crate reads the container and describes the data. It rounds the placements of nodes to `f32`, which would
//! move a part by more than its tolerance, so the nodes are taken from the JSON itself.

mod buffers;

use crate::scene::{Affine, Link, Node, Scene};
use crate::soup::Soup;
use crate::{Place, ReadError};
use buffers::Buffers;
use feeler_geom::{DMat3, DQuat, DVec3};
use feeler_io::text::decode;
use feeler_io::tree::{MAX_INSTANCES, Placement, Target, clean_name};
use gltf::json::Root;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;

/// Millimetres in the unit.
const METRE: f64 = 1e3;
const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// Words in the names of the extensions that are read, or that leave the shape alone.
const KNOWN_EXTENSIONS: [&str; 6] =
    [INSTANCING, "KHR_mesh_quantization", "_materials_", "_texture_", "_lights_", "_techniques_"];
/// The magic word, the version and the length.
const GLB_HEADER: usize = 12;

struct Document<'a> {
    root: &'a Root,
    buffers: Buffers<'a>,
    scene: Scene,
    /// What each mesh became, by its index and the bits of its morph weights.
    bodies: HashMap<(usize, Vec<u64>), Option<Target>>,
    instances: usize,
    loose: usize,
}

fn unreadable(error: impl std::fmt::Display) -> ReadError {
    ReadError::Unreadable(format!("the glTF is damaged or cut short: {}", error.to_string().escape_debug()))
}

pub(crate) fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Scene, ReadError> {
    let glb = match bytes.strip_prefix(b"glTF").map(|header| header.get(4..).and_then(<[u8]>::first_chunk)) {
        None => None,
        Some(Some(&length)) if u32::from_le_bytes(length) as usize >= GLB_HEADER => {
            let declared = &bytes[..bytes.len().min(u32::from_le_bytes(length) as usize)];
            Some(gltf::Glb::from_slice(declared).map_err(unreadable)?)
        }
        Some(_) => return Err(unreadable("it ends within its header")),
    };
    let text = decode(glb.as_ref().map_or(bytes, |glb| &glb.json))?;
    let text = text.trim_end_matches('\0');
    let mut json: Value = serde_json::from_str(text).map_err(unreadable)?;
    check_version(&json)?;
    json["buffers"].take();
    let root = Root::from_str(text).map_err(unreadable)?;

    let buffers = Buffers::new(&root, glb.as_ref().and_then(|glb| glb.bin.as_deref()), folder);
    let scene = Scene { unit: METRE, ..Scene::default() };
    Document { root: &root, buffers, scene, bodies: HashMap::new(), instances: 0, loose: 0 }.read(&json)
}

fn check_version(json: &Value) -> Result<(), ReadError> {
    if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(ReadError::Unreadable("only version 2 of glTF is supported".into()));
    }
    let mut required = list(&json["extensionsRequired"]).iter().filter_map(Value::as_str);
    match required.find(|name| !KNOWN_EXTENSIONS.iter().any(|known| name.contains(known))) {
        Some(name) => Err(ReadError::Unreadable(format!("the extension {name:?} is not supported; export without it"))),
        None => Ok(()),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

/// The member of a node, which the schema has checked, or its default.
fn numbers<const N: usize>(value: &Value, default: [f64; N]) -> [f64; N] {
    list(value).iter().filter_map(Value::as_f64).collect::<Vec<_>>().try_into().unwrap_or(default)
}

/// A placement in metres from its translation, rotation and scale.
fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> Affine {
    let turn = DMat3::from_quat(DQuat::from_array(rotation).normalize());
    Affine { linear: turn * DMat3::from_diagonal(scale.into()), offset: translation.into() }
}

fn in_millimetres(placement: Affine) -> Affine {
    Affine { offset: METRE * placement.offset, ..placement }
}

impl Document<'_> {
    fn read(mut self, json: &Value) -> Result<Scene, ReadError> {
        let nodes = list(&json["nodes"]);
        let link = |child: usize| {
            let place = Place::Element("nodes", child);
            let node = nodes.get(child).ok_or_else(|| place.error("it is used, but is not in the file"))?;
            let placement = if node["matrix"].is_array() {
                let matrix = Affine::from_columns(numbers(&node["matrix"], [0.0; 16]));
                matrix.ok_or_else(|| place.error("its matrix is a perspective, and no placement"))?
            } else {
                let rotation = numbers(&node["rotation"], [0.0, 0.0, 0.0, 1.0]);
                compose(numbers(&node["translation"], [0.0; 3]), rotation, numbers(&node["scale"], [1.0; 3]))
            };
            Ok::<_, ReadError>(Link { placement: in_millimetres(placement), ..Link::to(Target::Node(child)) })
        };
        let children = |node: &Value| list(&node["children"]).iter().filter_map(index).collect::<Vec<usize>>();

        // A file without scenes is a library, and all of it is taken.
        let (scenes, shown) = (list(&json["scenes"]), index(&json["scene"]).unwrap_or(0));
        let mut waiting: Vec<usize> = match scenes.get(shown) {
            Some(scene) => list(&scene["nodes"]).iter().filter_map(index).collect(),
            None if scenes.is_empty() => {
                let used: std::collections::HashSet<usize> = nodes.iter().flat_map(children).collect();
                (0..nodes.len()).filter(|node| !used.contains(node)).collect()
            }
            None => return Err(Place::Element("scenes", shown).error("it is to be shown, but is not in the file")),
        };
        self.scene.warn(scenes.len().saturating_sub(1), "scenes besides the default one, left out");
        self.scene.roots = waiting.iter().map(|&root| link(root)).collect::<Result<_, _>>()?;
        for mesh in 0..if nodes.is_empty() { self.root.meshes.len() } else { 0 } {
            let body = self.body(mesh, &[])?;
            self.scene.roots.extend(body);
        }

        // Only the nodes of the scene are read, each of them once.
        self.scene.nodes = vec![Node { name: String::new(), links: Vec::new() }; nodes.len()];
        let mut is_read = vec![false; nodes.len()];
        while let Some(next) = waiting.pop() {
            if std::mem::replace(&mut is_read[next], true) {
                continue;
            }
            let (node, mut links) = (&nodes[next], self.meshes_of(&nodes[next], next)?);
            let name = node["name"].as_str().map(clean_name).filter(|name| !name.is_empty());
            let name = name.or_else(|| links.first().map(|mesh| mesh.label.clone())).unwrap_or_default();
            for child in children(node) {
                links.push(link(child)?);
                waiting.push(child);
            }
            self.scene.nodes[next] = Node { name, links };
        }
        self.scene.warn(self.loose, "sets of points and lines, which are no part of the surface");
        Ok(self.scene)
    }

    /// The node's mesh, once or for each of its instances.
    fn meshes_of(&mut self, node: &Value, number: usize) -> Result<Vec<Link>, ReadError> {
        let place = Place::Element("nodes", number);
        let Some(mesh) = index(&node["mesh"]) else { return Ok(Vec::new()) };
        if !node["skin"].is_null() {
            return Err(place.error("its mesh is skinned, which is not supported; apply the pose before the export"));
        }
        let Some(body) = self.body(mesh, list(&node["weights"]))? else { return Ok(Vec::new()) };
        let attributes = &node["extensions"][INSTANCING]["attributes"];
        let [translations, rotations, scales] =
            ["TRANSLATION", "ROTATION", "SCALE"].map(|name| index(&attributes[name]));
        let Some(counted) = translations.or(rotations).or(scales) else { return Ok(vec![body]) };

        let count =
            self.root.accessors.get(counted).map_or(0, |accessor| accessor.count.0.min(2 * MAX_INSTANCES) as usize);
        self.instances += count;
        if self.instances as u64 > MAX_INSTANCES {
            return Err(ReadError::Limit(format!("the assembly has more than {MAX_INSTANCES} instances")));
        }
        let translations = translations.map_or(Ok(vec![[0.0; 3]; count]), |own| self.buffers.read(own))?;
        let rotations = rotations.map_or(Ok(vec![[0.0, 0.0, 0.0, 1.0]; count]), |own| self.buffers.read(own))?;
        let scales = scales.map_or(Ok(vec![[1.0; 3]; count]), |own| self.buffers.read(own))?;
        if rotations.len() != count || scales.len() != count {
            return Err(place.error("the attributes of its instances differ in their counts"));
        }
        let placement = |at: usize| in_millimetres(compose(translations[at], rotations[at], scales[at]));
        Ok((0..count).map(|at| Link { placement: placement(at).after(&body.placement), ..body.clone() }).collect())
    }

    /// A mesh at the node's morph weights, or else at its own.
    fn body(&mut self, number: usize, weights: &[Value]) -> Result<Option<Link>, ReadError> {
        let place = Place::Element("meshes", number);
        let mesh = self.root.meshes.get(number).ok_or_else(|| place.error("it is used, but is not in the file"))?;
        let weights: Vec<f64> = match weights {
            [] => mesh.weights.iter().flatten().map(|&weight| weight.into()).collect(),
            _ => weights.iter().filter_map(Value::as_f64).collect(),
        };
        let key = (number, weights.iter().map(|weight| weight.to_bits()).collect());
        if !self.bodies.contains_key(&key) {
            let soup = self.soup(&mesh.primitives, &weights, place)?;
            self.bodies.insert(key.clone(), self.scene.add_body(soup));
        }
        let label = clean_name(mesh.name.as_deref().unwrap_or_default());
        Ok(self.bodies[&key].map(|target| Link { target, label, placement: Affine::scaling(DVec3::splat(METRE)) }))
    }

    /// All primitives make one mesh, since a body is cut into them by its materials.
    fn soup(&mut self, primitives: &[Primitive], weights: &[f64], place: Place) -> Result<Soup, ReadError> {
        let mut soup = Soup::default();
        soup.single = true;
        soup.is_cloud = primitives.iter().all(|primitive| primitive.mode == Checked::Valid(Mode::Points));
        let mut shared = HashMap::new();
        for primitive in primitives {
            let Checked::Valid(mode) = primitive.mode else { return Err(place.error("a primitive's mode is unknown")) };
            let is_surface = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
            let positions = primitive.attributes.get(&Checked::Valid(Semantic::Positions));
            let Some(positions) = positions.filter(|_| is_surface || soup.is_cloud) else {
                self.loose += 1;
                continue;
            };

            // Primitives often index one list of vertices.
            let targets = primitive.targets.iter().flatten().zip(weights).filter(|(_, weight)| **weight != 0.0);
            let moves: Vec<(usize, u64)> =
                targets.filter_map(|(target, weight)| Some((target.positions?.value(), weight.to_bits()))).collect();
            let key = (positions.value(), moves);
            if !shared.contains_key(&key) {
                let mut vertices: Vec<DVec3> = self.buffers.read(key.0)?.into_iter().map(DVec3::from_array).collect();
                for &(accessor, weight) in &key.1 {
                    for (vertex, step) in vertices.iter_mut().zip(self.buffers.read(accessor)?) {
                        *vertex += f64::from_bits(weight) * DVec3::from_array(step);
                    }
                }
                shared.insert(key.clone(), (soup.vertices.len() as u32, vertices.len() as u32));
                soup.vertices.extend(vertices);
            }
            let (first, count) = shared[&key];

            let corner = |[index]: [f64; 1]| (0.0..count.into()).contains(&index).then(|| first + index as u32);
            let corners: Vec<u32> = match primitive.indices {
                Some(indices) => self.buffers.read(indices.value())?.into_iter().map(corner).collect::<Option<_>>(),
                None => self.buffers.spend(count as usize).map(|()| Some((first..first + count).collect()))?,
            }
            .ok_or_else(|| place.error(format!("a primitive uses a vertex beyond its {count}")))?;
            match mode {
                Mode::Triangles if !corners.len().is_multiple_of(3) => {
                    return Err(place.error(format!("{} corners make no whole number of triangles", corners.len())));
                }
                Mode::Triangles => {
                    soup.sizes.extend(std::iter::repeat_n(3, corners.len() / 3));
                    soup.corners.extend(corners);
                }
                Mode::Points => {}
                _ => soup.strip(&corners, mode == Mode::TriangleFan),
            }
        }
        Ok(soup)
    }
}
