//! The same description in another frame and at another scale, to show that nothing depends on either.

use crate::carrier::{Curve, Surface};
use crate::raw::RawSolid;
use feeler_geom::{Canonical, Circle, DVec3, Form, Frame, Line};
use feeler_nurbs::{NurbsCurve, NurbsError, NurbsSurface};

impl RawSolid {
    /// The description scaled about the origin, then placed in the frame.
    pub fn moved(mut self, scale: f64, frame: &Frame) -> Result<Self, NurbsError> {
        let point = |point: &DVec3| frame.point(*point * scale);
        let placed = |inner: Frame| frame.frame(&Frame { origin: inner.origin * scale, ..inner });
        self.vertices.iter_mut().for_each(|vertex| vertex.point = point(&vertex.point));
        for edge in &mut self.edges {
            edge.curve = match &edge.curve {
                Curve::Line(line) => {
                    Curve::Line(Line { origin: point(&line.origin), direction: frame.vector(line.direction) })
                }
                Curve::Circle(circle) => {
                    Curve::Circle(Circle { frame: placed(circle.frame), radius: circle.radius * scale })
                }
                Curve::Spline(s) => {
                    let points = s.control_points().iter().map(point).collect();
                    Curve::Spline(NurbsCurve::rational(s.degree(), s.knots().to_vec(), points, s.weights().to_vec())?)
                }
            };
        }
        for face in self.shells.iter_mut().flat_map(|shell| &mut shell.faces) {
            face.surface = match &face.surface {
                Surface::Canonical(canonical) => {
                    let form = match canonical.form {
                        Form::Plane => Form::Plane,
                        Form::Cylinder { radius } => Form::Cylinder { radius: radius * scale },
                        Form::Cone { radius, sin, cos } => Form::Cone { radius: radius * scale, sin, cos },
                        Form::Sphere { radius } => Form::Sphere { radius: radius * scale },
                        Form::Torus { major, minor } => Form::Torus { major: major * scale, minor: minor * scale },
                    };
                    Surface::Canonical(Canonical { frame: placed(canonical.frame), form })
                }
                Surface::Spline(s) => {
                    let (knots, points) = (s.knots().map(Vec::from), s.control_points().iter().map(point).collect());
                    Surface::Spline(NurbsSurface::rational(s.degrees(), knots, points, s.weights().to_vec())?)
                }
            };
        }
        Ok(self)
    }
}
