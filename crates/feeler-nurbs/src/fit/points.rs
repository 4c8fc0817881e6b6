//! Splines through points, and near them in the sense of least squares.
//!
//! Points get their parameters by chord length, from 0 to 1, and the knots are averages of those, so that every basis
//! function has a point under it. The linear system is then banded, and either totally positive or positive definite,
//! so it is solved without pivoting.

use super::Fit;
use crate::knots::{Knots, check_points};
use crate::thresholds::{LEAST_PIVOT, MAX_DEGREE};
use crate::{Direction, NurbsCurve, NurbsError, NurbsSurface};
use feeler_geom::DVec3;
use std::iter::repeat_n;

/// Parameters from 0 to 1 with steps in the ratios of `chords`.
fn parameters(direction: Direction, chords: impl Iterator<Item = f64>) -> Result<Vec<f64>, NurbsError> {
    let mut all = vec![0.0];
    for chord in chords {
        all.push(all[all.len() - 1] + chord);
    }
    let length = all[all.len() - 1];
    all[1..].iter_mut().for_each(|t| *t /= length);
    let repeated = (1..all.len()).find(|&i| all[i].is_nan() || all[i] <= all[i - 1]);
    repeated.map_or(Ok(all), |index| Err(NurbsError::RepeatedPoint { direction, index }))
}

fn check_count(direction: Direction, degree: usize, found: usize) -> Result<(), NurbsError> {
    if !(1..=MAX_DEGREE).contains(&degree) {
        return Err(NurbsError::BadDegree { direction, degree });
    }
    if found <= degree { Err(NurbsError::TooFewPoints { direction, degree, found }) } else { Ok(()) }
}

/// Clamped knots for one control point at each of the `sites`: every inner knot is the mean of `degree` of them.
fn averaged_knots(direction: Direction, degree: usize, sites: &[f64]) -> Result<Knots, NurbsError> {
    let inner = sites[1..sites.len() - 1].windows(degree).map(|run| run.iter().sum::<f64>() / degree as f64);
    Knots::new(direction, degree, repeat_n(0.0, degree + 1).chain(inner).chain(repeat_n(1.0, degree + 1)).collect())
}

/// The first control point that shapes the spline at `t`, and the shares that it and the next ones have there, by the
/// recurrence of Cox and de Boor.
fn basis(knots: &Knots, t: f64) -> (usize, Vec<f64>) {
    let first = knots.first_point(knots.span(t));
    let (values, next) = (&knots.values, first + knots.degree + 1);
    let mut shares = vec![1.0];
    for degree in 1..=knots.degree {
        let mut carried = 0.0;
        for (k, share) in shares.iter_mut().enumerate() {
            let (start, end) = (values[next + k - degree], values[next + k]);
            let scaled = *share / (end - start);
            (*share, carried) = (carried + (end - t) * scaled, (t - start) * scaled);
        }
        shares.push(carried);
    }
    (first, shares)
}

/// A square matrix that is zero farther than `width` from its diagonal.
struct Band {
    width: usize,
    count: usize,
    entries: Vec<f64>,
}

impl Band {
    fn new(count: usize, width: usize) -> Self {
        Self { width, count, entries: vec![0.0; count * (2 * width + 1)] }
    }

    fn index(&self, row: usize, column: usize) -> usize {
        debug_assert!(row.abs_diff(column) <= self.width);
        row * (2 * self.width + 1) + self.width + column - row
    }

    fn get(&self, row: usize, column: usize) -> f64 {
        self.entries[self.index(row, column)]
    }

    fn add(&mut self, row: usize, column: usize, value: f64) {
        let index = self.index(row, column);
        self.entries[index] += value;
    }

    /// The rows or columns after `index` that are within the band.
    fn after(&self, index: usize) -> std::ops::Range<usize> {
        index + 1..self.count.min(index + self.width + 1)
    }

    /// Replaces the matrix by its triangular factors, with the multipliers below the diagonal.
    fn factored(mut self) -> Result<Self, NurbsError> {
        let diagonal: Vec<f64> = (0..self.count).map(|k| self.get(k, k)).collect();
        for (k, given) in diagonal.into_iter().enumerate() {
            let pivot = self.get(k, k);
            if pivot <= LEAST_PIVOT * given {
                return Err(NurbsError::Underdetermined);
            }
            for row in self.after(k) {
                let index = self.index(row, k);
                self.entries[index] /= pivot;
                self.after(k).for_each(|column| self.add(row, column, -self.entries[index] * self.get(k, column)));
            }
        }
        Ok(self)
    }

    /// Solves the factored system in place, for right sides that lie `stride` apart.
    fn solve(&self, values: &mut [DVec3], stride: usize) {
        for k in 0..self.count {
            let known = values[k * stride];
            self.after(k).for_each(|row| values[row * stride] -= known * self.get(row, k));
        }
        for k in (0..self.count).rev() {
            let known: DVec3 = self.after(k).map(|column| values[column * stride] * self.get(k, column)).sum();
            values[k * stride] = (values[k * stride] - known) / self.get(k, k);
        }
    }
}

