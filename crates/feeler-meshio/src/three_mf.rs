//! The 3D Manufacturing Format: its core, and the production extension that keeps objects in further model files.

use crate::ReadError;
use crate::scene::{Affine, Link, Node, Scene};
use crate::soup::Soup;
use crate::text::shown;
use crate::xml::{self, Item, Tag};
use feeler_geom::{DMat3, DVec3};
use feeler_io::Archive;
use feeler_io::text::decode;
use feeler_io::tree::Target;
use percent_encoding::percent_decode_str;
use std::collections::{HashMap, HashSet};

const UNITS: [(&str, f64); 6] =
    [("micron", 1e-3), ("millimeter", 1.0), ("centimeter", 10.0), ("inch", 25.4), ("foot", 304.8), ("meter", 1e3)];
/// Words in the namespaces of the extensions that are read, or that leave the shape alone.
const KNOWN_EXTENSIONS: [&str; 4] = ["/production/", "/material/", "/slice/", "/trianglesets/"];
/// Elements that give a shape in another way than by plain triangles.
const OTHER_SHAPES: [&str; 4] = ["beamlattice", "booleanshape", "displacementmesh", "levelset"];

#[derive(Default)]
struct Package {
    scene: Scene,
    /// The node of each object that has been named, by its model file and its id.
    objects: HashMap<(String, usize), usize>,
    defined: HashSet<usize>,
    /// The model files that objects are said to be in.
    files: Vec<String>,
    left_out: usize,
}

/// One model file, as it is being read.
struct Model<'a> {
    package: &'a mut Package,
    file: &'a str,
    /// Millimetres in its unit.
    unit: f64,
    depth: usize,
    /// The open object's node, depth and mesh.
    object: Option<(usize, usize, Soup)>,
    is_wanted: bool,
}

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, ReadError> {
    let mut archive = Archive::new(bytes)?;
    let mut package = Package { files: vec![root_model(&mut archive)?], ..Package::default() };
    let (mut next, mut seen) = (0, HashSet::new());
    while let Some(file) = package.files.get(next).cloned() {
        next += 1;
        if !seen.insert(file.clone()) {
            continue;
        }
        let missing = || ReadError::Unreadable(format!("the model file {file:?} is not in the archive"));
        let bytes = archive.read(&file)?.ok_or_else(missing)?;
        let text = decode(&bytes)?;
        let mut model =
            Model { package: &mut package, file: &file, unit: 1.0, depth: 0, object: None, is_wanted: true };
        xml::walk(&text, |item| model.take(item))
            .map_err(|error| ReadError::Unreadable(format!("in {file:?}: {}", xml::with_line(error, &text))))?;
    }

    let undefined = package.objects.iter().filter(|(_, node)| !package.defined.contains(node));
    if let Some(((file, id), _)) = undefined.min() {
        return Err(ReadError::Unreadable(format!("object {id} is used, but is not in {file:?}")));
    }
    package.scene.warn(package.left_out, "supports and other objects that are no part of the model, left out");
    Ok(package.scene)
}

/// A path in the package as the archive knows it.
fn entry(path: &str) -> String {
    percent_decode_str(path).decode_utf8_lossy().trim_start_matches('/').to_lowercase()
}

/// The model that the package's relationships start from.
fn root_model(archive: &mut Archive) -> Result<String, ReadError> {
    let mut root = None;
    xml::walk(&decode(&archive.read("_rels/.rels")?.unwrap_or_default())?, |item| {
        if let Item::Open(tag) = item
            && tag.get("Type").is_some_and(|kind| kind.ends_with("/3dmodel"))
        {
            root = root.take().or(Some(entry(&tag.require("Target")?)));
        }
        Ok(())
    })?;
    Ok(root.unwrap_or_else(|| "3d/3dmodel.model".to_owned()))
}

