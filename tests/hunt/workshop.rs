//! Collects faces into the description of a solid, and joins those that share edges.

use feeler_brep::raw::{RawEdge, RawFace, RawLoop, RawShell, RawSolid, RawUse, RawVertex, ShellKind};
use feeler_brep::{Curve, Surface};
use feeler_geom::{Circle, DVec2, DVec3, Frame, Line};
use feeler_nurbs::{NurbsCurve, NurbsSurface};

/// Points nearer than this are one. The bodies are some tens across.
pub const SAME: f64 = 1e-11;

/// A bounded curve.
#[derive(Clone)]
pub enum Stroke {
    Line(DVec3, DVec3),
    /// `center + x cos t + y sin t` from 0 to `angle`: of a circle or an ellipse.
    Arc {
        center: DVec3,
        x: DVec3,
        y: DVec3,
        angle: f64,
    },
    Spline(NurbsCurve),
}

impl Stroke {
    /// The Hermite spline of a curve that is given from 0 to 1, with its derivative.
    pub fn fitted(spans: u32, curve: impl Fn(f64) -> [DVec3; 2]) -> Self {
        let step = f64::from(spans).recip();
        let with_handles = |k: u32| {
            let [point, tangent] = curve(step * f64::from(k));
            [-1.0, 0.0, 1.0].map(|way| point + tangent * (way * step / 3.0))
        };
        let points: Vec<DVec3> = (0..=spans).flat_map(with_handles).collect();
        let knots = (0..=spans).flat_map(|k| vec![f64::from(k); if k % spans == 0 { 4 } else { 3 }]).collect();
        Self::Spline(NurbsCurve::new(3, knots, points[1..points.len() - 1].to_vec()).expect("the spans join"))
    }

    pub fn spline(&self) -> NurbsCurve {
        match *self {
            Self::Line(start, end) => NurbsCurve::clamped(1, vec![start, end]).expect("two points make a line"),
            Self::Arc { center, x, y, angle } => NurbsCurve::arc(center, x, y, angle).expect("it is within a turn"),
            Self::Spline(ref spline) => spline.clone(),
        }
    }

    /// Its image under an affine map.
    pub fn mapped(&self, map: impl Fn(DVec3) -> DVec3) -> Self {
        match *self {
            Self::Line(start, end) => Self::Line(map(start), map(end)),
            Self::Arc { center, x, y, angle } => {
                let [x, y] = [x, y].map(|axis| map(center + axis) - map(center));
                Self::Arc { center: map(center), x, y, angle }
            }
            Self::Spline(ref spline) => {
                let points = spline.control_points().iter().map(|&point| map(point)).collect();
                let moved =
                    NurbsCurve::rational(spline.degree(), spline.knots().to_vec(), points, spline.weights().to_vec());
                Self::Spline(moved.expect("it is as valid as before"))
            }
        }
    }

    fn carrier(&self) -> Curve {
        match *self {
            Self::Line(start, end) => Curve::Line(Line { origin: start, direction: (end - start).normalize() }),
            Self::Arc { center, x, y, .. } if (x.length() - y.length()).abs() < SAME && x.dot(y).abs() < SAME => {
                let (radius, x, y) = (x.length(), x.normalize(), y.normalize());
                Curve::Circle(Circle { frame: Frame { origin: center, x, y, z: x.cross(y) }, radius })
            }
            _ => Curve::Spline(self.spline()),
        }
    }
}

/// It takes geometry in the coordinates of the design, and stores it in turned ones.
pub struct Workshop {
    axes: Frame,
    raw: RawSolid,
    /// The middle of each edge, and its tangent there.
    middles: Vec<[DVec3; 2]>,
    faces: Vec<RawFace>,
}

impl Workshop {
    pub fn new(axes: Frame) -> Self {
        Self { axes, raw: RawSolid::default(), middles: Vec::new(), faces: Vec::new() }
    }

    fn vertex(&mut self, point: DVec3) -> usize {
        let vertices = &mut self.raw.vertices;
        vertices.iter().position(|vertex| vertex.point.distance(point) < SAME).unwrap_or_else(|| {
            vertices.push(RawVertex { id: vertices.len() as u64 + 1, point });
            vertices.len() - 1
        })
    }

    /// The edge along a stroke, unless that has shrunk to a point.
    pub fn edge(&mut self, stroke: &Stroke) -> Option<RawUse> {
        let stroke = stroke.mapped(|point| self.axes.point(point));
        let spline = stroke.spline();
        let [start, end] = spline.domain();
        let [middle, tangent, _] = spline.derivatives(start.midpoint(end));
        if middle.distance(spline.point(start)) < SAME {
            return None;
        }

        // Circles that touch may have the same middle.
        let vertices = [start, end].map(|t| self.vertex(spline.point(t)));
        let is_same = |(known, edge): (&[DVec3; 2], &RawEdge)| {
            known[0].distance(middle) < SAME && edge.vertices.contains(&vertices[0])
        };
        let edge = self.middles.iter().zip(&self.raw.edges).position(is_same).unwrap_or_else(|| {
            let id = self.middles.len() as u64 + 1;
            self.raw.edges.push(RawEdge { id, curve: stroke.carrier(), vertices, same_sense: true });
            self.middles.push([middle, tangent]);
            self.middles.len() - 1
        });
        Some(RawUse { edge, forward: self.middles[edge][1].dot(tangent) > 0.0 })
    }

    /// Adds a face whose outward normal at `point` is about `outward`. A spline's is along `du × dv`.
    pub fn face(&mut self, surface: Surface, [point, outward]: [DVec3; 2], loops: Vec<Vec<RawUse>>) {
        let (surface, same_sense) = match surface {
            Surface::Canonical(canonical) => {
                let uv: DVec2 = canonical.parameters(point);
                (Surface::Canonical(canonical.placed(&self.axes)), canonical.normal(uv).dot(outward) > 0.0)
            }
            Surface::Spline(spline) => {
                let points = spline.control_points().iter().map(|&point| self.axes.point(point)).collect();
                let (knots, weights) = (spline.knots().map(<[f64]>::to_vec), spline.weights().to_vec());
                let moved = NurbsSurface::rational(spline.degrees(), knots, points, weights);
                (Surface::Spline(moved.expect("it is as valid as before")), true)
            }
        };
        let loops = loops.into_iter().map(RawLoop::Edges).collect();
        self.faces.push(RawFace { id: self.faces.len() as u64 + 1, surface, same_sense, loops });
    }

    pub fn finish(self, kind: ShellKind) -> RawSolid {
        RawSolid { id: 1, shells: vec![RawShell { id: 1, kind, faces: self.faces }], ..self.raw }
    }
}

/// The same edges, run through the other way.
pub fn reversed(uses: &[RawUse]) -> Vec<RawUse> {
    uses.iter().rev().map(|used| RawUse { forward: !used.forward, ..*used }).collect()
}
