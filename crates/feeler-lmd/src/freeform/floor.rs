//! Solves one equation on a patch for one parameter, which leaves a problem along a line.
//!
//! Along a line of near contact, as between gear teeth, the gap has a valley whose floor is almost level. Boxes would
//! have to be tiny to tell anything there. But where one lane is monotone along one axis, its zeros lie within a thin
//! strip about a cubic curve. All lanes are taken along that curve, less the multiple of the solved one that cancels
//! their slope across the strip.

use super::stage::Margins;
use super::thresholds::{FLOOR_STEPS, MAX_FLOOR_EXTENT, MONOTONE};
use crate::enclosure::model::{Lanes, SOLVED};
use crate::enclosure::nodes::{FOUR, MAX_ORDER};
use crate::enclosure::polynomial::{Range, majorants};
use fearless_simd::{Level, dispatch};
use feeler_geom::DVec2;

/// A lane, and the axis along which it is solved.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    pub lane: usize,
    pub axis: usize,
}

/// The lanes along the zeros of a pivot, by the other parameter. The lane [`SOLVED`] holds the pivot's own parameter.
pub(super) struct Floor {
    pub terms: [Lanes; MAX_ORDER],
    pub margins: Margins,
}

impl Pivot {
    /// The lane's derivative along the axis, at the middle.
    pub fn rate(self, terms: &[Lanes], columns: usize) -> f64 {
        terms[[columns, 1][self.axis]][self.lane]
    }

    /// The share by which that derivative may stray along the floor, roughly. `sums` are the majorants of the terms.
    pub fn wobble(self, terms: &[Lanes], columns: usize, sums: &[Lanes; 6]) -> f64 {
        let (rate, other) =
            (self.rate(terms, columns).abs(), Self { axis: 1 - self.axis, ..self }.rate(terms, columns));
        let extent = (terms[0][self.lane].abs() + other.abs()) / rate;
        if extent < MAX_FLOOR_EXTENT {
            (sums[1 + self.axis][self.lane] / rate - 1.0) * extent.max(1.0)
        } else {
            f64::INFINITY
        }
    }

    /// The place in the square of a point of the floor.
    pub fn place(self, along: f64, solved: f64) -> DVec2 {
        if self.axis == 0 { DVec2::new(solved, along) } else { DVec2::new(along, solved) }
    }

    /// There is no floor unless the lane is monotone all the way out to it.
    pub fn floor(self, terms: &[Lanes], columns: usize, margins: &Margins) -> Option<Floor> {
        let Self { lane, axis } = self;
        let rows = terms.len() / columns;
        let (orders, strides) =
            if axis == 0 { ([rows, columns], [columns, 1]) } else { ([columns, rows], [1, columns]) };
        let curve = self.zeros(terms, orders, strides);
        let extent = curve.iter().map(|term| term.abs()).sum::<f64>();
        let linear = terms[strides[0]];
        let wobbles = majorants(terms, columns, self.place(1.0, extent.max(1.0)))[1 + axis] - linear.abs();
        let regular = extent < MAX_FLOOR_EXTENT && wobbles[lane] < MONOTONE * linear[lane].abs();
        if !regular {
            return None;
        }

        let (mut along, dropped) = dispatch!(Level::new(), _ => substitute(terms, orders, strides, curve, extent));
        let mut multiples = linear * (1.0 / linear[lane]);
        multiples[SOLVED] = 1.0 / linear[lane];
        along.iter_mut().zip(curve).for_each(|(term, solved)| term[SOLVED] = solved);

        // A point at which the lane is within t of zero is within t / least_rate of the curve, plus what that misses.
        let least_rate = linear[lane].abs() - wobbles[lane];
        let missed = Range::of(&along, 1).ball(lane).most();
        let second_order = (wobbles + multiples.abs() * wobbles[lane]) * (1.0 / least_rate);
        let carried = |own: Lanes| own + (multiples.abs() + second_order) * own[lane];
        along.iter_mut().for_each(|term| *term = *term - multiples * term[lane]);
        let Margins { error, noise, shift, turn } = *margins;
        let error = carried(error + dropped) + second_order * missed;
        Some(Floor {
            terms: along,
            margins: Margins { error, noise: carried(noise), shift: carried(shift), turn: carried(turn) },
        })
    }

    /// The cubic through the lane's zeros at four nodes. Nothing rests on how good it is.
    fn zeros(self, terms: &[Lanes], orders: [usize; 2], strides: [usize; 2]) -> [f64; 4] {
        let mut across = [[0.0; 4]; MAX_ORDER];
        for (i, sums) in across[..orders[0]].iter_mut().enumerate() {
            for j in (0..orders[1]).rev() {
                let term = terms[i * strides[0] + j * strides[1]][self.lane];
                (0..4).for_each(|node| sums[node] = sums[node] * FOUR.nodes[node] + term);
            }
        }

        let mut zeros = [0, 1, 2, 3].map(|node| -across[0][node] / across[1][node]);
        for _ in 0..FLOOR_STEPS {
            let (mut values, mut rates) = ([0.0; 4], [0.0; 4]);
            for sums in across[..orders[0]].iter().rev() {
                for node in 0..4 {
                    rates[node] = rates[node] * zeros[node] + values[node];
                    values[node] = values[node] * zeros[node] + sums[node];
                }
            }
            (0..4).for_each(|node| zeros[node] -= values[node] / rates[node]);
        }
        [0, 1, 2, 3].map(|power| (0..4).map(|node| zeros[node] * FOUR.lagrange[node][power]).sum())
    }
}

/// The polynomials along a curve, by Horner's rule, and bounds of the high powers that were dropped.
#[inline(always)]
fn substitute(
    terms: &[Lanes],
    orders: [usize; 2],
    strides: [usize; 2],
    curve: [f64; 4],
    extent: f64,
) -> ([Lanes; MAX_ORDER], Lanes) {
    let (mut sum, mut dropped) = ([Lanes::ZERO; MAX_ORDER], Lanes::ZERO);
    for i in (0..orders[0]).rev() {
        let mut product = [Lanes::ZERO; MAX_ORDER + 3];
        for power in 0..MAX_ORDER {
            for k in 0..4 {
                product[power + k] = product[power + k] + sum[power] * curve[k];
            }
        }
        dropped =
            dropped * extent + product[MAX_ORDER].abs() + product[MAX_ORDER + 1].abs() + product[MAX_ORDER + 2].abs();
        sum.copy_from_slice(&product[..MAX_ORDER]);
        for j in 0..orders[1] {
            sum[j] = sum[j] + terms[i * strides[0] + j * strides[1]];
        }
    }
    (sum, dropped)
}
