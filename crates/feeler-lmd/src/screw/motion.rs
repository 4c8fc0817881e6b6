//! Screw motions, and how they are recognised from the helical edges of a solid.

use super::thresholds::{FITTING_ROUNDS, FOLLOWS, LEAST_LEAD, LEAST_TURN, MAX_OFFSET, MAX_SCREWS, MAX_TILT, SAME_LEAD};
use feeler_geom::{DMat3, DVec3, Frame};
use std::f64::consts::TAU;

/// A turn about an axis together with an advance along it.
#[derive(Clone, Copy, Debug)]
pub struct Screw {
    /// Its z is the axis.
    pub(super) frame: Frame,
    /// The advance in a radian, which is negative for a left hand.
    pub(super) advance: f64,
    /// The mean distance from the axis of the edges that it was fitted to.
    pub(super) radius: f64,
}

/// Points along an edge with their unit tangents, which turn by well under a right angle from one to the next.
type Samples = [(DVec3, DVec3)];

impl Screw {
    /// The screws along which these edges run for a turn or more in all. Each is given as points with their unit tangents,
    /// close enough to turn by well under a right angle from one to the next.
    pub fn recognise<'a>(edges: impl IntoIterator<Item = &'a Samples>) -> Vec<Self> {
        let alone = |edge: &'a Samples| {
            let screw = Self::fit(&[edge]).filter(|screw| screw.is_followed_by(edge))?;
            Some((screw.turn_of(edge), screw, edge)).filter(|helix| helix.0 > LEAST_TURN)
        };
        let mut helices: Vec<_> = edges.into_iter().filter_map(alone).collect();
        helices.sort_by(|a, b| a.0.total_cmp(&b.0));

        // The longest helix that is left gathers those that follow its screw, and they all refine it.
        let mut screws = Vec::new();
        while let Some((mut turn, mut screw, seed)) = helices.pop().filter(|_| screws.len() < MAX_SCREWS) {
            let mut gathered = vec![seed];
            for _ in 0..FITTING_ROUNDS {
                for (more, _, edge) in helices.extract_if(.., |helix| screw.is_followed_by(helix.2)) {
                    turn += more;
                    gathered.push(edge);
                }
                screw = Self::fit(&gathered).unwrap_or(screw);
            }
            screws.extend((turn >= TAU).then_some(screw));
        }
        screws
    }

    /// The screw that the edges follow best, unless they are straight or plane.
    fn fit(edges: &[&Samples]) -> Option<Self> {
        // The tangents of a helix lie on a circle about its axis, so the area that they sweep faces along it.
        let mut area = DVec3::ZERO;
        for edge in edges {
            let first = edge.first()?.1;
            let own = edge.windows(2).map(|pair| (pair[0].1 - first).cross(pair[1].1 - first)).sum::<DVec3>();
            area += own * 1f64.copysign(own.dot(area));
        }
        let (axis, samples) = (area.try_normalize()?, || edges.iter().copied().flatten());

        // The velocity at their centre is what leaves least of the motion across the tangents.
        let count = samples().count() as f64;
        let centre = samples().map(|sample| sample.0).sum::<DVec3>() / count;
        let (mut matrix, mut right) = (DMat3::ZERO, DVec3::ZERO);
        for &(point, t) in samples() {
            let across = DMat3::IDENTITY - DMat3::from_cols(t * t.x, t * t.y, t * t.z);
            (matrix, right) = (matrix + across, right - across * axis.cross(point - centre));
        }
        let velocity = matrix.try_inverse()? * right;

        let frame = Frame::from_z_and_x(centre + axis.cross(velocity), axis, DVec3::X);
        let radius = samples().map(|sample| frame.local_point(sample.0).truncate().length()).sum::<f64>() / count;
        let advance = velocity.dot(axis);
        (advance.abs() > LEAST_LEAD * radius && radius.is_normal()).then_some(Self { frame, advance, radius })
    }

    fn is_followed_by(&self, edge: &Samples) -> bool {
        edge.iter().all(|&(point, tangent)| self.velocity(point).normalize().cross(tangent).length() < FOLLOWS)
    }

    /// The angle that an edge spans about the axis.
    fn turn_of(&self, edge: &Samples) -> f64 {
        let out = |point: DVec3| self.frame.local_point(point).truncate();
        edge.windows(2).map(|pair| out(pair[0].0).angle_to(out(pair[1].0))).sum::<f64>().abs()
    }

    /// How a point moves in a radian of the motion.
    pub fn velocity(&self, point: DVec3) -> DVec3 {
        self.frame.z.cross(point - self.frame.origin) + self.frame.z * self.advance
    }

    /// The same screw with its axis the other way.
    pub fn reversed(&self) -> Self {
        Self { frame: Frame { y: -self.frame.y, z: -self.frame.z, ..self.frame }, ..*self }
    }

    /// Whether threads along the two could fit each other in some pose.
    #[inline]
    pub fn has_lead_of(&self, other: &Self) -> bool {
        (self.advance - other.advance).abs() <= SAME_LEAD * self.advance.abs()
    }

    /// Whether the axis of `other`, whose body stands in `frame`, runs against this one.
    #[inline]
    pub fn is_against(&self, other: &Self, frame: &Frame) -> bool {
        self.frame.z.dot(frame.vector(other.frame.z)) < 0.0
    }

    /// A first look at whether their threads could be [mated](super::Mate) there.
    #[inline]
    pub fn is_along(&self, other: &Self, frame: &Frame) -> bool {
        let tilt = self.frame.z.cross(frame.vector(other.frame.z)).length();
        let origin = self.frame.local_point(frame.point(other.frame.origin));
        tilt <= MAX_TILT && origin.truncate().length() <= MAX_OFFSET * self.radius + tilt * origin.z.abs()
    }
}
