//! Polynomials of two variables in the power basis, over the square from -1 to 1.
//!
//! The terms lie in rows, one for each power of u, of `columns` terms, one for each power of v. A polynomial of one
//! variable has one column.

use super::number::{Ball, Values};
use fearless_simd::{Level, dispatch};
use feeler_geom::DVec2;
use std::ops::{Add, Mul};

/// A rectangle, by its lowest and highest corner.
pub(crate) type Rectangle = [DVec2; 2];

pub(crate) const SQUARE: Rectangle = [DVec2::NEG_ONE, DVec2::ONE];

/// The place in `outer` that `local` has in the square.
#[inline]
pub(crate) fn place_in([low, high]: Rectangle, local: DVec2) -> DVec2 {
    0.5 * (low * (1.0 - local) + high * (1.0 + local))
}

/// The place in the square that `place` has in the rectangle. Along an axis of no extent, it is the middle.
#[inline]
pub(crate) fn local_in([low, high]: Rectangle, place: DVec2) -> DVec2 {
    DVec2::select(high.cmpgt(low), ((place - low) + (place - high)) / (high - low), DVec2::ZERO)
}

/// The part of the square between two values of one parameter.
#[inline]
pub(crate) fn strip(axis: usize, ends: [f64; 2]) -> Rectangle {
    let mut part = SQUARE;
    (part[0][axis], part[1][axis]) = (ends[0], ends[1]);
    part
}

#[inline]
pub(crate) fn halves([low, high]: Rectangle, axis: usize) -> [Rectangle; 2] {
    let (mut first, mut second) = ([low, high], [low, high]);
    first[1][axis] = 0.5 * (low[axis] + high[axis]);
    second[0][axis] = first[1][axis];
    [first, second]
}

/// The value and the derivatives by u, v, uu, uv and vv, by Horner's rule. Only the first `used` rows and columns count.
#[inline(always)]
pub(crate) fn derivatives<T, A, X>(
    terms: &[T],
    columns: usize,
    used: [usize; 2],
    [u, v]: [X; 2],
    zero: A,
    read: impl Fn(&T) -> A,
) -> [A; 6]
where
    A: Copy + Add<Output = A> + Mul<X, Output = A>,
    X: Copy,
{
    let [mut h, mut hu, mut hv, mut huu, mut huv, mut hvv] = [zero; 6];
    if columns == 1 {
        for term in terms[..used[0]].iter().rev() {
            (huu, hu, h) = (huu * u + hu, hu * u + h, h * u + read(term));
        }
        return [h, hu, zero, huu + huu, zero, zero];
    }
    for i in (0..used[0]).rev() {
        let row = &terms[i * columns..][..used[1]];
        let (mut r, mut rv, mut rvv) = (read(&row[used[1] - 1]), zero, zero);
        for term in row[..used[1] - 1].iter().rev() {
            (rvv, rv, r) = (rvv * v + rv, rv * v + r, r * v + read(term));
        }
        (huu, hu, h) = (huu * u + hu, hu * u + h, h * u + r);
        (huv, hv, hvv) = (huv * u + hv, hv * u + rv, hvv * u + rvv);
    }
    [h, hu, hv, huu + huu, huv, hvv + hvv]
}

/// The value at a place.
#[inline]
pub(crate) fn value<const N: usize>(terms: &[Values<N>], columns: usize, at: DVec2) -> Values<N> {
    derivatives(terms, columns, [terms.len() / columns, columns], at.to_array(), Values::ZERO, |term| *term)[0]
}

