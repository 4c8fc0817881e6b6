//! A body grown by a radius, as parry's round shapes are.

use feeler_contact::backend::verifier::Sketch;
use feeler_contact::backend::{
    Body, Boundary, BoundaryNode, Children, Located, Projection, Scratch, ShellPoints, Star, bodies, shape_of,
};
use feeler_contact::{Aabb, DVec2, DVec3, Pose, Shape};
use feeler_geom::{Obb, RevolvedBound};
use std::sync::Arc;

struct Rounded {
    /// One unmoved body.
    core: Shape,
    radius: f64,
}

pub(crate) fn rounded(core: Shape, radius: f64) -> Shape {
    if radius == 0.0 { core } else { shape_of(Arc::new(Rounded { core, radius })) }
}

impl Rounded {
    fn body(&self) -> &dyn Body {
        bodies(&self.core).next().expect("a shape has a body").0
    }

    fn skin(&self) -> &dyn Boundary {
        self.body().boundary()
    }
}

impl Body for Rounded {
    fn obb(&self) -> Obb {
        let obb = self.body().obb();
        Obb { half: obb.half + self.radius, ..obb }
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        self.body().bounding_box(pose).grown(self.radius)
    }

    fn boundary(&self) -> &dyn Boundary {
        self
    }

    fn sketch(&self) -> Option<Sketch> {
        self.body().sketch().map(|core| Sketch { radius: core.radius + self.radius, ..core })
    }

    fn memory(&self) -> usize {
        self.core.memory()
    }
}

impl Boundary for Rounded {
    fn root(&self) -> u32 {
        self.skin().root()
    }

    fn node<'a>(&'a self, node: u32, scratch: &'a mut Scratch) -> BoundaryNode<'a> {
        self.skin().node(node, scratch)
    }

    fn children(&self, node: u32) -> Children {
        self.skin().children(node)
    }

    fn locate(&self, leaf: u32, point: DVec3, parameters: DVec2) -> Option<Located> {
        self.skin().locate(leaf, point, parameters)
    }

    fn star(&self, leaf: u32, point: DVec3, located: &Located, towards: DVec3, star: &mut Star) {
        self.skin().star(leaf, point, located, towards, star);
    }

    fn overlap_tolerance(&self, leaf: u32, located: &Located) -> f64 {
        self.skin().overlap_tolerance(leaf, located)
    }

    fn revolved_bound(&self, node: u32) -> Option<&RevolvedBound> {
        self.skin().revolved_bound(node)
    }

    fn shells(&self) -> &[ShellPoints] {
        self.skin().shells()
    }

    fn has_inside(&self) -> bool {
        self.skin().has_inside()
    }

    fn skin_radius(&self) -> f64 {
        self.skin().skin_radius() + self.radius
    }

    fn contains(&self, point: DVec3, nearest: &Projection) -> Option<bool> {
        self.skin().contains(point, nearest)
    }
}
