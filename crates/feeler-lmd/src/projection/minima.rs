//! From the lowest points of boxes to the minima of the whole spline, each once.
//!
//! A point on the side of its box may still lead downhill across a crease, a seam or a pole, and where derivatives
//! vanish they cannot tell. So the spline itself is asked, at the smallest step whose answer is not rounding.

use crate::spline::Grid;
use crate::thresholds::{ARC_SPREAD, BOXES_TOUCH, INTO_SPAN, LEVEL_RADIUS, POLE_RAYS, PROBE_STEPS, SAME_DISTANCE};
use feeler_geom::{DVec2, DVec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub uv: DVec2,
    pub point: DVec3,
    pub distance: f64,
    /// The box of parameters that it is the lowest point of.
    pub range: [DVec2; 2],
    /// Whether it is known to be a minimum of the whole spline.
    pub proved: bool,
    /// Whether other points of the box are as near.
    pub vague: bool,
    /// On each axis, whether the distance does not depend on it.
    pub constant: [bool; 2],
}

/// Whether the distance from `from` falls on leaving `uv` along `direction`, which is in shares of a span.
fn falls(grid: &Grid, mut uv: DVec2, direction: DVec2, from: DVec3) -> bool {
    let (here, noise) = (grid.jet(uv).point, grid.round_off(from) + grid.seam_gap);
    let distance = here.distance(from);
    for _ in 0..grid.span_count(0) + grid.span_count(1) {
        let [low, high] = grid.patch_corners(grid.spans_at(uv));
        let nudged = grid.wrapped(uv + INTO_SPAN * direction * (high - low));
        let [low, high] = grid.patch_corners(grid.spans_at(nudged));
        let mut moved = false;
        for share in PROBE_STEPS {
            let there = grid.jet(uv + share * direction * (high - low)).point;
            let rise = there.distance(from) - distance;
            if rise.abs() > noise {
                return rise < 0.0;
            }
            moved = there.distance(here) > noise;
        }
        // A span that stands still, as between two equal corners of a polyline, is passed over.
        let beyond = DVec2::select(direction.cmpgt(DVec2::ZERO), high, low);
        let beyond = DVec2::select(direction.cmpeq(DVec2::ZERO), uv, beyond);
        if moved || beyond == uv || grid.jet(beyond).point.distance(here) > noise {
            break;
        }
        uv = beyond;
    }
    false
}

/// Whether no direction leads from `uv` nearer to `from`.
pub(crate) fn is_minimum(grid: &Grid, uv: DVec2, from: DVec3) -> bool {
    let jet = grid.jet(uv);
    let stays = |uv: DVec2, direction: DVec2| !falls(grid, uv, direction, from) && !falls(grid, uv, -direction, from);
    if let Some((axis, mut pole)) = grid.pole_at(uv, jet.point) {
        let shares = || (0..=POLE_RAYS).map(|ray| ray as f64 / POLE_RAYS as f64);
        let mut rays = grid.breaks[1 - axis].windows(2).flat_map(|w| shares().map(|s| w[0] + s * (w[1] - w[0])));
        return rays.all(|value| {
            pole[1 - axis] = value;
            stays(pole, DVec2::AXES[axis])
        });
    }
    if !DVec2::AXES[..grid.dimension()].iter().all(|&direction| stays(uv, direction)) {
        return false;
    }
    // A saddle may fall between the axes.
    let (line, [low, high]) = (jet.point - from, grid.patch_corners(grid.spans_at(uv)));
    let (twist, bend) = (jet.du.dot(jet.dv) + jet.duv.dot(line), jet.dv.length_squared() + jet.dvv.dot(line));
    let saddle = twist * twist > bend * (jet.du.length_squared() + jet.duu.dot(line));
    grid.dimension() == 1 || !saddle || stays(uv, (DVec2::new(bend, -twist) / (high - low)).normalize_or(DVec2::X))
}

