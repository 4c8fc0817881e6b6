//! Sets of directions with an axis of symmetry: cones of revolution, and the bands between two of them.
//!
//! A band is what the normals of a whole surface of revolution fill, where no cone is narrower than a half-space.

use crate::frame::Frame;
use glam::DVec3;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The unit vectors whose angle from `axis` is from `low` to `high`. With `low` zero it is a cone of revolution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    pub axis: DVec3,
    pub low: f64,
    pub high: f64,
}

/// The angle between unit vectors, accurate also near 0 and π.
#[inline]
pub fn angle(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b))
}

/// What [`rough_acos`] may be off by. The test `the_rough_arccosine_keeps_its_promise` pins it.
const ACOS_ERROR: f64 = 1e-4;

/// The polynomial of Abramowitz and Stegun 4.4.45.
#[inline(always)]
fn rough_acos(cos: f64) -> f64 {
    let x = cos.abs().min(1.0);
    let acute = (1.0 - x).sqrt() * (1.570_728_8 + x * (-0.212_114_4 + x * (0.074_261 - 0.018_729_3 * x)));
    if cos < 0.0 { PI - acute } else { acute }
}

impl Zone {
    pub const ALL: Self = Self { axis: DVec3::Z, low: 0.0, high: PI };

    pub fn cone(axis: DVec3, half_angle: f64) -> Self {
        Self { axis, low: 0.0, high: half_angle.min(PI) }
    }

    /// The narrowest zone about `axis` that holds all the others.
    pub fn about(axis: DVec3, zones: impl IntoIterator<Item = Self>) -> Self {
        zones.into_iter().fold(Self { axis, low: PI, high: 0.0 }, |all, zone| {
            let [low, high] = zone.angles_from(angle(axis, zone.axis));
            Self { axis, low: all.low.min(low), high: all.high.max(high) }
        })
    }

    /// A small zone that holds all the others: the better of those about their mean and about each of `axes`.
    pub fn around(zones: impl Iterator<Item = Self> + Clone, axes: impl IntoIterator<Item = DVec3>) -> Self {
        let mean = zones.clone().map(|zone| zone.axis * (zone.low.cos() + zone.high.cos())).sum::<DVec3>();
        let cone = mean.try_normalize().map_or(Self::ALL, |axis| Self { low: 0.0, ..Self::about(axis, zones.clone()) });
        // A narrow cone also bounds the line between the points, which no band does.
        if cone.high < 0.5 {
            return cone;
        }
        let bands = axes.into_iter().map(|axis| Self::about(axis, zones.clone()));
        bands.fold(cone, |best, band| if band.dilated(0.3).area() < best.dilated(0.3).area() { band } else { best })
    }

    /// The narrowest cone about the mean of some unit vectors that holds them, or all directions if they have no mean.
    pub fn around_directions(directions: &[DVec3]) -> Self {
        let Some(axis) = directions.iter().sum::<DVec3>().try_normalize() else { return Self::ALL };
        // The chord grows with the angle, and unlike the cosine it keeps the digits of a small one.
        let farthest = directions.iter().max_by(|a, b| a.distance_squared(axis).total_cmp(&b.distance_squared(axis)));
        Self::cone(axis, farthest.map_or(PI, |&farthest| angle(axis, farthest)))
    }

    /// The angle by which a unit vector misses the zone. It is not positive inside.
    pub fn miss(&self, direction: DVec3) -> f64 {
        let tilt = angle(self.axis, direction);
        (self.low - tilt).max(tilt - self.high)
    }

    /// The least and greatest angle between the zone and a direction that lies `tilt` from its axis.
    #[inline(always)]
    fn angles_from(&self, tilt: f64) -> [f64; 2] {
        [(tilt - self.high).max(self.low - tilt).max(0.0), (tilt + self.high).min(TAU - tilt - self.low).min(PI)]
    }

    /// The share of the sphere that the zone covers, times two.
    pub fn area(&self) -> f64 {
        self.low.cos() - self.high.cos()
    }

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

    /// A lower bound of the angle between this zone and the opposite of `other`, which stands in `frame`. It is not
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

    fn zone_with_members(rng: &mut Rng) -> (Zone, Vec<DVec3>) {
        let low = rng.range(-1.0, 2.5).max(0.0);
        let zone = Zone { axis: rng.direction(), low, high: low + rng.range(0.1, 0.6) };
        let frame = Frame::from_z_and_x(DVec3::ZERO, zone.axis, DVec3::X);
        let members = (0..300).map(|i| {
            let (polar, round) = (if i % 2 == 0 { zone.low } else { zone.high }, f64::from(i) * TAU / 300.0);
            frame.vector(DVec3::new(polar.sin() * round.cos(), polar.sin() * round.sin(), polar.cos()))
        });
        (zone, members.collect())
    }

    #[test]
    fn slack_and_unions_agree_with_sampled_members() {
        let mut rng = Rng::new(6);
        for _ in 0..60 {
            let ((a, in_a), (b, in_b)) = (zone_with_members(&mut rng), zone_with_members(&mut rng));
            let closest = in_a.iter().flat_map(|n| in_b.iter().map(|m| -n.dot(*m))).fold(-1.0, f64::max).acos();
            let slack = a.antipodal_slack(&b, &Frame::IDENTITY);
            assert!(slack <= closest && (slack <= 0.0 || slack > closest - 0.03), "{slack} against {closest}");
            let both = Zone::around([a, b].into_iter(), [a.axis]).dilated(1e-12);
            assert!(in_a.iter().chain(&in_b).all(|&n| (both.low..=both.high).contains(&angle(both.axis, n))));
        }
    }
}
