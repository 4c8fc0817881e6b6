//! Curve to curve, curve to surface and surface to surface: the least distance, and every local minimum.

pub(crate) mod pieces;
pub(crate) mod search;

use crate::error::{SplineError, check_point, check_reach};
use crate::projection::minima::is_minimum;
use crate::spline::Spline;
use crate::spline::sealed::FromUv;
use crate::task::FLAT_SLOPE;
use crate::thresholds::{ALONG_POLE_NORMAL, HESSIAN_ROUND_OFF, LEVEL_CURVATURE, LEVEL_RADIUS, NORMAL_COS};
use feeler_geom::{DVec3, Frame, Pose};
use pieces::Pieces;
use search::{Found, PairSearch, Wanted};
use std::marker::PhantomData;

/// A local minimum of the distance between two splines. Points are in the world frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PairMinimum<P, Q> {
    /// The distance, which is 0 where they touch or cross.
    pub distance: f64,
    /// The point on A.
    pub point_a: DVec3,
    /// The point on B.
    pub point_b: DVec3,
    /// Its parameter on A.
    pub parameter_a: P,
    /// Its parameter on B.
    pub parameter_b: Q,
    /// False where the distance is level to second order: between parallel parts, where they graze, and along the
    /// crossing of two surfaces. One such minimum stands for all of the same distance.
    pub isolated: bool,
}

/// Two splines, each a curve or a surface, cut up once for queries in any poses. Surfaces have two sides, and their
/// borders count.
///
/// ```
/// use feeler_lmd::{DVec3, NurbsCurve, Pose, SplinePair};
///
/// let ring = NurbsCurve::arc(DVec3::ZERO, DVec3::X, DVec3::Y, std::f64::consts::TAU)?;
/// let rod = NurbsCurve::clamped(1, vec![-DVec3::Z, DVec3::Z])?;
/// let closest = SplinePair::new(&ring, &rod)?.closest(Pose::IDENTITY, Pose::from_translation(DVec3::Y * 0.25)?)?;
/// assert!((closest.distance - 0.75).abs() < 1e-12 && (closest.parameter_b - 0.5).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SplinePair<A: Spline, B: Spline> {
    splines: [Pieces; 2],
    kinds: PhantomData<(A, B)>,
}

type Minimum<A, B> = PairMinimum<<A as Spline>::Parameter, <B as Spline>::Parameter>;

impl<A: Spline, B: Spline> SplinePair<A, B> {
    /// Cuts both up, and keeps handles of them.
    pub fn new(a: &A, b: &B) -> Result<Self, SplineError> {
        Ok(Self { splines: [Pieces::new(a.either())?, Pieces::new(b.either())?], kinds: PhantomData })
    }

    /// The closest pair of points. Where several are equally close, it is one of them.
    pub fn closest(&self, pose_a: Pose, pose_b: Pose) -> Result<Minimum<A, B>, SplineError> {
        let mut search = self.search(pose_a, pose_b)?;
        let found = closest(&mut search, None)?;
        Ok(publish(&found, shape_of_gap(&search, &found) == Some(true), pose_a))
    }

    /// Every local minimum that is no farther than `max_distance`, which may be infinite, nearest first.
    pub fn minima(&self, pose_a: Pose, pose_b: Pose, max_distance: f64) -> Result<Vec<Minimum<A, B>>, SplineError> {
        check_reach(max_distance)?;
        let mut search = self.search(pose_a, pose_b)?;
        search.run(Wanted::All, max_distance);
        finished(&search)?;
        let minima = distinct(&search).into_iter().filter(|(found, _)| found.distance <= max_distance);
        Ok(minima.map(|(found, isolated)| publish(&found, isolated, pose_a)).collect())
    }

    pub(crate) fn search(&self, pose_a: Pose, pose_b: Pose) -> Result<PairSearch<'_>, SplineError> {
        let b_in_a = pose_b.relative_to(pose_a);
        check_point(b_in_a.translation())?;
        Ok(PairSearch::new(self.splines.each_ref(), Frame::from(b_in_a)))
    }
}

impl<A: Spline, B: Spline> std::fmt::Debug for SplinePair<A, B> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let pieces = self.splines.each_ref().map(|spline| spline.pieces.len());
        f.debug_struct("SplinePair").field("pieces", &pieces).finish_non_exhaustive()
    }
}

fn publish<P: FromUv, Q: FromUv>(found: &Found, isolated: bool, pose_a: Pose) -> PairMinimum<P, Q> {
    let ([point_a, point_b], [a, b]) = (found.points.map(|point| pose_a.transform_point(point)), found.parameters);
    let (parameter_a, parameter_b) = (P::from_uv(a), Q::from_uv(b));
    PairMinimum { distance: found.distance, point_a, point_b, parameter_a, parameter_b, isolated }
}

pub(crate) fn finished(search: &PairSearch<'_>) -> Result<(), SplineError> {
    let upper_bound = search.found.first().map_or(f64::INFINITY, |found| found.distance);
    if search.complete { Ok(()) } else { Err(SplineError::Incomplete { upper_bound }) }
}

