//! Splines that follow a function to a tolerance.
//!
//! Each span interpolates at Chebyshev-Lobatto nodes, so its error is within a small factor of the best possible and
//! peaks midway between nodes, where it is measured. Spans are halved until that error is small enough.

use super::Fit;
use crate::knots::chain_knots;
use crate::thresholds::{FIT_DEGREE as DEGREE, FIT_ROUND_OFF, FIT_SHARE, MAX_FIT_ROUNDS, MAX_FIT_SPANS};
use crate::{Direction, NurbsCurve, NurbsError, NurbsSurface};
use feeler_geom::{DVec2, DVec3};
use std::array::from_fn;
use std::f64::consts::PI;
use std::sync::LazyLock;

const ORDER: usize = DEGREE + 1;

/// The node of that index, from 0 to 1. Halves give the places of the largest error.
fn node(index: f64) -> f64 {
    0.5 - 0.5 * (PI * index / DEGREE as f64).cos()
}

/// Row `i` gives control point `i` from the values at the nodes: the Bernstein forms of Lagrange's polynomials.
static INTERPOLATION: LazyLock<[[f64; ORDER]; ORDER]> = LazyLock::new(|| {
    let lagrange = |j: usize| {
        let own = node(j as f64);
        (0..ORDER).filter(|&k| k != j).map(|k| node(k as f64)).fold(vec![1.0], |product, root| {
            let (n, [at_0, at_1]) = (product.len(), [0.0, 1.0].map(|t| (t - root) / (own - root)));
            let term = |i: usize| product.get(i).copied().unwrap_or(0.0);
            (0..=n)
                .map(|i| ((n - i) as f64 * at_0 * term(i) + i as f64 * at_1 * term(i.wrapping_sub(1))) / n as f64)
                .collect()
        })
    };
    let columns: [Vec<f64>; ORDER] = from_fn(lagrange);
    from_fn(|i| from_fn(|j| columns[j][i]))
});

/// Turns values at the nodes of `spans` spans, which lie `stride` apart, into control points.
fn interpolate(values: &mut [DVec3], spans: usize, stride: usize) {
    for first in (0..spans).map(|span| span * DEGREE) {
        let base = values[first * stride];
        let given: [DVec3; ORDER] = from_fn(|j| values[(first + j) * stride] - base);
        for i in 1..DEGREE {
            values[(first + i) * stride] = base + (0..ORDER).map(|j| INTERPOLATION[i][j] * given[j]).sum::<DVec3>();
        }
    }
}

fn within(breaks: &[f64], span: usize, index: f64) -> f64 {
    breaks[span] + node(index) * (breaks[span + 1] - breaks[span])
}

fn nodes(breaks: &[f64]) -> Vec<f64> {
    let inner = (0..breaks.len() - 1).flat_map(|span| (0..DEGREE).map(move |i| within(breaks, span, i as f64)));
    inner.chain(breaks.last().copied()).collect()
}

/// The largest error along each span. One that is not a number counts as infinite.
fn errors(breaks: &[f64], error_at: impl Fn(f64) -> f64) -> Vec<f64> {
    let at =
        |span: usize, i: usize| Some(error_at(within(breaks, span, i as f64 + 0.5))).filter(|error| !error.is_nan());
    let worst = |span: usize| (0..DEGREE).map(|i| at(span, i).unwrap_or(f64::INFINITY)).fold(0.0, f64::max);
    (0..breaks.len() - 1).map(worst).collect()
}

fn halved(breaks: &[f64], errors: &[f64], tolerance: f64) -> Vec<f64> {
    let mut finer = vec![breaks[0]];
    for (ends, &error) in breaks.windows(2).zip(errors) {
        finer.extend((error > tolerance).then_some(0.5 * (ends[0] + ends[1])));
        finer.push(ends[1]);
    }
    finer
}

fn largest<'a>(errors: impl IntoIterator<Item = &'a f64>) -> f64 {
    errors.into_iter().copied().fold(0.0, f64::max)
}

/// The tolerance, or the error that round-off alone gives to these points if that is more.
fn attainable(tolerance: f64, points: &[DVec3]) -> f64 {
    tolerance.max(FIT_ROUND_OFF * points.iter().fold(0.0, |most, point| point.abs().max_element().max(most)))
}

