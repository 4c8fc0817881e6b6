//! Proves a long step safe where bodies slide past each other.
//!
//! The distance changes only by the relative velocity along the common normal of the nearest points. To fall from some
//! level to the clearance within a step, it needs a pair of pieces that both comes under that level and has a normal
//! along which it closes fast enough. So a step is safe if every pair stays above the level, or is slow on either side.
//!
//! Bodies that touch have no distance left to argue from. But an overlap begins only where two faces meet that both let
//! the other body in. So a step is safe if every pair of faces stays apart, slides along a plane between them, or has one
//! face through which nothing comes in. The boxes of faces are loose, so where that fails the first argument is tried too,
//! about every pair that is not clearly apart: where bodies touch, they are nearest.
//!
//! Everything is in the world frame at the start of the step.

use super::Flight;
use crate::boundary::{Boundary, BoundaryNode, Piece, Scratch};
use crate::thresholds::motion::{GROWTH, MAX_WAIT, PARALLEL_EDGES, WORTH_A_PROOF};
use crate::thresholds::round_off::SLOPPY_NORMALS;
use crate::{Shape, Twist};
use feeler_bvh::{Bounds, PairStep, Side, box_gap, descend_pair};
use feeler_geom::{DVec3, Form, Frame, Obb, Pose, angle};
use feeler_lmd::pieces::Geometry;

pub(super) struct Aim {
    pub time: f64,
    /// The shortest step that is worth having, and the longest to try.
    pub steps: [f64; 2],
    /// A distance that the bodies are not yet under.
    pub level: f64,
    /// How far the distance may fall below the level.
    pub room: f64,
    /// From A to B, at the nearest points.
    pub normal: DVec3,
    /// What plain steps would cost; a proof that costs more is given up.
    pub cost_per_time: f64,
    /// Whether the bodies may touch, and sink by `room`.
    pub in_touch: bool,
}

/// The [`Aim::steps`] for a plain step, given the step before and the time that is left.
pub(super) fn worthwhile(plain: f64, last_step: f64, left: f64) -> [f64; 2] {
    [WORTH_A_PROOF * plain, left.min(GROWTH * last_step.max(GROWTH * WORTH_A_PROOF * plain))]
}

/// Spaces the attempts out while they fail.
#[derive(Default)]
pub(super) struct Patience {
    failures: u32,
    wait: u32,
}

impl Patience {
    pub fn is_due(&mut self) -> bool {
        self.wait = self.wait.saturating_sub(1);
        self.wait == 0
    }

    pub fn note(&mut self, success: bool) {
        self.failures = if success { 0 } else { self.failures + 1 };
        self.wait = self.failures.min(MAX_WAIT);
    }
}

/// The velocity of the other body as one of them sees it, at a point that is fixed in that one.
#[derive(Clone, Copy)]
struct Field {
    origin: DVec3,
    twist: Twist,
}

impl Field {
    /// The field at `time`, carried back to where the body stands at `start`.
    fn new(flight: &Flight, body: usize, start: f64, time: f64) -> Self {
        let (own, other) = (&flight.motions[body], &flight.motions[1 - body]);
        let back = own.pose_at(start).rotation() * own.pose_at(time).rotation().conjugate();
        let linear = other.twist.at(own.pivot_at(time) - other.pivot_at(time)) - own.twist.linear;
        let twist = Twist { linear: back * linear, angular: back * (other.twist.angular - own.twist.angular) };
        Self { origin: own.pivot_at(start), twist }
    }

    #[inline]
    fn at(&self, point: DVec3) -> DVec3 {
        self.twist.at(point - self.origin)
    }

    /// The greatest speed against the unit direction, within `slack` of a box.
    fn against(&self, direction: DVec3, obb: &Obb, slack: f64) -> f64 {
        let slope = direction.cross(self.twist.angular);
        obb.reach(slope) + slope.length() * slack - direction.dot(self.at(obb.frame.origin))
    }

