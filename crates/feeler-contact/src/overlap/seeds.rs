//! Finds a chord in each piece of the common material, however small or thin.
//!
//! The skin of such a piece holds a part of an edge of one shape, or a loop in which two faces cross, or a whole shell.
//! Edges are cut where they cross the other shape's faces, and from the middle of each part a line is sent into the body.
//! So is one from behind each loop, and from each shell. Everything is in the frame of shape A.

use super::common::{Chord, Common, Member};
use crate::boundary::{Boundary, BoundaryNode, Scratch};
use crate::ray::nearest;
use crate::star::Star;
use crate::thresholds::common::{BEHIND, GUIDE_SPACING, MAX_CORE_PLACES, MAX_CROSSING_STEPS, MAX_LINES, SAME_STATION};
use crate::tolerances::crossing_task;
use feeler_bvh::{Mask, PairStep, Side, Step, box_gap, descend, descend_pair};
use feeler_geom::{DVec2, DVec3, Frame, Line, Obb};
use feeler_lmd::pieces::{Geometry, Solutions, Task, solve};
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

/// Calls `found` with each edge and vertex whose box is within `reach` of `near`.
fn visit_wires(boundary: &dyn Boundary, near: &Obb, reach: f64, mut found: impl FnMut(u32, &Geometry)) {
    let mut scratch = Scratch::default();
    descend(boundary, boundary.root(), &mut |node: u32| {
        let BoundaryNode { bounds, piece } = boundary.node(node, &mut scratch);
        if box_gap(&bounds.obb, near, &Frame::IDENTITY) > reach + bounds.tolerance {
            return Step::Skip;
        }
        let Some(piece) = piece else { return Step::Open };
        if piece.geometry.dimension() < 2 && !piece.sheet {
            found(node, &piece.geometry);
        }
        Step::Skip
    });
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
            visit_wires(boundary, &near, 0.0, |node, geometry| {
                let (leaf, [start, end]) = (Leaf { side, member, node }, geometry.range().map(|end| end.x));
                match crossings.edges.get(&leaf) {
                    Some(stations) => {
                        let mut stations = [&[start, end], &stations[..]].concat();
                        stations.sort_unstable_by(f64::total_cmp);
                        stations.dedup_by(|later, earlier| *later - *earlier <= SAME_STATION * (end - start));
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
        let is_near = |other: &Member<'_>| other.obb.distance_to_point(point) <= common.round_off;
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
            let radius = boundary.skin_radius();
            if radius > 0.0 {
                visit_wires(boundary, &near, radius, |_, geometry| {
                    let [start, end] = geometry.range();
                    let length = geometry.jet(start).point.distance(geometry.jet(end).point);
                    let count = (length / radius).ceil().clamp(1.0, MAX_CORE_PLACES);
                    let place = |index| geometry.jet(start.lerp(end, (index as f64 + 0.5) / count)).point;
                    places.extend((0..count as usize).map(|index| (own.frame.point(place(index)), radius, other)));
                });
            }
        }
        for (point, radius, other) in spread(&places) {
            let foot = nearest(other.body.boundary(), other.frame.local_point(point));
            if let Some(foot) = foot.ok().filter(|foot| foot.distance < radius) {
                self.send(common, point, other.frame.vector(foot.normal));
            }
        }
    }
}

fn crossings(common: &mut Common<'_>) -> Crossings {
    let mut found = Crossings::default();
    for pair in common.pairs.clone() {
        if (0..2).all(|side| common.members[side][pair[side]].body.boundary().skin_radius() == 0.0) {
            found.search(common, pair);
        }
    }
    found
}

impl Crossings {
    /// Adds the places where the skins of two members cross. The search is in the frame of the first.
    fn search(&mut self, common: &mut Common<'_>, pair: [usize; 2]) {
        let members = [0, 1].map(|side| common.members[side][pair[side]]);
        let (bodies, frame_a) = (members.map(|member| member.body.boundary()), members[0].frame);
        let b_in_a = frame_a.inverse().frame(&members[1].frame);
        let (frames, mut solutions) = ([b_in_a, b_in_a.inverse()], Solutions::default());
        let [mut first, mut second]: [Scratch; 2] = Default::default();
        descend_pair(bodies, bodies.map(|body| body.root()), &mut |nodes: [u32; 2]| {
            common.work.tests += 1;
            if common.is_spent() || common.work.steps() > MAX_CROSSING_STEPS {
                return PairStep::Stop;
            }

            // The nodes must meet, and hold either an edge or a place where a loop could turn.
            let (a, b) = (bodies[0].node(nodes[0], &mut first), bodies[1].node(nodes[1], &mut second));
            let tolerance = a.bounds.tolerance + b.bounds.tolerance + common.round_off;
            if !a.bounds.mask.may_cross(b.bounds.mask) || box_gap(&a.bounds.obb, &b.bounds.obb, &b_in_a) > tolerance {
                return PairStep::Skip;
            }
            let wired = a.bounds.mask.has(Mask::WIRE) || b.bounds.mask.has(Mask::WIRE);
            if !wired && b.bounds.facing != DVec3::ZERO && a.bounds.loop_slack(b.bounds, &b_in_a) > 0.0 {
                return PairStep::Skip;
            }
            let Some(pieces) = a.piece.zip(b.piece).map(<[_; 2]>::from) else {
                return Side::larger([a.size(), b.size()]).map_or(PairStep::Skip, PairStep::Open);
            };

            // These are only seeds, so a solver that gives up still leaves what it has found.
            let centers = a.bounds.obb.frame.origin.distance(b_in_a.point(b.bounds.obb.frame.origin));
            let task = Task { reach: centers + a.bounds.radius() + b.bounds.radius(), ..crossing_task(tolerance) };
            common.work.count_solve(&solve(&pieces[0].geometry, &pieces[1].geometry, &frames, &task, &mut solutions));

            // Within the face's trims, an edge is cut there, and another face has a loop.
            for found in &solutions.meetings {
                let (host, guest, own) = (found.face, 1 - found.face, [found.point, frames[1].point(found.point)]);
                let holds = |k: usize| bodies[k].locate(nodes[k], own[k], found.parameters[k]).is_some();
                if !holds(host) {
                    continue;
                }
                if pieces[guest].geometry.dimension() == 1 {
                    let leaf = Leaf { side: guest, member: pair[guest], node: nodes[guest] };
                    self.edges.entry(leaf).or_default().push(found.parameters[guest].x);
                } else if let Some(behind) = found.behind.filter(|_| holds(guest)) {
                    self.loops.push([frame_a.point(found.point), frame_a.point(behind), frame_a.vector(found.normal)]);
                }
            }
            PairStep::Skip
        });
    }
}
