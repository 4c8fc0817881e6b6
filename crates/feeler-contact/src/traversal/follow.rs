//! Moves known minima to a new pose without a global search.
//!
//! Each is solved again on its own pair of leaves. One that has left them is looked for on the leaves within reach of
//! where its kinematics expect it, which takes it across the borders of faces.

use super::Scene;
use super::collect::Collector;
use super::search::solve_again;
use crate::body::Known;
use crate::boundary::Scratch;
use feeler_bvh::internal::Side;
use feeler_geom::DVec3;

/// A contact is looked for this many times as far as it has drifted.
const OUTRUN: f64 = 3.0;
/// And at least within this share of the smaller body's size.
const NEAR: f64 = 0.01;

pub(super) fn follow(scene: &Scene<'_>, collector: &mut Collector, known: &[Known]) {
    for (index, contact) in known.iter().enumerate() {
        let together = |other: &Known| other.leaves == contact.leaves;
        if !known[..index].iter().any(together) {
            solve_again(scene, collector, contact.leaves, true);
        }
        let found = collector.minima.iter().filter(|minimum| minimum.leaves == contact.leaves).count();
        if found < known.iter().filter(|other| together(other)).count() {
            let near = NEAR * scene.leeway.size;
            let radius = (OUTRUN * contact.drift).clamp(near, 10.0 * near) + scene.rounding;
            let roots = scene.bodies.map(|body| body.root());
            Nearby { scene, collector, points: contact.points, radius, scratch: Default::default() }.visit(roots);
        }
    }
}

struct Nearby<'a> {
    scene: &'a Scene<'a>,
    collector: &'a mut Collector,
    points: [DVec3; 2],
    radius: f64,
    scratch: [Scratch; 2],
}

impl Nearby<'_> {
    fn visit(&mut self, nodes: [u32; 2]) {
        let (scene, [first, second]) = (self.scene, &mut self.scratch);
        let (a, b) = (scene.bodies[0].node(nodes[0], first), scene.bodies[1].node(nodes[1], second));
        self.collector.work.tests += 1;
        if a.bounds.obb.distance_to_point(self.points[0]).max(b.bounds.obb.distance_to_point(self.points[1]))
            > self.radius
        {
            return;
        }
        let threshold = self.collector.threshold(scene);
        let tested = scene.test(nodes, a, b, threshold);
        if !tested.verdict().is_open(threshold) {
            return;
        }
        match scene.split(nodes, &mut self.scratch) {
            Some((Side::A, children)) => children.iter().for_each(|&child| self.visit([child, nodes[1]])),
            Some((Side::B, children)) => children.iter().for_each(|&child| self.visit([nodes[0], child])),
            None => drop(self.collector.solve(scene, nodes, tested, &mut self.scratch)),
        }
    }
}
