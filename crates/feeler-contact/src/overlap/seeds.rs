//! Finds a chord in each piece of the common material, however small or thin.
//!
//! The skin of such a piece holds a part of an edge of one shape, or a loop in which two faces cross, or a whole shell.
//! Edges are cut where they cross the other shape's faces, and from the middle of each part a line is sent into the body.
//! So is one from behind each loop, and from each shell. Everything is in the frame of shape A.

use super::common::{Chord, Common, Member};
use super::lines::crossing_task;
use crate::boundary::{Boundary, Node, Scratch};
use crate::ray::nearest;
use crate::star::Star;
use feeler_bvh::internal::{Mask, box_gap};
use feeler_geom::{DVec2, DVec3, Frame, Line, Obb};
use feeler_lmd::pieces::{Critical, Geometry, Meeting, Sink, solve};
use std::collections::BTreeMap;

/// Unit directions along which no model is likely to have a face, an edge or an axis.
pub(super) const OBLIQUE: [DVec3; 6] = [
    DVec3::new(0.48, 0.6, 0.64),
    DVec3::new(-0.64, 0.48, 0.6),
    DVec3::new(0.6, -0.64, 0.48),
    DVec3::new(-0.48, -0.64, 0.6),
    DVec3::new(0.36, 0.48, 0.8),
    DVec3::new(0.8, -0.36, 0.48),
];
/// Of each kind of line at most this many are sent, spread evenly over all that there are.
const MAX_LINES: usize = 1024;
/// The search for crossings ends after this many steps. Only fine meshes that lie on each other take more.
const MAX_CROSSING_STEPS: u64 = 2_000_000;
/// A loop is tried at these shares of the way to the deepest point behind it, which may be beyond a thin wall.
const BEHIND: [f64; 3] = [1.0, 0.25, 0.02];
/// Guides are no closer than this share of the length of all edges that lie in the material.
const GUIDE_SPACING: f64 = 1.0 / 4096.0;
/// The core of a rounded body is tried at up to this many places on each of its pieces.
const MAX_CORE_PLACES: f64 = 64.0;

/// A point beside an edge that lies in the material, and how long a chord is there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guide {
    pub point: DVec3,
    pub length: f64,
}

#[derive(Default)]
pub(crate) struct Seeds {
    pub chords: Vec<Chord>,
    /// They trace the slivers along edges, which a few chords would not show.
    pub(super) guides: Vec<Guide>,
}

/// A leaf of a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Leaf {
    side: usize,
    member: usize,
    node: u32,
}

/// The part of an edge between two crossings.
#[derive(Clone, Copy)]
struct EdgePart {
    leaf: Leaf,
    range: [f64; 2],
}

/// Where the skins cross.
#[derive(Default)]
struct Crossings {
    /// For each edge, its parameters there.
    edges: BTreeMap<Leaf, Vec<f64>>,
    /// A point of a loop, a point deeper behind it, and the normal of the face that this is behind.
    loops: Vec<[DVec3; 3]>,
}

/// `witness` is a point of both shapes.
pub(crate) fn find(common: &mut Common<'_>, witness: DVec3) -> Seeds {
    let mut seeds = around(common, witness);
    let crossings = crossings(common);
    seeds.along_edges(common, &crossings);
    for [point, behind, normal] in spread(&crossings.loops) {
        BEHIND.iter().any(|&share| seeds.send(common, point.lerp(behind, share), normal) > 0);
    }
    seeds.through_shells(common);
    seeds.across_cores(common);
    seeds
}

/// The chords through one point of both shapes.
fn around(common: &mut Common<'_>, point: DVec3) -> Seeds {
    let mut seeds = Seeds::default();
    let inward = [0, 1].map(|side| common.depth(side, point).map(|(_, direction)| direction));
    for direction in inward.into_iter().flatten().chain(OBLIQUE.into_iter().take(3)) {
        seeds.send(common, point, direction);
    }
    seeds
}

fn spread<T: Copy>(all: &[T]) -> impl Iterator<Item = T> {
    all.iter().copied().step_by(all.len().div_ceil(MAX_LINES).max(1))
}

/// Calls `found` with each edge and vertex under a node whose box is within `reach` of `near`.
fn visit_wires(boundary: &dyn Boundary, id: u32, near: &Obb, reach: f64, found: &mut dyn FnMut(u32, &Geometry)) {
    let mut scratch = Scratch::default();
    let Node { bounds, piece } = boundary.node(id, &mut scratch);
    if box_gap(&bounds.obb, near, &Frame::IDENTITY) > reach + bounds.tolerance {
        return;
    }
    match piece {
        Some(piece) if piece.geometry.dimension() < 2 && !piece.sheet => found(id, &piece.geometry),
        Some(_) => {}
        None => boundary.children(id).iter().for_each(|&child| visit_wires(boundary, child, near, reach, found)),
    }
}

