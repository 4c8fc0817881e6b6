//! COLLADA 1.4 and 1.5: the meshes of the visual scene, under its nodes. Axes stay as stored, whatever `up_axis` says.

use crate::ReadError;
use crate::scene::{Affine, Link, Node, Scene};
use crate::soup::Soup;
use crate::text::integer;
use crate::xml::{self, Item, Tag};
use feeler_geom::{DMat3, DVec3};
use feeler_io::Archive;
use feeler_io::text::decode;
use feeler_io::tree::Target;
use std::borrow::Cow;
use std::collections::HashMap;

/// Millimetres in the unit of a file that names none.
const METRE: f64 = 1e3;
const PRIMITIVES: [&str; 5] = ["triangles", "polylist", "polygons", "tristrips", "trifans"];

struct Element<'a> {
    tag: Tag<'a>,
    text: Cow<'a, str>,
    children: Vec<Element<'a>>,
}

impl<'a> Element<'a> {
    fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag.name() == name)
    }

    fn first(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }

    fn require(&self, name: &'static str) -> Result<&Self, ReadError> {
        self.first(name).ok_or_else(|| self.tag.error(format!("has no <{name}>")))
    }

    fn input(&self, semantic: &str) -> Result<&Self, ReadError> {
        let found = self.all("input").find(|input| input.tag.get("semantic").is_some_and(|own| own == semantic));
        found.ok_or_else(|| self.tag.error(format!("has no input {semantic}")))
    }

    fn numbers<const N: usize>(&self) -> Result<[f64; N], ReadError> {
        xml::numbers(&self.text).ok_or_else(|| self.tag.error(format!("needs {N} numbers")))
    }

    /// Millimetres in its unit, if it has one of its own.
    fn unit(&self) -> Result<Option<f64>, ReadError> {
        let Some(unit) = self.first("asset").and_then(|asset| asset.first("unit")) else { return Ok(None) };
        // Some exporters write this one number in their own locale.
        let metres = xml::numbers(&unit.tag.get("meter").unwrap_or("1".into()).replace(',', "."));
        let metres =
            metres.filter(|[metres]| *metres > 0.0).ok_or_else(|| unit.tag.error("needs a length above zero"))?;
        Ok(Some(METRE * metres[0]))
    }
}

/// The root element.
fn parse(text: &str) -> Result<Element<'_>, ReadError> {
    let (mut open, mut root) = (Vec::<Element>::new(), None);
    xml::walk(text, |item| {
        match (item, open.last_mut()) {
            (Item::Open(tag), _) => open.push(Element { tag, text: "".into(), children: Vec::new() }),
            (Item::Text(text), Some(element)) if element.children.is_empty() => element.text += text,
            (Item::Text(_), _) => {}
            (Item::Close, _) => {
                let closed = open.pop();
                match open.last_mut() {
                    Some(parent) => parent.children.extend(closed),
                    None => root = closed,
                }
            }
        }
        Ok(())
    })?;
    root.filter(|root| root.tag.name() == "COLLADA").ok_or(ReadError::NotAMesh("it is no COLLADA document"))
}

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, ReadError> {
    let unpacked = Archive::is_zip(bytes).then(|| unpack(bytes)).transpose()?;
    let text = decode(unpacked.as_deref().unwrap_or(bytes))?;
    parse(&text).and_then(|root| read_scene(&root)).map_err(|error| xml::with_line(error, &text))
}

fn unpack(bytes: &[u8]) -> Result<Vec<u8>, ReadError> {
    let mut archive = Archive::new(bytes)?;
    let names: Vec<String> = archive.names().filter(|name| name.ends_with(".dae")).map(str::to_owned).collect();
    let [name] = &names[..] else {
        return Err(ReadError::Unreadable(format!("the archive holds {} COLLADA files, and not one", names.len())));
    };
    Ok(archive.read(name)?.unwrap_or_default())
}

/// An element, with the millimetres in the unit that holds for it.
type Found<'e, 'a> = (&'e Element<'a>, f64);

