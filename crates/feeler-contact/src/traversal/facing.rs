//! The contacts of a point or a ball with a body that can list the leaves which face it.
//!
//! Over a wide range that is far cheaper than the front, which must open every node whose cone is not pointed.

use super::Scene;
use super::collect::Collector;
use super::search::solve_again;
use crate::boundary::Scratch;
use feeler_geom::DVec3;
use feeler_lmd::pieces::Geometry;

/// The body that lists its leaves, and the other's point in that body's frame.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    host: usize,
    point: DVec3,
}

impl Facing {
    /// There is none unless it finds every contact that is wanted. Those behind the boundary need the front.
    pub fn new(scene: &Scene<'_>) -> Option<Self> {
        if scene.request.cutoff.is_none() || !scene.request.culling.cones || scene.gaps[0] < 0.0 {
            return None;
        }
        (0..2).filter(|&host| scene.bodies[host].lists_facing_leaves(scene.gaps[1])).find_map(|host| {
            let guest = scene.bodies[1 - host];
            let Geometry::Point(point) = guest.node(guest.root(), &mut Scratch::default()).piece?.geometry else {
                return None;
            };
            Some(Self { host, point: scene.seen_by(host, scene.placed(1 - host, point)) })
        })
    }

    pub fn collect(self, scene: &Scene<'_>, found: &mut Collector) {
        let tolerance = scene.roots[0].tolerance + scene.roots[1].tolerance + scene.noise;
        let mut leaves = scene.bodies.map(|body| body.root());
        let mut solve = |leaf: u32| {
            leaves[self.host] = leaf;
            solve_again(scene, found, leaves, true);
        };
        let tests = scene.bodies[self.host].facing_leaves(
            self.point,
            scene.gaps[1],
            scene.request.angle,
            tolerance,
            &mut solve,
        );
        found.work.tests += tests;
    }
}
