//! The nearest points of points, segments and triangles, in `f64`. Degenerate triangles count as their sides.

use crate::thresholds::{FLAT_TRIANGLE, PARALLEL_SIN_SQ, SLIVER_SQ, SURE_WAY_SQ};
use feeler_geom::DVec3;

/// A point of a triangle, with a bit for each corner that has a share in it: one for a vertex, two for a side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Foot {
    pub point: DVec3,
    pub corners: u8,
}

pub(crate) const NEXT: [usize; 3] = [1, 2, 0];
pub(crate) const PREVIOUS: [usize; 3] = [2, 0, 1];

impl Foot {
    #[inline(always)]
    fn on_side(triangle: &[DVec3; 3], side: usize, share: f64) -> Self {
        let (from, to) = (triangle[side], triangle[NEXT[side]]);
        let corners = u8::from(share < 1.0) << side | u8::from(share > 0.0) << NEXT[side];
        Self { point: if share < 1.0 { from + share * (to - from) } else { to }, corners }
    }
}

/// `numerator / denominator` within 0 and 1, and 0 where both are zero.
#[inline(always)]
fn share(numerator: f64, denominator: f64) -> f64 {
    if numerator <= 0.0 {
        0.0
    } else if numerator >= denominator {
        1.0
    } else {
        numerator / denominator
    }
}

/// Whether a point lies over the triangle, whose normal is given.
#[inline(always)]
fn is_over(triangle: &[DVec3; 3], normal: DVec3, point: DVec3) -> bool {
    (0..3).all(|k| (triangle[NEXT[k]] - triangle[k]).cross(point - triangle[k]).dot(normal) > 0.0)
}

/// The normal, as long as twice the area; or zero where rounding would decide its direction.
#[inline(always)]
pub(crate) fn sound_normal([a, b, c]: &[DVec3; 3]) -> DVec3 {
    let (u, v) = (b - a, c - a);
    let normal = u.cross(v);
    let longest_sq = u.length_squared().max(v.length_squared());
    if normal.length_squared() > SLIVER_SQ * longest_sq * longest_sq { normal } else { sliver_normal(u, v, longest_sq) }
}

/// The cross product of nearly parallel sides is not square to them, unless one is first made square to the other.
#[cold]
fn sliver_normal(u: DVec3, v: DVec3, longest_sq: f64) -> DVec3 {
    let along = u.dot(v) / longest_sq;
    let normal = if u.length_squared() == longest_sq { u.cross(v - along * u) } else { (u - along * v).cross(v) };
    let least = FLAT_TRIANGLE * longest_sq;
    if normal.length_squared() > least * least { normal } else { DVec3::ZERO }
}

/// The point of a triangle nearest to `point`.
#[inline]
pub(crate) fn on_triangle(triangle: &[DVec3; 3], point: DVec3) -> Foot {
    let normal = sound_normal(triangle);
    if is_over(triangle, normal, point) {
        return Foot {
            point: point - normal * ((point - triangle[0]).dot(normal) / normal.length_squared()),
            corners: 7,
        };
    }
    let on_side = |side: usize| {
        let along = triangle[NEXT[side]] - triangle[side];
        let foot = Foot::on_side(triangle, side, share((point - triangle[side]).dot(along), along.length_squared()));
        (foot.point.distance_squared(point), foot)
    };
    let nearer = |a: (f64, Foot), b: (f64, Foot)| if b.0 < a.0 { b } else { a };
    nearer(nearer(on_side(0), on_side(1)), on_side(2)).1
}

/// The shares along `u` and `v` of the nearest points of two segments, the second starting at `offset` from the first.
#[inline(always)]
pub(crate) fn on_segments(u: DVec3, v: DVec3, offset: DVec3) -> (f64, f64) {
    let (uu, vv, normal) = (u.length_squared(), v.length_squared(), u.cross(v));
    // The cross products keep their digits where the usual uu·vv - uv² cancels.
    let normal_sq = normal.length_squared();
    let s = if normal_sq > PARALLEL_SIN_SQ * uu * vv { share(offset.cross(v).dot(normal), normal_sq) } else { 0.0 };
    let t = share((s * u - offset).dot(v), vv);
    if t > 0.0 && t < 1.0 { (s, t) } else { (share((offset + t * v).dot(u), uu), t) }
}

