//! Random splines, and minima by dense sampling and a descent that uses no derivative of the distance.

use feeler_geom::Rng;
use feeler_lmd::{DVec2, DVec3, NurbsCurve, NurbsSurface};

/// Knots from 0 to 1 that are uneven, now and then repeated up to a crease, and now and then not clamped.
fn knots(rng: &mut Rng, degree: usize, count: usize) -> Vec<f64> {
    let (clamped, mut knots, mut repeats) = (rng.below(4) > 0, vec![0.0], 1);
    for i in 1..=count + degree {
        let outer = i <= degree || i > count;
        let repeat = if outer { clamped } else { i > degree + 1 && i < count && repeats < degree && rng.below(4) == 0 };
        repeats = if repeat { repeats + 1 } else { 1 };
        knots.push(knots[i - 1] + if repeat { 0.0 } else { rng.range(0.3, 1.0) });
    }
    let (start, end) = (knots[degree], knots[count]);
    knots.iter().map(|knot| (knot - start) / (end - start)).collect()
}

fn weights(rng: &mut Rng, count: usize) -> Vec<f64> {
    let spread = [0.0, 0.3, 1.2, 1.2][rng.below(4)];
    (0..count).map(|_| rng.range(-spread, spread).exp()).collect()
}

pub fn curve(rng: &mut Rng, planar: bool) -> NurbsCurve {
    let degree = 1 + rng.below(6);
    let count = degree + 1 + rng.below(8);
    let points = (0..count).map(|_| rng.in_cube(1.0) * DVec3::new(1.0, 1.0, f64::from(!planar))).collect();
    NurbsCurve::rational(degree, knots(rng, degree, count), points, weights(rng, count)).unwrap()
}

/// A sheet over the square from -1 to 1. Above a `wildness` of 1 it may fold over itself.
pub fn surface(rng: &mut Rng, wildness: f64) -> NurbsSurface {
    let degrees = [1 + rng.below(4), 1 + rng.below(4)];
    let [rows, columns] = degrees.map(|degree| degree + 1 + rng.below(4));
    let mut points = Vec::new();
    for (i, j) in (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j))) {
        let cell = DVec3::new(2.0 / (rows - 1) as f64, 2.0 / (columns - 1) as f64, 1.5);
        let place = DVec3::new(i as f64, j as f64, 0.0) + rng.in_cube(0.3 * wildness);
        points.push(place * cell - DVec3::new(1.0, 1.0, 0.0));
    }
    let knots = [knots(rng, degrees[0], rows), knots(rng, degrees[1], columns)];
    NurbsSurface::rational(degrees, knots, points, weights(rng, rows * columns)).unwrap()
}

/// Parameters from 0 to 1 that include every knot.
pub fn stations(knots: &[f64], steps: usize) -> Vec<f64> {
    let mut all: Vec<_> = knots.iter().map(|knot| knot.clamp(0.0, 1.0)).collect();
    all.dedup();
    let each = steps.div_ceil(all.len() - 1);
    let inner = all.windows(2).flat_map(|w| (0..each).map(move |i| w[0] + (w[1] - w[0]) * i as f64 / each as f64));
    inner.chain([1.0]).collect()
}

/// A pattern search in the unit cube, which strides on while that helps, and so follows valleys.
pub fn descend<const N: usize>(f: impl Fn([f64; N]) -> f64, mut at: [f64; N], mut step: f64) -> ([f64; N], f64) {
    let explore = |mut at: [f64; N], step: f64| {
        let mut value = f(at);
        for (axis, sign) in (0..N).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let mut next = at;
            next[axis] = (at[axis] + sign * step).clamp(0.0, 1.0);
            if let Some(lower) = Some(f(next)).filter(|&lower| lower < value) {
                (at, value) = (next, lower);
            }
        }
        (at, value)
    };
    let (mut value, longest) = (f(at), step.max(1e-4));
    while step > 1e-13 {
        let (mut next, mut lower) = explore(at, step);
        step = if lower < value - 1e-15 { longest.min(1.5 * step) } else { 0.25 * step };
        while lower < value - 1e-15 {
            let stride = (0..N).fold(0.0, |most, k| (next[k] - at[k]).abs().max(most));
            let ahead = std::array::from_fn(|k| (next[k] + 1.2 * (next[k] - at[k])).clamp(0.0, 1.0));
            (at, value) = (next, lower);
            if stride < 0.1 * step || stride > 10.0 * longest {
                break;
            }
            (next, lower) = explore(ahead, step);
        }
    }
    (at, value)
}

/// A spline's points on a grid of parameters. A curve has one column.
pub struct Samples {
    stations: [Vec<f64>; 2],
    points: Vec<DVec3>,
}

impl Samples {
    pub fn new(stations: [Vec<f64>; 2], point: impl Fn(DVec2) -> DVec3) -> Self {
        let places = stations[0].iter().flat_map(|&u| stations[1].iter().map(move |&v| DVec2::new(u, v)));
        Self { points: places.map(point).collect(), stations }
    }

    /// The parameters of the samples that are no farther from `from` than their neighbours.
    pub fn hollows(&self, from: DVec3) -> Vec<DVec2> {
        let values: Vec<_> = self.points.iter().map(|point| point.distance_squared(from)).collect();
        let [rows, columns] = self.stations.each_ref().map(Vec::len);
        let near = |k: usize, count: usize| k.saturating_sub(1)..count.min(k + 2);
        let lowest = |&(i, j): &(usize, usize)| {
            near(i, rows).all(|k| near(j, columns).all(|l| values[k * columns + l] >= values[i * columns + j]))
        };
        let places = (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j)));
        places.filter(lowest).map(|(i, j)| DVec2::new(self.stations[0][i], self.stations[1][j])).collect()
    }
}
