//! The pieces of one of parry's shapes that lie near another shape, as one [`Shape`].
//!
//! A mesh is never converted whole, so its size costs nothing and a change to it cannot go unseen. Its triangles are
//! sheets, with one part for each plane. A corner that is pressed into a crease is under neither face of a whole mesh,
//! but still meets the rim of each part. In return, contacts on rims must be checked against the neighbours.

use super::cache::Cache;
use super::primitive::{Core, Primitive};
use super::source::Pieces;
use crate::ConvertError;
use crate::thresholds::patch::{FACING, ON_FACE, SAME_PLANE};
use feeler_contact::{DVec3, Pose, Shape};
use feeler_mesh::Mesh;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Patch {
    pub shape: Shape,
    /// One for each part of the shape. An exact shape has none: its parts are its subshapes.
    parts: Option<Arc<[Part]>>,
}

#[derive(Clone)]
enum Part {
    Body { subshape: u32 },
    Flat { normal: DVec3, mesh: Shape, subshapes: Vec<u32> },
}

/// A contact on the rim of a part, as [`Patch::rim_normal`] needs it.
pub(crate) struct RimContact {
    pub part: usize,
    pub point: DVec3,
    /// It points out of the patch.
    pub normal: DVec3,
    pub penetrates: bool,
    /// The query's angle.
    pub angle: f64,
    /// The sine of the angle by which a neighbour may lean towards the normal.
    pub tolerances: f64,
    /// A length that is small beside the bodies, and large beside rounding.
    pub step: f64,
}

impl Patch {
    pub fn exact(shape: &Shape) -> Self {
        Self { shape: shape.clone(), parts: None }
    }

    pub fn primitive(primitive: &Primitive) -> Result<Self, ConvertError> {
        Ok(Self { shape: primitive.build()?, parts: None })
    }

    /// There must be a piece. Unless `merged`, each triangle is a part, and so has contacts of its own.
    pub fn new(pieces: &Pieces, merged: bool, cache: &Cache) -> Result<Self, ConvertError> {
        let (mut shapes, mut parts) = (Vec::new(), Vec::new());
        let mut add_body = |subshape: u32, shape: Shape, pose: Pose| {
            parts.extend(std::iter::repeat_n(Part::Body { subshape }, shape.part_count()));
            shapes.push((shape, pose, ""));
        };
        for (subshape, pose, primitive) in &pieces.bodies {
            add_body(*subshape, cache.primitive(primitive)?, *pose);
        }

        // A triangle without area is its longest side.
        let mut planes = Planes::default();
        let origin = pieces.triangles.first().map_or(DVec3::ZERO, |(_, corners)| corners[0]);
        let size = pieces.triangles.iter().flat_map(|(_, corners)| corners).map(|corner| corner.distance(origin));
        let size = size.fold(f64::MIN_POSITIVE, f64::max);
        for &(subshape, corners @ [a, b, c]) in &pieces.triangles {
            match (b - a).cross(c - a).try_normalize() {
                Some(normal) => planes.add(subshape, corners, normal, merged.then(|| normal.dot(a - origin) / size)),
                None => {
                    let wire = Primitive { core: Core::Hull(corners.to_vec()), radius: 0.0 };
                    add_body(subshape, wire.build()?, Pose::IDENTITY);
                }
            }
        }

        for Coplanar { normal, corners, subshapes } in planes.all {
            let triangles = (0..subshapes.len() as u32).map(|index| [0, 1, 2].map(|k| 3 * index + k)).collect();
            let mesh = Shape::from(Mesh::new(corners, triangles)?);
            shapes.push((mesh.clone(), Pose::IDENTITY, ""));
            parts.push(Part::Flat { normal, mesh, subshapes });
        }
        Ok(Self { shape: Shape::compound(shapes)?, parts: Some(parts.into()) })
    }

    /// Parry's number for the piece that holds a point of a part.
    pub fn subshape(&self, part: usize, point: DVec3) -> u32 {
        match self.parts.as_ref().map(|parts| &parts[part]) {
            None => part as u32,
            Some(Part::Body { subshape }) => *subshape,
            Some(Part::Flat { subshapes, .. }) if subshapes.len() == 1 => subshapes[0],
            Some(Part::Flat { mesh, subshapes, .. }) => {
                let foot = Mesh::of(mesh).and_then(|mesh| mesh.project(point).ok());
                subshapes[foot.map_or(0, |foot| foot.triangle)]
            }
        }
    }

    /// The normal that a contact on a rim should have, or none if it is only an artefact of the cut between the parts.
    pub fn rim_normal(&self, contact: &RimContact) -> Option<DVec3> {
        let &RimContact { part, point, normal, penetrates, angle, tolerances, step } = contact;
        let parts = self.parts.as_deref().filter(|parts| parts.len() > 1);
        let Some(Part::Flat { normal: face, .. }) = parts.map(|parts| &parts[part]) else { return Some(normal) };
        let cosine = face.dot(normal);
        if cosine.abs() >= 1.0 - ON_FACE {
            return Some(normal);
        }

        // A step along the normal ends nearer to a neighbour that leans towards it, by the cosine of the lean.
        let clear = self.shape.project(Pose::IDENTITY, point + normal * step).map_or(1.0, |foot| foot.distance / step);
        if clear * clear >= 1.0 - tolerances * tolerances {
            return Some(normal);
        }

        // The neighbour has the true minimum. But a body that rocks will soon need this one, and in penetration it may be
        // all that holds the body. With the face's normal it is no obstacle to sliding.
        (cosine.abs() > if penetrates { FACING } else { angle.cos() }).then(|| face * cosine.signum())
    }
}

struct Coplanar {
    normal: DVec3,
    corners: Vec<DVec3>,
    subshapes: Vec<u32>,
}

/// Triangles sorted by their planes, in the order in which those first came.
#[derive(Default)]
struct Planes {
    all: Vec<Coplanar>,
    indices: HashMap<[i64; 4], usize>,
}

impl Planes {
    /// Without an offset, the triangle stays alone.
    fn add(&mut self, subshape: u32, corners: [DVec3; 3], normal: DVec3, offset: Option<f64>) {
        let key = |offset: f64| normal.extend(offset).to_array().map(|value| (value / SAME_PLANE).round() as i64);
        let next = self.all.len();
        let index = offset.map_or(next, |offset| *self.indices.entry(key(offset)).or_insert(next));
        if index == next {
            self.all.push(Coplanar { normal, corners: Vec::new(), subshapes: Vec::new() });
        }
        self.all[index].corners.extend(corners);
        self.all[index].subshapes.push(subshape);
    }
}
