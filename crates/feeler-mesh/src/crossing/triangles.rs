//! Whether two triangles of one mesh cross: whether they have a common point other than a vertex or an edge that they
//! share. Every sign is exact, and a triangle without area counts as its sides.

use crate::exact::{seen_along, sign, turn, volume};
use crate::nearest::NEXT;
use crate::topology::Surface;
use feeler_geom::{DVec2, DVec3};
use smallvec::SmallVec;

/// A coordinate axis along which the triangle is seen to have area, if it has any.
fn open_view([a, b, c]: [DVec3; 3]) -> Option<usize> {
    let likely = (b - a).cross(c - a).abs().max_position();
    let is_open = |&axis: &usize| turn(seen_along(axis, a), seen_along(axis, b), seen_along(axis, c)) != 0.0;
    [likely, NEXT[likely], NEXT[NEXT[likely]]].into_iter().find(is_open)
}

fn segments_meet_in_plane([p, q]: [DVec2; 2], [r, s]: [DVec2; 2]) -> bool {
    p.min(q).cmple(r.max(s)).all()
        && r.min(s).cmple(p.max(q)).all()
        && sign(turn(p, q, r)) * sign(turn(p, q, s)) <= 0
        && sign(turn(r, s, p)) * sign(turn(r, s, q)) <= 0
}

/// Segments in one plane meet if they are seen to along every axis, since one of those views is faithful.
fn segments_meet(first: [DVec3; 2], second: [DVec3; 2]) -> bool {
    let seen = |axis: usize, segment: [DVec3; 2]| segment.map(|point| seen_along(axis, point));
    (0..3).all(|axis| segments_meet_in_plane(seen(axis, first), seen(axis, second)))
        && volume(first[0], first[1], second[0], second[1]) == 0.0
}

fn mixed(signs: [i32; 3]) -> bool {
    signs.contains(&1) && signs.contains(&-1)
}

fn segment_meets_triangle([p, q]: [DVec3; 2], triangle: [DVec3; 3]) -> bool {
    let [a, b, c] = triangle;
    let heights = [sign(volume(a, b, c, p)), sign(volume(a, b, c, q))];
    let sides = [[a, b], [b, c], [c, a]];
    if heights != [0, 0] {
        return heights[0] != heights[1] && !mixed(sides.map(|[r, s]| sign(volume(p, q, r, s))));
    }
    let Some(axis) = open_view(triangle) else { return sides.into_iter().any(|side| segments_meet([p, q], side)) };
    let (sides, segment) =
        (sides.map(|side| side.map(|end| seen_along(axis, end))), [p, q].map(|end| seen_along(axis, end)));
    !mixed(sides.map(|[r, s]| sign(turn(r, s, segment[0]))))
        || sides.into_iter().any(|side| segments_meet_in_plane(segment, side))
}

/// Whether the triangles meet anywhere, if they share nothing.
fn meet(a: [DVec3; 3], b: [DVec3; 3]) -> bool {
    let any_side = |own: [DVec3; 3], other| (0..3).any(|k| segment_meets_triangle([own[k], own[NEXT[k]]], other));
    any_side(a, b) || any_side(b, a)
}

/// Whether the triangles of `apex` with each set of other corners meet beyond it.
fn meet_beyond(apex: DVec3, a: &[DVec3], b: &[DVec3]) -> bool {
    let proper = |rest: &[DVec3]| match *rest {
        [p, q] => open_view([apex, p, q]).map(|_| [apex, p, q]),
        _ => None,
    };
    // A segment from the apex that enters a triangle ends in it, or leaves it by the far side.
    let enters = |rest: &[DVec3], triangle: [DVec3; 3]| {
        rest.iter().filter(|&&end| end != apex).any(|&end| {
            segment_meets_triangle([end, end], triangle) || segments_meet([apex, end], [triangle[1], triangle[2]])
        })
    };
    match (proper(a), proper(b)) {
        (Some(a), Some(b)) => segment_meets_triangle([a[1], a[2]], b) || segment_meets_triangle([b[1], b[2]], a),
        (Some(a), None) => enters(b, a),
        (None, Some(b)) => enters(a, b),
        (None, None) => {
            let covers = |far: &[DVec3], near: &[DVec3]| {
                far.iter().any(|&far| near.iter().any(|&near| near != apex && segments_meet([apex, far], [near, near])))
            };
            covers(a, b) || covers(b, a)
        }
    }
}

/// Whether the triangles of the edge with `a` and with `b` meet beyond that edge.
fn fold([p, q]: [DVec3; 2], a: DVec3, b: DVec3) -> bool {
    if volume(p, q, a, b) != 0.0 {
        return false;
    }
    match (open_view([p, q, a]), open_view([p, q, b])) {
        (Some(axis), Some(_)) => {
            let side = |point| sign(turn(seen_along(axis, p), seen_along(axis, q), seen_along(axis, point)));
            side(a) == side(b)
        }
        (None, None) => {
            let on = |segment, point| segments_meet(segment, [point, point]);
            !on([p, q], a) && !on([p, q], b) && (on([p, a], b) || on([p, b], a))
        }
        _ => false,
    }
}

pub(super) fn cross(surface: &Surface, first: u32, second: u32) -> bool {
    let (a, b) = (surface.triangles[first as usize], surface.triangles[second as usize]);
    // The distinct vertices of one triangle that the other has, or lacks.
    let pick = |own: [u32; 3], other: [u32; 3], shared: bool| -> SmallVec<[DVec3; 3]> {
        let chosen = (0..3).filter(|&k| !own[..k].contains(&own[k]) && other.contains(&own[k]) == shared);
        chosen.map(|k| surface.vertex(own[k])).collect()
    };
    match (&pick(a, b, true)[..], &pick(a, b, false)[..], &pick(b, a, false)[..]) {
        ([], ..) => meet(surface.corners(first), surface.corners(second)),
        (&[apex], a, b) => meet_beyond(apex, a, b),
        (&[p, q], &[a], &[b]) => fold([p, q], a, b),
        (&[p, q, r], ..) => open_view([p, q, r]).is_some(),
        _ => false,
    }
}
