//! Placements that may also scale and mirror.

use super::Carrier;
use crate::thresholds::FILE_DIGITS;
use feeler_brep::{Curve, Surface};
use feeler_geom::{Canonical, Circle, DVec3, Form, Frame, Line};
use feeler_nurbs::{NurbsCurve, NurbsError, NurbsSurface};

/// `frame.point(scale * p)`. Every mirror image is a rotation of the one through the origin, whose scale is negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Similarity {
    pub frame: Frame,
    pub scale: f64,
}

impl From<Frame> for Similarity {
    fn from(frame: Frame) -> Self {
        Self { frame, scale: 1.0 }
    }
}

impl feeler_io::tree::Placement for Similarity {
    const IDENTITY: Self = Self::IDENTITY;

    fn after(&self, first: &Self) -> Self {
        Self::after(self, first)
    }
}

impl Similarity {
    pub const IDENTITY: Self = Self { frame: Frame::IDENTITY, scale: 1.0 };

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.frame.point(self.scale * point)
    }

    /// This after `first`.
    pub fn after(&self, first: &Self) -> Self {
        let inner = Frame { origin: self.scale * first.frame.origin, ..first.frame };
        Self { frame: self.frame.frame(&inner), scale: self.scale * first.scale }
    }

    pub fn inverse(&self) -> Self {
        let frame = self.frame.inverse();
        Self { frame: Frame { origin: frame.origin / self.scale, ..frame }, scale: 1.0 / self.scale }
    }

    /// Whether the two differ by no more than the digits of a file.
    pub fn is_near(&self, other: &Self) -> bool {
        let parts = |Self { frame, scale }: &Self| [frame.origin, *scale * frame.x, *scale * frame.y, *scale * frame.z];
        parts(self).iter().zip(parts(other)).all(|(a, b)| a.distance(b) <= FILE_DIGITS * a.length().max(1.0))
    }

    /// A frame whose x and y axes are the images of the given one's.
    pub fn plane(&self, frame: &Frame) -> Frame {
        let sign = self.scale.signum();
        self.frame.frame(&Frame { origin: self.scale * frame.origin, x: sign * frame.x, y: sign * frame.y, z: frame.z })
    }

    pub fn line(&self, line: &Line) -> Line {
        Line { origin: self.point(line.origin), direction: self.frame.vector(self.scale.signum() * line.direction) }
    }

    pub fn spline(&self, spline: &NurbsCurve) -> Result<NurbsCurve, NurbsError> {
        let points = spline.control_points().iter().map(|&point| self.point(point)).collect();
        NurbsCurve::rational(spline.degree(), spline.knots().to_vec(), points, spline.weights().to_vec())
    }

    /// The image runs the same way.
    pub fn curve(&self, curve: &Curve) -> Result<Curve, NurbsError> {
        Ok(match curve {
            Curve::Line(line) => Curve::Line(self.line(line)),
            Curve::Circle(circle) => {
                Curve::Circle(Circle { frame: self.plane(&circle.frame), radius: circle.radius * self.scale.abs() })
            }
            Curve::Spline(spline) => Curve::Spline(self.spline(spline)?),
        })
    }

    /// The image, which is `flipped` if its normal is against the image of the surface's own.
    pub fn surface(&self, surface: &Surface) -> Result<Carrier, NurbsError> {
        let (size, sign) = (self.scale.abs(), self.scale.signum());
        Ok(match surface {
            Surface::Canonical(Canonical { frame, form }) => {
                let frame =
                    Frame { origin: self.scale * frame.origin, x: frame.x, y: sign * frame.y, z: sign * frame.z };
                let form = match *form {
                    Form::Plane => Form::Plane,
                    Form::Cylinder { radius } => Form::Cylinder { radius: radius * size },
                    Form::Cone { radius, sin, cos } => Form::Cone { radius: radius * size, sin, cos },
                    Form::Sphere { radius } => Form::Sphere { radius: radius * size },
                    Form::Torus { major, minor } => Form::Torus { major: major * size, minor: minor * size },
                };
                Carrier::canonical(self.frame.frame(&frame), form, false)
            }
            Surface::Spline(spline) => {
                let points = spline.control_points().iter().map(|&point| self.point(point)).collect();
                let knots = spline.knots().map(<[f64]>::to_vec);
                let image = NurbsSurface::rational(spline.degrees(), knots, points, spline.weights().to_vec())?;
                Carrier { surface: Surface::Spline(image), flipped: sign < 0.0 }
            }
        })
    }
}
