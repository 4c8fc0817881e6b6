//! The material that two shapes have in common, as a line or a point sees it. Everything is in the frame of shape A.

use super::lines::{Crossing, Stretches, through_rounded, through_skin};
use crate::body::Body;
use crate::ray::nearest;
use crate::thresholds::common::{BESIDE, PROJECTION_COST, SKIN_PADDING};
use crate::tolerances::round_off;
use crate::{Shape, Work};
use feeler_bvh::box_gap;
use feeler_geom::{DVec3, Frame, Line, Obb, Pose};
use smallvec::SmallVec;

const WHOLE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// A part with material, whose box meets that of such a part of the other shape.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub body: &'a dyn Body,
    pub frame: Frame,
    pub obb: Obb,
}

/// A stretch of a line within both shapes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chord {
    pub middle: DVec3,
    pub length: f64,
    /// The outward normals at its ends, turned round where the skin is B's: the ways in which B would lift each off.
    pub lifts: [DVec3; 2],
    /// How thick a slab would be that it crosses at the same angles.
    pub width: f64,
}

pub(crate) struct Common<'a> {
    /// Those of A, and those of B.
    pub members: [Vec<Member<'a>>; 2],
    /// The members whose boxes meet.
    pub pairs: Vec<[usize; 2]>,
    /// What round-off adds to every tolerance.
    pub round_off: f64,
    /// The radius of the smaller shape's members.
    pub size: f64,
    pub work: Work,
    budget: u64,
}

impl<'a> Common<'a> {
    pub fn new(shapes: &'a [Shape; 2], b_in_a: Pose, budget: u64) -> Self {
        let poses = [Pose::IDENTITY, b_in_a];
        let near = [0, 1].map(|side| {
            let other = shapes[1 - side].obb().placed(&poses[1 - side].into());
            let members = shapes[side].parts().iter().map(|part| {
                let frame = Frame::from(part.at(poses[side]));
                Member { body: &*part.body, frame, obb: part.body.obb().placed(&frame) }
            });
            let has_material = |member: &Member<'_>| {
                let boundary = member.body.boundary();
                boundary.has_inside() || boundary.skin_radius() > 0.0
            };
            members.filter(|member| meet(&member.obb, &other) && has_material(member)).collect::<Vec<_>>()
        });
        let members = [0, 1].map(|side| {
            let has_partner = |member: &&Member<'_>| near[1 - side].iter().any(|other| meet(&member.obb, &other.obb));
            near[side].iter().filter(has_partner).copied().collect::<Vec<_>>()
        });
        let all = (0..members[0].len()).flat_map(|a| (0..members[1].len()).map(move |b| [a, b]));
        let pairs = all.filter(|&[a, b]| meet(&members[0][a].obb, &members[1][b].obb)).collect();

