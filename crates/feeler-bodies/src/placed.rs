//! What a shape is made of, for those who draw or store it.

use feeler_brep::Solid;
use feeler_contact::Shape;
use feeler_contact::backend::{Body, bodies, part_path};
use feeler_convex::Convex;
use feeler_geom::Pose;
use feeler_mesh::Mesh;
use std::any::Any;

/// The geometry of one body. Copies of a part refer to the same address.
#[derive(Clone, Copy, Debug)]
pub enum BodyRef<'a> {
    /// An exact solid or sheet.
    Solid(&'a Solid),
    /// A triangle mesh or a point cloud.
    Mesh(&'a Mesh),
    /// A convex shape.
    Convex(&'a Convex),
    /// A cable.
    #[cfg(feature = "cable")]
    Cable(&'a feeler_cable::Cable),
    /// A bare point, or a body that only serves a search.
    Other,
}

/// One body in its place in a shape.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    /// Its geometry, in its own frame.
    pub body: BodyRef<'a>,
    /// Where it stands in the shape.
    pub pose: Pose,
    /// Its path, which may be empty.
    pub path: &'a str,
}

impl<'a> BodyRef<'a> {
    fn of(body: &'a dyn Body, solid: Option<&'a Solid>) -> Self {
        #[cfg(feature = "cable")]
        if let Some(cable) = (body as &dyn Any).downcast_ref() {
            return Self::Cable(cable);
        }
        (solid.map(Self::Solid))
            .or_else(|| (body as &dyn Any).downcast_ref().map(Self::Mesh))
            .or_else(|| crate::convex::as_convex(body).map(Self::Convex))
            .unwrap_or(Self::Other)
    }

    /// A number that the copies of one body share, and no other body has while the shape lives.
    pub fn identity(&self) -> usize {
        match *self {
            Self::Solid(solid) => std::ptr::from_ref(solid).addr(),
            Self::Mesh(mesh) => std::ptr::from_ref(mesh).addr(),
            Self::Convex(convex) => std::ptr::from_ref(convex).addr(),
            #[cfg(feature = "cable")]
            Self::Cable(cable) => std::ptr::from_ref(cable).addr(),
            Self::Other => 0,
        }
    }
}

/// The bodies of a shape, in the order of [`Feature::part_index`](feeler_contact::Feature::part_index).
pub fn placed_bodies(shape: &Shape) -> impl Iterator<Item = Placed<'_>> {
    let place = |(index, (body, pose))| Placed {
        body: BodyRef::of(body, Solid::of_part(shape, index)),
        pose,
        path: part_path(shape, index),
    };
    bodies(shape).enumerate().map(place)
}
