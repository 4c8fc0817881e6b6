//! Polyhedral cones of directions: the spherical hull, and its four-sided bound (Crozet 3.2, 3.4, 4.2.2).

use crate::frame::Frame;
use glam::{DVec2, DVec3};

/// Directions farther than this cosine from their mean make a cone too blunt to cull anything.
const MIN_COS: f64 = 0.2;

/// The corners of the spherical convex hull of unit vectors, anticlockwise, as points of the plane z = 1 of `view`.
/// There is none unless all of them are well within a right angle of that frame's z.
fn spherical_hull(view: &Frame, directions: impl IntoIterator<Item = DVec3>) -> Option<Vec<DVec2>> {
    let project = |direction| Some(view.local_vector(direction)).filter(|d| d.z > MIN_COS).map(|d| d.truncate() / d.z);
    let mut points = directions.into_iter().map(project).collect::<Option<Vec<_>>>()?;
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return Some(points);
    }
    let mut hull: Vec<DVec2> = Vec::new();
    for _ in ["lower", "upper"] {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if (b - a).perp_dot(point - b) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    Some(hull)
}

/// The directions with `|x| <= tan.x z` and `|y| <= tan.y z` in `axes`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pyramid {
    axes: Frame,
    tan: DVec2,
    /// The cosines of the two half-angles.
    cos: DVec2,
    /// The cosine of the angle between z and a corner.
    corner_cos: f64,
}

impl Pyramid {
    fn new(axes: Frame, tan: DVec2) -> Self {
        let cos = (tan * tan + 1.0).map(f64::sqrt).recip();
        Self { axes, tan, cos, corner_cos: tan.extend(1.0).length_recip() }
    }

    /// A four-sided cone that holds the unit vectors and their sums, unless they spread too far.
    pub fn around(directions: &[DVec3]) -> Option<Self> {
        let view = Frame::from_z_and_x(DVec3::ZERO, directions.iter().sum::<DVec3>().try_normalize()?, DVec3::X);
        let hull = spherical_hull(&view, directions.iter().copied())?;
        let extent = |points: &mut dyn Iterator<Item = DVec2>| {
            points.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], p| [low.min(p), high.max(p)])
        };
        let rectangle = |side: DVec2| extent(&mut hull.iter().map(|&p| DVec2::new(side.dot(p), side.perp_dot(p))));
        // The rectangle of least perimeter lies along a side of the hull.
        let sides = (0..hull.len()).filter_map(|i| (hull[(i + 1) % hull.len()] - hull[i]).try_normalize());
        let perimeter = |[low, high]: [DVec2; 2]| (high - low).element_sum();
        let best = sides.map(|side| (perimeter(rectangle(side)), side)).min_by(|a, b| a.0.total_cmp(&b.0));
        let side = best.map_or(DVec2::X, |(_, side)| side);
        let [low, high] = rectangle(side);
        let middle = view.vector(side.rotate(0.5 * (low + high)).extend(1.0)).normalize();
        let axes = Frame::from_z_and_x(DVec3::ZERO, middle, view.vector(side.extend(0.0)));
        let corners = hull.iter().map(|p| axes.local_vector(view.vector(p.extend(1.0)).normalize()));
        let tan = corners.map(|d| (d.z > MIN_COS).then(|| d.truncate().abs() / d.z));
        Some(Self::new(axes, tan.into_iter().try_fold(DVec2::ZERO, |all, tan| Some(all.max(tan?)))?))
    }

    /// A cone that holds every direction within `angle` of this one, unless that is too blunt.
    pub fn dilated(&self, angle: f64) -> Option<Self> {
        // A side turns about a line that a corner is nearer to than the side's middle is, so it must turn further.
        let turn = (angle.sin() / DVec2::new(self.cos.y, self.cos.x)).min(DVec2::ONE).map(f64::asin);
        let half_angles = self.tan.map(f64::atan) + turn;
        (angle < 1.0 && half_angles.max_element() < MIN_COS.acos())
            .then(|| Self::new(self.axes, half_angles.map(f64::tan)))
    }

    /// The opposite directions.
    pub fn reversed(&self) -> Self {
        Self { axes: Frame { y: -self.axes.y, z: -self.axes.z, ..self.axes }, ..*self }
    }

    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Self {
        Self { axes: frame.frame(&self.axes), ..*self }
    }

    /// The outward unit normals of the four sides.
    #[inline(always)]
    pub fn sides(&self) -> [DVec3; 4] {
        let (x, y) = (self.axes.x * self.cos.x, self.axes.y * self.cos.y);
        let back = self.tan * self.cos;
        [x - self.axes.z * back.x, -x - self.axes.z * back.x, y - self.axes.z * back.y, -y - self.axes.z * back.y]
    }

    /// A lower bound of the angle by which the whole cone is behind the plane with unit normal `side`, if positive.
    #[inline(always)]
    pub fn behind(&self, side: DVec3) -> f64 {
        let local = self.axes.local_vector(side);
        -(local.z + local.truncate().abs().dot(self.tan)) * self.corner_cos
    }

    /// A lower bound of the angle between this cone and the opposite of `other`, if a side of either parts them.
    /// Otherwise it is not positive.
    #[inline(always)]
    pub fn antipodal_slack(&self, other: &Self) -> f64 {
        let parted = |a: &Self, b: &Self| a.sides().into_iter().fold(f64::MIN, |most, side| most.max(b.behind(side)));
        parted(self, other).max(parted(other, self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;
    use crate::zone::angle;

    fn bundle(rng: &mut Rng, middle: DVec3) -> Vec<DVec3> {
        let (long, spread) = (rng.direction() * 0.5, rng.range(0.0, 0.2));
        (0..1 + rng.below(20))
            .map(|_| (middle + long * rng.range(-1.0, 1.0) + rng.in_cube(spread)).normalize())
            .collect()
    }

    fn holds(cone: &Pyramid, direction: DVec3) -> bool {
        cone.sides().iter().all(|side| side.dot(direction) < 1e-12)
    }

    #[test]
    fn bounds_hold_their_directions_and_part_only_what_is_apart() {
        let mut rng = Rng::new(7);
        let mut parted = 0;
        for _ in 0..300 {
            let middle = rng.direction();
            let opposite = (rng.in_cube(0.6) - middle).normalize();
            let (in_a, in_b) = (bundle(&mut rng, middle), bundle(&mut rng, opposite));
            let (a, b) = (Pyramid::around(&in_a).unwrap(), Pyramid::around(&in_b).unwrap());
            let wide = a.dilated(0.1).unwrap();
            for &n in &in_a {
                assert!(holds(&a, n) && holds(&a.reversed(), -n));
                assert!(holds(&wide, n * 0.1f64.cos() + n.cross(rng.direction()).normalize() * 0.1f64.sin()));
            }
            let slack = a.antipodal_slack(&b);
            assert!(in_a.iter().all(|&n| in_b.iter().all(|&m| angle(n, -m) >= slack - 1e-12)));
            parted += usize::from(slack > 0.0);
        }
        assert!(parted > 150, "{parted}");
    }

    #[test]
    fn directions_that_span_a_half_space_have_no_bound() {
        assert_eq!(Pyramid::around(&[DVec3::X, DVec3::Y, -DVec3::X]), None);
    }
}