#[derive(Default)]
struct Document<'e, 'a> {
    scene: Scene,
    /// By their kind and their id. Exporters give one id to elements of different kinds.
    ids: HashMap<(&'e str, Cow<'e, str>), Found<'e, 'a>>,
    /// What each node and geometry became, by its address.
    targets: HashMap<*const Element<'a>, Option<Target>>,
    /// The elements of the scene's nodes, in their order.
    nodes: Vec<Found<'e, 'a>>,
    /// How many more numbers may be read. Sources can share one array any number of times.
    numbers_left: usize,
    lines: usize,
}

fn read_scene(root: &Element) -> Result<Scene, ReadError> {
    let mut document = Document { numbers_left: 3 * crate::limits::MAX_COPIED_TRIANGLES, ..Document::default() };
    document.scene.unit = root.unit()?.unwrap_or(METRE);
    document.index(root, METRE)?;
    let (shown, unit) = match root.first("scene").and_then(|scene| scene.first("instance_visual_scene")) {
        Some(instance) => document.find(instance, "url", "visual_scene")?,
        None => {
            let first = root.first("library_visual_scenes").and_then(|library| library.first("visual_scene"));
            (first.ok_or_else(|| root.tag.error("has no visual scene"))?, document.scene.unit)
        }
    };
    document.scene.roots = document.links(shown, unit)?;

    // Nodes wait in a list, since their chains may be too long for recursion, or closed.
    let mut next = 0;
    while let Some(&(element, unit)) = document.nodes.get(next) {
        document.scene.nodes[next].links = document.links(element, unit)?;
        next += 1;
    }
    document.scene.warn(document.lines, "sets of lines and curves, which are no part of the surface");
    Ok(document.scene)
}

impl<'e, 'a> Document<'e, 'a> {
    fn index(&mut self, element: &'e Element<'a>, outer_unit: f64) -> Result<(), ReadError> {
        let unit = element.unit()?.unwrap_or(outer_unit);
        self.numbers_left += element.text.len();
        if let Some(id) = element.tag.get("id") {
            self.ids.entry((element.tag.name(), id)).or_insert((element, unit));
        }
        element.children.iter().try_for_each(|child| self.index(child, unit))
    }

    /// The element of a kind that an attribute points at.
    fn find(&self, from: &Element, attribute: &str, kind: &'e str) -> Result<Found<'e, 'a>, ReadError> {
        let url = from.tag.require(attribute)?;
        let (file, id) = url.split_once('#').unwrap_or(("", &url));
        if !file.is_empty() {
            return Err(from.tag.error(format!("is kept in another file, {file:?}; export the scene as one file")));
        }
        let get = |id: String| self.ids.get(&(kind, id.into())).copied();
        let found =
            get(id.to_owned()).or_else(|| get(percent_encoding::percent_decode_str(id).decode_utf8_lossy().into()));
        found.ok_or_else(|| from.tag.error(format!("uses the <{kind}> {id:?}, which is not in the file")))
    }

    fn links(&mut self, parent: &'e Element<'a>, unit: f64) -> Result<Vec<Link>, ReadError> {
        let mut links = Vec::new();
        for child in &parent.children {
            links.extend(match child.tag.name() {
                "node" => Some(self.node((child, child.unit()?.unwrap_or(unit)))?),
                "instance_node" => Some(self.node(self.find(child, "url", "node")?)?),
                "instance_geometry" => self.geometry(self.find(child, "url", "geometry")?)?,
                "instance_controller" => {
                    return Err(child.tag.error("skins or morphs a mesh, which is not supported; apply the pose"));
                }
                _ => None,
            });
        }
        Ok(links)
    }

