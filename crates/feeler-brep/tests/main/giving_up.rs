//! A projection or a count of crossings that fails is reported, and never taken for an answer.

use crate::parts::{finned, prism};
use crate::sketch::{built, p};
use feeler_contact::backend::*;
use feeler_contact::{Aabb, DVec2, DVec3, Pose, Query, QueryError, Shape};
use feeler_geom::Obb;
use std::sync::Arc;

/// A block with a fin, whose trims spoil what is found on it.
struct Spoilt {
    sound: Shape,
    spoil: fn(Located) -> Option<Located>,
}

impl Spoilt {
    fn shape(spoil: fn(Located) -> Option<Located>) -> Shape {
        shape_of(Arc::new(Self { sound: built(prism(&finned(), 2.0, false)).unwrap().shape(), spoil }))
    }

    fn body(&self) -> &dyn Body {
        bodies(&self.sound).next().unwrap().0
    }
}

impl Body for Spoilt {
    fn obb(&self) -> Obb {
        self.body().obb()
    }

    fn bounding_box(&self, pose: Pose) -> Aabb {
        self.body().bounding_box(pose)
    }

    fn boundary(&self) -> &dyn Boundary {
        self
    }

    fn memory(&self) -> usize {
        self.body().memory()
    }
}

impl Boundary for Spoilt {
    fn root(&self) -> u32 {
        self.body().boundary().root()
    }

    fn node<'a>(&'a self, node: u32, scratch: &'a mut Scratch) -> BoundaryNode<'a> {
        self.body().boundary().node(node, scratch)
    }

    fn children(&self, node: u32) -> Children {
        self.body().boundary().children(node)
    }

    fn locate(&self, leaf: u32, point: DVec3, parameters: DVec2) -> Option<Located> {
        self.body().boundary().locate(leaf, point, parameters).and_then(self.spoil)
    }

    fn star(&self, leaf: u32, point: DVec3, located: &Located, towards: DVec3, star: &mut Star) {
        self.body().boundary().star(leaf, point, located, towards, star);
        // Every normal cancels, so only rays can tell the side.
        star.outward = DVec3::ZERO;
    }

    fn shells(&self) -> &[ShellPoints] {
        self.body().boundary().shells()
    }

    fn has_inside(&self) -> bool {
        true
    }
}

#[test]
fn a_point_whose_rays_all_meet_borders_is_neither_inside_nor_outside() {
    let (inside, at) = (p(1.0, 1.0, 0.7), Pose::IDENTITY);
    assert_eq!(Spoilt::shape(Some).project(at, inside).map(|foot| foot.distance), Ok(-0.7));

    let block = Spoilt::shape(|located| Some(Located { border: true, ..located }));
    assert!(matches!(block.project(at, inside), Err(QueryError::Incomplete { .. })));
    let report = Query::new().run(&block, at, &Shape::point(inside).unwrap(), at).unwrap();
    assert_eq!((report.complete, report.lower_bound), (false, 0.0));
}

#[test]
fn a_part_without_a_foot_is_not_passed_over_for_another() {
    let far = (Shape::point(p(9.0, 9.0, 9.0)).unwrap(), Pose::IDENTITY, "far");
    let both = Shape::compound([(Spoilt::shape(|_| None), Pose::IDENTITY, "near"), far]).unwrap();
    assert!(matches!(both.project(Pose::IDENTITY, p(1.0, 1.0, 3.0)), Err(QueryError::Incomplete { .. })));
}
