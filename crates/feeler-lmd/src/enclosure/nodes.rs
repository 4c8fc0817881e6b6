//! Interpolation at Chebyshev nodes, with its proved error.
//!
//! Let f be analytic on the disc |z| ≤ R, and within M of a constant there. By Hermite's integral, its interpolant at
//! the n roots of the Chebyshev polynomial Tₙ is off by at most `M R / ((R - 1) Tₙ(R))` between -1 and 1. Balls give M
//! for several R at once, and the best counts. On a square, the error of one variable adds to that of the other times
//! its Lebesgue constant.

use super::number::Values;
use fearless_simd::{f64x8, prelude::*};
use feeler_geom::DVec2;

/// The most nodes along one axis.
pub(crate) const MAX_ORDER: usize = 8;

/// The nodes of one axis.
#[derive(Debug)]
pub(crate) struct Rule {
    pub count: usize,
    pub nodes: [f64; MAX_ORDER],
    /// For each node, the coefficients of its Lagrange polynomial.
    pub lagrange: [[f64; MAX_ORDER]; MAX_ORDER],
    lebesgue: f64,
    /// The error for each unit of M, at each of [`CURVE_RADII`] and of [`SURFACE_RADII`].
    tails: [[f64; 8]; 2],
}

/// The discs that are tried. A rough function needs a small one, and a smooth one gains most from a large one.
const CURVE_RADII: [f64; 8] = [1.5, 2.0, 3.0, 4.5, 7.0, 11.0, 18.0, 32.0];
const SURFACE_RADII: [f64; 8] = [2.0, 4.0, 8.0, 20.0, 2.0, 4.0, 8.0, 20.0];

pub(crate) static FOUR: Rule = Rule::new(&[0.923_879_532_511_286_7, 0.382_683_432_365_089_8], 1.85);
static EIGHT: Rule = Rule::new(
    &[0.980_785_280_403_230_4, 0.831_469_612_302_545_2, 0.555_570_233_019_602_2, 0.195_090_322_016_128_28],
    2.29,
);

impl Rule {
    /// From the positive roots of the Chebyshev polynomial.
    const fn new(roots: &[f64], lebesgue: f64) -> Self {
        let (count, mut nodes) = (2 * roots.len(), [0.0; MAX_ORDER]);
        let mut i = 0;
        while i < roots.len() {
            (nodes[i], nodes[count - 1 - i]) = (-roots[i], roots[i]);
            i += 1;
        }

        let mut lagrange = [[0.0; MAX_ORDER]; MAX_ORDER];
        let mut i = 0;
        while i < count {
            lagrange[i] = lagrange_polynomial(&nodes, count, i);
            i += 1;
        }

        let mut tails = [[0.0; 8]; 2];
        let mut i = 0;
        while i < 8 {
            (tails[0][i], tails[1][i]) = (tail(count, CURVE_RADII[i]), tail(count, SURFACE_RADII[i]));
            i += 1;
        }
        Self { count, nodes, lagrange, lebesgue, tails }
    }
}

const fn lagrange_polynomial(nodes: &[f64; MAX_ORDER], count: usize, own: usize) -> [f64; MAX_ORDER] {
    let mut terms = [0.0; MAX_ORDER];
    terms[0] = 1.0;
    let mut other = 0;
    while other < count {
        let mut power = count;
        while other != own && power > 0 {
            power -= 1;
            let lower = if power > 0 { terms[power - 1] } else { 0.0 };
            terms[power] = (lower - terms[power] * nodes[other]) / (nodes[own] - nodes[other]);
        }
        other += 1;
    }
    terms
}

const fn tail(count: usize, radius: f64) -> f64 {
    let (mut before, mut chebyshev, mut degree) = (1.0, radius, 1);
    while degree < count {
        (before, chebyshev, degree) = (chebyshev, 2.0 * radius * chebyshev - before, degree + 1);
    }
    radius / ((radius - 1.0) * chebyshev)
}

/// The nodes of a curve or a square, in rows like the terms of a polynomial.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    rows: &'static Rule,
    /// There are none on a curve.
    columns: Option<&'static Rule>,
}

