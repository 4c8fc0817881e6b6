//! Moves known minima to a new pose without a global search.
//!
//! Each is solved again on its own pair of leaves. One that has left them is looked for on the leaves within reach of
//! where its kinematics expect it, which takes it across the borders of faces.

use super::solve::{solve_again, solve_leaves};
use crate::body::Known;
use crate::boundary::Scratch;
use crate::manifold::collector::Collector;
use crate::setup::Setup;
use crate::thresholds::following::{NEAR, OUTRUN};
use feeler_bvh::{PairStep, Side, descend_pair};
use feeler_geom::DVec3;

pub(super) fn follow(setup: &Setup<'_>, collector: &mut Collector, known: &[Known]) {
    for (index, contact) in known.iter().enumerate() {
        let together = |other: &Known| other.leaves == contact.leaves;
        if !known[..index].iter().any(together) {
            solve_again(setup, collector, contact.leaves, true);
        }

        // If the leaves hold fewer minima than they did, this one may have left them.
        let found = collector.minima.iter().filter(|minimum| minimum.leaves == contact.leaves).count();
        if found < known.iter().filter(|other| together(other)).count() {
            let [least, most] = NEAR.map(|share| share * setup.tolerances.size);
            search_near(setup, collector, contact.points, (OUTRUN * contact.drift).clamp(least, most) + setup.skin);
        }
    }
}

/// Solves the pairs of leaves that are each within `radius` of a point in their body's frame.
fn search_near(setup: &Setup<'_>, collector: &mut Collector, points: [DVec3; 2], radius: f64) {
    let mut scratch: [Scratch; 2] = Default::default();
    descend_pair(setup.bodies, setup.bodies.map(|body| body.root()), &mut |nodes: [u32; 2]| {
        let [first, second] = &mut scratch;
        let (a, b) = (setup.bodies[0].node(nodes[0], first), setup.bodies[1].node(nodes[1], second));
        collector.work.tests += 1;
        if a.bounds.obb.distance_to_point(points[0]).max(b.bounds.obb.distance_to_point(points[1])) > radius {
            return PairStep::Skip;
        }

        let threshold = collector.threshold(setup);
        let tested = setup.test(nodes, a, b, threshold);
        if !tested.separation().is_open(threshold) {
            return PairStep::Skip;
        }
        if let Some(side) = Side::larger([a.size(), b.size()]) {
            return PairStep::Open(side);
        }
        solve_leaves(setup, collector, nodes, (tested, None), &mut scratch);
        PairStep::Skip
    });
}