/// The derivatives of the polynomial that has the sizes of these terms. They bound those of the polynomial itself
/// wherever |u| and |v| are at most `extent`.
#[inline]
pub(crate) fn majorants<const N: usize>(terms: &[Values<N>], columns: usize, extent: DVec2) -> [Values<N>; 6] {
    let used = [terms.len() / columns, columns];
    dispatch!(Level::new(), _ => derivatives(terms, columns, used, extent.to_array(), Values::ZERO, #[inline(always)] |term| term.abs()))
}

/// Rewrites the polynomial so that the square stands for `part` of it.
#[inline]
pub(crate) fn narrow<const N: usize>(terms: &mut [Values<N>], columns: usize, part: Rectangle) {
    /// One line of `order` terms that lie `stride` apart.
    #[inline(always)]
    fn along<const N: usize>(terms: &mut [Values<N>], order: usize, stride: usize, mid: f64, half: f64) {
        // Each round of synthetic division settles one more Taylor coefficient about the middle.
        let (highest, mut power) = (terms[(order - 1) * stride], 1.0);
        for round in 0..order - 1 {
            let mut carried = highest;
            for index in (round..order - 1).rev() {
                carried = terms[index * stride] + carried * mid;
                terms[index * stride] = carried;
            }
            terms[round * stride] = carried * power;
            power *= half;
        }
        terms[(order - 1) * stride] = highest * power;
    }

    #[inline(always)]
    fn both<const N: usize>(terms: &mut [Values<N>], columns: usize, [low, high]: Rectangle) {
        let (mid, half, rows) = (0.5 * (low + high), 0.5 * (high - low), terms.len() / columns);
        if half.x != 1.0 {
            for column in 0..columns {
                along(&mut terms[column..], rows, columns, mid.x, half.x);
            }
        }
        if half.y != 1.0 && columns > 1 {
            for row in 0..rows {
                along(&mut terms[row * columns..], columns, 1, mid.y, half.y);
            }
        }
    }

    if part != SQUARE {
        dispatch!(Level::new(), _ => both(terms, columns, part));
    }
}

/// Balls that hold the values of a polynomial over the square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range<const N: usize> {
    pub mid: Values<N>,
    pub radius: Values<N>,
}

impl<const N: usize> Range<N> {
    #[inline]
    pub fn of(terms: &[Values<N>], columns: usize) -> Self {
        #[inline(always)]
        fn sums<const N: usize>(terms: &[Values<N>], columns: usize) -> Range<N> {
            // A term that is even in both variables keeps its sign, and so spans half as much.
            let (mut mid, mut radius) = (terms[0], Values::ZERO);
            for i in 0..terms.len() / columns {
                for j in usize::from(i == 0)..columns {
                    let term = terms[i * columns + j];
                    if (i | j) & 1 == 0 {
                        (mid, radius) = (mid + term * 0.5, radius + term.abs() * 0.5);
                    } else {
                        radius = radius + term.abs();
                    }
                }
            }
            Range { mid, radius }
        }
        dispatch!(Level::new(), _ => sums(terms, columns))
    }

    #[inline(always)]
    pub fn ball(&self, lane: usize) -> Ball {
        Ball { mid: self.mid[lane], radius: self.radius[lane] }
    }
}

/// A lower bound of one lane over the square, which is exact for a quadratic. In a valley it is far above the [`Range`]'s.
#[inline]
pub(crate) fn lowest<const N: usize>(terms: &[Values<N>], columns: usize, lane: usize) -> f64 {
    /// The least of `c + b t + a t²` from -1 to 1.
    #[inline(always)]
    fn parabola(c: f64, b: f64, a: f64) -> f64 {
        if 2.0 * a > b.abs() { c - 0.25 * b * b / a } else { c + a - b.abs() }
    }

    let term = |i: usize, j: usize| terms[i * columns + j][lane];
    let (c, u, uu) = (term(0, 0), term(1, 0), term(2, 0));
    let all = terms.iter().map(|term| term[lane].abs()).sum::<f64>() - c.abs() - u.abs() - uu.abs();
    if columns == 1 {
        return parabola(c, u, uu) - all;
    }

    // The quadratic is least on a side, or where its gradient vanishes.
    let (v, uv, vv) = (term(0, 1), term(1, 1), term(0, 2));
    let sides =
        [-1.0, 1.0].map(|s| parabola(c + v * s + vv, u + uv * s, uu).min(parabola(c + u * s + uu, v + uv * s, vv)));
    let (determinant, at) = (4.0 * uu * vv - uv * uv, DVec2::new(uv * v - 2.0 * vv * u, uv * u - 2.0 * uu * v));
    let inside = uu > 0.0 && at.abs().max_element() < determinant;
    let least = if inside { c + 0.5 * (u * at.x + v * at.y) / determinant } else { sides[0].min(sides[1]) };
    least - (all - v.abs() - uv.abs() - vv.abs())
}