    fn node(&mut self, (element, unit): Found<'e, 'a>) -> Result<Link, ReadError> {
        let target = *self.targets.entry(element).or_insert_with(|| {
            self.nodes.push((element, unit));
            self.scene.nodes.push(Node { name: element.tag.label("id"), links: Vec::new() });
            Some(Target::Node(self.nodes.len() - 1))
        });
        let Affine { linear, offset } = transform(element)?;
        Ok(Link {
            placement: Affine { linear, offset: unit * offset },
            ..Link::to(target.expect("a node has a target"))
        })
    }

    fn geometry(&mut self, (element, unit): Found<'e, 'a>) -> Result<Option<Link>, ReadError> {
        if !self.targets.contains_key(&std::ptr::from_ref(element)) {
            let soup = match element.first("mesh") {
                Some(mesh) => self.mesh(mesh)?,
                None if element.first("spline").is_some() => {
                    self.lines += 1;
                    Soup::default()
                }
                None => return Err(element.tag.error("holds no <mesh>; export it as triangles")),
            };
            self.targets.insert(element, self.scene.add_body(soup));
        }
        let link =
            |target| Link { target, label: element.tag.label("id"), placement: Affine::scaling(DVec3::splat(unit)) };
        Ok(self.targets[&std::ptr::from_ref(element)].map(link))
    }

    fn mesh(&mut self, mesh: &'e Element<'a>) -> Result<Soup, ReadError> {
        let mut soup = Soup::default();
        self.lines += mesh.all("lines").chain(mesh.all("linestrips")).count();
        let mut sets = mesh.children.iter().filter(|child| PRIMITIVES.contains(&child.tag.name())).peekable();
        if sets.peek().is_some() {
            self.positions(mesh, &mut soup)?;
        }
        sets.try_for_each(|set| primitives(set, &mut soup))?;
        Ok(soup)
    }

    fn positions(&mut self, mesh: &'e Element<'a>, soup: &mut Soup) -> Result<(), ReadError> {
        // Ids are often repeated from mesh to mesh, so the nearest element of an id is meant.
        let nearest = |from: &Element, among: &'e Element<'a>, kind: &'static str| {
            let url = from.tag.require("source")?;
            let own = among.all(kind).find(|one| one.tag.get("id").as_deref() == Some(url.trim_start_matches('#')));
            own.map_or_else(|| self.find(from, "source", kind).map(|found| found.0), Ok)
        };
        let source = nearest(mesh.require("vertices")?.input("POSITION")?, mesh, "source")?;
        let accessor = source.require("technique_common")?.require("accessor")?;
        let array = nearest(accessor, source, "float_array")?;
        let (count, offset) = (accessor.tag.whole("count")?, accessor.tag.whole_or("offset", 0)?);
        let stride = accessor.tag.whole_or("stride", 1)?;

        // A parameter without a name is passed over.
        let params = accessor.all("param").enumerate().filter(|(_, param)| param.tag.get("name").is_some());
        let columns: Vec<usize> = params.map(|(column, _)| column).take(3).collect();
        let columns: [usize; 3] = columns.try_into().unwrap_or([0, 1, 2]);
        if columns[2] >= stride {
            return Err(accessor.tag.error("does not give three coordinates for a vertex"));
        }
        self.numbers_left = (self.numbers_left.checked_sub(array.text.len())).ok_or_else(|| {
            ReadError::Limit("so many meshes share their arrays that the file is beyond the limit".into())
        })?;

        let mut words = array.text.split_ascii_whitespace().skip(offset).map(str::as_bytes);
        for _ in 0..count {
            let mut vertex = DVec3::ZERO;
            for column in 0..stride {
                let word = words.next().ok_or_else(|| array.tag.error(format!("is too short for {count} vertices")))?;
                if let Some(axis) = columns.iter().position(|&own| own == column) {
                    vertex[axis] = soup.numbers.coordinate(Some(word), array.tag.place)?;
                }
            }
            soup.vertices.push(vertex);
        }
        Ok(())
    }
}

