//! The convex shapes of parry and the exact ones, described by value, and how each becomes a [`Shape`].

use super::rounded::rounded;
use crate::ConvertError;
use crate::thresholds::conversion::{MAX_RADIUS, THINNEST};
use feeler_brep::Solid;
use feeler_contact::backend::{Wire, revision, shape_of};
use feeler_contact::{DQuat, DVec3, Pose, Shape};
use feeler_convex::convex_hull;
use feeler_mesh::Mesh;
use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Core {
    Ball(f64),
    /// Its half extents.
    Cuboid(DVec3),
    /// Its half height and its radius. Its axis is y.
    Cylinder(f64, f64),
    /// The same.
    Cone(f64, f64),
    /// The hull of these points, which may be a polygon, a segment or a point.
    Hull(Vec<DVec3>),
    Exact(Shape),
}

/// All within `radius` of a core.
#[derive(Clone)]
pub(crate) struct Primitive {
    pub core: Core,
    pub radius: f64,
}

impl Primitive {
    pub fn cuboid(half_extents: DVec3) -> Self {
        Self { core: Core::Cuboid(half_extents), radius: 0.0 }
    }

    /// Appends words that are equal only for equal primitives, also as part of a longer key.
    pub fn write_key(&self, key: &mut Vec<u64>) {
        let mut write = |kind: u64, numbers: &[f64]| {
            key.extend([kind, self.radius.to_bits()]);
            key.extend(numbers.iter().map(|number| number.to_bits()));
        };
        match &self.core {
            Core::Ball(radius) => write(0, &[*radius]),
            Core::Cuboid(half) => write(1, &half.to_array()),
            Core::Cylinder(half_height, radius) => write(2, &[*half_height, *radius]),
            Core::Cone(half_height, radius) => write(3, &[*half_height, *radius]),
            Core::Hull(points) => {
                write(4, &[points.len() as f64]);
                key.extend(points.iter().flat_map(|point| point.to_array().map(f64::to_bits)));
            }
            Core::Exact(shape) => {
                write(5, &[]);
                key.push(revision(shape));
            }
        }
    }

    pub fn build(&self) -> Result<Shape, ConvertError> {
        let radius = checked(self.radius)?;
        match self.core {
            // As a solid, it keeps its contact when its centre penetrates too.
            Core::Ball(own) if checked(own)? > 0.0 => Ok(rounded(Solid::sphere(own)?.shape(), radius)),
            Core::Ball(_) => hull(&[DVec3::ZERO], radius),
            Core::Cuboid(half) if is_flat(half.min_element(), half.max_element()) => {
                let half = half.map(|own| if is_flat(own, half.max_element()) { 0.0 } else { own });
                let sign = |corner: u8, bit: u8| if corner & bit == 0 { -1.0 } else { 1.0 };
                let corner = |index: u8| half * DVec3::new(sign(index, 1), sign(index, 2), sign(index, 4));
                hull(&(0..8).map(corner).collect::<Vec<_>>(), radius)
            }
            Core::Cuboid(half) => Ok(rounded(Solid::cuboid(half)?.shape(), radius)),
            Core::Cylinder(half_height, girth) | Core::Cone(half_height, girth) if is_flat(girth, half_height) => {
                hull(&[DVec3::NEG_Y * half_height, DVec3::Y * half_height], radius)
            }
            Core::Cylinder(half_height, girth) => upright(Solid::cylinder(raised(half_height, girth), girth)?, radius),
            Core::Cone(half_height, girth) => upright(Solid::cone(raised(half_height, girth), girth)?, radius),
            Core::Hull(ref points) => hull(points, radius),
            Core::Exact(ref shape) => Ok(shape.clone()),
        }
    }
}

fn checked(radius: f64) -> Result<f64, ConvertError> {
    if (0.0..MAX_RADIUS).contains(&radius) { Ok(radius) } else { Err(ConvertError::BadRadius(radius)) }
}

/// A negative length is not flat, so that the solid's constructor refuses it.
fn is_flat(length: f64, size: f64) -> bool {
    (0.0..=THINNEST * size).contains(&length)
}

fn raised(half_height: f64, radius: f64) -> f64 {
    if is_flat(half_height, radius) { THINNEST * radius } else { half_height }
}

fn hull(points: &[DVec3], radius: f64) -> Result<Shape, ConvertError> {
    let hull = convex_hull(points)?;
    if hull.dimension < 2 {
        let ends = [hull.vertices[0], hull.vertices[hull.vertices.len() - 1]];
        return Ok(shape_of(Arc::new(Wire::new(ends, radius))));
    }
    Ok(rounded(Mesh::new(hull.vertices, hull.triangles)?.into(), radius))
}

/// Parry's axis is y, and ours is z.
fn upright(solid: Solid, radius: f64) -> Result<Shape, ConvertError> {
    let pose = Pose::new(DVec3::ZERO, DQuat::from_rotation_x(-FRAC_PI_2))?;
    Ok(Shape::compound([(rounded(solid.shape(), radius), pose, "")])?)
}
