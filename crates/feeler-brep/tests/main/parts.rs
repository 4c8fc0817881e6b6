//! Parts as people model them, and as they should not: with knife edges, fins, slits and tips.

use crate::sketch::{Sketch, back, ellipse, lathe, p};
use feeler_brep::raw::{RawEdge, RawFace, RawLoop, RawShell, RawSolid, RawUse, RawVertex, ShellKind};
use feeler_brep::{Curve, Surface};
use feeler_geom::{Canonical, Circle, DVec2, DVec3, Form, Frame, Line};
use feeler_nurbs::{NurbsCurve, NurbsSurface};
use std::f64::consts::FRAC_PI_2;

/// Corners that run anticlockwise, each with the turn of the side after it.
pub type Profile = Vec<(DVec2, f64)>;

pub fn profile(corners: &[(f64, f64, f64)]) -> Profile {
    corners.iter().map(|&(x, y, turn)| (DVec2::new(x, y), turn)).collect()
}

pub fn filleted() -> Profile {
    profile(&[(-4., -3., 0.), (3., -3., FRAC_PI_2), (4., -2., 0.), (4., 2., FRAC_PI_2), (3., 3., 0.), (-4., 3., 0.)])
}

/// A fillet weld: a concave arc that runs out tangent to both legs, so the edges there have no angle.
pub fn knife() -> Profile {
    profile(&[(0., 0., 0.), (3., 0., -FRAC_PI_2), (0., 3., 0.)])
}

/// A block with a fin of no thickness.
pub fn finned() -> Profile {
    profile(&[(0., 0., 0.), (2., 0., 0.), (2., 1., 0.), (4., 1., 0.), (2., 1., 0.), (2., 3., 0.), (0., 3., 0.)])
}

/// A tube rolled from sheet, whose ends touch each other.
pub fn rolled() -> Profile {
    let outer = [(2., 0., 0.), (4., 0., 0.), (4., 4., 0.), (0., 4., 0.), (0., 0., 0.), (2., 0., 0.)];
    let inner = [(2., 1., 0.), (1., 1., 0.), (1., 3., 0.), (3., 3., 0.), (3., 1., 0.), (2., 1., 0.)];
    profile(&[outer, inner].concat())
}

fn center(from: DVec2, to: DVec2, turn: f64) -> DVec2 {
    from.midpoint(to) + (to - from).perp() * (0.5 / (0.5 * turn).tan())
}

/// Whether a profile winds round a point.
pub fn encloses(profile: &Profile, point: DVec2) -> bool {
    let mut winding = 0.0;
    for (index, &(from, turn)) in profile.iter().enumerate() {
        let to = profile[(index + 1) % profile.len()].0;
        winding += (from - point).perp_dot(to - point).atan2((from - point).dot(to - point));
        let middle = center(from, to, turn);
        if (to - from).perp_dot(point - from) * turn < 0.0 && point.distance(middle) < from.distance(middle) {
            winding += std::f64::consts::TAU.copysign(turn);
        }
    }
    winding > 1.0
}

/// The profile extruded from z = 0 to `height`. With `splines`, its round walls are rational splines.
pub fn prism(profile: &Profile, height: f64, splines: bool) -> RawSolid {
    let (count, mut raw, mut faces) = (profile.len(), RawSolid::default(), Vec::new());
    let vertex =
        |k: usize| RawVertex { id: k as u64 + 1, point: profile[k % count].0.extend(height * (k / count) as f64) };
    raw.vertices = (0..2 * count).map(vertex).collect();
    let mut add_face = |surface, same_sense, uses| {
        faces.push(RawFace { id: faces.len() as u64 + 1, surface, same_sense, loops: vec![RawLoop::Edges(uses)] })
    };
    let plane = |origin, normal| {
        Surface::Canonical(Canonical { frame: Frame::from_z_and_x(origin, normal, DVec3::X), form: Form::Plane })
    };
    // Each corner has three edges: along the bottom, along the top, and upwards.
    let edge = |corner: usize, kind: usize| RawUse { edge: 3 * (corner % count) + kind, forward: true };

    for (k, &(from, turn)) in profile.iter().enumerate() {
        let (next, to) = ((k + 1) % count, profile[(k + 1) % count].0);
        let (middle, chord) = (center(from, to, turn), (to - from).normalize().extend(0.0));
        let frame = |z: f64, up: f64| Frame::from_z_and_x(middle.extend(z), DVec3::Z * up, DVec3::X);
        let (spoke, radius) = (from - middle, from.distance(middle));
        let along = |z: f64| match turn {
            0.0 => Curve::Line(Line { origin: from.extend(z), direction: chord }),
            _ => Curve::Circle(Circle { frame: frame(z, turn.signum()), radius }),
        };
        let up = Curve::Line(Line { origin: from.extend(0.0), direction: DVec3::Z });
        for (curve, vertices) in
            [(along(0.0), [k, next]), (along(height), [k + count, next + count]), (up, [k, k + count])]
        {
            raw.edges.push(RawEdge { id: raw.edges.len() as u64 + 1, curve, vertices, same_sense: true });
        }

        let uses = vec![edge(k, 0), edge(next, 2), back(edge(k, 1)), back(edge(k, 2))];
        if turn == 0.0 {
            add_face(plane(from.extend(0.0), chord.cross(DVec3::Z)), true, uses);
        } else if splines {
            let across = (spoke.perp() * turn.signum()).extend(0.0);
            let arc = NurbsCurve::arc(middle.extend(0.0), spoke.extend(0.0), across, turn.abs()).unwrap();
            add_face(Surface::Spline(extruded(&arc, DVec3::Z * height)), true, uses);
        } else {
            let wall = Canonical { frame: frame(0.0, 1.0), form: Form::Cylinder { radius } };
            add_face(Surface::Canonical(wall), turn > 0.0, uses);
        }
    }
    add_face(plane(DVec3::ZERO, -DVec3::Z), true, (0..count).rev().map(|k| back(edge(k, 0))).collect());
    add_face(plane(DVec3::Z * height, DVec3::Z), true, (0..count).map(|k| edge(k, 1)).collect());
    raw.shells.push(RawShell { id: 1, kind: ShellKind::Closed, faces });
    raw
}

