//! Minima from a list of near elements, which stands in for the search of the trees while two meshes move little.
//!
//! Each pair of elements is listed with the least motion after which it could be a contact. It must come within reach,
//! and if its normal is that of a face or of two edges, nothing round its elements may rise along that normal.
//!
//! It is for programs that run the narrow phase of many pairs themselves, as `feeler-pair` does.

use super::MeshPair;
use super::minima::ElementSolver;
use crate::Mesh;
use crate::lanes::bits;
use crate::nearest::{NEXT, between, on_triangle, sound_normal};
use crate::shape::element::Element;
use crate::thresholds::{LIST_SLOPE, LIST_TOLERANCES};
use crate::tree::Focus;
use feeler_contact::backend::{Findings, Request, Star};
use feeler_geom::{DVec3, Pose};
use std::cell::LazyCell;

/// Pairs of elements by their leaves, each after the motion that it needs, the least first.
#[derive(Default)]
pub struct NearList(Vec<(f64, [u32; 2])>);

/// What a list must be good for. Motion is the farthest that a point of one mesh moves as seen from the other.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// The greatest gap or depth of the requests to come.
    pub reach: f64,
    /// Their angle.
    pub angle: f64,
    /// The most motion.
    pub skin: f64,
    /// No unit vector will change by more than the motion over this length. It is 0 for meshes that deform.
    pub lever: f64,
    /// The most tests of the trees that the list is worth.
    pub budget: u64,
}

/// Makes lists and searches them. It holds only buffers, so one for each thread is enough.
#[derive(Default)]
pub struct ListSearch {
    stars: [Star; 2],
    found: Vec<(f64, [u32; 2])>,
}

struct Lister<'a> {
    pair: &'a MeshPair<'a>,
    outlook: Outlook,
    reach: f64,
    slope: f64,
    found: &'a mut Vec<(f64, [u32; 2])>,
}

impl NearList {
    /// About how many bytes it holds.
    pub fn memory(&self) -> usize {
        crate::shape::bytes(&self.0)
    }
}

impl Lister<'_> {
    /// The motion that it takes for `normal` or its opposite to fit both elements. `normal` is no longer than 1, and
    /// its product with a unit vector of either mesh changes no faster than a unit vector does.
    fn turn_needed(&self, elements: [Element; 2], normal: DVec3) -> f64 {
        if self.outlook.lever == 0.0 {
            return 0.0;
        }
        let mut rises = [0.0f64; 2];
        for (mesh, normal) in [(0, normal), (1, -self.pair.turned_for(1, normal))] {
            let (Element::Vertex(corner) | Element::Edge(corner)) = elements[mesh] else { continue };
            let surface = &self.pair.meshes[mesh].mesh.surface;
            let origin = surface.point(corner);
            surface.all_around(elements[mesh], |other| {
                let way = surface.point(other) - origin;
                // `max` passes over the NaN of a way without length.
                let rise = way.dot(normal) / way.length();
                rises = [rises[0].max(rise), rises[1].max(-rise)];
                true
            });
        }
        (rises[0].min(rises[1]) - self.slope) * self.outlook.lever
    }

    fn offer(&mut self, elements: [Element; 2], needed: f64) {
        if needed <= self.outlook.skin {
            self.found.push((needed, elements.map(Element::leaf)));
        }
    }

    /// Goes through the pairs that [`ElementSolver::triangles`] would try.
    fn triangles(&mut self, triangles: [u32; 2]) {
        let (pair, reach, skin) = (self.pair, self.reach, self.outlook.skin);
        let owned = [0, 1].map(|k| pair.meshes[k].mesh.surface.owned(triangles[k]));
        let corners = [pair.corners(0, triangles[0]), pair.corners(1, triangles[1])];
        let corner = |mesh: usize, k: usize| 3 * triangles[mesh] + k as u32;
        let along = |mesh: usize, k: usize| corners[mesh][NEXT[k]] - corners[mesh][k];
        for (own, other) in [(0, 1), (1, 0)] {
            for i in bits(owned[own] & 7) {
                let (vertex, point) = (Element::Vertex(corner(own, i)), corners[own][i]);
                let with = |element: Element| if own == 0 { [vertex, element] } else { [element, vertex] };
                let far = on_triangle(&corners[other], point).point.distance(point) - reach;
                if far > skin {
                    continue;
                }
                if owned[other] & 1 << 6 != 0 {
                    let elements = with(Element::Face(triangles[other]));
                    let normal = sound_normal(&corners[other]).normalize_or_zero();
                    self.offer(elements, far.max(self.turn_needed(elements, normal)));
                }
                for j in bits(owned[other] >> 3 & 7) {
                    let (offset, along) = (point - corners[other][j], along(other, j));
                    let share = offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
                    self.offer(
                        with(Element::Edge(corner(other, j))),
                        offset.distance(along * share.clamp(0.0, 1.0)) - reach,
                    );
                }
                for j in bits(owned[1] & 7).filter(|_| own == 0) {
                    self.offer(with(Element::Vertex(corner(1, j))), point.distance(corners[1][j]) - reach);
                }
            }
        }
        let far = LazyCell::new(|| between(&corners[0], &corners[1]).distance_sq.sqrt() - reach);
        for (i, j) in bits(owned[0] >> 3 & 7).flat_map(|i| bits(owned[1] >> 3 & 7).map(move |j| (i, j))) {
            let (elements, u, v) = ([corner(0, i), corner(1, j)].map(Element::Edge), along(0, i), along(1, j));
            let lengths = (u.length_squared() * v.length_squared()).sqrt().max(f64::MIN_POSITIVE);
            let turn = self.turn_needed(elements, u.cross(v) / lengths);
            if turn <= skin {
                self.offer(elements, turn.max(*far));
            }
        }
    }
}

impl ListSearch {
    /// Makes the list, and counts the tests. Returns false if that takes more than the budget.
    pub fn list(
        &mut self,
        [a, b]: [&Mesh; 2],
        b_in_a: Pose,
        outlook: Outlook,
        list: &mut NearList,
        tests: &mut u64,
    ) -> bool {
        let pair = MeshPair::new(a, b, b_in_a);
        let reach = outlook.reach + LIST_TOLERANCES * pair.tolerance;
        let mut focus = Focus { budget: outlook.budget, ..Focus::within(reach + outlook.skin) };
        self.found.clear();
        let mut lister =
            Lister { pair: &pair, outlook, reach, slope: outlook.angle.sin() + LIST_SLOPE, found: &mut self.found };
        let unsearched = pair.search().run(&mut focus, &mut |a, b, _| lister.triangles([a, b]));
        *tests += focus.tests;
        self.found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        list.0.clear();
        list.0.reserve_exact(self.found.len());
        list.0.extend_from_slice(&self.found);
        unsearched.is_none()
    }

    /// Finds the minima for a request that the list was made for, after a motion that is within its skin.
    pub fn run(
        &mut self,
        [a, b]: [&Mesh; 2],
        b_in_a: Pose,
        request: &Request,
        list: &NearList,
        moved: f64,
        found: &mut Findings,
    ) {
        let pair = MeshPair::new(a, b, b_in_a);
        let mut solver = ElementSolver::new(&pair, request, &mut self.stars, &mut found.minima);
        for &(_, leaves) in list.0.iter().take_while(|(needed, _)| *needed <= moved) {
            solver.elements(leaves.map(Element::of_leaf));
            found.work.solves += 1;
        }
    }
}