/// Each member with the box of a partner, in the member's frame.
fn partners<'a>(common: &Common<'a>) -> Vec<(usize, usize, Member<'a>, Member<'a>)> {
    let sides = |&pair: &[usize; 2]| {
        [0, 1]
            .map(|side| (side, pair[side], common.members[side][pair[side]], common.members[1 - side][pair[1 - side]]))
    };
    common.pairs.iter().flat_map(sides).collect()
}

impl Seeds {
    /// Keeps the chords of a line, and counts them.
    fn send(&mut self, common: &mut Common<'_>, origin: DVec3, direction: DVec3) -> usize {
        let found = if common.is_spent() { None } else { common.chords(&Line { origin, direction }) };
        let found = found.unwrap_or_default();
        self.chords.extend_from_slice(&found);
        found.len()
    }

    fn along_edges(&mut self, common: &mut Common<'_>, crossings: &Crossings) {
        // An edge that crosses nothing is wholly inside or outside. There may be many, so they are thinned on their own.
        let (mut cut, mut whole) = (Vec::new(), Vec::new());
        for (side, member, own, other) in partners(common) {
            let near = other.obb.placed(&own.frame.inverse());
            let boundary = own.body.boundary();
            visit_wires(boundary, boundary.root(), &near, 0.0, &mut |node, geometry| {
                let (leaf, [start, end]) = (Leaf { side, member, node }, geometry.range().map(|end| end.x));
                match crossings.edges.get(&leaf) {
                    Some(stations) => {
                        let mut stations = [&[start, end], &stations[..]].concat();
                        stations.sort_unstable_by(f64::total_cmp);
                        stations.dedup_by(|later, earlier| *later - *earlier <= 1e-9 * (end - start));
                        cut.extend(stations.windows(2).map(|ends| EdgePart { leaf, range: [ends[0], ends[1]] }));
                    }
                    None if end > start => whole.push(EdgePart { leaf, range: [start, end] }),
                    None => {}
                }
            });
        }
        let sunk: Vec<_> =
            spread(&cut).chain(spread(&whole)).filter_map(|part| Some((part, self.beside(common, part)?))).collect();

        // A sliver is followed by guides about as far apart as it is wide.
        let total = sunk.iter().map(|(_, (_, edge_length))| edge_length).sum::<f64>();
        for (EdgePart { leaf, range: [start, end] }, (length, edge_length)) in sunk {
            let (member, mut scratch) = (common.members[leaf.side][leaf.member], Scratch::default());
            let Some(piece) = member.body.boundary().node(leaf.node, &mut scratch).piece else { continue };
            let count = (edge_length / length.max(GUIDE_SPACING * total)).ceil();
            self.guides.extend((0..count as usize).map(|index| {
                let t = start + (end - start) * (index as f64 + 0.5) / count;
                Guide { point: member.frame.point(piece.geometry.curve_jet(t).point), length }
            }));
        }
    }

    /// Sends a line into a body from the middle of a part of its edge. If a chord starts there, gives its length, and
    /// about that of the part.
    fn beside(&mut self, common: &mut Common<'_>, EdgePart { leaf, range }: EdgePart) -> Option<(f64, f64)> {
        let (member, mut scratch, mut star) =
            (common.members[leaf.side][leaf.member], Scratch::default(), Star::default());
        let (boundary, t) = (member.body.boundary(), 0.5 * (range[0] + range[1]));
        let jet = boundary.node(leaf.node, &mut scratch).piece?.geometry.curve_jet(t);
        let point = member.frame.point(jet.point);
        let is_near = |other: &Member<'_>| other.obb.distance_to_point(point) <= common.noise;
        common.members[1 - leaf.side].iter().any(is_near).then_some(())?;
        let located = boundary.locate(leaf.node, jet.point, DVec2::new(t, 0.0))?;
        boundary.star(leaf.node, jet.point, &located, DVec3::ZERO, &mut star);

        let count = self.send(common, point, member.frame.vector(star.outward.try_normalize()?));
        let starts_here = |chord: &&Chord| chord.middle.distance(point) <= chord.length;
        let chord = self.chords[self.chords.len() - count..].iter().find(starts_here)?;
        Some((chord.length, jet.dt.length() * (range[1] - range[0])))
    }

    fn through_shells(&mut self, common: &mut Common<'_>) {
        let mut points = Vec::new();
        for (_, _, own, other) in partners(common) {
            let firsts = own.body.boundary().shells().iter().map(|shell| own.frame.point(shell[0].0));
            points.extend(firsts.filter(|&point| other.obb.distance_to_point(point) == 0.0));
        }
        for point in spread(&points) {
            OBLIQUE.iter().take(2).for_each(|&direction| _ = self.send(common, point, direction));
        }
    }

