//! Cuts a polygon into triangles by clipping ears. It may be concave, a little bent, or a ring joined by a doubled edge.

use crate::exact::turn;
use feeler_geom::{DVec2, DVec3};

/// How many passes round the polygon the search for ears may take in all. Ordinary polygons need a few.
const MAX_PASSES: usize = 64;

/// Appends two triangles fewer than there are corners. Returns false if the polygon crosses itself, so that some of it
/// had to be cut as a plain fan.
pub(super) fn triangulate(vertices: &[DVec3], corners: &[u32], triangles: &mut Vec<[u32; 3]>) -> bool {
    let count = corners.len();
    let point = |corner: usize| vertices[corners[corner] as usize];
    let normal: DVec3 = (2..count).map(|k| (point(k - 1) - point(0)).cross(point(k) - point(0))).sum();
    if let [a, b, c, d] = *corners {
        let agrees = |j: usize, k: usize| (point(j) - point(0)).cross(point(k) - point(0)).dot(normal) > 0.0;
        if agrees(1, 2) && agrees(2, 3) {
            triangles.extend([[a, b, c], [a, c, d]]);
            return true;
        }
    }
    // Dropping a coordinate rounds nothing, so the signs below are exact.
    let up = normal.abs().max_position();
    let (x, y) = if normal[up] > 0.0 { ((up + 1) % 3, (up + 2) % 3) } else { ((up + 2) % 3, (up + 1) % 3) };
    let flat: Vec<DVec2> = (0..count).map(|k| DVec2::new(point(k)[x], point(k)[y])).collect();
    let mut next: Vec<usize> = (1..count).chain([0]).collect();
    let mut previous: Vec<usize> = [count - 1].into_iter().chain(0..count - 1).collect();
    let mut reflex: Vec<usize> =
        (0..count).filter(|&k| turn(flat[previous[k]], flat[k], flat[next[k]]) <= 0.0).collect();

    let (mut tip, mut left, mut failures) = (1, count, 0);
    for _ in 0..MAX_PASSES * count {
        if left == 3 || failures >= 2 * left {
            break;
        }
        let (before, after) = (previous[tip], next[tip]);
        let [a, b, c] = [flat[before], flat[tip], flat[after]];
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let blocks = |&other: &usize| {
            let p = flat[other];
            p.cmpge(low).all()
                && p.cmple(high).all()
                && ![a, b, c].contains(&p)
                && turn(a, b, p).min(turn(b, c, p)).min(turn(c, a, p)) >= 0.0
        };
        let bend = turn(a, b, c);
        // A spike or a repeated corner goes at once. Corners on a straight side go only when no ear is left.
        let empty = bend == 0.0 && (failures >= left || (b - a).dot(c - b) <= 0.0);
        if empty || (bend > 0.0 && !reflex.iter().any(blocks)) {
            triangles.push([corners[before], corners[tip], corners[after]]);
            (next[before], previous[after]) = (after, before);
            let convex = |k: usize| turn(flat[previous[k]], flat[k], flat[next[k]]) > 0.0;
            reflex.retain(|&k| k != tip && !((k == before || k == after) && convex(k)));
            // Skipping a corner cuts all round the polygon instead of fanning slivers out from one point.
            (tip, left, failures) = (next[after], left - 1, 0);
        } else {
            (tip, failures) = (after, failures + 1);
        }
    }
    let (mut from, mut clean) = (next[tip], true);
    while next[from] != tip {
        triangles.push([corners[tip], corners[from], corners[next[from]]]);
        clean &= turn(flat[tip], flat[from], flat[next[from]]) >= 0.0;
        from = next[from];
    }
    clean && left == 3
}
