//! Pairs of canonical pieces, solved at the lowest dimension.
//!
//! A sphere is a point with a radius, a cylinder a line and a torus a circle, so every pair comes down to the common
//! normals of two cores. Lines and areas of minima that have a border are not reported: the border is made of edges
//! and vertices, whose own pairs find it.

mod circle;
mod crossings;
mod normals;

pub(crate) use crossings::crossings;

use crate::field::read_canonical;
use crate::geometry::Geometry;
use crate::pair::Pair;
use feeler_geom::{Circle, DVec2, DVec3, Form, Frame, Line};

/// One side of a cone, in a frame at its apex.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    pub frame: Frame,
    pub sin: f64,
    pub cos: f64,
    pub side: f64,
}

impl Cone {
    /// The outward normal along the ruling that lies towards the unit vector `out` of the frame's xy plane.
    #[inline]
    pub fn normal(&self, out: DVec2) -> DVec3 {
        self.frame.vector((out * self.cos).extend(-self.sin)) * self.side
    }

    #[inline]
    pub fn ruling(&self, out: DVec2) -> Line {
        Line { origin: self.frame.origin, direction: self.frame.vector((out * self.sin).extend(self.cos)) }
    }
}

/// What is left of a piece without its radius, in order of rank.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Core {
    Point(DVec3),
    /// With its range of angles. The radius is negative under the inner part of a spindle torus.
    Circle(Circle, [f64; 2]),
    Line(Line),
    Cone(Cone),
    /// The frame's z is the outward normal.
    Plane(Frame),
}

/// The points `core + radius × outward normal`. The radius is negative where the face is concave, and zero for
/// vertices, edges, cones and planes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carrier {
    pub core: Core,
    pub radius: f64,
}

impl Carrier {
    /// The carrier of a canonical piece.
    #[inline]
    pub fn new(geometry: &Geometry) -> Self {
        let (core, radius) = match geometry {
            Geometry::Point(point) => (Core::Point(*point), 0.0),
            Geometry::Segment(line, _) => (Core::Line(*line), 0.0),
            Geometry::Arc(circle, range) => (Core::Circle(*circle, *range), 0.0),
            Geometry::Face(face) => {
                let (frame, side) = (face.surface.frame, face.side);
                match face.surface.form {
                    Form::Plane => (Core::Plane(Frame { y: frame.y * side, z: frame.z * side, ..frame }), 0.0),
                    Form::Cylinder { radius } => {
                        (Core::Line(Line { origin: frame.origin, direction: frame.z }), side * radius)
                    }
                    Form::Sphere { radius } => (Core::Point(frame.origin), side * radius),
                    Form::Torus { major, minor } => {
                        (Core::Circle(Circle { frame, radius: major }, [face.low.x, face.high.x]), side * minor)
                    }
                    Form::Cone { radius, sin, cos } => {
                        let frame = Frame { origin: frame.origin - frame.z * (radius * cos / sin), ..frame };
                        (Core::Cone(Cone { frame, sin, cos, side }), 0.0)
                    }
                }
            }
            Geometry::Span(_) | Geometry::Patch(_) => unreachable!("free-form pieces have their own solvers"),
        };
        Self { core, radius }
    }

    #[inline]
    fn placed(&self, place: &Frame) -> Self {
        let core = match &self.core {
            Core::Point(point) => Core::Point(place.point(*point)),
            Core::Circle(circle, range) => Core::Circle(circle.placed(place), *range),
            Core::Line(line) => Core::Line(line.placed(place)),
            Core::Cone(cone) => Core::Cone(Cone { frame: place.frame(&cone.frame), ..*cone }),
            Core::Plane(plane) => Core::Plane(place.frame(plane)),
        };
        Self { core, ..*self }
    }

    /// The point of a torus that faces most against `normal` from a point of its core, unless that is square to the core.
    fn on_tube(&self, core: DVec3, normal: DVec3, flat_slope: f64) -> Option<DVec3> {
        let Core::Circle(circle, _) = &self.core else { return None };
        let tangent = circle.frame.z.cross(core - circle.frame.origin).try_normalize()?;
        let is_aslant = self.radius > 0.0 && normal.dot(tangent).abs() > flat_slope;
        is_aslant.then(|| core - normal.reject_from_normalized(tangent).normalize_or_zero() * self.radius)
    }

    /// Whether `core + radius × normal` is on the surface, and not on its mirror image across the axis.
    #[inline]
    fn is_real(&self, core: DVec3, normal: DVec3) -> bool {
        match &self.core {
            Core::Circle(circle, _) if self.radius.abs() > circle.radius => {
                let spoke = core - circle.frame.origin;
                (spoke + normal * self.radius).dot(spoke) * circle.radius >= 0.0
            }
            Core::Cone(cone) => cone.frame.z.dot(core - cone.frame.origin) * cone.sin >= 0.0,
            _ => true,
        }
    }
}

/// Hands on the minima, and gives a lower bound of the distance.
pub(crate) fn solve(pair: &mut Pair<'_>) -> f64 {
    if !pair.task.minima {
        return 0.0;
    }
    let (probe, target) = (Carrier::new(pair.probe).placed(pair.place), Carrier::new(pair.target));
    let (task, faces) = (pair.task, pair.probe.dimension() == 2 || pair.target.dimension() == 2);

    // A cone or a plane gives its own outward normal. Between tubes, each common normal is tried either way round.
    let one_sided = matches!(target.core, Core::Cone(_) | Core::Plane(_));
    let signs: &[f64] = if one_sided || !faces { &[1.0] } else { &[1.0, -1.0] };

    normals::common_normals(&probe, &target, task, false, &mut |line| {
        for sign in signs {
            // The points of the pieces lie their radii out from the cores.
            let normal = line.direction * sign;
            let (on_probe, on_target) = (line.probe - normal * probe.radius, line.target + normal * target.radius);
            if faces && !(pair.wants(normal.dot(on_probe - on_target)) && normal != DVec3::ZERO) {
                continue;
            }
            if !(probe.is_real(line.probe, -normal) && target.is_real(line.target, normal)) {
                continue;
            }

            // A sample of a torus that is only nearly level takes the nearest true point, and the foot of that.
            let rocked = line.sample > 0 && task.quasi_slope > 0.0 && pair.target.dimension() == 2;
            let point = rocked.then(|| probe.on_tube(line.probe, normal, task.flat_slope)).flatten();
            match point.map(|point| (point, read_canonical(&target, point))) {
                Some((point, reading)) if reading.normal.dot(normal) > 0.0 => {
                    pair.critical(point.into(), reading.foot, reading.normal, line.sample);
                }
                _ => pair.critical(on_probe.into(), on_target.into(), normal, line.sample),
            }
        }
    })
}
