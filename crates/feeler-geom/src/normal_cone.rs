//! Sets of directions with an axis of symmetry: cones of revolution, and the bands between two of them.

use crate::frame::Frame;
use crate::thresholds::{ACOS_ERROR, NARROW, TYPICAL_SPREAD};
use glam::DVec3;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The unit vectors whose angle from `axis` is from `low` to `high`. With `low` zero it is a cone of revolution,
/// and else a band: what the normals of a whole surface of revolution fill, where no cone is narrower than a half-space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NormalCone {
    /// A unit vector.
    pub axis: DVec3,
    /// The least angle, from 0 to `high`.
    pub low: f64,
    /// The greatest angle, at most π.
    pub high: f64,
}

/// The angle between unit vectors, accurate also near 0 and π.
#[inline]
pub fn angle(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b))
}

/// The polynomial of Abramowitz and Stegun 4.4.45.
#[inline(always)]
fn rough_acos(cos: f64) -> f64 {
    let x = cos.abs().min(1.0);
    let acute = (1.0 - x).sqrt() * (1.570_728_8 + x * (-0.212_114_4 + x * (0.074_261 - 0.018_729_3 * x)));
    if cos < 0.0 { PI - acute } else { acute }
}

impl NormalCone {
    /// Every direction.
    pub const ALL: Self = Self { axis: DVec3::Z, low: 0.0, high: PI };

    /// The directions within `half_angle` of a unit axis.
    pub fn cone(axis: DVec3, half_angle: f64) -> Self {
        Self { axis, low: 0.0, high: half_angle.min(PI) }
    }

    /// The narrowest cone or band about `axis` that holds all the others.
    pub fn about(axis: DVec3, members: impl IntoIterator<Item = Self>) -> Self {
        members.into_iter().fold(Self { axis, low: PI, high: 0.0 }, |all, member| {
            let [low, high] = member.angles_from(angle(axis, member.axis));
            Self { axis, low: all.low.min(low), high: all.high.max(high) }
        })
    }

    /// A small cone or band that holds all the others: the better of those about their mean and about each of `axes`.
    pub fn around(members: impl Iterator<Item = Self> + Clone, axes: impl IntoIterator<Item = DVec3>) -> Self {
        let mean = members.clone().map(|member| member.axis * (member.low.cos() + member.high.cos())).sum::<DVec3>();
        let cone =
            mean.try_normalize().map_or(Self::ALL, |axis| Self { low: 0.0, ..Self::about(axis, members.clone()) });
        if cone.high < NARROW {
            return cone;
        }
        axes.into_iter().map(|axis| Self::about(axis, members.clone())).fold(cone, Self::smaller)
    }

    /// This cone, or a band that holds the same directions, whichever is likely to cull more.
    pub fn or_band(self, band: Self) -> Self {
        if self.high > NARROW { self.smaller(band) } else { self }
    }

    fn smaller(self, other: Self) -> Self {
        if other.dilated(TYPICAL_SPREAD).area() < self.dilated(TYPICAL_SPREAD).area() { other } else { self }
    }

    /// The narrowest cone about the mean of some unit vectors that holds them, or all directions if they have no mean.
    pub fn around_directions(directions: &[DVec3]) -> Self {
        let Some(axis) = directions.iter().sum::<DVec3>().try_normalize() else { return Self::ALL };
        // The chord grows with the angle, and unlike the cosine it keeps the digits of a small one.
        let farthest = directions.iter().max_by(|a, b| a.distance_squared(axis).total_cmp(&b.distance_squared(axis)));
        Self::cone(axis, farthest.map_or(PI, |&farthest| angle(axis, farthest)))
    }

    /// The angle by which a unit vector misses the set. It is not positive inside.
    pub fn miss(&self, direction: DVec3) -> f64 {
        let tilt = angle(self.axis, direction);
        (self.low - tilt).max(tilt - self.high)
    }

    /// The least and greatest angle between the set and a direction that lies `tilt` from its axis.
    #[inline(always)]
    fn angles_from(&self, tilt: f64) -> [f64; 2] {
        [(tilt - self.high).max(self.low - tilt).max(0.0), (tilt + self.high).min(TAU - tilt - self.low).min(PI)]
    }

    /// The share of the sphere that the set covers, times two.
    pub fn area(&self) -> f64 {
        self.low.cos() - self.high.cos()
    }

    /// Every direction within the angle `by` of one of these.
    pub fn dilated(&self, by: f64) -> Self {
        Self { axis: self.axis, low: (self.low - by).max(0.0), high: (self.high + by).min(PI) }
    }

    /// The opposite directions.
    pub fn reversed(&self) -> Self {
        Self { axis: -self.axis, ..*self }
    }

    /// Whether it lies within a cone that is narrower than a half-space.
    #[inline]
    pub fn is_pointed(&self) -> bool {
        self.high < FRAC_PI_2
    }

    /// A lower bound of the angle between this set and the opposite of `other`, which stands in `frame`. It is not
    /// positive if they may hold opposite directions.
    #[inline(always)]
    pub fn antipodal_slack(&self, other: &Self, frame: &Frame) -> f64 {
        let [low, high] = other.angles_from(rough_acos(-self.axis.dot(frame.vector(other.axis))));
        (low - self.high).max(self.low - high) - ACOS_ERROR
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;

    #[test]
    fn the_rough_arccosine_keeps_its_promise() {
        assert!(
            (-1000..=1000).map(|i| f64::from(i) / 1000.0).all(|x| (rough_acos(x) - x.acos()).abs() < 0.9 * ACOS_ERROR)
        );
    }

    fn cone_with_members(rng: &mut Rng) -> (NormalCone, Vec<DVec3>) {
        let low = rng.range(-1.0, 2.5).max(0.0);
        let cone = NormalCone { axis: rng.direction(), low, high: low + rng.range(0.1, 0.6) };
        let frame = Frame::from_z_and_x(DVec3::ZERO, cone.axis, DVec3::X);
        let members = (0..300).map(|i| {
            let (polar, round) = (if i % 2 == 0 { cone.low } else { cone.high }, f64::from(i) * TAU / 300.0);
            frame.vector(DVec3::new(polar.sin() * round.cos(), polar.sin() * round.sin(), polar.cos()))
        });
        (cone, members.collect())
    }

    #[test]
    fn slack_and_unions_agree_with_sampled_members() {
        let mut rng = Rng::new(6);
        for _ in 0..60 {
            let ((a, in_a), (b, in_b)) = (cone_with_members(&mut rng), cone_with_members(&mut rng));
            let closest = in_a.iter().flat_map(|n| in_b.iter().map(|m| -n.dot(*m))).fold(-1.0, f64::max).acos();
            let slack = a.antipodal_slack(&b, &Frame::IDENTITY);
            assert!(slack <= closest && (slack <= 0.0 || slack > closest - 0.03), "{slack} against {closest}");
            let both = NormalCone::around([a, b].into_iter(), [a.axis]).dilated(1e-12);
            assert!(in_a.iter().chain(&in_b).all(|&n| (both.low..=both.high).contains(&angle(both.axis, n))));
        }
    }
}
