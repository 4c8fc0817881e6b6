//! The tests of two parts of spans. At a minimum, the line between the points is at right angles to both tangents.

use crate::cubic::Cubic;
use feeler_geom::{Aabb, DVec3, angle};
use std::f64::consts::FRAC_PI_2;

/// A lower bound of the distance: the gap between the hulls along the shortest line between the chords.
#[inline(always)]
pub(super) fn hull_gap(a: &Cubic, b: &Cubic) -> f64 {
    let (u, v, apart) = (a.chord(), b.chord(), b.0[0] - a.0[0]);
    let (uu, uv, vv, along_u, along_v) = (u.dot(u), u.dot(v), v.dot(v), u.dot(apart), v.dot(apart));
    // Any direction gives a bound, so a quotient that is not a number may be anything.
    let share = |top: f64, bottom: f64| if top <= 0.0 || bottom <= 0.0 { 0.0 } else { (top / bottom).min(1.0) };
    let s = share(along_u * vv - along_v * uv, uu * vv - uv * uv);
    let t = share(s * uv - along_v, vv);
    let line = apart + v * t - u * share(along_u + t * uv, uu);
    let gap = b.extent(a.0[0], line)[0] - a.extent(a.0[0], line)[1];
    if gap > 0.0 { gap / line.length() } else { 0.0 }
}

/// Whether no tangent of `own` is at right angles to a line from it to `other`, by polyhedral cones (Crozet 3.5.2).
///
/// The tangents lie in the cone of the sides of the control polygon, and the lines in that of the differences of control
/// points. If all the products of their generators have one sign, no product of members is zero. A line's component
/// along a tangent counts as zero up to the length `slack`.
#[inline(always)]
pub(super) fn polyhedral_cones_exclude(own: &Cubic, other: &Cubic, slack: f64) -> bool {
    let (mut ahead, mut behind) = (true, true);
    for side in own.sides() {
        let ([own_low, own_high], [low, high]) = (own.extent(own.0[0], side), other.extent(own.0[0], side));
        let margin = slack * side.abs().element_sum();
        ahead &= low - own_high > margin;
        behind &= own_low - high > margin;
        if !(ahead || behind) {
            return false;
        }
    }
    true
}

/// The least and the greatest dot product of a vector of one box with a vector of another.
#[inline]
pub(super) fn dot_range(a: &Aabb, b: &Aabb) -> [f64; 2] {
    let [p, q, r, s] = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
    [p.min(q).min(r.min(s)).element_sum(), p.max(q).max(r.max(s)).element_sum()]
}

/// Whether all of `other` is beyond every centre of curvature of `own`, so that the distance bends down along it. Half
/// its square has the second derivative `|a'|² - a'' · line`, and the sides and their differences bound both terms.
#[inline(always)]
pub(super) fn is_beyond_focus(own: &Cubic, other: &Cubic) -> bool {
    let [a, b, c] = own.sides();
    let speed_sq = a.length_squared().max(b.length_squared()).max(c.length_squared());
    let beyond = |bend: DVec3| other.extent(own.0[0], bend)[0] - own.extent(own.0[0], bend)[1] > 1.5 * speed_sq;
    beyond(b - a) && beyond(c - b)
}

/// The test of [`polyhedral_cones_exclude`] by cones of revolution: one about the chord, and one that touches the balls
/// about both parts (Johnson 6).
pub(super) fn round_cones_exclude(own: &Cubic, other: &Cubic, slack: f64) -> bool {
    let [(from, first), (to, second)] = [own, other].map(|part| {
        let center = part.0[0].midpoint(part.0[3]);
        (center, part.0.iter().fold(0.0, |most, point| point.distance_squared(center).max(most)).sqrt())
    });
    let (reach, apart) = (first + second + slack, from.distance(to));
    let Some(axis) = own.chord().try_normalize().filter(|_| reach < apart) else { return false };
    let cos = own.sides().into_iter().filter_map(DVec3::try_normalize).fold(1.0, |cos, side| side.dot(axis).min(cos));
    (angle(axis, (to - from) / apart) - FRAC_PI_2).abs() > cos.max(-1.0).acos() + (reach / apart).asin()
}