    /// The skin of a rounded body crosses nothing, so lines go from its core to the nearest points of the other shape.
    fn across_cores(&mut self, common: &mut Common<'_>) {
        let mut places = Vec::new();
        for (_, _, own, other) in partners(common) {
            let (boundary, near) = (own.body.boundary(), other.obb.placed(&own.frame.inverse()));
            let rounding = boundary.skin_radius();
            if rounding > 0.0 {
                visit_wires(boundary, boundary.root(), &near, rounding, &mut |_, geometry| {
                    let [start, end] = geometry.range();
                    let length = geometry.jet(start).point.distance(geometry.jet(end).point);
                    let count = (length / rounding).ceil().clamp(1.0, MAX_CORE_PLACES);
                    let place = |index| geometry.jet(start.lerp(end, (index as f64 + 0.5) / count)).point;
                    places.extend((0..count as usize).map(|index| (own.frame.point(place(index)), rounding, other)));
                });
            }
        }
        for (point, rounding, other) in spread(&places) {
            let foot = nearest(other.body.boundary(), other.frame.local_point(point));
            if let Some(foot) = foot.ok().filter(|foot| foot.distance < rounding) {
                self.send(common, point, other.frame.vector(foot.normal));
            }
        }
    }
}

fn crossings(common: &mut Common<'_>) -> Crossings {
    let mut found = Crossings::default();
    for pair in common.pairs.clone() {
        let members = [0, 1].map(|side| common.members[side][pair[side]]);
        let (bodies, b_in_a) =
            (members.map(|member| member.body.boundary()), members[0].frame.inverse().frame(&members[1].frame));
        if bodies.iter().all(|body| body.skin_radius() == 0.0) {
            let leaves = [0, 1].map(|side| Leaf { side, member: pair[side], node: 0 });
            let (frames, frame_a) = ([b_in_a, b_in_a.inverse()], members[0].frame);
            let mut search =
                CrossingSearch { common, bodies, frames, frame_a, leaves, dimensions: [0; 2], found: &mut found };
            search.visit(bodies.map(|body| body.root()), &mut Default::default());
        }
    }
    found
}

/// All the places where the skins of two members cross, in the frame of the first.
struct CrossingSearch<'a, 'b> {
    common: &'a mut Common<'b>,
    bodies: [&'a dyn Boundary; 2],
    /// Where the second stands in the first, and the inverse.
    frames: [Frame; 2],
    frame_a: Frame,
    /// The pair that is being solved.
    leaves: [Leaf; 2],
    dimensions: [usize; 2],
    found: &'a mut Crossings,
}

impl CrossingSearch<'_, '_> {
    fn visit(&mut self, ids: [u32; 2], scratch: &mut [Scratch; 2]) {
        let (bodies, frames, [first, second]) = (self.bodies, self.frames, &mut *scratch);
        let (a, b) = (bodies[0].node(ids[0], first), bodies[1].node(ids[1], second));
        let tolerance = a.bounds.tolerance + b.bounds.tolerance + self.common.noise;
        self.common.work.tests += 1;
        let is_spent = self.common.is_spent() || self.common.work.steps() > MAX_CROSSING_STEPS;
        if is_spent || !a.bounds.mask.may_cross(b.bounds.mask) {
            return;
        }
        if box_gap(&a.bounds.obb, &b.bounds.obb, &frames[0]) > tolerance {
            return;
        }
        let wired = a.bounds.mask.has(Mask::WIRE) || b.bounds.mask.has(Mask::WIRE);
        if !wired && b.bounds.facing != DVec3::ZERO && a.bounds.loop_slack(b.bounds, &frames[0]) > 0.0 {
            return;
        }

        if let (Some(first), Some(second)) = (a.piece, b.piece) {
            (self.leaves[0].node, self.leaves[1].node) = (ids[0], ids[1]);
            self.dimensions = [first, second].map(|piece| piece.geometry.dimension());
            let centers = a.bounds.obb.frame.origin.distance(frames[0].point(b.bounds.obb.frame.origin));
            let task = crossing_task(tolerance, centers + a.bounds.radius() + b.bounds.radius());
            let outcome = solve(&first.geometry, &second.geometry, &frames, &task, self);
            self.common.work.solves += 1;
            self.common.work.evaluations += u64::from(outcome.evaluations);
            return;
        }
        let radii = [a, b].map(|node| if node.piece.is_some() { -1.0 } else { node.bounds.radius() });
        let side = usize::from(radii[1] > radii[0]);
        for &child in bodies[side].children(ids[side]).iter() {
            self.visit([0, 1].map(|k| if k == side { child } else { ids[k] }), scratch);
        }
    }
}

impl Sink for CrossingSearch<'_, '_> {
    fn critical(&mut self, _: &Critical) {}

    fn meeting(&mut self, found: &Meeting) {
        let (host, guest) = (found.face, 1 - found.face);
        let own = [found.point, self.frames[1].point(found.point)];
        let holds = |k: usize| self.bodies[k].locate(self.leaves[k].node, own[k], found.parameters[k]).is_some();
        if !holds(host) {
            return;
        }
        if self.dimensions[guest] == 1 {
            self.found.edges.entry(self.leaves[guest]).or_default().push(found.parameters[guest].x);
        } else if let Some(behind) = found.behind.filter(|_| holds(guest)) {
            let frame = &self.frame_a;
            self.found.loops.push([frame.point(found.point), frame.point(behind), frame.vector(found.normal)]);
        }
    }
}
