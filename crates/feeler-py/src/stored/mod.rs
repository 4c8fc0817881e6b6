//! A shape as bytes, which is what its pickle holds.
//!
//! The bytes are [`MAGIC`], the version and the CRC-32 of the rest as little-endian `u32`s, and a [`Stored`] in
//! postcard's wire format. That format has no names: **the order of the fields and variants in this module is the
//! format.** A new variant goes last. Any other change needs a new version, and a reader for the old one.
//!
//! What is stored is the geometry that a body was built from, never a hierarchy. Reading builds the body again, with all
//! the checks of its constructor, so a later release reads the same bytes with its own solvers.

mod solid;

use feeler::bodies::{BodyRef, placed_bodies};
use feeler::mesh::Description;
use feeler::{Cable, Convex, DVec3, Shape, convex_shape};
use feeler_convex::{Kind, SupportMap};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const MAGIC: &[u8; 12] = b"FEELER-SHAPE";
const VERSION: u32 = 1;

type Error = Box<dyn std::error::Error + Send + Sync>;
type Point = [f64; 3];

#[derive(Serialize, Deserialize)]
struct Stored {
    /// Each once, however many parts are copies of it.
    bodies: Vec<Body>,
    parts: Vec<Part>,
}

#[derive(Serialize, Deserialize)]
struct Part {
    body: usize,
    pose: [f64; 7],
    path: String,
}

#[derive(Serialize, Deserialize)]
enum Body {
    Solid(solid::Solid),
    Mesh(Mesh),
    Convex { core: Core, margin: f64 },
    Cable { control_points: Vec<Point>, radius: f64 },
}

/// The fields of a [`Description`].
#[derive(Serialize, Deserialize)]
struct Mesh {
    vertices: Vec<Point>,
    triangles: Vec<[u32; 3]>,
    facets: Vec<u32>,
    names: Vec<Box<str>>,
    labels: Vec<u32>,
    tolerance: f64,
    weld: bool,
    hollow: bool,
}

#[derive(Serialize, Deserialize)]
enum Core {
    Point(Point),
    Segment([Point; 2]),
    Cuboid { half_extents: Point },
    Cylinder { half_height: f64, radius: f64 },
    Cone { half_height: f64, radius: f64 },
    Ellipsoid { radii: Point },
    Hull(Vec<Point>),
}

fn store_points(points: &[DVec3]) -> Vec<Point> {
    points.iter().map(DVec3::to_array).collect()
}

fn restore_points(points: Vec<Point>) -> Vec<DVec3> {
    points.into_iter().map(DVec3::from).collect()
}

impl Mesh {
    fn new(mesh: &feeler::Mesh) -> Self {
        let Description { vertices, triangles, facets, names, labels, tolerance, weld, hollow } = Description::of(mesh);
        Self { vertices: store_points(&vertices), triangles, facets, names, labels, tolerance, weld, hollow }
    }

    fn build(self) -> Result<feeler::Mesh, feeler::MeshError> {
        let Self { vertices, triangles, facets, names, labels, tolerance, weld, hollow } = self;
        Description { vertices: restore_points(vertices), triangles, facets, names, labels, tolerance, weld, hollow }
            .build()
    }
}

impl Core {
    fn new(convex: &Convex) -> Self {
        match convex.kind() {
            Kind::Point(point) => Self::Point(point.into()),
            Kind::Segment(ends) => Self::Segment(ends.map(Point::from)),
            Kind::Cuboid { half_extents } => Self::Cuboid { half_extents: half_extents.into() },
            Kind::Cylinder { half_height, radius } => Self::Cylinder { half_height, radius },
            Kind::Cone { half_height, radius } => Self::Cone { half_height, radius },
            Kind::Ellipsoid { radii } => Self::Ellipsoid { radii: radii.into() },
            Kind::Hull(hull) => Self::Hull(store_points(&hull.vertices)),
        }
    }