/// The product of a node's transformations, of which the last acts first.
fn transform(node: &Element) -> Result<Affine, ReadError> {
    use feeler_io::tree::Placement;
    let mut all = Affine::IDENTITY;
    for child in &node.children {
        let step = match child.tag.name() {
            "matrix" => {
                let rows: [f64; 16] = child.numbers()?;
                let columns = std::array::from_fn(|index| rows[index % 4 * 4 + index / 4]);
                Affine::from_columns(columns).ok_or_else(|| child.tag.error("is a perspective, and no placement"))?
            }
            "translate" => Affine { offset: child.numbers()?.into(), ..Affine::IDENTITY },
            "scale" => Affine::scaling(child.numbers()?.into()),
            "rotate" => {
                let [x, y, z, degrees] = child.numbers()?;
                let turn = |axis| DMat3::from_axis_angle(axis, degrees.to_radians());
                Affine {
                    linear: DVec3::new(x, y, z).try_normalize().map_or(DMat3::IDENTITY, turn),
                    offset: DVec3::ZERO,
                }
            }
            "lookat" => {
                let numbers: [f64; 9] = child.numbers()?;
                let [eye, target, up] = [0, 3, 6].map(|first| DVec3::from_slice(&numbers[first..]));
                let back = (eye - target).normalize();
                let right = up.cross(back).normalize();
                Affine { linear: DMat3::from_cols(right, back.cross(right), back), offset: eye }
            }
            "skew" => return Err(child.tag.error("is not supported; export transformations as matrices")),
            _ => continue,
        };
        all = all.after(&step);
    }
    Ok(all)
}

/// Adds a set of triangles, polygons, strips or fans. Each corner has an index for every input, of which one is its vertex.
fn primitives(set: &Element, soup: &mut Soup) -> Result<(), ReadError> {
    if set.first("ph").is_some() {
        return Err(set.tag.error("has a polygon with holes, which is not supported; export triangles"));
    }
    let offsets = set.all("input").map(|input| input.tag.whole_or("offset", 0));
    let stride = 1 + offsets.collect::<Result<Vec<_>, _>>()?.into_iter().max().unwrap_or(0);
    let own = set.input("VERTEX")?.tag.whole_or("offset", 0)?;
    let count = soup.vertices.len();
    let corners = |list: &Element| {
        let index = |word: &str| {
            let index = integer(word.as_bytes()).filter(|&index| (0..count as i64).contains(&index));
            index.map(|index| index as u32).ok_or_else(|| list.tag.error(format!("uses a vertex beyond its {count}")))
        };
        list.text.split_ascii_whitespace().skip(own).step_by(stride).map(index).collect::<Result<Vec<u32>, _>>()
    };

    let (kind, first, declared) = (set.tag.name(), soup.corners.len(), set.tag.whole_or("count", 0)?);
    let mut sizes = Vec::new();
    for list in set.all("p") {
        let corners = corners(list)?;
        match kind {
            "tristrips" | "trifans" => soup.strip(&corners, kind == "trifans"),
            _ => {
                sizes.push(corners.len());
                soup.corners.extend(corners);
            }
        }
    }

    // The corners of triangles and polygons are now cut into facets.
    let corners = if sizes.is_empty() { Vec::new() } else { soup.corners.split_off(first) };
    match kind {
        "triangles" => sizes = vec![3; corners.len() / 3],
        "polylist" if !corners.is_empty() => {
            let counts = set.require("vcount")?;
            let size = |word: &str| {
                word.parse::<u32>().map(|size| size as usize).map_err(|_| counts.tag.error("needs whole numbers"))
            };
            sizes = counts.text.split_ascii_whitespace().map(size).collect::<Result<_, _>>()?;
        }
        "polygons" | "polylist" => {}
        _ => return Ok(()),
    }
    if sizes.iter().sum::<usize>() != corners.len() || sizes.len() < declared {
        return Err(set
            .tag
            .error(format!("declares {declared} faces, which its {} corners do not fit", corners.len())));
    }
    let mut rest = &corners[..];
    for size in sizes {
        soup.corners.extend(rest.split_off(..size).unwrap_or_default());
        soup.end_facet(size);
    }
    Ok(())
}
