//! Short ways to describe faces as files do, and the checks that every mesh must pass.

use feeler_brep::raw::{BuildOptions, RawEdge, RawFace, RawLoop, RawShell, RawSolid, RawUse, RawVertex, ShellKind};
use feeler_brep::{Curve, Solid, SolidError, Surface, Tessellation};
use feeler_geom::{Canonical, Circle, DVec3, Form, Frame, Line};
use feeler_nurbs::{NurbsCurve, NurbsSurface};
use std::collections::BTreeMap;
use std::f64::consts::FRAC_1_SQRT_2;

pub fn p(x: f64, y: f64, z: f64) -> DVec3 {
    DVec3::new(x, y, z)
}

pub fn canonical(form: Form) -> Surface {
    Surface::Canonical(Canonical { frame: Frame::IDENTITY, form })
}

pub fn circle(center: DVec3, axis: DVec3, radius: f64) -> Curve {
    Curve::Circle(Circle { frame: Frame::from_z_and_x(center, axis.normalize(), p(0.3, 0.5, 0.1)), radius })
}

const SQUARE: [[f64; 2]; 9] =
    [[1., 0.], [1., 1.], [0., 1.], [-1., 1.], [-1., 0.], [-1., -1.], [0., -1.], [1., -1.], [1., 0.]];
const ROUND_KNOTS: [f64; 12] = [0., 0., 0., 1., 1., 2., 2., 3., 3., 4., 4., 4.];

fn round_weights() -> impl Iterator<Item = f64> {
    (0..9).map(|k| [1.0, FRAC_1_SQRT_2][k % 2])
}

/// `center + a cos + b sin` as a closed spline.
pub fn ellipse(center: DVec3, a: DVec3, b: DVec3) -> Curve {
    let points = SQUARE.iter().map(|[x, y]| center + a * *x + b * *y).collect();
    Curve::Spline(NurbsCurve::rational(2, ROUND_KNOTS.to_vec(), points, round_weights().collect()).unwrap())
}

/// A polyline of (radius, height) swept round z as a closed spline, with a crease at each inner corner.
pub fn lathe(profile: &[[f64; 2]]) -> NurbsSurface {
    let points = SQUARE.iter().flat_map(|[x, y]| profile.iter().map(move |[r, z]| p(r * x, r * y, *z))).collect();
    let weights = round_weights().flat_map(|weight| vec![weight; profile.len()]).collect();
    let knots = (0..profile.len() + 2).map(|k| (k.clamp(1, profile.len()) - 1) as f64).collect();
    NurbsSurface::rational([2, 1], [ROUND_KNOTS.to_vec(), knots], points, weights).unwrap()
}

pub fn ellipsoid(radii: DVec3) -> Surface {
    Solid::ellipsoid(radii).unwrap().model().faces[0].surface.clone()
}

pub fn back(used: RawUse) -> RawUse {
    RawUse { forward: !used.forward, ..used }
}

pub fn turn_round(bound: &mut RawLoop) {
    if let RawLoop::Edges(uses) = bound {
        *uses = uses.iter().rev().map(|&used| back(used)).collect();
    }
}

#[derive(Default)]
pub struct Sketch(pub RawSolid);

impl Sketch {
    fn vertex(&mut self, point: DVec3) -> usize {
        let vertices = &mut self.0.vertices;
        vertices.iter().position(|vertex| vertex.point.distance(point) < 1e-9).unwrap_or_else(|| {
            vertices.push(RawVertex { id: vertices.len() as u64 + 1, point });
            vertices.len() - 1
        })
    }

    pub fn edge(&mut self, curve: Curve, from: DVec3, to: DVec3) -> RawUse {
        let vertices = [from, to].map(|point| self.vertex(point));
        self.0.edges.push(RawEdge { id: self.0.edges.len() as u64 + 1, curve, vertices, same_sense: true });
        RawUse { edge: self.0.edges.len() - 1, forward: true }
    }

    pub fn line(&mut self, from: DVec3, to: DVec3) -> RawUse {
        self.edge(Curve::Line(Line { origin: from, direction: (to - from).normalize() }), from, to)
    }

    /// The whole of a closed curve, with its vertex at the parameter `t`.
    pub fn whole(&mut self, curve: Curve, t: f64) -> RawUse {
        let point = curve.point(t);
        self.edge(curve, point, point)
    }

    /// A sheet of one face.
    pub fn face(mut self, surface: Surface, loops: &[&[RawUse]]) -> RawSolid {
        let loops = loops.iter().map(|uses| RawLoop::Edges(uses.to_vec())).collect();
        let faces = vec![RawFace { id: 1, surface, same_sense: true, loops }];
        self.0.shells.push(RawShell { id: 1, kind: ShellKind::Open, faces });
        self.0
    }
}

pub fn built(raw: RawSolid) -> Result<Solid, SolidError> {
    Solid::build(raw, BuildOptions::default())
}

pub fn moved(raw: RawSolid, scale: f64, frame: &Frame) -> RawSolid {
    raw.moved(scale, frame).unwrap()
}

/// Checks that each side has one triangle each way, except along the edges of a sheet, where it has one in all.
#[track_caller]
pub fn assert_watertight(solid: &Solid, mesh: &Tessellation, name: &str) {
    let mut sides = BTreeMap::<[u32; 2], usize>::new();
    for &[a, b, c] in mesh.triangles() {
        [[a, b], [b, c], [c, a]].into_iter().for_each(|side| *sides.entry(side).or_default() += 1);
    }
    assert!(sides.iter().all(|([a, b], count)| a != b && *count == 1), "{name}: a side is doubled");
    let free = sides.keys().filter(|[a, b]| !sides.contains_key(&[*b, *a])).count();
    let on_edges: usize = mesh.edges().map(|(_, line)| line.len() - 1).sum();
    assert_eq!(free, if solid.is_closed() { 0 } else { on_edges }, "{name}: free sides");
}
