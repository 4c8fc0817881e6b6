//! Polyhedral cones of directions: the spherical hull, and its four-sided bound (Crozet 3.2, 3.4, 4.2.2).

use crate::frame::Frame;
use crate::normal_cone::NormalCone;
use crate::thresholds::{CONE_ROUND_OFF, MIN_COS};
use glam::{DVec2, DVec3};

/// The corners of the convex hull, anticlockwise. Where points are collinear but for rounding it may lose some, even
/// extreme ones, so it is only fit to choose a direction by.
fn rough_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    // Adding zero makes both zeros alike to `total_cmp`.
    points.sort_unstable_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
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
    hull
}

/// A four-sided cone of directions. Where normals fill only an arc, as along an edge or on a fillet, it is far tighter
/// than a cone of revolution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolyhedralCone {
    axes: Frame,
    /// The directions are those with `|x| <= tan.x z` and `|y| <= tan.y z` in `axes`.
    tan: DVec2,
    /// The cosines of the two half-angles.
    cos: DVec2,
    /// The cosine of the angle between z and a corner.
    corner_cos: f64,
}

impl PolyhedralCone {
    fn new(axes: Frame, tan: DVec2) -> Self {
        let cos = (tan * tan + 1.0).map(f64::sqrt).recip();
        Self { axes, tan, cos, corner_cos: tan.extend(1.0).length_recip() }
    }

    /// A four-sided cone that holds the unit vectors and their sums, unless they spread too far.
    pub fn around(directions: &[DVec3]) -> Option<Self> {
        // Seen from their mean, the directions are points of the plane z = 1.
        let view = Frame::from_z_and_x(DVec3::ZERO, directions.iter().sum::<DVec3>().try_normalize()?, DVec3::X);
        let project = |frame: &Frame, direction: DVec3| {
            Some(frame.local_vector(direction)).filter(|d| d.z > MIN_COS).map(|d| d.truncate() / d.z)
        };
        let points = directions.iter().map(|&direction| project(&view, direction)).collect::<Option<Vec<_>>>()?;

        // The rectangle of least perimeter lies along a side of the hull, or along the points if they are in a line.
        let rectangle = |points: &[DVec2], side: DVec2| {
            let turned = points.iter().map(|&p| DVec2::new(side.dot(p), side.perp_dot(p)));
            turned.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], p| [low.min(p), high.max(p)])
        };
        let longest = points.iter().copied().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        let mut hull = rough_hull(points.clone());
        hull.push(longest);
        let sides = hull.windows(2).map(|pair| pair[1] - pair[0]).chain([hull[0] - hull[hull.len() - 2], longest]);
        let perimeter = |[low, high]: [DVec2; 2]| (high - low).element_sum();
        let sides = sides.filter_map(DVec2::try_normalize).map(|side| (perimeter(rectangle(&hull, side)), side));
        let side = sides.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::X, |(_, side)| side);

        // The widths are measured on every direction, so the cone holds them whichever axes were chosen.
        let [low, high] = rectangle(&points, side);
        let middle = view.vector(side.rotate(0.5 * (low + high)).extend(1.0)).normalize();
        let axes = Frame::from_z_and_x(DVec3::ZERO, middle, view.vector(side.extend(0.0)));
        let tan = directions.iter().try_fold(DVec2::ZERO, |all, &d| Some(all.max(project(&axes, d)?.abs())))?;
        let cone = Self::new(axes, tan);
        debug_assert!(directions.iter().all(|&direction| cone.miss(direction) <= CONE_ROUND_OFF));
        Some(cone)
    }

    /// The sine of the largest angle by which a unit vector is beyond a side. It is not positive inside.
    pub fn miss(&self, direction: DVec3) -> f64 {
        self.sides().into_iter().fold(f64::MIN, |most, side| most.max(side.dot(direction)))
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

    /// The same, given in `frame`, as seen from outside.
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

/// Both kinds of cone round the unit vectors and their sums, with the angle `slack` added all round. Where those are not
/// well within a half-space, that is all directions and no polyhedral cone.
pub fn normal_cones(directions: &[DVec3], slack: f64) -> (NormalCone, Option<PolyhedralCone>) {
    let cone = NormalCone::around_directions(directions).dilated(slack);
    if !cone.is_pointed() {
        return (NormalCone::ALL, None);
    }
    (cone, PolyhedralCone::around(directions).and_then(|cone| cone.dilated(slack)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::normal_cone::angle;
    use crate::random::Rng;

    fn bundle(rng: &mut Rng, middle: DVec3) -> Vec<DVec3> {
        let (long, spread) = (rng.direction() * 0.5, rng.range(0.0, 0.2));
        (0..1 + rng.below(20))
            .map(|_| (middle + long * rng.range(-1.0, 1.0) + rng.in_cube(spread)).normalize())
            .collect()
    }

    fn holds(cone: &PolyhedralCone, direction: DVec3) -> bool {
        cone.miss(direction) < 1e-12
    }

    #[test]
    fn bounds_hold_their_directions_and_part_only_what_is_apart() {
        let mut rng = Rng::new(7);
        let mut parted = 0;
        for _ in 0..300 {
            let middle = rng.direction();
            let opposite = (rng.in_cube(0.6) - middle).normalize();
            let (in_a, in_b) = (bundle(&mut rng, middle), bundle(&mut rng, opposite));
            let (a, b) = (PolyhedralCone::around(&in_a).unwrap(), PolyhedralCone::around(&in_b).unwrap());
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

    /// The normals of an edge or a fillet lie on one great circle, and in CAD its axis is mostly a coordinate axis.
    #[test]
    fn arcs_of_a_great_circle_are_held_closely_about_any_axis() {
        let mut rng = Rng::new(12);
        for round in 0..3000 {
            let axis = [DVec3::X, DVec3::Y, DVec3::Z, -DVec3::X, rng.direction()][round % 5];
            let frame = Frame::from_z_and_x(DVec3::ZERO, axis, DVec3::AXES[round % 3]);
            let (start, turn) = (f64::from(rng.below(24) as u32 * 15).to_radians(), rng.range(0.01, 2.0));
            let (steps, noise) = (2 + rng.below(7), [0.0, -0.0, 1e-17, 2e-16][round % 4]);
            let at = |k: usize| DVec2::from_angle(start + turn * (k % (steps + 1)) as f64 / steps as f64);
            let arc: Vec<_> =
                (0..3 * steps).map(|k| frame.vector(at(k).extend(0.0)) + axis * noise * rng.range(-1.0, 1.0)).collect();
            let cone = PolyhedralCone::around(&arc).unwrap();
            assert!(arc.iter().all(|&direction| holds(&cone, direction)), "{arc:?}");
            assert!(cone.tan.min_element() < 1e-9, "{cone:?}");
        }
    }

    #[test]
    fn directions_that_span_a_half_space_have_no_bound() {
        assert_eq!(PolyhedralCone::around(&[DVec3::X, DVec3::Y, -DVec3::X]), None);
    }
}
