//! The front at its simplest: which leaves of two trees are near each other, frame after frame.

use crate::bounds::box_gap;
use crate::descent::Side;
use crate::front::{Front, FrontVisitor, Separation, Slack};
use crate::tree::{Children, Tree};
use feeler_geom::{DVec3, Frame, Pose};

/// Lists the pairs of leaves of two [`Tree`]s that may be within a distance, and may face each other. It keeps a
/// [`Front`], so a small motion costs few tests. Any jump is allowed, and so are other trees or refitted ones.
#[derive(Clone, Debug)]
pub struct NearPairs {
    front: Front,
    distance: f64,
    angle: Option<f64>,
    /// Of the trees that the front was made for.
    revisions: [u64; 2],
    pairs: Vec<[u32; 2]>,
    tests: u64,
}

impl NearPairs {
    /// Lists every pair whose primitives are within `distance`, and others whose boxes are nearly so.
    pub fn within(distance: f64) -> Self {
        Self { front: Front::default(), distance, angle: None, revisions: [0; 2], pairs: Vec::new(), tests: 0 }
    }

    /// Leaves out pairs that have no normals within this angle, in radians, of being opposite. A local minimum of the
    /// distance needs opposite normals; a crossing does not.
    pub fn facing(self, angle: f64) -> Self {
        Self { angle: Some(angle), ..Self::within(self.distance) }
    }

    /// The pairs when `b` stands at `b_in_a`, each with the index of A's leaf first.
    pub fn update(&mut self, a: &Tree, b: &Tree, b_in_a: Pose) -> &[[u32; 2]] {
        // What was proved of other bounds is void.
        let revisions = [a.revision(), b.revision()];
        if std::mem::replace(&mut self.revisions, revisions) != revisions {
            self.front.clear();
        }

        self.pairs.clear();
        self.front.advance(b_in_a);
        let Self { distance, angle, .. } = *self;
        let mut listing =
            Listing { trees: [a, b], b_in_a: b_in_a.into(), distance, angle, pairs: &mut self.pairs, tests: 0 };
        if let Some((a, b)) = a.root().zip(b.root()) {
            self.front.traverse(&mut listing, a, b);
        }
        self.tests = listing.tests;
        &self.pairs
    }

    /// How many pairs of nodes the last update tested.
    pub fn tests(&self) -> u64 {
        self.tests
    }
}

struct Listing<'a> {
    trees: [&'a Tree; 2],
    b_in_a: Frame,
    distance: f64,
    angle: Option<f64>,
    pairs: &'a mut Vec<[u32; 2]>,
    tests: u64,
}

impl FrontVisitor for Listing<'_> {
    fn threshold(&self) -> f64 {
        self.distance
    }

    fn ball(&mut self, b: u32) -> (DVec3, f64) {
        let bounds = self.trees[1].bounds(b);
        (bounds.obb.frame.origin, bounds.radius())
    }

    fn test(&mut self, a: u32, b: u32) -> Separation {
        self.tests += 1;
        let (a, b) = (self.trees[0].bounds(a), self.trees[1].bounds(b));
        let lower_bound = (box_gap(&a.obb, &b.obb, &self.b_in_a) - a.tolerance - b.tolerance).max(0.0);
        let turn_to_face = |angle| Slack::of_turn(a.normals.antipodal_slack(&b.normals, &self.b_in_a) - angle);
        Separation { lower_bound, idle: self.angle.map_or(Slack::NONE, turn_to_face), ..Separation::OPEN }
    }

    fn split(&mut self, a: u32, b: u32) -> Option<(Side, Children)> {
        let side = Side::larger([self.trees[0].size(a), self.trees[1].size(b)])?;
        Some((side, if side == Side::A { self.trees[0].children(a) } else { self.trees[1].children(b) }))
    }

    fn solve(&mut self, a: u32, b: u32) -> Option<Separation> {
        self.pairs.push([a, b]);
        Some(Separation::OPEN)
    }
}
