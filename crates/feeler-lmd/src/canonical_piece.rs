//! The closest points of two bounded canonical pieces.
//!
//! The least distance is reached within a face, an edge or a corner of each, or where two of those cross. The solvers for
//! canonical pairs find all such points, so the answer is the nearest of them.

use crate::error::check_point;
use crate::geometry::{Face, Geometry};
use crate::pair::solve;
use crate::task::{Solutions, Task};
use crate::thresholds::{LEAST_SIZE, MAX_COORDINATE, MEETING_ROUND_OFFS, ROUND_OFF};
use feeler_geom::{Aabb, Canonical, Circle, DVec2, DVec3, Form, Frame, GeometryError, Line, Pose};
use std::f64::consts::{FRAC_PI_2, TAU};

/// A point, a segment, an arc, or a part of a plane, cylinder, cone, sphere or torus. A part of a surface is a sheet with
/// two sides and no inside, and its border counts.
///
/// ```
/// use feeler_lmd::{Canonical, CanonicalPiece, DVec2, DVec3, Form, Frame, Pose};
/// use std::f64::consts::TAU;
///
/// let torus = Canonical::new(Frame::IDENTITY, Form::Torus { major: 3.0, minor: 1.0 })?;
/// let ring = CanonicalPiece::face(torus, [DVec2::ZERO, DVec2::splat(TAU)])?;
/// let rod = CanonicalPiece::segment(DVec3::new(-5.0, 1.0, 1.5), DVec3::new(5.0, 1.0, 1.5))?;
/// assert!((ring.closest(Pose::IDENTITY, &rod, Pose::IDENTITY)?.distance - 0.5).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CanonicalPiece {
    /// Its corners, then its edges, then the two sides of its face.
    strata: Vec<Geometry>,
    /// Holds it, with its core.
    bounds: Aabb,
}

/// The closest points of two pieces, in the world frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoints {
    /// The distance, which is 0 where they touch or cross.
    pub distance: f64,
    /// The point on A.
    pub point_a: DVec3,
    /// The point on B.
    pub point_b: DVec3,
}

/// Why numbers do not make a [`CanonicalPiece`], or a query on two.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PieceError {
    /// The curve or the surface is not valid.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// A coordinate of the piece, or of one piece as seen from the other, is NaN, infinite or beyond 1e40.
    #[error("a coordinate is not finite, or is beyond {MAX_COORDINATE:e}")]
    BadPoint,
    /// A range of parameters does not increase, or leaves what its curve or surface allows.
    #[error("the range from {} to {} must increase, and {limit}", range[0], range[1])]
    BadRange {
        /// The range.
        range: [f64; 2],
        /// What else it must do.
        limit: &'static str,
    },
}

fn check_range(range: [f64; 2], holds: bool, limit: &'static str) -> Result<(), PieceError> {
    let increases = range[0] < range[1] && (range[1] - range[0]).is_finite();
    (holds && increases).then_some(()).ok_or(PieceError::BadRange { range, limit })
}

fn check_turn(range: [f64; 2]) -> Result<(), PieceError> {
    check_range(range, range[1] - range[0] <= TAU * (1.0 + ROUND_OFF), "be no more than a turn")
}

/// The segment between two points, unless they are one.
fn segment([start, end]: [DVec3; 2]) -> Option<Geometry> {
    Some(Geometry::Segment(Line::new(start, end - start).ok()?, [0.0, start.distance(end)]))
}

impl CanonicalPiece {
    fn new(strata: Vec<Geometry>, bounds: Aabb) -> Result<Self, PieceError> {
        let corners = strata.iter().filter(|stratum| stratum.dimension() == 0);
        let mut points = corners.map(|corner| corner.jet(DVec2::ZERO).point).chain([bounds.min, bounds.max]);
        points.try_for_each(check_point).map_err(|_| PieceError::BadPoint)?;
        Ok(Self { strata, bounds })
    }

    /// A single point.
    pub fn point(point: DVec3) -> Result<Self, PieceError> {
        Self::new(vec![Geometry::Point(point)], Aabb::from_points([point]))
    }

    /// The segment between two points, which may be the same.
    pub fn segment(start: DVec3, end: DVec3) -> Result<Self, PieceError> {
        let strata = [start, end].map(Geometry::Point).into_iter().chain(segment([start, end]));
        Self::new(strata.collect(), Aabb::from_points([start, end]))
    }

    /// A circle over an increasing range of angles, of at most a turn.
    pub fn arc(circle: Circle, range: [f64; 2]) -> Result<Self, PieceError> {
        let circle = Circle::new(circle.frame, circle.radius)?;
        check_turn(range)?;
        let [start, end] = range.map(|t| Geometry::Point(circle.point(t)));
        let bounds = Aabb::from_points([circle.frame.origin]).grown(circle.radius);
        Self::new(vec![start, end, Geometry::Arc(circle, range)], bounds)
    }