        let most = |side: usize, of: fn(&Obb) -> f64| members[side].iter().map(|it| of(&it.obb)).fold(0.0, f64::max);
        let extent = |obb: &Obb| obb.frame.origin.length() + obb.half.length();
        let round_off = round_off(most(0, extent) + most(1, extent) + b_in_a.translation().length());
        let size = most(0, |obb| obb.half.length()).min(most(1, |obb| obb.half.length()));
        Self { members, pairs, round_off, size, work: Work::default(), budget }
    }

    pub fn is_spent(&self) -> bool {
        self.work.steps() > self.budget
    }

    /// The stretches of a line within one shape, in order. They need only be right within `range`.
    fn stretches(&mut self, side: usize, line: &Line, range: [f64; 2]) -> Option<Stretches> {
        let mut all = Stretches::new();
        for Member { body, frame, obb } in &self.members[side] {
            self.work.tests += 1;
            let Some(range) = obb.clip(line, self.round_off, range) else { continue };
            let own = Line { origin: frame.local_point(line.origin), direction: frame.local_vector(line.direction) };
            let boundary = body.boundary();
            let found = if boundary.skin_radius() > 0.0 {
                // Beyond the range by a little, so that a skin which lies at its end is still crossed.
                let pad = SKIN_PADDING * boundary.skin_radius();
                through_rounded(boundary, &own, [range[0] - pad, range[1] + pad], self.round_off, &mut self.work)
            } else {
                through_skin(boundary, &own, self.round_off, &mut self.work)
            };
            let placed = |end: Crossing| Crossing { normal: frame.vector(end.normal), ..end };
            all.extend(found?.into_iter().map(|stretch| stretch.map(placed)));
        }

        // The parts of a compound may overlap each other, and their material counts once.
        all.sort_unstable_by(|a, b| a[0].t.total_cmp(&b[0].t));
        all.dedup_by(|later, earlier| {
            let joined = later[0].t <= earlier[1].t;
            if joined && later[1].t > earlier[1].t {
                earlier[1] = later[1];
            }
            joined
        });
        Some(all)
    }

    /// The chords of a line, but for those that are thinner than the tolerance. There is no answer if the line has met a
    /// corner or a crack.
    pub fn chords(&mut self, line: &Line) -> Option<SmallVec<[Chord; 4]>> {
        // A rounded shape is the dearer one, so it goes second and is only asked where the other has material.
        let is_rounded = |member: &Member<'_>| member.body.boundary().skin_radius() > 0.0;
        let first = usize::from(self.members[0].iter().any(is_rounded));
        let mut chords = SmallVec::new();
        let boxed = self.members[1 - first].iter().filter_map(|member| member.obb.clip(line, self.round_off, WHOLE));
        let Some(range) = boxed.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return Some(chords) };
        let own = self.stretches(first, line, range)?;
        let (Some(head), Some(tail)) = (own.first(), own.last()) else { return Some(chords) };
        let other = self.stretches(1 - first, line, [head[0].t, tail[1].t])?;

        let signs = if first == 0 { [1.0, -1.0] } else { [-1.0, 1.0] };
        for (own, other) in own.iter().flat_map(|own| other.iter().map(move |other| (own, other))) {
            let (start, start_sign) = if own[0].t > other[0].t { (own[0], signs[0]) } else { (other[0], signs[1]) };
            let (end, end_sign) = if own[1].t < other[1].t { (own[1], signs[0]) } else { (other[1], signs[1]) };
            let (length, slopes) = (end.t - start.t, [start, end].map(|at| at.normal.dot(line.direction).abs()));
            if length * slopes[0].max(slopes[1]) > start.tolerance + end.tolerance {
                chords.push(Chord {
                    middle: line.point(0.5 * (start.t + end.t)),
                    length,
                    lifts: [start.normal * start_sign, end.normal * end_sign],
                    width: length * (slopes[0] * slopes[1]).sqrt(),
                });
            }
        }
        Some(chords)
    }

    /// Adds the ranges of a shift of B along a line for which the line shows that the shapes overlap.
    pub fn blocked_shifts(&mut self, line: &Line, blocked: &mut Vec<[f64; 2]>) {
        let [Some(in_a), Some(in_b)] = [0, 1].map(|side| self.stretches(side, line, WHOLE)) else { return };
        blocked.extend(in_a.iter().flat_map(|a| in_b.iter().map(|b| [a[0].t - b[1].t, a[1].t - b[0].t])));
    }

    /// Whether both shapes have material at a point, or right beside it.
    pub fn holds(&mut self, point: DVec3) -> bool {
        (0..2).all(|side| self.depth(side, point).is_some_and(|(depth, _)| depth > -BESIDE * self.size))
    }

    /// How deep a point is within one shape, with the unit direction in which that grows. It is negative outside.
    pub fn depth(&mut self, side: usize, point: DVec3) -> Option<(f64, DVec3)> {
        let mut deepest = None::<(f64, DVec3)>;
        for Member { body, frame, obb } in &self.members[side] {
            let outside = obb.distance_to_point(point);
            if outside > 0.0 && deepest.is_some_and(|(depth, _)| depth >= -outside) {
                continue;
            }
            self.work.tests += PROJECTION_COST;
            let spot = nearest(body.boundary(), frame.local_point(point)).ok()?;
            if deepest.is_none_or(|(depth, _)| -spot.distance > depth) {
                deepest = Some((-spot.distance, -frame.vector(spot.normal)));
            }
        }
        deepest
    }
}

fn meet(a: &Obb, b: &Obb) -> bool {
    box_gap(a, b, &Frame::IDENTITY) <= 0.0
}