impl Grid {
    /// A curve has eight nodes, which cost no more than four. A square has eight along each axis that is `dense`.
    #[inline]
    pub fn new(surface: bool, dense: [bool; 2]) -> Self {
        let rule = |dense: bool| if dense { &EIGHT } else { &FOUR };
        Self { rows: rule(dense[0] || !surface), columns: surface.then_some(rule(dense[1])) }
    }
    #[inline(always)]
    pub fn column_count(&self) -> usize {
        match self.columns {
            Some(rule) => rule.count,
            None => 1,
        }
    }

    /// How many vectors of eight hold the nodes.
    #[inline(always)]
    pub fn vectors(&self) -> usize {
        self.rows.count * self.column_count() / 8
    }

    #[inline(always)]
    pub fn nodes<S: Simd>(&self, simd: S, vector: usize) -> [f64x8<S>; 2] {
        let u = &self.rows.nodes;
        let (u, v) = match self.columns {
            None => (*u, [0.0; 8]),
            Some(Rule { count: 8, nodes, .. }) => ([u[vector]; 8], *nodes),
            Some(&Rule { nodes: [a, b, c, d, ..], .. }) => {
                let (first, second) = (u[2 * vector], u[2 * vector + 1]);
                ([first, first, first, first, second, second, second, second], [a, b, c, d, a, b, c, d])
            }
        };
        [f64x8::load_array(simd, u), f64x8::load_array(simd, v)]
    }

    /// The radii of the discs in u and in v. On a square, half of the lanes widen each, while the other stays real.
    #[inline(always)]
    pub fn discs<S: Simd>(&self, simd: S) -> [f64x8<S>; 2] {
        let [a, b, c, d, ..] = SURFACE_RADII;
        let u = if self.columns.is_some() { [a, b, c, d, 1.0, 1.0, 1.0, 1.0] } else { CURVE_RADII };
        [f64x8::load_array(simd, u), f64x8::load_array(simd, [1.0, 1.0, 1.0, 1.0, a, b, c, d])]
    }

    /// The shares of u and of v in the error of the interpolant of a function that has these radii over the discs.
    #[inline(always)]
    pub fn errors(&self, radii: &[f64; 8]) -> DVec2 {
        /// A lane without a bound is NaN, and is passed over.
        #[inline(always)]
        fn least(radii: &[f64], tails: &[f64]) -> f64 {
            let mut least = f64::INFINITY;
            for (radius, tail) in radii.iter().zip(tails) {
                let error = radius.abs() * tail;
                least = if error < least { error } else { least };
            }
            least
        }
        let Some(columns) = self.columns else { return DVec2::new(least(radii, &self.rows.tails[0]), 0.0) };
        let (u, v) = (least(&radii[..4], &self.rows.tails[1]), least(&radii[4..], &columns.tails[1]));
        if u > v { DVec2::new(u, v * self.rows.lebesgue) } else { DVec2::new(u * columns.lebesgue, v) }
    }

    /// Turns the values at the nodes into the terms of their interpolant.
    #[inline(always)]
    pub fn interpolate(&self, values: &mut [Values<8>]) {
        #[inline(always)]
        fn along<const COUNT: usize>(rule: &Rule, values: &mut [Values<8>], stride: usize) {
            // Nodes that mirror each other share their even terms, and have opposite odd ones.
            let mut terms = [Values::ZERO; COUNT];
            for node in 0..COUNT / 2 {
                let (left, right) = (values[node * stride], values[(COUNT - 1 - node) * stride]);
                let parts = [left + right, left - right];
                for power in 0..COUNT {
                    terms[power] = terms[power] + parts[power % 2] * rule.lagrange[node][power];
                }
            }
            for (power, term) in terms.into_iter().enumerate() {
                values[power * stride] = term;
            }
        }

        #[inline(always)]
        fn by_rule(rule: &Rule, values: &mut [Values<8>], stride: usize) {
            if rule.count == 4 { along::<4>(rule, values, stride) } else { along::<8>(rule, values, stride) }
        }

        let columns = self.column_count();
        for column in 0..columns {
            by_rule(self.rows, &mut values[column..], columns);
        }
        if let Some(rule) = self.columns {
            for row in 0..self.rows.count {
                by_rule(rule, &mut values[row * columns..], 1);
            }
        }
    }
}
