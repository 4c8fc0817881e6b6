//! Ways of saving work that change no answer, held by counts; and a local search that runs out of its budget.

use feeler::{Aabb, DVec2, DVec3, NurbsSurface, Pose, Query, QueryError, Shape, Solid, Tracker};
use feeler_contact::backend::{
    Body, Boundary, BoundaryNode, Children, Located, Scratch, ShellPoints, Star, bodies, shape_of,
};
use feeler_geom::{Obb, Rng};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// A body that counts how often its leaves are looked at, and may hide which of its nodes are of one face.
struct Watched {
    shape: Shape,
    shows_faces: bool,
    looks: AtomicU32,
}

impl Watched {
    fn body(&self) -> &dyn Body {
        bodies(&self.shape).next().unwrap().0
    }
}

impl Body for Watched {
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
        0
    }
}

impl Boundary for Watched {
    fn root(&self) -> u32 {
        self.body().boundary().root()
    }

    fn node<'a>(&'a self, node: u32, scratch: &'a mut Scratch) -> BoundaryNode<'a> {
        let mut own = Scratch::default();
        let BoundaryNode { bounds, piece } = self.body().boundary().node(node, &mut own);
        self.looks.fetch_add(piece.is_some().into(), Ordering::Relaxed);
        scratch.piece = piece.cloned();
        let bounds = scratch.bounds.insert(if self.shows_faces { *bounds } else { bounds.with_facing(DVec3::ZERO) });
        BoundaryNode { bounds, piece: scratch.piece.as_ref() }
    }

    fn children(&self, node: u32) -> Children {
        self.body().boundary().children(node)
    }

    fn locate(&self, leaf: u32, point: DVec3, parameters: DVec2) -> Option<Located> {
        self.body().boundary().locate(leaf, point, parameters)
    }

    fn star(&self, leaf: u32, point: DVec3, located: &Located, towards: DVec3, star: &mut Star) {
        self.body().boundary().star(leaf, point, located, towards, star);
    }

    fn shells(&self) -> &[ShellPoints] {
        self.body().boundary().shells()
    }

    fn has_inside(&self) -> bool {
        self.body().boundary().has_inside()
    }
}

#[test]
fn normal_cones_spare_a_far_point_most_leaves_of_a_spline_face() {
    // A shallow dome of 24 by 24 spans, seen from afar on both sides.
    const SIDE: u32 = 26;
    let point = |index: u32| {
        let place = DVec2::new((index / SIDE).into(), (index % SIDE).into()) - 12.5;
        place.extend(-0.002 * place.length_squared())
    };
    let knots: Vec<_> = (0..SIDE + 3).map(|index| f64::from(index.clamp(2, SIDE))).collect();
    let (points, weights) = ((0..SIDE * SIDE).map(point).collect(), vec![1.0; (SIDE * SIDE) as usize]);
    let dome = NurbsSurface::rational([2, 2], [knots.clone(), knots], points, weights).unwrap();
    let shape = Solid::sheet(dome).unwrap().shape();

    let [(culled, with), (plain, without)] = [true, false].map(|shows_faces| {
        let watched = Arc::new(Watched { shape: shape.clone(), shows_faces, looks: AtomicU32::new(0) });
        let (shape, mut rng) = (shape_of(watched.clone()), Rng::new(5));
        let distance =
            |height: f64| shape.project(Pose::IDENTITY, rng.in_cube(5.0) + DVec3::Z * height).unwrap().distance;
        (
            [300.0, 100.0, -100.0].repeat(10).into_iter().map(distance).collect::<Vec<_>>(),
            watched.looks.load(Ordering::Relaxed),
        )
    });
    assert!(culled.iter().zip(&plain).all(|(a, b)| (a - b).abs() < 1e-12), "{culled:?} and {plain:?}");
    assert!(2 * with < without, "{with} looks at leaves with the cones, and {without} without");
}

#[test]
fn following_says_when_it_may_have_lost_a_contact_and_then_carries_on() {
    let [plate, block] = [DVec3::new(5.0, 5.0, 1.0), DVec3::ONE].map(|half| Solid::cuboid(half).unwrap().shape());
    let (above, query) = (Pose::from_translation(DVec3::Z * 2.1).unwrap(), Query::within(0.5));
    let mut tracker = Tracker::new(&plate, &block, query);
    let ids = |contacts: &[feeler::Contact]| contacts.iter().map(|contact| contact.id).collect::<Vec<_>>();
    let before = ids(tracker.contacts(Pose::IDENTITY, above).unwrap());
    assert_eq!(before.len(), 4);

    tracker.set_query(query.budget(1));
    assert!(matches!(tracker.follow(Pose::IDENTITY, above), Err(QueryError::Incomplete { .. })));
    tracker.set_query(query);
    assert_eq!(tracker.follow(Pose::IDENTITY, above).map(ids), Ok(before));
}