    fn build(self) -> Result<Convex, feeler::ConvexError> {
        match self {
            Self::Point(point) => Convex::point(point.into()),
            Self::Segment([start, end]) => Convex::segment(start.into(), end.into()),
            Self::Cuboid { half_extents } => Convex::cuboid(half_extents.into()),
            Self::Cylinder { half_height, radius } => Convex::cylinder(half_height, radius),
            Self::Cone { half_height, radius } => Convex::cone(half_height, radius),
            Self::Ellipsoid { radii } => Convex::ellipsoid(radii.into()),
            Self::Hull(points) => Convex::hull(&restore_points(points)),
        }
    }
}

impl Body {
    fn new(body: BodyRef<'_>) -> Result<Self, Error> {
        Ok(match body {
            BodyRef::Solid(solid) => Self::Solid(solid::Solid::new(solid)),
            BodyRef::Mesh(mesh) => Self::Mesh(Mesh::new(mesh)),
            BodyRef::Convex(convex) => Self::Convex { core: Core::new(convex), margin: convex.margin() },
            BodyRef::Cable(cable) => {
                Self::Cable { control_points: store_points(cable.control_points()), radius: cable.radius() }
            }
            BodyRef::Other => return Err("this kind of body cannot be stored".into()),
        })
    }

    fn build(self) -> Result<Shape, Error> {
        Ok(match self {
            Self::Solid(solid) => solid.build()?.shape(),
            Self::Mesh(mesh) => mesh.build()?.into(),
            Self::Convex { core, margin } => convex_shape(core.build()?.rounded(margin)?),
            Self::Cable { control_points, radius } => Cable::bezier(&restore_points(control_points), radius)?.into(),
        })
    }
}

pub fn write(shape: &Shape) -> Result<Vec<u8>, Error> {
    let (mut stored, mut numbers) = (Stored { bodies: Vec::new(), parts: Vec::new() }, HashMap::new());
    for placed in placed_bodies(shape) {
        let body = *numbers.entry(placed.body.identity()).or_insert(stored.bodies.len());
        if body == stored.bodies.len() {
            stored.bodies.push(Body::new(placed.body)?);
        }
        stored.parts.push(Part { body, pose: crate::poses::to_row(placed.pose), path: placed.path.to_owned() });
    }

    let content = postcard::to_stdvec(&stored)?;
    Ok([MAGIC, &VERSION.to_le_bytes()[..], &crc32fast::hash(&content).to_le_bytes(), &content].concat())
}

pub fn read(bytes: &[u8]) -> Result<Shape, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("the stored shape is damaged: {cause}");
    let rest = bytes.strip_prefix(MAGIC).ok_or("these bytes are not a stored Feeler shape")?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(|| damaged(&"it is cut short"))?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(format!(
            "the shape is stored in format {version}, and this Feeler reads up to {VERSION}; upgrade it"
        ));
    }
    let (checksum, content) = rest.split_first_chunk().ok_or_else(|| damaged(&"it is cut short"))?;
    if u32::from_le_bytes(*checksum) != crc32fast::hash(content) {
        return Err(damaged(&"its checksum does not match, so it was cut short or changed"));
    }
    build(content).map_err(|cause| damaged(&cause))
}

fn build(content: &[u8]) -> Result<Shape, Error> {
    let (Stored { bodies, parts }, []) = postcard::take_from_bytes(content)? else {
        return Err("there are bytes after its end".into());
    };
    let shapes: Vec<_> = bodies.into_par_iter().map(Body::build).collect::<Result<_, _>>()?;
    let place = |part: Part| -> Result<_, Error> {
        let shape = shapes.get(part.body).ok_or("a part names a body that does not exist")?;
        Ok((shape.clone(), crate::poses::from_row(&part.pose)?, part.path))
    };
    Ok(Shape::compound(parts.into_iter().map(place).collect::<Result<Vec<_>, _>>()?)?)
}