/// The knots of a spline through points at these parameters, and the factored matrix that takes its control points to them.
fn collocation(direction: Direction, degree: usize, parameters: &[f64]) -> Result<(Vec<f64>, Band), NurbsError> {
    let knots = averaged_knots(direction, degree, parameters)?;
    let mut matrix = Band::new(parameters.len(), degree);
    for (row, &t) in parameters.iter().enumerate() {
        let (first, shares) = basis(&knots, t);
        if !(first..=first + degree).contains(&row) {
            return Err(NurbsError::Underdetermined);
        }
        (first..).zip(shares).for_each(|(column, share)| matrix.add(row, column, share));
    }
    Ok((knots.values, matrix.factored()?))
}

fn chord_parameters(degree: usize, points: &[DVec3]) -> Result<Vec<f64>, NurbsError> {
    check_count(Direction::T, degree, points.len())?;
    check_points(points)?;
    parameters(Direction::T, points.windows(2).map(|pair| pair[0].distance(pair[1])))
}

impl NurbsCurve {
    /// The curve through more than `degree` points, in their order. Its parameter runs from 0 to 1, and at each point it
    /// is the share of the polyline that has been covered.
    pub fn interpolate(degree: usize, points: &[DVec3]) -> Result<Self, NurbsError> {
        let (knots, matrix) = collocation(Direction::T, degree, &chord_parameters(degree, points)?)?;
        let mut net = points.to_vec();
        matrix.solve(&mut net, 1);
        Self::new(degree, knots, net)
    }

    /// The curve of `count` control points that has the least sum of squared distances from the points, each taken at
    /// the parameter that it has in [`Self::interpolate`]. There must be at least as many points.
    pub fn least_squares(degree: usize, count: usize, points: &[DVec3]) -> Result<Fit<Self>, NurbsError> {
        check_count(Direction::T, degree, count)?;
        let parameters = chord_parameters(degree, points)?;
        if count > points.len() {
            return Err(NurbsError::Underdetermined);
        }

        // The knots are those that would interpolate an even choice of the points, so the problem has full rank.
        let sites: Vec<f64> = (0..count).map(|k| parameters[k * (points.len() - 1) / (count - 1)]).collect();
        let knots = averaged_knots(Direction::T, degree, &sites)?;

        // The normal equations, about the first point so that large coordinates cost no digits.
        let (mut matrix, mut net) = (Band::new(count, degree), vec![DVec3::ZERO; count]);
        for (&t, point) in parameters.iter().zip(points) {
            let (first, shares) = basis(&knots, t);
            for (row, share) in (first..).zip(&shares) {
                net[row] += (point - points[0]) * share;
                (first..).zip(&shares).for_each(|(column, other)| matrix.add(row, column, share * other));
            }
        }
        matrix.factored()?.solve(&mut net, 1);

        let spline = Self::new(degree, knots.values, net.iter().map(|offset| points[0] + offset).collect())?;
        let errors = parameters.iter().zip(points).map(|(&t, &point)| spline.point(t).distance(point));
        Ok(Fit { error: errors.fold(0.0, f64::max), spline, converged: true })
    }
}

impl NurbsSurface {
    /// The surface through `counts[0]` rows of `counts[1]` points. Its parameters run from 0 to 1, in steps that follow
    /// the mean distance between two rows or columns.
    pub fn interpolate(degrees: [usize; 2], counts: [usize; 2], points: &[DVec3]) -> Result<Self, NurbsError> {
        let expected = counts[0].saturating_mul(counts[1]);
        if expected != points.len() {
            return Err(NurbsError::PointCount { expected, found: points.len() });
        }
        check_count(Direction::U, degrees[0], counts[0]).and(check_count(Direction::V, degrees[1], counts[1]))?;
        check_points(points)?;

        // A tensor product is interpolated along one direction, and the result along the other.
        let (strides, mut net, mut knots) = ([counts[1], 1], points.to_vec(), [Vec::new(), Vec::new()]);
        for (axis, direction) in [Direction::U, Direction::V].into_iter().enumerate() {
            let (stride, starts) = (strides[axis], (0..counts[1 - axis]).map(|line| line * strides[1 - axis]));
            let chord = |k: usize| {
                starts.clone().map(|at| points[at + k * stride].distance(points[at + (k + 1) * stride])).sum()
            };
            let (own, matrix) =
                collocation(direction, degrees[axis], &parameters(direction, (0..counts[axis] - 1).map(chord))?)?;
            starts.for_each(|start| matrix.solve(&mut net[start..], stride));
            knots[axis] = own;
        }
        Self::new(degrees, knots, net)
    }
}