impl Model<'_> {
    fn take(&mut self, item: Item) -> Result<(), ReadError> {
        match item {
            Item::Open(tag) => {
                self.depth += 1;
                self.open(&tag)
            }
            Item::Close => {
                let closed = self.object.take_if(|object| object.1 == self.depth);
                self.depth -= 1;
                closed.map_or(Ok(()), |(node, _, soup)| self.close_object(node, soup))
            }
            Item::Text(_) => Ok(()),
        }
    }

    fn open(&mut self, tag: &Tag) -> Result<(), ReadError> {
        match (tag.name(), &mut self.object) {
            ("vertex", Some((.., soup))) => {
                let mut coordinate =
                    |name| soup.numbers.coordinate(Some(tag.require(name)?.trim().as_bytes()), tag.place);
                let vertex = DVec3::new(coordinate("x")?, coordinate("y")?, coordinate("z")?);
                soup.vertices.push(vertex);
            }
            ("triangle", Some((.., soup))) => {
                for name in ["v1", "v2", "v3"] {
                    soup.corner(tag.whole(name)? as i64, soup.vertices.len(), tag.place)?;
                }
                soup.end_facet(3);
            }
            ("component", &mut Some((node, ..))) => {
                let link = self.link(tag)?;
                self.package.scene.nodes[node].links.push(link);
            }
            ("model", None) if self.depth == 1 => self.open_model(tag)?,
            ("object", None) => {
                let id = tag.whole("id")?;
                let node = self.node(self.file.to_owned(), id);
                if !self.package.defined.insert(node) {
                    return Err(tag.error(format!("has the id {id}, which another has too")));
                }
                let name = tag.label("partnumber");
                self.package.scene.nodes[node].name = if name.is_empty() { format!("object {id}") } else { name };
                self.is_wanted = tag.get("type").is_none_or(|kind| kind == "model" || kind == "surface");
                self.object = Some((node, self.depth, Soup::default()));
            }
            // Only the root model builds anything.
            ("item", None) if self.file == self.package.files[0] => {
                let link = self.link(tag)?;
                self.package.scene.roots.push(link);
            }
            (name, Some(_)) if OTHER_SHAPES.contains(&name) => {
                return Err(tag.error("is not supported; export the model as plain triangles"));
            }
            _ => {}
        }
        Ok(())
    }

    fn open_model(&mut self, tag: &Tag) -> Result<(), ReadError> {
        let name = tag.get("unit").unwrap_or("millimeter".into());
        let unit = UNITS.iter().find(|unit| name.trim().eq_ignore_ascii_case(unit.0));
        self.unit = unit.ok_or_else(|| tag.error(format!("has the unknown unit {}", shown(name.as_bytes()))))?.1;
        if self.file == self.package.files[0] {
            self.package.scene.unit = self.unit;
        }
        for prefix in tag.get("requiredextensions").unwrap_or_default().split_ascii_whitespace() {
            let namespace = tag.get(prefix).unwrap_or(prefix.into());
            if !KNOWN_EXTENSIONS.iter().any(|known| namespace.contains(known)) {
                return Err(tag.error(format!("requires the extension {namespace:?}, which is not supported")));
            }
        }
        Ok(())
    }

    fn close_object(&mut self, node: usize, soup: Soup) -> Result<(), ReadError> {
        let scene = &mut self.package.scene;
        if !self.is_wanted {
            scene.nodes[node].links.clear();
            self.package.left_out += 1;
        } else if let Some(body) = scene.add_body(soup) {
            scene.nodes[node]
                .links
                .push(Link { placement: Affine::scaling(DVec3::splat(self.unit)), ..Link::to(body) });
        }
        Ok(())
    }

    fn node(&mut self, file: String, id: usize) -> usize {
        let nodes = &mut self.package.scene.nodes;
        *self.package.objects.entry((file, id)).or_insert_with(|| {
            nodes.push(Node { name: String::new(), links: Vec::new() });
            nodes.len() - 1
        })
    }

    /// What a component or an item places. Its matrix is in rows, for points that are rows too.
    fn link(&mut self, tag: &Tag) -> Result<Link, ReadError> {
        let file = tag.get("path").map(|path| entry(&path));
        self.package.files.extend(file.clone());
        let mut link =
            Link::to(Target::Node(self.node(file.unwrap_or_else(|| self.file.to_owned()), tag.whole("objectid")?)));
        if let Some(text) = tag.get("transform") {
            let rows: [f64; 12] = xml::numbers(&text).ok_or_else(|| tag.error("needs 12 numbers for its transform"))?;
            link.placement =
                Affine { linear: DMat3::from_cols_slice(&rows), offset: self.unit * DVec3::from_slice(&rows[9..]) };
        }
        Ok(link)
    }
}