/// The closest pair, which is no farther apart than a `known` one.
pub(crate) fn closest(search: &mut PairSearch<'_>, known: Option<Found>) -> Result<Found, SplineError> {
    search.run(Wanted::Nearest, known.map_or(f64::INFINITY, |known| known.distance));
    finished(search)?;
    search.found.first().copied().or(known).ok_or(SplineError::Incomplete { upper_bound: f64::INFINITY })
}

/// The minima among what was found, each once, with whether it is isolated.
fn distinct(search: &PairSearch<'_>) -> Vec<(Found, bool)> {
    let mut minima: Vec<(Found, bool)> = Vec::new();
    for (index, found) in search.found.iter().enumerate() {
        let level = FLAT_SLOPE * search.size + 4.0 * search.tolerance;
        let radius = LEVEL_RADIUS * (search.tolerance * search.size).sqrt();
        let equals = || minima.iter().rev().take_while(|(other, _)| other.distance >= found.distance - level);
        if equals().any(|(other, _)| (0..2).all(|k| other.points[k].distance(found.points[k]) <= radius)) {
            continue;
        }

        // One minimum stands for a whole level line or area.
        let shape = shape_of_gap(search, found);
        let is_round_off = 0.0 < found.distance && found.distance <= 4.0 * search.tolerance;
        if (shape != Some(true) || is_round_off) && equals().any(|(_, isolated)| !isolated) {
            continue;
        }

        let seen = [found.points[1], search.frames[1].point(found.points[0])];
        let holds = |k: usize| is_minimum(&search.splines[k].grid, found.parameters[k], seen[k]);
        if index == 0 || found.distance == 0.0 || (found.critical && shape.is_some() && holds(0) && holds(1)) {
            minima.push((*found, shape == Some(true)));
        }
    }
    minima
}

/// Whether the distance rises to second order in all the parameters that are free to slide, or is level in some way.
/// There is no answer at a saddle.
fn shape_of_gap(search: &PairSearch<'_>, found: &Found) -> Option<bool> {
    if found.distance == 0.0 && search.splines.iter().all(|spline| spline.grid.dimension() == 2) {
        return Some(false);
    }

    // The Hessian of half the squared distance, by arc length along each parameter that is free.
    let line = if found.distance > 0.0 { found.points[0] - found.points[1] } else { DVec3::ZERO };
    let (mut tangents, mut hessian) = ([DVec3::ZERO; 4], [[0.0; 4]; 4]);
    for (k, sign) in [(0, 1.0), (1, -1.0)] {
        let grid = &search.splines[k].grid;
        let uv = grid.off_pole(found.parameters[k]);
        let jet = grid.jet(uv).placed([&Frame::IDENTITY, &search.frames[0]][k]);
        let (speeds, mut pull) = ([jet.du.length(), jet.dv.length()], sign * line);
        let mut square = NORMAL_COS;
        if uv != found.parameters[k] {
            // Beside a pole the parameter lines turn fast within the surface, which is no curvature.
            let normal = jet.du.cross(jet.dv).normalize_or_zero();
            (pull, square) = (
                normal * normal.dot(pull),
                if normal.cross(line).length() < ALONG_POLE_NORMAL * found.distance { 1.0 } else { -1.0 },
            );
        }
        let [low, high] = grid.patch_corners(grid.spans_at(uv));
        let free = [0, 1].map(|i| {
            let moves = speeds[i] * (high[i] - low[i]) > grid.weld();
            moves && [jet.du, jet.dv][i].dot(line).abs() <= speeds[i] * (square * found.distance + search.tolerance)
        });
        for (i, j, second) in [(0, 0, jet.duu), (0, 1, jet.duv), (1, 0, jet.duv), (1, 1, jet.dvv)] {
            if free[i] && free[j] {
                hessian[2 * k + i][2 * k + j] = second.dot(pull) / (speeds[i] * speeds[j]);
                let tangent = [jet.du, jet.dv][i].reject_from_normalized(line.normalize_or_zero());
                tangents[2 * k + i] = sign * tangent.normalize_or_zero();
            }
        }
    }

    // It is definite if elimination meets only positive pivots, and level if a small shift decides that.
    let is_definite = |shift: f64| {
        let mut matrix = [0, 1, 2, 3].map(|i| [0, 1, 2, 3].map(|j| hessian[i][j] + tangents[i].dot(tangents[j])));
        (0..4).filter(|&i| tangents[i] != DVec3::ZERO).all(|i| {
            let (row, pivot) = (matrix[i], matrix[i][i] + shift);
            for lower in &mut matrix[i + 1..] {
                *lower = [0, 1, 2, 3].map(|j| lower[j] - lower[i] * row[j] / pivot);
            }
            pivot > 0.0
        })
    };
    let level = LEVEL_CURVATURE * found.distance / search.size + HESSIAN_ROUND_OFF;
    is_definite(level).then(|| is_definite(-level))
}
