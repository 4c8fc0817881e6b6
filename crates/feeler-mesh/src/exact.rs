//! Exact signs, and a rule that breaks their ties.
//!
//! Where two things are in a degenerate position, the second is thought of as moved by `nudge · (ε, ε², ε³)` for a
//! vanishing ε, with `nudge` 1 or -1. Then no vertex of one lies on a triangle of the other, and no two edges meet.

use feeler_geom::{DVec2, DVec3};

/// Has the exact sign of `(b - a) × (c - a) · (d - a)`, and roughly its value.
#[inline]
pub(crate) fn volume(a: DVec3, b: DVec3, c: DVec3, d: DVec3) -> f64 {
    let coord = |point: DVec3| robust::Coord3D { x: point.x, y: point.y, z: point.z };
    -robust::orient3d(coord(a), coord(b), coord(c), coord(d))
}

/// Has the exact sign of `(b - a) × (c - a)`.
#[inline]
pub(crate) fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    let coord = |point: DVec2| robust::Coord { x: point.x, y: point.y };
    robust::orient2d(coord(a), coord(b), coord(c))
}

/// A point seen along a coordinate axis.
#[inline]
pub(crate) fn seen_along(axis: usize, point: DVec3) -> DVec2 {
    DVec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3])
}

#[inline]
pub(crate) fn sign(value: f64) -> i32 {
    i32::from(value > 0.0) - i32::from(value < 0.0)
}

/// The sign of `(q - p) × (s - r) · (ε, ε², ε³)`. It is zero only where the two are parallel.
#[cold]
fn nudged_cross([p, q]: [DVec3; 2], [r, s]: [DVec3; 2]) -> i32 {
    // With one segment lifted a unit above the other, their volume is the cross product of their shadows.
    let component = |axis: usize| {
        let lift = |point: DVec3, height: f64| seen_along(axis, point).extend(height);
        -sign(volume(lift(p, 0.0), lift(q, 0.0), lift(r, 1.0), lift(s, 1.0)))
    };
    (0..3).map(component).find(|&sign| sign != 0).unwrap_or(0)
}

/// Where a segment passes through a triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piercing {
    /// 1 if the segment runs along the triangle's normal, and -1 if against it.
    pub sense: i32,
    /// How far along the segment it is.
    pub share: f64,
}

/// Whether the segment, nudged, passes through the triangle. `tied` is set if the nudge had a say.
pub(crate) fn pierce([p, q]: [DVec3; 2], [a, b, c]: [DVec3; 3], nudge: f64, tied: &mut bool) -> Option<Piercing> {
    let mut decide = |value: f64, first: [DVec3; 2], second: [DVec3; 2]| {
        if value != 0.0 {
            return sign(value);
        }
        *tied = true;
        sign(nudge) * nudged_cross(first, second)
    };
    let heights = [volume(a, b, c, p), volume(a, b, c, q)];
    let sense = decide(heights[1], [a, b], [a, c]);
    if sense == decide(heights[0], [a, b], [a, c]) {
        return None;
    }
    let within = [[a, b], [b, c], [c, a]].into_iter().all(|[r, s]| decide(volume(p, q, r, s), [p, q], [r, s]) == sense);
    within.then(|| Piercing { sense, share: (heights[0] / (heights[0] - heights[1])).clamp(0.0, 1.0) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use feeler_geom::Rng;

    #[test]
    fn a_nudge_decides_as_a_small_real_move_does() {
        let mut rng = Rng::new(3);
        let mut ties = 0;
        for _ in 0..20_000 {
            let [p, q, a, b, c] = [(); 5].map(|()| (rng.in_cube(1.5)).round());
            for nudge in [1.0, -1.0] {
                let (shift, mut tied) = (nudge * DVec3::new(2f64.powi(-10), 2f64.powi(-20), 2f64.powi(-30)), false);
                let nudged = pierce([p, q], [a, b, c], nudge, &mut tied).map(|hit| hit.sense);
                assert_eq!(nudged, pierce([p + shift, q + shift], [a, b, c], nudge, &mut false).map(|hit| hit.sense));
                ties += usize::from(tied && nudged.is_some());
            }
        }
        assert!(ties > 1000);
    }
}
