//! The same step by parry, as rapier drives it: a refitted tree of boxes with a margin, whose changes add pairs, and
//! contact manifolds that persist for each pair.

use crate::film::{Film, Frame};
use crate::pack::REACH;
use feeler_mesh::Mesh;
use feeler_scene::Groups;
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::math::Pose;
use parry3d_f64::partitioning::{Bvh, BvhWorkspace};
use parry3d_f64::query::{
    ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher,
};
use parry3d_f64::shape::SharedShape;
use std::collections::{BTreeMap, HashMap};

/// A tenth of the commonest radius, as our skin is.
const MARGIN: f64 = 0.025;

type Manifolds = (Vec<ContactManifold<(), ()>>, Option<ContactManifoldsWorkspace>);

pub struct Peer {
    bodies: Vec<(SharedShape, Groups)>,
    tree: Bvh,
    workspace: BvhWorkspace,
    pairs: BTreeMap<[u32; 2], Manifolds>,
}

impl Peer {
    pub fn new(film: &Film) -> Self {
        let mut shapes = HashMap::new();
        let body = |(shape, groups): &(_, Groups)| {
            let mesh = Mesh::of(shape).expect("all bodies are meshes");
            let convert =
                || SharedShape::trimesh(mesh.vertices().to_vec(), mesh.triangles().to_vec()).expect("it is valid");
            (shapes.entry(std::ptr::from_ref(mesh)).or_insert_with(convert).clone(), *groups)
        };
        let bodies = film.bodies.iter().map(body).collect();
        Self { bodies, tree: Bvh::new(), workspace: BvhWorkspace::default(), pairs: BTreeMap::new() }
    }

    /// Returns how many pairs touch.
    pub fn step(&mut self, frame: &Frame) -> usize {
        let poses: Vec<_> = frame.iter().map(|pose| Pose::from_parts(pose.translation(), pose.rotation())).collect();
        let bounds = |((shape, _), pose): (&(SharedShape, _), _)| shape.compute_aabb(pose).loosened(0.5 * REACH);
        let boxes: Vec<Aabb> = self.bodies.iter().zip(&poses).map(bounds).collect();
        for (index, &aabb) in boxes.iter().enumerate() {
            _ = self.tree.insert_or_update_partially(aabb, index as u32, MARGIN);
        }
        self.tree.optimize_incremental(&mut self.workspace);
        self.tree.refit(&mut self.workspace);
        self.tree.traverse_bvtt_single_tree::<true>(&mut self.workspace, &mut |a, b| {
            if self.bodies[a as usize].1.allows(self.bodies[b as usize].1) {
                self.pairs.entry([a.min(b), a.max(b)]).or_default();
            }
        });
        let mut touching = 0;
        self.pairs.retain(|pair, (manifolds, workspace)| {
            let [a, b] = pair.map(|index| index as usize);
            if !boxes[a].intersects(&boxes[b]) {
                // Each leaf of the tree is within twice the margin of its body's box.
                return boxes[a].loosened(4.0 * MARGIN).intersects(&boxes[b]);
            }
            let (first, second, b_in_a) = (&*self.bodies[a].0, &*self.bodies[b].0, poses[a].inv_mul(&poses[b]));
            let outcome = DefaultQueryDispatcher.contact_manifolds(&b_in_a, first, second, REACH, manifolds, workspace);
            outcome.expect("meshes are supported");
            touching +=
                usize::from(manifolds.iter().flat_map(|manifold| &manifold.points).any(|point| point.dist <= REACH));
            true
        });
        touching
    }
}
