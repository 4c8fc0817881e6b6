//! An M16 nut on an upright bolt, in rapier at 1 kHz. Lengths are in millimetres, and z is up. The benchmark `rapier`
//! shares it.

use feeler_brep::raw::{BuildOptions, RawEdge, RawFace, RawLoop, RawShell, RawSolid, RawUse, RawVertex, ShellKind};
use feeler_brep::{Curve, NurbsSurface, Solid, Surface};
use feeler_geom::{Canonical, DVec2, DVec3, Form, Frame, Line};
use feeler_nurbs::NurbsCurve;
use feeler_parry::{Dispatcher, ExactShape};
use rapier3d_f64::prelude::*;
use std::f64::consts::TAU;

pub const GRAVITY: f64 = 9810.0;
pub const STEP: f64 = 1e-3;
const PITCH: f64 = 2.0;
/// The advance per radian.
pub const LEAD: f64 = PITCH / TAU;
/// The flanks are 0.1 apart, and lean by 30°. So the nut can drop by this much from the middle of its play.
const DROP: f64 = 0.115_470_053_837_925;
/// Where the nut starts, resting on the bolt's thread.
pub const START: f64 = 5.0 * PITCH - DROP;
/// A lever for [`Screw::drive`]. Friction of 0.15 on the flanks resists with about 1.3.
pub const DRIVE: f64 = 1.5;
/// With this many spans to a turn, the splines are within 3e-5 of true helices.
const SPANS: usize = 32;

/// A right-handed thread of whole turns: the solid that a profile of (radius, height), anticlockwise, sweeps.
fn coil(profile: [[f64; 2]; 4], turns: usize) -> Solid {
    // A uniform cubic lies inside its control polygon, which is widened to make up for that.
    let (spans, angle) = (SPANS * turns, TAU / SPANS as f64);
    let knots: Vec<f64> = (0..spans + 7).map(|k| k as f64 - 3.0).collect();
    let control = |[radius, height]: [f64; 2], k: usize| {
        let turned = angle * (k as f64 - 1.0);
        (DVec2::from_angle(turned) * (3.0 * radius / (2.0 + angle.cos()))).extend(height + LEAD * turned)
    };

    // Vertex k is corner k at the bottom, and 4 + k at the top. Edges 0 to 3 are the helices, and the rest the ends.
    let mut raw = RawSolid::default();
    for end in [0.0, PITCH * turns as f64] {
        let first = raw.vertices.len() as u64;
        let corners = profile.iter().zip(first..);
        raw.vertices.extend(corners.map(|(&[x, z], id)| RawVertex { id, point: DVec3::new(x, 0.0, z + end) }));
    }
    for (k, &corner) in profile.iter().enumerate() {
        let helix = NurbsCurve::new(3, knots.clone(), (0..spans + 3).map(|k| control(corner, k)).collect()).unwrap();
        raw.edges.push(RawEdge { id: k as u64, curve: Curve::Spline(helix), vertices: [k, 4 + k], same_sense: true });
    }
    for k in 0..8 {
        let vertices = [k, k / 4 * 4 + (k + 1) % 4];
        let [origin, end] = vertices.map(|vertex| raw.vertices[vertex].point);
        let curve = Curve::Line(Line { origin, direction: (end - origin).normalize() });
        raw.edges.push(RawEdge { id: 4 + k as u64, curve, vertices, same_sense: true });
    }

    let mut faces = Vec::new();
    let mut add_face = |surface, uses: [(usize, bool); 4]| {
        let bound = RawLoop::Edges(uses.map(|(edge, forward)| RawUse { edge, forward }).into());
        faces.push(RawFace { id: faces.len() as u64, surface, same_sense: true, loops: vec![bound] });
    };
    for (k, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let points = (0..spans + 3).flat_map(|row| [k, next].map(|corner| control(profile[corner], row))).collect();
        let flank = NurbsSurface::new([3, 1], [knots.clone(), vec![0.0, 0.0, 1.0, 1.0]], points).unwrap();
        add_face(Surface::Spline(flank), [(k, true), (8 + k, true), (next, false), (4 + k, false)]);
    }
    let cap = |normal| {
        Surface::Canonical(Canonical { frame: Frame::from_z_and_x(DVec3::ZERO, normal, DVec3::X), form: Form::Plane })
    };
    add_face(cap(DVec3::NEG_Y), [4, 5, 6, 7].map(|edge| (edge, true)));
    add_face(cap(DVec3::Y), [11, 10, 9, 8].map(|edge| (edge, false)));
    raw.shells.push(RawShell { id: 1, kind: ShellKind::Closed, faces });
    Solid::build(raw, BuildOptions::default()).unwrap()
}

/// The bolt and the nut, each a thread on a turned body. With the nut raised by whole pitches, it is amid its play.
pub fn parts() -> [ExactShape; 2] {
    // A tooth about a height, between two radii. It would be half a pitch wide at the pitch radius, but for the play.
    let tooth = |height: f64, base: f64, crest: f64| {
        let half = |radius: f64| 0.25 * PITCH - 0.5 * DROP - (radius - 7.35) * (crest - base).signum() / 3f64.sqrt();
        let (inner, outer) = (base.min(crest), base.max(crest));
        [(inner, -1.0), (outer, -1.0), (outer, 1.0), (inner, 1.0)].map(|(r, side)| [r, height + side * half(r)])
    };
    let tube = |inner: f64, outer: f64, height: f64| {
        let corners = [[inner, 0.0], [outer, 0.0], [outer, height], [inner, height]];
        Solid::revolution(&corners.map(|corner| (corner.into(), 0.0))).unwrap()
    };
    let bolt = [tube(0.0, 6.7, 24.0), coil(tooth(1.0, 6.7, 7.85), 11)];
    let nut = [tube(8.05, 12.5, 14.0), coil(tooth(2.0, 8.05, 6.95), 5)];
    let placed = |solid: Solid| (ExactShape::from_solid(&solid).unwrap(), feeler_brep::Pose::IDENTITY);
    [bolt, nut].map(|solids| ExactShape::compound(solids.map(placed)).unwrap())
}

pub struct Screw {
    world: PhysicsWorld,
    pub dispatcher: Dispatcher,
    nut: RigidBodyHandle,
    /// How far the nut has turned, anticlockwise as seen from above.
    pub angle: f64,
}

impl Screw {
    pub fn new([bolt, nut]: &[ExactShape; 2], start: Pose, friction: f64) -> Self {
        let (mut world, dispatcher) = (PhysicsWorld::new(), Dispatcher::new());
        world.narrow_phase.set_query_dispatcher(dispatcher.clone());
        (world.gravity, world.integration_parameters.dt) = (Vector::NEG_Z * GRAVITY, STEP);
        let collider = |shape: &ExactShape| ColliderBuilder::new(shape.clone().into()).friction(friction);
        world.insert(RigidBodyBuilder::fixed(), collider(bolt));
        let (nut, _) = world.insert(RigidBodyBuilder::dynamic().pose(start), collider(nut));
        Self { world, dispatcher, nut, angle: 0.0 }
    }

    pub fn nut(&mut self) -> &mut RigidBody {
        &mut self.world.bodies[self.nut]
    }

    /// Turns the nut downwards, with a torque of its weight times a length.
    pub fn drive(&mut self, lever: f64) {
        let torque = Vector::NEG_Z * (lever * GRAVITY * self.nut().mass());
        self.nut().add_torque(torque, true);
    }

    pub fn step(&mut self) {
        let before = *self.nut().rotation();
        self.world.step();
        self.angle += (*self.nut().rotation() * before.inverse()).to_scaled_axis().z;
    }
}
