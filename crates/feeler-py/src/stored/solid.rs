//! An exact solid in the stored format: the description that it was built from, before any repair.

use super::{Error, Point, restore_points, store_points};
use feeler::{NurbsCurve, NurbsSurface};
use feeler_brep as brep;
use feeler_brep::raw::{BuildOptions, RawEdge, RawFace, RawLoop, RawShell, RawSolid, RawUse, RawVertex};
use feeler_geom::{self as geom, Canonical};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Solid {
    id: u64,
    vertices: Vec<(u64, Point)>,
    edges: Vec<Edge>,
    shells: Vec<Shell>,
    uncertainty: f64,
    skip_bad_faces: bool,
}

#[derive(Serialize, Deserialize)]
struct Edge {
    id: u64,
    curve: Curve,
    vertices: [usize; 2],
    same_sense: bool,
}

#[derive(Serialize, Deserialize)]
struct Shell {
    id: u64,
    kind: ShellKind,
    faces: Vec<Face>,
}

#[derive(Serialize, Deserialize)]
enum ShellKind {
    Closed,
    Void,
    Open,
}

#[derive(Serialize, Deserialize)]
struct Face {
    id: u64,
    surface: Surface,
    same_sense: bool,
    loops: Vec<Loop>,
}

#[derive(Serialize, Deserialize)]
enum Loop {
    /// Each edge, and whether the loop runs along it.
    Edges(Vec<(usize, bool)>),
    Vertex(usize),
}

/// The origin, and the x, y and z axes.
type Frame = [Point; 4];

#[derive(Serialize, Deserialize)]
enum Curve {
    Line { origin: Point, direction: Point },
    Circle { frame: Frame, radius: f64 },
    Spline { degree: usize, knots: Vec<f64>, points: Vec<Point>, weights: Vec<f64> },
}

#[derive(Serialize, Deserialize)]
enum Surface {
    Canonical { frame: Frame, form: Form },
    Spline { degrees: [usize; 2], knots: [Vec<f64>; 2], points: Vec<Point>, weights: Vec<f64> },
}

#[derive(Serialize, Deserialize)]
enum Form {
    Plane,
    Cylinder { radius: f64 },
    Cone { radius: f64, sin: f64, cos: f64 },
    Sphere { radius: f64 },
    Torus { major: f64, minor: f64 },
}

fn store_frame(frame: &geom::Frame) -> Frame {
    [frame.origin, frame.x, frame.y, frame.z].map(Point::from)
}

fn restore_frame(frame: Frame) -> geom::Frame {
    let [origin, x, y, z] = frame.map(Into::into);
    geom::Frame { origin, x, y, z }
}

impl Curve {
    fn new(curve: &brep::Curve) -> Self {
        match curve {
            brep::Curve::Line(line) => Self::Line { origin: line.origin.into(), direction: line.direction.into() },
            brep::Curve::Circle(circle) => Self::Circle { frame: store_frame(&circle.frame), radius: circle.radius },
            brep::Curve::Spline(spline) => Self::Spline {
                degree: spline.degree(),
                knots: spline.knots().to_vec(),
                points: store_points(spline.control_points()),
                weights: spline.weights().to_vec(),
            },
        }
    }

    fn restore(self) -> Result<brep::Curve, Error> {
        Ok(match self {
            Self::Line { origin, direction } => {
                brep::Curve::Line(geom::Line { origin: origin.into(), direction: direction.into() })
            }
            Self::Circle { frame, radius } => brep::Curve::Circle(geom::Circle { frame: restore_frame(frame), radius }),
            Self::Spline { degree, knots, points, weights } => {
                brep::Curve::Spline(NurbsCurve::rational(degree, knots, restore_points(points), weights)?)
            }
        })
    }
}

impl Form {
    fn new(form: geom::Form) -> Self {
        match form {
            geom::Form::Plane => Self::Plane,
            geom::Form::Cylinder { radius } => Self::Cylinder { radius },
            geom::Form::Cone { radius, sin, cos } => Self::Cone { radius, sin, cos },
            geom::Form::Sphere { radius } => Self::Sphere { radius },
            geom::Form::Torus { major, minor } => Self::Torus { major, minor },
        }
    }

    fn restore(self) -> geom::Form {
        match self {
            Self::Plane => geom::Form::Plane,
            Self::Cylinder { radius } => geom::Form::Cylinder { radius },
            Self::Cone { radius, sin, cos } => geom::Form::Cone { radius, sin, cos },
            Self::Sphere { radius } => geom::Form::Sphere { radius },
            Self::Torus { major, minor } => geom::Form::Torus { major, minor },
        }
    }
}