fn boxes_touch(grid: &Grid, a: &[DVec2; 2], b: &[DVec2; 2]) -> bool {
    let [low, high] = grid.domain();
    (0..2).all(|k| {
        let wraps = |a: &[DVec2; 2], b: &[DVec2; 2]| grid.closed[k] && a[0][k] == low[k] && b[1][k] == high[k];
        let slack = BOXES_TOUCH * (high[k] - low[k]);
        (a[0][k] <= b[1][k] + slack && b[0][k] <= a[1][k] + slack) || wraps(a, b) || wraps(b, a)
    })
}

/// Whether the way from one to the other is level to rounding, as across a very flat minimum.
fn no_ridge_between(grid: &Grid, a: &Candidate, b: &Candidate, from: DVec3) -> bool {
    let ([low, high], mut way) = (grid.domain(), b.uv - a.uv);
    for k in (0..2).filter(|&k| grid.closed[k]) {
        way[k] -= (high[k] - low[k]) * (way[k] / (high[k] - low[k])).round();
    }
    let ceiling = a.distance.max(b.distance) + grid.round_off(from) + grid.seam_gap;
    [0.5, 0.2, 0.8].into_iter().all(|share| grid.jet(a.uv + share * way).point.distance(from) <= ceiling)
}

/// Hands on each minimum once, nearest first, with whether it is isolated.
pub(super) fn distinct(grid: &Grid, from: DVec3, candidates: &mut [Candidate], mut take: impl FnMut(&Candidate, bool)) {
    candidates.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    let round_off = grid.round_off(from) + grid.seam_gap;
    let mut start = 0;
    while let Some(&first) = candidates.get(start) {
        let ceiling = first.distance + 8.0 * round_off + SAME_DISTANCE * first.distance.min(grid.size);
        // Within this radius of a minimum, the distance is the same to rounding.
        let radius = grid.weld() + LEVEL_RADIUS * (round_off * first.distance.min(grid.size)).sqrt();
        let as_near = start + candidates[start..].partition_point(|other| other.distance <= ceiling);
        // Those that are joined to the first gather behind it.
        let (mut next, mut end) = (start, start + 1);
        while next < end {
            let member = candidates[next];
            let rest = end..as_near;
            for index in rest {
                let other = &candidates[index];
                let adjoins = (member.vague || other.vague) && boxes_touch(grid, &member.range, &other.range);
                let apart = member.point.distance(other.point);
                let doubtful = |one: &Candidate| !one.proved && !one.vague;
                let close = apart <= ARC_SPREAD * grid.size && (doubtful(&member) || doubtful(other));
                if adjoins || apart <= radius || (close && no_ridge_between(grid, &member, other, from)) {
                    candidates.swap(end, index);
                    end += 1;
                }
            }
            next += 1;
        }
        candidates[end..as_near].sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let members = &candidates[start..end];
        let moves = |member: &&Candidate| {
            let (jet, size) = (grid.jet(member.uv), member.range[1] - member.range[0]);
            (0..2).any(|k| member.constant[k] && [jet.du, jet.dv][k].length() * size[k] > radius)
        };
        let valid = |member: &&Candidate| member.proved || is_minimum(grid, member.uv, from);
        let compact = members.iter().all(|other| other.point.distance(first.point) <= ARC_SPREAD * grid.size);
        // The rings about a pole that are as near as the pole itself are no arc.
        let pole = members.iter().filter(|member| compact && grid.pole_at(member.uv, member.point).is_some());
        if let Some(member) = pole.take(1).find(valid) {
            take(member, true);
        } else if let Some(member) = members.iter().filter(|member| member.vague).filter(moves).find(valid) {
            take(member, false);
        } else if let Some(member) = members.iter().find(|member| member.proved).or_else(|| members.iter().find(valid))
        {
            take(member, compact);
        } else if start == 0 {
            // The nearest point is a minimum, whatever rounding makes of its neighbours.
            take(&first, compact);
        }
        start = end;
    }
}