fn checked(direction: Direction, breaks: &[f64]) -> Result<Vec<f64>, NurbsError> {
    if let Some(index) = breaks.iter().position(|knot| !knot.is_finite()) {
        return Err(NurbsError::KnotNotFinite { direction, index });
    }
    if let Some(index) = (1..breaks.len()).find(|&i| breaks[i] < breaks[i - 1]) {
        return Err(NurbsError::KnotDecreasing { direction, index, value: breaks[index] });
    }
    let mut distinct = breaks.to_vec();
    distinct.dedup();
    if distinct.len() < 2 { Err(NurbsError::EmptyDomain { direction }) } else { Ok(distinct) }
}

impl NurbsCurve {
    /// A curve of degree 6 that follows `point`, with the same parameter, from the first of the increasing `breaks` to
    /// the last. The function should be smooth between them, and may have corners at them.
    ///
    /// The error is measured at six points of each span, so it is not proved. A tolerance below the round-off of the
    /// coordinates counts as that.
    ///
    /// ```
    /// use feeler_nurbs::{DVec3, NurbsCurve};
    ///
    /// let helix = |t: f64| DVec3::new(t.cos(), t.sin(), 0.1 * t);
    /// let fit = NurbsCurve::fit(helix, &[0.0, 20.0], 1e-9)?;
    /// assert!(fit.converged && fit.spline.point(7.7).distance(helix(7.7)) < 1e-9);
    /// # Ok::<(), feeler_nurbs::NurbsError>(())
    /// ```
    pub fn fit(point: impl Fn(f64) -> DVec3, breaks: &[f64], tolerance: f64) -> Result<Fit<Self>, NurbsError> {
        let (mut breaks, mut round) = (checked(Direction::T, breaks)?, 0);
        loop {
            let mut net: Vec<DVec3> = nodes(&breaks).into_iter().map(&point).collect();
            let tolerance = attainable(tolerance, &net);
            interpolate(&mut net, breaks.len() - 1, 1);
            let spline = Self::new(DEGREE, chain_knots(DEGREE, &breaks), net)?;

            let errors = errors(&breaks, |t| spline.point(t).distance(point(t)));
            let error = largest(&errors);
            if error <= tolerance || round == MAX_FIT_ROUNDS || breaks.len() > MAX_FIT_SPANS {
                return Ok(Fit { spline, error, converged: error <= tolerance });
            }
            (breaks, round) = (halved(&breaks, &errors, tolerance), round + 1);
        }
    }
}

impl NurbsSurface {
    /// As [`NurbsCurve::fit`], with breaks in u and in v. The error is the sum of the largest along either.
    pub fn fit(point: impl Fn(DVec2) -> DVec3, breaks: [&[f64]; 2], tolerance: f64) -> Result<Fit<Self>, NurbsError> {
        let (mut breaks, mut round) = ([checked(Direction::U, breaks[0])?, checked(Direction::V, breaks[1])?], 0);
        loop {
            // A tensor product is interpolated along its rows, and then along its columns.
            let [us, vs] = breaks.each_ref().map(|breaks| nodes(breaks));
            let mut net: Vec<DVec3> =
                us.iter().flat_map(|&u| vs.iter().map(move |&v| DVec2::new(u, v))).map(&point).collect();
            let tolerance = attainable(FIT_SHARE * tolerance, &net);
            net.chunks_exact_mut(vs.len()).for_each(|row| interpolate(row, breaks[1].len() - 1, 1));
            (0..vs.len()).for_each(|column| interpolate(&mut net[column..], breaks[0].len() - 1, vs.len()));
            let spline = Self::new([DEGREE; 2], breaks.each_ref().map(|breaks| chain_knots(DEGREE, breaks)), net)?;

            // Its error is about the sum of those along its lines of nodes.
            let off = |u: f64, v: f64| spline.point(DVec2::new(u, v)).distance(point(DVec2::new(u, v)));
            let along_u = errors(&breaks[0], |u| vs.iter().step_by(DEGREE / 2).map(|&v| off(u, v)).fold(0.0, f64::max));
            let along_v = errors(&breaks[1], |v| us.iter().step_by(DEGREE / 2).map(|&u| off(u, v)).fold(0.0, f64::max));

            let finer = [halved(&breaks[0], &along_u, tolerance), halved(&breaks[1], &along_v, tolerance)];
            let converged = finer == breaks;
            if converged || round == MAX_FIT_ROUNDS || (finer[0].len() - 1) * (finer[1].len() - 1) > MAX_FIT_SPANS {
                return Ok(Fit { spline, error: largest(&along_u) + largest(&along_v), converged });
            }
            (breaks, round) = (finer, round + 1);
        }
    }
}