    /// The greatest speed at which the other body comes in along an outward normal of the node, which stands in `frame`.
    fn inflow(&self, bounds: &Bounds, geometry: Option<&Geometry>, frame: &Frame) -> f64 {
        let (center, radius, turn) = (bounds.obb.frame.origin, bounds.radius(), self.twist.angular);
        let (inward, cone) = (-self.at(center), &bounds.normals);
        let off = angle(cone.axis, inward.normalize_or(cone.axis));
        let any = inward.length() * (cone.low - off).max(off - cone.high).max(0.0).cos() + turn.length() * radius;
        // A piece is not moved by a turn about its axis, nor a straight one by a shift along it.
        let about = |origin: DVec3, axis: DVec3, straight: bool| {
            let (origin, axis) = (frame.point(origin), frame.vector(axis));
            let foot = origin + axis * axis.dot(center - origin);
            let shift = if straight { self.at(foot).reject_from_normalized(axis) } else { self.at(foot) };
            shift.length() + turn.cross(axis).length() * (radius + foot.distance(center))
        };
        any.min(match geometry {
            Some(Geometry::Segment(line, _)) => about(line.origin, line.direction, true),
            Some(Geometry::Arc(circle, _)) => about(circle.frame.origin, circle.frame.z, false),
            Some(Geometry::Face(face)) => {
                let Frame { origin, z, .. } = face.surface.frame;
                match face.surface.form {
                    Form::Plane => self.against(frame.vector(z * face.side), &bounds.obb, 0.0),
                    Form::Sphere { .. } => self.at(frame.point(origin)).length(),
                    Form::Cylinder { .. } => about(origin, z, true),
                    Form::Cone { .. } | Form::Torus { .. } => about(origin, z, false),
                }
            }
            _ => f64::INFINITY,
        })
    }
}

struct StepProof<'a> {
    flight: &'a Flight,
    aim: &'a Aim,
    /// For each body, at both ends of the longest step.
    fields: [[Field; 2]; 2],
    /// For each body, how far its field can be from a blend of those two.
    errors: [f64; 2],
    /// The same two as if the other body did not turn. A wheel's normals meet its axis, so its spin closes no gap.
    calm: [([Field; 2], f64); 2],
    /// Whether it argues from the faces of bodies that touch.
    by_faces: bool,
    /// What is still safe. It is 0 once the proof has failed.
    step: f64,
    tests: u64,
    budget: u64,
}

/// The longest step that can be proved safe, unless that is too short to be worth having.
pub(super) fn longest_step(
    shapes: &[Shape; 2],
    flight: &Flight,
    aim: &Aim,
    budget: u64,
    spent: &mut u64,
) -> Option<f64> {
    let step = aim.steps[1];

    // Over the step, a field strays from the blend of its ends by an eighth of its second derivative times the step squared.
    let seen = |flight: &Flight, body: usize| {
        let fields = [aim.time, aim.time + step].map(|time| Field::new(flight, body, aim.time, time));
        (fields, 0.125 * flight.jerks[body] * step * step)
    };
    let [(fields_a, error_a), (fields_b, error_b)] = [0, 1].map(|body| seen(flight, body));
    let calm = [0, 1].map(|body| {
        let mut motions = flight.motions;
        motions[1 - body].twist.angular = DVec3::ZERO;
        seen(&Flight::new(shapes, motions), body)
    });
    let (fields, errors) = ([fields_a, fields_b], [error_a, error_b]);

    // Bodies that touch are argued for by their faces, and failing that as if they were apart.
    let mut proof = StepProof { flight, aim, fields, errors, calm, by_faces: aim.in_touch, step, tests: 0, budget };
    let mut attempt = |proof: &mut StepProof<'_>| {
        proof.parts(shapes, flight.motions.map(|motion| motion.pose_at(aim.time)));
        *spent += proof.tests;
        proof.step
    };
    let mut proved = attempt(&mut proof);
    if aim.in_touch && proved < step {
        proved = proved.max(attempt(&mut StepProof { by_faces: false, step, tests: 0, ..proof }));
    }
    (proved > 0.0).then_some(proved)
}

