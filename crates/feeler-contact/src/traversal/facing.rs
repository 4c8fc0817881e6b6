//! The contacts of a point or a ball with a body that can list the leaves which face it.
//!
//! Over a wide range that is far cheaper than the front, which must open every node whose cone is not pointed.

use super::solve::solve_again;
use crate::boundary::Scratch;
use crate::manifold::collector::Collector;
use crate::setup::Setup;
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
    pub fn new(setup: &Setup<'_>) -> Option<Self> {
        if setup.request.cutoff.is_none() || !setup.request.culling.cones || setup.gaps[0] < 0.0 {
            return None;
        }
        (0..2).filter(|&host| setup.bodies[host].lists_facing_leaves(setup.gaps[1])).find_map(|host| {
            let guest = setup.bodies[1 - host];
            let Geometry::Point(point) = guest.node(guest.root(), &mut Scratch::default()).piece?.geometry else {
                return None;
            };
            Some(Self { host, point: setup.seen_by(host, setup.placed(1 - host, point)) })
        })
    }

    pub fn collect(self, setup: &Setup<'_>, found: &mut Collector) {
        let tolerance = setup.roots[0].tolerance + setup.roots[1].tolerance + setup.tolerances.round_off;
        let mut leaves = setup.bodies.map(|body| body.root());
        let mut solve = |leaf: u32| {
            leaves[self.host] = leaf;
            solve_again(setup, found, leaves, true);
        };
        let tests = setup.bodies[self.host].facing_leaves(
            self.point,
            setup.gaps[1],
            setup.request.angle,
            tolerance,
            &mut solve,
        );
        found.work.tests += tests;
    }
}