    /// A surface from its lowest to its highest parameters, which [`Form`] explains. An angle covers at most a turn, and
    /// v stops at a pole or an apex.
    pub fn face(surface: Canonical, [low, high]: [DVec2; 2]) -> Result<Self, PieceError> {
        let surface @ Canonical { frame, form } = Canonical::new(surface.frame, surface.form)?;
        let (in_u, in_v) = ([low.x, high.x], [low.y, high.y]);
        let up_to = |pole: f64| check_range(in_v, -pole <= low.y && high.y <= pole, "stop at the poles");
        if form == Form::Plane { check_range(in_u, true, "be finite") } else { check_turn(in_u) }?;
        match form {
            Form::Plane | Form::Cylinder { .. } => check_range(in_v, true, "be finite"),
            Form::Cone { radius, .. } => {
                let before_apex = in_v.iter().all(|&v| surface.profile(v)[0].x >= -ROUND_OFF * radius.abs());
                check_range(in_v, before_apex, "stop at the apex")
            }
            Form::Sphere { .. } => up_to(FRAC_PI_2),
            Form::Torus { major, minor } if major < minor => up_to((-major / minor).acos()),
            Form::Torus { .. } => check_turn(in_v),
        }?;

        // The sides of the rectangle are rulings, meridians or parallels. Where it closes, they are the cuts that a
        // crossing which goes all round must meet.
        let corners = in_u.map(|u| in_v.map(|v| surface.point(DVec2::new(u, v))));
        let along_v = |side: usize| {
            let (major, radius) = match form {
                Form::Sphere { radius } => (0.0, radius),
                Form::Torus { major, minor } => (major, minor),
                _ => return segment(corners[side]),
            };
            let out = frame.vector(DVec2::from_angle(in_u[side]).extend(0.0));
            let frame = Frame { origin: frame.origin + out * major, x: out, y: frame.z, z: out.cross(frame.z) };
            Some(Geometry::Arc(Circle { frame, radius }, in_v))
        };
        let along_u = |side: usize| {
            if form == Form::Plane {
                return segment(corners.map(|ends| ends[side]));
            }
            let at = surface.profile(in_v[side])[0];
            let circle = Circle { frame: Frame { origin: frame.point(DVec3::Z * at.y), ..frame }, radius: at.x };
            (at.x > ROUND_OFF * at.y.abs()).then_some(Geometry::Arc(circle, in_u))
        };
        let edges = (0..2).flat_map(|side| [along_v(side), along_u(side)]).flatten();
        let sides = [1.0, -1.0].map(|side| Geometry::Face(Face { surface, side, low, high }));
        let strata = corners.as_flattened().iter().map(|&corner| Geometry::Point(corner)).chain(edges).chain(sides);

        let reach = match form {
            Form::Sphere { radius } => radius,
            Form::Torus { major, minor } => major.abs() + minor,
            _ => corners.as_flattened().iter().fold(0.0, |most, corner| corner.distance(frame.origin).max(most)),
        };
        Self::new(strata.collect(), Aabb::from_points([frame.origin]).grown(reach))
    }

    /// The closest points of this piece, as A, and another. Where several pairs are equally close, it is one of them.
    ///
    /// The distance is right to the round-off of the coordinates, except that a gap whose slope is below 1e-9 counts as
    /// level.
    #[doc(alias = "distance")]
    pub fn closest(&self, pose: Pose, other: &Self, other_pose: Pose) -> Result<ClosestPoints, PieceError> {
        let b_in_a = other_pose.relative_to(pose);
        check_point(b_in_a.translation()).map_err(|_| PieceError::BadPoint)?;
        let frames = [Frame::from(b_in_a), Frame::from(b_in_a).inverse()];

        let magnitude = |bounds: &Aabb| bounds.min.abs().max(bounds.max.abs()).max_element();
        let coordinates = magnitude(&self.bounds) + magnitude(&other.bounds) + b_in_a.translation().length();
        let tolerance = MEETING_ROUND_OFFS * ROUND_OFF * coordinates;
        let size = self.bounds.size().max(other.bounds.size()).length().max(LEAST_SIZE);

        // Corners come first, so there is a pair from the start, and each later solver is asked only for a nearer one.
        let (mut distance, mut points, mut found) = (f64::INFINITY, [DVec3::ZERO; 2], Solutions::default());
        for (a, b) in self.strata.iter().flat_map(|a| other.strata.iter().map(move |b| (a, b))) {
            let outcome = solve(a, b, &frames, &Task::bare([-tolerance, distance], tolerance, size), &mut found);
            debug_assert!(outcome.complete, "the solvers for canonical pairs have no budget");
            let meetings = found.meetings.iter().map(|meeting| [meeting.point; 2]);
            for pair in found.criticals.iter().map(|critical| critical.points).chain(meetings) {
                if pair[0].distance(pair[1]) < distance {
                    (distance, points) = (pair[0].distance(pair[1]), pair);
                }
            }
            if distance <= tolerance {
                distance = 0.0;
                break;
            }
        }
        debug_assert!(distance.is_finite());
        let [point_a, point_b] = points.map(|point| pose.transform_point(point));
        Ok(ClosestPoints { distance, point_a, point_b })
    }
}
