//! Damped Newton descent on the parameters of both pieces at once.
//!
//! It settles a cell that is as good as a point, and in which the target's field is still not smooth: at a pole, a cusp,
//! or the axis of a cone or torus.

use super::thresholds::{
    ALIGNED, DAMPING_FACTORS, DAMPINGS, DISTANCE_ROUND_OFF, LAST_DAMPED_STEP, LEANING, MAX_DAMPED_STEPS, MAX_DAMPING,
    SQUARE,
};
use super::{Cell, ProbeSearch};
use crate::geometry::Geometry;
use crate::pair::{Foot, common_normal};
use crate::task::Meeting;
use feeler_bvh::Slack;
use feeler_geom::{DVec2, DVec3, Jet2};

/// Solves a symmetric system by Cholesky's method, unless it is not positive definite.
fn solve_definite(mut matrix: [[f64; 4]; 4], mut right: [f64; 4]) -> Option<[f64; 4]> {
    for i in 0..4 {
        let (pivot_row, pivot) = (matrix[i], Some(matrix[i][i]).filter(|&pivot| pivot > 0.0)?);
        for k in i + 1..4 {
            let factor = matrix[k][i] / pivot;
            matrix[k] = [0, 1, 2, 3].map(|j| matrix[k][j] - factor * pivot_row[j]);
            right[k] -= factor * right[i];
        }
    }
    for i in (0..4).rev() {
        right[i] = (right[i] - (i + 1..4).map(|j| matrix[i][j] * right[j]).sum::<f64>()) / matrix[i][i];
    }
    Some(right)
}

/// Finds the closest points of the cell's two parts, and hands them on.
pub(super) fn descend(search: &mut ProbeSearch<'_, '_>, cell: &Cell) {
    search.record(0.0, Slack::NONE);
    let (probe, target, place) = (search.pair.probe, search.pair.target, search.pair.place);
    if !matches!(target, Geometry::Span(_) | Geometry::Patch(_)) {
        return on_canonical(search, 0.5 * (cell.probe[0] + cell.probe[1]));
    }

    // The unknowns are the parameters of both pieces, and start in the middle of the cell.
    let [low, high] = [0, 1].map(|end| [cell.probe[end].x, cell.probe[end].y, cell.target[end].x, cell.target[end].y]);
    let jets = |x: [f64; 4]| [probe.jet(DVec2::new(x[0], x[1])).placed(place), target.jet(DVec2::new(x[2], x[3]))];
    let mut x = [0, 1, 2, 3].map(|i| 0.5 * (low[i] + high[i]));
    let (mut at, mut damping) = (jets(x), DAMPINGS[0]);
    let scales = [at[0].du, at[0].dv, at[1].du, at[1].dv].map(DVec3::length_squared);
    for _ in 0..MAX_DAMPED_STEPS {
        if damping > MAX_DAMPING {
            break;
        }
        search.evaluations += 2;

        // The gradient and the Hessian of half the squared distance.
        let ([a, b], apart) = (at, at[0].point - at[1].point);
        let tangents = [a.du, a.dv, -b.du, -b.dv];
        let mut gradient = tangents.map(|tangent| tangent.dot(apart));
        let mut hessian = tangents.map(|row| tangents.map(|column| row.dot(column)));
        for (i, j, second) in [
            (0, 0, a.duu),
            (0, 1, a.duv),
            (1, 0, a.duv),
            (1, 1, a.dvv),
            (2, 2, -b.duu),
            (2, 3, -b.duv),
            (3, 2, -b.duv),
            (3, 3, -b.dvv),
        ] {
            hessian[i][j] += second.dot(apart);
        }

        // A parameter that presses on a side of the cell is held there.
        for i in 0..4 {
            hessian[i][i] += damping * scales[i];
            if (x[i] <= low[i] && gradient[i] >= 0.0) || (x[i] >= high[i] && gradient[i] <= 0.0) {
                (0..4).for_each(|j| (hessian[i][j], hessian[j][i]) = (0.0, 0.0));
                (hessian[i][i], gradient[i]) = (1.0, 0.0);
            }
        }

        // A step is taken if it leads lower, and else tried again with more damping.
        let next = solve_definite(hessian, gradient)
            .map(|step| [0, 1, 2, 3].map(|i| (x[i] - step[i]).max(low[i]).min(high[i])));
        let lower = |next: &([f64; 4], [Jet2; 2])| {
            next.1[0].point.distance(next.1[1].point) <= apart.length() * (1.0 + DISTANCE_ROUND_OFF)
        };
        let Some((next, there)) = next.map(|next| (next, jets(next))).filter(lower) else {
            damping = (DAMPING_FACTORS[0] * damping).max(DAMPINGS[1]);
            continue;
        };
        let settled = (0..4).all(|i| (next[i] - x[i]).abs() <= LAST_DAMPED_STEP * (high[i] - low[i]));
        (x, at, damping) = (next, there, DAMPING_FACTORS[1] * damping);
        if settled {
            break;
        }
    }

    // Points that meet on a patch are a touch.
    let feet = [0, 1].map(|k| Foot { point: at[k].point, parameters: DVec2::new(x[2 * k], x[2 * k + 1]) });
    let (apart, tolerance) = (feet[0].point - feet[1].point, search.pair.task.tolerance);
    let across = |tangent: &DVec3| {
        tangent.dot(apart).abs() <= tangent.length() * (ALIGNED * apart.length() + LEANING * tolerance)
    };
    let mut normal = common_normal(feet[1].point, feet[0].point, [at[0].du, at[1].du], tolerance);
    if let Geometry::Patch(patch) = target {
        normal = patch.surface.normal(feet[1].parameters).unwrap_or_default() * patch.side;
        if cell.open.meetings() && apart.length() <= tolerance {
            let tangent = at[0].du.normalize_or_zero();
            let found = Meeting {
                point: feet[0].point,
                parameters: [DVec2::ZERO; 2],
                face: 0,
                normal,
                tangent,
                through: false,
                behind: None,
            };
            search.pair.meeting(feet[0], feet[1], found);
        }
    }

    // The pair has a common normal if the line is square to every tangent. Otherwise it only bounds the distance.
    let facing = match probe {
        Geometry::Patch(patch) => at[0].du.cross(at[0].dv).dot(normal) * patch.side < 0.0,
        _ => true,
    };
    let square = |tangent: &DVec3| tangent.dot(normal).abs() <= SQUARE * tangent.length();
    let critical =
        facing && [at[0].du, at[0].dv, at[1].du, at[1].dv].iter().all(|tangent| across(tangent) && square(tangent));
    if cell.open.minima {
        search.pair.critical(feet[0], feet[1], if critical { normal } else { DVec3::ZERO }, 0);
    }
}

/// A part that is a mere point by now still bounds the distance.
fn on_canonical(search: &mut ProbeSearch<'_, '_>, parameters: DVec2) {
    let point = search.pair.place.point(search.pair.probe.jet(parameters).point);
    if let Some(reading) = search.field.at(point, &mut search.evaluations).filter(|_| search.pair.task.minima) {
        search.pair.critical(Foot { point, parameters }, reading.foot, DVec3::ZERO, 0);
    }
}