impl Surface {
    fn new(surface: &brep::Surface) -> Self {
        match surface {
            brep::Surface::Canonical(Canonical { frame, form }) => {
                Self::Canonical { frame: store_frame(frame), form: Form::new(*form) }
            }
            brep::Surface::Spline(spline) => Self::Spline {
                degrees: spline.degrees(),
                knots: spline.knots().map(<[f64]>::to_vec),
                points: store_points(spline.control_points()),
                weights: spline.weights().to_vec(),
            },
        }
    }

    fn restore(self) -> Result<brep::Surface, Error> {
        Ok(match self {
            Self::Canonical { frame, form } => {
                brep::Surface::Canonical(Canonical { frame: restore_frame(frame), form: form.restore() })
            }
            Self::Spline { degrees, knots, points, weights } => {
                brep::Surface::Spline(NurbsSurface::rational(degrees, knots, restore_points(points), weights)?)
            }
        })
    }
}

impl Face {
    fn new(face: &RawFace) -> Self {
        let loops = face.loops.iter().map(|bound| match bound {
            RawLoop::Edges(uses) => Loop::Edges(uses.iter().map(|used| (used.edge, used.forward)).collect()),
            RawLoop::Vertex(vertex) => Loop::Vertex(*vertex),
        });
        Self { id: face.id, surface: Surface::new(&face.surface), same_sense: face.same_sense, loops: loops.collect() }
    }

    fn restore(self) -> Result<RawFace, Error> {
        let loops = self.loops.into_iter().map(|bound| match bound {
            Loop::Edges(uses) => {
                RawLoop::Edges(uses.into_iter().map(|(edge, forward)| RawUse { edge, forward }).collect())
            }
            Loop::Vertex(vertex) => RawLoop::Vertex(vertex),
        });
        Ok(RawFace {
            id: self.id,
            surface: self.surface.restore()?,
            same_sense: self.same_sense,
            loops: loops.collect(),
        })
    }
}

impl Shell {
    fn new(shell: &RawShell) -> Self {
        let kind = match shell.kind {
            brep::raw::ShellKind::Closed => ShellKind::Closed,
            brep::raw::ShellKind::Void => ShellKind::Void,
            brep::raw::ShellKind::Open => ShellKind::Open,
        };
        Self { id: shell.id, kind, faces: shell.faces.iter().map(Face::new).collect() }
    }

    fn restore(self) -> Result<RawShell, Error> {
        let kind = match self.kind {
            ShellKind::Closed => brep::raw::ShellKind::Closed,
            ShellKind::Void => brep::raw::ShellKind::Void,
            ShellKind::Open => brep::raw::ShellKind::Open,
        };
        Ok(RawShell { id: self.id, kind, faces: self.faces.into_iter().map(Face::restore).collect::<Result<_, _>>()? })
    }
}

impl Solid {
    pub fn new(solid: &feeler::Solid) -> Self {
        // Naming every field makes a new one an error here, and not a silent loss.
        let (RawSolid { id, vertices, edges, shells, uncertainty }, BuildOptions { skip_bad_faces }) =
            solid.description();
        let edge = |RawEdge { id, curve, vertices, same_sense }: &RawEdge| Edge {
            id: *id,
            curve: Curve::new(curve),
            vertices: *vertices,
            same_sense: *same_sense,
        };
        Self {
            id: *id,
            vertices: vertices.iter().map(|vertex| (vertex.id, vertex.point.into())).collect(),
            edges: edges.iter().map(edge).collect(),
            shells: shells.iter().map(Shell::new).collect(),
            uncertainty: *uncertainty,
            skip_bad_faces: *skip_bad_faces,
        }
    }

    pub fn build(self) -> Result<feeler::Solid, Error> {
        let edge = |Edge { id, curve, vertices, same_sense }| {
            Ok(RawEdge { id, curve: curve.restore()?, vertices, same_sense })
        };
        let raw = RawSolid {
            id: self.id,
            vertices: self.vertices.into_iter().map(|(id, point)| RawVertex { id, point: point.into() }).collect(),
            edges: self.edges.into_iter().map(edge).collect::<Result<_, Error>>()?,
            shells: self.shells.into_iter().map(Shell::restore).collect::<Result<_, _>>()?,
            uncertainty: self.uncertainty,
        };
        Ok(brep::Solid::build(raw, BuildOptions { skip_bad_faces: self.skip_bad_faces })?)
    }
}
