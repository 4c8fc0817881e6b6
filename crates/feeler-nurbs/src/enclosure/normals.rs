//! Bounds on the normals of a Bézier patch, and on how they break between two patches.
//!
//! With homogeneous points P = (X, w), the normal is a positive multiple of the polynomial
//! `N = w Xu × Xv + (wu Xv - wv Xu) × X`, and the tangent plane is `(N, -X · (Xu × Xv))`.

use super::net::Net;
use crate::bezier::BezierPatch;
use crate::thresholds::{EQUAL_WEIGHTS, MAX_SIDE_HALVINGS, ROUND_OFF, VANISHING};
use feeler_geom::{Aabb, DVec2, DVec3, DVec4};
use std::f64::consts::FRAC_PI_4;
use std::ops::{Add, Mul, Sub};

/// The normals of a patch or of a part of one.
#[derive(Clone, Debug)]
pub struct Normals {
    net: Net<DVec3>,
    /// What rounding may have added to a coefficient.
    noise: f64,
    /// The length of the longest coefficient of the whole patch.
    longest: f64,
}

/// The exterior product of two homogeneous vectors: a line in Plücker's coordinates.
#[derive(Clone, Copy, Default)]
struct Wedge(DVec3, DVec3);

impl Add for Wedge {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Wedge {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Wedge {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

/// A patch's homogeneous points, taken from its first point so that products of them do not cancel.
pub(super) struct Centered {
    pub points: Net<DVec4>,
    /// What rounding may have added to one of them.
    pub round_off: f64,
}

impl Centered {
    pub fn new(orders: [usize; 2], points: &[DVec4]) -> Self {
        let (origin, first_weight) = (points[0].truncate() / points[0].w, points[0].w);
        let values = points.iter().map(|point| (point - (origin * point.w).extend(0.0)) / first_weight).collect();
        let largest = points.iter().fold(0.0, |most, point| point.truncate().abs().max_element().max(most));
        Self { points: Net { orders, values }, round_off: ROUND_OFF * largest / first_weight }
    }

    /// The tangent planes, and what rounding may have added to their normals. Where all weights are equal the offsets
    /// are left at zero, since no derivative has a weight for them to multiply.
    pub fn tangent_planes(&self) -> (Net<DVec4>, f64) {
        let [du, dv] = [0, 1].map(|axis| self.points.differences(axis));
        let longest = |net: &Net<DVec4>| longest(net.values.iter().map(|value| value.truncate()));
        let heaviest = self.points.values.iter().fold(0.0, |most, point| point.w.max(most));
        let noise = 4.0 * self.round_off * (longest(&du) + longest(&dv)) * heaviest;

        if self.points.values.iter().all(|point| (point.w - 1.0).abs() <= EQUAL_WEIGHTS) {
            let normals = du.product(&dv, |u, v| u.truncate().cross(v.truncate()));
            return (normals.map(|normal| normal.extend(0.0)), noise);
        }
        let lines =
            du.product(&dv, |u, v| Wedge(u.truncate().cross(v.truncate()), v.truncate() * u.w - u.truncate() * v.w));
        let planes = lines.product(&self.points, |Wedge(cross, moment), point| {
            (cross * point.w + moment.cross(point.truncate())).extend(-cross.dot(point.truncate()))
        });
        (planes, noise)
    }
}

pub(super) fn longest(vectors: impl Iterator<Item = DVec3>) -> f64 {
    vectors.fold(0.0, |most, vector| vector.length_squared().max(most)).sqrt()
}

impl Normals {
    /// Those over the part from `low` to `high` of the unit square, which may have no width.
    pub fn part(&self, low: DVec2, high: DVec2) -> Self {
        Self { net: self.net.clone().into_part(low, high), ..*self }
    }

    /// Vectors of which every `du × dv` is a sum with weights that are not negative. Those along a collapsed side are
    /// zero but for rounding.
    pub fn coefficients(&self) -> &[DVec3] {
        &self.net.values
    }

    /// The unit vectors along the coefficients that are not zero, and the angle by which rounding may have turned them.
    pub fn directions(&self) -> (Vec<DVec3>, f64) {
        let (zero, mut shortest) = ((2.0 * self.noise).max(VANISHING * self.longest), f64::INFINITY);
        let mut directions = Vec::with_capacity(self.net.values.len());
        for &normal in &self.net.values {
            let length = normal.length();
            if length > zero {
                directions.push(normal / length);
                shortest = shortest.min(length);
            }
        }
        (directions, (self.noise / shortest).asin())
    }
}

impl BezierPatch {
    /// Bounds of every `du × dv`.
    pub fn normals(&self) -> Normals {
        let (planes, noise) = if self.orders().contains(&1) {
            // A curve has no area.
            (Net { orders: [1, 1], values: vec![DVec4::ZERO] }, 0.0)
        } else {
            Centered::new(self.orders(), self.points()).tangent_planes()
        };
        let net = planes.map(DVec4::truncate);
        Normals { longest: longest(net.values.iter().copied()), net, noise }
    }

    /// The normals along one `end` of `axis`, as limits from inside, with `du` leading from there into the patch.
    fn side_normals(&self, axis: usize, end: usize) -> Normals {
        let (net, last) = (&self.net, self.orders()[axis] - 1);
        let line = |depth: usize| net.line(axis, if end == 0 { depth } else { last - depth }).values;

        // Only the side and the next line of the net shape them, or where that lies on the side, the first that does not.
        let (side, still) = (line(0), VANISHING * Aabb::from_points(self.hull()).size().length());
        let apart = |(a, b): (&DVec4, &DVec4)| (a.truncate() / a.w).distance(b.truncate() / b.w) > still;
        let next = (1..=last).map(line).find(|next| next.iter().zip(&side).any(apart)).unwrap_or_else(|| line(last));
        let normals = Self { net: Net { orders: [2, side.len()], values: [side, next].concat() } }.normals();
        Normals { net: normals.net.line(0, 0), ..normals }
    }

    /// A bound of the angle between the normals of this patch and of the `next` along `axis`, on their common side.
    pub fn break_angle(&self, next: &Self, axis: usize) -> f64 {
        /// `products` holds the cross and the dot product of the normals.
        fn bound(products: &Net<DVec4>, zero: f64, halvings: u32) -> f64 {
            let angle = |both: &DVec4| if both.length() > zero { both.truncate().length().atan2(both.w) } else { 0.0 };
            let most = products.values.iter().map(angle).fold(0.0, f64::max);
            // Along a side that turns far, the dot product of equal normals has negative coefficients too.
            if most < FRAC_PI_4 || most <= 2.0 * angle(&products.values[0]) || halvings == MAX_SIDE_HALVINGS {
                return most;
            }
            products.halves(1).iter().map(|half| bound(half, zero, halvings + 1)).fold(0.0, f64::max)
        }

        // Each is seen from the side into its patch, so without a break they are opposite.
        let (before, after) = (self.side_normals(axis, 1), next.side_normals(axis, 0));
        let products = before.net.product(&after.net, |a, b| a.cross(b).extend(-a.dot(b)));
        let noise = before.noise * after.longest + after.noise * before.longest;
        bound(&products, (2.0 * noise).max(VANISHING * before.longest * after.longest), 0)
    }
}