/// The nearest points of two triangles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Between {
    pub a: Foot,
    pub b: Foot,
    pub distance_sq: f64,
}

impl Between {
    #[inline(always)]
    fn new(a: Foot, b: Foot) -> Self {
        Self { a, b, distance_sq: a.point.distance_squared(b.point) }
    }

    #[inline(always)]
    fn exchanged(self) -> Self {
        Self { a: self.b, b: self.a, ..self }
    }
}

/// The nearest points of two triangles, or a common point where they meet.
pub(crate) fn between(a: &[DVec3; 3], b: &[DVec3; 3]) -> Between {
    let mut best = Between::new(Foot { point: a[0], corners: 1 }, Foot { point: b[0], corners: 1 });
    for i in 0..3 {
        for j in 0..3 {
            let (s, t) = on_segments(a[NEXT[i]] - a[i], b[NEXT[j]] - b[j], b[j] - a[i]);
            let here = Between::new(Foot::on_side(a, i, s), Foot::on_side(b, j, t));
            if here.distance_sq <= best.distance_sq {
                best = here;

                // With each third corner behind its side, the slab between the sides separates the triangles. A way that
                // is far shorter than they are has too rough a direction to tell.
                let (way, thirds) =
                    (here.b.point - here.a.point, [a[PREVIOUS[i]] - here.a.point, b[PREVIOUS[j]] - here.b.point]);
                let is_sure =
                    || here.distance_sq > SURE_WAY_SQ * (thirds[0].length_squared() + thirds[1].length_squared());
                if here.distance_sq == 0.0 || (thirds[0].dot(way) <= 0.0 && thirds[1].dot(way) >= 0.0 && is_sure()) {
                    return here;
                }
            }
        }
    }
    for here in [against_face(a, b), against_face(b, a).map(Between::exchanged)].into_iter().flatten() {
        if here.distance_sq < best.distance_sq {
            best = here;
        }
    }
    best
}

/// Where a side of `other` passes through the inside of `face`, or else its nearest corner over it.
#[inline]
fn against_face(face: &[DVec3; 3], other: &[DVec3; 3]) -> Option<Between> {
    let normal = sound_normal(face);
    let heights = [0, 1, 2].map(|k| (other[k] - face[0]).dot(normal));
    for k in (0..3).filter(|&k| (heights[k] < 0.0) != (heights[NEXT[k]] < 0.0)) {
        let foot = Foot::on_side(other, k, heights[k] / (heights[k] - heights[NEXT[k]]));
        if is_over(face, normal, foot.point) {
            return Some(Between { a: Foot { corners: 7, ..foot }, b: foot, distance_sq: 0.0 });
        }
    }
    let over = (0..3).filter(|&k| is_over(face, normal, other[k]));
    let k = over.min_by(|&j, &k| heights[j].abs().total_cmp(&heights[k].abs()))?;
    let point = other[k] - normal * (heights[k] / normal.length_squared());
    Some(Between::new(Foot { point, corners: 7 }, Foot { point: other[k], corners: 1 << k }))
}

/// The stretch of `line` over which a triangle meets a plane, taking corners within the tolerance to lie in it.
pub(crate) fn stretch(
    corners: &[DVec3; 3],
    (origin, normal): (DVec3, DVec3),
    line: DVec3,
    tolerance: f64,
) -> Option<[DVec3; 2]> {
    let heights = corners
        .map(|corner| normal.dot(corner - origin))
        .map(|height| if height.abs() <= tolerance { 0.0 } else { height });
    let meeting = |k: usize| match (heights[k], heights[NEXT[k]]) {
        (0.0, _) => Some(corners[k]),
        (from, to) => (from * to < 0.0).then(|| corners[k].lerp(corners[NEXT[k]], from / (from - to))),
    };
    let order = |a: &DVec3, b: &DVec3| line.dot(*a - *b).total_cmp(&0.0);
    let ends = || (0..3).filter_map(meeting).filter(|_| heights != [0.0; 3]);
    Some([ends().min_by(order)?, ends().max_by(order)?])
}