fn longest_axis(obb: &Obb) -> DVec3 {
    [obb.frame.x, obb.frame.y, obb.frame.z][obb.half.max_position()]
}

impl StepProof<'_> {
    /// Counts a test, and says whether the proof is still on.
    fn goes_on(&mut self) -> bool {
        self.tests += 1;
        let dear = self.tests as f64 > self.aim.cost_per_time * self.step || self.tests > self.budget;
        if dear || self.step < self.aim.steps[0] {
            self.step = 0.0;
        }
        self.step > 0.0
    }

    /// For how long two boxes stay farther apart than `level`. It may stop at the current step.
    fn stay_apart(&self, boxes: [&Obb; 2], level: f64, thorough: bool) -> f64 {
        let mut time = (box_gap(boxes[0], boxes[1], &Frame::IDENTITY) - level) / self.flight.speed;
        let (host, guest) = (boxes[self.flight.host], boxes[1 - self.flight.host]);
        let (fields, apart) = (&self.fields[self.flight.host], guest.frame.origin - host.frame.origin);
        // The planes between them that the motion may run along.
        let (way, axes) = (fields[0].at(guest.frame.origin), boxes.map(longest_axis));
        let directions = [
            self.aim.normal,
            host.frame.z,
            guest.frame.z,
            way.cross(axes[0]),
            way.cross(axes[1]),
            axes[0].cross(axes[1]),
            way.cross(apart).cross(way),
        ];
        for direction in directions.iter().take(if thorough { 7 } else { 3 }).filter_map(|it| it.try_normalize()) {
            if time >= self.step {
                break;
            }
            let direction = direction * 1f64.copysign(direction.dot(apart));
            let spare = direction.dot(apart) - host.reach(direction) - guest.reach(direction) - level;
            if spare > 0.0 {
                let speeds = fields.map(|field| field.against(direction, guest, self.flight.speed * self.step));
                let speed = speeds[0].max(speeds[1]) + self.errors[self.flight.host];
                time = time.max(if speed > 0.0 { spare / speed } else { f64::INFINITY });
            }
        }
        time
    }

    /// Shortens the step to what is safe for every pair of parts.
    fn parts(&mut self, shapes: &[Shape; 2], poses: [Pose; 2]) {
        let (trees, frames) = (shapes.each_ref().map(Shape::tree), poses.map(Frame::from));
        let level = if self.aim.in_touch { self.aim.room } else { self.aim.level };
        descend_pair(trees, shapes.each_ref().map(Shape::root), &mut |nodes: [u32; 2]| {
            if !self.goes_on() {
                return PairStep::Stop;
            }
            let boxes = [0, 1].map(|k| trees[k].bounds(nodes[k]).obb.placed(&frames[k]));
            if self.stay_apart(boxes.each_ref(), level, false) >= self.step {
                return PairStep::Skip;
            }
            if let Some(side) = Side::larger([0, 1].map(|k| trees[k].size(nodes[k]))) {
                return PairStep::Open(side);
            }

            let parts = [0, 1].map(|k| &shapes[k].parts()[nodes[k] as usize]);
            let bodies = parts.map(|part| part.body.boundary());
            let frames = [0, 1].map(|k| Frame::from(parts[k].at(poses[k])));
            let [mut first, mut second]: [Scratch; 2] = Default::default();
            descend_pair(bodies, bodies.map(|body| body.root()), &mut |[a, b]: [u32; 2]| {
                self.pieces(bodies, &frames, [bodies[0].node(a, &mut first), bodies[1].node(b, &mut second)])
            });
            PairStep::Skip
        });
    }

    /// Passes over two nodes of the bodies if the step is safe for them. Otherwise it opens one, or shortens the step.
    fn pieces(&mut self, bodies: [&dyn Boundary; 2], frames: &[Frame; 2], nodes: [BoundaryNode<'_>; 2]) -> PairStep {
        if !self.goes_on() {
            return PairStep::Stop;
        }

        // The cores of rounded bodies are still apart when their skins touch.
        let skin = bodies[0].skin_radius() + bodies[1].skin_radius();
        let cores_touch = self.aim.in_touch && skin <= self.aim.room;
        let by_faces = cores_touch && self.by_faces;
        let matters = if by_faces {
            // A sheet or a wire can also come in edge first.
            let leads =
                |k: usize, piece: &Piece| piece.geometry.dimension() == 2 || piece.sheet || !bodies[k].has_inside();
            (0..2).all(|k| nodes[k].piece.is_none_or(|piece| leads(k, piece)))
        } else {
            nodes[0].bounds.mask.may_hold_minimum(nodes[1].bounds.mask)
        };
        if !matters {
            return PairStep::Skip;
        }

        let safe = if by_faces {
            self.safe_slide(nodes, frames)
        } else if cores_touch {
            self.safe_step(nodes, frames, self.aim.room).max(self.safe_crossing(nodes, frames))
        } else {
            self.safe_step(nodes, frames, self.aim.level + skin)
        };
        if safe >= self.step {
            return PairStep::Skip;
        }
        if let Some(side) = Side::larger(nodes.map(|node| node.size())) {
            return PairStep::Open(side);
        }
        self.step = if safe >= self.aim.steps[0] { safe } else { 0.0 };
        PairStep::Skip
    }

    /// For how long two nodes cannot take the distance from `level` down by more than the room.
    fn safe_step(&self, nodes: [BoundaryNode<'_>; 2], frames: &[Frame; 2], level: f64) -> f64 {
        let bounds = [0, 1].map(|k| nodes[k].bounds.placed(&frames[k]));
        let geometries = nodes.map(|node| node.piece.map(|piece| &piece.geometry));
        let mut safe = self.stay_apart([&bounds[0].obb, &bounds[1].obb], level, geometries.iter().all(Option::is_some));
        // A vertex only counts against a plane while its height over it is on the way from the level down.
        for k in 0..2 {
            if let (Some(Geometry::Point(point)), Some(Geometry::Face(face))) = (geometries[k], geometries[1 - k])
                && face.surface.form == Form::Plane
            {
                let height = face.surface.signed_distance(frames[1 - k].local_point(frames[k].point(*point))).abs();
                safe = safe.max((height - level).max(level - self.aim.room - height) / self.flight.speed);
            }
        }
        // Nor can they be nearest before their normals have turned to face each other.
        let cone_culled = bounds[0].normals.antipodal_slack(&bounds[1].normals, &Frame::IDENTITY) - SLOPPY_NORMALS;
        if cone_culled > 0.0 {
            safe = safe
                .max(cone_culled / self.flight.motions[0].twist.angular.distance(self.flight.motions[1].twist.angular));
        }
        self.or_slow(safe, &bounds, geometries, frames)
    }

    /// The greatest speed of the guest's box along a unit direction, either way.
    fn speed_along(&self, direction: DVec3, guest: &Obb) -> f64 {
        let (host, slack) = (self.flight.host, self.flight.speed * self.step);
        let speeds =
            self.fields[host].iter().flat_map(|it| [direction, -direction].map(|way| it.against(way, guest, slack)));
        speeds.fold(0.0, f64::max) + self.errors[host]
    }

    /// For how long two straight edges may slide across each other. They can only close along their common normal.
    fn safe_crossing(&self, nodes: [BoundaryNode<'_>; 2], frames: &[Frame; 2]) -> f64 {
        let geometries = nodes.map(|node| node.piece.map(|piece| &piece.geometry));
        let [Some(Geometry::Segment(a, _)), Some(Geometry::Segment(b, _))] = geometries else { return 0.0 };
        let (a, b, guest) = (a.placed(&frames[0]), b.placed(&frames[1]), 1 - self.flight.host);
        let (normal, sine) = a.direction.cross(b.direction).normalize_and_length();
        if sine < PARALLEL_EDGES {
            return 0.0;
        }
        let spare = (normal.dot(b.origin - a.origin).abs() - self.aim.room).max(0.5 * self.aim.room);
        spare / self.speed_along(normal, &nodes[guest].bounds.obb.placed(&frames[guest]))
    }

    /// For how long no overlap deeper than the room can begin between two nodes.
    fn safe_slide(&self, nodes: [BoundaryNode<'_>; 2], frames: &[Frame; 2]) -> f64 {
        let (room, host) = (self.aim.room, self.flight.host);
        let bounds = [0, 1].map(|k| nodes[k].bounds.placed(&frames[k]));
        let geometries = nodes.map(|node| node.piece.map(|piece| &piece.geometry));
        let mut safe = self.stay_apart([&bounds[0].obb, &bounds[1].obb], room, geometries.iter().all(Option::is_some));

        // Faces that meet at a plane between them must keep to it both ways, or they might be passing through each other.
        let (guest, apart) = (&bounds[1 - host].obb, bounds[1].obb.frame.origin - bounds[0].obb.frame.origin);
        for direction in bounds.iter().flat_map(|it| [it.obb.frame.x, it.obb.frame.y, it.obb.frame.z]) {
            let spare = direction.dot(apart).abs() - bounds[0].obb.reach(direction) - bounds[1].obb.reach(direction);
            if safe < self.step && spare >= -0.5 * room {
                safe = safe.max(0.5 * room / self.speed_along(direction, guest));
            }
        }

        // The box of a round face holds much that is far from it.
        let mut lower_bound = 0.0f64;
        if let [Some(first), Some(second)] =
            nodes.map(|node| node.piece.and_then(|piece| piece.revolved_bound.as_ref()))
        {
            lower_bound = first.gap(second, &frames[0].inverse().frame(&frames[1]));
        }
        for k in 0..2 {
            if let Some(Geometry::Face(face)) = geometries[k]
                && let Some(view) = face.view(&bounds[1 - k].obb.placed(&frames[k].inverse()))
            {
                lower_bound = lower_bound.max(view.gaps[0]).max(-view.gaps[1]);
            }
        }
        self.or_slow(safe.max((lower_bound - room) / self.flight.speed), &bounds, geometries, frames)
    }

    /// Lengthens a safe step to the time in which no more than the room comes in through one of the two nodes.
    fn or_slow(
        &self,
        mut safe: f64,
        bounds: &[Bounds; 2],
        geometries: [Option<&Geometry>; 2],
        frames: &[Frame; 2],
    ) -> f64 {
        for k in 0..2 {
            if safe >= self.step {
                break;
            }
            let inflow = |field: &Field, k: usize| field.inflow(&bounds[k], geometries[k], &frames[k]);
            let most = |fields: &[Field; 2], error: f64| inflow(&fields[0], k).max(inflow(&fields[1], k)) + error;
            let (mut speed, other) = (most(&self.fields[k], self.errors[k]), &self.flight.motions[1 - k]);
            if other.twist.angular != DVec3::ZERO && geometries[1 - k].is_some() {
                let twist = Twist { linear: DVec3::ZERO, angular: -other.twist.angular };
                let spin = inflow(&Field { origin: other.pivot_at(self.aim.time), twist }, 1 - k);
                speed = speed.min(most(&self.calm[k].0, self.calm[k].1) + spin);
            }
            safe = safe.max(if speed > 0.0 { self.aim.room / speed } else { f64::INFINITY });
        }
        safe
    }
}