pub fn extruded(curve: &NurbsCurve, by: DVec3) -> NurbsSurface {
    let points = curve.control_points().iter().flat_map(|&point| [point, point + by]).collect();
    let weights = curve.weights().iter().flat_map(|&weight| [weight; 2]).collect();
    NurbsSurface::rational([curve.degree(), 1], [curve.knots().to_vec(), vec![0., 0., 1., 1.]], points, weights)
        .unwrap()
}

/// A cone with its tip at the origin, and at `height` an elliptic base with these radii.
pub fn elliptic_cone([a, b]: [f64; 2], height: f64) -> RawSolid {
    let round = lathe(&[[0.0, 0.0], [1.0, height]]);
    let points = round.control_points().iter().map(|point| point * p(a, b, 1.0)).collect();
    let wall = NurbsSurface::rational([2, 1], round.knots().map(Vec::from), points, round.weights().to_vec()).unwrap();
    let mut sketch = Sketch::default();
    let rim = sketch.whole(ellipse(DVec3::Z * height, DVec3::X * a, DVec3::Y * b), 0.0);
    let seam = sketch.line(DVec3::ZERO, p(a, 0.0, height));

    let mut raw = sketch.face(Surface::Spline(wall), &[&[back(rim), back(seam), seam]]);
    let base = Canonical { frame: Frame { origin: DVec3::Z * height, ..Frame::IDENTITY }, form: Form::Plane };
    let loops = vec![RawLoop::Edges(vec![rim])];
    raw.shells[0].faces.push(RawFace { id: 2, surface: Surface::Canonical(base), same_sense: true, loops });
    raw.shells[0].kind = ShellKind::Closed;
    raw
}

/// A cylinder of radius 1 round z, between two planes that slant.
pub fn mitred() -> RawSolid {
    let mut sketch = Sketch::default();
    let ends = [(0.0, p(1.0, 0.0, 0.3)), (4.0, p(1.0, 0.0, -1.2))];
    let rims = ends.map(|(z, long)| sketch.whole(ellipse(DVec3::Z * z, long, DVec3::Y), 0.0));
    let wall = Surface::Canonical(Canonical { frame: Frame::IDENTITY, form: Form::Cylinder { radius: 1.0 } });
    let mut raw = sketch.face(wall, &[&[rims[0]], &[back(rims[1])]]);
    for (k, (z, long)) in ends.into_iter().enumerate() {
        let frame = Frame::from_z_and_x(DVec3::Z * z, long.cross(DVec3::Y).normalize(), DVec3::X);
        let (surface, rim) = (Surface::Canonical(Canonical { frame, form: Form::Plane }), [back(rims[0]), rims[1]][k]);
        let loops = vec![RawLoop::Edges(vec![rim])];
        raw.shells[0].faces.push(RawFace { id: k as u64 + 2, surface, same_sense: k == 1, loops });
    }
    raw.shells[0].kind = ShellKind::Closed;
    raw
}

/// The frame that changes nothing, others that exchange the axes, and some that turn and move at random.
pub fn frames(random: usize) -> Vec<Frame> {
    let [x, y, z] = DVec3::AXES;
    let square = [(z, x), (x, y), (y, z), (-x, z), (-y, x), (-z, -y)];
    let mut rng = feeler_geom::Rng::new(14);
    let square = square.into_iter().map(|(z, x)| Frame::from_z_and_x(DVec3::ZERO, z, x));
    square.chain((0..random).map(|_| rng.pose(20.0).into())).collect()
}
