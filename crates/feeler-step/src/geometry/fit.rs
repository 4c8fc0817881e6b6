//! Splines for geometry that has no exact one: offsets, and curves given in a surface's parameters.
//!
//! Each span interpolates at Chebyshev-Lobatto nodes, so its error is within a small factor of the best possible and
//! peaks midway between nodes, where it is measured. Spans are halved until that error is small enough.

use feeler_geom::{Aabb, DVec2, DVec3};
use feeler_nurbs::{NurbsCurve, NurbsSurface};
use std::array::from_fn;
use std::f64::consts::PI;
use std::iter::repeat_n;
use std::sync::LazyLock;

/// Halving a span of this degree divides its error by 128.
const DEGREE: usize = 6;
const ORDER: usize = DEGREE + 1;
/// The error that a fit aims at, in millimetres.
const TOLERANCE: f64 = 1e-7;
/// Curves are cheap, and one fitted to this part of its size can be recognised as a line or a circle.
const CURVE_TOLERANCE: f64 = 1e-11;
/// The largest error that is accepted when halving stops helping, in millimetres.
const WORST_ACCEPTED: f64 = 1e-4;
const MAX_ROUNDS: usize = 14;
const MAX_SPANS: usize = 20_000;

pub(super) const NO_FIT: &str = "no spline follows it within 1e-4 mm, so it has a gap or a cusp";

/// A spline, and the largest error measured.
pub(super) struct Fit<T> {
    pub spline: T,
    pub error: f64,
}

impl<T> Fit<T> {
    /// The warning for it.
    pub fn remark(&self, what: &str) -> String {
        let bound = 10f64.powi(self.error.max(TOLERANCE).log10().ceil() as i32);
        format!("{what} replaced by a spline that follows it within {bound:.0e} mm")
    }
}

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

fn knots(breaks: &[f64]) -> Vec<f64> {
    let inner = breaks.iter().flat_map(|&knot| repeat_n(knot, DEGREE));
    breaks.first().copied().into_iter().chain(inner).chain(breaks.last().copied()).collect()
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

/// The error that rounding alone gives to points in this box.
fn rounding(bounds: &Aabb) -> f64 {
    256.0 * f64::EPSILON * bounds.min.abs().max(bounds.max.abs()).max_element()
}

/// A spline with the same parameter as `point`, which should be smooth between the breaks.
pub(super) fn fit_curve(point: impl Fn(f64) -> DVec3, mut breaks: Vec<f64>) -> Option<Fit<NurbsCurve>> {
    for round in 0.. {
        let mut net: Vec<DVec3> = nodes(&breaks).into_iter().map(&point).collect();
        let bounds = Aabb::from_points(net.iter().copied());
        let tolerance = (CURVE_TOLERANCE * bounds.size().length()).min(TOLERANCE).max(rounding(&bounds));
        interpolate(&mut net, breaks.len() - 1, 1);
        let spline = NurbsCurve::new(DEGREE, knots(&breaks), net).ok()?;
        let errors = errors(&breaks, |t| spline.point(t).distance(point(t)));
        let error = largest(&errors);
        if error <= tolerance || round == MAX_ROUNDS || breaks.len() > MAX_SPANS {
            return (error <= WORST_ACCEPTED).then_some(Fit { spline, error });
        }
        breaks = halved(&breaks, &errors, tolerance);
    }
    None
}

/// As [`fit_curve`]. The error of a tensor product is about the sum of those along its lines of nodes.
pub(super) fn fit_surface(point: impl Fn(DVec2) -> DVec3, mut breaks: [Vec<f64>; 2]) -> Option<Fit<NurbsSurface>> {
    let patches = |breaks: &[Vec<f64>; 2]| (breaks[0].len() - 1) * (breaks[1].len() - 1);
    for round in 0.. {
        let [us, vs] = breaks.each_ref().map(|breaks| nodes(breaks));
        let mut net: Vec<DVec3> =
            us.iter().flat_map(|&u| vs.iter().map(move |&v| DVec2::new(u, v))).map(&point).collect();
        let tolerance = (0.4 * TOLERANCE).max(rounding(&Aabb::from_points(net.iter().copied())));
        net.chunks_exact_mut(vs.len()).for_each(|row| interpolate(row, breaks[1].len() - 1, 1));
        (0..vs.len()).for_each(|column| interpolate(&mut net[column..], breaks[0].len() - 1, vs.len()));
        let spline = NurbsSurface::new([DEGREE; 2], breaks.each_ref().map(|breaks| knots(breaks)), net).ok()?;
        let off = |u: f64, v: f64| spline.point(DVec2::new(u, v)).distance(point(DVec2::new(u, v)));
        let along_u = errors(&breaks[0], |u| vs.iter().step_by(DEGREE / 2).map(|&v| off(u, v)).fold(0.0, f64::max));
        let along_v = errors(&breaks[1], |v| us.iter().step_by(DEGREE / 2).map(|&u| off(u, v)).fold(0.0, f64::max));
        let finer = [halved(&breaks[0], &along_u, tolerance), halved(&breaks[1], &along_v, tolerance)];
        if finer == breaks || round == MAX_ROUNDS || patches(&finer) > MAX_SPANS {
            let error = largest(&along_u) + largest(&along_v);
            return (error <= WORST_ACCEPTED).then_some(Fit { spline, error });
        }
        breaks = finer;
    }
    None
}
